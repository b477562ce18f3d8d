//! The engine on synthetic trees.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backtrail::{
    Count, Monitor, Observer, Order, Problem, Restarts, Search, State, StateSpace, Step, Stop, ValueOrder,
    View,
};
use backtrail_testing::{assert_undo_restores, list};
use rayon::prelude::*;

/// A random lopsided tree: each node deals its budget of leaves out very unevenly.
#[derive(Clone, Debug, PartialEq)]
struct Node {
    label: u64,
    budget: u64,
    /// One leaf in this many is a solution.
    rarity: u64,
}

impl State for Node {
    fn is_solution(&self) -> bool {
        self.budget == 1 && self.label.is_multiple_of(self.rarity)
    }

    fn successors(&self) -> impl IntoIterator<Item = Self> {
        let mut rng = fastrand::Rng::with_seed(self.label);
        let (mut left, mut children) = (if self.budget == 1 { 0 } else { self.budget }, Vec::new());
        while left > 0 {
            let budget =
                if rng.bool() { rng.u64(1..=left.min(3)) } else { rng.u64(left * 9 / 10..=left).max(1) };
            children.push(Self { label: rng.u64(..), budget, rarity: self.rarity });
            left -= budget;
        }
        children
    }
}

fn walk(node: &Node, solutions: &mut Vec<u64>) -> u64 {
    solutions.extend(node.is_solution().then_some(node.label));
    node.successors().into_iter().map(|child| 1 + walk(&child, solutions)).sum()
}

#[test]
fn lopsided_trees_lose_and_repeat_no_leaf() {
    let mut steals = 0;
    for seed in 0..12 {
        let root = Node { label: seed, budget: 20_000, rarity: [1, 7, 3000][seed as usize % 3] };
        let mut in_order = Vec::new();
        let nodes = walk(&root, &mut in_order);
        let mut sorted = in_order.clone();
        sorted.sort_unstable();
        let tree = StateSpace::new(root);
        for threads in [1, 2, 3, 16] {
            let search = Search::new().threads(threads);
            let mut labels: Vec<u64> = list(&search, &tree).iter().map(|node| node.label).collect();
            assert!(threads > 1 || labels == in_order);
            labels.sort_unstable();
            assert_eq!(labels, sorted);

            let counted = search.count(&tree);
            steals += counted.stats().steals;
            assert_eq!(counted.stats().nodes, nodes);
            assert_eq!(counted.answer().unwrap(), sorted.len() as u64);
            assert_eq!(
                search.first(&tree).answer().unwrap().map(|node| node.label),
                in_order.first().copied()
            );
            assert!(search.any(&tree).answer().unwrap().is_some_and(|node| sorted.contains(&node.label)));
        }
    }
    assert!(steals > 0, "the trees were never shared between threads");
}

#[test]
fn first_is_the_same_on_any_threads_under_every_heuristic() {
    for (seed, &values) in (0..).zip(ValueOrder::ALL.iter().cycle().take(15)) {
        let tree = StateSpace::new(Node { label: seed, budget: 30_000, rarity: 5000 });
        let search = Search::new().values(values).order(Order::Random).seed(seed);
        let search = if seed % 4 == 3 { search.restarts(Restarts::Luby) } else { search };
        let expected = search.clone().threads(1).first(&tree).answer().unwrap();
        for threads in [2, 3, 16] {
            assert_eq!(
                search.clone().threads(threads).first(&tree).answer().unwrap(),
                expected,
                "{values:?}"
            );
        }
    }
}

/// All strings of `length` digits below `base`. `on_assign` sees each depth reached.
#[derive(Clone)]
struct Strings<F> {
    base: usize,
    length: usize,
    digits: Vec<usize>,
    on_assign: F,
}

fn strings(base: usize, length: usize) -> Strings<impl Fn(&[usize]) -> bool + Clone + Send + Sync> {
    Strings { base, length, digits: Vec::new(), on_assign: |_: &[usize]| true }
}

impl<F: Fn(&[usize]) -> bool + Clone + Send + Sync> Problem for Strings<F> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.digits.len()..self.length).take(1)
    }
    fn values(&self, _: usize) -> Range<usize> {
        0..self.base
    }
    fn assign(&mut self, _: usize, digit: usize) -> bool {
        self.digits.push(digit);
        (self.on_assign)(&self.digits)
    }
    fn undo(&mut self, _: usize, digit: usize) {
        assert_eq!(self.digits.pop(), Some(digit));
    }
    fn solution(&self) -> Vec<usize> {
        self.digits.clone()
    }
    fn weight(&self) -> Count {
        Count::new(if self.base == 5 { 1 << 127 } else { 1 })
    }
}

#[test]
fn a_million_levels_do_not_overflow_the_stack() {
    let chain = Strings {
        base: 2,
        length: 1_000_000,
        digits: Vec::new(),
        on_assign: |digits: &[usize]| digits.last() == Some(&0),
    };
    for threads in [1, 3] {
        let outcome = Search::new().threads(threads).count(&chain);
        assert_eq!((outcome.stats().depth, outcome.stats().backtracks), (1_000_000, 1_000_000));
        assert_eq!(outcome.answer().unwrap(), 1);
    }
}

#[test]
fn a_solved_root_is_one_solution() {
    assert_eq!(list(&Search::new(), &strings(2, 0)), [Vec::<usize>::new()]);
}

#[test]
fn weights_add_up_exactly() {
    assert_eq!(
        Search::new().count(&strings(5, 6)).answer().unwrap(),
        Count::new(1 << 127) * Count::from(15_625)
    );
}

