//! One run of a subcommand: its search, its files and its supervisor.

mod long_run;
mod mode;
mod report;
mod settings;
mod signals;
mod status;
mod supervisor;
mod views;
mod watch;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Result;
use backtrail::{Monitor, Outcome, Search, Stats, Stop};
use serde_json::{Value, json};

pub use self::mode::{Mode, Share};
pub use self::report::{Style, limited, verify};
pub use self::settings::{Destination, Files, Settings};
pub use self::status::GO_ON;
use self::supervisor::{Charge, Supervisor};
use self::views::Views;
pub use self::views::{TraceFormat, TreeFormat, ViewSettings};
use super::exit::Exit;
use super::terminal::output::{Closing, Output};
use super::terminal::text::printable;
use super::terminal::{messages, progress, screen};

pub struct Session<'a> {
    pub settings: &'a Settings,
    pub output: Output,
    pub monitor: Monitor,
    /// The open [`Files::extras`].
    extras: Vec<(&'static str, Output)>,
    views: Option<Arc<Mutex<Views>>>,
    deadline: Option<Instant>,
    is_cut_short: AtomicBool,
    /// What the supervisor prints if it has to end the run.
    last_words: Arc<Mutex<Option<String>>>,
    supervisor: Supervisor,
}

impl<'a> Session<'a> {
    /// Runs `work` under supervision, and keeps its output unless it fails outright.
    pub fn run(settings: &'a Settings, work: impl FnOnce(&Self) -> Result<Exit>) -> Result<Exit> {
        let session = Self::open(settings)?;
        let exit = work(&session);
        session.close(exit)
    }

    fn open(settings: &'a Settings) -> Result<Self> {
        let deadline = settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        settings.files.check()?;
        let output = match &settings.files.output {
            Destination::Stdout | Destination::Resumable(_) => Output::stdout(),
            Destination::File(path) => Output::open(path, None)?,
            Destination::ShardFile(path, shard) => Output::open(path, Some(*shard))?,
        };
        let mut extras = Vec::new();
        for (flag, path) in &settings.files.extras {
            extras.push((*flag, Output::open(path, None)?));
        }
        settings.idle_flags().for_each(messages::warning);
        let monitor = Monitor::new();
        let trace_file = extras.iter().find(|(flag, _)| *flag == "--trace").map(|(_, file)| file);
        let views = Views::new(&settings.views, &monitor, deadline, &output, trace_file)?;
        start_threads(settings.threads)?;
        let last_words = Arc::new(Mutex::new(settings.unanswered.text.map(str::to_owned)));
        let supervisor = Supervisor::start(Charge {
            monitor: monitor.clone(),
            output: output.clone(),
            deadline,
            shows_progress: !settings.quiet && settings.views.watch.is_none() && io::stderr().is_terminal(),
            give_up: give_up(settings, output.clone(), extras.clone(), last_words.clone()),
        })?;
        let views = views.map(|views| Arc::new(Mutex::new(views)));
        Ok(Self {
            settings,
            output,
            monitor,
            extras,
            views,
            deadline,
            is_cut_short: false.into(),
            last_words,
            supervisor,
        })
    }

    fn close(self, exit: Result<Exit>) -> Result<Exit> {
        self.supervisor.claim_ending();
        let has_failed = matches!(exit, Err(_) | Ok(Exit::BadInput));
        let exit = self.close_views(has_failed).and(exit);
        let ending = match exit {
            Err(_) => Closing::Failed,
            Ok(Exit::BadInput) if self.output.written() == 0 => Closing::Failed,
            Ok(_) if self.is_cut_short.load(Relaxed) => Closing::CutShort,
            Ok(_) => Closing::Whole,
        };
        discard(&self.extras);
        let closed = self.output.close(ending);
        let exit = exit?;
        closed?;
        Ok(exit)
    }

    fn close_views(&self, has_failed: bool) -> Result<()> {
        let Some(views) = &self.views else { return Ok(()) };
        let pages = views.lock().unwrap_or_else(PoisonError::into_inner).close(has_failed)?;
        pages.into_iter().try_for_each(|(flag, text)| self.write_extra(flag, text.as_bytes()))
    }

    /// Runs the session's one search, or its last. Whatever that finds is then written whole.
    pub fn search<T>(&self, search: impl FnOnce(Search) -> T) -> T {
        let found = search(self.search_settings());
        self.stop_searching();
        found
    }

    /// The settings for one of several searches, with the time that is left.
    pub fn search_settings(&self) -> Search {
        let mut search = self.settings.search.clone().monitor(&self.monitor);
        if let Some(views) = &self.views {
            search = search.observer(views.clone());
        }
        if let Some(deadline) = self.deadline {
            search = search.timeout(deadline.saturating_duration_since(Instant::now()));
        }
        search
    }

    /// Says that all that is left is to write, which no limit cuts short.
    pub fn stop_searching(&self) {
        self.supervisor.claim_ending();
    }

