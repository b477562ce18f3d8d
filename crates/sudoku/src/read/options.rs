//! What a user can say about an input, in place of the reader's guesses.

use backtrail_io::text::Encoding;
use backtrail_message::{Message, Remedy, message};

use crate::{GlobalRule, Shape, Symbols};

/// How an input lays its puzzles out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// One puzzle a line, as cells or as 729 pencil marks.
    Lines,
    /// One row a line.
    Grids,
    /// CSV or TSV, with the puzzles in one column.
    Csv,
    /// Nested lists, as in JSON or Python.
    Lists,
}

impl InputFormat {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Lines, Self::Grids, Self::Csv, Self::Lists];

    /// The name that `--input-format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "line",
            Self::Grids => "grid",
            Self::Csv => "csv",
            Self::Lists => "json",
        }
    }
}

/// Settles what a [`Reader`](super::Reader) would otherwise guess.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(super) format: Option<InputFormat>,
    pub(super) size: Option<usize>,
    boxes: Option<Shape>,
    diagonals: bool,
    pub(super) rules: Vec<GlobalRule>,
    pub(super) takes_variants: bool,
    pub(super) symbols: Option<Symbols>,
    pub(super) column: Option<String>,
    pub(super) solution_column: Option<String>,
    /// Whether that column was named as one of predictions.
    pub(super) has_predictions: bool,
    pub(super) first_cell: Option<(usize, usize)>,
    pub(super) encoding: Option<Encoding>,
    pub(super) has_header: Option<bool>,
    pub(super) ignored: Vec<String>,
}

impl ReadOptions {
    /// Options that leave everything to be detected.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the layout.
    pub fn format(self, format: InputFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets the grid size, and leaves the box shape open.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets the box shape, and with it the size.
    pub fn boxes(self, shape: Shape) -> Self {
        Self { boxes: Some(shape), size: self.size.or(Some(shape.size())), ..self }
    }

    /// Reads the puzzles as Sudoku X, or not.
    pub fn diagonals(self, diagonals: bool) -> Self {
        Self { diagonals, ..self }
    }

    /// Gives every puzzle one more rule.
    pub fn rule(mut self, rule: GlobalRule) -> Self {
        self.rules.push(rule);
        self
    }

    /// Lets a [`Reader`](super::Reader) take files whose puzzles have rules of their own, such as cages. A
    /// [`Batch`](crate::Batch) always does. `docs/sudoku-variants.md` has the format.
    pub fn variants(self, takes_variants: bool) -> Self {
        Self { takes_variants, ..self }
    }

    /// Sets how digits are spelled.
    pub fn symbols(self, symbols: Symbols) -> Self {
        Self { symbols: Some(symbols), ..self }
    }

    /// Sets the CSV column or JSON field that holds the puzzles, by name or by number from 1.
    pub fn column(self, column: impl Into<String>) -> Self {
        Self { column: Some(column.into()), ..self }
    }

    /// Sets the CSV column or JSON field that holds the solutions, by name or by number from 1.
    pub fn solution_column(self, column: impl Into<String>) -> Self {
        Self { solution_column: Some(column.into()), ..self }
    }

    /// Sets the column or field of the predictions to score, which are read in place of the solutions.
    pub fn prediction_column(self, column: impl Into<String>) -> Self {
        Self { has_predictions: true, ..self.solution_column(column) }
    }

    /// Sets the row and the column, each from 1, in which a spreadsheet has the first cell of its first grid.
    pub fn first_cell(self, row: usize, column: usize) -> Self {
        Self { first_cell: Some((row.max(1), column.max(1))), ..self }
    }

    /// Sets the encoding of every input.
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// Says whether the first row of a table, below any title, names its columns.
    pub fn header(self, has_header: bool) -> Self {
        Self { has_header: Some(has_header), ..self }
    }

    /// Leaves out the column, field or rule of this name, though it could change the answer.
    pub fn ignore(mut self, name: impl Into<String>) -> Self {
        self.ignored.push(name.into());
        self
    }

    /// Whether they give every puzzle a rule, or other boxes than the usual ones.
    pub(crate) fn adds_rules(&self) -> bool {
        let has_own_boxes = self.boxes.is_some_and(|shape| Shape::new(shape.size()) != Ok(shape));
        self.diagonals || has_own_boxes || !self.rules.is_empty()
    }

    pub(super) fn allows(&self, format: InputFormat) -> bool {
        self.format.is_none_or(|own| own == format)
    }

    /// Whether the field of this name, or any that it lies in, is left out.
    pub(super) fn ignores(&self, name: &str) -> bool {
        let is_named = |own: &String| {
            [name].into_iter().chain(name.split('.')).any(|part| own.eq_ignore_ascii_case(part))
        };
        self.ignored.iter().any(is_named)
    }

    pub(super) fn speaks_of_columns(&self) -> bool {
        self.column.is_some() || self.solution_column.is_some() || self.has_header.is_some()
    }

    /// Why they cannot all hold, if they cannot.
    pub(super) fn conflict(&self) -> Option<Message> {
        let size = self.size?;
        if let Err(error) = Shape::new(size) {
            Some(error.to_string().into())
        } else if self.boxes.is_some_and(|shape| shape.size() != size) {
            let cause = format!("the boxes do not hold {size} cells");
            Some(message![cause, "; drop ", Remedy::setting("size"), " or change ", Remedy::setting("boxes")])
        } else if self.sizes().next().is_none() {
            let cause = format!("a {size}x{size} grid needs {size} symbols");
            Some(message![cause, "; give more to ", Remedy::setting("symbols")])
        } else {
            None
        }
    }

    /// The sizes that a puzzle may have, likeliest first.
    pub(super) fn sizes(&self) -> impl Iterator<Item = usize> {
        let listed = self.symbols.map(|symbols| symbols.capacity()).filter(|&capacity| capacity < 25);
        let suits = move |&size: &usize| {
            self.size.is_none_or(|own| own == size) && listed.is_none_or(|listed| listed >= size)
        };
        Shape::SIZES.into_iter().filter(suits)
    }

    /// The shape of a puzzle of a supported size, whose picture may show how wide its boxes are.
    pub(super) fn shape(&self, size: usize, box_width: Option<usize>) -> Shape {
        let drawn = box_width.and_then(|width| Shape::with_boxes(size / width, width).ok());
        let shape = self.boxes.or(drawn).or(Shape::new(size).ok()).unwrap_or(Shape::CLASSIC);
        shape.with_diagonals(self.diagonals || shape.has_diagonals())
    }
}
