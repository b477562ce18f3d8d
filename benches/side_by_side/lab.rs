//! Formulas against the built-in orders, and reports from many saved runs.

use serde_json::json;

use crate::inputs::{self, scratch};
use crate::page::{Page, excess, mebibytes, seconds};
use crate::setup::Setup;
use crate::timing::{self, BINARY, Job};

const RESTATED: [(&str, &str); 3] =
    [("mrv", "min: size"), ("dom-wdeg", "min: size / (1 + wdeg)"), ("mrv-degree", "min: size; max: degree")];

pub fn measure(setup: &Setup, page: &mut Page) {
    page.table(
        "A formula against the order that it restates, sharing a core, for the same nodes",
        &["Job", "Order", "Formula", "Nodes", "Time", "The formula's time", "Difference"],
    );
    let jobs = [
        ("counting 13-Queens", "queens 13 --node-limit 20000000".to_owned()),
        (
            "checking hard Sudokus",
            format!("sudoku check {} --node-limit 500000", inputs::sudokus(setup, "top1465", 5000)),
        ),
        (
            "counting colourings of a grid",
            format!("color {} -k 3 --count --node-limit 3000000", inputs::grid_graph(12)),
        ),
        (
            "counting rulers, as a model",
            format!("fzn {} --count --node-limit 500000", unadvised(&inputs::golomb(9))),
        ),
    ];
    for ((name, command), (order, formula)) in jobs.iter().flat_map(|job| RESTATED.map(|pair| (job, pair))) {
        let job = |rule: &str| {
            [timing::backtrail(&format!("{command} -j1 --stats --order")), vec![rule.to_owned()]].concat()
        };
        let jobs = [job(order), job(formula)];
        let (work, times) = (jobs.each_ref().map(work), timing::together(&jobs));
        assert_eq!(work[0], work[1], "{name}, {order}");
        let [order, formula] = [order, formula].map(|rule| format!("`{rule}`"));
        page.row(&[
            name,
            &order,
            &formula,
            &work[0].0,
            &seconds(times[0]),
            &seconds(times[1]),
            &excess(times[1], times[0]),
        ]);
    }

    page.table(
        "All tables and plots as a page, from the saved runs of five optimisers",
        &["Runs", "Time", "Peak memory"],
    );
    for runs in [10_000, 100_000] {
        let (ran, memory) =
            timing::run_with_memory(&format!("compare --from {} --html - >/dev/null", saved_runs(runs)));
        page.row(&[&runs.to_string(), &seconds(ran.seconds), &mebibytes(memory)]);
    }
}

/// The nodes and the backtracks.
fn work(job: &Job) -> (String, String) {
    let ended = std::process::Command::new(BINARY).args(&job[1..]).output().expect("it runs");
    let text = String::from_utf8_lossy(&ended.stderr);
    let figure = |name: &str| {
        text.lines().find_map(|line| line.strip_prefix(name)).expect("it has statistics").trim().to_owned()
    };
    (figure("nodes "), figure("backtracks "))
}

/// A FlatZinc file without its search annotation, which `mrv` would follow.
fn unadvised(file: &str) -> String {
    let text = std::fs::read_to_string(file).expect("it has been written");
    scratch("unadvised.fzn", &format!("{}solve satisfy;", &text[..text.rfind("solve").expect("it is whole")]))
}

/// Each instance has one run of each strategy.
fn saved_runs(runs: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let row = |run: usize| {
        let time = 10_f64.powf(4.0 * rng.f64() - 2.5).min(10.0);
        let is_solved = time < 10.0;
        let steps = 0..if is_solved { 5 } else { 3 };
        let improvements =
            Vec::from_iter(steps.map(|step| json!([104 - step, time * f64::from(step + 1) / 6.0, step])));
        let row = json!({
            "instance": format!("family {}/{}", run / 500, run / 5), "size": run / 5, "strategy": format!("strategy {}", run % 5),
            "seed": "0", "repeat": 1, "status": if is_solved { "solved" } else { "timeout" }, "answer": is_solved.then_some("1"),
            "nodes": ((1e6 * time) as u64).to_string(), "backtracks": "9", "depth": 9,
            "seconds": time, "par2_seconds": if is_solved { time } else { 20.0 }, "sense": "minimise", "improvements": improvements,
        });
        format!("{row}\n")
    };
    scratch(&format!("runs-{runs}.jsonl"), &String::from_iter((0..runs).map(row)))
}
