//! Constraints with names, which can be left out to see which of them conflict.

use std::collections::HashSet;
use std::ops::Range;

use super::{Condition, Model};

/// The constraints that were added under one name, by their places.
#[derive(Clone)]
pub(crate) struct Named {
    name: String,
    constraints: Range<usize>,
}

impl Model {
    /// As [`require`](Self::require), with a name for [`conflict`](crate::CompiledModel::conflict) to report. Conditions
    /// that share a name count as one.
    pub fn require_named(&mut self, name: impl Into<String>, condition: impl Into<Condition>) {
        let first = self.begin_naming();
        self.require(condition);
        self.end_naming(name.into(), first);
    }

    /// A copy in which these conditions are true as well. They are named "assumption 0", "assumption 1" and so on.
    #[must_use]
    pub fn assuming(&self, conditions: impl IntoIterator<Item: Into<Condition>>) -> Self {
        let mut model = self.clone();
        for (number, condition) in conditions.into_iter().enumerate() {
            model.require_named(format!("assumption {number}"), condition);
        }
        model
    }

    /// Until the naming ends, all that is said of the variables so far is a constraint. Returns the place of the first.
    pub(crate) fn begin_naming(&mut self) -> usize {
        self.shared_vars = self.vars.len();
        self.constraints.len()
    }

    pub(crate) fn end_naming(&mut self, name: String, first: usize) {
        self.shared_vars = 0;
        self.named.push(Named { name, constraints: first..self.constraints.len() });
    }

    /// Each once, in the order in which they were first used.
    pub(crate) fn constraint_names(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.named.iter().map(|named| named.name.as_str()).filter(|&name| seen.insert(name)).collect()
    }

    /// The model without its objective, and with only those named constraints that have one of these `names`.
    pub(crate) fn keeping(&self, names: &[&str]) -> Self {
        let (names, mut is_kept) = (HashSet::<_>::from_iter(names), vec![true; self.constraints.len()]);
        for named in self.named.iter().filter(|named| !names.contains(&named.name.as_str())) {
            is_kept[named.constraints.clone()].fill(false);
        }
        let constraints = self
            .constraints
            .iter()
            .zip(is_kept)
            .filter(|&(_, is_kept)| is_kept)
            .map(|(constraint, _)| constraint.clone());
        Self {
            constraints: constraints.collect(),
            named: Vec::new(),
            objective: None,
            phases: Vec::new(),
            ..self.clone()
        }
    }
}
