//! The trait that a problem implements.

use std::ops::RangeInclusive;

use super::{Diagram, Key, Rules, ValueOrder};
use crate::bits::Values;
use crate::number::Count;

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The solution that one thread would find first.
    First,
    /// Whichever solution turns up first.
    Any,
    /// Every solution.
    All,
    /// The number of solutions.
    Count,
}

impl Goal {
    /// Whether one solution is enough.
    pub fn wants_one(self) -> bool {
        matches!(self, Self::First | Self::Any)
    }
}

/// A search problem: a set of *aspects* (rows, cells, vertices), each of which takes one *value*.
///
/// Aspects and values are numbers whose meaning is up to the problem. A state with no open aspect is a
/// solution. Five methods are required; the others tune the search.
///
/// # Contract
///
/// - Every [`assign`](Self::assign), also one that returned `false`, is followed by one
///   [`undo`](Self::undo), newest first.
/// - What the methods return depends only on the assignments in force, not on any that were undone.
///   Threads hand each other work as a list of assignments, and replay it on their own clone.
/// - Each worker clones the problem, so keep large read-only tables in an [`Arc`](std::sync::Arc) or
///   behind a reference.
///
/// # Example
///
/// Permutations of `0..6` that leave no number in its place:
///
/// ```
/// use backtrail::bits::BitSet;
/// use backtrail::{Problem, Search};
///
/// #[derive(Clone, Default)]
/// struct Derangement {
///     chosen: Vec<usize>,
///     used: u8,
/// }
///
/// impl Problem for Derangement {
///     type Values = u8;
///     type Solution = Vec<usize>;
///
///     fn open_aspects(&self) -> impl Iterator<Item = usize> {
///         (self.chosen.len()..6).take(1)
///     }
///     fn values(&self, place: usize) -> u8 {
///         u8::below(6).without(place) & !self.used
///     }
///     fn assign(&mut self, _place: usize, number: usize) -> bool {
///         self.chosen.push(number);
///         self.used = self.used.with(number);
///         true
///     }
///     fn undo(&mut self, _place: usize, number: usize) {
///         self.chosen.pop();
///         self.used = self.used.without(number);
///     }
///     fn solution(&self) -> Vec<usize> {
///         self.chosen.clone()
///     }
/// }
///
/// assert_eq!(Search::new().count(&Derangement::default()).answer()?, 265);
/// # Ok::<(), backtrail::Stop>(())
/// ```
pub trait Problem: Clone + Send + Sync {
    /// A set of values: the narrowest [`BitSet`](crate::bits::BitSet) that holds them, or a range.
    type Values: Values;
    /// What a solved state is reported as.
    type Solution: Send;

    /// The aspects that may be assigned next, in their static order; none once the state is solved.
    ///
    /// The engine may pick any of them. A problem that needs one order lists only the next aspect.
    fn open_aspects(&self) -> impl Iterator<Item = usize>;

    /// The values that an open aspect has left.
    fn values(&self, aspect: usize) -> Self::Values;

    /// Gives an open aspect one of its values and propagates. Returns `false` at a dead end.
    fn assign(&mut self, aspect: usize, value: usize) -> bool;

    /// Takes back the latest [`assign`](Self::assign), which had these arguments, with all that it caused.
    fn undo(&mut self, aspect: usize, value: usize);

    /// Reads the solution off a state with no open aspect.
    fn solution(&self) -> Self::Solution;

    /// Called once, on a clone, before the search. Returns `false` if there is plainly no solution.
    ///
    /// This is the place to propagate givens, and to choose shortcuts that suit only some goals,
    /// such as breaking a symmetry.
    fn prepare(&mut self, _goal: Goal) -> bool {
        true
    }

    /// How many values the heuristics take an open aspect to have. Override it if each of its
    /// [`values`](Self::values) stands for many, such as half of a range.
    #[inline]
    fn breadth(&self, aspect: usize) -> usize {
        self.values(aspect).size()
    }

    /// The open aspect with the fewest values. Override it to find that faster or to break ties better.
    ///
    /// A search that asks this asks it at every node, so it may follow a plan that was made in advance.
    #[inline]
    fn most_constrained(&self) -> Option<usize> {
        let mut best = None;
        let mut fewest = usize::MAX;
        for aspect in self.open_aspects() {
            let size = self.breadth(aspect);
            if size < fewest {
                (best, fewest) = (Some(aspect), size);
                if size == 0 {
                    break;
                }
            }
        }
        best
    }

    /// The value order to use unless the [`Search`](crate::Search) names one.
    fn value_order(&self) -> ValueOrder {
        ValueOrder::Ascending
    }

