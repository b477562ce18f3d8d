//! Running a dear propagator less and less often while it finds nothing.

use crate::store::{Domains, Memory, Slot};

/// The runs in a row that may find nothing before any call is skipped.
const FREE_RUNS: i64 = 2;

/// It goes by the calls on the path to a node, so the same path always gives the same domains.
#[derive(Clone, Copy)]
pub struct Patience {
    /// The calls that are still to be skipped, and then the runs in a row that have found nothing.
    slots: Slot,
    most_skipped: i64,
}

impl Patience {
    pub fn new(memory: &mut Memory, most_skipped: usize) -> Self {
        Self { slots: memory.reserve([0, 0]), most_skipped: most_skipped as i64 }
    }

    /// Books a call, and says whether it is to be skipped.
    #[inline]
    pub fn skips(self, store: &mut Domains) -> bool {
        let left = store.memory.get(self.slots);
        if left > 0 {
            store.memory.set(self.slots, left - 1);
        }
        left > 0
    }

    /// Books a run, at its end.
    pub fn note_run(self, store: &mut Domains) {
        let idle_runs = if store.has_changes() { 0 } else { store.memory.get(self.slots.after(1)) + 1 };
        let skipped = (1 << (2 * (idle_runs - FREE_RUNS)).clamp(0, 32)) - 1;
        store.memory.set(self.slots, skipped.min(self.most_skipped));
        store.memory.set(self.slots.after(1), idle_runs);
    }
}
