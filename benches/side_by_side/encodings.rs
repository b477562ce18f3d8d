//! Problems as CNF, for CaDiCaL. Nothing here uses the library, so that its answers are independent.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::inputs::scratch;

type Clause = Vec<i64>;

pub fn dimacs(variables: usize, clauses: &[Clause]) -> String {
    let mut text = format!("p cnf {variables} {}\n", clauses.len());
    for clause in clauses {
        clause.iter().for_each(|literal| write!(text, "{literal} ").expect("a string takes any text"));
        text += "0\n";
    }
    text
}

pub fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().display().to_string()
}

/// A copy of a formula without SATLIB's `%` ending, which CaDiCaL refuses.
pub fn trimmed(file: &str) -> String {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    scratch(&file_name(file), text.split("\n%").next().unwrap_or_default())
}

/// Random clauses of three literals, at about the density at which half of such formulas have a model.
pub fn threshold_formula(variables: usize, rng: &mut fastrand::Rng) -> String {
    let mut literal = || rng.i64(1..=variables as i64) * if rng.bool() { 1 } else { -1 };
    let clauses: Vec<Clause> =
        (0..variables * 43 / 10).map(|_| vec![literal(), literal(), literal()]).collect();
    dimacs(variables, &clauses)
}

/// A file with the first such formula of this size.
pub fn random_formula(variables: usize) -> String {
    let text = threshold_formula(variables, &mut fastrand::Rng::with_seed(0));
    scratch(&format!("{variables}-variables.cnf"), &text)
}

/// The direct encoding of a 25x25 grid of numbers: exactly one digit in a cell, and one cell for a digit in a unit.
pub fn sudoku(grid: &str) -> String {
    const SIDE: i64 = 5;
    const SIZE: i64 = SIDE * SIDE;
    let holds = |cell: i64, digit: i64| cell * SIZE + digit + 1;
    let givens =
        (0..).zip(grid.split_whitespace().map(|word| word.parse::<i64>().expect("a cell is a number")));
    let mut clauses: Vec<Clause> =
        givens.filter(|&(_, digit)| digit > 0).map(|(cell, digit)| vec![holds(cell, digit - 1)]).collect();
    let mut exactly_one = |choice: &dyn Fn(i64) -> i64| {
        clauses.push((0..SIZE).map(choice).collect());
        clauses.extend((0..SIZE).flat_map(|a| (0..a).map(move |b| vec![-choice(a), -choice(b)])));
    };
    for (unit, digit) in (0..SIZE).flat_map(|unit| (0..SIZE).map(move |digit| (unit, digit))) {
        let corner = unit / SIDE * SIDE * SIZE + unit % SIDE * SIDE;
        exactly_one(&|other| holds(unit * SIZE + digit, other));
        exactly_one(&|place| holds(unit * SIZE + place, digit));
        exactly_one(&|place| holds(place * SIZE + unit, digit));
        exactly_one(&|place| holds(corner + place / SIDE * SIZE + place % SIDE, digit));
    }
    dimacs((SIZE * SIZE * SIZE) as usize, &clauses)
}

/// Each vertex's neighbours.
pub struct Graph(Vec<BTreeSet<usize>>);

impl Graph {
    fn new(vertices: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut neighbours = vec![BTreeSet::new(); vertices];
        for [a, b] in edges.filter(|[a, b]| a != b) {
            neighbours[a].insert(b);
            neighbours[b].insert(a);
        }
        Self(neighbours)
    }

    pub fn random(vertices: usize, edges: usize, rng: &mut fastrand::Rng) -> Self {
        Self::new(vertices, (0..edges).map(|_| [rng.usize(..vertices), rng.usize(..vertices)]))
    }

    pub fn from_dimacs(text: &str) -> Self {
        let numbers =
            |line: &str| line.split_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<usize>>();
        let lines = |kind: char| text.lines().filter(move |line| line.starts_with(kind)).map(numbers);
        Self::new(
            lines('p').next().expect("a graph has a header")[0],
            lines('e').map(|ends| [ends[0] - 1, ends[1] - 1]),
        )
    }

    pub fn to_dimacs(&self) -> String {
        let edges: String = self.edges().map(|(a, b)| format!("e {} {}\n", a + 1, b + 1)).collect();
        format!("p edge {} {}\n{edges}", self.0.len(), self.edges().count())
    }

    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().enumerate().flat_map(|(a, neighbours)| neighbours.range(..a).map(move |&b| (a, b)))
    }

    /// The largest of the cliques that grow from each vertex, by its neighbours of highest degree.
    pub fn greedy_clique(&self) -> Vec<usize> {
        let grow = |start: usize| {
            let (mut clique, mut candidates) = (vec![start], Vec::from_iter(self.0[start].iter().copied()));
            candidates.sort_by_key(|&vertex| self.0[vertex].len());
            while let Some(member) = candidates.pop() {
                clique.push(member);
                candidates.retain(|other| self.0[member].contains(other));
            }
            clique
        };
        (0..self.0.len()).map(grow).max_by_key(Vec::len).unwrap_or_default()
    }

    /// The direct encoding of a colouring, in which a `clique` of at most `k` vertices has the first colours.
    pub fn colouring(&self, k: usize, clique: &[usize]) -> String {
        let has = |vertex: usize, colour: usize| (vertex * k + colour + 1) as i64;
        let mut clauses: Vec<Clause> =
            clique.iter().zip(0..).map(|(&vertex, colour)| vec![has(vertex, colour)]).collect();
        clauses.extend((0..self.0.len()).map(|vertex| (0..k).map(|colour| has(vertex, colour)).collect()));
        clauses.extend(
            self.edges().flat_map(|(a, b)| (0..k).map(move |colour| vec![-has(a, colour), -has(b, colour)])),
        );
        dimacs(self.0.len() * k, &clauses)
    }
}
