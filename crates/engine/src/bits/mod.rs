//! Bit sets and the trail: what a problem's state is made of.

mod bitmap;
mod field;
mod set;
mod trail;
mod wide;

pub use bitmap::{Bitmap, Words};
pub use field::Field;
pub use set::{BitSet, Values};
pub use trail::Trail;
pub use wide::Wide;
