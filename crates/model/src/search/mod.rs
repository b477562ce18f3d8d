//! A network as a [`Problem`](backtrail_engine::Problem): its aspects are cells, and its values are ways to narrow them.

mod ambition;
mod cuts;
mod plan;
mod projection;
mod solver;
mod split;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::ambition::Ambition;
pub use self::plan::{BranchOrder, BranchPhase, Pick};
pub use self::projection::Projection;
pub use self::solver::Solver;
pub use self::split::Split;
use super::network::{Network, NetworkState};
use super::store::CellView;

/// All that the threads of a search share.
pub struct Blueprint {
    pub network: Network,
    /// Propagated as far as it goes without a pause.
    pub root: NetworkState,
    pub is_refuted: bool,
    pub plan: BranchOrder,
    /// For each variable.
    pub views: Vec<CellView>,
    pub tags: Arc<[u32]>,
    /// By the variable's index.
    pub names: Arc<HashMap<usize, String>>,
    pub objective: CellView,
}
