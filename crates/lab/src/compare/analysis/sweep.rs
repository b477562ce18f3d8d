//! How the cases change along a parameter, such as the density of random formulas.

use std::collections::{BTreeMap, BTreeSet};

use super::statistics::quantile;
use crate::compare::{Measurement, Report};

/// The runs on the cases that differ only in the swept parameter.
pub(crate) struct Curve {
    /// What sets them apart from the others; empty if there are no others.
    pub name: String,
    pub points: Vec<Point>,
}

pub(crate) struct Point {
    pub at: f64,
    /// The cases, how many of them no run has decided, and how many are known to have a solution.
    pub cases: usize,
    pub undecided: usize,
    pub solvable: usize,
    /// Each strategy's median. A run that hit its limit counts as infinite.
    pub nodes: Vec<f64>,
}

impl Point {
    /// The share that is solvable. Those with no solution hit a limit first, so it takes nearly all to tell.
    pub fn percentage(&self) -> Option<f64> {
        (20 * self.undecided <= self.cases)
            .then(|| 100.0 * self.solvable as f64 / (self.cases - self.undecided) as f64)
    }
}

impl Report {
    /// The names of the cases' parameters.
    pub(crate) fn parameters(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, _) in self.cases.iter().flat_map(|case| &case.parameters) {
            if !names.contains(&name.as_str()) {
                names.push(name);
            }
        }
        names
    }

    /// The first parameter, and the curves along it.
    pub(crate) fn sweep(&self) -> Option<(&str, Vec<Curve>)> {
        let swept = *self.parameters().first()?;
        let has_sizes = self.cases.iter().any(|case| case.size != self.cases[0].size);
        let mut groups = BTreeMap::<(Option<u64>, String), Vec<(f64, &Measurement)>>::new();
        for row in &self.rows {
            let case = &self.cases[row.case];
            let mut traits = Vec::new();
            if let Some(size) = case.size.filter(|_| has_sizes) {
                traits.push(format!("size {size}"));
            }
            for (name, value) in case.parameters.iter().filter(|(name, _)| name != swept) {
                traits.push(format!("{name}={value}"));
            }
            let name = traits.join(", ");
            groups.entry((case.size, name)).or_default().extend(case.parameter(swept).map(|at| (at, row)));
        }
        let curve = |((_, name), mut runs): (_, Vec<(f64, &Measurement)>)| {
            runs.sort_by(|a, b| a.0.total_cmp(&b.0));
            Curve { name, points: runs.chunk_by(|a, b| a.0 == b.0).map(|runs| self.point(runs)).collect() }
        };
        Some((swept, groups.into_iter().map(curve).collect()))
    }

    fn point(&self, runs: &[(f64, &Measurement)]) -> Point {
        let rows = || runs.iter().map(|&(_, row)| row);
        let verdicts =
            BTreeMap::from_iter(rows().filter_map(|row| Some((row.case, *row.answer.as_ref().ok()? != 0))));
        let nodes = |row: &Measurement| row.if_finished(row.stats.nodes as f64);
        let median = |strategy: usize| {
            quantile(rows().filter(|row| row.strategy == strategy && !row.is_outside).map(nodes), 0.5)
        };
        let cases = BTreeSet::from_iter(rows().map(|row| row.case)).len();
        Point {
            at: runs[0].0,
            cases,
            undecided: cases - verdicts.len(),
            solvable: verdicts.values().filter(|&&is_solvable| is_solvable).count(),
            nodes: (0..self.strategies.len()).map(median).collect(),
        }
    }
}
