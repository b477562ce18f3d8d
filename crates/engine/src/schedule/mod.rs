//! Searching one tree on a run's threads, for each goal.

mod collector;
mod incumbent;
mod pausing;
mod scheduler;
mod scout;
mod worker;

pub use self::collector::Listener;
use self::collector::{Collector, Counter, Keeper, SolutionReader, Stream};
use self::incumbent::Incumbent;
pub use self::incumbent::Ties;
pub(super) use self::pausing::PausingCount;
use self::scout::{CountingScout, ReadingScout, Scouts};
use self::worker::Worker;
use super::contract::{Goal, Remark, Restarts, Scored, Sense};
use super::run::{Outcome, Run, Stats, lock};
use super::tree::{Branch, Root, Solvable, Tactics};
use crate::number::Count;

/// One solution, by [`Goal::First`] or [`Goal::Any`].
///
/// As for every function here, the statistics in the outcome are those of this tree alone.
pub fn find<S: Send>(run: &Run, mut root: Box<dyn Solvable<S> + '_>, goal: Goal) -> Outcome<Option<S>> {
    let Some(tactics) = prepare(run, &mut *root, goal) else { return nothing().map(|_| None) };
    let keeper = Keeper::new(goal == Goal::First);
    let mut outcome = read(run, goal, &*root, &tactics, &keeper).map(|_| keeper.into_solution());
    if goal == Goal::Any && outcome.found.is_some() {
        outcome.stop = None;
    }
    outcome
}

/// [`find`] for at most `nodes` nodes, with restarts.
pub fn try_to_find<S: Send>(
    run: &Run,
    root: Box<dyn Solvable<S> + '_>,
    goal: Goal,
    nodes: u64,
) -> Outcome<Option<S>> {
    find(&run.with_heuristics(|own| own.restarts = Some(Restarts::Luby)).with_quota(nodes), root, goal)
}

/// Whether there is a solution.
pub(super) fn has_solution(run: &Run, root: Box<dyn Root + '_>) -> Outcome<bool> {
    count(run, root, Goal::Any, &Counter::Witness).map(|count| count != 0)
}

/// Passes each solution to `listener`, and returns how many it passed.
pub fn list<S: Send>(
    run: &Run,
    mut root: Box<dyn Solvable<S> + '_>,
    listener: Listener<'_, S>,
) -> Outcome<Count> {
    let Some(tactics) = prepare(run, &mut *root, Goal::All) else { return nothing() };
    read(run, Goal::All, &*root, &tactics, &Stream::new(listener, run.solution_limit()))
}

/// The best solution, by branch and bound. The `listener` hears of each that beats all before it.
pub fn optimise<S: Send>(
    run: &Run,
    mut root: Box<dyn Solvable<S> + '_>,
    sense: Sense,
    ties: Ties,
    listener: Listener<'_, Scored<S>>,
) -> Outcome<Option<Scored<S>>> {
    let is_alone = ties == Ties::Earliest && run.heuristics().remember();
    let run = &if is_alone { run.on_one_thread() } else { run.clone() };
    if prepare(run, &mut *root, Goal::All).is_none() {
        return nothing().map(|_| None);
    }
    // It restarts as a search for any one solution would. The ranks of a path then mean nothing.
    let (goal, ties) = (Goal::Any, if run.heuristics().restarts.is_some() { Ties::Any } else { ties });
    let incumbent = Incumbent::new(run, sense, ties, sense.best_of(root.objective()), listener);
    let mut outcome = read(run, goal, &*root, &tactics(run, &*root, goal).by_general_code(), &incumbent)
        .map(|_| incumbent.into_best());
    if let (None, Some(best)) = (outcome.stop, &mut outcome.found) {
        best.bound = best.objective;
        outcome.stop = run.note_best(best).err();
    }
    outcome
}

/// The number of solutions, by their weights.
pub fn count_tree(run: &Run, root: Box<dyn Root + '_>) -> Outcome<Count> {
    run.capped(count(run, root, Goal::Count, &Counter::new(run.solution_limit())))
}

fn count(run: &Run, mut root: Box<dyn Root + '_>, goal: Goal, counter: &Counter) -> Outcome<Count> {
    let Some(tactics) = prepare(run, &mut *root, goal) else { return nothing() };
    explore(run, goal, &|| Box::new(CountingScout(root.explorer(&tactics), counter)), counter)
}

fn read<S>(
    run: &Run,
    goal: Goal,
    root: &dyn Solvable<S>,
    tactics: &Tactics<'_>,
    reader: &dyn SolutionReader<S>,
) -> Outcome<Count> {
    explore(run, goal, &|| Box::new(ReadingScout(root.finder(tactics), reader)), reader)
}

/// Prepares `root`, and says how to branch on it; `None` if it plainly has no solution.
fn prepare<'a>(run: &'a Run, root: &mut dyn Root, goal: Goal) -> Option<Tactics<'a>> {
    run.tell(|observer| observer.remark(Remark::Posed, root.view()));
    if !root.prepare(goal) {
        run.tell(|observer| observer.remark(Remark::Refuted, root.view()));
        return None;
    }
    Some(tactics(run, root, goal))
}

/// How to branch on a root that has been prepared.
pub(super) fn tactics<'a>(run: &'a Run, root: &dyn Root, goal: Goal) -> Tactics<'a> {
    Tactics {
        heuristics: run.heuristics(),
        values: run.heuristics().values.unwrap_or_else(|| root.value_order()),
        takes_own_values: true,
        is_guided: is_guided(run, goal),
        limits_discrepancies: restarts(run, goal) == Some(Restarts::Discrepancy),
        isa: run.isa(),
    }
}

/// Whether the search is watched, or its answer hangs on what it has learned so far. It then needs one thread.
fn is_guided(run: &Run, goal: Goal) -> bool {
    let remembers = goal == Goal::First && run.heuristics().remember();
    remembers || restarts(run, goal).is_some() || run.observer().is_some()
}

fn restarts(run: &Run, goal: Goal) -> Option<Restarts> {
    run.heuristics().restarts.filter(|_| goal.wants_one())
}

fn nothing() -> Outcome<Count> {
    Outcome { found: Count::ZERO, stop: None, stats: Stats::default() }
}

/// Searches a whole tree, with a scout from `start` for each thread.
fn explore<'a>(run: &'a Run, goal: Goal, start: Scouts<'a>, collector: &'a dyn Collector) -> Outcome<Count> {
    let outcome = if run.threads.count() == 1 || is_guided(run, goal) {
        let mut observer = run.observer().map(lock);
        Worker::new(start(), collector, run, observer.as_deref_mut()).search_alone(restarts(run, goal))
    } else {
        scheduler::search(start, collector, run, vec![Branch::default()], u64::MAX).0
    };
    run.budget.add_stats(&outcome.stats);
    outcome
}
