//! A task's *energy* is its duration times its demand. The energy that must be spent within a window of time cannot
//! exceed what the resource has there, and a task that would take too much of it must start later.

use super::tasks::{certain, mirror};
use crate::network::{Cost, Patience, Poster, Propagated, Propagator, Scratch, Sleep, TaskBounds, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed};

/// It takes time by the square of the tasks, so more than this get only the timetable.
const MOST_TASKS: usize = 512;

pub(super) fn post(poster: &mut Poster<'_>, tasks: &[[CellView; 3]], capacity: CellView) {
    if (3..=MOST_TASKS).contains(&tasks.len()) {
        let patience = Patience::new(&mut poster.store.memory, 4 * tasks.len());
        let scope = tasks.iter().flatten().chain([&capacity]).map(|view| view.cell);
        poster
            .add(Energy { tasks: tasks.to_vec(), capacity, patience }, Cost::Dear, scope)
            .on_each(Wakeup::Ends);
    }
}

struct Energy {
    tasks: Vec<[CellView; 3]>,
    capacity: CellView,
    patience: Patience,
}

/// The energy of the part of a task that lies before a `deadline`, if it starts at `start`.
fn energy_before(deadline: i64, task: &TaskBounds, start: i64) -> i128 {
    i128::from(task.demand) * i128::from((deadline - start).clamp(0, task.duration))
}

/// Looks at each window from an earliest start to a latest end, and tells `delay` of each later start that it finds.
fn weigh_windows(
    tasks: &mut [TaskBounds],
    capacity: i64,
    mut delay: impl FnMut(&TaskBounds, i64) -> Narrowed,
) -> Narrowed {
    tasks.sort_unstable_by_key(|task| -task.earliest_start);
    for deadline in tasks.iter().map(TaskBounds::latest_end) {
        // The greediest is the task that would take most beyond its sure share, if it started as early as it can.
        let (mut spent, mut greed, mut greediest) = (0, 0, &tasks[0]);
        for task in &tasks[tasks.partition_point(|task| task.earliest_start >= deadline)..] {
            let sure = energy_before(deadline, task, task.latest_start);
            let own_greed = energy_before(deadline, task, task.earliest_start) - sure;
            if own_greed > greed {
                (greed, greediest) = (own_greed, task);
            }
            spent += sure;
            let spare = i128::from(capacity) * i128::from(deadline - task.earliest_start) - spent;
            if spare < 0 {
                return Err(Conflict);
            }
            if spare < greed {
                let share = spare + energy_before(deadline, greediest, greediest.latest_start);
                delay(greediest, deadline - (share / i128::from(greediest.demand)) as i64)?;
            }
        }
    }
    Ok(())
}

impl Propagator for Energy {
    fn propagate(&self, store: &mut Domains, Scratch { tasks, .. }: &mut Scratch) -> Propagated {
        if self.patience.skips(store) {
            return Ok(Sleep::Settled);
        }
        let capacity = store.hi(self.capacity);
        tasks.clear();
        tasks.extend(certain(store, &self.tasks).filter(|task| task.demand > 0));
        weigh_windows(tasks, capacity, |task, start| store.at_least(self.tasks[task.index][0], start))?;
        mirror(tasks);
        weigh_windows(tasks, capacity, |task, start| {
            store.at_most(self.tasks[task.index][0], -start - task.duration)
        })?;
        self.patience.note_run(store);
        Ok(Sleep::Lightly)
    }
}
