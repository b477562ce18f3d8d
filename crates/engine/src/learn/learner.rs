//! One thread's learning search: guess, deduce, and at a dead end learn a nogood and jump back.

use super::analysis::Analysis;
use super::audit::Audit;
use super::deducer::{Deducer, World};
use super::forgetting::{Forgetting, LOW_GLUE, first_worth, renew};
use super::guesser::Guesser;
use super::log::{Fate, Log};
use super::pace::{Mood, Pace};
use crate::contract::Rules;
use crate::facts::{Clash, Facts, Literal, Numbering, Reason};
use crate::number::Random;
use crate::run::{Run, Standing, Stats, Stop, Ticker};

/// How one learner differs from another.
pub(super) struct Settings {
    pub first_mood: Mood,
    /// Shuffles the order of the first guesses.
    pub random: Option<Random>,
    /// The most bytes of nogoods that it keeps.
    pub memory: usize,
    pub checks_explanations: bool,
}

impl Settings {
    /// Those of the learner with this `number`. The leader's is 0.
    pub fn of(run: &Run, number: usize) -> Self {
        let seed = run.heuristics().seed;
        Self {
            first_mood: if number.is_multiple_of(2) { Mood::Restless } else { Mood::Steady },
            random: (number > 0 || seed != 0).then(|| Random::new(seed).fork(number as u64)),
            // What the leader forgets decides which solution it finds, so that must not hang on the machine.
            memory: if number == 0 { run.threads.fixed_memory() } else { run.threads.memory() },
            checks_explanations: run.checks_explanations(),
        }
    }
}

pub(super) struct Learner {
    /// What it has learned and forgotten since this was last cleared.
    pub log: Log,
    /// Nogoods from other learners, which it takes in at its next restart.
    pub inbox: Log,
    /// Its dead ends and its depth since this was last cleared.
    pub stats: Stats,
    pub deducer: Deducer,
    analysis: Analysis,
    pub guesser: Guesser,
    pace: Pace,
    pub forgetting: Forgetting,
    audit: Option<Audit>,
    /// The first guesses are assumptions, which only its caller takes back.
    assumptions: u32,
    /// What it has learned to hold always, but could only add under assumptions.
    truths: Vec<Literal>,
}

impl Learner {
    /// `None` if the rules plainly have no solution.
    pub fn new(rules: &dyn Rules, settings: &Settings) -> Option<Self> {
        let learner = Self::around(Deducer::new(rules)?, settings);
        Some(Self { audit: settings.checks_explanations.then(|| Audit::new(rules)).flatten(), ..learner })
    }

    pub fn around(deducer: Deducer, settings: &Settings) -> Self {
        Self {
            log: Log::default(),
            inbox: Log::default(),
            stats: Stats::default(),
            analysis: Analysis::default(),
            guesser: Guesser::new(&deducer.facts, settings.random),
            pace: Pace::new(settings.first_mood),
            forgetting: Forgetting::new(settings.memory),
            audit: None,
            deducer,
            assumptions: 0,
            truths: Vec::new(),
        }
    }

    /// Makes room for the atoms that have been made since.
    pub fn grow(&mut self) {
        self.deducer.nogoods.grow(self.deducer.facts.atoms());
        self.guesser.grow(self.deducer.facts.atoms());
    }

    /// The work so far.
    pub fn steps(&self) -> u64 {
        self.deducer.steps
    }

