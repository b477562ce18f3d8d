//! Parameters and variables.

use std::rc::Rc;

use backtrail_io::text::escape::excerpt;
use flatzinc::{
    AnnExpr, Annotation, ArrayOfBoolExpr, ArrayOfIntExpr, IndexSet, ParDeclItem, SetLiteral, VarDeclItem,
};

use super::scope::{FznValue, Set, range, too_large};
use super::statements::as_written;
use super::{Complaint, FznReader};
use crate::constraints::Member;
use crate::flatzinc::output::Output;
use crate::{LIMIT, Var};

/// The values that a declaration allows.
enum Type {
    Bool,
    /// An end beyond the limit is as good as none.
    Between(Option<i64>, Option<i64>),
    Among(Set),
}

impl Type {
    const ANY_INTEGER: Self = Self::Between(None, None);

    fn between(lo: i128, hi: i128) -> Result<Self, Complaint> {
        let limit = i128::from(LIMIT);
        if lo > limit || hi < -limit {
            return Err(too_large(if lo > limit { lo } else { hi }));
        }
        Ok(Self::Between((lo >= -limit).then_some(lo as i64), (hi <= limit).then_some(hi as i64)))
    }
}

fn set_of(members: &[i128]) -> Result<Set, Complaint> {
    members.iter().map(|&member| range(member, member)).collect()
}

fn set_value(set: &SetLiteral) -> Result<FznValue, Complaint> {
    match set {
        &SetLiteral::IntRange(lo, hi) => Ok(FznValue::Set(Rc::new(vec![range(lo, hi)?]))),
        SetLiteral::SetInts(members) => Ok(FznValue::Set(Rc::new(set_of(members)?))),
        SetLiteral::BoundedFloat(..) | SetLiteral::SetFloats(_) => Ok(FznValue::Float),
    }
}

fn sized(array: FznValue, IndexSet(length): IndexSet) -> Result<FznValue, Complaint> {
    let items = array.items()?.len();
    if items as i128 == length {
        Ok(array)
    } else {
        Err(format!("the array is declared with {length} items but has {items}; correct one of the two"))
    }
}

impl FznReader {
    pub(super) fn define_parameter(&mut self, item: ParDeclItem) -> Result<(), Complaint> {
        let (name, value) = match item {
            ParDeclItem::Bool { id, bool } => (id, FznValue::Bool(bool)),
            ParDeclItem::Int { id, int } => (id, FznValue::number(int)?),
            ParDeclItem::SetOfInt { id, set_literal } => (id, set_value(&set_literal)?),
            ParDeclItem::ArrayOfBool { ix, id, v } => {
                (id, sized(FznValue::array(&v, |&truth| Ok(FznValue::Bool(truth)))?, ix)?)
            }
            ParDeclItem::ArrayOfInt { ix, id, v } => {
                (id, sized(FznValue::array(&v, |&number| FznValue::number(number))?, ix)?)
            }
            ParDeclItem::ArrayOfSet { ix, id, v } => (id, sized(FznValue::array(&v, set_value)?, ix)?),
            ParDeclItem::Float { id, .. } | ParDeclItem::ArrayOfFloat { id, .. } => (id, FznValue::Float),
        };
        self.scope.bind(name, value)
    }

