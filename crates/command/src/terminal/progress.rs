//! Progress: a bar on a terminal, and a line now and then in a log.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};

use backtrail_engine::Monitor;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::messages;
use super::text::standing;

/// A shorter run shows no progress.
pub const DELAY: Duration = Duration::from_secs(1);
/// When a log gets its first line, and then each further one.
const FIRST_LINE: Duration = Duration::from_secs(60);
const LINE_EVERY: Duration = Duration::from_secs(300);
const STEPS: f64 = 10_000.0;

/// The bar, once there is one.
static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Follows a run, and draws how far it has got.
pub struct ProgressDisplay {
    started: Instant,
    /// When progress was first seen, and how much. A run that goes on from a checkpoint did not earn that part.
    first_seen: Option<(Instant, f64)>,
    /// If stderr is no terminal, how long after the start the next line is due.
    next_line: Option<Duration>,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            first_seen: None,
            next_line: (!io::stderr().is_terminal()).then_some(FIRST_LINE),
        }
    }

    pub fn is_a_bar(&self) -> bool {
        self.next_line.is_none()
    }

    pub fn update(&mut self, monitor: &Monitor) {
        let done = monitor.progress().filter(|&done| done > 0.0);
        self.first_seen = match (done, self.first_seen) {
            (Some(done), Some((since, first))) if first <= done => Some((since, first)),
            (done, _) => done.map(|done| (Instant::now(), done)),
        };
        let elapsed = self.started.elapsed();
        match self.next_line {
            Some(due) if elapsed >= due => {
                self.next_line = Some(elapsed + LINE_EVERY);
                let (_, message) = self.describe(done, monitor);
                messages::note(format_args!(
                    "{} progress: {message}",
                    humantime::format_rfc3339_seconds(SystemTime::now())
                ));
            }
            None if elapsed >= DELAY => draw(self.describe(done, monitor)),
            _ => {}
        }
    }

    /// The share that is done, if it is moving, and how things stand in words.
    fn describe(&self, done: Option<f64>, monitor: &Monitor) -> (Option<f64>, String) {
        let clock = humantime::format_duration(Duration::from_secs(self.started.elapsed().as_secs()));
        match done.zip(self.first_seen) {
            Some((done, (since, first))) if done > first => {
                let seconds_left = since.elapsed().as_secs_f64() * (1.0 - done) / (done - first);
                let left = HumanDuration(Duration::try_from_secs_f64(seconds_left).unwrap_or(Duration::MAX));
                (Some(done), format!("{:.1}%  {clock}, about {left} left", 100.0 * done))
            }
            _ => {
                let best = monitor.best().map_or(String::new(), |best| format!(", {}", standing(&best)));
                (None, format!("{clock}, {} nodes{best}", HumanCount(monitor.nodes())))
            }
        }
    }
}

fn draw((done, message): (Option<f64>, String)) {
    let bar = BAR.get_or_init(|| ProgressBar::new(STEPS as u64));
    if bar.is_finished() {
        return;
    }
    if let Some(done) = done {
        bar.set_position((done * STEPS) as u64);
    }
    let template = if done.is_some() { "{bar:30} {msg}" } else { "{spinner} {msg}" };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_message(message);
    bar.tick();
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
