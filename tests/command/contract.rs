//! What every subcommand promises: limits, signals, pipes and files.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{run, run_in, spawn};

#[test]
fn a_count_cut_short_prints_no_count() {
    run("queens 21 --timeout 50ms").is(3, "").says("at least");
    run("queens 21 --engine generic --node-limit 1000").is(3, "").says("node limit");
    let ran = run("queens 21 --timeout 0.05 --json");
    assert_eq!(
        (ran.code, &ran.json()[0]["status"], &ran.json()[0]["complete"]),
        (3, &json!("timeout"), &json!(false))
    );
    assert!(ran.json()[0].get("count").is_none());
}

#[test]
fn a_timeout_ends_a_run_that_is_waiting_for_input() {
    let mut child = spawn("sudoku solve --timeout 100ms");
    let _open_pipe = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_run_with_code_3() {
    for name in ["INT", "TERM"] {
        let mut child = spawn("queens 30 --all");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next().unwrap().unwrap();
        crate::support::signal(&child, name);
        assert!(lines.all(|line| line.unwrap().split(' ').count() == 30));
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for line in ["queens 20 --all", "sudoku generate 1000000000"] {
        let mut child = spawn(line);
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for line in ["queens 8", "queens 12 --all", "sudoku solve samples/puzzles.txt"] {
        run(&format!("{line} -o /dev/full")).is(2, "").says("cannot write /dev/full");
    }
}

#[test]
fn an_output_file_destroys_neither_an_input_nor_an_older_result() {
    let folder = tempfile::tempdir().unwrap();
    let text = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("in"), "1.....2..3.....4\nbroken 1\n").unwrap();
    run_in(&folder, "queens 8 -o out").is(0, "");
    run_in(&folder, "sudoku solve missing -o out").is(2, "").says("missing");
    run_in(&folder, "queens 21 --timeout 10ms -o out").is(3, "");
    assert_eq!(text("out"), "92\n");
    run_in(&folder, "sudoku check in -o ./in").is(2, "").says("also an input");
    run_in(&folder, "sudoku check in -o out").is(2, "");
    assert_eq!((text("in").lines().count(), text("out").as_str()), (2, "unique\ninvalid\n"));
    run_in(&folder, "queens 8 -o nowhere/out").is(2, "").says("no folder");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a draft was left behind");
}

#[test]
fn bad_usage_is_refused() {
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    run(&format!("queens 8 --isa {lacking}")).is(2, "").says("lacks");
    for flags in ["-j 0", "--limit 0", "--timeout soon", "--all --count", "--order best"] {
        run(&format!("queens 8 {flags}")).is(2, "").says("error");
    }
}

#[test]
fn statistics_go_to_stderr() {
    run("queens 8 --stats --order static -j 1").is(0, "92\n").says("nodes       2056\n");
}

#[test]
fn completions_name_the_subcommands() {
    assert!(run("completions bash").out.contains("sudoku"));
}
