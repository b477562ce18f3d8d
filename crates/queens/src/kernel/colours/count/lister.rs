//! Listing placements in no order, depth first and a list at a time.

use backtrail_engine::{CheckIn, Isa, Stop};

use super::colour::{Colour, Quarter};
use super::lists::{AddRow, PlacementList, Waiting};

/// Nodes between reports: about a millisecond.
const CHECK_IN_EVERY: u64 = 1 << 19;

/// The buffers that are not in use.
pub(super) type SpareBuffers = Vec<(Box<PlacementList>, Box<Waiting>)>;

/// What to do with each list of placements.
pub(super) type TakeList<'t, 'a> = &'t mut dyn FnMut(&mut Lister<'a>, &mut PlacementList) -> Result<(), Stop>;

/// Makes lists, and reports them as nodes.
pub(super) struct Lister<'a> {
    isa: Isa,
    spare: &'a mut SpareBuffers,
    /// Those not yet reported.
    nodes: u64,
    check_in: CheckIn<'a>,
}

impl<'a> Lister<'a> {
    pub(super) fn new(isa: Isa, spare: &'a mut SpareBuffers, check_in: CheckIn<'a>) -> Self {
        Self { isa, spare, nodes: 0, check_in }
    }

    /// Passes `take` the ways to put the outer queens of `colour` in `rows`.
    pub(super) fn list_outer(
        &mut self,
        colour: &Colour,
        rows: u16,
        take: TakeList<'_, 'a>,
    ) -> Result<(), Stop> {
        let (mut root, waiting) = self.buffers();
        root.start(colour.outer_columns, colour.diagonals);
        self.fill(&mut root, colour.outer, &colour.outer.in_order(rows), take)?;
        self.spare.push((root, waiting));
        Ok(())
    }

    /// Passes `take` the ways to add a queen in each of `rows`.
    pub(super) fn fill(
        &mut self,
        list: &mut PlacementList,
        quarter: Quarter,
        rows: &[usize],
        take: TakeList<'_, 'a>,
    ) -> Result<(), Stop> {
        let [row, rest @ ..] = rows else { return take(self, list) };
        self.extend(list, quarter.diagonals(*row), &mut |lister, children| {
            lister.fill(children, quarter, rest, take)
        })
    }

    /// Passes `take` the ways to add a queen in one row to `parents`: in several lists, if they are many.
    pub(super) fn extend(
        &mut self,
        parents: &PlacementList,
        diagonals: [u32; 2],
        take: TakeList<'_, 'a>,
    ) -> Result<(), Stop> {
        let (mut children, mut waiting) = self.buffers();
        let mut taken = 0;
        while taken < parents.len || waiting.len > 0 {
            let (taken, waiting, children) = (&mut taken, &mut *waiting, &mut *children);
            self.isa.dispatch(AddRow { parents, taken, waiting, children, diagonals });
            self.add_nodes(children.len)?;
            if children.len > 0 {
                take(self, children)?;
            }
        }
        self.spare.push((children, waiting));
        Ok(())
    }

    pub(super) fn add_nodes(&mut self, nodes: usize) -> Result<(), Stop> {
        self.nodes += nodes as u64;
        if self.nodes >= CHECK_IN_EVERY { self.report(0) } else { Ok(()) }
    }

    /// Reports these solutions, and the nodes since the last report.
    pub(super) fn report(&mut self, solutions: u64) -> Result<(), Stop> {
        (self.check_in)(solutions, std::mem::take(&mut self.nodes))
    }

    fn buffers(&mut self) -> (Box<PlacementList>, Box<Waiting>) {
        self.spare.pop().unwrap_or_else(|| (PlacementList::new(), Waiting::new()))
    }
}
