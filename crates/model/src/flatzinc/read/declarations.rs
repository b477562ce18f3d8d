//! Parameters and variables.

use backtrail_io::text::escape::excerpt;

use super::scope::{FznValue, Set, range, too_large};
use super::syntax::{Annotations, Declaration, FznExpr, FznType};
use super::{CORRECT_OR_FLATTEN, Complaint, FznReader};
use crate::constraints::Member;
use crate::flatzinc::output::Output;
use crate::{LIMIT, Var};

/// An array that does not list its items makes variables out of a few bytes, so a file may have only so many of those.
const MOST_UNLISTED: usize = 10_000_000;

/// How the names start that MiniZinc makes up.
const INTRODUCED: &str = "X_INTRODUCED_";

/// The values that a declaration allows.
enum Type {
    Bool,
    /// An end beyond the limit is as good as none.
    Between(Option<i64>, Option<i64>),
    Among(Set),
    Float,
    Set,
}

impl Type {
    fn between(lo: i128, hi: i128) -> Result<Self, Complaint> {
        let limit = i128::from(LIMIT);
        if lo > limit || hi < -limit {
            return Err(too_large(if lo > limit { lo } else { hi }));
        }
        Ok(Self::Between((lo >= -limit).then_some(lo as i64), (hi <= limit).then_some(hi as i64)))
    }

    /// Whether a parameter of this type may have the value.
    fn allows(&self, value: &FznValue) -> bool {
        match (self, value) {
            (Self::Between(lo, hi), FznValue::Int(number)) => {
                (lo.unwrap_or(i64::MIN)..=hi.unwrap_or(i64::MAX)).contains(number)
            }
            (Self::Among(set), FznValue::Int(number)) => set.iter().any(|range| range.contains(number)),
            (Self::Bool, FznValue::Bool(_))
            | (Self::Float, FznValue::Float | FznValue::Int(_))
            | (Self::Set, FznValue::Set(_) | FznValue::Float) => true,
            _ => false,
        }
    }
}

