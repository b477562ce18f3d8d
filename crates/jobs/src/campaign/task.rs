//! What a campaign and its workers send each other, and a worker's part.
//!
//! A *task* is some open units of one shard, in the frame of a checkpoint. Its *reply* is the same units, as far as the
//! worker got with them, after a line with the record of its run. Neither is ever stored.

use std::path::Path;
use std::time::Duration;

use backtrail_engine::{Instance, Outcome, Run, Search};

use crate::count::{Countable, Dispatcher, Executor, Ledger, Planned, provenance};
use crate::file::{Header, LineFormat, RunRecord, SavedFile};
use crate::{Error, Job};

pub(super) struct Task {
    pub header: Header,
    pub ledger: Ledger,
}

impl Task {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        SavedFile::to_bytes(&self.header, &self.ledger.encode_loose())
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let SavedFile { header, body } = SavedFile::parse(bytes).ok_or_else(garbled)?;
        Ok(Self { ledger: Ledger::decode_loose(&body, header.shard).ok_or_else(garbled)?, header })
    }
}

pub(super) struct Reply {
    pub record: RunRecord,
    pub task: Task,
}

impl Reply {
    fn to_bytes(&self) -> Vec<u8> {
        [LineFormat::line(&self.record).into_bytes(), self.task.to_bytes()].concat()
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let (line, task) = bytes.split_at(memchr::memchr(b'\n', bytes).ok_or_else(garbled)? + 1);
        Ok(Self { record: serde_json::from_slice(line).map_err(|_| garbled())?, task: Task::parse(task)? })
    }
}

pub(super) fn garbled() -> Error {
    Error::Invalid(
        "a task was damaged on its way to a worker or back; check the cluster, and go on".to_owned(),
    )
}

/// Works on a `task` of a [`Campaign`](super::Campaign) for about `duration`, and returns the reply. That is empty if the
/// search was stopped before it began.
///
/// # Errors
///
/// If the task is of another instance than this one, or this program cuts that into other units.
pub fn count_task(
    instance: &(impl Instance + ?Sized),
    search: &Search,
    task: &[u8],
    duration: Duration,
) -> Result<Outcome<Vec<u8>>, Error> {
    count_any(&instance, &Run::start(search), Task::parse(task)?, duration)
}

fn count_any(
    instance: &dyn Countable,
    run: &Run,
    Task { header, ledger: before }: Task,
    duration: Duration,
) -> Result<Outcome<Vec<u8>>, Error> {
    let Planned { plan, whole, header: own, run } = match Job::new().plan(instance, Some(&header.plan), run) {
        Ok(planned) => planned,
        Err(stop) => return Ok(run.finish(Vec::new(), Some(stop))),
    };
    header.check_job(&own, Path::new("the task"), "install the same build of backtrail on every worker")?;
    if !plan.fits(&before, &run) {
        return Err(garbled());
    }
    let mut record = RunRecord { in_campaign: true, ..provenance::new_record(&plan, &header, &run) };
    let dispatcher = Dispatcher::new(&plan, before.clone(), &[], &run).closing_after(duration);
    Executor::new(&dispatcher).keeping_up_with(duration).count(whole);
    let ledger = dispatcher.ledger().clone();
    provenance::update_record(&mut record, &before, &ledger, header.shard, &run);
    Ok(run.finish(Reply { record, task: Task { header, ledger } }.to_bytes(), run.check().err()))
}
