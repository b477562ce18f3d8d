//! Means, intervals and tests.

use backtrail_engine::student_95;

/// With up to this many differences, the signed-rank test counts all the ways to sign them.
const MOST_FOR_EXACT: usize = 50;

/// The value that this `share` of the others is below; between two values, their weighted mean.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let place = share * values.len().saturating_sub(1) as f64;
    match (values.get(place.floor() as usize), values.get(place.ceil() as usize)) {
        (Some(&low), Some(&high)) if low < high => low + (high - low) * place.fract(),
        (low, _) => low.copied().unwrap_or(f64::NAN),
    }
}

/// NaN if there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    mean(values.into_iter().map(f64::ln)).exp()
}

/// A 95% interval for the geometric mean of the ratios with these logarithms, by Student's t.
pub fn interval(logs: &[f64]) -> Option<(f64, f64)> {
    let centre = mean(logs.iter().copied());
    let squares = mean(logs.iter().map(|log| (log - centre).powi(2)));
    let margin = || student_95(logs.len()) * (squares / (logs.len() - 1) as f64).sqrt();
    (logs.len() > 1).then(|| ((centre - margin()).exp(), (centre + margin()).exp()))
}

/// The two-sided p-value of Wilcoxon's signed-rank test. Zeros are left out, and equal sizes share their mean rank.
pub fn signed_rank_test(differences: &[f64]) -> f64 {
    let mut differences = Vec::from_iter(differences.iter().copied().filter(|&difference| difference != 0.0));
    differences.sort_by(|one, other| one.abs().total_cmp(&other.abs()));
    // Doubled, so that a mean rank is whole.
    let mut ranks = Vec::new();
    for equals in differences.chunk_by(|one, other| one.abs() == other.abs()) {
        ranks.resize(ranks.len() + equals.len(), 2 * ranks.len() + equals.len() + 1);
    }
    let total: usize = ranks.iter().sum();
    let positive: usize =
        ranks.iter().zip(&differences).filter(|&(_, &own)| own > 0.0).map(|(rank, _)| rank).sum();
    let lesser = positive.min(total - positive);
    if ranks.len() > MOST_FOR_EXACT {
        let variance = ranks.iter().map(|&rank| (rank as f64).powi(2) / 4.0).sum::<f64>();
        return libm::erfc((total as f64 / 2.0 - lesser as f64) / (2.0 * variance).sqrt());
    }
    // The chance of each sum up to the lesser one.
    let mut chances = vec![0.0; lesser + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..=lesser).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// P-values as Holm's method corrects them, so that a level holds for all the tests together.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&one, &other| p_values[one].total_cmp(&p_values[other]));
    let (mut corrected, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (place, test) in order.into_iter().enumerate() {
        highest = highest.max((p_values.len() - place) as f64 * p_values[test]).min(1.0);
        corrected[test] = highest;
    }
    corrected
}

#[cfg(test)]
mod tests {
    use super::*;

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

    /// Four strategies that are all alike, with heavy tails and a limit that makes ties.
    #[test]
    fn the_corrected_tests_keep_their_error_rate() {
        const STUDIES: usize = 1000;
        let mut rng = fastrand::Rng::with_seed(0);
        for instances in [12, 80] {
            let (mut raw, mut corrected) = (0, 0);
            for _ in 0..STUDIES {
                let logs =
                    [(); 4].map(|()| Vec::from_iter((0..instances).map(|_| (-rng.f64().ln()).min(2.0))));
                let test = |(one, other): (usize, usize)| {
                    signed_rank_test(&Vec::from_iter(logs[one].iter().zip(&logs[other]).map(|(a, b)| a - b)))
                };
                let p_values = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].map(test);
                raw += usize::from(p_values.iter().any(|&p| p < 0.05));
                corrected += usize::from(holm(&p_values).iter().any(|&p| p < 0.05));
            }
            // The upper end allows for the noise of so many studies.
            assert!((15..=60).contains(&corrected) && raw > 120, "{instances}: {raw}, {corrected}");
        }
    }
}
