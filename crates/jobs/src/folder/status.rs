//! How a count that is under way is going.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use super::Gathering;
use super::forecast::Forecast;
use super::merged::runs_of;
use crate::file::{RunRecord, now};
use crate::{Error, Interval, Shard};

/// What a count has cost, and what is to come.
pub struct Status {
    /// The time of all recorded runs, on all their cores.
    pub core_seconds: f64,
    /// The same for the units that are left, at the mean cost so far.
    pub core_seconds_left: Option<f64>,
    /// The hosts of those runs.
    pub hosts: usize,
    /// The finished units that those runs do not account for.
    pub unrecorded_units: u64,
    /// The pace within the window.
    pub units_a_second: f64,
    /// How long the units that are left take at that pace.
    pub seconds_left: Option<f64>,
    /// The total that the finished units suggest.
    pub total: Option<Interval>,
    /// The unfinished shards that have not saved within the window, each with the seconds since it did.
    pub quiet_shards: Vec<(Shard, f64)>,
    /// The unfinished shards, of the main number, that have no file.
    pub absent_shards: Vec<RangeInclusive<u64>>,
}

impl Gathering {
    /// How it is going, judged by the latest `window` of time.
    ///
    /// # Errors
    ///
    /// If a record is damaged, or is from a later version.
    pub fn status(&self, window: Duration) -> Result<Status, Error> {
        let (runs, now, window) = (self.runs()?, now(), window.as_secs_f64());
        let all = || runs.iter().map(|(_, run)| run);
        let recent = Vec::from_iter(all().filter(|run| now - run.ended < window));
        let core_seconds = all().fold(0.0, |sum, run| sum + run.core_seconds());
        let recorded_units = all().fold(0, |sum, run| run.finished_units.saturating_add(sum));
        let (forecast, units_a_second) = (Forecast::new(self, all().next()), pace(&recent, now, window));
        let left = forecast.as_ref().and_then(Forecast::units_left);
        let left = left.unwrap_or((self.map.units() - self.finished_units()) as f64);
        let (shards, filed) =
            (self.shards(), HashSet::<Shard>::from_iter(self.files.iter().map(|file| file.1)));
        let has_no_file = |&index: &u64| Shard::new(index, shards).is_ok_and(|shard| !filed.contains(&shard));
        // A campaign takes the shards in turn, so those that wait for it are not in trouble.
        let has_campaign = recent.iter().any(|run| run.in_campaign);
        let absent = self.missing().map(|unit| unit % shards).filter(has_no_file);
        Ok(Status {
            core_seconds,
            core_seconds_left: (recorded_units > 0).then(|| core_seconds / recorded_units as f64 * left),
            hosts: HashSet::<&str>::from_iter(all().map(|run| &*run.machine.host)).len(),
            unrecorded_units: self.finished_units().saturating_sub(recorded_units),
            units_a_second,
            seconds_left: (left == 0.0)
                .then_some(0.0)
                .or((units_a_second > 0.0).then(|| left / units_a_second)),
            total: forecast.and_then(|forecast| forecast.total()),
            quiet_shards: if has_campaign { Vec::new() } else { self.quiet_shards(&runs, now, window) },
            absent_shards: if has_campaign { Vec::new() } else { runs_of(absent.collect()) },
        })
    }

    fn quiet_shards(&self, runs: &[(usize, RunRecord)], now: f64, window: f64) -> Vec<(Shard, f64)> {
        let mut last_saves: Vec<Option<f64>> = vec![None; self.files.len()];
        for (file, run) in runs {
            last_saves[*file] = Some(last_saves[*file].map_or(run.ended, |other| other.max(run.ended)));
        }
        let mut silences = Vec::new();
        for ((path, shard), last_save) in self.files.iter().zip(last_saves) {
            if shard.units(self.map.units()).any(|unit| self.subtotal(unit).is_none()) {
                let modified =
                    || path.metadata().ok()?.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok();
                let last_save = last_save.or_else(|| Some(modified()?.as_secs_f64()));
                silences.push((*shard, now - last_save.unwrap_or(now)));
            }
        }
        // Of several files of one shard, the latest speaks for it.
        let order = |shard: Shard| (shard.count(), shard.index());
        silences.sort_by(|one, other| order(one.0).cmp(&order(other.0)).then(one.1.total_cmp(&other.1)));
        silences.dedup_by_key(|(shard, _)| *shard);
        silences.retain(|&(_, silence)| silence >= window);
        silences
    }
}

/// The units a second of the runs that have saved within the `window`.
fn pace(recent: &[&RunRecord], now: f64, window: f64) -> f64 {
    let age = |run: &RunRecord| (now - run.ended).max(0.0);
    let span = recent.iter().map(|run| age(run) + run.seconds).fold(0.0, f64::max).min(window);
    let units = |run: &&RunRecord| {
        // A task counts in full, to make up for those that have not come back yet.
        let share = if run.in_campaign { 1.0 } else { ((window - age(run)) / run.seconds).min(1.0) };
        share * run.finished_units as f64
    };
    if span > 0.0 { recent.iter().map(units).sum::<f64>() / span } else { 0.0 }
}