    /// About the memory that it takes before it has learned anything.
    pub fn base_bytes(&self) -> usize {
        const BYTES_AN_ATOM: usize = 120;
        BYTES_AN_ATOM * self.numbering().atoms() + self.deducer.nogoods.given_bytes()
    }

    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.deducer.facts
    }

    pub fn numbering(&self) -> &Numbering {
        &self.deducer.facts.numbering
    }

    /// Searches on for about this many `steps`. Where it pauses has no effect on what it does next.
    pub fn search(
        &mut self,
        rules: &dyn Rules,
        steps: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop> {
        let end = self.steps().saturating_add(steps);
        while self.steps() < end {
            let deduced = self.deduce(rules);
            match self.react(rules, deduced, ticker)? {
                Standing::Open => {}
                standing => return Ok(standing),
            }
        }
        Ok(Standing::Open)
    }

    #[inline]
    pub fn deduce(&mut self, rules: &dyn Rules) -> Result<(), Clash> {
        let deduced = self.deducer.propagate(rules);
        if let Some(audit) = &mut self.audit {
            audit.check_level(rules, &mut self.deducer);
        }
        deduced
    }

    /// Does the one thing that comes after what was `deduced`: it learns, restarts, forgets or guesses.
    pub fn react(
        &mut self,
        rules: &dyn Rules,
        deduced: Result<(), Clash>,
        ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop> {
        if let Err(clash) = deduced {
            if !self.learn(&mut World::Rules(rules), clash) {
                return Ok(Standing::Refuted);
            }
            ticker.tick()?;
        } else if self.restart_if_due() {
            if !self.read_inbox() {
                return Ok(Standing::Refuted);
            }
        } else if self.forgetting.is_due() {
            self.forgetting.clear_out(&mut self.deducer, &mut self.log);
        } else if let Some(guess) = self.guesser.next(&self.deducer.facts, self.pace.mood) {
            ticker.tick()?;
            self.deducer.facts.guess(guess);
            self.stats.depth = self.stats.depth.max(self.deducer.facts.level() as usize);
        } else {
            return Ok(Standing::Solved(()));
        }
        Ok(Standing::Open)
    }

    /// Learns from a dead end, and jumps back to where the lesson applies. Returns `false` if the assumptions
    /// leave no way back.
    pub fn learn(&mut self, world: &mut World<'_>, clash: Clash) -> bool {
        self.stats.backtracks += 1;
        let Some(level) = self.analysis.analyse(world, &mut self.deducer, clash) else { return false };
        if let World::Theory(theory) = world {
            let Deducer { facts, glossary, .. } = &mut self.deducer;
            glossary.keep(&self.analysis.nogood, facts);
            self.analysis.involved.retain(|literal| glossary.is_listed(literal.atom()));
            self.grow();
            theory.go_back_to(level);
        }
        self.draw_lessons();
        let are_assumptions_refuted = self.facts().origin(self.analysis.nogood[0]).level <= self.assumptions;
        self.go_back_to(level.max(self.assumptions - u32::from(are_assumptions_refuted)));

        let (nogood, worth) = (&self.analysis.nogood, first_worth(self.analysis.glue));
        self.log.push(if worth.is_shared { Fate::Shared } else { Fate::Learned }, nogood);
        let reason = if nogood.len() == 1 {
            if self.assumptions > 0 {
                self.truths.push(!nogood[0]);
            }
            Reason::None
        } else {
            self.forgetting.note_new(nogood.len());
            Reason::Nogood(self.deducer.nogoods.add(nogood, worth))
        };
        self.deducer.facts.add(!nogood[0], reason);
        !are_assumptions_refuted
    }

    /// Tells the heuristics of the dead end that has just been analysed.
    fn draw_lessons(&mut self) {
        let Self { analysis, deducer, guesser, pace, .. } = self;
        deducer.steps += 10 * analysis.involved.len() as u64;
        analysis.involved.iter().for_each(|literal| guesser.activity.reward(literal.atom()));
        guesser.activity.fade(pace.mood.persistence());
        analysis.used.iter().for_each(|&address| renew(address, &mut deducer.nogoods));
        pace.note_dead_end(analysis.glue);
        let facts = &deducer.facts;
        guesser.note_progress(&facts.trail[..facts.end_of(facts.level() - 1)]);
    }

    pub fn go_back_to(&mut self, level: u32) {
        let facts = &self.deducer.facts;
        self.guesser.release(&facts.trail[facts.end_of(level)..]);
        self.deducer.go_back_to(level);
    }

    /// Restarts if that is due, and says whether it did.
    fn restart_if_due(&mut self) -> bool {
        let level = if self.pace.change_mood_if_due() {
            self.guesser.forget_progress();
            0
        } else if !self.pace.restart_if_due() {
            return false;
        } else if self.inbox.size() > 0 {
            0
        } else {
            self.guesser.guesses_to_keep(&self.deducer.facts, self.assumptions)
        };
        self.go_back_to(level.max(self.assumptions));
        true
    }

    /// Takes in the other learners' nogoods, just after a restart. Returns `false` if they leave no solution.
    fn read_inbox(&mut self) -> bool {
        let members = &mut self.analysis.nogood;
        let is_possible = self.inbox.iter().all(|(_, nogood)| {
            nogood.clone_into(members);
            self.forgetting.note_new(members.len());
            self.deducer.forbid(members, first_worth(LOW_GLUE.into()))
        });
        self.inbox.clear();
        is_possible
    }
}

/// Searching under assumptions.
impl Learner {
    /// Adds an assumption to others that leave a solution.
    pub fn assume(&mut self, rules: &dyn Rules, literal: Literal) {
        self.truths.iter().for_each(|&truth| self.deducer.facts.add(truth, Reason::None));
        self.deduce_safely(rules);
        self.assumptions += 1;
        self.deducer.facts.guess(literal);
    }

    pub fn activity(&self, atom: usize) -> f32 {
        self.guesser.activity.recent(atom)
    }

    pub fn retract(&mut self) {
        self.assumptions -= 1;
        self.drop_guesses();
    }

    pub fn drop_guesses(&mut self) {
        self.go_back_to(self.assumptions);
    }

    /// Draws the conclusions from assumptions that are known to leave a solution.
    pub fn deduce_safely(&mut self, rules: &dyn Rules) {
        assert!(self.deducer.propagate(rules).is_ok(), "a solution was known to be left");
    }

    /// From now on, a solution is a value for each of these `atoms`, and it guesses at no others.
    pub fn confine_to(&mut self, atoms: &[usize]) {
        self.deducer.steps += 2 * atoms.len() as u64;
        self.guesser.confine_to(atoms);
    }
}
