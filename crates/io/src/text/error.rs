//! A fault in an input, and where it is.

use std::fmt;

use backtrail_message::{Message, message};

/// A fault in an input, or a warning about one: the file, the line, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    name: String,
    line: Option<u64>,
    message: Message,
    /// Whether the system failed, and not the content, so that another try might go differently.
    #[doc(hidden)]
    pub may_pass: bool,
}

impl InputError {
    /// An error in the input of this `name`, and on this `line` unless it is in the input as a whole.
    pub fn new(name: &str, line: impl Into<Option<u64>>, message: impl Into<Message>) -> Self {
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
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// What it displays, with the remedies as data.
    pub fn to_message(&self) -> Message {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        message![format!("{}{line}: ", self.name), self.message.clone()]
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_message().fmt(formatter)
    }
}

impl std::error::Error for InputError {}

/// An [`InputError`] before the name of the file is put to it.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The line at fault, counted from 1, if one is.
    pub line: Option<u64>,
    /// The cause and the remedy.
    pub message: Message,
}

/// A [`Fault`] on this `line`, which may be `None`.
pub fn fault(line: impl Into<Option<u64>>, message: impl Into<Message>) -> Fault {
    Fault { line: line.into(), message: message.into() }
}

impl Fault {
    /// The error for the input of this `name`.
    pub fn in_file(self, name: &str) -> InputError {
        InputError::new(name, self.line, self.message)
    }
}
