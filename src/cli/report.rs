//! Running a goal on any instance and reporting it, in text or JSON, the same way for every problem.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use backtrail::{Count, Goal, Instance, Outcome, Stop};
use serde_json::{Value, json};

use super::exit::Exit;
use super::messages;
use super::session::Session;

/// How long a listed solution may wait in the buffer.
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// How a problem's solutions are written.
pub struct Style<'a, S> {
    /// A solution as text. In a list, text with a newline in it gets a blank line after it.
    pub text: &'a (dyn Fn(&S) -> String + Sync),
    pub json: &'a (dyn Fn(&S) -> Value + Sync),
    /// A check that shares nothing with the solver.
    pub is_right: &'a (dyn Fn(&S) -> bool + Sync),
}

impl Session<'_> {
    pub fn answer<I: Instance>(
        &self,
        instance: &I,
        goal: Goal,
        limit: Option<u64>,
        style: &Style<'_, I::Solution>,
    ) -> Result<Exit> {
        if goal.wants_one() {
            return self.report_one(&self.find(instance, goal)?, style);
        }
        if goal == Goal::Count {
            return self.count(instance, limit, None);
        }
        self.search(limit).check(instance, goal)?;
        self.list(instance, limit, style)
    }

    /// One solution, by `--first` or `--any`.
    pub fn find<I: Instance>(&self, instance: &I, goal: Goal) -> Result<Outcome<Option<I::Solution>>> {
        let search = self.search(None);
        search.check(instance, goal)?;
        Ok(if goal == Goal::Any { search.any(instance) } else { search.first(instance) })
    }

    pub fn report_one<S>(&self, outcome: &Outcome<Option<S>>, style: &Style<'_, S>) -> Result<Exit> {
        let solution = outcome.so_far().as_ref();
        verify(solution.is_none_or(style.is_right))?;
        if self.is_json() {
            let status = if solution.is_some() { "solved" } else { "none" };
            self.json(status, outcome, json!({ "solution": solution.map(style.json) }))?;
        } else if let Some(solution) = solution {
            self.line((style.text)(solution).trim_end())?;
        } else if outcome.is_complete() {
            self.line("none")?;
        }
        self.conclude(outcome, "", if solution.is_some() { Exit::Answered } else { Exit::NoSolution })
    }

    pub fn report_count(&self, outcome: &Outcome<Count>) -> Result<Exit> {
        let count = outcome.so_far();
        match outcome.stop() {
            _ if self.is_json() => self.json("counted", outcome, count_field(outcome))?,
            None => self.line(count)?,
            Some(Stop::SolutionLimit) => self.line(format_args!(">={count}"))?,
            Some(_) => {}
        }
        self.conclude(outcome, &format!("; there are at least {count} solutions"), Exit::Answered)
    }

    fn list<I: Instance>(
        &self,
        instance: &I,
        limit: Option<u64>,
        style: &Style<'_, I::Solution>,
    ) -> Result<Exit> {
        let outcome = self.streaming(|emit| {
            self.search(limit).all(instance, |solution| {
                emit(if self.is_json() {
                    json!({ "status": "solution", "complete": false, "solution": (style.json)(&solution) })
                        .to_string()
                } else {
                    let text = (style.text)(&solution);
                    if text.contains('\n') { text.trim_end().to_owned() + "\n" } else { text }
                })
            })
        })?;
        let listed = messages::counted(outcome.so_far(), "solution");
        if self.is_json() {
            self.json(
                if *outcome.so_far() == 0 { "none" } else { "listed" },
                &outcome,
                count_field(&outcome),
            )?;
        }
        match outcome.stop() {
            None => self.summary(&listed)?,
            Some(Stop::SolutionLimit) => self.summary(format_args!("{listed}, which is the limit"))?,
            Some(_) => {}
        }
        self.conclude(
            &outcome,
            &format!(", after {listed}"),
            if *outcome.so_far() == 0 { Exit::NoSolution } else { Exit::Answered },
        )
    }

    /// Runs `job` with a function that writes one line, and breaks once writing fails.
    pub fn streaming<T>(
        &self,
        job: impl FnOnce(&mut (dyn FnMut(String) -> ControlFlow<()> + Send)) -> T,
    ) -> io::Result<T> {
        let mut written = Ok(());
        let result = thread::scope(|scope| {
            let (_running, receiver) = mpsc::channel::<()>();
            scope.spawn(move || {
                while receiver.recv_timeout(FLUSH_EVERY) == Err(RecvTimeoutError::Timeout)
                    && (&self.output).flush().is_ok()
                {}
            });
            job(&mut |text| {
                written = self.line(text);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        written.map(|()| result)
    }

    /// Writes the closing JSON object: `status` if the search was complete, and else why it was not.
    pub fn json<T>(&self, status: &str, outcome: &Outcome<T>, fields: Value) -> io::Result<()> {
        let status = match outcome.stop() {
            None => status,
            Some(Stop::SolutionLimit) => "limit",
            Some(Stop::NodeLimit) => "node-limit",
            Some(Stop::Timeout) => "timeout",
            Some(_) => "interrupted",
        };
        let mut object = json!({ "status": status, "complete": outcome.is_complete() });
        for (key, value) in fields.as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        if self.flags.output.stats {
            let stats = outcome.stats();
            object["stats"] = json!({
                "nodes": stats.nodes.to_string(),
                "backtracks": stats.backtracks.to_string(),
                "depth": stats.depth,
                "seconds": stats.elapsed.as_secs_f64(),
            });
        }
        self.line(object)
    }

    /// Prints the statistics, and returns `exit` unless the search stopped early; then it says so, with `detail`.
    pub fn conclude<T>(&self, outcome: &Outcome<T>, detail: &str, exit: Exit) -> Result<Exit> {
        self.stats(outcome.stats())?;
        let Some(stop) = outcome.stop().filter(|&stop| stop != Stop::SolutionLimit) else { return Ok(exit) };
        (&self.output).flush()?;
        messages::note(format_args!("stopped early: {stop}{detail}"));
        Ok(Exit::Stopped)
    }
}

/// Refuses to print a solution that failed its check.
pub fn verify(is_right: bool) -> Result<()> {
    anyhow::ensure!(
        is_right,
        "the solution that was found fails its check; this is a bug in backtrail, please report it"
    );
    Ok(())
}

/// Only a complete count is called `count`.
fn count_field(outcome: &Outcome<Count>) -> Value {
    json!({ if outcome.is_complete() { "count" } else { "at_least" }: outcome.so_far().to_string() })
}
