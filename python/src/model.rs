//! Constraint models.

use std::sync::Arc;

use backtrail::model::{self, CompiledModel, Expr, Pick, Split, Var};
use backtrail::{AnyInstance, Goal, Search};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::operand::{Operand, Postfix};
use crate::problem::PyProblem;
use crate::settings::Keywords;
use crate::watch::{PythonLink, SearchResult, bad_input, known_to_python, reason};

const PICKS: [(&str, Pick); 6] = [
    ("in-order", Pick::InOrder),
    ("fewest-values", Pick::FewestValues),
    ("most-values", Pick::MostValues),
    ("smallest", Pick::Smallest),
    ("largest", Pick::Largest),
    ("most-conflicts", Pick::MostConflicts),
];
const SPLITS: [(&str, Split); 7] = [
    ("each", Split::Each),
    ("least", Split::Least),
    ("greatest", Split::Greatest),
    ("lower-half", Split::LowerHalf),
    ("upper-half", Split::UpperHalf),
    ("median", Split::Median),
    ("random", Split::Random),
];

#[pyclass(name = "Model", module = "backtrail._native")]
#[derive(Default)]
pub struct PyModel {
    model: model::Model,
    /// The variables that Python knows, by its numbers for them.
    vars: Vec<Var>,
    /// The variables of each predicate. Python keeps the functions, where its collector of cycles can see them.
    predicates: Vec<Vec<Var>>,
    /// Whether `//` and `%` are made of the operations that round towards zero, as the plan `tree-1` has them.
    spells_out_divisions: bool,
}

impl PyModel {
    fn operand(&self, postfix: &Postfix) -> PyResult<Operand> {
        Operand::of(postfix, &self.vars, self.spells_out_divisions)
            .ok_or_else(|| bad_input("the expression is malformed"))
    }

    fn numbers(&self, items: &[Postfix]) -> PyResult<Vec<Expr>> {
        items.iter().map(|item| self.operand(item).map(Operand::number)).collect()
    }

    fn pose(&self, assumptions: &[Postfix], functions: Vec<Py<PyAny>>) -> PyResult<Posed> {
        let assumptions = assumptions
            .iter()
            .map(|own| self.operand(own).map(Operand::truth))
            .collect::<PyResult<Vec<_>>>()?;
        let predicates = self.predicates.iter().cloned().zip(functions.into_iter().map(Arc::new)).collect();
        Ok(Posed { model: self.model.assuming(assumptions), predicates })
    }

    fn publish(&mut self, var: Var) -> usize {
        self.vars.push(var);
        self.vars.len() - 1
    }
}

/// A model, and the functions of its predicates, which each search adds for itself.
struct Posed {
    model: model::Model,
    predicates: Vec<(Vec<Var>, Arc<Py<PyAny>>)>,
}

impl Posed {
    fn compile(&self, watch: &PythonLink) -> PyResult<CompiledModel> {
        let mut model = self.model.clone();
        for (vars, function) in self.predicates.iter().cloned() {
            let watch = watch.clone();
            model.predicate(vars, move |values| ask(&function, values, &watch));
        }
        model.compile().map_err(bad_input)
    }
}

fn ask(function: &Py<PyAny>, values: &[i64], watch: &PythonLink) -> bool {
    let answer = || watch.call(|py| function.call1(py, PyTuple::new(py, values)?)?.is_truthy(py));
    // What is said after a stop does not count. A yes cannot make it look as if all had been ruled out.
    watch.monitor.is_cancelled() || answer().unwrap_or(true)
}

#[pymethods]
impl PyModel {
    #[new]
    fn new(spells_out_divisions: bool) -> Self {
        Self { spells_out_divisions, ..Self::default() }
    }

    fn int_between(&mut self, least: i64, most: i64) -> usize {
        let var = self.model.int(least..=most);
        self.publish(var)
    }

    fn int_among(&mut self, values: Vec<i64>) -> usize {
        let var = self.model.int_among(values);
        self.publish(var)
    }

    fn require(&mut self, condition: Postfix) -> PyResult<()> {
        self.operand(&condition).map(|condition| self.model.require(condition.truth()))
    }

    fn require_named(&mut self, name: &str, condition: Postfix) -> PyResult<()> {
        self.operand(&condition).map(|condition| self.model.require_named(name, condition.truth()))
    }

    fn hint(&mut self, var: usize, value: i64) -> PyResult<()> {
        self.vars
            .get(var)
            .map(|&var| self.model.hint(var, value))
            .ok_or_else(|| bad_input("there is no such variable"))
    }

