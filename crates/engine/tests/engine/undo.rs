//! On every model, a move that is taken back leaves no trace.

use backtrail::graph::Graph;
use backtrail::problems::colouring::{self, Colouring};
use backtrail::problems::cover::Cover;
use backtrail::problems::game::{GameTree, Mnk};
use backtrail::problems::magic::Magic;
use backtrail::problems::queens::{Method, Queens, Variant};
use backtrail::problems::route::{Journey, Maze};
use backtrail::problems::sat::{self, Cnf, Formula};
use backtrail::problems::sudoku::{self, Grid, Shape, Sudoku};
use backtrail::{Count, Input, Instance, Observer, Order, Search, Step, View};
use backtrail_engine::{Explorer, Move, Root, Run, Tactics, Term};

const PATHS: usize = 3;
const MAX_DEPTH: usize = 24;
const MOVES_TRIED: usize = 3;

/// All that the engine can see of a node: its moves, or its weight if it is a solution, and its picture.
type Sight = (Result<Vec<Move>, Count>, Option<String>);

struct Camera(Option<String>);

impl Observer for Camera {
    fn step(&mut self, _step: Step, state: &dyn View) {
        self.0 = state.picture();
    }
}

fn look(explorer: &mut dyn Explorer) -> Sight {
    let mut camera = Camera(None);
    explorer.show(Step::Started, &mut camera);
    (explorer.moves().ok_or_else(|| explorer.weight()), camera.0)
}

/// Walks down random paths, trying and undoing moves on the way. Returns how many it undid.
fn wander(root: &dyn Root, tactics: &Tactics<'_>, rng: &mut fastrand::Rng) -> usize {
    let (mut worn, mut undone) = (root.explorer(tactics), 0);
    for _ in 0..PATHS {
        // This one never undoes anything, so it shows what the other must look like.
        let mut fresh = root.explorer(tactics);
        for _ in 0..MAX_DEPTH {
            let expected = look(&mut *fresh);
            assert_eq!(look(&mut *worn), expected);
            let mut alive = Vec::new();
            for &step in rng.choose_multiple(expected.0.iter().flatten(), MOVES_TRIED) {
                if worn.push(step) {
                    alive.push(step);
                }
                worn.pop();
                undone += 1;
                assert_eq!(look(&mut *worn), expected);
            }
            let Some(step) = rng.choice(alive) else { break };
            assert!(worn.push(step) && fresh.push(step));
        }
        while worn.depth() > 0 {
            worn.pop();
        }
    }
    undone
}

/// Checks each tree of a count: as it is, in a random order of aspects, and as the reductions and kernels cut it.
#[track_caller]
fn check(instance: &impl Instance) {
    let (mut rng, mut undone) = (fastrand::Rng::with_seed(1), 0);
    let plain = Search::new().threads(1);
    for search in [plain.clone().order(Order::Random), plain] {
        let run = Run::start(&search);
        let tactics = Tactics::ascending(&run);
        for term in instance.divide_count(&run, None).unwrap().prepared().terms {
            undone += match term {
                Term::Cached(_) => unreachable!("these all have trees"),
                Term::Tree(root) | Term::Either(root, _) => wander(&*root, &tactics, &mut rng),
                Term::Pieces(pieces) => wander(&*pieces.piece(pieces.len() / 2), &tactics, &mut rng),
            };
        }
    }
    assert!(undone > 20, "the instance is too easy to show anything");
}

fn random_graph(vertices: usize, rng: &mut fastrand::Rng) -> Graph {
    Graph::from_edges(vertices, (0..3 * vertices).map(|_| (rng.usize(..vertices), rng.usize(..vertices))))
}

#[test]
fn queens() {
    for &variant in Variant::ALL {
        check(&Queens::new(11).unwrap().variant(variant).unwrap().unique().unwrap());
    }
    for &method in Method::ALL {
        check(&Queens::new(10).unwrap().method(method).unwrap());
    }
    check(&Queens::new(33).unwrap().place(3, 4).unwrap());
}

#[test]
fn sudoku() {
    for &level in sudoku::Propagation::ALL {
        for shape in [Shape::new(6).unwrap(), Shape::CLASSIC.with_diagonals(true)] {
            check(&Sudoku::new(&Grid::empty(shape), level));
        }
    }
}

#[test]
fn colouring() {
    let graph = random_graph(20, &mut fastrand::Rng::with_seed(2));
    for colours in [4, 17, 129] {
        let question = Colouring::new(&graph, colours).unwrap();
        check(&question);
        for &level in colouring::Propagation::ALL {
            check(&question.clone().propagation(level));
        }
    }
}

#[test]
fn sat() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut literal = || rng.i32(1..=24) * if rng.bool() { 1 } else { -1 };
    let clauses: Vec<Vec<i32>> =
        (0..60).map(|clause| (0..3 + clause % 2).map(|_| literal()).collect()).collect();
    for &level in sat::Propagation::ALL {
        check(&Cnf::new(24, &clauses).unwrap().propagation(level));
    }
    check(&"(a xor b xor c) or (d -> e) and (a <-> f)".parse::<Formula>().unwrap());
}

#[test]
fn cover() {
    // Dominoes on a strip of two rows, at a length for each size of set.
    for length in [6, 40, 70, 260] {
        let cells: Vec<String> = (0..2 * length).map(|cell| cell.to_string()).collect();
        let mut cover = Cover::new(&cells, [""; 0]).unwrap();
        for pair in cells.chunks(2) {
            cover.add_option(pair).unwrap();
        }
        for (left, right) in cells.iter().zip(&cells[2..]).take(20) {
            cover.add_option([left, right]).unwrap();
        }
        check(&cover);
    }
}

#[test]
fn magic() {
    check(&Magic::new(4).unwrap().unique().unwrap());
    let squares: Vec<i64> = (0..16).map(|index| index / 2 * (index / 2)).collect();
    check(&Magic::with_numbers(4, &squares).unwrap());
}

#[test]
fn routes_and_games() {
    check(&Maze::read(Input::from_bytes("room", "S...\n.#..\n....\n...G\n")).unwrap());
    check(&Journey::new(&random_graph(12, &mut fastrand::Rng::with_seed(4)), 0, 11).unwrap());
    check(&GameTree::new(Mnk::tic_tac_toe()));
}
