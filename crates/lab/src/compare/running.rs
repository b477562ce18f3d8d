//! Measuring one strategy on one case.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use backtrail_engine::{AnyInstance, Count, Goal, Instance, Observer, Run, Search, Sense, Step, View, lock};

use super::{Finding, Improvement};

/// The nodes of the extra, untimed search that shows how each strategy's work is spread over the depths.
pub(crate) const PROFILE_NODES: u64 = 1_000_000;
/// A run that is shorter than this is made again until its times add up to as much.
const TIMEABLE: Duration = Duration::from_millis(1);

/// What a run is to find out.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Solutions(Goal),
    Best(Sense),
}

fn run(instance: &AnyInstance, search: &Search, question: Question) -> Finding {
    let (one_if, mut improvements) = (|is_found: bool| Count::from(u64::from(is_found)), None);
    let outcome = match question {
        Question::Solutions(Goal::Count) => search.count(instance),
        Question::Solutions(Goal::All) => search.all(instance, |()| ControlFlow::Continue(())),
        Question::Solutions(Goal::First | Goal::Any) => {
            search.first(instance).map(|found| one_if(found.is_some()))
        }
        Question::Best(sense) => {
            let (started, run, found) = (Instant::now(), Run::start(search), improvements.insert(Vec::new()));
            let outcome = instance.find_best(&run, sense, &mut |better| {
                found.push(Improvement::new(better.objective, started.elapsed(), run.budget.nodes()));
                ControlFlow::Continue(())
            });
            run.finish(one_if(outcome.so_far().is_some()), outcome.stop())
        }
    };
    Finding { stats: outcome.stats(), answer: outcome.answer(), improvements, fault: None }
}

/// The run with the median time, of as many as it takes to time it.
pub(crate) fn timed_run(instance: &AnyInstance, search: &Search, question: Question) -> Finding {
    let (mut runs, mut total) = (Vec::new(), Duration::ZERO);
    while total < TIMEABLE {
        let finding = run(instance, search, question);
        if finding.answer.is_err() {
            return finding;
        }
        total += finding.stats.elapsed.max(Duration::from_micros(1));
        runs.push(finding);
    }
    runs.sort_by_key(|finding| finding.stats.elapsed);
    runs.swap_remove(runs.len() / 2)
}

/// The nodes at each depth, from 1.
pub(crate) fn profile(instance: &AnyInstance, search: Search, question: Question) -> Vec<u64> {
    let profile = Arc::new(Mutex::new(Profile::default()));
    drop(run(instance, &search.observer(profile.clone()), question));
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
