//! One thread's walk through a problem's tree.
//!
//! The search loop is compiled for each problem, since its speed comes from inlining the problem's methods.
//! Everything else sees a problem only as a [`Root`] and an [`Explorer`], and so is compiled once, or once
//! for each type of solution.

mod backtracker;
mod branch;
mod branching;
mod experience;
mod explorer;
mod root;
mod sorted;
mod view;

use branch::Siblings;
pub use branch::{Branch, Move};
pub use explorer::Explorer;
pub(super) use explorer::{Event, Finder, Watcher};
pub(super) use root::prepared_root_of;
pub use root::{Root, Solvable, Tactics, root_of};
