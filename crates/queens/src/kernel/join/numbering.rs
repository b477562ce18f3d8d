//! Numbering splits without listing them.
//!
//! Mirroring the board and turning it upside down map splits to splits, so only one of each such family gets
//! a number, with the family's size as its weight.

use backtrail_engine::bits::{BitSet, Values};
use smallvec::SmallVec;

use super::split::Split;

/// The splits of one size of board.
pub(in crate::kernel) struct Splits {
    pub(super) size: usize,
    series: Vec<Series>,
    /// Each split is cut further, by the columns of this many queens by the middle.
    inner_queens: u32,
}

/// A run of consecutive numbers.
enum Series {
    /// The middle queen is in this column, left of the centre, and the centre column belongs to the top.
    OffCentre(usize),
    /// Any middle queen is in the centre. The top's columns on the left and the bottom's on the right, read
    /// from the centre, are two of the first `words` words with this many `ones`. A half turn swaps the two.
    Centred { ones: usize, words: u64, is_right_negated: bool },
}

impl Splits {
    /// `size` must be from 4 to 32.
    pub(in crate::kernel) fn new(size: usize) -> Self {
        // As many as keep a piece to a few seconds.
        Self::with_inner_queens(size, (size as u32 / 2).saturating_sub(12))
    }

    pub(super) fn with_inner_queens(size: usize, inner_queens: u32) -> Self {
        let half = size / 2;
        let mut series = Vec::new();
        if size % 2 == 1 {
            series.extend((0..half).map(Series::OffCentre));
        }
        // Turning the board upside down negates both words, so those with more ones than zeros are left out.
        for ones in 0..=half / 2 {
            let words = binomial(half, ones);
            if 2 * ones < half {
                series.push(Series::Centred { ones, words, is_right_negated: false });
            } else {
                series.extend([false, true].map(|is_right_negated| Series::Centred {
                    ones,
                    words: words / 2,
                    is_right_negated,
                }));
            }
        }
        Self { size, series, inner_queens }
    }

    pub(super) fn len(&self) -> u64 {
        self.series.iter().map(|series| series.len(self.size)).sum::<u64>()
            * (self.size as u64 / 2).pow(self.inner_queens)
    }

    /// `number` must be below [`len`](Self::len).
    pub(super) fn get(&self, number: u64) -> Split {
        let columns = self.size as u64 / 2;
        (0..self.inner_queens).fold(
            self.whole_split(number / columns.pow(self.inner_queens)),
            |split, queen| {
                let rank = (number / columns.pow(queen) % columns) as usize;
                split.with_inner(split.next_inner_columns().members().nth(rank).unwrap_or_default())
            },
        )
    }

    fn whole_split(&self, mut number: u64) -> Split {
        for series in &self.series {
            match number.checked_sub(series.len(self.size)) {
                Some(rest) => number = rest,
                None => return series.get(self.size, number),
            }
        }
        unreachable!("the number is below the sum of the lengths")
    }
}

impl Series {
    fn len(&self, size: usize) -> u64 {
        match *self {
            Self::OffCentre(_) => binomial(size - 2, size / 2 - 1),
            Self::Centred { words, .. } => words * (words / 2 + 1),
        }
    }

    fn get(&self, size: usize, number: u64) -> Split {
        let half = size / 2;
        match *self {
            Self::OffCentre(column) => {
                let others = u32::below(size).without(column).without(half).members();
                let chosen = nth_word(size / 2 - 1, number);
                let top = others.enumerate().filter(|&(rank, _)| chosen.has(rank));
                let top = top.fold(u32::single(half), |top, (_, column)| top.with(column));
                Split { size, top, middle: u32::single(column), weight: 4, inner: SmallVec::new() }
            }
            Self::Centred { ones, words, is_right_negated } => {
                // Going at most half way round a circle of the words meets each pair once, and opposites twice.
                let (first, distance) = (number % words, number / words);
                let (left, right) = (nth_word(ones, first), nth_word(ones, (first + distance) % words));
                let right = if is_right_negated { right } else { right ^ u32::below(half) };
                Split {
                    size,
                    top: left.reverse_bits() >> (32 - half) | right << (size - half),
                    middle: if size % 2 == 1 { u32::single(half) } else { 0 },
                    weight: if distance == 0 || 2 * distance == words { 2 } else { 4 },
                    inner: SmallVec::new(),
                }
            }
        }
    }
}

const BINOMIALS: [[u32; 33]; 33] = {
    let mut table = [[0; 33]; 33];
    let mut from = 0;
    while from <= 32 {
        table[from][0] = 1;
        let mut chosen = 1;
        while chosen <= from {
            table[from][chosen] = table[from - 1][chosen - 1] + table[from - 1][chosen];
            chosen += 1;
        }
        from += 1;
    }
    table
};

fn binomial(from: usize, chosen: usize) -> u64 {
    BINOMIALS[from][chosen].into()
}

/// The word at `index` in the ascending list of those with this many `ones`.
fn nth_word(mut ones: usize, mut index: u64) -> u32 {
    let mut word = 0;
    for bit in (0..32).rev() {
        if ones > 0 && binomial(bit, ones) <= index {
            (word, index, ones) = (word | 1 << bit, index - binomial(bit, ones), ones - 1);
        }
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_add_up_to_all_splits() {
        for size in 4..=17 {
            let splits = Splits::new(size);
            let all = binomial(size / 2 * 2, size / 2) * if size % 2 == 1 { size as u64 } else { 1 };
            assert_eq!((0..splits.len()).map(|number| splits.get(number).weight).sum::<u64>(), all);
        }
    }

    /// Stored files of the plan `join-1` rely on these.
    #[test]
    fn large_boards_keep_their_numbering() {
        let describe = |size| {
            let splits = Splits::new(size);
            let Split { top, middle, weight, inner, .. } = splits.get(splits.len() / 7 * 5 + 1234);
            format!("{} {top:x} {middle:x} {weight} {inner:?}", splits.len())
        };
        assert_eq!(
            [27, 28, 32].map(describe),
            [
                "912692794 4e37145 200 4 [12]",
                "1967253960 91e62d6 0 4 [4, 5]",
                "9850248560640 29ede05a 0 4 [6, 31, 24, 8]"
            ]
        );
    }
}
