//! An equation of up to three terms, two of them of weight 1, by word operations.
//!
//! For each value of the third term, one of the two is a shifted copy of the other, or of its mirror image.

use crate::constraints::Strength;
use crate::network::{
    Addend, Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum, Trigger, Wakeup,
};
use crate::store::{Cell, CellLiteral, Domains, MOST_WITH_HOLES, Side, WORD, ones};

struct Triple {
    sum: Sum,
    /// The ways to see the sum as a term that is taken value by value, and two sides that are words.
    ways: Vec<(Addend, Side, Side)>,
    /// At the usual strength, only a term that is fixed is taken so.
    strength: Strength,
}

pub(super) fn suits(sum: &Sum, poster: &Poster<'_>, strength: Strength) -> bool {
    // Bounds make shorter nogoods than holes do.
    if poster.learns() && strength == Strength::Usual && sum.terms.len() > 2 {
        return false;
    }
    let store = &poster.store;
    let spans = || sum.terms.iter().map(|term| store.initial_span(term.side.cell()));
    let is_small = spans().all(|span| span < MOST_WITH_HOLES)
        && sum.terms.iter().all(|term| term.weight < MOST_WITH_HOLES);
    let can_have_holes = spans().any(|span| span > 1);
    sum.terms.len() <= 3
        && sum.terms.iter().filter(|term| term.weight == 1).count() >= 2
        && is_small
        && can_have_holes
}

pub(super) fn post(poster: &mut Poster<'_>, sum: Sum, strength: Strength) {
    let term = |place: usize| {
        sum.terms.get(place % 3).copied().unwrap_or(Addend { side: Cell::ZERO.side(false), weight: 1 })
    };
    let ways = (0..3)
        .filter(|place| term(place + 1).weight == 1 && term(place + 2).weight == 1)
        .map(|place| (term(place), term(place + 1).side, term(place + 2).side))
        .collect();
    let cells = sum.cells();
    let mut watching = poster.add(Triple { sum, ways, strength }, Price::Cheap, cells.clone());
    if let ([x, y, z], Strength::Usual) = (&cells[..], strength) {
        watching.on_each(Wakeup::Ends);
        for (&own, &one, &other) in [(x, y, z), (y, z, x), (z, x, y)] {
            watching.on_once_fixed(Trigger::Loss(own), [one, other]);
        }
    } else {
        watching.on_each(Wakeup::Loss);
    }
}

/// Which of a side's 64 values from `from` on are left.
#[inline(always)]
fn window(store: &Domains, side: Side, from: i64) -> u64 {
    let view = side.cell().plus(0);
    if side.is_negated() {
        store.window(view, -from - (WORD - 1)).reverse_bits()
    } else {
        store.window(view, from)
    }
}

/// The same values of a side, as a window of its cell.
#[inline(always)]
fn of_cell(side: Side, from: i64, bits: u64) -> (i64, u64) {
    if side.is_negated() { (-from - (WORD - 1), bits.reverse_bits()) } else { (from, bits) }
}

impl Propagator for Triple {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let view = |side: Side| side.cell().plus(0);
        let way = match self.strength {
            Strength::Usual | Strength::Light => {
                self.ways.iter().find(|(x, ..)| store.is_fixed(view(x.side)))
            }
            Strength::Domain => self.ways.iter().min_by_key(|(x, ..)| store.size(view(x.side))),
        };
        let way = way.map(|&(x, y, z)| if store.is_narrow(view(y)) { (x, y, z) } else { (x, z, y) });
        let Some((x, y, z)) =
            way.filter(|&(x, y, _)| store.is_narrow(view(x.side)) && store.is_narrow(view(y)))
        else {
            return self.sum.narrow::<true>(store, CellLiteral::TRUE);
        };
        // With y as it is stored, the equation is `y + shift = target`, where the shift goes by x.
        let (sign, target) = if y.is_negated() { (-1, z) } else { (1, z.opposite()) };
        let weight = x.side.sign() * x.weight;
        let (x, y) = (view(x.side), view(y));
        let (mut x_bits, mut y_bits, z_support) = (0, 0, &mut scratch.supports[0]);
        z_support.begin(store, view(z));
        for value in ones(store.lo(x), store.bits(x)) {
            let from = store.lo(y) + sign * (weight * value - self.sum.bound as i64);
            let common = store.bits(y) & window(store, target, from);
            if common != 0 {
                x_bits |= 1 << (value - store.lo(x));
                y_bits |= common;
                let (from, bits) = of_cell(target, from, common);
                z_support.add_window(from, bits);
            }
        }
        store.keep_bits(x.cell, x_bits)?;
        store.keep_bits(y.cell, y_bits)?;
        z_support.apply(store)?;
        Ok(if store.is_fixed(x) && store.is_fixed(y) { Sleep::Retired } else { Sleep::Settled })
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        if self.sum.explain_ends(true, because, scratch).is_some() {
            return Some(());
        }
        // The widest term lacks each value that the others' values would need.
        let mut weights = [(Cell::ZERO, 1); 3];
        weights.iter_mut().zip(self.sum.weights()).for_each(|(own, weight)| *own = weight);
        weights.sort_unstable_by_key(|&(cell, _)| {
            (
                !because.is_in_focus(cell) && cell != Cell::ZERO,
                because.hi(cell.plus(0)) - because.lo(cell.plus(0)),
            )
        });
        let [(x, x_weight), (y, y_weight), (z, z_weight)] = weights;
        because.describe(x);
        because.describe(y);
        for x_value in because.values(x.plus(0)) {
            for rest in because
                .values(y.plus(0))
                .map(|y_value| self.sum.bound as i64 - x_weight * x_value - y_weight * y_value)
            {
                if rest % z_weight == 0 {
                    (!because.contains(z.plus(0), rest / z_weight))
                        .then(|| because.is_not(z.plus(0), rest / z_weight))?;
                }
            }
        }
        Some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        20
    }
}
