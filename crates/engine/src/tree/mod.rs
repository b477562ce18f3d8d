//! One thread's walk through a problem's tree.
//!
//! Start at the loop in `stack.rs`. A plain search runs it as `direct.rs` says: compiled for each problem, since its
//! speed comes from inlining the problem's methods. Any other search runs it as `guided.rs` says, on a problem behind
//! `dyn`. The rest of the engine sees only a [`Root`] and an [`Explorer`].

mod backtracker;
mod branch;
mod direct;
mod experience;
mod explorer;
mod guided;
mod position;
mod ranker;
mod root;
mod sorter;
mod stack;

use branch::Siblings;
pub use branch::{Branch, Move};
pub use explorer::Explorer;
pub(super) use explorer::{Event, Finder, Watcher};
pub(super) use root::prepared_root_of;
pub use root::{Root, Solvable, Tactics, root_of};
