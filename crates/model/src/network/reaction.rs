//! What a change sets off.

use super::Because;
use crate::store::{Cell, CellLiteral, Conflict, Domains, Narrowed, Side, Slot};

/// A kind of change.
#[derive(Clone, Copy)]
pub enum Trigger {
    /// The side's least value has risen. For a literal's side, the literal has turned true.
    Rise(Side),
    /// The cell has lost any value.
    Loss(Cell),
    Fix(Cell),
}

impl Trigger {
    /// Both ends of a cell.
    pub fn ends(cell: Cell) -> [Self; 2] {
        [Self::Rise(cell.side(false)), Self::Rise(cell.side(true))]
    }

    pub fn cell(self) -> Cell {
        match self {
            Self::Rise(side) => side.cell(),
            Self::Loss(cell) | Self::Fix(cell) => cell,
        }
    }
}

/// A deduction that needs no state and no queue.
#[derive(Clone, Copy)]
pub enum CellRule {
    MakeTrue(CellLiteral),
    Raise {
        side: Side,
        least: i64,
    },
    Fix {
        cell: Cell,
        value: i64,
    },
    Remove {
        cell: Cell,
        value: i64,
    },
    /// `side >= threshold` implies `then`.
    Imply {
        side: Side,
        threshold: i64,
        then: CellLiteral,
    },
    /// The `guard` implies `to >= from + gap`. This raises `to`, or refutes the guard.
    Push {
        from: Side,
        gap: i64,
        to: Side,
        guard: CellLiteral,
    },
    /// `other != fixed + gap`, where `fixed` has one value.
    Avoid {
        fixed: Cell,
        gap: i64,
        other: Cell,
    },
    /// One of two literals is true.
    Either(CellLiteral, CellLiteral),
    /// One of these of the network's literals is true.
    Clause {
        start: u32,
        end: u32,
    },
}

impl CellRule {
    #[inline(always)]
    pub(super) fn apply(self, store: &mut Domains, literals: &[CellLiteral]) -> Narrowed {
        match self {
            Self::MakeTrue(literal) => store.make_true(literal),
            Self::Raise { side, least } => store.raise(side, least),
            Self::Fix { cell, value } => store.fix(cell.plus(0), value),
            Self::Remove { cell, value } => store.remove(cell.plus(0), value),
            Self::Imply { side, threshold, then } if store.least(side) >= threshold => store.make_true(then),
            Self::Imply { .. } => Ok(()),
            Self::Push { from, gap, to, guard } => {
                let least = store.least(from) + gap;
                if least > store.most(to) {
                    store.make_true(!guard)
                } else if store.is_true(guard) {
                    store.raise(to, least)
                } else {
                    Ok(())
                }
            }
            Self::Avoid { fixed, gap, other } => store.remove(other.plus(0), store.domain(fixed).lo() + gap),
            Self::Either(first, second) if store.is_false(first) => store.make_true(second),
            Self::Either(first, second) if store.is_false(second) => store.make_true(first),
            Self::Either(..) => Ok(()),
            Self::Clause { start, end } => satisfy(store, &literals[start as usize..end as usize]),
        }
    }
}

impl CellRule {
    /// A rule that does not name its `trigger` is set off by a literal.
    pub(super) fn explain(self, because: &mut Because<'_>, trigger: Cell, literals: &[CellLiteral]) {
        match self {
            Self::Imply { side, threshold, then } => {
                because.reaches(side, threshold);
                return because.holds(!then);
            }
            Self::Push { from, gap, to, guard } => {
                because.holds(guard);
                return because
                    .exceed_together(from, to.opposite(), -gap)
                    .expect("there is no room for the gap");
            }
            Self::Clause { start, end } => {
                return literals[start as usize..end as usize]
                    .iter()
                    .for_each(|&literal| because.holds(!literal));
            }
            Self::MakeTrue(literal) => because.holds(!literal),
            Self::Raise { side, least } => because.reaches(side.opposite(), 1 - least),
            Self::Fix { cell, value } => because.is_not(cell.plus(0), value),
            Self::Remove { cell, value } => because.is(cell.plus(0), value),
            Self::Avoid { fixed, gap, other } => because.is(other.plus(0), because.lo(fixed.plus(gap))),
            Self::Either(first, second) => {
                [first, second].into_iter().for_each(|literal| because.holds(!literal))
            }
        }
        because.is(trigger.plus(0), because.lo(trigger.plus(0)));
    }
}

#[inline(always)]
fn satisfy(store: &mut Domains, clause: &[CellLiteral]) -> Narrowed {
    let mut open = None;
    for &literal in clause {
        if !store.is_false(literal) {
            if open.is_some() || store.is_true(literal) {
                return Ok(());
            }
            open = Some(literal);
        }
    }
    store.make_true(open.ok_or(Conflict)?)
}

#[derive(Clone, Copy)]
pub(super) enum Reaction {
    Apply(CellRule),
    Wake {
        propagator: u32,
    },
    /// Wakes only while `cell` has `value`.
    WakeIf {
        propagator: u32,
        cell: Cell,
        value: i64,
    },
    /// Wakes only if one of the cells is fixed.
    WakeIfFixed {
        propagator: u32,
        cells: [Cell; 2],
    },
    /// Takes `weight` times the rise from the `slack`, and wakes if that leaves less than the slot after it holds.
    Spend {
        propagator: u32,
        slack: Slot,
        weight: i64,
    },
    Notice {
        reflex: u32,
        place: u32,
    },
}
