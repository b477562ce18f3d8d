//! `compare`, `--tree` and `--trace`.

use std::fs;

use crate::support::{feed, run, run_in};

#[test]
fn compare_picks_strategies_for_every_problem() {
    let lines = [
        "queens 4..6",
        "magic 3",
        "sudoku samples/puzzles.txt",
        "color samples/australia.txt",
        "color --random 8,10 --instances 2",
        "sat --random 15 --count",
        "formula a|b&c",
    ];
    for line in lines {
        let ran = run(&format!("compare {line} --repeats 1"));
        assert!(ran.code == 0 && ran.out.contains("dom-wdeg") && ran.out.contains("best"), "{line}: {ran:?}");
    }
    for (line, input) in [("maze -", "S.\n.G\n"), ("path - --from a --to b", "a b\n"), ("cover -", "a\na\n")]
    {
        assert!(feed(&format!("compare {line}"), input).out.contains("3/3"), "{line}");
    }
}

#[test]
fn compare_crosses_its_lists_and_writes_a_row_for_each_run() {
    let rows = run("compare sudoku samples/puzzles.txt --instances 2 --order static,mrv --propagate none,hidden-singles --seeds 1..3 --repeats 1 --json").json();
    assert_eq!(rows.len(), 2 * 2 * 2 * 3);
    assert!(rows.iter().all(|row| row["answer"] == "1") && rows[3]["strategy"] == "mrv/hidden-singles");
    assert!(
        run("compare queens 20 --order static --node-limit 10 --repeats 1 --csv")
            .out
            .contains(",node-limit,false,,10,")
    );
}

#[test]
fn unsupported_combinations_name_what_is_supported() {
    run("compare sat --random 9 --propagate forward").is(2, "").says("units, look-ahead");
    run("compare queens 5 --propagate none").is(2, "").says("no levels");
    run("queens 8 --restarts luby").is(2, "").says("--first");
    feed("maze --order max-degree", "S.\n.G\n").is(2, "").says("static, mrv, dom-wdeg, random");
    run("queens 4 --tree tree.png").is(2, "").says(".svg or .dot");
    run("queens 4 --watch").is(2, "").says("terminal");
}

#[test]
fn hostile_names_stay_text_in_every_view() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("graph"), "</script><b>,\"a\"\"b\"\n=1+1,</script><b>\n=1+1,z\n").unwrap();
    for flags in ["--tree out.svg --trace out.html", "--tree out.dot"] {
        run_in(&folder, &format!("color graph -k 3 --count --propagate forward {flags}")).is(0, "24\n");
    }
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(text("out.svg").contains("&lt;/script&gt;&lt;b&gt;=1") && text("out.svg").contains("a&quot;b="));
    assert!(text("out.dot").contains(r#"[label="a\"b="#));
    assert!(!text("out.html").contains("<b>") && text("out.html").contains(r"\u003c/script>"));
}
