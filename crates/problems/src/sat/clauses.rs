//! A formula as rules, for learning and for a cache.

use std::borrow::Cow;

use backtrail_engine::{Fact, Rules};

use super::{Cnf, variable};

/// Each variable is an aspect, and each clause forbids its literals to be false together.
pub(super) struct Clauses<'a>(pub Cow<'a, Cnf>);

impl Rules for Clauses<'_> {
    fn sizes(&self) -> Vec<usize> {
        vec![2; self.0.variables()]
    }

    fn nogoods(&self, forbid: &mut dyn FnMut(&[Fact])) {
        let is_false = |&literal: &i32| Fact::Is(variable(literal), usize::from(literal < 0));
        let mut nogood = Vec::new();
        for clause in self.0.clauses() {
            nogood.clear();
            nogood.extend(clause.iter().map(is_false));
            forbid(&nogood);
        }
    }
}
