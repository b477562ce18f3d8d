//! The flags that say what to find.

use backtrail_engine::Goal;
use clap::{Args, value_parser};

use crate::session::Mode;

#[derive(Args)]
#[command(next_help_heading = "What to find")]
pub struct GoalFlags {
    /// The solution that one thread would find first
    #[arg(long, group = "goal")]
    first: bool,
    /// Whichever solution turns up first
    #[arg(long, group = "goal", hide_short_help = true)]
    any: bool,
    /// Every solution
    #[arg(long, group = "goal")]
    all: bool,
    /// The number of solutions
    #[arg(long, group = "goal")]
    count: bool,
    /// Stop after K solutions
    #[arg(long, value_name = "K", conflicts_with_all = ["first", "any"], value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,
}

impl GoalFlags {
    /// The mode that the flags ask for, where without them the goal is `usual`. A bare `--limit` asks for a
    /// list, unless counting is usual.
    pub fn mode(&self, usual: Goal) -> Mode {
        let limit = self.limit;
        match self.named().unwrap_or(usual) {
            Goal::Count => Mode::Count { limit },
            goal if goal.wants_one() && (self.named().is_some() || limit.is_none()) => Mode::One(goal),
            _ => Mode::List { limit },
        }
    }

    fn named(&self) -> Option<Goal> {
        let flags = [
            (self.first, Goal::First),
            (self.any, Goal::Any),
            (self.all, Goal::All),
            (self.count, Goal::Count),
        ];
        flags.into_iter().find(|&(is_set, _)| is_set).map(|(_, goal)| goal)
    }
}
