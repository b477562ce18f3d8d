//! Lists of half boards, each reduced to the diagonals that leave it.

use backtrail_engine::simd::prelude::*;

/// A set of diagonals: one word for each of the two directions.
pub(super) type Diagonals = [u32; 2];

/// Entries that conflict with anything, to fill the last vector of a list.
const PADDING: [u32; MAX_LANES] = [u32::MAX; MAX_LANES];

/// A list of [`Diagonals`], stored word by word. Its slices are longer than `len`, by at least a vector.
pub(super) struct List<'a> {
    pub words: [&'a mut [u32]; 2],
    pub len: usize,
}

/// The memory of a [`List`]. It only grows, so a warm thread does not allocate.
#[derive(Default)]
pub(super) struct Buffer {
    words: [Vec<u32>; 2],
    pub len: usize,
}

impl Buffer {
    /// Makes room for `more` entries, with the slack that whole-vector stores need.
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize) {
        let needed = self.len + more + 2 * MAX_LANES;
        if self.words[0].len() < needed {
            self.grow(needed);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        for words in &mut self.words {
            words.resize(needed + needed / 16, 0);
        }
    }

    #[inline(always)]
    pub(super) fn list(&mut self) -> List<'_> {
        let [first, second] = &mut self.words;
        List { words: [first, second], len: self.len }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        View { words: [&self.words[0], &self.words[1]], len: self.len }
    }
}

/// A [`List`] to read.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub words: [&'a [u32]; 2],
    pub len: usize,
}

impl<'a> List<'a> {
    #[inline(always)]
    pub(super) fn view(&self) -> View<'_> {
        View { words: [self.words[0], self.words[1]], len: self.len }
    }

    /// How many more entries fit.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.words[0].len().saturating_sub(self.len + 2 * MAX_LANES)
    }

    /// The same memory as an empty list, for a while.
    #[inline(always)]
    pub(super) fn borrow_empty(&mut self) -> List<'_> {
        let [first, second] = &mut self.words;
        List { words: [first, second], len: 0 }
    }

    /// Parts with the room after the last entry, which becomes an empty list.
    #[inline(always)]
    pub(super) fn split(self) -> (Self, Self) {
        let end = (self.len + MAX_LANES).next_multiple_of(MAX_LANES);
        let [first, second] = self.words;
        let (first, second) = (first.split_at_mut(end), second.split_at_mut(end));
        (Self { words: [first.0, second.0], len: self.len }, Self { words: [first.1, second.1], len: 0 })
    }

    /// Appends all of `lists`.
    pub(super) fn with_copies(mut self, lists: &[View<'_>]) -> Self {
        for list in lists {
            for (words, copied) in self.words.iter_mut().zip(list.words) {
                words[self.len..self.len + list.len].copy_from_slice(&copied[..list.len]);
            }
            self.len += list.len;
        }
        self
    }

    /// Appends the chosen lanes.
    #[inline(always)]
    pub(super) fn push<S: Lanes>(&mut self, simd: S, entries: [Vector<S>; 2], chosen: Mask<S>) {
        simd.pack(entries[0], chosen, self.words[0], self.len);
        simd.pack(entries[1], chosen, self.words[1], self.len);
        self.len += simd.count(chosen);
    }

    /// Fills the vector after the last entry with [`PADDING`].
    #[inline(always)]
    pub(super) fn pad(&mut self) {
        for words in &mut self.words {
            words[self.len..self.len + MAX_LANES].copy_from_slice(&PADDING);
        }
    }
}

impl View<'_> {
    #[inline(always)]
    pub(super) fn load<S: Lanes>(self, simd: S, at: usize) -> [Vector<S>; 2] {
        [simd.load(self.words[0], at), simd.load(self.words[1], at)]
    }

    /// The same halves, with the two directions exchanged.
    pub(super) fn turned(self) -> Self {
        Self { words: [self.words[1], self.words[0]], ..self }
    }

    /// The `len` entries from `start` on.
    #[inline(always)]
    pub(super) fn part(self, start: usize, len: usize) -> Self {
        Self { words: [&self.words[0][start..], &self.words[1][start..]], len }
    }
}

/// Runs `$body` with `$entries` bound to each vector of a [`View`], the last perhaps partly padding.
macro_rules! for_each_vector {
    ($simd:expr, $entries:pat in $view:expr => $body:block) => {{
        let view = $view;
        let end = view.len.next_multiple_of(S::LANES);
        let (first, second) = (&view.words[0][..end], &view.words[1][..end]);
        for vector in 0..end / S::LANES {
            let $entries = [$simd.load(first, vector * S::LANES), $simd.load(second, vector * S::LANES)];
            $body
        }
    }};
}
pub(super) use for_each_vector;
