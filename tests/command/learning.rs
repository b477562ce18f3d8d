//! `--learn`, `sat --proof`, and the bounds on a chromatic number.

use std::fs;

use crate::support::{feed, run, run_in};

const CONTRADICTION: &str = "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n";
/// It needs three colours, and has no triangle.
const PENTAGON: &str = "a b\nb c\nc d\nd e\ne a\n";

#[test]
fn every_choice_of_learning_gives_the_verdict() {
    for choice in ["auto", "on", "off"] {
        feed(&format!("sat --learn {choice}"), CONTRADICTION).is(20, "s UNSATISFIABLE\n");
        feed(&format!("formula - --learn {choice}"), "(a or b) and not a").is(0, "a=false b=true\n");
        feed(&format!("color -k 2 --learn {choice}"), PENTAGON).is(1, "none\n");
        let solved = feed(&format!("sudoku solve -q --learn {choice}"), "1.3..4.2.1.34.2.\n");
        assert_eq!(solved.is(0, "1234341221434321\n").err, "");
    }
}

#[test]
fn asking_to_learn_where_nothing_can_is_an_error() {
    feed("sat --learn on --order static", CONTRADICTION).is(2, "").says("--order has no effect");
    run("queens 6 --learn on").is(2, "").says("--learn on has no effect");
    feed("sat --count --learn on", CONTRADICTION).is(2, "").says("--learn on has no effect");
}

#[test]
fn a_proof_is_written_only_for_a_refutation() {
    let folder = tempfile::tempdir().unwrap();
    let proof = || fs::read_to_string(folder.path().join("proof")).unwrap();
    fs::write(folder.path().join("no.cnf"), CONTRADICTION).unwrap();
    fs::write(folder.path().join("yes.cnf"), "p cnf 1 1\n1 0\n").unwrap();

    run_in(&folder, "sat no.cnf --proof proof").is(20, "s UNSATISFIABLE\n");
    let written = proof();
    assert!(["1 0\n0\n", "-1 0\n0\n", "2 0\n0\n", "-2 0\n0\n"].contains(&written.as_str()), "{written}");

    run_in(&folder, "sat yes.cnf --proof proof")
        .is(10, "s SATISFIABLE\nv 1 0\n")
        .says("no proof was written");
    run_in(&folder, "sat no.cnf --proof proof --node-limit 0")
        .is(3, "s UNKNOWN\n")
        .says("no proof was written");
    assert_eq!(proof(), written);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "a draft was left behind");

    run_in(&folder, "sat no.cnf --proof -").is(2, "").says("name a file");
    run_in(&folder, "sat no.cnf --proof no.cnf").is(2, "").says("also an input");
    run_in(&folder, "sat no.cnf --proof proof --count").is(2, "").says("drop --proof");
    run_in(&folder, "sat no.cnf --proof proof --learn off").is(2, "").says("drop --learn off");
}

#[test]
fn the_bounds_on_a_chromatic_number_are_reported_unless_quiet() {
    assert!(feed("color", PENTAGON).says("needs from 2 to 3 colours").out.starts_with("3\n"));
    assert_eq!(feed("color -q", PENTAGON).err, "");
}
