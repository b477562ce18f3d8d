//! Gathering sets in groups, and ranking the groups.
//!
//! The sets of a group have the same central lines, and differ only in the lines by the edges. A piece takes its
//! rows by whole groups, because the kernel can then fill the central rows once for many sets.

use std::cmp::{Ordering, Reverse};

use backtrail_engine::bits::{BitSet, Values};

use super::piece::off_centre;

/// The sets of a group differ in this many lines at most. So the largest group has 6 choose 3, or 20.
const EDGE_LINES: usize = 6;

/// Sets of one size that agree in their central lines.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub sets: Vec<u16>,
    /// `None` if no symmetry is used on these lines.
    pub rank: Option<Rank>,
    /// The number of groups that it stands for.
    pub weight: u64,
    /// How its centre compares with that of its image.
    pub against_image: Ordering,
}

/// An order in which a group is level with its images under the symmetries.
///
/// Rows get the low ranks. Large groups share most work, so those come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    size: Reverse<usize>,
    centre: u16,
}

/// The rows or the columns of one parity that still need a queen.
///
/// Inside this type a set is written as a *word*, whose bits are the lines from the edges to the centre.
pub(super) struct OpenLines {
    /// The index of each bit's line.
    lines: Vec<usize>,
    /// How many of those are by the edges.
    edge_lines: usize,
    /// For each number of ones, the words in ascending order.
    words: Vec<Vec<u16>>,
    /// The twin plan ranks centres the other way round.
    is_twin: bool,
}

impl OpenLines {
    pub(super) fn new(size: usize, parity: usize, open: u16, is_twin: bool) -> Self {
        let mut lines: Vec<usize> = open.members().collect();
        lines.sort_by_key(|&index| Reverse(off_centre(size, parity, index)));
        let mut words = vec![Vec::new(); lines.len() + 1];
        for word in 0..=u16::below(lines.len()) {
            words[word.size()].push(word);
        }
        // An even number, so that a line and its mirror image are on the same side of the cut.
        let edge_lines = EDGE_LINES.min(lines.len() / 2 * 2);
        Self { lines, edge_lines, words, is_twin }
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    /// All the groups whose sets have `ones` lines.
    pub(super) fn unranked(&self, ones: usize) -> Vec<Group> {
        self.runs(ones).map(|words| Group { rank: None, ..self.group(words, words[0]) }).collect()
    }

    /// The same in order of rank, with each group level with its complement.
    pub(super) fn ranked(&self, ones: usize) -> Vec<Group> {
        let complement = |word: u16| word ^ u16::below(self.len());
        let mut groups: Vec<Group> =
            self.runs(ones).map(|words| self.group(words, complement(words[0]))).collect();
        groups.sort_by_key(|group| group.rank);
        groups
    }

    /// One group from each pair of mirror images, in order of rank. The lines must be symmetric.
    pub(super) fn ranked_up_to_mirroring(&self, ones: usize) -> Vec<Group> {
        let mut groups = Vec::new();
        for words in self.runs(ones) {
            let group = self.group(words, self.mirrored(words[0]));
            if group.against_image != Ordering::Greater {
                groups.push(Group { weight: images(group.against_image), ..group });
            }
        }
        groups.sort_by_key(|group| group.rank);
        groups
    }

    /// The words of each group.
    fn runs(&self, ones: usize) -> impl Iterator<Item = &[u16]> {
        self.words[ones].chunk_by(|&a, &b| self.centre(a) == self.centre(b))
    }

    /// A group that is level with the one that has the word `image`.
    fn group(&self, words: &[u16], image: u16) -> Group {
        let (own, image) = (self.centre(words[0]), self.centre(image));
        let centre = if self.is_twin { !own.min(image) } else { own.min(image) };
        let rank = Rank { size: Reverse(words.len()), centre };
        let set = |word: &u16| word.members().map(|bit| self.lines[bit]).fold(0, u16::with);
        Group {
            sets: words.iter().map(set).collect(),
            rank: Some(rank),
            weight: 1,
            against_image: own.cmp(&image),
        }
    }

    fn centre(&self, word: u16) -> u16 {
        word >> self.edge_lines
    }

    /// Lines that mirror each other have neighbouring bits. A line in the very centre has the last bit, and stays.
    fn mirrored(&self, word: u16) -> u16 {
        word.members().map(|bit| (bit ^ 1).min(self.len() - 1)).fold(0, u16::with)
    }
}

/// How many a thing stands for, if it compares so with its image and only the lesser is counted.
pub(super) fn images(order: Ordering) -> u64 {
    match order {
        Ordering::Less => 2,
        Ordering::Equal => 1,
        Ordering::Greater => 0,
    }
}
