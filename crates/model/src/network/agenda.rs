//! The propagators that are waiting to run.

use std::collections::VecDeque;

use super::{Network, Price};

const NEVER: u64 = u64::MAX;

#[derive(Clone)]
pub(super) struct Agenda {
    /// One for each [`Price`].
    queues: [VecDeque<u32>; 2],
    /// For each propagator, the clock up to which changes do not wake it: [`NEVER`] if it is queued or retired.
    deaf_until: Vec<u64>,
    costs: Vec<Price>,
    retired: Vec<u32>,
}

impl Agenda {
    /// With every propagator waiting.
    pub fn new(network: &Network) -> Self {
        let costs: Vec<Price> = network.propagators.iter().map(|posted| posted.cost).collect();
        let mut agenda =
            Self { queues: Default::default(), deaf_until: vec![0; costs.len()], costs, retired: Vec::new() };
        (0..agenda.costs.len() as u32).for_each(|propagator| agenda.wake(propagator, 1));
        agenda
    }

    #[inline(always)]
    pub fn wake(&mut self, propagator: u32, changed_at: u64) {
        let deaf_until = &mut self.deaf_until[propagator as usize];
        if changed_at > *deaf_until {
            *deaf_until = NEVER;
            self.queues[self.costs[propagator as usize] as usize].push_back(propagator);
        }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<u32> {
        self.next_of(Price::Cheap).or_else(|| self.next_of(Price::Dear))
    }

    #[inline(always)]
    pub fn next_of(&mut self, cost: Price) -> Option<u32> {
        let propagator = self.queues[cost as usize].pop_front()?;
        self.deaf_until[propagator as usize] = 0;
        Some(propagator)
    }

    /// Makes a propagator deaf to the changes up to `clock`.
    #[inline(always)]
    pub fn settle(&mut self, propagator: u32, clock: u64) {
        self.deaf_until[propagator as usize] = clock;
    }

    #[inline(always)]
    pub fn retire(&mut self, propagator: u32) {
        self.deaf_until[propagator as usize] = NEVER;
        self.retired.push(propagator);
    }

    pub fn retirements(&self) -> usize {
        self.retired.len()
    }

    /// Empties the queues, and takes back all but the first `retirements`.
    pub fn restore(&mut self, retirements: usize) {
        while self.next().is_some() {}
        for propagator in self.retired.drain(retirements..) {
            self.deaf_until[propagator as usize] = 0;
        }
    }
}
