//! Hamiltonian paths and cycles, against brute force.

use backtrail::graph::Graph;
use backtrail::problems::route::{Maze, Tour};
use backtrail::{Input, Search};
use backtrail_testing::{assert_solutions, list, shuffled_grid};

/// Every order of the vertices in which each has an edge to the next.
fn paths(graph: &Graph) -> Vec<Vec<usize>> {
    let mut paths = Vec::from_iter(graph.vertices().map(|vertex| vec![vertex]));
    for _ in 1..graph.vertices().len() {
        let extend = |path: &Vec<usize>| {
            let onward = graph.neighbours(path[path.len() - 1]).filter(|next| !path.contains(next));
            onward.map(|next| [&path[..], &[next]].concat()).collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(extend).collect();
    }
    paths
}

#[test]
fn random_tours_match_brute_force() {
    let mut solvable = 0;
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, is_directed) = (rng.usize(1..8), rng.bool());
        let pairs =
            Vec::from_iter((0..rng.usize(..=size * size)).map(|_| (rng.usize(..size), rng.usize(..size))));
        let graph = if is_directed { Graph::from_arcs(size, pairs) } else { Graph::from_edges(size, pairs) };
        let [from, to] = [0, 1].map(|_| rng.bool().then(|| rng.usize(..size)));
        let is_cycle = seed % 4 == 0 || from.is_some() && from == to && size > 1;
        let tour = if seed % 4 == 0 { Tour::cycle(&graph) } else { Tour::path(&graph, from, to).unwrap() };

        let mut expected = paths(&graph);
        if is_cycle {
            let first = from.filter(|_| seed % 4 != 0).unwrap_or(0);
            expected.retain(|path| path[0] == first && graph.has_edge(path[size - 1], first));
            expected.retain(|path| is_directed || path[1] < path[size - 1]);
            expected.iter_mut().for_each(|path| path.push(first));
        } else {
            expected.retain(|path| {
                from.is_none_or(|from| path[0] == from) && to.is_none_or(|to| path[size - 1] == to)
            });
            expected.retain(|path| is_directed || from.or(to).is_some() || path[0] <= path[size - 1]);
        }
        assert!(
            expected.iter().all(|route| tour.is_route(route) && !tour.is_route(&route[1..])),
            "seed {seed}"
        );
        solvable += usize::from(!expected.is_empty());
        assert_solutions(&tour, |route| route, expected, seed);
    }
    assert!((75..225).contains(&solvable), "{solvable}");
}

#[test]
fn a_knight_tours_large_boards_and_no_rook_tours_an_odd_one() {
    let search = Search::new().node_limit(100_000);
    for side in [8, 20] {
        let is_a_move =
            |&(a, b): &(usize, usize)| (a / side).abs_diff(b / side) * (a % side).abs_diff(b % side) == 2;
        let pairs = (0..side * side).flat_map(|a| (0..a).map(move |b| (a, b)));
        let tour = Tour::cycle(&Graph::from_edges(side * side, pairs.filter(is_a_move)));
        assert!(tour.is_route(&search.first(&tour).answer().unwrap().unwrap()));
    }
    assert_eq!(
        search.first(&Tour::cycle(&Graph::from_edges(225, shuffled_grid(15, 15, 0)))).answer(),
        Ok(None)
    );
}

#[test]
fn a_tour_of_a_maze_may_pass_one_goal_to_end_at_another() {
    let maze = Maze::read(Input::from_bytes("test", "SG.#\n..G#\n")).unwrap();
    let steps = |tour: Option<Tour>| {
        let mut steps =
            Vec::from_iter(list(&Search::new(), &tour.unwrap()).iter().map(|route| maze.steps(route)));
        steps.sort();
        steps
    };
    assert_eq!(steps(maze.hamiltonian_paths()), ["SEENW", "SENES"]);
    assert_eq!(steps(maze.hamiltonian_cycles()), ["EESWWN"]);
}
