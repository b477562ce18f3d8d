//! Colourings and paths of a graph that Python has written as the text of a file.

use std::collections::HashMap;

use backtrail::graph::{Graph, ReadOptions};
use backtrail::problems::colouring::{Colouring, chromatic_number, is_proper};
use backtrail::problems::route::{Journey, Tour};
use backtrail::{AnyInstance, Goal, Input};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problem::{PyProblem, checked, passed};
use crate::remedies::in_python_terms;
use crate::settings::Keywords;
use crate::watch::{SearchResult, bad_input, reason, refusal};

#[pyclass(frozen, name = "Graph", module = "backtrail._native")]
pub struct PyGraph {
    graph: Graph,
    /// If it was a table, the two columns with the ends: their headings, or else their numbers from 1.
    #[pyo3(get)]
    columns: Option<[String; 2]>,
}

#[pymethods]
impl PyGraph {
    /// With no `text`, the graph is empty. `place` tells a message what is on a line of the text.
    #[new]
    #[pyo3(signature = (text, *, directed = false, columns = None, weight = None, ignored = Vec::new(), place = None))]
    fn new(
        text: Option<String>,
        directed: bool,
        columns: Option<(String, String)>,
        weight: Option<String>,
        ignored: Vec<String>,
        place: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let Some(text) = text else {
            return Ok(Self { graph: Graph::from_edges(0, []), columns: None });
        };
        let options = ReadOptions::new().directed(directed).needs_weights(true);
        let mut options = ignored.into_iter().fold(options, ReadOptions::ignore);
        if let Some((from, to)) = columns {
            options = options.columns(from, to);
        }
        if let Some(weight) = weight {
            options = options.weight(weight);
        }
        match Graph::read_with(Input::from_bytes("graph", text), &options) {
            Ok((reading, _)) => Ok(Self { graph: reading.graph, columns: reading.columns }),
            Err(error) => Err(match place.zip(error.line().filter(|&line| line > 1)) {
                Some((place, line)) => {
                    bad_input(format!("{}: {}", place.call1((line,))?, in_python_terms(error.message())))
                }
                None => refusal(error.message()),
            }),
        }
    }

    /// The name of each vertex, with those of its neighbours.
    fn neighbours(&self) -> HashMap<&str, Vec<&str>> {
        let names = |vertex| self.graph.neighbours(vertex).map(|own| self.graph.name(own)).collect();
        self.graph.vertices().map(|vertex| (self.graph.name(vertex), names(vertex))).collect()
    }

    fn is_weighted(&self) -> bool {
        self.graph.is_weighted()
    }

    fn colouring(&self, colours: usize) -> PyResult<PyProblem> {
        let (colouring, graph) =
            (Colouring::new(&self.graph, colours).map_err(bad_input)?, self.graph.clone());
        Ok(PyProblem::new(false, move |_| {
            let graph = graph.clone();
            Ok(AnyInstance::mapping(colouring.clone(), move |found| {
                checked(is_proper(&graph, &found, colours), &found)
            }))
        }))
    }

    /// The bounds, and the best colouring.
    fn chromatic_number(
        &self,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<(usize, usize, Vec<i64>)>> {
        let own = Keywords::from_keywords(settings)?;
        own.check(&|ability| Colouring::ABILITIES.contains(&ability), Goal::First)?;
        let outcome =
            own.run(settings.py(), |search, _| chromatic_number(&self.graph, search).map_err(bad_input))?;
        let bounds = outcome.so_far();
        let colours =
            passed(checked(is_proper(&self.graph, &bounds.colouring, bounds.at_most), &bounds.colouring))?;
        Ok(((bounds.at_least, bounds.at_most, colours), reason(outcome.stop())))
    }

    fn paths(&self, from: usize, to: usize) -> PyResult<PyProblem> {
        Ok(PyProblem::of(self.journey(from, to)?, |journey, route| checked(journey.is_route(&route), &route)))
    }

    /// The shortest path, or the longest.
    fn extreme_path(
        &self,
        from: usize,
        to: usize,
        is_longest: bool,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<Option<Vec<i64>>>> {
        let journey = self.journey(from, to)?;
        let own = Keywords::from_keywords(settings)?;
        own.check_instance(&journey, Goal::All)?;
        let outcome = own.run(settings.py(), |search, _| {
            Ok(if is_longest { journey.longest(search) } else { journey.shortest(search) })
        })?;
        let route = outcome.so_far().as_ref().map(|route| passed(checked(journey.is_route(route), route)));
        Ok((route.transpose()?, reason(outcome.stop())))
    }

    fn tours(&self, from: Option<usize>, to: Option<usize>, is_cycle: bool) -> PyResult<PyProblem> {
        let tour = if is_cycle { Some(Tour::cycle(&self.graph)) } else { Tour::path(&self.graph, from, to) };
        Ok(PyProblem::of(tour.ok_or_else(no_such_vertex)?, |tour, route| {
            checked(tour.is_route(&route), &route)
        }))
    }
}

impl PyGraph {
    fn journey(&self, from: usize, to: usize) -> PyResult<Journey> {
        Journey::new(&self.graph, from, to).ok_or_else(no_such_vertex)
    }
}

fn no_such_vertex() -> PyErr {
    bad_input("the graph lacks one of the two vertices")
}
