//! A piece of a join: one way to share the columns between the top and the bottom half.
//!
//! Four of the board's symmetries map splits to splits. The other four swap rows with columns, and are
//! used inside a split.
//!
//! Each half has a *pattern*: for each row, from the edge inwards,
//! whether its queen is *away* from the side of the edge row's queen. The left and right halves have patterns in
//! the same way, and the split fixes those. Transposing a solution exchanges the lesser pattern of top and
//! bottom with the lesser of left and right. So a solution counts twice if the former is the greater, once if
//! they are equal, and otherwise not at all.

use std::cmp::Ordering;

use crate::bits::BitSet;

/// The columns of each half, and of the queen in the middle row if there is one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub size: usize,
    pub top: u32,
    pub middle: u32,
    /// The number of splits that it stands for.
    pub weight: u64,
}

/// What a [`Split`] asks of one half. Its rows count from the edge inwards.
pub(super) struct Half {
    size: usize,
    pub rows: usize,
    pub columns: u32,
    middle: u32,
    /// The distance between the innermost rows of the two halves.
    pub gap: u32,
    /// The diagonals of one direction that meet both halves.
    pub crossing: u32,
    /// The split's pattern, with the edge row in the highest bit.
    pattern: u32,
}

impl Half {
    /// The columns that the middle queen does not attack.
    #[inline(always)]
    pub(super) fn safe_columns(&self, row: usize) -> u32 {
        !(self.middle << (self.rows - row) | self.middle >> (self.rows - row))
    }

    #[inline(always)]
    pub(super) fn is_away(&self, row: usize) -> bool {
        self.pattern.has(self.rows - 1 - row)
    }

    /// The columns of the left half, the right half and the centre, if there is one.
    pub(super) fn sides(&self) -> [u32; 3] {
        let left = u32::below(self.rows);
        let right = left << (self.size - self.rows);
        [left, right, u32::below(self.size) ^ left ^ right]
    }
}

impl Split {
    /// The columns that each row may take.
    pub(super) fn rows(&self) -> impl Iterator<Item = (usize, u32)> {
        let Self { size, top, middle, .. } = *self;
        (0..size).map(move |row| match (2 * row + 1).cmp(&size) {
            Ordering::Less => (row, top),
            Ordering::Equal => (row, middle),
            Ordering::Greater => (row, !(top | middle)),
        })
    }

    /// How often a solution of this split counts. It goes by the definition, and shares nothing with the kernel.
    pub(super) fn weigh(&self, columns: &[usize]) -> u64 {
        let size = columns.len();
        let least_pattern = |queen_of: &dyn Fn(usize) -> usize| {
            let side = |line: usize| (2 * queen_of(line) + 1).cmp(&size);
            let pattern = |edge: usize| {
                (0..size / 2)
                    .fold(0, |bits, steps| 2 * bits + u32::from(side(edge.abs_diff(steps)) != side(edge)))
            };
            pattern(0).min(pattern(size - 1))
        };
        let row_of = |column| columns.iter().position(|&other| other == column).unwrap_or_default();
        match least_pattern(&|row| columns[row]).cmp(&least_pattern(&row_of)) {
            Ordering::Less => 0,
            Ordering::Equal => self.weight,
            Ordering::Greater => 2 * self.weight,
        }
    }

    /// The top half and the bottom half.
    pub(super) fn halves(&self) -> [Half; 2] {
        let Self { size, top, middle, .. } = *self;
        let (rows, gap) = (size / 2, 1 + size as u32 % 2);
        let bottom = u32::below(size) ^ top ^ middle;
        let pattern_of = |column: &dyn Fn(usize) -> usize| {
            let home = [top, bottom].into_iter().find(|half| half.has(column(0))).unwrap_or(middle);
            (0..rows).fold(0, |pattern, line| pattern << 1 | u32::from(!home.has(column(line))))
        };
        let pattern = pattern_of(&|line| line).min(pattern_of(&|line| size - 1 - line));
        let crossing = u32::below(size - gap as usize);
        [top, bottom].map(|columns| Half { size, rows, columns, middle, gap, crossing, pattern })
    }
}
