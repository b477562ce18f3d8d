//! The virtual best strategy, which takes the best of all on each instance, and what each adds to it.

use super::statistics::geometric_mean;
use super::trials::Trial;
use crate::compare::Report;

pub struct Contribution {
    /// The trials in which it succeeds, in which none costs less, and in which no other succeeds.
    pub solved: usize,
    pub best: usize,
    pub alone: usize,
    /// Its cost over that of the virtual best, in the geometric mean.
    pub ratio: f64,
    /// The same for the virtual best of all the others.
    pub ratio_without: f64,
}

impl Report {
    pub(crate) fn contribution(&self, strategy: usize) -> Contribution {
        let trials = &self.trials().paired;
        let solved = || trials.iter().filter(|trial| trial.successes[strategy]);
        let others = || (0..self.strategies.len()).filter(|&other| other != strategy);
        let without =
            |trial: &Trial| others().map(|other| trial.costs[other]).reduce(f64::min).unwrap_or(f64::NAN);
        Contribution {
            solved: solved().count(),
            best: solved().filter(|trial| trial.costs[strategy] == trial.least_cost()).count(),
            alone: solved().filter(|trial| !others().any(|other| trial.successes[other])).count(),
            ratio: geometric_mean(trials.iter().map(|trial| trial.costs[strategy] / trial.least_cost())),
            ratio_without: geometric_mean(trials.iter().map(|trial| without(trial) / trial.least_cost())),
        }
    }
}
