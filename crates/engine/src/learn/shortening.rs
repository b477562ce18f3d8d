//! Making a new nogood shorter, so that it applies more often and costs less to watch.

use std::collections::BinaryHeap;

use super::deducer::{Deducer, World};
use crate::facts::{Claim, Comparison, Literal, Origin};

/// How far back the causes of a member are followed, to show that it is not needed. A theory's explanations are dear.
const MAX_DEPTH: usize = 100;
const MAX_DEPTH_IN_A_THEORY: usize = 1;

/// Room to work in.
#[derive(Default)]
pub(super) struct Shortening {
    /// For each atom that has been looked at, whether it is a member or follows from members.
    is_covered: Vec<Option<bool>>,
    looked_at: Vec<Literal>,
    /// For each level, the earliest place of a member from it.
    earliest: Vec<u32>,
    causes: Vec<Literal>,
    members: Vec<Literal>,
    places: BinaryHeap<(u32, Literal)>,
    /// The members' claims, in order, each with its place; none unless there is a theory.
    claims: Vec<(Claim, u32)>,
    /// The place of the member that is being tried. Only the claims before it may stand in for its causes.
    horizon: u32,
}

/// The state in which a nogood was learned.
struct Context<'a, 'w> {
    world: &'a mut World<'w>,
    deducer: &'a mut Deducer,
    max_depth: usize,
}

impl Context<'_, '_> {
    #[inline]
    fn origin(&self, literal: Literal) -> Origin {
        self.deducer.facts.origin(literal)
    }
}

impl Shortening {
    /// Shortens a nogood that holds. Its members are in order, the latest first, and stay so.
    pub fn shorten(&mut self, world: &mut World<'_>, deducer: &mut Deducer, nogood: &mut Vec<Literal>) {
        let has_theory = matches!(world, World::Theory(_));
        if has_theory {
            self.drop_weaker_claims(deducer, nogood);
        }
        self.is_covered.resize(deducer.facts.atoms(), None);
        self.earliest.resize(self.earliest.len().max(deducer.facts.level() as usize + 1), u32::MAX);
        let context = &mut Context {
            world,
            deducer,
            max_depth: if has_theory { MAX_DEPTH_IN_A_THEORY } else { MAX_DEPTH },
        };
        for &member in &*nogood {
            self.is_covered[member.atom()] = Some(true);
            self.looked_at.push(member);
            self.earliest[context.origin(member).level as usize] = context.origin(member).place;
        }
        let mut members = std::mem::take(&mut self.members);
        for &member in nogood.iter().rev() {
            self.horizon = context.origin(member).place;
            members.extend((!self.has_covered_causes(context, member, 0)).then_some(member));
        }
        members.reverse();
        std::mem::swap(nogood, &mut members);
        if !has_theory {
            self.merge_levels(context, nogood);
        }
        members.drain(..).for_each(|member| self.earliest[context.origin(member).level as usize] = u32::MAX);
        self.looked_at.drain(..).for_each(|literal| self.is_covered[literal.atom()] = None);
        self.members = members;
    }

    /// Drops each member whose claim follows from that of another.
    fn drop_weaker_claims(&mut self, Deducer { facts, glossary, .. }: &Deducer, nogood: &mut Vec<Literal>) {
        self.claims.clear();
        self.claims.extend(nogood.iter().map(|&member| (glossary.claim(member), facts.origin(member).place)));
        self.claims.sort_unstable();
        let pivot = nogood[0];
        nogood.retain(|&member| member == pivot || !self.has_stronger(glossary.claim(member), u32::MAX));
        self.claims.clear();
        self.claims.extend(nogood.iter().map(|&member| (glossary.claim(member), facts.origin(member).place)));
        self.claims.sort_unstable();
    }

    /// Whether a claim follows from another member's, from before the `horizon`.
    fn has_stronger(&self, claim: Claim, horizon: u32) -> bool {
        let start = self.claims.partition_point(|(own, _)| own.subject < claim.subject);
        // Those that deny a value come last, and imply no other.
        let mut others = self.claims[start..]
            .iter()
            .take_while(|(own, _)| own.subject == claim.subject && own.comparison != Comparison::IsNot);
        others.any(|&(own, place)| place < horizon && own != claim && own.implies(claim))
    }

    /// Whether a literal holds from the start, is a member, or follows from members.
    #[inline]
    fn is_covered(&mut self, context: &mut Context<'_, '_>, literal: Literal, depth: usize) -> bool {
        self.is_covered[literal.atom()].unwrap_or_else(|| {
            let is_covered = context.origin(literal).level == 0
                || !self.claims.is_empty()
                    && self.has_stronger(context.deducer.glossary.claim(literal), self.horizon)
                || self.has_covered_causes(context, literal, depth + 1);
            self.is_covered[literal.atom()] = Some(is_covered);
            self.looked_at.push(literal);
            is_covered
        })
    }

    fn has_covered_causes(&mut self, context: &mut Context<'_, '_>, literal: Literal, depth: usize) -> bool {
        let origin = context.origin(literal);
        // A literal has a cause on its own level, so it cannot follow from members that all came after it.
        if origin.place <= self.earliest[origin.level as usize] || depth >= context.max_depth {
            return false;
        }
        let start = self.causes.len();
        context.deducer.list_causes(context.world, literal, origin.reason, &mut self.causes);
        self.is_covered.resize(context.deducer.facts.atoms(), None);
        let are_covered =
            (start..self.causes.len()).all(|place| self.is_covered(context, self.causes[place], depth));
        self.causes.truncate(start);
        are_covered
    }

    /// Replaces the members of each level by one literal, where that can be done.
    fn merge_levels(&mut self, context: &mut Context<'_, '_>, nogood: &mut Vec<Literal>) {
        let mut start = 0;
        while let Some(&first) = nogood.get(start) {
            let level = context.origin(first).level;
            let end = start
                + nogood[start..].iter().take_while(|&&member| context.origin(member).level == level).count();
            start = match self.common_cause(context, &nogood[start..end]) {
                Some(cause) => {
                    nogood[start] = cause;
                    nogood.drain(start + 1..end);
                    start + 1
                }
                None => end,
            };
        }
    }

    /// One literal from which the members of one level all follow, with the help of those of earlier levels.
    fn common_cause(&mut self, context: &mut Context<'_, '_>, group: &[Literal]) -> Option<Literal> {
        self.places.clear();
        self.places.extend(group.iter().map(|&member| (context.origin(member).place, member)));
        loop {
            let (place, latest) = self.places.pop()?;
            while self.places.peek() == Some(&(place, latest)) {
                self.places.pop();
            }
            if self.places.is_empty() {
                return Some(latest);
            }
            let origin = context.origin(latest);
            self.causes.clear();
            context.deducer.list_causes(context.world, latest, origin.reason, &mut self.causes);
            for place in 0..self.causes.len() {
                let cause = self.causes[place];
                if context.origin(cause).level == origin.level {
                    self.places.push((context.origin(cause).place, cause));
                } else if !self.is_covered(context, cause, 0) {
                    return None;
                }
            }
        }
    }
}