    /// Whether a condition on constants is true.
    #[staticmethod]
    fn holds(condition: Postfix) -> PyResult<bool> {
        let mut alone = Self::default();
        alone.require(condition)?;
        let outcome = Search::new().threads(1).first(&alone.model.compile().map_err(bad_input)?);
        Ok(outcome.so_far().is_some())
    }

    /// Adds a constraint that takes only lists of expressions, and returns the variable that it defines, if any.
    fn post(&mut self, name: &str, lists: Vec<Vec<Postfix>>) -> PyResult<Option<usize>> {
        let lists: Vec<Vec<Expr>> = lists.iter().map(|items| self.numbers(items)).collect::<PyResult<_>>()?;
        let (model, mut defined) = (&mut self.model, None);
        match (name, &lists[..]) {
            ("all_different", [items]) => model.all_different(items),
            ("circuit", [successors]) => model.circuit(successors),
            ("inverse", [f, g]) => model.inverse(f, g),
            ("lex_lt", [lesser, greater]) => model.lex_lt(lesser, greater),
            ("lex_le", [lesser, greater]) => model.lex_le(lesser, greater),
            ("disjunctive", [starts, durations]) => model.disjunctive(starts, durations),
            ("cumulative", [starts, durations, demands, capacity]) => {
                model.cumulative(starts, durations, demands, capacity.iter().sum::<Expr>())
            }
            ("element", [items, index]) => defined = Some(model.element(items, index.iter().sum::<Expr>())),
            ("minimum", [items]) => defined = Some(model.minimum(items)),
            ("maximum", [items]) => defined = Some(model.maximum(items)),
            _ => return Err(bad_input(format!("there is no constraint {name:?}"))),
        }
        Ok(defined.map(|var| self.publish(var)))
    }

    fn table(&mut self, items: Vec<Postfix>, rows: Vec<Vec<i64>>) -> PyResult<()> {
        self.numbers(&items).map(|items| self.model.table(items, rows))
    }

    fn regular(
        &mut self,
        items: Vec<Postfix>,
        moves: Vec<(usize, i64, usize)>,
        start: usize,
        accepting: Vec<usize>,
    ) -> PyResult<()> {
        self.numbers(&items).map(|items| self.model.regular(items, &moves, start, &accepting))
    }

    fn predicate(&mut self, items: Vec<Postfix>) -> PyResult<()> {
        let vars = self.numbers(&items)?.into_iter().map(|item| self.model.define(item)).collect();
        self.predicates.push(vars);
        Ok(())
    }

    fn branch(&mut self, items: Vec<Postfix>, pick: &str, split: &str) -> PyResult<()> {
        let (_, pick) = crate::settings::named("pick", pick, &PICKS, |(name, _)| name)?;
        let (_, split) = crate::settings::named("split", split, &SPLITS, |(name, _)| name)?;
        self.numbers(&items).map(|items| self.model.branch(items, pick, split))
    }

    /// The model as it is now. Its solutions are the values of the variables that Python knows.
    fn problem(
        &self,
        objective: Option<Postfix>,
        assumptions: Vec<Postfix>,
        functions: Vec<Py<PyAny>>,
    ) -> PyResult<PyProblem> {
        let (mut posed, vars) = (self.pose(&assumptions, functions)?, self.vars.clone());
        if let Some(objective) = objective {
            posed.model.objective(self.operand(&objective)?.number());
        }
        Ok(PyProblem::new(!posed.predicates.is_empty(), move |watch| {
            let (model, vars) = (posed.compile(watch)?, vars.clone());
            let checker = model.clone();
            Ok(AnyInstance::mapping(model, move |solution| {
                checker.is_solution(&solution).then(|| solution.values(&vars))
            }))
        }))
    }

    /// The names of constraints and of assumptions that conflict.
    fn conflict(
        &self,
        assumptions: Vec<Postfix>,
        functions: Vec<Py<PyAny>>,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<Option<Vec<String>>>> {
        let (posed, own) = (self.pose(&assumptions, functions)?, Keywords::from_keywords(settings)?);
        let calls_python = !posed.predicates.is_empty();
        let own = if calls_python { own.alone_by_default() } else { own };
        let outcome = own.run(settings.py(), |search, watch| {
            known_to_python(calls_python, || {
                let model = posed.compile(watch)?;
                own.check_instance(&model, Goal::Any).map(|()| model.conflict(search))
            })
        })?;
        let stop = reason(outcome.stop());
        Ok((outcome.into_so_far(), stop))
    }
}
