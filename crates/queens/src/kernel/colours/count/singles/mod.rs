//! Counting inner queens *by singles*: all but the last are listed, in no order, and the safe squares that each
//! placement leaves in the last row are added to a table. This suits crowded colours.

mod last_queen;
mod tables;

use backtrail_engine::{Isa, Stop};

use self::last_queen::{LastQueen, SafeSquares};
use self::tables::{CountTables, LastRows, ROWS};
use super::colour::{Colour, Quarter};
use super::counts::Counts;
use super::inner::InnerCounter;
use super::lister::Lister;
use super::lists::PlacementList;
use super::row_tree::{KnownTrees, RowOrder, Stem};

/// One thread's memory for counting by singles.
pub(super) struct Singles {
    isa: Isa,
    safe: Box<SafeSquares>,
    tables: CountTables,
    last_rows: Vec<LastRows>,
}

impl Singles {
    pub(super) fn new(isa: Isa) -> Self {
        Self { isa, safe: Box::new([[0; 2]; _]), tables: CountTables::new(), last_rows: Vec::new() }
    }

    /// Goes on from placements that have the rows of `stem`.
    fn follow(
        &mut self,
        list: &PlacementList,
        stem: &Stem,
        quarter: Quarter,
        lister: &mut Lister<'_>,
        counts: &mut Counts,
    ) -> Result<(), Stop> {
        for longer in &stem.longer {
            lister.extend(list, quarter.diagonals(longer.row_after(stem)), &mut |lister, children| {
                self.follow(children, longer, quarter, lister, counts)
            })?;
        }
        if !stem.endings.is_empty() {
            let Self { isa, safe, tables, last_rows } = self;
            isa.dispatch(LastQueen { list, quarter, last_rows, stem: stem.rows, counts, tables, safe });
        }
        Ok(())
    }
}

impl InnerCounter for Singles {
    fn reset(&mut self, colour: &Colour, trees: &mut KnownTrees) -> RowOrder {
        let order = trees.order(colour, 1, 1);
        self.tables.reset(colour);
        self.last_rows.clear();
        order.tree.for_each(&mut |stem| {
            for endings in stem.endings.chunks(ROWS) {
                self.last_rows.push(LastRows { stem: stem.rows, endings: endings.to_vec() });
            }
        });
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
        outer.columns[..outer.len].fill(colour.inner_columns.into());
        lister.fill(outer, colour.inner, &order.common, &mut |lister, list| {
            self.follow(list, &order.tree, colour.inner, lister, counts)
        })
    }

    fn gather(&mut self, counts: &mut Counts) {
        self.isa.with_bit_instructions(
            #[inline(always)]
            || self.tables.gather(&self.last_rows, counts),
        );
    }
}
