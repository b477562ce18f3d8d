//! The flags that name the instances of a comparison.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use backtrail_engine::{Ability, Goal, Order, ValueOrder};
use backtrail_io::text::{Input, InputError};
use clap::{ValueEnum, value_parser};

use super::outside::Language;
use super::sources::{self, Source};
use crate::commands::catalogue;
use crate::flags::values::{Decimals, Numbers, decimals, numbers};
use crate::flags::{GivenFlags, GraphFlags};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ProblemName {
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
    pub random: Option<Numbers>,
    /// The chance of each edge [default: 0.5], or the clauses for each variable [default: 4.26]; a list such as 3..6:0.25 is a sweep
    #[arg(long, value_name = "LIST", value_parser = decimals, hide_short_help = true)]
    density: Option<Decimals>,
    /// How many random instances of each kind [default: 5, or 20 in a sweep], or puzzles from each Sudoku file [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000), hide_short_help = true)]
    pub instances: Option<u32>,
    /// The seed of the first random instance; the others count on from it
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    pub instance_seed: u32,
    /// The colours [default: the fewest found for each graph], or the literals in a random clause [default: 3]; a list is a sweep
    #[arg(short, value_name = "LIST", value_parser = numbers, hide_short_help = true)]
    pub k: Option<Numbers>,
    /// With no problem, a file of saved runs to report on. For path, the vertex to start at
    #[arg(long, value_name = "FILE|NAME", required_if_eq("problem", "path"), hide_short_help = true)]
    pub from: Option<String>,
    /// For path, the vertex to reach
    #[arg(long, value_name = "NAME", required_if_eq("problem", "path"), hide_short_help = true)]
    pub to: Option<String>,
    #[command(flatten)]
    pub layout: GraphFlags,
}

/// Each of the values of a flag, or `None` once if it was not given.
fn each<T: Copy>(values: Option<&Vec<T>>) -> Vec<Option<T>> {
    values.map_or(vec![None], |values| values.iter().copied().map(Some).collect())
}

impl Instances {
    pub fn problem(&self) -> ProblemName {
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

    pub fn reads_files(&self) -> bool {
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

    pub fn sources(&self) -> Vec<Result<Source>> {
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

    pub fn densities(&self) -> Vec<Option<f64>> {
        each(self.density.as_ref().map(|list| &list.0))
    }

    pub fn ks(&self) -> Vec<Option<u64>> {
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
}
