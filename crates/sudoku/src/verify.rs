//! Plain checks, which share no logic with the solvers.

use std::fmt;

use super::Grid;
use super::shape::Unit;

/// Two cells that hold the same digit where they must not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DigitClash {
    pub(super) unit: Unit,
    /// Each cell's row and column.
    cells: [(usize, usize); 2],
}

impl fmt::Display for DigitClash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.cells.map(|(row, column)| format!("r{}c{}", row + 1, column + 1));
        write!(formatter, "{first} and {second} clash: the same digit twice in {}", self.unit)
    }
}

impl Grid {
    /// The first pair of filled cells that have the same digit in a row, a column, a box or a diagonal that counts.
    pub fn clash(&self) -> Option<DigitClash> {
        self.clash_by_the_rules_of(self)
    }

    /// The first rule of `puzzle` that the filled cells break.
    pub(super) fn broken_rule(&self, puzzle: &Self) -> Option<String> {
        self.clash_by_the_rules_of(puzzle)
            .map(|clash| clash.to_string())
            .or_else(|| puzzle.variant.as_ref()?.fault_in(self))
    }

    fn clash_by_the_rules_of(&self, puzzle: &Self) -> Option<DigitClash> {
        let size = self.shape.size();
        let mut seen = [0_u32; Unit::MAX];
        for (cell, &digit) in self.cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            for unit in
                self.shape.units_of(cell).filter(|unit| puzzle.has_boxes() || !matches!(unit, Unit::Box(_)))
            {
                if seen[unit.index(size)] >> digit & 1 == 1 {
                    let is_twin = |&other: &usize| {
                        self.cells[other] == digit && self.shape.units_of(other).any(|its| its == unit)
                    };
                    let twin = (0..cell).find(is_twin)?;
                    return Some(DigitClash {
                        unit,
                        cells: [twin, cell].map(|cell| (cell / size, cell % size)),
                    });
                }
                seen[unit.index(size)] |= 1 << digit;
            }
        }
        None
    }

    /// Whether this grid is full, breaks no rule, and keeps the givens and pencil marks of `puzzle`.
    pub fn solves(&self, puzzle: &Self) -> bool {
        self.fault_as_solution_of(puzzle).is_none()
    }

    pub(super) fn fault_as_solution_of(&self, puzzle: &Self) -> Option<String> {
        if self.shape != puzzle.shape {
            return Some("it has another shape than the puzzle".to_owned());
        }
        for (cell, (&digit, &given)) in self.cells.iter().zip(&puzzle.cells).enumerate() {
            let is_marked = || puzzle.marks.as_ref().is_none_or(|marks| marks[cell] >> (digit - 1) & 1 == 1);
            let fault = match digit {
                0 => "is blank",
                _ if given != 0 && given != digit || !is_marked() => "differs from the puzzle",
                _ => continue,
            };
            return Some(format!("{} {fault}", self.shape.cell_name(cell)));
        }
        self.broken_rule(puzzle)
    }
}
