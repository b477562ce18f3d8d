//! Sharing the stretches of a search among the threads.

use std::ops::{ControlFlow, Range};

use backtrail_engine::{Run, Stop, map_in_order};

use super::Find;
use crate::solve::solver::GridSolver;

/// What one thread does with the stretch that has this number.
pub(super) type Work<'a, Done = Vec<Find>> =
    dyn Fn(usize, &mut GridSolver, &Run) -> Result<Done, Stop> + Sync + 'a;
/// The numbers from which a search goes on after the latest finds. Only a checkpoint asks for them.
type State<'a> = &'a dyn Fn() -> Vec<u64>;
/// Takes what one stretch of a search has found.
pub(super) type Sink<'a> = dyn FnMut(Vec<Find>, State<'_>) -> Result<(), Stop> + Send + 'a;

/// Does the `work` for each of the `numbers` on whichever thread is free, and gives `take` the results in their order.
pub(super) fn in_order<Done: Send>(
    mut numbers: Range<usize>,
    run: &Run,
    work: &Work<'_, Done>,
    take: &mut (dyn FnMut(Done) -> Result<(), Stop> + Send),
) -> Result<(), Stop> {
    let (each, mut end) = (&run.on_one_thread(), Ok(()));
    let worker = || {
        let mut solver = GridSolver::new(None);
        move |number| work(number, &mut solver, each)
    };
    map_in_order(
        run,
        || numbers.next(),
        worker,
        |done| {
            end = done.and_then(&mut *take);
            if end.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    end
}
