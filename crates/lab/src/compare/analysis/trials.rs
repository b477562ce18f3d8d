//! Pairing the runs.

use std::collections::BTreeMap;

use super::statistics::{geometric_mean, quantile};
use crate::compare::{Measure, Measurement, Report};

/// One piece of evidence, which every strategy has run on one machine.
///
/// It is a case, since more runs of that are not independent evidence about other instances. If there is just one case, its
/// seeds are the trials; and if there is just one seed too, the repeats.
#[derive(Clone, Debug)]
pub struct Trial {
    pub case: usize,
    /// Each strategy's median cost, and whether most of its runs succeeded.
    pub costs: Vec<f64>,
    pub successes: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Trials {
    pub paired: Vec<Trial>,
    /// Those that are left out, since no one machine ran every strategy.
    pub unpaired: usize,
}

impl Trial {
    pub fn least_cost(&self) -> f64 {
        self.costs.iter().copied().fold(f64::INFINITY, f64::min)
    }
}

/// For each strategy, some of its runs.
pub type Block<'a> = Vec<Vec<&'a Measurement>>;

pub fn is_whole(block: &Block<'_>) -> bool {
    block.iter().all(|runs| !runs.is_empty())
}

impl Report {
    /// The runs by a `key` of theirs, and then by machine if that `matters`.
    pub(crate) fn blocks<K: Ord>(
        &self,
        matters: bool,
        key: impl Fn(&Measurement) -> K,
    ) -> BTreeMap<K, Vec<Block<'_>>> {
        fn machine(row: &Measurement) -> Option<&str> {
            row.conditions.as_ref().map(|conditions| conditions.machine.as_str())
        }
        // A row that names no machine is taken to be from the first that is named.
        let usual = self.rows.iter().find_map(machine);
        let mut blocks = BTreeMap::<K, BTreeMap<Option<&str>, Block<'_>>>::new();
        for row in &self.rows {
            let block = blocks.entry(key(row)).or_default().entry(machine(row).or(usual).filter(|_| matters));
            block.or_insert_with(|| vec![Vec::new(); self.strategies.len()])[row.strategy].push(row);
        }
        blocks.into_iter().map(|(key, by_machine)| (key, by_machine.into_values().collect())).collect()
    }

    pub(crate) fn trials(&self) -> &Trials {
        self.trials.get_or_init(|| {
            let has_one_case = self.rows.iter().all(|row| row.case == self.rows[0].case);
            let has_one_seed = has_one_case && self.rows.iter().all(|row| row.seed == self.rows[0].seed);
            let key = |row: &Measurement| {
                (row.case, has_one_case.then_some(row.seed), has_one_seed.then_some(row.repeat))
            };
            let mut trials = Trials { paired: Vec::new(), unpaired: 0 };
            for ((case, ..), mut blocks) in self.blocks(self.measure != Measure::Nodes, key) {
                blocks.retain(is_whole);
                if blocks.is_empty() {
                    trials.unpaired += 1;
                } else {
                    trials.paired.push(self.trial(case, &blocks));
                }
            }
            trials
        })
    }

    /// Geometric means over the machines keep each ratio one of times from the same machine.
    fn trial(&self, case: usize, blocks: &[Block<'_>]) -> Trial {
        let cost = |strategy: usize| {
            let median = |block: &Block<'_>| quantile(block[strategy].iter().map(|row| self.cost(row)), 0.5);
            if let [only] = blocks { median(only) } else { geometric_mean(blocks.iter().map(median)) }
        };
        let succeeds = |strategy: usize| {
            let runs = || blocks.iter().flat_map(|block| &block[strategy]);
            2 * runs().filter(|row| self.succeeds(row)).count() > runs().count()
        };
        let strategies = 0..self.strategies.len();
        Trial {
            case,
            costs: strategies.clone().map(cost).collect(),
            successes: strategies.map(succeeds).collect(),
        }
    }
}
