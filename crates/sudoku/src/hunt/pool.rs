//! What an improving search remembers: the best puzzles that it has yet to look around, and the latest that it has met.

use std::collections::{HashSet, VecDeque};

use backtrail_engine::sort_by_number;

use crate::{Grid, Shape};

/// The more, the better. Puzzles of one *level* have the same hundreds.
pub(super) type Merit = u64;
pub(super) const LEVEL: Merit = 100;

/// Older ones are forgotten, which may repeat some work but bounds the memory and the checkpoint.
const MOST_REMEMBERED: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Pool {
    /// The rounds that are done.
    pub rounds: u64,
    /// The latest rounds in a row that left it empty.
    pub empty_rounds: u64,
    /// The greatest merit so far.
    pub record: Merit,
    /// The best is first, and of equals, the oldest.
    waiting: Vec<(Merit, Grid)>,
    /// The fingerprints of classes, oldest first, and the same as a set.
    met: VecDeque<u64>,
    is_met: HashSet<u64>,
}

impl Pool {
    pub fn has_met(&self, fingerprint: u64) -> bool {
        self.is_met.contains(&fingerprint)
    }

    pub fn meet(&mut self, fingerprint: u64) {
        self.met.push_back(fingerprint);
        self.is_met.insert(fingerprint);
        if self.met.len() > MOST_REMEMBERED {
            self.is_met.remove(&self.met.pop_front().expect("it is not empty"));
        }
    }

    /// The least merit that gets a puzzle into a pool of this `size`.
    pub fn bar(&self, size: usize) -> Merit {
        self.waiting.get(size - 1).map_or(0, |(merit, _)| merit + 1)
    }

    /// Adds puzzles, and keeps the best so many.
    pub fn add(&mut self, puzzles: impl Iterator<Item = (Merit, Grid)>, size: usize) {
        self.waiting.extend(puzzles);
        sort_by_number(&mut self.waiting, |(merit, _)| -merit.cast_signed());
        self.waiting.truncate(size);
        self.record = self.waiting.first().map_or(self.record, |&(merit, _)| merit.max(self.record));
    }

    pub fn drop_waiting(&mut self) {
        self.waiting.clear();
    }

    pub fn take_best(&mut self, count: usize) -> Vec<Grid> {
        self.waiting.drain(..count.min(self.waiting.len())).map(|(_, puzzle)| puzzle).collect()
    }

    /// As a checkpoint holds it.
    pub fn to_numbers(&self) -> Vec<u64> {
        let mut numbers = vec![self.rounds, self.empty_rounds, self.record, self.met.len() as u64];
        numbers.extend(&self.met);
        for (merit, puzzle) in &self.waiting {
            numbers.push(*merit);
            numbers.extend(puzzle.cells.iter().map(|&digit| u64::from(digit)));
        }
        numbers
    }

    /// An empty one if there are no `numbers`.
    pub fn from_numbers(numbers: &[u64], shape: Shape) -> Self {
        let &[rounds, empty_rounds, record, met, ref rest @ ..] = numbers else { return Self::default() };
        let (met, waiting) = rest.split_at(rest.len().min(met as usize));
        let entry = |numbers: &[u64]| {
            let cells = Vec::from_iter(numbers[1..].iter().map(|&digit| digit as u8));
            Some((numbers[0], Grid::new(shape, &cells)?))
        };
        let waiting = waiting.chunks(1 + shape.cells()).filter_map(entry).collect();
        let mut pool = Self { rounds, empty_rounds, record, waiting, ..Self::default() };
        met.iter().for_each(|&fingerprint| pool.meet(fingerprint));
        pool
    }
}
