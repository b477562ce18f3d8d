//! Choosing, once, the CSV columns or JSON fields that hold the puzzles and their solutions.

use super::ReadOptions;
use super::cells::{self, Notation};
use crate::text::escape::excerpt;

const PUZZLE_NAMES: [&str; 9] =
    ["puzzle", "quiz", "question", "problem", "unsolved", "board", "grid", "sudoku", "input"];
const SOLUTION_NAMES: [&str; 5] = ["solution", "answer", "solved", "output", "target"];

/// The fault of a record with a rival to its solution, in a field that was empty when the solution was chosen.
pub(super) const RIVAL: &str = "another field also holds a grid, and could be the solution to verify; name one with `.solution_column()`";

pub(super) fn names_a_solution(name: &str) -> bool {
    let name = name.to_lowercase();
    SOLUTION_NAMES.iter().any(|word| name.contains(word)) && !name.contains("unsolved")
}

pub(super) fn names_a_puzzle(name: &str) -> bool {
    let name = name.to_lowercase();
    PUZZLE_NAMES.iter().any(|word| name.contains(word)) && !names_a_solution(&name)
}

/// A column's name, and its text in the first records.
pub(super) struct Column {
    pub name: String,
    pub samples: Vec<Vec<u8>>,
}

/// The notation of the size that explains the most cells of these texts, if any is a grid.
pub(super) fn notation<'a>(
    texts: impl Iterator<Item = &'a [u8]> + Clone,
    options: &ReadOptions,
) -> Option<Notation> {
    let explained = |notation: &Notation| {
        let is_grid = |text: &&[u8]| {
            text.len() >= notation.cells()
                && (notation.is_shown_by(&cells::to_ascii(text)) || notation.parse(text).is_ok())
        };
        notation.cells() * texts.clone().filter(is_grid).count()
    };
    let scores = Notation::each(options).map(|notation| (explained(&notation), notation));
    scores
        .filter(|&(cells, _)| cells > 0)
        .min_by_key(|&(cells, _)| std::cmp::Reverse(cells))
        .map(|best| best.1)
}

/// The indices of the columns that are read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub puzzle: usize,
    pub solution: Option<usize>,
}

/// What a column's samples hold.
struct Content {
    /// Grids with blanks.
    puzzles: usize,
    /// Grids with or without blanks, and damaged ones.
    grids: usize,
}

impl Content {
    fn of(column: &Column, notation: &Notation) -> Self {
        let mut content = Self { puzzles: 0, grids: 0 };
        for text in column.samples.iter().filter(|text| notation.resembles_a_grid(text)) {
            content.grids += 1;
            content.puzzles +=
                usize::from(notation.parse(text).is_ok_and(|puzzle| puzzle.grid.cells.contains(&0)));
        }
        content
    }
}

/// Chooses by the options, or else by content and name. If the solution `is_judged`, a doubt about it is an error.
pub(super) fn choose(columns: &[Column], notation: &Notation, is_judged: bool) -> Result<Choice, String> {
    let contents: Vec<Content> = columns.iter().map(|column| Content::of(column, notation)).collect();
    let all: Vec<usize> = (0..columns.len()).collect();
    let list = |indices: &[usize]| {
        let names: Vec<String> =
            indices.iter().take(12).map(|&index| excerpt(&columns[index].name)).collect();
        names.join(", ") + if indices.len() > names.len() { ", ..." } else { "" }
    };
    let find = |wanted: &String, flag: &str| {
        let by_name = columns.iter().position(|column| column.name.eq_ignore_ascii_case(wanted));
        let by_number =
            wanted.parse::<usize>().ok().and_then(|number| all.get(number.checked_sub(1)?).copied());
        by_name.or(by_number).ok_or_else(|| {
            format!(
                "there is no column {}; give {flag} one of {}, or its number",
                excerpt(wanted),
                list(&all)
            )
        })
    };
    let ReadOptions { column, solution_column, has_predictions, .. } = &notation.options;
    let setting = if *has_predictions { "`.prediction_column()`" } else { "`.solution_column()`" };
    let named_solution = solution_column.as_ref().map(|name| find(name, setting)).transpose()?;

    // Content counts for more than a name, since `puzzle_id` is a name too.
    let merit = |&index: &usize| {
        let (name, Content { puzzles, grids }) = (&columns[index].name, &contents[index]);
        match 2 * puzzles > *grids {
            _ if names_a_solution(name) || named_solution == Some(index) => 0,
            true => 4 + u8::from(names_a_puzzle(name)),
            false => 2 * u8::from(names_a_puzzle(name)) + u8::from(*grids > 0),
        }
    };
    let most = all.iter().map(merit).max().unwrap_or(0);
    let best: Vec<usize> = all.iter().copied().filter(|index| merit(index) == most).collect();
    let puzzle = match (column, &best[..]) {
        (Some(name), _) => find(name, "`.column()`")?,
        (None, &[only]) if most > 0 => only,
        _ => {
            return Err(format!(
                "cannot tell which of {} holds the puzzles; name it with `.column()`",
                list(&best)
            ));
        }
    };

    let others = all.iter().copied().filter(|&index| index != puzzle);
    let (rivals, others): (Vec<usize>, Vec<usize>) = others.partition(|&index| contents[index].grids > 0);
    if is_judged && named_solution.is_none() && rivals.len() > 1 {
        let rivals = list(&rivals);
        return Err(format!(
            "any of {rivals} could be the solution to verify; name it with `.solution_column()`"
        ));
    } else if named_solution == Some(puzzle) {
        return Err(format!("`.column()` and {setting} name the same column; change one"));
    }
    let by_name =
        |among: &[usize]| among.iter().copied().find(|&index| names_a_solution(&columns[index].name));
    let solution = named_solution.or(by_name(&rivals)).or(rivals.first().copied()).or(by_name(&others));
    Ok(Choice { puzzle, solution })
}

/// `puzzles in `a` and solutions in `b``, for the summary. The solutions are named only if they are judged.
pub(super) fn describe(puzzle: &str, solution: Option<&str>) -> String {
    let solutions = solution.map(|name| format!(" and solutions in {}", excerpt(name))).unwrap_or_default();
    format!("puzzles in {}{solutions}", excerpt(puzzle))
}
