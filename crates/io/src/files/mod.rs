//! Writing files so that none is lost or left short, on a cluster's file system too.
//!
//! A [`Draft`] takes the place of the old file only once it is whole. [`check_paths`] makes sure, before any
//! file is opened, that a run will not write over its own files.

mod clash;
mod draft;
mod gzip;
mod lock;
mod pipe;
mod target;
mod unsupported;

pub use clash::{PathClash, Role, check_paths};
pub use draft::Draft;
pub use gzip::{Packer, names_gzip};
pub use lock::Lock;
pub use pipe::is_closed_pipe;
pub use target::Target;
