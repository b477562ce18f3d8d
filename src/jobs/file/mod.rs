//! Checkpoint files: what they look like, and how one is kept safe.

mod numbers;
mod record;
mod store;

pub(super) use numbers::{Decoder, Encoder};
pub(super) use record::{Header, Record};
pub(super) use store::{Schedule, Store, sync_folder};
