//! Numbers that are only known roughly, and arithmetic on them.

use std::ops::{Add, Mul};

use backtrail_engine::{student_95, times};

/// An estimated number, and a range that should hold the true one 19 times in 20.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The best guess.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end: infinite if the samples cannot tell.
    pub high: f64,
}

/// A number, and half the width of its 95% interval. Errors count as independent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    value: f64,
    margin: f64,
    /// What it is known to be at least.
    floor: f64,
}

impl Guess {
    pub(crate) fn exactly(value: f64) -> Self {
        Self { value, margin: 0.0, floor: value }
    }

    pub(super) fn within(value: f64, margin: f64) -> Self {
        Self { value, margin, floor: 0.0 }
    }

    /// A number that has reached `floor`, and may come to this many `times` as much, or to any more.
    pub(super) fn at_least(floor: f64, times: f64) -> Self {
        Self { value: floor * times, margin: f64::INFINITY, floor }
    }

    /// The same, with a further error of this `share`.
    pub(super) fn give_or_take(self, share: f64) -> Self {
        Self { floor: self.floor, ..self * Self::within(1.0, share) }
    }

    pub(super) fn or_more(self) -> Self {
        Self::within(self.value, f64::INFINITY)
    }

    /// The mean of what `samples` were drawn from.
    pub(super) fn mean_of(samples: &[f64]) -> Self {
        let mean: f64 = samples.iter().map(|sample| sample / samples.len() as f64).sum();
        Self::within(mean, margin(mean, samples.iter().map(|sample| sample - mean)))
    }

    /// The sum of a quantity over things whose sizes add up to `all`, from its `values` for a random few of these `sizes`.
    pub(crate) fn sum_of(values: &[f64], sizes: &[f64], all: f64) -> Self {
        let (known, left) = (values.iter().sum(), all - sizes.iter().sum::<f64>());
        let density = Self::ratio_of(values, sizes).unwrap_or(Self::exactly(0.0));
        let margin = times(density.margin, (left * all).sqrt());
        Self { value: known + times(density.value, left), margin, floor: known }
    }

    /// The ratio of the means of paired samples, unless the second is 0.
    pub(super) fn ratio_of(above: &[f64], below: &[f64]) -> Option<Self> {
        let (mean, base) = (Self::mean_of(above).value, Self::mean_of(below).value);
        let errors = above.iter().zip(below).map(|(above, below)| above - below * mean / base);
        (base > 0.0).then(|| Self::within(mean / base, margin(mean, errors) / base))
    }

    pub(super) fn is_surer_than(self, other: Self) -> bool {
        self.margin / self.value < other.margin / other.value
    }

    /// What is estimated is never negative and has a long tail, so the margin is applied as a factor.
    pub(crate) fn interval(self) -> Interval {
        let Self { value, margin, floor } = self;
        let low = if value > 0.0 && margin.is_finite() { value / (1.0 + margin / value) } else { floor };
        Interval { value, low, high: value + margin }
    }
}

/// The margin of a mean whose samples are off by `errors`.
fn margin(mean: f64, errors: impl ExactSizeIterator<Item = f64>) -> f64 {
    let samples = errors.len() as f64;
    if samples < 2.0 || !mean.is_normal() {
        return f64::INFINITY;
    }
    let (spread, freedom) = (student_95(errors.len()), samples - 1.0);
    // Relative errors do not overflow when they are squared.
    let squares: f64 = errors.map(|error| (error / mean).powi(2)).sum();
    spread * mean * (squares / freedom / samples).sqrt()
}

impl Add for Guess {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            floor: self.floor + other.floor,
            ..Self::within(self.value + other.value, self.margin.hypot(other.margin))
        }
    }
}

impl Mul for Guess {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let margin = times(self.margin, other.value).hypot(times(other.margin, self.value));
        let margin = margin.hypot(times(self.margin, other.margin));
        Self { value: times(self.value, other.value), margin, floor: times(self.floor, other.floor) }
    }
}
