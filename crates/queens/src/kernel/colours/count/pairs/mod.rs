//! Counting inner queens *by pairs*: all but the last two are listed, in a list for each set of free columns (`sorted`).
//! The last two are counted for a whole list and many sets of rows at once (`last_pair`). This suits long lists.

mod bitmaps;
mod last_pair;
mod packing;
mod pass;
mod sorted;
mod table;
mod transpose;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::simd::MAX_LANES;
use backtrail_engine::{Isa, Stop};

use self::last_pair::LastPair;
use self::pass::{MAX_STEMS, Pass};
use self::sorted::{FillLevel, Level, Spans, row_squares, split_diagonals};
use self::table::{Drain, PairTable, empty_table};
use super::aligned::Aligned;
use super::colour::{Colour, Quarter};
use super::counts::Counts;
use super::inner::InnerCounter;
use super::lister::Lister;
use super::lists::{CAPACITY, PlacementList};
use super::row_tree::{KnownTrees, RowOrder, Stem};

/// The pair, and the queen that is listed along with it.
pub(super) const MIN_QUEENS: usize = 3;

/// The words of the smallest buffer that can follow a whole list of outer placements.
const MIN_BUFFER: usize = 2 * (CAPACITY + MAX_LANES);

/// One thread's memory for counting by pairs.
pub(super) struct Pairs {
    isa: Isa,
    lanes: usize,
    /// The words that the buffers may take in all.
    budget: usize,
    /// One for each level, and then one for each stem of a pass.
    buffers: Aligned<u32>,
    /// The words of each.
    buffer_len: usize,
    /// For each number of inner queens, the sets of free columns that can lead to a leftover, in ascending order.
    free_sets: Vec<Vec<u16>>,
    /// Only the sets that some level has a list for are not empty.
    spans: Box<Spans>,
    passes: Vec<Pass>,
    /// One for each pass.
    tables: Vec<PairTable>,
}

/// How far the placements of a level have got.
#[derive(Clone, Copy)]
struct Stage<'o> {
    /// The inner queens that they have.
    queens: usize,
    /// The common rows that they lack.
    common: &'o [usize],
    stem: &'o Stem,
}

/// What stays the same for all levels.
struct Work<'w, 'a> {
    quarter: Quarter,
    lister: &'w mut Lister<'a>,
    counts: &'w mut Counts,
}

impl Pairs {
    /// Its lists take up to `memory` bytes. `None` if the vectors of `isa` are too short.
    pub(super) fn new(isa: Isa, memory: usize) -> Option<Self> {
        let lanes = match isa {
            Isa::Avx512 => 16,
            Isa::Avx2 => 8,
            _ => return None,
        };
        Some(Self {
            isa,
            lanes,
            budget: memory / size_of::<u32>(),
            buffers: Aligned::default(),
            buffer_len: 0,
            free_sets: Vec::new(),
            spans: vec![[0; 2]; 1 << 16].try_into().expect("the length is right"),
            passes: Vec::new(),
            tables: Vec::new(),
        })
    }

    /// Goes on from `level`: first through the common rows, and then through the tree. `spare` has the unused buffers.
    fn follow(
        &mut self,
        level: Level<'_>,
        stage: Stage<'_>,
        spare: &mut [u32],
        work: &mut Work<'_, '_>,
    ) -> Result<(), Stop> {
        let next = Stage { queens: stage.queens + 1, ..stage };
        if let [row, common @ ..] = stage.common {
            return self.extend(level, *row, Stage { common, ..next }, spare, work);
        }
        for stem in stage.stem.longer.iter().filter(|stem| stem.endings.is_empty()) {
            self.extend(level, stem.row_after(stage.stem), Stage { stem, ..next }, spare, work)?;
        }
        let passes = self.passes.iter().zip(&mut self.tables);
        for (pass, table) in passes.filter(|(pass, _)| pass.parent == stage.stem.rows) {
            let listed = self.isa.dispatch(LastPair {
                isa: self.isa,
                parents: level,
                spans: &self.spans,
                free_sets: &self.free_sets[next.queens],
                quarter: work.quarter,
                pass,
                lists: &mut spare[..MAX_STEMS * self.buffer_len],
                table,
                counts: work.counts,
            });
            work.lister.add_nodes(listed)?;
        }
        Ok(())
    }

