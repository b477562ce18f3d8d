//! Gathering the values of a view that a constraint can still use, to remove the others.

use super::{CellView, Conflict, Domains, MOST_WITH_HOLES, Narrowed, WORD, ones, shifted};

#[derive(Clone, Default)]
pub struct Support {
    view: CellView,
    /// The view's least value, and which of the 64 from there on are supported.
    from: i64,
    near: u64,
    /// The words that follow, for a wide view that takes holes.
    far: Vec<u64>,
    /// The least and the greatest of those that are not near.
    far_ends: Option<(i64, i64)>,
}

impl Support {
    /// Starts with no value supported.
    #[inline(always)]
    pub fn begin(&mut self, store: &Domains, view: CellView) {
        (self.view, self.from, self.near, self.far_ends) = (view, store.lo(view), 0, None);
        self.far.clear();
        let span = store.hi(view) - self.from;
        if (WORD..MOST_WITH_HOLES).contains(&span) {
            self.far.resize((span / WORD) as usize, 0);
        }
    }

    /// Supports a value that the view has.
    #[inline(always)]
    pub fn add(&mut self, value: i64) {
        let place = value - self.from;
        if place < WORD {
            self.near |= 1 << place;
            return;
        }
        self.far_ends = Some(self.far_ends.map_or((value, value), |(lo, hi)| (lo.min(value), hi.max(value))));
        if let Some(word) = self.far.get_mut((place / WORD - 1) as usize) {
            *word |= 1 << (place % WORD);
        }
    }

    /// Supports the values `from + bit`, all of which the view has.
    #[inline(always)]
    pub fn add_window(&mut self, from: i64, bits: u64) {
        if from - self.from <= i64::from(bits.leading_zeros()) {
            self.near |= shifted(bits, from - self.from);
        } else {
            ones(from, bits).for_each(|value| self.add(value));
        }
    }

    /// Removes the values that are not supported.
    #[inline(always)]
    pub fn apply(&self, store: &mut Domains) -> Narrowed {
        if self.far_ends.is_none() && store.is_narrow(self.view) {
            store.keep_bits(self.view.cell, shifted(self.near, self.from - store.lo(self.view)))
        } else {
            self.apply_to_wide(store)
        }
    }

    fn apply_to_wide(&self, store: &mut Domains) -> Narrowed {
        let near = || ones(self.from, self.near);
        let lo = near().next().or(self.far_ends.map(|(lo, _)| lo)).ok_or(Conflict)?;
        let hi = self.far_ends.map(|(_, hi)| hi).or_else(|| near().last()).ok_or(Conflict)?;
        store.within(self.view, lo, hi)?;
        for (word, bits) in (0..).zip([self.near].iter().chain(&self.far)) {
            store.remove_window(self.view, self.from + word * WORD, !bits)?;
        }
        Ok(())
    }
}
