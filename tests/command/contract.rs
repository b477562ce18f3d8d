//! What every subcommand promises about its flags and its text.

use crate::support::{feed, run};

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

#[test]
fn threads_are_not_taken_for_a_formula() {
    for flag in ["-j2", "-j=2", "-qj2"] {
        feed(&format!("formula {flag}"), "a and not b").is(0, "a=true b=false\n");
    }
    run("formula -- -j2").is(0, "j2=false\n");
}

#[test]
fn far_more_threads_than_cores_give_the_same_count() {
    run("queens 12 -j 1024").is(0, "14200\n");
}

#[test]
fn control_characters_in_names_stay_text() {
    feed("cover", "a\u{1b}[2J \u{9b}b\na\u{1b}[2J \u{9b}b\n").is(0, "a\\u001b[2J \\u009bb\n");
    assert_eq!(feed("cover --json", "\u{9b}b\n\u{9b}b\n").json()[0]["solution"][0][0], "\u{9b}b");
    for ran in [feed("color", "a\u{1b}[2J b\n"), run("sat no\u{1b}[2Jfile")] {
        assert!(ran.code == 2 && ran.err.contains("[2J") && !ran.err.contains('\u{1b}'), "{ran:?}");
    }
}

#[test]
fn remedies_name_flags_and_not_the_librarys_methods() {
    feed("color", "1 2 3\n2 3 1\n").is(2, "").says("--input-format edges or --input-format adjacency");
    let records = feed("sudoku solve --json", "1.....2..3.....4\n1.....2..3.....Z\n");
    assert!(records.says("--symbols").json()[1]["error"].as_str().unwrap().contains("--symbols and --size"));
}
