//! What the names of a file stand for, and the values of its expressions.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use backtrail_io::text::escape::excerpt;

use super::Complaint;
use super::syntax::FznExpr;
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
    fn number(number: i128) -> Result<Self, Complaint> {
        if number.unsigned_abs() <= i64::MAX as u128 {
            Ok(Self::Int(number as i64))
        } else {
            Err(too_large(number))
        }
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
    pub fn bind(&mut self, name: &str, value: FznValue) -> Result<(), Complaint> {
        match self.names.insert(name.to_owned(), value) {
            Some(_) => Err(format!("{} is declared twice; rename one of them", excerpt(name))),
            None => Ok(()),
        }
    }

    fn named(&self, name: &str) -> Result<&FznValue, Complaint> {
        let unknown = || format!("{} has not been declared; declare it before it is used", excerpt(name));
        self.names.get(name).ok_or_else(unknown)
    }

    pub fn value(&self, expr: &FznExpr<'_>) -> Result<FznValue, Complaint> {
        match expr {
            FznExpr::Bool(truth) => Ok(FznValue::Bool(*truth)),
            FznExpr::Int(number) => FznValue::number(*number),
            FznExpr::Float(_) => Ok(FznValue::Float),
            FznExpr::Name(name) => self.named(name).cloned(),
            FznExpr::Item(name, index) => self.item(name, self.value(index)?.int()?).cloned(),
            FznExpr::Range(ends) => self.set_of([(&ends[0], &ends[1])].into_iter()),
            FznExpr::Set(members) => self.set_of(members.iter().map(|member| (member, member))),
            FznExpr::Array(items) => self.values(items).map(|items| FznValue::Array(items.into())),
            FznExpr::Text(_) | FznExpr::Call(..) => {
                Err("a string or a call stands where a value belongs; only annotations may have those"
                    .to_owned())
            }
        }
    }

    pub fn values(&self, exprs: &[FznExpr<'_>]) -> Result<Vec<FznValue>, Complaint> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn item(&self, array: &str, index: i64) -> Result<&FznValue, Complaint> {
        let items = self.named(array)?.items()?;
        let missing =
            || format!("{} has no item {index}; use an index from 1 to {}", excerpt(array), items.len());
        usize::try_from(index - 1).ok().and_then(|place| items.get(place)).ok_or_else(missing)
    }

    fn set_of<'e>(
        &self,
        ranges: impl Iterator<Item = (&'e FznExpr<'e>, &'e FznExpr<'e>)>,
    ) -> Result<FznValue, Complaint> {
        let mut set = Set::new();
        for (lo, hi) in ranges {
            match (self.value(lo)?, self.value(hi)?) {
                (FznValue::Float, _) | (_, FznValue::Float) => return Ok(FznValue::Float),
                (lo, hi) => set.push(range(lo.int()?, hi.int()?)?),
            }
        }
        Ok(FznValue::Set(Rc::new(set)))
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
