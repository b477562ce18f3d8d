//! Reading tasks off the store.

use crate::network::{Because, TaskBounds};
use crate::store::{CellView, Domains};

/// What is certain of the tasks that surely take some time.
pub(super) fn certain<'a>(
    store: &'a Domains,
    tasks: &'a [[CellView; 3]],
) -> impl Iterator<Item = TaskBounds> + 'a {
    let tasks = tasks.iter().enumerate().map(|(index, &[start, duration, demand])| TaskBounds {
        index,
        earliest_start: store.lo(start),
        latest_start: store.hi(start),
        duration: store.lo(duration),
        demand: store.lo(demand),
    });
    tasks.filter(|task| task.duration > 0)
}

impl TaskBounds {
    pub(super) fn latest_end(&self) -> i64 {
        self.latest_start + self.duration
    }
}

/// Makes time run backwards.
pub(super) fn mirror(tasks: &mut [TaskBounds]) {
    for task in tasks {
        (task.earliest_start, task.latest_start) = (-task.latest_end(), -task.earliest_start - task.duration);
    }
}

/// As [`certain`], for an explanation.
pub(super) fn were_certain<'a>(
    because: &'a Because<'_>,
    tasks: &'a [[CellView; 3]],
) -> impl Iterator<Item = TaskBounds> + 'a {
    let tasks = tasks.iter().enumerate().map(|(index, &[start, duration, demand])| TaskBounds {
        index,
        earliest_start: because.lo(start),
        latest_start: because.hi(start),
        duration: because.lo(duration),
        demand: because.lo(demand),
    });
    tasks.filter(|task| task.duration > 0)
}

/// A task has its least duration and demand, and starts within these ends.
pub(super) fn explain_task(
    because: &mut Because<'_>,
    [start, duration, demand]: [CellView; 3],
    task: &TaskBounds,
    (lo, hi): (i64, i64),
) {
    because.at_least(start, lo);
    because.at_most(start, hi);
    because.at_least(duration, task.duration);
    because.at_least(demand, task.demand);
}
