//! Writing answers as lines, grids, CSV or JSON.

use std::io::Write;

use super::read::{Puzzle, Record};
use super::{Answer, Grid, Status, Symbols, Task};
use crate::text::escape;

/// How answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One line for each puzzle.
    #[default]
    Line,
    /// Solutions as rows with rules around the boxes, and a blank line after each.
    Grid,
    /// A header, then the input's columns with the answer's after them.
    Csv,
    /// One JSON object a line.
    Json,
}

impl Format {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Line, Self::Grid, Self::Csv, Self::Json];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Grid => "grid",
            Self::Csv => "csv",
            Self::Json => "json",
        }
    }
}

/// The columns of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Columns {
    /// The input's own, if it is a table.
    pub table: Option<(Vec<String>, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Writer {
    pub format: Format,
    pub task: Task,
    pub shows_effort: bool,
}

impl Writer {
    /// The names of the columns that the answer adds.
    fn added_columns(&self) -> impl Iterator<Item = &'static str> {
        let result = match self.task {
            Task::Solve | Task::SolveAny => Some("solution"),
            Task::Count => Some("count"),
            Task::Rate => Some("difficulty"),
            Task::Check | Task::Verify => None,
        };
        result.into_iter().chain(["status"]).chain(self.shows_effort.then_some("effort"))
    }

    /// The CSV header. An input column that has the name of an added one gets `input_` before it.
    pub(super) fn header(&self, columns: &Columns) -> String {
        let mut names = columns
            .table
            .as_ref()
            .map_or_else(|| vec!["puzzle".to_owned(), "note".to_owned()], |(names, _)| names.clone());
        for index in 0..names.len() {
            if self.added_columns().any(|added| added.eq_ignore_ascii_case(&names[index])) {
                while {
                    names[index].insert_str(0, "input_");
                    names.iter().filter(|&name| *name == names[index]).count() > 1
                } {}
            }
        }
        let names = names.iter().map(String::as_str).chain(self.added_columns().map(|name| name as &str));
        names.map(escape::csv).collect::<Vec<_>>().join(",") + "\n"
    }

    #[inline]
    pub(super) fn write(
        &self,
        (file, columns): (&str, &Columns),
        record: &Record,
        answer: &Answer,
        out: &mut Vec<u8>,
    ) {
        let symbols = record.puzzle.as_ref().map_or(&Symbols::DIGITS, |puzzle| &puzzle.symbols);
        match (self.format, &answer.solution) {
            (Format::Csv, _) => self.write_csv(columns, record, answer, symbols, out),
            (Format::Json, _) => self.write_json(file, record, answer, symbols, out),
            (Format::Grid, Some(solution)) => out.extend(symbols.picture(solution).bytes()),
            (Format::Line, Some(solution)) => symbols.write_line(solution, out),
            (_, None) => {
                out.extend(self.result(answer, symbols).as_deref().unwrap_or(answer.status.name()).bytes());
                out.extend(
                    (self.format == Format::Grid && matches!(self.task, Task::Solve | Task::SolveAny))
                        .then_some(b'\n'),
                );
            }
        }
        out.push(b'\n');
    }

    /// The solution, count or difficulty, where the answer has one.
    fn result(&self, answer: &Answer, symbols: &Symbols) -> Option<String> {
        match self.task {
            _ if matches!(answer.status, Status::Invalid | Status::Timeout) => None,
            Task::Count => Some(format!("{}{}", if answer.is_lower_bound { ">=" } else { "" }, answer.count)),
            Task::Rate => answer.difficulty.map(|difficulty| difficulty.name().to_owned()),
            _ => answer.solution.as_ref().map(|solution| symbols.line(solution)),
        }
    }

    fn write_csv(
        &self,
        columns: &Columns,
        record: &Record,
        answer: &Answer,
        symbols: &Symbols,
        out: &mut Vec<u8>,
    ) {
        let fields = record.extras.as_ref().map_or(&[][..], |extras| &extras.fields);
        let mut put = |text: &str| {
            out.extend(escape::csv(text).bytes());
            out.push(b',');
        };
        match &columns.table {
            Some((names, _)) => {
                // A row with too many fields keeps them all, in its last column.
                let (own, last) = fields.split_at(fields.len().min(names.len() - 1));
                (0..names.len() - 1).for_each(|column| put(own.get(column).map_or("", String::as_str)));
                put(&last[..last.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1)]
                    .join(","));
            }
            None => {
                put(&record.puzzle.as_ref().map(puzzle_text).unwrap_or_default());
                put(fields.first().map_or("", String::as_str));
            }
        }
        for column in self.added_columns() {
            match column {
                "status" => put(answer.status.name()),
                "effort" => put(&answer.effort.map(|effort| effort.to_string()).unwrap_or_default()),
                _ => put(&self.result(answer, symbols).unwrap_or_default()),
            }
        }
        out.pop();
    }

    fn write_json(&self, file: &str, record: &Record, answer: &Answer, symbols: &Symbols, out: &mut Vec<u8>) {
        let is_capped = self.task == Task::Count && answer.is_lower_bound;
        let is_complete = !is_capped && !matches!(answer.status, Status::Invalid | Status::Timeout);
        let mut put = |key: &str, value: &dyn std::fmt::Display| {
            let opening = if key == "status" { '{' } else { ',' };
            write!(out, "{opening}\"{key}\":{value}").expect("vectors can grow");
        };
        put("status", &escape::json(answer.status.name()));
        put("complete", &is_complete);
        put("file", &escape::json(file));
        put("line", &record.line);
        match &record.puzzle {
            Ok(puzzle) => put("puzzle", &escape::json(&puzzle_text(puzzle))),
            Err(message) => put("error", &escape::json(message)),
        }
        if let (Some(key), Some(result)) = (self.added_columns().next(), self.result(answer, symbols)) {
            put(key, &escape::json(result.trim_start_matches(">=")));
        }
        if let Some(effort) = answer.effort {
            put("effort", &format_args!("\"{effort}\""));
        }
        out.push(b'}');
    }
}

/// A puzzle as one line that reads back the same, pencil marks included.
fn puzzle_text(Puzzle { grid, symbols }: &Puzzle) -> String {
    let Grid { marks: Some(marks), .. } = grid else { return symbols.line(grid) };
    let mark = |marks: u32, digit: u8| if marks >> digit & 1 == 1 { char::from(b'1' + digit) } else { '.' };
    marks.iter().flat_map(|&marks| (0..9).map(move |digit| mark(marks, digit))).collect()
}
