//! The subcommands for the problems that run on the general engine.

use std::path::Path;

use serde_json::json;

use crate::support::{Ran, feed, run, run_in, run_with};

const PETERSEN: &str = "1:2,3,4 2:1,5,9 3:1,7,8 4:1,6,10 5:2,6,8 6:4,5,7 7:3,6,9 8:3,5,10 9:2,7,10 10:4,8,9";

fn formula(text: &str, flags: &[&str]) -> Ran {
    run_with(Path::new("."), &[&["formula", text], flags].concat(), "")
}

#[test]
fn color_counts_finds_and_minimises() {
    let lines: String = (1..)
        .zip([1, 2, 2, 2, 1, 3, 1, 3, 3, 1])
        .map(|(vertex, colour)| format!("{vertex} {colour}\n"))
        .collect();
    feed("color -k 3 --order static", PETERSEN).is(0, &lines);
    feed("colour --order static", PETERSEN).is(0, &format!("3\n{lines}"));
    feed("color -k 3 --count", PETERSEN).is(0, "120\n");
    feed("color -k 3", "a: b c d\nb: c d\nc: d\n").is(1, "none\n");
    feed("color --count", PETERSEN).is(2, "").says("-k");
    feed("color", "p edge 1 1\ne 1 1\n").is(0, "1\n1 1\n").says("stdin:2: dropped");
    assert_eq!(run("color samples/australia.txt --json").json()[0]["chromatic_number"], 3);
}

#[test]
fn color_stopped_early_gives_bounds_and_no_number() {
    let ran = feed("color --node-limit 0", PETERSEN);
    assert_eq!((ran.says("from 2 to 3").code, ran.out.lines().count()), (3, 10));
}

#[test]
fn names_stay_text_in_dot() {
    let ran = feed("color -k 2 --format dot", "\"a\"\"b\\\",<i>&amp;\n");
    assert!(
        ran.out.contains(r#"label="a\"b\\ ("#)
            && ran.out.contains("<i>&amp;amp; (")
            && ran.out.contains("v0 -- v1"),
        "{ran:?}"
    );
}

#[test]
fn sat_answers_as_in_the_competitions() {
    feed("sat", "p cnf 2 2\n1 0\n-1 -2 0\n").is(10, "s SATISFIABLE\nv 1 -2 0\n");
    feed("sat", "p cnf 1 3\n1 0\n-1 0\n").is(2, "").says("says 3 clauses");
    feed("sat --ignore count", "p cnf 1 3\n1 0\n-1 0\n").is(20, "s UNSATISFIABLE\n");
    feed("sat --node-limit 0", "p cnf 2 2\n1 2 0\n-1 -2 0\n").is(3, "s UNKNOWN\n");
    feed("sat --all -j 1", "p cnf 2 1\n1 0\n").is(0, "v 1 -2 0\nv 1 2 0\n");
    feed("sat --count", "p cnf 200 0\n")
        .is(0, "1606938044258990275541962092341162602522202993782792835301376\n");
}

#[test]
fn formula_solves_counts_and_classifies() {
    formula("(!a || b) && (a || !b) && (a || b)", &["--all"]).is(0, "a=true b=true\n");
    formula("a xor b xor c", &["--count"]).is(0, "4\n");
    formula("-a or a", &["--classify"]).is(0, "tautology\n");
    formula("a and not a", &[]).is(1, "none\n");
    formula("a && && b", &[]).is(2, "").says("column 6").says("\n       ^");
    feed("formula -", "(".repeat(1_000_000)).is(2, "").says("limit");
}

#[test]
fn magic_takes_numbers_and_given_cells() {
    run("magic 3 --place 1,1=2 --place 1,2=7").is(0, "2 7 6\n9 5 1\n4 3 8\n");
    run("magic 4 --count --unique").is(0, "880\n");
    run("magic 3 --count --numbers -1,-1,-1,0,0,0,1,1,1").is(0, "4\n");
    run("magic 2").is(1, "none\n");
    run("magic 6 --count").is(2, "").says("never finish");
}

#[test]
fn maze_prints_steps_and_draws_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("maze"), "S..\n.#.\nG..\n").unwrap();
    run_in(&folder, "maze maze").is(0, "EESSWW\n");
    run_in(&folder, "maze maze --count").is(0, "2\n");
    run_in(&folder, "maze maze --shortest --draw copy").is(0, "SS\n");
    run_in(&folder, "maze maze --draw maze").is(2, "").says("also an input");
    assert_eq!(std::fs::read_to_string(folder.path().join("copy")).unwrap(), "S..\n*#.\nG..\n");
    feed("maze", "S#G").is(1, "none\n");
}

#[test]
fn path_follows_names_and_directions() {
    let edges = "a b\nb c\nc a\n";
    feed("path --from a --to c --shortest", edges).is(0, "a -> c\n");
    feed("path --from a --to c --directed --all", edges).is(0, "a -> b -> c\n");
    feed("path --from a --to z", edges).is(2, "").says("no vertex `z`");
}

