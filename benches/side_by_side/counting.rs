//! Counts with a cache, against other counters and against no cache.

use std::fmt::Write;

use crate::page::{self, Page, ratio, seconds};
use crate::problems::pentominoes;
use crate::{Setup, backtrail, job, scratch};

/// The edges of a grid in a random order, with its cells numbered at random from 1, but for the first and the last.
fn shuffled_grid(side: usize) -> Vec<(usize, usize)> {
    let (cells, mut rng) = (side * side, fastrand::Rng::with_seed(1));
    let mut names = Vec::from_iter(1..=cells);
    rng.shuffle(&mut names[1..cells - 1]);
    let across = (0..cells).filter(|cell| (cell + 1) % side != 0).map(|cell| (cell, cell + 1));
    let down = (side..cells).map(|cell| (cell - side, cell));
    let mut edges = Vec::from_iter(across.chain(down).map(|(a, b)| (names[a], names[b])));
    rng.shuffle(&mut edges);
    edges
}

fn graph(side: usize) -> String {
    let edges: Vec<String> = shuffled_grid(side).iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    scratch(
        &format!("grid-{side}.col"),
        &format!("p edge {} {}\n{}", side * side, edges.len(), edges.concat()),
    )
}

fn dominoes(side: usize) -> String {
    let items: Vec<String> = (1..=side * side).map(|cell| format!("c{cell}")).collect();
    let options: Vec<String> = shuffled_grid(side).iter().map(|(a, b)| format!("c{a} c{b}\n")).collect();
    scratch(&format!("dominoes-{side}.dlx"), &format!("{}\n{}", items.join(" "), options.concat()))
}

/// An exact cover whose secondary items are the cells of a grid. An option is a primary item, and a word that is
/// written from a cell on, so many cells at a step.
fn lettering(name: &str, primary: &[String], cells: i32, options: &[(&String, &str, i32, i32)]) -> String {
    let cells: Vec<String> = (0..cells).map(|cell| format!("c{cell}")).collect();
    let mut text = format!("{} | {}\n", primary.join(" "), cells.join(" "));
    for &(item, word, start, step) in options {
        let letters =
            word.chars().zip(0..).map(|(letter, place)| format!("c{}:{letter}", start + place * step));
        writeln!(text, "{item} {}", Vec::from_iter(letters).join(" ")).expect("a string takes any text");
    }
    scratch(name, &text)
}

/// Grids of 4 by 5 letters in which each row and each column is a word, from every third word of a list.
fn word_rectangles(list: &str) -> String {
    let words = |length: usize| {
        let fits =
            move |word: &&str| word.len() == length && word.bytes().all(|letter| letter.is_ascii_lowercase());
        list.lines().filter(fits).step_by(3)
    };
    let lines: Vec<String> = (0..9).map(|line| format!("line{line}")).collect();
    let across =
        lines[..4].iter().zip(0..).flat_map(|(line, row)| words(5).map(move |word| (line, word, 5 * row, 1)));
    let down = lines[4..]
        .iter()
        .zip(0..)
        .flat_map(|(line, column)| words(4).map(move |word| (line, word, column, 5)));
    lettering("word-rectangles.dlx", &lines, 20, &Vec::from_iter(across.chain(down)))
}

/// Grids of 5 by 5 letters in which the first eight numbers can be read in any of the eight directions.
fn word_search() -> String {
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight"].map(str::to_owned);
    let directions =
        (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))).filter(|&way| way != (0, 0));
    let mut options = Vec::new();
    for (word, cell) in words.iter().flat_map(|word| (0..25).map(move |cell| (word, cell))) {
        let stays = |line: i32, step: i32| (0..5).contains(&(line + step * (word.len() as i32 - 1)));
        let ways =
            directions.clone().filter(|&(down, right)| stays(cell / 5, down) && stays(cell % 5, right));
        options.extend(ways.map(|(down, right)| (word, word.as_str(), cell, 5 * down + right)));
    }
    lettering("word-search.dlx", &words, 25, &options)
}

