//! Measuring one strategy on one case.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use backtrail_engine::{AnyInstance, Count, Goal, Observer, Outcome, Search, Stats, Step, Stop, View, lock};

/// The nodes of the extra, untimed search that shows how each strategy's work is spread over the depths.
pub(super) const PROFILE_NODES: u64 = 1_000_000;
/// A run that is shorter than this is made again until its times add up to as much.
const TIMEABLE: Duration = Duration::from_millis(1);

/// The number of solutions that a search for `goal` finds.
fn run(instance: &AnyInstance, search: &Search, goal: Goal) -> Outcome<Count> {
    match goal {
        Goal::Count => search.count(instance),
        Goal::All => search.all(instance, |()| ControlFlow::Continue(())),
        Goal::First | Goal::Any => {
            search.first(instance).map(|found| Count::from(u64::from(found.is_some())))
        }
    }
}

/// [`run`], with the median time of as many runs as it takes to time it.
pub(super) fn timed_run(instance: &AnyInstance, search: &Search, goal: Goal) -> (Result<Count, Stop>, Stats) {
    let outcome = run(instance, search, goal);
    let mut stats = outcome.stats();
    let (mut times, mut total) = (vec![stats.elapsed], stats.elapsed);
    while total < TIMEABLE && outcome.is_complete() {
        let time = run(instance, search, goal).stats().elapsed;
        times.push(time);
        total += time.max(Duration::from_micros(1));
    }
    times.sort_unstable();
    stats.elapsed = times[times.len() / 2];
    (outcome.answer(), stats)
}

/// The nodes at each depth, from 1.
pub(super) fn profile(instance: &AnyInstance, search: Search, goal: Goal) -> Vec<u64> {
    let profile = Arc::new(Mutex::new(Profile::default()));
    drop(run(instance, &search.observer(profile.clone()), goal));
    std::mem::take(&mut lock(&profile).nodes)
}

#[derive(Default)]
struct Profile {
    depth: usize,
    nodes: Vec<u64>,
}

impl Observer for Profile {
    fn step(&mut self, step: Step, _state: &dyn View) {
        match step {
            Step::Assigned { .. } => {
                self.nodes.resize(self.nodes.len().max(self.depth + 1), 0);
                self.nodes[self.depth] += 1;
                self.depth += 1;
            }
            Step::Undone => self.depth -= 1,
            _ => {}
        }
    }
}
