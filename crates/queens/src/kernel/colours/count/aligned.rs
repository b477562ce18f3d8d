//! Memory for vectors.

use std::ops::{Deref, DerefMut};

pub(super) const CACHE_LINE: usize = 64;

/// Numbers that start at a cache line, so that no vector of them straddles two. The system provides each page only when
/// it is first written.
#[derive(Default)]
pub(super) struct Aligned<T> {
    numbers: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub(super) fn zeros(len: usize) -> Self {
        let mut numbers = vec![T::default(); len + CACHE_LINE];
        let start = numbers.as_ptr().align_offset(CACHE_LINE);
        numbers.truncate(start + len);
        Self { numbers, start }
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.numbers[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.numbers[self.start..]
    }
}
