//! Everything that goes to stderr.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;

/// The progress bar, once there is one. Messages step around it.
pub static BAR: OnceLock<ProgressBar> = OnceLock::new();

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
