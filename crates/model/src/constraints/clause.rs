//! Whether any of some Booleans is true. With everything negated, whether all are.

use super::{Constraint, Linear, Parts, Relation};
use crate::network::{CellRule, Poster, Sum, Trigger};
use crate::store::{CellLiteral, Conflict, Narrowed};
use crate::variables::{Flag, Solution};

/// A longer clause counts its false literals, so that it need not look through them.
const SHORT: usize = 16;

pub(crate) struct Clause {
    pub any_of: Vec<Flag>,
    pub truth: Flag,
}

impl Clause {
    /// The same constraint, as a sum.
    fn as_sum(&self) -> Linear {
        let terms = self.any_of.iter().map(|flag| (if flag.is_negated { 1 } else { -1 }, flag.var)).collect();
        let negated = self.any_of.iter().filter(|flag| flag.is_negated).count() as i128;
        Linear::new(terms, Relation::AtMost, negated - 1, self.truth).expect("the weights are small")
    }
}

impl Constraint for Clause {
    fn holds(&self, solution: &Solution) -> bool {
        self.any_of.iter().any(|&flag| solution.is_true(flag)) == solution.is_true(self.truth)
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        if self.any_of.len() > SHORT {
            return self.as_sum().post(poster);
        }
        let truth = poster.literal(self.truth);
        let mut literals: Vec<CellLiteral> = self.any_of.iter().map(|&flag| poster.literal(flag)).collect();
        for &literal in &literals {
            post_clause(poster, vec![!literal, truth])?;
        }
        literals.push(!truth);
        post_clause(poster, literals)
    }

    fn parts(&self) -> Parts {
        Parts::of("clause").flags(&self.any_of).flags(&[self.truth])
    }
}

pub(super) fn post_clause(poster: &mut Poster<'_>, mut literals: Vec<CellLiteral>) -> Narrowed {
    literals.retain(|&literal| literal != CellLiteral::FALSE);
    literals.sort_unstable();
    literals.dedup();
    if poster.learns() && !literals.contains(&CellLiteral::TRUE) {
        let weights = literals.iter().map(|literal| (literal.cell(), -literal.0.sign())).collect();
        let negated = literals.iter().filter(|literal| literal.0.is_negated()).count() as i128;
        poster.record(&Sum::of(weights, negated - 1), CellLiteral::TRUE);
    }
    match literals[..] {
        [] => Err(Conflict),
        [CellLiteral::TRUE, ..] => Ok(()),
        [only] => poster.store.make_true(only),
        [first, second] => {
            poster.when(!first, CellRule::MakeTrue(second))?;
            poster.when(!second, CellRule::MakeTrue(first))
        }
        [first, second, third] => {
            poster.when(!first, CellRule::Either(second, third))?;
            poster.when(!second, CellRule::Either(first, third))?;
            poster.when(!third, CellRule::Either(first, second))
        }
        _ => {
            let rule = poster.clause_rule(&literals);
            literals.iter().for_each(|&literal| poster.on(Trigger::Rise((!literal).0), rule));
            Ok(())
        }
    }
}
