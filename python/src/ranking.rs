//! A Python function as a heuristic.

use backtrail::Ranking;
use backtrail_engine::{BranchingRule, Feature, Ranked};
use pyo3::prelude::*;

use crate::watch::{PythonLink, bad_input};

/// What the keyword `order` or `values` says. An exception in a function goes to the `watch`.
pub fn branching_rule(
    keyword: &str,
    value: &Bound<'_, PyAny>,
    watch: &PythonLink,
) -> PyResult<BranchingRule> {
    let ranked = if keyword == "order" { Ranked::Aspects } else { Ranked::Values };
    if !value.is_callable() {
        let text = value.to_string();
        return BranchingRule::parse(ranked, &text)
            .map_err(|error| bad_input(format!("{keyword} cannot be {text:?}; {error}")));
    }
    let (key, watch) = (value.clone().unbind(), watch.clone());
    let places = value.py().import("backtrail._ranking")?.getattr("places")?.unbind();
    let judge = move |features: &[Feature], rows: Vec<Vec<f64>>| {
        let names = Vec::from_iter(features.iter().map(|feature| feature.name()));
        let call = |py: Python<'_>| places.call1(py, (&key, names, rows))?.extract(py);
        if watch.monitor.is_cancelled() { Vec::new() } else { watch.call(call).unwrap_or_default() }
    };
    Ok(BranchingRule::Ranking(Ranking::by_function(ranked, Box::new(judge))))
}
