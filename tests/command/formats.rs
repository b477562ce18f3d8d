//! What `sat`, `cover` and `maze` refuse to leave out of a file, and the flags that let them.

use crate::support::feed;

/// Checks that a count is refused with the name of a `flag`, and that the flag then gives this `count`.
#[track_caller]
fn assert_needs(command: &str, text: &str, flag: &str, count: u32) {
    feed(&format!("{command} --count"), text).is(2, "").says(flag);
    feed(&format!("{command} --count {flag}"), text).is(0, &format!("{count}\n"));
}

#[test]
fn each_remedy_for_a_formula_works() {
    for (text, flag, count) in [
        ("p cnf 2 2\n1 2 0\n", "--ignore count", 3),
        ("p cnf 2 2\n1 2 0\n-1", "--ignore count", 1),
        ("1 -3 0\n-1 0\n", "--ignore count", 2),
        ("p cnf 2 1\nc p weight 1 0.3 0\n1 2 0\n", "--ignore weights", 3),
        ("p cnf 2 1 1\n1 2 0\n", "--ignore projection", 3),
        ("p cnf 3 1 2\nc p show 1 0\n1 2 0\n", "--ignore projection", 6),
        ("p cnf 3 1\n1 2 0\nc p show 1", "--ignore projection", 6),
    ] {
        assert_needs("sat", text, flag, count);
    }
    feed("sat --count --ignore weights", "c t pwmc\np cnf 2 1 1\nc p show 1 0\n1 2 0\n").is(0, "2\n");
    feed("sat --all --ignore weights,projection", "c t pwmc\np cnf 1 1\n1 0\n").is(0, "v 1 0\n");
    feed("sat", "p cnf 1 1 1\n-1 0\n").is(10, "s SATISFIABLE\nv -1 0\n");
    feed("sat --ignore clauses", "").is(2, "").says("weights");
}

#[test]
fn each_remedy_for_a_cover_works() {
    for (text, flag, count) in [
        ("0,1\n1,0\n0,1\n", "--header", 1),
        ("0,1\n1,0\n0,1\n", "--no-header", 2),
        ("1 0\n0 1\n", "--input-format matrix", 1),
        ("a,b,cost\n1,0,1\n0,1,1\n", "--ignore cost", 1),
        ("price,a,b,minutes\n3,1,0,7\n4,0,1,9\n", "--ignore minutes", 1),
        ("1,0,7\n0,1,9\n", "--ignore 3", 1),
        ("1,1,,\n,1,1,\n,,1,\n", "--ignore 4", 1),
        ("4 3\n1 0 1\n0 1 0\n", "--ignore count", 1),
        ("a | x\na\nx\n", "--ignore secondary-only", 1),
    ] {
        assert_needs("cover", text, flag, count);
    }
    feed("cover", "a | x\na\nx\n").is(0, "a\n");
    feed("cover --ignore c", "a,b\n1,1\n").is(2, "").says("no column `c`");
    feed("cover --header", "a b\na b\n").is(2, "").says("DLX");
}

#[test]
fn a_byte_that_is_not_valid_harms_only_a_name() {
    feed("cover --count", *b"Jos\xe9\na,b\n1,1\n").is(0, "1\n");
    feed("cover --count", *b"// Jos\xe9\na b\na b // Jos\xe9\n").is(0, "1\n");
    feed("cover", *b"Jos\xe9,b\n1,1\n").is(2, "").says("--encoding");
    feed("cover", *b"a,b\nJos\xe9,1,1\n").is(2, "").says("--encoding");
    feed("maze", *b"Jos\xe9's maze\nS.G\n").is(0, "EE\n");
}

#[test]
fn a_maze_with_two_readings_is_refused() {
    for (text, cause) in [
        ("#..xy#\n#S..G#\n", "column 4"),
        ("S.G\nA.B\n", "`A`"),
        ("S.T\n..T\n", "`T`"),
        ("S#G\n\n # \n", "blank line"),
        ("#####\n#S#G#\n##", "short"),
        ("# # # #\n# S # G\n", "spacing"),
    ] {
        feed("maze", text).is(2, "").says(cause);
    }
    feed("maze", "   \nS#G\n").is(0, "NEES\n");
}
