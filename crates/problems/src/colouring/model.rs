//! Colouring as a [`Problem`]: each vertex takes a colour.

use backtrail_engine::bits::{BitSet, Trail, Wide};
use backtrail_engine::{Count, Diagram, Goal, Problem, Solvable, Spot, TreeCost, root_of};

use super::tournament::Tournament;
use crate::graph::Graph;

/// From this many vertices on, a search for one colouring does not look at them all to choose the next.
const MANY_VERTICES: usize = 2000;

/// How much colouring deduces after each choice. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Propagation {
    /// A colour is only checked against the neighbours once it is tried.
    None,
    /// A colour leaves the neighbours' domains, and an empty domain is a dead end.
    Forward,
    /// A vertex with one colour left takes it.
    #[default]
    Singletons,
}

impl Propagation {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::None, Self::Forward, Self::Singletons];

    /// The name that `--propagate` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Forward => "forward",
            Self::Singletons => "singletons",
        }
    }
}

/// A vertex's state: its colour, or the colours that it has left.
#[derive(Clone, Copy, Debug)]
struct VertexState<D> {
    domain: D,
    is_coloured: bool,
}

#[derive(Clone, Debug)]
struct ColouringModel<D> {
    graph: Graph,
    colours: usize,
    propagation: Propagation,
    vertices: Trail<VertexState<D>>,
    /// Colours `0..used` are in use, and the rest are interchangeable; one entry for each level.
    used: Vec<usize>,
    breaks_symmetry: bool,
    /// Vertices that take the first colours before the search starts.
    clique: Vec<usize>,
    forced: Vec<usize>,
    wiped_out: Option<usize>,
    tournament: Option<Tournament>,
}

/// The colourings of `graph`. The vertices of `clique` take the first colours, so with any there, it cannot list all.
pub(super) fn root(
    graph: Graph,
    colours: usize,
    propagation: Propagation,
    clique: Vec<usize>,
) -> Box<dyn Solvable<Vec<usize>>> {
    // The narrowest set that holds the colours.
    match colours {
        ..=16 => root_of(ColouringModel::<u16>::new(graph, colours, propagation, clique)),
        17..=128 => root_of(ColouringModel::<u128>::new(graph, colours, propagation, clique)),
        _ => root_of(ColouringModel::<Wide<16>>::new(graph, colours, propagation, clique)),
    }
}

/// What it takes to look for one colouring. A node looks at the neighbours of a few vertices, and perhaps at all.
pub(super) fn cost(graph: &Graph, colours: usize) -> TreeCost {
    let vertices = graph.vertices().len();
    let degree = graph.vertices().map(|vertex| graph.degree(vertex)).sum::<usize>() / vertices.max(1);
    let looks = if vertices < MANY_VERTICES { vertices / 2 + 3 * degree } else { 20 * degree };
    TreeCost {
        node_steps: (10 + looks * (1 + colours / 64)) as u64,
        bytes: vertices * (1 + degree.min(colours)) * (32 + colours / 8),
    }
}

impl<D: BitSet> VertexState<D> {
    /// How many colours it has left; `None` if it is coloured.
    fn left(self) -> Option<usize> {
        (!self.is_coloured).then(|| self.domain.size())
    }
}

impl<D: BitSet> ColouringModel<D> {
    fn new(graph: Graph, colours: usize, propagation: Propagation, clique: Vec<usize>) -> Self {
        let uncoloured = VertexState { domain: D::below(colours), is_coloured: false };
        Self {
            vertices: Trail::new(vec![uncoloured; graph.vertices().len()]),
            graph,
            colours,
            propagation,
            used: vec![0],
            breaks_symmetry: false,
            clique,
            forced: Vec::new(),
            wiped_out: None,
            tournament: None,
        }
    }

    fn used(&self) -> usize {
        self.used[self.used.len() - 1]
    }

    /// Colours a vertex, and all that this forces.
    #[inline(always)]
    fn colour(&mut self, vertex: usize, colour: usize) -> bool {
        let mut next = Some((vertex, colour));
        self.forced.clear();
        while let Some((vertex, colour)) = next {
            self.wiped_out = Some(vertex);
            if !self.vertices[vertex].domain.has(colour) {
                return false;
            }
            self.vertices.set(vertex, VertexState { domain: D::single(colour), is_coloured: true });
            let level = self.used.len() - 1;
            self.used[level] = self.used[level].max(colour + 1);
            for neighbour in self.graph.neighbours(vertex) {
                if self.vertices[neighbour].domain.has(colour) {
                    let domain = self.vertices[neighbour].domain.without(colour);
                    self.vertices.set(neighbour, VertexState { domain, is_coloured: false });
                    match domain.size() {
                        0 if self.propagation > Propagation::None => {
                            self.wiped_out = Some(neighbour);
                            return false;
                        }
                        1 if self.propagation > Propagation::Forward => self.forced.push(neighbour),
                        _ => {}
                    }
                }
            }
            next = self.forced.pop().and_then(|vertex| Some((vertex, self.vertices[vertex].domain.least()?)));
        }
        true
    }

