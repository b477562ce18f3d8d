//! A problem behind `dyn`, for all the code that is not worth compiling again for each problem.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::Move;
use super::experience::Experience;
use crate::bits::Values;
use crate::contract::{Candidate, Diagram, Feature, Order, Problem, View};
use crate::number::{Count, Random};

/// A [`Problem`] at some node of its tree. The methods that list things add them to a buffer of the caller's.
pub(super) trait Position: View + Send {
    fn assign(&mut self, step: Move) -> bool;
    fn undo(&mut self, step: Move);
    /// The aspect that comes first in an `order`. Ties go to the one that the problem lists first.
    fn choose(&self, order: Order, experience: &Experience, draws: &mut Random) -> Option<usize>;
    fn list_open(&self, aspects: &mut Vec<usize>);
    /// Lists each open aspect with its number of values.
    fn list_sizes(&self, sizes: &mut Vec<(usize, usize)>);
    /// Lists an aspect's values in ascending order.
    fn list_values(&self, aspect: usize, values: &mut Vec<usize>);
    /// Enters the open aspects in a list, and returns their number. One loop also gives them the commonest features: their
    /// size, and with `failures`, their weighted degree.
    fn survey(&self, failures: Option<&Experience>, list: &mut Vec<Candidate>) -> usize;
    fn value_number(&self, aspect: usize, value: usize) -> i64;
    fn value_range(&self, aspect: usize) -> RangeInclusive<i64>;
    fn value_cost(&mut self, aspect: usize, value: usize) -> u64;
    fn culprit(&self) -> Option<usize>;
    fn weight(&self) -> Count;
    fn objective(&self) -> RangeInclusive<i64>;
    fn demand(&mut self, wanted: RangeInclusive<i64>);
}

/// A position whose solutions are of type `S`.
pub(super) trait Readable<S>: Position {
    fn solution(&self) -> S;
}

/// Keeps these traits' methods off the problem itself, where they would clash with its own.
#[derive(Clone)]
pub(super) struct Wrapped<P>(pub P);

impl<P: Problem> Wrapped<P> {
    #[inline(never)]
    pub fn most_constrained(&self) -> Option<usize> {
        self.0.most_constrained()
    }
}

impl<P: Problem> Position for Wrapped<P> {
    // Outside the fast loops, speed is not worth another inlined copy of the problem's code.
    #[inline(never)]
    fn assign(&mut self, step: Move) -> bool {
        self.0.assign(step.aspect, step.value)
    }

    #[inline(never)]
    fn undo(&mut self, step: Move) {
        self.0.undo(step.aspect, step.value);
    }

    fn choose(&self, order: Order, experience: &Experience, draws: &mut Random) -> Option<usize> {
        let size = |aspect| self.0.breadth(aspect);
        let degree = |aspect| self.0.degree(aspect).unwrap_or(0) as u64;
        let mut open = self.0.open_aspects();
        match order {
            Order::Static => open.next(),
            Order::Mrv => self.most_constrained(),
            Order::MrvDegree => {
                let fewest = self.0.open_aspects().map(size).min()?;
                open.filter(|&aspect| size(aspect) == fewest).min_by_key(|&aspect| Reverse(degree(aspect)))
            }
            Order::MaxDegree => open.min_by_key(|&aspect| Reverse(degree(aspect))),
            Order::MinDegree => open.min_by_key(|&aspect| degree(aspect)),
            Order::DomWdeg | Order::Activity => {
                let start = |aspect: usize| if order == Order::DomWdeg { 1 + degree(aspect) } else { 1 };
                let weight = |aspect: usize| start(aspect) as f64 + experience.score(aspect);
                // The bits of floats that are not negative are in the order of their values.
                open.min_by_key(|&aspect| (size(aspect) as f64 / weight(aspect)).to_bits())
            }
            // A problem's own `most_constrained` may count on having made every choice of the path.
            Order::LastConflict => {
                open.min_by_key(|&aspect| (experience.last_conflict != Some(aspect), size(aspect)))
            }
            Order::Random => open.nth(draws.below(self.0.open_aspects().count())),
        }
    }

    #[inline(never)]
    fn list_open(&self, aspects: &mut Vec<usize>) {
        for aspect in self.0.open_aspects() {
            aspects.push(aspect);
        }
    }

    fn list_sizes(&self, sizes: &mut Vec<(usize, usize)>) {
        for aspect in self.0.open_aspects() {
            sizes.push((aspect, self.0.breadth(aspect)));
        }
    }

    #[inline(never)]
    fn list_values(&self, aspect: usize, values: &mut Vec<usize>) {
        for value in self.0.values(aspect).members() {
            values.push(value);
        }
    }

    fn survey(&self, failures: Option<&Experience>, list: &mut Vec<Candidate>) -> usize {
        let mut count = 0;
        for aspect in self.0.open_aspects() {
            let candidate = Candidate::enter(list, count, aspect);
            candidate[Feature::Size] = self.0.breadth(aspect) as f64;
            if let Some(failures) = failures {
                candidate[Feature::Wdeg] = self.0.degree(aspect).unwrap_or(0) as f64 + failures.count(aspect);
            }
            count += 1;
        }
        count
    }

    fn value_number(&self, aspect: usize, value: usize) -> i64 {
        self.0.value_number(aspect, value)
    }

    fn value_range(&self, aspect: usize) -> RangeInclusive<i64> {
        self.0.value_range(aspect)
    }

    fn value_cost(&mut self, aspect: usize, value: usize) -> u64 {
        self.0.value_cost(aspect, value)
    }

    fn culprit(&self) -> Option<usize> {
        self.0.culprit()
    }

    fn weight(&self) -> Count {
        self.0.weight()
    }

    fn objective(&self) -> RangeInclusive<i64> {
        self.0.objective()
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.0.demand(wanted);
    }
}

impl<P: Problem> Readable<P::Solution> for Wrapped<P> {
    #[inline(never)]
    fn solution(&self) -> P::Solution {
        self.0.solution()
    }
}

impl<P: Problem> View for Wrapped<P> {
    fn size(&self, aspect: usize) -> usize {
        self.0.breadth(aspect)
    }

    fn degree(&self, aspect: usize) -> Option<usize> {
        self.0.degree(aspect)
    }

    fn label(&self, aspect: usize, value: usize) -> String {
        self.0.label(aspect, value)
    }

    fn picture(&self) -> Option<String> {
        self.0.picture()
    }

    fn open_aspects(&self) -> Vec<usize> {
        let mut aspects = Vec::new();
        self.list_open(&mut aspects);
        aspects
    }

    fn values(&self, aspect: usize) -> Vec<usize> {
        self.0.values_to_show(aspect).members().collect()
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        self.0.settled()
    }

    fn diagram(&self) -> Option<Diagram> {
        self.0.diagram()
    }
}
