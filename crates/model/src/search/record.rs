//! What is known of the optimum.

use std::sync::Arc;

use crate::variables::Solution;

/// Stands for the cost where there is no solution.
pub const NO_COST: i64 = i64::MAX;

#[derive(Clone)]
pub struct Record {
    pub best: Option<Arc<Solution>>,
    pub cost: i64,
    /// No solution costs less.
    pub bound: i64,
}

impl Record {
    pub fn new(bound: i64) -> Self {
        Self { best: None, cost: NO_COST, bound }
    }

    /// Keeps a solution if it is the best, and says whether it is.
    pub fn offer(&mut self, cost: i64, solution: &Arc<Solution>) -> bool {
        let is_better = cost < self.cost;
        if is_better {
            (self.best, self.cost) = (Some(solution.clone()), cost);
        }
        is_better
    }

    pub fn raise_bound(&mut self, bound: i64) {
        self.bound = self.bound.max(bound.min(self.cost));
    }

    /// Whether the best solution is proved, or that there is none.
    pub fn is_closed(&self) -> bool {
        self.bound >= self.cost
    }
}

/// What one search has found in a turn.
pub struct Findings {
    /// The record that it started from, with these in it.
    pub record: Record,
    /// Each with its cost, which is less than those before.
    pub solutions: Vec<(i64, Arc<Solution>)>,
}

impl Findings {
    pub fn after(record: &Record) -> Self {
        Self { record: record.clone(), solutions: Vec::new() }
    }

    pub fn add(&mut self, cost: i64, solution: Solution) {
        let solution = Arc::new(solution);
        if self.record.offer(cost, &solution) {
            self.solutions.push((cost, solution));
        }
    }
}
