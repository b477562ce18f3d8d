//! Puzzles as Python hands them over, and grids as it gets them back.

use backtrail::Input;
use backtrail::problems::sudoku::{GlobalRule, Grid, ReadOptions, Reader, Shape, Symbols};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyList, PyString};

use crate::remedies::in_sudoku_terms;
use crate::watch::bad_input;

/// A grid and how its digits were spelled, or why a row is none.
pub type Read = Result<(Grid, Symbols), String>;

/// What the caller has said about puzzles that are text.
#[derive(Clone, FromPyObject)]
#[pyo3(from_item_all)]
pub struct TextLayout {
    size: Option<usize>,
    symbols: Option<String>,
    column: Option<String>,
    header: Option<bool>,
    ignore: Vec<String>,
}

impl TextLayout {
    /// What also holds for the solutions beside the puzzles, which are bare grids.
    pub fn only_spelling(self) -> Self {
        Self { column: None, header: None, ignore: Vec::new(), ..self }
    }

    pub fn symbols(&self) -> PyResult<Option<Symbols>> {
        self.symbols.as_deref().map(str::parse).transpose().map_err(bad_input)
    }

    fn into_options(self) -> PyResult<ReadOptions> {
        let symbols = self.symbols()?;
        let mut options = self.ignore.into_iter().fold(ReadOptions::new(), ReadOptions::ignore);
        if let Some(size) = self.size {
            options = options.size(Shape::new(size).map_err(bad_input)?.size());
        }
        if let Some(symbols) = symbols {
            options = options.symbols(symbols);
        }
        if let Some(column) = self.column {
            options = options.column(column);
        }
        if let Some(has_header) = self.header {
            options = options.header(has_header);
        }
        Ok(options)
    }
}

/// The rules that all the rows share, and how they are written.
#[derive(Clone, Default)]
pub struct SharedRules {
    pub has_diagonals: bool,
    pub rules: Vec<GlobalRule>,
    /// `None` if all is left to the reader.
    options: Option<ReadOptions>,
}

impl SharedRules {
    pub fn new(names: &[String], layout: Option<TextLayout>) -> PyResult<Self> {
        let rules = names.iter().filter(|&name| name != "x").map(|name| {
            let choices = "x, windoku, anti-knight or anti-king, or a list of those";
            let rule = GlobalRule::ALL.iter().copied().find(|rule| rule.name() == name);
            rule.ok_or_else(|| bad_input(format!("variant cannot be {name:?}; choose {choices}")))
        });
        Ok(Self {
            has_diagonals: names.iter().any(|name| name == "x"),
            rules: rules.collect::<PyResult<_>>()?,
            options: layout.map(TextLayout::into_options).transpose()?,
        })
    }

    #[inline]
    fn grid(&self, shape: Shape, cells: &[u8]) -> Read {
        let grid = Grid::new(shape.with_diagonals(self.has_diagonals), cells);
        let grid = grid.ok_or_else(|| format!("a cell is not from 0 to {}", shape.size()))?;
        if self.rules.is_empty() {
            return Ok((grid, Symbols::DIGITS));
        }
        let grid = self
            .rules
            .iter()
            .try_fold(grid, |grid, &rule| grid.with_rule(rule))
            .ok_or("windoku needs square boxes")?;
        Ok((grid, Symbols::DIGITS))
    }

    /// The puzzle, if the text is 81 digits and dots. Setting a reader up takes longer than solving that.
    #[inline]
    pub fn usual(&self, text: &str) -> Option<(Grid, Symbols)> {
        let mut cells = <[u8; 81]>::try_from(text.as_bytes()).ok()?;
        cells.iter_mut().for_each(|cell| *cell = if *cell == b'.' { 0 } else { cell.wrapping_sub(b'0') });
        self.grid(Shape::CLASSIC, &cells).ok()
    }

    pub fn parse(&self, text: &str) -> Read {
        if self.options.is_none()
            && let Some(read) = self.usual(text)
        {
            return Ok(read);
        }
        let options = self.options.clone().unwrap_or_default().variants(true).diagonals(self.has_diagonals);
        let options = self.rules.iter().copied().fold(options, ReadOptions::rule);
        let mut reader = Reader::new(Input::from_bytes("text", text), &options)
            .map_err(|error| in_sudoku_terms(error.message()))?;
        match (reader.next(), reader.symbols(), reader.next()) {
            (Some(Ok(grid)), symbols, None) => Ok((grid, symbols)),
            (Some(Err(error)), ..) => Err(in_sudoku_terms(error.message())),
            _ => Err("the text is not exactly one puzzle; put each in a row of its own".to_owned()),
        }
    }
}

pub enum GivenRows {
    /// A byte for each cell.
    Cells(PyBackedBytes, Shape),
    /// Each row's text, or why it has none.
    Texts(Vec<Result<PyBackedStr, String>>),
}

impl GivenRows {
    /// From a list of texts and of exceptions for the rows that have none, or from bytes and the size of a grid.
    pub fn from_python(rows: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(list) = rows.cast::<PyList>() {
            let text = |row: Bound<'_, PyAny>| {
                row.extract().map_err(|error: PyErr| {
                    if row.is_instance_of::<PyString>() { error.to_string() } else { row.to_string() }
                })
            };
            return Ok(Self::Texts(list.iter().map(text).collect()));
        }
        let (cells, size) = rows.extract()?;
        Ok(Self::Cells(cells, Shape::new(size).map_err(bad_input)?))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Cells(cells, shape) => cells.len() / shape.cells(),
            Self::Texts(texts) => texts.len(),
        }
    }

    /// Whether it has only 9x9 grids with no rules of their own.
    pub fn is_classic(&self) -> bool {
        match self {
            Self::Cells(_, shape) => *shape == Shape::CLASSIC,
            Self::Texts(texts) => {
                texts.iter().flatten().all(|text| text.len() == 81 && !text.as_bytes().contains(&b'\n'))
            }
        }
    }

    #[inline]
    pub fn read(&self, row: usize, variant: &SharedRules) -> Read {
        match self {
            Self::Cells(cells, shape) => variant.grid(*shape, &cells[row * shape.cells()..][..shape.cells()]),
            Self::Texts(texts) => variant.parse(texts[row].as_deref().map_err(String::clone)?),
        }
    }

    /// An empty column of grids in the same form.
    pub fn column(&self, rows: usize) -> GridColumn {
        match self {
            Self::Cells(_, shape) => GridColumn::Cells(Vec::with_capacity(rows * shape.cells()), *shape),
            Self::Texts(_) => GridColumn::Texts(Vec::with_capacity(rows)),
        }
    }
}

pub enum GridColumn {
    /// All zeros where there is no grid.
    Cells(Vec<u8>, Shape),
    Texts(Vec<Option<String>>),
}

impl GridColumn {
    #[inline]
    pub fn push(&mut self, grid: Option<&Grid>, symbols: &Symbols) {
        match (self, grid) {
            (Self::Cells(cells, _), Some(grid)) => cells.extend_from_slice(grid.cells()),
            (Self::Cells(cells, shape), None) => cells.resize(cells.len() + shape.cells(), 0),
            (Self::Texts(texts), _) => texts.push(grid.map(|grid| symbols.line(grid))),
        }
    }

    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Self::Cells(cells, _) => Ok(PyBytes::new(py, &cells).into_any()),
            Self::Texts(texts) => PyList::new(py, texts).map(Bound::into_any),
        }
    }
}
