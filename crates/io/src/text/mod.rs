//! Text input as people really save it, and errors that point into it.
//!
//! An [`Input`] inflates and decodes its bytes. Every format then reads them through one of three readers: [`Scan`]
//! for lines, [`table`] for rows of cells, and [`lists`] for brackets.

mod blocks;
mod decode;
mod error;
pub(crate) mod escape;
mod input;
pub(crate) mod lists;
mod read_ahead;
mod scan;
mod signature;
pub(crate) mod table;

pub(crate) use blocks::{After, Block};
pub use decode::{Encoding, EncodingError};
pub(crate) use decode::{GARBLED, HEAD, check_decoded};
pub use error::InputError;
pub(crate) use error::{Fault, fault};
pub use input::Input;
pub(crate) use scan::{MAX_LINE, Scan};
