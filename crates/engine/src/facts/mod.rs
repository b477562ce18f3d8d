//! What a learning search knows at one moment: which facts hold, since when, and why.

mod causes;
mod claim;
mod fact;
mod glossary;
mod literal;

pub use self::causes::Causes;
pub use self::claim::{Claim, Comparison};
pub use self::fact::Fact;
pub(super) use self::glossary::Glossary;
pub use self::glossary::Report;
pub(super) use self::literal::{Literal, Numbering};

/// Why a literal holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Reason {
    /// It was guessed or, before any guess, given.
    #[default]
    None,
    /// The rules say that this one literal is enough, or it gave the aspect another value.
    Literal(Literal),
    /// This literal holds, and is the other member of a nogood of two.
    Pair(Literal),
    /// All the other members of the nogood at this address hold.
    Nogood(u32),
    /// Its aspect has lost every other value.
    LastValue,
    /// The rules say so, and will explain it when shown this note.
    Rules {
        note: u32,
        /// Whether they said it as a [`Fact::IsNot`]. Of two values, the literal alone does not tell.
        is_denial: bool,
    },
    /// The theory has reported it.
    Theory,
    /// The theory has failed. A clash with this reason has no literal.
    Failure,
}

/// When something came to hold.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// The number of guesses that were in force.
    pub level: u32,
    /// It is greater than that of each cause.
    pub place: u32,
}

/// How a literal came to hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub reason: Reason,
    /// The number of guesses that were in force.
    pub level: u32,
    /// It is greater than that of each cause. The literals of one change in a theory share it.
    pub place: u32,
}

/// A dead end: there is a reason for a literal whose opposite holds.
#[derive(Clone, Copy)]
pub(super) struct Clash {
    pub literal: Literal,
    pub reason: Reason,
    /// The place that the literal would have had.
    pub place: u32,
}

/// The facts that hold, to which [`Rules::deduce`](crate::Rules::deduce) adds.
///
/// Adding a fact that holds already does nothing. Adding one whose opposite holds is a dead end.
pub struct Facts {
    pub(super) numbering: Numbering,
    /// For each literal.
    holds: Vec<bool>,
    /// For each atom that is set.
    origins: Vec<Origin>,
    /// The literals that hold, oldest first.
    pub(super) trail: Vec<Literal>,
    /// Whether some were put there after their level had ended.
    has_latecomers: bool,
    /// The place of the next literal.
    clock: u32,
    /// For each guess, the length that the trail had, and the clock.
    guesses: Vec<(u32, u32)>,
    /// The literal that the rules are being told of.
    pub(super) news: Literal,
    /// The first dead end since this was last taken.
    pub(super) clash: Option<Clash>,
}

impl Facts {
    /// Whether `fact` is known to hold.
    #[inline]
    pub fn holds(&self, fact: Fact) -> bool {
        self.is_true(self.numbering.literal(fact))
    }

    /// Adds a fact that follows from the one being handled, whatever else holds. It needs no explanation.
    #[inline]
    pub fn imply(&mut self, fact: Fact) {
        self.add(self.numbering.literal(fact), Reason::Literal(self.news));
    }

    /// Adds a fact that has other or more causes. If the search comes to need them, it passes the fact and
    /// the `note` to [`Rules::explain`](crate::Rules::explain).
    #[inline]
    pub fn conclude(&mut self, fact: Fact, note: u32) {
        self.add(
            self.numbering.literal(fact),
            Reason::Rules { note, is_denial: matches!(fact, Fact::IsNot(..)) },
        );
    }

    pub(super) fn new(numbering: Numbering) -> Self {
        let atoms = numbering.atoms();
        Self {
            numbering,
            holds: vec![false; 2 * atoms],
            origins: vec![Origin::default(); atoms],
            trail: Vec::with_capacity(atoms),
            has_latecomers: false,
            clock: 0,
            guesses: Vec::new(),
            news: Literal::default(),
            clash: None,
        }
    }

