//! The fast path: ascending values, taken straight from the problem's bit set. Only this is compiled for each problem.

use std::ops::RangeInclusive;

use super::backtracker::{Backtracker, Branching};
use super::position::{Position, Readable, Wrapped};
use super::stack::Stepper;
use super::{Event, Finder, Move, Watcher};
use crate::bits::Values;
use crate::contract::Problem;
use crate::simd::Isa;

pub(super) struct Direct<P> {
    pub problem: Wrapped<P>,
    /// Whether the aspect is the most constrained one, or else the first.
    pub is_most_constrained: bool,
    pub isa: Isa,
}

/// This calls the problem's methods, where [`Inlined`] holds copies of them. It does the work between two runs of
/// the loop, and is the loop itself on an x86-64 CPU without AVX2.
impl<P: Problem> Stepper for Direct<P> {
    type Untried = P::Values;

    #[inline(never)]
    fn open(&mut self, _parent: &P::Values, _step: Move) -> Option<(usize, P::Values)> {
        let problem = &self.problem;
        let aspect = if self.is_most_constrained {
            problem.most_constrained()
        } else {
            problem.0.open_aspects().next()
        }?;
        Some((aspect, problem.0.values(aspect)))
    }

    fn next(&mut self, untried: &mut P::Values) -> Option<usize> {
        untried.pop_first()
    }

    fn assign(&mut self, step: Move) -> bool {
        self.problem.assign(step)
    }

    fn undo(&mut self, step: Move) {
        self.problem.undo(step);
    }
}

impl<P: Problem> Branching for Direct<P> {
    fn position(&self) -> &dyn Position {
        &self.problem
    }

    fn advance(backtracker: &mut Backtracker<Self>, fuel: u64, _watcher: Watcher<'_>) -> Event {
        let event = if backtracker.branching.is_most_constrained {
            backtracker.search_inlined::<true>(fuel)
        } else {
            backtracker.search_inlined::<false>(fuel)
        };
        event.unwrap_or_else(|| backtracker.stack.search(&mut backtracker.branching, fuel, None))
    }

    fn start(&mut self, _path: &[Move]) -> P::Values {
        P::Values::default()
    }

    fn reopen(&mut self, _parent: &P::Values, _step: Move, aspect: usize) -> P::Values {
        self.problem.0.values(aspect)
    }

    fn count(untried: &P::Values) -> usize {
        untried.size()
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.problem.demand(wanted);
    }
}

impl<P: Problem> Backtracker<Direct<P>> {
    /// The loop reaches the stack and the problem through one pointer, so the compiler knows that they do not overlap.
    fn search_inlined<const MOST_CONSTRAINED: bool>(&mut self, fuel: u64) -> Option<Event> {
        self.branching.isa.only_with_bit_instructions(
            #[inline(always)]
            || {
                let Self { stack, branching, .. } = &mut *self;
                stack.search(&mut Inlined::<P, MOST_CONSTRAINED>(&mut branching.problem.0), fuel, None)
            },
        )
    }
}

impl<P: Problem> Finder<P::Solution> for Backtracker<Direct<P>> {
    fn solution(&self) -> P::Solution {
        self.branching.problem.solution()
    }
}

/// The problem's methods inside the loop. Choosing the order at run time would cost up to 8%.
struct Inlined<'a, P, const MOST_CONSTRAINED: bool>(&'a mut P);

impl<P: Problem, const MOST_CONSTRAINED: bool> Stepper for Inlined<'_, P, MOST_CONSTRAINED> {
    type Untried = P::Values;

    #[inline(always)]
    fn open(&mut self, _parent: &P::Values, _step: Move) -> Option<(usize, P::Values)> {
        let aspect = if MOST_CONSTRAINED { self.0.most_constrained() } else { self.0.open_aspects().next() }?;
        Some((aspect, self.0.values(aspect)))
    }

    #[inline(always)]
    fn next(&mut self, untried: &mut P::Values) -> Option<usize> {
        untried.pop_first()
    }

    #[inline(always)]
    fn assign(&mut self, step: Move) -> bool {
        self.0.assign(step.aspect, step.value)
    }

    #[inline(always)]
    fn undo(&mut self, step: Move) {
        self.0.undo(step.aspect, step.value);
    }
}
