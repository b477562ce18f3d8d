//! The benchmark's arguments: what to measure, and where the peers and the public data are.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

/// A page of results/.
#[derive(Clone, Copy, ValueEnum)]
pub enum Subject {
    Queens,
    Sudoku,
    HardSudokus,
    Problems,
    Models,
    Optimising,
    Lab,
    LongRuns,
}

/// A peer that is missing is reported as not measured.
#[derive(Parser)]
pub struct Setup {
    /// The pages of results/ to rewrite [default: all]
    subjects: Vec<Subject>,
    /// How long the programs of one row take turns; each runs at least once
    #[arg(long, default_value_t = 3.0)]
    pub seconds: f64,
    /// The public data with known answers
    #[arg(long, default_value = "../shared/data")]
    pub data: PathBuf,
    /// The program coronal2 of the Q27 project
    #[arg(long, default_value = "coronal2")]
    pub q27: PathBuf,
    /// A program that runs tdoku, with a limit of two solutions, on the file that it is given
    #[arg(long, default_value = "tdoku")]
    pub tdoku: PathBuf,
    /// A program that takes a file and a number A. For each puzzle and each A of its clues, it tries each candidate in their
    /// place on tdoku, and prints the puzzles that have one solution
    #[arg(long, default_value = "tdoku-vicinity")]
    pub tdoku_vicinity: PathBuf,
    /// tdoku's program `generate`, with MiniSat
    #[arg(long, default_value = "tdoku-generate")]
    pub tdoku_generate: PathBuf,
    /// The program skfr
    #[arg(long, default_value = "skfr")]
    pub skfr: PathBuf,
    /// A checker of DRAT proofs that takes the arguments of drat-trim
    #[arg(long, default_value = "drat-trim")]
    pub drat_trim: PathBuf,
    /// A Python that has graphillion, pyganak and xcover
    #[arg(long, default_value = "python3")]
    pub python: PathBuf,
    /// A list of English words, one a line
    #[arg(long, default_value = "/usr/share/dict/words")]
    pub words: PathBuf,
    /// A copy of the MiniZinc benchmark suite
    #[arg(long, default_value = "minizinc-benchmarks")]
    pub minizinc_benchmarks: PathBuf,
    /// The folder that Chuffed is installed in, which has `bin` and `share`
    #[arg(long, default_value = "/usr/local")]
    pub chuffed: PathBuf,
    /// Write no page, but print how today's binary compares with this earlier one
    #[arg(long, conflicts_with_all = ["subjects", "seconds"])]
    pub previous: Option<PathBuf>,
    /// With --previous, only the jobs whose names contain this
    #[arg(long, requires = "previous")]
    pub only: Option<String>,
    /// With --previous, how often each job runs
    #[arg(long, default_value_t = 5, requires = "previous", value_parser = clap::value_parser!(u32).range(1..))]
    pub rounds: u32,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Setup {
    pub fn subjects(&self) -> &[Subject] {
        if self.subjects.is_empty() { Subject::value_variants() } else { &self.subjects }
    }

    /// Where a file of the public data is.
    pub fn path(&self, name: &str) -> String {
        self.data.join(name).display().to_string()
    }

    /// A file of the public data.
    pub fn text(&self, name: &str) -> String {
        let path = self.path(name);
        std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}; see --data"))
    }

    /// The rows of a table of the public data, without its header.
    pub fn table(&self, name: &str) -> Vec<Vec<String>> {
        self.text(name).lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
    }
}
