//! Observers that let a search be seen.

mod events;
mod knowledge;
mod scene;
mod tiles;
mod trace;
mod tree;
mod tree_drawing;

pub use events::Events;
pub use scene::Scene;
pub use tiles::SpotRole;
pub use trace::Trace;
pub use tree::Tree;
