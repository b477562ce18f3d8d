//! Counts that take days: estimate them, save them as they go, and spread them over machines.
//!
//! A count is cut into numbered *units* that depend only on the instance. A [`Job`] counts all of them or one
//! [`Shard`], and can keep what it has done in a checkpoint. [`merge`] adds up the checkpoints of shards.
//! All of it works for any [`Instance`](backtrail_engine::Instance), your own [`Problem`](backtrail_engine::Problem) included.
//! `docs/large-runs.md` has the file format.
//!
//! Start reading at `job.rs` and `tally.rs`, and then at `count/mod.rs`. `file` has the stored formats, and `folder`
//! takes many checkpoints together. `campaign` deals a count out in tasks, `audit` recounts a sample of one, and
//! `transcript` resumes the output of a batch.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::jobs::{self, Job, Shard};
//! use backtrail::problems::queens::Queens;
//!
//! let folder = tempfile::tempdir()?;
//! let files = [0, 1, 2].map(|index| folder.path().join(format!("{index}.checkpoint")));
//! for (index, file) in (0..).zip(&files) {
//!     let job = Job::new().shard(Shard::new(index, 3)?).checkpoint(file);
//!     let share = job.count(&Queens::new(10)?, &Search::new())?.answer()?;
//!     assert_eq!(share.total(), None);
//! }
//! assert_eq!(jobs::merge(&files)?.total(), Some(&724.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod campaign;
mod count;
mod error;
mod estimate;
mod file;
mod folder;
mod job;
mod launcher;
mod shard;
mod tally;
mod transcript;

pub use error::Error;
pub use estimate::{Estimate, Interval, estimate};
pub use folder::{Merged, merge};
pub use job::Job;
pub use shard::Shard;
pub use tally::Tally;
pub use transcript::Transcript;
// The command and the Python package are built on these.
#[doc(hidden)]
pub use {
    audit::Audit,
    campaign::{Booked, Campaign, count_task},
    file::{AuditRecord, Check, Machine, Mismatch, RunRecord},
    folder::{Folder, Gathering, Naming, PLACEHOLDER, Status},
    job::Share,
};
