//! The thread that watches a run: it draws progress, hears signals, and ends a run that cannot end itself.
//!
//! A search stops within milliseconds of being told to. But a run may be waiting for input, or be in the middle
//! of one long step on a huge instance. If it shows no sign of life for a moment, the supervisor says that there
//! is no answer, and ends the process. Writing counts as life, however slow the reader is.
//!
//! It also ends a run whose answers can no longer be written, however long the next of them would take.
//!
//! Only one of the two may write the ending, so each claims it first.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use backtrail_engine::{Monitor, Stop};

use super::abort::{Abort, AbortCause};
use super::signals::Signals;
use crate::exit::Exit;
use crate::terminal::messages;
use crate::terminal::output::OutputHandle;
use crate::terminal::progress::{self, ProgressDisplay};

const TICK: Duration = Duration::from_millis(10);
/// How long a run that was told to stop may show no sign of life.
const GRACE: Duration = Duration::from_millis(100);
/// A user who has waited this long after a signal is told why.
const PATIENCE: Duration = Duration::from_secs(1);

/// What the supervisor watches.
pub struct Charge {
    pub monitor: Monitor,
    pub output: OutputHandle,
    pub deadline: Option<Instant>,
    pub shows_progress: bool,
    /// Whether to end the run once its output can take no more.
    pub needs_output: bool,
    pub abort: Abort,
}

/// Watches until it is dropped.
pub struct Supervisor {
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    started: Instant,
    is_ending_claimed: Arc<AtomicBool>,
    has_run_claimed_it: AtomicBool,
}

impl Supervisor {
    pub fn start(charge: Charge) -> std::io::Result<Self> {
        let (sender, dropped) = mpsc::channel();
        let is_ending_claimed = Arc::new(AtomicBool::new(false));
        let (claim, signals) = (Arc::clone(&is_ending_claimed), Signals::catch());
        let thread = thread::Builder::new().spawn(move || watch(charge, signals, &claim, &dropped))?;
        Ok(Self {
            thread: Some((sender, thread)),
            started: Instant::now(),
            is_ending_claimed,
            has_run_claimed_it: AtomicBool::new(false),
        })
    }

    /// Gives the run all the time that it needs to write its ending. If the supervisor is writing one already,
    /// the process is about to exit, and this never returns.
    pub fn claim_ending(&self) {
        if !self.has_run_claimed_it.swap(true, SeqCst) && self.is_ending_claimed.swap(true, SeqCst) {
            loop {
                thread::park();
            }
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Waiting for the thread would be much of a short run's time, and it has drawn nothing yet.
        if self.started.elapsed() > progress::DELAY / 2
            && let Some((sender, thread)) = self.thread.take()
        {
            drop(sender);
            drop(thread.join());
        }
        progress::clear();
    }
}

fn watch(charge: Charge, mut signals: Signals, is_ending_claimed: &AtomicBool, dropped: &Receiver<()>) {
    let Charge { monitor, output, deadline, shows_progress, needs_output, abort } = charge;
    let (mut abort, mut progress, mut has_explained) = (Some(abort), ProgressDisplay::new(), false);
    let (mut last_sign_of_life, mut written) = (Instant::now(), 0);
    let mut has_warned_of_the_cache = false;
    while dropped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        if let Some(age) = signals.poll() {
            monitor.cancel();
            if age >= PATIENCE && !has_explained {
                messages::note("finishing what is being written; a second signal cuts it short");
                has_explained = true;
            }
        }
        if monitor.cache_is_full() && !std::mem::replace(&mut has_warned_of_the_cache, true) {
            messages::warning(
                "the cache is full, so the count may take far longer; more --memory would help",
            );
        }
        let stop = reason_to_stop(&monitor, deadline);
        if stop.is_none() || output.written() != written || output.is_busy() || monitor.is_saving() {
            (last_sign_of_life, written) = (Instant::now(), output.written());
        }
        let cause = match output.failure().filter(|_| needs_output) {
            Some(error) => Some(AbortCause::Output(error)),
            None => stop.filter(|_| last_sign_of_life.elapsed() >= GRACE).map(AbortCause::Stop),
        };
        if let Some(cause) = cause
            && let Some(abort) = abort.take()
        {
            end_the_process(is_ending_claimed, move || abort.end(cause));
        }
        if output.is_terminal() && written > 0 && progress.is_a_bar() {
            progress::clear();
        } else if shows_progress {
            progress.update(&monitor);
        }
    }
}

fn reason_to_stop(monitor: &Monitor, deadline: Option<Instant>) -> Option<Stop> {
    if monitor.is_cancelled() {
        return Some(Stop::Cancelled);
    }
    deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::Timeout)
}

/// Does nothing if the run has claimed the ending.
fn end_the_process(is_ending_claimed: &AtomicBool, ending: impl FnOnce() -> Exit + Send + 'static) {
    let was_claimed = is_ending_claimed.swap(true, SeqCst);
    if !was_claimed {
        // The ending may wait for a slow reader, and signals must still be heard.
        thread::spawn(move || std::process::exit(ending() as i32));
    }
}
