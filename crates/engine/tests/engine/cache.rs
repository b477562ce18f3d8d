//! Counts with a cache. `assert_solutions` also tries one on every problem, against brute force.

use std::time::Duration;

use backtrail::bits::{BitSet, Trail};
use backtrail::graph::Graph;
use backtrail::jobs::{self, Job, Shard};
use backtrail::problems::colouring::Colouring;
use backtrail::problems::route::{Journey, Tour};
use backtrail::problems::sat::{Cnf, Formula};
use backtrail::{AnyInstance, Count, Key, Monitor, Problem, Search, Stop, Switch};
use backtrail_testing::{assert_solutions, matchings, shuffled_grid, threshold_formula, tuples};

/// Sets of vertices of which no two are neighbours.
#[derive(Clone)]
struct Independent {
    graph: Graph,
    /// The values that each vertex has left, and whether it is open.
    vertices: Trail<(u8, bool)>,
    has_links: bool,
    /// Whether its keys say so much that no two match.
    is_verbose: bool,
}

impl Independent {
    fn new(graph: Graph, has_links: bool) -> Self {
        Self {
            vertices: Trail::new(vec![(0b11, true); graph.vertices().len()]),
            graph,
            has_links,
            is_verbose: false,
        }
    }
}

impl Problem for Independent {
    type Values = u8;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.graph.vertices().filter(|&vertex| self.vertices[vertex].1)
    }
    fn values(&self, vertex: usize) -> u8 {
        self.vertices[vertex].0
    }
    fn assign(&mut self, vertex: usize, value: usize) -> bool {
        self.vertices.save();
        self.vertices.set(vertex, (u8::single(value), false));
        for other in self.graph.neighbours(vertex).filter(|_| value == 1) {
            self.vertices.set(other, (0b01, self.vertices[other].1));
        }
        true
    }
    fn undo(&mut self, _vertex: usize, _value: usize) {
        self.vertices.restore();
    }
    fn solution(&self) -> Vec<usize> {
        self.vertices.iter().map(|&(values, _)| usize::from(values == 0b10)).collect()
    }
    fn cache_key(&self, vertices: &[usize], key: &mut Key) {
        vertices.iter().for_each(|&vertex| key.push(self.values(vertex).into()));
        self.vertices.iter().filter(|_| self.is_verbose).for_each(|&(values, _)| key.push(values.into()));
    }
    fn links(&self, vertex: usize) -> Option<impl Iterator<Item = usize>> {
        self.has_links.then(|| self.graph.neighbours(vertex))
    }
}

fn grid(side: usize) -> Graph {
    Graph::from_edges(side * side, shuffled_grid(side, side, side as u64))
}

/// Triangles that each share an edge with an earlier one. Any order of them has a wide border somewhere.
fn tree_of_triangles(vertices: usize, seed: u64) -> Vec<(usize, usize)> {
    let (mut edges, mut rng) = (vec![(0, 1)], fastrand::Rng::with_seed(seed));
    for vertex in 2..vertices {
        let (a, b) = edges[rng.usize(..edges.len())];
        edges.extend([(a, vertex), (b, vertex)]);
    }
    edges
}

fn independent_sets(graph: &Graph) -> Cnf {
    let arcs =
        graph.vertices().flat_map(|a| graph.neighbours(a).map(move |b| [-1 - a as i32, -1 - b as i32]));
    Cnf::new(graph.vertices().len(), arcs).unwrap()
}

/// Counts that plain search would take hours or ages over.
fn large_counts() -> Vec<(AnyInstance, &'static str)> {
    let pairs: Vec<String> = (0..30).map(|pair| format!("(a{pair} or b{pair})")).collect();
    vec![
        (AnyInstance::new(matchings(100, &shuffled_grid(10, 10, 1))), "258584046368"),
        (AnyInstance::new(Colouring::new(&grid(8), 3).unwrap()), "40724629633188"),
        (AnyInstance::new(Journey::new(&grid(8), 0, 63).unwrap()), "789360053252"),
        (
            AnyInstance::new(
                Journey::new(
                    &Graph::from_arcs(60, (0..60).flat_map(|to| (0..to).map(move |from| (from, to)))),
                    0,
                    59,
                )
                .unwrap(),
            ),
            "288230376151711744",
        ),
        (AnyInstance::new(Tour::cycle(&grid(10))), "467260456608"),
        (AnyInstance::new(independent_sets(&grid(9))), "770548397261707"),
        (AnyInstance::new(Independent::new(grid(9), true)), "770548397261707"),
        (AnyInstance::new(pairs.join(" and ").parse::<Formula>().unwrap()), "205891132094649"),
    ]
}

#[test]
fn a_problem_with_keys_matches_brute_force() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let graph = Graph::from_edges(
            10,
            Vec::from_iter((0..rng.usize(5..20)).map(|_| (rng.usize(..10), rng.usize(..10)))),
        );
        let is_independent =
            |set: &Vec<usize>| (0..10).all(|a| graph.neighbours(a).all(|b| set[a] + set[b] < 2));
        let expected = tuples(2, 10).filter(is_independent).collect();
        assert_solutions(&Independent::new(graph.clone(), seed % 2 == 0), |set| set, expected, seed);
    }
}

