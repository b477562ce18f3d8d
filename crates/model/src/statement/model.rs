//! A model's variables, and what is said of them one condition at a time.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::naming::Named;
use super::{Condition, Expr, ModelError};
use crate::constraints::{Clause, Constraint, Member};
use crate::search::{BranchPhase, Pick, RestartRule, Split};
use crate::variables::{Flag, LIMIT, Ranges, Var};

/// Variables, and constraints on them. [`compile`](Self::compile) makes it ready to search, and reports the first
/// mistake that was made in stating it.
///
/// Wherever a constraint takes a list, the items may be variables, `i64`s or expressions. Indices start at 0.
///
/// ```
/// use backtrail::Search;
/// use backtrail::model::Model;
///
/// let mut model = Model::new();
/// let letters @ [s, e, n, d, m, o, r, y] = std::array::from_fn(|_| model.int(0..=9));
/// model.all_different(letters);
/// model.require(s.ne(0) & m.ne(0));
/// let (send, more) = (1000 * s + 100 * e + 10 * n + d, 1000 * m + 100 * o + 10 * r + e);
/// model.require((send + more).eq(10000 * m + 1000 * o + 100 * n + 10 * e + y));
/// let solution = Search::new().first(&model.compile()?).answer()?.expect("it has a solution");
/// assert_eq!(solution.values(&[m, o, n, e, y]), [1, 0, 6, 5, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Model {
    pub(crate) vars: Vec<Var>,
    pub(crate) ranges: Ranges,
    /// For each variable, whether it only stands for an expression.
    pub(super) is_auxiliary: Vec<bool>,
    pub(crate) names: Arc<HashMap<usize, String>>,
    pub(super) constants: HashMap<i64, Var, foldhash::fast::FixedState>,
    pub(crate) constraints: Vec<Arc<dyn Constraint>>,
    pub(super) named: Vec<Named>,
    /// While a named constraint is added, the number of variables that are not its own.
    pub(super) shared_vars: usize,
    pub(crate) phases: Vec<BranchPhase>,
    pub(crate) hints: Vec<(Var, i64)>,
    pub(crate) restarts: Option<RestartRule>,
    pub(crate) objective: Option<Var>,
    pub(crate) mistake: Option<ModelError>,
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new variable with the values of `range`, which must be within ±[`LIMIT`].
    pub fn int(&mut self, range: RangeInclusive<i64>) -> Var {
        self.attempt_var(|model| {
            let (lo, hi) = (within_limit(*range.start())?, within_limit(*range.end())?);
            Ok(model.new_var(Some((lo, hi)), false))
        })
    }

    /// So many new variables, each with the values of `range`.
    pub fn ints(&mut self, count: usize, range: RangeInclusive<i64>) -> Vec<Var> {
        (0..count).map(|_| self.int(range.clone())).collect()
    }

    /// A new variable with just these values.
    pub fn int_among(&mut self, values: impl IntoIterator<Item = i64>) -> Var {
        self.attempt_var(|model| {
            let (var, truth) = (model.new_var(None, false), model.constant_flag(true));
            model.add(Member::new(var, single_values(values)?, truth));
            Ok(var)
        })
    }

    /// A new variable that is 1 for true and 0 for false.
    pub fn bool(&mut self) -> Var {
        self.int(0..=1)
    }

    /// What search trees and traces call a variable.
    pub fn name(&mut self, var: Var, name: impl Into<String>) {
        if let Some(var) = self.attempt(|model| model.own(var)) {
            Arc::make_mut(&mut self.names).insert(var.index(), name.into());
        }
    }

    /// Says that a condition is true of every solution.
    pub fn require(&mut self, condition: impl Into<Condition>) {
        self.attempt(|model| model.try_to_require(condition.into()));
    }

    /// A variable that equals an expression. No solution then divides by zero in that.
    pub fn define(&mut self, expr: impl Into<Expr>) -> Var {
        self.attempt_var(|model| model.try_to_define(expr.into()))
    }

    /// Sets what [`Search::minimise`](backtrail_engine::Search::minimise) and
    /// [`maximise`](backtrail_engine::Search::maximise) go by.
    pub fn objective(&mut self, expr: impl Into<Expr>) {
        self.objective = Some(self.define(expr));
    }

    /// Makes the search fix these variables next, after those of any earlier call.
    ///
    /// The variables that no call names come last, by [`Pick::FewestValues`] and [`Split::Each`]. A search with an
    /// [`Order`](backtrail_engine::Order) other than the default, or with a [`Policy`](backtrail_engine::Policy),
    /// ignores picks and splits.
    pub fn branch(&mut self, vars: impl IntoIterator<Item: Into<Expr>>, pick: Pick, split: Split) {
        let vars = self.define_all(vars);
        self.phases.push(BranchPhase { vars, pick, split });
    }

    /// Has a search that learns try this value first, in place of any earlier hint for the variable. A hint that does not fit only costs some time.
    pub fn hint(&mut self, var: Var, value: i64) {
        if let Some(hint) = self.attempt(|model| Ok((model.own(var)?, within_limit(value)?))) {
            self.hints.push(hint);
        }
    }

    pub(super) fn define_all(&mut self, exprs: impl IntoIterator<Item: Into<Expr>>) -> Vec<Var> {
        exprs.into_iter().map(|expr| self.define(expr)).collect()
    }

    /// Keeps the mistake, if it is the first.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, ModelError>) -> Option<T> {
        work(self).map_err(|mistake| self.mistake.get_or_insert(mistake)).ok()
    }

    /// After a mistake, any variable will do.
    pub(super) fn attempt_var(&mut self, work: impl FnOnce(&mut Self) -> Result<Var, ModelError>) -> Var {
        self.attempt(work).unwrap_or_else(|| self.constant_flag(true).var)
    }

    pub(super) fn own(&self, var: Var) -> Result<Var, ModelError> {
        let is_own = self.vars.get(var.index()).is_some_and(|own| own.tag == var.tag);
        if is_own { Ok(var) } else { Err(ModelError::ForeignVariable) }
    }

    /// A variable with this range, which must be within the limit, or with open ends.
    pub(crate) fn new_var(&mut self, range: Option<(i64, i64)>, is_auxiliary: bool) -> Var {
        static TAGS: AtomicU32 = AtomicU32::new(0);
        let var = Var { number: self.vars.len() as u32, tag: TAGS.fetch_add(1, Relaxed) };
        self.vars.push(var);
        self.ranges.push(range.map(|(lo, _)| lo), range.map(|(_, hi)| hi));
        self.is_auxiliary.push(is_auxiliary);
        var
    }

    /// A variable whose range is to follow from the constraint that defines it.
    pub(super) fn auxiliary(&mut self) -> Var {
        self.new_var(None, true)
    }

    pub(crate) fn auxiliary_flag(&mut self) -> Flag {
        self.new_var(Some((0, 1)), true).flag()
    }

    pub(crate) fn constant(&mut self, value: i64) -> Result<Var, ModelError> {
        if let Some(&var) = self.constants.get(&within_limit(value)?) {
            return Ok(var);
        }
        let var = self.new_var(Some((value, value)), true);
        self.constants.insert(value, var);
        Ok(var)
    }

    pub(crate) fn constant_flag(&mut self, is_true: bool) -> Flag {
        self.constant(is_true.into()).expect("0 and 1 are within the limit").flag()
    }

    /// Keeps a variable between ends that are within the limit.
    pub(crate) fn narrow(&mut self, var: Var, lo: Option<i64>, hi: Option<i64>) {
        self.ranges.narrow(var, lo.map(i128::from), hi.map(i128::from));
    }

    /// Narrows a flag's range, so that its constraint is compiled as one that simply holds.
    pub(crate) fn insist_on(&mut self, flag: Flag) {
        if flag.var.index() < self.shared_vars {
            let truth = self.constant_flag(true);
            return self.add(Clause { any_of: vec![flag], truth });
        }
        let value = i64::from(!flag.is_negated);
        self.ranges.narrow_to(flag.var, value, value);
    }

    pub(crate) fn add(&mut self, constraint: impl Constraint + 'static) {
        self.constraints.push(Arc::new(constraint));
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (variables, constraints) = (self.vars.len(), self.constraints.len());
        formatter
            .debug_struct("Model")
            .field("variables", &variables)
            .field("constraints", &constraints)
            .finish()
    }
}

pub(super) fn within_limit(value: i64) -> Result<i64, ModelError> {
    if (-LIMIT..=LIMIT).contains(&value) { Ok(value) } else { Err(ModelError::Overflow) }
}

/// A set of values, as a range for each.
pub(super) fn single_values(
    values: impl IntoIterator<Item = i64>,
) -> Result<Vec<RangeInclusive<i64>>, ModelError> {
    values.into_iter().map(|value| within_limit(value).map(|value| value..=value)).collect()
}
