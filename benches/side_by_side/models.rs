//! Constraint models, against Gecode. Each solver is timed on its own FlatZinc, so flattening is not counted.

use crate::inputs;
use crate::page::{Page, ratio, seconds};
use crate::setup::Setup;
use crate::timing::{self, Job, backtrail, job};

const FOLDER: &str = "target/side_by_side/minizinc";

/// A model as FlatZinc for us and for Gecode, if MiniZinc is there to flatten it.
fn flatten(name: &str, model: &str) -> Option<[String; 2]> {
    let files = ["backtrail", "gecode"].map(|solver| {
        let file = format!("{FOLDER}/{}-{solver}.fzn", name.replace(['/', ' '], "-"));
        let flags = format!("-c --solver {FOLDER}/{solver}.msc --no-output-ozn --fzn {file}");
        timing::run(&job("minizinc", &format!("{flags} {model}"))).filter(|ran| ran.code == 0).map(|_| file)
    });
    let [ours, theirs] = files;
    Some([ours?, theirs?])
}

fn contenders([ours, theirs]: &[String; 2], flags: &str) -> [Job; 2] {
    [backtrail(&format!("fzn {flags} {ours}")), job("fzn-gecode", &format!("{flags} {theirs}"))]
}

fn statistic<'a>(output: &'a str, name: &str) -> &'a str {
    output.lines().find_map(|line| line.strip_prefix(&format!("%%%mzn-stat: {name}="))).unwrap_or("?")
}

/// Our answer in the words of `expected.tsv`, and our nodes.
fn answer(file: &str, kind: &str, flags: &str) -> (String, String) {
    let output = timing::run_ours(&format!("fzn -s {flags} {file}")).output;
    let answer = match kind {
        _ if output.contains("=====UNSATISFIABLE=====") => "UNSATISFIABLE",
        "satisfy" if output.contains("----------") => "SATISFIABLE",
        _ if !output.contains("==========") => "incomplete",
        "all" => statistic(&output, "solutions"),
        _ => statistic(&output, "objective"),
    };
    (answer.to_owned(), statistic(&output, "nodes").to_owned())
}

pub fn measure(setup: &Setup, page: &mut Page) {
    timing::run_ours(&format!("minizinc install --dir {FOLDER}"));
    timing::run(&job(setup.path("minizinc/gecode-baseline"), FOLDER));
    benchmark_suite(setup, page);

    page.duels("All solutions of the models in `benches/models`, printed, on one thread");
    for (name, model, size, count) in [
        ("12-Queens", "queens", 12, "14200"),
        ("Costas 10", "costas", 10, "2160"),
        ("Langford 11", "langford", 11, "35584"),
    ] {
        let Some(files) = flatten(name, &format!("-D n={size} benches/models/{model}.mzn")) else { continue };
        assert_eq!(answer(&files[0], "all", "-a").0, count, "{name}");
        page.duel(name, "Gecode", &[contenders(&files, "-a")]);
    }

    let chains =
        [("10,000 variables", 10_000), ("100,000 variables", 100_000), ("1,000,000 variables", 1_000_000)];
    page.single_runs(
        "From a file to the first node, with a constraint for each variable",
        &chains.map(|(name, length)| (name, format!("fzn {} --node-limit 1", inputs::chain(length)))),
    );
}

fn benchmark_suite(setup: &Setup, page: &mut Page) {
    let mut ratios = Vec::new();
    page.table(
        "The MiniZinc benchmarks, on one thread",
        &["Instance", "Answer", "Nodes", "Gecode's nodes", "Time", "Gecode's time", "Speed-up"],
    );
    for row in setup.table("minizinc/expected.tsv") {
        let [model, data] = [0, 1].map(|column| setup.minizinc_benchmarks.join(&row[column]));
        let Some(files) = flatten(&row[1], &format!("{} {}", model.display(), data.display())) else {
            continue;
        };
        let flags = if row[2] == "all" { "-a" } else { "" };
        let (answer, nodes) = answer(&files[0], &row[2], flags);
        assert_eq!(answer, row[3], "{}", row[1]);
        let times = page.race(&contenders(&files, flags));
        let (name, ours, theirs) = (format!("`{}`", row[1].trim_end_matches(".dzn")), times[0], times[1]);
        ratios.extend(ours.zip(theirs).map(|(ours, theirs)| theirs / ours));
        page.row(&[&name, &answer, &nodes, &row[4], &seconds(ours), &seconds(theirs), &ratio(theirs, ours)]);
    }
    ratios.sort_by(f64::total_cmp);
    let mean = (!ratios.is_empty())
        .then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp());
    let [mean, median, least] = [mean, ratios.get(ratios.len() / 2).copied(), ratios.first().copied()]
        .map(|figure| ratio(figure, Some(1.0)));
    page.table("Those speed-ups together", &["Instances", "Geometric mean", "Median", "Least"]);
    page.row(&[&ratios.len().to_string(), &mean, &median, &least]);
}
