//! Writing what the tasks on collections find. Each gives some rows for a puzzle, which every format then spells.

use backtrail_engine::bits::Values;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{Format, Writer, put_field, puzzle_text};
use crate::read::{InputOrigin, Puzzle, PuzzleRecord};
use crate::{Accuracy, Answer, Grid, ReasoningStep, Status, Symbols, Task};

/// One line of output.
struct OutputRow {
    /// One for each of the task's columns.
    values: Vec<Value>,
    /// What the plain formats show.
    text: String,
}

/// The columns that a task adds before the status, if it is one of those that are written here.
pub(super) fn columns(task: Task) -> Option<&'static [&'static str]> {
    Some(match task {
        Task::Canonical => &["canonical"],
        Task::Dedupe | Task::MarkDuplicates => &["same_as"],
        Task::Shuffle => &["shuffled", "shuffled_solution"],
        Task::Explain | Task::Hint => {
            &["step", "technique", "cells", "digits", "placement", "eliminations", "text"]
        }
        Task::RateByTechnique => &["technique", "rating"],
        Task::Minimise => &["minimal", "clues"],
        Task::CheckMinimal => &["spare"],
        Task::Candidates => &["candidates"],
        Task::Score => &["valid", "right", "cells_right", "fault"],
        Task::Solve | Task::SolveAny | Task::Check | Task::Count | Task::Rate | Task::Verify => return None,
    })
}

impl Writer {
    /// Whether it writes the records that it keeps as they came, with nothing added.
    pub(crate) fn only_filters(&self) -> bool {
        self.task == Task::Dedupe && matches!(self.format, Format::Line | Format::Csv)
    }

    pub(super) fn write_findings(
        &self,
        origin: &InputOrigin,
        record: &PuzzleRecord,
        answer: &Answer,
        out: &mut Vec<u8>,
    ) {
        if self.task == Task::Dedupe && answer.status != Status::Kept {
            return;
        }
        if self.only_filters() || self.keeps_json && record.source().is_some_and(is_json) {
            return self.write_as_it_came(origin, record, out);
        }
        let names = columns(self.task).unwrap_or_default();
        let mut rows = record.puzzle.as_ref().map_or(Vec::new(), |puzzle| self.rows(puzzle, answer));
        if rows.is_empty() {
            let text = if answer.status == Status::Unique { "full" } else { answer.status.name() };
            rows.push(OutputRow { values: vec![Value::Null; names.len()], text: text.to_owned() });
        }
        for OutputRow { values, text } in rows {
            match self.format {
                Format::Csv => {
                    self.echo(origin, record, out);
                    values.iter().for_each(|value| put_field(&plain(value), out));
                    put_field(answer.status.name(), out);
                    self.end_row(origin, record, out);
                }
                Format::Json => {
                    let results: Vec<_> = names.iter().copied().zip(values).collect();
                    self.write_json(origin, record, answer, &results, out);
                }
                Format::Line | Format::Grid => out.extend(text.bytes()),
            }
            out.push(b'\n');
        }
        if self.task == Task::Explain && matches!(self.format, Format::Line | Format::Grid) {
            out.push(b'\n');
        }
    }

    fn write_as_it_came(&self, origin: &InputOrigin, record: &PuzzleRecord, out: &mut Vec<u8>) {
        match (record.source(), &record.puzzle) {
            _ if self.format == Format::Csv || origin.layout.columns.is_some() => {
                self.echo(origin, record, out);
                self.end_row(origin, record, out);
            }
            (Some(source), _) => {
                out.extend(source.iter().map(|&byte| if b"\r\n".contains(&byte) { b' ' } else { byte }))
            }
            (None, puzzle) => {
                let cells = puzzle.as_ref().map(puzzle_text).unwrap_or_default();
                out.extend(format!("{cells} {}", record.fields().concat()).trim_end().bytes());
            }
        }
        out.push(b'\n');
    }

