//! The constraints that speak of many variables at once.

use std::collections::HashMap;
use std::sync::Arc;

use super::expr::any;
use super::model::{single_values, within_limit};
use super::tallies::count_of;
use super::{Condition, Expr, Model, ModelError};
use crate::constraints::{
    AllDifferent, AllDifferentExcept, AllowedRows, Circuit, Cumulative, Diffn, Disjunctive, Element,
    Extremum, Inverse, Lex, Precede, Predicate, Regular, Strength, Subcircuit,
};
use crate::variables::Var;

fn ensure(is_right: bool, message: impl FnOnce() -> String) -> Result<(), ModelError> {
    if is_right { Ok(()) } else { Err(ModelError::Arguments(message())) }
}

impl Model {
    /// At least one of the conditions is true.
    pub fn any_of(&mut self, conditions: impl IntoIterator<Item: Into<Condition>>) {
        self.require(any(conditions.into_iter().map(Into::into)));
    }

    /// No two of the items are equal.
    pub fn all_different(&mut self, items: impl IntoIterator<Item: Into<Expr>>) {
        let vars = self.define_all(items);
        self.add(AllDifferent { vars, strength: Strength::Usual });
    }

    /// [`all_different`](Self::all_different) with no reasoning on ranges of values, for puzzles in which that does not pay.
    #[doc(hidden)]
    pub fn all_different_lightly(&mut self, vars: Vec<Var>) {
        self.add(AllDifferent { vars, strength: Strength::Light });
    }

    /// No two of the items are equal, unless their value is one that may be `shared`.
    pub fn all_different_except(
        &mut self,
        items: impl IntoIterator<Item: Into<Expr>>,
        shared: impl IntoIterator<Item = i64>,
    ) {
        let vars = self.define_all(items);
        if let Some(shared) = self.attempt(|_| single_values(shared)) {
            self.add(AllDifferentExcept { vars, shared });
        }
    }

    /// An item is `later` only if one before it is `earlier`. That breaks the symmetry of two interchangeable values.
    pub fn value_precede(&mut self, earlier: i64, later: i64, items: impl IntoIterator<Item: Into<Expr>>) {
        let vars = self.define_all(items);
        if self.attempt(|_| within_limit(earlier).and(within_limit(later))).is_some() {
            self.add(Precede { vars, earlier, later });
        }
    }

    /// The item at `index`, which every solution keeps within the list.
    pub fn element(&mut self, items: impl IntoIterator<Item: Into<Expr>>, index: impl Into<Expr>) -> Var {
        let (items, index, result) = (self.define_all(items), self.define(index), self.auxiliary());
        self.add(Element { items, first: 0, index, result });
        result
    }

    /// How many of the items equal `value`.
    pub fn count(&mut self, items: impl IntoIterator<Item: Into<Expr>>, value: impl Into<Expr>) -> Var {
        let (items, value) = (self.define_all(items), self.define(value));
        self.define(count_of(&items, value))
    }

    /// The least of the items, of which there must be one.
    pub fn minimum(&mut self, items: impl IntoIterator<Item: Into<Expr>>) -> Var {
        let items = self.define_all(items);
        self.extremum(items, true)
    }

    /// The greatest of the items, of which there must be one.
    pub fn maximum(&mut self, items: impl IntoIterator<Item: Into<Expr>>) -> Var {
        let items = self.define_all(items);
        self.extremum(items, false)
    }

    fn extremum(&mut self, items: Vec<Var>, is_least: bool) -> Var {
        self.attempt_var(|model| {
            ensure(!items.is_empty(), || {
                "an empty list has no minimum or maximum; give at least one item".to_owned()
            })?;
            let result = model.auxiliary();
            model.add(Extremum { is_least, items, result });
            Ok(result)
        })
    }

