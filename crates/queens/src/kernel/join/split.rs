//! A piece of a join: one way to share the columns between the top and the bottom half.
//!
//! Four of the board's symmetries map splits to splits. The other four swap rows with columns, and are
//! used inside a split.
//!
//! Each half has a *pattern*: for each row, from the edge inwards, whether its queen is *away* from the side
//! of the edge row's queen. The left and right halves have patterns in the same way, and the split fixes
//! those. Transposing a solution exchanges the lesser pattern of top and bottom with the lesser of left and
//! right. So a solution counts twice if the former is the greater, once if they are equal, and otherwise not
//! at all.

use std::cmp::Ordering;

use backtrail_engine::bits::BitSet;
use smallvec::SmallVec;

/// The columns of each half, and of the queen in the middle row if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Split {
    pub size: usize,
    pub top: u32,
    pub middle: u32,
    /// The number of splits that it stands for.
    pub weight: u64,
    /// The columns of queens that are fixed, from the middle outwards, in the top and the bottom by turns.
    pub inner: SmallVec<[u8; 16]>,
}

/// What a [`Split`] asks of one half. Its rows count from the edge inwards.
pub(super) struct Half {
    size: usize,
    pub rows: usize,
    pub columns: u32,
    /// For each row, the columns that the fixed queens leave it.
    pub safe: [u32; 16],
    /// The distance between the innermost rows of the two halves.
    pub gap: u32,
    /// The diagonals of one direction that meet both halves.
    pub crossing: u32,
    /// The split's pattern, with the edge row in the highest bit.
    pattern: u32,
}

impl Half {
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
    fn bottom(&self) -> u32 {
        u32::below(self.size) ^ self.top ^ self.middle
    }

    /// The columns that the next of the `inner` queens may take.
    pub(super) fn next_inner_columns(&self) -> u32 {
        [self.top, self.bottom()][self.inner.len() % 2]
    }

    /// The part of the split in which the next of the `inner` queens is in `column`.
    pub(super) fn with_inner(&self, column: usize) -> Self {
        let mut part = self.clone();
        part.inner.push(column as u8);
        part
    }

    /// The row of the board and the one column of each fixed queen, the middle one included.
    fn fixed_queens(&self) -> impl Iterator<Item = (usize, u32)> {
        let row =
            |index: usize| [self.size / 2 - 1 - index / 2, self.size.div_ceil(2) + index / 2][index % 2];
        let inner = self.inner.iter().enumerate().map(move |(index, &column)| (row(index), 1 << column));
        inner.chain((self.middle != 0).then_some((self.size / 2, self.middle)))
    }

    /// The top half and the bottom half; `None` if the fixed queens leave some row no square.
    pub(super) fn halves(&self) -> Option<[Half; 2]> {
        let (Self { size, top, middle, .. }, bottom) = (self, self.bottom());
        let (size, rows, gap) = (*size, size / 2, 1 + *size as u32 % 2);
        let pattern_of = |column: &dyn Fn(usize) -> usize| {
            let home = [*top, bottom].into_iter().find(|half| half.has(column(0))).unwrap_or(*middle);
            (0..rows).fold(0, |pattern, line| pattern << 1 | u32::from(!home.has(column(line))))
        };
        let pattern = pattern_of(&|line| line).min(pattern_of(&|line| size - 1 - line));
        let crossing = u32::below(size - gap as usize);

        let halves = [(*top, 0), (bottom, size - 1)].map(|(columns, edge)| {
            let mut safe = [columns; 16];
            for (fixed_row, queen) in self.fixed_queens() {
                for (row, safe) in safe[..rows].iter_mut().enumerate() {
                    let distance = edge.abs_diff(row).abs_diff(fixed_row);
                    *safe &=
                        if distance == 0 { queen } else { !(queen | queen << distance | queen >> distance) };
                }
            }
            Half { size, rows, columns, safe, gap, crossing, pattern }
        });
        halves.iter().all(|half| !half.safe.contains(&0)).then_some(halves)
    }

    /// Rows of the board, each with the columns that it may take.
    pub(super) fn limits(&self) -> Vec<(usize, u32)> {
        let halves =
            (0..self.size / 2).flat_map(|row| [(row, self.top), (self.size - 1 - row, self.bottom())]);
        halves.chain(self.fixed_queens()).collect()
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
}
