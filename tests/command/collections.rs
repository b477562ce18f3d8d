//! The tasks on collections of Sudokus, and the variants.

use std::fs;

use crate::support::{feed, run, run_in};

const SMALL: &str = "1.....2..3.....4";

/// A table of 120 puzzles, in which the last 60 are shuffled copies of the first.
fn table_with_copies() -> Vec<String> {
    let originals = run("sudoku generate 60").out;
    let copies = feed("sudoku shuffle", originals.clone()).out;
    let rows = originals
        .lines()
        .chain(copies.lines())
        .zip(0..)
        .map(|(puzzle, id)| format!("{id},{puzzle},\"a, b\"\n"));
    ["id,puzzle,note\n".to_owned()].into_iter().chain(rows).collect()
}

#[test]
fn dedupe_keeps_the_first_of_each_class_as_it_came() {
    let (folder, rows) = (tempfile::tempdir().unwrap(), table_with_copies());
    fs::write(folder.path().join("all.csv"), rows.concat()).unwrap();
    fs::write(folder.path().join("train.csv"), [&rows[..1], &rows[61..71]].concat().concat()).unwrap();
    run_in(&folder, "sudoku dedupe all.csv -j3").is(0, &rows[..61].concat()).says("60 kept, 60 duplicate");
    run_in(&folder, "sudoku dedupe all.csv --against train.csv")
        .is(0, &[&rows[..1], &rows[11..61]].concat().concat())
        .says("20 known");
    let report = run_in(&folder, "sudoku dedupe all.csv --against train.csv --report").out;
    assert_eq!(
        [0, 10, 70].map(|line| report.lines().nth(line).unwrap()),
        ["known train.csv:2", "kept", "duplicate all.csv:12"]
    );

    let shards: String = (0..3)
        .map(|shard| run_in(&folder, &format!("sudoku dedupe all.csv --shard {shard}/3")).out)
        .collect();
    assert_eq!(shards, rows[..61].concat());
    run_in(&folder, "sudoku dedupe all.csv --shard 1/3 --checkpoint saved -o part").is(0, "");
    assert_eq!(fs::read_to_string(folder.path().join("part")).unwrap(), rows[41..61].concat());
    run_in(&folder, "sudoku dedupe all.csv --shard 1/3 --checkpoint saved -o part --against train.csv")
        .is(2, "");

    let puzzle = rows[1].split(',').nth(1).unwrap();
    let line = format!("{{\"id\": 7, \"puzzle\": \"{puzzle}\"}}\n");
    feed("sudoku dedupe", line.repeat(2)).is(0, &line);
    fs::write(folder.path().join("one.jsonl"), &line).unwrap();
    fs::write(folder.path().join("one.txt"), puzzle).unwrap();
    assert_eq!(run_in(&folder, "sudoku dedupe one.jsonl one.txt").code, 2);
    feed("sudoku dedupe", format!("{SMALL}\n{}", feed("sudoku shuffle", SMALL).out))
        .is(0, &format!("{SMALL}\n"));
    feed("sudoku dedupe --variant x", SMALL).is(2, "").says("without diagonals");
}

#[test]
fn mixed_line_endings_do_not_change_what_dedupe_writes() {
    let puzzles = run("sudoku generate 50").out;
    let lines = puzzles.lines().zip(["\n", "\r\n"].iter().cycle());
    let mixed: String = lines.map(|(line, ending)| line.replace('.', "0") + ending).collect();
    feed("sudoku dedupe", mixed).is(0, &puzzles);
}

#[test]
fn shuffled_puzzles_keep_their_solutions_in_any_shard() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "sudoku generate 20 --format csv -o in.csv");
    let whole = run_in(&folder, "sudoku shuffle in.csv --copies 3 --seed 4").out;
    feed("sudoku verify", whole.clone()).is(0, &"correct\n".repeat(60));
    let shards = (0..2).map(|shard| {
        run_in(&folder, &format!("sudoku shuffle in.csv --copies 3 --seed 4 -j2 --shard {shard}/2")).out
    });
    assert_eq!(shards.collect::<String>(), whole);
}

