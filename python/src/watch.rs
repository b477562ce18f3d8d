//! Running a search without the GIL, while the calling thread listens for Ctrl-C.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backtrail::{Message, Monitor, Stop};
use backtrail_engine::lock;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::remedies::in_python_terms;

const LISTEN_EVERY: Duration = Duration::from_millis(20);
/// What a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// For an error that holds no remedies.
pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// For an error of the library's that may hold remedies.
pub fn refusal(message: &Message) -> PyErr {
    bad_input(in_python_terms(message))
}

/// What was found, and why the search stopped early, if it did.
pub type SearchResult<T> = (T, Option<String>);

/// A limit on the solutions that the caller has set is no early stop.
pub fn reason(stop: Option<Stop>) -> Option<String> {
    stop.filter(|&stop| stop != Stop::SolutionLimit).map(|stop| stop.to_string())
}

/// One search's link to Python.
#[derive(Clone, Default)]
pub struct PythonLink {
    pub monitor: Monitor,
    /// The first exception of a callback or a signal handler.
    exception: Arc<Mutex<Option<PyErr>>>,
}

impl PythonLink {
    /// Ends the search, so that the exception is raised in its place.
    fn fail(&self, exception: PyErr) {
        lock(&self.exception).get_or_insert(exception);
        self.monitor.cancel();
    }

    /// Calls into Python. An exception ends the search, and so does the end of the interpreter.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        let returned =
            Python::try_attach(|py| call(py).map_err(|exception| self.fail(exception)).ok()).flatten();
        if returned.is_none() {
            self.monitor.cancel();
        }
        returned
    }

    pub fn raise(&self) -> PyResult<()> {
        lock(&self.exception).take().map_or(Ok(()), Err)
    }

    /// The next message, or `None` if there will be no more. The GIL must not be held.
    pub fn receive<T>(&self, receiver: &Receiver<T>) -> Option<T> {
        loop {
            match receiver.recv_timeout(LISTEN_EVERY) {
                Err(RecvTimeoutError::Timeout) => _ = self.call(|py| py.check_signals()),
                received => return received.ok(),
            }
        }
    }

    /// Runs `work` on a pool of so many threads, and waits for it.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        threads: usize,
        work: impl FnOnce() -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let result = without_gil(py, || {
            let (sender, receiver) = mpsc::channel();
            pool(threads)?.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(without_panic(work))));
                self.receive(&receiver).expect("the work always reports")
            })
        });
        self.raise().and(result)
    }
}

/// Releases the GIL for `work`, which may outlast the interpreter. Its thread then sleeps until the process ends, since
/// Python kills a thread that asks for the GIL so late, and that aborts a Rust program.
pub fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
    let is_running = || Python::try_attach(|_| ()).is_some();
    py.detach(|| {
        let can_outlast = is_running();
        let result = work();
        while can_outlast && !is_running() {
            std::thread::park();
        }
        result
    })
}

/// Each search has its own. A shared one would have no threads after a fork, and a paused iterator could hold them all.
pub fn pool(threads: usize) -> PyResult<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    builder
        .build()
        .map_err(|error| PyRuntimeError::new_err(format!("cannot start {threads} threads: {error}")))
}

/// A panic on a pool's thread would abort the interpreter.
pub fn without_panic<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(PyRuntimeError::new_err("the search failed; this is a bug in backtrail, please report it"))
    })
}

/// Runs `work`, which `calls_python` often, on a thread that Python then need not get to know anew for each call.
pub fn known_to_python<T: Send>(
    calls_python: bool,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    if !calls_python {
        return work();
    }
    Python::try_attach(|py| without_gil(py, work))
        .unwrap_or_else(|| Err(PyRuntimeError::new_err("the interpreter is shutting down")))
}
