//! A formula as rules, for learning and for a cache.

use std::borrow::Borrow;

use backtrail_engine::{Fact, Rules};

use super::Cnf;

/// Each variable is an aspect, and each clause forbids its literals to be false together.
pub(super) struct Clauses<C>(pub C);

impl<C: Borrow<Cnf> + Sync> Rules for Clauses<C> {
    fn sizes(&self) -> Vec<usize> {
        vec![2; self.0.borrow().variables()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        let is_false =
            |&literal: &i32| Fact::Is(literal.unsigned_abs() as usize - 1, usize::from(literal < 0));
        let mut nogood = Vec::new();
        for clause in self.0.borrow().clauses() {
            nogood.clear();
            nogood.extend(clause.iter().map(is_false));
            forbid(&nogood);
        }
    }
}
