//! Two arrays that are each other's inverse permutations.

use super::{Constraint, Parts, Strength, all_different, index_views, item_at, narrow_to_indices};
use crate::network::{Because, Poster, Reflex, Trigger};
use crate::store::{Cell, CellView, Change, Conflict, Domains, Narrowed, ones};
use crate::variables::{Ranges, Solution, Var};

/// `f[i] = j` just when `g[j] = i`. Each array comes with its first index.
pub(crate) struct Inverse {
    pub arrays: [(Vec<Var>, i64); 2],
    pub strength: Strength,
}

impl Inverse {
    fn both_ways(&self) -> [[&(Vec<Var>, i64); 2]; 2] {
        let [f, g] = &self.arrays;
        [[f, g], [g, f]]
    }
}

impl Constraint for Inverse {
    fn holds(&self, solution: &Solution) -> bool {
        self.both_ways().into_iter().all(|[(own, own_first), (other, other_first)]| {
            let leads_back = |(index, &var)| {
                item_at(other, *other_first, solution[var]).is_some_and(|back| solution[back] == index)
            };
            (*own_first..).zip(own).all(leads_back)
        })
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let [f, g] =
            self.both_ways().map(|[(own, _), (_, other_first)]| index_views(poster, own, *other_first));
        if f.len() != g.len() {
            return Err(Conflict);
        }
        f.iter().chain(&g).try_for_each(|&view| poster.store.within(view, 0, f.len() as i64 - 1))?;
        for (own, other) in [(&f, &g), (&g, &f)] {
            let mirror = Mirror { own: own.clone(), other: other.clone() };
            for place in 0..own.len() {
                mirror.reflect(&mut poster.store, place, 0..other.len() as i64)?;
            }
            poster.add_reflex(mirror, own.iter().map(|view| Trigger::Loss(view.cell)));
        }
        if self.strength == Strength::Domain { all_different::post(poster, f, self.strength) } else { Ok(()) }
    }

    fn parts(&self) -> Parts {
        let [(f, f_first), (g, g_first)] = &self.arrays;
        Parts::of("inverse").vars(f).vars(g).numbers([*f_first, *g_first, self.strength as i64])
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        for [(own, _), (other, first)] in self.both_ways() {
            narrow_to_indices(ranges, own, *first, other.len());
        }
    }
}

/// Passes on to the other array what happens in its own.
struct Mirror {
    own: Vec<CellView>,
    other: Vec<CellView>,
}

impl Mirror {
    /// Looks whether the view at `place` is fixed, and whether it has lost any of these values.
    fn reflect(&self, store: &mut Domains, place: usize, values: impl Iterator<Item = i64>) -> Narrowed {
        if let Some(value) = store.value(self.own[place]) {
            store.note(value, 0);
            store.fix(self.other[value as usize], place as i64)?;
        }
        for value in values {
            if let Some(other) =
                item_at(&self.other, 0, value).filter(|_| !store.contains(self.own[place], value))
            {
                store.note(value, 0);
                store.remove(other, place as i64)?;
            }
        }
        Ok(())
    }
}

impl Reflex for Mirror {
    fn notice(&self, store: &mut Domains, place: usize, &Change { cell, old }: &Change) -> Narrowed {
        let (now, offset) = (store.domain(cell), self.own[place].offset);
        if old.is_narrow() {
            return self.reflect(store, place, ones(old.lo() + offset, old.lost_bits(&now)));
        }
        let indices = |range: std::ops::RangeInclusive<i64>| {
            (range.start() + offset).max(0)..(range.end() + offset + 1).min(self.other.len() as i64)
        };
        self.reflect(store, place, old.shrunk_within(&now).into_iter().flat_map(indices))
    }

    fn explain(&self, because: &mut Because<'_>, place: usize, _: Cell) {
        let value = because.note[0];
        let pairs = [(self.own[place], value), (self.other[value as usize], place as i64)];
        let [(kept, its_value), (other, lost)] =
            if because.contains(pairs[0].0, value) { pairs } else { [pairs[1], pairs[0]] };
        because.is(kept, its_value);
        because.is_not(other, lost);
    }
}
