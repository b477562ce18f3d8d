//! Building a network, one constraint at a time.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::equalities::Equalities;
use super::{
    CellRule, Inequality, Network, NetworkState, Outline, Posted, Price, Propagator, Reaction, Reflex,
    Stencil, Sum, Trigger,
};
use crate::store::{Cell, CellLiteral, CellView, Domains, Narrowed, Side, Slot};
use crate::variables::{Flag, Var};

/// The search that a network is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// A count by the plan `tree-1`. Checkpoints hold its tree, so what it deduces must never change.
    FirstPlan,
    #[default]
    Backtracking,
    /// Its constraints may have further cells, which make for better nogoods.
    Learning,
}

/// Constraints may narrow the store as they are posted. Those changes wait until the network is whole, so each
/// constraint hears of all that has happened since the cells were new.
pub struct Poster<'a> {
    pub store: Domains,
    views: &'a [CellView],
    network: Network,
    reactions: Vec<(Trigger, Reaction)>,
}

/// A propagator that has been added, and is being told what to watch.
pub struct Watching<'p, 'a> {
    poster: &'p mut Poster<'a>,
    propagator: u32,
}

/// A kind of change to any of a propagator's cells: an end has moved, a value is lost, or only one is left.
#[derive(Clone, Copy)]
pub enum Wakeup {
    Ends,
    Loss,
    Fix,
}

impl<'a> Poster<'a> {
    pub fn new(store: Domains, views: &'a [CellView], purpose: Purpose) -> Self {
        let network = Network { purpose, ..Network::default() };
        Self { store, views, network, reactions: Vec::new() }
    }

    pub fn purpose(&self) -> Purpose {
        self.network.purpose
    }

    pub fn learns(&self) -> bool {
        self.purpose() == Purpose::Learning
    }

    /// Only its starts and its orders outlast the poster.
    pub fn outline(&mut self) -> &mut Outline {
        &mut self.network.outline
    }

    pub fn inequalities(&self) -> &[Inequality] {
        &self.network.outline.inequalities
    }

    /// A Boolean that is no variable of the model.
    pub fn new_literal(&mut self) -> CellLiteral {
        CellLiteral(self.store.add_cell(1).side(false))
    }

    pub fn view(&self, var: Var) -> CellView {
        self.views[var.index()]
    }

    pub fn views(&self, vars: &[Var]) -> Vec<CellView> {
        vars.iter().map(|&var| self.view(var)).collect()
    }

    pub fn literal(&self, flag: Flag) -> CellLiteral {
        // A Boolean has no offset, unless it is the constant 1.
        let view = self.view(flag.var);
        CellLiteral(view.cell.side(flag.is_negated != (view.offset == 1)))
    }

    /// Applies a rule whenever the trigger comes.
    pub fn on(&mut self, trigger: Trigger, rule: CellRule) {
        self.react(trigger, Reaction::Apply(rule));
    }

    /// Applies a rule once a literal is true.
    pub fn when(&mut self, literal: CellLiteral, rule: CellRule) -> Narrowed {
        self.on(Trigger::Rise(literal.0), rule);
        if literal == CellLiteral::TRUE {
            rule.apply(&mut self.store, &self.network.literals)
        } else {
            Ok(())
        }
    }

    /// Applies a rule now, and whenever a side rises.
    pub fn now_and_on(&mut self, side: Side, rule: CellRule) -> Narrowed {
        self.on(Trigger::Rise(side), rule);
        rule.apply(&mut self.store, &self.network.literals)
    }

    /// The rule that one of these literals is true.
    pub fn clause_rule(&mut self, literals: &[CellLiteral]) -> CellRule {
        let start = self.network.literals.len() as u32;
        self.network.literals.extend(literals);
        CellRule::Clause { start, end: self.network.literals.len() as u32 }
    }

    /// Makes `truth` say whether a cell has one of the values that it started with.
    pub fn equality(&mut self, cell: Cell, value: i64, truth: CellLiteral) -> Narrowed {
        self.outline().equalities.push((cell, value, truth));
        self.when(truth, CellRule::Fix { cell, value })?;
        self.when(!truth, CellRule::Remove { cell, value })
    }

