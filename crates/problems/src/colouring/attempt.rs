//! The search for one colouring with `k` colours, a component at a time. It can pause.

use backtrail_engine::{Contender, Goal, Learning, Pulse, Race, Run, Standing, Stop, TreeSearch};

use super::greedy::{self, UNCOLOURED};
use super::model::{self, Propagation};
use super::reduce::{Peeled, peel};
use super::rules::ColouringRules;
use super::tabu::Tabu;
use crate::graph::Graph;

pub(super) struct ColouringAttempt {
    graph: Graph,
    pub k: usize,
    goal: Goal,
    /// A large clique of the graph, if one is known.
    clique: Vec<usize>,
    /// The vertices that can wait until the rest is done, and the components still to colour, the next last.
    rest: Peeled,
    colours: Vec<usize>,
    /// The race for the next component.
    race: Option<Race<'static, Vec<usize>>>,
    /// The work so far.
    pub steps: u64,
}

impl ColouringAttempt {
    pub(super) fn new(
        graph: &Graph,
        k: usize,
        goal: Goal,
        clique: &[usize],
        run: &Run,
    ) -> Result<Self, Stop> {
        let mut rest = peel(graph, &mut Pulse::new(run), &|_, degree, _| degree < k)?;
        rest.components.reverse();
        let colours = vec![UNCOLOURED; graph.vertices().len()];
        Ok(Self {
            graph: graph.clone(),
            k,
            goal,
            clique: clique.to_vec(),
            rest,
            colours,
            race: None,
            steps: 0,
        })
    }

    pub(super) fn finish(mut self, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        Standing::wait_for(|| self.round(run))
    }

    /// Goes on until a component needs more than one round of its race.
    pub(super) fn round(&mut self, run: &Run) -> Result<Standing<Vec<usize>>, Stop> {
        let pulse = &mut Pulse::new(run);
        while !self.rest.components.is_empty() {
            let standing = match &mut self.race {
                Some(race) => {
                    let (before, standing) = (race.steps(), race.round(run)?);
                    self.steps += race.steps() - before;
                    standing
                }
                None => self.start_component(run, pulse)?,
            };
            let Standing::Solved(found) = standing else { return Ok(standing) };
            self.race = None;
            let vertices = self.rest.components.pop().expect("the loop has a component");
            vertices.into_iter().zip(found).for_each(|(vertex, colour)| self.colours[vertex] = colour);
        }
        let peeled = self.rest.removed.iter().rev().map(|&(vertex, _)| vertex);
        greedy::colour_in_turn(&self.graph, &mut self.colours, peeled, pulse)?;
        Ok(Standing::Solved(std::mem::take(&mut self.colours)))
    }

    /// Settles the next component at once if that is easy, and else sets up its race.
    fn start_component(&mut self, run: &Run, pulse: &mut Pulse<'_>) -> Result<Standing<Vec<usize>>, Stop> {
        run.check()?;
        let (vertices, k) = (&self.rest.components[self.rest.components.len() - 1], self.k);
        let part = self.graph.induced(vertices, pulse)?;
        self.steps += part.vertices().map(|vertex| 10 + 2 * part.degree(vertex) as u64).sum::<u64>();
        let first_try = greedy::colouring(&part, pulse)?;
        if first_try.iter().all(|&colour| colour < k) {
            return Ok(Standing::Solved(first_try));
        }
        let known: Option<Vec<usize>> =
            self.clique.iter().map(|member| vertices.binary_search(member).ok()).collect();
        let clique = match known.filter(|clique| !clique.is_empty()) {
            Some(clique) => clique,
            None => greedy::clique(&part, pulse)?,
        };
        if clique.len() > k {
            return Ok(Standing::Refuted);
        }
        let rules = ColouringRules { graph: part.clone(), colours: k, clique: clique.clone() };
        let tabu = Tabu::new(part.clone(), k, first_try, run.heuristics().seed);
        let cost = model::cost(&part, k);
        let root = move || model::root(part, k, Propagation::default(), clique);
        let mut others: Vec<Box<dyn Contender<Vec<usize>>>> =
            vec![Box::new(TreeSearch::new(root, self.goal, cost))];
        others.extend(tabu.map(|tabu| Box::new(tabu) as _));
        let learning = Learning::new(Box::new(rules), None, |colours| colours);
        self.race = Some(Race::with_learning(others, learning, self.goal, run));
        Ok(Standing::Open)
    }
}
