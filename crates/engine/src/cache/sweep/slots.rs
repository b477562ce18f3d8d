//! Where a state keeps each thing that is on the frontier. A thing that leaves gives its slot to a later one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The slot of each thing, and when it leaves the frontier.
pub struct Slots {
    /// Each thing's slot, if any level is about it.
    slots: Vec<Option<usize>>,
    /// For each level, the things that no later one is about.
    leavers: Vec<Vec<usize>>,
    /// For each level, the things that it takes over from earlier ones.
    widths: Vec<usize>,
    len: usize,
}

impl Slots {
    /// For this many `things`, given those that each of the `levels` is about.
    pub fn new<L: IntoIterator<Item = usize>>(things: usize, levels: impl Iterator<Item = L>) -> Self {
        Self::of_lists(things, levels.map(Vec::from_iter).collect())
    }

    fn of_lists(things: usize, levels: Vec<Vec<usize>>) -> Self {
        let mut last_levels = vec![0; things];
        for (level, about) in levels.iter().enumerate() {
            about.iter().for_each(|&thing| last_levels[thing] = level);
        }
        let mut plan = Self { slots: vec![None; things], leavers: Vec::new(), widths: Vec::new(), len: 0 };
        let mut free = BinaryHeap::new();
        for (level, mut about) in levels.into_iter().enumerate() {
            plan.widths.push(plan.len - free.len());
            about.sort_unstable();
            about.dedup();
            for &thing in &about {
                if plan.slots[thing].is_none() {
                    let slot = free.pop().map_or(plan.len, |Reverse(slot)| slot);
                    (plan.slots[thing], plan.len) = (Some(slot), plan.len.max(slot + 1));
                }
            }
            about.retain(|&thing| last_levels[thing] == level);
            free.extend(about.iter().map(|&thing| Reverse(plan.of(thing))));
            plan.leavers.push(about);
        }
        plan
    }

    /// The number of slots.
    #[expect(clippy::len_without_is_empty, reason = "it is a width, not a collection")]
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The slot of a thing that some level is about.
    #[inline]
    pub fn of(&self, thing: usize) -> usize {
        self.slots[thing].expect("some level is about it")
    }

    /// The things that leave after a level. Their slots must then be cleared.
    #[inline]
    pub fn leavers(&self, level: usize) -> &[usize] {
        &self.leavers[level]
    }

    pub(crate) fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub(crate) fn levels(&self) -> usize {
        self.widths.len()
    }
}
