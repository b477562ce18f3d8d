//! Output files and checkpoints: none is lost, left short, or replaced by another's.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{Ran, Running, run, run_in, wait_until};

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let mut names: Vec<String> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A folder with `in`: eight quick puzzles, of which the seventh has so many solutions that a count never ends.
fn with_puzzles() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let puzzles = run("sudoku generate 7").out;
    let (first, last) = puzzles.split_at(6 * 82);
    fs::write(folder.path().join("in"), format!("{first}{}\n{last}", ".".repeat(81))).unwrap();
    folder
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
    fs::write(folder.path().join("in"), "1.....2..3.....4\nbroken 1\n").unwrap();
    run_in(&folder, "queens 8 -o out").is(0, "");
    run_in(&folder, "sudoku solve missing -o out").is(2, "").says("missing");
    run_in(&folder, "queens 21 --timeout 10ms -o out").is(3, "");
    assert_eq!(text(&folder, "out"), "92\n");
    run_in(&folder, "sudoku check in -o ./in").is(2, "").says("also an input");
    run_in(&folder, "sudoku check in -o out").is(2, "");
    assert_eq!(
        (text(&folder, "in").lines().count(), text(&folder, "out").as_str()),
        (2, "unique\ninvalid\n")
    );
    run_in(&folder, "queens 8 -o nowhere/out").is(2, "").says("no folder");
    assert_eq!(names(&folder), ["in", "out"]);
}

#[cfg(unix)]
#[test]
fn paths_that_clash_are_refused_before_any_is_opened() {
    let folder = with_puzzles();
    let puzzles = text(&folder, "in");
    fs::write(folder.path().join("a.partial"), &puzzles).unwrap();
    fs::hard_link(folder.path().join("in"), folder.path().join("twin")).unwrap();
    std::os::unix::fs::symlink("t.svg", folder.path().join("link")).unwrap();
    for (line, words) in [
        ("sudoku solve a.partial -o a --checkpoint ck", "a.partial is also an input, and -o needs it"),
        ("sudoku solve a.partial -o a --shard 0/2", "a.partial is also an input"),
        ("sudoku solve in -o out --checkpoint twin", "also an input; give --checkpoint"),
        ("sudoku solve in -o w --checkpoint w.partial", "give --checkpoint another"),
        ("queens 8 --checkpoint c -o .c.draft", "give -o another"),
        ("queens 8 --checkpoint c -o new/../c", "-o names the checkpoint"),
        ("queens 8 --checkpoint a/c -o a", "-o names the checkpoint"),
        ("queens 4 -o t.svg --tree t.svg", "--tree and -o"),
        ("queens 4 --trace link --tree t.svg", "--trace and --tree"),
        ("sudoku solve in --trace in", "give --trace another"),
        ("maze in --draw in", "give --draw another"),
        ("maze in --draw m -o m", "--draw and -o"),
        ("compare queens 4 --csv r --html r", "--html and --csv"),
        ("compare sudoku in --plot in", "give --plot another"),
    ] {
        run_in(&folder, line).is(2, "").says(words);
    }
    assert_eq!(names(&folder), ["a.partial", "in", "link", "twin"]);
    assert_eq!([text(&folder, "in"), text(&folder, "a.partial")], [&*puzzles; 2]);
    run_in(&folder, "sudoku check a.partial -o a").is(0, "");
}

#[test]
fn a_stopped_shard_keeps_its_answers_in_a_partial_file() {
    let folder = with_puzzles();
    let count = |shard: &str| {
        run_in(&folder, &format!("sudoku count in -j1 --node-limit 50000 -o out/{{shard}} {shard}"))
    };
    count("--shard 0/2").is(0, "");
    count("--shard 1/2").is(3, "").says(".partial");
    assert_eq!(names(folder.path().join("out")), [".0.shard", ".1.shard", "0", "1.partial"]);
    assert_eq!(text(&folder, "out/0"), "1\n".repeat(4));
    assert!(["1\n", "1\n1\n"].contains(&&*text(&folder, "out/1.partial")));
    count("--shard 1/2 --limit 5").is(0, "");
    assert_eq!(text(&folder, "out/1"), "1\n1\n>=5\n1\n");
    assert!(!folder.path().join("out/1.partial").exists());
}

#[test]
fn two_shards_never_share_an_output() {
    for checkpoint in ["", " --checkpoint saved{shard}"] {
        let folder = with_puzzles();
        let line = |shard: &str| format!("sudoku count in -j1 -o out --shard {shard}{checkpoint}");
        let endless = Running::start(&folder, &line("1/2"));
        wait_until(|| fs::metadata(folder.path().join("out.partial")).is_ok_and(|file| file.len() > 0));
        run_in(&folder, &line("0/2")).is(2, "").says("another process").says("{shard}");
        drop(endless);
        run_in(&folder, &line("0/2")).is(2, "").says("belongs to shard 1/2, not 0/2").says("{shard}");
        assert!(text(&folder, "out.partial").starts_with("1\n") && !folder.path().join("out").exists());
    }
}

#[test]
fn a_finished_shard_is_not_replaced_by_a_shard_of_another_array() {
    let folder = with_puzzles();
    let check = |shard: &str| run_in(&folder, &format!("sudoku check in -o out{{shard}} --shard {shard}"));
    check("0/4").is(0, "");
    check("0/4").is(0, "");
    check("0/1").is(2, "").says("belongs to shard 0/4, not 0/1").says("auto/4");
    assert_eq!(text(&folder, "out0"), "unique\n".repeat(2));
    fs::remove_file(folder.path().join("out0")).unwrap();
    check("0/1").is(0, "");
    check("0/4").is(2, "").says("belongs to shard 0/1");
}

