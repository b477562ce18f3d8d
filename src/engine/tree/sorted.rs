//! Branching in any order: each node sorts its values onto a stack that it shares with its ancestors.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::Move;
use super::branching::Branching;
use super::view::Viewed;
use crate::bits::Values;
use crate::engine::contract::{Heuristics, Order, Policy, Problem, ValueOrder};
use crate::number::Random;

/// After a restart, one node in this many tries a random value first.
const DETOUR_ODDS: usize = 16;

pub(super) struct Sorted {
    order: Order,
    values: ValueOrder,
    policy: Option<Arc<dyn Policy>>,
    /// Whether the policy may order the values too.
    asks_policy_for_values: bool,
    /// For `dom-wdeg`, the dead ends that each aspect has been blamed for.
    blame: Vec<u64>,
    seed: Random,
    has_restarted: bool,
    /// Sort keys and values.
    stack: Vec<(u64, usize)>,
}

/// A node's part of [`Sorted`]'s stack.
pub(super) struct Listed {
    untried: Range<usize>,
    /// A function of the seed and of the path to the node, so that no random choice depends on the threads.
    random: Random,
}

impl Listed {
    /// The `random` of the child that `step` leads to, and the numbers that this child draws.
    fn for_child(&self, step: Move) -> (Random, Random) {
        let random = self.random.fork(step.rank as u64);
        (random, random.fork(u64::MAX))
    }
}

impl Sorted {
    pub(super) fn new(heuristics: &Heuristics, values: ValueOrder, asks_policy_for_values: bool) -> Self {
        Self {
            order: heuristics.order(),
            values,
            policy: heuristics.policy.clone(),
            asks_policy_for_values,
            blame: Vec::new(),
            seed: Random::new(heuristics.seed),
            has_restarted: false,
            stack: Vec::new(),
        }
    }

    /// Ties go to the aspect that the problem lists first.
    fn choose<P: Problem>(&self, problem: &P, draws: &mut Random) -> Option<usize> {
        let size = |aspect| problem.values(aspect).size();
        let degree = |aspect| problem.degree(aspect).unwrap_or(0) as u64;
        let mut open = problem.open_aspects();
        if let Some(policy) = &self.policy {
            return open.min_by_key(|&aspect| policy.aspect_cost(&Viewed(problem), aspect));
        }
        match self.order {
            Order::Static => open.next(),
            Order::Mrv => problem.most_constrained(),
            Order::MrvDegree => {
                let fewest = problem.open_aspects().map(size).min()?;
                open.filter(|&aspect| size(aspect) == fewest).min_by_key(|&aspect| Reverse(degree(aspect)))
            }
            Order::MaxDegree => open.min_by_key(|&aspect| Reverse(degree(aspect))),
            Order::MinDegree => open.min_by_key(|&aspect| degree(aspect)),
            Order::DomWdeg => {
                let weight = |aspect: usize| 1 + degree(aspect) + self.blame.get(aspect).unwrap_or(&0);
                // The bits of floats that are not negative are in the order of their values.
                open.min_by_key(|&aspect| (size(aspect) as f64 / weight(aspect) as f64).to_bits())
            }
            Order::Random => open.nth(draws.below(problem.open_aspects().count())),
        }
    }

    /// Puts the values of `aspect` on the stack from `start` on, in the order in which to try them.
    fn list<P: Problem>(
        &mut self,
        problem: &mut P,
        aspect: usize,
        start: usize,
        mut draws: Random,
    ) -> Range<usize> {
        let values = problem.values(aspect);
        let size = values.size();
        self.stack.truncate(start);
        for (place, value) in values.members().enumerate() {
            let own = match &self.policy {
                Some(policy) if self.asks_policy_for_values => {
                    policy.value_cost(&Viewed(problem), aspect, value)
                }
                _ => None,
            };
            let key = own.unwrap_or_else(|| match self.values {
                ValueOrder::Ascending => place as u64,
                ValueOrder::Descending => (size - place) as u64,
                ValueOrder::MiddleOut => (2 * place + 1).abs_diff(size) as u64,
                ValueOrder::LeastConstraining if size == 1 => 0,
                ValueOrder::LeastConstraining => problem.value_cost(aspect, value),
                ValueOrder::Random => draws.next(),
            });
            self.stack.push((key, value));
        }
        self.stack[start..].sort_unstable();
        if self.has_restarted && size > 1 && (start == 0 || draws.below(DETOUR_ODDS) == 0) {
            self.stack[start..=start + draws.below(size)].rotate_right(1);
        }
        start..self.stack.len()
    }
}

impl<P: Problem> Branching<P> for Sorted {
    type Untried = Listed;

    const SHOWS_STEPS: bool = true;

    fn start(&mut self, path: &[Move]) -> Listed {
        // The root counts as the child, of rank 0, of a node that holds the seed.
        let ranks = std::iter::once(0).chain(path.iter().map(|step| step.rank));
        let random = ranks.take(path.len()).fold(self.seed, |random, rank| random.fork(rank as u64));
        Listed { untried: 0..0, random }
    }

    fn open(&mut self, problem: &mut P, parent: &Listed, step: Move) -> Option<(usize, Listed)> {
        let (random, mut draws) = parent.for_child(step);
        let aspect = self.choose(problem, &mut draws)?;
        Some((aspect, Listed { untried: self.list(problem, aspect, parent.untried.end, draws), random }))
    }

    fn reopen(&mut self, problem: &mut P, parent: &Listed, step: Move, aspect: usize) -> Listed {
        let (random, draws) = parent.for_child(step);
        Listed { untried: self.list(problem, aspect, parent.untried.end, draws), random }
    }

    fn next(&mut self, listed: &mut Listed) -> Option<usize> {
        listed.untried.next().map(|index| self.stack[index].1)
    }

    fn count(listed: &Listed) -> usize {
        listed.untried.len()
    }

    fn blame(&mut self, culprit: impl FnOnce() -> usize) {
        if self.order == Order::DomWdeg {
            let aspect = culprit();
            self.blame.resize(self.blame.len().max(aspect + 1), 0);
            self.blame[aspect] += 1;
        }
    }

    fn restart(&mut self) {
        self.has_restarted = true;
        self.seed = self.seed.fork(1);
    }
}
