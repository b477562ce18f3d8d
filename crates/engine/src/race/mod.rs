//! Ways to find one solution, taking turns until one has the answer.
//!
//! No one way is best: plain search has the cheapest nodes, look-ahead wins on random problems, and learning on
//! those with structure. Nearly all of each round goes to the favourite. That is a tree whose end is in sight,
//! if there is one, and otherwise each contender that is not a tree.
//!
//! Work is counted in *steps*, which a contender books for each node by the size of what it looks at. A step
//! takes about ten nanoseconds, but no clock is read, so the same contender wins on any machine.

mod contender;
mod lanes;
mod learning;
mod tree_search;

pub use self::contender::{Contender, Outlook};
pub use self::lanes::TreeCost;
pub use self::learning::{Learning, find_or_learn};
pub use self::tree_search::TreeSearch;
use super::contract::{Goal, Switch};
use super::run::{Run, Standing, Stop};

/// Each round is an eighth as long as all before it, within these bounds.
const SHORTEST_ROUND: u64 = 20_000;
const LONGEST_ROUND: u64 = 50_000_000;
/// The steps for which the first contender is the favourite, so that an easy problem meets no other.
const OPENING: u64 = 100_000;
/// A tree's end is in sight if it needs no more than this many times the steps so far.
const HORIZON: f64 = 10.0;
/// The favourite gets this many times the steps of each of the others, and a tree in sight twice as many.
const ODDS: u64 = 32;

/// Contenders that take turns at one problem, whose solutions are of type `S`.
pub struct Race<'a, S> {
    goal: Goal,
    /// Each contender, with the steps that it has been granted.
    contenders: Vec<(Box<dyn Contender<S> + 'a>, u64)>,
    /// The length of all the rounds so far.
    length: u64,
}

impl<'a, S: 'a> Race<'a, S> {
    /// A race of these contenders, of which there must be at least one.
    pub fn of(contenders: Vec<Box<dyn Contender<S> + 'a>>, goal: Goal) -> Self {
        Self { goal, contenders: contenders.into_iter().map(|contender| (contender, 0)).collect(), length: 0 }
    }

    /// A race of the `others` and `learning`, or of just one of the two if the run says so.
    pub fn with_learning(
        mut others: Vec<Box<dyn Contender<S> + 'a>>,
        learning: Option<Learning<'a, S>>,
        goal: Goal,
        run: &Run,
    ) -> Self {
        match (learning, run.learning()) {
            (Some(learning), Switch::On) => others = vec![Box::new(learning)],
            (Some(learning), Switch::Auto) => others.push(Box::new(learning)),
            _ => {}
        }
        Self::of(others, goal)
    }

    /// Runs rounds until there is an answer.
    pub fn finish(mut self, run: &Run) -> Result<Option<S>, Stop> {
        Standing::wait_for(|| self.round(run))
    }

    /// The work so far.
    pub fn steps(&self) -> u64 {
        self.contenders.iter().map(|(contender, _)| contender.steps()).sum()
    }

    /// Gives each contender its share of some more steps.
    pub fn round(&mut self, run: &Run) -> Result<Standing<S>, Stop> {
        let length = (self.length / 8).clamp(SHORTEST_ROUND, LONGEST_ROUND);
        self.length += length;
        let favourite = if self.length <= OPENING { Some(0) } else { self.tree_in_sight() };
        let odds = if favourite.is_some() { 2 * ODDS } else { ODDS };
        for (place, (contender, granted)) in self.contenders.iter_mut().enumerate() {
            let is_favourite =
                favourite.map_or(contender.outlook() == Outlook::Unknowable, |own| own == place);
            *granted += if is_favourite { length } else { length / odds };
            let steps = granted.saturating_sub(contender.steps());
            if steps >= contender.shortest_turn() {
                match contender.take_turn(run, self.goal, steps, is_favourite)? {
                    Standing::Open => {}
                    standing => return Ok(standing),
                }
            }
        }
        Ok(Standing::Open)
    }

    /// The tree that is nearest to its end, unless that is out of sight and there is something else to try.
    fn tree_in_sight(&self) -> Option<usize> {
        let (mut nearest, mut has_only_trees) = (None::<(usize, f64)>, true);
        for (place, (contender, _)) in self.contenders.iter().enumerate() {
            match contender.outlook() {
                Outlook::StepsLeft(steps) if nearest.is_none_or(|(_, least)| steps < least) => {
                    nearest = Some((place, steps))
                }
                Outlook::StepsLeft(_) => {}
                Outlook::Unknowable => has_only_trees = false,
            }
        }
        let (place, steps) = nearest?;
        (has_only_trees || steps <= HORIZON * self.length as f64).then_some(place)
    }
}
