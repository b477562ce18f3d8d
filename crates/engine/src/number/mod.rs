//! Numbers that come out the same on every machine: exact counts, seeded random numbers and digests.

mod count;
mod digest;
mod random;
mod student;

pub use count::Count;
pub(crate) use digest::Digest;
pub(crate) use random::{Random, Shuffle};
pub(crate) use student::student_95;
