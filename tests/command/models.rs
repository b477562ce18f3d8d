//! `fzn`, `minizinc install` and `path --longest`.

use std::process::Command;

use crate::support::{feed, run_in};

const PAIR: &str = "var 1..3: x :: output_var; var 1..3: y :: var_is_introduced; constraint int_lt(x, y);\n";

/// Thirty pigeons in twenty-nine holes, stated so that nothing notices.
fn hopeless() -> String {
    let declared = (0..30).map(|pigeon| format!("var 1..29: p{pigeon};\n"));
    let apart =
        (0..30).flat_map(|one| (0..one).map(move |other| format!("constraint int_ne(p{one}, p{other});\n")));
    declared.chain(apart).collect::<String>() + "solve satisfy;"
}

#[test]
fn the_markers_say_how_far_the_search_went() {
    let (satisfy, maximise) = (
        format!("{PAIR}solve satisfy;"),
        format!("{PAIR}solve :: int_search([x], input_order, indomain_min, complete) maximize x;"),
    );
    feed("fzn", satisfy.clone()).is(0, "x = 1;\n----------\n");
    feed("fzn -a", satisfy.clone()).is(0, "x = 1;\n----------\nx = 2;\n----------\n==========\n");
    feed("fzn -a -n 1 -r 7 -f", satisfy.clone()).is(0, "x = 1;\n----------\n");
    feed("fzn --count -p 0", satisfy).is(0, "2\n");
    feed("fzn -p 2", maximise.clone()).is(0, "x = 2;\n----------\n==========\n");
    feed("fzn -i", maximise.clone()).is(0, "x = 1;\n----------\nx = 2;\n----------\n==========\n");
    feed("fzn -a", "var 1..1: x :: output_var; solve satisfy;").is(0, "x = 1;\n----------\n==========\n");
    feed("fzn", "var 1..3: x; constraint int_lt(x, x); solve minimize 4;").is(0, "=====UNSATISFIABLE=====\n");
    feed("fzn -t 50", hopeless()).is(0, "=====UNKNOWN=====\n").says("time limit");
    feed("fzn -a -n 2", "var int: x :: output_var; solve satisfy;")
        .is(0, "x = 0;\n----------\nx = 1;\n----------\n");
    feed("fzn --count", "var int: x; solve satisfy;").is(3, "").says("for `x`; give it bounds");
    feed("fzn", "var float: f; solve satisfy;").is(2, "").says("stdin:1");
    assert_eq!(feed("fzn --json", maximise.clone()).json()[0]["solution"]["x"], 2);
    let statistics = feed("fzn -s", maximise).out;
    assert!(statistics.contains("%%%mzn-stat: objective=2\n") && statistics.ends_with("%%%mzn-stat-end\n"));
}

#[test]
fn an_optimisation_gives_its_bound_and_can_stop_at_a_gap() {
    // The fewest holes for 29 pigeons, of which one hole is too few to notice.
    let pigeons = Vec::from_iter((0..29).map(|pigeon| format!("p{pigeon}")));
    let top = format!("constraint array_int_maximum(top, [{}]); solve minimize top;", pigeons.join(","));
    let model =
        format!("var 27..29: top :: output_var;\n{}", hopeless().replace("p29)", "0)").replace("(p29", "(0"));
    let model = model.replace("solve satisfy;", &top);
    feed("fzn --gap 10%", model.clone())
        .is(0, "top = 29;\n----------\n")
        .says("best 29, bound 27, gap 6.90%");
    let result = &feed("fzn --gap 0.1 --json", model.clone()).json()[0];
    assert!(result["status"] == "gap" && result["complete"] == false && result["bound"] == 27, "{result}");
    assert!(feed("fzn -s --gap 0.1", model).out.contains("objectiveBound=27\n"));
    assert!(!feed("fzn -s", format!("{PAIR}solve satisfy;")).out.contains("objective"));
    feed("fzn --gap 0.1", format!("{PAIR}solve satisfy;")).is(2, "").says("no objective");
    let open = "var int: x :: output_var; constraint int_le(x, 5); solve minimize x;";
    feed("fzn --gap 0.1", open).is(2, "").says("`x` has no usable bounds");
    let result = &feed("fzn --json", open).json()[0];
    assert!(result["status"] == "unbounded" && result.get("bound").is_none(), "{result}");
}

