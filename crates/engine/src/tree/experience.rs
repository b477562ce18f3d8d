//! What the orders that remember have seen of the search so far.

use std::ops::Range;

use super::position::Position;

/// The share of its activity that an aspect keeps at each node.
const PERSISTENCE: f64 = 0.99;
/// Activities are scaled down when a reward gets this high.
const CEILING: f64 = 1e100;

pub(super) struct Experience {
    /// For each aspect, the dead ends that it has been blamed for, or its activity.
    scores: Vec<f64>,
    /// What a loss of values adds. Raising it is cheaper than lowering every score.
    reward: f64,
    /// The aspect whose guess failed last.
    pub last_conflict: Option<usize>,
    /// For each node of the path, its open aspects in ascending order, with their numbers of values.
    sizes: Vec<(usize, usize)>,
}

impl Experience {
    pub fn new() -> Self {
        Self { scores: Vec::new(), reward: 1.0, last_conflict: None, sizes: Vec::new() }
    }

    /// In units of the present reward.
    #[inline]
    pub fn score(&self, aspect: usize) -> f64 {
        self.scores.get(aspect).map_or(0.0, |score| score / self.reward)
    }

    /// How often it has been rewarded, if no losses have been noted.
    #[inline]
    pub fn count(&self, aspect: usize) -> f64 {
        self.scores.get(aspect).copied().unwrap_or(0.0)
    }

    pub fn reward(&mut self, aspect: usize) {
        self.scores.resize(self.scores.len().max(aspect + 1), 0.0);
        self.scores[aspect] += self.reward;
    }

    /// Rewards the aspects that have lost values since the `parent` node. Returns where this node's sizes are.
    pub fn note_losses(&mut self, problem: &dyn Position, parent: Range<usize>) -> Range<usize> {
        self.sizes.truncate(parent.end);
        problem.list_sizes(&mut self.sizes);
        self.sizes[parent.end..].sort_unstable();
        for place in parent.end..self.sizes.len() {
            let ((aspect, size), before) = (self.sizes[place], &self.sizes[parent.clone()]);
            if before.binary_search_by_key(&aspect, |&(own, _)| own).is_ok_and(|found| before[found].1 > size)
            {
                self.reward(aspect);
            }
        }
        self.reward /= PERSISTENCE;
        if self.reward > CEILING {
            self.scores.iter_mut().for_each(|score| *score /= CEILING);
            self.reward /= CEILING;
        }
        parent.end..self.sizes.len()
    }
}
