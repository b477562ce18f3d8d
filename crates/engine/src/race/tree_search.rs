//! Plain search as a contender.

use std::cell::LazyCell;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use super::lanes::{Runner, Track, TreeCost};
use super::{Contender, Outlook};
use crate::contract::{Goal, Sense};
use crate::run::{Run, Standing, Stop, lock};
use crate::schedule::tactics;
use crate::tree::{Explorer, Finder, Move, Solvable};

/// `None` if it plainly has no solution.
type Prepared<'a, S> = Option<Box<dyn Solvable<S> + 'a>>;

/// The contender that searches a tree, with no learning.
pub struct TreeSearch<'a, S> {
    root: LazyCell<Prepared<'a, S>, Box<dyn FnOnce() -> Prepared<'a, S> + 'a>>,
    /// What its estimates are divided by.
    trust: f64,
    track: Track<'a>,
    solution: Arc<Mutex<Option<S>>>,
}

impl<'a, S: Send + 'a> TreeSearch<'a, S> {
    /// The `root` is made at the first turn, if there is one.
    pub fn new(root: impl FnOnce() -> Box<dyn Solvable<S> + 'a> + 'a, goal: Goal, cost: TreeCost) -> Self {
        let prepare = move || {
            let mut root = root();
            root.prepare(goal).then_some(root)
        };
        Self::prepared(Box::new(prepare), cost)
    }

    /// [`new`](Self::new) for a root that comes prepared.
    pub(super) fn prepared(root: Box<dyn FnOnce() -> Prepared<'a, S> + 'a>, cost: TreeCost) -> Self {
        Self { root: LazyCell::new(root), trust: 1.0, track: Track::new(cost), solution: Arc::default() }
    }

    /// From now on, it goes on after a solution, and passes this demand to the problem. A solution may still fall short of it.
    pub fn demand(&mut self, sense: Sense, wanted: RangeInclusive<i64>) {
        self.track.demand = Some((sense, wanted));
    }

    /// The moves that lead to where it is, or to one of the places.
    pub fn path(&mut self) -> Vec<Move> {
        self.track.path()
    }

    /// Has it count as this many times nearer to its end than it is, for a kind of tree that seldom loses if it ends at all.
    pub fn trusted(self, trust: f64) -> Self {
        Self { trust, ..self }
    }
}

impl<'a, S: Send + 'a> Contender<S> for TreeSearch<'a, S> {
    fn take_turn(
        &mut self,
        run: &Run,
        goal: Goal,
        steps: u64,
        is_favourite: bool,
    ) -> Result<Standing<S>, Stop> {
        let Some(root) = &*self.root else { return Ok(Standing::Refuted) };
        let start = || -> Box<dyn Runner + 'a> {
            let finder = root.finder(&tactics(run, &**root, goal));
            Box::new(Reporter { finder, solution: Arc::clone(&self.solution) })
        };
        let standing = self.track.search(run, goal, steps, is_favourite, &start)?;
        Ok(standing.map(|()| lock(&self.solution).take().expect("the winner has handed it in")))
    }

    fn steps(&self) -> u64 {
        self.track.steps()
    }

    fn shortest_turn(&self) -> u64 {
        self.track.shortest_turn()
    }

    fn outlook(&self) -> Outlook {
        Outlook::StepsLeft(self.track.steps_left() / self.trust)
    }
}

struct Reporter<'a, S> {
    finder: Box<dyn Finder<S> + 'a>,
    solution: Arc<Mutex<Option<S>>>,
}

impl<S: Send> Runner for Reporter<'_, S> {
    fn explorer(&mut self) -> &mut dyn Explorer {
        &mut *self.finder
    }

    fn hand_in(&self) {
        *lock(&self.solution) = Some(self.finder.solution());
    }
}
