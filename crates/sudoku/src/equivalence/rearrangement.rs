//! Random changes that turn a grid into an equivalent one.

use backtrail_engine::Random;
use smallvec::SmallVec;

use crate::{Grid, Shape};

/// A way to move the cells, and a way to rename the digits.
pub(crate) struct Rearrangement {
    /// For each row and each column, its share of the number of the cell that it comes from.
    rows: Lines,
    columns: Lines,
    /// By digit. A blank stays one.
    labels: [u8; 26],
}

type Lines = SmallVec<[usize; 16]>;

/// An order of the rows, or columns, that keeps each band of this `width` together.
fn random_lines(size: usize, width: usize, random: &mut Random) -> Lines {
    let mut bands = Lines::from_iter(0..size / width);
    random.shuffle(&mut bands);
    let mut lines = Lines::from_iter(bands.iter().flat_map(|band| band * width..(band + 1) * width));
    lines.chunks_mut(width).for_each(|band| random.shuffle(band));
    lines
}

impl Rearrangement {
    /// Each is as likely as any other.
    pub fn random(shape: Shape, mut random: Random) -> Self {
        let (size, (box_rows, box_columns)) = (shape.size(), shape.boxes());
        let mut rows = random_lines(size, box_rows, &mut random);
        let mut columns = random_lines(size, box_columns, &mut random);
        // Transposing would turn boxes that are not square on their side.
        let is_transposed = random.below(2) == 1 && box_rows == box_columns;
        let going_down = if is_transposed { &mut columns } else { &mut rows };
        going_down.iter_mut().for_each(|line| *line *= size);
        let mut labels = std::array::from_fn(|digit| digit as u8);
        random.shuffle(&mut labels[1..=size]);
        Self { rows, columns, labels }
    }

    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut image = Grid::empty(grid.shape);
        for (cells, row) in image.cells.chunks_mut(self.rows.len()).zip(&self.rows) {
            for (cell, column) in cells.iter_mut().zip(&self.columns) {
                *cell = self.labels[usize::from(grid.cells[row + column])];
            }
        }
        image
    }
}
