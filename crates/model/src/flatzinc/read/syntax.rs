//! The statements of a FlatZinc file, as they are written.

use backtrail_engine::Sense;

pub(super) enum Statement<'a> {
    /// It only announces a constraint that is the solver's own.
    Predicate,
    Declaration(Declaration<'a>),
    Constraint {
        name: &'a str,
        arguments: Vec<FznExpr<'a>>,
        annotations: Annotations<'a>,
    },
    Solve {
        objective: Option<(Sense, FznExpr<'a>)>,
        annotations: Annotations<'a>,
    },
}

/// A parameter, a variable, or an array of either.
pub(super) struct Declaration<'a> {
    pub kind: FznType<'a>,
    pub name: &'a str,
    pub annotations: Annotations<'a>,
    pub value: Option<FznExpr<'a>>,
}

/// Such as `array [1..3] of var set of 1..9`.
pub(super) struct FznType<'a> {
    /// Those of an array.
    pub indices: Option<Vec<FznExpr<'a>>>,
    pub is_var: bool,
    pub is_set: bool,
    /// A set, or a name such as `int`.
    pub domain: FznExpr<'a>,
}

/// A value, or an annotation.
pub(super) enum FznExpr<'a> {
    Bool(bool),
    Int(i128),
    Float(f64),
    /// As it is written, without its quotes.
    Text(&'a [u8]),
    Name(&'a str),
    /// `array[index]`, as FlatZinc 1 has it.
    Item(&'a str, Box<Self>),
    Call(&'a str, Vec<Self>),
    Range(Box<[Self; 2]>),
    Set(Vec<Self>),
    Array(Vec<Self>),
}

impl<'a> FznExpr<'a> {
    /// The name and the arguments of an annotation. Anything else has a blank name.
    pub fn as_call(&self) -> (&'a str, &[Self]) {
        match self {
            Self::Name(name) => (name, &[]),
            Self::Call(name, arguments) => (name, arguments),
            _ => ("", &[]),
        }
    }

    /// The ends of a range of plain integers.
    pub fn as_range(&self) -> Option<(i128, i128)> {
        let Self::Range(ends) = self else { return None };
        if let [Self::Int(lo), Self::Int(hi)] = **ends { Some((lo, hi)) } else { None }
    }
}

pub(super) struct Annotations<'a>(pub Vec<FznExpr<'a>>);

impl<'a> Annotations<'a> {
    /// The arguments of the first that has this name.
    pub fn get(&self, name: &str) -> Option<&[FznExpr<'a>]> {
        self.0.iter().map(FznExpr::as_call).find(|&(own, _)| own == name).map(|(_, arguments)| arguments)
    }

    /// The name that a model gave to a constraint.
    pub fn constraint_name(&self) -> Option<String> {
        let arguments = self.get("mzn_constraint_name").or_else(|| self.get("mzn_expression_name"))?;
        let [FznExpr::Text(name)] = arguments else { return None };
        Some(String::from_utf8_lossy(name).replace("\\\"", "\""))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}
