//! Counting one colour: its outer queens are listed, and its inner queens are counted in one of two ways.

use backtrail_engine::{CheckIn, Isa, Stop};

use super::colour::Colour;
use super::counts::Counts;
use super::inner::InnerCounter;
use super::lister::{Lister, SpareBuffers};
use super::pairs::{self, Pairs};
use super::row_tree::KnownTrees;
use super::singles::Singles;

/// With this many queens left to the other colour, pairs are faster than singles, on boards of every size.
const PAIRS_FROM: usize = 12;

/// Takes the index of a set of outer rows and its counts, and returns the solutions that those make.
pub(super) type TakeCounts<'a> = &'a mut dyn FnMut(usize, &[u32]) -> u64;

/// A way to count inner queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Singles,
    Pairs,
}

impl Way {
    /// Pairs need long lists. A colour has those if it is not crowded, and so leaves many queens to the other.
    fn fastest(colour: &Colour) -> Self {
        if colour.other_queens >= PAIRS_FROM { Self::Pairs } else { Self::Singles }
    }
}

/// One thread's memory.
pub(super) struct ColourWalker {
    /// The way to take wherever it can count a colour. Only tests set this.
    pub forced: Option<Way>,
    isa: Isa,
    memory: usize,
    spare: SpareBuffers,
    trees: KnownTrees,
    counts: Counts,
    singles: Singles,
    pairs: Option<Pairs>,
}

impl ColourWalker {
    /// Its sorted lists take up to `memory` bytes.
    pub(super) fn new(isa: Isa, memory: usize) -> Self {
        Self {
            forced: None,
            isa,
            memory,
            spare: Vec::new(),
            trees: KnownTrees::default(),
            counts: Counts::new(),
            singles: Singles::new(isa),
            pairs: Pairs::new(isa, memory),
        }
    }

    /// Counts the placements of `colour`, for one set of outer rows after another.
    pub(super) fn count(
        &mut self,
        colour: &Colour,
        check_in: CheckIn<'_>,
        take: TakeCounts<'_>,
    ) -> Result<(), Stop> {
        // A stop leaves half a count in the tables.
        self.walk(colour, check_in, take)
            .inspect_err(|_| *self = Self { forced: self.forced, ..Self::new(self.isa, self.memory) })
    }

    fn walk(&mut self, colour: &Colour, check_in: CheckIn<'_>, take: TakeCounts<'_>) -> Result<(), Stop> {
        let Self { forced, isa, spare, trees, counts, singles, pairs, .. } = self;
        let inner: Option<&mut dyn InnerCounter> = match (forced.unwrap_or(Way::fastest(colour)), pairs) {
            _ if colour.inner_queens() == 0 => None,
            (Way::Pairs, Some(pairs)) if colour.inner_queens() >= pairs::MIN_QUEENS => Some(pairs),
            _ => Some(singles),
        };
        let mut inner = inner.map(|counter| (counter.reset(colour, trees), counter));
        let mut lister = Lister::new(*isa, spare, check_in);
        let mut solutions = 0;
        counts.reset(colour);
        for (index, &rows) in colour.outer_rows.iter().enumerate() {
            lister.list_outer(colour, rows, &mut |lister, outer| {
                match &mut inner {
                    Some((order, counter)) => counter.add(outer, colour, order, lister, counts)?,
                    None => counts.all()[0] += outer.len as u32,
                }
                Ok(())
            })?;
            if let Some((_, counter)) = &mut inner {
                counter.gather(counts);
            }
            solutions += take(index, counts.all());
            counts.all().fill(0);
        }
        lister.report(solutions)
    }
}
