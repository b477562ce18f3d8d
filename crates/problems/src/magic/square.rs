//! A filled square, and a plain check of it.

use std::fmt;

/// A square of numbers. It displays as aligned rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(super) Vec<i64>);

impl Square {
    /// The number of rows, and of columns.
    pub fn order(&self) -> usize {
        self.0.len().isqrt()
    }

    /// The numbers, row by row.
    pub fn cells(&self) -> &[i64] {
        &self.0
    }

    /// The rotation or reflection that has the lexicographically least cells.
    pub(super) fn least_image(&self) -> Self {
        images(&self.0, self.order()).map(|cells| Self(cells.collect())).fold(self.clone(), Self::min)
    }

    /// Whether all rows, all columns and both diagonals have the same sum.
    pub fn is_magic(&self) -> bool {
        let n = self.order();
        let sum = |start: usize, step: usize| (0..n).map(|index| self.0[start + index * step]).sum::<i64>();
        let target = sum(0, n + 1);
        sum(n - 1, n - 1) == target && (0..n).all(|line| sum(line * n, 1) == target && sum(line, n) == target)
    }
}

/// Cells as aligned rows, with no final newline.
pub(super) fn align(cells: &[String]) -> String {
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    let row = |row: &[String]| row.iter().map(|cell| format!("{cell:>width$}")).collect::<Vec<_>>().join(" ");
    cells.chunks(cells.len().isqrt()).map(row).collect::<Vec<_>>().join("\n")
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&align(&self.0.iter().map(i64::to_string).collect::<Vec<_>>()))
    }
}

/// The cells of a square of this `order` after each of its seven other rotations and reflections.
pub(super) fn images<T: Copy>(cells: &[T], order: usize) -> impl Iterator<Item = impl Iterator<Item = T>> {
    (1..8).map(move |image: usize| {
        (0..cells.len()).map(move |cell| {
            let flip = |index: usize, bit: usize| if image & bit == 0 { index } else { order - 1 - index };
            let (row, column) = (flip(cell / order, 1), flip(cell % order, 2));
            cells[if image & 4 == 0 { row * order + column } else { column * order + row }]
        })
    })
}
