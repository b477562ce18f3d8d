//! The costly check that explanations are right: their causes held in time, and no solution has them without the effect.

use backtrail_engine::{Claim, Comparison};

use crate::network::NetworkState;
use crate::search::Blueprint;
use crate::store::{Author, Cell, Domain, WORD};

/// Wide ranges can make any number of claims, and a long search for each. So the search for a solution gives up after the
/// first number of steps, and the checking after the second.
const MOST_STEPS_A_CLAIM: u64 = 20_000;
const MOST_STEPS: u64 = 2_000_000;

#[derive(Default)]
pub(super) struct Audit {
    steps: u64,
}

impl Audit {
    /// Checks the claims that the entries of the log from `first` on have made hold.
    pub fn check_changes(&mut self, blueprint: &Blueprint, state: &mut NetworkState, first: usize) {
        for time in first..state.store.log.entries.len() {
            let entry = state.store.log.entries[time];
            let (cell, old, new) = (entry.cell, state.store.log.replaced_by(&entry), entry.domain);
            let mut claims = Vec::from_iter(new.is_fixed().then(|| cell.claim(Comparison::Is, new.lo())));
            for side in [cell.side(false), cell.side(true)]
                .into_iter()
                .filter(|&side| old.least(side) < new.least(side))
            {
                claims.extend([old.least(side) + 1, new.least(side)].map(|least| side.reaches(least)));
            }
            let is_lost = |&value: &i64| {
                state.store.had(cell, old, value, time) && !state.store.had(cell, new, value, time + 1)
            };
            let lost =
                (old.lo()..=old.hi()).take(WORD as usize).chain(entry.hole.map(i64::from)).filter(is_lost);
            claims.extend(lost.map(|value| cell.claim(Comparison::IsNot, value)));
            claims.into_iter().for_each(|claim| self.check(blueprint, state, Some(claim)));
        }
    }

    /// Checks one claim, or with `None`, a dead end.
    pub fn check(&mut self, blueprint: &Blueprint, state: &mut NetworkState, claim: Option<Claim>) {
        if self.steps > MOST_STEPS {
            return;
        }
        let mut causes = Vec::new();
        state.explain(&blueprint.network, claim, &mut causes);
        let store = &state.store;
        let time = claim.map_or(store.log.entries.len(), |claim| store.first_entry(claim));
        let told =
            store.log.entries.get(time).and_then(|entry| {
                if let Author::Claim(told) = entry.cause.author { Some(told) } else { None }
            });
        for &cause in causes.iter().filter(|&&cause| Some(cause) != told) {
            let was_in_time = store.verdict(cause) == Some(true) && store.first_entry(cause) < time;
            assert!(was_in_time, "{cause:?} is given as a cause of {claim:?}, but did not hold before it");
        }

        let mut claims = Vec::from_iter(causes.iter().copied().chain(claim.map(|claim| !claim)));
        if claims.iter().any(|&claim| claims.contains(&!claim)) {
            return;
        }
        for cell in (0..store.cells() as u32).map(Cell) {
            let root: Domain = store.log.root(cell);
            claims.extend([
                cell.claim(Comparison::AtLeast, root.lo()),
                cell.claim(Comparison::AtMost, root.hi()),
            ]);
            let holes = (root.lo()..root.hi()).take_while(|_| root.may_have_holes()).filter(|&value| {
                blueprint.root.store.contains(cell.plus(0), value) && !store.had(cell, root, value, 0)
            });
            claims.extend(holes.map(|value| cell.claim(Comparison::IsNot, value)));
        }
        let mut trial = Counterexample { blueprint, state: blueprint.root.clone(), claims };
        trial.state.steps = 0;
        assert!(!trial.finds_solution(None), "{claim:?} does not follow from {causes:?}");
        self.steps += trial.state.steps + trial.claims.len() as u64;
    }
}

/// A plain search for a solution of which some claims are true.
struct Counterexample<'a> {
    blueprint: &'a Blueprint,
    state: NetworkState,
    claims: Vec<Claim>,
}

impl Counterexample<'_> {
    fn finds_solution(&mut self, guess: Option<Claim>) -> bool {
        self.state.steps += 1;
        self.state.descend();
        let is_alive = self.state.steps < MOST_STEPS_A_CLAIM
            && guess
                .as_ref()
                .map_or(&self.claims[..], std::slice::from_ref)
                .iter()
                .copied()
                .all(|claim| self.state.store.enforce(claim).is_ok())
            && self.state.run(&self.blueprint.network).is_ok()
            && !self.state.is_paused();
        let store = &self.state.store;
        let open = (0..store.cells() as u32).map(Cell).find(|&cell| !store.domain(cell).is_fixed());
        let is_found = is_alive
            && match open.map(|cell| (cell, store.domain(cell))) {
                None => self.claims.iter().all(|&claim| store.verdict(claim) == Some(true)),
                Some((cell, domain)) => {
                    let half = cell.claim(Comparison::AtMost, domain.lo() + domain.span() / 2);
                    self.finds_solution(Some(half)) || self.finds_solution(Some(!half))
                }
            };
        self.state.ascend();
        is_found
    }
}
