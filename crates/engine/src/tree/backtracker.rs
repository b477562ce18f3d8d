//! The search loop: depth first, on an explicit stack, with no allocation once it is warm.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::branching::Branching;
use super::view::Viewed;
use super::{Branch, Event, Explorer, Finder, Move, Siblings, Watcher};
use crate::bits::Values;
use crate::contract::{Observer, Problem, Remark, Step};
use crate::number::Count;
use crate::run::Stats;
use crate::simd::Isa;

/// What is known of the node that the problem is at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Node {
    Unopened,
    Finished,
}

/// A move in force, and its siblings that are still to come.
struct Frame<U> {
    step: Move,
    untried: U,
}

/// Searches one branch at a time on its own copy of the problem.
///
/// Between calls, the problem holds exactly the moves of `fixed` and then those of `frames[1..]`.
/// `frames[0]` stands for the last of the fixed moves, whose siblings are not this branch's to try.
pub(super) struct Backtracker<P: Problem, B: Branching<P>> {
    problem: P,
    branching: B,
    fixed: Vec<Move>,
    frames: Vec<Frame<B::Untried>>,
    node: Node,
    /// Whether moves hang on a demand, so that they may turn out differently when they are made again.
    has_demand: bool,
    stats: Stats,
    isa: Isa,
}

impl<P: Problem, B: Branching<P>> Backtracker<P, B> {
    pub(super) fn new(problem: P, branching: B, isa: Isa) -> Self {
        let (fixed, frames, stats) = Default::default();
        Self { problem, branching, fixed, frames, node: Node::Finished, has_demand: false, stats, isa }
    }

    #[inline(always)]
    fn search_loop(&mut self, fuel: u64, mut watcher: Watcher<'_>) -> Event {
        let Self { problem, branching, frames, stats, .. } = self;
        let mut show = |step: Step, problem: &P| {
            if B::SHOWS_STEPS
                && let Some(observer) = &mut watcher
            {
                observer.step(step, &Viewed(problem));
            }
        };
        // The newest frame lives outside the stack, where it can stay in registers.
        let Some(mut top) = frames.pop() else { return Event::Exhausted };
        let (mut node, mut fuel_left) = (self.node, fuel);
        let (mut backtracks, mut deepest) = (0, 0);

        let event = 'search: loop {
            'choose: {
                if node == Node::Unopened {
                    let Some((aspect, mut untried)) = branching.open(problem, &top.untried, top.step) else {
                        show(Step::Solved, problem);
                        node = Node::Finished;
                        break 'search Event::Solution;
                    };
                    if let Some(value) = branching.next(&mut untried) {
                        let child = Frame { step: Move::new(aspect, value), untried };
                        frames.push(std::mem::replace(&mut top, child));
                        deepest = deepest.max(frames.len());
                        break 'choose;
                    }
                    show(Step::DeadEnd, problem);
                    branching.blame(aspect, || aspect);
                    backtracks += 1;
                }
                loop {
                    if frames.is_empty() {
                        node = Node::Finished;
                        break 'search Event::Exhausted;
                    }
                    problem.undo(top.step.aspect, top.step.value);
                    show(Step::Undone, problem);
                    if let Some(value) = branching.next(&mut top.untried) {
                        top.step.value = value;
                        top.step.rank += 1;
                        break 'choose;
                    }
                    top = frames.pop().expect("the stack was not empty");
                }
            }

            let alive = problem.assign(top.step.aspect, top.step.value);
            show(Step::Assigned { aspect: top.step.aspect, value: top.step.value }, problem);
            node = if alive { Node::Unopened } else { Node::Finished };
            if !alive {
                show(Step::DeadEnd, problem);
                branching.blame(top.step.aspect, || problem.culprit().unwrap_or(top.step.aspect));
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

    fn moves_in_force(&self) -> impl Iterator<Item = Move> {
        self.fixed.iter().copied().chain(self.frames.iter().skip(1).map(|frame| frame.step))
    }

    /// Takes the next of the untried moves of the frame at `level`.
    fn next_sibling(&mut self, level: usize) -> Option<Move> {
        let Frame { step, untried } = &mut self.frames[level];
        Some(Move { value: self.branching.next(untried)?, rank: step.rank + 1, ..*step })
    }
}

/// Outside the search loop, speed is not worth another inlined copy of the problem's code.
#[inline(never)]
fn assign<P: Problem>(problem: &mut P, step: Move) -> bool {
    problem.assign(step.aspect, step.value)
}

#[inline(never)]
fn undo<P: Problem>(problem: &mut P, step: Move) {
    problem.undo(step.aspect, step.value);
}

impl<P: Problem, B: Branching<P>> Explorer for Backtracker<P, B> {
    fn enter(&mut self, branch: &Branch) {
        const BROKEN_UNDO: &str =
            "an assignment that once succeeded failed on replay: does `undo` restore the state?";
        let (fixed, free) = branch.path.split_at(branch.fixed);
        self.fixed.extend(self.frames.iter().skip(1).map(|frame| frame.step));
        self.frames.clear();
        // The last move is always made anew, since it may be a dead end.
        let reusable = &fixed[..fixed.len().min(branch.path.len().saturating_sub(1))];
        let shared =
            self.fixed.iter().zip(reusable).take_while(|(ours, theirs)| ours.does_the_same_as(**theirs));
        let shared = if self.has_demand { 0 } else { shared.count() };
        while self.fixed.len() > shared {
            self.pop();
        }
        self.fixed.copy_from_slice(&fixed[..shared]);

        let mut alive = true;
        for &step in &fixed[shared..] {
            if !alive {
                assert!(self.has_demand, "{BROKEN_UNDO}");
                break;
            }
            alive = self.push(step);
        }
        let mut top =
            Frame { step: fixed.last().copied().unwrap_or_default(), untried: self.branching.start(fixed) };
        for &step in free {
            assert!(alive, "{BROKEN_UNDO}");
            let mut untried = self.branching.reopen(&mut self.problem, &top.untried, top.step, step.aspect);
            while let Some(earlier) = self.branching.next(&mut untried) {
                if earlier == step.value {
                    break;
                }
            }
            self.frames.push(std::mem::replace(&mut top, Frame { step, untried }));
            alive = assign(&mut self.problem, step);
        }
        self.frames.push(top);
        self.node = if alive { Node::Unopened } else { Node::Finished };
        self.stats.nodes += u64::from(!branch.path.is_empty());
        self.stats.backtracks += u64::from(!alive);
        self.stats.depth = self.stats.depth.max(branch.path.len());
    }

