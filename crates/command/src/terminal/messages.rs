//! Everything that goes to stderr.

use std::fmt::Display;
use std::io::Write;
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use backtrail_engine::lock;
use backtrail_io::text::printable;

use super::progress;

/// Messages that wait for [`release`].
static HELD: Mutex<Option<String>> = Mutex::new(None);

pub fn hold() {
    *lock(&HELD) = Some(String::new());
}

pub fn release() {
    let held = lock(&HELD).take();
    if let Some(text) = held {
        write(&text);
    }
}

pub fn error(message: impl Display) {
    labelled(AnsiColor::Red, "error", message);
}

pub fn warning(message: impl Display) {
    labelled(AnsiColor::Yellow, "warning", message);
}

pub fn note(message: impl Display) {
    write(&format!("{}\n", printable(&message.to_string())));
}

fn labelled(colour: AnsiColor, label: &str, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    write(&format!("{style}{label}:{style:#} {}\n", printable(&message.to_string())));
}

fn write(lines: &str) {
    if let Some(held) = &mut *lock(&HELD) {
        return held.push_str(lines);
    }
    // If stderr itself fails, there is nowhere left to say so.
    progress::step_aside(|| drop(anstream::stderr().write_all(lines.as_bytes())));
}
