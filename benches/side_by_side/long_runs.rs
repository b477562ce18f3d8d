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

fn error(estimate: f64, truth: f64) -> String {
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
        "`queens 19` in 64 shards, one thread each",
        &["Method", "Mean time", "Slowest, above the mean", "Most nodes, above the mean"],
    );
    for method in ["join", "search"] {
        let commands: Vec<String> =
            (0..64).map(|index| format!("queens 19 --method {method} -j1 --shard {index}/64")).collect();
        let times: Vec<f64> = page
            .race(&commands.iter().map(|command| backtrail(command)).collect::<Vec<_>>())
            .into_iter()
            .flatten()
            .collect();
        let nodes =
            |command: &String| json(&format!("{command} --stats"))["stats"]["nodes"].as_str()?.parse().ok();
        let nodes: Vec<f64> = commands.iter().filter_map(nodes).collect();
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let excess = |values: &[f64]| error(values.iter().copied().fold(0.0, f64::max), mean(values));
        page.row(&[method.to_owned(), seconds(mean(&times)), excess(&times), excess(&nodes)]);
    }

    page.table("The cost of `--checkpoint`, on all cores", &["Count", "Without", "With", "Difference"]);
    let file = scratch("checkpoint", "");
    for command in ["queens 19", "queens 20", "game mnk 3 4 3 --count"] {
        let script = |flags: &str| format!("rm -f {file}; {} {command} {flags}", backtrail("")[0]);
        let jobs = ["", &format!("--checkpoint {file}")]
            .map(|flags| vec!["sh".to_owned(), "-c".to_owned(), script(flags)]);
        let [Some(without), Some(with)] = page.race(&jobs)[..] else { panic!("{command} fails") };
        page.row(&[format!("`{command}`"), seconds(without), seconds(with), error(with, without)]);
    }
}

pub fn costs(setup: &Setup, page: &mut Page) {
    let known = setup.table("queens/counts.tsv");
    page.table(
        "`queens N --estimate`, sampling for 3 s up to N=24 and for 40 s beyond",
        &["N", "Solutions", "Against the known count", "Core hours", "95% interval"],
    );
    for size in 20..=28 {
        let estimate = json(&format!("queens {size} --estimate={}", if size <= 24 { 3 } else { 40 }));
        let [solutions, ..] = interval(&estimate["solutions"]);
        let [hours, low, high] = interval(&estimate["thread_seconds"]).map(|seconds| seconds / 3600.0);
        let truth = known.get(size - 1).and_then(|row| row[1].parse().ok());
        let round = |hours: f64| format!("{hours:.*}", (2.0 - hours.log10().floor()).max(0.0) as usize);
        page.row(&[
            size.to_string(),
            format!("{solutions:.3e}"),
            truth.map_or("unknown".to_owned(), |truth| error(solutions, truth)),
            round(hours),
            format!("{} to {}", round(low), round(high)),
        ]);
    }
}
