//! The problems that run on the general engine alone.

use crate::page::{self, Page, ratio, seconds};
use crate::{Setup, backtrail, encodings, gecode, job, peer, scratch};

#[allow(dead_code, reason = "only the example's generator is used")]
#[path = "../../examples/langford.rs"]
mod langford;
#[allow(dead_code, reason = "only the example's generator is used")]
#[path = "../../examples/pentominoes.rs"]
pub mod pentominoes;

/// Runs each file of a folder of public data once, and checks every answer that is given.
fn suite(setup: &Setup, page: &mut Page, folder: &str, (command, flags): (&str, &str), prefix: &str) {
    page.table(&format!("`{command} FILE {flags}`, one run each"), &["File", "Answer", "Time"]);
    let (rows, mut answered) = (setup.table(&format!("{folder}/expected.tsv")), 0);
    for row in &rows {
        let file = setup.path(&format!("{folder}/{}", row[0]));
        let (time, code, text) =
            page::run(&backtrail(&format!("{command} {file} {flags}"))).expect("the job runs");
        assert!(
            code == 3 || text.lines().next() == Some(&format!("{prefix}{}", row[1])),
            "wrong answer for {file}"
        );
        answered += usize::from(code != 3);
        page.row(&[
            row[0].clone(),
            if code == 3 { "timed out".to_owned() } else { row[1].clone() },
            seconds(time),
        ]);
    }
    page.row(&["**answered**".to_owned(), format!("**{answered} of {}**", rows.len()), String::new()]);
}

pub fn colouring(setup: &Setup, page: &mut Page) {
    suite(setup, page, "colouring", ("color", "-j2 --timeout 60s"), "");
}

pub fn sat(setup: &Setup, page: &mut Page) {
    let files = (1..=5).map(|number| setup.path(&format!("sat/uuf175-0{number}.cnf")));
    let jobs: Vec<_> = files
        .map(|file| encodings::trimmed(&file))
        .map(|file| [backtrail(&format!("sat {file} -j1")), job("cadical", &format!("-q {file}"))])
        .collect();
    let [ours, theirs] = page.totals(&jobs);
    page.table("The five `uuf175` files in all, one thread", &["backtrail", "CaDiCaL", "Speed-up"]);
    page.row(&[seconds(ours), seconds(theirs), ratio(theirs, ours)]);
    suite(setup, page, "sat", ("sat", "-j1 --timeout 10s"), "s ");
}

pub fn puzzles(setup: &Setup, page: &mut Page) {
    page.duels(
        "Magic squares",
        &[("`magic 4 --count -j1`", backtrail("magic 4 --count -j1"), "Gecode", gecode("magic", 4))],
    );

    let peers = ["dlx", "dlx-rs", "exact-covers"];
    page.table(
        "Exact cover counts, one thread",
        &["Problem", "Time", "Against `dlx`", "Against `dlx-rs`", "Against `exact-covers`"],
    );
    for (name, text, count) in [
        ("pentominoes-6x10", pentominoes::problem(6, 10), "9356"),
        ("langford-11", langford::problem(11), "35584"),
    ] {
        let file = scratch(name, &text);
        let ours = backtrail(&format!("cover {file} --count -j1"));
        page::checked(&ours, count);
        let times = page.race(
            &[ours].into_iter().chain(peers.map(|name| peer(&format!("{name} {file}")))).collect::<Vec<_>>(),
        );
        page.row(
            &[name.to_owned(), seconds(times[0])]
                .into_iter()
                .chain(times[1..].iter().map(|&time| ratio(time, times[0])))
                .collect::<Vec<_>>(),
        );
    }

    let floor = ".".repeat(2000);
    let room = scratch(
        "room",
        &format!("S{floor}\n{}#{}\nG{floor}\n", format!(".{floor}\n").repeat(1998), "#".repeat(2000)),
    );
    let grid = scratch("grid", &format!("S.....\n{}.....G\n", "......\n".repeat(4)));
    page.table("One run each, one thread", &["Job", "Time", "Peak memory"]);
    for (name, arguments) in [
        ("a first magic square of order 6", "magic 6".to_owned()),
        ("a route through `perfect2k.png`", format!("maze {}", setup.path("mazes/perfect2k.png"))),
        ("the shortest route through it", format!("maze {} --shortest", setup.path("mazes/perfect2k.png"))),
        ("no route out of an open room of 2001 x 2001", format!("maze {room}")),
        ("the 1,262,816 routes across a 6x6 grid, with no cache", format!("maze {grid} --count --cache off")),
    ] {
        let (time, memory, _) = page::memory(&format!("TIMED {} {arguments} -j1", backtrail("")[0]));
        page.row(&[name.to_owned(), seconds(time), memory]);
    }
}

pub fn magic_long(_: &Setup, page: &mut Page) {
    page.table("One run, two threads", &["Job", "Answer", "Time"]);
    let time = page::checked(&backtrail("magic 5 --count --unique -j2 --timeout 30m"), "275305224");
    page.row(&["`magic 5 --count --unique`".to_owned(), "275305224".to_owned(), seconds(time)]);
}
