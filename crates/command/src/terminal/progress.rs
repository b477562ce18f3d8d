//! The progress bar.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use backtrail_engine::Monitor;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

/// A shorter run shows no progress.
pub const DELAY: Duration = Duration::from_secs(1);
const STEPS: f64 = 10_000.0;

/// The bar, once there is one.
static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Follows a run, and draws how far it has got.
pub struct ProgressDisplay {
    started: Instant,
    /// When progress was first seen, and how much. A run that goes on from a checkpoint did not earn that part.
    first_seen: Option<(Instant, f64)>,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        Self { started: Instant::now(), first_seen: None }
    }

    pub fn update(&mut self, monitor: &Monitor) {
        let done = monitor.progress().filter(|&done| done > 0.0);
        self.first_seen = match (done, self.first_seen) {
            (Some(done), Some((since, first))) if first <= done => Some((since, first)),
            (done, _) => done.map(|done| (Instant::now(), done)),
        };
        if self.started.elapsed() >= DELAY {
            self.draw(done, monitor.nodes());
        }
    }

    fn draw(&self, done: Option<f64>, nodes: u64) {
        let bar = BAR.get_or_init(|| ProgressBar::new(STEPS as u64));
        if bar.is_finished() {
            return;
        }
        let clock = humantime::format_duration(Duration::from_secs(self.started.elapsed().as_secs()));
        let (template, message) = match done.zip(self.first_seen) {
            Some((done, (since, first))) if done > first => {
                bar.set_position((done * STEPS) as u64);
                let seconds_left = since.elapsed().as_secs_f64() * (1.0 - done) / (done - first);
                let left = HumanDuration(Duration::try_from_secs_f64(seconds_left).unwrap_or(Duration::MAX));
                ("{bar:30} {msg}", format!("{:.1}%  {clock}, about {left} left", 100.0 * done))
            }
            _ => ("{spinner} {msg}", format!("{clock}, {} nodes", HumanCount(nodes))),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        bar.set_message(message);
        bar.tick();
    }
}

/// Removes the bar for good.
pub fn clear() {
    if let Some(bar) = BAR.get().filter(|bar| !bar.is_finished()) {
        bar.finish_and_clear();
    }
}

/// Hides the bar while `write` uses stderr.
pub(super) fn step_aside(write: impl FnOnce()) {
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
