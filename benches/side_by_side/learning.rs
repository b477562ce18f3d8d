//! The speed of the search that learns: against CaDiCaL, and against a release that could not learn.

use crate::encodings::{self, Graph, file_name};
use crate::page::{self, NOT_MEASURED, Page, ratio, seconds};
use crate::problems::pentominoes;
use crate::{Job, Setup, backtrail, job, rows, scratch};

/// CaDiCaL cannot even read a larger encoding in the time that it gets.
const MAX_CLAUSES: usize = 20_000_000;

fn cadical(file: &str) -> Job {
    job("cadical", &format!("-q {file}"))
}

pub fn against_cadical(setup: &Setup, page: &mut Page) {
    hard_files(setup, page);

    let on_both = |file: &String| [backtrail(&format!("sat {file} -j1")), cadical(file)];
    let as_sudoku = |file: &String| {
        let formula = encodings::sudoku(&std::fs::read_to_string(file).expect("the puzzle can be read"));
        let formula = scratch(&format!("{}.cnf", file_name(file)), &formula);
        [backtrail(&format!("sudoku solve {file} --any -j1")), cadical(&formula)]
    };
    let pairs: Vec<_> = (1..=100_000).map(|pair| vec![2 * pair - 1, 2 * pair]).collect();
    let pairs = scratch("pairs.cnf", &encodings::dimacs(200_000, &pairs));
    let satlib: Vec<String> = setup.set("satlib").iter().map(|file| encodings::trimmed(file)).collect();
    let families: [(&str, Vec<_>); 3] = [
        ("25x25 Sudokus with 45% given, `--any`", setup.set("sudoku").iter().map(as_sudoku).collect()),
        ("SATLIB's bmc, bf, ssa and planning formulas", satlib.iter().map(on_both).collect()),
        ("100,000 independent clauses of two literals", vec![on_both(&pairs)]),
    ];
    page.table("Total times, one thread", &["Family", "Files", "backtrail", "CaDiCaL", "Speed-up"]);
    for (name, jobs) in families {
        let [ours, theirs] = page.totals(&jobs);
        page.row(&[
            name.to_owned(),
            jobs.len().to_string(),
            seconds(ours),
            seconds(theirs),
            ratio(theirs, ours),
        ]);
    }

    graphs(setup, page);

    let random = |variables: usize| {
        let text = encodings::threshold_formula(variables, &mut fastrand::Rng::with_seed(0));
        scratch(&format!("{variables}-variables.cnf"), &text)
    };
    page.scaling(&[
        ("a random formula of 330 variables", format!("sat {}", random(330))),
        ("a proof for one of 250", format!("sat {} --proof /dev/null", random(250))),
        ("the same with `--any`", format!("sat {} --any --proof /dev/null", random(250))),
        ("the chromatic number of `queen9_9`", format!("color {}", setup.path("colouring/queen9_9.col"))),
    ]);
}

fn hard_files(setup: &Setup, page: &mut Page) {
    page.table(
        "Inputs that are hard for plain search, one thread",
        &["File", "Answer", "Time", "With `--learn off`"],
    );
    for row in setup.table("hard/expected.tsv") {
        let (command, expected) = match row[0].rsplit('.').next() {
            Some("col") => ("color", Some(row[1].clone())),
            Some("cnf") => ("sat", Some(format!("s {}", row[1]))),
            _ => ("sudoku solve", None),
        };
        let line = format!("{command} {} -j1", setup.path(&format!("hard/{}", row[0])));
        let (time, code, text) = page::run(&backtrail(&line)).expect("the job runs");
        assert!(
            expected.map_or(code == 0, |first| text.lines().next() == Some(&first)),
            "wrong answer for {}",
            row[0]
        );
        let (plain, code, _) =
            page::run(&backtrail(&format!("{line} --learn off --timeout 5s"))).expect("the job runs");
        let plain = if code == 3 { "over 5 s".to_owned() } else { seconds(plain) };
        page.row(&[row[0].clone(), row[1].clone(), seconds(time), plain]);
    }
}

