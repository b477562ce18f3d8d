//! Comparing heuristics.

use backtrail::lab::{Case, Comparison, Strategy};
use backtrail::{Goal, Instance};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problem::PyProblem;
use crate::settings::{Keywords, named, seconds};
use crate::watch::{PythonLink, refusal};

const GOALS: [(&str, Goal); 4] =
    [("first", Goal::First), ("any", Goal::Any), ("all", Goal::All), ("count", Goal::Count)];

/// How each strategy is run on each case.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct RunPlan<'py> {
    goal: String,
    seeds: Vec<u64>,
    repeats: usize,
    timeout: Bound<'py, PyAny>,
    node_limit: Option<u64>,
}

/// The runs as JSON Lines, the table, the page, and the disagreements.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    cases: Vec<(String, Option<u64>, Py<PyProblem>)>,
    strategies: Vec<(String, Bound<'_, PyDict>)>,
    plan: RunPlan<'_>,
) -> PyResult<(String, String, String, Vec<String>)> {
    let (watch, (_, goal)) = (PythonLink::default(), named("goal", &plan.goal, &GOALS, |(name, _)| name)?);
    let mut comparison = Comparison::new(goal)
        .seeds(plan.seeds)
        .repeats(plan.repeats)
        .timeout(seconds("timeout", &plan.timeout)?);
    if let Some(nodes) = plan.node_limit {
        comparison = comparison.node_limit(nodes);
    }
    let mut keywords = Vec::new();
    for (name, settings) in strategies {
        let settings = Keywords::from_keywords(&settings)?.alone_by_default();
        let strategy = Strategy::new(name, settings.search());
        comparison = comparison.strategy(if settings.adapts() { strategy.adaptive() } else { strategy });
        keywords.push(settings);
    }
    watch.run(py, 1, || {
        for (name, size, problem) in &cases {
            let instance = problem.get().instance(&Keywords::default(), goal, &watch)?;
            keywords.iter().try_for_each(|own| own.check(&|ability| instance.can(ability), goal))?;
            let case = Case::new(name, instance);
            comparison = comparison.case(if let Some(size) = size { case.size(*size) } else { case });
        }
        let report =
            comparison.monitor(&watch.monitor).run().map_err(|error| refusal(&error.to_message()))?;
        Ok((report.to_json(), report.table(), report.to_html(&[]), report.disagreements()))
    })
}
