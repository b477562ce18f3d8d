//! The constraints on lists, spelled out in comparisons.
//!
//! Each variable that is made here has one value for any values of the items, so it changes no count.

use std::collections::BTreeSet;

use super::rule::{ListCall, ListRule};
use crate::statement::expr::{all, any};
use crate::statement::tallies::{count_of, load_of};
use crate::statement::{Condition, Expr, Model};
use crate::variables::Var;

impl ListCall {
    /// The condition that it holds. Its arguments must have been [checked](Self::check).
    pub fn spell(&self, model: &mut Model, items: &[Var]) -> Condition {
        let [first, second, third, fourth] = self.lists(items);
        match &self.rule {
            ListRule::AllDifferent { shared } => different(first, shared),
            ListRule::Table { rows } => {
                any(rows.iter().map(|row| all(first.iter().zip(row).map(|(item, value)| item.eq(value)))))
            }
            ListRule::Regular { moves, start, accepting } => regular(model, first, moves, *start, accepting),
            ListRule::Circuit => {
                subcircuit(model, first)
                    & all((0..).zip(first).map(|(node, successor): (i64, _)| successor.ne(node)))
            }
            ListRule::Subcircuit => subcircuit(model, first),
            ListRule::Inverse => inverse(first, second),
            ListRule::Cumulative => cumulative(first, second, third, fourth[0]),
            ListRule::Disjunctive => {
                let is_idle = |task: usize| second[task].eq(0);
                let apart = each_pair(first, |i, j| apart(first, second, i, j) | is_idle(i) | is_idle(j));
                apart & none_negative(second)
            }
            ListRule::Diffn => {
                each_pair(first, |i, j| apart(first, third, i, j) | apart(second, fourth, i, j))
            }
            ListRule::Lex { may_be_equal } => {
                let allows_a_tie = first.len() < second.len() + usize::from(*may_be_equal);
                first
                    .iter()
                    .zip(second)
                    .rfold(allows_a_tie.into(), |rest: Condition, (x, y)| rest & x.eq(y) | x.lt(y))
            }
            ListRule::Precede { earlier, later } => {
                let from_here = |rest: Condition, item: &Var| (rest | item.eq(earlier)) & item.ne(later);
                first.iter().rfold(true.into(), from_here)
            }
            ListRule::Cardinality { values } => {
                all(values.iter().zip(second).map(|(&value, count)| count_of(first, value).eq(count)))
            }
            ListRule::BinPacking { weights } => {
                all((0..).zip(second).map(|(bin, load)| load_of(first, weights, bin).eq(load)))
                    & indices_of(first, second)
            }
        }
    }
}

/// That a condition holds for the places of any two `items`.
fn each_pair(items: &[Var], condition: impl Fn(usize, usize) -> Condition) -> Condition {
    all((0..items.len()).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| condition(i, j)))
}

fn none_negative(items: &[Var]) -> Condition {
    all(items.iter().map(|item| item.ge(0)))
}

/// That each of the `items` is an index of the `list`.
fn indices_of(items: &[Var], list: &[Var]) -> Condition {
    all(items.iter().map(|item| item.ge(0) & item.lt(list.len() as i64)))
}

fn different(items: &[Var], shared: &[i64]) -> Condition {
    each_pair(items, |i, j| {
        shared.iter().fold(items[i].ne(items[j]), |others, value| others | items[i].eq(value))
    })
}

/// That one of two spans is over when the other starts.
fn apart(starts: &[Var], sizes: &[Var], i: usize, j: usize) -> Condition {
    (starts[i] + sizes[i]).le(starts[j]) | (starts[j] + sizes[j]).le(starts[i])
}

fn inverse(f: &[Var], g: &[Var]) -> Condition {
    let pairs = (0..f.len()).flat_map(|i| (0..g.len()).map(move |j| (i, j)));
    all(pairs.map(|(i, j)| f[i].eq(j as i64).iff(g[j].eq(i as i64)))) & indices_of(f, g) & indices_of(g, f)
}

/// The use of the resource rises only where a task starts.
fn cumulative(starts: &[Var], durations: &[Var], demands: &[Var], capacity: Var) -> Condition {
    let demand_at = |time: Var, task: usize| {
        Expr::from(starts[task].le(time) & time.lt(starts[task] + durations[task])) * demands[task]
    };
    let fits = |&time: &Var| (0..starts.len()).map(|task| demand_at(time, task)).sum::<Expr>().le(capacity);
    all(starts.iter().map(fits)) & none_negative(durations) & none_negative(demands)
}

/// The successors are a permutation, and the round from the first node that is visited has all the others.
fn subcircuit(model: &mut Model, successors: &[Var]) -> Condition {
    if successors.is_empty() {
        return true.into();
    }
    let last = successors.len() as i64 - 1;
    let clamped = model.define_all(successors.iter().map(|&successor| successor.max(0).min(last)));
    let is_visited = |node: i64| Expr::from(successors[node as usize].ne(node));
    let length = model.define((0..=last).map(is_visited).sum::<Expr>());
    let start = model.minimum((0..=last).map(|node| last - is_visited(node) * (last - node)));
    let mut node = start;
    let goes_on = all((1..=last).map(|steps| {
        node = model.element(&clamped, node);
        node.ne(start) | length.le(steps)
    }));
    different(successors, &[]) & indices_of(successors, successors) & goes_on
}

/// The states are numbered from 1, and a word that is rejected on the way stays in the state 0.
fn regular(
    model: &mut Model,
    word: &[Var],
    moves: &[(usize, i64, usize)],
    start: usize,
    accepting: &[usize],
) -> Condition {
    let moves = BTreeSet::from_iter(moves.iter().copied());
    let states = Vec::from_iter(BTreeSet::from_iter(moves.iter().map(|&(.., to)| to).chain([start])));
    let number = |state: usize| states.binary_search(&state).map_or(-1, |place| place as i64 + 1);
    let mut state = model.define(number(start));
    for symbol in word {
        let follow = |&(from, own, to): &(usize, i64, usize)| {
            Expr::from(state.eq(number(from)) & symbol.eq(own)) * number(to)
        };
        state = model.define(moves.iter().map(follow).sum::<Expr>());
    }
    any(accepting.iter().map(|&own| state.eq(number(own))))
}
