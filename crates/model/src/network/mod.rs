//! Propagation: what is done when a cell changes, until nothing more follows.
//!
//! Most constraints of a real model are tiny, and a call through a queue would cost more than their work. So they become
//! [`CellRule`]s, which are plain data in the list of the cell that sets them off, and are applied on the spot. The others are
//! [`Propagator`]s, which wait in a queue until no change is left. Each rule and each propagator stands for one
//! constraint, and so could name the bounds that made it act.
//!
//! A [`Network`] never changes, and all threads share it. Each has its own [`NetworkState`].

mod agenda;
mod equalities;
mod poster;
mod propagation;
mod propagator;
mod reaction;

pub use self::poster::{Poster, Wakeup};
pub use self::propagation::NetworkState;
pub use self::propagator::{Cost, Propagated, Propagator, Reflex, Scratch, Sleep, TaskBounds};
use self::reaction::Reaction;
pub use self::reaction::{CellRule, Trigger};
use super::store::{Cell, CellLiteral};

#[derive(Default)]
pub struct Network {
    propagators: Vec<Posted>,
    reflexes: Vec<Box<dyn Reflex>>,
    /// The literals of the clauses that are rules.
    literals: Vec<CellLiteral>,
    reactions: Vec<Reaction>,
    /// For each cell, where its reactions to a rise, a fall, any loss and being fixed start, and where the last end.
    lists: Vec<[u32; 5]>,
}

struct Posted {
    propagator: Box<dyn Propagator>,
    cost: Cost,
    /// The cells that it watches.
    scope: Box<[Cell]>,
    /// If so, narrowing one of its variables narrows another behind its back.
    has_repeats: bool,
}

impl Network {
    /// A measure of how many constraints a cell is in.
    pub fn degree(&self, cell: Cell) -> usize {
        let list = self.lists[cell.index()];
        (list[4] - list[0]) as usize
    }
}
