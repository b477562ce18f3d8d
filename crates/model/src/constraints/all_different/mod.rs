//! Variables that all have different values.

mod crowd;
mod except;
mod intervals;
mod matching;
mod word_matching;

pub(crate) use self::except::AllDifferentExcept;
use self::word_matching::WordMatching;
use super::{Constraint, Parts, Shape, Strength};
use crate::network::{
    Because, Explained, Poster, Price, Propagated, Propagator, Purpose, Reflex, Scratch, Sleep, Trigger,
    Wakeup,
};
use crate::store::{Cell, CellView, Change, Conflict, Domains, Narrowed, WORD, ones, shifted, windows};
use crate::variables::{Solution, Var};

/// With more values than this, looking for those that only one variable can take costs more than it saves.
const MOST_TO_COVER: i64 = 4 * WORD;

pub(crate) struct AllDifferent {
    pub vars: Vec<Var>,
    pub strength: Strength,
}

impl Constraint for AllDifferent {
    fn holds(&self, solution: &Solution) -> bool {
        let mut values = solution.values(&self.vars);
        values.sort_unstable();
        values.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        post(poster, poster.views(&self.vars), self.strength)
    }

    fn parts(&self) -> Parts {
        Parts::of("all different").vars(&self.vars).numbers([self.strength as i64])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }
}

pub(super) fn post(poster: &mut Poster<'_>, mut views: Vec<CellView>, strength: Strength) -> Narrowed {
    views.sort_unstable();
    if views.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Conflict);
    }
    let is_thorough = poster.purpose() != Purpose::FirstPlan;
    if is_thorough && poster.most_values(&views) < views.len() as u64 {
        return Err(Conflict);
    }
    if poster.purpose() == Purpose::Backtracking && views.len() > crowd::FEW {
        intervals::post_once(poster, views.clone());
        return crowd::post(poster, views);
    }
    if poster.learns() {
        poster.outline().all_different.push(views.clone());
    }
    let (all, store) = (views.clone(), &mut poster.store);
    let (constants, open) = views.split_at(views.partition_point(|view| view.is_constant()));
    // A view that ignores one removal may turn narrow by the next, so this is asked first.
    let all_take_holes = open.iter().all(|&view| store.takes_holes(view));
    for constant in constants {
        open.iter().try_for_each(|&view| store.remove(view, constant.offset))?;
    }
    if all_take_holes {
        views = open.to_vec();
    }
    let lo = views.iter().map(|&view| store.lo(view)).min().unwrap_or(0);
    let hi = views.iter().map(|&view| store.hi(view)).max().unwrap_or(0);
    let union = |from: i64| views.iter().fold(0, |union, &view| union | store.window(view, from));
    let values = || windows(lo, hi).map(|from| union(from).count_ones() as usize).sum::<usize>();
    let is_tight = hi - lo < MOST_TO_COVER && values() <= views.len();
    let scope = views.iter().map(|view| view.cell);
    let fits_a_word = hi - lo < WORD && views.iter().all(|&view| store.is_narrow(view));
    if strength == Strength::Domain && fits_a_word {
        poster
            .add(WordMatching { views: views.clone(), from: lo }, Price::Dear, scope.clone())
            .on_each(Wakeup::Loss);
    } else {
        if is_tight {
            let values =
                (lo..=hi).map(|value| views.iter().any(|&view| poster.store.contains(view, value))).collect();
            poster
                .add(Covering { views: views.clone(), lo, hi, values }, Price::Dear, scope.clone())
                .on_each(Wakeup::Loss);
        }
        if is_thorough && strength != Strength::Light && (3..=crowd::FEW).contains(&all.len()) {
            matching::post(poster, all.clone(), strength);
            intervals::post(poster, all);
        }
    }
    poster.add_reflex(Taken(views.clone()), scope.map(Trigger::Fix));
    Ok(())
}

/// Takes a fixed view's value from the others.
struct Taken(Vec<CellView>);

impl Reflex for Taken {
    fn notice(&self, store: &mut Domains, place: usize, _: &Change) -> Narrowed {
        self.take(store, place)
    }

    fn explain(&self, because: &mut Because<'_>, place: usize, _: Cell) {
        let value = because.lo(self.0[place]);
        because.is(self.0[place], value);
        because.is(self.0[because.note[0] as usize], value);
    }
}

impl Taken {
    #[inline(always)]
    fn take(&self, store: &mut Domains, place: usize) -> Narrowed {
        let value = store.lo(self.0[place]);
        for (first, views) in (0..).step_by(WORD as usize).zip(self.0.chunks(WORD as usize)) {
            // Which views have the value is hard to foresee, so they are found without a branch.
            let holders = views
                .iter()
                .rfold(0, |holders, &view| holders << 1 | u64::from(store.may_contain(view, value)));
            for other in ones(first, holders & !shifted(1, place as i64 - first)) {
                store.note(other, 0);
                store.remove(self.0[other as usize], value)?;
            }
        }
        Ok(())
    }
}

/// There are no more values than views, so each value must be used, and one that only one view has goes to that.
struct Covering {
    views: Vec<CellView>,
    lo: i64,
    hi: i64,
    /// For each value from `lo` to `hi`, whether a view started with it.
    values: Vec<bool>,
}

impl Propagator for Covering {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let (mut values, mut rest) = (0, Sleep::Settled);
        for from in windows(self.lo, self.hi) {
            let (mut once, mut twice) = (0, 0);
            for &view in &self.views {
                let bits = store.window(view, from);
                // The value of a fixed view counts twice, since there is nothing to do about it.
                twice |= bits & if store.is_fixed(view) { u64::MAX } else { once };
                once |= bits;
            }
            values += once.count_ones() as usize;
            if once != twice {
                rest = Sleep::Lightly;
                for &view in &self.views {
                    let its_own = store.window(view, from) & !twice;
                    if its_own != 0 {
                        let value = from + i64::from(its_own.trailing_zeros());
                        store.note(value, 0);
                        store.fix(view, value)?;
                    }
                }
            }
        }
        if values < self.views.len() { Err(Conflict) } else { Ok(rest) }
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let is_missing = |&value: &i64| {
            self.views.iter().all(|&view| !because.contains(view, value))
                && self.values[(value - self.lo) as usize]
        };
        let noted = Some(because.note[0]).filter(|value| (self.lo..=self.hi).contains(value));
        let missing = noted.into_iter().chain(self.lo..=self.hi).find(is_missing)?;
        self.views.iter().for_each(|&view| because.is_not(view, missing));
        Some(())
    }
}
