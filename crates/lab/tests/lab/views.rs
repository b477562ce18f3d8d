//! Drawing searches.

use std::sync::{Arc, Mutex};

use backtrail::graph::Graph;
use backtrail::lab::{Scene, SpotRole, Trace, Tree};
use backtrail::problems::colouring::Colouring;
use backtrail::problems::queens::Queens;
use backtrail::{Instance, Order, Search};

pub fn tree_of(search: Search, instance: &impl Instance) -> Tree {
    let tree = Arc::new(Mutex::new(Tree::new()));
    assert!(search.observer(tree.clone()).count(instance).is_complete());
    tree.lock().unwrap().clone()
}

#[test]
fn the_four_queens_tree_is_the_one_worked_out_on_paper() {
    // Each edge, from its parent's number, with what is at its end.
    let expected = [
        (0, "r1=c1", ""),
        (1, "r2=c3", "✗"),
        (1, "r2=c4", ""),
        (3, "r3=c2", "✗"),
        (0, "r1=c2", ""),
        (5, "r2=c4", ""),
        (6, "r3=c1", ""),
        (7, "r4=c3", "✓ solution"),
        (0, "r1=c3", ""),
        (9, "r2=c1", ""),
        (10, "r3=c4", ""),
        (11, "r4=c2", "✓ solution"),
        (0, "r1=c4", ""),
        (13, "r2=c1", ""),
        (14, "r3=c3", "✗"),
        (13, "r2=c2", "✗"),
    ];
    let dot = tree_of(Search::new().order(Order::Static), &Queens::new(4).unwrap()).to_dot(100);
    assert_eq!(dot.matches("->").count(), expected.len());
    for (node, (parent, label, mark)) in (1..).zip(expected) {
        assert!(
            dot.contains(&format!("label=\"{mark}\"];\n  n{parent} -> n{node} [label=\"{label}\"]")),
            "node {node} in {dot}"
        );
    }
}

#[test]
fn folded_subtrees_account_for_every_node() {
    // This tree is also too large to be stored whole.
    let tree = tree_of(Search::new().order(Order::Static), &Queens::new(11).unwrap());
    for cap in [1, 40, 700] {
        let dot = tree.to_dot(cap);
        let folded: usize = dot
            .split("\"▸ ")
            .skip(1)
            .map(|rest| rest.split(' ').next().unwrap().parse::<usize>().unwrap())
            .sum();
        let drawn = dot.matches("->").count();
        assert!(
            drawn <= cap
                && dot.contains("nodes: 166925, solutions: 2680")
                && dot.contains(&format!("at most {cap}"))
        );
        assert_eq!(drawn + folded, 166_925);
    }
}

#[test]
fn a_trace_states_where_it_was_cut() {
    let trace = Arc::new(Mutex::new(Trace::new()));
    assert!(Search::new().observer(trace.clone()).count(&Queens::new(9).unwrap()).is_complete());
    let html = trace.lock().unwrap().to_html("title");
    assert_eq!(html.matches("],\n").count() as u64, Trace::MAX_STEPS);
    assert!(html.contains("\"guess\",\"♛\"") && html.contains("\"columns\":9"));
}

#[test]
fn a_scene_shows_what_a_guess_forced() {
    let (scene, path) = (Arc::new(Mutex::new(Scene::default())), Graph::from_edges(4, [(0, 1), (1, 2)]));
    let search = Search::new().order(Order::Static).observer(scene.clone()).node_limit(1);
    assert!(!search.first(&Colouring::new(&path, 2).unwrap()).is_complete());
    let scene = scene.lock().unwrap();
    assert_eq!((scene.caption.as_str(), scene.consequences.as_str()), ("try 1=1", "forces 2=2, 3=1"));
    let roles = Vec::from_iter(
        scene.coloured_picture().unwrap().iter().map(|line| (line[0].1, line.last().unwrap().1)),
    );
    let [first, second] = [0, 1].map(SpotRole::Colour);
    assert_eq!(
        roles,
        [
            (SpotRole::Guess, first),
            (SpotRole::Forced, second),
            (SpotRole::Forced, first),
            (SpotRole::Open, second)
        ]
    );
}
