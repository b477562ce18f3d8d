//! What propagators remember, restored when the search goes back.

/// The place of one number in a [`Memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u32);

impl Slot {
    #[inline(always)]
    pub fn after(self, steps: usize) -> Self {
        Self(self.0 + steps as u32)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    number: i64,
    /// The depth at which it was last put on the trail, since once a level is enough.
    saved_at: u32,
}

#[derive(Clone, Default)]
pub struct Memory {
    entries: Vec<Entry>,
    trail: Vec<(Slot, Entry)>,
    /// Where each level starts on the trail.
    levels: Vec<usize>,
}

impl Memory {
    /// The first of new slots with these numbers.
    pub fn reserve(&mut self, numbers: impl IntoIterator<Item = i64>) -> Slot {
        let first = Slot(self.entries.len() as u32);
        self.entries.extend(numbers.into_iter().map(|number| Entry { number, saved_at: 0 }));
        first
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> i64 {
        self.entries[slot.0 as usize].number
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, number: i64) {
        let (entry, depth) = (&mut self.entries[slot.0 as usize], self.levels.len() as u32);
        if entry.saved_at != depth {
            self.trail.push((slot, *entry));
        }
        *entry = Entry { number, saved_at: depth };
    }

    pub(super) fn descend(&mut self) {
        self.levels.push(self.trail.len());
    }

    pub(super) fn ascend(&mut self) {
        let start = self.levels.pop().expect("a level is open");
        for (slot, entry) in self.trail.drain(start..) {
            self.entries[slot.0 as usize] = entry;
        }
    }
}
