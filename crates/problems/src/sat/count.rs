//! What the count of a formula is made of.

use std::borrow::Cow;

use backtrail_engine::{Count, Division, Pulse, Run, Shortcut, Stop, Switch, Term, by_nogoods, sweep};

use super::clauses::Clauses;
use super::sweep::OpenClauses;
use super::{Cnf, variable};
use crate::graph::Graph;

impl Cnf {
    /// The count of its models. The `names` are as for [`root`](Self::root).
    pub(super) fn divide<'a>(&self, names: Option<&'a [String]>, run: &Run) -> Result<Division<'a>, Stop> {
        if self.shown.is_some() {
            return Ok(Division::of(Term::Cached(self.clone().into_shortcut())));
        }
        if !run.simplifies() || self.propagation.is_some() {
            let shortcut = (run.caching() == Switch::On).then(|| self.clone().into_shortcut());
            return Ok(Division::of(Term::new(self.root(names), shortcut)));
        }
        let (parts, free) = self.independent_parts(&mut Pulse::new(run))?;
        let terms = parts.into_iter().map(|part| Term::Either(part.root(None), part.into_shortcut()));
        Ok(Division::product(terms.collect(), Count::from(2).pow(free)))
    }

    fn into_shortcut<'a>(self) -> Shortcut<'a> {
        let node_steps = self.cost(self.propagation.unwrap_or_default()).node_steps;
        let setup_steps = 50_000 + 100 * self.literals.len() as u64;
        let start = move |run: &Run, room| {
            if self.shown.is_none()
                && let Some(clauses) = OpenClauses::new(&self, &mut Pulse::new(run))?
            {
                return Ok(Some(sweep(clauses, room)));
            }
            let is_shown = |variable: usize| self.shown.as_ref().is_none_or(|shown| shown[variable]);
            by_nogoods(Clauses(Cow::Owned(self.clone())), is_shown, run, room)
        };
        Shortcut { node_steps, setup_steps, start: Box::new(start) }
    }

    /// The groups of clauses that share no variable, each renumbered, and the number of variables in no clause.
    fn independent_parts(&self, pulse: &mut Pulse<'_>) -> Result<(Vec<Self>, u32), Stop> {
        let pairs = self.clauses().flat_map(|clause| clause.windows(2));
        let links = pairs.map(|pair| (variable(pair[0]), variable(pair[1])));
        let mut is_used = vec![false; self.variables()];
        self.clauses().flatten().for_each(|&literal| is_used[variable(literal)] = true);
        let components = Graph::from_edges(self.variables(), links).components(&is_used, pulse)?;

        // Each variable's part, and its number there.
        let mut places = vec![(0, 0); self.variables()];
        for (part, members) in components.iter().enumerate() {
            members.iter().zip(1..).for_each(|(&member, number)| places[member] = (part, number));
        }
        let mut parts: Vec<Self> =
            components.iter().map(|members| Self::from_literals(members.len(), Vec::new())).collect();
        for clause in self.clauses() {
            let Some(&first) = clause.first() else { return Ok((vec![Self::from_literals(0, vec![0])], 0)) };
            pulse.beat(clause.len())?;
            let renumbered = clause.iter().map(|&literal| literal.signum() * places[variable(literal)].1);
            parts[places[variable(first)].0].literals.extend(renumbered.chain([0]));
        }
        Ok((parts, is_used.iter().filter(|&&is_used| !is_used).count() as u32))
    }
}
