//! Guessing where no dead end points the way: by the model's plan, or towards the best solution.

use backtrail_engine::{Claim, Comparison};

use super::theory::NetworkTheory;
use crate::search::{Cost, Split};
use crate::store::{Cell, Domains};

/// After this many guesses in a row at one wide cell, it is halved.
const MOST_IN_A_ROW: u32 = 32;

pub struct Guessing {
    cost: Cost,
    /// For each cell, the value to aim for, if there is one. Empty until there is any.
    pub guide: Vec<Option<i64>>,
    /// For each cell, the dead ends that it has had a hand in; empty unless the plan asks.
    conflicts: Vec<u32>,
    /// The cells of the tasks' starts.
    starts: Vec<Cell>,
    /// For each level, a place in the plan's order before which all is fixed.
    cursors: Vec<usize>,
    /// The cell of the latest guesses, and their number.
    streak: (Cell, u32),
    pub seed: u64,
}

impl Guessing {
    pub fn new(theory: &NetworkTheory<'_>, cost: Cost) -> Self {
        let (plan, store) = (&theory.blueprint.plan, theory.store());
        let mut starts = theory.blueprint.network.outline.starts.clone();
        starts.retain(|&cell| !store.domain(cell).is_fixed());
        starts.sort_unstable();
        starts.dedup();
        let conflicts = vec![0; if plan.learns() { store.cells() } else { 0 }];
        Self {
            cost,
            guide: Vec::new(),
            conflicts,
            starts,
            cursors: Vec::new(),
            streak: Default::default(),
            seed: 0,
        }
    }

    pub fn note_dead_end(&mut self, theory: &NetworkTheory<'_>) {
        if !self.conflicts.is_empty() {
            for cell in theory.state.suspects(&theory.blueprint.network).iter().chain([&self.streak.0]) {
                self.conflicts[cell.index()] = self.conflicts[cell.index()].saturating_add(1);
            }
        }
    }

    /// Hears that only this many guesses are in force.
    pub fn note_level(&mut self, level: u32) {
        self.cursors.truncate(level as usize + 1);
    }

    /// Where the first open cell is in the plan's order.
    fn cursor(&mut self, theory: &NetworkTheory<'_>, level: u32) -> usize {
        let start = self.cursors.last().copied().unwrap_or(0);
        let fixed =
            theory.blueprint.plan.order[start..].iter().take_while(|&&view| theory.store().is_fixed(view));
        self.cursors.resize(level as usize + 1, start);
        self.cursors[level as usize] = start + fixed.count();
        self.cursors[level as usize]
    }

    /// A claim or its opposite, whichever the guide has.
    pub fn guided(&self, claim: Claim) -> Claim {
        match self.guide.get(claim.subject as usize) {
            Some(&Some(value)) if !claim.allows(value) => !claim,
            _ => claim,
        }
    }

    /// The guess of the phases that the model names, until their variables are fixed.
    pub fn by_plan(&mut self, theory: &mut NetworkTheory<'_>, level: u32) -> Option<Claim> {
        let (plan, cursor) = (&theory.blueprint.plan, self.cursor(theory, level));
        (cursor < plan.unnamed).then_some(())?;
        theory.state.steps += plan.pick_steps(cursor);
        let cell = plan.pick(cursor, theory.store(), &theory.blueprint.network, &self.conflicts)?;
        let (var, split) = plan.roles[cell.index()]?;
        let split = if self.is_stuck_on(cell, theory.store()) { split.halving() } else { split };
        Some(split.first_claim(theory.store(), theory.blueprint.views[var.index()], self.seed))
    }

    /// Puts the task that can start first at that time.
    pub fn by_time(&mut self, theory: &mut NetworkTheory<'_>) -> Option<Claim> {
        theory.state.steps += self.starts.len() as u64 / 4;
        let store = theory.store();
        let open = self
            .starts
            .iter()
            .map(|&cell| (cell, store.domain(cell)))
            .filter(|(_, domain)| !domain.is_fixed());
        let offset = |cell: Cell| {
            theory.blueprint.plan.roles[cell.index()]
                .map_or(0, |(var, _)| theory.blueprint.views[var.index()].offset)
        };
        let (cell, domain) =
            open.min_by_key(|&(cell, domain)| (domain.lo() + offset(cell), domain.hi() + offset(cell)))?;
        let most = if self.is_stuck_on(cell, store) { domain.lo() + domain.span() / 2 } else { domain.lo() };
        Some(cell.claim(Comparison::AtMost, most))
    }

    /// A guess for any variable that is open. `None` at a solution.
    pub fn by_default(&mut self, theory: &mut NetworkTheory<'_>, level: u32) -> Option<Claim> {
        if let Some(claim) = self.by_time(theory) {
            return Some(claim);
        }
        let (store, cursor) = (theory.store(), self.cursor(theory, level));
        let mut open =
            theory.blueprint.plan.order[cursor..].iter().copied().filter(|&view| !store.is_fixed(view));
        // The cost mostly follows from the others.
        let first = open.next()?;
        let view = if first.cell == self.cost.side.cell() { open.next().unwrap_or(first) } else { first };
        let (cell, domain) = (view.cell, store.domain(view.cell));
        let aim = match self.guide.get(cell.index()) {
            _ if cell == self.cost.side.cell() => self.cost.side.sign() * domain.least(self.cost.side),
            Some(&Some(value)) => value,
            _ if store.is_vast(cell) => -view.offset,
            _ => domain.lo(),
        };
        Some(match aim.clamp(domain.lo(), domain.hi()) {
            aim if self.is_stuck_on(cell, store) => {
                let half = Split::LowerHalf.first_claim(store, view, 0);
                if half.allows(aim) { half } else { !half }
            }
            aim if aim == domain.lo() => cell.claim(Comparison::AtMost, aim),
            aim => cell.claim(Comparison::AtLeast, aim),
        })
    }

    /// Books a guess at a cell, and says whether it is time to halve that.
    fn is_stuck_on(&mut self, cell: Cell, store: &Domains) -> bool {
        self.streak = (cell, if self.streak.0 == cell { self.streak.1.saturating_add(1) } else { 0 });
        self.streak.1 > MOST_IN_A_ROW && !store.domain(cell).is_narrow()
    }
}
