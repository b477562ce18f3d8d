//! A setting that would put an error right.

use std::fmt;

/// A setting that would put an error right, such as the columns to read.
///
/// It displays as the method that sets it: `` `.columns(1,2)` ``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The name of the library's method.
    pub setting: &'static str,
    /// What to set it to.
    pub advice: Advice,
}

/// The value that a [`Remedy`] suggests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The setting takes no value, or the user must choose it.
    None,
    /// Turn it on or off.
    Switch(bool),
    /// A number.
    Number(u64),
    /// A name, which may come from the user's file.
    Word(String),
    /// Two columns, each by its name or its number from 1.
    Pair(String, String),
}

impl Remedy {
    /// A setting with no value.
    pub fn setting(setting: &'static str) -> Self {
        Self { setting, advice: Advice::None }
    }

    /// A setting that is on or off.
    pub fn switch(setting: &'static str, is_on: bool) -> Self {
        Self { setting, advice: Advice::Switch(is_on) }
    }

    /// A setting with a number.
    pub fn number(setting: &'static str, number: u64) -> Self {
        Self { setting, advice: Advice::Number(number) }
    }

    /// A setting with a name.
    pub fn word(setting: &'static str, word: impl fmt::Display) -> Self {
        Self { setting, advice: Advice::Word(word.to_string()) }
    }

    /// A setting with two columns.
    pub fn pair(setting: &'static str, one: impl fmt::Display, other: impl fmt::Display) -> Self {
        Self { setting, advice: Advice::Pair(one.to_string(), other.to_string()) }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`.{}({})`", self.setting, self.advice)
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Switch(is_on) => is_on.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
            Self::Pair(one, other) => write!(formatter, "{one},{other}"),
        }
    }
}
