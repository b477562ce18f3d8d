//! A learner that is asked, again and again, whether a solution is left under some assumptions.

use std::sync::Arc;

use super::deducer::Deducer;
use super::learner::{Learner, Settings};
use super::pace::Mood;
use crate::contract::Rules;
use crate::facts::{Facts, Literal};
use crate::run::{Standing, Stop, Ticker};

/// Assumptions come and go like a stack. Each must be made where a solution is known to be left.
pub(crate) struct Oracle<'a> {
    rules: Arc<dyn Rules + Send + 'a>,
    learner: Learner,
    /// For each atom, whether it is positive in the latest solution.
    witness: Vec<bool>,
    question: Question,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    /// The latest assumption has not been looked at.
    Assumed(Literal),
    /// Nothing has been.
    First,
    UnderWay,
}

impl<'a> Oracle<'a> {
    /// It keeps this many bytes of nogoods. `None` if the rules plainly have no solution.
    pub fn new(rules: Arc<dyn Rules + Send + 'a>, memory: usize) -> Option<Self> {
        let settings =
            Settings { first_mood: Mood::Restless, random: None, memory, checks_explanations: false };
        let learner = Learner::new(&*rules, &settings)?;
        Some(Self {
            witness: vec![false; learner.numbering().atoms()],
            rules,
            learner,
            question: Question::First,
        })
    }

    /// What follows from the rules with no guess. `None` if that is a dead end.
    pub fn givens(rules: &dyn Rules) -> Option<Facts> {
        let mut deducer = Deducer::new(rules)?;
        deducer.propagate(rules).ok()?;
        Some(deducer.facts)
    }

    /// What is known to follow from the assumptions, once [`decide`](Self::decide) has found a solution.
    #[inline]
    pub fn facts(&self) -> &Facts {
        self.learner.facts()
    }

    /// About the number of recent dead ends that an atom took part in.
    pub fn activity(&self, atom: usize) -> f32 {
        self.learner.activity(atom)
    }

    pub fn base_bytes(&self) -> usize {
        self.learner.base_bytes()
    }

    pub fn steps(&self) -> u64 {
        self.learner.steps()
    }

    pub fn assume(&mut self, literal: Literal) {
        self.learner.assume(&*self.rules, literal);
        self.question = Question::Assumed(literal);
    }

    pub fn retract(&mut self) {
        self.learner.retract();
    }

    /// Works for about this many `steps` on whether a solution is left. Only the `atoms` are searched, so no given
    /// nogood that is still open may join them to others, and the latest assumption must be among them.
    pub fn decide(
        &mut self,
        atoms: &[usize],
        steps: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop> {
        match std::mem::replace(&mut self.question, Question::UnderWay) {
            Question::Assumed(literal) if self.facts().is_true(!literal) => return Ok(Standing::Refuted),
            Question::Assumed(literal) if self.witness[literal.atom()] == literal.is_positive() => {
                self.learner.deduce_safely(&*self.rules);
                return Ok(Standing::Solved(()));
            }
            Question::Assumed(_) | Question::First => self.learner.confine_to(atoms),
            Question::UnderWay => {}
        }
        let standing = self.learner.search(&*self.rules, steps, ticker)?;
        self.learner.log.clear();
        if let Standing::Solved(()) = standing {
            let facts = self.learner.facts();
            atoms.iter().for_each(|&atom| self.witness[atom] = facts.is_true(Literal::of(atom, true)));
            self.learner.drop_guesses();
        }
        Ok(standing)
    }
}