    /// Hears of an inequality that some constraint enforces. Backtracking only keeps those that count Booleans or tie
    /// vast cells together.
    pub fn record(&mut self, sum: &Sum, guard: CellLiteral) {
        let cells = || sum.terms.iter().map(|term| term.side.cell());
        let is_of_use = self.learns() && guard == CellLiteral::TRUE
            || cells().filter(|&cell| self.store.is_vast(cell)).count() > 1
            || cells().filter(|&cell| self.store.initial_span(cell) == 1).count() > 2
                && guard == CellLiteral::TRUE;
        if is_of_use && guard != CellLiteral::FALSE && self.purpose() != Purpose::FirstPlan {
            self.outline().inequalities.push(Inequality { sum: sum.clone(), guard });
        }
    }

    /// Hears that a constraint keeps a view to these `values`.
    pub fn record_values(&mut self, view: CellView, values: impl Iterator<Item = i64>) {
        if self.store.is_vast(view.cell) {
            let mut values = Vec::from_iter(values);
            values.sort_unstable();
            values.dedup();
            self.record_runs(view, values.into_iter().map(|value| value..=value));
        }
    }

    /// Hears that a constraint keeps a view to these `runs`, which ascend and do not overlap.
    pub fn record_runs(&mut self, view: CellView, runs: impl Iterator<Item = RangeInclusive<i64>>) {
        if self.store.is_vast(view.cell) && self.purpose() != Purpose::FirstPlan {
            self.network.stencils.push(Stencil::new(view, runs));
        }
    }

    /// At most how many values these views have between them, by their ends and by the stencils so far.
    pub fn most_values(&self, views: &[CellView]) -> u64 {
        let has_vast = views.iter().any(|view| self.store.is_vast(view.cell));
        let stencils = self.network.stencils.iter().filter(|_| has_vast);
        let stencils = HashMap::<_, _>::from_iter(stencils.map(|stencil| (stencil.cell, stencil)));
        let mut runs = Vec::new();
        for &view in views {
            match stencils.get(&view.cell) {
                Some(stencil) => runs.extend(stencil.runs(view)),
                None => runs.push((self.store.lo(view), self.store.hi(view))),
            }
        }
        runs.sort_unstable();
        let mut next = i64::MIN;
        let new_values = runs.into_iter().map(|(lo, hi)| {
            let lo = lo.max(next);
            next = lo.max(hi + 1);
            next.abs_diff(lo)
        });
        new_values.sum()
    }

    /// Adds the propagator that is woken when bounds creep.
    pub fn add_creep_breaker(&mut self, propagator: impl Propagator + 'static, scope: Vec<Cell>) {
        self.network.creep_breaker = Some(self.add(propagator, Price::Dear, scope).propagator);
    }

    /// Adds a propagator over the cells of `scope`. It runs once at the start.
    pub fn add(
        &mut self,
        propagator: impl Propagator + 'static,
        cost: Price,
        scope: impl IntoIterator<Item = Cell>,
    ) -> Watching<'_, 'a> {
        self.add_boxed(Box::new(propagator), cost, scope.into_iter().collect())
    }

    fn add_boxed(
        &mut self,
        propagator: Box<dyn Propagator>,
        cost: Price,
        mut scope: Vec<Cell>,
    ) -> Watching<'_, 'a> {
        scope.retain(|&cell| cell != Cell::ZERO);
        scope.sort_unstable();
        let has_repeats = scope.windows(2).any(|pair| pair[0] == pair[1]);
        scope.dedup();
        let steps = propagator.steps(scope.len()).min(1 << 24) as u32;
        self.network.propagators.push(Posted { propagator, cost, scope: scope.into(), has_repeats, steps });
        Watching { propagator: self.network.propagators.len() as u32 - 1, poster: self }
    }

