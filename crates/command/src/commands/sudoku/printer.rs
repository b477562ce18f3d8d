//! Writing puzzles that have been made or found.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use backtrail_engine::{Outcome, Search, Stop};
use backtrail_sudoku::{Answer, Batch, Difficulty, Format, Grid, Rating, Shape, Sheet, Symbols, Task};
use serde_json::{Value, json};

use crate::session::Session;
use crate::terminal::format::FileFormat;
use crate::terminal::text::counted;

pub const MOST_IN_A_BOOKLET: usize = 10_000;

/// Takes a puzzle, its solution, and its rating if that is known.
type Print<'a> = dyn FnMut(&Grid, &Grid, Option<Rating>) -> ControlFlow<()> + Send + 'a;
type Source<'a> = dyn FnMut(Search, &mut Print<'_>) -> Result<Outcome<u64>> + 'a;

pub struct Printer {
    pub shape: Shape,
    pub symbols: Symbols,
    format: Format,
    is_rated: bool,
    /// Whether lines and grids have the number of clues, as the other formats always do.
    shows_clues: bool,
}

fn answer(task: Task, puzzle: &Grid) -> Answer {
    Batch::new(task).run(std::slice::from_ref(puzzle), &Search::new().threads(1)).into_so_far().remove(0)
}

/// What stands beside a puzzle's number on a page, such as `hard` or `hard (x-wing 10.31)`.
pub fn caption(difficulty: Option<Difficulty>, rating: Option<Rating>) -> String {
    let rating = rating.map_or(String::new(), |rating| format!(" ({rating})"));
    difficulty.map_or(String::new(), |difficulty| format!("{}{rating}", difficulty.plain_name()))
}

fn joined(values: &[Value], separator: &str) -> String {
    let word = |value: &Value| {
        value
            .as_f64()
            .map_or_else(|| value.as_str().unwrap_or_default().to_owned(), |number| format!("{number:.2}"))
    };
    values.iter().map(|value| format!("{separator}{}", word(value))).collect()
}

impl Printer {
    pub fn new(shape: Shape, symbols: Option<Symbols>, format: Format) -> Result<Self> {
        let symbols = symbols.unwrap_or(if shape.size() > 9 { Symbols::NUMBERS } else { Symbols::DIGITS });
        ensure!(
            symbols.capacity() >= shape.size(),
            "the grid needs {} symbols; give more to --symbols",
            shape.size()
        );
        Ok(Self { shape, symbols, format, is_rated: false, shows_clues: false })
    }

    pub fn rated(self, is_rated: bool) -> Self {
        Self { is_rated, ..self }
    }

    pub fn with_clues(self, shows_clues: bool) -> Self {
        Self { shows_clues, ..self }
    }

    /// All that decides the text of a puzzle, for a checkpoint.
    pub fn name(&self) -> String {
        let digits = Vec::from_iter((1..=self.shape.size() as u8).cycle().take(self.shape.cells()));
        let spelling =
            Grid::new(self.shape, &digits).map(|grid| self.symbols.line(&grid)).unwrap_or_default();
        format!("{} {} {spelling}", self.format.name(), self.is_rated)
    }

