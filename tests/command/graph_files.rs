//! The flags that say how to read a graph, and weights in `path`.

use crate::support::feed;

const ROADS: &str = "source,target,km\nA,B,100\nA,C,0.1\nC,B,0.2\nA,B,7\n";

#[test]
fn the_best_routes_use_weights_and_report_their_total() {
    feed("path --from A --to B --shortest", ROADS).is(0, "A -> C -> B\n").says("total weight 0.3\n");
    feed("path --from A --to B --longest", ROADS).is(0, "A -> B\n").says("total weight 100\n");
    assert_eq!(feed("path --from A --to B --shortest --json", ROADS).json()[0]["weight"], 0.3);
    feed("path --from A --to B --shortest --ignore weights", ROADS).is(0, "A -> B\n");
    feed("path --from A --to B --count", ROADS).is(0, "2\n");
}

#[test]
fn unclear_weights_stop_only_what_depends_on_them() {
    let roads = "from,to,km,toll\nA,B,9,0\nA,C,1,2\nC,B,1,\n";
    feed("path --from A --to B --shortest", roads).is(2, "").says("--weight COLUMN").says("--ignore weights");
    feed("path --from A --to B --shortest --weight KM", roads).is(0, "A -> C -> B\n");
    feed("path --from A --to B --shortest --weight 3", roads).is(0, "A -> C -> B\n");
    feed("path --from A --to B --shortest --weight toll", roads).is(2, "").says("stdin:4:");
    feed("path --from A --to B --shortest --weight miles", roads).is(2, "").says("`km` or `toll`");
    assert_eq!(feed("path --from A --to B --count -q", roads).is(0, "2\n").err, "");
    assert_eq!(feed("color -k 3 --count -q", roads).is(0, "6\n").err, "");
}

#[test]
fn weights_may_stand_before_the_ends() {
    let (line, roads) =
        ("path --from 1 --to 3 --shortest --columns 2,3", "9,1.0,3.0\n2,1.0,2.0\n3,2.0,3.0\n");
    feed(line, roads).is(2, "").says("--weight COLUMN");
    feed(&format!("{line} --weight 1"), roads).is(0, "1.0 -> 2.0 -> 3.0\n");
}

#[test]
fn unclear_directions_stop_a_path_but_no_colouring() {
    let roads = "from,to,direction\nA,B,north\n";
    feed("path --from A --to B", roads).is(2, "").says("--ignore directions");
    feed("color -k 2 --count", roads).is(0, "2\n");
}

#[test]
fn a_flag_that_cannot_act_is_an_error() {
    feed("path --from A --to B --weight km", ROADS).is(2, "").says("--shortest");
    feed("path --from A --to B --longest --weight km --ignore weights", ROADS).is(2, "");
    feed("color --ignore weights", ROADS).is(2, "").says("--shortest");
    feed("color --ignore colours", ROADS).is(2, "").says("comments");
    feed("color --header", "p edge 2 1\ne 1 2\n").is(2, "").says("not a table");
}

#[test]
fn a_doubt_names_its_flag() {
    let pairs = "cat,mouse\na,b\nb,c\n";
    feed("color -k 2 --count", pairs).is(2, "").says("--header or --no-header");
    feed("color -k 2 --count --header", pairs).is(0, "2\n");
    feed("color -k 2 --count --no-header", pairs).is(0, "4\n");
    let cut = "p edge 3 3\ne 1 2\ne 2 3\n";
    feed("color -k 2 --count", cut).is(2, "").says("--ignore count");
    feed("color -k 2 --count --ignore count", cut).is(0, "2\n");
}
