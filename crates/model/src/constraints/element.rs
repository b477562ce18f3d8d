//! The item of an array that a variable picks.

use super::{Constraint, Parts, Shape, item_at};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Trigger};
use crate::store::{CellView, Domains, Narrowed, Support};
use crate::variables::{Ranges, Solution, Var};

/// `result = items[index - first]`.
pub(crate) struct Element {
    pub items: Vec<Var>,
    pub first: i64,
    pub index: Var,
    pub result: Var,
}

impl Constraint for Element {
    fn holds(&self, solution: &Solution) -> bool {
        item_at(&self.items, self.first, solution[self.index])
            .is_some_and(|item| solution[item] == solution[self.result])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let (items, result) = (poster.views(&self.items), poster.view(self.result));
        let index = poster.view(self.index).plus(-self.first);
        poster.store.within(index, 0, items.len() as i64 - 1)?;
        let reachable: Vec<(i64, CellView)> =
            poster.store.values(index).map(|place| (place, items[place as usize])).collect();
        if reachable.iter().all(|(_, item)| item.is_constant()) {
            poster.record_values(result, reachable.iter().map(|(_, item)| item.offset));
            if poster.learns() {
                poster.outline().lookups.push((
                    index,
                    result,
                    items.iter().map(|item| item.offset).collect(),
                ));
            }
        }
        let scope = reachable.iter().map(|(_, item)| item.cell).chain([index.cell, result.cell]);
        let mut watching = poster.add(Lookup { items, index, result }, Price::Cheap, scope);
        watching.on([Trigger::Loss(index.cell), Trigger::Loss(result.cell)]);
        reachable.iter().for_each(|&(place, item)| watching.on_while(Trigger::Loss(item.cell), index, place));
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("element").vars(&self.items).vars(&[self.index, self.result]).numbers([self.first])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        ranges.narrow_to(self.index, self.first, self.first + self.items.len() as i64 - 1);
        ranges.narrow_to_one_of(self.result, &self.items);
    }
}

struct Lookup {
    items: Vec<CellView>,
    index: CellView,
    result: CellView,
}

impl Lookup {
    fn narrow_by_words(&self, store: &mut Domains, places: &mut Support) -> Propagated {
        let (from, wanted, mut found) = (store.lo(self.result), store.bits(self.result), 0);
        for place in store.values(self.index) {
            let common = wanted & store.window(self.items[place as usize], from);
            if common != 0 {
                found |= common;
                places.add(place);
            }
        }
        store.keep_bits(self.result.cell, found)?;
        Ok(Sleep::Settled)
    }

    /// Where the items that are left are fixed, the result keeps only their values, and else only their hull.
    fn narrow_wide(&self, store: &mut Domains, places: &mut Support, results: &mut Support) -> Propagated {
        let (mut lo, mut hi, mut are_fixed) = (i64::MAX / 2, i64::MIN / 2, true);
        results.begin(store, self.result);
        for place in store.values(self.index) {
            let item = self.items[place as usize];
            match store.value(item) {
                Some(value) if store.contains(self.result, value) => results.add(value),
                None if store.overlap(item, self.result) => are_fixed = false,
                _ => continue,
            }
            (lo, hi) = (lo.min(store.lo(item)), hi.max(store.hi(item)));
            places.add(place);
        }
        if are_fixed { results.apply(store) } else { store.within(self.result, lo, hi) }?;
        Ok(Sleep::settled_if(are_fixed))
    }
}

impl Propagator for Lookup {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let [places, results, _] = &mut scratch.supports;
        if !store.is_fixed(self.index) {
            places.begin(store, self.index);
            let rest = if store.is_narrow(self.result) {
                self.narrow_by_words(store, places)?
            } else {
                self.narrow_wide(store, places, results)?
            };
            places.apply(store)?;
            if !store.is_fixed(self.index) {
                return Ok(rest);
            }
        }
        let item = self.items[store.lo(self.index) as usize];
        store.equate(item, self.result)?;
        Ok(match store.value(item) {
            Some(value) if store.value(self.result) == Some(value) => Sleep::Retired,
            _ => Sleep::settled_if(
                store.is_narrow(item) && store.bits(item) == store.window(self.result, store.lo(item)),
            ),
        })
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        if let Some(place) = because.value(self.index) {
            because.is(self.index, place);
            return because.apart(self.items[place as usize], self.result);
        }
        let (first, last) = because.given_ends(self.index);
        for place in first..=last {
            let item = self.items[place as usize];
            let ((lo, hi), (result_lo, result_hi)) =
                (because.given_ends(item), because.given_ends(self.result));
            if hi < result_lo || result_hi < lo {
                continue;
            }
            if because.contains(self.index, place) {
                because.apart(item, self.result)?
            } else {
                because.is_not(self.index, place)
            }
        }
        Some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        10 + self.items.len()
    }
}
