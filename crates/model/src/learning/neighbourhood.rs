//! The solutions that are like the best one but for some of its variables.

use backtrail_engine::{Claim, Comparison, Random, sort_by_number};

use crate::search::{Blueprint, Cost};
use crate::store::{Cell, CellView};

/// How the variables are chosen that are set free.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Freeing {
    Scattered,
    /// Some that were stated one after another, such as the rows of a roster.
    Stretch,
    /// Some with near values, such as the tasks of one time or the items of one bin.
    NearValues,
}

const FREEINGS: [Freeing; 3] = [Freeing::Scattered, Freeing::Stretch, Freeing::NearValues];

pub struct Neighbourhoods {
    /// The variables that decide a solution.
    decisions: Vec<CellView>,
    /// For each cell, whether it is the start of a task, and whether that has Booleans for its order.
    is_start: Vec<bool>,
    is_ordered: Vec<bool>,
    /// For each choice, the share of the variables that it sets free.
    shares: [f64; FREEINGS.len()],
    latest: usize,
    random: Random,
}

impl Neighbourhoods {
    pub fn new(blueprint: &Blueprint, cost: Cost, random: Random) -> Self {
        let (plan, outline, cells) =
            (&blueprint.plan, &blueprint.network.outline, blueprint.root.store.cells());
        let mut decisions =
            plan.order[..if plan.unnamed > 1 { plan.unnamed } else { plan.auxiliaries }].to_vec();
        decisions.retain(|view| view.cell != cost.side.cell());
        let (mut is_start, mut is_ordered) = (vec![false; cells], vec![false; cells]);
        outline.starts.iter().for_each(|cell| is_start[cell.index()] = true);
        outline
            .orders
            .iter()
            .flat_map(|&(_, starts)| starts)
            .for_each(|cell| is_ordered[cell.index()] = true);
        Self { decisions, is_start, is_ordered, shares: [0.15; FREEINGS.len()], latest: 0, random }
    }

    /// The assumptions of the next one, around the values of a `guide`.
    pub fn next(&mut self, blueprint: &Blueprint, guide: &[Option<i64>]) -> Vec<Claim> {
        self.latest = (self.latest + 1) % FREEINGS.len();
        let value = |cell: Cell| guide[cell.index()].unwrap_or(0);
        let mut order = self.decisions.clone();
        if FREEINGS[self.latest] != Freeing::Stretch {
            self.random.shuffle(&mut order);
        }
        if FREEINGS[self.latest] == Freeing::NearValues {
            sort_by_number(&mut order, |view| value(view.cell) + view.offset);
        }
        let length = ((self.shares[self.latest] * order.len() as f64).ceil() as usize).min(order.len());
        let first = self.random.below(order.len() + 1).saturating_sub(length / 2).min(order.len() - length);
        let mut is_free = vec![false; guide.len()];
        order.drain(first..first + length).for_each(|view| is_free[view.cell.index()] = true);

        // Tasks keep their order and not their times, so that they can all move up.
        let orders = blueprint
            .network
            .outline
            .orders
            .iter()
            .filter(|(_, starts)| starts.iter().all(|cell| !is_free[cell.index()]));
        let mut claims =
            Vec::from_iter(orders.map(|&(cell, _)| cell.side(value(cell) == 0).reaches(value(cell))));
        for (place, cell) in
            order.iter().map(|view| view.cell).enumerate().filter(|(_, cell)| !self.is_ordered[cell.index()])
        {
            let is_after = FREEINGS[self.latest] != Freeing::NearValues || place >= first;
            claims.push(cell.claim(Comparison::AtMost, value(cell)));
            if !(self.is_start[cell.index()] && is_after) {
                claims.push(cell.claim(Comparison::AtLeast, value(cell)));
            }
        }
        claims
    }

    /// Hears whether the latest one was searched to its end, so that the next of its kind may be larger.
    pub fn note_ending(&mut self, was_exhausted: bool) {
        let share = &mut self.shares[self.latest];
        *share = (*share * if was_exhausted { 1.08 } else { 0.87 }).clamp(0.001, 0.95);
    }
}
