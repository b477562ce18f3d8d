//! When a model wants its search to start again.

/// The dead ends that each attempt may meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RestartRule {
    /// So many each time.
    Constant(u64),
    /// So many at first, and so many more each time.
    Linear(u64),
    /// So many at first, and this many times as many each time.
    Geometric(u64, f64),
    /// So many times 1, 1, 2, 1, 1, 2, 4, and so on.
    Luby(u64),
}

impl RestartRule {
    /// The dead ends of an attempt, which count from 1.
    pub(crate) fn cutoff(self, attempt: u64) -> u64 {
        let cutoff = match self {
            Self::Constant(scale) => scale,
            Self::Linear(scale) => scale.saturating_mul(attempt),
            Self::Geometric(scale, base) => (scale as f64 * base.powf(attempt as f64 - 1.0)) as u64,
            Self::Luby(scale) => {
                let mut rest = attempt;
                while !(rest + 1).is_power_of_two() {
                    rest -= (1 << rest.ilog2()) - 1;
                }
                scale.saturating_mul(rest.div_ceil(2))
            }
        };
        cutoff.max(1)
    }
}
