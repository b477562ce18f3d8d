//! What the tests share.

use std::fmt::Debug;
use std::ops::ControlFlow;
use std::path::PathBuf;

use backtrail::bits::Values;
use backtrail::jobs::Job;
use backtrail::{Goal, Instance, Isa, Order, Problem, Restarts, Search, ValueOrder};

/// A file of the public data that may lie beside the project. Tests that need one pass without it.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path);
    path.exists().then_some(path)
}

/// The rows of a shared table, without its header; none if it is absent.
pub fn shared_table(path: &str) -> Vec<Vec<String>> {
    let text = shared(path).map(|path| std::fs::read_to_string(path).unwrap()).unwrap_or_default();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// One search for each instruction set that this CPU has.
pub fn each_isa() -> impl Iterator<Item = Search> {
    Isa::available().map(|isa| Search::new().isa(isa).unwrap())
}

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
pub fn assert_solutions<I: Instance, K: Ord + Debug>(
    instance: &I,
    key: impl Fn(I::Solution) -> K,
    mut expected: Vec<K>,
    seed: u64,
) {
    expected.sort();
    let mut rng = fastrand::Rng::with_seed(seed);
    let odd = Search::new()
        .seed(seed)
        .order(*rng.choice(Order::ALL).unwrap())
        .values(*rng.choice(ValueOrder::ALL).unwrap());
    let odd = rng
        .choice(Restarts::ALL)
        .filter(|_| seed.is_multiple_of(3))
        .copied()
        .into_iter()
        .fold(odd, Search::restarts);
    for search in [Search::new(), odd] {
        let firsts = [1, 3].map(|threads| {
            let search = search.clone().threads(threads);
            let mut listed: Vec<K> = list(&search, instance).into_iter().map(&key).collect();
            listed.sort();
            assert_eq!(listed, expected, "seed {seed}, {search:?}");
            assert_eq!(
                search.count(instance).answer().unwrap(),
                expected.len() as u64,
                "seed {seed}, {search:?}"
            );
            let in_units = Job::new().count(instance, &search).unwrap().answer().unwrap();
            assert_eq!(in_units.total(), Some(&(expected.len() as u64).into()), "seed {seed}, {search:?}");
            [search.any(instance), search.first(instance)].map(|outcome| {
                let found = outcome.answer().unwrap().map(&key);
                assert!(
                    found.as_ref().map_or(expected.is_empty(), |found| expected.contains(found)),
                    "seed {seed}: {found:?}"
                );
                found
            })
        });
        assert_eq!(firsts[0][1], firsts[1][1], "seed {seed}: `first` depends on the threads");
    }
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
