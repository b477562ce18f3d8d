//! Branching in any order: each node sorts its values onto a stack that it shares with its ancestors.

use std::cmp::Reverse;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::branching::Branching;
use super::experience::Experience;
use super::view::Viewed;
use super::{Move, Tactics};
use crate::bits::Values;
use crate::contract::{Order, Policy, Problem, ValueOrder};
use crate::number::Random;

/// After a restart, one node in this many tries a random value first.
const DETOUR_ODDS: usize = 16;

pub(super) struct Sorted {
    order: Order,
    values: ValueOrder,
    policy: Option<Arc<dyn Policy>>,
    /// Whether the policy may order the values too.
    asks_policy_for_values: bool,
    experience: Experience,
    /// The most nodes of a path that may take another value than their first, and whether that has cut any off.
    most_discrepancies: Option<usize>,
    has_skipped: bool,
    seed: Random,
    has_restarted: bool,
    /// The objectives that would improve on the best solution so far.
    wanted: Option<RangeInclusive<i64>>,
    /// Sort keys and values.
    stack: Vec<(u64, usize)>,
}

/// A node's part of [`Sorted`]'s stack.
pub(super) struct Listed {
    untried: Range<usize>,
    /// A function of the seed and of the path to the node, so that no random choice depends on the threads.
    random: Random,
    /// The nodes above it that have not taken their first value.
    discrepancies: usize,
    /// Its place in the [`Experience`], for [`Order::Activity`].
    sizes: Range<usize>,
}

impl Listed {
    /// The `random` of the child that `step` leads to, and the numbers that this child draws.
    fn for_child(&self, step: Move) -> (Random, Random) {
        let random = self.random.fork(step.rank as u64);
        (random, random.fork(u64::MAX))
    }
}

impl Sorted {
    pub(super) fn new(tactics: &Tactics<'_>) -> Self {
        let &Tactics { heuristics, values, asks_policy_for_values, .. } = tactics;
        Self {
            order: heuristics.order(),
            values,
            policy: heuristics.policy.clone(),
            asks_policy_for_values,
            experience: Experience::new(),
            most_discrepancies: tactics.limits_discrepancies.then_some(0),
            has_skipped: false,
            seed: Random::new(heuristics.seed),
            has_restarted: false,
            wanted: None,
            stack: Vec::new(),
        }
    }

    fn is_outdone(&self, problem: &impl Problem) -> bool {
        self.wanted.as_ref().is_some_and(|wanted| {
            let possible = problem.objective();
            possible.start() > wanted.end() || possible.end() < wanted.start()
        })
    }

    /// Ties go to the aspect that the problem lists first.
    fn choose<P: Problem>(&self, problem: &P, draws: &mut Random) -> Option<usize> {
        let size = |aspect| problem.breadth(aspect);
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
            Order::DomWdeg | Order::Activity => {
                let start = |aspect: usize| if self.order == Order::DomWdeg { 1 + degree(aspect) } else { 1 };
                let weight = |aspect: usize| start(aspect) as f64 + self.experience.score(aspect);
                // The bits of floats that are not negative are in the order of their values.
                open.min_by_key(|&aspect| (size(aspect) as f64 / weight(aspect)).to_bits())
            }
            // A problem's own `most_constrained` may count on having made every choice of the path.
            Order::LastConflict => {
                open.min_by_key(|&aspect| (self.experience.last_conflict != Some(aspect), size(aspect)))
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
        Listed { untried: 0..0, random, discrepancies: 0, sizes: 0..0 }
    }

    fn open(&mut self, problem: &mut P, parent: &Listed, step: Move) -> Option<(usize, Listed)> {
        let (random, mut draws) = parent.for_child(step);
        if self.is_outdone(problem) {
            return Some((step.aspect, Listed { untried: 0..0, random, discrepancies: 0, sizes: 0..0 }));
        }
        let sizes = if self.order == Order::Activity {
            self.experience.note_losses(problem, parent.sizes.clone())
        } else {
            0..0
        };
        let aspect = self.choose(problem, &mut draws)?;
        let mut untried = self.list(problem, aspect, parent.untried.end, draws);
        let discrepancies = parent.discrepancies + usize::from(step.rank > 0);
        if self.most_discrepancies == Some(discrepancies) && untried.len() > 1 {
            (untried.end, self.has_skipped) = (untried.start + 1, true);
        }
        Some((aspect, Listed { untried, random, discrepancies, sizes }))
    }

    fn reopen(&mut self, problem: &mut P, parent: &Listed, step: Move, aspect: usize) -> Listed {
        let (random, draws) = parent.for_child(step);
        Listed {
            untried: self.list(problem, aspect, parent.untried.end, draws),
            random,
            discrepancies: 0,
            sizes: 0..0,
        }
    }

    fn next(&mut self, listed: &mut Listed) -> Option<usize> {
        listed.untried.next().map(|index| self.stack[index].1)
    }

    fn count(listed: &Listed) -> usize {
        listed.untried.len()
    }

    fn blame(&mut self, guess: usize, culprit: impl FnOnce() -> usize) {
        self.experience.last_conflict = Some(guess);
        if matches!(self.order, Order::DomWdeg | Order::Activity) {
            self.experience.reward(culprit());
        }
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.wanted = Some(wanted);
    }

    fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    fn restart(&mut self) {
        if let Some(most) = &mut self.most_discrepancies {
            (*most, self.has_skipped) = (*most + 1, false);
        } else {
            self.has_restarted = true;
            self.seed = self.seed.fork(1);
        }
    }
}