#[test]
fn reasoning_is_written_as_sentences_and_as_data() {
    feed("sudoku explain --hint", SMALL)
        .is(0, "hidden-single: 2 has only one place left in box 1, so r1c2 is 2.\n");
    feed("sudoku rate --by technique", SMALL).is(0, "hidden-single 1.12\n");
    let steps = feed("sudoku explain --json", SMALL).json();
    assert_eq!(
        (steps.len(), &steps[0]["placement"]),
        (12, &serde_json::json!({ "cell": "r1c2", "digit": 2 }))
    );
    feed("sudoku check --minimal", format!("{SMALL}\n12....2..3.....4\n")).is(0, "minimal\nredundant\n");
    feed("sudoku candidates", "12343412........").is(0, "1 2 3 4 3 4 1 2 24 13 24 13 24 13 24 13\n");
    let minimal = feed("sudoku minimise", run("sudoku generate 5 --solved").out).out;
    feed("sudoku check --minimal", minimal).is(0, &"minimal\n".repeat(5));
}

#[test]
fn malformed_predictions_score_as_wrong() {
    let predictions = ["1243342143122134", "1243342143122143", "I cannot solve this", ""];
    let table = format!("puzzle,guess\n{}", predictions.map(|guess| format!("{SMALL},{guess}\n")).concat());
    let ran = feed("sudoku score --prediction-column guess", table.clone());
    assert!(
        ran.code == 0
            && ran.out.starts_with("correct 16/16\nwrong 14/16 r4c4 differs from the puzzle\nwrong 0/16 "),
        "{}",
        ran.out
    );
    ran.says("25.00% of puzzles (1/4), 46.87% of cells (30/64), 47.91% of blank cells (23/48)");
    let csv = feed("sudoku score --prediction-column 2 --format csv", table.clone()).out;
    assert!(csv.starts_with(&format!(
        "puzzle,guess,valid,right,cells_right,fault,status\n{SMALL},{},true,true,16,,correct\n",
        predictions[0]
    )));
    feed(
        "sudoku score --prediction-column guess",
        format!("puzzle,guess\n{SMALL},{0} {0}\n", predictions[0]),
    )
    .is(0, "wrong 0/16 it has more than one grid\n");
    feed("sudoku score --prediction-column other", table).is(2, "").says("--prediction-column");
}

#[test]
fn the_generator_takes_ranges_lists_and_shards() {
    let made = run("sudoku generate 40 --clues 26..30 --technique x-wing,xy-wing --rated --json").json();
    assert!(made.iter().all(|puzzle| (26..=30).contains(&puzzle["clues"].as_u64().unwrap())));
    assert!(made.iter().all(|puzzle| puzzle["technique"].as_str().unwrap().ends_with("wing")
        && puzzle["difficulty"] == "guessing"));
    let rated = feed("sudoku rate", run("sudoku generate 30 --difficulty easy,medium").out).out;
    assert!(rated.contains("singles") && rated.contains("locked") && !rated.contains("guessing"));
    let shards: String =
        (0..3).map(|shard| run(&format!("sudoku generate 10 --shard {shard}/3")).out).collect();
    assert_eq!(shards, run("sudoku generate 10").out);

    run("sudoku generate 300 --size 4 --solved").says("--distinct");
    let all: std::collections::HashSet<String> =
        run("sudoku generate 288 --size 4 --solved --distinct").out.lines().map(str::to_owned).collect();
    assert_eq!(all.len(), 288);
    assert_eq!(run("sudoku generate 289 --size 4 --solved --distinct").says("no more that differ").code, 2);

    let page = run("sudoku generate 7 --size 4 --format html").out;
    assert_eq!((page.matches("<svg").count(), page.matches("<h2>Solutions").count()), (14, 1));
}

