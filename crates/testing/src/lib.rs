//! What the tests of all crates share. Start at [`assert_solutions`], which checks an instance in every mode.

use std::fmt::Debug;
use std::ops::ControlFlow;

use backtrail::bits::Values;
use backtrail::jobs::Job;
use backtrail::problems::cover::Cover;
use backtrail::problems::sudoku::{Generator, Grid, Shape};
use backtrail::{Count, Goal, Instance, Isa, Order, Problem, Restarts, Search, Switch, ValueOrder};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tempfile::TempDir;

/// A temporary folder for a test that saves hundreds of times. Each save waits for the disk, so it is in memory if
/// the system offers that.
pub fn quick_folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// One search for each instruction set that this CPU has.
pub fn each_isa() -> impl Iterator<Item = Search> {
    Isa::available().map(|isa| Search::new().isa(isa).unwrap())
}

/// Every solution, in the order in which the search passed them.
pub fn list<I: Instance>(search: &Search, instance: &I) -> Vec<I::Solution> {
    let mut solutions = Vec::new();
    let outcome = search.all(instance, |solution| {
        solutions.push(solution);
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.answer().unwrap(), solutions.len() as u64);
    solutions
}

/// Checks every goal against the `expected` solutions, on one thread and several, under heuristics that `seed` picks.
pub fn assert_solutions<I: Instance, K: Ord + Debug + Send + Sync>(
    instance: &I,
    key: impl Fn(I::Solution) -> K + Sync,
    mut expected: Vec<K>,
    seed: u64,
) {
    thread_local! {
        /// On a machine with fewer cores, each search would otherwise start threads of its own.
        static POOL: ThreadPool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    }
    expected.sort();
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut odd = Search::new()
        .seed(seed)
        .order(*rng.choice(Order::ALL).unwrap())
        .values(*rng.choice(ValueOrder::ALL).unwrap());
    if seed.is_multiple_of(3) {
        odd = odd.restarts(*rng.choice(Restarts::ALL).unwrap());
    }
    let learning = Search::new().seed(seed % 2).learn(Switch::On).check_explanations(true).cache(Switch::On);
    let total = Count::from(expected.len() as u64);
    // The second size has room for a few entries.
    for (threads, bytes) in [(1, 1 << 20), (1 + seed as usize % 2, 200)] {
        let search = Search::new().cache(Switch::On).threads(threads).memory(bytes);
        assert_eq!(search.count(instance).answer().unwrap(), total, "seed {seed}, {search:?}");
    }
    for search in [Search::new(), odd, learning] {
        let check = |threads| assert_goals(instance, &key, &expected, &search.clone().threads(threads), seed);
        let (alone, shared) = (check(1), POOL.with(|pool| pool.install(|| check(3))));
        assert_eq!(alone, shared, "seed {seed}: `first` depends on the threads");
    }
}

/// Checks every goal of one search against the sorted `expected` solutions. Returns its first solution.
fn assert_goals<I: Instance, K: Ord + Debug>(
    instance: &I,
    key: &impl Fn(I::Solution) -> K,
    expected: &[K],
    search: &Search,
    seed: u64,
) -> Option<K> {
    let mut listed: Vec<K> = list(search, instance).into_iter().map(key).collect();
    listed.sort();
    assert_eq!(listed, expected, "seed {seed}, {search:?}");

    let total = Count::from(expected.len() as u64);
    assert_eq!(search.count(instance).answer().unwrap(), total, "seed {seed}, {search:?}");
    let in_units = Job::new().count(instance, search).unwrap().answer().unwrap();
    assert_eq!(in_units.total(), Some(&total), "seed {seed}, {search:?}");

    let any = search.any(instance).answer().unwrap().map(key);
    let first = search.first(instance).answer().unwrap().map(key);
    for found in [&any, &first] {
        let is_right = found.as_ref().map_or(expected.is_empty(), |found| expected.contains(found));
        assert!(is_right, "seed {seed}: {found:?}");
    }
    first
}

/// Wanders through a problem's tree, and checks that each undo brings back exactly the open aspects and their values.
pub fn assert_undo_restores<P: Problem>(mut problem: P, seed: u64) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let view = |problem: &P| -> Vec<(usize, Vec<usize>)> {
        problem.open_aspects().map(|aspect| (aspect, problem.values(aspect).members().collect())).collect()
    };
    let (mut path, mut alive) = (Vec::new(), problem.prepare(Goal::All));
    for _ in 0..500 {
        let before = if alive { view(&problem) } else { Vec::new() };
        let choice = rng.choice(&before).and_then(|(aspect, values)| Some((*aspect, *rng.choice(values)?)));
        if let Some((aspect, value)) = choice.filter(|_| rng.u8(..4) > 0) {
            alive = problem.assign(aspect, value);
            path.push((aspect, value, before));
        } else if let Some((aspect, value, before)) = path.pop() {
            problem.undo(aspect, value);
            assert_eq!(view(&problem), before, "seed {seed}");
            alive = true;
        }
    }
}

/// Every list of `length` numbers below `base`.
pub fn tuples(base: usize, length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..base.pow(length as u32))
        .map(move |code| (0..length as u32).map(|place| code / base.pow(place) % base).collect())
}

/// Clauses of three literals, as many as make about half of such formulas satisfiable.
pub fn threshold_formula(variables: i32, seed: u64) -> Vec<Vec<i32>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut literal = || rng.i32(1..=variables) * if rng.bool() { 1 } else { -1 };
    (0..variables * 43 / 10).map(|_| vec![literal(), literal(), literal()]).collect()
}

/// A grid whose cells are numbered at random, but for the first and the last.
pub fn shuffled_grid(rows: usize, columns: usize, seed: u64) -> Vec<(usize, usize)> {
    let (cells, mut rng) = (rows * columns, fastrand::Rng::with_seed(seed));
    let mut names = Vec::from_iter(0..cells);
    rng.shuffle(&mut names[1..cells - 1]);
    let across = (0..cells).filter(|cell| (cell + 1) % columns != 0).map(|cell| (cell, cell + 1));
    let down = (columns..cells).map(|cell| (cell - columns, cell));
    let mut edges = Vec::from_iter(across.chain(down).map(|(a, b)| (names[a], names[b])));
    rng.shuffle(&mut edges);
    edges
}

/// The perfect matchings of a graph, as an exact cover.
pub fn matchings(vertices: usize, edges: &[(usize, usize)]) -> Cover {
    let mut cover = Cover::new((0..vertices).map(|vertex| vertex.to_string()), [""; 0]).unwrap();
    edges.iter().for_each(|(a, b)| cover.add_option([a.to_string(), b.to_string()]).unwrap());
    cover
}

/// Minimal Sudokus, each with its solution.
pub fn generated(shape: Shape, count: u64) -> Vec<(Grid, Grid)> {
    let mut made = Vec::new();
    let outcome = Generator::new(shape).generate(count, &Search::new(), |puzzle, solution| {
        made.push((puzzle.clone(), solution.clone()));
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap().answer(), Ok(count));
    made
}