    /// Gives `parents` a queen in `row`, which brings them to `stage`, and follows the children: in several batches, if
    /// they are too many for one.
    fn extend(
        &mut self,
        parents: Level<'_>,
        row: usize,
        stage: Stage<'_>,
        spare: &mut [u32],
        work: &mut Work<'_, '_>,
    ) -> Result<(), Stop> {
        let (children, spare) = spare.split_at_mut(self.buffer_len);
        let row = row_squares(work.quarter.diagonals(row));
        let mut done = 0;
        while done < self.free_sets[stage.queens].len() {
            let (spans, free_sets) = (&mut *self.spans, &self.free_sets[stage.queens][done..]);
            let (lists, listed) = self.isa.dispatch(FillLevel { parents, spans, free_sets, row, children });
            work.lister.add_nodes(listed)?;
            if listed > 0 {
                let [rising, falling] = split_diagonals(children);
                self.follow(Level { rising, falling, ..parents }, stage, spare, work)?;
            }
            for &free in &self.free_sets[stage.queens][done..done + lists] {
                self.spans[usize::from(free)] = [0, 0];
            }
            done += lists;
        }
        Ok(())
    }

    /// Shares the budget out between so many buffers.
    fn make_buffers(&mut self, count: usize) {
        // Each half of a buffer starts at a cache line.
        self.buffer_len = (self.budget / count / (2 * MAX_LANES) * (2 * MAX_LANES)).max(MIN_BUFFER);
        if self.buffers.len() < count * self.buffer_len {
            self.buffers = Aligned::zeros(self.budget.max(count * self.buffer_len));
        }
    }
}

impl InnerCounter for Pairs {
    fn reset(&mut self, colour: &Colour, trees: &mut KnownTrees) -> RowOrder {
        let order = trees.order(colour, 2, MIN_QUEENS);
        self.free_sets = sets_on_the_way(colour);
        self.make_buffers(colour.inner_queens() - MIN_QUEENS + MAX_STEMS);
        self.passes.clear();
        order.tree.for_each(&mut |stem| self.passes.extend(Pass::all_after(stem, self.lanes)));
        self.tables.resize_with(self.tables.len().max(self.passes.len()), empty_table);
        order
    }

    fn add(
        &mut self,
        outer: &mut PlacementList,
        colour: &Colour,
        order: &RowOrder,
        lister: &mut Lister<'_>,
        counts: &mut Counts,
    ) -> Result<(), Stop> {
        let padded = outer.len.next_multiple_of(self.lanes);
        outer.rising[outer.len..padded].fill(0);
        let root = Level { rising: &outer.rising, falling: &outer.falling, columns: colour.inner_columns };
        self.spans[usize::from(root.columns)] = [0, padded as u32];
        let stage = Stage { queens: 0, common: &order.common, stem: &order.tree };
        let mut buffers = std::mem::take(&mut self.buffers);
        self.follow(root, stage, &mut buffers, &mut Work { quarter: colour.inner, lister, counts })?;
        self.buffers = buffers;
        self.spans[usize::from(root.columns)] = [0, 0];
        Ok(())
    }

    fn gather(&mut self, counts: &mut Counts) {
        for (pass, table) in self.passes.iter().zip(&mut self.tables) {
            self.isa.dispatch(Drain { table, row_sets: &pass.row_sets, counts });
        }
    }
}

/// For each number of inner queens, the sets of free columns that contain a leftover, in ascending order.
fn sets_on_the_way(colour: &Colour) -> Vec<Vec<u16>> {
    let mut is_on_the_way = vec![false; usize::from(colour.inner_columns) + 1];
    for &leftover in &*colour.leftovers {
        is_on_the_way[usize::from(leftover)] = true;
    }
    let mut sets = vec![Vec::new(); colour.inner_queens() + 1];
    for free in 0..=colour.inner_columns {
        if is_on_the_way[usize::from(free)] {
            let taken = colour.inner_columns ^ free;
            sets[taken.size()].push(free);
            taken.members().for_each(|column| is_on_the_way[usize::from(free.with(column))] = true);
        }
    }
    sets
}
