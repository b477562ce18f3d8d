//! Listing one colour's placements, depth first and a list at a time.

use std::collections::HashMap;
use std::rc::Rc;

use backtrail_engine::bits::BitSet;
use backtrail_engine::{CheckIn, Isa, Stop};

use super::colour::{Colour, Quarter};
use super::last_queen::{LastQueen, LastQueenScratch};
use super::lists::{AddRow, PlacementList, Waiting};
use super::row_tree::{RowTree, Stem, added_row};
use super::tables::CountTables;

/// Nodes between reports: about a millisecond.
const CHECK_IN_EVERY: u64 = 1 << 19;

/// Takes the index of a set of outer rows and its counts, and returns the solutions that those make.
pub(super) type TakeCounts<'a> = &'a mut dyn FnMut(usize, &[u32]) -> u64;

/// One thread's buffers.
pub(super) struct ColourWalker {
    isa: Isa,
    spare_buffers: Vec<(Box<PlacementList>, Box<Waiting>)>,
    scratch: Box<LastQueenScratch>,
    tables: Box<CountTables>,
    /// Finding a tree takes longer than counting a small piece. Without their common rows, few groups differ.
    known_trees: HashMap<(Quarter, Vec<u16>), Rc<RowTree>>,
}

impl ColourWalker {
    pub(super) fn new(isa: Isa) -> Self {
        Self {
            isa,
            spare_buffers: Vec::new(),
            scratch: LastQueenScratch::new(),
            tables: Box::new(CountTables::new()),
            known_trees: HashMap::new(),
        }
    }

    /// Counts the placements of `colour`, for one set of outer rows after another.
    pub(super) fn count(
        &mut self,
        colour: &Colour,
        check_in: CheckIn<'_>,
        take: TakeCounts<'_>,
    ) -> Result<(), Stop> {
        self.tables.reset(colour);
        let common = common_rows(colour);
        let tree = (colour.inner_queens() > 0).then(|| self.tree(colour, common));
        let common = colour.inner.in_order(common);
        let mut count =
            ColourCount { walker: self, colour, common: &common, tree: tree.as_deref(), nodes: 0, check_in };
        // A count that is stopped leaves bytes in the tables.
        count.count_each(take).inspect_err(|_| *self.tables = CountTables::new())
    }

    fn tree(&mut self, colour: &Colour, common: u16) -> Rc<RowTree> {
        let sets = colour.inner_rows.iter().map(|set| set ^ common).collect();
        let known = self.known_trees.entry((colour.inner, sets));
        known.or_insert_with_key(|(quarter, sets)| Rc::new(RowTree::new(sets, *quarter))).clone()
    }

    fn buffers(&mut self) -> (Box<PlacementList>, Box<Waiting>) {
        self.spare_buffers.pop().unwrap_or_else(|| (PlacementList::new(), Waiting::new()))
    }
}

/// The inner rows that every set has. A lone set keeps one back, to be its last row.
fn common_rows(colour: &Colour) -> u16 {
    match colour.inner_rows[..] {
        [lone] => colour.inner.in_order(lone).last().map_or(0, |&last| lone.without(last)),
        _ => colour.inner_rows.iter().fold(u16::MAX, |common, set| common & set),
    }
}

/// The count of one colour: its outer rows are filled first, then the common inner rows, and then those of the tree.
struct ColourCount<'a> {
    walker: &'a mut ColourWalker,
    colour: &'a Colour,
    common: &'a [usize],
    /// `None` if the inner quarter has no queens.
    tree: Option<&'a RowTree>,
    /// Those not yet reported.
    nodes: u64,
    check_in: CheckIn<'a>,
}

/// What to do with each list of placements.
type NextStage<'a, 'w> = &'a dyn Fn(&mut ColourCount<'w>, &mut PlacementList) -> Result<(), Stop>;

impl<'w> ColourCount<'w> {
    fn count_each(&mut self, take: TakeCounts<'_>) -> Result<(), Stop> {
        let Colour { diagonals, outer, outer_rows, outer_columns, .. } = self.colour;
        let (mut root, waiting) = self.walker.buffers();
        let mut solutions = 0;
        for (index, &rows) in outer_rows.iter().enumerate() {
            root.start(*outer_columns, *diagonals);
            self.fill(&mut root, *outer, &outer.in_order(rows), &Self::fill_inner)?;
            let ColourWalker { isa, tables, .. } = self.walker;
            if let Some(tree) = self.tree {
                isa.with_bit_instructions(
                    #[inline(always)]
                    || tables.gather(&tree.last_rows),
                );
            }
            solutions += take(index, &tables.counts.all);
            tables.counts.all.fill(0);
        }
        self.walker.spare_buffers.push((root, waiting));
        (self.check_in)(solutions, self.nodes)
    }

    /// Goes on from placements that have all their outer queens.
    fn fill_inner(&mut self, list: &mut PlacementList) -> Result<(), Stop> {
        let Some(tree) = self.tree else {
            self.walker.tables.counts.all[0] += list.len as u32;
            return Ok(());
        };
        list.columns[..list.len].fill(self.colour.inner_columns.into());
        self.fill(list, self.colour.inner, self.common, &|count, list| count.follow(list, tree, &tree.root))
    }

    /// Passes `next` the ways to add a queen in each of `rows`.
    fn fill(
        &mut self,
        list: &mut PlacementList,
        quarter: Quarter,
        rows: &[usize],
        next: NextStage<'_, 'w>,
    ) -> Result<(), Stop> {
        let [row, rest @ ..] = rows else { return next(self, list) };
        self.extend(list, quarter.diagonals(*row), &|count, children| {
            count.fill(children, quarter, rest, next)
        })
    }

    /// Goes on from placements that have the rows of `stem`.
    fn follow(&mut self, list: &PlacementList, tree: &RowTree, stem: &Stem) -> Result<(), Stop> {
        let quarter = self.colour.inner;
        for longer in &stem.longer {
            let diagonals = quarter.diagonals(added_row(stem.rows, longer.rows));
            self.extend(list, diagonals, &|count, children| count.follow(children, tree, longer))?;
        }
        if !stem.last_rows.is_empty() {
            let ColourWalker { isa, tables, scratch, .. } = self.walker;
            let (last_rows, indices) = (&tree.last_rows, stem.last_rows.clone());
            isa.dispatch(LastQueen { list, quarter, last_rows, indices, tables, scratch });
        }
        Ok(())
    }

    /// Passes `next` the ways to add a queen in one row to `parents`: in several lists, if they are many.
    fn extend(
        &mut self,
        parents: &PlacementList,
        diagonals: [u32; 2],
        next: NextStage<'_, 'w>,
    ) -> Result<(), Stop> {
        let (mut children, mut waiting) = self.walker.buffers();
        let mut taken = 0;
        while taken < parents.len || waiting.len > 0 {
            let (taken, waiting, children) = (&mut taken, &mut *waiting, &mut *children);
            self.walker.isa.dispatch(AddRow { parents, taken, waiting, children, diagonals });
            self.nodes += children.len as u64;
            if self.nodes >= CHECK_IN_EVERY {
                (self.check_in)(0, std::mem::take(&mut self.nodes))?;
            }
            if children.len > 0 {
                next(self, children)?;
            }
        }
        self.walker.spare_buffers.push((children, waiting));
        Ok(())
    }
}
