//! A fault in an input, and where it is.

use std::fmt;

/// A fault in an input, or a warning about one: the file, the line, the cause and the remedy.
///
/// A remedy names a setting by the method that sets it, as in "give `.columns(1,2)`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    name: String,
    line: Option<u64>,
    message: String,
    /// Whether the system failed, and not the content, so that another try might go differently.
    pub(crate) may_pass: bool,
}

impl InputError {
    pub(crate) fn new(name: &str, line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Self { name: name.to_owned(), line: line.into(), message: message.into(), may_pass: false }
    }

    pub(super) fn unreadable(name: &str, cause: &std::io::Error) -> Self {
        let error = Self::new(name, None, format!("cannot read it: {cause}; check that the file is whole"));
        if cause.raw_os_error().is_some() { error.passing() } else { error }
    }

    pub(super) fn passing(self) -> Self {
        Self { may_pass: true, ..self }
    }

    /// The line at fault, counted from 1, unless the fault is in the input as a whole.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The cause and the remedy, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}: {}", self.name, self.message),
            None => write!(formatter, "{}: {}", self.name, self.message),
        }
    }
}

impl std::error::Error for InputError {}

/// An [`InputError`] before the name of the file is put to it.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub line: Option<u64>,
    pub message: String,
}

pub(crate) fn fault(line: impl Into<Option<u64>>, message: impl Into<String>) -> Fault {
    Fault { line: line.into(), message: message.into() }
}

impl Fault {
    pub(crate) fn in_file(self, name: &str) -> InputError {
        InputError::new(name, self.line, self.message)
    }
}
