//! A magic square as a [`Problem`]: each cell takes one of the numbers that are left.

use backtrail_engine::bits::BitSet;
use backtrail_engine::{Count, Diagram, Goal, Problem, Spot};

use super::Magic;
use super::layout::{CellLines, SquareLayout};
use super::pool::NumberPool;
use super::square::{Square, align, images};

/// Powers of two, so that a masked index needs no bounds check.
const MAX_LINES: usize = 32;
const MAX_CELLS: usize = 128;
const OPEN: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(super) struct MagicModel<'a, P> {
    question: &'a Magic,
    layout: SquareLayout,
    /// The layout's cells again, where a move finds them without a pointer or a bounds check.
    lines: [CellLines; MAX_CELLS],
    pool: P,
    /// Whether to keep only one square of each class of rotations and reflections.
    unique: bool,
    /// Each cell's value, or [`OPEN`].
    values: [u8; MAX_CELLS],
    /// For each line, the sum that it lacks and the number of its open cells.
    lacking: [i64; MAX_LINES],
    open: [u8; MAX_LINES],
    /// The number of cells that the search has filled.
    filled: usize,
    /// Whether that takes a test of each square, since the layout breaks no symmetry.
    keeps_least: bool,
}

impl<'a, P: NumberPool> MagicModel<'a, P> {
    pub(super) fn new(question: &'a Magic, layout: SquareLayout, pool: P, unique: bool) -> Self {
        let (values, open, lacking) = ([OPEN; MAX_CELLS], [layout.order as u8; MAX_LINES], [0; MAX_LINES]);
        let lines = std::array::from_fn(|cell| layout.cells[cell % layout.cells.len()]);
        let mut model = Self {
            question,
            layout,
            lines,
            pool,
            unique,
            values,
            lacking,
            open,
            filled: 0,
            keeps_least: false,
        };
        model.lacking = [model.total() / question.order as i64; MAX_LINES];
        model
    }

    fn total(&self) -> i64 {
        self.question.numbers.iter().map(|&number| self.pool.amount(self.value_of(number))).sum()
    }

    /// The value of each cell of the square.
    fn cells(&self) -> &[u8] {
        &self.values[..self.layout.cells.len()]
    }

    fn value_of(&self, number: i64) -> usize {
        (0..).find(|&value| self.pool.number(value) == number).unwrap_or_default()
    }

    /// The centre of an odd square, if only the lower half of its values is searched.
    fn halved_centre(&self) -> Option<usize> {
        (P::IS_SYMMETRIC && self.layout.symmetries > 1 && self.layout.order % 2 == 1)
            .then_some(self.layout.cells.len() / 2)
    }

    #[cold]
    fn is_least_image(&self) -> bool {
        images(self.cells(), self.layout.order).all(|image| self.cells().iter().copied().le(image))
    }
}

