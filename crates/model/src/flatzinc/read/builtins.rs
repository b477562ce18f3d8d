//! FlatZinc's constraints on integers and Booleans.

use backtrail_io::text::escape::excerpt;

use super::scope::{FznValue, Scope};
use super::syntax::{Annotations, FznExpr};
use super::{Complaint, globals};
use crate::Flag;
use crate::constraints::{
    Arithmetic, Clause, Element, Extremum, Linear, Member, Operation, Parity, Relation, Strength,
};

pub(super) fn post(
    scope: &mut Scope,
    name: &str,
    arguments: &[FznExpr<'_>],
    annotations: &Annotations<'_>,
) -> Result<(), Complaint> {
    let in_context = |fault: Complaint| format!("in {}, {fault}", excerpt(name));
    let arguments = scope.values(arguments).map_err(in_context)?;
    let wants_domains = annotations.has("domain") || annotations.has("domain_propagation");
    let mut call = Call { scope, strength: if wants_domains { Strength::Domain } else { Strength::Usual } };
    if call.post(name, &arguments).map_err(in_context)? {
        return Ok(());
    }
    let (shown, arity) = (excerpt(name), arguments.len());
    if name.contains("float") {
        return Err(format!(
            "{shown} is a constraint on floats, which are not supported; scale them to integers"
        ));
    }
    let remedy = "flatten the model with `minizinc --solver backtrail`, which uses only those that there are";
    Err(format!("there is no constraint {shown} of arity {arity}; {remedy}"))
}

/// Each method returns whether it knows the constraint.
struct Call<'a> {
    scope: &'a mut Scope,
    strength: Strength,
}

