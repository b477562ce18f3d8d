//! Each strategy over all its runs.

use super::statistics::{interval, mean, quantile};
use crate::compare::{Measure, Measurement, Report};

pub struct Summary {
    pub strategy: usize,
    pub runs: usize,
    pub solved: usize,
    /// Medians, in which a run that hit its limit counts as infinite. They are NaN for another program.
    pub nodes: f64,
    pub backtracks: f64,
    pub depth: f64,
    /// The quartiles of the penalised times.
    pub seconds: [f64; 3],
    pub ratio: f64,
    pub interval: Option<(f64, f64)>,
}

impl Report {
    /// After an interruption, the runs that only some strategies got to would skew the medians.
    pub(crate) fn fair_runs(&self, strategy: usize) -> impl Iterator<Item = &Measurement> {
        let strategies = self.strategies.len();
        let extra =
            if self.is_complete() || self.rows.len() < strategies { 0 } else { self.rows.len() % strategies };
        self.rows[..self.rows.len() - extra].iter().filter(move |row| row.strategy == strategy)
    }

    /// The strategies that have runs, best first.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let strategies = 0..self.strategies.len();
        let mean_cost =
            |strategy: usize| mean(self.trials().paired.iter().map(|trial| trial.costs[strategy].ln()));
        let costs: Vec<f64> = match self.measure {
            Measure::Score => self.scores().iter().map(|score| -score).collect(),
            _ => strategies.clone().map(mean_cost).collect(),
        };
        let mut ranking =
            Vec::from_iter(strategies.filter(|&strategy| self.fair_runs(strategy).next().is_some()));
        ranking.sort_by(|&one, &other| costs[one].total_cmp(&costs[other]));
        ranking
    }

    /// In the order of the ranking.
    pub(crate) fn summaries(&self) -> Vec<Summary> {
        let ranking = self.ranking();
        let summary = |&strategy: &usize| {
            let (rows, own_rows) =
                (|| self.fair_runs(strategy), || self.fair_runs(strategy).filter(|row| !row.is_outside));
            let median = |measure: fn(&Measurement) -> u64| {
                quantile(own_rows().map(|row| row.if_finished(measure(row) as f64)), 0.5)
            };
            let trials = self.trials().paired.iter();
            let logs =
                Vec::from_iter(trials.map(|trial| (trial.costs[strategy] / trial.costs[ranking[0]]).ln()));
            Summary {
                strategy,
                runs: rows().count(),
                solved: rows().filter(|row| row.answer.is_ok()).count(),
                nodes: median(|row| row.stats.nodes),
                backtracks: median(|row| row.stats.backtracks),
                depth: quantile(own_rows().map(|row| row.stats.depth as f64), 1.0),
                seconds: [0.25, 0.5, 0.75]
                    .map(|share| quantile(rows().map(|row| self.penalised_seconds(row)), share)),
                interval: interval(&logs),
                ratio: mean(logs).exp(),
            }
        };
        ranking.iter().map(summary).collect()
    }
}