impl<P: NumberPool> Problem for MagicModel<'_, P> {
    type Values = P::Set;
    type Solution = Square;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (0..self.layout.cells.len()).filter(|&cell| self.values[cell] == OPEN)
    }

    #[inline(always)]
    fn values(&self, cell: usize) -> P::Set {
        let (own, mut values) = (self.lines[cell % MAX_CELLS], !P::Set::EMPTY);
        own.for_each_line(
            #[inline(always)]
            |line| values &= self.pool.fitting(self.open[line % MAX_LINES], self.lacking[line % MAX_LINES]),
        );
        if own.diagonals != 0 {
            if let Some(floor) = own.floor {
                values &= !P::Set::below(self.values[usize::from(floor)].into());
            } else if self.halved_centre() == Some(cell) {
                values &= P::Set::below(cell + 1);
            }
        }
        values
    }

    #[inline(always)]
    fn assign(&mut self, cell: usize, value: usize) -> bool {
        let amount = self.pool.amount(value);
        self.pool.take(value);
        self.values[cell % MAX_CELLS] = value as u8;
        self.filled += 1;
        self.lines[cell % MAX_CELLS].for_each_line(|line| {
            self.lacking[line % MAX_LINES] -= amount;
            self.open[line % MAX_LINES] -= 1;
        });
        !self.keeps_least || self.filled < self.layout.plan.len() || self.is_least_image()
    }

    #[inline(always)]
    fn undo(&mut self, cell: usize, value: usize) {
        let amount = self.pool.amount(value);
        self.pool.put_back(value);
        self.values[cell % MAX_CELLS] = OPEN;
        self.filled -= 1;
        self.lines[cell % MAX_CELLS].for_each_line(|line| {
            self.lacking[line % MAX_LINES] += amount;
            self.open[line % MAX_LINES] += 1;
        });
    }

    fn solution(&self) -> Square {
        Square(self.cells().iter().map(|&value| self.pool.number(value.into())).collect())
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        let Magic { given, order, .. } = self.question;
        let mut fits = self.total() % *order as i64 == 0;
        for (cell, number) in given.iter().enumerate().filter_map(|(cell, number)| Some((cell, (*number)?))) {
            let value = self.value_of(number);
            fits = fits && self.values(cell).has(value) && self.assign(cell, value);
        }
        self.filled = 0;
        self.keeps_least = self.unique && self.layout.symmetries == 1;
        fits
    }

    /// The plan always takes a cell of the line that is nearest to full, with no need to compare them all.
    #[inline(always)]
    fn most_constrained(&self) -> Option<usize> {
        self.layout.plan.get(self.filled).copied()
    }

    fn weight(&self) -> Count {
        let has_opposite =
            self.halved_centre().is_some_and(|centre| usize::from(self.values[centre]) != centre);
        let images = if self.unique && self.layout.symmetries > 1 { 8 } else { 1 };
        Count::from((self.layout.symmetries / images) << u32::from(has_opposite))
    }

    fn degree(&self, cell: usize) -> Option<usize> {
        let mut others = 0;
        self.lines[cell % MAX_CELLS].for_each_line(|line| others += usize::from(self.open[line]) - 1);
        Some(others)
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        let cells = self.cells().iter().enumerate();
        Some(cells.filter(|&(_, &value)| value != OPEN).map(|(cell, &value)| (cell, value.into())).collect())
    }

    /// The sums so far stand to the right and below, with those of the diagonals in the corners.
    fn diagram(&self) -> Option<Diagram> {
        let order = self.layout.order;
        let sum = |arrow: &str, first: usize, step: usize| {
            let values =
                (0..order).map(|place| self.values[first + place * step]).filter(|&value| value != OPEN);
            let total: i128 = values.map(|value| i128::from(self.pool.number(value.into()))).sum();
            Spot::Note(format!("{arrow}{total}"))
        };
        let mut spots = Vec::new();
        for row in 0..order {
            spots.extend((0..order).map(|column| Spot::Aspect(row * order + column)));
            spots.extend([sum("", row * order, 1), Spot::Note(String::new())]);
        }
        spots.extend((0..order).map(|column| sum("", column, order)));
        spots.extend([sum("↘", 0, order + 1), sum("↙", order - 1, order - 1)]);
        let numbers = self.question.numbers.iter().map(|&number| self.value_of(number));
        let names = (0..=numbers.max()?).map(|value| self.pool.number(value));
        Some(Diagram::board(order + 2, spots).boxes(order, order).value_names(names))
    }

    fn label(&self, cell: usize, value: usize) -> String {
        let (row, column) = (cell / self.layout.order + 1, cell % self.layout.order + 1);
        format!("r{row}c{column}={}", self.pool.number(value))
    }

    fn picture(&self) -> Option<String> {
        let width = self.question.numbers.iter().map(|number| number.to_string().len()).max()?;
        let text = |&value: &u8| {
            if value == OPEN {
                format!("{:>width$}", ".")
            } else {
                self.pool.number(value.into()).to_string()
            }
        };
        Some(align(&self.cells().iter().map(text).collect::<Vec<_>>()))
    }
}