impl Call<'_> {
    fn post(&mut self, name: &str, arguments: &[FznValue]) -> Result<bool, Complaint> {
        // These take their truth as a last argument without saying so.
        let is_gate = matches!(
            (name, arguments.len()),
            ("array_bool_and" | "array_bool_or", 2) | ("bool_and" | "bool_or" | "bool_xor", 3)
        );
        let reified = name.strip_suffix("_reif").or(is_gate.then_some(name));
        if let Some((name, (truth, arguments))) = reified.zip(arguments.split_last()) {
            let truth = self.scope.flag(truth)?;
            return Ok(self.comparison(name, arguments, truth)? || self.logic(name, arguments, truth)?);
        }
        if let Some((name, (guard, arguments))) = name.strip_suffix("_imp").zip(arguments.split_last()) {
            let (guard, holds) = (self.scope.flag(guard)?, self.scope.model.auxiliary_flag());
            let truth = self.scope.model.constant_flag(true);
            self.scope.model.add(Clause { any_of: vec![!guard, holds], truth });
            return Ok(self.comparison(name, arguments, holds)? || self.logic(name, arguments, holds)?);
        }
        let truth = self.scope.model.constant_flag(true);
        Ok(self.comparison(name, arguments, truth)?
            || self.logic(name, arguments, truth)?
            || self.function(name, arguments)?
            || globals::post(self.scope, name, arguments, self.strength)?)
    }

    fn comparison(&mut self, name: &str, arguments: &[FznValue], truth: Flag) -> Result<bool, Complaint> {
        use Relation::{AtMost, Equal};
        let one = FznValue::Int(1);
        match (name, arguments) {
            ("int_eq" | "bool2int", [a, b]) => self.linear(&[(1, a), (-1, b)], Equal, truth)?,
            ("int_ne", [a, b]) => self.linear(&[(1, a), (-1, b)], Equal, !truth)?,
            ("int_le", [a, b]) => self.linear(&[(1, a), (-1, b)], AtMost, truth)?,
            ("int_lt", [a, b]) => self.linear(&[(1, a), (1, &one), (-1, b)], AtMost, truth)?,
            ("int_plus", [a, b, sum]) => self.linear(&[(1, a), (1, b), (-1, sum)], Equal, truth)?,
            ("int_lin_eq" | "bool_lin_eq", [weights, items, bound]) => {
                self.linear(&terms(weights, items, bound)?, Equal, truth)?
            }
            ("int_lin_ne", [weights, items, bound]) => {
                self.linear(&terms(weights, items, bound)?, Equal, !truth)?
            }
            ("int_lin_le" | "bool_lin_le", [weights, items, bound]) => {
                self.linear(&terms(weights, items, bound)?, AtMost, truth)?
            }
            ("set_in", [item, set]) => {
                let member = Member::new(self.scope.var(item)?, set.set()?.clone(), truth);
                self.scope.model.add(member);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the sum of the terms stands in this relation to zero.
    fn linear(
        &mut self,
        terms: &[(i64, &FznValue)],
        relation: Relation,
        truth: Flag,
    ) -> Result<(), Complaint> {
        let too_large = || "the sum might overflow; scale its numbers down".to_owned();
        let (mut open, mut bound) = (Vec::new(), 0_i128);
        for &(weight, value) in terms {
            match *value {
                FznValue::Int(number) => {
                    bound =
                        bound.checked_sub(i128::from(weight) * i128::from(number)).ok_or_else(too_large)?
                }
                _ => open.push((weight, self.scope.var(value)?)),
            }
        }
        let mut linear = Linear::new(open, relation, bound, truth).ok_or_else(too_large)?;
        linear.strength = self.strength;
        self.scope.model.add(linear);
        Ok(())
    }

    fn logic(&mut self, name: &str, arguments: &[FznValue], truth: Flag) -> Result<bool, Complaint> {
        let scope = &mut *self.scope;
        let negated = |flags: Vec<Flag>| flags.into_iter().map(|flag| !flag).collect::<Vec<_>>();
        let (any_of, truth) = match (name, arguments) {
            ("array_bool_or", [items]) => (scope.flags(items)?, truth),
            ("array_bool_and", [items]) => (negated(scope.flags(items)?), !truth),
            ("bool_clause", [yes, no]) => ([scope.flags(yes)?, negated(scope.flags(no)?)].concat(), truth),
            ("bool_or", [a, b]) => (vec![scope.flag(a)?, scope.flag(b)?], truth),
            ("bool_and", [a, b]) => (vec![!scope.flag(a)?, !scope.flag(b)?], !truth),
            ("bool_le", [a, b]) => (vec![!scope.flag(a)?, scope.flag(b)?], truth),
            ("bool_lt", [a, b]) => (vec![scope.flag(a)?, !scope.flag(b)?], !truth),
            _ => return self.parity(name, arguments, truth),
        };
        scope.model.add(Clause { any_of, truth });
        Ok(true)
    }

    fn parity(&mut self, name: &str, arguments: &[FznValue], truth: Flag) -> Result<bool, Complaint> {
        let scope = &mut *self.scope;
        let mut flags = match (name, arguments) {
            ("array_bool_xor", [items]) => scope.flags(items)?,
            ("bool_xor" | "bool_not" | "bool_ne", [a, b]) => vec![scope.flag(a)?, scope.flag(b)?],
            ("bool_eq", [a, b]) => vec![scope.flag(a)?, !scope.flag(b)?],
            _ => return Ok(false),
        };
        flags.push(!truth);
        scope.model.add(Parity(flags));
        Ok(true)
    }

    fn function(&mut self, name: &str, arguments: &[FznValue]) -> Result<bool, Complaint> {
        let scope = &mut *self.scope;
        match (name.strip_suffix("_nonshifted").unwrap_or(name), arguments) {
            ("int_times", [a, b, result]) => arithmetic(scope, Operation::Times, [a, b, result])?,
            ("int_div", [a, b, result]) => arithmetic(scope, Operation::Divide, [a, b, result])?,
            ("int_mod", [a, b, result]) => arithmetic(scope, Operation::Remainder, [a, b, result])?,
            ("int_pow" | "int_pow_fixed", [a, b, result]) => {
                arithmetic(scope, Operation::Power, [a, b, result])?
            }
            ("int_abs", [a, result]) => {
                arithmetic(scope, Operation::Absolute, [a, &FznValue::Int(0), result])?
            }
            ("int_min" | "int_max", [a, b, result]) => {
                let (items, result) = (vec![scope.var(a)?, scope.var(b)?], scope.var(result)?);
                scope.model.add(Extremum { is_least: name == "int_min", items, result });
            }
            ("array_int_minimum" | "array_int_maximum", [result, items]) => {
                let (items, result) = (scope.vars(items)?, scope.var(result)?);
                scope.model.add(Extremum { is_least: name == "array_int_minimum", items, result });
            }
            (
                "array_int_element"
                | "array_var_int_element"
                | "array_bool_element"
                | "array_var_bool_element",
                [index, items, result],
            ) => {
                let (index, items, result) = (scope.var(index)?, scope.vars(items)?, scope.var(result)?);
                scope.model.add(Element { items, first: 1, index, result });
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The weighted items, less the bound.
fn terms<'v>(
    weights: &FznValue,
    items: &'v FznValue,
    bound: &'v FznValue,
) -> Result<Vec<(i64, &'v FznValue)>, Complaint> {
    let (weights, items) = (weights.items()?, items.items()?);
    if weights.len() != items.len() {
        let (weights, items) = (weights.len(), items.len());
        return Err(format!(
            "the weights and the variables number {weights} and {items}; give a weight for each"
        ));
    }
    let terms = weights.iter().zip(items).map(|(weight, item)| Ok((weight.int()?, item)));
    terms.chain([Ok((-1, bound))]).collect()
}

fn arithmetic(
    scope: &mut Scope,
    operation: Operation,
    [left, right, result]: [&FznValue; 3],
) -> Result<(), Complaint> {
    let (left, right, result) = (scope.var(left)?, scope.var(right)?, scope.var(result)?);
    scope.model.add(Arithmetic { operation, left, right, result });
    Ok(())
}
