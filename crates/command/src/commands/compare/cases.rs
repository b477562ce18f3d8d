//! Reading or making the instances of a comparison.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use backtrail_engine::{Goal, Instance, Search};
use backtrail_io::text::InputError;
use backtrail_io::text::escape::excerpt;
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

use super::instances::{Instances, ProblemName};
use super::scratch::ScratchFolder;
use super::sources::Source;
use super::{process, random};
use crate::commands::{formula, path};
use crate::flags::values::numbers;
use crate::session::Session;
use crate::terminal::{messages, remedies};

/// The effort spent on choosing a graph's number of colours: a limit in nodes, so that the choice repeats.
const COLOUR_NODES: u64 = 1_000_000;
const MAX_RANDOM_CASES: usize = 1_000_000;

/// The cases that could be read.
pub struct CaseList {
    pub cases: Vec<Case>,
    /// If another solver is to run, each one's file.
    pub files: Vec<PathBuf>,
    pub is_whole: bool,
    pub scratch: ScratchFolder,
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

impl Instances {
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
                cases.push(match model.sense() {
                    Some(sense) => Case::new(name, model).sense(sense),
                    None => Case::new(name, model),
                });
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
