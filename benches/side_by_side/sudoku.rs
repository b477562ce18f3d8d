//! Sudoku: solving, generating and rating against other programs, and each layout of a file.

use crate::inputs::{self, scratch};
use crate::page::{NOT_MEASURED, Page, ratio, seconds};
use crate::setup::Setup;
use crate::timing::{self, backtrail, job, peer, shell};
use crate::{sudoku_layouts, sudoku_variants};

pub fn measure(setup: &Setup, page: &mut Page) {
    solving(setup, page);
    file_to_file(setup, page);
    other_tasks(page);
    sudoku_variants::against_gecode(page);
    let layouts = sudoku_layouts::files();
    reading(&layouts, page);

    let large = std::fs::read_dir(setup.path("sudoku/large")).into_iter().flatten().flatten();
    let large = Vec::from_iter(large.map(|file| file.path().display().to_string()));
    let million = million_easy();
    page.single_runs(
        "Other jobs, one thread, one run each",
        &[
            (
                "solving the 12 puzzles of `samples/puzzles.txt`",
                "sudoku solve samples/puzzles.txt".to_owned(),
            ),
            (
                "checking 5 grids that trap simple solvers",
                format!("sudoku check {}", setup.path("sudoku/traps.txt")),
            ),
            (
                &format!("solving {} grids of 16x16 and 25x25", large.len()),
                format!("sudoku solve {}", large.join(" ")),
            ),
            (
                "solving ten million puzzles of 40 clues",
                format!("sudoku solve {}", [&*million; 10].join(" ")),
            ),
            ("`dedupe` on a million, with no two alike", format!("sudoku dedupe {million}")),
        ],
    );
}

/// The name, the length and the file of each set that is solved from file to file, from easy to hard.
pub fn long_files(setup: &Setup) -> [(&'static str, usize, String); 5] {
    let shuffled = |set, count| (set, count, inputs::sudokus(setup, set, count));
    [
        ("40 clues", 1_000_000, million_easy()),
        shuffled("17-clue", 1_000_000),
        shuffled("top1465", 300_000),
        shuffled("hardest-11plus", 100_000),
        shuffled("hardest-1106", 50_000),
    ]
}

/// The arguments that solve `file` on one thread into a scratch file named `output`.
pub fn solve_into(file: &str, output: &str, isa: &str) -> String {
    format!("sudoku solve {file} -o {}/{output}.txt -j1 --isa {isa}", inputs::FOLDER)
}

fn file_to_file(setup: &Setup, page: &mut Page) {
    page.table("Solving from file to file, one thread", &["Set", "Puzzles", "Path", "Time"]);
    let isas = timing::isas();
    for (set, count, file) in long_files(setup) {
        let jobs = Vec::from_iter(isas.iter().map(|isa| backtrail(&solve_into(&file, "solutions", isa))));
        for (isa, time) in isas.iter().zip(page.race(&jobs)) {
            page.row(&[set, &count.to_string(), isa, &seconds(time)]);
        }
    }
}

fn million_easy() -> String {
    generated("million.txt", "1000000 --clues 40")
}

fn generated(name: &str, arguments: &str) -> String {
    scratch(name, &timing::run_ours(&format!("sudoku generate {arguments}")).output)
}

fn solving(setup: &Setup, page: &mut Page) {
    page.table(
        "Solving shuffled puzzles, uniqueness proved, one thread",
        &["Set", "Shuffles", "Path", "Puzzles a second", "Against tdoku", "Against the `sudoku` crate"],
    );
    let isas = timing::isas();
    for (set, count) in
        [("17-clue", 100_000), ("top1465", 30_000), ("hardest-11plus", 8000), ("hardest-1106", 5000)]
    {
        let file = inputs::sudokus(setup, set, count);
        let mut jobs = vec![job(&setup.tdoku, &file), peer(&format!("sudoku-solve {file}"))];
        jobs.extend(isas.iter().map(|isa| backtrail(&format!("sudoku solve {file} -j1 --isa {isa}"))));
        let times = page.race(&jobs);
        for (isa, &time) in isas.iter().zip(&times[2..]) {
            let rate = time.map_or(NOT_MEASURED.to_owned(), |time| format!("{:.0}", count as f64 / time));
            page.row(&[set, &count.to_string(), isa, &rate, &ratio(times[0], time), &ratio(times[1], time)]);
        }
    }
}

fn other_tasks(page: &mut Page) {
    const CRATE: &str = "the `sudoku` crate";
    let (minimal, full) = (generated("minimal.txt", "5000"), generated("full.txt", "200 --solved"));
    let verdicts = timing::run(&shell(&format!("qqwing --solve --count-solutions --one-line < {minimal}")));
    assert!(
        verdicts.is_none_or(|ran| ran.output.matches("is unique").count() == 5000),
        "qqwing finds a puzzle that is not unique"
    );

    page.duels("Other tasks, one thread");
    let mut duel = |name: &str, task: &str, peer: &str, theirs| {
        page.duel(name, peer, &[[backtrail(&format!("sudoku {task} -j1")), theirs]]);
    };
    duel("generating 5,000 minimal puzzles", "generate 5000", CRATE, peer("sudoku-generate 5000"));
    duel(
        "generating 200 minimal puzzles",
        "generate 200",
        "qqwing",
        job("qqwing", "--generate 200 --one-line"),
    );
    for (name, file) in
        [("`canonical`, 5,000 minimal puzzles", &minimal), ("`canonical`, 200 full grids", &full)]
    {
        duel(name, &format!("canonical {file}"), CRATE, peer(&format!("sudoku-canonical {file}")));
    }
    duel(
        "`rate --by technique`, 5,000 minimal puzzles",
        &format!("rate --by technique {minimal}"),
        "`qqwing --solve --stats`",
        shell(&format!("qqwing --solve --stats < {minimal}")),
    );
}

fn reading(layouts: &[(&str, String)], page: &mut Page) {
    page.table(
        &format!(
            "Solving {} minimal puzzles in each layout, one thread, sharing a core with bare lines",
            sudoku_layouts::PUZZLES
        ),
        &["Layout", "CPU time", "Against bare lines"],
    );
    let solve = |file: &String| backtrail(&format!("sudoku solve {file} -j1"));
    for (name, file) in layouts {
        let times = timing::together(&[solve(file), solve(&layouts[0].1)]);
        page.row(&[name, &seconds(times[0]), &ratio(Some(times[0]), Some(times[1]))]);
    }
}
