//! Turning expressions and conditions into constraints.
//!
//! Sums and conjunctions are gathered for as long as they can be, and get a variable only when something needs one.

use super::expr::Token;
use super::{Condition, Expr, Model, ModelError};
use crate::constraints::{Arithmetic, Clause, Extremum, Linear, Operation, Parity, Relation};
use crate::variables::{Flag, Var};

#[derive(Default)]
struct Total {
    terms: Vec<(i64, Var)>,
    constant: i64,
    /// What must be true for it to have a value: that its divisors are not zero.
    guards: Vec<Flag>,
}

/// That all the flags are true, or that not all are.
struct Junction {
    all_of: Vec<Flag>,
    is_negated: bool,
}

enum Item {
    Number(Total),
    Truth(Junction),
}

impl Total {
    fn of(var: Var, guards: Vec<Flag>) -> Self {
        Self { terms: vec![(1, var)], constant: 0, guards }
    }

    fn plus(self, other: Self) -> Result<Self, ModelError> {
        let constant = self.constant.checked_add(other.constant).ok_or(ModelError::Overflow)?;
        Ok(Self {
            terms: joined(self.terms, other.terms),
            constant,
            guards: joined(self.guards, other.guards),
        })
    }

    fn times(mut self, factor: i64) -> Result<Self, ModelError> {
        for number in self.terms.iter_mut().map(|(weight, _)| weight).chain([&mut self.constant]) {
            *number = number.checked_mul(factor).ok_or(ModelError::Overflow)?;
        }
        Ok(self)
    }
}

/// Both lists in any order, for the cost of the shorter.
fn joined<T>(one: Vec<T>, other: Vec<T>) -> Vec<T> {
    let (mut longer, shorter) = if one.len() >= other.len() { (one, other) } else { (other, one) };
    longer.extend(shorter);
    longer
}

impl Model {
    pub(super) fn try_to_require(
        &mut self,
        Condition(Expr(mut tokens)): Condition,
    ) -> Result<(), ModelError> {
        if let Some(Token::List(call)) = tokens.pop_if(|token| matches!(token, Token::List(_))) {
            let items = self.lower_all(tokens)?;
            let (vars, guards) = self.vars_for(items)?;
            guards.into_iter().for_each(|guard| self.insist_on(guard));
            call.post(self, &vars);
            return Ok(());
        }
        let Item::Truth(junction) = self.lower(Expr(tokens))? else {
            unreachable!("a condition ends in a truth")
        };
        if junction.is_negated && junction.all_of.len() != 1 {
            let truth = self.constant_flag(true);
            self.add(Clause { any_of: junction.all_of.into_iter().map(|flag| !flag).collect(), truth });
        } else {
            self.conjuncts(Item::Truth(junction)).into_iter().for_each(|flag| self.insist_on(flag));
        }
        Ok(())
    }

    pub(super) fn try_to_define(&mut self, expr: Expr) -> Result<Var, ModelError> {
        let item = self.lower(expr)?;
        let sum = self.number(item);
        sum.guards.iter().for_each(|&guard| self.insist_on(guard));
        self.var_for(&sum)
    }

    fn lower(&mut self, expr: Expr) -> Result<Item, ModelError> {
        Ok(self.lower_all(expr.0)?.pop().expect("an expression has a token"))
    }

    /// The items that some expressions come to, whose tokens follow each other.
    fn lower_all(&mut self, tokens: Vec<Token>) -> Result<Vec<Item>, ModelError> {
        let mut stack = Vec::new();
        for token in tokens {
            let mut pop = || stack.pop().expect("each token follows its operands");
            let item = match token {
                Token::Constant(constant) => Item::Number(Total { constant, ..Total::default() }),
                Token::Var(var) => Item::Number(Total::of(self.own(var)?, Vec::new())),
                Token::Negate => Item::Number(self.number(pop()).times(-1)?),
                Token::Add => Item::Number(self.number(pop()).plus(self.number(pop()))?),
                Token::Apply(operation) => {
                    let (right, left) = (self.number(pop()), self.number(pop()));
                    Item::Number(self.apply(operation, left, right)?)
                }
                Token::Extremum { is_least } => {
                    let (right, left) = (self.number(pop()), self.number(pop()));
                    let (items, result) =
                        (vec![self.var_for(&left)?, self.var_for(&right)?], self.auxiliary());
                    self.add(Extremum { is_least, items, result });
                    Item::Number(Total::of(result, joined(left.guards, right.guards)))
                }
                Token::Compare { relation, is_negated } => {
                    let mut sum = self.number(pop());
                    let truth = self.compare(&sum, relation)?;
                    sum.guards.push(if is_negated { !truth } else { truth });
                    Item::Truth(Junction { all_of: sum.guards, is_negated: false })
                }
                Token::Not => {
                    let Item::Truth(junction) = pop() else { unreachable!("only conditions are negated") };
                    Item::Truth(Junction { is_negated: !junction.is_negated, ..junction })
                }
                Token::And => {
                    let all_of = joined(self.conjuncts(pop()), self.conjuncts(pop()));
                    Item::Truth(Junction { all_of, is_negated: false })
                }
                Token::Xor => {
                    let (operands, truth) =
                        ([self.flag_for(pop()), self.flag_for(pop())], self.auxiliary_flag());
                    self.add(Parity(vec![operands[0], operands[1], !truth]));
                    Item::Truth(Junction { all_of: vec![truth], is_negated: false })
                }
                Token::List(call) => {
                    call.check()?;
                    let (vars, guards) = self.vars_for(stack.split_off(stack.len() - call.items()))?;
                    let spelled = call.spell(self, &vars);
                    let truth = self.lower(spelled.0)?;
                    Item::Truth(Junction { all_of: joined(self.conjuncts(truth), guards), is_negated: false })
                }
            };
            stack.push(item);
        }
        Ok(stack)
    }

