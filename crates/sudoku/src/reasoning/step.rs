//! One use of a technique, as it is found and as it is told.

use backtrail_engine::bits::Values;

use super::board::{CellSet, DigitSet, Mark, MarkedGrid, Marks, Units, marks_in, only};
use super::technique::{Technique, trial_name};
use super::trials::proof::FailedTrial;
use crate::shape::Unit;
use crate::{Shape, Symbols};

pub(super) struct Deduction {
    pub technique: Technique,
    /// The cells and the digits of the pattern.
    pub cells: CellSet,
    pub digits: DigitSet,
    /// The units that the pattern lies in, and those that it clears.
    pub within: Units,
    pub clears: Units,
    /// The pattern's candidates in their order, where that matters.
    pub chain: Vec<Mark>,
    pub fills: Option<Mark>,
    pub removes: Marks,
    pub trial: Option<Box<FailedTrial>>,
}

impl Deduction {
    pub fn new(technique: Technique, cells: CellSet, digits: DigitSet) -> Self {
        Self {
            technique,
            cells,
            digits,
            within: 0,
            clears: 0,
            chain: Vec::new(),
            fills: None,
            removes: [0; 9],
            trial: None,
        }
    }

    pub fn of_trial(trial: FailedTrial, board: &MarkedGrid) -> Self {
        let (cells, digits) = (only(trial.supposition.0), 1 << trial.supposition.1);
        Self { trial: Some(Box::new(trial)), ..Self::new(Technique::Trial, cells, digits) }
            .removing(digits, cells, board)
    }

    pub fn removing(mut self, digits: DigitSet, cells: CellSet, board: &MarkedGrid) -> Self {
        digits.members().for_each(|digit| self.removes[digit] |= cells & board.places[digit]);
        self
    }

    pub fn apply(&self, board: &mut MarkedGrid) {
        board.remove_all(self.removes);
        if let Some((cell, digit)) = self.fills {
            board.place(cell, digit);
        }
    }

    pub fn to_step(&self, board: &MarkedGrid) -> ReasoningStep {
        let public = |(cell, digit): Mark| (cell, digit as u8 + 1);
        let mut eliminations: Vec<(usize, u8)> = marks_in(self.removes).map(public).collect();
        eliminations.sort_unstable();
        let units = |units: Units| units.members().map(|index| Unit::at(index, board.masks.size)).collect();
        ReasoningStep {
            technique: self.technique,
            cells: self.cells.members().collect(),
            digits: self.digits.members().map(|digit| digit as u8 + 1).collect(),
            placement: self.fills.map(public),
            eliminations,
            chain: self.chain.iter().copied().map(public).collect(),
            within: units(self.within),
            clears: units(self.clears),
            trial: self.trial.clone(),
        }
    }
}

/// A step on the way to a solution. Cells are numbered row by row from 0, and digits from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReasoningStep {
    /// How it reasons.
    pub technique: Technique,
    /// The cells of the pattern.
    pub cells: Vec<usize>,
    /// The digits of the pattern.
    pub digits: Vec<u8>,
    /// The cell that it fills, and its digit. That digit then leaves the cell's peers, which is not listed.
    pub placement: Option<(usize, u8)>,
    /// The candidates that it removes, each a cell and a digit.
    pub eliminations: Vec<(usize, u8)>,
    chain: Vec<(usize, u8)>,
    within: Vec<Unit>,
    clears: Vec<Unit>,
    trial: Option<Box<FailedTrial>>,
}

/// `a, b and c`.
fn listed(items: impl IntoIterator<Item: ToString>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

impl ReasoningStep {
    /// The technique's name, or for a trial, `trial-1`, `trial-2` or `trial-3` by its depth.
    pub fn name(&self) -> &'static str {
        self.trial.as_ref().map_or(self.technique.name(), |trial| trial_name(trial.depth()))
    }

    /// The step in words, for a grid of this shape. Only a nested trial takes more than one line.
    pub fn sentence(&self, shape: Shape, symbols: &Symbols) -> String {
        let (cell, digit) = (|cell: usize| shape.cell_name(cell), |digit: u8| symbols.name(digit));
        let cells = |conjunction| listed(self.cells.iter().copied().map(cell), conjunction);
        let digits = |conjunction| listed(self.digits.iter().copied().map(digit), conjunction);
        let (within, clears) = (listed(&self.within, "and"), listed(&self.clears, "and"));
        let reason = match self.technique {
            Technique::HiddenSingle => format!("{} has only one place left in {within}", digits("and")),
            Technique::NakedSingle => format!("{} has only one candidate left", cells("and")),
            Technique::LockedCandidates | Technique::XWing | Technique::Swordfish | Technique::Jellyfish => {
                format!("every place for {} in {within} lies in {clears}", digits("and"))
            }
            Technique::NakedPair | Technique::NakedTriple | Technique::NakedQuad => {
                format!("in {within}, {} use up {}", cells("and"), digits("and"))
            }
            Technique::HiddenPair | Technique::HiddenTriple | Technique::HiddenQuad => {
                format!("in {within}, {} can only go in {}", digits("and"), cells("and"))
            }
            Technique::XyWing | Technique::XyzWing => {
                let takers = listed(
                    self.chain
                        .iter()
                        .skip(usize::from(self.technique == Technique::XyWing))
                        .map(|link| cell(link.0)),
                    "or",
                );
                format!("whatever {} holds, {takers} is {}", cell(self.chain[0].0), digit(self.chain[0].1))
            }
            Technique::Chain => {
                let link = |(place, &(own, value)): (usize, &(usize, u8))| {
                    format!("{} is {}{}", cell(own), if place % 2 == 0 { "not " } else { "" }, digit(value))
                };
                let links: Vec<String> = self.chain.iter().enumerate().map(link).collect();
                let (first, value) = self.chain[0];
                format!(
                    "if {}, then {}; either that or {} is {}",
                    links[0],
                    links[1..].join(", "),
                    cell(first),
                    digit(value)
                )
            }
            Technique::Trial => self.trial.iter().map(|trial| trial.words(shape, symbols, 0)).collect(),
        };
        let conclusion = match self.placement {
            Some((own, value)) => format!("{} is {}", cell(own), digit(value)),
            None => {
                let of_one_cell = |same: &[(usize, u8)]| {
                    format!(
                        "{} is not {}",
                        cell(same[0].0),
                        listed(same.iter().map(|&(_, value)| digit(value)), "or")
                    )
                };
                listed(self.eliminations.chunk_by(|one, other| one.0 == other.0).map(of_one_cell), "and")
            }
        };
        format!("{reason}, so {conclusion}.")
    }
}
