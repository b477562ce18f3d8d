//! Branch and bound on a problem of one's own.

use std::ops::{ControlFlow, RangeInclusive};

use backtrail::{Order, Problem, Search, Sense, Stop};

/// Gives each worker a different job, at the least total cost. Many assignments cost the same.
#[derive(Clone)]
struct Assignment {
    costs: Vec<Vec<i64>>,
    jobs: Vec<usize>,
}

impl Assignment {
    fn random(size: usize, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self {
            costs: (0..size).map(|_| (0..size).map(|_| rng.i64(-2..=2)).collect()).collect(),
            jobs: Vec::new(),
        }
    }

    fn cost(&self, jobs: &[usize]) -> i64 {
        jobs.iter().zip(&self.costs).map(|(&job, costs)| costs[job]).sum()
    }
}

impl Problem for Assignment {
    type Values = u32;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.jobs.len()..self.costs.len()).take(1)
    }
    fn values(&self, _worker: usize) -> u32 {
        self.jobs.iter().fold((1 << self.costs.len()) - 1, |free, job| free & !(1 << job))
    }
    fn assign(&mut self, _worker: usize, job: usize) -> bool {
        self.jobs.push(job);
        true
    }
    fn undo(&mut self, _worker: usize, _job: usize) {
        self.jobs.pop();
    }
    fn solution(&self) -> Vec<usize> {
        self.jobs.clone()
    }
    fn objective(&self) -> RangeInclusive<i64> {
        let (cost, doubt) = (self.cost(&self.jobs), 2 * (self.costs.len() - self.jobs.len()) as i64);
        cost - doubt..=cost + doubt
    }
}

#[test]
fn the_earliest_best_solution_is_returned_on_any_number_of_threads() {
    for seed in 0..12 {
        let problem = Assignment::random(8, seed);
        let all = backtrail_testing::list(&Search::new().threads(1), &problem);
        let least = all.iter().min_by_key(|jobs| problem.cost(jobs)).unwrap();
        let greatest = all.iter().min_by_key(|jobs| -problem.cost(jobs)).unwrap();
        for (threads, order) in [(1, Order::Mrv), (2, Order::Static), (7, Order::Mrv), (2, Order::DomWdeg)] {
            let search = Search::new().threads(threads).order(order);
            let outcome = search.minimise(&problem);
            assert!(outcome.stats().nodes < all.len() as u64, "the bound prunes nothing");
            let best = outcome.answer().unwrap().unwrap();
            assert_eq!((&best.solution, best.objective), (least, problem.cost(least)));
            assert_eq!(&search.maximise(&problem).answer().unwrap().unwrap().solution, greatest);
        }
    }
}

#[test]
fn each_streamed_solution_beats_those_before_it() {
    let (problem, mut heard) = (Assignment::random(10, 1), Vec::new());
    let outcome = Search::new().threads(3).optimise(&problem, Sense::Minimise, |better| {
        assert_eq!(better.objective, problem.cost(&better.solution));
        heard.push(better.objective);
        ControlFlow::Continue(())
    });
    assert!(heard.len() > 1 && heard.is_sorted_by(|earlier, later| earlier > later));
    assert_eq!(heard.last(), Some(&outcome.answer().unwrap().unwrap().objective));
}

#[test]
fn a_stopped_search_has_its_best_but_no_answer() {
    let problem = Assignment::random(20, 1);
    let outcome = Search::new().node_limit(2000).minimise(&problem);
    assert!(outcome.so_far().as_ref().is_some_and(|best| best.objective == problem.cost(&best.solution)));
    assert_eq!(outcome.answer(), Err(Stop::NodeLimit));
    let cancelled = Search::new().optimise(&problem, Sense::Maximise, |_| ControlFlow::Break(()));
    assert!(cancelled.so_far().is_some() && cancelled.stop() == Some(Stop::Cancelled));
}
