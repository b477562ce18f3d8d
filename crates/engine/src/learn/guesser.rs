//! What to guess next: the most active atom, the way that it was before.

use super::activity::Activity;
use super::pace::Mood;
use crate::bits::{Bitmap, Words};
use crate::facts::{Facts, Literal};
use crate::number::Random;

pub(super) struct Guesser {
    pub activity: Activity,
    /// For each atom, whether it was positive when it was last set.
    saved: Vec<bool>,
    /// The same, when the most atoms were set without a dead end.
    best: Vec<bool>,
    /// How many atoms that was.
    best_length: usize,
    /// The atoms that may be guessed, unless all may.
    scope: Option<Bitmap>,
}

impl Guesser {
    /// Without `random`, it starts with the first aspect and its first value.
    pub fn new(facts: &Facts, random: Option<Random>) -> Self {
        let atoms = facts.atoms();
        let mut order: Vec<u32> = (0..atoms as u32).collect();
        if let Some(mut random) = random {
            random.shuffle(&mut order);
        }
        let numbering = &facts.numbering;
        let has_many_values =
            |atom| atom < numbering.atoms() && numbering.size(numbering.aspect(Literal::of(atom, true))) != 2;
        let saved: Vec<bool> = (0..atoms).map(has_many_values).collect();
        Self { activity: Activity::new(order), best: saved.clone(), saved, best_length: 0, scope: None }
    }

    /// Makes room for this many atoms. A new one is queued when it is first taken back.
    pub fn grow(&mut self, atoms: usize) {
        self.activity.grow(atoms);
        self.saved.resize(atoms, false);
        self.best.resize(atoms, false);
    }

    pub fn confine_to(&mut self, atoms: &[usize]) {
        let scope = self.scope.get_or_insert_with(|| Bitmap::new(self.saved.len())).words_mut();
        scope.fill(0);
        for &atom in atoms {
            scope.insert(atom);
            self.activity.queue(atom);
        }
    }

    /// `None` once every atom of the scope is set.
    pub fn next(&mut self, facts: &Facts, mood: Mood) -> Option<Literal> {
        let atom = self.most_active(facts)?;
        let positive = Literal::of(atom, true);
        let aspect = facts.numbering.aspect(positive);
        let is_two_way = facts.numbering.size(aspect) == 2;
        Some(match mood {
            _ if is_two_way => self.as_before(atom, mood),
            // Of many values, giving one tells far more than ruling one out.
            Mood::Restless => positive,
            Mood::Steady => {
                let mut choices = facts.numbering.choices(aspect);
                choices.find(|&choice| self.best[choice.atom()] && !facts.is_set(choice)).unwrap_or(positive)
            }
        })
    }

    /// The literal of an atom that suits a mood.
    pub fn as_before(&self, atom: usize, mood: Mood) -> Literal {
        Literal::of(atom, if mood == Mood::Steady { self.best[atom] } else { self.saved[atom] })
    }

    pub fn most_active(&mut self, facts: &Facts) -> Option<usize> {
        loop {
            let atom = self.activity.first()?;
            if !facts.is_set(Literal::of(atom, true))
                && self.scope.as_ref().is_none_or(|scope| scope.words().has(atom))
            {
                return Some(atom);
            }
            self.activity.drop_first();
        }
    }

    /// How many of the guesses in force a restart would only make again. The first `assumptions` always stay.
    pub fn guesses_to_keep(&mut self, facts: &Facts, assumptions: u32) -> u32 {
        let rival = self.most_active(facts).map_or(0.0, |atom| self.activity.score(atom));
        assumptions
            + (assumptions..facts.level())
                .take_while(|&level| self.activity.score(facts.guess_after(level).atom()) >= rival)
                .count() as u32
    }

    /// Hears that these literals held together without a dead end.
    pub fn note_progress(&mut self, trail: &[Literal]) {
        if trail.len() > self.best_length {
            self.best_length = trail.len();
            trail.iter().for_each(|literal| self.best[literal.atom()] = literal.is_positive());
        }
    }

    /// Lets the next progress count as the best, so that the search does not circle one spot for good.
    pub fn forget_progress(&mut self) {
        self.best_length = 0;
    }

    /// Hears that these literals are about to be taken back.
    pub fn release(&mut self, literals: &[Literal]) {
        for literal in literals {
            self.saved[literal.atom()] = literal.is_positive();
            self.activity.queue(literal.atom());
        }
    }
}
