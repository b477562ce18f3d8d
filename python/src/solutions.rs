//! A search that runs a little ahead of whoever takes its solutions, and waits for them.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use backtrail::Goal;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::problem::{Checked, Problem, passed};
use crate::settings::Settings;
use crate::watch::{Ended, Watch, pool, reason, without_panic};

const AHEAD: usize = 256;

enum Message {
    Solution(Checked),
    /// With the reason, if it stopped early.
    End(PyResult<Option<String>>),
}

#[pyclass(frozen, module = "backtrail._native")]
pub struct Solutions {
    watch: Watch,
    /// With the end, if that came behind solutions that were still to be taken.
    inbox: Mutex<(Receiver<Message>, Option<Message>)>,
    process: u32,
}

impl Solutions {
    pub fn start(problem: Problem, settings: &Settings) -> PyResult<Self> {
        let (watch, (sender, receiver)) = (Watch::default(), mpsc::sync_channel(AHEAD));
        let (search, its_watch) =
            (settings.search(settings.threads()).monitor(&watch.monitor), watch.clone());
        // A pool that is dropped still finishes its work.
        pool(search.thread_count())?.spawn(move || {
            let send = |solution| {
                if sender.send(Message::Solution(solution)).is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            };
            let end = without_panic(|| {
                Ok(reason(search.all(&problem.instance(&search, Goal::All, &its_watch)?, send).stop()))
            });
            drop(sender.send(Message::End(end)));
        });
        Ok(Self { watch, inbox: Mutex::new((receiver, None)), process: std::process::id() })
    }
}

#[pymethods]
impl Solutions {
    /// The solutions that are ready, after waiting for one. There are none at the end.
    fn take(&self, py: Python<'_>) -> PyResult<Ended<Vec<Vec<i64>>>> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "this iterator's search was left behind by a fork; make a new one",
            ));
        }
        let taken = py.detach(|| {
            let (receiver, end) = &mut *self.inbox.lock().unwrap_or_else(PoisonError::into_inner);
            let mut solutions = Vec::new();
            for message in end
                .take()
                .or_else(|| self.watch.receive(receiver))
                .into_iter()
                .chain(receiver.try_iter().take(AHEAD))
            {
                match message {
                    Message::Solution(solution) => solutions.push(passed(solution)?),
                    Message::End(stop) if solutions.is_empty() => return Ok((solutions, stop?)),
                    Message::End(_) => *end = Some(message),
                }
            }
            Ok((solutions, None))
        });
        self.watch.raise().and(taken)
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.watch.monitor.cancel();
    }
}
