//! One thread's state in the search of a model.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use backtrail_engine::{Goal, Problem, Sense};

use super::cuts::{Cut, Cuts, Kind};
use super::{Blueprint, BranchOrder, Split};
use crate::network::{NetworkState, Purpose};
use crate::store::{Cell, CellView, Domains, Narrowed};
use crate::variables::{LIMIT, Solution};

/// Once a path has this many more levels than there are cells, wide domains are halved. Else each value that is tried
/// would leave a level behind.
const SPARE_DEPTH: usize = 128;
/// The work of a node beside its propagation, and the most that a thread keeps to itself.
const NODE_STEPS: u64 = 12;
const UNBOOKED_STEPS: u64 = 4096;

#[derive(Clone)]
pub struct Solver<'a> {
    blueprint: &'a Blueprint,
    /// The blueprint's, unless it is replaced before the search.
    pub plan: &'a BranchOrder,
    state: NetworkState,
    /// For the root and each level, where the first open cell is in the plan's order, and the cell that was cut.
    levels: Vec<(usize, Cell)>,
    wanted: Option<(i64, i64)>,
    /// For each cell, the dead ends that it has had a hand in; empty if they are not counted.
    conflicts: Vec<u32>,
    /// If not, the engine picks the cells, and each value is a branch.
    pub follows_plan: bool,
    pub seed: u64,
    sense: Option<Sense>,
    /// Values that are fixed before the search starts.
    pub givens: Vec<(CellView, i64)>,
    /// If only these tell solutions apart, then one completion of their values is enough.
    pub telling: Option<&'a [CellView]>,
    /// Where the work of all its clones is added up, a little late.
    pub steps: Option<&'a AtomicU64>,
    /// The number of levels at which those were all fixed, and whether they have been completed since.
    told: Option<(usize, bool)>,
}

impl<'a> Solver<'a> {
    pub fn new(blueprint: &'a Blueprint) -> Self {
        Self {
            blueprint,
            plan: &blueprint.plan,
            state: blueprint.root.clone(),
            levels: vec![(0, Cell::ZERO)],
            wanted: None,
            conflicts: Vec::new(),
            follows_plan: true,
            seed: 0,
            sense: None,
            givens: Vec::new(),
            telling: None,
            steps: None,
            told: None,
        }
    }

    /// Makes it try the better half of the objective first.
    pub fn towards(self, sense: Sense) -> Self {
        Self { sense: Some(sense), ..self }
    }

    pub fn has_only_auxiliaries_open(&self) -> bool {
        self.cursor() >= self.plan.auxiliaries
    }

    #[inline(always)]
    fn store(&self) -> &Domains {
        &self.state.store
    }

    #[inline(always)]
    fn cursor(&self) -> usize {
        self.levels[self.levels.len() - 1].0
    }

    /// Opens a level, narrows the store and propagates. Returns `false` at a dead end.
    #[inline(always)]
    fn descend(&mut self, cut: Cell, narrow: impl FnOnce(&mut Domains) -> Narrowed) -> bool {
        let (Blueprint { network, objective, .. }, plan) = (self.blueprint, self.plan);
        self.state.descend();
        let is_alive = self.wanted.is_none_or(|(lo, hi)| self.state.store.within(*objective, lo, hi).is_ok())
            && narrow(&mut self.state.store).is_ok()
            && self.state.run(network).is_ok();
        let fixed =
            plan.order[self.cursor()..].iter().take_while(|&&view| is_alive && self.store().is_fixed(view));
        self.levels.push((self.cursor() + fixed.count(), cut));
        if let Some(steps) = self.steps {
            self.state.steps += NODE_STEPS + plan.pick_steps(self.cursor());
            if self.state.steps > UNBOOKED_STEPS {
                steps.fetch_add(std::mem::take(&mut self.state.steps), Relaxed);
            }
        }
        if let Some(telling) = self.telling.filter(|_| is_alive && !self.state.is_paused()) {
            if self.told.is_none() && telling.iter().rev().all(|&view| self.store().is_fixed(view)) {
                self.told = Some((self.levels.len(), false));
            }
            if self.cursor() == plan.order.len() {
                self.told = self.told.map(|(levels, _)| (levels, true));
            }
        }
        is_alive
    }

    #[inline(always)]
    fn is_too_deep_for(&self, cell: Cell) -> bool {
        self.levels.len() > self.plan.order.len() + SPARE_DEPTH
            && !self.store().is_narrow(cell.plus(0))
            && self.blueprint.network.purpose != Purpose::FirstPlan
    }

    #[inline(never)]
    fn with_fewest_values(&self) -> Option<usize> {
        self.open_aspects().min_by_key(|&aspect| self.breadth(aspect))
    }

    /// The variable that a cell is seen as, and how it is split.
    #[inline(always)]
    fn role(&self, cell: Cell) -> (CellView, Split) {
        let Some((var, split)) = self.plan.roles[cell.index()] else {
            return (cell.plus(0), Split::Each);
        };
        let split = match (if self.follows_plan { split } else { Split::Each }, self.sense) {
            (Split::Each, Some(Sense::Minimise)) if cell == self.blueprint.objective.cell => Split::LowerHalf,
            (Split::Each, Some(Sense::Maximise)) if cell == self.blueprint.objective.cell => Split::UpperHalf,
            (split, _) if self.is_too_deep_for(cell) => split.halving(),
            (split, _) => split,
        };
        (self.blueprint.views[var.index()], split)
    }
}

