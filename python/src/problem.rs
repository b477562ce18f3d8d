//! Any problem, with its solutions as lists of integers.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use backtrail::jobs::{self, Audit, Campaign, Interval, Job};
use backtrail::{AnyInstance, Count, Goal, Search, Sense};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt};

use crate::campaign::{PyCampaign, job_error};
use crate::settings::{Keywords, seconds};
use crate::watch::{PythonLink, SearchResult, bad_input, known_to_python, reason};

/// A solution, or `None` if it has failed the check that shares nothing with the solver.
pub type Checked = Option<Vec<i64>>;

/// Each search makes its own instance, whose callbacks report to that search's watch.
type Make = dyn Fn(&PythonLink) -> PyResult<AnyInstance<Checked>> + Send + Sync;

#[pyclass(frozen, skip_from_py_object, name = "Problem", module = "backtrail._native")]
#[derive(Clone)]
pub struct PyProblem {
    make: Arc<Make>,
    /// Threads would only wait for each other's turn with the GIL.
    #[pyo3(get)]
    pub calls_python: bool,
    /// If it has an objective of its own.
    pub sense: Option<Sense>,
}

pub fn checked(is_right: bool, numbers: &[usize]) -> Checked {
    is_right.then(|| numbers.iter().map(|&number| number as i64).collect())
}

pub fn passed(solution: Checked) -> PyResult<Vec<i64>> {
    solution.ok_or_else(|| {
        pyo3::exceptions::PyRuntimeError::new_err(
            "a solution fails its check; unless a predicate changed its mind, this is a bug in backtrail",
        )
    })
}

impl PyProblem {
    pub fn new(
        calls_python: bool,
        make: impl Fn(&PythonLink) -> PyResult<AnyInstance<Checked>> + Send + Sync + 'static,
    ) -> Self {
        Self { make: Arc::new(make), calls_python, sense: None }
    }

    /// `convert` checks a solution of `instance`, and makes a list of it.
    pub fn of<I: backtrail::Instance + Clone + Send + 'static>(
        instance: I,
        convert: impl Fn(&I, I::Solution) -> Checked + Copy + Send + Sync + 'static,
    ) -> Self {
        let shared = Arc::new(instance);
        Self::new(false, move |_| {
            let own = shared.clone();
            Ok(AnyInstance::mapping(I::clone(&shared), move |solution| convert(&own, solution)))
        })
    }

    /// The instance, if the settings suit it.
    pub fn instance(
        &self,
        settings: &Keywords,
        goal: Goal,
        watch: &PythonLink,
    ) -> PyResult<AnyInstance<Checked>> {
        let instance = (self.make)(watch)?;
        settings.check_instance(&instance, goal)?;
        Ok(instance)
    }

    fn run<T: Send>(
        &self,
        settings: &Bound<'_, PyDict>,
        (goal, limit): (Goal, Option<u64>),
        work: impl FnOnce(&Search, &AnyInstance<Checked>, &PythonLink) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let own = Keywords::from_keywords(settings)?.limit(limit);
        let own = if self.calls_python { own.alone_by_default() } else { own };
        own.run(settings.py(), |search, watch| {
            known_to_python(self.calls_python, || work(search, &self.instance(&own, goal, watch)?, watch))
        })
    }
}

fn refuse_functions(settings: &Bound<'_, PyDict>) -> PyResult<()> {
    if Keywords::from_keywords(settings)?.calls_python {
        return Err(bad_input(
            "a checkpoint cannot know what a function does; write the heuristic as a formula",
        ));
    }
    Ok(())
}

/// By way of bytes, since Python refuses to read very long decimals.
pub fn integer<'py>(py: Python<'py>, count: &Count) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>()
        .call_method1("from_bytes", (PyBytes::new(py, &count.to_biguint().to_bytes_le()), "little"))
}

type Figure = (f64, f64, f64);
/// A solution, and the bound on the objective.
type Bounded = (Vec<i64>, i64);

#[pymethods]
impl PyProblem {
    /// The same, for which one solution means the best by its objective.
    fn towards(&self, maximises: bool) -> Self {
        Self { sense: Some(if maximises { Sense::Maximise } else { Sense::Minimise }), ..self.clone() }
    }

