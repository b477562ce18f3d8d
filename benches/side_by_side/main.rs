//! Times the release binary beside other programs, and rewrites `results/`. `docs/performance.md` has the method.
//!
//! Each page comes from the `measure` of the module that has its name.

mod agreement;
mod counting;
mod encodings;
mod hard_sudokus;
mod inputs;
mod lab;
mod layouts;
mod learning;
mod long_runs;
mod many_cores;
mod minizinc;
mod models;
mod optimising;
mod page;
mod previous;
mod problems;
mod queens;
mod setup;
mod stalls;
mod sudoku;
mod sudoku_layouts;
mod sudoku_variants;
mod timing;

use clap::Parser;

use self::page::Page;
use self::setup::{Setup, Subject};

fn main() {
    let setup = Setup::parse();
    if let Some(previous) = &setup.previous {
        return previous::compare(&setup, previous);
    }
    for &subject in setup.subjects() {
        let (name, title, measure): (_, _, fn(&Setup, &mut Page)) = match subject {
            Subject::Queens => ("queens", "N-Queens", queens::measure),
            Subject::Sudoku => ("sudoku", "Sudoku", sudoku::measure),
            Subject::HardSudokus => ("hard-sudokus", "Hard and rare Sudokus", hard_sudokus::measure),
            Subject::Problems => ("problems", "The other problems", problems::measure),
            Subject::Models => ("models", "Constraint models", models::measure),
            Subject::Optimising => ("optimising", "Proofs against Chuffed", optimising::measure),
            Subject::Lab => ("lab", "The lab", lab::measure),
            Subject::LongRuns => ("long-runs", "Long runs and cores", long_runs::measure),
        };
        let mut page = Page::new(name, title, setup.seconds);
        measure(&setup, &mut page);
        page.save();
    }
}