    #[inline(always)]
    pub(super) fn is_true(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline(always)]
    pub(super) fn is_set(&self, literal: Literal) -> bool {
        self.is_true(literal) || self.is_true(!literal)
    }

    /// How a literal that is set, or its opposite, came to hold.
    #[inline(always)]
    pub(super) fn origin(&self, literal: Literal) -> Origin {
        self.origins[literal.atom()]
    }

    /// The number of guesses in force.
    #[inline(always)]
    pub(super) fn level(&self) -> u32 {
        self.guesses.len() as u32
    }

    /// The guess that was made when `level` guesses were in force.
    pub(super) fn guess_after(&self, level: u32) -> Literal {
        self.trail[self.end_of(level)]
    }

    /// The length of the trail up to the end of `level`.
    pub(super) fn end_of(&self, level: u32) -> usize {
        self.guesses.get(level as usize).map_or(self.trail.len(), |&(length, _)| length as usize)
    }

    pub(super) fn atoms(&self) -> usize {
        self.origins.len()
    }

    fn add_atom(&mut self) -> u32 {
        self.holds.extend([false; 2]);
        self.origins.push(Origin::default());
        self.atoms() as u32 - 1
    }

    #[inline(always)]
    fn set(&mut self, literal: Literal, origin: Origin) {
        self.holds[literal.index()] = true;
        self.origins[literal.atom()] = origin;
    }

    fn unset(&mut self, atom: usize) {
        self.holds[2 * atom..][..2].fill(false);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, literal: Literal, reason: Reason) {
        if self.add_at(self.clock, literal, reason) {
            self.clock += 1;
        }
    }

    /// Returns whether it is news.
    #[inline(always)]
    fn add_at(&mut self, place: u32, literal: Literal, reason: Reason) -> bool {
        if self.is_true(literal) {
            return false;
        }
        if self.is_true(!literal) {
            self.clash.get_or_insert(Clash { literal, reason, place });
            return false;
        }
        self.set(literal, Origin { reason, level: self.level(), place });
        self.trail.push(literal);
        true
    }

    #[inline]
    fn next_moment(&mut self) -> Moment {
        // Before the first guess the order does not matter, and the clock could run for ever.
        self.clock = if self.guesses.is_empty() { 1 } else { self.clock + 1 };
        Moment { level: self.level(), place: self.clock - 1 }
    }

    #[inline]
    fn add_at_latest_moment(&mut self, literal: Literal) {
        self.add_at(self.clock - 1, literal, Reason::Theory);
    }

    /// For a literal that is set already, perhaps on an earlier level.
    fn add_to_trail_late(&mut self, literal: Literal) {
        self.trail.push(literal);
        self.has_latecomers = true;
    }

    pub(super) fn guess(&mut self, literal: Literal) {
        self.guesses.push((self.trail.len() as u32, self.clock));
        self.add(literal, Reason::None);
    }

    pub(super) fn change_reason(&mut self, literal: Literal, reason: Reason) {
        self.origins[literal.atom()].reason = reason;
    }

    /// Takes back all but the first `level` guesses.
    pub(super) fn go_back_to(&mut self, level: u32) {
        let start = self.end_of(level);
        let mut end = start;
        for place in start..self.trail.len() {
            let literal = self.trail[place];
            if self.has_latecomers && self.origin(literal).level <= level {
                self.trail[end] = literal;
                end += 1;
            } else {
                self.holds[literal.index()] = false;
            }
        }
        self.trail.truncate(end);
        self.clock = self.guesses.get(level as usize).map_or(self.clock, |&(_, clock)| clock);
        self.guesses.truncate(level as usize);
        self.clash = None;
    }

    /// Each aspect's value, once every atom is set.
    pub(super) fn values(&self) -> Vec<usize> {
        let value = |aspect| self.numbering.choices(aspect).position(|choice| self.is_true(choice));
        (0..self.numbering.aspects()).map(|aspect| value(aspect).expect("no aspect is open")).collect()
    }
}
