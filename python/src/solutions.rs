//! A search that runs a little ahead of whoever takes its solutions, and waits for them.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use backtrail::Goal;
use backtrail_engine::lock;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::problem::{Checked, PyProblem, passed};
use crate::settings::Keywords;
use crate::watch::{PythonLink, SearchResult, known_to_python, pool, reason, without_gil, without_panic};

const AHEAD: usize = 256;

enum Delivery {
    Solution(Checked),
    /// With the reason, if it stopped early.
    End(PyResult<Option<String>>),
}

struct Inbox {
    receiver: Receiver<Delivery>,
    /// The end, if it came behind solutions that were still to be taken.
    end: Option<Delivery>,
}

#[pyclass(frozen, module = "backtrail._native")]
pub struct Solutions {
    watch: PythonLink,
    inbox: Mutex<Inbox>,
    process: u32,
}

#[pymethods]
impl Solutions {
    /// Starts the search.
    #[new]
    fn new(problem: &PyProblem, limit: Option<u64>, settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        let settings = Keywords::from_keywords(settings)?.limit(limit).alone_by_default();
        let problem = problem.clone();
        let (watch, (sender, receiver)) = (settings.watch.clone(), mpsc::sync_channel(AHEAD));
        let (search, its_watch) = (settings.search().monitor(&watch.monitor), watch.clone());
        // A pool that is dropped still finishes its work.
        pool(search.thread_count())?.spawn(move || {
            // After a stop, predicates let everything pass.
            let send = |solution| {
                let is_sent =
                    !its_watch.monitor.is_cancelled() && sender.send(Delivery::Solution(solution)).is_ok();
                if is_sent { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let list =
                || Ok(reason(search.all(&problem.instance(&settings, Goal::All, &its_watch)?, send).stop()));
            let end = without_panic(|| known_to_python(problem.calls_python, list));
            drop(sender.send(Delivery::End(end)));
        });
        Ok(Self { watch, inbox: Mutex::new(Inbox { receiver, end: None }), process: std::process::id() })
    }

    /// The solutions that are ready, after waiting for one. There are none at the end, which raises any exception.
    fn take(&self, py: Python<'_>) -> PyResult<SearchResult<Vec<Vec<i64>>>> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "this iterator's search was left behind by a fork; make a new one",
            ));
        }
        without_gil(py, || {
            let mut inbox = lock(&self.inbox);
            let (mut next, mut solutions) =
                (inbox.end.take().or_else(|| self.watch.receive(&inbox.receiver)), Vec::new());
            while let Some(message) = next {
                match message {
                    Delivery::Solution(solution) => solutions.push(passed(solution)?),
                    Delivery::End(stop) if solutions.is_empty() => {
                        return Ok((solutions, self.watch.raise().and(stop)?));
                    }
                    Delivery::End(_) => inbox.end = Some(message),
                }
                next = if solutions.len() < AHEAD { inbox.receiver.try_recv().ok() } else { None };
            }
            Ok((solutions, None))
        })
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.watch.monitor.cancel();
    }
}
