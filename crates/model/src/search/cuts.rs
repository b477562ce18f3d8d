//! The ways to narrow a cell, as numbers for the engine.
//!
//! A cut names a value of the cell, and not a place among those that are left. So it means the same when it is made
//! again under a tighter bound on the objective. Checkpoints hold these numbers.

use backtrail_engine::bits::Values;
use backtrail_engine::{Claim, Comparison, Move};

use crate::store::{Cell, Domains, Narrowed};

const KIND_BITS: u32 = 3;

/// In an order that makes each pair of alternatives adjacent and ascending.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Is,
    IsNot,
    AtMost,
    Above,
    /// `AtMost`, as the alternative to `Above`.
    ElseAtMost,
    /// Narrows nothing, and lets a propagation that has paused go on.
    GoOn,
}

#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub kind: Kind,
    pub value: i64,
}

impl Cut {
    #[inline(always)]
    pub fn from_number(number: usize) -> Self {
        let kind = match number % (1 << KIND_BITS) {
            0 => Kind::Is,
            1 => Kind::IsNot,
            2 => Kind::AtMost,
            3 => Kind::Above,
            4 => Kind::ElseAtMost,
            _ => Kind::GoOn,
        };
        Self { kind, value: (number >> KIND_BITS) as i64 }
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.value as usize) << KIND_BITS | self.kind as usize
    }

    pub fn claim(self, cell: Cell) -> Claim {
        match self.kind {
            Kind::Is | Kind::GoOn => cell.claim(Comparison::Is, self.value),
            Kind::IsNot => cell.claim(Comparison::IsNot, self.value),
            Kind::AtMost | Kind::ElseAtMost => cell.claim(Comparison::AtMost, self.value),
            Kind::Above => cell.claim(Comparison::AtLeast, self.value + 1),
        }
    }

    #[inline(always)]
    pub fn make(self, store: &mut Domains, cell: Cell) -> Narrowed {
        match self.kind {
            Kind::Is => store.fix(cell.plus(0), self.value),
            Kind::IsNot => store.remove(cell.plus(0), self.value),
            Kind::AtMost | Kind::ElseAtMost => store.at_most(cell.plus(0), self.value),
            Kind::Above => store.at_least(cell.plus(0), self.value + 1),
            Kind::GoOn => Ok(()),
        }
    }
}

/// The cuts `first + (bit << spacing)`.
#[derive(Clone, Copy, Default)]
pub struct Cuts {
    first: usize,
    bits: u64,
    spacing: u32,
}

impl Cuts {
    pub(super) const GO_ON: Self = Self { first: Kind::GoOn as usize, bits: 1, spacing: 0 };

    /// A cut, and then its opposite.
    #[inline(always)]
    pub(super) fn either(kind: Kind, value: i64) -> Self {
        Self { first: Cut { kind, value }.number(), bits: 0b11, spacing: 0 }
    }

    /// Each of the values `from + bit`.
    #[inline(always)]
    pub(super) fn each(from: i64, bits: u64) -> Self {
        Self { first: Cut { kind: Kind::Is, value: from }.number(), bits, spacing: KIND_BITS }
    }
}

impl Values for Cuts {
    #[inline(always)]
    fn size(&self) -> usize {
        self.bits.size()
    }

    #[inline(always)]
    fn pop_first(&mut self) -> Option<usize> {
        Some(self.first + (self.bits.pop_first()? << self.spacing))
    }
}

/// Whether a `path` through the tree is further on than another search by the same plan, which has this `store`. `None`
/// if they do not part.
pub fn is_further_on(path: &[Move], store: &Domains) -> Option<bool> {
    let claims =
        path.iter().map(|step| (Cut::from_number(step.value).claim(Cell(step.aspect as u32)), step.rank));
    let (claim, rank) = claims.into_iter().find(|&(claim, _)| store.verdict(claim) == Some(false))?;
    Some(
        rank > 0
            && (claim.comparison != Comparison::Is || store.domain(Cell(claim.subject)).lo() < claim.value),
    )
}
