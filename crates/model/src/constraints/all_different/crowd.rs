//! So many views that taking each fixed value from all the others would cost time and memory by their square.
//!
//! The values that are taken go into a table instead, and a view loses them only when it changes itself. Once few views
//! are open, they all catch up, and lose each further value at once.

use super::Taken;
use crate::network::{Because, Poster, Reflex, Trigger};
use crate::store::{Cell, CellView, Change, Conflict, Domains, Narrowed, Slot, WORD, windows};

pub(super) const FEW: usize = 1024;

pub(super) fn post(poster: &mut Poster<'_>, views: Vec<CellView>) -> Narrowed {
    let (buckets, memory) = ((2 * views.len()).next_power_of_two(), &mut poster.store.memory);
    let crowd = Crowd {
        open: memory.reserve([views.len() as i64]),
        is_booked: memory.reserve(views.iter().map(|_| 0)),
        table: memory.reserve((0..2 * buckets).map(|_| 0)),
        buckets,
        taken: Taken(views.clone()),
    };
    (0..views.len()).try_for_each(|place| crowd.look_at(&mut poster.store, place))?;
    poster.add_reflex(crowd, views.iter().map(|view| Trigger::Loss(view.cell)));
    Ok(())
}

struct Crowd {
    taken: Taken,
    /// The number of views whose values are not in the table.
    open: Slot,
    /// For each view, whether its value is.
    is_booked: Slot,
    /// A hash table. Each bucket has a word of taken values, and then the first value of that word.
    table: Slot,
    buckets: usize,
}

impl Crowd {
    /// The bucket of the word that holds a value.
    fn bucket(&self, store: &Domains, value: i64) -> Slot {
        let from = value & -WORD;
        let start = (from as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.buckets.ilog2());
        let mut slots = (start as usize..).map(|bucket| self.table.after(2 * (bucket & (self.buckets - 1))));
        let fits = |&slot: &Slot| store.memory.get(slot) == 0 || store.memory.get(slot.after(1)) == from;
        slots.find(fits).expect("the table is never full")
    }

    /// Which values are taken, of the word that holds `value`.
    fn word(&self, store: &Domains, value: i64) -> u64 {
        store.memory.get(self.bucket(store, value)) as u64
    }

    fn look_at(&self, store: &mut Domains, place: usize) -> Narrowed {
        let view = self.taken.0[place];
        match store.value(view) {
            Some(_) if store.memory.get(self.is_booked.after(place)) == 1 => Ok(()),
            Some(value) => self.book(store, place, value),
            None if store.is_narrow(view) => self.catch_up(store, view),
            None => {
                let free_from = |value: i64| (!self.word(store, value) >> (value & 63)).trailing_zeros();
                let mut lo = store.lo(view);
                while lo <= store.hi(view) && free_from(lo) == u64::BITS {
                    lo = (lo | 63) + 1;
                }
                let free_up_to =
                    |value: i64| (!self.word(store, value) << (63 - (value & 63))).leading_zeros();
                let mut hi = store.hi(view);
                while hi >= lo && free_up_to(hi) == u64::BITS {
                    hi = (hi & -WORD) - 1;
                }
                let (lo, hi) = (lo + i64::from(free_from(lo)), hi - i64::from(free_up_to(hi)));
                store.within(view, lo, hi)
            }
        }
    }

    fn catch_up(&self, store: &mut Domains, view: CellView) -> Narrowed {
        windows(store.lo(view) & -WORD, store.hi(view))
            .try_for_each(|from| store.remove_window(view, from, self.word(store, from)))
    }

    fn book(&self, store: &mut Domains, place: usize, value: i64) -> Narrowed {
        let (bucket, bit, open) =
            (self.bucket(store, value), 1 << (value & 63), store.memory.get(self.open) - 1);
        let word = store.memory.get(bucket);
        if word & bit != 0 {
            return Err(Conflict);
        }
        store.memory.set(bucket, word | bit);
        store.memory.set(bucket.after(1), value & -WORD);
        store.memory.set(self.is_booked.after(place), 1);
        store.memory.set(self.open, open);
        if open == FEW as i64 {
            for &view in &self.taken.0 {
                if !store.is_fixed(view) && store.takes_holes(view) {
                    self.catch_up(store, view)?;
                }
            }
        }
        if open < FEW as i64 { self.taken.take(store, place) } else { Ok(()) }
    }
}

impl Reflex for Crowd {
    fn notice(&self, store: &mut Domains, place: usize, _: &Change) -> Narrowed {
        self.look_at(store, place)
    }

    fn explain(&self, _: &mut Because<'_>, _: usize, _: Cell) {
        unreachable!("a network that learns has no crowd");
    }
}
