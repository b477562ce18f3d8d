//! Estimates, shards and checkpoints.

use serde_json::Value;

use crate::page::{self, Page, seconds};
use crate::{Setup, backtrail, scratch};

fn json(arguments: &str) -> Value {
    let (.., text) = page::run(&backtrail(&format!("{arguments} --json"))).expect("the job runs");
    serde_json::from_str(&text).expect("the output is JSON")
}

/// An estimate, and the ends of its interval.
fn interval(estimate: &Value) -> [f64; 3] {
    ["estimate", "low", "high"].map(|key| estimate[key].as_f64().unwrap_or(f64::INFINITY))
}

/// What a command with `--estimate` expects the count to cost.
pub fn thread_seconds(arguments: &str) -> f64 {
    interval(&json(arguments)["thread_seconds"])[0]
}

pub fn error(estimate: f64, truth: f64) -> String {
    format!("{:+.1}%", 100.0 * (estimate / truth - 1.0))
}

pub fn accuracy(_: &Setup, page: &mut Page) {
    page.table("`--estimate` against the real run, on all cores", &["Count", "Estimated", "Real", "Error"]);
    let commands = (17..=19)
        .flat_map(|size| ["join", "search"].map(|method| format!("queens {size} --method {method}")));
    for command in
        commands.chain(["queens 15 --engine generic".to_owned(), "game mnk 3 4 3 --count".to_owned()])
    {
        let [estimate, ..] = interval(&json(&format!("{command} --estimate"))["seconds"]);
        let (real, ..) = page::run(&backtrail(&command)).expect("the job runs");
        page.row(&[format!("`{command}`"), seconds(estimate), seconds(real), error(estimate, real)]);
    }

    page.table(
        "`queens 19` in 64 shards, all at once on one core",
        &["Method", "Mean CPU time", "Slowest, above the mean"],
    );
    for method in ["join", "search"] {
        let shard = |index| backtrail(&format!("queens 19 --method {method} -j1 --shard {index}/64"));
        let times = page::together(&(0..64).map(shard).collect::<Vec<_>>());
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        page.row(&[method.to_owned(), seconds(mean), error(times.into_iter().fold(0.0, f64::max), mean)]);
    }

    page.table(
        "The CPU time of a count, three ways at once on one core",
        &["Count", "Plain", "In units, with `--shard 0/1`", "With `--checkpoint`"],
    );
    for command in ["queens 19 --method join", "queens 18 --method search", "game mnk 3 4 3 --count"] {
        let flags =
            [String::new(), "--shard 0/1".to_owned(), format!("--checkpoint {}", scratch("checkpoint", ""))];
        let times = page::together(&flags.map(|flags| backtrail(&format!("{command} -j1 {flags}"))));
        page.row(&[
            format!("`{command}`"),
            seconds(times[0]),
            error(times[1], times[0]),
            error(times[2], times[0]),
        ]);
    }
}

pub fn costs(setup: &Setup, page: &mut Page) {
    let known = setup.table("queens/counts.tsv");
    page.table(
        "`queens N --estimate`, sampling on all cores for 40 s from N=23 to 28, and for 10 s otherwise",
        &["N", "Solutions", "Against the known count", "Time on one core", "95% interval"],
    );
    for size in 20..=32 {
        let estimate =
            json(&format!("queens {size} --estimate={}", if (23..=28).contains(&size) { 40 } else { 10 }));
        let [solutions, ..] = interval(&estimate["solutions"]);
        let [time, low, high] = interval(&estimate["thread_seconds"]).map(page::long_time);
        let truth = known.get(size - 1).and_then(|row| row[1].parse().ok());
        page.row(&[
            size.to_string(),
            format!("{solutions:.3e}"),
            truth.map_or("unknown".to_owned(), |truth| error(solutions, truth)),
            time,
            format!("{low} to {high}"),
        ]);
    }
}
