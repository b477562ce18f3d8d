//! `backtrail queens`.

use serde_json::json;

use crate::support::{run, run_in};

#[test]
fn counts() {
    run("queens 12").is(0, "14200\n");
    run("queens 12 --unique").is(0, "1787\n");
    run("queens 12 --method join --memory 1k").is(0, "14200\n");
    run("queens 12 --method join --memory 1.5GiB").is(0, "14200\n");
    run("queens 1 --unique --method colours").is(0, "1\n");
    run("queens 9 --method colours-twin --order static").is(2, "").says("--method has no effect");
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

#[test]
fn counts_and_solves_variants() {
    run("queens 13 --variant toroidal").is(0, "4524\n");
    run("queens 13 --variant super --unique").is(0, "239\n");
    run("queens 8 --variant standard --method join").is(0, "92\n");
    run("queens 13 --variant super --limit 5").is(0, ">=5\n");
    run("queens 5 --variant toroidal --first --order static").is(0, "1 3 5 2 4\n");
    run("queens 1000 --variant toroidal --first").is(1, "none\n");
    run("queens 4 --variant toroidal --place 1,1 --board").is(0, "0\n").says("x x . x\nx . x .\nx x . x\n");
    run("queens 4 --variant super --place 1,1 --board").is(0, "0\n").says("x x x .\nx x x .\nx . . x\n");
}

#[test]
fn refuses_what_a_variant_cannot_do() {
    run("queens 12 --variant super --method join").is(2, "").says("use the method `search`");
    run("queens 12 --variant super --place 1,1 --place 2,3").is(2, "").says("1,1 and 2,3 attack");
    run("queens 33 --variant super").is(2, "").says("the most is 32");
    run("queens 101 --variant toroidal --all").is(2, "").says("the most is 32");
    run("queens 101 --variant toroidal --first --place 1,1 --place 2,5").is(2, "").says("--timeout");
}

#[test]
fn a_checkpoint_belongs_to_its_variant() {
    let folder = tempfile::tempdir().unwrap();
    for (variant, count) in [("toroidal", "88\n"), ("super", "44\n")] {
        let line = format!("queens 11 --variant {variant} --checkpoint {variant}");
        run_in(&folder, &line).is(0, count);
        run_in(&folder, &line).is(0, count).says("from the checkpoint");
        run_in(&folder, &format!("queens 11 --checkpoint {variant}")).is(2, "");
        let saved = std::fs::read(folder.path().join(variant)).unwrap();
        let head = format!("instance: queens 11 --variant {variant}\nplan: search-{variant}-1\n");
        assert!(String::from_utf8_lossy(&saved).contains(&head));
    }
}

#[test]
fn a_range_prints_a_table() {
    run("queens 8..10").is(0, " N  count\n 8  92\n 9  352\n10  724\n");
    run("queens 8..8 --unique").is(0, " N  count\n 8  12\n");
    run("queens 1..5 --b-file --method join").is(0, "1 1\n2 0\n3 0\n4 2\n5 10\n");
    run("queens 11 --b-file --variant super").is(0, "11 44\n");
    let row = |n, count| json!({ "status": "counted", "complete": true, "n": n, "count": count });
    assert_eq!(run("queens 5,7 --variant toroidal --json").json(), [row(5, "10"), row(7, "28")]);
}

#[test]
fn a_range_that_is_cut_short_keeps_only_whole_counts() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "queens 8,26,9 --node-limit 100000 -o table").is(3, "").says("at N = 26");
    assert_eq!(std::fs::read_to_string(folder.path().join("table")).unwrap(), " N  count\n 8  92\n");
    run("queens 26..28 --b-file --timeout 50ms").is(3, "");
    let rows = run("queens 8,26 --node-limit 100000 --json").json();
    assert_eq!(
        (&rows[1]["n"], &rows[1]["complete"], rows[1].get("count")),
        (&json!(26), &json!(false), None)
    );
}

#[test]
fn refuses_what_a_range_cannot_do() {
    for flag in
        ["--first", "--all", "--limit=3", "--place=1,1", "--board", "--estimate", "--unit=0", "--shard=0/2"]
    {
        run(&format!("queens 4..8 {flag}")).is(2, "").says(flag.split('=').next().unwrap());
    }
    run("queens 8..4").is(2, "").says("such as");
    run("queens 0..4").is(2, "").says("size 0");
    run("queens 1..33").is(2, "").says("the most is 32");
    run("queens 4,6 --b-file").is(2, "").says("without gaps");
    run("queens 4..6 --b-file --json").is(2, "");
}
