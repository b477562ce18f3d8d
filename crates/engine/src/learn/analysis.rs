//! From a dead end to the nogood that it teaches.
//!
//! The literals that clash are replaced by their causes, latest first, until only one is left from the latest
//! level. That one would have been denied earlier, had the nogood been known.

use std::collections::BinaryHeap;

use super::deducer::{Deducer, World};
use super::nogoods::Address;
use super::shortening::Shortening;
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
    /// Those of the latest level that are still to be replaced, with their places.
    unresolved: BinaryHeap<(u32, Literal)>,
    /// Those that share the latest of these places.
    peers: Vec<Literal>,
    shortening: Shortening,
    causes: Vec<Literal>,
}

impl Analysis {
    /// Works out the nogood, and returns the level at which it first denies a member. `None` if the dead end
    /// owes nothing to any guess.
    pub fn analyse(&mut self, world: &mut World<'_>, deducer: &mut Deducer, clash: Clash) -> Option<u32> {
        if deducer.facts.level() == 0 {
            return None;
        }
        self.nogood.clear();
        self.involved.clear();
        self.used.clear();
        self.causes.clear();
        self.causes.extend((clash.reason != Reason::Failure).then_some(!clash.literal));
        self.trace(world, deducer, clash.literal, clash.reason);
        // Rules may notice a dead end some levels after it arose.
        let level = self
            .causes
            .iter()
            .map(|&cause| deducer.facts.origin(cause).level)
            .max()
            .filter(|&level| level > 0)?;

        let pivot = loop {
            self.take_in_causes(&deducer.facts, level);
            let latest = self.take_latest(deducer);
            if self.unresolved.is_empty() && self.peers.is_empty() {
                break latest;
            }
            self.trace(world, deducer, latest, deducer.facts.origin(latest).reason);
        };
        self.involved.iter().for_each(|literal| self.is_involved[literal.atom()] = false);

        self.nogood.push(pivot);
        self.nogood.sort_unstable_by_key(|&member| std::cmp::Reverse(deducer.facts.origin(member).place));
        self.shortening.shorten(world, deducer, &mut self.nogood);
        let facts = &deducer.facts;
        self.glue = self.nogood.chunk_by(|&a, &b| facts.origin(a).level == facts.origin(b).level).count();
        Some(self.nogood.get(1).map_or(0, |&member| facts.origin(member).level))
    }

    /// The latest unresolved literal. Of claims that came to hold together, it drops those that follow from another.
    #[inline]
    fn take_latest(&mut self, Deducer { glossary, .. }: &Deducer) -> Literal {
        if let Some(peer) = self.peers.pop() {
            return peer;
        }
        let (place, mut latest) = self.unresolved.pop().expect("a literal of the latest level is left");
        while let Some(&(_, peer)) = self.unresolved.peek().filter(|&&(own, _)| own == place) {
            self.unresolved.pop();
            let claim = glossary.claim(peer);
            self.peers.push(latest);
            if !self.peers.iter().any(|&other| glossary.claim(other).implies(claim)) {
                self.peers.retain(|&other| !claim.implies(glossary.claim(other)));
                self.peers.push(peer);
            }
            latest = self.peers.pop().expect("one of them stays");
        }
        latest
    }

    #[inline]
    fn trace(&mut self, world: &mut World<'_>, deducer: &mut Deducer, literal: Literal, reason: Reason) {
        if let Reason::Nogood(address) = reason
            && deducer.nogoods.is_learned(address)
        {
            self.used.push(address);
        }
        deducer.list_causes(world, literal, reason, &mut self.causes);
    }

    /// Makes members of the new causes from before `level`. Those from `level` are unresolved.
    #[inline]
    fn take_in_causes(&mut self, facts: &Facts, level: u32) {
        self.is_involved.resize(facts.atoms(), false);
        for cause in self.causes.drain(..) {
            if !self.is_involved[cause.atom()] && facts.origin(cause).level > 0 {
                self.is_involved[cause.atom()] = true;
                self.involved.push(cause);
                let origin = facts.origin(cause);
                if origin.level == level {
                    self.unresolved.push((origin.place, cause))
                } else {
                    self.nogood.push(cause)
                }
            }
        }
    }
}
