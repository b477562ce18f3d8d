//! Making one level of another, on any number of threads.
//!
//! A thread takes a pile, merges it within its core's cache, and expands each state. It sorts the heirs by their
//! hashes into lists of its own, which become the piles of the next level. So no two threads write to one place.

use std::sync::Mutex;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Frontier;
use super::level::{Layout, Merger, Pile, SweepLevel, multiply};
use crate::cache::{Room, table_of};
use crate::number::Count;
use crate::run::{Run, Stop, Ticker, lock, unlocked};

/// The most states that a thread expands between two looks at the others.
const BLOCK: usize = 512;
/// The entries that a pile is meant to have, and the most piles.
const PILE: usize = 2048;
const MAX_PILES: usize = 2048;
/// Merging to make room must free this fraction of a level, or it would soon be needed again.
const WORTHWHILE_SHARE: usize = 16;

pub(super) struct Stage {
    /// The level that is being expanded, without its piles; and how many entries and bytes it had.
    pub source: SweepLevel,
    pub entries: usize,
    bytes: usize,
    /// The piles that no thread has taken.
    waiting: Mutex<Vec<Pile>>,
    layout: Layout,
    piles: usize,
    block_words: usize,
    /// It has room for this many bytes more than the source had.
    room: Room,
    growth: AtomicIsize,
    /// The new level, and the solutions that needed no more levels.
    made: Mutex<(SweepLevel, Count)>,
}

/// What a thread keeps from one stage to the next.
pub(super) struct Workbench<'a> {
    ticker: Ticker<'a>,
    merger: Merger,
    /// The entries whose state had come before.
    pub merges: u64,
}

impl<'a> Workbench<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { ticker: Ticker::new(run), merger: Merger::default(), merges: 0 }
    }
}

