//! Counting the pairs from two lists that have no diagonal in common.
//!
//! Most pairs are never looked at. One list is split by a much-used diagonal, and the part that has it only
//! meets those of the other list that lack it. Splitting goes on until the lists suit the [`Tables`].

use backtrail_engine::simd::prelude::*;
use backtrail_engine::{CheckIn, Stop};
use fearless_simd::{mask8x64, u8x64};

use super::block::{Tables, block_len};
use super::list::{Buffer, Diagonals, List, View, for_each_vector};

/// The entries of a list that estimate how much each diagonal is used.
const SAMPLE: usize = 64;
/// What it costs to tabulate a block, in lookups.
const BLOCK_COST: usize = 300;
/// So few probes are not worth another split.
const FEW_PROBES: usize = 2 * BLOCK_COST;

/// One thread's memory for counting pairs.
pub(super) struct Matcher {
    tables: Tables,
    scratch: Buffer,
}

impl Matcher {
    /// A matcher for halves with `width` diagonals in each direction.
    pub(super) fn new(width: u32) -> Self {
        Self { tables: Tables::new(width), scratch: Buffer::default() }
    }

    /// Tallies the pairs of one of the `tops` and one of the `bottoms`, with lookups for nodes.
    pub(super) fn count<S: Lanes>(
        &mut self,
        simd: S,
        tops: &[View<'_>],
        bottoms: &[View<'_>],
        check_in: CheckIn<'_>,
    ) -> Result<(), Stop> {
        let lens = [tops, bottoms].map(|lists| lists.iter().map(|list| list.len).sum::<usize>());
        if lens.contains(&0) {
            return Ok(());
        }
        self.scratch.reserve(5 * (lens[0] + lens[1]) / 2 + 1024);
        let (tops, rest) = self.scratch.list().with_copies(tops).split();
        let (bottoms, rest) = rest.with_copies(bottoms).split();
        let (stock, probes) = if tops.len < bottoms.len { (tops, bottoms) } else { (bottoms, tops) };
        Descent { tables: &mut self.tables, check_in }.enter(simd, stock, probes, [0; 2], rest)
    }
}

struct Descent<'a> {
    tables: &'a mut Tables,
    check_in: CheckIn<'a>,
}

impl Descent<'_> {
    /// The `stock` will make the blocks. No pair has a diagonal of `settled` in common.
    #[inline(never)]
    fn enter<'a, S: Lanes>(
        &mut self,
        simd: S,
        stock: List<'a>,
        probes: List<'a>,
        settled: Diagonals,
        scratch: List<'_>,
    ) -> Result<(), Stop> {
        simd.vectorize(
            #[inline(always)]
            || self.descend(simd, stock, probes, settled, scratch),
        )
    }

    #[inline(always)]
    fn descend<'a, S: Lanes>(
        &mut self,
        simd: S,
        mut stock: List<'a>,
        mut probes: List<'a>,
        settled: Diagonals,
        mut scratch: List<'_>,
    ) -> Result<(), Stop> {
        let block = block_len::<S>();
        if stock.len > block
            && probes.len > FEW_PROBES
            && scratch.room() > stock.len + probes.len + 8 * MAX_LANES
        {
            let mut usages = [usage(simd, stock.view()), usage(simd, probes.view())];
            while stock.len > block && probes.len > FEW_PROBES {
                // Only splits of the stock leave whole blocks, so the last few are of that kind.
                let splits_probes = stock.len > 4 * block && probes.len > stock.len;
                let (divided, other, multiple) = if splits_probes {
                    (&mut probes, &mut stock, 1)
                } else {
                    (&mut stock, &mut probes, block)
                };
                let side = usize::from(splits_probes);
                let Some(diagonal) = best_diagonal(
                    &usages[side],
                    &usages[1 - side],
                    (SAMPLE * multiple).div_ceil(divided.len),
                ) else {
                    break;
                };
                let (part, rest) = take(simd, divided, diagonal, multiple, scratch.borrow_empty()).split();
                if part.len == 0 {
                    break;
                }
                let (partners, rest) = without(simd, other, diagonal, rest).split();
                usages[side] = usage(simd, divided.view());
                let settled = [settled[0] | diagonal[0], settled[1] | diagonal[1]];
                let (stock, probes) = if splits_probes { (partners, part) } else { (part, partners) };
                self.enter(simd, stock, probes, settled, rest)?;
            }
        }
        let cost = |stock: usize, probes: usize| stock.div_ceil(block) * (BLOCK_COST + probes);
        let (mut stock, probes) = if cost(stock.len, probes.len) <= cost(probes.len, stock.len) {
            (stock, probes)
        } else {
            (probes, stock)
        };
        stock.pad();
        for start in (0..stock.len).step_by(block) {
            let part = stock.view().part(start, block.min(stock.len - start));
            (self.check_in)(self.tables.count(simd, part, probes.view(), settled), probes.len as u64)?;
        }
        Ok(())
    }
}

