//! A list of nogoods, each with what happened to it.

use crate::facts::Literal;

/// What happened to a nogood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// One learner has it now.
    Learned,
    /// It was learned, and is good enough for the other learners to have.
    Shared,
    /// No learner holds it any more.
    Forgotten,
}

#[derive(Default)]
pub(super) struct Log {
    /// Each fate, and the number of its members.
    entries: Vec<(Fate, usize)>,
    members: Vec<Literal>,
}

impl Log {
    pub fn push(&mut self, fate: Fate, members: &[Literal]) {
        self.entries.push((fate, members.len()));
        self.members.extend(members);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Fate, &[Literal])> {
        self.entries
            .iter()
            .scan(&self.members[..], |rest, &(fate, length)| Some((fate, rest.split_off(..length)?)))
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
