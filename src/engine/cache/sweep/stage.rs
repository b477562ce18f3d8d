//! Making one level of another, on any number of threads.
//!
//! The new states are spread over tables by their hashes. A thread gathers *mail* for each table, and delivers it
//! in bundles, so that it seldom takes a lock and works in one table at a time.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Frontier;
use super::level::{Layout, Level, Table};
use crate::engine::cache::{Room, table_of};
use crate::engine::run::{Run, Stop, Ticker};
use crate::number::Count;

/// The states that a thread takes at a time, and the entries that it delivers at a time.
const BLOCK: usize = 256;
const BUNDLE: usize = 128;
/// A table is meant to hold this many states, which fit a core's cache.
const TABLE_SIZE: usize = 2048;
const MAX_TABLES: usize = 1024;

pub(super) struct Stage {
    pub source: Level,
    /// The block that each list of the source starts with, and then the number of blocks.
    first_blocks: Vec<usize>,
    block_words: usize,
    next_block: AtomicUsize,
    layout: Layout,
    room: Room,
    tables: Vec<Mutex<Table>>,
    /// The new states, and how many of them there is room for.
    states: AtomicUsize,
    most_states: usize,
    bundle_words: usize,
    /// The new level's bound, and the solutions that needed no more levels.
    sums: Mutex<(f64, Count)>,
}

/// What a thread keeps from one stage to the next.
pub(super) struct Shift<'a> {
    ticker: Ticker<'a>,
    /// For each table.
    mail: Vec<Vec<u64>>,
    draft: Vec<u64>,
    /// The heirs whose state was known already.
    pub merges: u64,
}

impl<'a> Shift<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { ticker: Ticker::new(run), mail: Vec::new(), draft: Vec::new(), merges: 0 }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stage {
    /// The new level may take the bytes of `room`.
    pub fn new(source: Level, frontier: &dyn Frontier, room: Room, threads: usize) -> Self {
        let needs_a_word = source.bound * frontier.most_ways() as f64 >= 63_f64.exp2();
        let layout =
            Layout { count_words: source.layout.count_words + usize::from(needs_a_word), ..source.layout };
        let wanted = if source.len() < TABLE_SIZE { 1 } else { (source.len() / TABLE_SIZE).max(8 * threads) };
        let tables = wanted.next_power_of_two().min(MAX_TABLES);
        // The blocks and the mail that are under way come on top.
        let most_states =
            (room.bytes / layout.bytes() * 4 / 5).clamp(1, tables.saturating_mul(1 << 30) / layout.words());
        let expected = (source.len() * 5 / 4).min(most_states) / tables;

        // Neither a block nor the mail may overshoot a small room by much.
        let portion = (most_states / (16 * threads)).max(1);
        let block_words = BLOCK.min(portion) * source.layout.words();
        let mut first_blocks = vec![0];
        for list in &source.lists {
            first_blocks.push(first_blocks[first_blocks.len() - 1] + list.len().div_ceil(block_words));
        }
        Self {
            source,
            first_blocks,
            block_words,
            next_block: 0.into(),
            layout,
            room,
            tables: (0..tables).map(|_| Mutex::new(Table::with_capacity(expected, layout))).collect(),
            states: 0.into(),
            most_states,
            bundle_words: BUNDLE.min(portion.div_ceil(tables)) * (1 + layout.words()),
            sums: Mutex::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.source.bytes() + self.states.load(Relaxed) * self.layout.bytes()
    }

    /// The list that has a block, and the word that it starts at; `None` past the last block.
    fn locate(&self, block: usize) -> Option<(usize, usize)> {
        let list = self.first_blocks.partition_point(|&first| first <= block) - 1;
        (list < self.source.lists.len()).then(|| (list, (block - self.first_blocks[list]) * self.block_words))
    }

    /// Expands blocks for as long as it `goes_on`, which hears of the steps. Returns whether the stage is over,
    /// for lack of blocks or of room. After an error it must not be worked on again.
    pub fn work(
        &self,
        frontier: &dyn Frontier,
        shift: &mut Shift<'_>,
        goes_on: &dyn Fn(u64) -> bool,
    ) -> Result<bool, Stop> {
        let Shift { ticker, mail, draft, merges } = shift;
        mail.resize_with(self.tables.len(), Vec::new);
        let mut heirs = Heirs {
            stage: self,
            parent: &[],
            mail,
            draft,
            merges,
            steps: 0,
            bound: 0.0,
            solutions: Count::ZERO,
        };
        let is_over = loop {
            let has_room = self.states.load(Relaxed) < self.most_states;
            let Some((list, start)) =
                has_room.then(|| self.locate(self.next_block.fetch_add(1, Relaxed))).flatten()
            else {
                break true;
            };
            let entries = self.source.lists[list][start..].chunks_exact(self.source.layout.words());
            let mut states = 0;
            for parent in entries.take(self.block_words / self.source.layout.words()) {
                ticker.tick()?;
                (heirs.parent, states) = (parent, states + 1);
                frontier.expand(self.source.number, &parent[..self.layout.state_words], &mut heirs);
            }
            if !goes_on(30 + 2 * states + std::mem::take(&mut heirs.steps)) {
                break false;
            }
        };
        (0..self.tables.len()).for_each(|table| heirs.deliver(table));
        let (bound, solutions) = &mut *lock(&self.sums);
        *bound += heirs.bound;
        *solutions += heirs.solutions;
        Ok(is_over)
    }

    /// What there was no room to expand, the new level, and the solutions that needed no more levels.
    pub fn finish(self) -> (Option<Level>, Level, Count) {
        let unexpanded = self.locate(self.next_block.load(Relaxed));
        let (bound, solutions) = self.sums.into_inner().unwrap_or_else(PoisonError::into_inner);
        let entries =
            |table: Mutex<Table>| table.into_inner().unwrap_or_else(PoisonError::into_inner).entries;
        let lists = self.tables.into_iter().map(entries).collect();
        let (next, mut source) =
            (Level { number: self.source.number + 1, layout: self.layout, lists, bound }, self.source);
        let rest = unexpanded.map(|(list, start)| {
            source.lists.drain(..list);
            source.lists[0] = source.lists[0].split_off(start);
            source
        });
        (rest, next, solutions)
    }
}

