//! Why a trial fails: what follows from it, cut down to what the contradiction needs.

use std::fmt::Write;

use backtrail_engine::Stop;
use backtrail_engine::bits::Values;

use super::{Trier, tightest_first};
use crate::reasoning::board::{Mark, MarkedGrid, Marks, marks_in, only};
use crate::shape::Unit;
use crate::{Grid, Shape, Symbols};

/// Of the nested trials that fail, the shortest of this many is shown.
const NESTED_CHOICES: usize = 8;

/// Candidates of which exactly one is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    Cell(usize),
    /// The places for a digit in the unit with this index.
    Places {
        unit: usize,
        digit: usize,
    },
}

impl Group {
    /// The groups in which no candidate is true yet.
    fn open(board: &MarkedGrid) -> Vec<Self> {
        let mut groups = Vec::from_iter(board.open.members().map(Self::Cell));
        for digit in board.digits() {
            groups.extend(board.lacking[digit].members().map(|unit| Self::Places { unit, digit }));
        }
        groups
    }

    /// All that it has in an empty grid.
    fn members(self, board: &MarkedGrid) -> Marks {
        std::array::from_fn(|own| match self {
            Self::Cell(cell) => only(cell),
            Self::Places { unit, digit } if digit == own => board.masks.units[unit],
            Self::Places { .. } => 0,
        })
    }

    fn left(self, board: &MarkedGrid) -> Marks {
        let members = self.members(board);
        std::array::from_fn(|digit| members[digit] & board.places[digit])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Consequence {
    /// The candidate is the last of its group.
    Single(Mark, Group),
    Refuted(FailedTrial),
}

/// A candidate, what follows from it, and the group that is then empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::reasoning) struct FailedTrial {
    pub supposition: Mark,
    consequences: Vec<Consequence>,
    emptied: Group,
    /// The candidates that must be gone for it to hold, whether before it or through it.
    relies_on: Marks,
}

/// A trial under way.
struct Attempt {
    board: MarkedGrid,
    /// Each with the candidates that it removed.
    consequences: Vec<(Consequence, Marks)>,
}

impl Attempt {
    fn add(&mut self, consequence: Consequence) {
        let before = self.board.places;
        match consequence {
            Consequence::Single((cell, digit), _) => self.board.place(cell, digit),
            Consequence::Refuted(FailedTrial { supposition: (cell, digit), .. }) => {
                self.board.remove(digit, only(cell))
            }
        }
        let removed = std::array::from_fn(|digit| before[digit] & !self.board.places[digit]);
        self.consequences.push((consequence, removed));
    }

    /// Fills in singles, round by round, until there are none or a group is empty.
    fn follow_singles(&mut self) -> Option<Group> {
        loop {
            let mut singles = Vec::new();
            for group in Group::open(&self.board) {
                let mut left = marks_in(group.left(&self.board));
                match (left.next(), left.next()) {
                    (None, _) => return Some(group),
                    (Some(mark), None) => singles.push((mark, group)),
                    _ => {}
                }
            }
            if singles.is_empty() {
                return None;
            }
            for (mark @ (cell, digit), group) in singles {
                if self.board.places[digit] & only(cell) != 0 {
                    self.add(Consequence::Single(mark, group));
                }
            }
        }
    }

    /// Goes back from the `emptied` group, and keeps only what removed a candidate that is relied on.
    fn into_proof(mut self, supposition: Mark, emptied: Group) -> FailedTrial {
        let (mut relies_on, mut consequences) = (emptied.members(&self.board), Vec::new());
        while let Some((consequence, removed)) = self.consequences.pop() {
            if (0..9).any(|digit| removed[digit] & relies_on[digit] != 0) {
                let more = match &consequence {
                    Consequence::Single(_, group) => group.members(&self.board),
                    Consequence::Refuted(trial) => trial.relies_on,
                };
                relies_on = std::array::from_fn(|digit| relies_on[digit] | more[digit]);
                consequences.push(consequence);
            }
        }
        consequences.reverse();
        FailedTrial { supposition, consequences, emptied, relies_on }
    }
}

impl Trier<'_> {
    /// A short trial that fails, of the least depth at which one does.
    pub(in crate::reasoning) fn simplest_failure(
        &mut self,
        board: &MarkedGrid,
        solution: &Grid,
    ) -> Result<FailedTrial, Stop> {
        let suppositions = match self.shortest_failures(board) {
            Some((_, refuted)) => marks_in(refuted).collect(),
            None => self.deeper_failures(board, board.wrong_candidates(solution), NESTED_CHOICES)?,
        };
        let mut shortest = self.prove(board, suppositions[0])?;
        for &supposition in &suppositions[1..] {
            shortest = std::cmp::min_by_key(shortest, self.prove(board, supposition)?, FailedTrial::length);
        }
        Ok(shortest)
    }

