//! Running a mode on any instance and reporting it, in text or JSON, the same way for every problem.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use backtrail_engine::{Count, Goal, Instance, Outcome, Search, Stop};
use backtrail_jobs as jobs;
use serde_json::{Value, json};

use super::{Ended, Mode, Session};
use crate::exit::Exit;
use crate::terminal::format::FileFormat;
use crate::terminal::text::counted;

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

/// A solution in the format of the output.
enum Shown {
    Text(String),
    Json(Value),
}

/// Writes one line, and breaks once writing fails.
type Emit<'a> = &'a mut (dyn FnMut(String) -> ControlFlow<()> + Send);

impl Session<'_> {
    pub fn answer<S: Send>(
        &self,
        instance: &dyn Instance<Solution = S>,
        mode: &Mode,
        style: &Style<'_, S>,
    ) -> Result<Exit> {
        match mode {
            Mode::One(goal) => self.report_one(&self.find(instance, *goal)?, style),
            Mode::List { limit } => {
                self.check(instance, Goal::All)?;
                self.report_list(&self.stream(|search, emit| {
                    limited(search, *limit)
                        .all(instance, |solution| emit(self.record(self.show(&solution, style))))
                })?)
            }
            _ => self.count(instance, mode),
        }
    }

    /// Counts, in whichever way the mode asks.
    pub fn count<S: Send>(&self, instance: &dyn Instance<Solution = S>, mode: &Mode) -> Result<Exit> {
        self.check(instance, Goal::Count)?;
        match mode {
            Mode::Estimate(duration) => {
                self.report_estimate(&self.search(|search| jobs::estimate(instance, &search, *duration)))
            }
            Mode::Job(job) => {
                self.report_tally(&self.search(|search| job.count(instance, &search))?, job.share())
            }
            Mode::Audit(job, audit) => {
                self.report_audits(&self.search(|search| job.audit(instance, &search, audit))?)
            }
            Mode::Count { limit } => {
                self.report_count(&self.search(|search| limited(search, *limit).count(instance)))
            }
            Mode::One(_) | Mode::List { .. } => unreachable!("the mode is not a count"),
        }
    }

    /// Refuses heuristics that do not suit the instance or the goal.
    pub fn check<S: Send>(&self, instance: &dyn Instance<Solution = S>, goal: Goal) -> Result<()> {
        Ok(self.settings.search.check(instance, goal)?)
    }

    /// One solution, by [`Goal::First`] or [`Goal::Any`].
    pub fn find<S: Send>(
        &self,
        instance: &dyn Instance<Solution = S>,
        goal: Goal,
    ) -> Result<Outcome<Option<S>>> {
        self.check(instance, goal)?;
        Ok(self
            .search(|search| if goal == Goal::Any { search.any(instance) } else { search.first(instance) }))
    }

    pub fn report_one<S>(&self, outcome: &Outcome<Option<S>>, style: &Style<'_, S>) -> Result<Exit> {
        self.report_solution(outcome, self.show_checked(outcome, style)?, "", None)
    }

    /// Reports the best solution that was found, which after a stop may not be the best there is, and any total `weight`.
    pub fn report_best<S>(
        &self,
        outcome: &Outcome<Option<S>>,
        style: &Style<'_, S>,
        weight: Option<f64>,
    ) -> Result<Exit> {
        let doubt = if outcome.so_far().is_some() {
            "; this is the best that was found, and is not proved to be the best"
        } else {
            ""
        };
        self.report_solution(outcome, self.show_checked(outcome, style)?, doubt, weight)
    }

    fn show<S>(&self, solution: &S, style: &Style<'_, S>) -> Shown {
        if self.is_json() { Shown::Json((style.json)(solution)) } else { Shown::Text((style.text)(solution)) }
    }

    fn show_checked<S>(&self, outcome: &Outcome<Option<S>>, style: &Style<'_, S>) -> Result<Option<Shown>> {
        let Some(solution) = outcome.so_far() else { return Ok(None) };
        verify((style.is_right)(solution))?;
        Ok(Some(self.show(solution, style)))
    }

    fn report_solution(
        &self,
        outcome: &dyn Ended,
        solution: Option<Shown>,
        detail: &str,
        weight: Option<f64>,
    ) -> Result<Exit> {
        if let Some(Shown::Json(solution)) = &solution {
            let mut fields = json!({ "solution": solution });
            if let Some(best) = self.best() {
                (fields["bound"], fields["gap"]) = (best.bound.into(), best.gap().into());
            }
            if let Some(weight) = weight {
                fields["weight"] = json!(weight);
            }
            self.json("solved", outcome, fields)?;
        } else if let Some(Shown::Text(text)) = &solution {
            self.line(text.trim_end())?;
            if let Some(weight) = weight {
                self.summary(format_args!("total weight {weight}"))?;
            }
        } else if self.is_json() {
            self.json("none", outcome, json!({ "solution": null }))?;
        } else if outcome.stop().is_none() {
            match self.settings.format {
                // A table says so by having no rows.
                FileFormat::Csv => self.summary("there is no solution")?,
                FileFormat::Dot if !self.settings.has_format_flag => self.line("graph none {}")?,
                _ => self.line("none")?,
            }
        }
        self.conclude(outcome, detail, if solution.is_some() { Exit::Answered } else { Exit::NoSolution })
    }

    fn report_count(&self, outcome: &Outcome<Count>) -> Result<Exit> {
        let count = outcome.so_far().to_string();
        match outcome.stop() {
            _ if self.is_json() => self.json("counted", outcome, count_field(outcome))?,
            None => self.figure("count", &count)?,
            Some(Stop::SolutionLimit) => self.figure("count", format_args!(">={count}"))?,
            Some(_) => {}
        }
        self.conclude(outcome, &format!("; there are at least {count} solutions"), Exit::Answered)
    }

    /// Writes an answer that is one figure, which CSV gives the heading `name`.
    pub(super) fn figure(&self, name: &str, figure: impl Display) -> io::Result<()> {
        if self.is_csv() {
            self.heading(name)?;
        }
        self.line(figure)
    }

    /// A solution as one of a list.
    fn record(&self, solution: Shown) -> String {
        match solution {
            Shown::Json(solution) => {
                json!({ "status": "solution", "complete": false, "solution": solution }).to_string()
            }
            Shown::Text(text) if text.contains('\n') && !self.is_csv() => text.trim_end().to_owned() + "\n",
            Shown::Text(text) => text,
        }
    }

    fn report_list(&self, outcome: &Outcome<Count>) -> Result<Exit> {
        let (listed, is_empty) = (counted(outcome.so_far(), "solution"), *outcome.so_far() == 0);
        if self.is_json() {
            self.json(if is_empty { "none" } else { "listed" }, outcome, count_field(outcome))?;
        }
        match outcome.stop() {
            None => self.summary(&listed)?,
            Some(Stop::SolutionLimit) => self.summary(format_args!("{listed}, which is the limit"))?,
            Some(_) => {}
        }
        self.conclude(
            outcome,
            &format!(", after {listed}"),
            if is_empty { Exit::NoSolution } else { Exit::Answered },
        )
    }

    /// Like [`search`](Self::search), for a search that writes lines as it goes.
    pub fn stream<T>(&self, mut search: impl FnMut(Search, Emit<'_>) -> T) -> io::Result<T> {
        let mut found = None;
        self.write_lines(&mut |emit| found = Some(self.search(|settings| search(settings, emit))))?;
        Ok(found.expect("the search has run"))
    }

    /// The part of [`stream`](Self::stream) that is compiled only once.
    fn write_lines(&self, work: &mut dyn FnMut(Emit<'_>)) -> io::Result<()> {
        let mut written = Ok(());
        thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || self.flush_until(&ended));
            work(&mut |text| {
                written = self.line(text);
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        });
        written
    }

    fn flush_until(&self, ended: &mpsc::Receiver<()>) {
        while ended.recv_timeout(FLUSH_EVERY) == Err(RecvTimeoutError::Timeout) {
            // The supervisor reports it, or else the next write does.
            if (&self.output).flush().is_err() {
                return;
            }
        }
    }
}

/// `search` with a solution limit, if there is one.
pub fn limited(search: Search, limit: Option<u64>) -> Search {
    match limit {
        Some(limit) => search.limit(limit),
        None => search,
    }
}

/// Refuses to print a solution that failed its check.
pub fn verify(is_right: bool) -> Result<()> {
    ensure!(
        is_right,
        "the solution that was found fails its check; this is a bug in backtrail, please report it"
    );
    Ok(())
}

/// Only a complete count is called `count`.
fn count_field(outcome: &Outcome<Count>) -> Value {
    json!({ if outcome.is_complete() { "count" } else { "at_least" }: outcome.so_far().to_string() })
}
