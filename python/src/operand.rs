//! The expressions of a model, which Python sends as lists of operations in postfix order.

use backtrail::model::{Condition, Expr, Var, lists};
use pyo3::pybacked::PyBackedStr;

/// Each operation with its number, if it has one.
pub type Postfix = Vec<(PyBackedStr, i64)>;

#[derive(Clone)]
pub enum Operand {
    Constant(i64),
    Number(Expr),
    Truth(Condition),
}

impl Operand {
    /// `None` if the operations are malformed.
    pub fn of(postfix: &Postfix, vars: &[Var], spells_out_divisions: bool) -> Option<Self> {
        let (mut stack, mut lists) = (Vec::new(), Vec::new());
        for (operation, number) in postfix {
            let operand = match &**operation {
                "constant" => Self::Constant(*number),
                "variable" => Self::Number(vars.get(*number as usize)?.into()),
                "negative" => Self::Number(-Self::number(stack.pop()?)),
                "abs" => Self::Number(Self::number(stack.pop()?).abs()),
                "power" => Self::Number(Self::number(stack.pop()?).pow((*number).try_into().ok()?)),
                "~" => Self::Truth(!Self::truth(stack.pop()?)),
                "//" | "%" if spells_out_divisions => {
                    let (divisor, dividend) = (Self::number(stack.pop()?), Self::number(stack.pop()?));
                    let rest = (dividend.clone() % &divisor + &divisor) % &divisor;
                    Self::Number(if &**operation == "%" { rest } else { (-rest + dividend) / divisor })
                }
                "list" => {
                    lists.push(take_last(&mut stack, *number)?);
                    continue;
                }
                operation => match operation.strip_prefix("lists.") {
                    Some(name) => Self::Truth(on_lists(name, &take_last(&mut lists, *number)?)?),
                    None => {
                        let (right, left) = (stack.pop()?, stack.pop()?);
                        Self::combine(left, operation, right)?
                    }
                },
            };
            stack.push(operand);
        }
        stack.pop()
    }

    pub fn number(self) -> Expr {
        match self {
            Self::Constant(constant) => constant.into(),
            Self::Number(number) => number,
            Self::Truth(truth) => truth.into(),
        }
    }

    pub fn truth(self) -> Condition {
        if let Self::Truth(truth) = self { truth } else { self.number().ne(0) }
    }

    fn combine(self, operation: &str, right: Self) -> Option<Self> {
        Some(match operation {
            "+" => Self::Number(self.number() + right.number()),
            "*" => Self::Number(self.number() * right.number()),
            "//" => Self::Number(self.number().div_floor(right.number())),
            "%" => Self::Number(self.number().mod_floor(right.number())),
            "==" => Self::Truth(self.number().eq(right.number())),
            "!=" => Self::Truth(self.number().ne(right.number())),
            "<=" => Self::Truth(self.number().le(right.number())),
            "<" => Self::Truth(self.number().lt(right.number())),
            "&" => Self::Truth(self.truth() & right.truth()),
            "|" => Self::Truth(self.truth() | right.truth()),
            "^" => Self::Truth(self.truth() ^ right.truth()),
            _ => return None,
        })
    }
}

fn take_last<T>(stack: &mut Vec<T>, count: i64) -> Option<Vec<T>> {
    Some(stack.split_off(stack.len().checked_sub(count as usize)?))
}

fn numbers(list: &[Operand]) -> impl Iterator<Item = Expr> {
    list.iter().cloned().map(Operand::number)
}

fn constants(list: &[Operand]) -> Option<Vec<i64>> {
    list.iter()
        .map(|item| if let &Operand::Constant(constant) = item { Some(constant) } else { None })
        .collect()
}

/// A constraint on lists, with its arguments as `_lists.py` lays them out.
fn on_lists(name: &str, arguments: &[Vec<Operand>]) -> Option<Condition> {
    Some(match (name, arguments) {
        ("all_different_except", [items, shared]) => {
            lists::all_different_except(numbers(items), constants(shared)?)
        }
        ("table", [items, rows @ ..]) => {
            lists::table(numbers(items), rows.iter().map(|row| constants(row)).collect::<Option<Vec<_>>>()?)
        }
        ("regular", [items, start, accepting, moves @ ..]) => {
            let triple = |own: &Vec<Operand>| {
                let [from, symbol, to] = constants(own)?.try_into().ok()?;
                Some((from as usize, symbol, to as usize))
            };
            let moves: Vec<_> = moves.iter().map(triple).collect::<Option<_>>()?;
            let accepting = Vec::from_iter(constants(accepting)?.into_iter().map(|state| state as usize));
            lists::regular(numbers(items), &moves, *constants(start)?.first()? as usize, &accepting)
        }
        ("circuit", [successors]) => lists::circuit(numbers(successors)),
        ("subcircuit", [successors]) => lists::subcircuit(numbers(successors)),
        ("inverse", [f, g]) => lists::inverse(numbers(f), numbers(g)),
        ("cumulative", [starts, durations, demands, capacity]) => lists::cumulative(
            numbers(starts),
            numbers(durations),
            numbers(demands),
            numbers(capacity).next()?,
        ),
        ("disjunctive", [starts, durations]) => lists::disjunctive(numbers(starts), numbers(durations)),
        ("diffn", [xs, ys, widths, heights]) => {
            lists::diffn(numbers(xs), numbers(ys), numbers(widths), numbers(heights))
        }
        ("lex_lt", [lesser, greater]) => lists::lex_lt(numbers(lesser), numbers(greater)),
        ("lex_le", [lesser, greater]) => lists::lex_le(numbers(lesser), numbers(greater)),
        ("value_precede", [items, values]) => {
            let [earlier, later] = constants(values)?.try_into().ok()?;
            lists::value_precede(earlier, later, numbers(items))
        }
        ("global_cardinality", [values, counts, items]) => {
            lists::global_cardinality(numbers(items), constants(values)?, numbers(counts))
        }
        ("bin_packing", [bins, weights, loads]) => {
            lists::bin_packing(numbers(bins), constants(weights)?, numbers(loads))
        }
        _ => return None,
    })
}