    fn rows(&self, Puzzle { grid: puzzle, symbols }: &Puzzle, answer: &Answer) -> Vec<OutputRow> {
        let (status, shape) = (answer.status.name(), puzzle.shape());
        let shown = |grid: &Grid| {
            if self.format == Format::Grid { symbols.picture(grid) } else { symbols.line(grid) }
        };
        // The plain formats need no values, and these are dear.
        let row = |values: &dyn Fn() -> Vec<Value>, text: String| OutputRow {
            values: if matches!(self.format, Format::Csv | Format::Json) { values() } else { Vec::new() },
            text,
        };
        let one = match self.task {
            Task::Canonical | Task::Minimise => answer.puzzle().map(|grid| {
                let clues = (self.task == Task::Minimise).then(|| grid.clues().into());
                row(&|| [symbols.line(grid).into()].into_iter().chain(clues.clone()).collect(), shown(grid))
            }),
            Task::Dedupe => Some(row(&|| vec![Value::Null], shown(puzzle))),
            Task::MarkDuplicates => answer.same_as().map(|place| {
                let place = format!("{}:{}", place.input, place.line);
                row(&|| vec![place.as_str().into()], format!("{status} {}", place.escape_debug()))
            }),
            Task::RateByTechnique => answer.rating().map(|rating| {
                row(&|| vec![rating.name().into(), rating.number().into()], rating.to_string())
            }),
            Task::CheckMinimal => Some(answer.spare_clues()).filter(|cells| !cells.is_empty()).map(|cells| {
                row(&|| vec![cells.iter().map(|&cell| shape.cell_name(cell)).collect()], status.to_owned())
            }),
            Task::Candidates => answer.candidates().map(|digits| {
                let line = marks(digits, shape.size(), symbols);
                let is_grid = self.format == Format::Grid;
                let text = if is_grid { marks_in_rows(digits, shape.size(), symbols) } else { line.clone() };
                row(&|| vec![line.as_str().into()], text)
            }),
            Task::Score => answer.score().map(|score| {
                let fault = score.fault.as_ref().map(|fault| fault.render(&self.word_remedy));
                let Accuracy { right, total } = score.cells;
                let text = format!("{status} {right}/{total} {}", fault.as_deref().unwrap_or_default());
                let values =
                    || vec![json!(score.is_valid), json!(fault.is_none()), json!(right), json!(fault)];
                row(&values, text.trim_end().to_owned())
            }),
            _ => None,
        };
        let copies = answer.copies().iter().map(|(copy, solution)| {
            let both = [Some(copy), solution.as_ref()];
            let text = both
                .into_iter()
                .flatten()
                .map(shown)
                .collect::<Vec<_>>()
                .join(if self.format == Format::Grid { "\n" } else { "," });
            row(&|| both.iter().map(|grid| grid.map(|grid| symbols.line(grid)).into()).collect(), text)
        });
        let steps = (1..).zip(answer.steps()).map(|(number, step)| {
            let sentence = step.sentence(shape, symbols);
            let text = if self.task == Task::Explain {
                format!("{number}. {}: {sentence}", step.name())
            } else {
                // A hint is one line for each puzzle.
                format!("{}: {}", step.name(), Vec::from_iter(sentence.lines().map(str::trim)).join(" "))
            };
            row(&|| step_values(number, step, &sentence, puzzle), text)
        });
        one.into_iter().chain(copies).chain(steps).collect()
    }
}

/// Whether a record is a JSON object or list, and not one that Python or C wrote.
fn is_json(source: &[u8]) -> bool {
    matches!(source.first(), Some(b'{' | b'[')) && serde_json::from_slice::<IgnoredAny>(source).is_ok()
}

fn step_values(number: u32, step: &ReasoningStep, sentence: &str, puzzle: &Grid) -> Vec<Value> {
    let name = |&cell: &usize| puzzle.shape().cell_name(cell);
    let candidate = |(cell, digit): &(usize, u8)| json!({ "cell": name(cell), "digit": digit });
    vec![
        number.into(),
        step.name().into(),
        step.cells.iter().map(name).collect(),
        step.digits.clone().into(),
        step.placement.as_ref().map(candidate).into(),
        step.eliminations.iter().map(candidate).collect(),
        sentence.into(),
    ]
}

/// A value as one field of a table: a list with spaces, and a candidate as `r1c2:3`.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(parts) => parts.values().map(plain).collect::<Vec<_>>().join(":"),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn cell_marks(digits: u32, size: usize, symbols: &Symbols) -> String {
    let names: Vec<String> = digits.members().map(|digit| symbols.name(digit as u8 + 1)).collect();
    names.join(if size > 9 { "/" } else { "" })
}

/// A 9x9 grid is 729 pencil marks, which read back. In any other, spaces set the cells apart.
fn marks(candidates: &[u32], size: usize, symbols: &Symbols) -> String {
    if size == 9 {
        return super::pencil_marks(candidates);
    }
    candidates.iter().map(|&digits| cell_marks(digits, size, symbols)).collect::<Vec<_>>().join(" ")
}

fn marks_in_rows(candidates: &[u32], size: usize, symbols: &Symbols) -> String {
    let cells: Vec<String> = candidates.iter().map(|&digits| cell_marks(digits, size, symbols)).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(0);
    let line = |row: &[String]| {
        row.iter().map(|cell| format!("{cell:width$}")).collect::<Vec<_>>().join(" ").trim_end().to_owned()
            + "\n"
    };
    cells.chunks(size).map(line).collect()
}
