//! `backtrail fzn`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use backtrail_engine::{Count, Goal, Order, Outcome, Scored, Stats, Stop};
use backtrail_io::text::escape;
use backtrail_model::flatzinc::FlatZinc;
use backtrail_model::{LIMIT, Solution};

use crate::exit::Exit;
use crate::flags::values::share;
use crate::flags::{GivenFlags, InputFlags, MAX_THREADS, SolveFlags};
use crate::session::{LastWords, Mode, Session, Style, limited, verify};
use crate::terminal::format::FileFormat;
use crate::terminal::messages;

#[derive(clap::Args)]
#[command(
    mut_arg("all", |all| all.short('a').help("Every solution, or with an objective, each that beats those before it")),
    mut_arg("limit", |limit| limit.short('n').value_parser(clap::value_parser!(u64)).help("Stop after K solutions; 0 is no limit")),
    mut_arg("seed", |seed| seed.short('r')),
    mut_arg("threads", |threads| threads.visible_short_alias('p').value_parser(clap::value_parser!(u16).range(0..=MAX_THREADS)).default_value("1").help("Threads to use; 0 is all the cores")),
)]
pub struct Args {
    /// A FlatZinc file; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// With an objective, print each solution that beats those before it
    #[arg(short, long)]
    intermediate: bool,
    /// Take the file's search annotations only as advice
    #[arg(short, long, conflicts_with = "order", hide_short_help = true)]
    free_search: bool,
    /// Print statistics as FlatZinc comments
    #[arg(short, long, conflicts_with_all = ["json", "count"], hide_short_help = true)]
    statistics: bool,
    /// Say on stderr what is being done
    #[arg(short, long, hide_short_help = true)]
    verbose: bool,
    /// Stop after this many milliseconds; 0 is no limit
    #[arg(short, long, value_name = "MS", conflicts_with = "timeout", hide_short_help = true)]
    time_limit: Option<u64>,
    /// Stop when the best solution is within this share of the bound, such as 0.01 or 1%
    #[arg(long, value_name = "SHARE", value_parser = share, conflicts_with = "count")]
    gap: Option<f64>,
    /// If there is no solution, name constraints that conflict
    #[arg(long, conflicts_with_all = ["json", "count"])]
    conflict: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    solve: SolveFlags,
}

impl Args {
    pub fn run(&self, given: &GivenFlags) -> Result<Exit> {
        let (mode, mut settings) = self.solve.resolve(Goal::First)?;
        // What a list is, and so which flags can act, hangs on whether the file has an objective.
        if mode.goal() != Goal::All {
            self.solve.common.check(given, FlatZinc::ABILITIES, mode.goal())?;
        }
        if mode.goal() == Goal::Count {
            given.refuse(&["--intermediate"], "a count prints no solutions; drop it")?;
        }
        settings.timeout =
            settings.timeout.or(self.time_limit.filter(|&limit| limit > 0).map(Duration::from_millis));
        settings.search = settings.search.gap(self.gap.unwrap_or(0.0));
        if self.free_search && mode.goal() == Goal::Count {
            settings.search = settings.search.order(Order::DomWdeg);
        }
        let speaks_flatzinc = settings.format == FileFormat::Text && mode.goal() != Goal::Count;
        ensure!(
            speaks_flatzinc || !self.statistics || given.resumes(),
            "--statistics writes FlatZinc comments, which this output cannot hold; use --stats"
        );
        if !speaks_flatzinc {
            given.refuse(
                &["--conflict"],
                "it writes FlatZinc comments, which this output cannot hold; drop it",
            )?;
        }
        settings.unanswered.text = speaks_flatzinc.then_some("=====UNKNOWN=====");
        // MiniZinc takes any other exit code for a crash.
        settings.stops_with_success = speaks_flatzinc;
        Session::run(&settings.reading(&self.file), |session| {
            let started = Instant::now();
            let model = self.input.read(&self.file, FlatZinc::read)?;
            let model = if self.free_search { model.with_free_search() } else { model };
            let reading_time = started.elapsed();
            if self.verbose {
                messages::note(format_args!(
                    "read and compiled in {:.3} s; searching",
                    reading_time.as_secs_f64()
                ));
            }
            let mode = match mode {
                Mode::One(_) if self.intermediate && model.sense().is_some() => Mode::List { limit: None },
                Mode::List { limit: Some(0) } => Mode::List { limit: None },
                Mode::Count { limit: Some(0) } => Mode::Count { limit: None },
                mode => mode,
            };
            self.check_against(&model, given, &mode)?;
            let mut transcript = FlatZincWriter { session, model: &model, objective: None };
            let outcome = match mode {
                Mode::One(goal) if speaks_flatzinc => transcript.one(goal)?,
                Mode::List { limit } if speaks_flatzinc => transcript.list(limit)?,
                _ => return answer_as_usual(session, &model, &mode),
            };
            if self.conflict && outcome.is_complete() && *outcome.so_far() == 0 {
                transcript.conflict()?;
            }
            if self.statistics {
                transcript.statistics(&outcome, reading_time)?;
            }
            if outcome.stop() == Some(Stop::Unbounded) {
                explain_unbounded(&model);
            }
            session.conclude(&outcome, "", Exit::Answered)
        })
    }

