//! A network as a [`Problem`](backtrail_engine::Problem): its aspects are cells, and its values are ways to narrow them.

mod ambition;
mod cost;
mod cuts;
mod plan;
mod projection;
mod record;
mod restarting;
mod solver;
mod split;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::ambition::Ambition;
pub use self::cost::Cost;
pub use self::cuts::is_further_on;
pub use self::plan::{BranchOrder, BranchPhase, Pick};
pub use self::projection::Projection;
pub use self::record::{Findings, NO_COST, Record};
pub use self::restarting::RestartRule;
pub use self::solver::Solver;
pub use self::split::Split;
use super::network::{Network, NetworkState};
use super::relaxation::Program;
use super::store::{CellView, Domains};
use super::variables::Solution;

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
    /// Only for a search that learns, and only if it is small.
    pub program: Option<Program>,
}

impl Blueprint {
    /// The solution in a store whose variables are all fixed.
    pub fn solution(&self, store: &Domains) -> Solution {
        Solution { values: self.views.iter().map(|&view| store.lo(view)).collect(), tags: self.tags.clone() }
    }
}
