//! What a learning search knows at one moment: which facts hold, since when, and why.

mod causes;
mod fact;
mod literal;

pub use self::causes::Causes;
pub use self::fact::Fact;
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
}

/// How a literal came to hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub reason: Reason,
    /// The number of guesses that were in force.
    pub level: u32,
    /// Its place on the trail.
    pub place: u32,
}

/// A dead end: there is a reason for a literal whose opposite holds.
#[derive(Clone, Copy)]
pub(super) struct Clash {
    pub literal: Literal,
    pub reason: Reason,
    /// The length that the trail had.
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
    /// The place of each guess on the trail.
    guesses: Vec<u32>,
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
        self.guesses.get(level as usize).map_or(self.trail.len(), |&place| place as usize)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, literal: Literal, reason: Reason) {
        if self.is_true(literal) {
            return;
        }
        if self.is_true(!literal) {
            self.clash.get_or_insert(Clash { literal, reason, place: self.trail.len() as u32 });
            return;
        }
        self.holds[literal.index()] = true;
        self.origins[literal.atom()] = Origin { reason, level: self.level(), place: self.trail.len() as u32 };
        self.trail.push(literal);
    }

    pub(super) fn guess(&mut self, literal: Literal) {
        self.guesses.push(self.trail.len() as u32);
        self.add(literal, Reason::None);
    }

    pub(super) fn change_reason(&mut self, literal: Literal, reason: Reason) {
        self.origins[literal.atom()].reason = reason;
    }

    /// Takes back all but the first `level` guesses.
    pub(super) fn go_back_to(&mut self, level: u32) {
        for literal in self.trail.drain(self.end_of(level)..) {
            self.holds[literal.index()] = false;
        }
        self.guesses.truncate(level as usize);
        self.clash = None;
    }

    /// Each aspect's value, once every atom is set.
    pub(super) fn values(&self) -> Vec<usize> {
        let value = |aspect| self.numbering.choices(aspect).position(|choice| self.is_true(choice));
        (0..self.numbering.aspects()).map(|aspect| value(aspect).expect("no aspect is open")).collect()
    }
}