    /// Up to `most` of the `wrong` candidates that fail at depth 2, or else one that fails at a greater depth.
    fn deeper_failures(&mut self, board: &MarkedGrid, wrong: Marks, most: usize) -> Result<Vec<Mark>, Stop> {
        let nested = self.nested_failures(board, wrong, most)?;
        Ok(if nested.is_empty() { tightest_first(board, wrong)[..1].to_vec() } else { nested })
    }

    /// Refutes a candidate that is in no solution of the `board`, with no deeper trials in it than it needs.
    fn prove(&mut self, board: &MarkedGrid, supposition: Mark) -> Result<FailedTrial, Stop> {
        let mut attempt = Attempt { board: board.clone(), consequences: Vec::new() };
        attempt.board.place(supposition.0, supposition.1);
        let mut failing: Vec<Mark> = Vec::new();
        loop {
            self.run.check()?;
            if let Some(emptied) = attempt.follow_singles() {
                return Ok(attempt.into_proof(supposition, emptied));
            }
            let board = &attempt.board;
            failing.retain(|&(cell, digit)| board.places[digit] & only(cell) != 0);
            if failing.is_empty() {
                failing = match self.shortest_failures(board) {
                    Some((_, refuted)) => marks_in(refuted).collect(),
                    None => self.deeper_failures(board, board.places, 1)?,
                };
            }
            attempt.add(Consequence::Refuted(self.prove(&attempt.board, failing[0])?));
        }
    }
}

impl FailedTrial {
    fn inner(&self) -> impl Iterator<Item = &Self> {
        self.consequences.iter().filter_map(|consequence| match consequence {
            Consequence::Refuted(trial) => Some(trial),
            Consequence::Single(..) => None,
        })
    }

    /// 1 for a simple trial, and one more for each level of nesting.
    pub fn depth(&self) -> usize {
        1 + self.inner().map(Self::depth).max().unwrap_or(0)
    }

    fn length(&self) -> usize {
        self.consequences.len() + self.inner().map(Self::length).sum::<usize>()
    }

    /// The trial in words. A simple one is a line. A nested one has each inner trial on lines of its own, which are
    /// indented by one more than its `level`.
    pub fn words(&self, shape: Shape, symbols: &Symbols, level: usize) -> String {
        let digit = |digit: usize| symbols.name(digit as u8 + 1);
        let unit = |index: usize| match Unit::at(index, shape.size()) {
            Unit::Diagonal(number) => format!("diagonal {}", number + 1),
            unit => unit.to_string(),
        };
        let is = |(cell, own): Mark, verb: &str| format!("{} {verb} {}", shape.cell_name(cell), digit(own));
        let new_line = format!("\n{}", "    ".repeat(level + 1));
        let mut text = format!("if {}, then", is(self.supposition, "is"));
        let mut gap = " ";
        for consequence in &self.consequences {
            _ = match *consequence {
                Consequence::Single(mark, Group::Cell(_)) => {
                    write!(text, "{gap}{} (its last candidate),", is(mark, "is"))
                }
                Consequence::Single(mark, Group::Places { unit: index, .. }) => {
                    write!(text, "{gap}{} (its last place in {}),", is(mark, "is"), unit(index))
                }
                Consequence::Refuted(ref trial) => {
                    let reason = trial.words(shape, symbols, level + 1);
                    write!(text, "{new_line}{} [{reason}],", is(trial.supposition, "is not"))
                }
            };
            gap = if matches!(consequence, Consequence::Refuted(_)) { &new_line } else { " " };
        }
        let and = if self.consequences.is_empty() { "" } else { "and " };
        match self.emptied {
            Group::Cell(cell) => format!("{text}{gap}{and}{} has no candidate", shape.cell_name(cell)),
            Group::Places { unit: index, digit: own } => {
                format!("{text}{gap}{and}{} has no place in {}", digit(own), unit(index))
            }
        }
    }
}
