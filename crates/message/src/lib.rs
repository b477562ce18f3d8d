//! Messages whose remedies are data, so that each front end can word them in its own terms.
//!
//! One remedy is the method `.columns(1,2)` in Rust, the flag `--columns 1,2` in the command, and a keyword in Python.
//! A [`Message`] keeps its [`Remedy`]s apart from its text until it is shown. Start at [`message!`].
//!
//! ```
//! use backtrail_message::{Remedy, message};
//!
//! let message = message!["which columns are the ends? Give ", Remedy::pair("columns", 1, 2)];
//! assert_eq!(message.to_string(), "which columns are the ends? Give `.columns(1,2)`");
//! let as_flag = |remedy: &Remedy| format!("--{} {}", remedy.setting, remedy.advice);
//! assert_eq!(message.render(&as_flag), "which columns are the ends? Give --columns 1,2");
//! ```

mod remedy;

use std::fmt;

pub use remedy::{Advice, Remedy};

/// Joins texts, remedies and other messages into one [`Message`].
#[macro_export]
macro_rules! message {
    ($($part:expr),+ $(,)?) => { $crate::Message::join(&mut [$($crate::Message::from($part)),+]) };
}

/// The cause of an error and its remedies. It displays each remedy as a Rust method.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Remedy(Remedy),
}

impl Message {
    /// The text, with each remedy as `word` puts it.
    pub fn render(&self, word: &dyn Fn(&Remedy) -> String) -> String {
        let mut rendered = String::new();
        for part in &self.0 {
            match part {
                Part::Text(text) => rendered += text,
                Part::Remedy(remedy) => rendered += &word(remedy),
            }
        }
        rendered
    }

    /// What [`message!`] calls. It empties the `messages`.
    #[doc(hidden)]
    pub fn join(messages: &mut [Self]) -> Self {
        Self(messages.iter_mut().flat_map(|message| message.0.drain(..)).collect())
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Remedy> for Message {
    fn from(remedy: Remedy) -> Self {
        Self(vec![Part::Remedy(remedy)])
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(&Remedy::to_string))
    }
}

impl std::error::Error for Message {}