    #[inline(never)]
    fn advance(&mut self, fuel: u64, watcher: Watcher<'_>) -> Event {
        self.isa.with_bit_instructions(
            #[inline(always)]
            || self.search_loop(fuel, watcher),
        )
    }

    fn count(&mut self, fuel: u64, solutions: &mut Count) -> bool {
        let end = self.stats.nodes + fuel;
        while self.stats.nodes < end {
            match self.advance(end - self.stats.nodes, None) {
                Event::Solution => *solutions += self.problem.weight(),
                Event::OutOfFuel => {}
                Event::Exhausted => return true,
            }
        }
        false
    }

    fn split(&mut self) -> Option<Siblings> {
        let (level, first) =
            (1..self.frames.len()).find_map(|level| Some((level, self.next_sibling(level)?)))?;
        let mut moves = vec![first];
        while let Some(step) = self.next_sibling(level) {
            moves.push(Move { rank: first.rank + moves.len(), ..step });
        }
        // The moves down to that level have no siblings left to try, so they are as good as fixed.
        self.fixed.extend(self.frames[1..=level].iter().map(|frame| frame.step));
        self.frames.drain(..level);
        Some(Siblings { trunk: self.fixed[..self.fixed.len() - 1].to_vec(), moves })
    }

    fn suspend(&mut self) -> Option<Branch> {
        let (mut path, fixed) = (self.path(), self.fixed.len());
        if self.node == Node::Finished {
            let (level, next) =
                (1..self.frames.len()).rev().find_map(|level| Some((level, self.next_sibling(level)?)))?;
            path.truncate(fixed + level - 1);
            path.push(next);
        }
        Some(Branch { path, fixed })
    }

    fn restart(&mut self, mut watcher: Watcher<'_>) {
        for Frame { step, .. } in self.frames.drain(..).skip(1).rev() {
            undo(&mut self.problem, step);
            if let Some(observer) = &mut watcher {
                observer.step(Step::Undone, &Viewed(&self.problem));
            }
        }
        if let Some(observer) = watcher {
            observer.remark(Remark::Restarted, &Viewed(&self.problem));
        }
        self.branching.restart();
    }

    fn has_skipped(&self) -> bool {
        self.branching.has_skipped()
    }

    fn show(&self, step: Step, observer: &mut dyn Observer) {
        observer.step(step, &Viewed(&self.problem));
    }

    fn path(&self) -> Vec<Move> {
        self.moves_in_force().collect()
    }

    fn compare_with(&self, ranks: &[usize]) -> Ordering {
        self.moves_in_force().map(|step| step.rank).cmp(ranks.iter().copied())
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.has_demand = true;
        self.problem.demand(wanted.clone());
        self.branching.demand(wanted);
    }

    fn depth(&self) -> usize {
        self.fixed.len() + self.frames.len().saturating_sub(1)
    }

    fn share_done(&self) -> f64 {
        let at_the_node = f64::from(self.node == Node::Finished);
        self.frames.iter().skip(1).rev().fold(at_the_node, |below, Frame { step, untried }| {
            (step.rank as f64 + below) / (step.rank + 1 + B::count(untried)) as f64
        })
    }

    fn stats(&self) -> &Stats {
        &self.stats
    }

    fn weight(&self) -> Count {
        self.problem.weight()
    }

    fn moves(&mut self) -> Option<Vec<Move>> {
        let parent = self.branching.start(&self.fixed);
        let (aspect, _) = self.branching.open(&mut self.problem, &parent, Move::default())?;
        Some(self.problem.values(aspect).members().map(|value| Move::new(aspect, value)).collect())
    }

    fn allows(&self, step: Move) -> bool {
        self.problem.open_aspects().any(|open| open == step.aspect)
            && self.problem.values(step.aspect).members().any(|left| left == step.value)
    }

    fn push(&mut self, step: Move) -> bool {
        self.fixed.push(step);
        assign(&mut self.problem, step)
    }

    fn pop(&mut self) {
        if let Some(step) = self.fixed.pop() {
            undo(&mut self.problem, step);
        }
    }
}

impl<P: Problem, B: Branching<P>> Finder<P::Solution> for Backtracker<P, B> {
    fn solution(&self) -> P::Solution {
        self.problem.solution()
    }

    fn objective(&self) -> i64 {
        let (least, most) = self.problem.objective().into_inner();
        assert!(least == most, "the objective of a solution must be one number, not {least}..={most}");
        least
    }
}
