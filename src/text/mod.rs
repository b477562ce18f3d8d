//! Text input as people really save it, and errors that point into it.

mod blocks;
pub(crate) mod csv;
mod decode;
mod error;
pub(crate) mod escape;
mod input;
mod lines;
mod read_ahead;
mod scan;
mod signature;

pub(crate) use blocks::{After, Block};
pub use decode::{Encoding, EncodingError};
pub(crate) use decode::{HEAD, NOT_UTF8};
pub use error::InputError;
pub use input::Input;
pub(crate) use lines::{Line, Lines, MAX_LINE};
pub(crate) use scan::Scan;
