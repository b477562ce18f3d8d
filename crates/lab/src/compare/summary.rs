//! The statistics of a comparison.

use std::collections::BTreeMap;

use backtrail_engine::student_95;

use super::{Measurement, Report};

pub(super) struct Summary {
    pub strategy: usize,
    pub runs: usize,
    pub solved: usize,
    /// Medians, in which a run that hit its limit counts as infinite.
    pub nodes: f64,
    pub backtracks: f64,
    pub depth: usize,
    /// The quartiles of the penalised times.
    pub seconds: [f64; 3],
    pub ratio: f64,
    pub interval: Option<(f64, f64)>,
}

/// The value that this `share` of the others is below; between two values, their weighted mean.
pub(super) fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let place = share * values.len().saturating_sub(1) as f64;
    match (values.get(place.floor() as usize), values.get(place.ceil() as usize)) {
        (Some(&low), Some(&high)) if low < high => low + (high - low) * place.fract(),
        (low, _) => low.copied().unwrap_or(f64::NAN),
    }
}

/// For each trial that every strategy has run, each strategy's median cost.
///
/// A trial is a case, since more runs of it are not independent evidence about other instances. If there is just one
/// case, its seeds are the trials; and if there is just one seed too, the repeats.
pub(super) fn trials(report: &Report) -> Vec<Vec<f64>> {
    let has_one_case = report.rows.iter().all(|row| row.case == report.rows[0].case);
    let has_one_seed = report.rows.iter().all(|row| row.seed == report.rows[0].seed);
    let mut trials = BTreeMap::new();
    for row in &report.rows {
        let (seed, repeat) =
            (has_one_case.then_some(row.seed), (has_one_case && has_one_seed).then_some(row.repeat));
        let times = trials
            .entry((row.case, seed, repeat))
            .or_insert_with(|| vec![Vec::new(); report.strategies.len()]);
        times[row.strategy].push(report.cost(row));
    }
    let whole = trials.into_values().filter(|times| times.iter().all(|own| !own.is_empty()));
    whole.map(|times| times.into_iter().map(|own| quantile(own, 0.5)).collect()).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

/// A 95% interval for the geometric mean of the ratios with these logarithms, by Student's t.
fn interval(logs: &[f64]) -> Option<(f64, f64)> {
    let centre = mean(logs.iter().copied());
    let squares = mean(logs.iter().map(|log| (log - centre).powi(2)));
    let margin = || student_95(logs.len()) * (squares / (logs.len() - 1) as f64).sqrt();
    (logs.len() > 1).then(|| ((centre - margin()).exp(), (centre + margin()).exp()))
}

/// The strategies that have runs, best first.
pub(super) fn summarise(report: &Report) -> Vec<Summary> {
    let trials = trials(report);
    // After an interruption, the runs that only some strategies got to would skew the medians.
    let rounds = report.rows.len() / report.strategies.len().max(1);
    let fair = if rounds == 0 { &report.rows } else { &report.rows[..rounds * report.strategies.len()] };
    let score = |strategy: usize| mean(trials.iter().map(|times| times[strategy].ln()));
    let mut ranking: Vec<usize> = (0..report.strategies.len())
        .filter(|&strategy| report.rows.iter().any(|row| row.strategy == strategy))
        .collect();
    ranking.sort_by(|&a, &b| score(a).total_cmp(&score(b)));
    let summary = |&strategy: &usize| {
        let rows = || fair.iter().filter(|row| row.strategy == strategy);
        let median = |measure: fn(&Measurement) -> u64| {
            quantile(rows().map(|row| row.if_finished(measure(row) as f64)), 0.5)
        };
        let logs: Vec<f64> = trials.iter().map(|times| (times[strategy] / times[ranking[0]]).ln()).collect();
        Summary {
            strategy,
            runs: rows().count(),
            solved: rows().filter(|row| row.answer.is_ok()).count(),
            nodes: median(|row| row.stats.nodes),
            backtracks: median(|row| row.stats.backtracks),
            depth: rows().map(|row| row.stats.depth).max().unwrap_or(0),
            seconds: [0.25, 0.5, 0.75]
                .map(|share| quantile(rows().map(|row| report.penalised_seconds(row)), share)),
            ratio: if logs.is_empty() { f64::NAN } else { mean(logs.iter().copied()).exp() },
            interval: interval(&logs),
        }
    };
    ranking.iter().map(summary).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use backtrail_engine::{Count, Stats, Stop};

    use super::*;
    use crate::compare::{CaseFacts, Measure};

    /// Each strategy's seconds on each case; `None` is a run that hit the limit of 10 seconds.
    fn report(times: &[[Option<u64>; 3]]) -> Report {
        let row = |strategy: usize, (case, &time): (usize, &Option<u64>)| {
            let mut stats = Stats::default();
            (stats.nodes, stats.elapsed) = (5, Duration::from_secs(time.unwrap_or(10)));
            Measurement {
                case,
                strategy,
                seed: 0,
                repeat: 0,
                answer: time.map(|_| Count::ONE).ok_or(Stop::Timeout),
                stats,
                id: String::new(),
            }
        };
        let rows: Vec<Measurement> = times
            .iter()
            .enumerate()
            .flat_map(|(strategy, own)| own.iter().enumerate().map(move |run| row(strategy, run)))
            .collect();
        let strategies = vec![String::new(); times.len()];
        Report {
            cases: vec![CaseFacts::default(); 3],
            resumed: 0,
            most_nodes: 5,
            measure: Measure::Time,
            strategies,
            planned: rows.len(),
            rows,
            timeout: Some(Duration::from_secs(10)),
            profiles: None,
        }
    }

    #[test]
    fn the_interval_holds_its_level_with_few_pairs() {
        let mut rng = fastrand::Rng::with_seed(0);
        // Each has a mean of 0: a bell, a flat spread, and a skewed one with a long tail.
        type Draw = fn(&mut fastrand::Rng) -> f64;
        let draws: [(Draw, f64); 3] = [
            (|rng| (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0, 0.94),
            (|rng| rng.f64() - 0.5, 0.91),
            (|rng| -(1.0 - rng.f64()).ln() - 1.0, 0.87),
        ];
        for (draw, least) in draws {
            for pairs in [2, 3, 5, 10, 30] {
                let mut covers = || {
                    let (low, high) = interval(&Vec::from_iter((0..pairs).map(|_| draw(&mut rng)))).unwrap();
                    (low..=high).contains(&1.0)
                };
                let coverage = (0..10_000).filter(|_| covers()).count() as f64 / 10_000.0;
                assert!((least..0.96).contains(&coverage), "{coverage} with {pairs} pairs");
            }
        }
    }

    #[test]
    fn ratios_are_paired_and_limits_are_penalised() {
        let summaries = summarise(&report(&[
            [Some(2), Some(4), Some(10)],
            [Some(1), None, None],
            [Some(1), Some(2), Some(5)],
        ]));
        let [best, doubled, stuck] = &summaries[..] else { panic!("there are three strategies") };
        assert_eq!([best.strategy, doubled.strategy, stuck.strategy], [2, 0, 1]);
        let is_near = |value: f64, expected: f64| (value - expected).abs() < 1e-9;
        // The times vary fivefold, but pairing sees that their ratio does not vary at all.
        assert!(
            is_near(doubled.ratio, 2.0)
                && doubled.interval.is_some_and(|(low, high)| is_near(low, 2.0) && is_near(high, 2.0))
        );
        assert!(
            is_near(stuck.ratio, 40_f64.cbrt())
                && stuck.interval.is_some_and(|(low, high)| low < 2.0 && high > 7.0)
        );
        assert_eq!(
            (stuck.solved, stuck.seconds, stuck.nodes, best.nodes),
            (1, [10.5, 20.0, 20.0], f64::INFINITY, 5.0)
        );
    }
}
