//! Times the shipped binary beside its peers, and rewrites `results/`. `docs/performance.md` explains the method.

mod agreement;
mod colours;
mod counting;
mod encodings;
mod learning;
mod long_runs;
mod many_cores;
mod models;
mod page;
mod problems;
mod queens;
mod reading;
mod sudoku;
mod sudoku_collections;
mod sudoku_files;

use std::path::{Path, PathBuf};
use std::process::Command;

use backtrail::Isa;
use clap::Parser;

use self::page::Page;

type Section = (&'static str, fn(&Setup, &mut Page));

const SECTIONS: [Section; 24] = [
    ("queens", queens::kernel),
    ("queens-colours", colours::speed),
    ("queens-counts", colours::counts),
    ("many-cores", many_cores::simulate),
    ("queens-join", queens::join),
    ("engine", queens::engine),
    ("sudoku", sudoku::kernel),
    ("sudoku-release", sudoku::against_release),
    ("sudoku-files", sudoku_files::layouts),
    ("reading", reading::against_previous),
    ("sudoku-generate", sudoku::generator),
    ("sudoku-collections", sudoku_collections::collections),
    ("colouring", problems::colouring),
    ("sat", problems::sat),
    ("learning", learning::against_cadical),
    ("learning-release", learning::against_release),
    ("learning-checks", agreement::checks),
    ("counting", counting::counting),
    ("models", models::against_gecode),
    ("puzzles", problems::puzzles),
    ("queens-long", queens::long),
    ("magic-long", problems::magic_long),
    ("long-runs", long_runs::accuracy),
    ("queens-costs", long_runs::costs),
];

/// A peer that is missing is reported as not measured.
#[derive(Parser)]
struct Setup {
    /// The pages of results/ to rewrite [default: all]
    sections: Vec<String>,
    /// The public data with known answers
    #[arg(long, default_value = "../shared/data")]
    data: PathBuf,
    /// The larger public sets, in the folders `satlib`, `graphs`, `sudoku` and `minizinc`
    #[arg(long, default_value = "sets")]
    sets: PathBuf,
    /// A checker of DRAT proofs that takes the arguments of drat-trim
    #[arg(long, default_value = "drat-trim")]
    drat_trim: PathBuf,
    /// A Python that has graphillion, pyganak and xcover
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// A list of English words, one a line
    #[arg(long, default_value = "/usr/share/dict/words")]
    words: PathBuf,
    /// A folder with the built probes
    #[arg(long, default_value = "probes")]
    probes: PathBuf,
    /// A program that runs tdoku, with a limit of two solutions, on the file that it is given
    #[arg(long, default_value = "tdoku")]
    tdoku: PathBuf,
    /// The binary of commit 017a3fd
    #[arg(long, default_value = "backtrail-017a3fd")]
    released: PathBuf,
    /// The binary of commit ccf50a5
    #[arg(long, default_value = "backtrail-ccf50a5")]
    previous: PathBuf,
    /// How often each contender runs; short jobs run more often
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A program and its arguments.
type Job = Vec<String>;

fn job(program: impl AsRef<Path>, arguments: &str) -> Job {
    let arguments = arguments.split_whitespace().map(str::to_owned);
    [program.as_ref().display().to_string()].into_iter().chain(arguments).collect()
}

fn backtrail(arguments: &str) -> Job {
    job(env!("CARGO_BIN_EXE_backtrail"), arguments)
}

fn vector_isas() -> impl Iterator<Item = Isa> {
    Isa::available().filter(|&isa| isa != Isa::Portable)
}

fn peer(arguments: &str) -> Job {
    job("benches/peers/target/release/peers", arguments)
}

fn gecode(model: &str, size: usize) -> Job {
    job("minizinc", &format!("--solver gecode -a --non-unique -D n={size} benches/models/{model}.mzn"))
}

/// Writes an input for the contenders, and returns its path.
fn scratch(name: &str, content: &str) -> String {
    let path = format!("target/side_by_side/{name}");
    std::fs::create_dir_all("target/side_by_side")
        .and_then(|()| std::fs::write(&path, content))
        .expect("target/ is writable");
    path
}

/// The rows of a file with tabs, without its header; none if it is missing.
fn rows(path: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

impl Setup {
    /// A file of the public data; empty if it is missing.
    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.data.join(name)).unwrap_or_default()
    }

    /// The rows of a table of the public data, without its header.
    fn table(&self, name: &str) -> Vec<Vec<String>> {
        rows(&self.data.join(name))
    }

    /// The files of one of the larger sets, by name.
    fn set(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.sets.join(folder)).into_iter().flatten().flatten();
        let mut files: Vec<String> = entries.map(|entry| entry.path().display().to_string()).collect();
        files.sort();
        files
    }

    fn path(&self, name: &str) -> String {
        self.data.join(name).display().to_string()
    }
}

fn main() {
    let setup = Setup::parse();
    let mut build = Command::new(env!("CARGO"));
    if !build
        .args(["build", "--release", "--quiet"])
        .current_dir("benches/peers")
        .env_remove("CARGO_TARGET_DIR")
        .status()
        .is_ok_and(|status| status.success())
    {
        eprintln!("the peers in benches/peers could not be built");
    }
    for (name, measure) in SECTIONS {
        if setup.sections.is_empty() || setup.sections.iter().any(|section| section == name) {
            let mut page = Page::new(name, setup.rounds);
            measure(&setup, &mut page);
            page.save();
        }
    }
}
