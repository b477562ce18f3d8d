//! A learner for a [`Theory`], whose caller makes the guesses.

use super::deducer::{Deducer, World};
use super::forgetting::{LOW_GLUE, first_worth};
use super::learner::{Learner, Settings};
use super::log::Fate;
use super::pace::Mood;
use crate::contract::Theory;
use crate::facts::{Claim, Glossary, Literal, Numbering, Report};
use crate::run::Run;

/// About what an atom takes in all the tables, with their room to grow.
const BYTES_AN_ATOM: usize = 256;
/// Idle atoms are dropped when there are this many, or twice as many as were needed last time.
const FEW_ATOMS: usize = 20_000;

/// What has come of some deducing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deduced {
    /// Nothing more follows, so it is time for a guess.
    Settled,
    /// There is more to do.
    Unfinished,
    /// It has learned from a dead end, and has taken back some guesses.
    Learned,
    /// There is no solution.
    Refuted,
}

/// The nogoods and the activities of one thread. Each method must be given the same theory.
pub struct Reasoner {
    learner: Learner,
    /// The atoms that it has from the start, and keeps.
    first_atoms: usize,
    /// How many others it may have for its memory, and how many before it next drops the idle ones.
    most_atoms: usize,
    atoms_to_tidy: usize,
    /// Its best nogoods since this was last emptied, if they are wanted.
    pub lessons: Option<Vec<Vec<Claim>>>,
}

impl Reasoner {
    /// The learner with this `number`, for a theory of so many `subjects`. It suggests the `open` claims first.
    pub fn new(run: &Run, number: usize, subjects: usize, open: impl Iterator<Item = Claim>) -> Self {
        let mut deducer = Deducer::blank(Numbering::new(&[]), Glossary::new(subjects));
        open.for_each(|claim| _ = deducer.glossary.open_literal(claim, &mut deducer.facts));
        // The nogoods get half of the memory, and the atoms a quarter.
        let settings = Settings::of(run, number);
        let (first_atoms, most_atoms) = (deducer.facts.atoms(), settings.memory / 4 / BYTES_AN_ATOM);
        let mut learner = Learner::around(deducer, &Settings { memory: settings.memory / 2, ..settings });
        learner.grow();
        Self { learner, first_atoms, most_atoms, atoms_to_tidy: FEW_ATOMS.min(most_atoms), lessons: None }
    }

    /// The work so far, without the theory's own.
    pub fn steps(&self) -> u64 {
        self.learner.steps()
    }

    /// The number of guesses in force.
    pub fn level(&self) -> u32 {
        self.learner.facts().level()
    }

    /// Adds its dead ends and its depth since the last call to those of a run.
    pub fn book_stats(&mut self, run: &Run) {
        run.budget.add_stats(&std::mem::take(&mut self.learner.stats));
    }

    /// Draws some conclusions, and learns from a dead end if it meets one.
    pub fn deduce(&mut self, theory: &mut dyn Theory) -> Deduced {
        match self.learner.deducer.consult(theory) {
            Ok(false) => Deduced::Unfinished,
            Ok(true) if self.learner.deducer.glossary.len() > self.first_atoms + self.atoms_to_tidy => {
                if self.level() == 0 {
                    self.tidy()
                } else {
                    self.go_back_to(0, theory)
                }
                Deduced::Unfinished
            }
            Ok(true) => {
                if self.learner.forgetting.is_due() {
                    self.clear_out();
                }
                Deduced::Settled
            }
            Err(clash) if self.learner.learn(&mut World::Theory(theory), clash) => {
                let Learner { log, deducer, .. } = &mut self.learner;
                if let (Some(lessons), Some((Fate::Shared, members))) = (&mut self.lessons, log.iter().next())
                {
                    lessons.push(members.iter().map(|&member| deducer.glossary.claim(member)).collect());
                }
                log.clear();
                Deduced::Learned
            }
            Err(_) => Deduced::Refuted,
        }
    }

    fn clear_out(&mut self) {
        let Learner { forgetting, deducer, log, .. } = &mut self.learner;
        forgetting.clear_out(deducer, log);
        log.clear();
    }

    /// Drops the atoms that no nogood has, and more nogoods if that is not enough.
    fn tidy(&mut self) {
        let Learner { deducer, guesser, .. } = &mut self.learner;
        deducer.clear_trail();
        let Deducer { facts, nogoods, glossary, steps, .. } = deducer;
        nogoods.drop_spent(facts);
        let mut is_needed = vec![false; facts.atoms()];
        is_needed[..self.first_atoms].fill(true);
        nogoods
            .learned()
            .flat_map(|address| nogoods.members(address))
            .for_each(|member| is_needed[member.atom()] = true);
        glossary.retain(&is_needed, facts);
        guesser.activity.keep_only(&is_needed);
        *steps += 10 * is_needed.len() as u64;
        let kept = glossary.len() - self.first_atoms;
        self.atoms_to_tidy = (2 * kept).max(FEW_ATOMS).min(self.most_atoms).max(kept + kept / 4 + 64);
        if kept > self.most_atoms / 2 {
            self.learner.forgetting.make_room();
            self.clear_out();
        }
    }

    fn literal(&mut self, open: Claim) -> Literal {
        let Deducer { facts, glossary, .. } = &mut self.learner.deducer;
        let literal = glossary.open_literal(open, facts);
        self.learner.grow();
        literal
    }

    /// Guesses a claim that is open, once all has settled. It must be about a bound, unless the theory keeps holes there.
    pub fn guess(&mut self, claim: Claim, theory: &mut dyn Theory) {
        let literal = self.literal(claim);
        let Deducer { facts, glossary, .. } = &mut self.learner.deducer;
        if facts.is_set(literal) {
            // The theory has ignored a hole that it can keep by now.
            return theory
                .hear(if facts.is_true(literal) { claim } else { !claim }, &mut Report { facts, glossary });
        }
        theory.descend();
        self.learner.deducer.facts.guess(literal);
        self.learner.stats.depth = self.learner.stats.depth.max(self.level() as usize);
    }

    /// The open claim that has taken part in the most dead ends of late, the way that it was before.
    pub fn suggest(&mut self) -> Option<Claim> {
        let Learner { guesser, deducer, .. } = &mut self.learner;
        let atom = guesser.most_active(&deducer.facts)?;
        Some(deducer.glossary.claim(guesser.as_before(atom, Mood::Restless)))
    }

    /// Takes back all but the first `level` guesses.
    pub fn go_back_to(&mut self, level: u32, theory: &mut dyn Theory) {
        self.learner.go_back_to(level);
        theory.go_back_to(level);
    }

    /// Adds a nogood while no guess is in force. Returns `false` if all of it holds.
    pub fn forbid(&mut self, claims: &[Claim], theory: &dyn Theory) -> bool {
        if claims.iter().any(|&claim| theory.verdict(claim) == Some(false)) {
            return true;
        }
        let open = claims.iter().filter(|&&claim| theory.verdict(claim).is_none());
        let mut members: Vec<Literal> = open.map(|&claim| self.literal(claim)).collect();
        members.iter().for_each(|member| self.learner.guesser.activity.queue(member.atom()));
        self.learner.forgetting.note_new(members.len());
        self.learner.deducer.forbid(&mut members, first_worth(LOW_GLUE.into()))
    }
}
