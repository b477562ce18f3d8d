//! Exact cover as a [`Problem`]: each primary item takes one of the options that can still cover it.
//!
//! Each level keeps its own list of live options. The lists shrink so fast that filtering one into the next
//! beats unlinking, and undo is free.

use std::ops::Range;
use std::sync::Arc;

use backtrail_engine::bits::BitSet;
use backtrail_engine::{Goal, Problem};

use super::Cover;

/// Options are counted for all items at once, in this many binary places.
const PLACES: usize = 4;
/// With sets of more items than this, it is quicker to go through an option's own few items than through its set.
const MAX_DENSE_ITEMS: usize = 512;

#[derive(Clone, Copy, Debug)]
struct SearchLevel<S> {
    /// The primary items that are not covered yet.
    open: S,
    /// The option that led here.
    chosen: u32,
    /// On the stack, the live options are `live..best_options`, and those with `best` are `best_options..end`.
    live: usize,
    best_options: usize,
    end: usize,
    /// The open item with the fewest options.
    best: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Lists<'a, S> {
    cover: &'a Cover,
    /// The items of each option.
    sets: Arc<[S]>,
    /// Lists of options. What lies past the top level's `end` is scratch.
    stack: Vec<u32>,
    top: SearchLevel<S>,
    below: Vec<SearchLevel<S>>,
    /// Scratch: the live options of each item.
    counts: Vec<u32>,
}

impl<'a, S: BitSet> Lists<'a, S> {
    pub(super) fn new(cover: &'a Cover) -> Self {
        let sets: Arc<[S]> = cover.item_sets().into();
        let end = sets.len();
        let top = SearchLevel {
            open: S::below(cover.primary),
            chosen: 0,
            live: 0,
            best_options: end,
            end,
            best: None,
        };
        Self {
            cover,
            sets,
            stack: (0..end as u32).collect(),
            top,
            below: Vec::new(),
            counts: vec![0; cover.items()],
        }
    }

    fn options_with(&self, item: usize) -> impl Iterator<Item = u32> {
        self.stack[self.top.live..self.top.best_options]
            .iter()
            .copied()
            .filter(move |&option| self.sets[option as usize].has(item))
    }

    /// Copies the options in `from` to the stack from `to` on, without a branch: those that have one of `items`
    /// if `sharing`, and else the others. Returns their end.
    #[inline(always)]
    fn filter(&mut self, from: Range<usize>, to: usize, items: S, sharing: bool) -> usize {
        if self.stack.len() < to + from.len() {
            self.stack.resize(to + from.len(), 0);
        }
        let (lists, scratch) = self.stack.split_at_mut(to);
        let mut kept = 0;
        for &option in &lists[from] {
            scratch[kept] = option;
            let shares = if S::CAPACITY > MAX_DENSE_ITEMS {
                self.cover.options[option as usize].iter().any(|&item| items.has(item.into()))
            } else {
                !(self.sets[option as usize] & items).is_empty()
            };
            kept += usize::from(shares == sharing);
        }
        to + kept
    }

    /// Finds the top level's best item and lists its options. Returns `false` if it has none.
    #[inline(always)]
    fn survey(&mut self) -> bool {
        let SearchLevel { live, best_options, .. } = self.top;
        let rare = if S::CAPACITY > MAX_DENSE_ITEMS { None } else { self.rarest_by_sets() };
        let Some((best, has_options)) = rare.or_else(|| self.rarest_by_items()) else { return true };
        self.top.best = Some(best);
        if has_options {
            self.top.end = self.filter(live..best_options, best_options, S::single(best), true);
        }
        has_options
    }

    /// The first open item with the fewest options, and whether it has any. `None` if every one has too many
    /// for [`PLACES`].
    #[inline(always)]
    fn rarest_by_sets(&self) -> Option<(usize, bool)> {
        let SearchLevel { open, live, best_options, .. } = self.top;
        let (mut places, mut overflowed) = ([S::EMPTY; PLACES], S::EMPTY);
        for &option in &self.stack[live..best_options] {
            let mut carry = self.sets[option as usize];
            for place in &mut places {
                (*place, carry) = (*place ^ carry, *place & carry);
            }
            overflowed |= carry;
        }
        let uncoverable = places.iter().fold(open & !overflowed, |items, &place| items & !place);
        if let Some(item) = uncoverable.least() {
            return Some((item, false));
        }
        // From the highest place down, keep the items that have a 0 there, if any have.
        let narrow = |items: S, &place: &S| if (items & !place).is_empty() { items } else { items & !place };
        Some((places.iter().rev().fold(open & !overflowed, narrow).least()?, true))
    }

    /// The same, for any number of options. `None` if no item is open.
    fn rarest_by_items(&mut self) -> Option<(usize, bool)> {
        let SearchLevel { open, live, best_options, .. } = self.top;
        if open.is_empty() {
            return None;
        }
        self.counts.fill(0);
        for &option in &self.stack[live..best_options] {
            for &item in &self.cover.options[option as usize] {
                self.counts[usize::from(item)] += 1;
            }
        }
        let rarest = open.members().min_by_key(|&item| self.counts[item])?;
        Some((rarest, self.counts[rarest] > 0))
    }
}

impl<S: BitSet> Problem for Lists<'_, S> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.top.open.members()
    }

    #[inline]
    fn values(&self, item: usize) -> Range<usize> {
        0..if self.top.best == Some(item) {
            self.top.end - self.top.best_options
        } else {
            self.options_with(item).count()
        }
    }

    #[inline(always)]
    fn assign(&mut self, item: usize, rank: usize) -> bool {
        let parent = self.top;
        let chosen = if parent.best == Some(item) {
            self.stack[parent.best_options + rank]
        } else {
            self.options_with(item).nth(rank).expect("the rank is one of the item's values")
        };
        let covered = self.sets[chosen as usize];
        let end = self.filter(parent.live..parent.best_options, parent.end, covered, false);
        self.below.push(parent);
        self.top = SearchLevel {
            open: parent.open & !covered,
            chosen,
            live: parent.end,
            best_options: end,
            end,
            best: None,
        };
        self.survey()
    }

    #[inline]
    fn undo(&mut self, _item: usize, _rank: usize) {
        self.top = self.below.pop().unwrap_or(self.top);
    }

    fn solution(&self) -> Vec<usize> {
        let mut chosen: Vec<usize> =
            self.below.iter().chain([&self.top]).skip(1).map(|level| level.chosen as usize).collect();
        chosen.sort_unstable();
        chosen
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        self.survey()
    }

    #[inline]
    fn most_constrained(&self) -> Option<usize> {
        self.top.best
    }

    /// The open items that share a live option with this one.
    fn degree(&self, item: usize) -> Option<usize> {
        let reach =
            self.options_with(item).fold(S::EMPTY, |reach, option| reach | self.sets[option as usize]);
        Some((reach & self.top.open).without(item).size())
    }

    fn culprit(&self) -> Option<usize> {
        self.top.best
    }

    fn label(&self, item: usize, _rank: usize) -> String {
        self.cover.label(item, self.top.chosen as usize)
    }
}