impl Problem for Solver<'_> {
    type Values = Cuts;
    type Solution = Solution;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        let is_paused = self.state.is_paused();
        let offered = if is_paused { &[] } else { self.plan.offered(self.cursor()) };
        let open = offered.iter().filter(|&&view| !self.store().is_fixed(view)).map(|view| view.cell);
        is_paused.then_some(Cell::ZERO).into_iter().chain(open).map(Cell::index)
    }

    #[inline(always)]
    fn most_constrained(&self) -> Option<usize> {
        let Blueprint { network, .. } = self.blueprint;
        if self.state.is_paused() {
            return Some(Cell::ZERO.index());
        }
        if !self.follows_plan {
            return self.with_fewest_values();
        }
        // Halving only stands in for a branch for each value, so it is seen through with no new choice.
        let (_, latest) = self.levels[self.levels.len() - 1];
        let is_halved = !self.store().is_fixed(latest.plus(0))
            && self.role(latest).1 == Split::Each
            && network.purpose != Purpose::FirstPlan;
        if is_halved {
            return Some(latest.index());
        }
        self.plan.pick(self.cursor(), self.store(), network, &self.conflicts).map(Cell::index)
    }

    #[inline]
    fn values(&self, aspect: usize) -> Cuts {
        if aspect == Cell::ZERO.index() {
            return Cuts::GO_ON;
        }
        if matches!(self.told, Some((_, true))) {
            return Cuts::default();
        }
        let (view, split) = self.role(Cell(aspect as u32));
        split.cuts(self.store(), view, self.seed)
    }

    #[inline]
    fn assign(&mut self, aspect: usize, value: usize) -> bool {
        let cell = Cell(aspect as u32);
        let is_alive = self.descend(cell, |store| Cut::from_number(value).make(store, cell));
        if !is_alive && !self.conflicts.is_empty() {
            for cell in
                self.state.suspects(&self.blueprint.network).iter().map(|cell| cell.index()).chain([aspect])
            {
                self.conflicts[cell] = self.conflicts[cell].saturating_add(1);
            }
        }
        is_alive
    }

    #[inline]
    fn undo(&mut self, _aspect: usize, _value: usize) {
        self.levels.pop();
        self.told.take_if(|&mut (levels, _)| levels > self.levels.len());
        self.state.ascend();
    }

    fn solution(&self) -> Solution {
        self.blueprint.solution(self.store())
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        // The units of a count must be the same in every run.
        if goal == Goal::Count {
            self.seed = 0;
        } else if self.plan.learns() {
            self.conflicts = vec![0; self.store().cells()];
        }
        let givens = std::mem::take(&mut self.givens);
        !self.blueprint.is_refuted
            && self.descend(Cell::ZERO, |store| {
                givens.iter().try_for_each(|&(view, value)| store.fix(view, value))
            })
    }

    fn breadth(&self, aspect: usize) -> usize {
        self.blueprint.network.size(self.store(), Cell(aspect as u32).plus(0)) as usize
    }

    #[inline]
    fn objective(&self) -> RangeInclusive<i64> {
        self.store().lo(self.blueprint.objective)..=self.store().hi(self.blueprint.objective)
    }

    fn demand(&mut self, wanted: RangeInclusive<i64>) {
        self.wanted = Some((*wanted.start().max(&-LIMIT), *wanted.end().min(&LIMIT)));
    }

    fn degree(&self, aspect: usize) -> Option<usize> {
        Some(self.blueprint.network.degree(Cell(aspect as u32)))
    }

    fn value_number(&self, aspect: usize, value: usize) -> i64 {
        let Cut { kind, value } = Cut::from_number(value);
        value + i64::from(kind == Kind::Above) + self.role(Cell(aspect as u32)).0.offset
    }

    fn value_range(&self, aspect: usize) -> RangeInclusive<i64> {
        let (view, _) = self.role(Cell(aspect as u32));
        self.store().lo(view)..=self.store().hi(view)
    }

    fn culprit(&self) -> Option<usize> {
        Some(self.state.culprit().index())
    }

    fn label(&self, aspect: usize, value: usize) -> String {
        let Some((var, _)) = self.plan.roles[aspect] else { return "go on propagating".to_owned() };
        let name =
            self.blueprint.names.get(&var.index()).cloned().unwrap_or_else(|| format!("x{}", var.index()));
        let Cut { kind, value } = Cut::from_number(value);
        let relation = match kind {
            Kind::Is | Kind::GoOn => "=",
            Kind::IsNot => "≠",
            Kind::AtMost | Kind::ElseAtMost => "≤",
            Kind::Above => ">",
        };
        format!("{name} {relation} {}", value + self.blueprint.views[var.index()].offset)
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        let settled = |view: &CellView| {
            let value = self.store().value(view.cell.plus(0))?;
            Some((view.cell.index(), Cut { kind: Kind::Is, value }.number()))
        };
        Some(self.plan.offered(0).iter().filter_map(settled).collect())
    }

    fn values_to_show(&self, aspect: usize) -> Cuts {
        let view = Cell(aspect as u32).plus(0);
        let is_listed = self.store().is_narrow(view) && !view.is_constant();
        if is_listed { Cuts::each(self.store().lo(view), self.store().bits(view)) } else { Cuts::default() }
    }
}
