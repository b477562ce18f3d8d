//! Sudoku batches. Python hands the rows over a chunk at a time, so that memory stays bounded.

pub mod hunt;
mod part;
mod rows;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use backtrail::problems::sudoku::{
    Batch, Difficulty, Generator, Propagation, Shape, Status, Symbols, Symmetry, Task, Technique,
};
use backtrail::{AnyInstance, Goal, Search};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use rayon::prelude::*;

use self::part::{AnsweredRows, RowQuestion};
use self::rows::{GivenRows, GridColumn, SharedRules, TextLayout};
use crate::problem::PyProblem;
use crate::settings::{Keywords, named, seconds};
use crate::watch::{SearchResult, bad_input, reason, refusal, without_gil};

/// So few classic puzzles are solved before a thread could be started.
const FEW: usize = 16;
/// Reading and writing rows takes as long as solving them, so each thread does that for this many of its own.
const STRETCH: usize = 512;

const TASKS: [(&str, Task); 15] = [
    ("solve", Task::Solve),
    ("solve-any", Task::SolveAny),
    ("check", Task::Check),
    ("check-minimal", Task::CheckMinimal),
    ("count", Task::Count),
    ("difficulty", Task::Rate),
    ("technique", Task::RateByTechnique),
    ("verify", Task::Verify),
    ("canonical", Task::Canonical),
    ("shuffle", Task::Shuffle),
    ("explain", Task::Explain),
    ("hint", Task::Hint),
    ("minimise", Task::Minimise),
    ("candidates", Task::Candidates),
    ("score", Task::Score),
];

/// The names of the statuses, by their numbers.
#[pyfunction]
pub fn sudoku_statuses() -> Vec<&'static str> {
    Status::ALL.iter().map(|status| status.name()).collect()
}

#[pyclass(frozen, module = "backtrail._native")]
pub struct SudokuBatch {
    question: RowQuestion,
    limit: Option<u64>,
}

/// A [`AnsweredRows`]: its statuses, two columns of grids, details as JSON, and errors.
type AnswerColumns<'py> =
    (Bound<'py, PyBytes>, Bound<'py, PyAny>, Bound<'py, PyAny>, Option<String>, Vec<(usize, String)>);

fn columns(
    py: Python<'_>,
    AnsweredRows { statuses, grids: [grids, solutions], details, errors, .. }: AnsweredRows,
) -> PyResult<AnswerColumns<'_>> {
    let details = (!details.is_empty()).then(|| serde_json::Value::from(details).to_string());
    Ok((PyBytes::new(py, &statuses), grids.into_python(py)?, solutions.into_python(py)?, details, errors))
}

#[pymethods]
impl SudokuBatch {
    #[new]
    fn new(
        task: &str,
        variant: Vec<String>,
        layout: Option<TextLayout>,
        copies: u16,
        limit: Option<u64>,
        puzzle_timeout: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (_, task) = named("the task", task, &TASKS, |(name, _)| name)?;
        let mut batch = Batch::new(task).copies(copies);
        if let Some(timeout) = puzzle_timeout {
            batch = batch.puzzle_timeout(seconds("puzzle_timeout", &timeout)?);
        }
        Ok(Self {
            question: RowQuestion {
                task,
                batch,
                variant: SharedRules::new(&variant, layout.clone())?,
                variant_beside: SharedRules::new(&variant, layout.map(TextLayout::only_spelling))?,
                copies: copies.into(),
            },
            limit,
        })
    }

    /// The answers, in consecutive parts.
    fn run<'py>(
        &self,
        rows: &Bound<'py, PyAny>,
        beside: Option<Bound<'py, PyAny>>,
        settings: &Bound<'py, PyDict>,
    ) -> PyResult<SearchResult<Vec<AnswerColumns<'py>>>> {
        let (py, question, has_settings) = (rows.py(), &self.question, !settings.is_empty());
        let (rows, beside) =
            (GivenRows::from_python(rows)?, beside.as_ref().map(GivenRows::from_python).transpose()?);
        let (settings, length) = (Keywords::from_keywords(settings)?.limit(self.limit), rows.len());
        settings
            .check(&|ability| question.task.abilities().contains(&ability), question.task.goal(self.limit))?;
        let is_plain =
            question.variant.rules.is_empty() && !question.variant.has_diagonals && rows.is_classic();
        let is_quick = is_plain && matches!(question.task, Task::Solve | Task::SolveAny | Task::Check);
        let parts: Vec<AnsweredRows> = if is_quick && length <= FEW && !has_settings {
            vec![without_gil(py, || question.answer(&rows, None, 0..length, &Search::new().threads(1)))]
        } else {
            settings.run(py, |search, _| {
                if !is_quick || length < STRETCH || settings.has_node_limit {
                    return Ok(vec![question.answer(&rows, beside.as_ref(), 0..length, search)]);
                }
                let (started, timeout) = (Instant::now(), settings.timeout.unwrap_or(Duration::MAX));
                let alone = || search.clone().threads(1).timeout(timeout.saturating_sub(started.elapsed()));
                let answer =
                    |start: usize| question.answer(&rows, None, start..length.min(start + STRETCH), &alone());
                Ok((0..length).into_par_iter().step_by(STRETCH).with_max_len(1).map(answer).collect())
            })?
        };
        let stopped = parts.iter().position(|part| part.stop.is_some());
        let stop = reason(stopped.and_then(|place| parts[place].stop));
        let kept = parts.into_iter().take(stopped.map_or(usize::MAX, |place| place + 1));
        Ok((kept.map(|part| columns(py, part)).collect::<PyResult<_>>()?, stop))
    }
}

