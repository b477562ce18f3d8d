//! Making a new nogood shorter, so that it applies more often and costs less to watch.

use std::collections::BinaryHeap;

use super::deducer::Deducer;
use crate::contract::Rules;
use crate::facts::Literal;

/// How far back the causes of a member are followed, to show that it is not needed.
const MAX_DEPTH: usize = 100;

/// Room to work in.
#[derive(Default)]
pub(super) struct Shortening {
    /// For each atom that has been looked at, whether it is a member or follows from members.
    is_covered: Vec<Option<bool>>,
    looked_at: Vec<Literal>,
    /// For each level, the earliest place on the trail of a member from it.
    earliest: Vec<u32>,
    causes: Vec<Literal>,
    members: Vec<Literal>,
    places: BinaryHeap<u32>,
}

/// The state in which a nogood was learned.
#[derive(Clone, Copy)]
struct Context<'a> {
    rules: &'a dyn Rules,
    deducer: &'a Deducer,
}

impl Shortening {
    pub fn new(atoms: usize) -> Self {
        Self { is_covered: vec![None; atoms], earliest: vec![u32::MAX; atoms + 1], ..Self::default() }
    }

    /// Shortens a nogood that holds. Its members are in order, the latest first, and stay so.
    pub fn shorten(&mut self, rules: &dyn Rules, deducer: &Deducer, nogood: &mut Vec<Literal>) {
        let (context, level) = (Context { rules, deducer }, |literal| deducer.facts.origin(literal).level);
        for &member in &*nogood {
            self.is_covered[member.atom()] = Some(true);
            self.looked_at.push(member);
            self.earliest[level(member) as usize] = deducer.facts.origin(member).place;
        }
        let mut members = std::mem::take(&mut self.members);
        members.extend(nogood.iter().filter(|&&member| !self.has_covered_causes(context, member, 0)));
        nogood.clear();
        for group in members.chunk_by(|&a, &b| level(a) == level(b)) {
            match self.common_cause(context, group) {
                Some(cause) => nogood.push(cause),
                None => nogood.extend(group),
            }
        }
        members.drain(..).for_each(|member| self.earliest[level(member) as usize] = u32::MAX);
        self.looked_at.drain(..).for_each(|literal| self.is_covered[literal.atom()] = None);
        self.members = members;
    }

    /// Whether a literal holds from the start, is a member, or follows from members.
    #[inline]
    fn is_covered(&mut self, context: Context<'_>, literal: Literal, depth: usize) -> bool {
        self.is_covered[literal.atom()].unwrap_or_else(|| {
            let is_covered = context.deducer.facts.origin(literal).level == 0
                || self.has_covered_causes(context, literal, depth + 1);
            self.is_covered[literal.atom()] = Some(is_covered);
            self.looked_at.push(literal);
            is_covered
        })
    }

    fn has_covered_causes(&mut self, context: Context<'_>, literal: Literal, depth: usize) -> bool {
        let origin = context.deducer.facts.origin(literal);
        // A literal has a cause on its own level, so it cannot follow from members that all came after it.
        if origin.place <= self.earliest[origin.level as usize] || depth > MAX_DEPTH {
            return false;
        }
        let start = self.causes.len();
        context.deducer.list_causes(context.rules, literal, origin.reason, &mut self.causes);
        let are_covered =
            (start..self.causes.len()).all(|place| self.is_covered(context, self.causes[place], depth));
        self.causes.truncate(start);
        are_covered
    }

    /// One literal from which the members of one level all follow, with the help of those of earlier levels.
    fn common_cause(&mut self, context: Context<'_>, group: &[Literal]) -> Option<Literal> {
        let facts = &context.deducer.facts;
        self.places.clear();
        self.places.extend(group.iter().map(|&member| facts.origin(member).place));
        loop {
            let place = self.places.pop()?;
            while self.places.peek() == Some(&place) {
                self.places.pop();
            }
            let latest = facts.trail[place as usize];
            if self.places.is_empty() {
                return Some(latest);
            }
            let origin = facts.origin(latest);
            self.causes.clear();
            context.deducer.list_causes(context.rules, latest, origin.reason, &mut self.causes);
            for place in 0..self.causes.len() {
                let cause = self.causes[place];
                if facts.origin(cause).level == origin.level {
                    self.places.push(facts.origin(cause).place);
                } else if !self.is_covered(context, cause, 0) {
                    return None;
                }
            }
        }
    }
}
