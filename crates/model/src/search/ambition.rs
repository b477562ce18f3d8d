//! How much better than the best solution to aim, so that a vast objective is not improved by 1 at a time.

/// The step doubles with each success.
pub struct Ambition {
    step: u64,
}

impl Ambition {
    pub fn new() -> Self {
        Self { step: 1 }
    }

    /// The step to try, if the best solution is this far from the bound.
    pub fn step(&self, gap: u64) -> i64 {
        self.step.min(gap.div_ceil(2)) as i64
    }

    pub fn note_success(&mut self) {
        self.step = self.step.saturating_mul(2);
    }

    pub fn note_failure(&mut self) {
        self.step = self.step.div_ceil(2);
    }
}
