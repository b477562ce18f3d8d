//! Proofs of the MiniZinc benchmarks against Chuffed, which also learns from its propagators.

use crate::minizinc::{self, Solver, geometric_mean};
use crate::page::{Page, ratio, seconds};
use crate::setup::Setup;

const SECONDS: f64 = 3.0;
/// Each search's name and flags.
const SEARCHES: [(&str, &str); 2] = [("free, with `-f`", "-f"), ("the model's own", "")];

/// An instance, our FlatZinc of it, and for each search, our time to a proof and Chuffed's.
struct Trial {
    name: String,
    file: String,
    times: [[Option<f64>; 2]; 2],
}

pub fn measure(setup: &Setup, page: &mut Page) {
    let solvers = [Solver::ours(), Solver::chuffed(setup)];
    let trials =
        Vec::from_iter(minizinc::families(setup).iter().filter_map(|family| trial(setup, &solvers, family)));

    page.table(
        &format!("Proofs within {SECONDS} s on one thread, of each family's instance with the shortest file"),
        &["Search", "Instances", "We prove", "Chuffed proves", "Both prove", "Mean speed-up on those"],
    );
    for (search, (name, _)) in SEARCHES.iter().enumerate() {
        let pairs = || trials.iter().map(|trial| trial.times[search]);
        let [ours, theirs] = [0, 1].map(|side| pairs().filter(|pair| pair[side].is_some()).count());
        let ratios = Vec::from_iter(pairs().filter_map(|[ours, theirs]| Some(theirs? / ours?)));
        let [all, ours, theirs, both] =
            [trials.len(), ours, theirs, ratios.len()].map(|count| count.to_string());
        page.row(&[name, &all, &ours, &theirs, &both, &ratio(geometric_mean(&ratios), Some(1.0))]);
    }

    page.table(
        "The instances that some of those searches prove, and some do not",
        &["Instance", "Free", "Chuffed, free", "Own", "Chuffed, own"],
    );
    for Trial { name, times, .. } in &trials {
        if (1..4).contains(&times.as_flattened().iter().flatten().count()) {
            let cells = times.as_flattened().iter().map(|time| time.map_or("open".to_owned(), seconds));
            let cells = Vec::from_iter([format!("`{name}`")].into_iter().chain(cells));
            page.row(&Vec::from_iter(cells.iter().map(String::as_str)));
        }
    }
    two_threads(&solvers[0], &trials, page);
}

fn trial(setup: &Setup, solvers: &[Solver; 2], family: &str) -> Option<Trial> {
    let instance = minizinc::instances(setup, family).into_iter().next()?;
    let files = [solvers[0].flatten(&instance)?, solvers[1].flatten(&instance)?];
    let verdicts =
        SEARCHES.map(|(_, flags)| [0, 1].map(|side| solvers[side].solve(flags, &files[side], SECONDS)));
    let answers =
        Vec::from_iter(verdicts.as_flattened().iter().filter_map(|verdict| verdict.answer.as_ref()));
    assert!(answers.windows(2).all(|pair| pair[0] == pair[1]), "{}: {answers:?}", instance.name);
    let times = verdicts.map(|pair| pair.map(|verdict| verdict.answer.map(|_| verdict.seconds)));
    eprintln!("{}: {times:.2?}", instance.name);
    let [file, _] = files;
    Some(Trial { name: instance.name, file, times })
}

fn two_threads(ours: &Solver, trials: &[Trial], page: &mut Page) {
    page.table(
        "Two threads, on our proofs that take over a second",
        &["Instance", "Search", "One thread", "Two", "Speed-up"],
    );
    let mut ratios = Vec::new();
    for Trial { name, file, times } in trials {
        for ((search, flags), _) in SEARCHES.iter().zip(times).filter(|(_, [time, _])| *time > Some(1.0)) {
            let times = page.race(&[1, 2].map(|threads| ours.job(&format!("-p {threads} {flags}"), file)));
            let (one, two) = (times[0], times[1]);
            ratios.extend(one.zip(two).map(|(one, two)| one / two));
            page.row(&[&format!("`{name}`"), search, &seconds(one), &seconds(two), &ratio(one, two)]);
        }
    }
    ratios.sort_by(f64::total_cmp);
    for (name, figure) in
        [("geometric mean", geometric_mean(&ratios)), ("median", ratios.get(ratios.len() / 2).copied())]
    {
        page.row(&[name, "", "", "", &ratio(figure, Some(1.0))]);
    }
}
