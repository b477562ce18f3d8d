//! Drawing every conclusion from the facts, and tracing each back to its causes.

use super::nogoods::{Nogoods, Worth};
use crate::contract::{Progress, Rules, Theory};
use crate::facts::{Causes, Claim, Clash, Fact, Facts, Glossary, Literal, Numbering, Reason, Report};

/// What a learner learns about.
pub(super) enum World<'a> {
    Rules(&'a dyn Rules),
    Theory(&'a mut dyn Theory),
}

/// The facts, with the three things that add to them: nogoods, "one value an aspect", and the problem's rules or theory.
pub(super) struct Deducer {
    pub facts: Facts,
    pub nogoods: Nogoods,
    /// Empty unless there is a theory.
    pub glossary: Glossary,
    /// The work so far, in steps of about the same length.
    pub steps: u64,
    /// The part of the trail whose conclusions have been drawn.
    handled: usize,
    /// The part that a theory has heard.
    heard: usize,
    /// Room to work in.
    claims: Vec<Claim>,
    /// Two values that each aspect watches. While it has them both, nothing is forced.
    watched_values: Vec<[Literal; 2]>,
}

impl Deducer {
    pub fn blank(numbering: Numbering, glossary: Glossary) -> Self {
        Self {
            nogoods: Nogoods::new(numbering.atoms()),
            watched_values: Vec::with_capacity(numbering.aspects()),
            facts: Facts::new(numbering),
            glossary,
            steps: 0,
            handled: 0,
            heard: 0,
            claims: Vec::new(),
        }
    }

    /// Holds what the rules give. Nothing is drawn from it yet. `None` if they plainly have no solution.
    pub fn new(rules: &dyn Rules) -> Option<Self> {
        let mut deducer = Self::blank(Numbering::new(&rules.sizes()), Glossary::default());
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

    /// Adds what the nogoods say, and then some of what the theory does. Returns whether nothing more follows.
    pub fn consult(&mut self, theory: &mut dyn Theory) -> Result<bool, Clash> {
        let Self { facts, nogoods, glossary, steps, handled, heard, .. } = self;
        // Once the theory has heard all the facts, it cannot report the opposite of one unawares.
        while let Some(&news) = facts.trail.get(*handled).or(facts.trail.get(*heard)) {
            if *handled < facts.trail.len() {
                *handled += 1;
                *steps += 2 + nogoods.propagate(news, facts);
            } else {
                *heard += 1;
                if facts.origin(news).reason != Reason::Theory {
                    theory.hear(glossary.claim(news), &mut Report { facts, glossary });
                }
            }
            facts.clash.map_or(Ok(()), Err)?;
        }
        let progress = theory.propagate(&mut Report { facts, glossary });
        let failure = Clash { literal: Literal::default(), reason: Reason::Failure, place: 0 };
        match facts.clash.or((progress == Progress::Failed).then_some(failure)) {
            Some(clash) => Err(clash),
            None => Ok(progress == Progress::Settled && *handled == facts.trail.len()),
        }
    }

    /// Forgets the order of the facts that hold before any guess, once all their conclusions are drawn.
    pub fn clear_trail(&mut self) {
        self.facts.trail.clear();
        (self.handled, self.heard) = (0, 0);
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
        let end = self.facts.end_of(level);
        self.facts.go_back_to(level);
        (self.handled, self.heard) = (self.handled.min(end), self.heard.min(end));
    }

    /// Appends the literals from which `literal` followed for this `reason`. That may make new atoms.
    #[inline]
    pub fn list_causes(
        &mut self,
        world: &mut World<'_>,
        literal: Literal,
        reason: Reason,
        list: &mut Vec<Literal>,
    ) {
        let facts = &self.facts;
        match (reason, world) {
            (Reason::Literal(cause) | Reason::Pair(cause), _) => list.push(cause),
            // The member that a nogood denies is its first.
            (Reason::Nogood(address), _) => list.extend(&self.nogoods.members(address)[1..]),
            (Reason::LastValue, _) => {
                let choices = facts.numbering.choices(facts.numbering.aspect(literal));
                list.extend(choices.filter(|&choice| choice != literal).map(|choice| !choice));
            }
            (Reason::Rules { note, is_denial }, World::Rules(rules)) => {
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
            (Reason::Theory, World::Theory(theory)) => {
                self.ask(*theory, Some(self.glossary.claim(literal)), list)
            }
            (Reason::Failure, World::Theory(theory)) => self.ask(*theory, None, list),
            _ => {}
        }
    }

    fn ask(&mut self, theory: &mut dyn Theory, claim: Option<Claim>, list: &mut Vec<Literal>) {
        theory.explain(claim, &mut self.claims);
        self.steps += 6 * self.claims.len() as u64;
        let literal = |cause| self.glossary.true_literal(cause, &mut self.facts, || theory.moment(cause));
        list.extend(self.claims.drain(..).map(literal));
    }
}
