//! How hard the puzzles that are made must be.

use backtrail_engine::Digest;
use backtrail_message::{Message, Remedy, message};

use crate::{Difficulty, Grid, Shape, Technique, reasoning};

/// A puzzle must have one of each of these, unless there are none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    pub difficulties: Vec<Difficulty>,
    pub techniques: Vec<Technique>,
}

impl Conditions {
    pub fn is_empty(&self) -> bool {
        self.difficulties.is_empty() && self.techniques.is_empty()
    }

    pub fn are_met_by(&self, puzzle: &Grid, solution: &Grid) -> bool {
        let needs = |technique| self.techniques.contains(&technique);
        (self.difficulties.is_empty() || self.difficulties.contains(&Difficulty::of(puzzle)))
            && (self.techniques.is_empty()
                || reasoning::hardest_technique(puzzle, solution).is_some_and(needs))
    }

    /// The hardest difficulty that a puzzle may have.
    pub fn hardest(&self) -> Difficulty {
        self.difficulties.iter().copied().max().unwrap_or(Difficulty::Guessing)
    }

    /// How a checkpoint knows them.
    pub fn digest(&self) -> u64 {
        let difficulties = self.difficulties.iter().map(|difficulty| difficulty.name());
        let names = difficulties.chain(self.techniques.iter().map(|technique| technique.name()));
        names.fold(Digest::default(), Digest::with_text).finish()
    }

    /// Refuses what is known to be impossible.
    pub fn check(&self, shape: Shape) -> Result<(), Message> {
        if !self.techniques.is_empty() && shape.size() > reasoning::MAX_SIZE {
            return Err(message![
                "the techniques are only for grids up to 9x9; drop ",
                Remedy::setting("techniques")
            ]);
        }
        let difficulty = |technique: &Technique| match technique {
            Technique::HiddenSingle | Technique::NakedSingle => Difficulty::Singles,
            Technique::LockedCandidates => Difficulty::Locked,
            _ => Difficulty::Guessing,
        };
        let has_both = !self.techniques.is_empty() && !self.difficulties.is_empty();
        if has_both && !self.techniques.iter().map(difficulty).any(|own| self.difficulties.contains(&own)) {
            let cause = "no puzzle of that difficulty needs that technique";
            return Err(message![cause, "; drop ", Remedy::setting("difficulty")]);
        }
        Ok(())
    }
}
