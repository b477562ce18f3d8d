//! The instances of a comparison.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use backtrail_engine::{Ability, Goal, Instance, Order, Search, ValueOrder};
use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Input, InputError};
use backtrail_lab::Case;
use backtrail_message::message;
use backtrail_model::flatzinc::FlatZinc;
use backtrail_problems::colouring::{self, Colouring};
use backtrail_problems::cover::Cover;
use backtrail_problems::graph::Graph;
use backtrail_problems::magic::Magic;
use backtrail_problems::route::Maze;
use backtrail_problems::sat::{self, Cnf};
use backtrail_queens::Queens;
use backtrail_sudoku::{self as sudoku, ReadOptions, Reader, Sudoku};
use clap::{ValueEnum, value_parser};

use super::outside::Language;
use super::scratch::ScratchFolder;
use super::sources::{self, Source};
use super::{process, random};
use crate::commands::{catalogue, formula, path};
use crate::flags::values::{Decimals, Numbers, decimals, numbers};
use crate::flags::{GivenFlags, GraphFlags};
use crate::session::Session;
use crate::terminal::{messages, remedies};

/// The effort spent on choosing a graph's number of colours: a limit in nodes, so that the choice repeats.
const COLOUR_NODES: u64 = 1_000_000;
const MAX_RANDOM_CASES: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ProblemName {
    Queens,
    Sudoku,
    #[value(alias = "colour")]
    Color,
    Sat,
    Formula,
    Magic,
    Maze,
    Path,
    Cover,
    Fzn,
}

#[derive(clap::Args)]
pub struct Instances {
    #[arg(required_unless_present = "from")]
    problem: Option<ProblemName>,
    /// Files or folders; for queens and magic, sizes such as 8..14; for formula, the formulas
    #[arg(value_name = "ARGS", required_unless_present_any = ["random", "from"])]
    arguments: Vec<String>,
    /// For color and sat, random instances of these sizes, such as 30 or 20,30,40
    #[arg(long, value_name = "SIZES", value_parser = numbers)]
    random: Option<Numbers>,
    /// The chance of each edge [default: 0.5], or the clauses for each variable [default: 4.26]; a list such as 3..6:0.25 is a sweep
    #[arg(long, value_name = "LIST", value_parser = decimals, hide_short_help = true)]
    density: Option<Decimals>,
    /// How many random instances of each kind [default: 5, or 20 in a sweep], or puzzles from each Sudoku file [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), hide_short_help = true)]
    instances: Option<u32>,
    /// The seed of the first random instance; the others count on from it
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    instance_seed: u32,
    /// The colours [default: the fewest found for each graph], or the literals in a random clause [default: 3]; a list is a sweep
    #[arg(short, value_name = "LIST", value_parser = numbers, hide_short_help = true)]
    k: Option<Numbers>,
    /// With no problem, a file of saved runs to report on. For path, the vertex to start at
    #[arg(long, value_name = "FILE|NAME", required_if_eq("problem", "path"), hide_short_help = true)]
    from: Option<String>,
    /// For path, the vertex to reach
    #[arg(long, value_name = "NAME", required_if_eq("problem", "path"), hide_short_help = true)]
    to: Option<String>,
    #[command(flatten)]
    layout: GraphFlags,
}

/// The case with a variant for each level of propagation.
fn with_levels<L: Copy, I: Instance + Send + 'static>(
    case: Case,
    levels: &[L],
    name: fn(L) -> &'static str,
    make: impl Fn(L) -> I,
) -> Case {
    levels.iter().fold(case, |case, &level| case.variant(name(level), make(level)))
}

/// A Sudoku file's remedy may be a flag that only `sudoku` has.
fn without_flags(error: InputError) -> anyhow::Error {
    let caveat =
        "\n`compare` has none of the flags of `sudoku`; if the file needs one, save one puzzle on each line";
    message![error.to_message(), caveat].into()
}

fn cnf_case(name: String, cnf: &Cnf) -> Case {
    let case = Case::new(name, cnf.clone()).size(cnf.variables() as u64);
    with_levels(case, sat::Propagation::ALL, sat::Propagation::name, |level| cnf.clone().propagation(level))
}

/// Each of the values of a flag, or `None` once if it was not given.
fn each<T: Copy>(values: Option<&Vec<T>>) -> Vec<Option<T>> {
    values.map_or(vec![None], |values| values.iter().copied().map(Some).collect())
}

/// The cases that could be read.
pub struct CaseList {
    pub cases: Vec<Case>,
    /// If another solver is to run, each one's file.
    pub files: Vec<PathBuf>,
    pub is_whole: bool,
    pub scratch: ScratchFolder,
}

impl Instances {
    fn problem(&self) -> ProblemName {
        self.problem.expect("only saved runs need none")
    }

