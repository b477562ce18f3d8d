//! The thread that watches a run: it draws progress, and ends a run that cannot end itself.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use backtrail::{Monitor, Stop};
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::exit::Exit;
use super::messages;
use super::output::Output;

const TICK: Duration = Duration::from_millis(20);
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
/// How long a run that was told to stop may stay silent. Only one stuck reading or writing takes this long.
const GRACE: Duration = Duration::from_millis(100);

/// Watches until it is dropped.
pub struct Supervisor {
    thread: Option<(Sender<Duration>, JoinHandle<()>)>,
    started: Instant,
}

impl Supervisor {
    pub fn start(monitor: Monitor, output: Output, deadline: Option<Instant>, is_quiet: bool) -> Self {
        let shows_progress = !is_quiet && std::io::stderr().is_terminal();
        let started = Instant::now();
        let (sender, receiver) = mpsc::channel();
        let watch = move || {
            let on_signal = monitor.clone();
            // Without a handler a signal still ends the process, just less tidily.
            let _ = ctrlc::set_handler(move || on_signal.cancel());
            let mut last_sign_of_life = (started, 0);
            let (mut grace, mut start) = (GRACE, None);
            loop {
                match receiver.recv_timeout(TICK) {
                    Ok(longer) => grace = longer,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                let now = Instant::now();
                let timeout = deadline.filter(|&deadline| now >= deadline).map(|_| Stop::Timeout);
                match monitor.is_cancelled().then_some(Stop::Cancelled).or(timeout) {
                    Some(stop) if output.written() == last_sign_of_life.1 => {
                        if now - last_sign_of_life.0 > grace {
                            abandon(&output, stop);
                        }
                    }
                    _ => last_sign_of_life = (now, output.written()),
                }
                // A run that goes on from a checkpoint did not earn the progress that it starts with.
                let done = monitor.progress().filter(|&done| done > 0.0);
                start = done.map(|done| start.filter(|&(_, first)| first <= done).unwrap_or((now, done)));
                // Answers that are scrolling past on the same terminal are progress enough.
                if output.is_terminal() && output.written() > 0 {
                    clear_progress();
                } else if shows_progress && now - started >= PROGRESS_DELAY {
                    draw(&monitor, now - started, start);
                }
            }
        };
        Self { thread: thread::Builder::new().spawn(watch).ok().map(|thread| (sender, thread)), started }
    }

    /// Gives a run that has something worth writing after a stop this long to write it.
    pub fn allow(&self, grace: Duration) {
        if let Some((sender, _)) = &self.thread {
            let _ = sender.send(grace);
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Waiting for the thread would be much of a short run's time, and it has drawn nothing yet.
        if let Some((sender, thread)) =
            self.thread.take().filter(|_| self.started.elapsed() > PROGRESS_DELAY / 2)
        {
            drop(sender);
            drop(thread.join());
        }
        clear_progress();
    }
}

pub fn clear_progress() {
    if let Some(bar) = messages::BAR.get().filter(|bar| !bar.is_finished()) {
        bar.finish_and_clear();
    }
}

fn abandon(output: &Output, stop: Stop) -> ! {
    clear_progress();
    super::watch::restore_terminal();
    messages::release();
    messages::note(format_args!("stopped early: {stop}"));
    let exit = output.salvage().map_err(messages::error).map_or(Exit::BadInput, |()| Exit::Stopped);
    std::process::exit(exit as i32)
}

/// `start` is when progress was first seen, and how much.
fn draw(monitor: &Monitor, elapsed: Duration, start: Option<(Instant, f64)>) {
    const STEPS: f64 = 10_000.0;
    let bar = messages::BAR.get_or_init(|| ProgressBar::new(STEPS as u64));
    if bar.is_finished() {
        return;
    }
    let clock = humantime::format_duration(Duration::from_secs(elapsed.as_secs()));
    let (template, message) = match monitor.progress().zip(start).filter(|&(done, (_, first))| done > first) {
        Some((done, (since, first))) => {
            bar.set_position((done * STEPS) as u64);
            let left =
                Duration::try_from_secs_f64(since.elapsed().as_secs_f64() * (1.0 - done) / (done - first))
                    .unwrap_or(Duration::MAX);
            ("{bar:30} {msg}", format!("{:.1}%  {clock}, about {} left", 100.0 * done, HumanDuration(left)))
        }
        None => ("{spinner} {msg}", format!("{clock}, {} nodes", HumanCount(monitor.nodes()))),
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_message(message);
    bar.tick();
}
