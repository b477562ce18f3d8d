//! The files of a job: what a checkpoint and the records beside it look like, and how they and a shard's output are
//! kept safe.

mod audits;
mod frame;
mod history;
mod lines;
mod numbers;
pub(super) mod output;
mod schedule;
mod store;

pub use audits::{AuditRecord, Check, Mismatch};
pub(super) use frame::{Header, SavedFile, may_be_checkpoint};
pub(super) use history::{GENERAL_ENGINE, History, UnitRuns, now};
pub use history::{Machine, RunRecord};
pub(super) use lines::LineFormat;
pub(super) use numbers::{Decoder, Encoder};
pub(super) use schedule::Schedule;
pub(super) use store::Store;
