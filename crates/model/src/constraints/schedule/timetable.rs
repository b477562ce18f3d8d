//! A task surely runs from its latest start to its earliest end. Those stretches add up to a profile, and each task is
//! moved clear of the parts of the profile that leave it no room.

use super::tasks::{certain, explain_task, were_certain};
use super::{edge_finding, energy, orders};
use crate::network::{
    Because, Explained, Poster, Price, Propagated, Propagator, Purpose, Scratch, Sleep, TaskBounds, Wakeup,
};
use crate::store::{CellView, Conflict, Domains, Narrowed};

/// The note of a deduction that is about the profile alone.
const NO_TASK: i64 = -1;

pub(super) fn post(poster: &mut Poster<'_>, tasks: Vec<[CellView; 3]>, capacity: CellView) -> Narrowed {
    post_with(poster, tasks, capacity, true)
}

/// For the shadows of rectangles on an axis, whose orders the rectangles have already.
pub(super) fn post_shadow(
    poster: &mut Poster<'_>,
    tasks: Vec<[CellView; 3]>,
    capacity: CellView,
) -> Narrowed {
    post_with(poster, tasks, capacity, false)
}

fn post_with(
    poster: &mut Poster<'_>,
    mut tasks: Vec<[CellView; 3]>,
    capacity: CellView,
    wants_orders: bool,
) -> Narrowed {
    let store = &mut poster.store;
    for &[_, duration, demand] in &tasks {
        [duration, demand, capacity].into_iter().try_for_each(|view| store.at_least(view, 0))?;
    }
    tasks.retain(|&[_, duration, demand]| store.hi(duration) > 0 && store.hi(demand) > 0);
    let (is_unary, half) = (store.hi(capacity) == 1, store.hi(capacity) / 2);
    let is_pairwise =
        is_unary && store.is_fixed(capacity) && tasks.iter().all(|&[.., demand]| store.hi(demand) == 1);
    let rivals = Vec::from_iter(tasks.iter().copied().filter(|&[.., demand]| store.hi(demand) > half));
    let has_orders = wants_orders && orders::suit(poster, rivals.len());
    poster.outline().starts.extend(tasks.iter().map(|&[start, ..]| start.cell));
    if has_orders {
        orders::post(poster, &rivals, half)?;
    } else if !poster.learns() {
        edge_finding::post(poster, rivals, half);
    }
    if !(tasks.is_empty() || has_orders && is_pairwise) {
        let scope = tasks.iter().flatten().chain([&capacity]).map(|view| view.cell);
        poster.add(Timetable { tasks: tasks.clone(), capacity }, Price::Dear, scope).on_each(Wakeup::Ends);
    }
    // With room for one task at a time, edge finding finds all that energy would.
    if poster.learns() || poster.purpose() == Purpose::Backtracking && !is_unary {
        energy::post(poster, &tasks, capacity);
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

/// The stretches of the profile, each with its start, its end and its use.
fn stretches(profile: &[(i64, i64)]) -> impl DoubleEndedIterator<Item = (i64, i64, i64)> + Clone {
    profile.windows(2).filter(|pair| pair[0].0 < pair[1].0).map(|pair| (pair[0].0, pair[1].0, pair[0].1))
}

impl Timetable {
    /// Some of the `tasks` run all the time from `first` to `last`, and use more than `most`.
    fn explain_use(
        &self,
        because: &mut Because<'_>,
        tasks: &[TaskBounds],
        (first, last): (i64, i64),
        most: i64,
    ) -> Explained {
        let running = tasks
            .iter()
            .filter(|task| task.latest_start <= first && last < task.earliest_start + task.duration);
        let mut spare = running.clone().map(|task| task.demand).sum::<i64>() - most - 1;
        for task in running {
            if task.demand <= spare {
                spare -= task.demand;
            } else {
                explain_task(because, self.tasks[task.index], task, (last + 1 - task.duration, first));
            }
        }
        (spare >= 0).then_some(())
    }

    /// Returns the earliest and the latest start at which the others use at most `most_beside`.
    fn room(task: TaskBounds, profile: &[(i64, i64)], most_beside: i64) -> (i64, i64) {
        let is_blocked = |&(from, to, used): &(i64, i64, i64)| {
            let is_own = task.latest_start <= from && to <= task.earliest_start + task.duration;
            used - if is_own { task.demand } else { 0 } > most_beside
        };
        let (mut earliest, mut latest_end) = (task.earliest_start, task.latest_end());
        let first = profile.partition_point(|&(time, _)| time <= earliest).saturating_sub(1);
        for stretch @ (from, to, _) in stretches(&profile[first..]) {
            if from >= earliest + task.duration {
                break;
            }
            earliest = if is_blocked(&stretch) { to } else { earliest };
        }
        let last = profile.partition_point(|&(time, _)| time < latest_end);
        for stretch @ (from, to, _) in stretches(&profile[..profile.len().min(last + 1)]).rev() {
            if to <= latest_end - task.duration {
                break;
            }
            latest_end = if is_blocked(&stretch) { from } else { latest_end };
        }
        (earliest, latest_end - task.duration)
    }
}

impl Propagator for Timetable {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let (capacity, Scratch { tasks, pairs: profile, .. }) = (store.hi(self.capacity), scratch);
        tasks.clear();
        tasks.extend(certain(store, &self.tasks));
        store.note(NO_TASK, 0);
        let peak = draw_profile(tasks, capacity, profile)?;
        store.at_least(self.capacity, peak)?;
        for &task in tasks.iter() {
            let [start, _, demand] = self.tasks[task.index];
            store.note(task.index as i64, 0);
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

    fn explain(
        &self,
        because: &mut Because<'_>,
        Scratch { tasks: others, pairs: profile, .. }: &mut Scratch,
    ) -> Explained {
        let capacity = because.hi(self.capacity);
        because.at_most(self.capacity, capacity);
        others.clear();
        others.extend(were_certain(because, &self.tasks).filter(|task| task.demand > 0));
        let own = others
            .iter()
            .position(|task| task.index as i64 == because.note[0])
            .map(|place| others.swap_remove(place));
        others.retain(|task| task.latest_start < task.earliest_start + task.duration);
        draw_profile(others, i64::MAX / 2, profile).ok()?;
        let most_beside = capacity - own.map_or(0, |task| task.demand);
        let mut blocked = stretches(profile).filter(|&(.., used)| used > most_beside);
        let Some(own) = own else {
            let (from, to, _) = blocked.next()?;
            let time = from + (to - from) / 2;
            return self.explain_use(because, others, (time, time), capacity);
        };
        let [start, duration, demand] = self.tasks[own.index];
        because.at_least(duration, own.duration);
        because.at_least(demand, own.demand);
        // Each step rules out the starts at which it would meet one stretch.
        let (mut earliest, is_pushed_back) =
            (own.earliest_start, because.given_ends(start).0 == own.earliest_start);
        while most_beside >= 0 && earliest <= own.latest_start {
            let (from, to, _) = blocked
                .clone()
                .take_while(|&(from, ..)| from < earliest + own.duration)
                .last()
                .filter(|&(_, to, _)| to > earliest)?;
            let reach = to.min(earliest + own.duration) - 1;
            let first = if is_pushed_back { reach } else { reach.min(from.max(own.latest_start)) };
            let last = own.latest_start.clamp(first, to - 1);
            self.explain_use(because, others, (first, last), most_beside)?;
            if earliest == own.earliest_start {
                because.at_least(start, first + 1 - own.duration);
            }
            if last >= own.latest_start {
                because.at_most(start, last);
            }
            earliest = last + 1;
        }
        Some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        20 + 6 * self.tasks.len()
    }
}
