//! Branching in any order: each node sorts its values onto a stack that it shares with its ancestors.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::experience::Experience;
use super::position::Position;
use super::ranker::Ranker;
use super::{Move, Tactics};
use crate::contract::{Order, Policy, ValueOrder};
use crate::number::Random;

/// After a restart, one node in this many tries a random value first.
const DETOUR_ODDS: usize = 16;

pub(super) struct Sorter {
    order: Order,
    values: ValueOrder,
    policy: Option<Arc<dyn Policy>>,
    /// Whether the policy may order the values too.
    takes_own_values: bool,
    ranker: Option<Box<Ranker>>,
    experience: Experience,
    /// The most nodes of a path that may take another value than their first, and whether that has cut any off.
    most_discrepancies: Option<usize>,
    pub has_skipped: bool,
    seed: Random,
    has_restarted: bool,
    /// The objectives that would improve on the best solution so far.
    pub wanted: Option<RangeInclusive<i64>>,
    stack: Vec<usize>,
    /// Room for one node's open aspects, and for its values with their sort keys.
    open: Vec<usize>,
    keyed: Vec<(u64, usize)>,
}

/// A node's part of [`Sorter`]'s stack.
pub(super) struct Listed {
    pub untried: Range<usize>,
    /// A function of the seed and of the path to the node, so that no random choice depends on the threads.
    random: Random,
    /// The moves that lead to each of its children.
    child_depth: usize,
    /// The nodes above it that have not taken their first value.
    discrepancies: usize,
    /// Its place in the [`Experience`], for [`Order::Activity`].
    sizes: Range<usize>,
}

impl Listed {
    /// The `random` of the child that `step` leads to, and the numbers that this child draws.
    #[inline]
    fn for_child(&self, step: Move) -> (Random, Random) {
        let random = self.random.fork(step.rank as u64);
        (random, random.fork(u64::MAX))
    }
}

impl Sorter {
    pub fn new(tactics: &Tactics<'_>) -> Self {
        let &Tactics { heuristics, values, takes_own_values, .. } = tactics;
        Self {
            order: heuristics.order(),
            values,
            policy: heuristics.policy.clone(),
            takes_own_values,
            ranker: Ranker::new(heuristics, takes_own_values),
            experience: Experience::new(),
            most_discrepancies: tactics.limits_discrepancies.then_some(0),
            has_skipped: false,
            seed: Random::new(heuristics.seed),
            has_restarted: false,
            wanted: None,
            stack: Vec::new(),
            open: Vec::new(),
            keyed: Vec::new(),
        }
    }

    #[inline]
    fn is_outdone(&self, problem: &dyn Position) -> bool {
        self.wanted.as_ref().is_some_and(|wanted| {
            let possible = problem.objective();
            possible.start() > wanted.end() || possible.end() < wanted.start()
        })
    }

    #[inline]
    fn choose(&mut self, problem: &dyn Position, depth: usize, draws: &mut Random) -> Option<usize> {
        if let Some(ranker) = self.ranker.as_mut().filter(|ranker| ranker.ranks_aspects()) {
            return ranker.choose(problem, depth, draws);
        }
        let Some(policy) = &self.policy else { return problem.choose(self.order, &self.experience, draws) };
        self.open.clear();
        problem.list_open(&mut self.open);
        self.open.iter().copied().min_by_key(|&aspect| policy.aspect_cost(problem, aspect))
    }

