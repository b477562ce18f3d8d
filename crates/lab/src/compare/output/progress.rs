//! Plots of optimisers' values against time.

use super::chart::{Axis, Chart, ChartStyle};
use super::plots::{linear_axis, time_axis};
use crate::compare::analysis::statistics::mean;
use crate::compare::{Measurement, Report};

/// With more cases than this, only their mean is drawn.
const MOST_CASES_DRAWN: usize = 6;
/// The mean is drawn at so many times.
const SAMPLES: u32 = 100;
/// A logarithmic axis has no 0.
const EARLIEST: f64 = 1e-6;

/// From the first solution of any of these runs to the end of the last.
fn span<'a>(rows: impl Iterator<Item = &'a Measurement>) -> (f64, f64) {
    let times = rows.flat_map(|row| {
        row.found().first().map(|own| own.elapsed.as_secs_f64()).into_iter().chain([row.seconds()])
    });
    times
        .map(|time| time.max(EARLIEST))
        .fold((f64::INFINITY, 0.0), |(first, last), time| (first.min(time), last.max(time)))
}

impl Report {
    /// The mean gap if there are several cases with a solution, and if there are few, each one's objective.
    pub(super) fn progress(&self) -> Vec<Chart> {
        let cases = Vec::from_iter((0..self.cases.len()).filter(|&case| self.best_values[case].is_some()));
        let each =
            cases.iter().filter(|_| cases.len() <= MOST_CASES_DRAWN).map(|&case| self.objectives(case));
        let charts = (cases.len() > 1).then(|| self.mean_gaps()).into_iter().chain(each);
        charts.map(|chart| Chart { style: ChartStyle::Steps, ..chart }).collect()
    }

    fn mean_gaps(&self) -> Chart {
        let (first, last) = span(self.rows.iter());
        let axes =
            (time_axis("time"), Axis { spans: vec![0.0], ..linear_axis("mean primal gap, in percent") });
        self.lines("The gap to the best value: lower is better".to_owned(), axes, &|strategy| {
            let rows = Vec::from_iter(self.fair_runs(strategy));
            let times =
                (0..=SAMPLES).map(|step| first * (last / first).powf(f64::from(step) / f64::from(SAMPLES)));
            let points =
                times.map(|time| (time, 100.0 * mean(rows.iter().map(|row| self.primal_gap(row, time)))));
            points.filter(|(_, gap)| gap.is_finite()).collect()
        })
    }

    fn objectives(&self, case: usize) -> Chart {
        let axes = (time_axis("time, in the first run"), linear_axis("best objective"));
        self.lines(self.cases[case].name.clone(), axes, &|strategy| {
            let Some(row) = self.fair_runs(strategy).find(|row| row.case == case) else { return Vec::new() };
            let found = row.found().iter().map(|own| (own.elapsed.as_secs_f64(), own.objective));
            let end = row.objective().map(|objective| (row.seconds(), objective));
            found.chain(end).map(|(time, objective)| (time.max(EARLIEST), objective as f64)).collect()
        })
    }
}