/// The status and the solution of one classic line, or `None` for any other text. It is [`SudokuBatch`] without the set-up.
#[pyfunction]
pub fn solve_line(text: &str) -> Option<(&'static str, Option<String>)> {
    let (puzzle, _) = SharedRules::default().usual(text)?;
    let answer = Batch::new(Task::Solve).run(&[puzzle], &Search::new().threads(1)).into_so_far().pop()?;
    Some((answer.status.name(), answer.solution.map(|solution| Symbols::DIGITS.line(&solution))))
}

/// The size of a puzzle, and the problem of completing it.
#[pyfunction]
pub fn sudoku_problem(
    text: &str,
    variant: Vec<String>,
    layout: Option<TextLayout>,
) -> PyResult<(usize, PyProblem)> {
    let (puzzle, _) = SharedRules::new(&variant, layout)?.parse(text).map_err(bad_input)?;
    let size = puzzle.shape().size();
    let make = move |_: &_| {
        let (instance, puzzle) = (puzzle.to_instance(Propagation::default()), puzzle.clone());
        Ok(AnyInstance::mapping(instance, move |grid| {
            grid.solves(&puzzle).then(|| grid.cells().iter().map(|&digit| digit.into()).collect())
        }))
    };
    Ok((size, PyProblem::new(false, make)))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PuzzleOrder {
    count: u64,
    size: usize,
    diagonals: bool,
    clues: Option<(usize, usize)>,
    difficulties: Vec<String>,
    techniques: Vec<String>,
    symmetry: String,
    distinct: bool,
    as_array: bool,
}

impl PuzzleOrder {
    fn difficulties(&self) -> PyResult<Vec<Difficulty>> {
        self.difficulties
            .iter()
            .map(|name| named("difficulty", name, Difficulty::ALL, Difficulty::name))
            .collect()
    }

    fn techniques(&self) -> PyResult<Vec<Technique>> {
        self.techniques.iter().map(|name| named("technique", name, Technique::ALL, Technique::name)).collect()
    }
}

/// Empty columns for puzzles and for their solutions.
fn make_columns(shape: Shape, as_array: bool) -> [GridColumn; 2] {
    [(); 2]
        .map(|()| if as_array { GridColumn::Cells(Vec::new(), shape) } else { GridColumn::Texts(Vec::new()) })
}

/// The puzzles and their solutions.
#[pyfunction]
pub fn generate_sudokus<'py>(
    request: PuzzleOrder,
    settings: &Bound<'py, PyDict>,
) -> PyResult<SearchResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
    let (py, shape) =
        (settings.py(), Shape::new(request.size).map_err(bad_input)?.with_diagonals(request.diagonals));
    let mut generator = Generator::new(shape)
        .symmetry(named("symmetry", &request.symmetry, Symmetry::ALL, Symmetry::name)?)
        .difficulty(&request.difficulties()?)
        .techniques(&request.techniques()?)
        .distinct(request.distinct);
    if let Some((least, most)) = request.clues {
        generator = generator.clues(least..=most);
    }
    let symbols = if request.size > 9 { Symbols::NUMBERS } else { Symbols::DIGITS };
    let [mut puzzles, mut solutions] = make_columns(shape, request.as_array);
    let settings = Keywords::from_keywords(settings)?;
    settings.check(&|ability| Task::Minimise.abilities().contains(&ability), Goal::First)?;
    let outcome = settings.run(py, |search, _| {
        let keep = |puzzle: &_, solution: &_| {
            puzzles.push(Some(puzzle), &symbols);
            solutions.push(Some(solution), &symbols);
            ControlFlow::Continue(())
        };
        generator.generate(request.count, search, keep).map_err(|error| refusal(&error.to_message()))
    })?;
    Ok(((puzzles.into_python(py)?, solutions.into_python(py)?), reason(outcome.stop())))
}
