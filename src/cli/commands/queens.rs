//! `backtrail queens`.

use anyhow::{Result, ensure};
use backtrail::Goal;
use backtrail::problems::queens::{Board, MAX_COUNT_SIZE, Method, Queens};
use serde_json::Value;

use crate::cli::exit::Exit;
use crate::cli::flags::{self, CommonFlags, GoalFlags};
use crate::cli::job_flags::JobFlags;
use crate::cli::messages;
use crate::cli::report::Style;
use crate::cli::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The size of the board: up to 32 to count (the default), up to 1000 otherwise
    #[arg(value_name = "N")]
    size: usize,
    /// Count or list solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
    /// A queen that every solution must have, counted from 1; repeat it for more
    #[arg(long, value_name = "ROW,COL", value_parser = square)]
    place: Vec<(usize, usize)>,
    /// Draw boards; the placed queens and the squares they attack go to stderr first
    #[arg(long, visible_alias = "draw")]
    board: bool,
    /// How the kernel counts; each can check the other [default: join from N=17 on, without --place]
    #[arg(long, value_name = "NAME", value_parser = flags::named(Method::ALL, Method::name))]
    method: Option<Method>,
    /// The most that each thread keeps in the join's lists, such as 64M or 2G [default: 256M]
    #[arg(long, value_name = "SIZE", value_parser = flags::memory)]
    memory: Option<usize>,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    common: CommonFlags,
}

/// `ROW,COL` from 1, as a row and a column from 0.
pub fn square(text: &str) -> Result<(usize, usize), &'static str> {
    let from_zero = |(row, column): (usize, usize)| Some((row.checked_sub(1)?, column.checked_sub(1)?));
    flags::pair(text, &[','])
        .and_then(from_zero)
        .ok_or("expected a row and a column, counted from 1, such as 1,4")
}

impl Args {
    pub fn run(&self) -> Result<Exit> {
        let mut queens = self
            .place
            .iter()
            .try_fold(Queens::new(self.size)?, |queens, &(row, column)| queens.place(row, column))?;
        if self.unique {
            queens = queens.unique()?;
        }
        queens = self.method.into_iter().try_fold(queens, Queens::method)?;
        let goal = self.job.goal(&self.goal, self.goal.named().unwrap_or(Goal::Count))?;
        ensure!(goal == Goal::Count || self.method.is_none(), "--method is only for counts; drop it");
        let open_rows = self.size - queens.given().queens().count();
        ensure!(
            goal != Goal::Count
                || open_rows <= MAX_COUNT_SIZE
                || self.goal.limit.is_some()
                || self.job.estimate.is_some(),
            "a count with {open_rows} queens to place would never finish: the most is {MAX_COUNT_SIZE}; \
             use --first for one solution, or --limit"
        );
        if self.board && !self.place.is_empty() {
            messages::note(queens.given().picture());
        }
        let text = |board: &Board| {
            if self.board { board.picture().trim_end().to_owned() } else { board.to_string() }
        };
        let json = |board: &Board| board.queens().map(|(_, column)| column + 1).collect::<Value>();
        let mut common = self.job.apply(&self.common)?;
        common.search.memory = self.memory;
        Session::run(&common, &[], |session| {
            session.answer(
                &queens,
                goal,
                self.goal.limit,
                &Style { text: &text, json: &json, is_right: &Board::is_solution },
            )
        })
    }
}
