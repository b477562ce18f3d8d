//! The command refuses flags by what each problem says that it can do, so that must be what it does.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use backtrail::graph::Graph;
use backtrail::problems::colouring::Colouring;
use backtrail::problems::cover::Cover;
use backtrail::problems::flatzinc::FlatZinc;
use backtrail::problems::game::{GameTree, Mnk};
use backtrail::problems::magic::Magic;
use backtrail::problems::queens::Queens;
use backtrail::problems::route::{Journey, Maze, Tour};
use backtrail::problems::sat::{Cnf, Formula};
use backtrail::problems::sudoku::{Grid, Propagation, Task};
use backtrail::{AnyInstance, Input, Order, Policy, Search, Switch, View};
use backtrail_engine::Ability;

/// A small instance of each problem, which takes some search, and what its kind claims.
fn problems() -> Vec<(&'static str, AnyInstance, &'static [Ability])> {
    let input = |text: &str| Input::from_bytes("text", text);
    let wheel = Graph::from_edges(8, (0..7).flat_map(|rim| [(rim, 7), (rim, (rim + 1) % 7)]));
    let cnf = Cnf::read(input("p cnf 4 4\n1 2 3 0\n-1 -2 4 0\n2 -3 -4 0\n-1 3 4 0\n")).unwrap().0;
    let formula: Formula = "(a or b or c) and (not a or not b or d)".parse().unwrap();
    let cover = Cover::read(input("a b c d\na b\nc d\na c\nb d\na\nb\nc\nd\n")).unwrap().0;
    let model =
        "var 1..3: x :: output_var;\nvar 1..3: y :: output_var;\nconstraint int_ne(x, y);\nsolve satisfy;\n";
    let game = GameTree::new(Mnk::tic_tac_toe().with_position("XO./.X./...").unwrap());
    let grid: Grid = "1...............".parse().unwrap();
    vec![
        ("queens", AnyInstance::new(Queens::new(6).unwrap()), Queens::ABILITIES),
        ("color", AnyInstance::new(Colouring::new(&wheel, 4).unwrap()), Colouring::ABILITIES),
        ("sat", AnyInstance::new(cnf), Cnf::ABILITIES),
        ("formula", AnyInstance::new(formula), Formula::ABILITIES),
        ("magic", AnyInstance::new(Magic::new(3).unwrap()), Magic::ABILITIES),
        ("maze", AnyInstance::new(Maze::read(input("S..\n...\n..G\n")).unwrap()), Maze::ABILITIES),
        ("path", AnyInstance::new(Journey::new(&wheel, 0, 3).unwrap()), Journey::ABILITIES),
        ("tour", AnyInstance::new(Tour::cycle(&wheel)), Tour::ABILITIES),
        ("cover", AnyInstance::new(cover), Cover::ABILITIES),
        ("fzn", AnyInstance::new(FlatZinc::read(input(model)).unwrap().0), FlatZinc::ABILITIES),
        ("game", AnyInstance::new(game), GameTree::<Mnk>::ABILITIES),
        ("sudoku", AnyInstance::new(grid.to_instance(Propagation::default())), Task::Solve.abilities()),
    ]
}

/// Notes whether it is asked about an aspect, and whether one lacks a degree.
#[derive(Default)]
struct Findings {
    was_asked: AtomicBool,
    lacks_a_degree: AtomicBool,
}

struct Inspector(Arc<Findings>);

impl Policy for Inspector {
    fn aspect_cost(&self, state: &dyn View, aspect: usize) -> u64 {
        self.0.was_asked.store(true, Relaxed);
        self.0.lacks_a_degree.fetch_or(state.degree(aspect).is_none(), Relaxed);
        0
    }
}

#[test]
fn a_problem_claims_degrees_if_its_aspects_have_them() {
    for (name, instance, claims) in problems() {
        let findings = Arc::new(Findings::default());
        let search = Search::new().threads(1).policy(Inspector(findings.clone()));
        assert!(search.count(&instance).is_complete() && findings.was_asked.load(Relaxed), "{name}");
        assert_eq!(claims.contains(&Ability::Degrees), !findings.lacks_a_degree.load(Relaxed), "{name}");
    }
}

#[test]
fn a_problem_claims_a_cache_if_it_fills_one() {
    for (name, instance, claims) in problems() {
        let stats = Search::new().threads(1).cache(Switch::On).count(&instance).stats();
        assert_eq!(claims.contains(&Ability::Cache), stats.cache_bytes > 0, "{name}");
    }
}

#[test]
fn a_problem_claims_to_learn_if_learning_takes_the_place_of_a_policy() {
    for (name, instance, claims) in problems() {
        let findings = Arc::new(Findings::default());
        let search = Search::new().threads(1).policy(Inspector(findings.clone())).learn(Switch::On);
        assert!(search.first(&instance).is_complete(), "{name}");
        assert_eq!(claims.contains(&Ability::Learn), !findings.was_asked.load(Relaxed), "{name}");
    }
}

#[test]
fn a_problem_that_claims_no_randomness_ignores_the_seed() {
    for (name, instance, claims) in problems() {
        if claims.contains(&Ability::Random) {
            continue;
        }
        let nodes = |seed| Search::new().threads(1).seed(seed).count(&instance).stats().nodes;
        let static_nodes =
            |seed| Search::new().threads(1).order(Order::Static).seed(seed).first(&instance).stats().nodes;
        assert_eq!((nodes(1), static_nodes(1)), (nodes(2), static_nodes(2)), "{name}");
    }
}
