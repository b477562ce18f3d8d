//! One thread's part in a job.

use std::time::{Duration, Instant};

use super::board::Board;
use super::ledger::Task;
use super::plan::{Plan, Source};
use crate::engine::{Count, Explorer, PieceCounter, Position, Run};

/// What a thread keeps from one task of a term to the next.
enum Tool<'a> {
    Explorer(Box<dyn Explorer + 'a>),
    Kernel(PieceCounter<'a>),
}

pub(super) struct Worker<'a> {
    pub plan: &'a Plan<'a>,
    pub board: &'a Board<'a>,
    pub run: &'a Run,
    /// How long the general engine works on a task before it books what it has.
    pub slice: Duration,
}

impl Worker<'_> {
    /// Counts tasks until there are none or the run stops.
    pub(super) fn work(&self) {
        let _guard = AbandonOnPanic(self.board);
        let mut kept: Option<(usize, Tool<'_>)> = None;
        while let Some((unit, task)) = self.board.take() {
            let (term, piece) = self.plan.piece(unit, task.step);
            let source = &self.plan.sources[term];
            let (_, tool) = match &mut kept {
                Some(kept) if kept.0 == term => kept,
                stale => stale.insert(match source {
                    Source::Tree(tree, _) => (term, Tool::Explorer(tree.explorer(&self.run.settings))),
                    Source::Kernel(pieces) => (term, Tool::Kernel(pieces.counter(self.run))),
                }),
            };
            let (solutions, rest) = match (source, tool) {
                (_, Tool::Kernel(count)) if self.run.settings.kernels && task.position.is_none() => {
                    self.count_whole(count, piece, &task)
                }
                (Source::Tree(_, stems), Tool::Explorer(explorer)) => {
                    self.count_slice(&mut **explorer, &task, || Position::under(stems.path(piece)))
                }
                (Source::Kernel(pieces), _) => self.count_slice(
                    &mut *pieces.piece(piece).explorer(&self.run.settings),
                    &task,
                    Position::default,
                ),
                (Source::Tree(..), Tool::Kernel(_)) => unreachable!("the tool was made for this source"),
            };
            self.board.give_back(unit, &task, solutions, rest);
        }
    }

    /// A kernel cannot be suspended, so a piece that is stopped is left whole.
    fn count_whole(&self, count: &mut PieceCounter<'_>, piece: u64, task: &Task) -> (Count, Vec<Task>) {
        let mut total = 0;
        let counted = count(piece, &mut |solutions, nodes| {
            total += u128::from(solutions);
            self.run.add_nodes(nodes);
            self.run.check()
        });
        if counted.is_ok() { (Count::new(total), Vec::new()) } else { (Count::ZERO, vec![task.clone()]) }
    }

    fn count_slice(
        &self,
        explorer: &mut dyn Explorer,
        task: &Task,
        start: impl FnOnce() -> Position,
    ) -> (Count, Vec<Task>) {
        let position = task.position.clone().unwrap_or_else(start);
        explorer.resume(&position);
        // Resuming replays the path, so a slice must be long enough to pay for that.
        let (started, least_nodes) = (Instant::now(), 8 * position.path.len() as u64 + 64);
        let wants_pause = |nodes| {
            nodes >= least_nodes && (self.board.has_idle_threads() || started.elapsed() >= self.slice)
        };
        let mut solutions = Count::ZERO;
        let rest = match self.run.count_on(explorer, &mut solutions, wants_pause) {
            Ok(true) => Vec::new(),
            Ok(false) | Err(_) => explorer.suspend(self.board.has_idle_threads()),
        };
        (
            solutions,
            rest.into_iter().map(|position| Task { step: task.step, position: Some(position) }).collect(),
        )
    }
}

/// Releases the threads that would otherwise wait for the task of one that panicked.
struct AbandonOnPanic<'a>(&'a Board<'a>);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abandon();
        }
    }
}
