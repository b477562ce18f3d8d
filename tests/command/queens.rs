//! `backtrail queens`.

use serde_json::json;

use crate::support::run;

#[test]
fn counts() {
    run("queens 12").is(0, "14200\n");
    run("queens 12 --unique").is(0, "1787\n");
    run("queens 12 --method join --memory 1k").is(0, "14200\n");
    run("queens 12 --method search --memory 1.5GiB").is(0, "14200\n");
    run("queens 3").is(0, "0\n");
    run("queens 8 --place 1,1").is(0, "4\n");
    run("queens 40 --limit 3").is(0, ">=3\n");
    assert_eq!(
        run("queens 8 --json").json(),
        [json!({ "status": "counted", "complete": true, "count": "92" })]
    );
}

#[test]
fn finds_and_lists() {
    run("queens 8 --first --order static").is(0, "1 5 8 6 3 7 2 4\n");
    run("queens 3 --first").is(1, "none\n");
    run("queens 3 --all").is(1, "");
    run("queens 4 --all -j 1 --order static").is(0, "2 4 1 3\n3 1 4 2\n");
    let lines = run("queens 6 --all --unique --json").json();
    assert_eq!(
        (&lines[0]["solution"], &lines[1]["count"], lines.len()),
        (&json!([2, 4, 6, 1, 3, 5]), &json!("1"), 2)
    );
}

#[test]
fn draws_boards() {
    run("queens 4 --first --place 1,2 --board")
        .is(0, ". Q . .\n. . . Q\nQ . . .\n. . Q .\n")
        .says("x Q x x\nx x x .\n");
}

#[test]
fn refuses_what_it_cannot_do() {
    run("queens 0").is(2, "").says("1 to 1000");
    run("queens 8 --memory 5b").is(2, "").says("at least 1K");
    run("queens 8 --method join --place 1,1").is(2, "").says("only counts empty boards");
    run("queens 8 --method join --first").is(2, "").says("only for counts");
    run("queens 33").is(2, "").says("32");
    run("queens 8 --place 1,1 --place 3,3").is(2, "").says("1,1 and 3,3 attack");
    run("queens 8 --place 0,1").is(2, "").says("counted from 1");
    run("queens 8 --place 9,1").is(2, "").says("off the board");
}
