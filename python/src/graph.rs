//! Colourings and paths of a graph whose vertices Python has numbered.

use backtrail::problems::colouring::{Colouring, chromatic_number, is_proper};
use backtrail::problems::route::{Journey, Tour};
use backtrail::{AnyInstance, Goal, graph};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problem::{Problem, checked, passed};
use crate::settings::Settings;
use crate::watch::{Ended, bad_input, reason};

#[pyclass(frozen, module = "backtrail._native")]
pub struct Graph(graph::Graph);

#[pymethods]
impl Graph {
    #[new]
    fn new(
        vertices: usize,
        edges: Vec<(usize, usize)>,
        weights: Option<Vec<f64>>,
        is_directed: bool,
    ) -> PyResult<Self> {
        if vertices > graph::MAX_VERTICES || edges.len() > graph::MAX_EDGES {
            return Err(bad_input(format!(
                "a graph may have {} vertices and {} edges",
                graph::MAX_VERTICES,
                graph::MAX_EDGES
            )));
        }
        let weighted =
            |weights: Vec<f64>| edges.iter().zip(weights).map(|(&(from, to), weight)| (from, to, weight));
        let graph = match (weights, is_directed) {
            (None, true) => Ok(graph::Graph::from_arcs(vertices, edges)),
            (None, false) => Ok(graph::Graph::from_edges(vertices, edges)),
            (Some(weights), true) => graph::Graph::from_weighted_arcs(vertices, weighted(weights)),
            (Some(weights), false) => graph::Graph::from_weighted_edges(vertices, weighted(weights)),
        };
        graph.map(Self).map_err(bad_input)
    }

    fn colouring(&self, colours: usize) -> PyResult<Problem> {
        let (colouring, graph) = (Colouring::new(&self.0, colours).map_err(bad_input)?, self.0.clone());
        Ok(Problem::new(false, move |_| {
            let graph = graph.clone();
            Ok(AnyInstance::mapping(colouring.clone(), move |found| {
                checked(is_proper(&graph, &found, colours), &found)
            }))
        }))
    }

    /// The bounds, and the best colouring.
    fn chromatic_number(&self, settings: &Bound<'_, PyDict>) -> PyResult<Ended<(usize, usize, Vec<i64>)>> {
        let outcome = Settings::from_keywords(settings)?
            .run(settings.py(), |search, _| chromatic_number(&self.0, search).map_err(bad_input))?;
        let bounds = outcome.so_far();
        let colours =
            passed(checked(is_proper(&self.0, &bounds.colouring, bounds.at_most), &bounds.colouring))?;
        Ok(((bounds.at_least, bounds.at_most, colours), reason(outcome.stop())))
    }

    fn paths(&self, from: usize, to: usize) -> PyResult<Problem> {
        Ok(Problem::of(self.journey(from, to)?, |journey, route| checked(journey.is_route(&route), &route)))
    }

    /// The shortest path, or the longest.
    fn extreme_path(
        &self,
        from: usize,
        to: usize,
        is_longest: bool,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<Ended<Option<Vec<i64>>>> {
        let journey = self.journey(from, to)?;
        let outcome = Settings::from_keywords(settings)?.run(settings.py(), |search, _| {
            search.check(&journey, Goal::All).map_err(bad_input)?;
            Ok(if is_longest { journey.longest(search) } else { journey.shortest(search) })
        })?;
        let route = outcome.so_far().as_ref().map(|route| passed(checked(journey.is_route(route), route)));
        Ok((route.transpose()?, reason(outcome.stop())))
    }

    fn tours(&self, from: Option<usize>, to: Option<usize>, is_cycle: bool) -> PyResult<Problem> {
        let tour = if is_cycle { Some(Tour::cycle(&self.0)) } else { Tour::path(&self.0, from, to) };
        Ok(Problem::of(tour.ok_or_else(no_such_vertex)?, |tour, route| {
            checked(tour.is_route(&route), &route)
        }))
    }
}

impl Graph {
    fn journey(&self, from: usize, to: usize) -> PyResult<Journey> {
        Journey::new(&self.0, from, to).ok_or_else(no_such_vertex)
    }
}

fn no_such_vertex() -> PyErr {
    bad_input("the graph lacks one of the two vertices")
}
