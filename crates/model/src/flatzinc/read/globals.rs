//! The global constraints that our MiniZinc library, or another solver's, passes on whole.

use super::Complaint;
use super::scope::{FznValue, Scope, within_limit};
use crate::Var;
use crate::constraints::{
    AllDifferent, AllDifferentExcept, AllowedRows, Circuit, Cumulative, Disjunctive, Inverse, Lex, Regular,
    Strength, Subcircuit,
};

/// Returns whether it knows the constraint.
pub(super) fn post(
    scope: &mut Scope,
    name: &str,
    arguments: &[FznValue],
    strength: Strength,
) -> Result<bool, Complaint> {
    match (name, arguments) {
        ("fzn_all_different_int" | "all_different_int", [items]) => {
            let vars = scope.vars(items)?;
            scope.model.add(AllDifferent { vars, strength });
        }
        ("fzn_alldifferent_except", [items, shared]) => {
            let vars = scope.vars(items)?;
            scope.model.add(AllDifferentExcept { vars, shared: shared.set()?.clone() });
        }
        ("fzn_value_precede_int", [earlier, later, items]) => {
            let vars = scope.vars(items)?;
            scope.model.value_precede(earlier.int()?, later.int()?, vars);
        }
        ("backtrail_cardinality", [items, values, counts]) => {
            let (items, counts) = (scope.vars(items)?, scope.vars(counts)?);
            scope.model.global_cardinality(items, values.ints()?, counts);
        }
        ("backtrail_bin_packing", [bins, weights, loads]) => {
            let (bins, loads) = (scope.vars(bins)?, scope.vars(loads)?);
            scope.model.bin_packing(bins, weights.ints()?, loads);
        }
        ("fzn_diffn", [xs, ys, widths, heights]) => {
            let (xs, ys, widths, heights) =
                (scope.vars(xs)?, scope.vars(ys)?, scope.vars(widths)?, scope.vars(heights)?);
            scope.model.diffn(xs, ys, widths, heights);
        }
        ("backtrail_subcircuit", [successors, first]) => {
            let successors = scope.vars(successors)?;
            scope.model.add(Subcircuit { successors, first: within_limit(first.int()?)?, strength });
        }
        ("backtrail_table", [items, cells]) => {
            let table = table(scope.vars(items)?, &cells.ints()?)?;
            scope.model.add(table);
        }
        ("fzn_count_eq" | "count", [items, value, count]) => {
            let (items, value, count) = (scope.vars(items)?, scope.var(value)?, scope.var(count)?);
            let counted = scope.model.count(items, value);
            scope.model.require(counted.eq(count));
        }
        ("backtrail_regular", [word, symbols, next, start, ends]) => {
            let regular = regular(scope.vars(word)?, symbols.int()?, &next.ints()?, start.int()?, ends)?;
            scope.model.add(regular);
        }
        ("backtrail_circuit", [successors, first]) => {
            let successors = scope.vars(successors)?;
            scope.model.add(Circuit { successors, first: within_limit(first.int()?)?, strength });
        }
        ("backtrail_inverse", [f, f_first, g, g_first]) => {
            let arrays = [
                (scope.vars(f)?, within_limit(f_first.int()?)?),
                (scope.vars(g)?, within_limit(g_first.int()?)?),
            ];
            scope.model.add(Inverse { arrays, strength });
        }
        ("fzn_cumulative", [starts, durations, demands, capacity]) => {
            let (starts, capacity) = (scope.vars(starts)?, scope.var(capacity)?);
            let durations = one_for_each(&starts, scope.vars(durations)?)?;
            let demands = one_for_each(&starts, scope.vars(demands)?)?;
            scope.model.add(Cumulative::new(&starts, &durations, &demands, capacity));
        }
        ("fzn_disjunctive", [starts, durations]) => {
            let starts = scope.vars(starts)?;
            let durations = one_for_each(&starts, scope.vars(durations)?)?;
            scope.model.add(Disjunctive::new(&starts, &durations));
        }
        (
            "fzn_lex_less_int" | "fzn_lex_less_bool" | "fzn_lex_lesseq_int" | "fzn_lex_lesseq_bool",
            [lesser, greater],
        ) => {
            let (lesser, greater) = (scope.vars(lesser)?, scope.vars(greater)?);
            scope.model.add(Lex { lesser, greater, may_be_equal: name.contains("lesseq") });
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn one_for_each(starts: &[Var], vars: Vec<Var>) -> Result<Vec<Var>, Complaint> {
    if vars.len() == starts.len() {
        Ok(vars)
    } else {
        Err("the arrays differ in length; give each an item for every task".to_owned())
    }
}

fn table(vars: Vec<Var>, cells: &[i64]) -> Result<AllowedRows, Complaint> {
    if !cells.len().is_multiple_of(vars.len()) {
        let (values, columns) = (cells.len(), vars.len());
        return Err(format!("{values} values do not make rows for {columns} variables; give whole rows"));
    }
    // With no variables the rows cannot be counted, and MiniZinc takes there to be one.
    let rows = if vars.is_empty() {
        vec![Vec::new()]
    } else {
        cells.chunks(vars.len()).map(<[i64]>::to_vec).collect()
    };
    Ok(AllowedRows::new(vars, rows))
}

/// States and symbols count from 1. `next` has a row for each state, and 0 where a symbol rejects the word.
fn regular(
    word: Vec<Var>,
    symbols: i64,
    next: &[i64],
    start: i64,
    ends: &FznValue,
) -> Result<Regular, Complaint> {
    let states =
        if symbols > 0 && next.len() as i64 % symbols == 0 { next.len() as i64 / symbols } else { 0 };
    if !(1..=states).contains(&start) || next.iter().any(|state| !(0..=states).contains(state)) {
        let remedy = "give each state a row with an entry for each symbol";
        return Err(format!("the automaton names a state that it has no row for; {remedy}"));
    }
    let moves = |row: &[i64]| {
        (1..).zip(row).filter(|&(_, &to)| to != 0).map(|(symbol, &to)| (symbol, to as usize - 1)).collect()
    };
    let ends = ends.set()?;
    let accepts = (1..=states).map(|state| ends.iter().any(|range| range.contains(&state))).collect();
    Ok(Regular {
        word,
        moves: next.chunks(symbols as usize).map(moves).collect(),
        start: start as usize - 1,
        accepts,
    })
}
