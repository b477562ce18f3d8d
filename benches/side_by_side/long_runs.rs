//! Estimates, shards, checkpoints and threads.

use serde_json::Value;

use crate::inputs::{self, scratch};
use crate::page::{Page, excess, ratio, seconds};
use crate::setup::Setup;
use crate::timing::{self, BINARY, backtrail, shell};
use crate::{encodings, many_cores};

/// What `--estimate` says of a command after sampling for so many seconds.
pub fn estimate(command: &str, sampling: u32) -> Value {
    let output = timing::run_ours(&format!("{command} --estimate={sampling}s --json")).output;
    serde_json::from_str(&output).expect("the output is JSON")
}

/// One quantity of an estimate, and the ends of its interval.
pub fn interval(quantity: &Value) -> [f64; 3] {
    ["estimate", "low", "high"].map(|key| quantity[key].as_f64().unwrap_or(f64::INFINITY))
}

pub fn measure(setup: &Setup, page: &mut Page) {
    estimates(page);
    shards(page);
    checkpoints(page);
    threads(setup, page);
    many_cores::simulate(page);
}

fn estimates(page: &mut Page) {
    page.table("`--estimate` against the real run, one thread", &["Count", "Estimated", "Real", "Error"]);
    for command in [
        "queens 19",
        "queens 18 --method join",
        "queens 18 --method search",
        "queens 16 --engine generic",
        "game mnk 3 4 3 --count",
    ] {
        let [estimated, ..] = interval(&estimate(&format!("{command} -j1"), 1)["seconds"]);
        let real = timing::run_ours(&format!("{command} -j1")).seconds;
        page.row(&[&format!("`{command}`"), &seconds(estimated), &seconds(real), &excess(estimated, real)]);
    }
}

fn shards(page: &mut Page) {
    page.table("16 shards, all sharing a core", &["Count", "Mean CPU time", "Slowest, above the mean"]);
    for command in ["queens 19", "queens 18 --method search", "queens 16 --engine generic --order mrv"] {
        let shard = |index| backtrail(&format!("{command} -j1 --shard {index}/16"));
        let times = timing::together(&Vec::from_iter((0..16).map(shard)));
        let (mean, slowest) = (times.iter().sum::<f64>() / 16.0, times.iter().copied().fold(0.0, f64::max));
        page.row(&[&format!("`{command}`"), &seconds(mean), &excess(slowest, mean)]);
    }
}

fn checkpoints(page: &mut Page) {
    page.table("What saving costs, sharing a core", &["Count", "CPU time", "With `--checkpoint`"]);
    for command in ["queens 19".to_owned(), format!("maze {} --count --cache off", inputs::room(6))] {
        let flags = [String::new(), format!("--checkpoint {}", scratch("checkpoint", ""))];
        let times = timing::together(&flags.map(|flags| backtrail(&format!("{command} -j1 {flags}"))));
        let name = command.replace(&format!("{}/", inputs::FOLDER), "");
        page.row(&[&format!("`{name}`"), &seconds(times[0]), &excess(times[1], times[0])]);
    }
}

/// Two separate processes at once show how much the machine's two cores have to give.
fn threads(setup: &Setup, page: &mut Page) {
    let full = timing::run_ours("sudoku generate 1 --solved").output;
    let sparse: String =
        full.trim().char_indices().map(|(cell, digit)| if cell % 5 == 0 { digit } else { '.' }).collect();
    page.table(
        "Two threads against one",
        &["Job", "One thread", "Two threads", "Speed-up", "Two processes at once"],
    );
    for (name, command) in [
        ("`queens 18`", "queens 18".to_owned()),
        ("two units of `queens 27`", "queens 27 --shard 3/524288".to_owned()),
        ("a million easy Sudokus", format!("sudoku solve {}", inputs::sudokus(setup, "17-clue", 1_000_000))),
        (
            "100,000 hard Sudokus",
            format!("sudoku solve {}", inputs::sudokus(setup, "hardest-11plus", 100_000)),
        ),
        (
            "counting one sparse Sudoku",
            format!("sudoku count --limit 5000000 {}", scratch("sparse", &sparse)),
        ),
        (
            "a tree with all but one node under one root branch",
            format!("cover {} --count", inputs::lopsided_cover()),
        ),
        ("a sweep: the routes across a room of 12x12", format!("maze {} --count", inputs::room(12))),
        (
            "a count by parts: the models of `logistics.a`",
            format!("sat {} --count", setup.path("sat/logistics.a.cnf")),
        ),
        ("deciding a random formula of 330 variables", format!("sat {}", encodings::random_formula(330))),
        ("a proof for one of 250", format!("sat {} --proof /dev/null", encodings::random_formula(250))),
        ("the chromatic number of `queen9_9`", format!("color {}", setup.path("colouring/queen9_9.col"))),
        ("proving the shortest Golomb ruler of 10 marks", format!("fzn {}", inputs::golomb(10))),
    ] {
        let [one, two] = [1, 2].map(|threads| backtrail(&format!("{command} -j{threads}")));
        let pair = shell(&format!("{BINARY} {command} -j1 & {BINARY} {command} -j1; wait"));
        let times = page.race(&[one, two, pair]);
        let ceiling = ratio(times[0].map(|time| 2.0 * time), times[2]);
        page.row(&[name, &seconds(times[0]), &seconds(times[1]), &ratio(times[0], times[1]), &ceiling]);
    }
}
