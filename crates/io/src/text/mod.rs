//! Text input as people really save it, and errors that point into it.
//!
//! An [`Input`] inflates and decodes its bytes. Every format then reads them through one of three readers: [`Scan`]
//! for lines, [`table`] for rows of cells, and [`lists`] for brackets.

mod blocks;
mod decode;
mod error;
pub mod escape;
mod input;
pub mod lists;
mod read_ahead;
mod scan;
mod signature;
pub mod table;
mod terminal;

pub use blocks::{After, Block};
pub use decode::{Encoding, EncodingError, HEAD, check_decoded, garbled};
pub use error::{Fault, InputError, fault};
pub use input::Input;
pub use scan::{MAX_LINE, Scan};
pub use terminal::printable;
