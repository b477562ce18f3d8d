//! A compiled model, and the searches that answer each question about it.

mod compiled;
mod listing;
mod plain;

pub use self::compiled::CompiledModel;
pub(crate) use self::listing::Telling;
