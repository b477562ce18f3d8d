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

mod attempt;
mod cached;
mod chromatic;
mod clique;
mod clique_search;
mod greedy;
mod model;
mod reduce;
mod rules;
mod tabu;
mod tournament;
mod write;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Learning, Listener, Outcome, Run, Solvable, Stop,
    Switch, Term, find, list,
};
pub use chromatic::{Bounds, chromatic_number, chromatic_number_with};
pub use model::Propagation;
#[doc(hidden)]
pub use write::{to_csv_rows, to_dot, to_lines};

use self::attempt::ColouringAttempt;
use self::rules::ColouringRules;
use crate::graph::Graph;

/// The most colours that a search can use.
const MAX_COLOURS: usize = 1024;

/// More colours were asked for, or needed, than 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} colours are too many to search: the limit is {MAX_COLOURS}")]
pub struct TooManyColours(usize);

/// The question of colouring a graph with some of `k` distinct colours. A solution is each vertex's colour.
#[derive(Clone, Debug)]
pub struct Colouring {
    graph: Graph,
    colours: usize,
    propagation: Option<Propagation>,
}

impl Colouring {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[
        Ability::Backtrack,
        Ability::Degrees,
        Ability::Learn,
        Ability::Cache,
        Ability::Reduce,
        Ability::RandomStart,
    ];

    /// The question for this graph, whose edges count in both directions.
    ///
    /// # Errors
    ///
    /// If `colours` is past 1024.
    pub fn new(graph: &Graph, colours: usize) -> Result<Self, TooManyColours> {
        if colours > MAX_COLOURS {
            return Err(TooManyColours(colours));
        }
        Ok(Self { graph: graph.undirected(), colours, propagation: None })
    }

    /// Searches the graph as it is with this much propagation, instead of simplifying it first.
    #[must_use]
    pub fn propagation(self, propagation: Propagation) -> Self {
        Self { propagation: Some(propagation), ..self }
    }

    /// Whether the graph may be taken apart before it is searched.
    fn simplifies(&self, run: &Run) -> bool {
        run.simplifies() && self.propagation.is_none()
    }

    fn root(&self) -> Box<dyn Solvable<Vec<usize>>> {
        model::root(self.graph.clone(), self.colours, self.propagation.unwrap_or_default(), Vec::new())
    }
}

impl Instance for Colouring {
    type Solution = Vec<usize>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
        if run.is_observed() {
            if run.learning() == Switch::On {
                let rules =
                    ColouringRules { graph: self.graph.clone(), colours: self.colours, clique: Vec::new() };
                let learning = Learning::new(Box::new(rules), None, |colours| colours);
                if let Some(outcome) = learning.and_then(|learning| learning.in_view(run, &*self.root())) {
                    return outcome;
                }
            }
        } else if self.simplifies(run) || run.may_learn(self.propagation.is_some()) {
            let attempt = ColouringAttempt::new(&self.graph, self.colours, goal, &[], run);
            return run.finish_or_stop(attempt.and_then(|attempt| attempt.finish(run)));
        }
        find(run, self.root(), goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<usize>>) -> Outcome<Count> {
        list(run, self.root(), listener)
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        if self.simplifies(run) {
            reduce::divide(&self.graph, self.colours, run)
        } else {
            let shortcut =
                (run.caching() == Switch::On).then(|| cached::shortcut(self.graph.clone(), self.colours));
            Ok(Division::of(Term::new(self.root(), shortcut)))
        }
    }

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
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
