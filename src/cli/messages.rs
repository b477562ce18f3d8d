//! Everything that goes to stderr.

use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;

/// The progress bar, once there is one. Messages step around it.
pub static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Messages that wait for [`release`].
static HELD: Mutex<Option<String>> = Mutex::new(None);

pub fn hold() {
    *HELD.lock().unwrap_or_else(PoisonError::into_inner) = Some(String::new());
}

pub fn release() {
    let held = HELD.lock().unwrap_or_else(PoisonError::into_inner).take();
    held.iter().flat_map(|text| text.lines()).for_each(note);
}

pub fn error(message: impl Display) {
    labelled(AnsiColor::Red, "error", message);
}

pub fn warning(message: impl Display) {
    labelled(AnsiColor::Yellow, "warning", message);
}

fn labelled(colour: AnsiColor, label: &str, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    note(format_args!("{style}{label}:{style:#} {message}"));
}

pub fn note(message: impl Display) {
    let line = format!("{message}\n");
    if let Some(held) = &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner) {
        return held.push_str(&line);
    }
    // If stderr itself fails, there is nowhere left to say so.
    let write = || drop(anstream::stderr().write_all(line.as_bytes()));
    match BAR.get() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// `1 puzzle`, `2 puzzles`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
