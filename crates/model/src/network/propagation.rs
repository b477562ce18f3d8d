//! One thread's domains, and the loop that draws what follows from a change to them.

use super::agenda::Agenda;
use super::{Network, Price, Purpose, Reaction, Scratch, Sleep};
use crate::store::{Author, Cell, Change, Conflict, Domains, Narrowed};

/// Bounds can creep towards each other for years, as in `x < y < x`. So propagation pauses after this many steps, and
/// some more for each cell, which lets the search look at its limits.
const STEPS_BEFORE_A_PAUSE: usize = 1 << 11;
/// Each pause takes memory, so they come further apart once there are this many on one path.
const PAUSES_AT_ONE_PACE: usize = 256;
const STEPS_A_CELL: usize = 32;

/// The work that was left at a pause.
#[derive(Clone)]
struct Unfinished {
    /// The number of levels that were open.
    depth: usize,
    changes: Vec<Change>,
    propagators: Vec<u32>,
}

#[derive(Clone)]
pub struct NetworkState {
    pub store: Domains,
    agenda: Agenda,
    pub(super) scratch: Scratch,
    /// About the work so far.
    pub steps: u64,
    /// For each level, how many propagators had retired before it.
    levels: Vec<usize>,
    pauses: Vec<Unfinished>,
    /// The cell whose change was dealt with last, and the propagator that has run since, if one has.
    latest: (Cell, Option<u32>),
}

impl NetworkState {
    pub(super) fn new(store: Domains, network: &Network) -> Self {
        Self {
            store,
            agenda: Agenda::new(network),
            scratch: Scratch::default(),
            steps: 0,
            levels: Vec::new(),
            pauses: Vec::new(),
            latest: (Cell::default(), None),
        }
    }