#[test]
fn a_search_that_stops_early_says_so() {
    let endless = strings(2, 200);
    for threads in [1, 3] {
        let search = Search::new().threads(threads);
        assert_eq!(
            search.clone().timeout(Duration::from_millis(20)).count(&endless).answer(),
            Err(Stop::Timeout)
        );

        let outcome = search.clone().node_limit(12_345).count(&endless);
        assert_eq!(outcome.stop(), Some(Stop::NodeLimit));
        assert!((12_345..=12_345 + 1024 * (threads as u64 - 1)).contains(&outcome.stats().nodes));
        assert_eq!(search.clone().node_limit(50).first(&endless).answer(), Err(Stop::NodeLimit));

        let outcome = search.clone().limit(100_000).count(&endless);
        assert_eq!((outcome.stop(), outcome.so_far()), (Some(Stop::SolutionLimit), &Count::from(100_000)));

        let mut calls = 0;
        let outcome = search.clone().limit(5000).all(&endless, |_| {
            calls += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((outcome.stop(), calls), (Some(Stop::SolutionLimit), 5000));
        assert_eq!(search.all(&endless, |_| ControlFlow::Break(())).answer(), Err(Stop::Cancelled));

        let monitor = Monitor::new();
        std::thread::scope(|scope| {
            let running = scope.spawn(|| search.clone().monitor(&monitor).count(&endless));
            while monitor.nodes() == 0 {
                std::thread::yield_now();
            }
            monitor.cancel();
            assert_eq!(running.join().unwrap().answer(), Err(Stop::Cancelled));
        });
    }
}

#[test]
fn a_panic_reaches_the_caller_and_stops_the_other_workers() {
    // Only a thief ever reaches the second root branch; the first is endless.
    let on_assign = |digits: &[usize]| if digits == [1] { panic!("a bug in the problem") } else { true };
    let problem = Strings { base: 2, length: 200, digits: Vec::new(), on_assign };
    let panic =
        std::panic::catch_unwind(|| Search::new().threads(3).count(&problem).is_complete()).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"a bug in the problem"));
}

#[test]
fn searches_use_the_callers_pool_and_can_nest_in_it() {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(3).thread_name(|_| "callers".to_owned()).build().unwrap();
    let strangers = AtomicU64::new(0);
    let on_assign = |_: &[usize]| {
        strangers.fetch_add(u64::from(std::thread::current().name() != Some("callers")), Ordering::Relaxed);
        true
    };
    let problem = Strings { base: 3, length: 9, digits: Vec::new(), on_assign };
    pool.install(|| {
        (0..12)
            .into_par_iter()
            .for_each(|_| assert_eq!(Search::new().count(&problem).answer().unwrap(), 19_683))
    });
    assert_eq!(strangers.into_inner(), 0);
}

#[test]
fn restarts_still_prove_that_there_is_no_solution() {
    let hopeless =
        Strings { base: 3, length: 7, digits: Vec::new(), on_assign: |digits: &[usize]| digits.len() < 7 };
    for &restarts in Restarts::ALL {
        let outcome = Search::new().restarts(restarts).first(&hopeless);
        assert!(outcome.stats().backtracks > 2187, "it never restarted");
        assert_eq!(outcome.answer(), Ok(None));
    }
}

#[test]
fn an_observer_sees_every_step() {
    struct Log(String);
    impl Observer for Log {
        fn step(&mut self, step: Step, state: &dyn View) {
            match step {
                Step::Assigned { aspect, value } => self.0 += &format!("({}", state.label(aspect, value)),
                Step::DeadEnd => self.0.push('x'),
                Step::Solved => self.0.push('!'),
                Step::Undone => self.0.push(')'),
                _ => self.0.push('^'),
            }
        }
    }
    let no_repeats =
        Strings { base: 2, length: 2, digits: Vec::new(), on_assign: |digits: &[usize]| digits != [1, 1] };
    let log = Arc::new(Mutex::new(Log(String::new())));
    assert_eq!(Search::new().observer(log.clone()).count(&no_repeats).answer().unwrap(), 3);
    assert_eq!(log.lock().unwrap().0, "^(0=0(1=0!)(1=1!))(0=1(1=0!)(1=1x))");
}

#[test]
fn the_state_adapter_undoes_exactly() {
    assert_undo_restores(StateSpace::new(Node { label: 1, budget: 500, rarity: 2 }), 1);
}

#[test]
fn a_policy_whose_order_of_values_wavers_loses_no_solution() {
    use std::sync::atomic::{AtomicU64, Ordering};

    use backtrail::problems::queens::Queens;
    use backtrail::{Policy, View};

    struct Fickle(AtomicU64);

    impl Policy for Fickle {
        fn aspect_cost(&self, state: &dyn View, aspect: usize) -> u64 {
            state.size(aspect) as u64
        }

        fn value_cost(&self, _state: &dyn View, _aspect: usize, _value: usize) -> Option<u64> {
            Some(self.0.fetch_add(1, Ordering::Relaxed).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        }
    }

    let (search, queens) =
        (Search::new().threads(4).policy(Fickle(AtomicU64::new(0))), Queens::new(11).unwrap());
    assert_eq!(search.count(&queens).answer().unwrap(), 2680);
    // Short slices make a job suspend and take up many branches.
    let job = backtrail::jobs::Job::new().save_every(std::time::Duration::ZERO);
    let tally = job.count(&Queens::new(12).unwrap(), &search).unwrap().answer().unwrap();
    assert_eq!(tally.total(), Some(&14_200.into()));
}