#[test]
fn verification_and_checkpoints_know_a_variants_rules() {
    let killer = |sum: u8| {
        format!("variant 4x4\ngivens {SMALL}\ncage {sum} r1c2 r1c3\nsolution 1243 3421 4312 2134\n")
    };
    feed("sudoku verify", killer(6) + &killer(5)).is(4, "correct\nwrong\n").says("adds up to 6, not 5");
    feed("sudoku solve", killer(6) + &killer(5)).is(1, "1243342143122134\nnone\n");
    feed("sudoku count --variant anti-king", SMALL).is(0, "0\n");
    feed("sudoku rate", killer(6)).is(2, "invalid\n").says("variant's rules");
    run("sudoku check samples/variants.txt").is(0, &"unique\n".repeat(3));

    let folder = tempfile::tempdir().unwrap();
    for (sum, code) in [(6, 0), (6, 0), (5, 2)] {
        fs::write(folder.path().join("in.txt"), killer(sum)).unwrap();
        run_in(&folder, "sudoku check in.txt --checkpoint saved -o out").is(code, "");
    }
}

#[test]
fn any_puzzles_become_a_booklet_unless_one_lacks_a_single_solution() {
    let page = feed("sudoku print --rated", run("sudoku generate 7 --difficulty hard").out).out;
    assert!(page.contains("<b>No. 7</b>, hard (") && page.matches("<svg").count() == 14);
    assert!(page.find("No. 7") < page.find("Solutions"));
    let killer = feed(
        "sudoku print",
        format!("variant 4x4\ngivens {SMALL}\ncage 3 r1c1 r1c2\nthermometer r1c1 r2c1\n"),
    );
    for part in ["<b>No. 1</b>, killer, thermometers", "class=\"sum\"", "stroke-dasharray", "<polyline"] {
        assert!(killer.out.contains(part) && !page.contains(part), "{part}: {killer:?}");
    }
    killer.says("read as");
    feed("sudoku print --rated", "variant 4x4\ncage 3 r1c1 r1c2\n").is(2, "").says("--rated is for");
    feed("sudoku print", format!("{SMALL}\n{}\n", ".".repeat(16)))
        .is(2, "")
        .says("stdin:2: it has several solutions");
    feed("sudoku print --json", SMALL).is(2, "").says("HTML");
}

#[test]
fn searches_refuse_what_they_cannot_use() {
    let blank = ".".repeat(16);
    feed("sudoku search - --for hardest", format!("{SMALL}\n{blank}\n"))
        .is(2, "")
        .says("stdin:2: it does not have exactly one");
    feed("sudoku vicinity", format!("{SMALL}\n123\n")).is(2, "").says("stdin:2:");
    feed("sudoku vicinity --add 4", SMALL).is(2, "").says("--add must be at most 3");
    feed("sudoku vicinity --shard 0/2", SMALL).is(2, "").says("its own puzzles");
    feed("sudoku generate 1 --pattern -", format!("{SMALL}\n{SMALL}\n"))
        .is(2, "")
        .says("more than one pattern");
    run("sudoku search --for hardest --max-clues 20").is(2, "").says("--max-clues is for");
    run("sudoku generate 1 --minimal").is(2, "").says("--pattern");
    assert_eq!(run("sudoku search --for fewest-clues --max-clues 17 --node-limit 1000").code, 3);
}

#[test]
fn a_pattern_that_gives_up_keeps_its_puzzles_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pattern"), "x.....x..x.....x").unwrap();
    let written = |name: &str, flags: &str| {
        run_in(&folder, &format!("sudoku generate 50 --pattern pattern -o {name}{flags}"))
            .is(3, "")
            .says("there may be more");
        fs::read_to_string(folder.path().join(name)).unwrap()
    };
    let lines = written("a.txt", "");
    assert!(!lines.is_empty() && (0..2).all(|_| written("b.txt", " --checkpoint saved") == lines));
    assert_eq!(written("a.html", "").matches("<svg").count(), 2 * lines.lines().count());
    assert!(written("a.json", "").lines().last().unwrap().contains(r#""status":"gave-up","complete":false"#));
}
