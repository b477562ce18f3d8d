//! Routes through a graph.

use backtrail_engine::{
    Ability, Count, Diagram, Digest, Division, Goal, Instance, Listener, Outcome, Run, Search, Stop, list,
};

use super::longest::Longest;
use super::network::{self, RouteNetwork};
use super::{lightest, search};
use crate::graph::Graph;

/// The question of getting from one vertex of a graph to another. A solution is the vertices on the way, ends included.
#[derive(Clone, Debug)]
pub struct Journey {
    graph: Graph,
    reversed: Graph,
    from: usize,
    to: [usize; 1],
}

impl Journey {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[Ability::Backtrack, Ability::Cache, Ability::Reduce];

    /// The question for two vertices of `graph`, or `None` if it lacks one of them.
    pub fn new(graph: &Graph, from: usize, to: usize) -> Option<Self> {
        graph.vertices().contains(&from.max(to)).then(|| Self {
            graph: graph.clone(),
            reversed: graph.reversed(),
            from,
            to: [to],
        })
    }

    /// A route with the least weight, or if the graph has no weights, with the fewest edges.
    pub fn shortest(&self, search: &Search) -> Outcome<Option<Vec<usize>>> {
        if !self.graph.is_weighted() {
            return search::shortest(self, search);
        }
        let run = Run::start(search);
        run.finish_or_stop(lightest::route(&self.graph, self.from, self.to[0], &run))
    }

    /// A route with the greatest weight, or if the graph has no weights, with the most edges.
    ///
    /// After a stop, [`Outcome::so_far`] is the longest that was found.
    pub fn longest(&self, search: &Search) -> Outcome<Option<Vec<usize>>> {
        let shadow = self.graph.undirected();
        let problem = Longest::new(self, &shadow, self.to[0]).weighed_by(&self.graph, self.from);
        search.maximise(&problem).map(|best| best.map(|best| best.solution))
    }

    /// Whether `route` leads from the one vertex to the other along edges, and visits none twice.
    pub fn is_route(&self, route: &[usize]) -> bool {
        network::is_route(self, route)
    }
}

impl RouteNetwork for Journey {
    fn places(&self) -> usize {
        self.graph.vertices().len()
    }

    fn start(&self) -> usize {
        self.from
    }

    fn goals(&self) -> &[usize] {
        &self.to
    }

    fn successors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbours(vertex)
    }

    fn predecessors(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.reversed.neighbours(vertex)
    }

    fn diagram(&self, route: &[usize]) -> Option<Diagram> {
        let vertex = |vertex: usize| {
            (self.graph.name(vertex).to_owned(), network::spot(self, vertex, route.contains(&vertex)))
        };
        (self.places() <= Diagram::MAX_VERTICES)
            .then(|| Diagram::graph(self.graph.vertices().map(vertex), self.graph.arcs()))
    }

    fn label(&self, _from: usize, to: usize) -> String {
        self.graph.name(to).to_owned()
    }

    fn picture(&self, _route: &[usize]) -> Option<String> {
        None
    }
}

impl Instance for Journey {
    type Solution = Vec<usize>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        search::one_route(self, run, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, search::root(self), listener)
    }

    fn divide_count(&self, _run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        Ok(search::divide(self))
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        ("paths through a graph".to_owned(), network::digest(self))
    }
}
