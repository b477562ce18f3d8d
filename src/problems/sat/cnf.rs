//! A formula in conjunctive normal form.

use std::sync::Arc;

use super::Propagation;
use super::index::Index;
use super::model::Model;
use crate::engine::{
    Division, Goal, Instance, Listener, Outcome, Pulse, Root, Run, Solvable, Stop, list, root_of,
};
use crate::graph::Graph;
use crate::number::{Count, Digest};
use crate::text::InputError;

/// The most variables in a formula.
pub const MAX_VARIABLES: usize = 1_000_000;
/// The most literals and clauses in a formula, taken together.
pub const MAX_LITERALS: usize = 50_000_000;

/// Clauses that do not fit their number of variables, or the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CnfError(&'static str);

/// A conjunction of clauses. A solution is the truth value of each variable, variable 1 first.
#[derive(Clone, Debug)]
pub struct Cnf {
    variables: usize,
    /// As in DIMACS: `v` or `-v` for each literal, and 0 after each clause.
    pub(super) literals: Vec<i32>,
    pub(super) propagation: Option<Propagation>,
    /// Why a count of all models would not be what the formula's file asks for.
    pub(super) special_count: Option<InputError>,
}

impl Cnf {
    /// A formula whose clauses list `v` for variable `v` and `-v` for its negation, counting from 1.
    ///
    /// # Errors
    ///
    /// If a literal is 0 or names a variable past `variables`, or the formula is past the limits.
    pub fn new(
        variables: usize,
        clauses: impl IntoIterator<Item = impl AsRef<[i32]>>,
    ) -> Result<Self, CnfError> {
        let mut literals = Vec::new();
        for clause in clauses {
            if clause
                .as_ref()
                .iter()
                .any(|literal| !(1..=variables).contains(&(literal.unsigned_abs() as usize)))
            {
                return Err(CnfError("a literal is 0, or names a variable that the formula does not have"));
            }
            literals.extend(clause.as_ref().iter().chain(&[0]));
        }
        if variables > MAX_VARIABLES || literals.len() > MAX_LITERALS {
            return Err(CnfError("the formula has too many variables or literals"));
        }
        Ok(Self::from_literals(variables, literals))
    }

    pub(super) fn from_literals(variables: usize, literals: Vec<i32>) -> Self {
        Self { variables, literals, propagation: None, special_count: None }
    }

    /// Searches with this much propagation, and without splitting the formula into parts.
    #[must_use]
    pub fn propagation(self, propagation: Propagation) -> Self {
        Self { propagation: Some(propagation), ..self }
    }

    /// Whether a search with this goal answers the question that the formula's file asks.
    ///
    /// # Errors
    ///
    /// If the goal is to count or list models, and the file asks for a projected or a weighted count.
    pub fn check_goal(&self, goal: Goal) -> Result<(), InputError> {
        match &self.special_count {
            Some(refusal) if !goal.wants_one() => Err(refusal.clone()),
            _ => Ok(()),
        }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.variables
    }

    /// The clauses, as they were given.
    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        self.literals.split_inclusive(|&literal| literal == 0).map(|clause| &clause[..clause.len() - 1])
    }

    /// Whether `model` gives each variable a value and makes every clause true.
    pub fn is_satisfied_by(&self, model: &[bool]) -> bool {
        let is_true = |&literal: &i32| model[literal.unsigned_abs() as usize - 1] == (literal > 0);
        model.len() == self.variables && self.clauses().all(|clause| clause.iter().any(is_true))
    }

    /// The search for the values of the first variables, which have these `names`; for all if there are none.
    pub(super) fn root<'a>(&self, names: Option<&'a [String]>) -> Box<dyn Solvable<Vec<bool>> + 'a> {
        root_of(Model::new(Arc::new(Index::new(self)), names, self.propagation.unwrap_or_default()))
    }

    /// The count of all models. The `names` are as for [`root`](Self::root).
    pub(super) fn divide<'a>(&self, names: Option<&'a [String]>, run: &Run) -> Result<Division<'a>, Stop> {
        if !run.simplifies() || self.propagation.is_some() {
            return Ok(Division::of_tree(self.root(names)));
        }
        let (parts, free) = self.independent_parts(&mut Pulse::new(run))?;
        let roots = parts.iter().map(|part| part.root(None) as Box<dyn Root>).collect();
        Ok(Division::product(roots, Count::from(2).pow(free)))
    }

    /// The groups of clauses that share no variable, each renumbered, and the number of variables in no clause.
    fn independent_parts(&self, pulse: &mut Pulse<'_>) -> Result<(Vec<Self>, u32), Stop> {
        let variable = |literal: &i32| literal.unsigned_abs() as usize - 1;
        let links = self
            .clauses()
            .flat_map(|clause| clause.windows(2))
            .map(|pair| (variable(&pair[0]), variable(&pair[1])));
        let mut is_used = vec![false; self.variables];
        self.clauses().flatten().for_each(|literal| is_used[variable(literal)] = true);
        let components =
            Graph::from_edges(self.variables, links).components(&is_used, |edges| pulse.beat(edges))?;

        // Each variable's part, and its number there.
        let mut places = vec![(0, 0); self.variables];
        for (part, members) in components.iter().enumerate() {
            members.iter().zip(1..).for_each(|(&member, number)| places[member] = (part, number));
        }
        let mut parts: Vec<Self> =
            components.iter().map(|members| Self::from_literals(members.len(), Vec::new())).collect();
        for clause in self.clauses() {
            let Some(first) = clause.first() else { return Ok((vec![Self::from_literals(0, vec![0])], 0)) };
            pulse.beat(clause.len())?;
            let renumbered = clause.iter().map(|literal| literal.signum() * places[variable(literal)].1);
            parts[places[variable(first)].0].literals.extend(renumbered.chain([0]));
        }
        Ok((parts, is_used.iter().filter(|&&is_used| !is_used).count() as u32))
    }
}

impl Instance for Cnf {
    type Solution = Vec<bool>;

    fn find_solution(&self, run: &Run, goal: Goal) -> Outcome<Option<Vec<bool>>> {
        self.find_model(None, run, goal)
    }

    fn list_solutions(&self, run: &Run, listener: Listener<'_, Vec<bool>>) -> Outcome<Count> {
        list(run, self.root(None), listener)
    }

    fn divide_count(&self, run: &Run, _saved_plan: Option<&str>) -> Result<Division<'_>, Stop> {
        self.divide(None, run)
    }

    fn lacks_degrees(&self) -> bool {
        self.root(None).lacks_degrees()
    }

    fn identity(&self) -> (String, Digest) {
        let digest = Digest::default().with_all(self.literals.iter().map(|&literal| literal as u64));
        (
            format!("a formula of {} variables", self.variables),
            digest.with_text(self.propagation.map_or("", Propagation::name)),
        )
    }
}
