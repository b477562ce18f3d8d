//! Random changes that turn a grid into an equivalent one.

use backtrail_engine::Random;

use crate::Grid;

/// One of the 3,359,232 ways to move the cells, and one of the 362,880 ways to rename the digits.
pub(crate) struct Rearrangement {
    /// For each cell, where it comes from.
    sources: [usize; 81],
    /// By digit. A blank stays one.
    labels: [u8; 10],
}

/// An order of the nine rows, or columns, that keeps each three together.
fn random_lines(random: &mut Random) -> [usize; 9] {
    let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    random.shuffle(&mut bands);
    bands.iter_mut().for_each(|band| random.shuffle(band));
    std::array::from_fn(|line| bands[line / 3][line % 3])
}

impl Rearrangement {
    /// Each is as likely as any other.
    pub fn random(mut random: Random) -> Self {
        let (rows, columns) = (random_lines(&mut random), random_lines(&mut random));
        let (down, across) = if random.below(2) == 0 { (9, 1) } else { (1, 9) };
        let mut labels = std::array::from_fn(|digit| digit as u8);
        random.shuffle(&mut labels[1..]);
        Self {
            sources: std::array::from_fn(|cell| down * rows[cell / 9] + across * columns[cell % 9]),
            labels,
        }
    }

    pub fn apply(&self, grid: &Grid) -> Grid {
        Grid::classic(self.sources.map(|source| self.labels[usize::from(grid.cells[source])]))
    }
}
