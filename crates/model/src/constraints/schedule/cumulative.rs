//! Tasks that share a resource, and never use more of it at once than there is.

use super::timetable;
use crate::constraints::{Constraint, Parts};
use crate::network::Poster;
use crate::store::Narrowed;
use crate::variables::{Ranges, Solution, Var};

/// No duration or demand is negative, nor is the capacity if there is any task.
pub(crate) struct Cumulative {
    /// Each one's start, duration and demand.
    tasks: Vec<[Var; 3]>,
    capacity: Var,
}

impl Cumulative {
    pub fn new(starts: &[Var], durations: &[Var], demands: &[Var], capacity: Var) -> Self {
        let tasks = starts
            .iter()
            .zip(durations)
            .zip(demands)
            .map(|((&start, &duration), &demand)| [start, duration, demand]);
        Self { tasks: tasks.collect(), capacity }
    }
}

impl Constraint for Cumulative {
    fn holds(&self, solution: &Solution) -> bool {
        let tasks: Vec<[i64; 3]> = self.tasks.iter().map(|task| task.map(|var| solution[var])).collect();
        let mut changes: Vec<(i64, i128)> = Vec::new();
        for &[start, duration, demand] in &tasks {
            changes.extend([(start, demand.into()), (start + duration, (-demand).into())]);
        }
        changes.sort_unstable();
        let mut used = 0;
        tasks.iter().all(|&[_, duration, demand]| duration >= 0 && demand >= 0)
            && changes.iter().all(|(_, change)| {
                used += change;
                used <= solution[self.capacity].into()
            })
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let tasks = self.tasks.iter().map(|task| task.map(|var| poster.view(var))).collect();
        timetable::post(poster, tasks, poster.view(self.capacity))
    }

    fn parts(&self) -> Parts {
        Parts::of("cumulative").vars(self.tasks.as_flattened()).vars(&[self.capacity])
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        for &[_, duration, demand] in &self.tasks {
            [duration, demand, self.capacity].into_iter().for_each(|var| ranges.narrow(var, Some(0), None));
        }
    }
}
