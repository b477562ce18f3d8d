//! An objective as something to make small.

use backtrail_engine::{Claim, Sense};

use crate::store::{CellView, Domains, Side};

/// The objective, or its negative if it is to be great. Without an objective, every solution costs 0.
#[derive(Clone, Copy)]
pub struct Cost {
    pub side: Side,
    offset: i64,
}

impl Cost {
    pub fn new(objective: CellView, sense: Option<Sense>) -> Self {
        let objective = if sense.is_some() { objective } else { CellView::default() };
        let side = objective.cell.side(sense == Some(Sense::Maximise));
        Self { side, offset: side.sign() * objective.offset }
    }

    /// The objective for a cost, or the cost for an objective.
    pub fn convert(self, number: i64) -> i64 {
        self.side.sign() * number
    }

    pub fn least(self, store: &Domains) -> i64 {
        store.least(self.side) + self.offset
    }

    /// The claim that it is at least this.
    pub fn reaches(self, cost: i64) -> Claim {
        self.side.reaches(cost - self.offset)
    }
}
