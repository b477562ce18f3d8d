//! The values that one cell has left.

use std::ops::RangeInclusive;

use super::Side;

/// The values in one word.
pub const WORD: i64 = 64;

/// A domain is *narrow* while its values fit in one word, and *wide* before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Domain {
    /// The least value, and the negative of the greatest.
    pub(super) ends: [i64; 2],
    /// If narrow, a bit for each value from the least on. If wide, how many holes have been made in it.
    pub(super) bits: u64,
}

impl Domain {
    pub(super) fn full(span: i64) -> Self {
        Self { ends: [0, -span], bits: if span < WORD { up_to(span) } else { 0 } }
    }

    /// The values `from + bit`, of which there must be one.
    #[inline(always)]
    pub(super) fn of_bits(from: i64, bits: u64) -> Self {
        let (first, last) = (bits.trailing_zeros(), 63 - bits.leading_zeros());
        Self { ends: [from + i64::from(first), -from - i64::from(last)], bits: bits >> first }
    }

    #[inline(always)]
    pub fn lo(&self) -> i64 {
        self.ends[0]
    }

    #[inline(always)]
    pub fn hi(&self) -> i64 {
        -self.ends[1]
    }

    #[inline(always)]
    pub fn least(&self, side: Side) -> i64 {
        self.ends[usize::from(side.is_negated())]
    }

    /// Whether values between its ends may be missing.
    #[inline]
    pub fn may_have_holes(&self) -> bool {
        self.bits != if self.is_narrow() { up_to(self.span()) } else { 0 }
    }

    #[inline(always)]
    pub fn span(&self) -> i64 {
        self.hi() - self.lo()
    }

    #[inline(always)]
    pub fn is_fixed(&self) -> bool {
        self.span() == 0
    }

    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        self.span() < WORD
    }

    /// The values of a narrow domain that are missing from what it is `now`, as bits from its least value on.
    #[inline(always)]
    pub fn lost_bits(&self, now: &Self) -> u64 {
        self.bits & !(now.bits << (now.lo() - self.lo()))
    }

    /// Ranges that hold all the values of a wide domain that are missing from what it is `now`.
    pub fn shrunk_within(&self, now: &Self) -> [RangeInclusive<i64>; 3] {
        let may_have_new_holes = now.is_narrow() || now.bits != self.bits;
        let middle_end = if may_have_new_holes { now.hi() } else { now.lo() - 1 };
        [self.lo()..=now.lo() - 1, now.lo()..=middle_end, now.hi() + 1..=self.hi()]
    }
}

/// The bits `0..=last`, as far as a word has them.
#[inline(always)]
pub fn up_to(last: i64) -> u64 {
    if last < 0 { 0 } else { u64::MAX >> (WORD - 1 - last).max(0) }
}

/// Moves `bits` up by any distance, or down if that is negative.
#[inline(always)]
pub fn shifted(bits: u64, distance: i64) -> u64 {
    match distance {
        0..WORD => bits << distance,
        -63..0 => bits >> -distance,
        _ => 0,
    }
}

/// The values `from + bit`, in ascending order.
#[inline(always)]
pub fn ones(from: i64, mut bits: u64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(from + i64::from(bit))
    })
}

/// The starts of the words that cover `lo..=hi`.
#[inline(always)]
pub fn windows(lo: i64, hi: i64) -> impl Iterator<Item = i64> + Clone {
    (0..(hi - lo + WORD) / WORD).map(move |word| lo + word * WORD)
}
