//! Variables as a model states them, before they have a place in the store.

mod aliases;
mod ranges;
mod var;

pub use self::aliases::Aliases;
pub use self::ranges::Ranges;
pub use self::var::{Flag, LIMIT, Solution, Var};
