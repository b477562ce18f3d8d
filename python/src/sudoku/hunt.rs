//! Searches for rare puzzles.

use std::ops::ControlFlow;

use backtrail::problems::sudoku::{Aim, Grid, Hunt, ReadOptions, Shape, Symbols, Task};
use backtrail::{Goal, Input};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::rows::{GivenRows, SharedRules, TextLayout};
use super::{PuzzleOrder, make_columns};
use crate::remedies::in_sudoku_terms;
use crate::settings::{Keywords, named};
use crate::watch::{SearchResult, bad_input, reason, refusal};

/// The puzzles, their solutions, and the numbers of any ratings.
type Finds<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>, Vec<f64>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct HuntOrder {
    /// `None` for a vicinity.
    aim: Option<String>,
    remove_and_add: (usize, usize),
    minimal: bool,
    min_rating: Option<f64>,
    max_clues: Option<usize>,
    pool: Option<usize>,
    limit: Option<u64>,
    /// Of the puzzles that are sought, if none is given.
    size: usize,
}

impl HuntOrder {
    fn to_hunt(&self, puzzles: Vec<Grid>, shape: Shape) -> PyResult<Hunt> {
        let Some(aim) = &self.aim else {
            return Ok(
                Hunt::vicinity(puzzles, self.remove_and_add.0, self.remove_and_add.1).minimal(self.minimal)
            );
        };
        let mut hunt = Hunt::improve(named("the aim", aim, Aim::ALL, Aim::name)?, shape, puzzles);
        if let Some(size) = self.pool {
            hunt = hunt.pool(size);
        }
        if let Some(number) = self.min_rating {
            hunt = hunt.min_rating(number);
        }
        if let Some(clues) = self.max_clues {
            hunt = hunt.max_clues(clues);
        }
        Ok(hunt)
    }
}

/// What a hunt finds from these `rows`, as text or as cells like them.
#[pyfunction]
pub fn hunt_sudokus<'py>(
    request: HuntOrder,
    rows: &Bound<'py, PyAny>,
    layout: Option<TextLayout>,
    settings: &Bound<'py, PyDict>,
) -> PyResult<SearchResult<Finds<'py>>> {
    let asked_for = layout.as_ref().map(TextLayout::symbols).transpose()?.flatten();
    let (rows, rules) = (GivenRows::from_python(rows)?, SharedRules::new(&[], layout)?);
    let read =
        |row| rows.read(row, &rules).map_err(|cause| bad_input(format!("row {row} is invalid: {cause}")));
    let (puzzles, spellings): (Vec<Grid>, Vec<Symbols>) =
        (0..rows.len()).map(read).collect::<PyResult<_>>()?;
    let shape =
        puzzles.first().map_or(Shape::new(request.size).map_err(bad_input), |first| Ok(first.shape()))?;
    let (hunt, symbols) =
        (request.to_hunt(puzzles, shape)?, spellings.first().copied().or(asked_for).unwrap_or_default());
    run_into(&hunt, request.limit, [rows.column(0), rows.column(0)], symbols, settings)
}

/// [`generate_sudokus`](super::generate_sudokus) for a pattern, and before that, its size.
#[pyfunction]
pub fn fill_pattern<'py>(
    request: PuzzleOrder,
    pattern: &str,
    size: Option<usize>,
    minimal: bool,
    settings: &Bound<'py, PyDict>,
) -> PyResult<(usize, SearchResult<Finds<'py>>)> {
    let options = size.into_iter().fold(ReadOptions::new(), ReadOptions::size);
    let pattern = Grid::read_pattern(Input::from_bytes("pattern", pattern), &options)
        .map_err(|error| bad_input(in_sudoku_terms(error.message())))?;
    let (size, columns) = (pattern.shape().size(), make_columns(pattern.shape(), request.as_array));
    let hunt = Hunt::pattern(pattern).minimal(minimal).only(&request.difficulties()?, &request.techniques()?);
    Ok((size, run_into(&hunt, Some(request.count), columns, Symbols::DIGITS, settings)?))
}

fn run_into<'py>(
    hunt: &Hunt,
    limit: Option<u64>,
    [mut puzzles, mut solutions]: [super::GridColumn; 2],
    symbols: Symbols,
    settings: &Bound<'py, PyDict>,
) -> PyResult<SearchResult<Finds<'py>>> {
    let (py, settings, mut ratings) =
        (settings.py(), Keywords::from_keywords(settings)?.limit(limit), Vec::new());
    settings.check(&|ability| Task::Minimise.abilities().contains(&ability), Goal::First)?;
    let outcome = settings.run(py, |search, _| {
        let outcome = hunt.run(search, |find| {
            puzzles.push(Some(&find.puzzle), &symbols);
            solutions.push(Some(&find.solution), &symbols);
            ratings.extend(find.rating.map(|rating| rating.number()));
            ControlFlow::Continue(())
        });
        outcome.map_err(|error| refusal(&error.to_message()))
    })?;
    Ok(((puzzles.into_python(py)?, solutions.into_python(py)?, ratings), reason(outcome.stop())))
}
