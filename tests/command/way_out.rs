//! What reaches an `-o` file: only answers, in the format that its name promises, and all that it takes to read them back.

use std::fs;
use std::io::Read;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Running, feed, run, run_in};

const SMALL: &str = "1.....2..3.....4";
const SOLUTION: &str = "1243342143122134";

/// Pigeons in holes, of which it is best to use few. One solution comes at once, and no proof that it is the best.
fn pigeons(count: usize, goal: &str) -> String {
    let holes = count - usize::from(goal == "satisfy");
    let declared = (0..count).map(|pigeon| format!("var 1..{holes}: p{pigeon};\n"));
    let below = (0..count).map(|pigeon| format!("constraint int_le(p{pigeon}, most);\n"));
    let apart = (0..count)
        .flat_map(|one| (0..one).map(move |other| format!("constraint int_ne(p{one}, p{other});\n")));
    let model: String = declared.chain(below).chain(apart).collect();
    format!("var 1..{holes}: most :: output_var;\n{model}solve {goal};")
}

/// A folder with an input of each kind, none of which is answered without a search.
fn with_inputs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let pairs = |count| (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
    let files = [
        ("no.cnf", "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n".to_owned()),
        ("hopeless.fzn", pigeons(30, "satisfy")),
        (
            "endless.fzn",
            pigeons(30, ":: int_search([most], input_order, indomain_max, complete) minimize most"),
        ),
        ("clique", pairs(14).map(|(one, other)| format!("v{one} v{other}\n")).collect()),
        (
            "petals",
            (0..800).map(|edge| format!("v{} v{}\n", edge / 20, 40 + edge % 20)).collect::<String>()
                + "v2 v3\n",
        ),
        ("pair", "a b\n".to_owned()),
        ("maze", format!("S.......\n{}.......G\n", "........\n".repeat(6))),
        ("cover", "a b\na\nb\na b\n".to_owned()),
        ("small", format!("{SMALL}\n")),
        ("empty", ".".repeat(81) + "\n"),
        ("broken", format!("puzzle,name\n{}5,x\n", &SMALL[1..])),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn inflated(bytes: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::MultiGzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn a_run_without_an_answer_keeps_the_old_file_and_says_why_on_stderr() {
    let folder = with_inputs();
    run_in(&folder, "queens 9 --shard 0/2 --checkpoint half");
    let cases = [
        ("sat no.cnf --learn on --node-limit 0", "out", "s UNKNOWN"),
        ("sat no.cnf --learn on --node-limit 0", "out.json", "\"node-limit\""),
        ("fzn hopeless.fzn -t 50 -s", "out", "=====UNKNOWN====="),
        ("fzn hopeless.fzn -a --node-limit 9", "out.gz", "=====UNKNOWN====="),
        ("queens 21 --timeout 20ms", "out.jsonl", "\"at_least\""),
        ("queens 21 --timeout 20ms", "out.csv", "time limit"),
        ("queens 21 --node-limit 9 --checkpoint saved", "out.json", "\"finished_units\""),
        ("queens 26..28 --timeout 20ms", "out", "time limit"),
        ("queens 26..28 --timeout 20ms", "out.csv", "time limit"),
        ("queens 30 --all --node-limit 3", "out.csv", "node limit"),
        ("queens 30 --all --node-limit 3", "out.json", "\"node-limit\""),
        ("magic 5 --node-limit 3", "out.csv", "node limit"),
        ("color clique -k 13 --engine generic --node-limit 3", "out.csv", "node limit"),
        ("path clique --hamiltonian --count --cache off --node-limit 3", "out.json", "\"node-limit\""),
        ("maze maze --count --cache off --node-limit 1", "out.json", "\"node-limit\""),
        ("game mnk 5 5 4 --node-limit 3", "out.json", "\"node-limit\""),
        ("sudoku count empty --timeout 50ms", "out.json", "\"timeout\""),
        ("sudoku count empty --puzzle-timeout 20ms", "out.csv", "1 timeout"),
        ("sudoku solve empty --all --node-limit 3", "out.csv", "node limit"),
        ("sudoku solve broken", "out.csv", "1 invalid"),
        ("sudoku solve broken --checkpoint batch", "out.csv", "1 invalid"),
        ("sudoku generate 1 --clues 17 --timeout 50ms", "out.html", "time limit"),
        ("sudoku generate 1 --clues 17 --timeout 50ms", "out.json", "\"timeout\""),
        ("merge half", "out.json", "\"missing\""),
    ];
    for (line, name, status) in cases {
        fs::write(folder.path().join(name), "old\n").unwrap();
        let ran = run_in(&folder, &format!("{line} -o {name}"));
        assert_eq!((ran.says(status).out.as_str(), text(&folder, name).as_str()), ("", "old\n"), "{line}");
    }
}

#[test]
fn the_part_of_an_answer_that_was_found_replaces_the_old_file() {
    let folder = with_inputs();
    for (line, start) in [
        ("fzn endless.fzn --node-limit 5000", "most = 30;"),
        ("path petals --from v0 --to v1 --longest --node-limit 5000 --json", "{\"status\":\"node-limit\""),
        ("queens 12 --all --node-limit 5000 --json", "{\"status\":\"solution\""),
        ("sudoku count small empty --node-limit 5000", "1\n"),
        ("sat no.cnf", "s UNSATISFIABLE"),
    ] {
        fs::write(folder.path().join("out"), "old\n").unwrap();
        run_in(&folder, &format!("{line} -o out"));
        assert!(text(&folder, "out").starts_with(start), "{line}");
    }
    run_in(&folder, "queens 3 --all -o out").is(1, "");
    assert_eq!(text(&folder, "out"), "");
}

#[test]
fn the_name_picks_the_format_unless_a_flag_does() {
    let folder = with_inputs();
    let solved = format!("puzzle,note,solution,status\n{SMALL},,{SOLUTION},unique\n");
    let cases = [
        ("sudoku solve small", "a.CSV", solved.as_str()),
        ("sudoku solve small --format line", "a.csv", SOLUTION),
        ("sudoku solve small", "a.ndjson", "{\"status\":\"unique\""),
        ("sudoku generate 1 --size 4", "a.html", "<!DOCTYPE html>"),
        ("queens 8", "a.csv", "count\n92\n"),
        ("queens 8", "a.Json", "{\"status\":\"counted\""),
        ("queens 8", "a.log", "92\n"),
        ("queens 4..5", "a.csv", "n,count\n4,2\n5,10\n"),
        ("queens 4 --first", "a.csv", "row_1,row_2,row_3,row_4\n3,1,4,2\n"),
        ("queens 8 --estimate=50ms", "a.csv", "quantity,estimate,low,high\nsolutions,"),
        ("queens 8 --checkpoint saved", "a.csv", "count\n92\n"),
        ("merge saved", "b.csv", "count\n92\n"),
        ("magic 1", "a.csv", "r1c1\n1\n"),
        ("cover cover --count", "a.csv", "count\n2\n"),
        ("color pair", "a.csv", "vertex,colour\na,"),
        ("color pair -k 2 --all -j1", "a.csv", "solution,vertex,colour\n1,a,1\n1,b,2\n2,a,2\n2,b,1\n"),
        ("color pair", "a.gv", "// chromatic number 2\ngraph"),
        ("compare queens 4 --repeats 1", "a.csv", "instance,size,"),
        ("compare queens 4 --repeats 1", "a.html", "<!"),
        ("compare queens 4 --repeats 1", "a.md", "|"),
    ];
    for (line, name, start) in cases {
        run_in(&folder, &format!("{line} -o {name}")).is(0, "");
        assert!(text(&folder, name).starts_with(start), "{line}: {}", text(&folder, name));
        run_in(&folder, &format!("{line} -o {name}.GZ")).is(0, "");
        assert!(inflated(&fs::read(folder.path().join(format!("{name}.GZ"))).unwrap()).starts_with(start));
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused_with_the_way_to_get_it() {
    let folder = with_inputs();
    let before = fs::read_dir(&folder).unwrap().count();
    for (line, remedy) in [
        ("sudoku solve small -o a.parquet", "to_parquet(\"a.parquet\")"),
        ("sudoku solve small --format csv -o a.XLSX", "read_csv(\"a.csv\""),
        ("sudoku solve small -o a.html", "to_html"),
        ("queens 30 -o a.csv.xz", "`xz a.csv`"),
        ("queens 30 -o a.zip", "`zip a.zip a`"),
        ("sat no.cnf -o a.csv", ".txt or .jsonl"),
        ("sat no.cnf --proof a.drat.zst", "`zstd a.drat`"),
        ("color pair -o a.svg", "`dot -Tsvg a.dot -o a.svg`"),
        ("color pair -k 2 --count -o a.dot", "not DOT"),
        ("maze maze --draw a.png", "not PNG"),
        ("compare queens 4 --html a.pdf", "browser"),
        ("merge small -o a.yaml", "not YAML"),
    ] {
        run_in(&folder, line).is(2, "").says(remedy);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), before);
}

#[test]
fn gzipped_shards_join_and_a_gzipped_batch_resumes() {
    let folder = with_inputs();
    let bytes = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let line = "sudoku count small small empty small --limit 30000 -j1";
    let whole = run_in(&folder, &format!("{line} --format csv")).out;
    let shards = (0..5).flat_map(|shard| {
        run_in(&folder, &format!("{line} --shard {shard}/5 -o {{shard}}.csv.gz")).is(0, "");
        bytes(&format!("{shard}.csv.gz"))
    });
    assert_eq!(inflated(&shards.collect::<Vec<_>>()), whole);

    let line = format!("{line} --checkpoint saved -o all.csv.gz");
    run_in(&folder, &format!("{line} --node-limit 1000")).is(3, "");
    assert!(!folder.path().join("all.csv.gz").exists() && !bytes("all.csv.gz.partial").is_empty());
    for _ in 0..2 {
        run_in(&folder, &line).is(0, "");
        assert_eq!(inflated(&bytes("all.csv.gz")), whole);
        assert!(!folder.path().join("all.csv.gz.partial").exists());
    }
}

#[test]
fn a_run_that_began_in_plain_lines_never_ends_in_another_format() {
    let folder = with_inputs();
    let line = "sudoku count small empty --limit 30000 -j1 --checkpoint saved -o all.csv";
    run_in(&folder, &format!("{line} --format line --node-limit 1000")).is(3, "");
    run_in(&folder, line).is(0, "").says("plain lines");
    assert_eq!(text(&folder, "all.csv"), "1\n>=30000\n");

    let line = "sudoku check small small -o {shard}.csv --checkpoint {shard}.saved --shard";
    run_in(&folder, &format!("{line} 0/2 --format line")).is(0, "");
    for shard in ["0/2", "1/2"] {
        run_in(&folder, &format!("{line} {shard}")).is(2, "").says("add --format line");
    }
    fs::write(folder.path().join("0.gz"), "unique\n").unwrap();
    run_in(&folder, "sudoku check small small -o {shard}.gz --shard 1/2 --format line")
        .is(2, "")
        .says("not gzipped");
}

#[test]
fn a_csv_that_was_begun_without_rules_goes_on_without_them() {
    let (folder, fixtures) = (with_inputs(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    for name in ["v1-diagonals.checkpoint", "v1-diagonals.csv.partial"] {
        fs::copy(fixtures.join(name), folder.path().join(name)).unwrap();
    }
    let line = "sudoku count small empty --variant x --limit 300 --format csv";
    run_in(&folder, &format!("{line} --checkpoint v1-diagonals.checkpoint -o v1-diagonals.csv")).is(0, "");
    let rows = text(&folder, "v1-diagonals.csv");
    assert_eq!(rows.lines().map(|row| row.split(',').count()).collect::<Vec<_>>(), [4; 3]);
}

#[test]
fn a_puzzle_is_written_with_its_rules() {
    let variant = format!(
        "variant 4x4\ngivens {SMALL}\nregions aabb aabb ccdd ccdd\ncage 6 r1c2 r1c3\nthermo r1c1 r1c2\nvariant 4x4\ngivens {SMALL}\n"
    );
    let rules = "regions aabbaabbccddccdd; cage 6 r1c2 r1c3; thermometer r1c1 r1c2";
    feed("sudoku check --format csv", &*variant)
        .is(0, &format!("puzzle,note,status,rules\n{SMALL},,unique,\"{rules}\"\n{SMALL},,unique,\n"));
    for task in ["solve", "candidates"] {
        let objects = feed(&format!("sudoku {task} --json"), &*variant).json();
        assert_eq!((objects[0]["rules"].as_str(), objects[1].get("rules")), (Some(rules), None));
    }
    feed("sudoku count --variant x,anti-king --format csv", format!("id,puzzle\n7,{SMALL}\n"))
        .is(0, &format!("id,puzzle,count,status,rules\n7,{SMALL},0,none,\"anti-king; diagonals\"\n"));
    assert!(run("sudoku generate 1 --box 3x2 --format csv").out.ends_with(",\"boxes 3x2\"\n"));
    assert_eq!(run("sudoku generate 1 --size 4 --variant x --json").json()[0]["rules"], "diagonals");
    let drawn = run("sudoku generate 1 --box 3x2 --format grid").out;
    assert!(feed("sudoku check --format csv", &*drawn).out.ends_with("unique,boxes 3x2\n"));
    feed("sudoku minimise", drawn).is(2, "invalid\n").says("write CSV or JSON");

    let folder = with_inputs();
    fs::write(folder.path().join("variant"), variant).unwrap();
    assert_eq!(run_in(&folder, "sudoku check variant small --format csv").code, 0);
    assert_eq!(run_in(&folder, "sudoku check small variant --format csv").says("no column for them").code, 2);
}

#[test]
fn a_header_that_looks_like_a_comment_reads_back() {
    let once = feed("sudoku check --format csv", format!("\"#\",puzzle\n#7,{SMALL}\n")).out;
    feed("sudoku check --format csv", once)
        .is(0, &format!("\"#\",puzzle,input_status,status\n#7,{SMALL},unique,unique\n"));
}

#[test]
fn dedupe_keeps_json_records_whole_in_a_json_file() {
    let (folder, puzzle) = (with_inputs(), run("sudoku generate 1").out);
    let record = format!("{{\"id\": 7, \"puzzle\": \"{}\"}}\n", puzzle.trim());
    fs::write(folder.path().join("in.jsonl"), record.repeat(2)).unwrap();
    fs::write(folder.path().join("in.txt"), puzzle.repeat(2)).unwrap();
    run_in(&folder, "sudoku dedupe in.jsonl -o out.jsonl").is(0, "");
    assert_eq!(text(&folder, "out.jsonl"), record);
    run_in(&folder, "sudoku dedupe in.txt -o out.jsonl").is(0, "");
    assert!(text(&folder, "out.jsonl").starts_with("{\"status\":\"kept\""));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_a_search_that_has_nothing_to_write_for_hours() {
    let folder = with_inputs();
    for line in
        ["fzn endless.fzn -a", "fzn endless.fzn", "path petals --from v0 --to v1 --longest", "queens 26"]
    {
        let mut running = Running::start(&folder, &format!("{line} -j1 -q"));
        drop(running.take_stdout());
        assert_eq!(running.finish().is(0, "").err, "", "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_ends_an_optimisation_at_its_first_solution() {
    run_in(with_inputs(), "fzn endless.fzn -i -o /dev/full").is(2, "").says("cannot write /dev/full");
}

#[test]
fn a_flag_that_cannot_act_is_an_error() {
    for (line, words) in [
        ("queens 6 --first --limit 2", "--limit"),
        ("queens 6 --board", "nothing to draw"),
        ("queens 6 --tree-nodes 9", "--tree"),
        ("color samples/australia.txt -k 3 --count --format dot", "no graph to draw"),
        ("sudoku solve --all --effort", "--effort"),
        ("compare queens 5 -k 3", "-k has no effect"),
        ("compare queens 5 --order mrv --plot - --plot-kind scatter", "two strategies"),
    ] {
        run(line).is(2, "").says(words);
    }
    assert_eq!(run("compare queens 5 --plot - --plot-kind growth").says("two sizes").code, 2);
    feed("compare fzn - --count", "var int: x; solve satisfy;").is(2, "").says("no usable bounds");
}
