//! Removing every value that no assignment of different values has, when all values lie in one word.
//!
//! Each view is matched with a value of its own. It can take another one if that one's owner can move on in turn, until
//! someone takes a free value or the one that was given up.

use super::matching::explain_shortage;
use crate::network::{Because, Explained, Propagated, Propagator, Scratch, Sleep};
use crate::store::{CellView, Conflict, Domains, WORD, ones};

pub(super) struct WordMatching {
    pub views: Vec<CellView>,
    pub from: i64,
}

/// The values that have an owner, with each one's owner and that one's domain.
struct Owners {
    owned: u64,
    views: [u32; WORD as usize],
    domains: [u64; WORD as usize],
}

impl Owners {
    /// Finds a value for a view, if need be by moving the owners of values that are not yet `visited`.
    fn house(&mut self, view: u32, domain: u64, visited: &mut u64) -> bool {
        let (free, candidates) = (domain & !self.owned, domain & !*visited);
        *visited |= domain;
        let mut can_move =
            |&value: &i64| self.house(self.views[value as usize], self.domains[value as usize], visited);
        let Some(value) = ones(0, free).next().or_else(|| ones(0, candidates).find(&mut can_move)) else {
            return false;
        };
        (self.views[value as usize], self.domains[value as usize]) = (view, domain);
        self.owned |= 1 << value;
        true
    }
}

impl Propagator for WordMatching {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let mut owners = Owners { owned: 0, views: [0; WORD as usize], domains: [0; WORD as usize] };
        for (place, &view) in (0..).zip(&self.views) {
            if !store.is_fixed(view) && !owners.house(place, store.window(view, self.from), &mut 0) {
                return Err(Conflict);
            }
        }
        let owned = || ones(0, owners.owned).map(|value| value as usize);
        let mut reach = owners.domains;
        for through in owned() {
            for value in owned() {
                reach[value] |= if reach[value] >> through & 1 == 1 { reach[through] } else { 0 };
            }
        }
        let dead_ends =
            owned().filter(|&value| reach[value] & !owners.owned == 0).fold(0, |all, value| all | 1 << value);
        for own in owned() {
            let trapped = ones(0, owners.domains[own] & dead_ends)
                .filter(|&other| reach[other as usize] >> own & 1 == 0);
            let trapped = trapped.fold(0, |all, other| all | 1 << other);
            store.remove_window(self.views[owners.views[own] as usize], self.from, trapped)?;
        }
        Ok(Sleep::Settled)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        explain_shortage(&self.views, because, &mut scratch.pairing)
    }

    fn steps(&self, cells: usize) -> usize {
        40 + cells * cells / 2
    }
}
