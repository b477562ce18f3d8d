//! How good an optimiser's solutions are, and how soon it has them.

use super::statistics::mean;
use super::trials::is_whole;
use crate::compare::{Measurement, Report};

/// Berthold's primal gap: 0 at the best objective, and 1 for one of the other sign.
fn gap_between(objective: i64, best: i64) -> f64 {
    (objective.abs_diff(best) as f64 / objective.unsigned_abs().max(best.unsigned_abs()).max(1) as f64)
        .min(1.0)
}

impl Report {
    /// The times at which a run's gap to the best of any run falls, each with that gap. It is 1 at first, and 0 once the run
    /// has finished.
    fn gap_steps(&self, row: &Measurement) -> impl Iterator<Item = (f64, f64)> {
        let best = self.best_values[row.case].unwrap_or_default();
        let found =
            row.found().iter().map(move |own| (own.elapsed.as_secs_f64(), gap_between(own.objective, best)));
        found.chain(row.answer.is_ok().then_some((row.seconds(), 0.0)))
    }

    pub(crate) fn primal_gap(&self, row: &Measurement, at: f64) -> f64 {
        self.gap_steps(row).take_while(|&(time, _)| time <= at).last().map_or(1.0, |(_, gap)| gap)
    }

    /// The area under the gap up to the time limit, in seconds.
    pub(crate) fn primal_integral(&self, row: &Measurement) -> f64 {
        let (mut area, mut since, mut gap) = (0.0, 0.0, 1.0);
        for (time, next) in self.gap_steps(row).chain([(self.horizon(), 0.0)]) {
            let time = time.min(self.horizon()).max(since);
            (area, since, gap) = (area + gap * (time - since), time, next);
        }
        area
    }

    pub(crate) fn seconds_to_best(&self, row: &Measurement) -> Option<f64> {
        self.gap_steps(row).find(|&(_, gap)| gap == 0.0).map(|(time, _)| time)
    }

    /// What a run gets against another by the MiniZinc Challenge's rules for complete solvers.
    fn points(&self, own: &Measurement, other: &Measurement) -> f64 {
        let beats = |one: &Measurement, other: &Measurement| {
            other.answer.is_err()
                && (one.answer.is_ok() || self.cases[one.case].prefers(one.objective(), other.objective()))
        };
        if own.answer.is_err() && own.objective().is_none() || beats(other, own) {
            0.0
        } else if beats(own, other) {
            1.0
        } else if own.answer.is_ok() && own.seconds() + other.seconds() > 0.0 {
            other.seconds() / (own.seconds() + other.seconds())
        } else {
            0.5
        }
    }

    /// Each strategy's points against all others. The seeds and repeats of a case count as one.
    pub(crate) fn scores(&self) -> Vec<f64> {
        let by_run = self.blocks(true, |row| (row.case, row.seed, row.repeat));
        let whole = Vec::from_iter(by_run.values().flatten().filter(|block| is_whole(block)));
        let score = |strategy: usize| {
            let points = |block: &Vec<Vec<&Measurement>>| {
                let others = block.iter().map(|runs| runs[0]).filter(|other| other.strategy != strategy);
                others.map(|other| self.points(block[strategy][0], other)).sum::<f64>()
            };
            let cases = whole.chunk_by(|one, other| one[0][0].case == other[0][0].case);
            cases.fold(0.0, |sum, blocks| sum + mean(blocks.iter().map(|block| points(block))))
        };
        (0..self.strategies.len()).map(score).collect()
    }
}
