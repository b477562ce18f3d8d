//! A long sum that is at most a bound. Each rise of a term is taken from a running slack, and the propagator wakes
//! only when the slack is less than some term could still take.

use backtrail_engine::sort_by_number;

use crate::network::{
    Addend, Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum, Trigger,
};
use crate::store::{CellLiteral, Domains, Slot};

struct RunningSum {
    /// With the most that each could take at the start, greatest first.
    terms: Vec<(Addend, i64)>,
    bound: i128,
    guard: CellLiteral,
    /// The slack, then at least the most that any term can still take, then how many terms at the front are fixed.
    slots: Slot,
}

/// Whether a slack of 64 bits will do for a sum whose ends are this far apart.
pub(super) fn fits(width: i128) -> bool {
    width <= i128::from(i64::MAX)
}

/// The `slack` is what the cells' first domains leave.
pub(super) fn post(poster: &mut Poster<'_>, Sum { terms, bound }: Sum, slack: i64, guard: CellLiteral) {
    let with_width = |&term: &Addend| (term, term.weight * poster.store.initial_span(term.side.cell()));
    let mut by_width: Vec<(Addend, i64)> = terms.iter().map(with_width).collect();
    sort_by_number(&mut by_width, |&(_, width)| -width);
    let slots = poster.store.memory.reserve([slack, by_width[0].1, 0]);
    let scope = terms.iter().map(|term| term.side.cell()).chain([guard.cell()]);
    let mut watching = poster.add(RunningSum { terms: by_width, bound, guard, slots }, Price::Cheap, scope);
    watching.on([Trigger::Rise(guard.0)]);
    terms.iter().for_each(|term| watching.on_spending(term.side, term.weight, slots));
}

impl Propagator for RunningSum {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let slack = store.memory.get(self.slots);
        if slack < 0 || store.is_false(self.guard) {
            store.make_true(!self.guard)?;
            return Ok(Sleep::Retired);
        }
        if !store.is_true(self.guard) {
            return Ok(Sleep::Settled);
        }
        let (mut widest, mut fixed) = (0, store.memory.get(self.slots.after(2)));
        for &(Addend { side, weight }, first_width) in &self.terms[fixed as usize..] {
            if first_width <= slack {
                widest = widest.max(first_width);
                break;
            }
            let least = store.least(side);
            if weight * (store.most(side) - least) > slack {
                store.cap(side, least + if slack < weight { 0 } else { slack / weight })?;
            }
            widest = widest.max(weight * (store.most(side) - least));
            fixed += i64::from(widest == 0);
        }
        store.memory.set(self.slots.after(1), widest);
        store.memory.set(self.slots.after(2), fixed);
        Ok(Sleep::Settled)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        because.holds(self.guard);
        because.exceed(self.terms.iter().rev().map(|&(term, _)| term), self.bound, &mut scratch.terms)
    }

    fn steps(&self, cells: usize) -> usize {
        8 + cells / 2
    }
}
