//! A compiled model, and the searches that answer each question about it.

mod compiled;
mod conflict;
mod contest;
mod listing;
mod plain;
mod walker;

pub use self::compiled::CompiledModel;
pub(crate) use self::listing::Telling;
