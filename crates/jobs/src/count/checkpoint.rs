//! Keeping a ledger in a file.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use backtrail_engine::Run;

use super::Ledger;
use super::dispatcher::Dispatcher;
use super::ledger::OpenUnit;
use super::plan::Plan;
use crate::Error;
use crate::file::{Header, Schedule, Store};

/// How often the thread that saves looks whether the run has been told to stop.
const CHECK_EVERY: Duration = Duration::from_millis(25);

/// The ledger that `store` holds, or a new one.
pub(super) fn load(store: &mut Store, plan: &Plan<'_>, header: &Header, run: &Run) -> Result<Ledger, Error> {
    let Some(body) = store.take_saved(header)? else { return Ok(Ledger::new(plan.map.clone())) };
    let ledger = Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(store.path.clone()))?;
    let fits = |(&unit, open): (&u64, &OpenUnit)| {
        let mut branches = open.tasks.iter().filter_map(|(task, _)| Some((task.step, task.branch.as_ref()?)));
        open.next_step + u64::from(open.tasks.is_empty()) <= plan.steps(unit)
            && branches.all(|(step, branch)| plan.allows(unit, step, branch, run))
    };
    if ledger.map == plan.map && ledger.open.iter().all(fits) {
        return Ok(ledger);
    }
    let reason = "its work does not fit this search tree; run the program that made it, or name another file";
    Err(Error::Mismatch { path: store.path.clone(), reason: reason.to_owned() })
}

/// Runs `work`, with saves during and after it. A save that fails stops the work.
pub(super) fn saving(
    store: &Store,
    header: &Header,
    dispatcher: &Dispatcher<'_>,
    every: Duration,
    run: &Run,
    work: impl FnOnce(),
) -> Result<(), Error> {
    // A file that is up to date is not written again, so a finished count can be read off a full disk.
    let mut saved = if store.is_new { Vec::new() } else { dispatcher.ledger().encode() };
    std::thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        let saver = scope.spawn(move || {
            let mut schedule = Schedule::new(every);
            loop {
                let is_last = wait(schedule.wait_after(saved.len()), &ended, run) == Woken::WorkEnded;
                let body = dispatcher.ledger().encode();
                if body != saved {
                    let _saving = run.monitor().saving();
                    store.save(header, &body).inspect_err(|_| dispatcher.abandon())?;
                }
                if is_last {
                    return Ok(());
                }
                saved = body;
            }
        });
        work();
        drop(working);
        saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[derive(PartialEq, Eq)]
enum Woken {
    SaveIsDue,
    WorkEnded,
}

/// A run that is told to stop is saved at once: a thread in a slow node may not get back before the process ends.
fn wait(length: Duration, ended: &Receiver<()>, run: &Run) -> Woken {
    let started = Instant::now();
    loop {
        let left = length.saturating_sub(started.elapsed());
        if ended.recv_timeout(left.min(CHECK_EVERY)) != Err(RecvTimeoutError::Timeout) {
            return Woken::WorkEnded;
        }
        if left <= CHECK_EVERY || run.check().is_err() {
            return Woken::SaveIsDue;
        }
    }
}
