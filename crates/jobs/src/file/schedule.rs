//! When to save.

use std::time::Duration;

/// The waits between saves. They start short, so that a job that is killed often still gets somewhere.
pub(crate) struct Schedule {
    next: Duration,
    longest: Duration,
}

impl Schedule {
    pub(crate) const DEFAULT_WAIT: Duration = Duration::from_secs(3);

    pub(crate) fn new(longest: Duration) -> Self {
        Self { next: longest / 8, longest }
    }

    /// The wait after a save of this many bytes. Each megabyte adds a third, to keep writing cheap.
    pub(crate) fn wait_after(&mut self, bytes: usize) -> Duration {
        let wait = self.next;
        self.next = wait.saturating_mul(2).min(self.longest);
        wait.saturating_add((wait / 3).saturating_mul((bytes >> 20) as u32))
    }
}
