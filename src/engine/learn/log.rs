//! A list of nogoods, each with what happened to it.

use crate::engine::facts::Literal;

/// What happened to a nogood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Learned,
    /// It was learned, and is good enough for the other learners to have.
    Shared,
    /// No learner holds it any more.
    Forgotten,
}

#[derive(Default)]
pub(super) struct Log {
    /// Each entry, and the number of its members.
    entries: Vec<(Entry, usize)>,
    members: Vec<Literal>,
}

impl Log {
    pub fn push(&mut self, entry: Entry, members: &[Literal]) {
        self.entries.push((entry, members.len()));
        self.members.extend(members);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entry, &[Literal])> {
        self.entries
            .iter()
            .scan(&self.members[..], |rest, &(entry, length)| Some((entry, rest.split_off(..length)?)))
    }

    /// The number of members in all.
    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.members.clear();
    }
}
