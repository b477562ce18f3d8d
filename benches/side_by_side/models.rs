//! Constraint models, against Gecode. Each solver is timed on its own FlatZinc, so flattening is not counted.

use std::fmt::Write;

use crate::page::{self, Page, ratio, seconds};
use crate::{Job, Setup, backtrail, job, scratch};

const FOLDER: &str = "target/side_by_side/minizinc";

/// A model as FlatZinc for us and for Gecode, if MiniZinc is there to flatten it.
fn flatten(name: &str, model: &str) -> Option<[String; 2]> {
    let files = ["backtrail", "gecode"].map(|solver| {
        let file = format!("{FOLDER}/{}-{solver}.fzn", name.replace(['/', ' '], "-"));
        let flags = format!("-c --solver {FOLDER}/{solver}.msc --no-output-ozn --fzn {file}");
        page::run(&job("minizinc", &format!("{flags} {model}")))
            .filter(|&(_, code, _)| code == 0)
            .map(|_| file)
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
    let (.., output) = page::run(&backtrail(&format!("fzn -s {flags} {file}"))).expect("the job runs");
    let answer = match kind {
        _ if output.contains("=====UNSATISFIABLE=====") => "UNSATISFIABLE",
        "satisfy" if output.contains("----------") => "SATISFIABLE",
        _ if !output.contains("==========") => "incomplete",
        "all" => statistic(&output, "solutions"),
        _ => statistic(&output, "objective"),
    };
    (answer.to_owned(), statistic(&output, "nodes").to_owned())
}

pub fn against_gecode(setup: &Setup, page: &mut Page) {
    page::run(&backtrail(&format!("minizinc install --dir {FOLDER}")));
    page::run(&job(setup.data.join("minizinc/gecode-baseline"), FOLDER));
    let (mut ratios, mut proofs) = (Vec::new(), Vec::new());
    page.table(
        "The MiniZinc benchmarks, on one thread",
        &["Instance", "Answer", "Nodes", "Gecode's nodes", "Time", "Gecode's time", "Speed-up"],
    );
    for row in setup.table("minizinc/expected.tsv") {
        let [model, data] =
            [0, 1].map(|column| setup.sets.join("minizinc").join(&row[column]).display().to_string());
        let Some(files) = flatten(&row[1], &format!("{model} {data}")) else { continue };
        let flags = if row[2] == "all" { "-a" } else { "" };
        let (answer, nodes) = answer(&files[0], &row[2], flags);
        assert_eq!(answer, row[3], "{}", row[1]);
        let times = page.race(&contenders(&files, flags));
        let name = format!("`{}`", row[1].trim_end_matches(".dzn"));
        if row[2].ends_with("imize") && times[0] > Some(0.5) {
            proofs.push((name.clone(), format!("fzn {}", files[0])));
        }
        ratios.extend(times[0].zip(times[1]).map(|(ours, theirs)| theirs / ours));
        page.row(&[
            name,
            answer,
            nodes,
            row[4].clone(),
            seconds(times[0]),
            seconds(times[1]),
            ratio(times[1], times[0]),
        ]);
    }
    ratios.sort_by(f64::total_cmp);
    let mean = (!ratios.is_empty())
        .then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp());
    page.table("Those speed-ups together", &["Geometric mean", "Median", "Least"]);
    page.row(
        &[mean, ratios.get(ratios.len() / 2).copied(), ratios.first().copied()]
            .map(|figure| ratio(figure, Some(1.0))),
    );

    let mut duels = Vec::new();
    for (name, model, size, count) in [
        ("12-Queens", "queens", 12, "14200"),
        ("Costas 10", "costas", 10, "2160"),
        ("Langford 11", "langford", 11, "35584"),
    ] {
        let Some(files) = flatten(name, &format!("-D n={size} benches/models/{model}.mzn")) else { continue };
        assert_eq!(answer(&files[0], "all", "-a").0, count, "{name}");
        let [ours, theirs] = contenders(&files, "-a");
        duels.push((name, ours, "Gecode", theirs));
    }
    page.duels("All solutions of the models in `benches/models`, printed, on one thread", &duels);
    page.scaling(&Vec::from_iter(proofs.iter().map(|(name, command)| (name.as_str(), command.clone()))));
    growth(page);
}

/// A chain of variables with one constraint for each, of several kinds.
fn chain(length: usize) -> String {
    let mut text: String =
        (0..length).map(|var| format!("var 0..{}: x{var};\n", [9, 500][var % 2])).collect();
    for x in 0..length {
        let (y, z) = ((x + 1) % length, (x + 2) % length);
        match x % 4 {
            0 => writeln!(text, "constraint int_ne(x{x},x{y});"),
            1 => writeln!(text, "constraint int_lin_le([2,3,-1],[x{x},x{y},x{z}],400);"),
            2 => writeln!(text, "constraint fzn_all_different_int([x{x},x{y},x{z}]);"),
            _ => writeln!(text, "constraint int_max(x{x},x{y},x{z});"),
        }
        .expect("a string takes any text");
    }
    scratch(&format!("chain-{length}.fzn"), &(text + "solve satisfy;\n"))
}

fn growth(page: &mut Page) {
    page.table("From a file to the first node", &["Variables, and constraints", "Time", "Peak memory"]);
    for length in [10_000, 100_000, 1_000_000] {
        let ours = backtrail(&format!("fzn {} --node-limit 1", chain(length)));
        let (_, memory, _) = page::memory(&format!("TIMED {}", ours.join(" ")));
        page.row(&[length.to_string(), seconds(page.race(&[ours])[0]), memory]);
    }
}
