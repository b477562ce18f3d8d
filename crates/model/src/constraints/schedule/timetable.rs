//! A task surely runs from its latest start to its earliest end. Those stretches add up to a profile, and each task is
//! moved clear of the parts of the profile that leave it no room.

use super::tasks::certain;
use super::{edge_finding, energy};
use crate::network::{Cost, Poster, Propagated, Propagator, Purpose, Scratch, Sleep, TaskBounds, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed};

pub(super) fn post(poster: &mut Poster<'_>, mut tasks: Vec<[CellView; 3]>, capacity: CellView) -> Narrowed {
    let store = &mut poster.store;
    for &[_, duration, demand] in &tasks {
        [duration, demand, capacity].into_iter().try_for_each(|view| store.at_least(view, 0))?;
    }
    tasks.retain(|&[_, duration, demand]| store.hi(duration) > 0 && store.hi(demand) > 0);
    if !tasks.is_empty() {
        edge_finding::post(poster, &tasks, capacity);
        let scope = tasks.iter().flatten().chain([&capacity]).map(|view| view.cell);
        poster.add(Timetable { tasks: tasks.clone(), capacity }, Cost::Dear, scope).on_each(Wakeup::Ends);
        // With room for one task at a time, edge finding finds all that energy would.
        if poster.purpose() != Purpose::FirstPlan && poster.store.hi(capacity) > 1 {
            energy::post(poster, &tasks, capacity);
        }
    }
    Ok(())
}

struct Timetable {
    tasks: Vec<[CellView; 3]>,
    capacity: CellView,
}

/// The times at which the sure use changes, each with the use from then on. Returns the peak.
fn draw_profile(tasks: &[TaskBounds], capacity: i64, profile: &mut Vec<(i64, i64)>) -> Result<i64, Conflict> {
    profile.clear();
    for task in
        tasks.iter().filter(|task| task.demand > 0 && task.latest_start < task.earliest_start + task.duration)
    {
        profile
            .extend([(task.latest_start, task.demand), (task.earliest_start + task.duration, -task.demand)]);
    }
    profile.sort_unstable();
    let (mut used, mut peak) = (0, 0);
    for (_, height) in profile.iter_mut() {
        used += *height;
        (*height, peak) = (used, peak.max(used));
        if used > capacity {
            return Err(Conflict);
        }
    }
    Ok(peak)
}

/// The stretches of the profile, each with its start, its end, and what the other tasks use of it.
fn used_by_others(
    profile: &[(i64, i64)],
    task: TaskBounds,
) -> impl DoubleEndedIterator<Item = (i64, i64, i64)> + Clone {
    profile.windows(2).filter(|pair| pair[0].0 < pair[1].0).map(move |pair| {
        let ((from, used), (to, _)) = (pair[0], pair[1]);
        let is_own = task.latest_start <= from && to <= task.earliest_start + task.duration;
        (from, to, if is_own { used - task.demand } else { used })
    })
}

/// The earliest start at which a task meets none of the `blocked` stretches, which are in order.
fn first_gap(mut start: i64, duration: i64, blocked: impl Iterator<Item = (i64, i64)>) -> i64 {
    for (from, to) in blocked {
        if from >= start + duration {
            break;
        }
        start = start.max(to);
    }
    start
}

impl Timetable {
    /// Returns the earliest and the latest start at which the others use at most `most_beside`.
    fn room(task: TaskBounds, profile: &[(i64, i64)], most_beside: i64) -> (i64, i64) {
        let blocked = used_by_others(profile, task).filter(|&(.., used)| used > most_beside);
        let earliest =
            first_gap(task.earliest_start, task.duration, blocked.clone().map(|(from, to, _)| (from, to)));
        let mirrored = blocked.rev().map(|(from, to, _)| (-to, -from));
        (earliest, -first_gap(-task.latest_start - task.duration, task.duration, mirrored) - task.duration)
    }
}

impl Propagator for Timetable {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let (capacity, Scratch { tasks, pairs: profile, .. }) = (store.hi(self.capacity), scratch);
        tasks.clear();
        tasks.extend(certain(store, &self.tasks));
        let peak = draw_profile(tasks, capacity, profile)?;
        store.at_least(self.capacity, peak)?;
        for &task in tasks.iter() {
            let [start, _, demand] = self.tasks[task.index];
            store.at_most(demand, capacity)?;
            store.at_least(self.capacity, task.demand)?;
            if task.earliest_start < task.latest_start && peak + task.demand > capacity {
                let (earliest, latest) = Self::room(task, profile, capacity - task.demand);
                store.within(start, earliest, latest)?;
            }
            // The greatest demand goes if it fits nowhere. That is how an optional task is ruled out.
            let most = store.hi(demand);
            if task.demand < most
                && peak + most > capacity
                && Self::room(task, profile, capacity - most).0 > task.latest_start
            {
                store.at_most(demand, most - 1)?;
            }
        }
        Ok(Sleep::Lightly)
    }
}
