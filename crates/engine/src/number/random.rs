//! Repeatable random numbers.

/// SplitMix64. It is cheap enough to seed at every node, and no dependency update can change its output.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random(u64);

impl Random {
    /// The stream of this `seed`.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An unrelated stream for each `label`.
    #[inline]
    pub fn fork(mut self, label: u64) -> Self {
        Self(Self(self.next() ^ label).next())
    }

    /// The next 64 bits.
    #[expect(clippy::should_implement_trait, reason = "the stream has no end, so an `Option` would be noise")]
    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A number in `0..end`; 0 if `end` is 0.
    #[inline]
    pub fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.next()) * end as u128) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A fixed random order of `0..len` that takes no memory. Stored files depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    len: u64,
    /// Half the bits of a power of four that is at least `len`.
    half_bits: u32,
}

impl Shuffle {
    /// The one order that `0..len` has.
    pub fn new(len: u64) -> Self {
        Self { len, half_bits: len.next_power_of_two().ilog2().div_ceil(2) }
    }

    /// A Feistel network permutes the power of four; a number that lands too high goes through it again.
    pub fn at(self, place: u64) -> u64 {
        let mask = (1 << self.half_bits) - 1;
        let mut number = place;
        loop {
            let (mut high, mut low) = (number >> self.half_bits, number & mask);
            for round in 0..4 {
                (high, low) = (low, high ^ Random(low << 2 | round).next() & mask);
            }
            number = high << self.half_bits | low;
            if number < self.len {
                return number;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_meets_every_number_once() {
        for len in (0..70).chain([1000, 4096, 4097]) {
            let mut numbers: Vec<u64> = (0..len).map(|place| Shuffle::new(len).at(place)).collect();
            assert!(len < 10 || !numbers.is_sorted());
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..len));
        }
    }
}
