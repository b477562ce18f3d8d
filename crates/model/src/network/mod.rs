//! Propagation: what is done when a cell changes, until nothing more follows.
//!
//! Most constraints of a real model are tiny, and a call through a queue would cost more than their work. So they become
//! [`CellRule`]s, which are plain data in the list of the cell that sets them off, and are applied on the spot. The others are
//! [`Propagator`]s, which wait in a queue until no change is left. Each rule and each propagator can say
//! afterwards what made it act, [`Because`] a search that learns needs to know.
//!
//! A [`Network`] never changes, and all threads share it. Each has its own [`NetworkState`].

mod agenda;
mod because;
mod equalities;
mod explaining;
mod outline;
mod patience;
mod poster;
mod propagation;
mod propagator;
mod reaction;
mod stencil;
mod sums;

pub use self::because::{Because, Explained};
pub use self::outline::Outline;
pub use self::patience::Patience;
pub use self::poster::{Poster, Purpose, Wakeup};
pub use self::propagation::NetworkState;
pub use self::propagator::{Pairing, Price, Propagated, Propagator, Reflex, Scratch, Sleep, TaskBounds};
use self::reaction::Reaction;
pub use self::reaction::{CellRule, Trigger};
use self::stencil::Stencil;
pub use self::sums::{Addend, Inequality, Sum};
use super::store::{Cell, CellLiteral, CellView, Domains};

#[derive(Default)]
pub struct Network {
    pub purpose: Purpose,
    propagators: Vec<Posted>,
    reflexes: Vec<Box<dyn Reflex>>,
    /// The literals of the clauses that are rules.
    literals: Vec<CellLiteral>,
    reactions: Vec<Reaction>,
    /// For each cell, where its reactions to a rise, a fall, any loss and being fixed start, and where the last end.
    lists: Vec<[u32; 5]>,
    /// The propagator that is woken when bounds creep.
    creep_breaker: Option<u32>,
    /// Those of the vast cells that are known to have holes, in the order of the cells.
    stencils: Vec<Stencil>,
    /// What a search that learns can make use of.
    pub outline: Outline,
}

struct Posted {
    propagator: Box<dyn Propagator>,
    cost: Price,
    /// The cells that it watches.
    scope: Box<[Cell]>,
    /// If so, narrowing one of its variables narrows another behind its back.
    has_repeats: bool,
    /// About the work of one run.
    steps: u32,
}

impl Network {
    /// The number of values that a view has left, without those holes of a vast one that a constraint has listed.
    #[inline(always)]
    pub fn size(&self, store: &Domains, view: CellView) -> u64 {
        if !store.takes_holes(view)
            && let Ok(place) = self.stencils.binary_search_by_key(&view.cell, |stencil| stencil.cell)
        {
            return self.stencils[place].size(store.domain(view.cell));
        }
        store.size(view)
    }

    /// A measure of its size: its cells and their reactions.
    pub fn parts(&self) -> usize {
        self.lists.len() + self.reactions.len()
    }

    /// A measure of how many constraints a cell is in.
    pub fn degree(&self, cell: Cell) -> usize {
        let list = self.lists[cell.index()];
        (list[4] - list[0]) as usize
    }
}
