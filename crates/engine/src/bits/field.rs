//! Small numbers that are packed into words.

/// A run of bits within one of several words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    /// The field with this `index`, where all are this many `bits` wide: a power of two up to 32.
    #[inline]
    pub fn nth(index: usize, bits: usize) -> Self {
        Self { word: index * bits / 64, shift: (index * bits % 64) as u32, mask: (1 << bits) - 1 }
    }

    /// Reads it.
    #[inline]
    pub fn get(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask
    }

    /// Reads it, and leaves 0.
    #[inline]
    pub fn take(self, words: &mut [u64]) -> u64 {
        let number = self.get(words);
        self.set(words, 0);
        number
    }

    /// The `number` must fit.
    #[inline]
    pub fn set(self, words: &mut [u64], number: u64) {
        words[self.word] = words[self.word] & !(self.mask << self.shift) | number << self.shift;
    }
}
