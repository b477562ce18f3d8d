//! Hamiltonian paths and cycles: routes that visit every vertex once.

mod model;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Shortcut, Solvable, Stop, Term,
    find, list, root_of, try_to_find,
};

use self::model::TourModel;
use super::cached;
use super::wiring::Wiring;
use crate::graph::Graph;

/// The nodes that a search for one tour gets on one thread, with restarts, before all its threads share one search.
const RESTART_NODES: u64 = 200_000;

/// The question of visiting every vertex of a graph exactly once. A solution is the vertices in order, and that of
/// a cycle ends with its first vertex again.
///
/// In a graph from [`Graph::from_edges`], or a file with no one-way edge, a route and its reverse count as one. In one
/// from [`Graph::from_arcs`] they are two, even if each arc has its opposite.
///
/// ```
/// use backtrail::Search;
/// use backtrail::graph::Graph;
/// use backtrail::problems::route::Tour;
///
/// let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)]);
/// assert_eq!(Search::new().first(&Tour::cycle(&square)).answer()?, Some(vec![0, 1, 2, 3, 0]));
/// let paths = Tour::path(&square, None, None).expect("no vertex is named");
/// assert_eq!(Search::new().count(&paths).answer()?, 4);
/// # Ok::<(), backtrail::Stop>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tour {
    graph: Graph,
    /// The vertex to start at, and those to end at; `None` for any.
    first: Option<usize>,
    lasts: Option<Vec<usize>>,
    is_cycle: bool,
    /// What each vertex is reported as, in ascending order.
    places: Vec<usize>,
}