    /// A variable for each item, and the guards of them all.
    fn vars_for(&mut self, items: Vec<Item>) -> Result<(Vec<Var>, Vec<Flag>), ModelError> {
        let (mut vars, mut guards) = (Vec::new(), Vec::new());
        for item in items {
            let sum = self.number(item);
            vars.push(self.var_for(&sum)?);
            guards.extend(sum.guards);
        }
        Ok((vars, guards))
    }

    fn apply(&mut self, operation: Operation, left: Total, mut right: Total) -> Result<Total, ModelError> {
        if operation == Operation::Times && (left.terms.is_empty() || right.terms.is_empty()) {
            let (factor, other) = if left.terms.is_empty() { (left, right) } else { (right, left) };
            return other.times(factor.constant)?.plus(Total { guards: factor.guards, ..Total::default() });
        }
        let may_be_zero = !right.terms.is_empty() || right.constant == 0;
        if operation.divides() && may_be_zero {
            // Where the divisor is 0 it becomes 1, and the guard discounts the result.
            let is_zero = self.compare(&right, Relation::Equal)?;
            right = right
                .plus(self.number(Item::Truth(Junction { all_of: vec![is_zero], is_negated: false })))?;
            right.guards.push(!is_zero);
        }
        let (operands, result) = ([self.var_for(&left)?, self.var_for(&right)?], self.auxiliary());
        self.add(Arithmetic { operation, left: operands[0], right: operands[1], result });
        Ok(Total::of(result, joined(left.guards, right.guards)))
    }

    /// Whether a sum stands in this relation to zero.
    fn compare(&mut self, sum: &Total, relation: Relation) -> Result<Flag, ModelError> {
        if let (&[(1, var)], 0, Relation::Equal) = (&sum.terms[..], sum.constant, relation)
            && self.ranges.closed(var) == Some((0, 1))
        {
            return Ok(!var.flag());
        }
        let truth = self.auxiliary_flag();
        let linear = Linear::new(sum.terms.clone(), relation, -i128::from(sum.constant), truth);
        self.add(linear.ok_or(ModelError::Overflow)?);
        Ok(truth)
    }

    fn var_for(&mut self, sum: &Total) -> Result<Var, ModelError> {
        match (&sum.terms[..], sum.constant) {
            ([], constant) => self.constant(constant),
            (&[(1, var)], 0) => Ok(var),
            (terms, constant) => {
                let (var, truth) = (self.auxiliary(), self.constant_flag(true));
                let terms = terms.iter().copied().chain([(-1, var)]).collect();
                let linear = Linear::new(terms, Relation::Equal, -i128::from(constant), truth);
                self.add(linear.ok_or(ModelError::Overflow)?);
                Ok(var)
            }
        }
    }

    fn number(&mut self, item: Item) -> Total {
        if let Item::Number(sum) = item {
            return sum;
        }
        let Flag { var, is_negated } = self.flag_for(item);
        let (weight, constant) = if is_negated { (-1, 1) } else { (1, 0) };
        Total { terms: vec![(weight, var)], constant, guards: Vec::new() }
    }

    fn conjuncts(&mut self, truth: Item) -> Vec<Flag> {
        match truth {
            Item::Truth(Junction { all_of, is_negated: false }) => all_of,
            _ => vec![self.flag_for(truth)],
        }
    }

    fn flag_for(&mut self, truth: Item) -> Flag {
        let Item::Truth(Junction { all_of, is_negated }) = truth else {
            unreachable!("only conditions are combined")
        };
        let all = if let [only] = all_of[..] {
            only
        } else {
            let all = self.auxiliary_flag();
            self.add(Clause { any_of: all_of.into_iter().map(|flag| !flag).collect(), truth: !all });
            all
        };
        if is_negated { !all } else { all }
    }
}
