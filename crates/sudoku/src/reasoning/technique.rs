//! The techniques, and ratings by them.

use std::fmt;

/// A way of reasoning, from the simplest to the hardest. `docs/sudoku-collections.md` says what each one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// A digit has one place left in a unit.
    HiddenSingle,
    /// A cell has one candidate left.
    NakedSingle,
    /// A digit's places in one unit all lie in another.
    LockedCandidates,
    /// Two cells of a unit have only two candidates between them.
    NakedPair,
    /// Two digits have only two places in a unit between them.
    HiddenPair,
    /// As a naked pair, with three.
    NakedTriple,
    /// As a hidden pair, with three.
    HiddenTriple,
    /// As a naked pair, with four.
    NakedQuad,
    /// As a hidden pair, with four.
    HiddenQuad,
    /// A digit's places in two rows lie in two columns, or the other way round.
    XWing,
    /// As an X-wing, with three.
    Swordfish,
    /// As an X-wing, with four.
    Jellyfish,
    /// A cell `xy` sees the cells `xz` and `yz`, so one of those is `z`.
    XyWing,
    /// A cell `xyz` sees the cells `xz` and `yz`, so one of the three is `z`.
    XyzWing,
    /// An alternating inference chain of single candidates, of any length.
    Chain,
    /// A candidate is supposed, and leads to a contradiction.
    Trial,
}

impl Technique {
    /// Every technique, simplest first.
    pub const ALL: &[Self] = &[
        Self::HiddenSingle,
        Self::NakedSingle,
        Self::LockedCandidates,
        Self::NakedPair,
        Self::HiddenPair,
        Self::NakedTriple,
        Self::HiddenTriple,
        Self::NakedQuad,
        Self::HiddenQuad,
        Self::XWing,
        Self::Swordfish,
        Self::Jellyfish,
        Self::XyWing,
        Self::XyzWing,
        Self::Chain,
        Self::Trial,
    ];

    /// The word that `--technique` takes. Ratings and steps use it too, except that they name a trial by its depth.
    pub fn name(self) -> &'static str {
        match self {
            Self::HiddenSingle => "hidden-single",
            Self::NakedSingle => "naked-single",
            Self::LockedCandidates => "locked-candidates",
            Self::NakedPair => "naked-pair",
            Self::HiddenPair => "hidden-pair",
            Self::NakedTriple => "naked-triple",
            Self::HiddenTriple => "hidden-triple",
            Self::NakedQuad => "naked-quad",
            Self::HiddenQuad => "hidden-quad",
            Self::XWing => "x-wing",
            Self::Swordfish => "swordfish",
            Self::Jellyfish => "jellyfish",
            Self::XyWing => "xy-wing",
            Self::XyzWing => "xyz-wing",
            Self::Chain => "chain",
            Self::Trial => "trial-and-error",
        }
    }
}

pub(super) fn trial_name(depth: usize) -> &'static str {
    ["trial-1", "trial-2", "trial-3"][depth.min(3) - 1]
}

/// The trials that a puzzle needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct TrialNeed {
    /// 1 if simple trials solve it, 2 if it needs trials within trials, and 3 if even those are not enough.
    pub depth: u8,
    /// From 0 to 99. At depth 1, the rounds of singles that the longest trial needs. At depth 2, 20 for each round past
    /// the first that the inner trials need, and up to 19 for how open the grid stays with a round less. At depth 3,
    /// half the wrong candidates that are left when depth 2 is stuck.
    pub size: u8,
}

impl TrialNeed {
    /// The least whose rating has so many hundredths; `None` if a puzzle can have that without trials.
    pub(crate) fn rated(hundredths: u64) -> Option<Self> {
        let depth = (hundredths / 100).checked_sub(Technique::Trial as u64).filter(|&depth| depth > 0)? as u8;
        Some(Self { depth, size: (hundredths % 100) as u8 })
    }
}

/// How hard a puzzle is for a person. Equivalent puzzles have the same rating. It displays as its name and number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Rating {
    /// The hardest technique that is needed; `None` for a grid that is full.
    pub technique: Option<Technique>,
    /// If that is [`Technique::Trial`], how deep and how large the trials are.
    pub trials: Option<TrialNeed>,
    /// The cells that are still open when all the simpler techniques are stuck.
    pub open_cells: u8,
}

impl Rating {
    /// The technique's name; `trial-1`, `trial-2` or `trial-3` for trials of that depth; or `full`.
    pub fn name(self) -> &'static str {
        match self.trials {
            Some(trials) => trial_name(trials.depth.into()),
            None => self.technique.map_or("full", Technique::name),
        }
    }

    /// The technique's place from 1, plus a hundredth for each of the open cells. Trials are 16, 17 or 18 by their depth,
    /// plus their [size](TrialNeed::size) in hundredths.
    pub fn number(self) -> f64 {
        let level = self.technique.map_or(0, |technique| technique as u16 + 1);
        let (level, hundredths) = match self.trials {
            None => (level, self.open_cells),
            Some(TrialNeed { depth, size }) => (level + u16::from(depth) - 1, size),
        };
        f64::from(100 * level + u16::from(hundredths)) / 100.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:.2}", self.name(), self.number())
    }
}
