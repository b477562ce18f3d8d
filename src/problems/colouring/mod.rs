//! Graph colouring: give each vertex a colour that none of its neighbours has. Colours count from 0 here.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::graph::Graph;
//! use backtrail::problems::colouring::{Colouring, chromatic_number};
//!
//! let pentagon = Graph::from_edges(5, (0..5).map(|vertex| (vertex, (vertex + 1) % 5)));
//! assert_eq!(Search::new().count(&Colouring::new(&pentagon, 3)?).answer()?, 30);
//! assert_eq!(chromatic_number(&pentagon, &Search::new())?.answer()?.at_most, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chromatic;
mod greedy;
mod model;
mod reduce;
mod write;

use std::sync::Arc;

pub use chromatic::{Bounds, chromatic_number};
use model::Model;
pub use model::Propagation;
pub use write::{to_dot, to_lines};

use crate::bits::{BitSet, Wide};
use crate::engine::{Count, Digest, Instance, Outcome, Request, Run};
use crate::graph::Graph;

/// The most colours that a search can use.
pub const MAX_COLOURS: usize = 1024;

/// More colours were asked for, or needed, than [`MAX_COLOURS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} colours are too many to search: the limit is {MAX_COLOURS}")]
pub struct TooManyColours(usize);

/// The question of colouring a graph with some of `k` distinct colours. A solution is each vertex's colour.
#[derive(Clone, Debug)]
pub struct Colouring {
    graph: Arc<Graph>,
    colours: usize,
    propagation: Option<Propagation>,
}

impl Colouring {
    /// The question for this graph, whose edges count in both directions.
    ///
    /// # Errors
    ///
    /// If `colours` is past [`MAX_COLOURS`].
    pub fn new(graph: &Graph, colours: usize) -> Result<Self, TooManyColours> {
        if colours > MAX_COLOURS {
            return Err(TooManyColours(colours));
        }
        Ok(Self { graph: Arc::new(graph.undirected()), colours, propagation: None })
    }

    /// Searches the graph as it is with this much propagation, instead of simplifying it first.
    #[must_use]
    pub fn propagation(self, propagation: Propagation) -> Self {
        Self { propagation: Some(propagation), ..self }
    }

    fn serve_with<D: BitSet>(
        &self,
        run: &Run,
        request: Request<'_, Vec<usize>>,
        quota: Option<u64>,
    ) -> Outcome<Count> {
        let simplifies = run.settings.simplifies() && self.propagation.is_none();
        match request {
            Request::One(goal, slot) if simplifies => {
                run.deliver(reduce::find::<D>(self, goal, quota, run), slot)
            }
            _ if simplifies && request.is_for_a_count() => match reduce::parts::<D>(self, run) {
                Ok((parts, factor)) => run.serve_product(&parts, factor, request),
                Err(stop) => run.finish(Count::ZERO, Some(stop)),
            },
            _ => Model::<D>::new(Arc::clone(&self.graph), self.colours, self.propagation.unwrap_or_default())
                .serve(run, request),
        }
    }

    /// Serves a request with the narrowest domain type. A `quota` bounds each search for one solution.
    fn serve_within(
        &self,
        run: &Run,
        request: Request<'_, Vec<usize>>,
        quota: Option<u64>,
    ) -> Outcome<Count> {
        match self.colours {
            ..=16 => self.serve_with::<u16>(run, request, quota),
            17..=128 => self.serve_with::<u128>(run, request, quota),
            _ => self.serve_with::<Wide<16>>(run, request, quota),
        }
    }
}

impl Instance for Colouring {
    type Solution = Vec<usize>;

    fn serve(&self, run: &Run, request: Request<'_, Vec<usize>>) -> Outcome<Count> {
        self.serve_within(run, request, None)
    }

    fn identity(&self) -> (String, Digest) {
        let digest = Digest::default().with_text(self.propagation.map_or("", Propagation::name));
        let add =
            |digest: Digest, vertex| digest.with_all(self.graph.neighbours(vertex).map(|other| other as u64));
        (format!("a graph in {} colours", self.colours), self.graph.vertices().fold(digest, add))
    }
}

/// Whether `colours` gives every vertex one of `k` colours, and the ends of every edge different ones.
pub fn is_proper(graph: &Graph, colours: &[usize], k: usize) -> bool {
    colours.len() == graph.vertices().len()
        && graph.vertices().all(|vertex| {
            colours[vertex] < k && graph.neighbours(vertex).all(|other| colours[other] != colours[vertex])
        })
}
