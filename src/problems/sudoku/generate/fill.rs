//! Random full grids, by randomised backtracking.

use crate::bits::BitSet;
use crate::engine::{Goal, Order, Problem, Random, Restarts, Run, Stop, ValueOrder};
use crate::problems::sudoku::{Grid, Propagation, Shape, Sudoku};

/// A full grid that depends only on the shape and on `random`.
pub(super) fn random_solution(shape: Shape, random: &mut Random, run: &Run) -> Result<Grid, Stop> {
    loop {
        let seeded = run.with(|search| search.seed(random.next()).values(ValueOrder::Random));
        let outcome = if shape == Shape::CLASSIC {
            seeded
                .with(|search| search.order(Order::Static))
                .with_quota(1000)
                .find(&Classic::default(), Goal::First)
        } else {
            let empty = Sudoku::new(&Grid::empty(shape), Propagation::HiddenSingles);
            seeded.with(|search| search.order(Order::Mrv).restarts(Restarts::Luby)).find(&empty, Goal::First)
        };
        match outcome.found {
            Some(solution) => return Ok(solution),
            None => run.check()?,
        }
    }
}

/// A 9x9 grid filled in reading order. An empty grid is so loose that propagation would not pay for itself.
#[derive(Clone)]
struct Classic {
    cells: [u8; 81],
    filled: usize,
    /// The digits used in each row, column and box.
    used: [[u16; 9]; 3],
}

impl Default for Classic {
    fn default() -> Self {
        Self { cells: [0; 81], filled: 0, used: [[0; 9]; 3] }
    }
}

impl Classic {
    fn units(cell: usize) -> [usize; 3] {
        [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3]
    }

    fn toggle(&mut self, cell: usize, digit: usize) {
        for (used, unit) in self.used.iter_mut().zip(Self::units(cell)) {
            used[unit] ^= u16::single(digit);
        }
    }
}

impl Problem for Classic {
    type Values = u16;
    type Solution = Grid;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.filled..81).take(1)
    }

    fn values(&self, cell: usize) -> u16 {
        self.used.iter().zip(Self::units(cell)).fold(u16::below(9), |free, (used, unit)| free & !used[unit])
    }

    fn assign(&mut self, cell: usize, digit: usize) -> bool {
        self.toggle(cell, digit);
        self.cells[cell] = digit as u8 + 1;
        self.filled += 1;
        true
    }

    fn undo(&mut self, cell: usize, digit: usize) {
        self.toggle(cell, digit);
        self.filled -= 1;
    }

    fn solution(&self) -> Grid {
        Grid::classic(self.cells)
    }
}