    pub fn saved_runs(&self) -> Option<&Path> {
        self.from.as_ref().filter(|_| self.problem.is_none()).map(Path::new)
    }

    pub fn open(&self, file: &Path) -> Result<Input, InputError> {
        self.layout.input.open(file)
    }

    /// What another solver is to read.
    pub fn language(&self) -> Result<Language> {
        ensure!(
            !self.arguments.iter().any(|argument| argument == "-"),
            "another solver cannot share stdin; name a file"
        );
        match self.problem() {
            ProblemName::Sat => Ok(Language::Dimacs),
            ProblemName::Fzn => Ok(Language::FlatZinc),
            _ => bail!("--against has no effect here, since it is for sat and fzn; drop it"),
        }
    }

    fn reads_files(&self) -> bool {
        !matches!(self.problem(), ProblemName::Queens | ProblemName::Magic | ProblemName::Formula)
    }

    fn expanded(&self) -> Vec<Result<PathBuf>> {
        match self.problem() {
            _ if !self.reads_files() => self.arguments.iter().map(|argument| Ok(argument.into())).collect(),
            ProblemName::Sat => sources::expand(&self.arguments, &["cnf", "dimacs"]),
            ProblemName::Fzn => sources::expand(&self.arguments, &["fzn", "mzn", "dzn", "json"]),
            _ => sources::expand(&self.arguments, &[]),
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.expanded().into_iter().flatten().collect()
    }

    fn sources(&self) -> Vec<Result<Source>> {
        let (mut files, mut sources) = (Vec::new(), Vec::new());
        for file in self.expanded() {
            match file {
                Ok(file) if self.problem() == ProblemName::Fzn => files.push(file),
                file => sources.push(file.map(Source::File)),
            }
        }
        sources.extend(sources::pair_with_models(files, &self.arguments));
        sources
    }

    pub fn default_goal(&self) -> Goal {
        if self.problem() == ProblemName::Queens { Goal::Count } else { Goal::First }
    }

    fn densities(&self) -> Vec<Option<f64>> {
        each(self.density.as_ref().map(|list| &list.0))
    }

    fn ks(&self) -> Vec<Option<u64>> {
        each(self.k.as_ref().map(|list| &list.0))
    }

    /// Whether a density or a `k` varies.
    pub fn is_sweep(&self) -> bool {
        self.densities().len() * self.ks().len() > 1
    }

    /// Those of the subcommand that has the problem's name.
    pub fn abilities(&self) -> Vec<Ability> {
        let row = self.problem().to_possible_value().and_then(|name| catalogue::look_up(name.get_name()));
        row.expect("each problem has a subcommand").0.abilities()
    }

    /// Gives a case those of its parameters that vary.
    fn swept(&self, mut case: Case, density: Option<f64>, k: Option<u64>) -> Case {
        if let Some(density) = density.filter(|_| self.densities().len() > 1) {
            case = case.parameter("density", density);
        }
        match k.filter(|_| self.ks().len() > 1) {
            Some(k) => case.parameter("k", k as f64),
            None => case,
        }
    }

    /// `keep` is shown a formula.
    fn random_case(
        &self,
        size: usize,
        density: Option<f64>,
        k: Option<u64>,
        seed: u64,
        keep: &mut dyn FnMut(&Cnf) -> Result<()>,
    ) -> Result<Case> {
        let mut name = format!("random {size} #{seed}");
        if let Some(density) = density.filter(|_| self.densities().len() > 1) {
            name += &format!(" density={density}");
        }
        let case = if self.problem() == ProblemName::Color {
            graph_case(&name, &random::graph(size, density.unwrap_or(0.5), seed)?, k)?
        } else {
            name.extend(k.filter(|_| self.ks().len() > 1).map(|k| format!(" k={k}")));
            let cnf = random::cnf(size, density.unwrap_or(4.26), k.unwrap_or(3) as usize, seed)?;
            keep(&cnf)?;
            cnf_case(name, &cnf)
        };
        Ok(self.swept(case, density, k))
    }

    /// What is worth comparing when the user names nothing.
    pub fn default_heuristics(&self) -> (&'static [Order], &'static [ValueOrder]) {
        match self.problem() {
            _ if self.is_sweep() => (&[Order::Mrv], &[]),
            ProblemName::Maze | ProblemName::Path => {
                (&[], &[ValueOrder::Ascending, ValueOrder::Descending, ValueOrder::Random])
            }
            ProblemName::Queens => (&[Order::Static, Order::Mrv, Order::DomWdeg, Order::Random], &[]),
            _ => (&[Order::Static, Order::Mrv, Order::MrvDegree, Order::MaxDegree, Order::DomWdeg], &[]),
        }
    }

    /// Refuses the flags that describe another kind of instance.
    pub fn check_flags(&self, given: &GivenFlags) -> Result<()> {
        let (problem, is_random) = (self.problem(), self.random.is_some());
        let reads = |argument: &String| match problem {
            ProblemName::Queens | ProblemName::Magic => false,
            ProblemName::Formula => argument == "-",
            _ => true,
        };
        let reads_graphs =
            matches!(problem, ProblemName::Color | ProblemName::Path) && !self.arguments.is_empty();
        let uses: [(&[&str], bool, &str); 7] = [
            (&["-k"], problem == ProblemName::Color || is_random, "color, and sat with --random"),
            (&["--to"], problem == ProblemName::Path, "path"),
            (&["--from"], problem == ProblemName::Path, "path, and for saved runs, which take no problem"),
            (&["--instances"], problem == ProblemName::Sudoku || is_random, "sudoku and --random"),
            (&["--instance-seed", "--density"], is_random, "color and sat with --random"),
            (&["--encoding"], self.arguments.iter().any(reads), "instances that are read from files"),
            (
                &["--input-format", "--columns", "--header", "--no-header", "--ignore"],
                reads_graphs,
                "the graphs of color and path",
            ),
        ];
        for (flags, acts, uses) in uses {
            if !acts {
                given.refuse(flags, &format!("it is for {uses}; drop it"))?;
            }
        }
        ensure!(
            is_random || !self.arguments.is_empty(),
            "there are no instances; name some after the problem"
        );
        Ok(())
    }

    /// A file that cannot be read is reported and left out, unless that leaves nothing.
    pub fn cases(&self, goal: Goal, has_outsiders: bool, session: &Session<'_>) -> Result<CaseList> {
        ensure!(
            self.problem() != ProblemName::Color || self.densities().len() == 1 || self.k.is_some(),
            "a sweep of densities needs a fixed number of colours; add -k"
        );
        let instances = self.instances.unwrap_or(if self.is_sweep() { 20 } else { 5 }) as usize;
        let kinds =
            self.random.as_ref().map_or(0, |sizes| sizes.0.len()) * self.densities().len() * self.ks().len();
        ensure!(
            kinds.saturating_mul(instances) <= MAX_RANDOM_CASES,
            "that is more than {MAX_RANDOM_CASES} random instances; shorten the lists, or lower --instances"
        );
        let (sources, mut list) = (
            self.sources(),
            CaseList {
                cases: Vec::new(),
                files: Vec::new(),
                is_whole: true,
                scratch: ScratchFolder::default(),
            },
        );
        ensure!(
            !sources.iter().any(|source| matches!(source, Ok(Source::Model { .. })))
                || process::exists("minizinc"),
            "a .mzn model needs the program minizinc; install it, or name FlatZinc files"
        );
        let may_skip = self.reads_files() && (sources.len() > 1 || self.random.is_some());
        for source in sources {
            match source.and_then(|source| self.add_source(&source, goal, has_outsiders, session, &mut list))
            {
                _ if session.monitor.is_cancelled() => return Ok(list),
                Err(error) if may_skip => {
                    messages::error(format_args!(
                        "{}. The comparison goes on without it",
                        remedies::describe(&*error)
                    ));
                    list.is_whole = false;
                }
                added => added?,
            }
        }
        let CaseList { cases, files, scratch, .. } = &mut list;
        let mut keep =
            |cnf: &Cnf| if has_outsiders { scratch.write(cnf).map(|file| files.push(file)) } else { Ok(()) };
        for &size in self.random.iter().flat_map(|sizes| &sizes.0) {
            ensure!(
                matches!(self.problem(), ProblemName::Color | ProblemName::Sat),
                "only color and sat have random instances"
            );
            for (density, k) in self
                .densities()
                .into_iter()
                .flat_map(|density| self.ks().into_iter().map(move |k| (density, k)))
            {
                for seed in (u64::from(self.instance_seed)..).take(instances) {
                    cases.push(self.random_case(size as usize, density, k, seed, &mut keep)?);
                }
            }
        }
        ensure!(!list.cases.is_empty(), "there is no instance to compare on; name one that can be read");
        Ok(list)
    }

    fn add_source(
        &self,
        source: &Source,
        goal: Goal,
        has_outsiders: bool,
        session: &Session<'_>,
        list: &mut CaseList,
    ) -> Result<()> {
        let (name, quiet) = (source.name(), session.settings.quiet);
        let file = match source {
            Source::File(file) => {
                self.add_cases(file, name, goal, quiet, &mut list.cases).map(|()| file.clone())?
            }
            Source::Model { model, data } => {
                let flattened = list.scratch.flatten(model, data.as_deref(), has_outsiders, &session.monitor);
                let add = |file: PathBuf| {
                    self.add_cases(&file, name.clone(), goal, quiet, &mut list.cases).map(|()| file)
                };
                flattened.and_then(add).context(name)?
            }
        };
        list.files.push(file);
        Ok(())
    }

    fn add_cases(
        &self,
        file: &Path,
        name: String,
        goal: Goal,
        quiet: bool,
        cases: &mut Vec<Case>,
    ) -> Result<()> {
        let graph = |directed| self.layout.read(file, directed, quiet);
        match self.problem() {
            ProblemName::Queens | ProblemName::Magic => {
                for size in numbers(&name).map_err(anyhow::Error::msg)?.0 {
                    let case = match self.problem() {
                        ProblemName::Queens => {
                            Case::new(format!("queens {size}"), Queens::new(size as usize)?)
                        }
                        _ => Case::new(format!("magic {size}"), Magic::new(size as usize)?),
                    };
                    cases.push(case.size(size));
                }
            }
            ProblemName::Sudoku => {
                let (mut puzzles, wanted) = (
                    Reader::new(self.layout.input.open(file)?, &ReadOptions::new()).map_err(without_flags)?,
                    self.instances.unwrap_or(100),
                );
                for (number, puzzle) in (1..=wanted).zip(&mut puzzles) {
                    let (puzzle, levels) = (puzzle.map_err(without_flags)?, sudoku::Propagation::ALL);
                    let blanks = puzzle.cells().len() - puzzle.clues();
                    let case = Case::new(
                        format!("{name} #{number}"),
                        Sudoku::new(&puzzle, sudoku::Propagation::default()),
                    );
                    let case = case.size(blanks as u64).content(&format!("{puzzle:?}"));
                    cases.push(with_levels(case, levels, sudoku::Propagation::name, |level| {
                        Sudoku::new(&puzzle, level)
                    }));
                }
                if self.instances.is_none() && puzzles.next().is_some() {
                    messages::note(format_args!(
                        "read the first {wanted} puzzles of {name}; --instances takes another number"
                    ));
                }
            }
            ProblemName::Color => {
                let graph = graph(None)?;
                for k in self.ks() {
                    cases.push(self.swept(graph_case(&name, &graph, k)?, None, k));
                }
            }
            ProblemName::Sat => {
                let cnf = self.layout.input.read(file, Cnf::read)?;
                cnf.check_goal(goal)?;
                ensure!(
                    goal != Goal::Count || cnf.projection().is_none(),
                    "{name} asks for a projected count, which no heuristic affects; delete its `c p show` and `c ind` lines"
                );
                cases.push(cnf_case(name, &cnf));
            }
            ProblemName::Formula => {
                let formula = formula::parse(&name, &self.layout.input)?;
                let size = formula.variables().len() as u64;
                cases.push(Case::new(name, formula).size(size));
            }
            ProblemName::Maze => {
                let maze = Maze::read(self.layout.input.open(file)?)?;
                let size = maze.width() as u64;
                cases.push(Case::new(name, maze).size(size));
            }
            ProblemName::Path => {
                let (graph, (from, to)) = (
                    graph(Some(false))?,
                    self.from.as_ref().zip(self.to.as_ref()).context("path needs --from and --to")?,
                );
                cases.push(
                    Case::new(name, path::journey(&graph, from, to)?).size(graph.vertices().len() as u64),
                );
            }
            ProblemName::Fzn => {
                let model = self.layout.input.read(file, FlatZinc::read)?;
                if let Some(variable) = model.unbounded_variable().filter(|_| !goal.wants_one()) {
                    bail!(
                        "{name}: {} has no usable bounds, so its runs cannot finish; give it some",
                        excerpt(variable)
                    );
                }
                let sense = model.sense();
                cases.push(sense.into_iter().fold(Case::new(name, model), Case::sense));
            }
            ProblemName::Cover => {
                let cover = self.layout.input.read(file, Cover::read)?;
                cover.check_goal(goal)?;
                let size = cover.options() as u64;
                cases.push(Case::new(name, cover).size(size));
            }
        }
        Ok(())
    }
}

fn graph_case(name: &str, graph: &Graph, k: Option<u64>) -> Result<Case> {
    let k = match k {
        Some(k) => k as usize,
        None => {
            colouring::chromatic_number(graph, &Search::new().threads(1).node_limit(COLOUR_NODES))?
                .so_far()
                .at_most
        }
    };
    let question = Colouring::new(graph, k)?;
    let case = Case::new(format!("{name} k={k}"), question.clone()).size(graph.vertices().len() as u64);
    Ok(with_levels(case, colouring::Propagation::ALL, colouring::Propagation::name, |level| {
        question.clone().propagation(level)
    }))
}
