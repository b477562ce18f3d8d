//! Writing answers as lines, grids, CSV or JSON.

mod findings;
mod rules;

use backtrail_io::text::escape;
use backtrail_message::Remedy;
use serde::ser::{SerializeMap, Serializer};
use serde_json::Value;

use super::read::{InputOrigin, Puzzle, PuzzleRecord};
use super::{Answer, Grid, Status, Symbols, Task};

/// The column or key that holds a puzzle's rules.
const RULES: &str = "rules";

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
    pub shows_rules: bool,
    /// Whether a filter writes JSON records as they came.
    pub keeps_json: bool,
    pub word_remedy: fn(&Remedy) -> String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RulesColumn {
    /// The last of all.
    Added,
    /// This one of the input's.
    Own(usize),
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

    /// Where the rules go that a CSV of the answers to this input must add to its columns.
    fn rules_column(&self, origin: &InputOrigin) -> Option<RulesColumn> {
        if !self.shows_rules || !origin.layout.has_rules {
            return None;
        }
        let own = origin
            .layout
            .columns
            .as_deref()
            .unwrap_or_default()
            .iter()
            .position(|name| name.eq_ignore_ascii_case(RULES));
        Some(own.map_or(RulesColumn::Added, RulesColumn::Own))
    }

    /// Why a puzzle cannot be written, if it would read back as another. If the rules came from options, `has_flags`,
    /// and the same options read it back.
    #[inline]
    pub(super) fn refusal(
        &self,
        origin: &InputOrigin,
        puzzle: &Grid,
        has_flags: bool,
    ) -> Option<&'static str> {
        if !self.shows_rules || !puzzle.has_rules() {
            return None;
        }
        let is_drawn = self.format == Format::Grid && !puzzle.shape.has_diagonals();
        match self.format {
            Format::Csv if origin.layout.columns.is_none() && !origin.layout.has_rules => Some(
                "it has rules, but the CSV began with no column for them; put it first, run it separately, or write JSON",
            ),
            Format::Line | Format::Grid if self.task == Task::Minimise && !has_flags && !is_drawn => {
                Some("its diagonals or boxes would be lost in this format; write CSV or JSON")
            }
            _ => None,
        }
    }

    /// What goes before the first record of an input: the header of a CSV, or nothing.
    /// An input column that has the name of an added one gets `input_` before it.
    pub(super) fn header(&self, origin: &InputOrigin) -> String {
        let columns = origin.layout.columns.as_deref();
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
        let rules = (self.rules_column(origin) == Some(RulesColumn::Added)).then_some(RULES);
        let mut fields: Vec<_> = names.chain(rules).map(escape::csv).collect();
        // Without quotes, a header that starts like this would read back as a comment.
        if fields[0].trim_start().starts_with(['#', '%', '/']) {
            fields[0] = format!("\"{}\"", fields[0]).into();
        }
        fields.join(",") + "\n"
    }

    #[inline]
    pub(super) fn write(
        &self,
        origin: &InputOrigin,
        record: &PuzzleRecord,
        answer: &Answer,
        out: &mut Vec<u8>,
    ) {
        if findings::columns(self.task).is_some() {
            return self.write_findings(origin, record, answer, out);
        }
        let symbols = record.puzzle.as_ref().map_or(&Symbols::DIGITS, |puzzle| &puzzle.symbols);
        match (self.format, &answer.solution) {
            (Format::Csv, _) => self.write_csv(origin, record, answer, symbols, out),
            (Format::Json, _) => {
                self.write_json(origin, record, answer, &self.json_result(answer, symbols), out)
            }
            (Format::Grid, Some(solution)) => out.extend(symbols.picture(solution).bytes()),
            (Format::Line, Some(solution)) => symbols.write_line(solution, out),
            (_, None) => {
                out.extend(self.result(answer, symbols).as_deref().unwrap_or(answer.status.name()).bytes());
                if self.format == Format::Grid && matches!(self.task, Task::Solve | Task::SolveAny) {
                    out.push(b'\n');
                }
            }
        }
        out.push(b'\n');
    }

    /// The solution, count or difficulty, where the answer has one.
    fn result(&self, answer: &Answer, symbols: &Symbols) -> Option<String> {
        match self.task {
            _ if !is_answered(answer) => None,
            Task::Count => Some(format!("{}{}", if answer.is_lower_bound { ">=" } else { "" }, answer.count)),
            Task::Rate => answer.difficulty.map(|difficulty| difficulty.name().to_owned()),
            _ => answer.solution.as_ref().map(|solution| symbols.line(solution)),
        }
    }

    fn write_csv(
        &self,
        origin: &InputOrigin,
        record: &PuzzleRecord,
        answer: &Answer,
        symbols: &Symbols,
        out: &mut Vec<u8>,
    ) {
        self.echo(origin, record, out);
        let mut put = |text: &str| put_field(text, out);
        for column in self.added_columns() {
            match column {
                "status" => put(answer.status.name()),
                "effort" => put(&answer.effort.map(|effort| effort.to_string()).unwrap_or_default()),
                _ => put(&self.result(answer, symbols).unwrap_or_default()),
            }
        }
        self.end_row(origin, record, out);
    }

    /// A record's own fields, each with a comma after it.
    fn echo(&self, origin: &InputOrigin, record: &PuzzleRecord, out: &mut Vec<u8>) {
        let fields = record.fields();
        let Some(names) = origin.layout.columns.as_deref() else {
            put_field(&record.puzzle.as_ref().map(puzzle_text).unwrap_or_default(), out);
            return put_field(fields.first().map_or("", String::as_str), out);
        };
        let rules_column = self.rules_column(origin);
        let mut put = |column: usize, text: &str| match &record.puzzle {
            Ok(puzzle) if rules_column == Some(RulesColumn::Own(column)) => {
                put_field(&rules::merged(text, &puzzle.grid), out)
            }
            _ => put_field(text, out),
        };
        // A row with too many fields keeps them all, in its last column.
        let (own, last) = fields.split_at(fields.len().min(names.len() - 1));
        (0..names.len() - 1).for_each(|column| put(column, own.get(column).map_or("", String::as_str)));
        let filled = last.iter().rposition(|field| !field.is_empty()).map_or(0, |at| at + 1);
        put(names.len() - 1, &last[..filled].join(","));
    }

    /// Adds the rules, if they have a column of their own, and takes the last comma away.
    fn end_row(&self, origin: &InputOrigin, record: &PuzzleRecord, out: &mut Vec<u8>) {
        if self.rules_column(origin) == Some(RulesColumn::Added) {
            let rules = match &record.puzzle {
                // A table keeps any regions and cages in its own columns.
                Ok(puzzle) if origin.layout.columns.is_some() => rules::merged("", &puzzle.grid),
                Ok(puzzle) => puzzle.grid.rules_text(),
                Err(_) => String::new(),
            };
            put_field(&rules, out);
        }
        out.pop();
    }

    /// Whether a count has stopped at its limit.
    fn is_capped(&self, answer: &Answer) -> bool {
        self.task == Task::Count && answer.is_lower_bound && is_answered(answer)
    }

    fn json_result(&self, answer: &Answer, symbols: &Symbols) -> [(&'static str, Value); 3] {
        // As everywhere, only a complete count is called `count`.
        let at_least = self.is_capped(answer).then(|| answer.count.to_string());
        let result = if at_least.is_some() { None } else { self.result(answer, symbols) };
        [
            (self.added_columns().next().unwrap_or_default(), result.into()),
            ("at_least", at_least.into()),
            ("effort", answer.effort.map(|effort| effort.to_string()).into()),
        ]
    }

    /// One object: the keys that every task has, and then those of its `results` that are not null.
    fn write_json(
        &self,
        origin: &InputOrigin,
        record: &PuzzleRecord,
        answer: &Answer,
        results: &[(&str, Value)],
        out: &mut Vec<u8>,
    ) {
        let mut serializer = serde_json::Serializer::new(out);
        let mut write = || {
            let mut object = serializer.serialize_map(None)?;
            object.serialize_entry("status", answer.status.name())?;
            object.serialize_entry("complete", &(is_answered(answer) && !self.is_capped(answer)))?;
            object.serialize_entry("file", &origin.name)?;
            object.serialize_entry("line", &record.line)?;
            match &record.puzzle {
                Ok(puzzle) => {
                    object.serialize_entry("puzzle", &puzzle_text(puzzle))?;
                    if self.shows_rules && puzzle.grid.has_rules() {
                        object.serialize_entry(RULES, &puzzle.grid.rules_text())?;
                    }
                }
                Err(message) => object.serialize_entry("error", &message.render(&self.word_remedy))?,
            }
            for (key, value) in results.iter().filter(|(_, value)| !value.is_null()) {
                object.serialize_entry(key, value)?;
            }
            object.end()
        };
        write().expect("vectors can grow");
    }
}

fn is_answered(answer: &Answer) -> bool {
    !matches!(answer.status, Status::Invalid | Status::Timeout)
}

fn put_field(text: &str, out: &mut Vec<u8>) {
    out.extend(escape::csv(text).bytes());
    out.push(b',');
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
