//! `compare` with formulas, folders, models, saved runs and other solvers.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ran, run_in, run_with};

const SATISFIABLE: &str = "p cnf 2 2\n1 2 0\n-1 0\n";
const OPTIMISING: &str = "var 1..9: x :: output_var; var 1..9: y :: output_var;
constraint int_lin_le([1, 1], [x, y], 8); solve maximize x;";

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    folder
}

/// The `last` argument may have spaces.
fn run_and(folder: &TempDir, line: &str, last: &str) -> Ran {
    run_with(folder.path(), &Vec::from_iter(line.split(' ').chain([last])), "")
}

fn column(ran: &Ran, key: &str) -> Vec<String> {
    ran.json().iter().map(|row| row[key].to_string().replace('"', "")).collect()
}

#[test]
fn formulas_go_wherever_orders_do() {
    let folder = folder_with(&[("maze", "S.\n.G\n")]);
    run_and(&folder, "queens 8 --first --order static --values", "max: value").is(0, "8 4 1 3 6 2 7 5\n");
    run_and(&folder, "queens 6 --seed 3 --order", "min: random").is(0, "4\n");
    run_and(&folder, "queens 6 --seed 3 --order", "min: depth").is(2, "").says("nothing is chosen at random");
    run_and(&folder, "queens 6 --order", "min: dom").is(2, "").says("no feature `dom`").says("size, least");
    run_and(&folder, "queens 6 --order", "size").is(2, "").says("dom-wdeg").says("or write a formula");
    run_and(&folder, "maze maze --order", "max: degree").is(2, "").says("no feature `degree`; it has size");
    let ran =
        run_and(&folder, "compare queens 6 --repeats 1 --json --order", "mrv, min:max(size,2);max:index");
    assert_eq!(column(&ran, "strategy"), ["mrv", "min: max(size, 2); max: index"]);
}

#[test]
fn a_checkpoint_knows_its_formula() {
    let (folder, line) = (folder_with(&[]), "magic 4 --count -j2 --checkpoint saved");
    assert_eq!(
        run_and(&folder, &format!("{line} --node-limit 8000 --order"), "min: size / (1 + wdeg) + depth").code,
        3
    );
    run_and(&folder, &format!("{line} --order"), "min: size / (2 + wdeg) + depth")
        .is(2, "")
        .says("(1 + wdeg)");
    run_and(&folder, &format!("{line} --order"), "min:size/(1+wdeg)+depth").is(0, "7040\n");
    assert!(run_in(&folder, "merge saved").out.starts_with("7040\n"));
}

#[test]
fn a_file_that_cannot_be_read_does_not_end_a_study() {
    let files = [
        ("set/a/1.cnf", SATISFIABLE),
        ("set/a/2.cnf", "p cnf 2 1\n1 x 0\n"),
        ("set/b/1.CNF", SATISFIABLE),
        ("set/README", "x"),
    ];
    let folder = folder_with(&files);
    let ran = run_in(&folder, "compare sat set --order mrv --repeats 1 --json");
    assert_eq!(
        (ran.says("set/a/2.cnf:2:").code, column(&ran, "instance")),
        (2, ["set/a/1.cnf", "set/b/1.CNF"].map(str::to_owned).to_vec())
    );
    run_in(&folder, "compare fzn set").is(2, "").says("has no file whose name ends in .fzn");
    run_in(&folder, "compare sat set -o set/a/1.cnf").is(2, "").says("an input");
}

#[test]
fn saved_runs_give_the_same_tables_and_plots() {
    let (folder, outputs) = (
        folder_with(&[("table.csv", "instance,size\n")]),
        "--rank-by nodes --table summary,pairs,instances --plot-kind profile",
    );
    let first = run_in(
        &folder,
        &format!("compare queens 5..8 --order static,mrv --resume runs --plot first.svg {outputs}"),
    );
    run_in(&folder, &format!("compare --from runs --plot again.svg {outputs}")).is(0, &first.out);
    assert!(first.out.contains("corrected p") && first.out.contains("queens 7"));
    assert_eq!(
        fs::read(folder.path().join("first.svg")).unwrap(),
        fs::read(folder.path().join("again.svg")).unwrap()
    );
    run_in(&folder, "compare --from runs --order mrv").is(2, "").says("makes no runs");
    run_in(&folder, "compare --from runs --csv --table pairs").is(2, "").says("--table has no effect");
    run_in(&folder, "compare --from runs -o runs").is(2, "").says("an input");
    run_in(&folder, "compare queens 5 --from runs").is(2, "").says("take no problem");
    run_in(&folder, "compare --from table.csv").is(2, "").says("table.csv: line 1 is not a JSON row");
}

