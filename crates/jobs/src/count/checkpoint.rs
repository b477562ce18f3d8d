//! Keeping a ledger in a file.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use backtrail_engine::Run;

use super::Ledger;
use super::dispatcher::Dispatcher;
use super::plan::Plan;
use super::provenance::update_record;
use crate::Error;
use crate::file::{Header, History, RunRecord, Schedule, Store};

/// How often the thread that saves looks whether the run has been told to stop.
const CHECK_EVERY: Duration = Duration::from_millis(25);

/// The ledger that `store` holds, or a new one.
pub(crate) fn load(store: &mut Store, plan: &Plan<'_>, header: &Header, run: &Run) -> Result<Ledger, Error> {
    let Some(body) = store.take_saved(header)? else { return Ok(Ledger::new(plan.map.clone())) };
    let ledger = Ledger::decode(&body, header.shard).ok_or_else(|| Error::Damaged(store.path.clone()))?;
    if plan.fits(&ledger, run) {
        return Ok(ledger);
    }
    let reason = "its work does not fit this search tree; run the program that made it, or name another file";
    Err(Error::Mismatch { path: store.path.clone(), reason: reason.to_owned() })
}

/// Runs `work`, with saves during and after it, each of which brings the `record` of this run up to date. A save that
/// fails stops the work.
pub(crate) fn saving(
    store: &Store,
    header: &Header,
    mut record: RunRecord,
    dispatcher: &Dispatcher<'_>,
    every: Duration,
    work: impl FnOnce(),
) -> Result<(), Error> {
    let (history, before, run) = (History::open(store)?, dispatcher.ledger().clone(), dispatcher.run());
    // A file that is up to date is not written again, so a finished count can be read off a full disk.
    let mut saved = if store.is_new { Vec::new() } else { before.encode(header.shard) };
    std::thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        let saver = scope.spawn(move || {
            let mut schedule = Schedule::new(every);
            loop {
                let is_last = wait(schedule.wait_after(saved.len()), &ended, run) == Woken::WorkEnded;
                let _saving = run.monitor().saving();
                let ledger = dispatcher.ledger().clone();
                let body = ledger.encode(header.shard);
                if body != saved {
                    update_record(&mut record, &before, &ledger, header.shard, run);
                    let done =
                        history.save(std::slice::from_ref(&record)).and_then(|()| store.save(header, &body));
                    done.inspect_err(|_| dispatcher.abandon())?;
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
