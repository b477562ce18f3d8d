//! One run of a subcommand: its search settings, its output and its supervisor.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Result;
use backtrail::{Monitor, Search, Stats};

use super::exit::Exit;
use super::flags::CommonFlags;
use super::messages;
use super::output::Output;
use super::supervisor::{self, Supervisor};
use super::views::Views;

pub struct Session<'a> {
    pub flags: &'a CommonFlags,
    pub output: Output,
    pub supervisor: Supervisor,
    search: Search,
    deadline: Option<Instant>,
}

impl<'a> Session<'a> {
    /// Runs `job` under supervision, and keeps its output unless it fails outright.
    pub fn run(
        flags: &'a CommonFlags,
        inputs: &[PathBuf],
        job: impl FnOnce(&Self) -> Result<Exit>,
    ) -> Result<Exit> {
        let deadline = flags.search.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let monitor = Monitor::new();
        let search = flags.search.to_search()?.monitor(&monitor);
        let output = Output::open(flags.output.output.as_deref(), inputs)?;
        let views = Views::open(&flags.views, inputs, (&monitor, deadline), &output)?
            .map(|views| Arc::new(Mutex::new(views)));
        let search = views.iter().fold(search, |search, views| search.observer(views.clone()));
        let supervisor =
            Supervisor::start(monitor, output.clone(), deadline, flags.output.quiet || flags.views.watch);
        if flags.search.threads() > 1 {
            rayon::ThreadPoolBuilder::new().num_threads(flags.search.threads()).build_global()?;
        }
        let session = Self { flags, output: output.clone(), supervisor, search, deadline };
        let exit = job(&session);
        drop(session);
        let has_failed = matches!(exit, Err(_) | Ok(Exit::BadInput));
        let closed = views
            .map_or(Ok(()), |views| views.lock().unwrap_or_else(PoisonError::into_inner).close(has_failed));
        let exit = closed.and(exit).inspect_err(|_| output.discard())?;
        match exit {
            Exit::Stopped | Exit::BadInput => output.salvage()?,
            _ => output.commit()?,
        }
        Ok(exit)
    }

    /// The search settings, with the time that is left.
    pub fn search(&self, limit: Option<u64>) -> Search {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        left.into_iter().fold(limit.into_iter().fold(self.search.clone(), Search::limit), Search::timeout)
    }

    pub fn is_json(&self) -> bool {
        self.flags.output.json
    }

    /// Writes `text` and a newline to the output.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        if self.output.is_terminal() {
            supervisor::clear_progress();
        }
        (&self.output).write_all(format!("{text}\n").as_bytes())
    }

    /// Says something on stderr, after the answers so far, unless the user asked for quiet.
    pub fn summary(&self, text: impl Display) -> io::Result<()> {
        (&self.output).flush()?;
        if !self.flags.output.quiet {
            messages::note(text);
        }
        Ok(())
    }

    /// Prints the statistics, if the user asked for them.
    pub fn stats(&self, stats: Stats) -> io::Result<()> {
        if self.flags.output.stats {
            (&self.output).flush()?;
            let Stats { nodes, backtracks, depth, steals, elapsed, .. } = stats;
            let (seconds, search) = (elapsed.as_secs_f64(), &self.flags.search);
            messages::note(format_args!(
                "nodes       {nodes}\nbacktracks  {backtracks}\ndepth       {depth}\nsteals      {steals}\n\
                 seconds     {seconds:.6}\nnodes/s     {:.0}\nthreads     {}\nisa         {}",
                nodes as f64 / seconds.max(1e-9),
                search.threads(),
                search.isa()
            ));
        }
        Ok(())
    }
}