impl Tour {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] =
        &[Ability::Backtrack, Ability::Degrees, Ability::Cache, Ability::Reduce, Ability::RandomStart];

    /// Paths from one vertex to another, where `None` is any vertex. If the two are the same, and there are others,
    /// these are the cycles. `None` if the graph lacks one of them.
    pub fn path(graph: &Graph, from: Option<usize>, to: Option<usize>) -> Option<Self> {
        let is_cycle = from.is_some() && from == to && graph.vertices().len() > 1;
        let tour = Self { first: from, lasts: to.map(|to| vec![to]), is_cycle, ..Self::cycle(graph) };
        from.max(to).is_none_or(|highest| graph.vertices().contains(&highest)).then_some(tour)
    }

    /// Cycles. Each is counted once, and reported from vertex 0.
    pub fn cycle(graph: &Graph) -> Self {
        Self {
            graph: graph.clone(),
            first: None,
            lasts: None,
            is_cycle: true,
            places: graph.vertices().collect(),
        }
    }

    /// Paths from `first` to one of the `lasts`, or else cycles, whose vertices are reported as these `places`.
    pub(super) fn among(graph: Graph, places: Vec<usize>, first: usize, lasts: Option<Vec<usize>>) -> Self {
        Self { graph, first: Some(first), is_cycle: lasts.is_none(), lasts, places }
    }

    /// Whether `route` follows edges, visits every vertex once, and has the ends that were asked for.
    pub fn is_route(&self, route: &[usize]) -> bool {
        let vertices: Option<Vec<usize>> =
            route.iter().map(|place| self.places.binary_search(place).ok()).collect();
        let Some(route @ [first, ..]) = vertices.as_deref() else { return false };
        let (last, mut visited) = (route[route.len() - 1], route[usize::from(self.is_cycle)..].to_vec());
        visited.sort_unstable();
        let retraces_an_edge = self.graph.is_undirected() && visited.len() == 2;
        visited.into_iter().eq(self.graph.vertices())
            && route.windows(2).all(|step| self.graph.has_edge(step[0], step[1]))
            && self.first.is_none_or(|wanted| wanted == *first)
            && self.lasts.as_ref().is_none_or(|lasts| lasts.contains(&last))
            && (!self.is_cycle || *first == last && !retraces_an_edge)
    }

    /// An end that may be one of several vertices is wired to a further vertex, the *hub*. If both are free, the
    /// hub closes a cycle.
    fn wiring(&self) -> Wiring {
        let (hub, all) = (self.graph.vertices().len(), self.graph.vertices());
        // A lone vertex needs two edges to the hub.
        let is_directed = !self.graph.is_undirected() || hub == 1;
        let arcs = self.graph.arcs().filter(|(from, to)| is_directed || from < to);
        let mut edges: Vec<[usize; 2]> = arcs.map(|(from, to)| [from, to]).collect();
        let (to_hub, from_hub) = (|last: usize| [last, hub], |first: usize| [hub, first]);
        let ends = match (self.first, self.lasts.as_deref()) {
            _ if self.is_cycle => None,
            (Some(first), Some(&[last])) if first != last => Some([first, last]),
            (Some(first), lasts) => {
                edges.extend(lasts.map_or(all.collect(), <[_]>::to_vec).into_iter().map(to_hub));
                Some([first, hub])
            }
            (None, Some(lasts)) => {
                edges.extend(all.map(from_hub));
                Some([hub, lasts[0]])
            }
            (None, None) => {
                edges.extend(all.clone().map(to_hub).chain(all.filter(|_| is_directed).map(from_hub)));
                None
            }
        };
        let vertices = hub + usize::from(edges.last().is_some_and(|edge| edge.contains(&hub)));
        if let Some([start, goal]) = ends.filter(|_| is_directed) {
            edges.retain(|&[from, to]| to != start && from != goal);
        }
        Wiring { vertices, edges, is_directed, ends, visits_all: true }
    }

    fn root(&self) -> Box<dyn Solvable<Vec<usize>> + '_> {
        root_of(TourModel::new(self, self.wiring()))
    }

    /// The route that these edges of the `wiring` make.
    fn follow(&self, wiring: &Wiring, edges: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
        let mut nexts = vec![Vec::new(); wiring.vertices];
        for [from, to] in edges {
            nexts[from].push(to);
            if !wiring.is_directed {
                nexts[to].push(from);
            }
        }
        let on_a_cycle = if self.is_cycle { self.first.unwrap_or(0) } else { wiring.vertices - 1 };
        let mut route = vec![wiring.ends.map_or(on_a_cycle, |[start, _]| start)];
        while route.len() < wiring.vertices {
            let before = route.len().checked_sub(2).map(|place| route[place]);
            let onward = nexts[route[route.len() - 1]].iter().copied().filter(|&next| Some(next) != before);
            route.push(onward.min().expect("the edges form one route"));
        }
        if self.is_cycle {
            route.push(route[0]);
        }
        route.into_iter().filter_map(|vertex| self.places.get(vertex).copied()).collect()
    }
}

impl Instance for Tour {
    type Solution = Vec<usize>;

    /// One bad early choice can cost hours, so restarts get a fixed number of nodes first.
    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        let attempt = run.simplifies().then(|| try_to_find(run, self.root(), goal, RESTART_NODES));
        attempt.filter(Outcome::is_complete).unwrap_or_else(|| find(run, self.root(), goal))
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, self.root(), listener)
    }

    fn divide_count(&self, _run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        let wiring = self.wiring();
        let (node_steps, setup_steps) =
            (10 + wiring.edges.len() as u64, 100_000 + 400 * wiring.edges.len() as u64);
        let start = Box::new(move |run: &Run, room| cached::start(&wiring, run, room));
        Ok(Division::of(Term::Either(self.root(), Shortcut { node_steps, setup_steps, start })))
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        let Wiring { vertices, edges, is_directed, ends, .. } = self.wiring();
        let words = |pairs: &[[usize; 2]]| {
            pairs.as_flattened().iter().map(|&vertex| vertex as u64).collect::<Vec<_>>()
        };
        let digest = Digest::default().with_all(words(&edges)).with_all(words(ends.as_slice()));
        let name = if self.is_cycle { "Hamiltonian cycles" } else { "Hamiltonian paths" };
        (name.to_owned(), digest.with(vertices as u64).with(is_directed.into()))
    }
}
