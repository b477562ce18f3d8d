//! The totals of a batch.

use crate::problems::sudoku::Status;

/// The totals of [`Batch::stream`](super::Batch::stream).
#[derive(Clone, Debug, Default, Eq)]
pub struct Summary {
    pub(super) by_status: [u64; Status::ALL.len()],
    pub(super) failed_inputs: u64,
    pub(super) layouts: Vec<String>,
}

/// Summaries are equal if their totals are.
impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        (self.by_status, self.failed_inputs) == (other.by_status, other.failed_inputs)
    }
}

impl Summary {
    /// The number of records that were answered, invalid ones included.
    pub fn puzzles(&self) -> u64 {
        self.by_status.iter().sum()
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

    pub(super) fn absorb(&mut self, other: &Self) {
        self.by_status.iter_mut().zip(other.by_status).for_each(|(total, part)| *total += part);
        self.failed_inputs += other.failed_inputs;
    }
}

/// What has been written so far.
#[derive(Default)]
pub(super) struct Progress {
    pub summary: Summary,
    pub has_header: bool,
}

impl Progress {
    /// As a checkpoint holds it.
    pub(super) fn to_numbers(&self) -> Vec<u64> {
        [self.has_header.into(), self.summary.failed_inputs]
            .into_iter()
            .chain(self.summary.by_status)
            .collect()
    }

    pub(super) fn from_numbers(numbers: &[u64]) -> Self {
        let number = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let by_status = std::array::from_fn(|status| number(2 + status));
        let summary = Summary { failed_inputs: number(1), by_status, layouts: Vec::new() };
        Self { summary, has_header: number(0) == 1 }
    }
}