/// Whether CaDiCaL, which is told the `optimum`, finds a colouring and refutes one colour fewer, in 2 s each.
fn cadical_proves(graph: &Graph, optimum: usize) -> bool {
    if graph.edges().count() * optimum > MAX_CLAUSES {
        return false;
    }
    let clique = graph.greedy_clique();
    let answers = |k: usize, code: i32| {
        let file = scratch("colouring.cnf", &graph.colouring(k, &clique));
        page::run(&job("timeout", &format!("2 cadical -q -n {file}"))).is_some_and(|ran| ran.1 == code)
    };
    answers(optimum, 10) && (clique.len() == optimum || answers(optimum - 1, 20))
}

fn graphs(setup: &Setup, page: &mut Page) {
    page.table("Chromatic numbers proved in 2 s, one thread", &["By", "Graphs", "Which"]);
    if page::run(&job("cadical", "--version")).is_none() {
        return page.row(&["both".to_owned(), NOT_MEASURED.to_owned(), String::new()]);
    }
    let mut names: [Vec<String>; 4] = Default::default();
    for row in rows(&setup.sets.join("graphs/expected.tsv")) {
        let file = setup.sets.join("graphs").join(&row[0]);
        let graph = Graph::from_dimacs(&String::from_utf8_lossy(
            &std::fs::read(&file).expect("the graph can be read"),
        ));
        let (_, code, text) = page::run(&backtrail(&format!("color {} -j1 --timeout 2s", file.display())))
            .expect("the job runs");
        assert!(code == 3 || text.lines().next() == Some(&row[1]), "wrong answer for {}", row[0]);
        let theirs = cadical_proves(&graph, row[1].parse().expect("an optimum is a number"));
        names[usize::from(code == 3) + 2 * usize::from(theirs)].push(row[0].replace(".col", ""));
    }
    let [ours, neither, both, theirs] = names;
    page.row(&["both".to_owned(), both.len().to_string(), String::new()]);
    for (who, names) in [("backtrail alone", ours), ("CaDiCaL alone", theirs), ("neither", neither)] {
        page.row(&[who.to_owned(), names.len().to_string(), names.join(", ")]);
    }
}

/// What plain search was already fast at.
pub fn against_release(setup: &Setup, page: &mut Page) {
    let graphs = |is_wanted: fn(&str) -> bool| {
        let rows = setup.table("colouring/expected.tsv").into_iter().filter(|row| is_wanted(&row[0]));
        rows.map(|row| format!("color {}", setup.path(&format!("colouring/{}", row[0])))).collect()
    };
    let formula = |name: String| format!("sat {}", setup.path(&format!("sat/{name}.cnf")));
    let random = |seed: u64| {
        let text = encodings::threshold_formula(250, &mut fastrand::Rng::with_seed(seed));
        format!("sat {}", scratch(&format!("random-{seed}.cnf"), &text))
    };
    let tilings = scratch("pentominoes", &pentominoes::problem(6, 10));
    let families: [(&str, Vec<String>); 7] = [
        ("the five `uuf175` formulas", (1..=5).map(|number| formula(format!("uuf175-0{number}"))).collect()),
        ("20 random formulas of 250 variables", (0..20).map(random).collect()),
        ("the parity formula `par16-1-c`", vec![formula("par16-1-c".to_owned())]),
        ("the public graphs but `queen9_9`", graphs(|name| name != "queen9_9.col")),
        (
            "`queens 14 --engine generic --order static`",
            vec!["queens 14 --engine generic --order static".to_owned()],
        ),
        ("`queens 13 --engine generic`", vec!["queens 13 --engine generic".to_owned()]),
        ("pentomino tilings of 6x10", vec![format!("cover {tilings} --count")]),
    ];
    page.table("Total times, one thread", &["Jobs", "Now", "Commit 017a3fd", "Speed-up"]);
    for (name, lines) in families {
        let on_both =
            |line: &String| [backtrail(&format!("{line} -j1")), job(&setup.released, &format!("{line} -j1"))];
        let [now, then] = page.totals(&lines.iter().map(on_both).collect::<Vec<_>>());
        page.row(&[name.to_owned(), seconds(now), seconds(then), ratio(then, now)]);
    }
}
