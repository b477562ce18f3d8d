//! The search for ever larger cliques, each of which is a lower bound on the chromatic number.

use std::sync::Arc;

use backtrail_engine::{Goal, Pulse, Race, Run, Standing, Stop, TreeSearch, root_of};

use super::clique::{Clique, Ranked};
use crate::graph::Graph;

pub(super) struct CliqueSearch {
    ranked: Arc<Ranked>,
    /// The search for the next size; `None` once it is known that there is no such clique.
    race: Option<Race<'static, Vec<usize>>>,
    /// The work so far.
    pub steps: u64,
}

impl CliqueSearch {
    /// A search for cliques of more than `size` vertices.
    pub(super) fn beyond(size: usize, graph: &Graph, run: &Run) -> Result<Self, Stop> {
        let ranked = Arc::new(Ranked::new(graph, &mut Pulse::new(run))?);
        Ok(Self { race: Some(race_for(size + 1, &ranked)), ranked, steps: 0 })
    }

    pub(super) fn is_over(&self) -> bool {
        self.race.is_none()
    }

    /// Goes on for a round, and returns the clique that it finds.
    pub(super) fn round(&mut self, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let Some(race) = &mut self.race else { return Ok(None) };
        let (before, standing) = (race.steps(), race.round(run)?);
        self.steps += race.steps() - before;
        match standing {
            Standing::Solved(clique) => {
                *race = race_for(clique.len() + 1, &self.ranked);
                return Ok(Some(clique));
            }
            Standing::Refuted => self.race = None,
            Standing::Open => {}
        }
        Ok(None)
    }
}

fn race_for(size: usize, ranked: &Arc<Ranked>) -> Race<'static, Vec<usize>> {
    let problem = Clique::new(Arc::clone(ranked), size);
    let cost = problem.cost();
    Race::of(vec![Box::new(TreeSearch::new(move || root_of(problem), Goal::First, cost))], Goal::First)
}
