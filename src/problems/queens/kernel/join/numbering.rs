//! Numbering splits without listing them.
//!
//! Mirroring the board and turning it upside down map splits to splits, so only one of each such family gets
//! a number, with the family's size as its weight.

use super::split::Split;
use crate::bits::{BitSet, Values};

/// The splits of one size of board.
pub(in crate::problems::queens::kernel) struct Splits {
    pub(super) size: usize,
    series: Vec<Series>,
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
    pub(in crate::problems::queens::kernel) fn new(size: usize) -> Self {
        let half = size / 2;
        let mut series: Vec<Series> = (0..half).filter(|_| size % 2 == 1).map(Series::OffCentre).collect();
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
        Self { size, series }
    }

    pub(super) fn len(&self) -> u64 {
        self.series.iter().map(|series| series.len(self.size)).sum()
    }

    /// `number` must be below [`len`](Self::len).
    pub(super) fn get(&self, mut number: u64) -> Split {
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
                Split { size, top, middle: u32::single(column), weight: 4 }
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
