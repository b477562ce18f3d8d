//! A constraint on lists as part of an expression.

use crate::statement::{Model, ModelError};
use crate::variables::Var;

/// Which constraint it is, with those of its arguments that are plain numbers.
#[derive(Debug)]
pub(super) enum ListRule {
    AllDifferent { shared: Vec<i64> },
    Table { rows: Vec<Vec<i64>> },
    Regular { moves: Vec<(usize, i64, usize)>, start: usize, accepting: Vec<usize> },
    Circuit,
    Subcircuit,
    Inverse,
    Cumulative,
    Disjunctive,
    Diffn,
    Lex { may_be_equal: bool },
    Precede { earlier: i64, later: i64 },
    Cardinality { values: Vec<i64> },
    BinPacking { weights: Vec<i64> },
}

/// A rule, and the lengths of the lists whose items come before it.
#[derive(Debug)]
pub struct ListCall {
    pub(super) rule: ListRule,
    pub(super) lengths: Vec<usize>,
}

impl ListCall {
    pub fn items(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// The `items` as lists, with empty ones after the last.
    pub(super) fn lists<'a>(&self, mut items: &'a [Var]) -> [&'a [Var]; 4] {
        std::array::from_fn(|list| {
            items.split_off(..self.lengths.get(list).copied().unwrap_or(0)).expect("there are so many items")
        })
    }

    /// Makes it a constraint of the model.
    pub fn post(&self, model: &mut Model, items: &[Var]) {
        let [first, second, third, fourth] = self.lists(items);
        match &self.rule {
            ListRule::AllDifferent { shared } if shared.is_empty() => model.all_different(first),
            ListRule::AllDifferent { shared } => model.all_different_except(first, shared.iter().copied()),
            ListRule::Table { rows } => model.table(first, rows),
            ListRule::Regular { moves, start, accepting } => model.regular(first, moves, *start, accepting),
            ListRule::Circuit => model.circuit(first),
            ListRule::Subcircuit => model.subcircuit(first),
            ListRule::Inverse => model.inverse(first, second),
            ListRule::Cumulative => model.cumulative(first, second, third, fourth[0]),
            ListRule::Disjunctive => model.disjunctive(first, second),
            ListRule::Diffn => model.diffn(first, second, third, fourth),
            ListRule::Lex { may_be_equal: false } => model.lex_lt(first, second),
            ListRule::Lex { may_be_equal: true } => model.lex_le(first, second),
            ListRule::Precede { earlier, later } => model.value_precede(*earlier, *later, first),
            ListRule::Cardinality { values } => {
                model.global_cardinality(first, values.iter().copied(), second)
            }
            ListRule::BinPacking { weights } => model.bin_packing(first, weights.iter().copied(), second),
        }
    }

    /// Finds the mistakes in its arguments that posting it would, by posting it to a model of its own.
    pub fn check(&self) -> Result<(), ModelError> {
        let mut trial = Model::new();
        let items = vec![trial.bool(); self.items()];
        self.post(&mut trial, &items);
        trial.mistake.map_or(Ok(()), Err)
    }
}
