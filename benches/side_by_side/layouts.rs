//! A large file for each reader but Sudoku's.

use std::fmt::Write;

use crate::inputs::scratch;

const EDGES: usize = 500_000;
const VERTICES: usize = EDGES / 5;

/// A layout's name, its head, and a record from the numbers of an edge's ends.
type GraphLayout = (&'static str, &'static str, fn(usize, usize) -> String);

const GRAPH_LAYOUTS: [GraphLayout; 7] = [
    ("DIMACS", "p edge 100000 500000\n", |from, to| format!("e {from} {to}\n")),
    (
        "Matrix Market",
        "%%MatrixMarket matrix coordinate pattern general\n100000 100000 500000\n",
        |from, to| format!("{from} {to}\n"),
    ),
    ("edge list", "", |from, to| format!("{from} {to}\n")),
    ("networkx's edge list", "", |from, to| format!("{from} {to} {{'weight': 2}}\n")),
    ("CSV", "id,source,target\n", |from, to| format!("{},Town {from},Town {to}\n", from + to)),
    ("links", "", |from, to| format!("v{from} -- v{to}\n")),
    ("JSON Lines", "", |from, to| format!("{{\"source\": {from}, \"target\": {to}}}\n")),
];

/// The ends of an edge, from 1. Each joins an odd vertex to an even one, so two colours will do and none takes a search.
fn ends(edge: usize) -> (usize, usize) {
    let from = edge / 5;
    (from + 1, (from + 1 + 2 * (edge % 5) * 997) % VERTICES + 1)
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Each layout's name, and a command that reads a file in it and has little else to do.
pub fn commands() -> Vec<(String, String)> {
    let graph = |&(name, head, record): &GraphLayout| {
        let text = lines(EDGES, |edge| record(ends(edge).0, ends(edge).1));
        (format!("graph: {name}"), "color -k 2", head.to_owned() + &text)
    };
    let mut files: Vec<_> = GRAPH_LAYOUTS.iter().map(graph).collect();
    let neighbours = |vertex: usize| Vec::from_iter((0..5).map(|edge| ends(5 * vertex + edge).1));
    let lists = lines(VERTICES, |vertex| {
        format!("{}: {:?}\n", vertex + 1, neighbours(vertex)).replace(['[', ']'], "")
    });
    let pairs = Vec::from_iter((0..EDGES).map(|edge| <[usize; 2]>::from(ends(edge))));
    let matrix = lines(1500, |row| {
        lines(1500, |column| format!("{} ", (row + column) % 2 * usize::from(row * column % 7 == 1))) + "\n"
    });
    let clauses = lines(4 * EDGES, |clause| format!("1 -{} {} 0\n", clause % 999 + 2, clause % 997 + 2));
    let mut options = lines(100, |item| format!("i{item} ")) + "last\n";
    for option in 0..EDGES {
        writeln!(options, "i{} i{}", option % 50, 50 + option % 47).expect("a string takes any text");
    }
    let bits =
        lines(EDGES / 10, |row| lines(100, |item| format!("{},", u8::from((row + item) % 31 == 0))) + "0\n");
    let walls = ("#".repeat(3000) + "\n").repeat(3000);
    files.extend([
        ("graph: adjacency lists".to_owned(), "color -k 2", lists),
        ("graph: JSON".to_owned(), "color -k 2", format!("{pairs:?}")),
        ("graph: matrix".to_owned(), "color -k 2", matrix),
        ("DIMACS CNF".to_owned(), "sat --count", format!("p cnf 1000 {}\n0\n{clauses}", 4 * EDGES + 1)),
        ("exact cover: DLX".to_owned(), "cover --count", options),
        ("exact cover: matrix".to_owned(), "cover --count", bits),
        ("maze".to_owned(), "maze", format!("SG{}", &walls[2..])),
    ]);
    let write = |(index, (name, command, text)): (usize, (String, &str, String))| {
        (name, format!("{command} {}", scratch(&format!("reading{index}"), &text)))
    };
    files.into_iter().enumerate().map(write).collect()
}
