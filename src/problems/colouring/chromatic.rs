//! The chromatic number, by closing in on it from both sides.

use super::reduce::{self, RESTART_NODES};
use super::{Colouring, MAX_COLOURS, TooManyColours, greedy};
use crate::engine::{Goal, Instance, Outcome, Pulse, Run, Search, Stop};
use crate::graph::Graph;

/// What is known about a chromatic number. After a complete search, the two bounds are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// Fewer colours than this are proved not to be enough.
    pub at_least: usize,
    /// The number of colours that `colouring` uses.
    pub at_most: usize,
    /// The best colouring found.
    pub colouring: Vec<usize>,
}

/// Finds the fewest colours that `graph` needs, with a colouring that has that many.
///
/// # Errors
///
/// If that takes a search with more than [`MAX_COLOURS`].
pub fn chromatic_number(graph: &Graph, search: &Search) -> Result<Outcome<Bounds>, TooManyColours> {
    let run = Run::start(search);
    let graph = graph.undirected();
    let vertices = graph.vertices();
    let mut bounds =
        Bounds { at_least: vertices.len().min(1), at_most: vertices.len(), colouring: vertices.collect() };
    if let Err(stop) = bounds.guess(&graph, &mut Pulse::new(&run)) {
        return Ok(run.finish(bounds, Some(stop)));
    }
    if bounds.at_least < bounds.at_most && bounds.at_most > MAX_COLOURS {
        return Err(TooManyColours(bounds.at_most));
    }
    let stop = bounds.close(&graph, &run).err();
    Ok(run.finish(bounds, stop))
}

fn colours_in(colouring: &[usize]) -> usize {
    colouring.iter().max().map_or(0, |last| last + 1)
}

impl Bounds {
    /// Sets both bounds without a search. The quickest way comes first, in case the run is stopped.
    fn guess(&mut self, graph: &Graph, pulse: &mut Pulse<'_>) -> Result<(), Stop> {
        self.keep(greedy::hasty_colouring(graph, pulse)?);
        self.keep(greedy::colouring(graph, pulse)?);
        self.at_least = greedy::clique(graph, pulse)?.len();
        Ok(())
    }

    fn keep(&mut self, colouring: Vec<usize>) {
        (self.at_most, self.colouring) = (colours_in(&colouring), colouring);
    }

    fn close(&mut self, graph: &Graph, run: &Run) -> Result<(), Stop> {
        // Short attempts from above come first, so that a run that is stopped early has a good colouring.
        while run.simplifies() && self.at_least < self.at_most {
            if self.decide(graph, self.at_most - 1, Some(RESTART_NODES), run).is_err() {
                break;
            }
        }
        // The fewer the colours, the harder they propagate, so complete searches come from below.
        while self.at_least < self.at_most {
            self.decide(graph, self.at_least, None, run)?;
        }
        // A user who chose the heuristics expects the colouring that they lead to.
        if !run.simplifies() && self.at_most <= MAX_COLOURS {
            self.decide(graph, self.at_most, None, run)?;
        }
        Ok(())
    }

    /// Moves one bound, by finding out whether this many colours are enough.
    fn decide(&mut self, graph: &Graph, colours: usize, quota: Option<u64>, run: &Run) -> Result<(), Stop> {
        let found = match quota {
            Some(_) => reduce::find_colouring(graph, colours, Goal::First, quota, run)?,
            None => {
                let question = Colouring { graph: graph.clone(), colours, propagation: None };
                question.find_solution(run, Goal::First).answer()?
            }
        };
        match found {
            Some(colouring) => self.keep(colouring),
            None => self.at_least = colours + 1,
        }
        Ok(())
    }
}
