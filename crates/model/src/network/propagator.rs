//! The code that enforces a constraint.

use std::ops::Range;

use super::{Addend, Because, Explained};
use crate::store::{Cell, Change, Conflict, Domains, Narrowed, Support};

/// Removes values that a constraint rules out. Once its cells are fixed, it must fail unless the constraint holds.
///
/// What it needs to remember goes in the store's memory.
pub trait Propagator: Send + Sync {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated;

    /// About the work of one run on so many `cells`, where looking at one is 1.
    fn steps(&self, cells: usize) -> usize {
        4 + 2 * cells
    }

    /// Says why some domains violate the constraint. By default, the causes are all that they are.
    fn explain(&self, _because: &mut Because<'_>, _scratch: &mut Scratch) -> Explained {
        None
    }
}

pub type Propagated = Result<Sleep, Conflict>;

/// When a propagator is to run again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sleep {
    /// After any change that it watches, its own included.
    Lightly,
    /// After a change by another, since it has drawn all that follows from its own.
    Settled,
    /// Not below this node, since the constraint holds whatever happens.
    Retired,
}

impl Sleep {
    pub fn settled_if(is_settled: bool) -> Self {
        if is_settled { Self::Settled } else { Self::Lightly }
    }
}

/// Cheap propagators run before any that is dear.
#[derive(Clone, Copy)]
pub enum Price {
    Cheap,
    Dear,
}

/// Like a propagator, but it is told what has changed, and acts on that at once.
pub trait Reflex: Send + Sync {
    /// The `place` is the one that it gave when it asked to hear of this cell.
    fn notice(&self, store: &mut Domains, place: usize, change: &Change) -> Narrowed;

    /// Says why some domains violate what it did on hearing of this `cell`.
    fn explain(&self, because: &mut Because<'_>, place: usize, cell: Cell);
}

/// What is certain of a task of a schedule.
#[derive(Clone, Copy)]
pub struct TaskBounds {
    pub index: usize,
    pub earliest_start: i64,
    pub latest_start: i64,
    pub duration: i64,
    pub demand: i64,
}

/// Some views, each of which is to own one of its values. Both go by their places in the lists.
#[derive(Clone, Default)]
pub struct Pairing {
    /// Each one's place in its constraint, and where its values are among the `edges`.
    pub views: Vec<(usize, Range<usize>)>,
    pub edges: Vec<i64>,
    /// In ascending order.
    pub values: Vec<i64>,
    /// For each value.
    pub owners: Vec<Option<usize>>,
    /// For each view, what a walk through them has noted.
    pub marks: Vec<usize>,
    pub stack: Vec<usize>,
}

/// Room to work in, so that propagators need not allocate. What it holds when one starts means nothing.
#[derive(Clone, Default)]
pub struct Scratch {
    pub supports: [Support; 3],
    pub numbers: Vec<i64>,
    pub pairs: Vec<(i64, i64)>,
    pub tasks: Vec<TaskBounds>,
    pub more_pairs: Vec<(i64, i64)>,
    /// The ends of views, each with its place.
    pub spans: Vec<(i64, i64, usize)>,
    pub pairing: Pairing,
    pub terms: Vec<(Addend, i64)>,
}
