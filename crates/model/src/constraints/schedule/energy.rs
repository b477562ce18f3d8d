//! A task's *energy* is its duration times its demand. The energy that must be spent within a window of time cannot
//! exceed what the resource has there, and a task that would take too much of it must start later.

use super::tasks::{certain, explain_task, mirror, were_certain};
use crate::network::{
    Because, Explained, Patience, Poster, Price, Propagated, Propagator, Scratch, Sleep, TaskBounds, Wakeup,
};
use crate::store::{CellView, Conflict, Domains, Narrowed};

/// It takes time by the square of the tasks, so more than this get only the timetable.
const MOST_TASKS: usize = 512;

pub(super) fn post(poster: &mut Poster<'_>, tasks: &[[CellView; 3]], capacity: CellView) {
    if (3..=MOST_TASKS).contains(&tasks.len()) {
        let patience = Patience::new(&mut poster.store.memory, 4 * tasks.len());
        let scope = tasks.iter().flatten().chain([&capacity]).map(|view| view.cell);
        poster
            .add(Energy { tasks: tasks.to_vec(), capacity, patience }, Price::Dear, scope)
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

impl Energy {
    /// Looks at each window from an earliest start to a latest end. If the `tasks` are mirrored, time has the `sign` -1.
    fn weigh_windows(&self, store: &mut Domains, tasks: &mut [TaskBounds], sign: i64) -> Narrowed {
        let capacity = i128::from(store.hi(self.capacity));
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
                let spare = capacity * i128::from(deadline - task.earliest_start) - spent;
                if spare >= greed {
                    continue;
                }
                store.note(sign * task.earliest_start, sign * deadline);
                if spare < 0 {
                    return Err(Conflict);
                }
                let share = spare + energy_before(deadline, greediest, greediest.latest_start);
                let (start, least) = (
                    self.tasks[greediest.index][0],
                    deadline - (share / i128::from(greediest.demand)) as i64,
                );
                if sign > 0 {
                    store.at_least(start, least)
                } else {
                    store.at_most(start, -least - greediest.duration)
                }?;
            }
        }
        Ok(())
    }
}

impl Propagator for Energy {
    fn propagate(&self, store: &mut Domains, Scratch { tasks, .. }: &mut Scratch) -> Propagated {
        if self.patience.skips(store) {
            return Ok(Sleep::Settled);
        }
        tasks.clear();
        tasks.extend(certain(store, &self.tasks).filter(|task| task.demand > 0));
        self.weigh_windows(store, tasks, 1)?;
        mirror(tasks);
        self.weigh_windows(store, tasks, -1)?;
        self.patience.note_run(store);
        Ok(Sleep::Lightly)
    }

    fn steps(&self, _cells: usize) -> usize {
        10 + self.tasks.len().pow(2) / 2
    }

    fn explain(&self, because: &mut Because<'_>, Scratch { tasks, .. }: &mut Scratch) -> Explained {
        let ([one, other], capacity) = (because.note, because.hi(self.capacity));
        let (from, to) = (one.min(other), one.max(other));
        let overlap = |task: &TaskBounds| {
            (task.earliest_start + task.duration - from)
                .min(to - task.latest_start)
                .clamp(0, task.duration.min(to - from))
        };
        let energy = |task: &TaskBounds| i128::from(task.demand) * i128::from(overlap(task));
        tasks.clear();
        tasks.extend(were_certain(because, &self.tasks));
        let mut spare =
            tasks.iter().map(energy).sum::<i128>() - i128::from(capacity) * i128::from(to - from) - 1;
        (spare >= 0).then(|| because.at_most(self.capacity, capacity))?;
        tasks.retain(|task| {
            let is_needed = energy(task) > spare
                || because.is_in_focus(self.tasks[task.index][0].cell) && energy(task) > 0;
            spare -= if is_needed { 0 } else { energy(task) };
            is_needed
        });
        for task in tasks.iter() {
            let overlap = overlap(task);
            explain_task(
                because,
                self.tasks[task.index],
                task,
                (from + overlap - task.duration, to - overlap),
            );
        }
        Some(())
    }
}
