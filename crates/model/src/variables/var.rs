//! A variable, and the values that a solution gives to variables.

use std::ops::{Index, Not};
use std::sync::Arc;

/// The greatest size of any variable's value: 2⁶⁰ − 1 on a 64-bit machine. Sums may be greater.
pub const LIMIT: i64 = (1 << (usize::BITS - 4)) - 1;

/// An integer variable of one [`Model`](crate::Model). A Boolean one is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Var {
    pub(crate) number: u32,
    /// Tells it from the variable with the same number in another model.
    pub(crate) tag: u32,
}

impl Var {
    pub(crate) fn index(self) -> usize {
        self.number as usize
    }

    /// That this variable, which is 0 or 1, is 1.
    pub(crate) fn flag(self) -> Flag {
        Flag { var: self, is_negated: false }
    }
}

/// A Boolean variable or its negation.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub var: Var,
    pub is_negated: bool,
}

impl Not for Flag {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// A value for every variable of a model. `solution[x]` is that of `x`, and panics if `x` is of another model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Solution {
    pub(crate) values: Vec<i64>,
    pub(crate) tags: Arc<[u32]>,
}

impl Solution {
    /// The values of several variables.
    pub fn values(&self, vars: &[Var]) -> Vec<i64> {
        vars.iter().map(|&var| self[var]).collect()
    }

    pub(crate) fn is_true(&self, flag: Flag) -> bool {
        self[flag.var] == i64::from(!flag.is_negated)
    }
}

impl Index<Var> for Solution {
    type Output = i64;

    #[inline]
    fn index(&self, var: Var) -> &i64 {
        assert!(self.tags.get(var.index()) == Some(&var.tag), "the variable belongs to another model");
        &self.values[var.index()]
    }
}

impl std::fmt::Debug for Solution {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Solution").field(&self.values).finish()
    }
}