fn length_of(indices: &[FznExpr<'_>]) -> Result<usize, Complaint> {
    if let [indices] = indices
        && let Some((1, last)) = indices.as_range()
    {
        return Ok(last.max(0).try_into().unwrap_or(usize::MAX));
    }
    Err(format!("an array needs one range of plain numbers from 1, such as `1..8`; {CORRECT_OR_FLATTEN}"))
}

impl FznReader {
    pub(super) fn declare(&mut self, declaration: Declaration<'_>) -> Result<(), Complaint> {
        let Declaration { kind: written, name, annotations, value } = declaration;
        let (kind, length) =
            (self.type_of(&written)?, written.indices.as_deref().map(length_of).transpose()?);
        if written.is_var && length != Some(0) {
            refuse_unsupported(name, &kind)?;
        }
        let value = match (value, length) {
            (Some(value), _) => self.scope.value(&value)?,
            _ if !written.is_var => return Err(format!("the parameter has no value; {CORRECT_OR_FLATTEN}")),
            (None, None) => self.new_var(name.to_owned(), &kind, &annotations),
            (None, Some(length)) => self.new_array(name, length, &kind, &annotations)?,
        };
        let items = if length.is_some() { value.items()? } else { std::slice::from_ref(&value) };
        if let Some(length) = length.filter(|&length| length != items.len()) {
            let cause = format!("the array is declared with {length} items but has {}", items.len());
            return Err(format!("{cause}; correct one of the two"));
        }
        if !written.is_var && !items.iter().all(|item| kind.allows(item)) {
            return Err(format!(
                "{} has a value that its type does not allow; correct one of the two",
                excerpt(name)
            ));
        }
        let output = annotations.get(if length.is_some() { "output_array" } else { "output_var" });
        if written.is_var || output.is_some() {
            let vars: Vec<Var> =
                items.iter().map(|item| self.restrict(item, &kind)).collect::<Result<_, _>>()?;
            let dimensions = match (length, output) {
                (None, _) => Vec::new(),
                (Some(length), None) => vec![1..=length as i64],
                (Some(length), Some(arguments)) => self.dimensions(arguments, length)?,
            };
            if !name.starts_with(INTRODUCED) && !annotations.has("var_is_introduced") {
                self.rename(name, &dimensions, &vars);
            }
            if output.is_some() {
                let is_bool = matches!(kind, Type::Bool);
                self.outputs.push(Output { name: name.to_owned(), vars, is_bool, dimensions });
            }
        }
        self.scope.bind(name, value)
    }

    /// Calls the variables that MiniZinc has made for the items of an array as the model does, such as `start[3,2]`.
    fn rename(&mut self, array: &str, dimensions: &Set, vars: &[Var]) {
        let model = &mut self.scope.model;
        for (place, &var) in (0..).zip(vars) {
            if model.names.get(&var.index()).is_some_and(|name| name.starts_with(INTRODUCED)) {
                let (mut rest, mut indices) = (place, Vec::new());
                for range in dimensions.iter().rev() {
                    let length = range.end() - range.start() + 1;
                    indices.insert(0, (range.start() + rest % length).to_string());
                    rest /= length;
                }
                model.name(
                    var,
                    if indices.is_empty() {
                        array.to_owned()
                    } else {
                        format!("{array}[{}]", indices.join(","))
                    },
                );
            }
        }
    }

    fn type_of(&self, written: &FznType<'_>) -> Result<Type, Complaint> {
        match (&written.domain, written.domain.as_range()) {
            _ if written.is_set => Ok(Type::Set),
            (FznExpr::Name("bool"), _) => Ok(Type::Bool),
            (FznExpr::Name("int"), _) => Ok(Type::Between(None, None)),
            (FznExpr::Name("float"), _) => Ok(Type::Float),
            (_, Some((lo, hi))) => Type::between(lo, hi),
            (domain, None) => match self.scope.value(domain)? {
                FznValue::Float => Ok(Type::Float),
                set => Ok(Type::Among(set.set()?.clone())),
            },
        }
    }

    fn new_var(&mut self, name: String, kind: &Type, annotations: &Annotations<'_>) -> FznValue {
        let (is_introduced, is_defined) =
            (annotations.has("var_is_introduced"), annotations.has("is_defined_var"));
        let var = self.scope.model.new_var(None, is_introduced || is_defined);
        self.scope.model.name(var, name);
        self.originals.extend((!is_introduced).then_some(var));
        self.has_loose_auxiliaries |= is_introduced && !is_defined;
        if matches!(kind, Type::Bool) { FznValue::BoolVar(var) } else { FznValue::IntVar(var) }
    }

    /// In FlatZinc 1, an array without a value declares its items.
    fn new_array(
        &mut self,
        name: &str,
        length: usize,
        kind: &Type,
        annotations: &Annotations<'_>,
    ) -> Result<FznValue, Complaint> {
        // Each item gets its own copy of a list of values and of the name, and reads the annotations.
        let values = if let Type::Among(set) = kind { set.len() } else { 0 };
        let weight = 1 + values + (name.len() + annotations.0.len()) / 64;
        self.unlisted = self.unlisted.saturating_add(length.saturating_mul(weight));
        if self.unlisted > MOST_UNLISTED {
            return Err(format!(
                "arrays without a value may declare {MOST_UNLISTED} variables and listed values in all; make them smaller"
            ));
        }
        let items = (1..=length).map(|index| self.new_var(format!("{name}[{index}]"), kind, annotations));
        Ok(FznValue::Array(items.collect()))
    }

    /// The indices of each dimension, from the `arguments` of `output_array`.
    fn dimensions(&self, arguments: &[FznExpr<'_>], length: usize) -> Result<Set, Complaint> {
        let indices = |set: &FznValue| match &set.set().ok()?[..] {
            [] => range(1, 0).ok(),
            [indices] => Some(indices.clone()),
            _ => None,
        };
        let fitting = || {
            let [sets] = arguments else { return None };
            let dimensions: Set =
                self.scope.value(sets).ok()?.items().ok()?.iter().map(indices).collect::<Option<_>>()?;
            let lengths = dimensions.iter().map(|indices| (indices.end() - indices.start() + 1).max(0));
            (!dimensions.is_empty() && lengths.fold(1, i64::saturating_mul) == length as i64)
                .then_some(dimensions)
        };
        let remedy = "give it a list of ranges with as many indices as there are items";
        fitting().ok_or_else(|| format!("`output_array` does not fit the array; {remedy}"))
    }

    /// Keeps a value to a type, and returns it as a variable.
    fn restrict(&mut self, value: &FznValue, kind: &Type) -> Result<Var, Complaint> {
        let var =
            if matches!(kind, Type::Bool) { self.scope.flag(value)?.var } else { self.scope.var(value)? };
        let model = &mut self.scope.model;
        match kind {
            Type::Bool => model.narrow(var, Some(0), Some(1)),
            &Type::Between(lo, hi) => model.narrow(var, lo, hi),
            Type::Among(set) => {
                let truth = model.constant_flag(true);
                model.add(Member::new(var, set.clone(), truth));
            }
            Type::Float | Type::Set => {}
        }
        Ok(var)
    }
}

fn refuse_unsupported(variable: &str, kind: &Type) -> Result<(), Complaint> {
    let (what, remedy) = match kind {
        Type::Float => ("of type float", "scale it to an integer, and divide with `div`, not `/`"),
        Type::Set => {
            ("a set variable", "flatten with `minizinc --solver backtrail`, which turns sets into Booleans")
        }
        _ => return Ok(()),
    };
    Err(format!("{} is {what}, which is not supported; {remedy}", excerpt(variable)))
}
