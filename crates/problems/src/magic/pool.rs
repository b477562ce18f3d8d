//! The numbers that are still to be placed, and which of them can go in a line.

use backtrail_engine::bits::{BitSet, Values};

/// A multiset of numbers. A *value* is a number's rank among the distinct ones.
pub(super) trait NumberPool: Clone + Send + Sync {
    type Set: BitSet;
    /// Whether turning every number into its opposite in rank maps magic squares to magic squares.
    const IS_SYMMETRIC: bool;

    fn number(&self, value: usize) -> i64;
    /// What a value adds to a line. It rises with the number, and in step with it.
    fn amount(&self, value: usize) -> i64;
    fn take(&mut self, value: usize);
    fn put_back(&mut self, value: usize);
    /// Values that may start a line whose `open` cells must add up to `sum`. Exact if `open` is 1.
    fn fitting(&self, open: u8, sum: i64) -> Self::Set;
}

/// At most 64 numbers in arithmetic progression, where sums become shifts.
#[derive(Clone, Debug)]
pub(super) struct Consecutive {
    first: i64,
    step: i64,
    free: u64,
    /// `free` with its bits reversed.
    mirrored: u64,
}

impl Consecutive {
    pub(super) fn new(numbers: &[i64]) -> Option<Self> {
        let (first, step) = (numbers[0], numbers.get(1)? - numbers[0]);
        let fits =
            numbers.len() <= 64 && step > 0 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
        let free = fits.then(|| u64::below(numbers.len()))?;
        Some(Self { first, step, free, mirrored: free.reverse_bits() })
    }
}

impl NumberPool for Consecutive {
    type Set = u64;
    const IS_SYMMETRIC: bool = true;

    fn number(&self, value: usize) -> i64 {
        self.first + self.step * value as i64
    }

    #[inline(always)]
    fn amount(&self, value: usize) -> i64 {
        value as i64
    }

    #[inline(always)]
    fn take(&mut self, value: usize) {
        self.free ^= 1 << value;
        self.mirrored ^= 1 << 63 >> value;
    }

    #[inline(always)]
    fn put_back(&mut self, value: usize) {
        self.take(value);
    }

    #[inline(always)]
    fn fitting(&self, open: u8, sum: i64) -> u64 {
        // A negative distance wraps to a huge one, which shifts everything out.
        let (up, down) = (
            |set: u64, by: i64| set.unbounded_shl(by as u32),
            |set: u64, by: i64| set.unbounded_shr(by as u32),
        );
        if open <= 2 {
            let partnered = (down(self.mirrored, 63 - sum) | up(self.mirrored, sum - 63))
                & !up(!sum as u64 & 1, sum >> 1);
            return self.free & if open == 1 { up(1, sum) } else { partnered };
        }
        let (mut low, mut high, mut least, mut most) = (self.free, self.mirrored, 0, 0);
        for _ in 1..open {
            least += i64::from(low.trailing_zeros());
            most += 63 - i64::from(high.trailing_zeros());
            (low, high) = (low & low.wrapping_sub(1), high & high.wrapping_sub(1));
        }
        self.free & up(!0, (sum - most).max(0)) & !up(!0, (sum - least + 1).max(0))
    }
}

/// Any numbers, at most 128 of them distinct.
#[derive(Clone, Debug)]
pub(super) struct AnyNumbers {
    distinct: Vec<i64>,
    left: Vec<u8>,
    free: u128,
}

impl AnyNumbers {
    pub(super) fn new(numbers: &[i64]) -> Self {
        let (distinct, left): (Vec<i64>, Vec<u8>) =
            numbers.chunk_by(|a, b| a == b).map(|equal| (equal[0], equal.len() as u8)).unzip();
        Self { free: u128::below(distinct.len()), distinct, left }
    }

    /// The sum of the first `count` numbers that are left, in the order of `values`.
    fn extreme(&self, values: impl Iterator<Item = usize>, count: u8) -> i64 {
        values
            .flat_map(|value| std::iter::repeat_n(self.distinct[value], self.left[value].into()))
            .take(count.into())
            .sum()
    }
}

impl NumberPool for AnyNumbers {
    type Set = u128;
    const IS_SYMMETRIC: bool = false;

    fn number(&self, value: usize) -> i64 {
        self.distinct[value]
    }

    fn amount(&self, value: usize) -> i64 {
        self.distinct[value]
    }

    fn take(&mut self, value: usize) {
        self.left[value] -= 1;
        self.free ^= u128::from(self.left[value] == 0) << value;
    }

    fn put_back(&mut self, value: usize) {
        self.left[value] += 1;
        self.free |= 1 << value;
    }

    fn fitting(&self, open: u8, sum: i64) -> u128 {
        let (least, most) =
            (self.extreme(self.free.members(), open - 1), self.extreme((0..self.left.len()).rev(), open - 1));
        let below = |bound: i64| u128::below(self.distinct.partition_point(|&number| number < bound));
        let in_range = self.free & below(sum - least + 1) & !below(sum - most);
        let has_partner = |&value: &usize| {
            self.distinct
                .binary_search(&(sum - self.distinct[value]))
                .is_ok_and(|partner| self.left[partner] > u8::from(partner == value))
        };
        if open == 2 { in_range.members().filter(has_partner).fold(0, BitSet::with) } else { in_range }
    }
}
