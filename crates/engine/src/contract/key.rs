//! The name under which a count is remembered.

/// What is left of a problem, as a list of numbers. See [`Problem::cache_key`](super::Problem::cache_key).
///
/// Keys are compared in full. Small numbers take less room than large ones.
#[derive(Debug, Default)]
pub struct Key {
    pub(crate) bytes: Vec<u8>,
    /// Whether the problem has said that it has no keys.
    pub(crate) is_declined: bool,
}

impl Key {
    /// Adds a number to the end.
    #[inline]
    pub fn push(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// Adds a list, so that its end can be told. Numbers that follow each other take no room.
    pub(crate) fn push_list(&mut self, numbers: &[usize]) {
        let mut last = 0;
        for run in numbers.chunk_by(|&a, &b| a.wrapping_add(1) == b) {
            self.push(run.len() as u64);
            self.push(run[0].wrapping_sub(last) as u64);
            last = run[run.len() - 1];
        }
        self.push(0);
    }
}
