//! The chromatic number, by closing in on it from both sides.

use backtrail_engine::{Goal, Instance, Outcome, Pulse, Run, Search, Standing, Stop};

use super::attempt::ColouringAttempt;
use super::clique_search::CliqueSearch;
use super::{Colouring, MAX_COLOURS, TooManyColours, greedy};
use crate::graph::Graph;

/// The steps that the search for a clique gets before any colouring is tried.
const CLIQUE_HEAD_START: u64 = 3_000_000;
/// After that, it gets one step for this many of each of the other searches.
const CLIQUE_HANDICAP: u64 = 4;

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
/// If that takes a search with more than 1024 colours.
pub fn chromatic_number(graph: &Graph, search: &Search) -> Result<Outcome<Bounds>, TooManyColours> {
    chromatic_number_with(graph, search, |_| {})
}

/// [`chromatic_number`], which shows `report` the first bounds, and then each move of one.
///
/// # Errors
///
/// As for [`chromatic_number`].
pub fn chromatic_number_with(
    graph: &Graph,
    search: &Search,
    mut report: impl FnMut(&Bounds),
) -> Result<Outcome<Bounds>, TooManyColours> {
    let (graph, run) = (graph.undirected(), &Run::start(search));
    let vertices = graph.vertices();
    let at_least = vertices.len().min(1) + usize::from(graph.arcs().next().is_some());
    let bounds = Bounds { at_least, at_most: vertices.len(), colouring: vertices.collect() };
    let mut search = BoundSearch { graph, run, bounds, clique: Vec::new(), report: &mut report };
    if let Err(stop) = search.guess() {
        return Ok(run.finish(search.bounds, Some(stop)));
    }
    if search.is_open() && search.bounds.at_most > MAX_COLOURS {
        return Err(TooManyColours(search.bounds.at_most));
    }
    (search.report)(&search.bounds);
    let stop = if run.simplifies() { search.close() } else { search.close_as_told() }.err();
    Ok(run.finish(search.bounds, stop))
}

/// The search for a chromatic number.
struct BoundSearch<'a> {
    graph: Graph,
    run: &'a Run,
    bounds: Bounds,
    /// The clique that colourings start from.
    clique: Vec<usize>,
    report: &'a mut dyn FnMut(&Bounds),
}

/// The attempts on one of the bounds.
#[derive(Default)]
struct Attempts {
    attempt: Option<ColouringAttempt>,
    steps: u64,
}

impl BoundSearch<'_> {
    fn is_open(&self) -> bool {
        self.bounds.at_least < self.bounds.at_most
    }

    /// Sets both bounds without a search. The quickest way comes first, in case the run is stopped.
    fn guess(&mut self) -> Result<(), Stop> {
        let pulse = &mut Pulse::new(self.run);
        let mut hasty = vec![greedy::UNCOLOURED; self.graph.vertices().len()];
        greedy::colour_in_turn(&self.graph, &mut hasty, self.graph.vertices(), pulse)?;
        self.bounds.keep(hasty);
        self.bounds.keep(greedy::colouring(&self.graph, pulse)?);
        self.clique = greedy::clique(&self.graph, pulse)?;
        self.bounds.at_least = self.clique.len();
        Ok(())
    }

    fn raise(&mut self, at_least: usize) {
        if at_least > self.bounds.at_least {
            self.bounds.at_least = at_least;
            (self.report)(&self.bounds);
        }
    }

    fn lower(&mut self, colouring: Vec<usize>) {
        let before = self.bounds.at_most;
        self.bounds.keep(colouring);
        if self.bounds.at_most < before {
            (self.report)(&self.bounds);
        }
    }

    /// Lets three searches take turns: for one colour fewer than the best colouring has, for as few as the lower
    /// bound allows, and for a larger clique.
    fn close(&mut self) -> Result<(), Stop> {
        if !self.is_open() {
            return Ok(());
        }
        let mut cliques = self.start_clique_search()?;
        let [mut above, mut below] = [Attempts::default(), Attempts::default()];
        let mut is_by_luck = false;
        while self.is_open() {
            let Bounds { at_least, at_most, .. } = self.bounds;
            if at_least + 1 == at_most && below.attempt.as_ref().is_some_and(|attempt| attempt.k == at_least)
            {
                above.attempt = below.attempt.take();
            }
            if !cliques.is_over() && cliques.steps * CLIQUE_HANDICAP < above.steps {
                self.raise(cliques.round(self.run)?.map_or(0, |clique| clique.len()));
                continue;
            }
            let is_from_below = at_least + 1 < at_most && below.steps < above.steps;
            let (side, k) = if is_from_below { (&mut below, at_least) } else { (&mut above, at_most - 1) };
            match self.push(side, k)? {
                Standing::Solved(colouring) => {
                    self.lower(colouring);
                    is_by_luck = self.bounds.at_most < k;
                }
                Standing::Refuted => self.raise(k + 1),
                Standing::Open => {}
            }
        }
        // Which attempts were made hangs on how soon the threads refuted others. The colouring must not.
        // The number is proved by now, so a stop only leaves the colouring as it is.
        if is_by_luck
            && let Ok(Some(colouring)) =
                self.attempt(self.bounds.at_most).and_then(|last| last.finish(self.run))
        {
            self.lower(colouring);
        }
        Ok(())
    }

    /// Starts the search for a larger clique. What it finds this early is what all colourings start from.
    fn start_clique_search(&mut self) -> Result<CliqueSearch, Stop> {
        let mut cliques = CliqueSearch::beyond(self.clique.len(), &self.graph, self.run)?;
        while self.is_open() && !cliques.is_over() && cliques.steps < CLIQUE_HEAD_START {
            if let Some(clique) = cliques.round(self.run)? {
                self.raise(clique.len());
                self.clique = clique;
            }
        }
        cliques.steps = 0;
        Ok(cliques)
    }

    fn attempt(&self, k: usize) -> Result<ColouringAttempt, Stop> {
        ColouringAttempt::new(&self.graph, k, Goal::First, &self.clique, self.run)
    }

    /// Gives a side's attempt on `k` colours one more round.
    fn push(&self, side: &mut Attempts, k: usize) -> Result<Standing<Vec<usize>>, Stop> {
        let mut attempt =
            side.attempt.take().filter(|attempt| attempt.k == k).map_or_else(|| self.attempt(k), Ok)?;
        let (before, standing) = (attempt.steps, attempt.round(self.run)?);
        side.steps += attempt.steps - before;
        side.attempt = matches!(standing, Standing::Open).then_some(attempt);
        Ok(standing)
    }

    /// For a user who chose the heuristics, and expects just the searches and the colouring that they lead to.
    fn close_as_told(&mut self) -> Result<(), Stop> {
        // The fewer the colours, the harder they propagate, so the searches come from below.
        while self.bounds.at_least <= MAX_COLOURS {
            let question =
                Colouring { graph: self.graph.clone(), colours: self.bounds.at_least, propagation: None };
            match question.find_solution(self.run, Goal::First).answer()? {
                Some(colouring) => {
                    self.lower(colouring);
                    break;
                }
                None => self.raise(question.colours + 1),
            }
        }
        Ok(())
    }
}

impl Bounds {
    /// Takes a colouring, whose colours are renumbered if it skips any.
    fn keep(&mut self, mut colouring: Vec<usize>) {
        let mut used = colouring.clone();
        used.sort_unstable();
        used.dedup();
        colouring.iter_mut().for_each(|colour| *colour = used.partition_point(|other| other < colour));
        (self.at_most, self.colouring) = (used.len(), colouring);
    }
}
