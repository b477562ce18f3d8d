//! Comparing heuristics.

use backtrail::lab::{Case, Comparison, Measure, Plot, Report, Strategy, Table};
use backtrail::{Goal, Instance};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problem::PyProblem;
use crate::settings::{Keywords, named, seconds};
use crate::watch::{PythonLink, bad_input, known_to_python, refusal};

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

/// The runs as JSON Lines.
#[pyfunction]
#[pyo3(signature = (cases, strategies, plan, rank_by = "time"))]
pub fn compare(
    py: Python<'_>,
    cases: Vec<(String, u64, Py<PyProblem>)>,
    strategies: Vec<(String, Bound<'_, PyDict>)>,
    plan: RunPlan<'_>,
    rank_by: &str,
) -> PyResult<String> {
    let (watch, (_, goal)) = (PythonLink::default(), named("goal", &plan.goal, &GOALS, |(name, _)| name)?);
    let mut comparison = Comparison::new(goal)
        .rank_by(named("rank_by", rank_by, Measure::ALL, Measure::name)?)
        .seeds(plan.seeds)
        .repeats(plan.repeats)
        .timeout(seconds("timeout", &plan.timeout)?);
    if let Some(nodes) = plan.node_limit {
        comparison = comparison.node_limit(nodes);
    }
    let mut keywords = Vec::new();
    for (name, settings) in strategies {
        let settings = Keywords::with_watch(&settings, watch.clone())?.alone_by_default();
        let strategy = Strategy::new(name, settings.search());
        comparison = comparison.strategy(if settings.adapts() { strategy.adaptive() } else { strategy });
        keywords.push(settings);
    }
    watch.run(py, 1, || {
        for (name, size, problem) in &cases {
            let instance = problem.get().instance(&Keywords::default(), goal, &watch)?;
            keywords.iter().try_for_each(|own| own.check(&|ability| instance.can(ability), goal))?;
            let mut case = Case::new(name, instance).size(*size);
            if let Some(sense) = problem.get().sense {
                case = case.sense(sense);
            }
            comparison = comparison.case(case);
        }
        let calls_python = keywords.iter().any(|own| own.calls_python);
        let comparison = comparison.monitor(&watch.monitor);
        known_to_python(calls_python, || {
            Ok(comparison.run().map_err(|error| refusal(&error.to_message()))?.to_json())
        })
    })
}

/// What some runs show.
#[pyclass(frozen, module = "backtrail._native")]
pub struct Analysis(Report);

/// The names, then the wins, losses and ties, then the ratio and the two p-values.
type PairRow = (String, String, usize, usize, usize, f64, f64, f64);

#[pyfunction]
pub fn analyse(rows: &str, rank_by: &str) -> PyResult<(Analysis, usize)> {
    let measure = named("rank_by", rank_by, Measure::ALL, Measure::name)?;
    let (report, left_out) = Report::from_json(rows).map_err(bad_input)?;
    Ok((Analysis(report.rank_by(measure).map_err(bad_input)?), left_out))
}

#[pymethods]
impl Analysis {
    fn rows(&self) -> String {
        self.0.to_json()
    }

    fn tables(&self, kinds: Vec<String>) -> PyResult<String> {
        let tables = kinds.iter().map(|kind| named("a table", kind, Table::ALL, Table::name));
        Ok(self.0.clone().showing(&tables.collect::<PyResult<Vec<_>>>()?).table())
    }

    fn plot(&self, kind: Option<&str>) -> PyResult<Option<String>> {
        Ok(self.0.plot(
            kind.map_or(Ok(self.0.default_plot()), |kind| named("a plot", kind, Plot::ALL, Plot::name))?,
        ))
    }

    fn page(&self) -> String {
        self.0.to_html(&[])
    }

    fn disagreements(&self) -> Vec<String> {
        self.0.disagreements()
    }

    fn pairs(&self) -> Vec<PairRow> {
        let name = |strategy: usize| self.0.strategies()[strategy].clone();
        let pairs = self.0.pairs().into_iter();
        pairs
            .map(|own| {
                (
                    name(own.strategy),
                    name(own.other),
                    own.wins,
                    own.losses,
                    own.ties,
                    own.ratio,
                    own.p_value,
                    own.corrected_p_value,
                )
            })
            .collect()
    }
}
