//! Counting a piece: each colour's placements are tallied for every choice, and the tallies are multiplied.
//!
//! A `ColourWalker` counts one `Colour`. It lists placements a row at a time (`lists`), in an order that many sets of rows
//! share (`row_tree`), up to the last queen. That one is never placed: its safe squares go straight into `CountTables`.

mod colour;
mod last_queen;
mod lists;
mod row_tree;
mod tables;
mod walk;

use backtrail_engine::{CheckIn, Isa, Random, Stop};

use self::colour::Colour;
use self::walk::ColourWalker;
use super::plan::Piece;

/// The most counts of the first colour that are kept at once: 6 MiB, which is a whole piece up to N = 28.
const MAX_KEPT: usize = 3 << 19;

/// One thread's memory.
pub(super) struct ColourCounter {
    isa: Isa,
    walker: ColourWalker,
    /// The first colour's counts: by its outer rows, then its inner rows, then the far columns.
    kept: Vec<u32>,
    most_kept: usize,
}

impl ColourCounter {
    pub(super) fn new(isa: Isa) -> Self {
        Self { isa, walker: ColourWalker::new(isa), kept: Vec::new(), most_kept: MAX_KEPT }
    }

    pub(super) fn count(&mut self, piece: &Piece<'_>, check_in: CheckIn<'_>) -> Result<(), Stop> {
        let weights: Vec<u32> = piece.far_columns.iter().map(|columns| columns.weight as u32).collect();
        for [first, second] in self.rounds(piece) {
            self.multiply(&first, &second, &weights, check_in)?;
        }
        Ok(())
    }

    /// Does one share of a piece's work, picked by `random`, and returns the number of shares. It finds no solutions.
    pub(super) fn sample(
        &mut self,
        piece: &Piece<'_>,
        random: &mut Random,
        check_in: CheckIn<'_>,
    ) -> Result<u64, Stop> {
        let colours = self.rounds(piece).into_flattened();
        let shares: Vec<(&Colour, u16)> = colours
            .iter()
            .flat_map(|colour| colour.outer_rows.iter().map(move |&rows| (colour, rows)))
            .collect();
        let (colour, rows) = shares[random.below(shares.len())];
        self.walker.count(&Colour { outer_rows: vec![rows], ..colour.clone() }, check_in, &mut |_, _| 0)?;
        Ok(shares.len() as u64)
    }

    /// The two colours of a piece, cut so that the counts of the first can be kept.
    fn rounds(&self, piece: &Piece<'_>) -> Vec<[Colour; 2]> {
        // The colour with more queens goes first. If it has no placement, the other is not needed.
        let (dark, light) = Colour::both(piece);
        let (first, second) = if dark.queens() >= light.queens() { (dark, light) } else { (light, dark) };
        // One colour's outer rows are the other's inner rows, so both are cut alike.
        let at_once = (self.most_kept / (first.inner_rows.len() * first.leftovers.len())).max(1);
        let mut rounds = Vec::new();
        for (outer_rows, inner_rows) in
            first.outer_rows.chunks(at_once).zip(second.inner_rows.chunks(at_once))
        {
            rounds.push([
                Colour { outer_rows: outer_rows.to_vec(), ..first.clone() },
                Colour { inner_rows: inner_rows.to_vec(), ..second.clone() },
            ]);
        }
        rounds
    }

    fn multiply(
        &mut self,
        first: &Colour,
        second: &Colour,
        weights: &[u32],
        check_in: CheckIn<'_>,
    ) -> Result<(), Stop> {
        let Self { isa, walker, kept, .. } = self;
        kept.clear();
        kept.reserve_exact(first.outer_rows.len() * first.inner_rows.len() * weights.len());
        walker.count(first, check_in, &mut |_, counts| {
            kept.extend(counts);
            0
        })?;
        if kept.iter().all(|&count| count == 0) {
            return Ok(());
        }
        walker.count(second, check_in, &mut |outer, counts| {
            let partners = kept.chunks_exact(weights.len()).skip(outer).step_by(second.outer_rows.len());
            let pairs = counts.chunks_exact(weights.len()).zip(partners);
            pairs.map(|(own, partner)| weighted_products(*isa, own, partner, weights)).sum()
        })
    }
}

/// A weight is at most 8, and one choice has thousands of placements, not millions. So their product fits in 32 bits.
fn weighted_products(isa: Isa, own: &[u32], partner: &[u32], weights: &[u32]) -> u64 {
    isa.with_bit_instructions(
        #[inline(always)]
        || {
            let mut sum = 0;
            for ((&own, &partner), &weight) in own.iter().zip(partner).zip(weights) {
                sum += u64::from(own * weight) * u64::from(partner);
            }
            sum
        },
    )
}

#[cfg(test)]
mod tests;
