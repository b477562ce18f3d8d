//! Expressions and conditions, as lists of tokens in postfix order. Nothing recurses, however deep they are.

use std::iter::Sum;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};
use std::sync::Arc;

use super::lists::ListCall;
use crate::constraints::{Operation, Relation};
use crate::variables::Var;

#[derive(Clone, Debug)]
pub(super) enum Token {
    Constant(i64),
    Var(Var),
    Add,
    Negate,
    Apply(Operation),
    Extremum {
        is_least: bool,
    },
    /// Whether a number stands in this relation to zero, or does not.
    Compare {
        relation: Relation,
        is_negated: bool,
    },
    And,
    Not,
    Xor,
    /// Whether a constraint holds for the numbers before it.
    List(Arc<ListCall>),
}

/// An integer that is made of variables and `i64`s with `+`, `-`, `*`, `/` and `%`.
///
/// Division rounds towards zero. A comparison in which something is divided by zero is false.
#[derive(Clone, Debug)]
#[must_use]
pub struct Expr(pub(super) Vec<Token>);

/// Something that is true or false of a solution. It is made by comparing, as in `x.le(y)`, and combined with `&`, `|`,
/// `^` and `!`.
///
/// A variable is a condition too, which is true unless it is 0. As an [`Expr`], a condition is 1 or 0.
#[derive(Clone, Debug)]
#[must_use = "a condition does nothing until it is given to `Model::require`"]
pub struct Condition(pub(super) Expr);

impl Expr {
    fn then(mut self, token: Token) -> Self {
        self.0.push(token);
        self
    }

    fn join(mut self, other: impl Into<Self>, token: Token) -> Self {
        self.0.extend(other.into().0);
        self.then(token)
    }

    fn compare(self, relation: Relation, is_negated: bool) -> Condition {
        Condition(self.then(Token::Compare { relation, is_negated }))
    }
}

impl From<i64> for Expr {
    fn from(constant: i64) -> Self {
        Self(vec![Token::Constant(constant)])
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self(vec![Token::Var(var)])
    }
}

impl From<Condition> for Expr {
    fn from(condition: Condition) -> Self {
        condition.0
    }
}

impl<T: Clone + Into<Expr>> From<&T> for Expr {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl From<Var> for Condition {
    fn from(var: Var) -> Self {
        var.ne(0)
    }
}

impl From<bool> for Condition {
    fn from(is_true: bool) -> Self {
        Expr::from(i64::from(is_true)).ne(0)
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(items: I) -> Self {
        items.fold(Self::from(0), Add::add)
    }
}

pub(super) fn all(conditions: impl Iterator<Item = Condition>) -> Condition {
    conditions.reduce(|all, next| all & next).unwrap_or_else(|| true.into())
}

pub(super) fn any(conditions: impl Iterator<Item = Condition>) -> Condition {
    !all(conditions.map(|condition| !condition))
}

/// Gives variables and expressions the same methods and operators.
macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl $number {
            /// `self == other`.
            pub fn eq(self, other: impl Into<Expr>) -> Condition {
                (self - other).compare(Relation::Equal, false)
            }

            /// `self != other`.
            pub fn ne(self, other: impl Into<Expr>) -> Condition {
                (self - other).compare(Relation::Equal, true)
            }

            /// `self <= other`.
            pub fn le(self, other: impl Into<Expr>) -> Condition {
                (self - other).compare(Relation::AtMost, false)
            }

            /// `self < other`.
            pub fn lt(self, other: impl Into<Expr>) -> Condition {
                (self + 1).le(other)
            }

            /// `self >= other`.
            pub fn ge(self, other: impl Into<Expr>) -> Condition {
                other.into().le(self)
            }

            /// `self > other`.
            pub fn gt(self, other: impl Into<Expr>) -> Condition {
                other.into().lt(self)
            }

            /// The absolute value.
            pub fn abs(self) -> Expr {
                Expr::from(self).join(0, Token::Apply(Operation::Absolute))
            }

            /// The quotient, rounded down.
            pub fn div_floor(self, divisor: impl Into<Expr>) -> Expr {
                Expr::from(self).join(divisor, Token::Apply(Operation::FloorDivide))
            }

            /// What [`div_floor`](Self::div_floor) leaves over. It has the sign of the divisor.
            pub fn mod_floor(self, divisor: impl Into<Expr>) -> Expr {
                Expr::from(self).join(divisor, Token::Apply(Operation::Modulo))
            }

            /// This to the power of `exponent`.
            pub fn pow(self, exponent: u32) -> Expr {
                Expr::from(self).join(i64::from(exponent), Token::Apply(Operation::Power))
            }

            /// The lesser of the two.
            pub fn min(self, other: impl Into<Expr>) -> Expr {
                Expr::from(self).join(other, Token::Extremum { is_least: true })
            }

            /// The greater of the two.
            pub fn max(self, other: impl Into<Expr>) -> Expr {
                Expr::from(self).join(other, Token::Extremum { is_least: false })
            }
        }

        impl Neg for $number {
            type Output = Expr;

            fn neg(self) -> Expr {
                Expr::from(self).then(Token::Negate)
            }
        }

        arithmetic!($number, Add, add, |left: Expr, right| left.join(right, Token::Add));
        arithmetic!($number, Sub, sub, |left: Expr, right: Expr| left.join(right.neg(), Token::Add));
        arithmetic!($number, Mul, mul, |left: Expr, right| left.join(right, Token::Apply(Operation::Times)));
        arithmetic!($number, Div, div, |left: Expr, right| left.join(right, Token::Apply(Operation::Divide)));
        arithmetic!($number, Rem, rem, |left: Expr, right| left.join(right, Token::Apply(Operation::Remainder)));
    )*};
}

macro_rules! arithmetic {
    ($number:ty, $operator:ident, $method:ident, $combine:expr) => {
        impl<T: Into<Expr>> $operator<T> for $number {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                $combine(self.into(), other.into())
            }
        }

        impl $operator<$number> for i64 {
            type Output = Expr;

            fn $method(self, other: $number) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    };
}

/// Gives variables and conditions the same logical operators.
macro_rules! truths {
    ($($truth:ty),*) => {$(
        impl $truth {
            /// If this is true, so is `other`.
            pub fn implies(self, other: impl Into<Condition>) -> Condition {
                !self | other
            }

            /// Both are true, or both false.
            pub fn iff(self, other: impl Into<Condition>) -> Condition {
                !(self ^ other)
            }
        }

        impl Not for $truth {
            type Output = Condition;

            fn not(self) -> Condition {
                Condition(Condition::from(self).0.then(Token::Not))
            }
        }

        impl<T: Into<Condition>> BitAnd<T> for $truth {
            type Output = Condition;

            fn bitand(self, other: T) -> Condition {
                Condition(Condition::from(self).0.join(other.into(), Token::And))
            }
        }

        impl<T: Into<Condition>> BitOr<T> for $truth {
            type Output = Condition;

            fn bitor(self, other: T) -> Condition {
                self.not().bitand(other.into().not()).not()
            }
        }

        impl<T: Into<Condition>> BitXor<T> for $truth {
            type Output = Condition;

            fn bitxor(self, other: T) -> Condition {
                Condition(Condition::from(self).0.join(other.into(), Token::Xor))
            }
        }
    )*};
}

numbers!(Var, Expr);
truths!(Var, Condition);
