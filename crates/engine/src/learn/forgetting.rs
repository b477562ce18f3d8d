//! Which nogoods to forget, and when. Each one that is kept slows the search, and takes memory.

use std::cmp::Reverse;

use super::deducer::Deducer;
use super::log::{Fate, Log};
use super::nogoods::{Address, Nogoods, Worth};

/// Nogoods with no more glue than this are the best: they are shared, and are forgotten last. A proof never
/// deletes a shared one, so it keeps every pair, which a learner may forget while it is still a reason.
pub(super) const LOW_GLUE: u16 = 2;
const MIDDLING_GLUE: u16 = 6;
/// The nogoods that are learned before the first clear-out. The n-th waits for n times as many, up to a limit.
const FIRST_INTERVAL: u64 = 300;
const LONGEST_INTERVAL: u64 = 10_000;

/// The worth of a nogood that has just been learned.
pub(super) fn first_worth(glue: usize) -> Worth {
    let glue = glue.try_into().unwrap_or(u16::MAX);
    Worth { glue, grace: grace(glue), is_shared: glue <= LOW_GLUE }
}

/// The clear-outs that a nogood survives after it was of use.
fn grace(glue: u16) -> u8 {
    match glue {
        ..=LOW_GLUE => 30,
        glue if glue <= MIDDLING_GLUE => 1,
        _ => 0,
    }
}

/// Gives a learned nogood that took part in a dead end its full grace again.
pub(super) fn renew(address: Address, nogoods: &mut Nogoods) {
    let worth = nogoods.worth(address);
    nogoods.set_worth(address, Worth { grace: grace(worth.glue), ..worth });
}

pub(super) struct Forgetting {
    /// The most bytes that the learned nogoods may take.
    memory: usize,
    bytes: usize,
    learned_since: u64,
    clear_outs: u64,
    /// Room to work in: the learned nogoods.
    ranking: Vec<Address>,
}

impl Forgetting {
    pub fn new(memory: usize) -> Self {
        let memory = memory.min(Nogoods::MAX_LEARNED_BYTES);
        Self { memory, bytes: 0, learned_since: 0, clear_outs: 0, ranking: Vec::new() }
    }

    /// Keeps to what the nogoods take now, since other things need the memory.
    pub fn make_room(&mut self) {
        self.memory = self.memory.min(self.bytes);
    }

    pub fn note_new(&mut self, length: usize) {
        self.bytes += Nogoods::bytes_for(length);
        self.learned_since += 1;
    }

    pub fn is_due(&self) -> bool {
        let interval = (FIRST_INTERVAL * (self.clear_outs + 1)).min(LONGEST_INTERVAL);
        // The reasons in force cannot be forgotten, so with very little memory a clear-out might free nothing.
        self.learned_since >= interval || self.bytes > self.memory && self.learned_since >= 16
    }

    /// Forgets most of the nogoods that have not been of use lately, and then others until half the memory is free.
    pub fn clear_out(&mut self, Deducer { facts, nogoods, steps, .. }: &mut Deducer, log: &mut Log) {
        self.ranking.clear();
        self.ranking.extend(nogoods.learned());
        self.ranking.sort_unstable_by_key(|&address| {
            let Worth { glue, grace, .. } = nogoods.worth(address);
            (grace == 0, glue, nogoods.members(address).len(), Reverse(address))
        });
        let idle = self.ranking.iter().filter(|&&address| nogoods.worth(address).grace == 0).count();
        let mut places_left = self.ranking.len() - idle * 3 / 4;
        *steps += (self.ranking.len() + facts.atoms()) as u64;
        self.bytes = 0;
        self.ranking.retain(|&address| {
            let (worth, members) = (nogoods.worth(address), nogoods.members(address));
            let is_kept =
                places_left > 0 && self.bytes < self.memory / 2 || nogoods.is_a_reason(address, facts);
            places_left = places_left.saturating_sub(1);
            if is_kept {
                self.bytes += Nogoods::bytes_for(members.len());
                nogoods.set_worth(address, Worth { grace: worth.grace.saturating_sub(1), ..worth });
            } else if !worth.is_shared {
                log.push(Fate::Forgotten, members);
            }
            is_kept
        });
        self.ranking.sort_unstable();
        nogoods.keep_only(self.ranking.iter().copied(), facts);
        (self.learned_since, self.clear_outs) = (0, self.clear_outs + 1);
    }
}
