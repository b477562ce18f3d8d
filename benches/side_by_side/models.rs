//! Constraint models, against Gecode.

use crate::minizinc::{self, Instance, Solver, Verdict, geometric_mean};
use crate::page::{Page, ratio, seconds};
use crate::setup::Setup;
use crate::{inputs, stalls};

/// No instance here should come near this many seconds.
const PATIENCE: f64 = 120.0;
const SCHEDULING_FAMILIES: [&str; 13] = [
    "cyclic-rcpsp",
    "filters",
    "flexible-jobshop",
    "ghoulomb",
    "jobshop",
    "jobshop2",
    "mrcpsp",
    "mspsp",
    "openshop",
    "rcpsp",
    "rcpsp-max",
    "rectangle-packing",
    "smelt",
];
/// So many of each of those, the shortest first, are tried.
const SCHEDULES_A_FAMILY: usize = 20;

/// Ours, then Gecode.
type Pair = [Solver; 2];

fn flatten(solvers: &Pair, instance: &Instance) -> Option<[String; 2]> {
    Some([solvers[0].flatten(instance)?, solvers[1].flatten(instance)?])
}

fn solutions(verdict: &Verdict) -> Option<&str> {
    verdict.is_exhaustive().then(|| verdict.statistic("solutions"))
}

pub fn measure(setup: &Setup, page: &mut Page) {
    let solvers = [Solver::ours(), Solver::gecode(setup)];
    benchmark_suite(setup, &solvers, page);
    small_schedules(setup, &solvers, page);

    page.duels("All solutions of the models in `benches/models`, printed, on one thread");
    for (name, model, size, count) in [
        ("12-Queens", "queens", 12, "14200"),
        ("Costas 10", "costas", 10, "2160"),
        ("Langford 11", "langford", 11, "35584"),
    ] {
        let arguments = format!("-D n={size} benches/models/{model}.mzn");
        let Some(files) = flatten(&solvers, &Instance { name: name.to_owned(), arguments }) else { continue };
        assert_eq!(solutions(&solvers[0].solve("-s -a", &files[0], PATIENCE)), Some(count), "{name}");
        page.duel(name, "Gecode", &[[0, 1].map(|side| solvers[side].job("-a", &files[side]))]);
    }

    let chains =
        [("10,000 variables", 10_000), ("100,000 variables", 100_000), ("1,000,000 variables", 1_000_000)];
    page.single_runs(
        "From a file to the first node, with a constraint for each variable",
        &chains.map(|(name, length)| (name, format!("fzn {} --node-limit 1", inputs::chain(length)))),
    );
    stalls::measure(page);
}

fn benchmark_suite(setup: &Setup, solvers: &Pair, page: &mut Page) {
    let mut ratios = Vec::new();
    page.table(
        "The MiniZinc benchmarks, on one thread",
        &["Instance", "Answer", "Nodes", "Gecode's nodes", "Time", "Gecode's time", "Speed-up"],
    );
    for row in setup.table("minizinc/expected.tsv") {
        let [model, data] = [0, 1].map(|column| setup.minizinc_benchmarks.join(&row[column]));
        let instance = Instance {
            name: row[1].trim_end_matches(".dzn").to_owned(),
            arguments: format!("{} {}", model.display(), data.display()),
        };
        let Some(files) = flatten(solvers, &instance) else { continue };
        let flags = if row[2] == "all" { "-a" } else { "" };
        let verdict = solvers[0].solve(&format!("-s {flags}"), &files[0], PATIENCE);
        let answer = if row[2] == "all" { solutions(&verdict) } else { verdict.answer.as_deref() };
        assert_eq!(answer, Some(&*row[3]), "{}", row[1]);
        let times = page.race(&[0, 1].map(|side| solvers[side].job(flags, &files[side])));
        let (name, ours, theirs) = (format!("`{}`", instance.name), times[0], times[1]);
        ratios.extend(ours.zip(theirs).map(|(ours, theirs)| theirs / ours));
        let nodes = verdict.statistic("nodes");
        page.row(&[&name, &row[3], nodes, &row[4], &seconds(ours), &seconds(theirs), &ratio(theirs, ours)]);
    }
    ratios.sort_by(f64::total_cmp);
    let [mean, median, least] =
        [geometric_mean(&ratios), ratios.get(ratios.len() / 2).copied(), ratios.first().copied()]
            .map(|figure| ratio(figure, Some(1.0)));
    page.table("Those speed-ups together", &["Instances", "Geometric mean", "Median", "Least"]);
    page.row(&[&ratios.len().to_string(), &mean, &median, &least]);
}

fn small_schedules(setup: &Setup, [ours, gecode]: &Pair, page: &mut Page) {
    page.table(
        &format!(
            "Of each family's {SCHEDULES_A_FAMILY} shortest schedules, those that Gecode proves in 0.1 s"
        ),
        &["Family", "Instances", "Proved in 1 s", "Longest time"],
    );
    for family in SCHEDULING_FAMILIES {
        let time = |instance: &Instance| {
            let expected = gecode.solve("", &gecode.flatten(instance)?, 0.1).answer?;
            let verdict = ours.solve("", &ours.flatten(instance)?, 10.0);
            assert!(verdict.answer.is_none_or(|answer| answer == expected), "{}", instance.name);
            Some(verdict.seconds)
        };
        let instances = minizinc::instances(setup, family);
        let times = Vec::from_iter(instances.iter().take(SCHEDULES_A_FAMILY).filter_map(time));
        let Some(longest) = times.iter().copied().reduce(f64::max) else { continue };
        let quick = times.iter().filter(|&&time| time <= 1.0).count();
        page.row(&[&format!("`{family}`"), &times.len().to_string(), &quick.to_string(), &seconds(longest)]);
    }
}