/// Compares with a shell script, on a file whose name a shell would run.
#[cfg(unix)]
fn against(problem: &str, script: &str, limit: &str) -> (Ran, TempDir) {
    let text = if problem == "sat" { SATISFIABLE } else { OPTIMISING };
    let folder = folder_with(&[("$(touch${IFS}ran);", text), ("mock", script)]);
    let line = format!(
        "compare {problem} $(touch${{IFS}}ran); --order mrv --repeats 1 --timeout {limit} --json --against"
    );
    let ran = run_and(&folder, &line, "mock=sh mock");
    assert!(!folder.path().join("ran").exists());
    (ran, folder)
}

#[test]
#[cfg(unix)]
fn another_solvers_answers_are_checked() {
    for (problem, script, code, status, words) in [
        ("sat", r#"test -f "$1" && printf 'c hello\ns SATISFIABLE\nv -1\nv 2 0'"#, 0, "solved", ""),
        ("sat", "yes c | head -n 200000; echo s SATISFIABLE; echo v -1 2 0; sleep 9 &", 0, "solved", ""),
        ("sat", "echo s UNKNOWN", 0, "timeout", ""),
        (
            "sat",
            "echo s SATISFIABLE; echo v 1 2 0",
            4,
            "wrong",
            "mock is wrong: its model leaves a clause false",
        ),
        ("sat", "echo s UNSATISFIABLE", 4, "wrong", "denies that there is a solution"),
        ("sat", "echo out of memory >&2; kill -SEGV $$", 0, "failed", "out of memory"),
        (
            "fzn",
            r"printf 'x = 2;\ny = 1;\n----------\nx = 7;\ny = 1;\n----------\n==========\n'",
            0,
            "solved",
            "",
        ),
        (
            "fzn",
            r"printf 'x = 6;\ny = 1;\n----------\n==========\n'",
            4,
            "wrong",
            "calls 6 the optimum, but there is 7",
        ),
        ("fzn", r"printf 'x = 9;\ny = 1;\n----------\n'", 4, "wrong", "breaks a constraint"),
        ("fzn", r"printf 'x = 7;\n----------\n'", 0, "failed", "lacks the values of `y`"),
        ("fzn", "true", 0, "failed", "mock failed in 1 of its runs"),
    ] {
        let (ran, _) = against(problem, script, "60s");
        assert_eq!(
            (ran.says(words).code, column(&ran, "status")[1].as_str()),
            (code, status),
            "{script}: {}",
            ran.err
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_that_hangs_is_ended_with_its_children_and_keeps_its_best() {
    let script = r"setsid sleep 100 & echo $! >children; (sleep 100 & echo $! >>children)
        printf 'x = 2;\ny = 1;\n----------\n'; trap '' TERM; sleep 100";
    let (ran, folder) = against("fzn", script, "2s");
    assert_eq!([column(&ran, "status"), column(&ran, "objective")], [["solved", "timeout"], ["7", "2"]]);
    for child in fs::read_to_string(folder.path().join("children")).unwrap().lines() {
        crate::support::wait_until(|| {
            fs::read_to_string(format!("/proc/{child}/stat")).map_or(true, |stat| stat.contains(") Z"))
        });
    }
}

#[test]
fn what_another_solver_cannot_share_is_refused() {
    let folder = folder_with(&[("a.cnf", SATISFIABLE)]);
    let ours = format!("other='{}' sat", env!("CARGO_BIN_EXE_backtrail"));
    for (line, solver, cause) in [
        ("queens 5 --first", ours.as_str(), "for sat and fzn"),
        ("sat a.cnf --count", &ours, "drop --count"),
        ("sat a.cnf --node-limit 5", &ours, "give --timeout"),
        ("sat a.cnf --rank-by nodes", &ours, "nodes of another program"),
        ("sat a.cnf", "mrv=sh", "another name"),
        ("sat a.cnf", "other=no-such-solver", "no program no-such-solver"),
        ("sat a.cnf", "other=sh | tee", "no shell"),
    ] {
        run_and(&folder, &format!("compare {line} --against"), solver).is(2, "").says(cause);
    }
    let table =
        run_and(&folder, "compare sat --random 20 --instances 2 --repeats 1 --order mrv --against", &ours)
            .out;
    assert!(table.matches(" 2/2 ").count() == 2 && table.contains("includes starting a process"), "{table}");
}

const MODEL: &str = r#"include "parts.mzn"; int: n; array[1..2, 0..1] of var 1..n: start;
constraint apart(array1d(start)); solve minimize sum(start);"#;
const PARTS: &str =
    r#"include "alldifferent.mzn"; predicate apart(array[int] of var int: x) = alldifferent(x);"#;

#[test]
#[ignore = "needs MiniZinc, Gecode and CaDiCaL"]
fn models_are_flattened_and_real_solvers_agree() {
    let data = [("set/m/data/3.dzn", "n = 3;"), ("set/m/5.json", r#"{"n": 5}"#), ("set/m/bad.dzn", "n = ;")];
    let folder = folder_with(&[&[("set/m/m.mzn", MODEL), ("set/m/parts.mzn", PARTS)], &data[..]].concat());
    let ran =
        run_and(&folder, "compare fzn set --order mrv --repeats 1 --json --against", "gecode=fzn-gecode -a");
    assert_eq!(ran.says("set/m/m.mzn with bad.dzn: MiniZinc cannot flatten it").code, 2);
    assert_eq!(column(&ran, "instance")[1..3], ["set/m/m.mzn with 5.json", "set/m/m.mzn with data/3.dzn"]);
    assert_eq!(
        [column(&ran, "objective"), column(&ran, "answer")],
        [["10", "10", "null", "null"], ["1", "1", "0", "0"]]
    );
    let again =
        || run_in(&folder, "compare fzn set/m/m.mzn set/m/5.json --order mrv --repeats 1 --resume runs");
    assert_eq!([again().code, again().says("1 run came from").code], [0, 0]);

    let ran = run_and(
        &folder,
        "compare sat --random 50 --instances 8 --order mrv --repeats 1 --json --against",
        "cadical=cadical",
    );
    let answers = column(&ran, "answer");
    assert!(
        ran.code == 0
            && ["0", "1"].iter().all(|own| answers.contains(&(*own).to_owned()))
            && !ran.out.contains("false,\"answer"),
        "{ran:?}"
    );
}

#[test]
fn saved_runs_on_other_instances_of_one_name_are_not_paired() {
    let folder = folder_with(&[]);
    for flags in ["--density 3 --order mrv", "--density 7 --order static"] {
        assert_eq!(run_in(&folder, &format!("compare sat --random 20 {flags} --resume runs")).code, 0);
    }
    let ran = run_in(&folder, "compare --from runs");
    assert!(ran.code == 0 && ran.out.contains("ran every strategy: 10."), "{ran:?}");
}

#[test]
fn a_tree_has_the_names_of_the_model() {
    let text = "var 1..2: X_INTRODUCED_0_; var 1..2: X_INTRODUCED_1_;
        array [1..4] of var int: start :: output_array([2..3, 0..1]) = [7, X_INTRODUCED_0_, X_INTRODUCED_1_, 7]; solve satisfy;";
    let folder = folder_with(&[("a.fzn", text)]);
    run_in(&folder, "fzn a.fzn --count --tree tree.dot").is(0, "4\n");
    let tree = fs::read_to_string(folder.path().join("tree.dot")).unwrap();
    assert!(
        tree.contains("start[2,1] = 1") && tree.contains("start[3,0] = 2") && !tree.contains("INTRODUCED"),
        "{tree}"
    );
}