    pub(super) fn declare(&mut self, item: VarDeclItem) -> Result<(), Complaint> {
        use VarDeclItem::*;
        let scope = &self.scope;
        let int = |expr: Option<_>| expr.map(|expr| scope.int_value(&expr)).transpose();
        let unlisted = || "the array has no items; list them after a `=`".to_owned();
        let ints = |expr: Option<ArrayOfIntExpr>, indices| match expr.ok_or_else(unlisted)? {
            ArrayOfIntExpr::Array(items) => {
                sized(FznValue::array(&items, |item| scope.int_value(item))?, indices)
            }
            ArrayOfIntExpr::VarParIdentifier(name) => sized(scope.named(&name)?, indices),
        };
        let bools = |expr: Option<ArrayOfBoolExpr>, indices| match expr.ok_or_else(unlisted)? {
            ArrayOfBoolExpr::Array(items) => {
                sized(FznValue::array(&items, |item| scope.bool_value(item))?, indices)
            }
            ArrayOfBoolExpr::VarParIdentifier(name) => sized(scope.named(&name)?, indices),
        };
        match item {
            Bool { id, expr, annos } => {
                self.single(id, &Type::Bool, expr.map(|expr| scope.bool_value(&expr)).transpose()?, &annos)
            }
            Int { id, expr, annos } => self.single(id, &Type::ANY_INTEGER, int(expr)?, &annos),
            IntInRange { id, lb, ub, expr, annos } => {
                self.single(id, &Type::between(lb, ub)?, int(expr)?, &annos)
            }
            IntInSet { id, set, expr, annos } => {
                self.single(id, &Type::Among(set_of(&set)?), int(expr)?, &annos)
            }
            ArrayOfBool { ix, id, annos, array_expr } => {
                self.array(id, &Type::Bool, bools(array_expr, ix)?, &annos)
            }
            ArrayOfInt { ix, id, annos, array_expr } => {
                self.array(id, &Type::ANY_INTEGER, ints(array_expr, ix)?, &annos)
            }
            ArrayOfIntInRange { lb, ub, ix, id, annos, array_expr } => {
                self.array(id, &Type::between(lb, ub)?, ints(array_expr, ix)?, &annos)
            }
            ArrayOfIntInSet { set, ix, id, annos, array_expr } => {
                self.array(id, &Type::Among(set_of(&set)?), ints(array_expr, ix)?, &annos)
            }
            Float { id, .. }
            | BoundedFloat { id, .. }
            | ArrayOfFloat { id, .. }
            | ArrayOfBoundedFloat { id, .. } => Err(format!(
                "{} is of type float, which is not supported; scale it to an integer, and divide with `div`, not `/`",
                excerpt(as_written(&id))
            )),
            SetOfInt { id, .. }
            | SubSetOfIntSet { id, .. }
            | SubSetOfIntRange { id, .. }
            | ArrayOfSet { id, .. }
            | ArrayOfSubSetOfIntRange { id, .. }
            | ArrayOfSubSetOfIntSet { id, .. } => Err(format!(
                "{} is a set variable, which is not supported; flatten with \
                 `minizinc --solver backtrail`, which turns sets into Booleans",
                excerpt(as_written(&id))
            )),
        }
    }

    fn single(
        &mut self,
        name: String,
        kind: &Type,
        value: Option<FznValue>,
        annotations: &[Annotation],
    ) -> Result<(), Complaint> {
        let has = |wanted: &str| annotations.iter().any(|annotation| annotation.id == wanted);
        let value = value.unwrap_or_else(|| {
            let var = self.scope.model.new_var(None, has("var_is_introduced") || has("is_defined_var"));
            self.scope.model.name(var, as_written(&name));
            self.originals.extend((!has("var_is_introduced")).then_some(var));
            self.has_loose_auxiliaries |= has("var_is_introduced") && !has("is_defined_var");
            if matches!(kind, Type::Bool) { FznValue::BoolVar(var) } else { FznValue::IntVar(var) }
        });
        let var = self.restrict(&value, kind)?;
        if has("output_var") {
            let (name, is_bool) = (as_written(&name).to_owned(), matches!(kind, Type::Bool));
            self.outputs.push(Output { name, vars: vec![var], is_bool, dimensions: Vec::new() });
        }
        self.scope.bind(name, value)
    }

    fn array(
        &mut self,
        name: String,
        kind: &Type,
        array: FznValue,
        annotations: &[Annotation],
    ) -> Result<(), Complaint> {
        let vars: Vec<Var> =
            array.items()?.iter().map(|item| self.restrict(item, kind)).collect::<Result<_, _>>()?;
        if let Some(annotation) = annotations.iter().find(|annotation| annotation.id == "output_array") {
            let remedy = "give it a list of ranges with as many indices as there are items";
            let misfit = || format!("`output_array` does not fit the array; {remedy}");
            let dimensions = self.dimensions(annotation).ok_or_else(misfit)?;
            let lengths = dimensions.iter().map(|indices| (indices.end() - indices.start() + 1).max(0));
            if dimensions.is_empty() || lengths.fold(1, i64::saturating_mul) != vars.len() as i64 {
                return Err(misfit());
            }
            self.outputs.push(Output {
                name: as_written(&name).to_owned(),
                vars,
                is_bool: matches!(kind, Type::Bool),
                dimensions,
            });
        }
        self.scope.bind(name, array)
    }

    fn dimensions(&self, output_array: &Annotation) -> Option<Set> {
        let [AnnExpr::Expr(sets)] = &output_array.expressions[..] else { return None };
        let indices = |set: &FznValue| match &set.set().ok()?[..] {
            [] => range(1, 0).ok(),
            [indices] => Some(indices.clone()),
            _ => None,
        };
        self.scope.value(sets).ok()?.items().ok()?.iter().map(indices).collect()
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
        }
        Ok(var)
    }
}