    /// The values of the items are one of the `rows`.
    pub fn table(
        &mut self,
        items: impl IntoIterator<Item: Into<Expr>>,
        rows: impl IntoIterator<Item: AsRef<[i64]>>,
    ) {
        let vars = self.define_all(items);
        let rows: Vec<Vec<i64>> = rows.into_iter().map(|row| row.as_ref().to_vec()).collect();
        self.attempt(|model| {
            for (place, row) in rows.iter().enumerate() {
                let (values, items) = (row.len(), vars.len());
                let message = || {
                    format!("row {place} of a table has {values} values for {items} items; give one for each")
                };
                ensure(row.len() == vars.len(), message)?;
                row.iter().try_for_each(|&value| within_limit(value).map(drop))?;
            }
            model.add(AllowedRows::new(vars, rows));
            Ok(())
        });
    }

    /// The items spell a word that an automaton accepts.
    ///
    /// It starts in the state `start`, and must end in one that is `accepting`. Each of its `moves` is a state, a symbol,
    /// and the state that follows. A symbol for which a state has no move rejects the word.
    pub fn regular(
        &mut self,
        items: impl IntoIterator<Item: Into<Expr>>,
        moves: &[(usize, i64, usize)],
        start: usize,
        accepting: &[usize],
    ) {
        let word = self.define_all(items);
        let mut moves = moves.to_vec();
        moves.sort_unstable();
        moves.dedup();
        let mut numbers = HashMap::from([(start, 0)]);
        for state in moves.iter().flat_map(|&(from, _, to)| [from, to]).chain(accepting.iter().copied()) {
            let next = numbers.len();
            numbers.entry(state).or_insert(next);
        }
        let mut regular = Regular {
            word,
            moves: vec![Vec::new(); numbers.len()],
            start: 0,
            accepts: vec![false; numbers.len()],
        };
        accepting.iter().for_each(|state| regular.accepts[numbers[state]] = true);
        self.attempt(|model| {
            for (from, symbol, to) in moves {
                let own = &mut regular.moves[numbers[&from]];
                let message = || {
                    format!("state {from} of an automaton has two moves for the symbol {symbol}; keep one")
                };
                ensure(own.last().is_none_or(|&(last, _)| last != symbol), message)?;
                own.push((within_limit(symbol)?, numbers[&to]));
            }
            model.add(regular);
            Ok(())
        });
    }

    /// Going from each node to its successor visits every node in one round. No node is its own successor.
    pub fn circuit(&mut self, successors: impl IntoIterator<Item: Into<Expr>>) {
        let successors = self.define_all(successors);
        self.add(Circuit { successors, first: 0, strength: Strength::Usual });
    }

    /// The nodes that are not their own successors form one round, if there are any.
    pub fn subcircuit(&mut self, successors: impl IntoIterator<Item: Into<Expr>>) {
        let successors = self.define_all(successors);
        self.add(Subcircuit { successors, first: 0, strength: Strength::Usual });
    }

    /// `f[i] == j` just when `g[j] == i`, so both are permutations.
    pub fn inverse(
        &mut self,
        f: impl IntoIterator<Item: Into<Expr>>,
        g: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (f, g) = (self.define_all(f), self.define_all(g));
        self.ensure_one_length("inverse", &[f.len(), g.len()]);
        self.add(Inverse { arrays: [(f, 0), (g, 0)], strength: Strength::Usual });
    }

    /// The tasks that run at any one time never demand more than `capacity`. No duration or demand is negative.
    pub fn cumulative(
        &mut self,
        starts: impl IntoIterator<Item: Into<Expr>>,
        durations: impl IntoIterator<Item: Into<Expr>>,
        demands: impl IntoIterator<Item: Into<Expr>>,
        capacity: impl Into<Expr>,
    ) {
        let (starts, durations, demands) =
            (self.define_all(starts), self.define_all(durations), self.define_all(demands));
        self.ensure_one_length("cumulative", &[starts.len(), durations.len(), demands.len()]);
        let capacity = self.define(capacity);
        self.add(Cumulative::new(&starts, &durations, &demands, capacity));
    }