    /// Whether the latest [`run`](Self::run) on this level left work for the next level.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.pauses.last().is_some_and(|pause| pause.depth == self.levels.len())
    }

    /// Opens a level, which [`ascend`](Self::ascend) takes back.
    #[inline]
    pub fn descend(&mut self) {
        let is_paused = self.is_paused();
        self.levels.push(self.agenda.retirements());
        self.store.descend();
        if is_paused {
            self.take_up_unfinished();
        }
    }

    fn take_up_unfinished(&mut self) {
        if let Some(Unfinished { changes, propagators, .. }) = self.pauses.last() {
            changes.iter().for_each(|&change| self.store.requeue(change));
            propagators.iter().for_each(|&propagator| self.agenda.wake(propagator, self.store.clock));
        }
    }

    /// Makes a state that has no level open ready for [`run_logged`](Self::run_logged).
    pub fn start_log(&mut self) {
        self.take_up_unfinished();
        self.pauses.clear();
        self.store.start_log();
    }

    #[inline]
    pub fn ascend(&mut self) {
        if self.is_paused() {
            self.pauses.pop();
        }
        self.agenda.restore(self.levels.pop().expect("a level is open"));
        self.store.ascend();
    }

    /// The cells that had a hand in the latest conflict.
    pub fn suspects<'a>(&'a self, network: &'a Network) -> &'a [Cell] {
        match &self.latest {
            (_, Some(propagator)) => &network.propagators[*propagator as usize].scope,
            (cell, None) => std::slice::from_ref(cell),
        }
    }

    /// The cell whose change led to the latest conflict.
    pub fn culprit(&self) -> Cell {
        self.latest.0
    }

    /// Propagates until nothing more follows, or until it is time to pause.
    #[inline(always)]
    pub fn run(&mut self, network: &Network) -> Narrowed {
        let pace = 1 + self.pauses.len() / PAUSES_AT_ONE_PACE;
        for _ in 0..pace * self.steps_before_a_pause() {
            if !self.step::<false>(network, true)? {
                return Ok(());
            }
        }
        if network.purpose != Purpose::FirstPlan {
            self.break_creep(network)?;
        }
        self.pause();
        Ok(())
    }

    /// Propagates for a while, with the causes in the log, and returns whether nothing more follows. A dear propagator
    /// runs only first, so that the nogoods have their say before it.
    pub fn run_logged(&mut self, network: &Network) -> Result<bool, Conflict> {
        let entries = self.store.log.entries.len();
        for _ in 0..self.steps_before_a_pause() {
            let is_first = self.store.log.entries.len() == entries;
            if !self.step::<true>(network, is_first)? {
                return Ok(is_first);
            }
        }
        self.break_creep(network).map(|()| false)
    }

    fn steps_before_a_pause(&self) -> usize {
        STEPS_BEFORE_A_PAUSE + STEPS_A_CELL * self.store.cells()
    }

    /// Deals with one change or runs one propagator, if there is any.
    #[inline(always)]
    fn step<const LOGS: bool>(&mut self, network: &Network, may_be_dear: bool) -> Result<bool, Conflict> {
        if let Some((change, changed_at)) = self.store.next_change() {
            self.latest = (change.cell, None);
            self.announce::<LOGS>(network, &change, changed_at)?;
        } else if let Some(propagator) =
            if may_be_dear { self.agenda.next() } else { self.agenda.next_of(Price::Cheap) }
        {
            self.propagate::<LOGS>(network, propagator)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Gives the dear propagators a turn, which they never get while cheap ones keep waking each other.
    #[cold]
    fn break_creep(&mut self, network: &Network) -> Narrowed {
        network.creep_breaker.into_iter().for_each(|breaker| self.agenda.wake(breaker, self.store.clock));
        while let Some(propagator) = self.agenda.next_of(Price::Dear) {
            self.propagate::<true>(network, propagator)?;
        }
        Ok(())
    }

    #[cold]
    fn pause(&mut self) {
        let changes = std::iter::from_fn(|| self.store.next_change()).map(|(change, _)| change).collect();
        let propagators = std::iter::from_fn(|| self.agenda.next()).collect();
        self.pauses.push(Unfinished { depth: self.levels.len(), changes, propagators });
    }

    #[inline(always)]
    fn propagate<const LOGS: bool>(&mut self, network: &Network, propagator: u32) -> Narrowed {
        let posted = &network.propagators[propagator as usize];
        self.latest.1 = Some(propagator);
        self.steps += u64::from(posted.steps);
        if LOGS {
            self.store.log.cause.author = Author::Propagator(propagator);
        }
        match posted.propagator.propagate(&mut self.store, &mut self.scratch)? {
            Sleep::Retired => self.agenda.retire(propagator),
            Sleep::Settled if !posted.has_repeats => self.agenda.settle(propagator, self.store.clock),
            Sleep::Settled | Sleep::Lightly => {}
        }
        self.store.clock += 1;
        Ok(())
    }

    /// Sets off the reactions to a change.
    #[inline(always)]
    fn announce<const LOGS: bool>(
        &mut self,
        network: &Network,
        change: &Change,
        changed_at: u64,
    ) -> Narrowed {
        let (old, now) = (change.old, self.store.domain(change.cell));
        let starts = network.lists[change.cell.index()];
        let (rise, fall) = (now.lo() - old.lo(), old.hi() - now.hi());
        // The lists lie side by side, so those for any loss and for being fixed are one run.
        let runs = [
            (starts[2], if now.is_fixed() { starts[4] } else { starts[3] }, 0),
            (starts[0], if rise > 0 { starts[1] } else { starts[0] }, rise),
            (starts[1], if fall > 0 { starts[2] } else { starts[1] }, fall),
        ];
        for (start, end, distance) in runs {
            self.steps += u64::from(1 + end - start);
            for (place, reaction) in (start..).zip(&network.reactions[start as usize..end as usize]) {
                if LOGS {
                    self.store.log.cause.author = Author::Reaction(place, change.cell);
                }
                self.react(network, reaction, change, changed_at, distance)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn react(
        &mut self,
        network: &Network,
        reaction: &Reaction,
        change: &Change,
        changed_at: u64,
        distance: i64,
    ) -> Narrowed {
        let Self { store, agenda, .. } = self;
        match *reaction {
            Reaction::Apply(rule) => rule.apply(store, &network.literals)?,
            Reaction::Wake { propagator } => agenda.wake(propagator, changed_at),
            Reaction::WakeIf { propagator, cell, value } => {
                if store.contains(cell.plus(0), value) {
                    agenda.wake(propagator, changed_at);
                }
            }
            Reaction::WakeIfFixed { propagator, cells } => {
                let is_due = store.domain(cells[0]).is_fixed() | store.domain(cells[1]).is_fixed();
                agenda.wake(propagator, if is_due { changed_at } else { 0 });
            }
            Reaction::Spend { propagator, slack, weight } => {
                let left = store.memory.get(slack) - weight * distance;
                store.memory.set(slack, left);
                if left < store.memory.get(slack.after(1)) {
                    agenda.wake(propagator, changed_at);
                }
            }
            Reaction::Notice { reflex, place } => {
                network.reflexes[reflex as usize].notice(store, place as usize, change)?
            }
        }
        Ok(())
    }
}