/// Takes what one state leads to.
pub(crate) struct Heirs<'a> {
    stage: &'a Stage,
    /// The entry that is being expanded.
    parent: &'a [u64],
    mail: &'a mut [Vec<u64>],
    draft: &'a mut Vec<u64>,
    merges: &'a mut u64,
    steps: u64,
    bound: f64,
    solutions: Count,
}

impl Heirs<'_> {
    /// Adds a state that can be reached in this many `ways`. `change` makes it of a copy of the one that is being
    /// expanded, or returns `false` if there is no such state after all.
    #[inline]
    pub(crate) fn add(&mut self, ways: u64, change: impl FnOnce(&mut [u64]) -> bool) {
        self.draft.clear();
        self.draft.extend(&self.parent[..self.stage.layout.state_words]);
        if change(self.draft) {
            self.post(ways);
        }
    }

    /// Books `steps` of work beyond those of the heirs.
    #[inline]
    pub(crate) fn book(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// Adds one way to a whole solution.
    pub(crate) fn add_solution(&mut self) {
        self.solutions += Count::from_words(&self.parent[self.stage.layout.state_words..]);
    }

    fn post(&mut self, ways: u64) {
        let Stage { layout, room, tables, bundle_words, .. } = self.stage;
        let hash = room.hash(&self.draft[..]);
        let table = table_of(hash, tables.len());
        let (mail, count) = (&mut self.mail[table], &self.parent[layout.state_words..]);
        mail.push(hash);
        mail.extend(&*self.draft);
        let mut carry = 0;
        mail.extend(count.iter().map(|&word| {
            let wide = u128::from(word) * u128::from(ways) + u128::from(carry);
            carry = (wide >> 64) as u64;
            wide as u64
        }));
        if count.len() < layout.count_words {
            mail.push(std::mem::take(&mut carry));
        }
        assert!(carry == 0, "a count outgrew its words");
        self.steps += 2 + layout.words() as u64 / 8;
        self.bound += mail[mail.len() - 1] as f64 + 1.0;
        if mail.len() >= *bundle_words {
            self.deliver(table);
        }
    }

    fn deliver(&mut self, table: usize) {
        let (Stage { layout, room, tables, states, .. }, mail) = (self.stage, &mut self.mail[table]);
        let new = lock(&tables[table]).merge(mail, *layout, *room);
        states.fetch_add(new, Relaxed);
        *self.merges += (mail.len() / (1 + layout.words()) - new) as u64;
        mail.clear();
    }
}
