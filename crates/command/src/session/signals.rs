//! Ctrl-C, SIGTERM and hangups. The first signal asks the run to stop, and a second ends the process at once.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::exit::Exit;

/// `timeout`, Slurm and wrapper scripts deliver one request as two signals, closer together than this.
const ECHO: Duration = Duration::from_millis(50);

pub struct Signals {
    has_arrived: Arc<AtomicBool>,
    next_is_fatal: Arc<AtomicBool>,
    first_seen: Option<Instant>,
}

impl Signals {
    pub fn catch() -> Self {
        let (has_arrived, next_is_fatal) = (Arc::default(), Arc::default());
        for signal in to_catch() {
            // Without a handler a signal still ends the process, just less tidily.
            let _ = flag::register_conditional_shutdown(
                signal,
                Exit::Stopped as c_int,
                Arc::clone(&next_is_fatal),
            );
            let _ = flag::register(signal, Arc::clone(&has_arrived));
        }
        Self { has_arrived, next_is_fatal, first_seen: None }
    }

    /// How long ago the first signal came, if one has. Call it often.
    pub fn poll(&mut self) -> Option<Duration> {
        if !self.has_arrived.load(SeqCst) {
            return None;
        }
        let age = self.first_seen.get_or_insert_with(Instant::now).elapsed();
        self.next_is_fatal.store(age >= ECHO, SeqCst);
        Some(age)
    }
}

/// A signal that we were started to ignore, as by `nohup`, stays ignored.
#[cfg(unix)]
fn to_catch() -> Vec<c_int> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    match ignored {
        Some(mask) => {
            let all = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
            all.into_iter().filter(|signal| mask >> (signal - 1) & 1 == 0).collect()
        }
        // Where the system does not say, a hangup is left as it is, so that `nohup` works there too.
        None => vec![SIGINT, SIGTERM],
    }
}

#[cfg(not(unix))]
fn to_catch() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}
