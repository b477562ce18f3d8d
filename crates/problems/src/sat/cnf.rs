//! A formula in conjunctive normal form.

use std::sync::Arc;

use backtrail_engine::{
    Ability, Count, Digest, Division, Goal, Instance, Listener, Outcome, Run, Solvable, Stop, list, root_of,
};
use backtrail_io::text::InputError;

use super::Propagation;
use super::index::Index;
use super::model::Dpll;

/// The most variables in a formula.
pub(super) const MAX_VARIABLES: usize = 1_000_000;
/// The most literals and clauses in a formula, taken together.
pub(super) const MAX_LITERALS: usize = 50_000_000;

/// Clauses that do not fit their number of variables, or the limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CnfError(&'static str);

/// The index from 0 of a literal's variable.
pub(super) fn variable(literal: i32) -> usize {
    literal.unsigned_abs() as usize - 1
}

/// A conjunction of clauses. A solution is the truth value of each variable, variable 1 first.
#[derive(Clone, Debug)]
pub struct Cnf {
    pub(super) variables: usize,
    /// As in DIMACS: `v` or `-v` for each literal, and 0 after each clause.
    pub(super) literals: Vec<i32>,
    pub(super) propagation: Option<Propagation>,
    /// For each variable, whether a count is projected on it; `None` for all.
    pub(super) shown: Option<Vec<bool>>,
    /// Why a count, and why a list of all models, would not be what the formula's file asks for.
    pub(super) count_refusal: Option<InputError>,
    pub(super) list_refusal: Option<InputError>,
}

impl Cnf {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] =
        &[Ability::Backtrack, Ability::Degrees, Ability::Learn, Ability::Cache, Ability::Reduce];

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
        let is_known = |&literal: &i32| literal != 0 && variable(literal) < variables;
        for clause in clauses {
            if !clause.as_ref().iter().all(is_known) {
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
        Self { variables, literals, propagation: None, shown: None, count_refusal: None, list_refusal: None }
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
    /// If the goal is to count models and the file asks for a weighted count, or to list them and it asks for a
    /// weighted or a projected one. Both are also refused if the file leaves open which variables there are.
    pub fn check_goal(&self, goal: Goal) -> Result<(), InputError> {
        let refusal = match goal {
            Goal::Count => &self.count_refusal,
            Goal::All => &self.list_refusal,
            Goal::First | Goal::Any => &None,
        };
        refusal.clone().map_or(Ok(()), Err)
    }

    /// Projects the count on these `variables`, which count from 1: models that agree on them count as one. Finding
    /// and listing models is not affected. Such a count always uses a cache.
    ///
    /// # Errors
    ///
    /// If the formula lacks one of them.
    pub fn projected(self, variables: impl IntoIterator<Item = usize>) -> Result<Self, CnfError> {
        let mut shown = vec![false; self.variables];
        for variable in variables {
            let place = shown.get_mut(variable.wrapping_sub(1));
            *place.ok_or(CnfError("the projection names a variable that the formula does not have"))? = true;
        }
        Ok(Self { shown: shown.contains(&false).then_some(shown), ..self })
    }

    /// The variables that the count is [`projected`](Self::projected) on, unless that is all of them.
    pub fn projection(&self) -> Option<Vec<usize>> {
        let shown = self.shown.as_ref()?;
        Some((1..=self.variables).filter(|variable| shown[variable - 1]).collect())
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
        let is_true = |&literal: &i32| model[variable(literal)] == (literal > 0);
        model.len() == self.variables && self.clauses().all(|clause| clause.iter().any(is_true))
    }

    /// The search for the values of the first variables, which have these `names`; for all if there are none.
    pub(super) fn root<'a>(&self, names: Option<&'a [String]>) -> Box<dyn Solvable<Vec<bool>> + 'a> {
        root_of(Dpll::new(Arc::new(Index::new(self)), names, self.propagation.unwrap_or_default()))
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

    fn can(&self, ability: Ability) -> bool {
        Self::ABILITIES.contains(&ability)
    }

    fn identity(&self) -> (String, Digest) {
        let mut digest = Digest::default().with_all(self.literals.iter().map(|&literal| literal as u64));
        if let Some(shown) = &self.shown {
            digest = digest.with_all(shown.iter().map(|&is_shown| is_shown.into()));
        }
        let digest = digest.with_text(self.propagation.map_or("", Propagation::name));
        (format!("a formula of {} variables", self.variables), digest)
    }
}
