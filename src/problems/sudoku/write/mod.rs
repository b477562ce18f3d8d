//! Writing answers as lines, grids, CSV or JSON.

mod findings;

use serde::ser::{SerializeMap, Serializer};

use super::read::{Origin, Puzzle, Record};
use super::{Answer, Status, Symbols, Task};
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Writer {
    pub format: Format,
    pub task: Task,
    pub shows_effort: bool,
    pub reword: fn(&str) -> String,
}

impl Writer {
    /// The names of the columns that the answer adds.
    fn added_columns(&self) -> impl Iterator<Item = &'static str> {
        let result = match self.task {
            Task::Solve | Task::SolveAny => Some("solution"),
            Task::Count => Some("count"),
            Task::Rate => Some("difficulty"),
            _ => None,
        };
        let (findings, is_filter) = (findings::columns(self.task), self.only_filters());
        let effort = (self.shows_effort && findings.is_none()).then_some("effort");
        result
            .into_iter()
            .chain(findings.unwrap_or_default().iter().copied())
            .chain(["status"])
            .chain(effort)
            .filter(move |_| !is_filter)
    }

    /// What goes before the first record, if an input has these `columns`: the header of a CSV, or nothing.
    /// An input column that has the name of an added one gets `input_` before it.
    pub(super) fn header(&self, columns: Option<&[String]>) -> String {
        if self.format != Format::Csv && !(self.only_filters() && columns.is_some()) {
            return String::new();
        }
        let mut names =
            columns.map_or_else(|| vec!["puzzle".to_owned(), "note".to_owned()], <[String]>::to_vec);
        for index in 0..names.len() {
            if self.added_columns().any(|added| added.eq_ignore_ascii_case(&names[index])) {
                let mut name = format!("input_{}", names[index]);
                while names.contains(&name) {
                    name.insert_str(0, "input_");
                }
                names[index] = name;
            }
        }
        let names = names.iter().map(String::as_str).chain(self.added_columns().map(|name| name as &str));
        names.map(escape::csv).collect::<Vec<_>>().join(",") + "\n"
    }

    #[inline]
    pub(super) fn write(&self, origin: &Origin, record: &Record, answer: &Answer, out: &mut Vec<u8>) {
        if findings::columns(self.task).is_some() {
            return self.write_findings(origin, record, answer, out);
        }
        let symbols = record.puzzle.as_ref().map_or(&Symbols::DIGITS, |puzzle| &puzzle.symbols);
        match (self.format, &answer.solution) {
            (Format::Csv, _) => self.write_csv(origin.columns(), record, answer, symbols, out),
            (Format::Json, _) => {
                self.write_json(&origin.name, record, answer, symbols, out).expect("vectors can grow")
            }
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
        columns: Option<&[String]>,
        record: &Record,
        answer: &Answer,
        symbols: &Symbols,
        out: &mut Vec<u8>,
    ) {
        echo(columns, record, out);
        let mut put = |text: &str| put_field(text, out);
        for column in self.added_columns() {
            match column {
                "status" => put(answer.status.name()),
                "effort" => put(&answer.effort.map(|effort| effort.to_string()).unwrap_or_default()),
                _ => put(&self.result(answer, symbols).unwrap_or_default()),
            }
        }
        out.pop();
    }

    fn write_json(
        &self,
        file: &str,
        record: &Record,
        answer: &Answer,
        symbols: &Symbols,
        out: &mut Vec<u8>,
    ) -> serde_json::Result<()> {
        let is_answered = !matches!(answer.status, Status::Invalid | Status::Timeout);
        let is_capped = is_answered && self.task == Task::Count && answer.is_lower_bound;
        let mut serializer = serde_json::Serializer::new(out);
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("status", answer.status.name())?;
        object.serialize_entry("complete", &(is_answered && !is_capped))?;
        object.serialize_entry("file", file)?;
        object.serialize_entry("line", &record.line)?;
        match &record.puzzle {
            Ok(puzzle) => object.serialize_entry("puzzle", &puzzle_text(puzzle))?,
            Err(message) => object.serialize_entry("error", &(self.reword)(message))?,
        }
        if let (Some(key), Some(result)) = (self.added_columns().next(), self.result(answer, symbols)) {
            object.serialize_entry(key, &if is_capped { answer.count.to_string() } else { result })?;
        }
        // Every other count that was cut short has this key.
        if is_capped {
            object.serialize_entry("at_least", &answer.count.to_string())?;
        }
        if let Some(effort) = answer.effort {
            object.serialize_entry("effort", &effort.to_string())?;
        }
        object.end()
    }
}

fn put_field(text: &str, out: &mut Vec<u8>) {
    out.extend(escape::csv(text).bytes());
    out.push(b',');
}

/// A record's own fields, each with a comma after it.
fn echo(columns: Option<&[String]>, record: &Record, out: &mut Vec<u8>) {
    let fields = record.fields();
    let mut put = |text: &str| put_field(text, out);
    match columns {
        Some(names) => {
            // A row with too many fields keeps them all, in its last column.
            let (own, last) = fields.split_at(fields.len().min(names.len() - 1));
            (0..names.len() - 1).for_each(|column| put(own.get(column).map_or("", String::as_str)));
            put(&last[..last.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1)].join(","));
        }
        None => {
            put(&record.puzzle.as_ref().map(puzzle_text).unwrap_or_default());
            put(fields.first().map_or("", String::as_str));
        }
    }
}

/// A puzzle as one line that reads back the same, pencil marks included.
fn puzzle_text(Puzzle { grid, symbols }: &Puzzle) -> String {
    grid.marks.as_deref().map_or_else(|| symbols.line(grid), pencil_marks)
}

/// Nine characters for each cell of a 9x9 grid.
fn pencil_marks(marks: &[u32]) -> String {
    let mark = |marks: u32, digit: u8| if marks >> digit & 1 == 1 { char::from(b'1' + digit) } else { '.' };
    marks.iter().flat_map(|&marks| (0..9).map(move |digit| mark(marks, digit))).collect()
}
