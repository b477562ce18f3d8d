//! Reading tasks off the store.

use crate::network::TaskBounds;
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
