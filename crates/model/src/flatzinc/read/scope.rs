//! What the names of a file stand for, and the values of its expressions.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use backtrail_io::text::escape::excerpt;
use flatzinc::{BoolExpr, Expr, IntExpr, SetExpr, SetLiteralExpr};

use super::Complaint;
use super::statements::as_written;
use crate::{Flag, LIMIT, Model, Var};

pub(super) type Set = Vec<RangeInclusive<i64>>;

#[derive(Clone)]
pub(super) enum FznValue {
    Bool(bool),
    Int(i64),
    BoolVar(Var),
    IntVar(Var),
    Set(Rc<Set>),
    Array(Rc<[FznValue]>),
    /// Anything of floats. It may be declared, but not used.
    Float,
}

#[derive(Default)]
pub(super) struct Scope {
    pub model: Model,
    names: HashMap<String, FznValue, foldhash::fast::RandomState>,
}

pub(super) fn too_large(number: impl std::fmt::Display) -> Complaint {
    format!("{number} is too large; scale the model down so that every value is within ±{LIMIT}")
}

/// A number that a variable can have.
pub(super) fn within_limit(number: impl Into<i128>) -> Result<i64, Complaint> {
    let number = number.into();
    if number.abs() <= LIMIT.into() { Ok(number as i64) } else { Err(too_large(number)) }
}

pub(super) fn range(lo: impl Into<i128>, hi: impl Into<i128>) -> Result<RangeInclusive<i64>, Complaint> {
    Ok(within_limit(lo)?..=within_limit(hi)?)
}

impl FznValue {
    pub fn number(number: i128) -> Result<Self, Complaint> {
        if number.unsigned_abs() <= i64::MAX as u128 {
            Ok(Self::Int(number as i64))
        } else {
            Err(too_large(number))
        }
    }

    pub fn array<T>(
        items: &[T],
        value: impl FnMut(&T) -> Result<Self, Complaint>,
    ) -> Result<Self, Complaint> {
        items.iter().map(value).collect::<Result<_, _>>().map(Self::Array)
    }

    fn is_not(&self, wanted: &str) -> Complaint {
        let kind = match self {
            Self::Bool(_) => "a Boolean",
            Self::Int(_) => "an integer",
            Self::BoolVar(_) => "a Boolean variable",
            Self::IntVar(_) => "an integer variable",
            Self::Set(_) => "a set",
            Self::Array(_) => "an array",
            Self::Float => return "floats are not supported; scale them to integers".to_owned(),
        };
        format!("there is {kind} where {wanted} belongs; check the arguments and their order")
    }

    pub fn int(&self) -> Result<i64, Complaint> {
        if let Self::Int(number) = self { Ok(*number) } else { Err(self.is_not("a fixed integer")) }
    }

    pub fn set(&self) -> Result<&Set, Complaint> {
        if let Self::Set(set) = self { Ok(set) } else { Err(self.is_not("a fixed set")) }
    }

    pub fn items(&self) -> Result<&[Self], Complaint> {
        if let Self::Array(items) = self { Ok(items) } else { Err(self.is_not("an array")) }
    }

    /// The items of an array, each within the limit.
    pub fn ints(&self) -> Result<Vec<i64>, Complaint> {
        self.items()?.iter().map(|item| within_limit(item.int()?)).collect()
    }
}

impl Scope {
    pub fn bind(&mut self, name: String, value: FznValue) -> Result<(), Complaint> {
        if self.names.contains_key(&name) {
            return Err(format!("{} is declared twice; rename one of them", excerpt(as_written(&name))));
        }
        self.names.insert(name, value);
        Ok(())
    }

    pub fn named(&self, name: &str) -> Result<FznValue, Complaint> {
        let unknown =
            || format!("{} has not been declared; declare it before it is used", excerpt(as_written(name)));
        self.names.get(name).cloned().ok_or_else(unknown)
    }

    pub fn value(&self, expr: &Expr) -> Result<FznValue, Complaint> {
        match expr {
            Expr::VarParIdentifier(name) => self.named(name),
            Expr::Bool(truth) => Ok(FznValue::Bool(*truth)),
            Expr::Int(number) => FznValue::number(*number),
            Expr::Set(set) => self.set_value(set),
            Expr::Float(_) | Expr::ArrayOfFloat(_) => Ok(FznValue::Float),
            Expr::ArrayOfBool(items) => FznValue::array(items, |item| self.bool_value(item)),
            Expr::ArrayOfInt(items) => FznValue::array(items, |item| self.int_value(item)),
            Expr::ArrayOfSet(items) => FznValue::array(items, |item| match item {
                SetExpr::Set(set) => self.set_value(set),
                SetExpr::VarParIdentifier(name) => self.named(name),
            }),
        }
    }

    pub fn bool_value(&self, expr: &BoolExpr) -> Result<FznValue, Complaint> {
        match expr {
            BoolExpr::Bool(truth) => Ok(FznValue::Bool(*truth)),
            BoolExpr::VarParIdentifier(name) => self.named(name),
        }
    }

    pub fn int_value(&self, expr: &IntExpr) -> Result<FznValue, Complaint> {
        match expr {
            IntExpr::Int(number) => FznValue::number(*number),
            IntExpr::VarParIdentifier(name) => self.named(name),
        }
    }

    fn set_value(&self, set: &SetLiteralExpr) -> Result<FznValue, Complaint> {
        let between = |lo, hi| range(self.int_value(lo)?.int()?, self.int_value(hi)?.int()?);
        Ok(FznValue::Set(Rc::new(match set {
            SetLiteralExpr::IntInRange(lo, hi) => vec![between(lo, hi)?],
            SetLiteralExpr::SetInts(members) => {
                members.iter().map(|member| between(member, member)).collect::<Result<_, _>>()?
            }
            SetLiteralExpr::BoundedFloat(..) | SetLiteralExpr::SetFloats(_) => return Ok(FznValue::Float),
        })))
    }

    /// An integer or a Boolean, as a variable.
    pub fn var(&mut self, value: &FznValue) -> Result<Var, Complaint> {
        match *value {
            FznValue::IntVar(var) | FznValue::BoolVar(var) => Ok(var),
            FznValue::Bool(truth) => Ok(self.model.constant_flag(truth).var),
            FznValue::Int(number) => self.model.constant(number).map_err(|_| too_large(number)),
            _ => Err(value.is_not("an integer")),
        }
    }

    pub fn flag(&mut self, value: &FznValue) -> Result<Flag, Complaint> {
        match value {
            FznValue::BoolVar(_) | FznValue::Bool(_) => self.var(value).map(Var::flag),
            _ => Err(value.is_not("a Boolean")),
        }
    }

    pub fn vars(&mut self, array: &FznValue) -> Result<Vec<Var>, Complaint> {
        array.items()?.iter().map(|item| self.var(item)).collect()
    }

    pub fn flags(&mut self, array: &FznValue) -> Result<Vec<Flag>, Complaint> {
        array.items()?.iter().map(|item| self.flag(item)).collect()
    }
}