    /// Replaces the text that is printed if the search does not heed a stop in time.
    pub fn set_last_words(&self, text: Option<String>) {
        *self.last_words.lock().unwrap_or_else(PoisonError::into_inner) = text;
    }

    pub fn is_json(&self) -> bool {
        self.settings.json
    }

    /// Writes `text` and a newline to the output.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        (&self.output).write_all(printable(&format!("{text}\n")).as_bytes())
    }

    /// The one of the [`Files::extras`] that `flag` names. Unless it is closed, it is not kept.
    pub fn extra(&self, flag: &str) -> &Output {
        &self.extras.iter().find(|(own, _)| *own == flag).expect("the flag was given").1
    }

    /// Writes the whole of an [`extra`](Self::extra).
    pub fn write_extra(&self, flag: &str, content: &[u8]) -> Result<()> {
        let file = self.extra(flag);
        (&*file).write_all(content)?;
        Ok(file.close(Closing::Whole)?)
    }

    /// Says something on stderr, after the answers so far, unless the user asked for quiet.
    pub fn summary(&self, text: impl Display) -> io::Result<()> {
        (&self.output).flush()?;
        if !self.settings.quiet {
            messages::note(text);
        }
        Ok(())
    }

    /// Writes the closing JSON object: `status` if the search was complete, and else why it was not.
    pub fn json<T>(&self, status: &str, outcome: &Outcome<T>, fields: Value) -> io::Result<()> {
        let mut object = status::object(status, outcome.stop(), &fields);
        if self.settings.stats {
            let stats = outcome.stats();
            object["stats"] = json!({
                "nodes": stats.nodes.to_string(),
                "backtracks": stats.backtracks.to_string(),
                "depth": stats.depth,
                "cache_hits": stats.cache_hits.to_string(),
                "cache_bytes": stats.cache_bytes,
                "seconds": stats.elapsed.as_secs_f64(),
            });
        }
        self.line(object)
    }

    /// Prints the statistics, and returns `exit` unless the search stopped early; then it says so, with `detail`.
    pub fn conclude<T>(&self, outcome: &Outcome<T>, detail: &str, exit: Exit) -> Result<Exit> {
        (&self.output).flush()?;
        if self.settings.stats {
            let Stats { nodes, backtracks, depth, steals, elapsed, .. } = outcome.stats();
            let (seconds, Settings { threads, isa, .. }) = (elapsed.as_secs_f64(), self.settings);
            messages::note(format_args!(
                "nodes       {nodes}\nbacktracks  {backtracks}\ndepth       {depth}\nsteals      {steals}\n\
                 seconds     {seconds:.6}\nnodes/s     {:.0}\nthreads     {threads}\nisa         {isa}",
                nodes as f64 / seconds.max(1e-9),
            ));
            let Stats { cache_hits, cache_bytes, .. } = outcome.stats();
            if cache_bytes > 0 {
                messages::note(format_args!(
                    "cache hits  {cache_hits}\ncache MiB   {:.1}",
                    cache_bytes as f64 / f64::from(1 << 20)
                ));
            }
        }
        let Some(stop) = outcome.stop().filter(|&stop| stop != Stop::SolutionLimit) else { return Ok(exit) };
        self.is_cut_short.store(true, Relaxed);
        messages::note(format_args!("stopped early: {stop}{detail}"));
        Ok(self.settings.stopped_exit())
    }
}

/// Sizes the pool that every search shares. A search that wants more threads than there are cores starts its own.
fn start_threads(threads: usize) -> Result<()> {
    if threads > 1 {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        rayon::ThreadPoolBuilder::new().num_threads(threads.min(cores)).build_global()?;
    }
    Ok(())
}

/// Deletes the drafts of those `files` that were not written.
fn discard(files: &[(&'static str, Output)]) {
    files.iter().for_each(|(_, file)| drop(file.close(Closing::Failed)));
}

/// How the supervisor ends a run that has no answer.
fn give_up(
    settings: &Settings,
    output: Output,
    extras: Vec<(&'static str, Output)>,
    last_words: Arc<Mutex<Option<String>>>,
) -> Box<dyn FnOnce(Stop) -> Exit + Send> {
    let (is_json, fields) = (settings.json, settings.unanswered.fields.clone());
    let (remedy, exit) = (status::remedy(&settings.files), settings.stopped_exit());
    Box::new(move |stop| {
        progress::clear();
        screen::restore();
        messages::release();
        discard(&extras);
        let last_line = if is_json {
            Some(status::object("", Some(stop), &fields).to_string())
        } else {
            last_words.lock().unwrap_or_else(PoisonError::into_inner).take()
        };
        let last_line = last_line.map_or(String::new(), |line| line + "\n");
        let closed = output.release().and_then(|()| output.close_with(&last_line, Closing::CutShort));
        messages::note(format_args!("stopped early: {stop}{remedy}"));
        match closed {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                messages::error(error);
                Exit::BadInput
            }
            _ => exit,
        }
    })
}