    fn first(&self, settings: &Bound<'_, PyDict>) -> PyResult<SearchResult<Option<Vec<i64>>>> {
        let outcome = self.run(settings, (Goal::First, None), |search, instance, _| {
            let best = |sense| search.optimise(instance, sense, |_| ControlFlow::Continue(()));
            Ok(self.sense.map_or_else(
                || search.first(instance),
                |sense| best(sense).map(|best| best.map(|best| best.solution)),
            ))
        })?;
        let stop = reason(outcome.stop());
        Ok((outcome.into_so_far().map(passed).transpose()?, stop))
    }

    fn count<'py>(
        &self,
        limit: Option<u64>,
        checkpoint: Option<PathBuf>,
        settings: &Bound<'py, PyDict>,
    ) -> PyResult<SearchResult<Bound<'py, PyAny>>> {
        if checkpoint.is_some() {
            refuse_functions(settings)?;
        }
        let outcome = self.run(settings, (Goal::Count, limit), |search, instance, _| match checkpoint {
            None => Ok(search.count(instance)),
            Some(_) if self.calls_python => {
                Err(bad_input("a checkpoint cannot know what a predicate does; drop one of the two"))
            }
            Some(path) => {
                let outcome = Job::new().checkpoint(path).count(instance, search).map_err(job_error)?;
                Ok(outcome.map(|tally| tally.total().unwrap_or(&tally.at_least).clone()))
            }
        })?;
        Ok((integer(settings.py(), outcome.so_far())?, reason(outcome.stop())))
    }

    fn open_campaign(
        &self,
        folder: PathBuf,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<Option<PyCampaign>>> {
        refuse_functions(settings)?;
        let outcome = self.run(settings, (Goal::Count, None), |search, instance, _| {
            Campaign::open(instance, search, &folder).map_err(job_error)
        })?;
        let stop = reason(outcome.stop());
        Ok((outcome.into_so_far().map(|campaign| PyCampaign(Some(campaign))), stop))
    }

    /// The reply to a campaign's `task`, after about this `duration`. It is empty if a timeout left no time to begin.
    fn count_task<'py>(
        &self,
        task: &[u8],
        duration: &Bound<'_, PyAny>,
        settings: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let duration = seconds("seconds", duration)?;
        let reply = self.run(settings, (Goal::Count, None), |search, instance, _| {
            Ok(jobs::count_task(instance, search, task, duration).map_err(job_error)?.into_so_far())
        })?;
        Ok(PyBytes::new(settings.py(), &reply))
    }

    /// A JSON object for each count in the `folder`.
    fn audit(
        &self,
        folder: PathBuf,
        duration: &Bound<'_, PyAny>,
        seed: Option<u64>,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<String>> {
        let audit = Audit { folder, duration: seconds("seconds", duration)?, seed };
        let records = self.run(settings, (Goal::Count, None), |search, instance, _| {
            Job::new().audit(instance, search, &audit).map_err(job_error)
        })?;
        Ok(records.iter().map(|record| record.to_json().to_string()).collect())
    }

    /// The solutions, the nodes and the seconds, each with the ends of its interval.
    fn estimate(
        &self,
        duration: &Bound<'_, PyAny>,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<Option<[Figure; 3]>>> {
        let duration = seconds("seconds", duration)?;
        let outcome = self.run(settings, (Goal::Count, None), |search, instance, _| {
            Ok(jobs::estimate(instance, search, duration))
        })?;
        let figure = |Interval { value, low, high, .. }| (value, low, high);
        let figures = outcome
            .so_far()
            .map(|estimate| [estimate.solutions, estimate.nodes, estimate.seconds].map(figure));
        Ok((figures, reason(outcome.stop())))
    }

    /// `on_better` is called with each solution that beats all before it, and with the bound.
    fn optimise(
        &self,
        maximises: bool,
        gap: f64,
        on_better: Option<Py<PyAny>>,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<SearchResult<Option<Bounded>>> {
        let sense = if maximises { Sense::Maximise } else { Sense::Minimise };
        let outcome = self.run(settings, (Goal::First, None), |search, instance, watch| {
            Ok(search.clone().gap(gap).optimise(instance, sense, |better| {
                if let Some(on_better) = on_better.as_ref().filter(|_| !watch.monitor.is_cancelled()) {
                    watch.call(|py| on_better.call1(py, (passed(better.solution)?, better.bound)).map(drop));
                }
                ControlFlow::Continue(())
            }))
        })?;
        let stop = outcome.stop();
        Ok((
            outcome
                .into_so_far()
                .map(|best| passed(best.solution).map(|values| (values, best.bound)))
                .transpose()?,
            reason(stop),
        ))
    }
}
