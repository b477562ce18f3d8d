//! When a learner restarts.

/// The dead ends of the first spell of each mood. The n-th spell is n times as long.
const FIRST_SPELL: u64 = 1000;
const SHORTEST_STEADY_RUN: u64 = 512;
/// How many times the usual glue a restless learner puts up with.
const TOLERANCE: f64 = 1.1;

/// A learner changes between two moods, since each wins on its own kind of problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    /// It restarts as soon as its nogoods get worse than usual. That suits proofs.
    Restless,
    /// It restarts rarely, and heads for the best state that it has seen. That suits finding a solution.
    Steady,
}

impl Mood {
    /// The share of its activity that an atom keeps at each dead end.
    pub fn persistence(self) -> f32 {
        if self == Self::Steady { 0.975 } else { 0.92 }
    }
}

pub(super) struct Pace {
    pub mood: Mood,
    /// The spells that have begun.
    spells: u64,
    dead_ends_in_spell: u64,
    dead_ends_since_restart: u64,
    /// The restarts in a steady mood, plus one.
    steady_runs: u64,
    recent_glue: Average,
    usual_glue: Average,
}

impl Pace {
    pub fn new(mood: Mood) -> Self {
        Self {
            mood,
            spells: 1,
            dead_ends_in_spell: 0,
            dead_ends_since_restart: 0,
            steady_runs: 1,
            recent_glue: Average::over(32.0),
            usual_glue: Average::over(8192.0),
        }
    }

    /// Hears of a dead end that taught a nogood with this `glue`.
    pub fn note_dead_end(&mut self, glue: usize) {
        self.dead_ends_in_spell += 1;
        self.dead_ends_since_restart += 1;
        if self.mood == Mood::Restless {
            self.recent_glue.add(glue as f64);
            self.usual_glue.add(glue as f64);
        }
    }

    /// Changes the mood if its spell is over, and says whether it did.
    pub fn change_mood_if_due(&mut self) -> bool {
        let is_over = self.dead_ends_in_spell >= FIRST_SPELL * self.spells.div_ceil(2);
        if is_over {
            self.mood = if self.mood == Mood::Steady { Mood::Restless } else { Mood::Steady };
            (self.spells, self.dead_ends_in_spell, self.dead_ends_since_restart) = (self.spells + 1, 0, 0);
        }
        is_over
    }

    /// Whether to restart now.
    pub fn restart_if_due(&mut self) -> bool {
        let dead_ends = self.dead_ends_since_restart;
        let is_due = match self.mood {
            Mood::Restless => dead_ends >= 2 && self.recent_glue.value > TOLERANCE * self.usual_glue.value,
            // Runs of every length come up, ever longer ones too, so the search stays complete.
            Mood::Steady => dead_ends >= SHORTEST_STEADY_RUN << self.steady_runs.trailing_zeros(),
        };
        if is_due {
            self.dead_ends_since_restart = 0;
            self.steady_runs += u64::from(self.mood == Mood::Steady);
        }
        is_due
    }
}

/// An average in which the older numbers fade.
struct Average {
    value: f64,
    count: f64,
    span: f64,
}

impl Average {
    fn over(span: f64) -> Self {
        Self { value: 0.0, count: 0.0, span }
    }

    fn add(&mut self, number: f64) {
        self.count = self.span.min(self.count + 1.0);
        self.value += (number - self.value) / self.count;
    }
}
