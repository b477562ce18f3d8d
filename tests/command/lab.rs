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

#[test]
fn a_file_is_never_written_in_another_format_than_its_name_says() {
    run("compare queens 5 --plot x.pdf").is(2, "").says("not PDF");
    run("compare queens 5 --plot x.PNG").is(2, "").says("not PNG");
    run("queens 5 --trace x.svg").is(2, "").says(".html or .jsonl");
    run("compare queens 5 --plot x.svg --plot-kind phase").is(2, "").says("needs a sweep");
    assert!(run("compare queens 5 --plot - --plot-kind depth").out.contains("Nodes by depth"));
}

#[test]
fn a_sweep_crosses_the_phase_transition() {
    let table = run("compare sat --random 30 --density 2..7:2.5").out;
    let shares = Vec::from_iter(
        table.lines().skip_while(|line| !line.starts_with("density")).skip(1).take(3).map(|line| {
            let words: Vec<&str> = line.split_whitespace().collect();
            (words[0], words[1])
        }),
    );
    assert!(shares[0] == ("2", "20/20") && shares[1].0 == "4.5" && shares[2] == ("7", "0/20"), "{table}");

    let rows = run("compare color --random 12 --density 0.1..0.3:0.1 -k 2,3 --instances 1 --json").json();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| format!("{} {}", row["density"], row["k"]))),
        ["0.1 2", "0.1 3", "0.2 2", "0.2 3", "0.3 2", "0.3 3"]
    );
    run("compare color --random 12 --density 0.1,0.2").is(2, "").says("add -k");
    run("compare sat --random 12 --density 0.1..0.5").is(2, "").says("0.1..0.5:0.05");
}

#[test]
fn learning_and_caching_are_strategies() {
    let nodes = |line: &str, input: &str| {
        let rows = feed(&format!("compare {line} --repeats 1 --json"), input).json();
        Vec::from_iter(rows.iter().map(|row| {
            (
                row["strategy"].as_str().unwrap().to_owned(),
                row["nodes"].as_str().unwrap().parse::<u64>().unwrap(),
            )
        }))
    };
    let counts = nodes("maze - --cache off,on", "S....\n.....\n.....\n.....\n....G\n");
    assert!(
        counts[0].0 == "cache-off" && counts[1].0 == "cache-on" && counts[1].1 * 10 < counts[0].1,
        "{counts:?}"
    );
    let searches = nodes("sat --random 40 --instances 1 --order static,mrv --learn on,auto", "");
    assert_eq!(
        Vec::from_iter(searches.iter().map(|(name, _)| name.as_str())),
        ["static", "mrv", "learn-on", "learn-auto"]
    );
    run("compare queens 5 --learn on").is(2, "").says("--learn on has no effect");
}

#[test]
fn a_comparison_goes_on_from_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    let (file, line) = (
        folder.path().join("rows"),
        "compare queens 5..7 --order static,mrv --repeats 1 --resume rows --json",
    );
    let whole = run_in(&folder, line).out;
    assert_eq!(fs::read_to_string(&file).unwrap(), whole);

    // As if it had been killed while it wrote the fifth row.
    let kept: String = whole.split_inclusive('\n').take(4).collect();
    fs::write(&file, &whole[..kept.len() + 30]).unwrap();
    let resumed = run_in(&folder, line);
    assert!(resumed.says("4 runs came from rows").out.starts_with(&kept) && resumed.json().len() == 6);
    run_in(&folder, line).is(0, &resumed.out).says("6 runs came from");
    run_in(&folder, &format!("{line} --node-limit 5")).says("0 runs came from");

    fs::write(&file, "instance,size\n").unwrap();
    run_in(&folder, line).is(2, "").says("rows: line 1 is not a JSON row");
    assert_eq!(fs::read_to_string(&file).unwrap(), "instance,size\n");
}

#[test]
fn runs_that_hit_a_limit_are_not_ranked_or_passed_off_as_decided() {
    let table = run("compare sat --random 100 --density 4,4,4.5 --instances 3 --node-limit 1").out;
    assert!(table.contains("none finished"), "{table}");
    assert_eq!(table.matches("(3 undecided) 0/3").count(), 2, "{table}");
}

#[test]
fn a_sweep_resumes_from_the_rows_of_one_density() {
    let folder = tempfile::tempdir().unwrap();
    let line = "compare sat --random 20 --order mrv --instances 3 --repeats 1 --resume rows.json --density 4";
    assert_eq!(run_in(&folder, line).code, 0);
    run_in(&folder, &format!("{line},5")).says("3 runs came from");
}
