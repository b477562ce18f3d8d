//! Numbers that come out the same on every machine: exact counts, seeded random numbers and digests.

mod count;
mod digest;
mod random;
mod sort;
mod student;

pub use count::Count;
pub use digest::Digest;
pub use num_bigint::BigUint;
pub use random::{Random, Shuffle};
pub use sort::sort_by_number;
pub use student::student_95;
