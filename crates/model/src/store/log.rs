//! Each change to a domain with its cause, for a search that learns. From it, the domains can be read as they stood.

use backtrail_engine::{Claim, Comparison, Moment};

use super::{Cell, Domain, Domains, WORD};

/// Stands for no entry, and comes before all others.
const ROOT: i32 = -1;

/// What made a change.
#[derive(Clone, Copy, Default)]
pub enum Author {
    /// A guess or a nogood.
    Claim(Claim),
    /// The reaction at this place in the network, to a change of this cell.
    Reaction(u32, Cell),
    Propagator(u32),
    /// The linear relaxation.
    #[default]
    Relaxation,
}

#[derive(Clone, Copy, Default)]
pub struct Cause {
    pub author: Author,
    /// What the author has noted for its explanation.
    pub note: [i64; 2],
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub cell: Cell,
    /// The cell's entry before this one.
    previous: i32,
    /// An earlier one of the cell, and how many back that is. The lengths are such that any is reached in few jumps.
    jump: (i32, u32),
    pub domain: Domain,
    /// The value that was removed, if that made a hole in a wide domain.
    pub hole: Option<u16>,
    pub cause: Cause,
    pub moment: Moment,
}

#[derive(Clone, Default)]
pub struct Log {
    pub(super) is_on: bool,
    pub entries: Vec<Entry>,
    /// That of the changes to come.
    pub cause: Cause,
    /// Notes that are too long for a cause.
    pub numbers: Vec<i64>,
    /// For each cell, its latest entry, and its domain before its first.
    latest: Vec<i32>,
    root: Vec<Domain>,
    /// For each level, the lengths that the entries and the numbers had.
    levels: Vec<(usize, usize)>,
}

impl Log {
    #[inline(never)]
    pub(super) fn add(&mut self, cell: Cell, domain: Domain) {
        let previous = std::mem::replace(&mut self.latest[cell.index()], self.entries.len() as i32);
        let jump_of = |entry: i32| self.entries.get(entry as usize).map_or((ROOT, 0), |entry| entry.jump);
        let (near, length) = jump_of(previous);
        let jump = if jump_of(near).1 == length { (jump_of(near).0, 2 * length + 1) } else { (previous, 1) };
        self.entries.push(Entry {
            cell,
            previous,
            jump,
            domain,
            hole: None,
            cause: self.cause,
            moment: Moment::default(),
        });
    }

    pub(super) fn descend(&mut self) {
        self.levels.push((self.entries.len(), self.numbers.len()));
    }

    pub(super) fn ascend(&mut self) {
        let (entries, numbers) = self.levels.pop().expect("a level is open");
        self.entries
            .drain(entries..)
            .rev()
            .for_each(|entry| self.latest[entry.cell.index()] = entry.previous);
        self.numbers.truncate(numbers);
    }

    /// Makes all changes part of the root. No level may be open.
    pub fn settle(&mut self) {
        for Entry { cell, domain, .. } in self.entries.drain(..) {
            (self.root[cell.index()], self.latest[cell.index()]) = (domain, ROOT);
        }
        self.numbers.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.numbers[..])
    }

    #[inline]
    pub fn root(&self, cell: Cell) -> Domain {
        self.root[cell.index()]
    }

    #[inline]
    fn domain_of(&self, cell: Cell, entry: i32) -> Domain {
        self.entries.get(entry as usize).map_or(self.root(cell), |entry| entry.domain)
    }

    /// The domain that an entry has replaced.
    #[inline]
    pub fn replaced_by(&self, entry: &Entry) -> Domain {
        self.domain_of(entry.cell, entry.previous)
    }

    /// A cell's domain after the first `time` entries.
    #[inline]
    pub fn domain_at(&self, cell: Cell, time: usize) -> Domain {
        let latest = self.latest[cell.index()];
        if latest < time as i32 {
            return self.domain_of(cell, latest);
        }
        self.replaced_by(&self.entries[self.earliest(cell, |entry| entry >= time)])
    }

    /// The earliest entry of a cell that `is_late`. Its latest must be, and all that follow one that is.
    #[inline]
    fn earliest(&self, cell: Cell, is_late: impl Fn(usize) -> bool) -> usize {
        let mut entry = self.latest[cell.index()] as usize;
        let late = |entry: i32| usize::try_from(entry).ok().filter(|&entry| is_late(entry));
        while let Some(previous) = late(self.entries[entry].previous) {
            entry = late(self.entries[entry].jump.0).unwrap_or(previous);
        }
        entry
    }

    /// A cell's entries, latest first.
    #[inline]
    fn history(&self, cell: Cell) -> impl Iterator<Item = usize> {
        let listed = |entry: i32| usize::try_from(entry).ok();
        std::iter::successors(listed(self.latest[cell.index()]), move |&entry| {
            listed(self.entries[entry].previous)
        })
    }

    /// The entry that made a hole in a wide domain, unless it is part of the root.
    fn making_of_hole(&self, cell: Cell, value: i64) -> Option<usize> {
        self.history(cell).find(|&entry| self.entries[entry].hole == Some(value as u16))
    }
}

/// Whether a domain has a value, but for the holes of a wide one.
#[inline]
fn may_have(domain: Domain, value: i64) -> bool {
    let place = value - domain.lo();
    (0..=domain.span()).contains(&place) && (domain.span() >= WORD || domain.bits >> place & 1 == 1)
}

impl Domains {
    /// Logs the changes from now on. No level may be open.
    pub fn start_log(&mut self) {
        let root = Vec::from_iter(self.records.iter().map(|record| record.domain));
        self.log = Log { is_on: true, latest: vec![ROOT; root.len()], root, ..Log::default() };
    }

    /// Keeps two numbers with the changes to come, for their explanation.
    #[inline(always)]
    pub fn note(&mut self, first: i64, second: i64) {
        self.log.cause.note = [first, second];
    }

    /// Keeps many numbers so, if there is a log.
    pub fn note_all(&mut self, numbers: impl Iterator<Item = i64>) {
        if self.log.is_on {
            let start = self.log.numbers.len();
            self.log.numbers.extend(numbers);
            self.note(start as i64, self.log.numbers.len() as i64);
        }
    }

    /// Whether a cell had a value after the first `time` entries, when this was its `domain`.
    #[inline]
    pub fn had(&self, cell: Cell, domain: Domain, value: i64, time: usize) -> bool {
        may_have(domain, value)
            && (domain.is_narrow()
                || !self.has_made_hole(cell, value)
                || self.log.making_of_hole(cell, value).is_some_and(|entry| entry >= time))
    }

    /// The entry since which a claim holds. It must hold, but not in the root.
    #[inline]
    pub fn first_entry(&self, claim: Claim) -> usize {
        let (cell, value, log) = (Cell(claim.subject), claim.value, &self.log);
        if claim.comparison == Comparison::IsNot && self.has_made_hole(cell, value) {
            return log.making_of_hole(cell, value).expect("the hole is no part of the root");
        }
        log.earliest(cell, |entry| {
            let domain = log.entries[entry].domain;
            match claim.comparison {
                Comparison::IsNot => !may_have(domain, value),
                _ => claim.allows(domain.lo()) && claim.allows(domain.hi()),
            }
        })
    }
}
