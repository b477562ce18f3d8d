//! Noting what a run has done, for its record.

use std::hash::{BuildHasher, RandomState};

use backtrail_engine::Run;

use super::Ledger;
use super::plan::Plan;
use crate::Shard;
use crate::file::{GENERAL_ENGINE, Header, Machine, RunRecord, UnitRuns, now};

/// The record of a run that has done nothing yet.
pub(crate) fn new_record(plan: &Plan<'_>, header: &Header, run: &Run) -> RunRecord {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    RunRecord {
        id: RandomState::new().hash_one(std::process::id()) as u32,
        pieces: plan.pieces(),
        machine: Machine::this(),
        plan: header.plan.clone(),
        fingerprint: header.fingerprint_text(),
        shard: header.shard.to_string(),
        isa: if plan.has_kernel() && run.uses_kernels() { run.isa().name() } else { GENERAL_ENGINE }
            .to_owned(),
        cores: run.threads.count().min(cores),
        has_caveat: plan.caveat.is_some(),
        ..RunRecord::default()
    }
}

/// Notes the time, and what `run` has done to bring the ledger of a `shard` from `before` to `after`.
pub(crate) fn update_record(
    record: &mut RunRecord,
    before: &Ledger,
    after: &Ledger,
    shard: Shard,
    run: &Run,
) {
    let mut units = Vec::from_iter(after.finished().skip(before.finished().count()).map(|(unit, _)| unit));
    record.finished_units = units.len() as u64;
    units.extend(
        after.open.iter().filter(|(unit, open)| before.open.get(unit) != Some(open)).map(|(unit, _)| unit),
    );
    record.units = UnitRuns::of(units, shard);
    (record.ended, record.seconds) = (now(), run.finish((), None).stats().elapsed.as_secs_f64());
}
