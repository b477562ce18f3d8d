//! Sharing the stretches of a search among the threads.

use std::ops::{ControlFlow, Range};

use backtrail_engine::{Run, Stop, map_in_order};

use super::Find;
use super::drive::End;
use crate::solve::solver::GridSolver;

/// What one thread does with the stretch that has this number.
pub(super) type Work<'a> = dyn Fn(usize, &mut GridSolver, &Run) -> Result<Vec<Find>, Stop> + Sync + 'a;

/// Does the `work` for each of the `numbers` on whichever thread is free, and passes on the finds in their order.
pub(super) fn in_order(
    mut numbers: Range<usize>,
    run: &Run,
    work: &Work<'_>,
    sink: &mut (dyn FnMut(Vec<Find>) -> ControlFlow<End> + Send),
) -> End {
    let (each, mut end) = (&run.on_one_thread(), End::Finished);
    let worker = || {
        let mut solver = GridSolver::new(None);
        move |number| work(number, &mut solver, each)
    };
    map_in_order(
        run,
        || numbers.next(),
        worker,
        |finds| {
            let flow = match finds {
                Ok(finds) => sink(finds),
                Err(stop) => ControlFlow::Break(End::Stopped(stop)),
            };
            flow.map_break(|how| end = how)
        },
    );
    end
}
