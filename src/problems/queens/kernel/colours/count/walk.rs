//! Listing one colour's placements, depth first and a list at a time.

use std::collections::HashMap;
use std::rc::Rc;

use super::colour::{Block, Colour};
use super::last_queen::{LastQueen, Scratch};
use super::lists::{Extend, List, Waiting};
use super::stems::{Stem, Stems, added_row};
use super::tally::Tally;
use crate::bits::BitSet;
use crate::engine::{Report, Stop};
use crate::simd::Isa;

/// Nodes between reports: about a millisecond.
const REPORT_EVERY: u64 = 1 << 19;

/// Takes the index of a set of outer rows and its counts, and returns the solutions that those make.
pub(super) type TakeCounts<'a> = &'a mut dyn FnMut(usize, &[u32]) -> u64;

/// One thread's buffers.
pub(super) struct Walker {
    isa: Isa,
    spare_buffers: Vec<(Box<List>, Box<Waiting>)>,
    scratch: Box<Scratch>,
    tally: Box<Tally>,
    /// Finding stems takes longer than counting a small piece. Without their common rows, few groups differ.
    known_stems: HashMap<(Block, Vec<u16>), Rc<Stems>>,
}

impl Walker {
    pub(super) fn new(isa: Isa) -> Self {
        Self {
            isa,
            spare_buffers: Vec::new(),
            scratch: Scratch::new(),
            tally: Box::new(Tally::new()),
            known_stems: HashMap::new(),
        }
    }

    /// Counts the placements of `colour`, for one set of outer rows after another.
    pub(super) fn count(
        &mut self,
        colour: &Colour,
        report: Report<'_>,
        take: TakeCounts<'_>,
    ) -> Result<(), Stop> {
        self.tally.reset(colour);
        let common = common_rows(colour);
        let stems = (colour.inner_queens() > 0).then(|| self.stems(colour, common));
        let common = colour.inner.in_order(common);
        let mut walk =
            Walk { walker: self, colour, common: &common, stems: stems.as_deref(), nodes: 0, report };
        // A count that is stopped leaves bytes in the tables.
        walk.count_each(take).inspect_err(|_| *self.tally = Tally::new())
    }

    fn stems(&mut self, colour: &Colour, common: u16) -> Rc<Stems> {
        let sets = colour.inner_rows.iter().map(|set| set ^ common).collect();
        let known = self.known_stems.entry((colour.inner, sets));
        known.or_insert_with_key(|(block, sets)| Rc::new(Stems::new(sets, *block))).clone()
    }

    fn buffers(&mut self) -> (Box<List>, Box<Waiting>) {
        self.spare_buffers.pop().unwrap_or_else(|| (List::new(), Waiting::new()))
    }
}

/// The inner rows that every set has. A lone set keeps one back, to be its last row.
fn common_rows(colour: &Colour) -> u16 {
    match colour.inner_rows[..] {
        [lone] => colour.inner.in_order(lone).last().map_or(0, |&last| lone.without(last)),
        _ => colour.inner_rows.iter().fold(u16::MAX, |common, set| common & set),
    }
}

/// The count of one colour: its outer rows are filled first, then the common inner rows, and then the stems.
struct Walk<'a> {
    walker: &'a mut Walker,
    colour: &'a Colour,
    common: &'a [usize],
    /// `None` if the inner block has no queens.
    stems: Option<&'a Stems>,
    /// Those not yet reported.
    nodes: u64,
    report: Report<'a>,
}

/// What to do with each list of placements.
type Next<'a, 'w> = &'a dyn Fn(&mut Walk<'w>, &mut List) -> Result<(), Stop>;

impl<'w> Walk<'w> {
    fn count_each(&mut self, take: TakeCounts<'_>) -> Result<(), Stop> {
        let Colour { diagonals, outer, outer_rows, outer_columns, .. } = self.colour;
        let (mut root, waiting) = self.walker.buffers();
        let mut solutions = 0;
        for (index, &rows) in outer_rows.iter().enumerate() {
            root.start(*outer_columns, *diagonals);
            self.fill(&mut root, *outer, &outer.in_order(rows), &Self::fill_inner)?;
            let Walker { isa, tally, .. } = self.walker;
            if let Some(stems) = self.stems {
                isa.with_bit_instructions(
                    #[inline(always)]
                    || tally.gather(&stems.last_rows),
                );
            }
            solutions += take(index, &tally.counts.counts);
            tally.counts.counts.fill(0);
        }
        self.walker.spare_buffers.push((root, waiting));
        (self.report)(solutions, self.nodes)
    }

    /// Goes on from placements that have all their outer queens.
    fn fill_inner(&mut self, list: &mut List) -> Result<(), Stop> {
        let Some(stems) = self.stems else {
            self.walker.tally.counts.counts[0] += list.len as u32;
            return Ok(());
        };
        list.columns[..list.len].fill(self.colour.inner_columns.into());
        self.fill(list, self.colour.inner, self.common, &|walk, list| walk.follow(list, stems, &stems.root))
    }

    /// Passes `next` the ways to add a queen in each of `rows`.
    fn fill(
        &mut self,
        list: &mut List,
        block: Block,
        rows: &[usize],
        next: Next<'_, 'w>,
    ) -> Result<(), Stop> {
        let [row, rest @ ..] = rows else { return next(self, list) };
        self.extend(list, block.diagonals(*row), &|walk, children| walk.fill(children, block, rest, next))
    }

    /// Goes on from placements that have the rows of `stem`.
    fn follow(&mut self, list: &List, stems: &Stems, stem: &Stem) -> Result<(), Stop> {
        let block = self.colour.inner;
        for longer in &stem.longer {
            let diagonals = block.diagonals(added_row(stem.rows, longer.rows));
            self.extend(list, diagonals, &|walk, children| walk.follow(children, stems, longer))?;
        }
        if !stem.last_rows.is_empty() {
            let Walker { isa, tally, scratch, .. } = self.walker;
            let (last_rows, tables) = (&stems.last_rows, stem.last_rows.clone());
            isa.dispatch(LastQueen { list, block, last_rows, tables, tally, scratch });
        }
        Ok(())
    }

    /// Passes `next` the ways to add a queen in one row to `parents`: in several lists, if they are many.
    fn extend(&mut self, parents: &List, diagonals: [u32; 2], next: Next<'_, 'w>) -> Result<(), Stop> {
        let (mut children, mut waiting) = self.walker.buffers();
        let mut taken = 0;
        while taken < parents.len || waiting.len > 0 {
            let (taken, waiting, children) = (&mut taken, &mut *waiting, &mut *children);
            self.walker.isa.dispatch(Extend { parents, taken, waiting, children, diagonals });
            self.nodes += children.len as u64;
            if self.nodes >= REPORT_EVERY {
                (self.report)(0, std::mem::take(&mut self.nodes))?;
            }
            if children.len > 0 {
                next(self, children)?;
            }
        }
        self.walker.spare_buffers.push((children, waiting));
        Ok(())
    }
}
