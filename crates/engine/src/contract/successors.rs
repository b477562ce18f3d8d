//! An adapter for those who would rather clone states than undo changes.

use std::ops::Range;

use super::Problem;

/// A state that lists what can follow it. [`StateSpace`] turns it into a [`Problem`].
///
/// Every chain of successors must end: the engine does not notice cycles.
pub trait State: Clone + Send + Sync {
    /// Whether this state is a solution. The search does not go on past one.
    fn is_solution(&self) -> bool;

    /// The states one step further, always in the same order; none at a dead end.
    fn successors(&self) -> impl IntoIterator<Item = Self>;
}

/// The tree of the [`State`]s that a start leads to. Its solutions are states.
///
/// ```
/// use backtrail::{Search, State, StateSpace};
///
/// /// Stairs left to climb, one or two at a time.
/// #[derive(Clone)]
/// struct Stairs(u32);
///
/// impl State for Stairs {
///     fn is_solution(&self) -> bool {
///         self.0 == 0
///     }
///     fn successors(&self) -> impl IntoIterator<Item = Self> {
///         (1..=self.0.min(2)).map(|step| Stairs(self.0 - step))
///     }
/// }
///
/// assert_eq!(Search::new().count(&StateSpace::new(Stairs(10))).answer()?, 89);
/// # Ok::<(), backtrail::Stop>(())
/// ```
#[derive(Clone, Debug)]
pub struct StateSpace<S> {
    /// The start, then the successors of each state on the path.
    states: Vec<S>,
    /// For each state on the path, its index and that of its first successor.
    path: Vec<(usize, usize)>,
    scratch: Vec<S>,
}

impl<S: State> StateSpace<S> {
    /// The tree below `start`.
    pub fn new(start: S) -> Self {
        let mut space = Self { states: vec![start], path: Vec::new(), scratch: Vec::new() };
        space.visit(0);
        space
    }

    fn visit(&mut self, index: usize) {
        self.path.push((index, self.states.len()));
        if !self.states[index].is_solution() {
            self.scratch.extend(self.states[index].successors());
            self.states.append(&mut self.scratch);
        }
    }

    fn top(&self) -> (usize, usize) {
        *self.path.last().expect("the start is always on the path")
    }
}

impl<S: State> Problem for StateSpace<S> {
    type Values = Range<usize>;
    type Solution = S;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (!self.states[self.top().0].is_solution()).then_some(self.path.len() - 1).into_iter()
    }

    fn values(&self, _step: usize) -> Range<usize> {
        0..self.states.len() - self.top().1
    }

    fn assign(&mut self, _step: usize, successor: usize) -> bool {
        self.visit(self.top().1 + successor);
        true
    }

    fn undo(&mut self, _step: usize, _successor: usize) {
        self.states.truncate(self.top().1);
        self.path.pop();
    }

    fn solution(&self) -> S {
        self.states[self.top().0].clone()
    }
}
