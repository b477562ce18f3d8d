//! Counting a piece: each colour's placements are tallied for every choice, and the tallies are multiplied.
//!
//! A `ColourWalker` counts one `Colour`. It lists placements a row at a time, in an order that many sets of rows share
//! (`row_tree`). The last queen (`singles`) or the last two (`pairs`) are never placed, but go straight into tables.

mod aligned;
mod colour;
mod counts;
mod inner;
mod lister;
mod lists;
mod pairs;
mod row_tree;
mod singles;
mod walk;

use backtrail_engine::bits::Values;
use backtrail_engine::{CheckIn, Isa, Random, Stop};

use self::colour::Colour;
use self::walk::ColourWalker;
use super::plan::Piece;

/// This holds a whole piece of any board, and more gains little.
const MAX_MEMORY: usize = 64 << 20;
/// The memory that allows one more set of rows in a round, for each set of columns. Its counts take 84 bytes at most, and
/// its share of the tables about 32. That leaves half of the memory for sorted lists.
const BYTES_PER_SET: usize = 256;

/// One thread's memory.
pub(super) struct ColourCounter {
    isa: Isa,
    walker: ColourWalker,
    /// The first colour's counts: by its outer rows, then its inner rows, then the far columns.
    kept: Vec<u32>,
    memory: usize,
}

impl ColourCounter {
    pub(super) fn new(isa: Isa, memory: usize) -> Self {
        let memory = memory.min(MAX_MEMORY);
        Self { isa, walker: ColourWalker::new(isa, memory / 2), kept: Vec::new(), memory }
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
        self.walker.count(&colour.with_rows(&[rows], &colour.inner_rows), check_in, &mut |_, _| 0)?;
        Ok(shares.len() as u64)
    }

    /// The two colours of a piece, cut into rounds that fit the memory.
    fn rounds(&self, piece: &Piece<'_>) -> Vec<[Colour; 2]> {
        // The colour with more queens goes first. If it has no placement, the other is not needed.
        let (dark, light) = Colour::both(piece);
        let (first, second) = if dark.queens() >= light.queens() { (dark, light) } else { (light, dark) };
        let at_once = (self.memory / (BYTES_PER_SET * most_sets(first.inner_columns))).max(1);
        let mut rounds = Vec::new();
        // One colour's outer rows are the other's inner rows, so both are cut alike.
        for outer in first.outer_rows.chunks(at_once).zip(second.inner_rows.chunks(at_once)) {
            for inner in first.inner_rows.chunks(at_once).zip(second.outer_rows.chunks(at_once)) {
                rounds.push([first.with_rows(outer.0, inner.0), second.with_rows(inner.1, outer.1)]);
            }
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

/// The most subsets of `columns` that have one size.
fn most_sets(columns: u16) -> usize {
    (0..columns.size() / 2).fold(1, |sets, chosen| sets * (columns.size() - chosen) / (chosen + 1))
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