    /// Puts the values of `aspect` on the stack after those of the `parent`, in the order in which to try them.
    fn list(
        &mut self,
        problem: &mut dyn Position,
        aspect: usize,
        parent: &Listed,
        mut draws: Random,
    ) -> Range<usize> {
        let start = parent.untried.end;
        self.stack.truncate(start);
        problem.list_values(aspect, &mut self.stack);
        let values = &mut self.stack[start..];
        let size = values.len();
        if let Some(ranker) = self.ranker.as_mut().filter(|_| size > 1) {
            ranker.sort(problem, aspect, values, parent.child_depth, &mut draws);
        }
        let policy = self.policy.as_ref().filter(|_| self.takes_own_values);
        if size > 1 && (policy.is_some() || self.values != ValueOrder::Ascending) {
            self.keyed.clear();
            for (place, &value) in values.iter().enumerate() {
                let own = policy.and_then(|policy| policy.value_cost(problem, aspect, value));
                let key = own.unwrap_or_else(|| match self.values {
                    ValueOrder::Ascending => place as u64,
                    ValueOrder::Descending => (size - place) as u64,
                    ValueOrder::MiddleOut => (2 * place + 1).abs_diff(size) as u64,
                    ValueOrder::LeastConstraining => problem.value_cost(aspect, value),
                    ValueOrder::Random => draws.next(),
                });
                self.keyed.push((key, value));
            }
            self.keyed.sort_unstable();
            for (place, &(_, value)) in values.iter_mut().zip(&self.keyed) {
                *place = value;
            }
        }
        if self.has_restarted && size > 1 && (start == 0 || draws.below(DETOUR_ODDS) == 0) {
            values[..=draws.below(size)].rotate_right(1);
        }
        start..start + size
    }

    /// Stands in for the parent of the node at the end of `path`.
    pub fn start(&mut self, path: &[Move]) -> Listed {
        // The root counts as the child, of rank 0, of a node that holds the seed.
        let ranks = std::iter::once(0).chain(path.iter().map(|step| step.rank));
        let random = ranks.take(path.len()).fold(self.seed, |random, rank| random.fork(rank as u64));
        Listed { untried: 0..0, random, child_depth: path.len(), discrepancies: 0, sizes: 0..0 }
    }

    #[inline(always)]
    pub fn open(
        &mut self,
        problem: &mut dyn Position,
        parent: &Listed,
        step: Move,
    ) -> Option<(usize, Listed)> {
        let ((random, mut draws), child_depth) = (parent.for_child(step), parent.child_depth + 1);
        if self.is_outdone(problem) {
            return Some((
                step.aspect,
                Listed { untried: 0..0, random, child_depth, discrepancies: 0, sizes: 0..0 },
            ));
        }
        let activity = match &mut self.ranker {
            _ if self.order == Order::Activity => Some(&mut self.experience),
            Some(ranker) => ranker.activity.as_mut(),
            None => None,
        };
        let sizes = activity.map_or(0..0, |activity| activity.note_losses(problem, parent.sizes.clone()));
        let aspect = self.choose(problem, parent.child_depth, &mut draws)?;
        let mut untried = self.list(problem, aspect, parent, draws);
        let discrepancies = parent.discrepancies + usize::from(step.rank > 0);
        if self.most_discrepancies == Some(discrepancies) && untried.len() > 1 {
            (untried.end, self.has_skipped) = (untried.start + 1, true);
        }
        Some((aspect, Listed { untried, random, child_depth, discrepancies, sizes }))
    }

    pub fn reopen(
        &mut self,
        problem: &mut dyn Position,
        parent: &Listed,
        step: Move,
        aspect: usize,
    ) -> Listed {
        let (random, draws) = parent.for_child(step);
        Listed {
            untried: self.list(problem, aspect, parent, draws),
            random,
            child_depth: parent.child_depth + 1,
            discrepancies: 0,
            sizes: 0..0,
        }
    }

    #[inline]
    pub fn next(&mut self, listed: &mut Listed) -> Option<usize> {
        listed.untried.next().map(|index| self.stack[index])
    }

    /// Hears of a dead end at the aspect of this `guess`, and may ask which aspect is to blame.
    pub fn blame(&mut self, guess: usize, culprit: impl FnOnce() -> usize) {
        self.experience.last_conflict = Some(guess);
        if matches!(self.order, Order::DomWdeg | Order::Activity) {
            self.experience.reward(culprit());
        } else if let Some(ranker) = self.ranker.as_mut().filter(|ranker| ranker.remembers()) {
            ranker.blame(culprit());
        }
    }

    pub fn restart(&mut self) {
        if let Some(most) = &mut self.most_discrepancies {
            (*most, self.has_skipped) = (*most + 1, false);
        } else {
            self.has_restarted = true;
            self.seed = self.seed.fork(1);
        }
    }
}
