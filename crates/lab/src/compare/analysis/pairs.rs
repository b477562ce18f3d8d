//! Each strategy against each other one.

use super::statistics::{holm, mean, signed_rank_test};
use crate::compare::Report;

/// Two strategies, on the instances that both have run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// The index of the one that is ranked higher.
    pub strategy: usize,
    /// The index of the other.
    pub other: usize,
    /// How often the first costs less.
    pub wins: usize,
    /// How often it costs more.
    pub losses: usize,
    /// How often they cost the same, as when both hit the limit.
    pub ties: usize,
    /// The geometric mean of the other's cost over that of the first.
    pub ratio: f64,
    /// By Wilcoxon's signed-rank test on the logarithms of those ratios.
    pub p_value: f64,
    /// The same, corrected for the number of pairs by Holm's method.
    pub corrected_p_value: f64,
}

impl Report {
    /// Every pair of strategies, the best ones first.
    pub fn pairs(&self) -> Vec<Pair> {
        let (ranking, mut pairs) = (self.ranking(), Vec::new());
        for (place, &strategy) in ranking.iter().enumerate() {
            for &other in &ranking[place + 1..] {
                // The greater cost goes on top, so that a ratio and its inverse are a tie in size.
                let log = |own: f64, other: f64| {
                    if other >= own { (other / own).ln() } else { -(own / other).ln() }
                };
                let logs = Vec::from_iter(
                    self.trials().paired.iter().map(|trial| log(trial.costs[strategy], trial.costs[other])),
                );
                let [wins, losses] =
                    [1.0, -1.0].map(|sign| logs.iter().filter(|&&log| sign * log > 0.0).count());
                let (ties, p_value) = (logs.len() - wins - losses, signed_rank_test(&logs));
                pairs.push(Pair {
                    strategy,
                    other,
                    wins,
                    losses,
                    ties,
                    ratio: mean(logs).exp(),
                    p_value,
                    corrected_p_value: p_value,
                });
            }
        }
        let corrected = holm(&Vec::from_iter(pairs.iter().map(|pair| pair.p_value)));
        pairs.iter_mut().zip(corrected).for_each(|(pair, corrected)| pair.corrected_p_value = corrected);
        pairs
    }
}