    #[cold]
    fn replay_the_tournament(&mut self) {
        let Some(tournament) = &mut self.tournament else { return };
        tournament.keys.save();
        for vertex in self.vertices.changed() {
            tournament.update(&self.graph, vertex, self.vertices[vertex].left());
        }
    }

    /// How many colours a vertex could take from its neighbours, those with few left counting most.
    #[inline(always)]
    fn pressure(&self, vertex: usize, fewest: usize) -> usize {
        let domain = self.vertices[vertex].domain;
        let threat = |neighbour: usize| {
            let other = self.vertices[neighbour].domain;
            (other & domain).size() * if other.size() == fewest { 4 } else { 1 }
        };
        self.graph.neighbours(vertex).map(threat).sum()
    }
}

impl<D: BitSet> Problem for ColouringModel<D> {
    type Values = D;
    type Solution = Vec<usize>;

    #[inline]
    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.graph.vertices().filter(|&vertex| !self.vertices[vertex].is_coloured)
    }

    #[inline]
    fn values(&self, vertex: usize) -> D {
        let distinct =
            D::below(if self.breaks_symmetry { self.colours.min(self.used() + 1) } else { self.colours });
        if self.propagation == Propagation::None { distinct } else { distinct & self.vertices[vertex].domain }
    }

    #[inline(always)]
    fn assign(&mut self, vertex: usize, colour: usize) -> bool {
        self.vertices.save();
        self.used.push(self.used());
        let is_alive = self.colour(vertex, colour);
        if self.tournament.is_some() {
            self.replay_the_tournament();
        }
        is_alive
    }

    #[inline]
    fn undo(&mut self, _vertex: usize, _colour: usize) {
        self.vertices.restore();
        self.used.pop();
        if let Some(tournament) = &mut self.tournament {
            tournament.keys.restore();
        }
    }

    fn solution(&self) -> Vec<usize> {
        self.vertices.iter().filter_map(|vertex| vertex.domain.least()).collect()
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        self.breaks_symmetry = goal != Goal::All;
        let clique = std::mem::take(&mut self.clique);
        let is_alive = clique.len() <= self.colours
            && clique.into_iter().enumerate().all(|(colour, vertex)| self.colour(vertex, colour));
        // A stored count depends on which vertex is chosen, so counts keep to the one way.
        if goal.wants_one() && self.vertices.len() >= MANY_VERTICES {
            self.tournament = Some(Tournament::new(&self.graph, |vertex| self.vertices[vertex].left()));
        }
        is_alive
    }

    /// Saturation order: the fewest colours left, and of those the vertex that constrains the rest most.
    #[inline(always)]
    fn most_constrained(&self) -> Option<usize> {
        if self.propagation == Propagation::None {
            return self.open_aspects().next();
        }
        if let Some(tournament) = &self.tournament {
            return tournament.winner();
        }
        let size =
            |vertex: &VertexState<D>| if vertex.is_coloured { usize::MAX } else { vertex.domain.size() };
        let fewest = self.vertices.iter().map(size).min().filter(|&fewest| fewest < usize::MAX)?;
        let mut best = (0, None);
        for (index, vertex) in self.vertices.iter().enumerate() {
            if size(vertex) == fewest
                && let pressure = 1 + self.pressure(index, fewest)
                && pressure > best.0
            {
                best = (pressure, Some(index));
            }
        }
        best.1
    }

    /// The ways to choose the colours that stand in for the first `used`.
    fn weight(&self) -> Count {
        (0..self.used()).map(|taken| Count::from((self.colours - taken) as u64)).product()
    }

    fn value_cost(&mut self, vertex: usize, colour: usize) -> u64 {
        self.graph.neighbours(vertex).filter(|&other| self.vertices[other].domain.has(colour)).count() as u64
    }

    fn degree(&self, vertex: usize) -> Option<usize> {
        Some(self.graph.neighbours(vertex).filter(|&other| !self.vertices[other].is_coloured).count())
    }

    fn culprit(&self) -> Option<usize> {
        self.wiped_out
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        let coloured = self.vertices.iter().enumerate().filter(|(_, vertex)| vertex.is_coloured);
        coloured.map(|(number, vertex)| Some((number, vertex.domain.least()?))).collect()
    }

    fn diagram(&self) -> Option<Diagram> {
        let vertices =
            self.graph.vertices().map(|vertex| (self.graph.name(vertex).to_owned(), Spot::Aspect(vertex)));
        (vertices.len() <= Diagram::MAX_VERTICES)
            .then(|| Diagram::graph(vertices, self.graph.arcs().filter(|(a, b)| a < b)))
    }

    /// The colours that are not in use stand in for each other, but a vertex has them all.
    fn values_to_show(&self, vertex: usize) -> D {
        self.vertices[vertex].domain
    }

    fn label(&self, vertex: usize, colour: usize) -> String {
        format!("{}={}", self.graph.name(vertex), colour + 1)
    }
}