    /// Refuses the flags that cannot act on this model.
    fn check_against(&self, model: &FlatZinc, given: &GivenFlags, mode: &Mode) -> Result<()> {
        if model.sense().is_none() || mode.goal() == Goal::Count {
            given.refuse(&["--gap"], "no objective is being improved; drop it")?;
        }
        if let Some(name) = given.has("--gap").then(|| model.unbounded_variable()).flatten() {
            let reason =
                format!("no bound holds while {} has no usable bounds; give it some", escape::excerpt(name));
            given.refuse(&["--gap"], &reason)?;
        }
        if !model.has_names() {
            let remedy =
                "name some in the model, as in `constraint :: \"rest\" x < y;`, and give MiniZinc `-g`";
            given.refuse(&["--conflict"], &format!("no constraint of the file has a name; {remedy}"))?;
        }
        self.solve.common.check(given, FlatZinc::ABILITIES, searched_goal(model, mode.goal()))
    }
}

/// A list of ever better solutions is a search for the best one.
fn searched_goal(model: &FlatZinc, goal: Goal) -> Goal {
    if goal == Goal::All && model.sense().is_some() { Goal::Any } else { goal }
}

fn answer_as_usual(session: &Session<'_>, model: &FlatZinc, mode: &Mode) -> Result<Exit> {
    let style = Style {
        text: &|solution| model.text(solution),
        json: &|solution| model.json(solution).parse().expect("it is JSON"),
        is_right: &|solution| model.is_solution(solution),
    };
    if let (Mode::Estimate(_), Some(name)) = (mode, model.unbounded_variable()) {
        bail!("a count cannot be estimated while `{name}` has no bounds within ±{LIMIT}; give it bounds");
    }
    let exit = session.answer(model, mode, &style)?;
    if exit == Exit::Stopped {
        explain_unbounded(model);
    }
    Ok(exit)
}

fn explain_unbounded(model: &FlatZinc) {
    if let Some(name) = model.unbounded_variable() {
        messages::note(format_args!(
            "only values within ±{LIMIT} are tried for `{name}`; give it bounds within those, or if it stands for a product \
             or a power in the model, narrow the variables in that"
        ));
    }
}

/// Writes a search in FlatZinc's own format.
struct FlatZincWriter<'a> {
    session: &'a Session<'a>,
    model: &'a FlatZinc,
    /// That of the latest solution.
    objective: Option<i64>,
}

