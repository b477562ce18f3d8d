//! Drawing every conclusion from the facts, and tracing each back to its causes.

use super::nogoods::{Nogoods, Worth};
use crate::contract::Rules;
use crate::facts::{Causes, Clash, Fact, Facts, Literal, Numbering, Reason};

/// The facts, with the three things that add to them: nogoods, "one value an aspect", and the problem's rules.
pub(super) struct Deducer {
    pub facts: Facts,
    pub nogoods: Nogoods,
    /// The work so far, in steps of about the same length.
    pub steps: u64,
    /// The part of the trail whose conclusions have been drawn.
    handled: usize,
    /// Two values that each aspect watches. While it has them both, nothing is forced.
    watched_values: Vec<[Literal; 2]>,
}

impl Deducer {
    /// Holds what the rules give. Nothing is drawn from it yet. `None` if they plainly have no solution.
    pub fn new(rules: &dyn Rules) -> Option<Self> {
        let numbering = Numbering::new(&rules.sizes());
        let (nogoods, watched_values) =
            (Nogoods::new(numbering.atoms()), Vec::with_capacity(numbering.aspects()));
        let mut deducer =
            Self { facts: Facts::new(numbering), nogoods, steps: 0, handled: 0, watched_values };
        for aspect in 0..deducer.facts.numbering.aspects() {
            let mut choices = deducer.facts.numbering.choices(aspect);
            let (first, second) = (choices.next()?, choices.next());
            if second.is_none() {
                deducer.facts.add(first, Reason::None);
            }
            deducer.watched_values.push([first, second.unwrap_or(first)]);
        }
        let (mut members, mut is_possible) = (Vec::new(), true);
        rules.nogoods(&mut |nogood| {
            members.clear();
            members.extend(nogood.iter().map(|&fact| deducer.facts.numbering.literal(fact)));
            members.sort_unstable();
            members.dedup();
            if !members.windows(2).any(|pair| pair[0] == !pair[1]) {
                is_possible &= deducer.forbid(&mut members, Worth::default());
            }
        });
        deducer.nogoods.seal();
        is_possible.then_some(deducer)
    }

    /// Adds a nogood while no guess is in force. Returns `false` if all of it holds.
    pub fn forbid(&mut self, members: &mut Vec<Literal>, worth: Worth) -> bool {
        self.steps += 5 * members.len() as u64;
        if members.iter().any(|&member| self.facts.is_true(!member)) {
            return true;
        }
        members.retain(|&member| !self.facts.is_true(member));
        match members[..] {
            [] => return false,
            [only] => self.facts.add(!only, Reason::None),
            _ => {
                self.nogoods.add(members, worth);
            }
        }
        true
    }

    /// Adds all that follows, up to the first dead end.
    pub fn propagate(&mut self, rules: &dyn Rules) -> Result<(), Clash> {
        while let Some(&news) = self.facts.trail.get(self.handled) {
            self.handled += 1;
            self.facts.news = news;
            let fact = self.facts.numbering.fact(news);
            match fact {
                Fact::Is(aspect, value) if self.facts.numbering.size(aspect) == 2 => {
                    rules.deduce(Fact::IsNot(aspect, 1 - value), &mut self.facts);
                }
                Fact::Is(aspect, _) => self.rule_out_the_others(aspect, news),
                Fact::IsNot(aspect, _) => self.lose_value(aspect, !news),
            }
            rules.deduce(fact, &mut self.facts);
            self.steps += 10 + self.nogoods.propagate(news, &mut self.facts);
            if let Some(clash) = self.facts.clash {
                return Err(clash);
            }
        }
        Ok(())
    }

    #[inline]
    fn rule_out_the_others(&mut self, aspect: usize, taken: Literal) {
        for other in self.facts.numbering.choices(aspect).filter(|&other| other != taken) {
            self.facts.add(!other, Reason::Literal(taken));
        }
    }

    #[inline]
    fn lose_value(&mut self, aspect: usize, lost: Literal) {
        let (facts, watched_values) = (&mut self.facts, &mut self.watched_values[aspect]);
        if !watched_values.contains(&lost) {
            return;
        }
        let kept = if watched_values[0] == lost { watched_values[1] } else { watched_values[0] };
        if facts.is_true(kept) {
            return;
        }
        match facts.numbering.choices(aspect).find(|&choice| choice != kept && !facts.is_true(!choice)) {
            Some(other) => *watched_values = [kept, other],
            None => facts.add(kept, Reason::LastValue),
        }
    }

    /// Takes back all but the first `level` guesses.
    pub fn go_back_to(&mut self, level: u32) {
        self.facts.go_back_to(level);
        self.handled = self.handled.min(self.facts.trail.len());
    }

    /// Appends the literals from which `literal` followed for this `reason`.
    #[inline]
    pub fn list_causes(&self, rules: &dyn Rules, literal: Literal, reason: Reason, list: &mut Vec<Literal>) {
        let facts = &self.facts;
        match reason {
            Reason::None => {}
            Reason::Literal(cause) | Reason::Pair(cause) => list.push(cause),
            // The member that a nogood denies is its first.
            Reason::Nogood(address) => list.extend(&self.nogoods.members(address)[1..]),
            Reason::LastValue => {
                let choices = facts.numbering.choices(facts.numbering.aspect(literal));
                list.extend(choices.filter(|&choice| choice != literal).map(|choice| !choice));
            }
            Reason::Rules { note, is_denial } => {
                let before = match facts.clash {
                    Some(clash) if !facts.is_true(literal) => clash.place,
                    _ => facts.origin(literal).place,
                };
                let fact = match facts.numbering.fact(literal) {
                    Fact::Is(aspect, value) if is_denial => Fact::IsNot(aspect, 1 - value),
                    fact => fact,
                };
                rules.explain(fact, note, &mut Causes { facts, before, list });
            }
        }
    }
}
