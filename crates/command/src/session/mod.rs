//! One run of a subcommand: its search, its files and its supervisor.

mod abort;
mod audit;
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
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use backtrail_engine::{Monitor, Outcome, Scored, Search, Stats, Stop, lock};
use backtrail_io::text::printable;
use serde_json::{Value, json};

use self::abort::Abort;
pub use self::abort::LastWords;
pub use self::mode::Mode;
pub use self::report::{Style, limited, verify};
pub use self::settings::{Destination, Files, SessionSettings};
pub use self::status::{GO_ON, remedy};
use self::supervisor::{Charge, Supervisor};
pub use self::views::ViewSettings;
use self::views::Views;
use super::exit::Exit;
use super::terminal::format::{FileFormat, check_name};
use super::terminal::messages;
use super::terminal::output::{Closing, OutputHandle};
use super::terminal::text::standing;

/// How a search ended, whatever it found.
pub trait Ended {
    fn stop(&self) -> Option<Stop>;
    fn stats(&self) -> Stats;
}

impl<T> Ended for Outcome<T> {
    fn stop(&self) -> Option<Stop> {
        Outcome::stop(self)
    }

    fn stats(&self) -> Stats {
        Outcome::stats(self)
    }
}

pub struct Session<'a> {
    pub settings: &'a SessionSettings,
    pub output: OutputHandle,
    pub monitor: Monitor,
    /// The open [`Files::extras`].
    extras: Vec<(&'static str, OutputHandle)>,
    views: Option<Arc<Mutex<Views>>>,
    deadline: Option<Instant>,
    is_cut_short: AtomicBool,
    /// What the supervisor prints if it has to end the run.
    last_words: Arc<Mutex<LastWords>>,
    supervisor: Supervisor,
}

impl<'a> Session<'a> {
    /// Runs `work` under supervision, and keeps its output unless it fails outright.
    pub fn run(settings: &'a SessionSettings, work: impl FnOnce(&Self) -> Result<Exit>) -> Result<Exit> {
        let session = Self::open(settings)?;
        let exit = work(&session);
        session.close(exit)
    }

    fn open(settings: &'a SessionSettings) -> Result<Self> {
        let deadline = settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        settings.check()?;
        let output = match &settings.files.output {
            Destination::Stdout | Destination::Resumable(_) => OutputHandle::stdout(),
            Destination::File(path) => OutputHandle::open(path, None)?,
            Destination::ShardFile(path, shard) => OutputHandle::open(path, Some(*shard))?,
        };
        let mut extras = Vec::new();
        for extra in &settings.files.extras {
            extras.push((extra.flag, OutputHandle::open(&extra.path, None)?));
        }
        let monitor = Monitor::new();
        let trace_file = extras.iter().find(|(flag, _)| *flag == "--trace").map(|(_, file)| file);
        let views = Views::new(&settings.views, &monitor, deadline, &output, trace_file)?;
        start_threads(settings.threads)?;
        let abort =
            Abort::new(settings, output.clone(), extras.iter().map(|(_, file)| file.clone()).collect());
        let last_words = Arc::clone(&abort.last_words);
        let supervisor = Supervisor::start(Charge {
            monitor: monitor.clone(),
            output: output.clone(),
            deadline,
            shows_progress: !settings.quiet && settings.views.watch.is_none(),
            needs_output: settings.needs_output(),
            abort,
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
        // This deletes the drafts of those that were not written.
        self.extras.iter().for_each(|(_, file)| drop(file.close(Closing::Failed)));
        let closed = self.output.close(ending);
        let exit = exit?;
        closed?;
        Ok(exit)
    }

    fn close_views(&self, has_failed: bool) -> Result<()> {
        let Some(views) = &self.views else { return Ok(()) };
        let is_cut_short = self.is_cut_short.load(Relaxed);
        let pages = lock(views).close(has_failed, is_cut_short)?;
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

    /// The objective and the bound of an optimisation that has a solution.
    pub fn best(&self) -> Option<Scored<()>> {
        self.monitor.best()
    }

    /// Says that all that is left is to write, which no limit cuts short.
    pub fn stop_searching(&self) {
        self.supervisor.claim_ending();
    }

    /// Replaces the text that is printed if the search does not heed a stop in time.
    pub fn set_last_words(&self, text: LastWords) {
        *lock(&self.last_words) = text;
    }

    pub fn is_json(&self) -> bool {
        self.settings.format == FileFormat::Json
    }

    pub fn is_csv(&self) -> bool {
        self.settings.format == FileFormat::Csv
    }

    /// Writes an answer, or a part of one, and a newline.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        (&self.output).write_all(printable(&format!("{text}\n")).as_bytes())
    }

    /// Writes the line above the answers, which alone replaces no file.
    pub fn heading(&self, text: impl Display) -> io::Result<()> {
        self.output.write_filler(format!("{text}\n").as_bytes())
    }

    /// Writes a line that is no answer. In place of a file that has none, it goes to stderr.
    pub fn status(&self, text: impl Display) -> io::Result<()> {
        self.output.write_status(&printable(&format!("{text}\n")))
    }

    /// Says that the output is not the whole answer, so that it replaces a file only if it has a part of one.
    pub fn cut_short(&self) {
        self.is_cut_short.store(true, Relaxed);
    }

    /// Refuses the name of an [`extra`](Self::extra) once it is known which `format` that will have.
    pub fn check_extra(&self, flag: &str, format: FileFormat) -> Result<()> {
        let mut named = self.settings.files.extras.iter().filter(|extra| extra.flag == flag);
        named.try_for_each(|extra| check_name(flag, &extra.path, &[format]))
    }

    /// The one of the [`Files::extras`] that `flag` names. Unless it is closed, it is not kept.
    pub fn extra(&self, flag: &str) -> &OutputHandle {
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
    pub fn json(&self, status: &str, outcome: &dyn Ended, fields: Value) -> io::Result<()> {
        let object = self.object(status, outcome, &fields);
        let has_answer =
            matches!(outcome.stop(), None | Some(Stop::SolutionLimit)) || !fields["solution"].is_null();
        if has_answer { self.line(object) } else { self.status(object) }
    }

    fn object(&self, status: &str, outcome: &dyn Ended, fields: &Value) -> Value {
        let mut object = status::object(status, outcome.stop(), fields);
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
        object
    }

    /// Prints the statistics, and returns `exit` unless the search stopped early; then it says so, with `detail`.
    pub fn conclude(&self, outcome: &dyn Ended, detail: &str, exit: Exit) -> Result<Exit> {
        (&self.output).flush()?;
        if self.settings.stats {
            let Stats { nodes, backtracks, depth, steals, elapsed, .. } = outcome.stats();
            let (seconds, SessionSettings { threads, isa, .. }) = (elapsed.as_secs_f64(), self.settings);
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
        self.cut_short();
        let best = self.best().map_or(String::new(), |best| format!(" ({})", standing(&best)));
        messages::note(format_args!("stopped early: {stop}{detail}{best}"));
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
