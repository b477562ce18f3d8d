//! The files of a job: what a checkpoint looks like, and how it and a shard's output are kept safe.

mod numbers;
pub(super) mod output;
mod record;
mod schedule;
mod store;

pub(super) use numbers::{Decoder, Encoder};
pub(super) use record::{Header, SavedFile};
pub(super) use schedule::Schedule;
pub(super) use store::Store;
