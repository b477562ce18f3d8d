//! SAT, colouring and large Sudokus: what learning gains, and how it compares with CaDiCaL.

use crate::encodings::{self, Graph, file_name};
use crate::inputs::scratch;
use crate::page::{NOT_MEASURED, Page, seconds};
use crate::setup::Setup;
use crate::timing::{self, Job, backtrail, job};

fn cadical(file: &str) -> Job {
    job("cadical", &format!("-q {file}"))
}

/// The paths of the files in a folder of the public data that end in this way, each with its known answer.
fn public_files(setup: &Setup, folder: &str, ending: &str) -> Vec<(String, String)> {
    let rows =
        setup.table(&format!("{folder}/expected.tsv")).into_iter().filter(|row| row[0].ends_with(ending));
    rows.map(|row| (setup.path(&format!("{folder}/{}", row[0])), row[1].clone())).collect()
}

pub fn against_cadical(setup: &Setup, page: &mut Page) {
    let formulas = [public_files(setup, "sat", ".cnf"), public_files(setup, "hard", ".cnf")].concat();
    for (file, answer) in &formulas {
        assert_eq!(
            timing::run_ours(&format!("sat {file} -j1")).first_line(),
            format!("s {answer}"),
            "{file}"
        );
    }
    let formulas = formulas.iter().map(|(file, _)| encodings::trimmed(file));
    let (random, others): (Vec<_>, Vec<_>) = formulas.partition(|file| file_name(file).starts_with('u'));
    let pairs: Vec<_> = (1..=100_000).map(|pair| vec![2 * pair - 1, 2 * pair]).collect();
    let pairs = scratch("pairs.cnf", &encodings::dimacs(200_000, &pairs));

    page.duels("Deciding against CaDiCaL, total times, one thread");
    let on_both = |file: &String| [backtrail(&format!("sat {file} -j1")), cadical(file)];
    for (name, files) in [
        (format!("{} random formulas of SATLIB", random.len()), random),
        (format!("{} other public formulas", others.len()), others),
        ("100,000 independent clauses of two literals".to_owned(), vec![pairs]),
    ] {
        page.duel(&name, "CaDiCaL", &Vec::from_iter(files.iter().map(on_both)));
    }
    let as_sudoku = |(file, _): &(String, String)| {
        let formula = encodings::sudoku(&std::fs::read_to_string(file).expect("the puzzle can be read"));
        let formula = scratch(&format!("{}.cnf", file_name(file)), &formula);
        [backtrail(&format!("sudoku solve {file} --any -j1")), cadical(&formula)]
    };
    let grids = Vec::from_iter(public_files(setup, "hard", ".txt").iter().map(as_sudoku));
    page.duel(&format!("{} Sudokus of 25x25 with 45% given, `--any`", grids.len()), "CaDiCaL", &grids);

    graphs(setup, page);
}

pub fn hard_files(setup: &Setup, page: &mut Page) {
    page.table(
        "Inputs that are hard for plain search, one thread, one run each",
        &["File", "Answer", "Time", "With `--learn off`"],
    );
    for (ending, command) in [(".col", "color"), (".cnf", "sat"), (".txt", "sudoku solve")] {
        for (file, answer) in public_files(setup, "hard", ending) {
            let learning = timing::run_ours(&format!("{command} {file} -j1"));
            assert!([0, 10].contains(&learning.code), "no solution for {file}");
            let plain = timing::run_ours(&format!("{command} {file} -j1 --learn off --timeout 2s"));
            let plain = if plain.hit_a_limit() { "over 2 s".to_owned() } else { seconds(plain.seconds) };
            page.row(&[&file_name(&file), &answer, &seconds(learning.seconds), &plain]);
        }
    }
}

/// Whether CaDiCaL, which is told the `optimum`, finds a colouring and refutes one colour fewer, in 2 s each.
fn cadical_proves(graph: &Graph, optimum: usize) -> bool {
    let clique = graph.greedy_clique();
    let answers = |k: usize, code: i32| {
        let file = scratch("colouring.cnf", &graph.colouring(k, &clique));
        timing::run(&job("timeout", &format!("2 cadical -q -n {file}"))).is_some_and(|ran| ran.code == code)
    };
    answers(optimum, 10) && (clique.len() == optimum || answers(optimum - 1, 20))
}

fn graphs(setup: &Setup, page: &mut Page) {
    page.table("Chromatic numbers of public graphs proved in 2 s, one thread", &["By", "Graphs", "Which"]);
    if timing::run(&job("cadical", "--version")).is_none() {
        return page.row(&["both", NOT_MEASURED, ""]);
    }
    let (mut both, mut ours_alone, mut theirs_alone, mut neither) = (vec![], vec![], vec![], vec![]);
    for (file, optimum) in
        [public_files(setup, "colouring", ".col"), public_files(setup, "hard", ".col")].concat()
    {
        let ours = timing::run_ours(&format!("color {file} -j1 --timeout 2s"));
        assert!(ours.hit_a_limit() || ours.first_line() == optimum, "wrong answer for {file}");
        let text = std::fs::read(&file).expect("the graph can be read");
        let graph = Graph::from_dimacs(&String::from_utf8_lossy(&text));
        let theirs = cadical_proves(&graph, optimum.parse().expect("an optimum is a number"));
        let names = match (!ours.hit_a_limit(), theirs) {
            (true, true) => &mut both,
            (true, false) => &mut ours_alone,
            (false, true) => &mut theirs_alone,
            (false, false) => &mut neither,
        };
        names.push(file_name(&file).replace(".col", ""));
    }
    page.row(&["both", &both.len().to_string(), ""]);
    for (who, names) in
        [("backtrail alone", ours_alone), ("CaDiCaL alone", theirs_alone), ("neither", neither)]
    {
        page.row(&[who, &names.len().to_string(), &names.join(", ")]);
    }
}
