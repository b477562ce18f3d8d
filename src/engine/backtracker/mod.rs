//! The search loop: depth first, on an explicit stack, with no allocation once it is warm.

mod position;

use std::sync::Arc;

pub(crate) use self::position::{Move, Position};
use super::branching::{Branching, Choice};
use super::observer::Hook;
use super::{Problem, Stats, Step};
use crate::simd::Isa;

/// A subtree, named by the choices that lead to it from the root. The default is the whole tree.
#[derive(Clone, Default)]
pub(super) struct Task {
    /// The path to the parent, which siblings share.
    trunk: Arc<[Choice]>,
    branch: Option<Choice>,
}

impl Task {
    pub(super) fn path(&self) -> impl Iterator<Item = Choice> {
        self.trunk.iter().copied().chain(self.branch)
    }
}

/// Why [`Backtracker::advance`] returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// The problem is in a solved state.
    Solution,
    OutOfFuel,
    /// The task has no nodes left.
    Exhausted,
}

/// What is known of the node that the problem is at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Node {
    Unopened,
    Finished,
}

/// A choice in force, and its siblings that are still to come.
struct Frame<U> {
    choice: Choice,
    untried: U,
}

/// Searches one task at a time on its own copy of the problem.
///
/// Between calls, the problem holds exactly the choices of `base` and then those of `frames[1..]`.
/// `frames[0]` stands for the task's own node and is never undone.
pub(super) struct Backtracker<P: Problem, B: Branching<P>> {
    problem: P,
    branching: B,
    base: Vec<Choice>,
    frames: Vec<Frame<B::Untried>>,
    node: Node,
    stats: Stats,
    isa: Isa,
}

impl<P: Problem, B: Branching<P>> Backtracker<P, B> {
    pub(super) fn new(problem: P, branching: B, isa: Isa) -> Self {
        Self {
            problem,
            branching,
            base: Vec::new(),
            frames: Vec::new(),
            node: Node::Finished,
            stats: Stats::default(),
            isa,
        }
    }

    pub(super) fn problem(&self) -> &P {
        &self.problem
    }

    pub(super) fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The choices in force, from the root.
    pub(super) fn path(&self) -> impl Iterator<Item = Choice> {
        self.base.iter().copied().chain(self.frames.iter().skip(1).map(|frame| frame.choice))
    }

    /// The number of choices in force.
    pub(super) fn depth(&self) -> usize {
        self.base.len() + self.frames.len().saturating_sub(1)
    }

    /// Moves to the top of `task`, replaying only the choices that are not in force already.
    pub(super) fn enter(&mut self, task: &Task) {
        self.base.extend(self.frames.drain(..).skip(1).map(|frame| frame.choice));
        let shared = self.base.iter().zip(&*task.trunk).take_while(|(ours, theirs)| ours == theirs).count();
        for choice in self.base.drain(shared..).rev() {
            self.problem.undo(choice.aspect, choice.value);
        }
        let mut alive = true;
        for choice in task.path().skip(shared) {
            assert!(
                alive,
                "an assignment that once succeeded failed on replay: does `undo` restore the state?"
            );
            alive = self.problem.assign(choice.aspect, choice.value);
            self.base.push(choice);
        }
        // Whoever made the task has counted the trunk.
        self.stats.nodes += u64::from(task.branch.is_some());
        self.stats.backtracks += u64::from(!alive);
        self.stats.depth = self.stats.depth.max(self.base.len());
        self.node = if alive { Node::Unopened } else { Node::Finished };
        let untried = self.branching.start(&self.base);
        self.frames.push(Frame { choice: task.branch.unwrap_or_default(), untried });
    }

    /// Unwinds the task, so that it can be entered again and searched another way.
    pub(super) fn restart(&mut self, hook: &mut impl Hook<P>) {
        for Frame { choice, .. } in self.frames.drain(..).skip(1).rev() {
            self.problem.undo(choice.aspect, choice.value);
            hook.call(Step::Undone, &self.problem);
        }
        self.branching.restart();
    }

    /// Searches on until the next solution, for at most `fuel` nodes, which must be 1 or more.
    pub(super) fn advance(&mut self, fuel: u64, hook: &mut impl Hook<P>) -> Event {
        self.isa.with_bit_instructions(
            #[inline(always)]
            || self.search_loop(fuel, hook),
        )
    }

    #[inline(always)]
    fn search_loop(&mut self, fuel: u64, hook: &mut impl Hook<P>) -> Event {
        let Self { problem, branching, frames, stats, .. } = self;
        // The newest frame lives outside the stack, where it can stay in registers.
        let Some(mut top) = frames.pop() else { return Event::Exhausted };
        let (mut node, mut fuel_left) = (self.node, fuel);
        let (mut backtracks, mut deepest) = (0, 0);

        let event = 'search: loop {
            'choose: {
                if node == Node::Unopened {
                    let Some((aspect, mut untried)) = branching.open(problem, &top.untried, top.choice)
                    else {
                        hook.call(Step::Solved, problem);
                        node = Node::Finished;
                        break 'search Event::Solution;
                    };
                    if let Some(value) = branching.next(&mut untried) {
                        let child = Frame { choice: Choice { aspect, value, rank: 0 }, untried };
                        frames.push(std::mem::replace(&mut top, child));
                        deepest = deepest.max(frames.len());
                        break 'choose;
                    }
                    hook.call(Step::DeadEnd, problem);
                    branching.learn(|| aspect);
                    backtracks += 1;
                }
                loop {
                    if frames.is_empty() {
                        node = Node::Finished;
                        break 'search Event::Exhausted;
                    }
                    problem.undo(top.choice.aspect, top.choice.value);
                    hook.call(Step::Undone, problem);
                    if let Some(value) = branching.next(&mut top.untried) {
                        top.choice.value = value;
                        top.choice.rank += 1;
                        break 'choose;
                    }
                    top = frames.pop().expect("the stack was not empty");
                }
            }

            let alive = problem.assign(top.choice.aspect, top.choice.value);
            hook.call(Step::Assigned { aspect: top.choice.aspect, value: top.choice.value }, problem);
            node = if alive { Node::Unopened } else { Node::Finished };
            if !alive {
                hook.call(Step::DeadEnd, problem);
                branching.learn(|| problem.culprit().unwrap_or(top.choice.aspect));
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
        stats.depth = stats.depth.max(self.base.len() + deepest);
        self.node = node;
        event
    }

    /// Gives up the untried branches of the shallowest node that has any, in the order of search.
    pub(super) fn split(&mut self, mut give: impl FnMut(Task)) {
        for level in 1..self.frames.len() {
            let mut trunk: Option<Arc<[Choice]>> = None;
            let mut choice = self.frames[level].choice;
            while let Some(value) = self.branching.next(&mut self.frames[level].untried) {
                choice = Choice { value, rank: choice.rank + 1, ..choice };
                let trunk =
                    trunk.get_or_insert_with(|| self.path().take(self.base.len() + level - 1).collect());
                give(Task { trunk: Arc::clone(trunk), branch: Some(choice) });
            }
            if trunk.is_some() {
                return;
            }
        }
    }
}
