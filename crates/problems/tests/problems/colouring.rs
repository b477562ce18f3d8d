//! Colouring, against brute force and published optima.

use backtrail::graph::Graph;
use backtrail::problems::colouring::{
    Colouring, Propagation, chromatic_number, chromatic_number_with, is_proper,
};
use backtrail::{Count, Order, Search, Switch};
use backtrail_testing::{assert_solutions, tuples};

fn complete(size: usize) -> Graph {
    Graph::from_edges(size, (0..size).flat_map(|a| (0..a).map(move |b| (a, b))))
}

#[test]
fn random_graphs_match_brute_force() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, k) = (rng.usize(..9), rng.usize(..5));
        let edges: Vec<(usize, usize)> = (0..rng.usize(..=3 * size))
            .map(|_| (rng.usize(..size), rng.usize(..size)))
            .filter(|(a, b)| a != b)
            .collect();
        let proper =
            |k| tuples(k, size).filter(|colours| edges.iter().all(|&(a, b)| colours[a] != colours[b]));
        let graph = Graph::from_arcs(size, edges.iter().copied());
        let question = Colouring::new(&graph, k).unwrap();
        assert_solutions(&question, |colours| colours, proper(k).collect(), seed);
        assert_solutions(
            &question.propagation(*rng.choice(Propagation::ALL).unwrap()),
            |colours| colours,
            proper(k).collect(),
            seed,
        );

        let least = (0..).find(|&k| proper(k).next().is_some()).unwrap();
        for search in [Search::new(), Search::new().order(Order::Static), Search::new().learn(Switch::On)] {
            let bounds = chromatic_number(&graph, &search).unwrap().answer().unwrap();
            assert_eq!((bounds.at_least, bounds.at_most), (least, least), "seed {seed}");
            assert!(is_proper(&graph, &bounds.colouring, least));
        }
    }
}

#[test]
fn wide_domains_count_exactly() {
    for k in [16_u64, 17, 128, 129, 300] {
        let size = k as usize;
        assert_eq!(
            Search::new().count(&Colouring::new(&complete(size), size).unwrap()).answer().unwrap(),
            (1..=k).map(Count::from).product::<Count>()
        );
        assert_eq!(
            Search::new().first(&Colouring::new(&complete(size + 1), size).unwrap()).answer(),
            Ok(None)
        );
        let square = Graph::from_edges(4, [(0, 1), (1, 2), (2, 3), (3, 0)]);
        assert_eq!(
            Search::new().count(&Colouring::new(&square, size).unwrap()).answer().unwrap(),
            (k - 1).pow(4) + k - 1
        );
    }
    assert!(Colouring::new(&complete(2), 1025).is_err());
}

#[test]
fn a_long_path_is_counted_without_a_search() {
    let path = Graph::from_edges(5000, (1..5000).map(|vertex| (vertex - 1, vertex)));
    let count = Search::new().node_limit(10).count(&Colouring::new(&path, 3).unwrap()).answer().unwrap();
    assert_eq!(count, Count::from(3) * Count::from(2).pow(4999));
}

#[test]
fn a_large_graph_is_not_taken_apart_after_a_stop() {
    let ring = Graph::from_edges(50_001, (0..50_001).map(|vertex| (vertex, (vertex + 1) % 50_001)));
    let monitor = backtrail::Monitor::new();
    monitor.cancel();
    let search = Search::new().monitor(&monitor);
    let outcome = chromatic_number(&ring, &search).unwrap();
    let bounds = outcome.so_far();
    assert!(!outcome.is_complete() && bounds.at_least <= 3 && bounds.at_most > 3);
    assert!(backtrail::problems::colouring::is_proper(&ring, &bounds.colouring, bounds.at_most));
    assert!(!search.first(&Colouring::new(&ring, 3).unwrap()).is_complete());
}

/// A graph whose vertices `v` can have the colours `v % k`, and whose first `k` are a clique.
fn planted(size: usize, k: usize, edges: usize, seed: u64) -> Graph {
    let mut rng = fastrand::Rng::with_seed(seed);
    let random = (0..edges).map(|_| (rng.usize(..size), rng.usize(..size))).filter(|(a, b)| a % k != b % k);
    Graph::from_edges(size, Vec::from_iter(random.chain((0..k).flat_map(|a| (0..a).map(move |b| (a, b))))))
}

#[test]
fn bounds_close_in_step_by_step_and_alike_on_any_threads() {
    let mut moves = 0;
    for seed in 0..6 {
        let graph = planted(120, 10, 4500, seed);
        let mut seen = Vec::new();
        let alone =
            chromatic_number_with(&graph, &Search::new().threads(1), |bounds| seen.push(bounds.clone()));
        let alone = alone.unwrap().answer().unwrap();
        assert_eq!((alone.at_least, alone.at_most, seen.last()), (10, 10, Some(&alone)));
        assert!(seen.iter().all(|bounds| is_proper(&graph, &bounds.colouring, bounds.at_most)));
        assert!(seen.is_sorted_by(|a, b| a.at_least <= b.at_least && a.at_most >= b.at_most && a != b));
        assert_eq!(chromatic_number(&graph, &Search::new().threads(3)).unwrap().answer(), Ok(alone));
        moves += seen.len() - 1;
    }
    assert!(moves >= 6);
}

#[test]
fn a_chain_of_gadgets_that_defeats_plain_search_is_refuted_in_few_nodes() {
    // Two triangles on one edge give their tips the same colour, so a ring of them closed by an edge needs four.
    let diamonds = (0..40)
        .flat_map(|link| [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)].map(|(a, b)| (3 * link + a, 3 * link + b)));
    let graph = Graph::from_edges(121, diamonds.chain([(0, 120)]));
    let outcome = chromatic_number(&graph, &Search::new().threads(1).node_limit(100_000)).unwrap();
    assert_eq!(outcome.answer().unwrap().at_least, 4);
}

#[test]
fn a_large_graph_is_coloured_in_every_way_to_search() {
    let graph = planted(20_000, 4, 70_000, 1);
    for search in [
        Search::new(),
        Search::new().learn(Switch::On),
        Search::new().learn(Switch::Off),
        Search::new().kernels(false),
    ] {
        let found = search.node_limit(1_000_000).first(&Colouring::new(&graph, 4).unwrap()).answer();
        assert!(is_proper(&graph, &found.unwrap().unwrap(), 4));
    }
}
