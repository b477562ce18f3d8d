//! Text input as people really save it, and errors that point into it.

mod error;
pub(crate) mod escape;
pub(crate) mod fields;
mod input;
mod lines;

pub use error::InputError;
pub use input::Input;
pub(crate) use lines::{Line, Lines, MAX_LINE};
