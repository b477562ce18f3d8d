//! Learning as a contender, and the race that any problem with rules gets.

use super::{Contender, Race, TreeCost, TreeSearch};
use crate::bits::Values;
use crate::contract::{Goal, Problem, Rules};
use crate::learn::{Journal, Team};
use crate::run::{Outcome, Run, Standing, Stop};
use crate::schedule::find;
use crate::tree::{Root, root_of};

/// The contender that learns from its dead ends.
pub struct Learning<'a, S> {
    team: Team<'a>,
    /// Makes a solution of each aspect's value.
    read: Box<dyn Fn(Vec<usize>) -> S + 'a>,
}

impl<'a, S> Learning<'a, S> {
    /// `None` if the rules have too many values to learn about.
    pub fn new(
        rules: Box<dyn Rules + 'a>,
        journal: Option<Journal<'a>>,
        read: impl Fn(Vec<usize>) -> S + 'a,
    ) -> Option<Self> {
        Some(Self { team: Team::new(rules, journal)?, read: Box::new(read) })
    }
}

impl<S> Learning<'_, S> {
    /// The outcome of learning alone, if the run has an observer to show it to. The `root` lends its labels and its diagram.
    pub fn in_view(&self, run: &Run, root: &dyn Root) -> Option<Outcome<Option<S>>> {
        let standing = run.tell(|observer| self.team.search_in_view(run, root.view(), observer))?;
        Some(run.finish_or_stop(standing.map(|standing| standing.map(&self.read).solution())))
    }
}

impl<S> Contender<S> for Learning<'_, S> {
    fn take_turn(
        &mut self,
        run: &Run,
        goal: Goal,
        steps: u64,
        is_favourite: bool,
    ) -> Result<Standing<S>, Stop> {
        // The others' turns are too short to wake the threads for.
        let run = if is_favourite { run } else { &run.on_one_thread() };
        Ok(self.team.search(run, goal, steps)?.map(&self.read))
    }

    fn steps(&self) -> u64 {
        self.team.steps()
    }

    fn shortest_turn(&self) -> u64 {
        if self.steps() == 0 { 1 + self.team.setup_steps() } else { 1 }
    }
}

/// One solution: by a race if the problem has rules and the run may learn, and else by plain search.
pub fn find_or_learn<P: Problem>(run: &Run, problem: &P, goal: Goal) -> Outcome<Option<P::Solution>> {
    let mut prepared = problem.clone();
    if !run.may_learn(false) || problem.rules().is_none() {
        return find(run, root_of(prepared), goal);
    }
    if !prepared.prepare(goal) {
        return if run.is_observed() {
            find(run, root_of(problem.clone()), goal)
        } else {
            run.finish(None, None)
        };
    }
    // Most problems look at each aspect to choose the next.
    let rules = prepared.rules();
    let aspects = rules.as_ref().map_or(0, |rules| rules.sizes().len());
    let cost = TreeCost { node_steps: 10 + 8 * aspects as u64, bytes: 256 * aspects };
    let tree = TreeSearch::prepared(Box::new(|| Some(root_of(prepared.clone()))), cost);
    let learning = rules.and_then(|rules| Learning::new(rules, None, |values| replay(&prepared, &values)));
    if run.is_observed() {
        let root = root_of(problem.clone());
        return learning
            .and_then(|learning| learning.in_view(run, &*root))
            .unwrap_or_else(|| find(run, root, goal));
    }
    run.finish_or_stop(Race::with_learning(vec![Box::new(tree)], learning, goal, run).finish(run))
}

/// Gives the problem the values that its rules allowed. It thus checks them, and puts them in its own words.
fn replay<P: Problem>(root: &P, values: &[usize]) -> P::Solution {
    let mut problem = root.clone();
    loop {
        let Some(aspect) = problem.open_aspects().next() else { return problem.solution() };
        let is_accepted = values.get(aspect).is_some_and(|&value| {
            problem.values(aspect).members().any(|left| left == value) && problem.assign(aspect, value)
        });
        assert!(
            is_accepted,
            "the rules allow the values {values:?}, but the problem refuses them at aspect {aspect}; \
             state every constraint in the rules, and each given as a nogood of one fact"
        );
    }
}