    /// How much a value constrains the rest; [`ValueOrder::LeastConstraining`] tries the lowest first.
    ///
    /// The default tries the value and counts the values that survive it. The state must end as it began.
    fn value_cost(&mut self, aspect: usize, value: usize) -> u64 {
        let cost = if self.assign(aspect, value) {
            let left: usize = self.open_aspects().map(|open| self.values(open).size()).sum();
            u64::MAX - 1 - left as u64
        } else {
            u64::MAX
        };
        self.undo(aspect, value);
        cost
    }

    /// How many solutions a solved state stands for, through symmetry or free variables.
    ///
    /// Only [`Goal::Count`] asks.
    #[inline]
    fn weight(&self) -> Count {
        Count::ONE
    }

    /// A range that holds the objective of every solution that this state leads to. At a solution, it must be just that
    /// solution's objective.
    ///
    /// [`Search::minimise`](crate::Search::minimise) leaves a state once the start of the range is no better than the
    /// best solution so far, and `maximise` goes by the end. By default, all solutions are equally good.
    fn objective(&self) -> RangeInclusive<i64> {
        0..=0
    }

    /// Says that only solutions whose objective is `wanted` matter for now, so that each [`assign`](Self::assign) from
    /// here on may rule out the others. It is not undone, but replaced by the next demand.
    ///
    /// `assign` may then be replayed with a value that this has ruled out, and must return `false`. If the demand changes
    /// the order of the solutions that are wanted, then which of the best is returned may vary with the threads.
    fn demand(&mut self, _wanted: RangeInclusive<i64>) {}

    /// How many open aspects this open one constrains, for the orders that go by degree.
    fn degree(&self, _aspect: usize) -> Option<usize> {
        None
    }

    /// The number that a value stands for, which a [`Ranking`](super::Ranking) knows as `value`.
    fn value_number(&self, _aspect: usize, value: usize) -> i64 {
        value as i64
    }

    /// The least and the greatest of those that an open aspect has left, or `0..=0` if it has none.
    fn value_range(&self, aspect: usize) -> RangeInclusive<i64> {
        let numbers = || self.values(aspect).members().map(|value| self.value_number(aspect, value));
        numbers().min().unwrap_or(0)..=numbers().max().unwrap_or(0)
    }

    /// The aspect that ran out of values in the [`assign`](Self::assign) that just failed, if one did.
    /// The `dom-wdeg` order learns from it.
    fn culprit(&self) -> Option<usize> {
        None
    }

    /// The problem's constraints, in a form from which a search for one solution can learn.
    ///
    /// If there are any, plain search and learning take turns. The search asks again after
    /// [`prepare`](Self::prepare), and those rules must have that state's solutions and no others, in the same
    /// aspects and values. What they find is played through [`assign`](Self::assign), and the search panics if
    /// that refuses it.
    fn rules(&self) -> Option<Box<dyn Rules + '_>> {
        None
    }

    /// Writes what is left of the problem to `key`, so that a count can take each subproblem once.
    ///
    /// The `aspects` are the open ones, or one part of them if the problem has [`links`](Self::links). Two states
    /// that give the same aspects the same key must have the same count for them, weights included. The engine
    /// adds the aspects to the key itself. The less else a key says, the more states share it.
    fn cache_key(&self, _aspects: &[usize], key: &mut Key) {
        key.is_declined = true;
    }

    /// The aspects that an open one still shares a constraint with. Closed ones may be listed too.
    ///
    /// With these and a [`cache_key`](Self::cache_key), a count multiplies the parts that no link joins, and picks an
    /// order in which the problem comes apart. Links must go both ways, and an assignment must change nothing outside
    /// its own part. The problem must list all its aspects as open from the start, and have no [`weight`](Self::weight).
    fn links(&self, _aspect: usize) -> Option<impl Iterator<Item = usize>> {
        None::<std::iter::Empty<usize>>
    }

    /// The latest assignment, which had these arguments, in the user's words. Search trees show it.
    fn label(&self, aspect: usize, value: usize) -> String {
        format!("{aspect}={value}")
    }

    /// The state as lines of text, for watching a search. Without one, the assignments are listed.
    fn picture(&self) -> Option<String> {
        None
    }

    /// Each aspect that has a value, with that value, whether it was given, assigned or forced.
    ///
    /// Traces then show what each guess forced and ruled out. A value must mean the same in every state. This,
    /// [`label`](Self::label), the open aspects and their values are then also asked for before
    /// [`prepare`](Self::prepare) and at dead ends.
    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        None
    }

    /// The values that traces show an open aspect to have left, if the search is offered others, as when it skips
    /// those that are symmetric.
    fn values_to_show(&self, aspect: usize) -> Self::Values {
        self.values(aspect)
    }

    /// The state as a board or a graph, which traces and animations draw in place of the [`picture`](Self::picture).
    fn diagram(&self) -> Option<Diagram> {
        None
    }
}
