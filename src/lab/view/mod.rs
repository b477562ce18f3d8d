//! Observers that let a search be seen.

mod scene;
mod trace;
mod tree;
mod tree_drawing;

pub use scene::Scene;
pub use trace::Trace;
pub use tree::Tree;