    /// No two tasks run at the same time. No duration is negative, and a task that takes no time may be anywhere.
    pub fn disjunctive(
        &mut self,
        starts: impl IntoIterator<Item: Into<Expr>>,
        durations: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (starts, durations) = (self.define_all(starts), self.define_all(durations));
        self.ensure_one_length("disjunctive", &[starts.len(), durations.len()]);
        self.add(Disjunctive::new(&starts, &durations));
    }

    /// As [`cumulative`](Self::cumulative), but a task demands nothing unless it is `present`.
    pub fn optional_cumulative(
        &mut self,
        starts: impl IntoIterator<Item: Into<Expr>>,
        durations: impl IntoIterator<Item: Into<Expr>>,
        demands: impl IntoIterator<Item: Into<Expr>>,
        capacity: impl Into<Expr>,
        present: impl IntoIterator<Item: Into<Condition>>,
    ) {
        let (demands, present) =
            (self.define_all(demands), Vec::from_iter(present.into_iter().map(Into::into)));
        self.ensure_one_length("optional_cumulative", &[demands.len(), present.len()]);
        let demands = Vec::from_iter(
            demands.into_iter().zip(present).map(|(demand, is_present)| self.as_term(demand) * is_present),
        );
        self.cumulative(starts, durations, demands, capacity);
    }

    /// As [`disjunctive`](Self::disjunctive), but only the tasks that are `present` exclude each other.
    pub fn optional_disjunctive(
        &mut self,
        starts: impl IntoIterator<Item: Into<Expr>>,
        durations: impl IntoIterator<Item: Into<Expr>>,
        present: impl IntoIterator<Item: Into<Condition>>,
    ) {
        self.cumulative(starts, durations, present.into_iter().map(Into::<Condition>::into), 1);
    }

    /// A variable, or its value if it has only one, so that a product with it stays a sum.
    fn as_term(&self, var: Var) -> Expr {
        self.ranges.value(var).map_or(var.into(), Expr::from)
    }

    /// No two rectangles overlap: one ends where the other starts or before that, along one of the axes.
    pub fn diffn(
        &mut self,
        xs: impl IntoIterator<Item: Into<Expr>>,
        ys: impl IntoIterator<Item: Into<Expr>>,
        widths: impl IntoIterator<Item: Into<Expr>>,
        heights: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (xs, ys, widths, heights) =
            (self.define_all(xs), self.define_all(ys), self.define_all(widths), self.define_all(heights));
        self.ensure_one_length("diffn", &[xs.len(), ys.len(), widths.len(), heights.len()]);
        self.add(Diffn::new(&xs, &ys, &widths, &heights));
    }

    /// `lesser` comes before `greater`, as words do in a dictionary.
    pub fn lex_lt(
        &mut self,
        lesser: impl IntoIterator<Item: Into<Expr>>,
        greater: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (lesser, greater) = (self.define_all(lesser), self.define_all(greater));
        self.add(Lex { lesser, greater, may_be_equal: false });
    }

    /// As [`lex_lt`](Self::lex_lt), but the two may also be equal.
    pub fn lex_le(
        &mut self,
        lesser: impl IntoIterator<Item: Into<Expr>>,
        greater: impl IntoIterator<Item: Into<Expr>>,
    ) {
        let (lesser, greater) = (self.define_all(lesser), self.define_all(greater));
        self.add(Lex { lesser, greater, may_be_equal: true });
    }

    /// A test of your own passes on the values of the items.
    ///
    /// It is asked once all but one of them are fixed, about each value of that one, and must always give the same answer
    /// for the same values. A checkpoint cannot tell that the test has been changed.
    pub fn predicate(
        &mut self,
        items: impl IntoIterator<Item: Into<Expr>>,
        test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
    ) {
        let vars = self.define_all(items);
        self.add(Predicate { vars, test: Arc::new(test) });
    }

    pub(super) fn ensure_one_length(&mut self, constraint: &str, lengths: &[usize]) {
        let message =
            || format!("the lists of `{constraint}` have the lengths {lengths:?}; give them all one length");
        self.attempt(|_| ensure(lengths.iter().all(|&length| length == lengths[0]), message));
    }
}
