//! What the two ways of counting inner queens have in common.

use backtrail_engine::Stop;

use super::colour::Colour;
use super::counts::Counts;
use super::lister::Lister;
use super::lists::PlacementList;
use super::row_tree::{KnownTrees, RowOrder};

/// Counts the ways to add a colour's inner queens to its outer ones.
pub(super) trait InnerCounter {
    /// Gets ready for `colour`, and returns the order in which it wants the rows.
    fn reset(&mut self, colour: &Colour, trees: &mut KnownTrees) -> RowOrder;

    /// Counts the ways to go on from a list of `outer` placements.
    fn add(
        &mut self,
        outer: &mut PlacementList,
        colour: &Colour,
        order: &RowOrder,
        lister: &mut Lister<'_>,
        counts: &mut Counts,
    ) -> Result<(), Stop>;

    /// Moves to `counts` whatever has not reached them yet.
    fn gather(&mut self, counts: &mut Counts);
}
