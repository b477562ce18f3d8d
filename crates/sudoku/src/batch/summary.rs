//! The totals of a batch.

use crate::{Accuracy, Answer, PuzzleClasses, Status};

/// The statuses whose totals a checkpoint has before those of the scores. Any others follow.
const FIRST_STATUSES: usize = 8;

/// The totals of [`Batch::stream`](super::Batch::stream).
#[derive(Clone, Debug, Default, Eq)]
pub struct BatchSummary {
    pub(super) by_status: [u64; Status::ALL.len()],
    pub(super) failed_inputs: u64,
    pub(super) layouts: Vec<String>,
    pub(super) cells: Accuracy,
    pub(super) blanks: Accuracy,
}

/// Summaries are equal if their totals are.
impl PartialEq for BatchSummary {
    fn eq(&self, other: &Self) -> bool {
        let totals = |own: &Self| (own.by_status, own.failed_inputs, own.cells, own.blanks);
        totals(self) == totals(other)
    }
}

impl BatchSummary {
    /// The number of records that were answered, invalid ones included.
    pub fn puzzles(&self) -> u64 {
        self.by_status.iter().sum()
    }

    /// The number of records that got an answer: all but the invalid ones, and those that took too long.
    pub fn answered(&self) -> u64 {
        self.puzzles() - self.count(Status::Invalid) - self.count(Status::Timeout)
    }

    /// The number of records with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.by_status[status as usize]
    }

    /// The number of inputs that could not be read to their end.
    pub fn failed_inputs(&self) -> u64 {
        self.failed_inputs
    }

    /// How the inputs were read, in words, such as ``9x9, CSV with puzzles in `quizzes` ``; each way once.
    pub fn layouts(&self) -> &[String] {
        &self.layouts
    }

    /// The cells that the scored predictions have right.
    pub fn cells(&self) -> Accuracy {
        self.cells
    }

    /// The same, for only the cells that are blank in the puzzles.
    pub fn blanks(&self) -> Accuracy {
        self.blanks
    }

    #[inline]
    pub(super) fn add(&mut self, answer: &Answer) {
        self.by_status[answer.status as usize] += 1;
        if let Some(score) = answer.score() {
            self.cells += score.cells;
            self.blanks += score.blanks;
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.cells += other.cells;
        self.blanks += other.blanks;
        self.by_status.iter_mut().zip(other.by_status).for_each(|(total, part)| *total += part);
        self.failed_inputs += other.failed_inputs;
    }
}

/// What has been written so far.
#[derive(Default)]
pub(super) struct BatchProgress {
    pub summary: BatchSummary,
    pub has_header: bool,
    /// Whether the output was begun by a version that wrote no rules.
    pub lacks_rules: bool,
    /// For a task that finds duplicates. A checkpoint does not hold it.
    pub seen: PuzzleClasses,
}

impl BatchProgress {
    /// As a checkpoint holds it.
    pub(super) fn to_numbers(&self) -> Vec<u64> {
        let BatchSummary { by_status, failed_inputs, cells, blanks, .. } = self.summary;
        let (first, others) = by_status.split_at(FIRST_STATUSES);
        let scores = [cells.right, cells.total, blanks.right, blanks.total];
        [&[self.has_header.into(), failed_inputs], first, &scores, others, &[(!self.lacks_rules).into()]]
            .concat()
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Self {
        let mut numbers = numbers.iter().copied();
        let mut next = || numbers.next().unwrap_or(0);
        let (has_header, mut summary) =
            (next() == 1, BatchSummary { failed_inputs: next(), ..BatchSummary::default() });
        summary.by_status[..FIRST_STATUSES].fill_with(&mut next);
        [summary.cells, summary.blanks] = [(); 2].map(|()| Accuracy { right: next(), total: next() });
        summary.by_status[FIRST_STATUSES..].fill_with(&mut next);
        Self { summary, has_header, lacks_rules: has_header && next() == 0, seen: PuzzleClasses::default() }
    }
}