    fn rating_columns(&self) -> &'static [&'static str] {
        if !self.is_rated {
            &[]
        } else if Task::RateByTechnique.refusal(&Grid::empty(self.shape)).is_some() {
            &["difficulty"]
        } else {
            &["difficulty", "technique", "rating"]
        }
    }

    /// Whether it shows each puzzle's [`Rating`], which it otherwise has to work out itself.
    pub fn shows_ratings(&self) -> bool {
        self.rating_columns().contains(&"rating")
    }

    fn rating(&self, puzzle: &Grid, known: Option<Rating>) -> Option<Rating> {
        if known.is_some() || !self.shows_ratings() {
            known
        } else {
            answer(Task::RateByTechnique, puzzle).rating()
        }
    }

    /// One for each of the [`rating_columns`](Self::rating_columns).
    fn ratings(&self, puzzle: &Grid, known: Option<Rating>) -> Vec<Value> {
        if !self.is_rated {
            return Vec::new();
        }
        let mut values = vec![answer(Task::Rate, puzzle).difficulty.map(Difficulty::name).into()];
        if let Some(rating) = self.rating(puzzle, known) {
            values.extend([rating.name().into(), rating.number().into()]);
        }
        values
    }

    /// What goes before the first puzzle.
    pub fn header(&self) -> String {
        if self.format != Format::Csv {
            return String::new();
        }
        let rules = (!Grid::empty(self.shape).rules_text().is_empty()).then_some("rules");
        [&["puzzle", "solution", "clues"], self.rating_columns(), rules.as_slice()].concat().join(",") + "\n"
    }

    pub fn text(&self, puzzle: &Grid, solution: &Grid, rating: Option<Rating>) -> String {
        let (symbols, ratings) = (self.symbols, self.ratings(puzzle, rating));
        let (line, clues) = (symbols.line(puzzle), puzzle.clues());
        let rules = Some(puzzle.rules_text()).filter(|rules| !rules.is_empty());
        let mut note = joined(&ratings, " ");
        if self.shows_clues {
            note.insert_str(0, &format!(" {clues} clues"));
        }
        match self.format {
            Format::Grid if note.is_empty() => symbols.picture(puzzle),
            Format::Grid => format!("#{note}\n{}", symbols.picture(puzzle)),
            Format::Csv => {
                let rules = rules.map_or(String::new(), |rules| format!(",\"{rules}\""));
                format!("{line},{},{clues}{}{rules}", symbols.line(solution), joined(&ratings, ","))
            }
            Format::Json => {
                let mut object = json!({ "status": "unique", "complete": true, "puzzle": line, "solution": symbols.line(solution), "clues": clues });
                self.rating_columns().iter().zip(ratings).for_each(|(&name, value)| object[name] = value);
                if let Some(rules) = rules {
                    object["rules"] = rules.into();
                }
                object.to_string()
            }
            // Words after a line of numbers would not read back.
            _ if line.contains(' ') && !note.is_empty() => format!("#{note}\n{line}"),
            _ => line + &note,
        }
    }

    /// Writes the puzzles of a `source` as they come, or at its end as a page. The first shard `has_header`.
    pub fn stream(
        &self,
        session: &Session<'_>,
        has_header: bool,
        source: &mut Source<'_>,
    ) -> Result<Outcome<u64>> {
        let mut header = has_header.then(|| self.header());
        let mut sheet = (session.settings.format == FileFormat::Html).then(|| Sheet::new(self.symbols));
        let outcome = session.stream(|search, emit| {
            source(search, &mut |puzzle, solution, rating| {
                let Some(sheet) = &mut sheet else {
                    return emit(header.take().unwrap_or_default() + &self.text(puzzle, solution, rating));
                };
                sheet.add(
                    puzzle,
                    solution,
                    &caption(answer(Task::Rate, puzzle).difficulty, self.rating(puzzle, rating)),
                );
                ControlFlow::Continue(())
            })
        })??;
        if let Some(sheet) = sheet.filter(|_| outcome.is_complete() || *outcome.so_far() != 0) {
            session.line(sheet)?;
        } else if let Some(header) = header.filter(|header| !header.is_empty() && outcome.is_complete()) {
            session.line(header.trim_end())?;
        } else if self.format == Format::Json
            && outcome.stop().is_some_and(|stop| stop != Stop::SolutionLimit)
        {
            session.json("", &outcome, json!({}))?;
        }
        Ok(outcome)
    }
}

pub fn sum_up(session: &Session<'_>, outcome: &Outcome<u64>) -> Result<()> {
    let seconds = outcome.stats().elapsed.as_secs_f64();
    Ok(session.summary(format_args!("{} in {seconds:.3} s", counted(outcome.so_far(), "puzzle")))?)
}
