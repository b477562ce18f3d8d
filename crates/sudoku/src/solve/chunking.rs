//! How many puzzles a thread takes at a time.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A chunk size that adapts: large enough to keep the lanes full, and small enough to keep the threads even.
pub(crate) struct ChunkSize {
    size: AtomicUsize,
    /// How long a chunk should take.
    target: Duration,
}

impl ChunkSize {
    /// The puzzles and answers of one chunk should fit in the L2 cache.
    pub(crate) const MAX: usize = 512;

    pub(crate) fn new(target_millis: u64) -> Self {
        Self { size: AtomicUsize::new(1), target: Duration::from_millis(target_millis) }
    }

    pub(crate) fn get(&self) -> usize {
        self.size.load(Relaxed)
    }

    /// Runs the `work` on a chunk of `length` items, and learns from how long it took.
    pub(crate) fn time<T>(&self, length: usize, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let fitting = (length as f64 * self.target.div_duration_f64(started.elapsed())) as usize;
        self.size.store(fitting.min(8 * length).clamp(1, Self::MAX), Relaxed);
        result
    }
}
