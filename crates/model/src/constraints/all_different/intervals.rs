//! If as many views lie within an interval as it has values, then the ends of all other views must keep clear of it.

use crate::network::{
    Because, Explained, Patience, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup,
};
use crate::store::{CellView, Conflict, Domains, WORD};

/// With few views, at most this many calls in a row are skipped.
const MOST_SKIPPED: usize = 32;

pub(super) fn post(poster: &mut Poster<'_>, views: Vec<CellView>) {
    // Where a few views range widely, their ends are what the other constraints go by.
    let is_vital = views.len() <= WORD as usize && views.iter().any(|&view| !poster.store.is_narrow(view));
    let patience = Some(Patience::new(
        &mut poster.store.memory,
        if is_vital { 0 } else { views.len().max(MOST_SKIPPED) },
    ));
    let scope = Vec::from_iter(views.iter().map(|view| view.cell));
    poster.add(Intervals { views, patience }, Price::Dear, scope).on_each(Wakeup::Ends);
}

/// For use before the first guess alone.
pub(super) fn post_once(poster: &mut Poster<'_>, views: Vec<CellView>) {
    poster.add(Intervals { views, patience: None }, Price::Dear, []);
}

struct Intervals {
    views: Vec<CellView>,
    patience: Option<Patience>,
}

/// Gives each span, by their upper ends, the least value that is free. A run of given values that reaches such an end
/// is full, and the lower ends within it are raised. Fails with an interval that holds too many spans.
fn seat(Scratch { spans, pairs: runs, more_pairs: full_runs, .. }: &mut Scratch) -> Result<(), (i64, i64)> {
    spans.sort_unstable_by_key(|&(_, hi, _)| hi);
    runs.clear();
    full_runs.clear();
    for (lo, hi, _) in spans {
        let place = runs.partition_point(|&(_, end)| end < *lo - 1);
        if runs.get(place).is_none_or(|&(start, _)| start > *lo) {
            runs.insert(place, (*lo, *lo - 1));
        }
        runs[place].1 += 1;
        if runs[place].1 > *hi {
            return Err((runs[place].0, *hi));
        }
        if runs.get(place + 1).is_some_and(|&(start, _)| start == runs[place].1 + 1) {
            runs[place].1 = runs.remove(place + 1).1;
        }
        if let Some(&(_, end)) = full_runs[..full_runs.partition_point(|&(start, _)| start <= *lo)].last() {
            *lo = (*lo).max(end + 1);
        }
        if runs[place].1 == *hi {
            full_runs.truncate(full_runs.partition_point(|&(start, _)| start < runs[place].0));
            full_runs.push(runs[place]);
        }
    }
    Ok(())
}

impl Propagator for Intervals {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        if self.patience.is_some_and(|patience| patience.skips(store)) {
            return Ok(Sleep::Settled);
        }
        scratch.spans.clear();
        scratch
            .spans
            .extend(self.views.iter().zip(0..).map(|(&view, place)| (store.lo(view), store.hi(view), place)));
        seat(scratch).map_err(|_| Conflict)?;
        for (lo, hi, place) in &mut scratch.spans {
            store.at_least(self.views[*place], *lo)?;
            (*lo, *hi) = (-*hi, -*lo);
        }
        seat(scratch).map_err(|_| Conflict)?;
        scratch.spans.iter().try_for_each(|&(lo, _, place)| store.at_most(self.views[place], -lo))?;
        let Some(patience) = self.patience else { return Ok(Sleep::Retired) };
        patience.note_run(store);
        Ok(Sleep::Settled)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        scratch.spans.clear();
        scratch.spans.extend(
            self.views.iter().zip(0..).map(|(&view, place)| (because.lo(view), because.hi(view), place)),
        );
        let (from, to) = seat(scratch).err()?;
        let mut wanted = to - from + 2;
        for &view in &self.views {
            if wanted > 0 && because.lo(view) >= from && because.hi(view) <= to {
                because.at_least(view, from);
                because.at_most(view, to);
                wanted -= 1;
            }
        }
        (wanted == 0).then_some(())
    }

    fn steps(&self, cells: usize) -> usize {
        4 + 3 * cells
    }
}