#[test]
fn cover_prints_the_chosen_options() {
    let problem = "a b | x\na x\nb x\nb\n";
    feed("cover", problem).is(0, "a x\nb\n");
    assert_eq!(feed("cover --json", problem).json()[0]["solution"], json!([["a", "x"], ["b"]]));
}

#[test]
fn game_gives_values_and_best_moves() {
    run("game tictactoe X../.../...").is(0, "draw\nto move: O\nbest moves: 2,2\n");
    run("game tictactoe XX.OO....").is(0, "win\nto move: X\nplies: 1\nbest moves: 1,3\n");
    run("game tictactoe --count").is(0, "255168\n");
    run("game mnk 6 6 5 --node-limit 100").is(3, "").says("--depth");
    run("game tictactoe XXX......").is(2, "").says("X moves first");
}

#[test]
fn the_summary_says_how_a_graph_was_read() {
    let games = "week,home,away\n1,Leeds,York\n2,York,Hull\n";
    feed("color", games).is(2, "").says("--columns");
    feed("color -k 2 --count --columns Home,away", games)
        .is(0, "2\n")
        .says("read a table, columns `home` and `away`: 3 vertices, 2 edges");
    let quiet = feed("path --from Hull --to Leeds --directed --columns 3,2 -q", games);
    assert_eq!(quiet.is(0, "Hull -> York -> Leeds\n").err, "");
    feed("color --columns home,guest", games).is(2, "").says("no column `guest`");
    feed("color --columns 2,4", games).is(2, "").says("only 3 columns");
    feed("color --columns 1,2", "p edge 2 1\ne 1 2\n").is(2, "").says("not a table");
    assert_eq!(feed("compare color - --columns home,away --repeats 1", games).says("3 vertices").code, 0);
}

#[test]
fn a_projected_formula_is_decided_and_counted_but_not_listed() {
    let projected = "p cnf 3 1\nc p show 1 0\nc ind 2 0\n1 3 0\n";
    assert_eq!(feed("sat", projected).code, 10);
    feed("sat --count", projected).is(0, "4\n").says("projected on 2 variables");
    feed("sat --all", projected).is(2, "").says("stdin:2: a projection can be counted but not listed");
    feed("sat --count", "p cnf 1 0\nc p show 2 0\n").is(2, "").says("stdin:2: this projection lists");
    feed("compare sat - --count", projected).is(2, "").says("no heuristic affects");
    feed("sat --unit 0 --part 0", projected).is(2, "").says("has no parts");
    feed("sat --count", "c t pmc\np cnf 1 0\n").is(2, "").says("no `c p show` line");
    feed("sat --count", "p cnf 1 0\nc p weight 1 0.5 0\n").is(2, "").says("weighted");
}

#[test]
fn hamiltonian_routes_visit_everything() {
    let square = "a b\nb c\nc d\nd a\n";
    feed("path --hamiltonian --cycle", square).is(0, "a -> b -> c -> d -> a\n");
    feed("path --hamiltonian --cycle --from c --directed", square).is(0, "c -> d -> a -> b -> c\n");
    feed("path --hamiltonian --count", square).is(0, "4\n");
    feed("path --hamiltonian --from a --to d", square).is(0, "a -> b -> c -> d\n");
    feed("path --hamiltonian --from a --to c", square).is(1, "none\n");
    feed("path --hamiltonian --cycle", PETERSEN).is(1, "none\n");
    feed("path --from a", square).is(2, "").says("--to");
    feed("maze --hamiltonian", "S.\nG.\n").is(0, "ESW\n");
    feed("maze --hamiltonian --cycle --count", "S...\n....\n....\n...G\n").is(0, "6\n");
}

#[test]
fn cover_takes_colours_multiplicities_and_matrices() {
    feed("cover", "2|a | x\na x:red\na x:blue\na x:red\n").is(0, "a x:red\na x:red\n");
    feed("cover", "a,b\n1,1\n0,1\n").is(0, "row 1: a b\n").says("read a 0/1 matrix");
    feed("cover --input-format matrix", "1 0\n0 1\n").is(0, "row 1: 1\nrow 2: 2\n");
}

#[test]
fn a_cache_shows_in_the_statistics_and_in_long_runs() {
    let room = format!("S.......\n{}.......G\n", "........\n".repeat(6));
    feed("maze --count --stats", room.clone()).is(0, "789360053252\n").says("cache hits");
    feed("maze --count --shard 0/2", room.clone())
        .is(0, "shard 0/2: subtotal 789360053252\n")
        .says("one unit");
    assert_eq!(feed("maze --count --cache off --node-limit 1000000", room).code, 3);
    run("queens 6 --cache on").is(2, "").says("--cache on has no effect");
}
