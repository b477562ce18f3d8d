//! Telling instances apart.

use super::Random;

/// A hash that is the same on every machine and in every version, since stored files hold it.
/// It guards against mistakes, not against forgery.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest(Random);

impl Digest {
    /// Adds a word.
    #[must_use]
    #[inline]
    pub fn with(self, word: u64) -> Self {
        Self(self.0.fork(word))
    }

    /// Adds a list, and where it ends.
    #[must_use]
    pub fn with_all(self, words: impl IntoIterator<Item = u64>) -> Self {
        let (digest, len) =
            words.into_iter().fold((self, 0), |(digest, len), word| (digest.with(word), len + 1));
        digest.with(len)
    }

    /// Adds a text, and where it ends.
    #[must_use]
    pub fn with_text(self, text: &str) -> Self {
        self.with_all(text.bytes().map(u64::from))
    }

    /// Whether nothing has been added to it.
    pub fn is_blank(self) -> bool {
        self.finish() == Self::default().finish()
    }

    /// The hash of all that was added.
    pub fn finish(mut self) -> u64 {
        self.0.next()
    }
}
