//! Small exact cover problems as a [`Problem`], with the live options in one bit set.
//!
//! It visits the same tree as [`Lists`](super::lists::Lists), with one short loop for each node instead of three.

use std::sync::Arc;

use backtrail_engine::Problem;
use backtrail_engine::bits::{BitSet, Values, Wide};

use super::Cover;

type Options = Wide<4>;

#[derive(Clone, Debug)]
pub(super) struct Masks<'a> {
    cover: &'a Cover,
    /// For each item, the options that have it.
    having: Arc<[Options]>,
    /// For each option, its items, and the options that can go with it.
    options: Arc<[(u64, Options)]>,
    /// The primary items that are not covered yet.
    open: u64,
    live: Options,
    /// Each chosen option, with `open` and `live` as they were before it.
    history: Vec<(usize, u64, Options)>,
}

impl<'a> Masks<'a> {
    /// `None` if the problem is too large.
    pub(super) fn new(cover: &'a Cover) -> Option<Self> {
        if cover.items() > u64::CAPACITY || cover.options.len() > Options::CAPACITY {
            return None;
        }
        let sets = cover.item_sets::<u64>();
        let passing = |test: &dyn Fn(u64) -> bool| {
            (0..sets.len()).filter(|&option| test(sets[option])).fold(Options::EMPTY, BitSet::with)
        };
        Some(Self {
            cover,
            having: (0..cover.items()).map(|item| passing(&|set| set.has(item))).collect(),
            options: sets.iter().map(|&own| (own, passing(&|set| set & own == 0))).collect(),
            open: u64::below(cover.primary),
            live: Options::below(cover.options.len()),
            history: Vec::new(),
        })
    }
}

impl Problem for Masks<'_> {
    type Values = Options;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.open.members()
    }

    #[inline(always)]
    fn values(&self, item: usize) -> Options {
        self.live & self.having[item]
    }

    #[inline(always)]
    fn assign(&mut self, _item: usize, option: usize) -> bool {
        let (items, compatible) = self.options[option];
        self.history.push((option, self.open, self.live));
        self.open &= !items;
        self.live &= compatible;
        true
    }

    #[inline(always)]
    fn undo(&mut self, _item: usize, _option: usize) {
        if let Some((_, open, live)) = self.history.pop() {
            (self.open, self.live) = (open, live);
        }
    }

    fn solution(&self) -> Vec<usize> {
        let chosen = self.history.iter().fold(Options::EMPTY, |chosen, &(option, ..)| chosen.with(option));
        chosen.members().collect()
    }

    /// Size and item share one number, so that finding the least takes no branch.
    #[inline(always)]
    fn most_constrained(&self) -> Option<usize> {
        let mut best = usize::MAX;
        for item in self.open.members() {
            best = best.min(self.values(item).size() * u64::CAPACITY + item);
        }
        (self.open != 0).then_some(best % u64::CAPACITY)
    }

    fn degree(&self, item: usize) -> Option<usize> {
        let reach = self.values(item).members().fold(0, |reach, option| reach | self.options[option].0);
        Some((reach & self.open).without(item).size())
    }

    fn label(&self, item: usize, option: usize) -> String {
        self.cover.label(item, option)
    }
}
