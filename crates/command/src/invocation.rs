//! How the command was called. When Python runs it, the process's own arguments start with the interpreter.

use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

static WORDS: OnceLock<Vec<OsString>> = OnceLock::new();
static QUESTION: OnceLock<Vec<String>> = OnceLock::new();

pub fn set_question(words: Vec<String>) {
    QUESTION.get_or_init(|| words);
}

/// Those of the words that say what to count, if the run has a checkpoint.
pub fn question() -> Vec<String> {
    QUESTION.get().cloned().unwrap_or_default()
}

pub fn set(words: Vec<OsString>) {
    WORDS.get_or_init(|| words);
}

/// The program, and then its arguments.
pub fn words() -> impl Iterator<Item = OsString> {
    WORDS.get().into_iter().flatten().cloned()
}

/// The file that another program should run to run this one.
pub fn program() -> io::Result<PathBuf> {
    match words().next() {
        Some(named) if Path::new(&named).components().count() > 1 => path::absolute(named),
        _ => std::env::current_exe(),
    }
}
