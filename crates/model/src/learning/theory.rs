//! A network as the engine's learner sees it.

use backtrail_engine::{Claim, Moment, Progress, Report, Theory};

use super::audit::Audit;
use crate::network::NetworkState;
use crate::relaxation::Relaxation;
use crate::search::Blueprint;
use crate::store::{Author, Conflict, Domains, ones};

/// The most steps of the relaxation at one node, and what it may take for each step of other work.
const RELAXING_STEPS: u64 = 2_000_000;
const RELAXING_ODDS: u64 = 16;

pub struct NetworkTheory<'a> {
    pub blueprint: &'a Blueprint,
    pub state: NetworkState,
    /// `None` if there is none, or it has proved of no use.
    pub relaxation: Option<Relaxation<'a>>,
    /// Whether that is solved at each node. Else it is only while it has `credit`, which it earns by dead ends and over time.
    pub always_relaxes: bool,
    credit: i64,
    credited_at: u64,
    /// Whether anything has changed since it was last solved.
    has_changed: bool,
    level: u32,
    /// The entries of the log that have been reported.
    reported: usize,
    audit: Option<Audit>,
}

impl<'a> NetworkTheory<'a> {
    pub fn new(blueprint: &'a Blueprint, checks_explanations: bool) -> Self {
        let mut state = blueprint.root.clone();
        state.start_log();
        Self {
            blueprint,
            state,
            relaxation: None,
            always_relaxes: false,
            credit: 0,
            credited_at: 0,
            has_changed: true,
            level: 0,
            reported: 0,
            audit: checks_explanations.then(Audit::default),
        }
    }

    #[inline]
    pub fn store(&self) -> &Domains {
        &self.state.store
    }

    /// The value of each cell once some `claims` hold, or the nearest to that which a little propagation finds. All must
    /// have settled.
    pub fn values_under(&mut self, mut claims: impl Iterator<Item = Claim>) -> Vec<i64> {
        self.descend();
        if claims.try_for_each(|claim| self.state.store.enforce(claim)).is_ok() {
            _ = (0..4).try_for_each(|_| self.state.run_logged(&self.blueprint.network).map(drop));
        }
        let values = self.store().least_values();
        self.go_back_to(self.level - 1);
        values
    }

    /// Solves the relaxation if that is due, once the network has settled. Returns whether nothing has changed.
    fn relax(&mut self) -> Result<bool, Conflict> {
        let NetworkState { store, steps, .. } = &mut self.state;
        self.credit += ((*steps - std::mem::replace(&mut self.credited_at, *steps)) / RELAXING_ODDS) as i64;
        let is_due = self.has_changed && (self.always_relaxes || self.credit >= 0);
        let Some(relaxation) = self.relaxation.as_mut().filter(|_| is_due) else { return Ok(true) };
        let (entries, narrowed) = (store.log.entries.len(), relaxation.propagate(store, RELAXING_STEPS));
        let spent = std::mem::take(&mut relaxation.steps);
        (*steps, self.credited_at) = (*steps + spent, *steps + spent);
        if !self.always_relaxes {
            self.credit = (self.credit + spent as i64 * if narrowed.is_err() { 2 } else { -1 })
                .min(RELAXING_STEPS as i64);
        }
        self.has_changed = narrowed.is_err();
        narrowed.map(|()| store.log.entries.len() == entries)
    }

    /// Has the relaxation solved at the next chance, if it is due, though nothing has changed.
    pub fn touch(&mut self) {
        self.has_changed = true;
    }

    fn report(&mut self, report: &mut Report<'_>) {
        if let Some(audit) = self.audit.as_mut().filter(|_| self.level > 0) {
            audit.check_changes(self.blueprint, &mut self.state, self.reported);
        }
        let log = &mut self.state.store.log;
        for place in self.reported..log.entries.len() {
            log.entries[place].moment = report.begin_change();
            let entry = &log.entries[place];
            let (subject, old, new) = (entry.cell.0, log.replaced_by(entry), entry.domain);
            report.ends(subject, (old.lo(), old.hi()), (new.lo(), new.hi()));
            if let Some(hole) = entry.hole {
                report.hole(subject, hole.into());
            } else if old.is_narrow() && new.span() > 1 {
                let lost = ones(old.lo(), old.lost_bits(&new));
                lost.filter(|value| (new.lo()..new.hi()).contains(value))
                    .for_each(|value| report.hole(subject, value));
            }
        }
        self.state.steps += 4 * (log.entries.len() - self.reported) as u64;
        if self.level == 0 {
            log.settle();
        }
        self.reported = log.entries.len();
    }
}

impl Theory for NetworkTheory<'_> {
    fn descend(&mut self) {
        self.level += 1;
        self.state.descend();
    }

    fn go_back_to(&mut self, level: u32) {
        (level..self.level).for_each(|_| self.state.ascend());
        (self.level, self.reported) = (level, self.store().log.entries.len());
    }

    fn hear(&mut self, claim: Claim, report: &mut Report<'_>) {
        self.has_changed = true;
        self.state.store.log.cause.author = Author::Claim(claim);
        self.state.store.enforce(claim).expect("its opposite would have been reported");
        self.report(report);
    }

    fn propagate(&mut self, report: &mut Report<'_>) -> Progress {
        let is_settled = self.state.run_logged(&self.blueprint.network);
        let progress = match if is_settled == Ok(true) { self.relax() } else { is_settled } {
            Ok(true) => Progress::Settled,
            Ok(false) => Progress::Unfinished,
            Err(_) => Progress::Failed,
        };
        if let Some(audit) = self.audit.as_mut().filter(|_| self.level > 0 && progress == Progress::Failed) {
            audit.check(self.blueprint, &mut self.state, None);
        }
        self.report(report);
        progress
    }

    fn verdict(&self, claim: Claim) -> Option<bool> {
        self.store().verdict(claim)
    }

    fn moment(&self, claim: Claim) -> Moment {
        self.store().log.entries[self.store().first_entry(claim)].moment
    }

    fn explain(&mut self, claim: Option<Claim>, causes: &mut Vec<Claim>) {
        self.state.explain(&self.blueprint.network, claim, causes);
    }
}
