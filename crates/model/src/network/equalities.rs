//! The literals that say which value a cell has.

use super::{Because, Reflex};
use crate::store::{Cell, CellLiteral, Change, Domains, Narrowed, Side, ones};

/// Values this close together, on average, are looked up in a table.
const DENSE: i64 = 8;

/// Makes a value's literals false when the cell loses it, and true when it has no other.
pub(super) struct Equalities {
    /// In the order of their values.
    literals: Vec<(i64, CellLiteral)>,
    /// For each value from 0 on, its place among the literals; empty if they are sparse.
    places: Vec<u32>,
}

impl Equalities {
    pub fn new(literals: Vec<(i64, CellLiteral)>) -> Self {
        let greatest = literals.last().map_or(0, |&(value, _)| value);
        let mut equalities = Self { literals, places: Vec::new() };
        if greatest <= DENSE * equalities.literals.len() as i64 {
            equalities.places = (0..=greatest).map(|value| equalities.place(value) as u32).collect();
        }
        equalities
    }

    #[inline(always)]
    fn place(&self, value: i64) -> usize {
        let search = || self.literals.partition_point(|&(own, _)| own < value);
        self.places.get(value as usize).map_or_else(search, |&place| place as usize)
    }

    #[inline(always)]
    fn between(&self, lo: i64, hi: i64) -> impl Iterator<Item = (i64, CellLiteral)> {
        self.literals[self.place(lo)..].iter().copied().take_while(move |&(value, _)| value <= hi)
    }
}

/// Makes a literal true, or for a value that is gone, false.
#[inline(always)]
fn decide(store: &mut Domains, (value, literal): (i64, CellLiteral), is_true: bool) -> Narrowed {
    store.note(value, literal.0.index() as i64);
    store.make_true(if is_true { literal } else { !literal })
}

impl Reflex for Equalities {
    fn notice(&self, store: &mut Domains, _place: usize, &Change { cell, old }: &Change) -> Narrowed {
        let now = store.domain(cell);
        if now.is_fixed() {
            self.between(now.lo(), now.lo()).try_for_each(|own| decide(store, own, true))?;
        }
        if old.is_narrow() {
            for lost in ones(old.lo(), old.lost_bits(&now)) {
                self.between(lost, lost).try_for_each(|own| decide(store, own, false))?;
            }
            return Ok(());
        }
        for range in old.shrunk_within(&now) {
            for (value, literal) in self.between(*range.start(), *range.end()) {
                if !store.contains(cell.plus(0), value) {
                    decide(store, (value, literal), false)?;
                }
            }
        }
        Ok(())
    }

    fn explain(&self, because: &mut Because<'_>, _place: usize, cell: Cell) {
        let (value, literal) = (because.note[0], CellLiteral(Side::from_index(because.note[1] as usize)));
        if because.is_true(literal) {
            because.holds(literal);
            because.is_not(cell.plus(0), value);
        } else {
            because.holds(!literal);
            because.is(cell.plus(0), value);
        }
    }
}
