//! The words of each trial, replayed on plain pencil marks.

use backtrail::Search;
use backtrail::problems::sudoku::{Batch, Grid, Shape, Task};
use backtrail_testing::each_isa;

use crate::reasoning::{Marks, assert_leads_to, fill_in};

/// Puzzles that our searches found, and the depth that each needs. The last search began at a published puzzle.
pub const NEEDING: [(&str, &str); 3] = [
    ("trial-1", ".1...5.6...3.76.....79..8.......8..97.5..1....48...7..5.....2.....1....63..42...8"),
    ("trial-2", ".2..7.56......4..2..7.....3..6..8....1..2..3.9.......486...94....5..7......5...1."),
    ("trial-3", "3.......1....723......3..45..6.......71.8....23..67....827..1..6...23...7..81.6.."),
];

struct Words<'a> {
    rest: &'a str,
    shape: Shape,
}

impl Words<'_> {
    fn takes(&mut self, words: &str) -> bool {
        self.rest.trim_start().strip_prefix(words).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, words: &str) {
        assert!(self.takes(words), "expected `{words}` at `{}`", self.rest);
    }

    fn number(&mut self) -> usize {
        let (digit, rest) = self.rest.trim_start().split_at(1);
        self.rest = rest;
        digit.parse().unwrap()
    }

    fn cell(&mut self) -> Option<usize> {
        self.takes("r").then(|| {
            let row = self.number();
            self.expect("c");
            self.shape.size() * (row - 1) + self.number() - 1
        })
    }

    /// The cells of a unit that can take a digit.
    fn places(&mut self, marks: &Marks, digit: u8) -> Vec<usize> {
        let (size, (box_rows, box_columns)) = (self.shape.size(), self.shape.boxes());
        let kind =
            ["row", "column", "box", "diagonal"].into_iter().position(|kind| self.takes(kind)).unwrap();
        let number = self.number() - 1;
        let is_in = |row: usize, column: usize| match kind {
            0 => row == number,
            1 => column == number,
            2 => row / box_rows * box_rows + column / box_columns == number,
            _ => column == [row, size - 1 - row][number],
        };
        (0..marks.len())
            .filter(|&cell| is_in(cell / size, cell % size) && marks[cell].contains(&digit))
            .collect()
    }

    /// Follows one trial to its contradiction, and returns what it supposed and its depth.
    fn trial(&mut self, mut marks: Marks) -> ((usize, u8), usize) {
        self.expect("if");
        let supposed = (self.cell().unwrap(), (self.expect("is"), self.number() as u8).1);
        self.expect(", then");
        fill_in(&mut marks, self.shape, supposed.0, supposed.1);
        let mut depth = 1;
        loop {
            self.takes("and");
            let Some(cell) = self.cell() else {
                let digit = self.number() as u8;
                self.expect("has no place in");
                assert!(self.places(&marks, digit).is_empty());
                return (supposed, depth);
            };
            if self.takes("has no candidate") {
                assert!(marks[cell].is_empty());
                return (supposed, depth);
            } else if self.takes("is not") {
                let digit = self.number() as u8;
                self.expect("[");
                let (refuted, inner_depth) = self.trial(marks.clone());
                assert_eq!(refuted, (cell, digit));
                marks[cell].retain(|&own| own != digit);
                depth = depth.max(inner_depth + 1);
                self.expect("],");
            } else {
                self.expect("is");
                let digit = self.number() as u8;
                if self.takes("(its last place in") {
                    assert_eq!(self.places(&marks, digit), [cell]);
                } else {
                    self.expect("(its last candidate");
                    assert_eq!(marks[cell], [digit]);
                }
                fill_in(&mut marks, self.shape, cell, digit);
                self.expect("),");
            }
        }
    }
}

/// Checks each link of a step's `sentence`, and returns the candidate that it refutes and its depth.
pub fn replay(sentence: &str, marks: &Marks, shape: Shape) -> ((usize, u8), usize) {
    let mut words = Words { rest: sentence, shape };
    let (refuted @ (cell, digit), depth) = words.trial(marks.clone());
    assert_eq!(words.rest, format!(", so {} is not {digit}.", shape.cell_name(cell)));
    (refuted, depth)
}

#[test]
fn each_depth_is_explained_and_rated_alike_in_any_arrangement() {
    let mut numbers = Vec::new();
    for (name, puzzle) in NEEDING {
        let puzzle: [Grid; 1] = [puzzle.parse().unwrap()];
        let answer =
            |task| Batch::new(task).copies(4).run(&puzzle, &Search::new()).answer().unwrap().remove(0);
        let (explained, rating) = (answer(Task::Explain), answer(Task::RateByTechnique).rating().unwrap());
        assert_leads_to(&puzzle[0], explained.steps(), &answer(Task::Solve).solution.unwrap());
        let trials =
            explained.steps().iter().map(|step| step.name()).filter(|name| name.starts_with("trial"));
        assert_eq!((trials.max(), rating.name()), (Some(name), name));

        let copies = Vec::from_iter(answer(Task::Shuffle).copies().iter().map(|(copy, _)| copy.clone()));
        for search in each_isa() {
            let rated = Batch::new(Task::RateByTechnique).run(&copies, &search).answer().unwrap();
            assert_eq!(Vec::from_iter(rated.iter().map(|answer| answer.rating())), [Some(rating); 4]);
        }
        numbers.push(rating.number());
    }
    assert_eq!(numbers, [16.03, 17.11, 18.41]);
}
