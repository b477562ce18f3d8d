//! Lists of placements that are sorted by their free columns, and giving them a queen in one more row.

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::simd::prelude::*;

/// Cuts a buffer into its placements' rising diagonals and their falling ones. A placement with no free diagonal is
/// padding, and has no children.
#[inline(always)]
pub(super) fn split_diagonals(buffer: &mut [u32]) -> [&mut [u32]; 2] {
    let (rising, falling) = buffer.split_at_mut(buffer.len() / 2);
    [rising, falling]
}

/// For each set of free columns, where its list starts and ends. Both are multiples of the lanes.
pub(super) type Spans = [[u32; 2]; 1 << 16];

/// The rising and the falling diagonal of each square of a row, as bits.
pub(super) type RowSquares = [[u32; 2]; 16];

/// Takes the diagonals of the row's first square.
pub(super) fn row_squares([rising, falling]: [u32; 2]) -> RowSquares {
    std::array::from_fn(|column| [1 << rising << column, 1 << falling << column])
}

/// The placements that have the same rows: a list for each set of free columns.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub rising: &'a [u32],
    pub falling: &'a [u32],
    /// All the far columns that are open.
    pub columns: u16,
}

impl Level<'_> {
    /// The most children that can leave the columns `free`.
    #[inline(always)]
    fn most_children(self, spans: &Spans, free: u16) -> usize {
        let parents = (self.columns ^ free).members().map(|column| spans[usize::from(free.with(column))]);
        parents.map(|[start, end]| (end - start) as usize).sum()
    }

    /// Lists, for each of some rows, the children that have a queen there and leave the columns `free`.
    ///
    /// Each row's are written from its place in `ends` on, which moves past them, and a vector of padding follows.
    #[inline(always)]
    pub(super) fn pull<S: Lanes, const ROWS: usize>(
        self,
        simd: S,
        spans: &Spans,
        free: u16,
        rows: &[RowSquares],
        [rising, falling]: [&mut [u32]; 2],
        ends: &mut [u32],
    ) {
        let (rows, falling) = (&rows[..ROWS], &mut falling[..rising.len()]);
        let mut own_ends: [u32; ROWS] = std::array::from_fn(|row| ends[row]);
        for column in (self.columns ^ free).members() {
            let [start, end] = spans[usize::from(free.with(column))].map(|at| at as usize);
            let mut queens = [[simd.splat(0); 2]; ROWS];
            for (queen, row) in queens.iter_mut().zip(rows) {
                *queen = [simd.splat(row[column][0]), simd.splat(row[column][1])];
            }
            let parents = self.rising[start..end].chunks_exact(S::LANES);
            for (up, down) in parents.zip(self.falling[start..end].chunks_exact(S::LANES)) {
                let parent = [simd.load(up, 0), simd.load(down, 0)];
                for (queen, end) in queens.iter().zip(&mut own_ends) {
                    let is_safe = (queen[0] & !parent[0] | queen[1] & !parent[1]).simd_eq(0);
                    simd.pack(parent[0] ^ queen[0], is_safe, rising, *end as usize);
                    simd.pack(parent[1] ^ queen[1], is_safe, falling, *end as usize);
                    *end += simd.count(is_safe) as u32;
                }
            }
        }
        for (end, own) in ends.iter_mut().zip(own_ends) {
            rising[own as usize..][..S::LANES].fill(0);
            *end = own;
        }
    }
}

/// Fills `children` with a list for each of `free_sets`, or for as many as there is room for.
///
/// One list always fits, if `children` has a vector's room more than `parents` take up.
pub(super) struct FillLevel<'a> {
    pub parents: Level<'a>,
    pub spans: &'a mut Spans,
    pub free_sets: &'a [u16],
    pub row: RowSquares,
    pub children: &'a mut [u32],
}

impl Kernel for FillLevel<'_> {
    /// How many sets have their list, and how many placements those hold.
    type Output = (usize, usize);

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> (usize, usize) {
        let Self { parents, spans, free_sets, row, children } = self;
        let [rising, falling] = split_diagonals(children);
        let (mut start, mut made) = (0, 0);
        for (index, &free) in free_sets.iter().enumerate() {
            if start as usize + parents.most_children(spans, free) + MAX_LANES > rising.len() {
                return (index, made);
            }
            let mut end = [start];
            parents.pull::<S, 1>(simd, spans, free, &[row], [rising, falling], &mut end);
            let padded = end[0].next_multiple_of(S::LANES as u32);
            spans[usize::from(free)] = [start, padded];
            (start, made) = (padded, made + (end[0] - start) as usize);
        }
        (free_sets.len(), made)
    }
}
