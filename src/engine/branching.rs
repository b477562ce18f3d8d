//! How a node's branches are chosen and remembered.

use std::ops::Range;
use std::sync::Arc;

use super::observer::Viewed;
use super::{Order, Policy, Problem, Random, Search, ValueOrder};
use crate::bits::Values;

/// One edge of the search tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Choice {
    pub aspect: usize,
    pub value: usize,
    /// How many siblings come before it. Paths compare by their ranks as one thread would visit them.
    pub rank: usize,
}

/// The backtracker's policy: it picks each node's aspect, and deals out that aspect's values.
pub(super) trait Branching<P: Problem>: Clone + Send + Sync {
    /// The values that a node has yet to try.
    type Untried;

    /// Stands in for the parent of the node at the end of `path`. It has no values.
    fn start(&mut self, path: &[Choice]) -> Self::Untried;

    /// Picks the aspect of the node that `choice` led to; `None` if the node is a solution.
    fn open(
        &mut self,
        problem: &mut P,
        parent: &Self::Untried,
        choice: Choice,
    ) -> Option<(usize, Self::Untried)>;

    /// [`open`](Self::open) for a node whose aspect was picked before.
    fn reopen(&mut self, problem: &mut P, parent: &Self::Untried, aspect: usize) -> Self::Untried;

    fn next(&mut self, untried: &mut Self::Untried) -> Option<usize>;

    /// Hears of a dead end, and may ask which aspect is to blame.
    #[inline(always)]
    fn learn(&mut self, _culprit: impl FnOnce() -> usize) {}

    /// Changes the choices to come, because the search is starting over.
    fn restart(&mut self) {}
}

/// Ascending values, taken straight from the problem's bit set: the fast path.
#[derive(Clone, Copy)]
pub(super) struct Direct<const MOST_CONSTRAINED: bool>;

impl<P: Problem, const MOST_CONSTRAINED: bool> Branching<P> for Direct<MOST_CONSTRAINED> {
    type Untried = P::Values;

    fn start(&mut self, _path: &[Choice]) -> P::Values {
        P::Values::default()
    }

    #[inline(always)]
    fn open(&mut self, problem: &mut P, _parent: &P::Values, _choice: Choice) -> Option<(usize, P::Values)> {
        let aspect =
            if MOST_CONSTRAINED { problem.most_constrained() } else { problem.open_aspects().next() }?;
        Some((aspect, problem.values(aspect)))
    }

    fn reopen(&mut self, problem: &mut P, _parent: &P::Values, aspect: usize) -> P::Values {
        problem.values(aspect)
    }

    #[inline(always)]
    fn next(&mut self, untried: &mut P::Values) -> Option<usize> {
        untried.pop_first()
    }
}

/// Any order: each node sorts its values onto a stack that it shares with its ancestors.
#[derive(Clone)]
pub(super) struct Sorted {
    order: Order,
    values: ValueOrder,
    policy: Option<Arc<dyn Policy>>,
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

impl Sorted {
    /// After a restart, one node in this many tries a random value first.
    const DETOUR_ODDS: usize = 16;

    pub(super) fn new(search: &Search, values: ValueOrder) -> Self {
        let (order, policy, seed) = (search.order, search.policy.clone().map(|policy| policy.0), search.seed);
        Self {
            order,
            values,
            policy,
            blame: Vec::new(),
            seed: Random::new(seed),
            has_restarted: false,
            stack: Vec::new(),
        }
    }
}

impl<P: Problem> Branching<P> for Sorted {
    type Untried = Listed;

    fn start(&mut self, path: &[Choice]) -> Listed {
        // The root counts as the child, of rank 0, of a node that holds the seed.
        let ranks = std::iter::once(0).chain(path.iter().map(|choice| choice.rank));
        let random = ranks.take(path.len()).fold(self.seed, |random, rank| random.fork(rank as u64));
        Listed { untried: 0..0, random }
    }

    fn open(&mut self, problem: &mut P, parent: &Listed, choice: Choice) -> Option<(usize, Listed)> {
        let random = parent.random.fork(choice.rank as u64);
        let mut draws = random.fork(u64::MAX);
        let aspect = match &self.policy {
            Some(policy) => {
                problem.open_aspects().min_by_key(|&aspect| policy.aspect_cost(&Viewed(problem), aspect))
            }
            None => self.order.choose(problem, &self.blame, &mut draws),
        }?;
        let values = problem.values(aspect);
        let (start, size) = (parent.untried.end, values.size());
        self.stack.truncate(start);
        for (place, value) in values.members().enumerate() {
            let own =
                self.policy.as_ref().and_then(|policy| policy.value_cost(&Viewed(problem), aspect, value));
            self.stack.push((
                own.unwrap_or_else(|| self.values.key(problem, (aspect, value), (place, size), &mut draws)),
                value,
            ));
        }
        self.stack[start..].sort_unstable();
        if self.has_restarted && size > 1 && (start == 0 || draws.below(Self::DETOUR_ODDS) == 0) {
            self.stack[start..=start + draws.below(size)].rotate_right(1);
        }
        Some((aspect, Listed { untried: start..self.stack.len(), random }))
    }

    /// Only a search whose values ascend is taken up again.
    fn reopen(&mut self, problem: &mut P, parent: &Listed, aspect: usize) -> Listed {
        self.stack.truncate(parent.untried.end);
        self.stack.extend(problem.values(aspect).members().map(|value| (0, value)));
        Listed { untried: parent.untried.end..self.stack.len(), random: parent.random.fork(0) }
    }

    fn next(&mut self, listed: &mut Listed) -> Option<usize> {
        listed.untried.next().map(|index| self.stack[index].1)
    }

    fn learn(&mut self, culprit: impl FnOnce() -> usize) {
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
