//! One thread's part in a job: it takes tasks, and gives back what it has found and what is left.

use std::time::{Duration, Instant};

use backtrail_engine::{Branch, Count, Division, Driver, Explorer, Meter, OnPanic, Run, Tactics, evaluate};

use super::dispatcher::Dispatcher;
use super::ledger::UnitTask;
use super::plan::{Plan, Source};

/// Entering a branch replays its path, so a slice must have this many nodes for each move to pay for that.
const NODES_A_MOVE: u64 = 8;
const MIN_SLICE_NODES: u64 = 64;

/// What a thread keeps from one task of a term to the next.
enum Tool<'a> {
    Explorer(Box<dyn Explorer + 'a>),
    Kernel(Driver<'a>),
}

/// The longest that the general engine works on a task before it books what it has.
const MAX_SLICE: Duration = Duration::from_millis(100);

/// Counts what a dispatcher hands out.
pub(crate) struct Executor<'a> {
    plan: &'a Plan<'a>,
    dispatcher: &'a Dispatcher<'a>,
    run: &'a Run,
    slice: Duration,
    tactics: Tactics<'a>,
}

impl<'a> Executor<'a> {
    pub(crate) fn new(dispatcher: &'a Dispatcher<'a>) -> Self {
        let (plan, run) = (dispatcher.plan(), dispatcher.run());
        Self { plan, dispatcher, run, slice: MAX_SLICE, tactics: Tactics::ascending(run) }
    }

    /// Books its work many times within this `interval`.
    pub(crate) fn keeping_up_with(self, interval: Duration) -> Self {
        Self { slice: (interval / 32).min(MAX_SLICE), ..self }
    }

    /// Searches trees by other code than a count does.
    pub(crate) fn for_an_audit(self) -> Self {
        Self { tactics: self.tactics.by_general_code(), ..self }
    }

    /// Counts on all threads. A count with a cache comes as a `whole`, and returns a lower bound on itself.
    pub(crate) fn count(&self, whole: Option<Division<'_>>) -> Count {
        match whole {
            Some(division) => self.count_with_a_cache(division),
            None => {
                self.run.threads.on_each_thread(&|| self.work());
                Count::ZERO
            }
        }
    }

    /// Counts tasks until there are none or the run stops.
    fn work(&self) {
        let _guard = OnPanic(&|| self.dispatcher.abandon());
        let tactics = &self.tactics;
        let mut kept: Option<(usize, Tool<'_>)> = None;
        while let Some((unit, task)) = self.dispatcher.take() {
            let (term, piece) = self.plan.piece(unit, task.step);
            let source = &self.plan.sources[term];
            let (_, tool) = match &mut kept {
                Some(kept) if kept.0 == term => kept,
                stale => stale.insert(match source {
                    Source::Tree(root, _) => (term, Tool::Explorer(root.explorer(tactics))),
                    Source::Kernel(pieces) => (term, Tool::Kernel(Driver::new(&**pieces, self.run))),
                    Source::Whole => unreachable!("that is counted with a cache"),
                }),
            };
            let (solutions, rest) = match (source, tool) {
                (_, Tool::Kernel(driver)) if self.run.uses_kernels() && task.branch.is_none() => {
                    count_whole(driver, piece, &task)
                }
                (Source::Tree(_, stems), Tool::Explorer(explorer)) => {
                    self.count_slice(&mut **explorer, &task, || Branch::under(stems.path(piece)))
                }
                (Source::Kernel(pieces), _) => {
                    self.count_slice(&mut *pieces.piece(piece).explorer(tactics), &task, Branch::default)
                }
                (Source::Tree(..), Tool::Kernel(_)) | (Source::Whole, _) => {
                    unreachable!("the tool was made for this source")
                }
            };
            self.dispatcher.give_back(unit, &task, solutions, rest);
        }
    }

    /// Counts the one unit of a `division` on all threads, if it is this job's to do. Returns a lower bound on it.
    fn count_with_a_cache(&self, division: Division<'_>) -> Count {
        let Some((unit, task)) = self.dispatcher.take() else { return Count::ZERO };
        self.run.monitor().plan(0);
        let outcome = evaluate(self.run, division);
        if outcome.is_complete() {
            self.dispatcher.give_back(unit, &task, outcome.found.clone(), Vec::new());
        }
        outcome.found
    }

    /// Counts on the general engine until the task is finished, the slice is over or the run stops.
    fn count_slice(
        &self,
        explorer: &mut dyn Explorer,
        task: &UnitTask,
        whole_piece: impl FnOnce() -> Branch,
    ) -> (Count, Vec<UnitTask>) {
        let branch = task.branch.clone().unwrap_or_else(whole_piece);
        explorer.enter(&branch);
        let least_nodes = NODES_A_MOVE * branch.path.len() as u64 + MIN_SLICE_NODES;
        let (started, before) = (Instant::now(), explorer.stats().nodes);
        let (mut meter, mut solutions, mut nodes) = (Meter::new(self.run), Count::ZERO, 0);
        while meter.refuel(nodes).is_ok() {
            let is_finished = explorer.count(meter.fuel(nodes), &mut solutions);
            nodes = explorer.stats().nodes - before;
            let wants_pause = self.dispatcher.has_idle_threads() || started.elapsed() >= self.slice;
            if is_finished || nodes >= least_nodes && wants_pause {
                break;
            }
        }
        meter.report(nodes);
        let for_another = if self.dispatcher.has_idle_threads() { explorer.split() } else { None };
        let rest = explorer.suspend().into_iter().chain(for_another.map(|siblings| siblings.together()));
        (solutions, rest.map(|branch| UnitTask { step: task.step, branch: Some(branch) }).collect())
    }
}

/// A kernel cannot be suspended, so a piece that is stopped is left whole.
fn count_whole(driver: &mut Driver<'_>, piece: u64, task: &UnitTask) -> (Count, Vec<UnitTask>) {
    let mut total = 0;
    let counted = driver.count(piece, &mut |solutions, _| {
        total += u128::from(solutions);
        Ok(())
    });
    if counted.is_ok() { (Count::new(total), Vec::new()) } else { (Count::ZERO, vec![task.clone()]) }
}