#[test]
fn a_checkpoint_makes_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    for shard in 0..2 {
        assert_eq!(
            run_in(&folder, &format!("queens 9 --shard {shard}/2 --checkpoint a/b/{{shard}}")).code,
            0
        );
    }
    run_in(&folder, "merge a/b").is(0, "352\n");
    assert_eq!(names(folder.path().join("a/b")), [".0.runs", ".1.runs", "0", "1"]);
}

#[test]
fn a_save_that_never_got_its_name_is_recovered() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, draft) = (folder.path().join("saved"), folder.path().join(".saved.draft"));
    let line = "queens 12 --checkpoint saved";
    run_in(&folder, &format!("{line} --node-limit 1")).is(3, "");
    let early = fs::read(&saved).unwrap();
    run_in(&folder, line).is(0, "14200\n");
    let finished = fs::read(&saved).unwrap();
    let is_finished = || run_in(&folder, &format!("{line} --node-limit 1")).code == 0;

    fs::rename(&saved, &draft).unwrap();
    assert!(is_finished() && names(&folder) == [".saved.runs", "saved"]);
    fs::write(&saved, &early).unwrap();
    fs::write(&draft, &finished).unwrap();
    assert!(is_finished());
    fs::write(&saved, &early).unwrap();
    fs::write(&draft, &finished[..finished.len() - 1]).unwrap();
    assert!(!is_finished());
    run_in(&folder, line).is(0, "14200\n");
}

/// Runs `line` while every one of some system calls fails, as in `fsync:error=EIO`.
fn run_with_fault(folder: &TempDir, fault: &str, line: &str) -> Ran {
    strace(folder, &["-e", &format!("inject={fault}")], line)
}

fn strace(folder: &TempDir, options: &[&str], line: &str) -> Ran {
    let mut command = std::process::Command::new("strace");
    command.current_dir(folder).args(["-f", "-o", "/dev/null"]).args(options);
    Running::of(command.arg(env!("CARGO_BIN_EXE_backtrail")).args(line.split(' '))).finish()
}

const WRITERS: [&str; 3] = [
    "sudoku check in -o out",
    "sudoku check in -o out --shard 0/1",
    "sudoku check in -o out --checkpoint saved",
];

#[test]
#[ignore = "needs strace"]
fn a_file_system_without_locks_or_syncs_will_do() {
    for fault in [
        "flock:error=ENOLCK",
        "flock:error=524",
        "flock:error=ENOSYS",
        "fsync:error=524",
        "fsync:error=EINVAL",
    ] {
        for line in WRITERS {
            let folder = with_puzzles();
            run_with_fault(&folder, fault, line).is(0, "");
            assert_eq!(text(&folder, "out").lines().count(), 8);
        }
    }
    run_with_fault(&with_puzzles(), "flock:error=EIO", WRITERS[2]).is(2, "").says("Input/output error");
}

#[test]
#[ignore = "needs strace"]
fn a_failed_sync_close_or_rename_keeps_the_old_file() {
    for line in WRITERS {
        // The loader closes files too, and cannot go on if that fails.
        let closes = (5..).map(|first| format!("close:error=EDQUOT:when={first}+"));
        let loads = |fault: &String| run_with_fault(&with_puzzles(), fault, "--version").code == 0;
        let close = closes.take(20).find(loads).unwrap();
        for fault in ["fsync:error=EDQUOT", &close, "/^rename:error=EIO"] {
            let folder = with_puzzles();
            fs::write(folder.path().join("out"), "old\n").unwrap();
            let cause = if fault.contains("rename") { "the new content is in" } else { "quota" };
            run_with_fault(&folder, fault, line).is(2, "").says(cause);
            assert_eq!(text(&folder, "out"), "old\n");
            run_in(&folder, line).is(0, "");
            assert_eq!(text(&folder, "out").lines().count(), 8);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_failed_read_never_shortens_or_shifts_a_shard() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in");
    fs::write(&input, run("sudoku generate 50").out.repeat(400)).unwrap();
    let line = "sudoku solve in -j1 --shard 1/2";
    let share = run_in(&folder, line).out;
    for checkpoint in ["", " --checkpoint saved --checkpoint-every 1ms"] {
        let (line, mut failures) = (format!("{line} -o out{checkpoint}"), 0);
        for failing_read in (1..).step_by(5) {
            let fault = format!("inject=read,pread64:error=EIO:when={failing_read}");
            let ran = strace(&folder, &["-P", input.to_str().unwrap(), "-e", &fault], &line);
            if ran.code == 0 {
                break;
            }
            ran.is(2, "").says("Input/output error");
            assert!(!folder.path().join("out").exists());
            failures += 1;
        }
        assert!(failures > 3 && text(&folder, "out") == share);
        fs::remove_file(folder.path().join("out")).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_redirected_stream_is_added_to_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"echo old >log; "$0" queens 6 -o /dev/stdout >>log; "$0" queens 4 -o /dev/stderr 2>>log"#;
    let mut command = std::process::Command::new("sh");
    command.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_backtrail")]);
    Running::of(&mut command).finish().is(0, "");
    assert_eq!(text(&folder, "log"), "old\n4\n2\n");
}
