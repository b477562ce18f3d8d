//! The search loop: depth first, on an explicit stack, with no allocation once it is warm.

use super::{Event, Move, Watcher};
use crate::contract::Step;
use crate::run::Stats;

/// What the search loop needs: a problem, and a way to pick each node's aspect and deal out its values.
pub(super) trait Stepper {
    /// The values that a node has yet to try.
    type Untried;

    /// Picks the aspect of the node that `step` led to; `None` if the node is a solution.
    fn open(&mut self, parent: &Self::Untried, step: Move) -> Option<(usize, Self::Untried)>;

    fn next(&mut self, untried: &mut Self::Untried) -> Option<usize>;

    fn assign(&mut self, step: Move) -> bool;

    fn undo(&mut self, step: Move);

    /// Hears that this aspect has no values.
    #[inline(always)]
    fn note_empty(&mut self, _aspect: usize) {}

    /// Hears that a guess at this aspect has failed.
    #[inline(always)]
    fn note_failed(&mut self, _aspect: usize) {}

    /// Shows a step. By default the loop has no code for an observer.
    #[inline(always)]
    fn show(&self, _step: Step, _watcher: &mut Watcher<'_>) {}
}

/// What is known of the node that the problem is at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    Unopened,
    Finished,
}

/// A move in force, and its siblings that are still to come.
pub(super) struct Frame<U> {
    pub step: Move,
    pub untried: U,
}

/// A place in a branch.
///
/// Between calls, the problem holds exactly the moves of `fixed` and then those of `frames[1..]`.
/// `frames[0]` stands for the last of the fixed moves, whose siblings are not this branch's to try.
pub(super) struct MoveStack<U> {
    pub fixed: Vec<Move>,
    pub frames: Vec<Frame<U>>,
    pub node: Node,
    pub stats: Stats,
}

impl<U> MoveStack<U> {
    pub fn new() -> Self {
        Self { fixed: Vec::new(), frames: Vec::new(), node: Node::Finished, stats: Stats::default() }
    }

    /// Searches on until the next solution, for at most `fuel` nodes.
    #[inline(always)]
    pub fn search(
        &mut self,
        stepper: &mut impl Stepper<Untried = U>,
        fuel: u64,
        mut watcher: Watcher<'_>,
    ) -> Event {
        let Self { frames, stats, .. } = self;
        // The newest frame lives outside the stack, where it can stay in registers.
        let Some(mut top) = frames.pop() else { return Event::Exhausted };
        let (mut node, mut fuel_left) = (self.node, fuel);
        let (mut backtracks, mut deepest) = (0, 0);

        let event = 'search: loop {
            'choose: {
                if node == Node::Unopened {
                    let Some((aspect, mut untried)) = stepper.open(&top.untried, top.step) else {
                        stepper.show(Step::Solved, &mut watcher);
                        node = Node::Finished;
                        break 'search Event::Solution;
                    };
                    if let Some(value) = stepper.next(&mut untried) {
                        let child = Frame { step: Move::new(aspect, value), untried };
                        frames.push(std::mem::replace(&mut top, child));
                        deepest = deepest.max(frames.len());
                        break 'choose;
                    }
                    stepper.show(Step::DeadEnd, &mut watcher);
                    stepper.note_empty(aspect);
                    backtracks += 1;
                }
                loop {
                    if frames.is_empty() {
                        node = Node::Finished;
                        break 'search Event::Exhausted;
                    }
                    stepper.undo(top.step);
                    stepper.show(Step::Undone, &mut watcher);
                    if let Some(value) = stepper.next(&mut top.untried) {
                        top.step.value = value;
                        top.step.rank += 1;
                        break 'choose;
                    }
                    top = frames.pop().expect("the stack was not empty");
                }
            }

            let alive = stepper.assign(top.step);
            stepper.show(Step::Assigned { aspect: top.step.aspect, value: top.step.value }, &mut watcher);
            node = if alive { Node::Unopened } else { Node::Finished };
            if !alive {
                stepper.show(Step::DeadEnd, &mut watcher);
                stepper.note_failed(top.step.aspect);
                backtracks += 1;
            }
            fuel_left -= 1;
            if fuel_left == 0 {
                break Event::OutOfFuel;
            }
        };

        frames.push(top);
        stats.nodes += fuel - fuel_left;
        stats.backtracks += backtracks;
        stats.depth = stats.depth.max(self.fixed.len() + deepest);
        self.node = node;
        event
    }
}