impl FlatZincWriter<'_> {
    /// `None` if the solution fails its check.
    fn record(&mut self, solution: &Solution) -> Option<String> {
        self.objective = self.model.objective(solution);
        self.model.is_solution(solution).then(|| self.model.text(solution) + "----------")
    }

    fn one(&mut self, goal: Goal) -> Result<Outcome<Count>> {
        let (session, model) = (self.session, self.model);
        let outcome = match model.sense().filter(|_| goal == Goal::First) {
            None => session.find(model, goal)?,
            Some(sense) => {
                session.check(model, goal)?;
                let keep = |better: Scored<Solution>| {
                    if let Some(record) = self.record(&better.solution) {
                        session.set_last_words(LastWords::Answer(record));
                    }
                    ControlFlow::Continue(())
                };
                session
                    .search(|search| search.optimise(model, sense, keep))
                    .map(|best| best.map(|best| best.solution))
            }
        };
        if let Some(solution) = outcome.so_far() {
            let record = self.record(solution);
            verify(record.is_some())?;
            self.session.line(record.unwrap_or_default())?;
        }
        let outcome = outcome.map(|solution| Count::from(u64::from(solution.is_some())));
        self.close(&outcome, self.model.sense().is_some())?;
        Ok(outcome)
    }

    fn list(&mut self, limit: Option<u64>) -> Result<Outcome<Count>> {
        let (session, model, mut is_right) = (self.session, self.model, true);
        session.check(model, searched_goal(model, Goal::All))?;
        let outcome = session.stream(|search, emit| {
            limited(search, limit).all(model, |solution| {
                let record = self.record(&solution);
                is_right = record.is_some();
                session.set_last_words(LastWords::Nothing);
                record.map_or(ControlFlow::Break(()), &mut *emit)
            })
        })?;
        verify(is_right)?;
        self.close(&outcome, true)?;
        Ok(outcome)
    }

    /// A search `is_exhaustive` if it does not end at its first solution.
    fn close(&self, outcome: &Outcome<Count>, is_exhaustive: bool) -> std::io::Result<()> {
        match (*outcome.so_far() == 0, outcome.is_complete()) {
            (true, true) => self.session.line("=====UNSATISFIABLE====="),
            (true, false) => self.session.status("=====UNKNOWN====="),
            (false, true) if is_exhaustive => self.session.line("=========="),
            (false, _) => Ok(()),
        }
    }

    /// Names constraints that conflict, in a model that has no solution.
    fn conflict(&self) -> std::io::Result<()> {
        let outcome = self.model.conflict(&self.session.search_settings());
        match outcome.so_far().as_deref() {
            None => self.session.status("% no time was left to look for a conflict"),
            Some([]) => self.session.status(
                "% the domains and the constraints without a name conflict; `minizinc -g` keeps more names",
            ),
            Some(names) => {
                let doubt = if outcome.is_complete() { "" } else { ", though not all may be needed" };
                self.session.status(format_args!("% these constraints conflict{doubt}:"))?;
                names
                    .iter()
                    .try_for_each(|name| self.session.status(format_args!("%   {}", escape::json(name))))
            }
        }
    }

    fn statistics(&self, outcome: &Outcome<Count>, reading_time: Duration) -> std::io::Result<()> {
        let Stats { nodes, backtracks, depth, elapsed, .. } = outcome.stats();
        let figures = [
            ("initTime", format!("{:.6}", reading_time.as_secs_f64())),
            ("solveTime", format!("{:.6}", elapsed.as_secs_f64())),
            ("solutions", outcome.so_far().to_string()),
            ("nodes", nodes.to_string()),
            ("failures", backtracks.to_string()),
            ("peakDepth", depth.to_string()),
        ];
        let best =
            [("objective", self.objective), ("objectiveBound", self.session.best().map(|best| best.bound))];
        for (name, figure) in figures
            .into_iter()
            .chain(best.into_iter().filter_map(|(name, figure)| Some((name, figure?.to_string()))))
        {
            self.session.status(format_args!("%%%mzn-stat: {name}={figure}"))?;
        }
        self.session.status("%%%mzn-stat-end")
    }
}
