//! The constraints on lists, as conditions.
//!
//! Each function means what the method of [`Model`](crate::Model) with its name does, but can be negated, counted or made
//! to depend on others, as in `b.implies(lists::all_different(&xs))`. Given to [`require`](crate::Model::require) on its
//! own, it propagates as that method does. Otherwise it is spelled out in comparisons, often one for each pair of items.

mod rule;
mod spelling;

use std::sync::Arc;

pub(super) use self::rule::ListCall;
use self::rule::ListRule;
use super::expr::Token;
use super::{Condition, Expr};

fn exprs(items: impl IntoIterator<Item: Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

fn call<const N: usize>(rule: ListRule, lists: [Vec<Expr>; N]) -> Condition {
    let call = ListCall { rule, lengths: lists.iter().map(Vec::len).collect() };
    let items = lists.into_iter().flatten().flat_map(|item| item.0);
    Condition(Expr(items.chain([Token::List(Arc::new(call))]).collect()))
}

/// No two of the items are equal.
pub fn all_different(items: impl IntoIterator<Item: Into<Expr>>) -> Condition {
    all_different_except(items, [])
}

/// No two of the items are equal, unless their value is one that may be `shared`.
pub fn all_different_except(
    items: impl IntoIterator<Item: Into<Expr>>,
    shared: impl IntoIterator<Item = i64>,
) -> Condition {
    call(ListRule::AllDifferent { shared: shared.into_iter().collect() }, [exprs(items)])
}

/// The values of the items are one of the `rows`.
pub fn table(
    items: impl IntoIterator<Item: Into<Expr>>,
    rows: impl IntoIterator<Item: AsRef<[i64]>>,
) -> Condition {
    call(
        ListRule::Table { rows: rows.into_iter().map(|row| row.as_ref().to_vec()).collect() },
        [exprs(items)],
    )
}

/// The items spell a word that an automaton accepts.
pub fn regular(
    items: impl IntoIterator<Item: Into<Expr>>,
    moves: &[(usize, i64, usize)],
    start: usize,
    accepting: &[usize],
) -> Condition {
    call(ListRule::Regular { moves: moves.to_vec(), start, accepting: accepting.to_vec() }, [exprs(items)])
}

/// Going from each node to its successor visits every node in one round.
pub fn circuit(successors: impl IntoIterator<Item: Into<Expr>>) -> Condition {
    call(ListRule::Circuit, [exprs(successors)])
}

/// The nodes that are not their own successors form one round, if there are any.
pub fn subcircuit(successors: impl IntoIterator<Item: Into<Expr>>) -> Condition {
    call(ListRule::Subcircuit, [exprs(successors)])
}

/// `f[i] == j` just when `g[j] == i`.
pub fn inverse(f: impl IntoIterator<Item: Into<Expr>>, g: impl IntoIterator<Item: Into<Expr>>) -> Condition {
    call(ListRule::Inverse, [exprs(f), exprs(g)])
}

/// The tasks that run at any one time never demand more than `capacity`.
pub fn cumulative(
    starts: impl IntoIterator<Item: Into<Expr>>,
    durations: impl IntoIterator<Item: Into<Expr>>,
    demands: impl IntoIterator<Item: Into<Expr>>,
    capacity: impl Into<Expr>,
) -> Condition {
    call(ListRule::Cumulative, [exprs(starts), exprs(durations), exprs(demands), vec![capacity.into()]])
}

/// No two tasks run at the same time.
pub fn disjunctive(
    starts: impl IntoIterator<Item: Into<Expr>>,
    durations: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::Disjunctive, [exprs(starts), exprs(durations)])
}

/// No two rectangles overlap.
pub fn diffn(
    xs: impl IntoIterator<Item: Into<Expr>>,
    ys: impl IntoIterator<Item: Into<Expr>>,
    widths: impl IntoIterator<Item: Into<Expr>>,
    heights: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::Diffn, [exprs(xs), exprs(ys), exprs(widths), exprs(heights)])
}

/// `lesser` comes before `greater`, as words do in a dictionary.
pub fn lex_lt(
    lesser: impl IntoIterator<Item: Into<Expr>>,
    greater: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::Lex { may_be_equal: false }, [exprs(lesser), exprs(greater)])
}

/// As [`lex_lt`], but the two may also be equal.
pub fn lex_le(
    lesser: impl IntoIterator<Item: Into<Expr>>,
    greater: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::Lex { may_be_equal: true }, [exprs(lesser), exprs(greater)])
}

/// An item is `later` only if one before it is `earlier`.
pub fn value_precede(earlier: i64, later: i64, items: impl IntoIterator<Item: Into<Expr>>) -> Condition {
    call(ListRule::Precede { earlier, later }, [exprs(items)])
}

/// `counts[i]` of the items equal `values[i]`.
pub fn global_cardinality(
    items: impl IntoIterator<Item: Into<Expr>>,
    values: impl IntoIterator<Item = i64>,
    counts: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::Cardinality { values: values.into_iter().collect() }, [exprs(items), exprs(counts)])
}

/// Item `i` goes into the bin `bins[i]`, and `loads[b]` is the weight in the bin `b`.
pub fn bin_packing(
    bins: impl IntoIterator<Item: Into<Expr>>,
    weights: impl IntoIterator<Item = i64>,
    loads: impl IntoIterator<Item: Into<Expr>>,
) -> Condition {
    call(ListRule::BinPacking { weights: weights.into_iter().collect() }, [exprs(bins), exprs(loads)])
}
