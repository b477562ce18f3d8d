//! Random full grids, by randomised backtracking.

use backtrail_engine::bits::BitSet;
use backtrail_engine::{
    Goal, Instance, Order, Problem, Random, Restarts, Run, Stop, ValueOrder, find, root_of,
};

use crate::{Grid, Propagation, Shape, Sudoku};

/// A 9x9 grid that takes more nodes than this to fill is begun again.
const CLASSIC_NODES: u64 = 1000;

/// A full grid that depends only on the shape and on `random`.
pub(crate) fn random_solution(shape: Shape, random: &mut Random, run: &Run) -> Result<Grid, Stop> {
    loop {
        let is_classic = shape == Shape::CLASSIC;
        let run = run.with_heuristics(|own| {
            (own.seed, own.values) = (random.next(), Some(ValueOrder::Random));
            (own.aspect_ranking, own.value_ranking) = (None, None);
            if is_classic {
                own.order = Some(Order::Static);
            } else {
                (own.order, own.restarts) = (Some(Order::Mrv), Some(Restarts::Luby));
            }
        });
        let outcome = if is_classic {
            find(&run.with_quota(CLASSIC_NODES), root_of(Classic::default()), Goal::First)
        } else {
            Sudoku::new(&Grid::empty(shape), Propagation::HiddenSingles).find_solution(&run, Goal::First)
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
    /// The row, column and box of each cell.
    const UNITS: [[usize; 3]; 81] = {
        let (mut units, mut cell) = ([[0; 3]; 81], 0);
        while cell < 81 {
            units[cell] = [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3];
            cell += 1;
        }
        units
    };

    fn toggle(&mut self, cell: usize, digit: usize) {
        for (used, unit) in self.used.iter_mut().zip(Self::UNITS[cell]) {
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
        self.used.iter().zip(Self::UNITS[cell]).fold(u16::below(9), |free, (used, unit)| free & !used[unit])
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