/// How many entries of an even sample have each diagonal.
#[inline(always)]
fn usage<S: Lanes>(simd: S, list: View<'_>) -> [u8; 64] {
    let mut counts = u8x64::splat(simd, 0);
    for index in 0..SAMPLE {
        let at = index * list.len / SAMPLE;
        let diagonals = u64::from(list.words[0][at]) | u64::from(list.words[1][at]) << 32;
        counts = mask8x64::from_bitmask(simd, diagonals).select(counts + 1, counts);
    }
    counts.to_array()
}

/// The diagonal that rules out the most pairs, of those that `enough` of the list to be divided have.
#[inline(always)]
fn best_diagonal(in_divided: &[u8; 64], in_other: &[u8; 64], enough: usize) -> Option<Diagonals> {
    let mut best = 0;
    for diagonal in 0..64 {
        let (divided, other) = (u32::from(in_divided[diagonal]), u32::from(in_other[diagonal]));
        let score = if divided >= enough as u32 { divided * other } else { 0 };
        best = best.max(score << 6 | diagonal as u32);
    }
    let diagonal = 1_u64 << (best & 63);
    (best >> 6 > 0).then_some([diagonal as u32, (diagonal >> 32) as u32])
}

/// Moves halves that have `diagonal` from `list` to `part`, as many as make a multiple of `multiple`.
#[inline(always)]
fn take<'a, S: Lanes>(
    simd: S,
    list: &mut List<'_>,
    diagonal: Diagonals,
    multiple: usize,
    mut part: List<'a>,
) -> List<'a> {
    let len = list.len;
    let mut kept = list.borrow_empty();
    for words in &mut kept.words {
        words[len..len + S::LANES].fill(0);
    }
    for at in (0..len).step_by(S::LANES) {
        let entries = kept.view().load(simd, at);
        let has = (entries[0] & diagonal[0] | entries[1] & diagonal[1]).simd_ne(0);
        part.push(simd, entries, has);
        kept.push(simd, entries, !has);
    }
    let whole = part.len - part.len % multiple;
    for (kept, words) in kept.words.iter_mut().zip(&part.words) {
        kept[len - part.len..len - whole].copy_from_slice(&words[whole..part.len]);
    }
    (list.len, part.len) = (len - whole, whole);
    part
}

/// Fills `kept` with the halves of `list` that lack `diagonal`.
#[inline(always)]
fn without<'a, S: Lanes>(simd: S, list: &mut List<'_>, diagonal: Diagonals, mut kept: List<'a>) -> List<'a> {
    list.pad();
    for_each_vector!(simd, entries in list.view() => {
        kept.push(simd, entries, (entries[0] & diagonal[0] | entries[1] & diagonal[1]).simd_eq(0));
    });
    kept
}

#[cfg(test)]
mod tests {
    use backtrail_engine::Isa;

    use super::*;

    struct Count<'a>(u32, [&'a [Diagonals]; 2]);

    impl Kernel for Count<'_> {
        type Output = u64;

        #[inline(always)]
        fn run<S: Lanes>(self, simd: S) -> u64 {
            let words = self.1.map(|halves| {
                [0, 1].map(|direction| halves.iter().map(|half| half[direction]).collect::<Vec<_>>())
            });
            let [tops, bottoms] =
                words.each_ref().map(|[first, second]| View { words: [first, second], len: first.len() });
            let mut total = 0;
            let mut check_in = |pairs, _| {
                total += pairs;
                Ok(())
            };
            Matcher::new(self.0).count(simd, &[tops], &[bottoms], &mut check_in).unwrap();
            total
        }
    }

    /// Only boards far too large to count have the wider tables and the deeper splits.
    #[test]
    fn pairs_match_brute_force_at_every_width() {
        let mut rng = fastrand::Rng::with_seed(6);
        for width in 3..=31 {
            let [tops, bottoms] = [(); 2].map(|()| {
                let len = if rng.u8(..4) == 0 { rng.usize(..600) } else { rng.usize(..5000) };
                let mut word = || rng.u32(..) & rng.u32(..) & ((1 << width) - 1);
                (0..len).map(|_| [word(), word()]).collect::<Vec<Diagonals>>()
            });
            let partners = |top: &Diagonals| {
                bottoms.iter().filter(|bottom| top[0] & bottom[0] | top[1] & bottom[1] == 0).count()
            };
            let expected = tops.iter().map(partners).sum::<usize>() as u64;
            for isa in Isa::available() {
                assert_eq!(isa.dispatch(Count(width, [&tops, &bottoms])), expected, "width {width}, {isa}");
            }
        }
    }
}
