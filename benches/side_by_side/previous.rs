//! Today's binary against an earlier one, on a spread of jobs, to show whether a change costs speed.

use std::path::Path;

use crate::page::{excess, seconds};
use crate::setup::Setup;
use crate::timing::{self, BINARY, Job, job, shell};
use crate::{encodings, inputs, layouts, sudoku, sudoku_layouts};

/// A job is marked if it has slowed down by more than this factor.
const TOLERANCE: f64 = 1.03;
const STARTS: usize = 200;

/// Each job's name and its command, which takes about half a second.
fn commands(setup: &Setup) -> Vec<(&'static str, String)> {
    let (layouts, readers) = (sudoku_layouts::files(), layouts::commands());
    let layout = |name: &str| &layouts.iter().find(|layout| layout.0 == name).expect("it is a layout").1;
    let reader =
        |name: &str| readers.iter().find(|reader| reader.0 == name).expect("it is a layout").1.clone();
    let (lines, data) = (layout("bare lines"), |name: &str| setup.path(name));
    let hard_sudokus = inputs::sudokus(setup, "hardest-11plus", 100_000);
    let large_sudokus = [1, 6, 7].map(|number| data(&format!("hard/inst25x25_45_{number}.txt"))).join(" ");
    vec![
        ("queens: by colours", "queens 18".to_owned()),
        ("queens: the search", "queens 17 --method search".to_owned()),
        ("queens: the join", "queens 17 --method join".to_owned()),
        ("engine: queens, static", "queens 14 --engine generic --order static".to_owned()),
        ("engine: queens, mrv", "queens 15 --engine generic".to_owned()),
        ("engine: queens, dom-wdeg", "queens 13 --order dom-wdeg".to_owned()),
        (
            "engine: Sudoku",
            format!("sudoku solve {} --engine generic", inputs::sudokus(setup, "hardest-1106", 500)),
        ),
        ("Sudoku: easy", format!("sudoku solve {lines} {lines} {lines}")),
        ("Sudoku: hard", format!("sudoku solve {hard_sudokus}")),
        ("Sudoku: generating", "sudoku generate 30000".to_owned()),
        ("Sudoku: generating 16x16", "sudoku generate 30 --size 16".to_owned()),
        (
            "Sudoku: rating",
            format!("sudoku rate --by technique {}", inputs::sudokus(setup, "17-clue", 30_000)),
        ),
        ("Sudoku: canonical forms", format!("sudoku canonical {hard_sudokus}")),
        ("colouring", format!("color {} --learn off", data("colouring/queen8_8.col"))),
        ("SAT: look-ahead", format!("sat {}", encodings::random_formula(330))),
        ("exact cover", format!("cover {} --count", inputs::pentominoes(5, 12))),
        ("magic squares", "magic 5 --count --node-limit 15000000".to_owned()),
        ("routes", format!("maze {} --count --cache off", inputs::room(6))),
        ("game", "game mnk 3 4 3 --count --node-limit 30000000".to_owned()),
        ("model: optimising", format!("fzn {}", inputs::golomb(9))),
        ("model: reading", format!("fzn {} --node-limit 1", inputs::chain(100_000))),
        ("cache: a sweep", format!("maze {} --count", inputs::room(12))),
        ("cache: by parts", format!("sat {} --count", data("sat/logistics.a.cnf"))),
        ("learning: a formula", format!("sat {} --learn on", encodings::random_formula(250))),
        ("learning: a graph", format!("color {}", data("hard/1-Insertions_4.col"))),
        ("learning: 25x25 Sudokus", format!("sudoku solve {large_sudokus} --any")),
        ("reading: Sudoku CSV", format!("sudoku solve {0} {0}", layout("CSV"))),
        ("reading: Sudoku JSON", format!("sudoku solve {}", layout("JSON Lines"))),
        ("reading: Sudoku grids", format!("sudoku solve {0} {0}", layout("boxed grids"))),
        ("reading: DIMACS graph", reader("graph: DIMACS")),
        ("reading: CSV graph", reader("graph: CSV")),
        ("reading: CNF", reader("DIMACS CNF")),
        ("writing: Sudoku CSV", format!("sudoku solve {lines} --format csv")),
        ("writing: Sudoku JSON", format!("sudoku solve {lines} --format json")),
        ("writing: queens", "queens 14 --all".to_owned()),
    ]
}

/// A pair of jobs for each set and each instruction set. They run at once, so each has its own output.
fn sudokus_from_file_to_file(setup: &Setup, previous: &Path) -> Vec<(String, [Job; 2])> {
    let (files, mut pairs) = (sudoku::long_files(setup), Vec::new());
    for isa in timing::isas() {
        for (set, _, file) in &files {
            let jobs = [(previous, "previous-solutions"), (Path::new(BINARY), "solutions")]
                .map(|(program, output)| job(program, &sudoku::solve_into(file, output, isa)));
            pairs.push((format!("Sudoku, file to file: {set}, {isa}"), jobs));
        }
    }
    pairs
}

/// A pair of jobs for a few seconds' worth of the units of each large board, on each instruction set that has vectors.
fn queens_by_units(previous: &Path) -> Vec<(String, [Job; 2])> {
    let mut pairs = Vec::new();
    for isa in timing::isas().into_iter().filter(|&isa| isa != "portable") {
        for (size, shards) in [(20, 32), (23, 2048), (26, 262_144), (27, 524_288), (28, 1_048_576)] {
            let command = format!("queens {size} --shard 3/{shards} -j1 --isa {isa}");
            let jobs = [previous, Path::new(BINARY)].map(|program| job(program, &command));
            pairs.push((format!("queens {size}, by units: {isa}"), jobs));
        }
    }
    pairs
}

/// Prints a table, a row at a time.
pub fn compare(setup: &Setup, previous: &Path) {
    let programs = [previous, Path::new(BINARY)];
    let on_both = |(name, command): (&str, String)| {
        (name.to_owned(), programs.map(|program| job(program, &format!("{command} -j1"))))
    };
    let mut pairs: Vec<(String, [Job; 2])> = commands(setup).into_iter().map(on_both).collect();
    pairs.extend(queens_by_units(previous));
    pairs.extend(sudokus_from_file_to_file(setup, previous));
    let starts =
        |program: &Path| shell(&format!("for i in $(seq {STARTS}); do {} queens 4; done", program.display()));
    pairs.push(("start-up".to_owned(), programs.map(starts)));
    pairs.retain(|(name, _)| setup.only.as_ref().is_none_or(|part| name.contains(part)));

    println!("CPU time on one shared core, in the median of {} rounds.\n", setup.rounds);
    println!("| Job | Previous | Now | Change | Least and most | |\n|{}", " --- |".repeat(6));
    for (name, jobs) in pairs {
        let mut rounds = Vec::from_iter((0..setup.rounds).map(|_| timing::together(&jobs)));
        rounds.sort_by(|one, other| (one[1] / one[0]).total_cmp(&(other[1] / other[0])));
        let change = |round: usize| excess(rounds[round][1], rounds[round][0]);
        let (middle, last) = (rounds.len() / 2, rounds.len() - 1);
        let (before, now) = (rounds[middle][0], rounds[middle][1]);
        println!(
            "| {name} | {} | {} | {} | {} to {} | {} |",
            seconds(before),
            seconds(now),
            change(middle),
            change(0),
            change(last),
            if now > TOLERANCE * before { "slower" } else { "" },
        );
    }
}
