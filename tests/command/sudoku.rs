//! `backtrail sudoku`.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::{feed, run, spawn};

const UNIQUE: &str = "1.....2..3.....4";
const SOLUTION: &str = "1243342143122134";
const EMPTY: &str = "................";
const LEAST: &str = "1234341221434321";
const CLASH: &str = "11..............";

#[test]
fn the_sample_file_is_solved_and_verifies() {
    let ran = run("sudoku solve samples/puzzles.txt --format csv");
    ran.says("12 puzzles").says("12 unique, 0 multiple");
    feed("sudoku verify", ran.out).is(0, &"correct\n".repeat(12));
}

#[test]
fn each_puzzle_gets_one_line_and_the_worst_sets_the_exit_code() {
    let input = format!("{UNIQUE}\n{EMPTY}\n{CLASH}\n");
    feed("sudoku solve", &*input)
        .is(1, &format!("{SOLUTION}\n{LEAST}\nnone\n"))
        .says("stdin:3: r1c1 and r1c2 clash")
        .says("1 multiple");
    feed("sudoku check -", &*input).is(1, "unique\nmultiple\nnone\n");
    feed("sudoku count", &*input).is(0, "1\n288\n0\n");
    feed("sudoku count --limit 10", &*input).is(0, "1\n>=10\n0\n");
    feed("sudoku rate", &*input).is(1, "singles\nmultiple\nnone\n");
    feed("sudoku count --variant x", EMPTY).is(0, "48\n");
    feed("sudoku check", format!("{input}123\n{UNIQUE}"))
        .is(2, "unique\nmultiple\nnone\ninvalid\nunique\n")
        .says("stdin:4: the puzzle has 3 cells");
    assert_eq!(feed("sudoku check -q", UNIQUE).err, "");
}

#[test]
fn a_puzzle_that_times_out_does_not_end_the_batch() {
    let input = format!("{}\n{}\n", ".".repeat(81), "1".repeat(81));
    feed("sudoku count --puzzle-timeout 1s", input).is(3, "timeout\n0\n");
}

#[test]
fn unreadable_inputs_are_named_and_the_rest_is_done() {
    feed("sudoku check no-such-file src -", UNIQUE)
        .is(2, "unique\n")
        .says("no-such-file: cannot open")
        .says("it is a folder");
    feed("sudoku check", [0x7f, b'E', b'L', b'F', 2, 1, 1, 0, 0, 0]).is(2, "").says("binary");
    feed("sudoku check", "").is(2, "").says("no puzzle");
    feed("sudoku check", [0x1f, 0x8b, 8, 0]).is(2, "").says("cannot read");
    feed("sudoku check", format!("{UNIQUE}\n{}\n{UNIQUE}\n", "1".repeat(50 << 20)))
        .is(2, "unique\ninvalid\nunique\n")
        .says("stdin:2: the line is longer");
}

#[test]
fn csv_keeps_the_other_columns_as_text() {
    let input = format!("name;puzzle;solution\n=1+1;{UNIQUE};\n\"a,\"\"b\";{CLASH};-2\n");
    let expected = format!(
        "name,puzzle,input_solution,solution,status,effort\n'=1+1,{UNIQUE},,{SOLUTION},unique,0\n\"a,\"\"b\",{CLASH},-2,,none,0\n"
    );
    feed("sudoku solve --format csv --effort", input).is(1, &expected);
}

#[test]
fn json_has_one_object_a_puzzle() {
    let lines = feed("sudoku count --json --limit 5", format!("{UNIQUE}\n{EMPTY}\n12\n")).json();
    assert_eq!(
        lines[0],
        json!({ "status": "unique", "complete": true, "file": "stdin", "line": 1, "puzzle": UNIQUE, "count": "1" })
    );
    assert_eq!((&lines[1]["complete"], &lines[2]["status"]), (&json!(false), &json!("invalid")));
}

#[test]
fn verify_names_what_is_wrong() {
    let input =
        format!("quizzes,solutions\n{UNIQUE},{SOLUTION}\n{UNIQUE},{LEAST}\n{EMPTY},1234341221434312\n");
    feed("sudoku verify", input)
        .is(4, "correct\nwrong\nwrong\n")
        .says("stdin:3: the solution is wrong: r2c3 differs")
        .says("clash");
    feed("sudoku verify", UNIQUE).is(2, "invalid\n").says("no solution beside");
}

#[test]
fn all_lists_one_puzzles_solutions() {
    let ran = feed("sudoku solve --all", EMPTY);
    assert_eq!(ran.out.lines().collect::<std::collections::HashSet<_>>().len(), 288);
    feed("sudoku solve --all", format!("{EMPTY}\n{EMPTY}\n")).is(2, "").says("one puzzle");
}

