//! The domains of a model's variables, with the trail that restores them.
//!
//! A narrow domain is one word. A wide one is an interval, with a bit set of holes beside it if it started out with at
//! most [`MOST_WITH_HOLES`] values. Any other **ignores the removal of a value between its ends**, so a propagator must
//! look again when such a cell is fixed.

mod claims;
mod domain;
mod handles;
mod log;
mod memory;
mod narrowing;
mod reading;
mod support;
mod wide;

use std::collections::VecDeque;

pub use self::domain::{Domain, WORD, ones, shifted, up_to, windows};
pub use self::handles::{Cell, CellLiteral, CellView, Side};
pub use self::log::{Author, Cause, Log};
pub use self::memory::{Memory, Slot};
pub use self::support::Support;

pub const MOST_WITH_HOLES: i64 = 4096;

/// A domain has run out of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

pub type Narrowed = Result<(), Conflict>;

/// A cell that has changed, and what it was when the propagators last heard of it.
#[derive(Clone, Copy)]
pub struct Change {
    pub cell: Cell,
    pub old: Domain,
}

#[derive(Clone, Copy)]
struct CellState {
    domain: Domain,
    /// The clock at its latest change, or 0 if that has been taken from the queue.
    changed_at: u64,
    /// The depth at which it was last put on the trail.
    saved_at: u32,
}

#[derive(Clone, Copy)]
struct Saved {
    cell: Cell,
    saved_at: u32,
    domain: Domain,
}

#[derive(Clone)]
pub struct Domains {
    records: Vec<CellState>,
    /// The greatest value that each cell started with.
    spans: Vec<i64>,
    /// The words of each wide cell that has ever had a hole.
    holes: Vec<Option<Slot>>,
    pub memory: Memory,
    trail: Vec<Saved>,
    /// Where each level starts on the trail.
    levels: Vec<usize>,
    changes: VecDeque<Change>,
    /// Stamps the changes, so that a propagator can tell its own from later ones.
    pub clock: u64,
    pub log: Log,
}

impl Domains {
    /// A store of only [`Cell::ZERO`].
    pub fn new() -> Self {
        let mut store = Self {
            records: Vec::new(),
            spans: Vec::new(),
            holes: Vec::new(),
            memory: Memory::default(),
            trail: Vec::new(),
            levels: Vec::new(),
            changes: VecDeque::new(),
            clock: 1,
            log: Log::default(),
        };
        store.add_cell(0);
        store
    }

    /// A cell with the values `0..=span`.
    pub fn add_cell(&mut self, span: i64) -> Cell {
        self.records.push(CellState { domain: Domain::full(span), changed_at: 0, saved_at: 0 });
        self.spans.push(span);
        self.holes.push(None);
        Cell(self.records.len() as u32 - 1)
    }

    pub fn cells(&self) -> usize {
        self.records.len()
    }

    pub fn initial_span(&self, cell: Cell) -> i64 {
        self.spans[cell.index()]
    }

    /// Whether it started with so many values that it keeps no holes while it is wide.
    pub fn is_vast(&self, cell: Cell) -> bool {
        self.initial_span(cell) >= MOST_WITH_HOLES
    }

    /// Opens a level, which [`ascend`](Self::ascend) takes back.
    pub fn descend(&mut self) {
        self.levels.push(self.trail.len());
        self.memory.descend();
        if self.log.is_on {
            self.log.descend();
        }
    }

    pub fn ascend(&mut self) {
        let start = self.levels.pop().expect("a level is open");
        for Saved { cell, saved_at, domain } in self.trail.drain(start..) {
            self.records[cell.index()] = CellState { domain, changed_at: 0, saved_at };
        }
        self.changes.clear();
        self.memory.ascend();
        if self.log.is_on {
            self.log.ascend();
        }
    }

    /// The oldest change that is waiting, and the clock when its cell last changed.
    #[inline(always)]
    pub fn next_change(&mut self) -> Option<(Change, u64)> {
        let change = self.changes.pop_front()?;
        Some((change, std::mem::take(&mut self.records[change.cell.index()].changed_at)))
    }

    /// Whether a change is waiting. None is when a propagator starts.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Puts back a change that was taken from the queue, before anything else has changed on this level.
    pub fn requeue(&mut self, change: Change) {
        self.replace(change.cell, self.domain(change.cell));
        *self.changes.back_mut().expect("it has just been queued") = change;
    }

    #[inline(always)]
    fn replace(&mut self, cell: Cell, domain: Domain) {
        let (record, depth) = (&mut self.records[cell.index()], self.levels.len() as u32);
        if record.changed_at == 0 {
            if record.saved_at != depth {
                self.trail.push(Saved { cell, saved_at: record.saved_at, domain: record.domain });
            }
            self.changes.push_back(Change { cell, old: record.domain });
        }
        *record = CellState { domain, changed_at: self.clock, saved_at: depth };
        if self.log.is_on {
            self.log.add(cell, domain);
        }
    }
}