    /// Adds a reflex, which hears of each trigger by its place in the list.
    pub fn add_reflex(&mut self, reflex: impl Reflex + 'static, triggers: impl IntoIterator<Item = Trigger>) {
        let index = self.network.reflexes.len() as u32;
        self.network.reflexes.push(Box::new(reflex));
        for (place, trigger) in (0..).zip(triggers) {
            self.react(trigger, Reaction::Notice { reflex: index, place });
        }
    }

    fn react(&mut self, trigger: Trigger, reaction: Reaction) {
        if trigger.cell() != Cell::ZERO {
            self.reactions.push((trigger, reaction));
        }
    }

    /// The network, and its store with nothing propagated yet.
    pub fn finish(mut self) -> (Network, NetworkState) {
        let mut equalities = self.outline().equalities.clone();
        equalities.sort_unstable();
        for group in equalities.chunk_by(|one, other| one.0 == other.0) {
            let literals = group.iter().map(|&(_, value, literal)| (value, literal)).collect();
            self.add_reflex(Equalities::new(literals), [Trigger::Loss(group[0].0)]);
        }
        self.sort_reactions();
        let Outline { starts, orders, .. } = std::mem::take(self.outline());
        self.network.outline = Outline { starts, orders, ..Outline::default() };
        self.network.stencils.sort_by_key(|stencil| (stencil.cell, stencil.total));
        self.network.stencils.dedup_by_key(|stencil| stencil.cell);
        let propagation = NetworkState::new(self.store, &self.network);
        (self.network, propagation)
    }

    /// A counting sort into four lists for each cell.
    fn sort_reactions(&mut self) {
        let list_of = |trigger: Trigger| {
            4 * trigger.cell().index()
                + match trigger {
                    Trigger::Rise(side) => usize::from(side.is_negated()),
                    Trigger::Loss(_) => 2,
                    Trigger::Fix(_) => 3,
                }
        };
        let mut starts = vec![0_u32; 4 * self.store.cells() + 1];
        self.reactions.iter().for_each(|&(trigger, _)| starts[list_of(trigger) + 1] += 1);
        (1..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let lists_of = |cell: usize| std::array::from_fn(|list| starts[4 * cell + list]);
        self.network.lists = (0..self.store.cells()).map(lists_of).collect();
        self.network.reactions = vec![Reaction::Wake { propagator: 0 }; self.reactions.len()];
        for &(trigger, reaction) in &self.reactions {
            let next = &mut starts[list_of(trigger)];
            self.network.reactions[*next as usize] = reaction;
            *next += 1;
        }
    }
}

impl Watching<'_, '_> {
    pub fn on(&mut self, triggers: impl IntoIterator<Item = Trigger>) {
        for trigger in triggers {
            self.poster.react(trigger, Reaction::Wake { propagator: self.propagator });
        }
    }

    /// Wakes it when a cell of its scope changes in this way.
    pub fn on_each(&mut self, event: Wakeup) {
        for cell in self.poster.network.propagators[self.propagator as usize].scope.clone() {
            match event {
                Wakeup::Ends => self.on(Trigger::ends(cell)),
                Wakeup::Loss => self.on([Trigger::Loss(cell)]),
                Wakeup::Fix => self.on([Trigger::Fix(cell)]),
            }
        }
    }

    /// Wakes it by a trigger only while `view` has `value`.
    pub fn on_while(&mut self, trigger: Trigger, view: CellView, value: i64) {
        let Self { poster, propagator } = self;
        poster.react(
            trigger,
            Reaction::WakeIf { propagator: *propagator, cell: view.cell, value: value - view.offset },
        );
    }

    /// Wakes it by a trigger only once one of the `cells` is fixed.
    pub fn on_once_fixed(&mut self, trigger: Trigger, cells: [Cell; 2]) {
        self.poster.react(trigger, Reaction::WakeIfFixed { propagator: self.propagator, cells });
    }

    /// Takes `weight` from the `slack` for each step that a side rises, and wakes it if that leaves less than the slot
    /// after it holds.
    pub fn on_spending(&mut self, side: Side, weight: i64, slack: Slot) {
        self.poster
            .react(Trigger::Rise(side), Reaction::Spend { propagator: self.propagator, slack, weight });
    }
}