#[test]
fn a_conflict_is_named() {
    let model = r#"var 1..3: x; var bool: is_one; constraint int_eq_reif(x, 1, is_one);
        constraint int_le(x, 3) :: mzn_constraint_name("idle");
        constraint int_le(2, x) :: mzn_constraint_name("at least \"two\"");
        solve :: assume([is_one]) satisfy;"#;
    let names = "% these constraints conflict:\n%   \"at least \\\"two\\\"\"\n%   \"is_one\"\n";
    feed("fzn --conflict", model).is(0, &format!("=====UNSATISFIABLE=====\n{names}"));
    feed("fzn --conflict", format!("{PAIR}solve satisfy;"))
        .is(2, "")
        .says("no constraint of the file has a name");
}

#[test]
fn compare_takes_flatzinc() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pair.fzn"), format!("{PAIR}solve maximize x;")).unwrap();
    let ran = run_in(&folder, "compare fzn pair.fzn --order mrv,dom-wdeg --repeats 1");
    assert_eq!((ran.code, ran.out.matches("1/1").count()), (0, 4), "{}", ran.err);
}

#[test]
fn the_longest_path_is_found_or_said_to_be_unproved() {
    feed("path --from a --to d --longest", "a d\na b\nb d\nb c\nc d\n").is(0, "a -> b -> c -> d\n");
    for flag in ["--longest", "--shortest"] {
        feed(&format!("path {flag} --cycle"), "a b\n").is(2, "");
    }
    let petals = (0..40).flat_map(|one| (40..60).map(move |other| format!("v{one} v{other}\n")));
    let ran =
        feed("path --from v0 --to v1 --longest --node-limit 5000", petals.collect::<String>() + "v2 v3\n");
    assert!(ran.code == 3 && ran.out.starts_with("v0 -> "), "{}", ran.err);
    ran.says("not proved");
}

#[test]
#[ignore = "needs MiniZinc"]
fn minizinc_runs_our_solver() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "minizinc install --dir solvers").is(0, "");
    let minizinc = |arguments: &str| {
        let mut command = Command::new("minizinc");
        command.env("MZN_SOLVER_PATH", folder.path().join("solvers")).args(["--solver", "backtrail"]);
        let output = command.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let solutions =
        |output: String| output.ends_with("==========\n").then(|| output.matches("----------").count());
    assert_eq!(minizinc("tests/minizinc/schedule.mzn"), "end 9\n----------\n==========\n");
    assert_eq!(solutions(minizinc("-a -p 2 --non-unique -D n=8 benches/models/queens.mzn")), Some(92));
    assert_eq!(solutions(minizinc("-a -D n=7 benches/models/langford.mzn")), Some(52));
    assert_eq!(minizinc("-D n=6 benches/models/langford.mzn"), "=====UNSATISFIABLE=====\n");
    // With the standard library in place of ours, every global is decomposed.
    let decomposed =
        solutions(minizinc("-a -G std tests/minizinc/sets-as-booleans.mzn tests/minizinc/globals.mzn"));
    assert!(decomposed > Some(100));
    assert_eq!(solutions(minizinc("-a tests/minizinc/globals.mzn")), decomposed);
}