#[test]
fn large_counts_need_no_flag_on_any_number_of_threads() {
    for (instance, count) in large_counts() {
        for threads in [1, 2, 7] {
            let outcome = Search::new().threads(threads).node_limit(20_000_000).count(&instance);
            assert!(outcome.stats().cache_bytes > 0 || count == "205891132094649");
            assert_eq!(outcome.answer().unwrap().to_string(), count);
        }
    }
}

#[test]
fn a_full_cache_keeps_to_its_memory_and_stays_exact() {
    let instances = [
        (AnyInstance::new(Journey::new(&grid(5), 0, 24).unwrap()), 8512, 1 << 10),
        (AnyInstance::new(Independent::new(grid(6), true)), 5_598_861, 16 << 10),
    ];
    for (instance, count, bytes) in instances {
        for threads in [1, 2, 7] {
            let monitor = Monitor::new();
            let search =
                Search::new().cache(Switch::On).threads(threads).monitor(&monitor).node_limit(10_000_000);
            let outcome = search.memory(bytes / threads).count(&instance);
            assert!(
                monitor.cache_is_full() && outcome.stats().cache_bytes <= bytes * 3 / 2,
                "{:?}",
                outcome.stats()
            );
            assert_eq!(outcome.answer().unwrap(), count);
        }
    }
}

#[test]
fn levels_that_the_threads_share_are_counted_exactly() {
    let journey = Journey::new(&grid(10), 0, 99).unwrap();
    // Many ways lead to each of its states, so a level can be merged to make room.
    let pairs = Vec::from_iter((0..22).flat_map(|a| (0..a).map(move |b| (a, b))));
    let (complete, odd_factorial) = (matchings(22, &pairs), (1..22).step_by(2).product::<u64>());
    for threads in [2, 7] {
        let (search, monitor) = (Search::new().threads(threads).node_limit(20_000_000), Monitor::new());
        assert_eq!(search.count(&journey).answer().unwrap().to_string(), "41044208702632496804");
        let cramped = search.cache(Switch::On).monitor(&monitor).memory((200 << 10) / threads);
        assert_eq!(cramped.count(&complete).answer().unwrap(), odd_factorial);
        assert!(monitor.cache_is_full());
    }
}

#[test]
fn problems_that_branch_like_a_tree_come_apart() {
    let search = Search::new().node_limit(5_000_000);
    // With a vertex in the middle of each edge, none can simply be peeled off.
    let edges = tree_of_triangles(300, 1)
        .into_iter()
        .zip(300..)
        .flat_map(|((a, b), middle)| [(a, middle), (middle, b)]);
    let subdivided = Graph::from_edges(300 + 597, edges);
    assert_eq!(search.count(&Colouring::new(&subdivided, 2).unwrap()).answer().unwrap(), 2);

    let whole = Colouring::new(&Graph::from_edges(300, tree_of_triangles(300, 1)), 4).unwrap();
    let unreduced = search.clone().kernels(false).cache(Switch::On).count(&whole);
    assert_eq!(unreduced.answer().unwrap(), Count::from(12) * Count::from(2).pow(298));

    // Each vertex may also stay single, so a cover is a set of edges of which no two touch.
    let edges = tree_of_triangles(150, 2);
    let mut cover = matchings(150, &edges);
    (0..150).for_each(|vertex| cover.add_option([vertex.to_string()]).unwrap());
    let touch = |a: usize, b: usize| {
        [edges[a].0, edges[a].1].iter().any(|end| [edges[b].0, edges[b].1].contains(end))
    };
    let pairs = (0..edges.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| touch(a, b));
    let by_links = Independent::new(Graph::from_edges(edges.len(), pairs), true);
    assert_eq!(search.count(&cover).answer().unwrap(), search.count(&by_links).answer().unwrap());
}

#[test]
fn formulas_that_need_learning_agree_with_plain_search() {
    for seed in 0..30 {
        let cnf = Cnf::new(70, &threshold_formula(70, seed)[..250 + seed as usize]).unwrap();
        let plain = Search::new().cache(Switch::Off).count(&cnf).answer().unwrap();
        let search =
            Search::new().cache(Switch::On).threads(1 + seed as usize % 2).memory(1 << (12 + seed % 10));
        assert_eq!(search.count(&cnf).answer().unwrap(), plain, "seed {seed}");
    }
}

#[test]
fn a_long_narrow_formula_takes_a_few_nodes_for_each_variable() {
    let chain = Cnf::new(3000, (1..3000).map(|variable| [-variable, -variable - 1])).unwrap();
    let fibonacci =
        (0..3000).fold((Count::ONE, Count::ONE), |(before, last), _| (last.clone(), before + last));
    assert_eq!(Search::new().cache(Switch::On).node_limit(7000).count(&chain).answer().unwrap(), fibonacci.1);
}