impl Stage {
    /// The two levels together may take the bytes of `room` more than the `source` does.
    pub fn new(mut source: SweepLevel, frontier: &dyn Frontier, room: Room, threads: usize) -> Self {
        let needs_a_word = source.bound * frontier.most_ways() as f64 >= 63_f64.exp2();
        let layout =
            Layout { count_words: source.layout.count_words + usize::from(needs_a_word), ..source.layout };
        let (entries, bytes) = (source.entries(), source.bytes());
        let wanted = if entries < PILE { 1 } else { (entries / PILE).max(8 * threads) };
        let piles = wanted.next_power_of_two().min(MAX_PILES);
        // The blocks that are under way must not overshoot a small room by much.
        let block = (room.bytes / 8 / layout.words() / (16 * threads)).clamp(1, BLOCK);
        let next =
            SweepLevel { number: source.number + 1, layout, piles: vec![Pile::new(); piles], bound: 0.0 };
        Self {
            waiting: Mutex::new(std::mem::take(&mut source.piles)),
            block_words: block * source.layout.words(),
            source,
            entries,
            bytes,
            layout,
            piles,
            room,
            growth: 0.into(),
            made: Mutex::new((next, Count::ZERO)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.saturating_add_signed(self.growth.load(Relaxed).max(0))
    }

    fn has_room(&self) -> bool {
        self.bytes() - self.bytes <= self.room.bytes
    }

    /// Expands piles for as long as it `goes_on`, which hears of the steps. Returns whether the stage is over,
    /// for lack of piles or of room. After an error it must not be worked on again.
    pub fn work(
        &self,
        frontier: &dyn Frontier,
        bench: &mut Workbench<'_>,
        goes_on: &dyn Fn(u64) -> bool,
    ) -> Result<bool, Stop> {
        let (lists, draft) = (vec![Vec::new(); self.piles], vec![0; self.layout.words()]);
        let mut heirs = Heirs {
            stage: self,
            parent: draft.clone(),
            draft,
            lists,
            added: 0,
            steps: 0,
            bound: 0.0,
            solutions: Count::ZERO,
        };
        let mut is_paused = false;
        while !is_paused && self.has_room() {
            let Some(pile) = lock(&self.waiting).pop() else { break };
            bench.merges += bench.merger.merge(&pile, self.source.layout, self.room);
            let merged_away =
                pile.into_iter().map(|list| list.len()).sum::<usize>() - bench.merger.entries.len();
            self.growth.fetch_sub(8 * merged_away as isize, Relaxed);

            let mut rest = &bench.merger.entries[..];
            while !is_paused && let Some(block @ [_, ..]) = rest.split_off(..self.block_words.min(rest.len()))
            {
                is_paused = !goes_on(self.expand(block, frontier, &mut heirs, &mut bench.ticker)?);
                if !self.has_room() {
                    break;
                }
            }
            if !rest.is_empty() {
                lock(&self.waiting).push(vec![rest.to_vec()]);
            }
        }
        let (next, solutions) = &mut *lock(&self.made);
        next.piles
            .iter_mut()
            .zip(heirs.lists)
            .for_each(|(pile, list)| pile.extend((!list.is_empty()).then_some(list)));
        next.bound += heirs.bound;
        *solutions += heirs.solutions;
        Ok(!is_paused)
    }

    /// Returns the steps that it took.
    fn expand(
        &self,
        block: &[u64],
        frontier: &dyn Frontier,
        heirs: &mut Heirs<'_>,
        ticker: &mut Ticker<'_>,
    ) -> Result<u64, Stop> {
        for entry in block.chunks_exact(self.source.layout.words()) {
            ticker.tick()?;
            heirs.parent[..entry.len()].copy_from_slice(entry);
            frontier.expand(self.source.number, &entry[..self.layout.state_words], heirs);
        }
        let (added, words) = (std::mem::take(&mut heirs.added), self.layout.words());
        self.growth.fetch_add(8 * (added * words) as isize - 8 * block.len() as isize, Relaxed);
        let states = block.len() / self.source.layout.words();
        Ok((30 + 2 * states + (2 + words / 8) * added) as u64 + std::mem::take(&mut heirs.steps))
    }

    /// Merges the new level so far, if the stage has run out of room. Returns whether that makes enough to go on.
    pub fn make_room(&mut self) -> bool {
        if lock(&self.waiting).is_empty() {
            return false;
        }
        let (next, mut merger) = (&mut lock(&self.made).0, Merger::default());
        let before = next.bytes();
        for pile in &mut next.piles {
            merger.merge(pile, self.layout, self.room);
            *pile = vec![merger.entries.clone()];
        }
        let freed = before - next.bytes();
        self.growth.fetch_sub(freed as isize, Relaxed);
        self.has_room() && freed > before / WORTHWHILE_SHARE
    }

    /// What there was no room to expand, the new level, and the solutions that needed no more levels.
    pub fn finish(self) -> (Option<SweepLevel>, SweepLevel, Count) {
        let piles = unlocked(self.waiting);
        let (next, solutions) = unlocked(self.made);
        (Some(SweepLevel { piles, ..self.source }).filter(|rest| rest.entries() > 0), next, solutions)
    }
}

/// Takes what one state leads to.
pub struct Heirs<'a> {
    stage: &'a Stage,
    /// The entry that is being expanded, and an heir in the making. Both have the new layout.
    parent: Vec<u64>,
    draft: Vec<u64>,
    /// One for each pile.
    lists: Vec<Vec<u64>>,
    added: usize,
    steps: u64,
    bound: f64,
    solutions: Count,
}

impl Heirs<'_> {
    /// Adds a state that can be reached in this many `ways`. `change` makes it of a copy of the one that is being
    /// expanded, or returns `false` if there is no such state after all.
    #[inline]
    pub fn add(&mut self, ways: u64, change: impl FnOnce(&mut [u64]) -> bool) {
        self.draft.copy_from_slice(&self.parent);
        if change(&mut self.draft[..self.stage.layout.state_words]) {
            self.keep_the_draft(ways);
        }
    }

    /// Books `steps` of work beyond those of the heirs.
    #[inline]
    pub fn book(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// Adds one way to a whole solution.
    pub fn add_solution(&mut self) {
        self.solutions += Count::from_words(&self.parent[self.stage.layout.state_words..]);
    }

    #[inline]
    fn keep_the_draft(&mut self, ways: u64) {
        let (state, count) = self.draft.split_at_mut(self.stage.layout.state_words);
        if ways != 1 {
            multiply(count, ways);
        }
        (self.added, self.bound) = (self.added + 1, self.bound + count[count.len() - 1] as f64 + 1.0);
        let pile = table_of(self.stage.room.hash_words(state), self.lists.len());
        self.lists[pile].extend(&self.draft);
    }
}
