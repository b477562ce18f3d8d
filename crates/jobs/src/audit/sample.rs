//! Which finished units an audit recounts, and whose work those are.

use std::collections::{BTreeMap, HashSet};

use backtrail_engine::Random;

use crate::file::RunRecord;
use crate::folder::Gathering;

/// Stands for the hosts of all the runs that left no record.
const UNRECORDED: &str = "(no record)";

/// All the finished units, in the order in which to recount them.
pub(super) struct Sample {
    /// One unit of each host, and then the others as `shuffled` has them.
    pub order: Vec<u64>,
    shuffled: Vec<u64>,
    /// The finished units that each host has worked on.
    by_host: BTreeMap<String, Vec<u64>>,
}

impl Sample {
    pub(super) fn new(count: &Gathering, runs: &[(usize, RunRecord)], seed: u64) -> Self {
        let units = count.map.units();
        let mut shuffled = Vec::from_iter(count.subtotals().map(|(unit, _)| unit));
        Random::new(seed).shuffle(&mut shuffled);
        let mut ranks = vec![0; units as usize];
        shuffled.iter().enumerate().for_each(|(rank, &unit)| ranks[unit as usize] = rank);

        let (mut by_host, mut is_recorded) =
            (BTreeMap::<String, Vec<u64>>::new(), vec![false; units as usize]);
        for (file, run) in runs {
            let own = by_host.entry(run.machine.host.clone()).or_default();
            for unit in run.units.iter(count.files()[*file].1, units) {
                is_recorded[unit as usize] = true;
                own.extend(count.subtotal(unit).map(|_| unit));
            }
        }
        let unrecorded = shuffled.iter().copied().filter(|&unit| !is_recorded[unit as usize]);
        by_host.insert(UNRECORDED.to_owned(), unrecorded.collect());
        by_host.retain(|_, units| !units.is_empty());

        let firsts = by_host
            .values()
            .filter_map(|units| units.iter().copied().min_by_key(|&unit| ranks[unit as usize]));
        let mut seen = HashSet::new();
        let order = firsts.chain(shuffled.iter().copied()).filter(|&unit| seen.insert(unit)).collect();
        Self { order, shuffled, by_host }
    }

    /// How many of the `recounted` units are a uniform sample.
    pub(super) fn uniform_among(&self, recounted: &HashSet<u64>) -> u64 {
        self.shuffled.iter().take_while(|unit| recounted.contains(unit)).count() as u64
    }

    pub(super) fn hosts(&self) -> usize {
        self.by_host.len()
    }

    /// The hosts whose finished units are `such` as this says.
    pub(super) fn hosts_where(&self, such: impl Fn(&[u64]) -> bool) -> Vec<String> {
        self.by_host.iter().filter(|(_, units)| such(units)).map(|(host, _)| host.clone()).collect()
    }
}