#[test]
fn projected_counts_match_brute_force() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let cnf = Cnf::new(11, &threshold_formula(11, seed)[..rng.usize(..45)]).unwrap();
        let shown = Vec::from_iter((1..=11).filter(|_| rng.bool()));
        let models = tuples(2, 11)
            .filter(|bits| cnf.is_satisfied_by(&Vec::from_iter(bits.iter().map(|&bit| bit == 1))));
        let images: std::collections::HashSet<Vec<usize>> =
            models.map(|bits| shown.iter().map(|variable| bits[variable - 1]).collect()).collect();
        let projected = cnf.projected(shown).unwrap();
        for search in [Search::new().threads(2), Search::new().cache(Switch::Off).memory(100)] {
            assert_eq!(search.count(&projected).answer().unwrap(), images.len() as u64, "seed {seed}");
        }
        let tally = Job::new().count(&projected, &Search::new()).unwrap().answer().unwrap();
        assert_eq!(tally.total(), Some(&Count::from(images.len() as u64)));
    }
    assert!(Cnf::new(2, [[1]]).unwrap().projected([3]).is_err());
}

#[test]
fn a_count_that_is_stopped_gives_a_true_lower_bound() {
    let mut are_useful = 0;
    for (instance, count) in large_counts() {
        let count: backtrail::BigUint = count.parse().unwrap();
        for (nodes, caching) in
            [10, 300, 3000, 20_000].into_iter().flat_map(|nodes| [(nodes, Switch::On), (nodes, Switch::Auto)])
        {
            let outcome = Search::new().threads(1).cache(caching).node_limit(nodes).count(&instance);
            let bound = outcome.so_far().to_biguint();
            assert!(
                bound == count || bound < count && outcome.stop() == Some(Stop::NodeLimit),
                "{bound} of {count}"
            );
            are_useful += usize::from(bound < count && bound > (100 * nodes).into());
        }
        let limited = Search::new().limit(1_000_000_000).count(&instance);
        assert_eq!(
            (limited.stop(), limited.so_far()),
            (Some(Stop::SolutionLimit), &Count::from(1_000_000_000))
        );
    }
    assert!(are_useful > 0);
}

#[test]
fn a_part_with_no_solution_that_plain_search_cannot_refute_makes_the_count_zero() {
    let chain: Vec<String> = (0..60).map(|number| format!("x{number}")).collect();
    let reversed: Vec<String> = chain.iter().rev().cloned().collect();
    let text = format!("({}) and not ({}) and (p or q)", chain.join(" xor "), reversed.join(" xor "));
    let formula: Formula = text.parse().unwrap();
    for nodes in [0, 50, 2500] {
        assert_eq!(*Search::new().node_limit(nodes).count(&formula).so_far(), 0);
    }
    assert_eq!(Search::new().node_limit(5_000_000).count(&formula).answer().unwrap(), 0);
}

#[test]
fn the_cache_steps_aside_where_it_does_not_pay() {
    let problem = Independent { is_verbose: true, ..Independent::new(grid(5), false) };
    let [plain, adaptive] =
        [Switch::Off, Switch::Auto].map(|caching| Search::new().threads(1).cache(caching).count(&problem));
    assert!(adaptive.stats().cache_bytes > 0, "{:?}", plain.stats());
    assert!(
        adaptive.stats().nodes < plain.stats().nodes * 11 / 10,
        "{:?}, {:?}",
        adaptive.stats(),
        plain.stats()
    );
    assert_eq!(adaptive.answer(), plain.answer());
}

#[test]
fn shards_and_estimates_of_a_cached_count_use_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    for (number, (instance, count)) in large_counts().into_iter().enumerate() {
        let paths = [0, 1].map(|index| folder.path().join(format!("{number}-{index}")));
        for (index, path) in (0..).zip(&paths) {
            let job = Job::new().shard(Shard::new(index, 2).unwrap()).checkpoint(path);
            // The trial finishes these, and is not held to the limit.
            let search = Search::new().threads(1 + index as usize).node_limit(10_000);
            assert!(job.count(&instance, &search).unwrap().answer().unwrap().is_cached);
            let again = job.count(&instance, &search.cache(Switch::Off)).unwrap().answer().unwrap();
            assert_eq!(again.resumed_units, 1 - index);
        }
        assert_eq!(jobs::merge(&paths).unwrap().total().unwrap().to_string(), count);

        let estimate =
            jobs::estimate(&instance, &Search::new(), Duration::from_secs(100)).answer().unwrap().unwrap();
        assert!(
            estimate.nodes.high < 2e7
                && (estimate.solutions.value / count.parse::<f64>().unwrap() - 1.0).abs() < 1e-9
        );
    }
}

#[test]
fn a_checkpoint_without_a_cache_goes_on_without_one() {
    let (folder, journey) = (tempfile::tempdir().unwrap(), Journey::new(&grid(6), 0, 35).unwrap());
    let job = Job::new().checkpoint(folder.path().join("paths"));
    assert!(
        !job.count(&journey, &Search::new().cache(Switch::Off).node_limit(50_000)).unwrap().is_complete()
    );
    let tally = job.count(&journey, &Search::new()).unwrap().answer().unwrap();
    assert!(!tally.is_cached && tally.resumed_units > 0 && tally.total() == Some(&1_262_816.into()));
}