pub fn counting(setup: &Setup, page: &mut Page) {
    let formula = |name: &str| setup.path(&format!("sat/{name}.cnf"));
    let on_a_file =
        |command: &str, peer: &str, file: String| (format!("{command} {file}"), format!("{peer} {file}"));
    let rectangles = word_rectangles(&std::fs::read_to_string(&setup.words).unwrap_or_default());
    let paths = |side: usize| format!("path {} --from 1 --to {}", graph(side), side * side);
    let duels = [
        ("corner-to-corner paths on 12x12", "Graphillion", (paths(12), "graphillion-paths 12".to_owned())),
        (
            "Hamiltonian cycles on 10x10",
            "Graphillion",
            (format!("path {} --hamiltonian --cycle", graph(10)), "graphillion-cycles 10".to_owned()),
        ),
        (
            "domino tilings of 16x16",
            "a sweep in Python",
            (format!("cover {}", dominoes(16)), "sweep-dominoes 16".to_owned()),
        ),
        (
            "3-colourings of 12x12",
            "a sweep in Python",
            (format!("color {} -k 3", graph(12)), "sweep-colourings 12".to_owned()),
        ),
        ("models of `ssa7552-038`", "Ganak", on_a_file("sat", "ganak", formula("ssa7552-038"))),
        ("models of `logistics.a`", "Ganak", on_a_file("sat", "ganak", formula("logistics.a"))),
        ("word rectangles of 4x5", "xcover", on_a_file("cover", "xcover", rectangles)),
        ("word search grids of 5x5", "xcover", on_a_file("cover", "xcover", word_search())),
    ];
    page.table("One thread", &["Count", "Time", "Peak memory", "Against", "Its time", "Speed-up"]);
    for (name, peer, (ours, theirs)) in duels {
        let ours = backtrail(&format!("{ours} --count -j1"));
        let (_, memory, count) = page::memory(&format!("TIMED {}", ours.join(" ")));
        let theirs = job(
            "env",
            &format!("OMP_NUM_THREADS=1 {} benches/peers/count.py {theirs}", setup.python.display()),
        );
        let their_seconds = || {
            let (.., text) = page::run(&theirs)?;
            let (their_count, seconds) = text.trim().split_once('\n')?;
            assert_eq!(their_count, count, "{name}");
            seconds.parse::<f64>().ok()
        };
        let rounds =
            Vec::from_iter((0..setup.rounds).map(|_| [page::run(&ours).map(|ran| ran.0), their_seconds()]));
        let [ours, theirs] =
            [0, 1].map(|side| rounds.iter().filter_map(|round| round[side]).reduce(f64::min));
        page.row(&[
            name.to_owned(),
            seconds(ours),
            memory,
            peer.to_owned(),
            seconds(theirs),
            ratio(theirs, ours),
        ]);
    }

    let tilings = format!("cover {}", scratch("pentominoes", &pentominoes::problem(6, 10)));
    page.table(
        "Counts that gain nothing, in CPU time on one shared core",
        &["Count", "Time", "Against", "Its time", "Ratio"],
    );
    let plain = |line: &str| ("`--cache off`", backtrail(&format!("{line} --count -j1 --cache off")));
    let released = |line: &str| ("commit 017a3fd", job(&setup.released, &format!("{line} --count -j1")));
    // The last two have no cache at all, so `--cache off` would change nothing.
    let (magic, queens) = ("magic 4 --engine generic", "queens 13 --engine generic");
    for (name, line, (rival, theirs)) in [
        ("pentomino tilings of 6x10", &*tilings, plain(&tilings)),
        ("magic squares of order 4 on the general engine", magic, released(magic)),
        ("13-Queens on the general engine", queens, released(queens)),
    ] {
        if page::run(&theirs).is_some() {
            let times = page.share_a_core(&[backtrail(&format!("{line} --count -j1")), theirs]);
            page.row(&[
                name.to_owned(),
                seconds(times[0]),
                rival.to_owned(),
                seconds(times[1]),
                ratio(Some(times[0]), Some(times[1])),
            ]);
        }
    }

    page.scaling(&[
        ("corner-to-corner paths on 13x13", format!("{} --count", paths(13))),
        ("domino tilings of 16x16", format!("cover {} --count", dominoes(16))),
        ("models of `logistics.a`", format!("sat {} --count", formula("logistics.a"))),
        ("pentomino tilings of 6x10", format!("{tilings} --count")),
    ]);
}
