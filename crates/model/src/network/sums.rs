//! Weighted sums of cells.

use crate::store::{Cell, CellLiteral, Side};

/// A side times a positive weight.
#[derive(Clone, Copy)]
pub struct Addend {
    pub side: Side,
    pub weight: i64,
}

impl Addend {
    #[inline(always)]
    pub fn times(self, value: i64) -> i128 {
        i128::from(self.weight) * i128::from(value)
    }
}

/// Terms of different cells, and what their sum is compared with.
#[derive(Clone, Default)]
pub struct Sum {
    pub terms: Vec<Addend>,
    pub bound: i128,
}

/// That a `guard` implies that a sum is at most its bound.
#[derive(Clone)]
pub struct Inequality {
    pub sum: Sum,
    pub guard: CellLiteral,
}

impl Sum {
    /// With one term for each cell that is no constant. The weights of one cell must add up without overflow.
    pub fn of(mut weights: Vec<(Cell, i64)>, bound: i128) -> Self {
        weights.sort_unstable();
        let terms = weights.chunk_by(|one, other| one.0 == other.0).filter_map(|same_cell| {
            let (cell, weight) = (same_cell[0].0, same_cell.iter().map(|&(_, weight)| weight).sum::<i64>());
            (weight != 0 && cell != Cell::ZERO)
                .then(|| Addend { side: cell.side(weight < 0), weight: weight.abs() })
        });
        Self { terms: terms.collect(), bound }
    }

    /// Each term's cell, with a weight that is negative if its side is.
    pub fn weights(&self) -> impl Iterator<Item = (Cell, i64)> {
        self.terms.iter().map(|&Addend { side, weight }| (side.cell(), side.sign() * weight))
    }

    /// Divides by the weights' greatest common divisor, rounding the bound down. Returns whether that was exact.
    pub fn reduce(&mut self) -> bool {
        let divisor = self.terms.iter().fold(0, |divisor, term| gcd(divisor, term.weight)).max(1);
        self.terms.iter_mut().for_each(|term| term.weight /= divisor);
        let is_exact = self.bound % i128::from(divisor) == 0;
        self.bound = self.bound.div_euclid(divisor.into());
        is_exact
    }

    /// The negative of both sides, with `extra` added to the bound.
    pub fn negated(&self, extra: i128) -> Self {
        let terms = self.terms.iter().map(|&term| Addend { side: term.side.opposite(), ..term });
        Self { terms: terms.collect(), bound: extra - self.bound }
    }

    /// The sum and the `guards` under which it keeps to its bound, as a note.
    pub fn as_numbers(&self, guards: impl Iterator<Item = CellLiteral>) -> impl Iterator<Item = i64> {
        let terms = self.terms.iter().flat_map(|term| [term.side.index() as i64, term.weight]);
        let head = [self.terms.len() as i64, (self.bound >> 64) as i64, self.bound as i64];
        head.into_iter().chain(terms).chain(guards.map(|guard| guard.0.index() as i64))
    }

    /// The terms, the bound and the guards of such a note.
    pub fn from_numbers(
        numbers: &[i64],
    ) -> (impl Iterator<Item = Addend>, i128, impl Iterator<Item = CellLiteral>) {
        let (terms, guards) = numbers[3..].split_at(2 * numbers[0] as usize);
        let terms =
            terms.chunks(2).map(|pair| Addend { side: Side::from_index(pair[0] as usize), weight: pair[1] });
        let bound = i128::from(numbers[1]) << 64 | i128::from(numbers[2] as u64);
        (terms, bound, guards.iter().map(|&guard| CellLiteral(Side::from_index(guard as usize))))
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.terms.iter().map(|term| term.side.cell()).collect()
    }
}

fn gcd(one: i64, other: i64) -> i64 {
    if other == 0 { one } else { gcd(other, one % other) }
}
