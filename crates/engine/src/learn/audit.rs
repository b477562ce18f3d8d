//! The costly check that explanations are enough.

use super::deducer::{Deducer, World};
use crate::contract::Rules;
use crate::facts::{Literal, Reason};

/// A second deducer, which learns nothing, on which each deduction is tried again from its causes alone.
pub(super) struct Audit {
    fresh: Deducer,
    causes: Vec<Literal>,
}

impl Audit {
    /// `None` if the rules fail before any guess, which leaves nothing to explain.
    pub fn new(rules: &dyn Rules) -> Option<Self> {
        let mut fresh = Deducer::new(rules)?;
        fresh.propagate(rules).ok()?;
        Some(Self { fresh, causes: Vec::new() })
    }

    /// Checks the deductions of the latest level, and its dead end if it has one.
    pub fn check_level(&mut self, rules: &dyn Rules, deducer: &mut Deducer) {
        let facts = &deducer.facts;
        let start = facts.level().checked_sub(1).map_or(0, |level| facts.end_of(level));
        let deductions = facts.trail[start..].iter().map(|&literal| (literal, facts.origin(literal).reason));
        for (literal, reason) in
            Vec::from_iter(deductions.chain(facts.clash.map(|clash| (clash.literal, clash.reason))))
        {
            // A nogood is its own explanation, and the fresh deducer lacks those that were learned.
            if !matches!(reason, Reason::None | Reason::Nogood(_) | Reason::Pair(_)) {
                self.causes.clear();
                deducer.list_causes(&mut World::Rules(rules), literal, reason, &mut self.causes);
                let fact = |&literal: &Literal| deducer.facts.numbering.fact(literal);
                assert!(
                    self.follows(rules, literal),
                    "the rules do not deduce {:?} from the causes that they gave: {:?}; name every cause in `explain`. \
                     (Of two values, \"is not 0\" is shown as \"is 1\".)",
                    fact(&literal),
                    self.causes.iter().map(fact).collect::<Vec<_>>()
                );
            }
        }
    }

    /// Whether the causes and the opposite of `literal` lead to a dead end.
    fn follows(&mut self, rules: &dyn Rules, literal: Literal) -> bool {
        let fresh = &mut self.fresh;
        let fails = self.causes.iter().copied().chain([!literal]).any(|assumed| {
            fresh.facts.guess(assumed);
            fresh.facts.clash.is_some() || fresh.propagate(rules).is_err()
        });
        fresh.go_back_to(0);
        fails
    }
}