#[test]
#[ignore = "needs MiniZinc"]
fn the_usual_call_of_each_native_constraint_reaches_us_whole() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "minizinc install --dir solvers").is(0, "");
    let minizinc = |call: &str, arguments: &str| {
        let declared = "array[1..3] of var 0..3: x; array[1..3] of var 0..3: y; array[1..3] of var bool: p;";
        let declared = if call.contains("(o,") || call.contains("<>") {
            "array[1..3] of var opt 0..3: o; array[1..3] of var 0..2: y;"
        } else {
            declared
        };
        let text = format!("include \"globals.mzn\"; {declared} constraint {call};");
        std::fs::write(folder.path().join("call.mzn"), text).unwrap();
        let mut command = Command::new("minizinc");
        command.current_dir(&folder).env("MZN_SOLVER_PATH", "solvers").args(["--solver", "backtrail"]);
        let output = command.arg("call.mzn").args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{call}: {}", String::from_utf8_lossy(&output.stderr));
    };
    for (call, native) in [
        ("all_different(x)", "fzn_all_different_int"),
        ("all_different_except_0(x)", "fzn_alldifferent_except"),
        ("all_different_except(x, {1, 3})", "fzn_alldifferent_except"),
        ("bin_packing(3, x, [2, 2, 1])", "backtrail_bin_packing"),
        ("bin_packing_capa([3, 2], x, [2, 2, 1])", "backtrail_bin_packing"),
        ("bin_packing_load(y, x, [2, 2, 1])", "backtrail_bin_packing"),
        ("cumulative(o, y, [1, 2, 1], 2)", "fzn_cumulative"),
        ("diffn(x, y, [2, 1, 0], [1, 2, 2])", "fzn_diffn"),
        ("disjunctive(o, [2, 1, 1])", "fzn_cumulative"),
        ("disjunctive([o[1], <>, o[2]], y)", "fzn_cumulative"),
        ("disjunctive(o, y)", "fzn_cumulative"),
        ("disjunctive_strict(o, y)", "fzn_cumulative"),
        ("global_cardinality(x, [1, 3, 1], y)", "backtrail_cardinality"),
        ("subcircuit(x)", "backtrail_subcircuit"),
        ("value_precede(2, 1, x)", "fzn_value_precede_int"),
        ("circuit(x)", "backtrail_circuit"),
        ("cumulative(x, [2, 1, 2], [1, 2, 1], 2)", "fzn_cumulative"),
        ("disjunctive(x, [2, 1, 1])", "fzn_disjunctive"),
        ("disjunctive(x, y)", "fzn_disjunctive"),
        ("disjunctive_strict(x, y)", "fzn_disjunctive"),
        ("inverse(x, y)", "backtrail_inverse"),
        ("lex_less(x, y)", "fzn_lex_less_int"),
        ("lex_lesseq(x, y)", "fzn_lex_lesseq_int"),
        ("lex_less(p, reverse(p))", "fzn_lex_less_bool"),
        ("lex_lesseq(p, reverse(p))", "fzn_lex_lesseq_bool"),
        ("y[1] = max(x)", "array_int_maximum"),
        ("y[1] = min(x)", "array_int_minimum"),
        ("regular(x, 2, 2, [| 1, 2 | 1, 0 |], 1, 1..2)", "backtrail_regular"),
        ("regular(x, 2, 0..1, array2d(1..2, 0..1, [1, 2, 1, 0]), 1, 1..2)", "backtrail_regular"),
        ("table(x, [| 1, 2, 3 | 3, 0, 0 |])", "backtrail_table"),
        ("table(p, [| true, true, false | false, true, true |])", "backtrail_table"),
    ] {
        minizinc(call, "-c --fzn ours.fzn");
        let ours = std::fs::read_to_string(folder.path().join("ours.fzn")).unwrap();
        assert!(ours.contains(&format!("constraint {native}(")), "{call}:\n{ours}");
        // With the standard library in place of ours, it is decomposed.
        minizinc(call, "-c --fzn plain.fzn -G std");
        let counts = ["ours", "plain"].map(|name| run_in(&folder, &format!("fzn {name}.fzn --count")).out);
        assert!(counts[0] == counts[1] && counts[0].trim().parse::<u32>().unwrap() > 0, "{call}: {counts:?}");
    }
}

#[test]
fn a_time_limit_keeps_the_best_solution_though_propagation_creeps() {
    let text = "var bool: b :: output_var; var 0..1000000000000: x; var 0..3: even; var 0..5: odd;
        constraint int_mod(x, 4, even); constraint int_mod(x, 6, odd);
        constraint int_eq(even, 0); constraint int_eq_reif(odd, 1, b);
        solve :: bool_search([b], input_order, indomain_min, complete) maximize b;";
    for line in ["fzn -t 300", "fzn -t 300 -a"] {
        feed(line, text).is(0, "b = false;\n----------\n");
    }
}
