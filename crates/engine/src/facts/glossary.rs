//! Which literal stands for which claim.
//!
//! A claim gets an atom only when it is needed, so a wide range costs nothing. The atoms that the analysis of a dead end
//! makes are *passing*, and go when it is over. Those of its nogood are *listed*: they are set whenever their claims hold.

use hashbrown::HashMap;

use super::{Claim, Comparison, Facts, Literal, Moment, Origin, Reason};

#[derive(Default)]
pub(crate) struct Glossary {
    /// By the claim of the positive literal, which says "at least" or "is".
    atoms: HashMap<Claim, u32, foldhash::fast::FixedState>,
    /// For each atom, that claim, and whether it is listed.
    meanings: Vec<(Claim, bool)>,
    /// For each subject, its listed atoms for "at least" and for "is", in the order of their values.
    lists: Vec<[Vec<(i64, u32)>; 2]>,
    passing: Vec<Literal>,
    unused: Vec<u32>,
}

impl Glossary {
    pub fn new(subjects: usize) -> Self {
        Self { lists: vec![Default::default(); subjects], ..Self::default() }
    }

    /// The number of atoms that are in use.
    pub fn len(&self) -> usize {
        self.atoms.len()
    }

    #[inline]
    pub fn claim(&self, literal: Literal) -> Claim {
        let (claim, _) = self.meanings[literal.atom()];
        if literal.is_positive() { claim } else { !claim }
    }

    #[inline]
    pub fn is_listed(&self, atom: usize) -> bool {
        self.meanings[atom].1
    }

    /// A claim's literal, and whether it is new.
    #[inline]
    fn literal(&mut self, claim: Claim, facts: &mut Facts) -> (Literal, bool) {
        let is_positive = matches!(claim.comparison, Comparison::AtLeast | Comparison::Is);
        let (positive, mut is_new) = (if is_positive { claim } else { !claim }, false);
        let &mut atom = self.atoms.entry(positive).or_insert_with(|| {
            let atom = self.unused.pop().unwrap_or_else(|| facts.add_atom());
            self.meanings.resize(facts.atoms(), (positive, false));
            (self.meanings[atom as usize], is_new) = ((positive, false), true);
            atom
        });
        (Literal::of(atom as usize, is_positive), is_new)
    }

    /// The literal of a claim that holds. If it needs a passing atom, that is set as of the `moment` when it came to hold.
    #[inline]
    pub fn true_literal(
        &mut self,
        claim: Claim,
        facts: &mut Facts,
        moment: impl FnOnce() -> Moment,
    ) -> Literal {
        let (literal, is_new) = self.literal(claim, facts);
        if is_new {
            let Moment { level, place } = moment();
            facts.set(literal, Origin { reason: Reason::Theory, level, place });
            self.passing.push(literal);
        }
        literal
    }

    /// The literal of a claim that is neither true nor false yet. It is listed.
    pub fn open_literal(&mut self, claim: Claim, facts: &mut Facts) -> Literal {
        let (literal, is_new) = self.literal(claim, facts);
        if is_new {
            self.list(literal.atom());
        }
        literal
    }

    fn list_of(&mut self, claim: Claim) -> &mut Vec<(i64, u32)> {
        &mut self.lists[claim.subject as usize][usize::from(claim.comparison == Comparison::Is)]
    }

    fn list(&mut self, atom: usize) {
        self.meanings[atom].1 = true;
        let (claim, _) = self.meanings[atom];
        let list = self.list_of(claim);
        list.insert(list.partition_point(|&(value, _)| value < claim.value), (claim.value, atom as u32));
    }

    /// Ends an analysis: lists the passing atoms of its `nogood`, and drops the others.
    pub fn keep(&mut self, nogood: &[Literal], facts: &mut Facts) {
        for &member in nogood.iter().rev() {
            if !self.is_listed(member.atom()) {
                self.list(member.atom());
                facts.add_to_trail_late(member);
            }
        }
        while let Some(literal) = self.passing.pop() {
            if !self.is_listed(literal.atom()) {
                self.release(literal.atom(), facts);
            }
        }
    }

    fn release(&mut self, atom: usize, facts: &mut Facts) {
        self.atoms.remove(&self.meanings[atom].0);
        self.meanings[atom].1 = false;
        facts.unset(atom);
        self.unused.push(atom as u32);
    }

    /// Drops the atoms that are not needed. No guess may be in force, and no literal be waiting on the trail.
    pub fn retain(&mut self, is_needed: &[bool], facts: &mut Facts) {
        self.lists.iter_mut().flatten().for_each(|list| list.retain(|&(_, atom)| is_needed[atom as usize]));
        for (atom, &is_needed) in is_needed.iter().enumerate() {
            if !is_needed && self.is_listed(atom) {
                self.release(atom, facts);
            }
        }
    }
}

/// Where a theory says how its integers have changed, so that the listed claims about them are set.
pub struct Report<'a> {
    pub(crate) facts: &'a mut Facts,
    pub(crate) glossary: &'a Glossary,
}

impl Report<'_> {
    /// Starts the report of one change. All that follows until the next comes to hold at the moment that is returned.
    #[inline]
    pub fn begin_change(&mut self) -> Moment {
        self.facts.next_moment()
    }

    #[inline]
    fn set(&mut self, subject: u32, comparison: Comparison, (from, to): (i64, i64), is_true: bool) {
        let list = &self.glossary.lists[subject as usize][usize::from(comparison == Comparison::Is)];
        for &(_, atom) in list[list.partition_point(|&(value, _)| value < from)..]
            .iter()
            .take_while(|&&(value, _)| value <= to)
        {
            self.facts.add_at_latest_moment(Literal::of(atom as usize, is_true));
        }
    }

    /// The least and the greatest value of a subject were `old`, and are `new`.
    #[inline]
    pub fn ends(&mut self, subject: u32, old: (i64, i64), new: (i64, i64)) {
        if old.0 < new.0 {
            self.set(subject, Comparison::AtLeast, (old.0 + 1, new.0), true);
            self.set(subject, Comparison::Is, (old.0, new.0 - 1), false);
        }
        if new.1 < old.1 {
            self.set(subject, Comparison::AtLeast, (new.1 + 1, old.1), false);
            self.set(subject, Comparison::Is, (new.1 + 1, old.1), false);
        }
        if new.0 == new.1 {
            self.set(subject, Comparison::Is, new, true);
        }
    }

    /// A subject has lost a value between its ends.
    #[inline]
    pub fn hole(&mut self, subject: u32, value: i64) {
        self.set(subject, Comparison::Is, (value, value), false);
    }
}
