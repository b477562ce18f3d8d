//! A formula in conjunctive normal form.

use std::sync::Arc;

use super::Propagation;
use super::index::Index;
use super::model::Model;
use crate::engine::{Count, Digest, Goal, Instance, Outcome, Pulse, Request, Run, Stop};
use crate::graph::Graph;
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
    literals: Vec<i32>,
    propagation: Option<Propagation>,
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

    /// Serves a request for the values of the first variables, which have these `names`; for all if there are none.
    pub(super) fn serve_named(
        &self,
        names: Option<&[String]>,
        run: &Run,
        request: Request<'_, Vec<bool>>,
    ) -> Outcome<Count> {
        if request.is_for_a_count() && run.settings.simplifies() && self.propagation.is_none() {
            let (parts, free) = match self.independent_parts(&mut Pulse::new(run)) {
                Ok(found) => found,
                Err(stop) => return run.finish(Count::ZERO, Some(stop)),
            };
            let models: Vec<Model<'_>> = parts.iter().map(|part| part.model(None)).collect();
            return run.serve_product(&models, Count::from(2).pow(free), request);
        }
        self.model(names).serve(run, request)
    }

    fn model<'a>(&self, names: Option<&'a [String]>) -> Model<'a> {
        Model::new(Arc::new(Index::new(self)), names, self.propagation.unwrap_or_default())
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

    fn serve(&self, run: &Run, request: Request<'_, Vec<bool>>) -> Outcome<Count> {
        self.serve_named(None, run, request)
    }

    fn identity(&self) -> (String, Digest) {
        let digest = Digest::default().with_all(self.literals.iter().map(|&literal| literal as u64));
        (
            format!("a formula of {} variables", self.variables),
            digest.with_text(self.propagation.map_or("", Propagation::name)),
        )
    }
}
