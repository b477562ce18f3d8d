//! Limits and signals: a run stops soon, says so, and never cuts an answer.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use backtrail::Count;
use serde_json::json;

use crate::support::{Running, feed, run, run_in, spawn};

/// The first byte that a run writes, if it writes any.
fn first_byte(running: &mut Running) -> Option<char> {
    let mut first = [0];
    running.stdout().read_exact(&mut first).ok().map(|()| first[0].into())
}

/// The output of `line`, of which we read one byte, and the rest only after its time limit.
fn read_slowly(folder: &tempfile::TempDir, line: &str) -> String {
    // On a busy machine a short limit may pass before there is anything to write.
    let attempt = |millis: u64| {
        let mut running = Running::start(folder, &format!("{line} -q -j1 --timeout {millis}ms"));
        let first = first_byte(&mut running)?;
        sleep(Duration::from_millis(millis + 300));
        Some(first.to_string() + &running.finish().out)
    };
    [300, 1500, 8000, 40_000].into_iter().find_map(attempt).unwrap()
}

#[test]
fn a_count_cut_short_prints_no_count() {
    run("queens 21 --timeout 50ms").is(3, "").says("time limit");
    run("queens 21 --engine generic --node-limit 1000").is(3, "").says("node limit").says("at least");
    for line in ["queens 21", "queens 32 --method join", "queens 21 --shard 1/2"] {
        let ran = run(&format!("{line} --timeout 0.05 --json"));
        let [object] = &ran.json()[..] else { panic!("{ran:?}") };
        assert_eq!((ran.code, &object["status"], &object["complete"]), (3, &json!("timeout"), &json!(false)));
        assert!(object.get("count").is_none() && object["at_least"].is_string());
    }
}

#[test]
fn a_run_that_stops_while_reading_says_that_it_has_no_answer() {
    let status = r#"{"status":"timeout","complete":false"#;
    let cases = [
        ("sat", "s UNKNOWN\n".to_owned()),
        ("sat --count", String::new()),
        ("sat --json", format!("{status},\"solution\":null}}\n")),
        ("cover --count --json", format!("{status},\"at_least\":\"0\"}}\n")),
        ("color --format json", format!("{status},\"chromatic_number\":null,\"solution\":null}}\n")),
        ("sudoku solve --format json", format!("{status}}}\n")),
        ("sudoku solve", String::new()),
    ];
    let runs: Vec<Running> = cases.iter().map(|(line, _)| spawn(&format!("{line} --timeout 20ms"))).collect();
    for (running, (_, out)) in runs.into_iter().zip(&cases) {
        running.finish().is(3, out).says("time limit");
    }
}

#[test]
fn a_run_that_stops_while_reading_keeps_the_old_file_and_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("out"), "old\n").unwrap();
    Running::start(&folder, "sat --timeout 20ms -o out --tree tree.svg").finish().is(3, "");
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), "old\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    Running::start(&folder, "sat --timeout 20ms -o new").finish().is(3, "").says("s UNKNOWN");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_time_limit_never_cuts_an_answer() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("free"), "p cnf 20000 0\n").unwrap();
    fs::write(folder.path().join("puzzles"), run("sudoku generate 10").out.repeat(2000)).unwrap();
    fs::write(folder.path().join("freer"), "p cnf 300000 0\n").unwrap();
    let check = |line: &str, is_whole: fn(&str) -> bool| {
        let out = read_slowly(&folder, line);
        assert!(out.split_inclusive('\n').all(is_whole), "{line}: it ends in {:?}", out.lines().last());
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check("sat free --all", |model| model.ends_with("20000 0\n")));
        scope.spawn(|| check("sat free --json", |object| object.ends_with("}\n")));
        scope.spawn(|| check("sat freer --count", |count| count.len() == 90_310));
        scope.spawn(|| check("sudoku solve puzzles", |grid| grid.len() == 82));
        check("queens 14 --all", |board| board.ends_with('\n') && board.split(' ').count() == 14);
    });
}

/// Starts a count whose digits do not fit in a pipe, and waits until it is writing them.
#[cfg(unix)]
fn stuck_writing(folder: &tempfile::TempDir) -> (Running, String) {
    fs::write(folder.path().join("free"), "p cnf 300000 0\n").unwrap();
    let mut running = Running::start(folder, "sat free --count");
    first_byte(&mut running).unwrap();
    (running, Count::from(2).pow(300_000).to_string()[1..].to_owned() + "\n")
}

#[cfg(unix)]
#[test]
fn one_signal_lets_an_answer_finish() {
    let (running, rest) = stuck_writing(&tempfile::tempdir().unwrap());
    running.signal("TERM");
    sleep(Duration::from_millis(400));
    running.finish().is(0, &rest);
}

#[cfg(unix)]
#[test]
fn a_second_signal_cuts_an_answer() {
    let (mut running, _) = stuck_writing(&tempfile::tempdir().unwrap());
    crate::support::wait_until(|| {
        running.signal("TERM");
        sleep(Duration::from_millis(100));
        running.has_ended()
    });
    assert_eq!(running.finish().code, 3);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_code_3() {
    for name in crate::support::stopping_signals() {
        let mut running = spawn("queens 30 --all");
        let mut lines = BufReader::new(running.take_stdout()).lines();
        lines.next().unwrap().unwrap();
        running.signal(name);
        assert!(lines.all(|line| line.unwrap().split(' ').count() == 30));
        assert_eq!(running.finish().code, 3);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ignored_signal_stays_ignored() {
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' HUP INT; exec \"$0\" sudoku solve", env!("CARGO_BIN_EXE_backtrail")]);
    let mut running = Running::of(&mut command);
    let mut answers = BufReader::new(running.take_stdout()).lines();
    let mut questions = running.take_stdin();
    let mut ask = || {
        writeln!(questions, "1.....2..3.....4").unwrap();
        answers.next().unwrap().unwrap()
    };
    let solution = ask();
    running.signal("HUP");
    running.signal("INT");
    sleep(Duration::from_millis(300));
    assert_eq!(ask(), solution);
    running.signal("TERM");
    assert_eq!(running.finish().code, 3);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for line in ["queens 20 --all", "sudoku generate 1000000000"] {
        let mut running = spawn(line);
        BufReader::new(running.take_stdout()).lines().next().unwrap().unwrap();
        assert_eq!(running.finish().is(0, "").err, "");
    }
}

#[test]
fn an_estimate_gives_up_on_a_tree_that_is_too_deep_to_sample() {
    let ring: String = (0..100_000).map(|vertex| format!("{vertex} {}\n", (vertex + 1) % 100_000)).collect();
    // One probe would look at each vertex once for every vertex.
    let ran = feed("color -k 4 --estimate=10ms --json", ring);
    assert_eq!(
        (ran.code, &ran.json()[0]["seconds"]),
        (0, &json!({ "estimate": null, "low": 0.0, "high": null }))
    );
}

#[test]
fn a_stopped_job_saves_what_it_has() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "queens 16 --checkpoint saved --node-limit 2000000").is(3, "").says("go on");
    assert!(run_in(&folder, "merge saved --json").json()[0]["finished_units"].as_u64().unwrap() > 0);
}
