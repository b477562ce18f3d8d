//! Removing every value that no assignment of different values has, wherever the values lie.
//!
//! Each view is matched with a value of its own. It can take another one if that one's owner can move on in turn, until
//! someone takes a free value or the one that was given up. A view with as many values as there are views can always move.

use crate::constraints::Strength;
use crate::network::{
    Because, Explained, Pairing, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup,
};
use crate::store::{CellView, Conflict, Domains};

/// The marks of a view that no walk has reached, and of one that can make way for a free value.
const UNSEEN: usize = 0;
const CAN_MOVE: usize = usize::MAX;

/// At the usual strength, it runs only before the first guess.
pub(super) fn post(poster: &mut Poster<'_>, views: Vec<CellView>, strength: Strength) {
    let scope = Vec::from_iter(views.iter().filter(|_| strength == Strength::Domain).map(|view| view.cell));
    poster.add(Matching { views, strength }, Price::Dear, scope).on_each(Wakeup::Loss);
}

struct Matching {
    views: Vec<CellView>,
    strength: Strength,
}

impl Pairing {
    /// Starts afresh with these views, each with its place and its values.
    fn fill<I: Iterator<Item = i64>>(&mut self, views: impl Iterator<Item = (usize, I)>) {
        self.views.clear();
        self.edges.clear();
        for (place, values) in views {
            let start = self.edges.len();
            self.edges.extend(values);
            self.views.push((place, start..self.edges.len()));
        }
        self.values.clone_from(&self.edges);
        self.values.sort_unstable();
        self.values.dedup();
        self.edges
            .iter_mut()
            .for_each(|edge| *edge = self.values.partition_point(|value| value < edge) as i64);
        self.owners.clear();
        self.owners.resize(self.values.len(), None);
        self.marks.clear();
        self.marks.resize(self.views.len(), UNSEEN);
    }

    /// Fails with the mark of a set of views that have too few values between them.
    fn match_all(&mut self) -> Result<(), usize> {
        (0..self.views.len())
            .try_for_each(|view| if self.house(view, view + 1) { Ok(()) } else { Err(view + 1) })
    }

    /// Finds a value for a view, if need be by moving owners that do not have the `mark` yet.
    fn house(&mut self, view: usize, mark: usize) -> bool {
        self.marks[view] = mark;
        let mut edges = self.views[view].1.clone();
        let free = edges.clone().find(|&edge| self.owners[self.edges[edge] as usize].is_none());
        let can_move = |&edge: &usize| {
            self.owners[self.edges[edge] as usize]
                .is_some_and(|owner| self.marks[owner] != mark && self.house(owner, mark))
        };
        let Some(edge) = free.or_else(|| edges.find(can_move)) else { return false };
        self.owners[self.edges[edge] as usize] = Some(view);
        true
    }

    /// Marks the views that can all take each other's values with a number past those of the stack, or with [`CAN_MOVE`].
    fn mark_rounds(&mut self, view: usize) {
        self.stack.push(view);
        let depth = self.stack.len();
        self.marks[view] = depth;
        for edge in self.views[view].1.clone() {
            let owner = self.owners[self.edges[edge] as usize];
            if let Some(owner) = owner.filter(|&owner| self.marks[owner] == UNSEEN) {
                self.mark_rounds(owner);
            }
            match owner.map_or(CAN_MOVE, |owner| self.marks[owner]) {
                // Every view on the stack leads here.
                CAN_MOVE => return self.stack.drain(..).for_each(|own| self.marks[own] = CAN_MOVE),
                mark => self.marks[view] = self.marks[view].min(mark),
            }
        }
        if self.marks[view] == depth {
            let round = self.views.len() + 1 + view;
            self.stack.drain(depth - 1..).for_each(|own| self.marks[own] = round);
        }
    }
}

/// Some of the views have too few values between them.
pub(super) fn explain_shortage(
    views: &[CellView],
    because: &mut Because<'_>,
    pairing: &mut Pairing,
) -> Explained {
    let is_small = |&(_, &view): &(usize, &CellView)| because.values(view).nth(views.len() - 1).is_none();
    pairing
        .fill(views.iter().enumerate().filter(is_small).map(|(place, &view)| (place, because.values(view))));
    let mark = pairing.match_all().err()?;
    let is_theirs = |value: i64| {
        let owner = pairing.values.binary_search(&value).ok().and_then(|place| pairing.owners[place]);
        owner.is_some_and(|owner| pairing.marks[owner] == mark)
    };
    for ((place, _), _) in pairing.views.iter().zip(&pairing.marks).filter(|&(_, &own)| own == mark) {
        because.keeps_to(views[*place], is_theirs);
    }
    Some(())
}

impl Propagator for Matching {
    fn propagate(&self, store: &mut Domains, Scratch { pairing, .. }: &mut Scratch) -> Propagated {
        let is_small = |&(_, &view): &(usize, &CellView)| store.size(view) < self.views.len() as u64;
        pairing.fill(
            self.views.iter().enumerate().filter(is_small).map(|(place, &view)| (place, store.values(view))),
        );
        pairing.match_all().map_err(|_| Conflict)?;
        pairing.marks.fill(UNSEEN);
        for view in 0..pairing.views.len() {
            if pairing.marks[view] == UNSEEN {
                pairing.mark_rounds(view);
            }
        }
        let mut small = pairing.views.iter().zip(&pairing.marks).peekable();
        for (place, &view) in self.views.iter().enumerate() {
            let round = small.next_if(|((own, _), _)| *own == place).map_or(CAN_MOVE, |(_, &round)| round);
            for (&value, owner) in pairing.values.iter().zip(&pairing.owners) {
                if owner.is_some_and(|owner| ![round, CAN_MOVE].contains(&pairing.marks[owner])) {
                    store.remove(view, value)?;
                }
            }
        }
        Ok(if self.strength == Strength::Domain { Sleep::Settled } else { Sleep::Retired })
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        explain_shortage(&self.views, because, &mut scratch.pairing)
    }

    fn steps(&self, cells: usize) -> usize {
        10 + 4 * cells * cells
    }
}
