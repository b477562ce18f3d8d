//! One piece of a kernel's count as a plain [`Problem`], so that the general engine can check it.

use std::sync::Arc;

use backtrail_engine::bits::Values;
use backtrail_engine::{Count, Problem};

use super::lines::{SafeSquares, VariantLines};
use super::{Board, MAX_COUNT_SIZE, Variant};

/// How much a solution counts, given the column of each row.
type Weigh<'a> = dyn Fn(&[usize]) -> u64 + Send + Sync + 'a;

/// N-Queens with some rows confined to some columns.
#[derive(Clone)]
pub(super) struct Confined<'a> {
    size: usize,
    lines: VariantLines<u64>,
    allowed: [u32; MAX_COUNT_SIZE],
    columns: [usize; MAX_COUNT_SIZE],
    weigh: Arc<Weigh<'a>>,
}

impl<'a> Confined<'a> {
    /// `limits` are rows, each with the columns that it may take.
    pub(super) fn new(
        size: usize,
        limits: impl IntoIterator<Item = (usize, u32)>,
        weigh: impl Fn(&[usize]) -> u64 + Send + Sync + 'a,
    ) -> Self {
        let mut allowed = [u32::MAX; MAX_COUNT_SIZE];
        limits.into_iter().for_each(|(row, columns)| allowed[row] &= columns);
        let lines = VariantLines::new(size, Variant::Standard);
        Self { size, lines, allowed, columns: [0; MAX_COUNT_SIZE], weigh: Arc::new(weigh) }
    }

    /// All the completions of `given`.
    pub(super) fn completing(given: &Board) -> Self {
        let fixed = given.queens().map(|(row, column)| (row, 1 << column));
        Self::new(given.size(), fixed, |_| 1).variant(given.variant())
    }

    /// The same piece, with queens that attack by other rules.
    pub(super) fn variant(self, variant: Variant) -> Self {
        Self { lines: VariantLines::new(self.size, variant), ..self }
    }
}

impl Problem for Confined<'_> {
    type Values = u64;
    type Solution = ();

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.lines.open_rows().members()
    }

    #[inline]
    fn values(&self, row: usize) -> u64 {
        self.lines.safe_columns(row) & u64::from(self.allowed[row])
    }

    #[inline]
    fn assign(&mut self, row: usize, column: usize) -> bool {
        self.lines.toggle(row, column);
        self.columns[row] = column;
        true
    }

    #[inline]
    fn undo(&mut self, row: usize, column: usize) {
        self.lines.toggle(row, column);
    }

    fn solution(&self) {}

    fn weight(&self) -> Count {
        (self.weigh)(&self.columns[..self.size]).into()
    }
}
