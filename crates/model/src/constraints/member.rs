//! Whether a variable's value is in a set.

use std::ops::RangeInclusive;

use backtrail_engine::sort_by_number;

use super::{Constraint, Parts, Shape};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellLiteral, CellView, Conflict, Domains, Narrowed, up_to, windows};
use crate::variables::{Flag, LIMIT, Ranges, Solution, Var};

pub(crate) struct Member {
    var: Var,
    /// In ascending order, with gaps between them.
    set: Vec<RangeInclusive<i64>>,
    truth: Flag,
}

impl Member {
    /// The set is the union of the `ranges`, which must be within the limit.
    pub fn new(var: Var, mut ranges: Vec<RangeInclusive<i64>>, truth: Flag) -> Self {
        ranges.retain(|range| !range.is_empty());
        sort_by_number(&mut ranges, |range| *range.start());
        ranges.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end() + 1;
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self { var, set: ranges, truth }
    }

    fn complement(&self) -> Vec<RangeInclusive<i64>> {
        let starts = [-LIMIT].into_iter().chain(self.set.iter().map(|range| range.end() + 1));
        let ends = self.set.iter().map(|range| range.start() - 1).chain([LIMIT]);
        starts.zip(ends).map(|(start, end)| start..=end).filter(|range| !range.is_empty()).collect()
    }
}

impl Constraint for Member {
    fn holds(&self, solution: &Solution) -> bool {
        self.set.iter().any(|range| range.contains(&solution[self.var])) == solution.is_true(self.truth)
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let (view, truth) = (poster.view(self.var), poster.literal(self.truth));
        if truth == CellLiteral::TRUE {
            poster.record_runs(view, self.set.iter().cloned());
        }
        let membership = Membership { view, inside: self.set.clone(), outside: self.complement(), truth };
        if membership.propagate(&mut poster.store, &mut Scratch::default())? != Sleep::Retired {
            poster.add(membership, Price::Cheap, [view.cell, truth.cell()]).on_each(Wakeup::Loss);
        }
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("member").vars(&[self.var]).flags(&[self.truth]).ranges(&self.set)
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        if ranges.is_true(self.truth) {
            let lo = self.set.first().map_or(1, |range| *range.start());
            ranges.narrow_to(self.var, lo, self.set.last().map_or(0, |range| *range.end()));
        }
    }
}

struct Membership {
    view: CellView,
    inside: Vec<RangeInclusive<i64>>,
    outside: Vec<RangeInclusive<i64>>,
    truth: CellLiteral,
}

impl Membership {
    /// The parts of `set` that lie between the view's ends.
    fn clipped<'a>(
        &self,
        store: &Domains,
        set: &'a [RangeInclusive<i64>],
    ) -> impl DoubleEndedIterator<Item = (i64, i64)> + use<'a> {
        let (lo, hi) = (store.lo(self.view), store.hi(self.view));
        let near =
            set.partition_point(|range| *range.end() < lo)..set.partition_point(|range| *range.start() <= hi);
        set[near].iter().map(move |range| (lo.max(*range.start()), hi.min(*range.end())))
    }

    fn meets(&self, store: &Domains, set: &[RangeInclusive<i64>]) -> bool {
        let has_any = |(lo, hi): (i64, i64)| {
            windows(lo, hi).any(|from| store.window(self.view, from) & up_to(hi - from) != 0)
        };
        self.clipped(store, set).any(has_any)
    }

    fn restrict(
        &self,
        store: &mut Domains,
        to: &[RangeInclusive<i64>],
        gaps: &[RangeInclusive<i64>],
    ) -> Propagated {
        let (lo, _) = self.clipped(store, to).next().ok_or(Conflict)?;
        let (_, hi) = self.clipped(store, to).next_back().ok_or(Conflict)?;
        store.within(self.view, lo, hi)?;
        if !store.takes_holes(self.view) {
            return Ok(Sleep::Lightly);
        }
        for (lo, hi) in self.clipped(store, gaps) {
            windows(lo, hi).try_for_each(|from| store.remove_window(self.view, from, up_to(hi - from)))?;
        }
        Ok(Sleep::Retired)
    }
}

impl Propagator for Membership {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        if store.is_true(self.truth) {
            return self.restrict(store, &self.inside, &self.outside);
        }
        if store.is_false(self.truth) {
            return self.restrict(store, &self.outside, &self.inside);
        }
        match (self.meets(store, &self.inside), self.meets(store, &self.outside)) {
            (true, true) => return Ok(Sleep::Settled),
            (is_inside, _) => store.make_true(if is_inside { self.truth } else { !self.truth })?,
        }
        Ok(Sleep::Retired)
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let (truth, set) = if because.is_true(self.truth) {
            (self.truth, &self.inside)
        } else {
            (!self.truth, &self.outside)
        };
        because.holds(truth);
        let (lo, hi) = (because.lo(self.view), because.hi(self.view));
        let (below, above) =
            (set.partition_point(|run| *run.end() < lo), set.partition_point(|run| *run.start() <= hi));
        set[..below].last().into_iter().for_each(|run| because.at_least(self.view, run.end() + 1));
        set[above..].first().into_iter().for_each(|run| because.at_most(self.view, run.start() - 1));
        set[below..above].iter().for_each(|run| because.avoids(self.view, *run.start(), *run.end()));
        Some(())
    }
}