#[test]
fn a_program_that_waits_for_its_answer_gets_it() {
    let line = run("sudoku generate 1").out;
    let rows: Vec<&str> = (0..9).map(|row| &line[9 * row..9 * row + 9]).collect();
    let lists: Vec<Vec<u32>> =
        rows.iter().map(|row| row.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect()).collect();
    for (head, record) in [
        ("", line.clone()),
        ("", rows.join("\n") + "\n"),
        ("id,puzzle\n", format!("1,{line}")),
        ("", format!("{lists:?}\n")),
    ] {
        // The timeout only turns a deadlock into a failure.
        let mut child = spawn("sudoku check --timeout 60s");
        let (mut stdin, mut answers) = (child.take_stdin(), BufReader::new(child.take_stdout()).lines());
        stdin.write_all(head.as_bytes()).unwrap();
        for _ in 0..3 {
            stdin.write_all(record.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), "unique");
        }
        drop(stdin);
        assert_eq!(child.finish().code, 0);
    }
}

#[test]
fn a_program_that_sends_a_damaged_puzzle_hears_so() {
    let mut child = spawn("sudoku check --timeout 60s");
    let mut stdin = child.take_stdin();
    writeln!(stdin, "{}", ".".repeat(80)).unwrap();
    assert_eq!(BufReader::new(child.take_stdout()).lines().next().unwrap().unwrap(), "invalid");
    drop(stdin);
    assert_eq!(child.finish().code, 2);
}

#[test]
fn generated_puzzles_read_back_as_unique() {
    for flags in [
        "--format grid --box 3x2",
        "--format csv --symmetry rotate180",
        "--json --clues 30",
        "--size 16 --clues 150 --symbols hex",
        "--solved",
    ] {
        feed("sudoku check", run(&format!("sudoku generate 3 {flags}")).out).is(0, &"unique\n".repeat(3));
    }
    run("sudoku generate 1 --clues 16").is(2, "").says("17");
}

#[test]
fn verify_asks_which_of_two_columns_is_the_solution() {
    let csv = format!("puzzle,prediction,solution\n{UNIQUE},{LEAST},{SOLUTION}\n");
    let json = json!({ "solution": SOLUTION, "prediction": LEAST, "puzzle": UNIQUE }).to_string();
    for input in [csv, json] {
        feed("sudoku verify", &*input).is(2, "").says("--solution-column");
        feed("sudoku verify --solution-column prediction", &*input)
            .is(4, "wrong\n")
            .says("solutions in `prediction`");
        feed("sudoku verify --solution-column solution", &*input).is(0, "correct\n");
        feed("sudoku solve", &*input).is(0, &format!("{SOLUTION}\n")).says("puzzles in `puzzle`");
        feed("sudoku solve --column prediction", &*input).is(0, &format!("{LEAST}\n"));
    }
    feed("sudoku verify", format!("{UNIQUE} {LEAST} {SOLUTION}\n"))
        .is(2, "invalid\n")
        .says("--solution-column");
}

#[test]
fn a_capped_count_is_only_a_lower_bound() {
    let object = &feed("sudoku count --json --limit 5", EMPTY).json()[0];
    assert_eq!((object.get("count"), &object["at_least"]), (None, &json!("5")));
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let files: [(&[u8], &str); 8] = [
        (b"PK\x03\x04....xl/workbook.xml", "save it as CSV"),
        (b"PK\x03\x04....puzzles.csv", "unzip -p"),
        (b"\xfd7zXZ\0", "xz -dc"),
        (b"BZh91AY&SY", "bzip2 -dc"),
        (b"\x28\xb5\x2f\xfd\x04", "zstd -dc"),
        (b"PAR1\x15\x04", "read_parquet"),
        (b"\x93NUMPY\x01", "numpy.load"),
        (b"quizzes;solutions\n1,09050E+79;6,13946E+80\n", "spreadsheet"),
    ];
    for (bytes, remedy) in files {
        assert_eq!(feed("sudoku solve", bytes).says(remedy).code, 2);
    }
}

#[test]
fn an_encoding_other_than_unicode_is_named_and_never_guessed() {
    let input = [b"name;puzzle\nL\x92\x9cuvre de l\x92\xe9t\xe9;", UNIQUE.as_bytes(), b"\n"].concat();
    let output = |name: &str| format!("name,puzzle,status\n{name},{UNIQUE},unique\n");
    assert_eq!(feed("sudoku check --format csv", &*input).says("stdin:2:").says("--encoding").code, 2);
    feed("sudoku check --format csv --encoding windows-1252", &*input)
        .is(0, &output("L\u{2019}\u{153}uvre de l\u{2019}\u{e9}t\u{e9}"));
    feed("sudoku check --format csv --encoding windows-1250", &*input)
        .is(0, &output("L\u{2019}\u{15b}uvre de l\u{2019}\u{e9}t\u{e9}"));
    feed("sudoku check --format csv --encoding utf-8", &*input).says("stdin:2:").says("--encoding");
}

#[test]
fn verify_notices_a_second_solution_that_starts_late() {
    let csv = |guess: &str| format!("{UNIQUE},{guess},{SOLUTION}\n");
    let json =
        |guess: &str| json!({ "puzzle": UNIQUE, "guess": guess, "solution": SOLUTION }).to_string() + "\n";
    for input in [
        format!("puzzle,guess,solution\n{}{}", csv("").repeat(300), csv(LEAST)),
        json("").repeat(300) + &json(LEAST),
    ] {
        feed("sudoku verify", input)
            .is(2, &("correct\n".repeat(300) + "invalid\n"))
            .says("--solution-column");
    }
}
