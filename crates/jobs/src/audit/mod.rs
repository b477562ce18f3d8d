//! Recounting a random sample of what a folder holds, by other code, and recording the result there.

mod recount;
mod sample;
mod summary;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use backtrail_engine::{Instance, Isa, Run, Search};
use backtrail_io::files::Draft;

use self::recount::Recounting;
use self::sample::Sample;
use crate::count::{Countable, Planned, part};
use crate::file::{AuditRecord, GENERAL_ENGINE, Machine, RunRecord, now};
use crate::folder::{Folder, Gathering};
use crate::{Error, Job};

/// The general engine builds every solution, and takes about a minute over a unit that has this many.
const MAX_SUBTOTAL: f64 = 3e8;

/// What to audit, and for how long.
#[derive(Clone, Debug)]
pub struct Audit {
    /// Where the checkpoints are, and where the result goes.
    pub folder: PathBuf,
    /// It ends sooner if it has recounted everything.
    pub duration: Duration,
    /// By default the number of earlier audits, so that each draws a new sample.
    pub seed: Option<u64>,
}

impl Job {
    /// Audits each count of `instance` in a folder. Of the job's settings, only its name matters.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read or written, holds another instance, or has no finished unit.
    #[doc(hidden)]
    pub fn audit(
        &self,
        instance: &(impl Instance + ?Sized),
        search: &Search,
        audit: &Audit,
    ) -> Result<Vec<AuditRecord>, Error> {
        self.audit_any(&instance, search, audit)
    }

    fn audit_any(
        &self,
        instance: &dyn Countable,
        search: &Search,
        audit: &Audit,
    ) -> Result<Vec<AuditRecord>, Error> {
        let folder = Folder::read(std::slice::from_ref(&audit.folder))?;
        let counts = Vec::from_iter(folder.counts.iter().filter(|count| count.finished_units() > 0));
        if counts.is_empty() {
            let reason = if folder.counts.iter().any(|count| count.map.units() == 0) {
                "the count was so easy that it has no units; to check it, just count again"
            } else {
                "no unit is finished yet; audit it once some are"
            };
            return Err(Error::Invalid(format!("{}: {reason}", audit.folder.display())));
        }
        // An hour's work must not end in a folder that cannot be written to.
        let path = audit.folder.join(format!("audit-{:.0}-{}.txt", 1e3 * now(), std::process::id()));
        let mut draft = Draft::new(&path).map_err(Error::saving(&path))?;

        let (seed, duration) =
            (audit.seed.unwrap_or(folder.audits.len() as u64), audit.duration / counts.len() as u32);
        let (run, mut ready) = (Run::start(search), Vec::new());
        for count in counts {
            let Ok(planned) = self.plan(instance, Some(count.plan()), &run) else {
                return Err(Error::Invalid("the audit was stopped before it began".to_owned()));
            };
            if !count.is_of(&planned.header, &planned.plan.map) {
                return Err(count
                    .refusal(&planned.header, "audit it with the problem and the settings that counted it"));
            }
            ready.push((count, count.runs()?, planned));
        }
        let audit_one = |(count, runs, planned): (_, Vec<_>, _)| {
            audit_count(count, &runs, planned, search, seed, duration)
        };
        let records = Vec::from_iter(ready.into_iter().map(audit_one));
        let _saving = run.monitor().saving();
        let written = draft.write_all(AuditRecord::to_text(&records).as_bytes());
        written.and_then(|()| draft.commit()).map_err(Error::saving(&path))?;
        Ok(records)
    }
}

/// A kernel is quick, so it recounts many units, on another instruction set. The general engine shares no code with
/// it, but is slow. Each gets half of the time.
fn audit_count(
    count: &Gathering,
    runs: &[(usize, RunRecord)],
    Planned { plan, whole, run, .. }: Planned<'_>,
    search: &Search,
    seed: u64,
    duration: Duration,
) -> AuditRecord {
    let (started, sample) = (Instant::now(), Sample::new(count, runs, seed));
    let mut audit = Recounting::new(count, &plan, &sample);
    let for_the_rest = |run: Run| run.within(Some(duration.saturating_sub(started.elapsed())));

    if plan.has_kernel() {
        let [least_used, most_used] = instruction_sets(runs);
        let kernel = |isa| Run::start(&search.clone().kernels(true).isa(isa).expect("the CPU has it"));
        let named = |code: String, isa: &str| {
            let has_counted = runs.iter().any(|(_, run)| run.isa == isa);
            if has_counted { code + ", which also made some of this count" } else { code }
        };
        let by = named(format!("the kernel's {least_used} code"), least_used.name());
        audit.check_units(&by, None, &kernel(least_used).within(Some(duration / 2)));
        let engine = for_the_rest(Run::start(&search.clone().kernels(false)));
        let mean = count.subtotals().map(|(_, subtotal)| subtotal.to_f64()).sum::<f64>()
            / count.finished_units() as f64;
        if mean > MAX_SUBTOTAL && part::count_of(&plan, 0).is_some() {
            audit.check_parts("the general engine", seed, &for_the_rest(kernel(most_used)), &engine);
        } else {
            audit.check_units(&named("the general engine".to_owned(), GENERAL_ENGINE), None, &engine);
        }
    } else {
        let by = if whole.is_some() {
            "the same code that counted it, since it needs a cache"
        } else {
            "the general engine's slower loop"
        };
        audit.check_units(by, whole, &for_the_rest(run));
    }

    let Recounting { checks, mismatches, recounted, .. } = audit;
    AuditRecord {
        instance: count.instance().to_owned(),
        plan: count.plan().to_owned(),
        fingerprint: count.fingerprint(),
        machine: Machine::this(),
        ended: now(),
        seconds: started.elapsed().as_secs_f64(),
        seed,
        units: count.map.units(),
        finished_units: count.finished_units(),
        checks,
        hosts: sample.hosts(),
        uncovered_hosts: sample.hosts_where(|units| !units.iter().any(|unit| recounted.contains(unit))),
        mismatches,
    }
}

/// Of this CPU's instruction sets, the one that has finished the fewest units of `runs`, and the one with the most.
/// Of equals, those are the slowest and the fastest.
fn instruction_sets(runs: &[(usize, RunRecord)]) -> [Isa; 2] {
    let units_by = |isa: &Isa| {
        let own = runs.iter().filter(|(_, run)| run.isa == isa.name());
        own.fold(0, |sum, (_, run)| run.finished_units.saturating_add(sum))
    };
    let mut all = Vec::from_iter(Isa::available());
    all.reverse();
    all.sort_by_key(units_by);
    [all[0], all[all.len() - 1]]
}
