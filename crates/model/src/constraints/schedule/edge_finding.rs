//! If a task and a set of others that exclude each other cannot all be done by the time that the set must be, then the
//! task comes after all of them.

use super::tasks::{certain, mirror};
use crate::network::{Poster, Price, Propagated, Propagator, Scratch, Sleep, TaskBounds, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed};

/// Edge finding takes time by the square of the tasks, so more than this get only the timetable.
const MOST_TASKS: usize = 256;
const LONG_AGO: i64 = i64::MIN / 2;

/// For `tasks` that exclude each other while they need more than `half` of a resource.
pub(super) fn post(poster: &mut Poster<'_>, tasks: Vec<[CellView; 3]>, half: i64) {
    if (2..=MOST_TASKS).contains(&tasks.len()) {
        let scope = tasks.clone().into_iter().flatten().map(|view| view.cell);
        poster.add(EdgeFinding { tasks, half }, Price::Dear, scope).on_each(Wakeup::Ends);
    }
}

struct EdgeFinding {
    /// Each one's start, duration and demand.
    tasks: Vec<[CellView; 3]>,
    /// Only the tasks that surely demand more than this count.
    half: i64,
}

/// Tells `delay` of each later start that it finds for one of the tasks.
fn find_edges(
    tasks: &mut [TaskBounds],
    ends: &mut Vec<i64>,
    mut delay: impl FnMut(&TaskBounds, i64) -> Narrowed,
) -> Narrowed {
    tasks.sort_unstable_by_key(|task| task.earliest_start);
    ends.resize(tasks.len(), 0);
    for deadline in tasks.iter().map(TaskBounds::latest_end) {
        // The set is the tasks that are due by the deadline. `ends` is when those from each place on can be done.
        let (mut work, mut end) = (0, LONG_AGO);
        for (task, end_from_here) in tasks.iter().zip(ends.iter_mut()).rev() {
            if task.latest_end() <= deadline {
                work += task.duration;
                end = end.max(task.earliest_start + work);
                if end > deadline {
                    return Err(Conflict);
                }
            }
            *end_from_here = end;
        }
        let mut end_from_earlier = LONG_AGO;
        for (task, &end_from_here) in tasks.iter().zip(ends.iter()) {
            if task.latest_end() <= deadline {
                end_from_earlier = end_from_earlier.max(task.earliest_start + work);
                work -= task.duration;
            } else if end_from_earlier + task.duration > deadline {
                delay(task, end)?;
            } else if work > 0 && task.earliest_start + work + task.duration > deadline {
                delay(task, end_from_here)?;
            }
        }
    }
    Ok(())
}

impl Propagator for EdgeFinding {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let Scratch { tasks, numbers: ends, .. } = scratch;
        tasks.clear();
        tasks.extend(certain(store, &self.tasks).filter(|task| task.demand > self.half));
        find_edges(tasks, ends, |task, start| store.at_least(self.tasks[task.index][0], start))?;
        mirror(tasks);
        find_edges(tasks, ends, |task, start| {
            store.at_most(self.tasks[task.index][0], -start - task.duration)
        })?;
        Ok(Sleep::Lightly)
    }

    fn steps(&self, _cells: usize) -> usize {
        20 + 2 * self.tasks.len().pow(2)
    }
}
