//! From a dead end to the nogood that it teaches.
//!
//! The literals that clash are replaced by their causes, latest first, until only one is left from the latest
//! level. That one would have been denied earlier, had the nogood been known.

use super::deducer::Deducer;
use super::nogoods::Address;
use super::shortening::Shortening;
use crate::contract::Rules;
use crate::facts::{Clash, Facts, Literal, Reason};

/// The lesson of the latest dead end, and the room to work it out in.
#[derive(Default)]
pub(super) struct Analysis {
    /// The latest member first. No other is from its level.
    pub nogood: Vec<Literal>,
    /// The number of levels that its members are on.
    pub glue: usize,
    /// The literals that took part.
    pub involved: Vec<Literal>,
    /// The learned nogoods that took part.
    pub used: Vec<Address>,
    /// For each atom, whether it is `involved`.
    is_involved: Vec<bool>,
    shortening: Shortening,
    causes: Vec<Literal>,
}

impl Analysis {
    pub fn new(atoms: usize) -> Self {
        Self { is_involved: vec![false; atoms], shortening: Shortening::new(atoms), ..Self::default() }
    }

    /// Works out the nogood, and returns the level at which it first denies a member. `None` if the dead end
    /// owes nothing to any guess.
    pub fn analyse(&mut self, rules: &dyn Rules, deducer: &Deducer, clash: Clash) -> Option<u32> {
        let facts = &deducer.facts;
        self.nogood.clear();
        self.involved.clear();
        self.used.clear();
        self.causes.clear();
        self.causes.push(!clash.literal);
        self.trace(rules, deducer, clash.literal, clash.reason);
        // Rules may notice a dead end some levels after it arose.
        let level =
            self.causes.iter().map(|&cause| facts.origin(cause).level).max().filter(|&level| level > 0)?;

        let mut unresolved = 0;
        let mut earlier = facts.trail[..facts.end_of(level)].iter().rev();
        let pivot = loop {
            unresolved += self.take_in_causes(facts, level);
            let &latest = earlier
                .find(|literal| self.is_involved[literal.atom()])
                .expect("every cause is earlier on the trail");
            unresolved -= 1;
            if unresolved == 0 {
                break latest;
            }
            self.trace(rules, deducer, latest, facts.origin(latest).reason);
        };
        self.involved.iter().for_each(|literal| self.is_involved[literal.atom()] = false);

        self.nogood.push(pivot);
        self.nogood.sort_unstable_by_key(|&member| std::cmp::Reverse(facts.origin(member).place));
        self.shortening.shorten(rules, deducer, &mut self.nogood);
        self.glue = self.nogood.chunk_by(|&a, &b| facts.origin(a).level == facts.origin(b).level).count();
        Some(self.nogood.get(1).map_or(0, |&member| facts.origin(member).level))
    }

    #[inline]
    fn trace(&mut self, rules: &dyn Rules, deducer: &Deducer, literal: Literal, reason: Reason) {
        if let Reason::Nogood(address) = reason
            && deducer.nogoods.is_learned(address)
        {
            self.used.push(address);
        }
        deducer.list_causes(rules, literal, reason, &mut self.causes);
    }

    /// Makes members of the new causes from before `level`, and returns the number of those from `level`.
    #[inline]
    fn take_in_causes(&mut self, facts: &Facts, level: u32) -> usize {
        let mut latest = 0;
        for cause in self.causes.drain(..) {
            if !self.is_involved[cause.atom()] && facts.origin(cause).level > 0 {
                self.is_involved[cause.atom()] = true;
                self.involved.push(cause);
                if facts.origin(cause).level == level { latest += 1 } else { self.nogood.push(cause) }
            }
        }
        latest
    }
}
