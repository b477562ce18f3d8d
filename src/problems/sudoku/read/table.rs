//! CSV and TSV with a puzzle in one column.

use std::ops::Range;

use super::{Extras, Puzzle, ReadOptions, Record, cells, line};
use crate::problems::sudoku::Symbols;
use crate::text::{InputError, Lines, MAX_LINE, fields};

const PUZZLE_NAMES: [&str; 9] =
    ["puzzle", "quiz", "question", "problem", "unsolved", "board", "grid", "sudoku", "input"];
const SOLUTION_NAMES: [&str; 5] = ["solution", "answer", "solved", "output", "target"];

pub(super) fn names_a_solution(name: &str) -> bool {
    let name = name.to_lowercase();
    SOLUTION_NAMES.iter().any(|word| name.contains(word)) && !name.contains("unsolved")
}

pub(super) fn names_a_puzzle(name: &str) -> bool {
    let name = name.to_lowercase();
    PUZZLE_NAMES.iter().any(|word| name.contains(word)) && !names_a_solution(&name)
}

pub(super) struct Table {
    size: usize,
    delimiter: u8,
    /// The header as it stands in the file, so that a repeat of it can be skipped.
    header: Vec<u8>,
    /// Lines up to this one are the heading.
    header_line: u64,
    pub columns: Vec<String>,
    pub puzzle_column: usize,
    pub solution_column: Option<usize>,
    is_classic: bool,
    ranges: Vec<Range<usize>>,
}

impl Table {
    /// A table with this header and its line, or with numbered columns; `rows` are samples of its data.
    pub(super) fn new(
        header: Option<(u64, &[u8])>,
        rows: &[&[u8]],
        (delimiter, size): (u8, usize),
        options: &ReadOptions,
    ) -> Result<Self, String> {
        let rows: Vec<Vec<String>> = rows.iter().map(|row| fields::parse(row, delimiter)).collect();
        let columns: Vec<String> = match header {
            Some((_, header)) => fields::parse(header, delimiter),
            None => (1..=rows.first().map_or(1, Vec::len)).map(|number| format!("column{number}")).collect(),
        };
        let grids_in = |column: usize| {
            let parsed = rows
                .iter()
                .filter_map(move |row| line::parse(row.get(column)?.as_bytes(), size, options).ok());
            parsed.map(|puzzle| puzzle.grid)
        };
        let has_puzzles =
            |column| grids_in(column).filter(|grid| grid.cells.contains(&0)).count() * 2 > rows.len();
        let has_grids = |column| grids_in(column).next().is_some();
        let all = || 0..columns.len();

        let puzzle_column = match &options.column {
            Some(wanted) => {
                let by_number =
                    wanted.parse::<usize>().ok().filter(|number| (1..=columns.len()).contains(number));
                let by_name = columns.iter().position(|name| name.eq_ignore_ascii_case(wanted));
                by_name.or(by_number.map(|number| number - 1)).ok_or_else(|| {
                    format!(
                        "there is no column `{wanted}`; give --column one of {}, or its number",
                        columns.join(", ")
                    )
                })?
            }
            None => {
                // Content counts for more than a name, since `puzzle_id` is a name too.
                let merit = |&column: &usize| match (&columns[column], has_puzzles(column), has_grids(column))
                {
                    (name, ..) if names_a_solution(name) => 0,
                    (name, true, _) => 4 + u8::from(names_a_puzzle(name)),
                    (name, false, has_grids) => 2 * u8::from(names_a_puzzle(name)) + u8::from(has_grids),
                };
                let merits: Vec<u8> = all().map(|column| merit(&column)).collect();
                let best = merits.iter().max().filter(|&&best| best > 0);
                match all().filter(|&column| Some(&merits[column]) == best).collect::<Vec<_>>()[..] {
                    [column] => column,
                    _ => {
                        return Err(format!(
                            "cannot tell which of {} holds the puzzles; name it with --column",
                            columns.join(", ")
                        ));
                    }
                }
            }
        };
        let others = || all().filter(|&column| column != puzzle_column);
        let named = || others().filter(|&column| names_a_solution(&columns[column]));
        let solution_column = named()
            .find(|&column| has_grids(column))
            .or(others().find(|&column| has_grids(column)))
            .or(named().next());
        Ok(Self {
            size,
            delimiter,
            header: header.map_or_else(Vec::new, |(_, header)| header.to_vec()),
            header_line: header.map_or(0, |(number, _)| number),
            is_classic: size == 9 && options.is_plain(),
            columns,
            puzzle_column,
            solution_column,
            ranges: Vec::new(),
        })
    }

    /// Whether the line is part of the heading, or a row of empty fields.
    #[inline]
    pub(super) fn skips(&self, number: u64, row: &[u8]) -> bool {
        number <= self.header_line
            || row == self.header
            || row.iter().all(|&byte| byte == self.delimiter || byte == b' ' || byte == b'"')
    }

    /// Whether the row just read, which starts like a comment, is data whose first field starts with `#`.
    pub(super) fn is_data(&self) -> bool {
        self.puzzle_column > 0 && self.ranges.len() == self.columns.len()
    }

    /// The record in a row, or `None` if the row ends inside quotes.
    #[inline]
    pub(super) fn read(&mut self, number: u64, row: &[u8], options: &ReadOptions) -> Option<Record> {
        fields::split(row, self.delimiter, &mut self.ranges).then(|| self.record(number, row, options))
    }

    /// The record whose first line, `row`, ends inside quotes. A stray quote does not swallow the rows after it.
    #[cold]
    pub(super) fn read_on(
        &mut self,
        number: u64,
        mut row: Vec<u8>,
        lines: &mut Lines,
        options: &ReadOptions,
    ) -> Result<Record, InputError> {
        lines.mark();
        while row.len() < MAX_LINE / 16
            && let Some(line) = lines.next()?
        {
            let alone = self.read(number, line.bytes, options);
            if line.is_cut
                || self.ranges.len() == self.columns.len()
                    && alone.is_some_and(|record| record.puzzle.is_ok())
                    && row_has_puzzle(&row, self.size, options)
            {
                break;
            }
            row.push(b'\n');
            row.extend(line.bytes);
            if let Some(record) = self.read(number, &row, options) {
                if self.ranges.len() != self.columns.len() {
                    break;
                }
                lines.unmark();
                return Ok(record);
            }
        }
        lines.rewind();
        Ok(Record::new(number, Err("a quoted field is never closed; add the missing `\"`".to_owned())))
    }

    #[inline]
    fn record(&self, number: u64, row: &[u8], options: &ReadOptions) -> Record {
        // A leading apostrophe is how a spreadsheet is told to keep digits as text.
        let field = |column: usize| {
            let text = fields::bare(&row[self.ranges.get(column)?.clone()]);
            Some(text.strip_prefix(b"'").unwrap_or(text))
        };
        let is_overfull = (self.columns.len()..self.ranges.len()).any(|column| field(column) != Some(b""));
        let puzzle = match field(self.puzzle_column) {
            Some(text) if !is_overfull && !text.is_empty() && !self.may_have_shifted(text) => {
                match self.is_classic.then(|| cells::classic(text)) {
                    Some(Some(grid)) => Ok(Puzzle { grid, symbols: Symbols::DIGITS }),
                    _ => line::parse(text, self.size, options),
                }
            }
            Some(b"") => Err(format!(
                "the `{}` field is empty; fill it in, or remove the row",
                self.columns[self.puzzle_column]
            )),
            _ => Err(format!(
                "the row has {} fields, but the header has {}; check its separators and quotes",
                self.ranges.len(),
                self.columns.len()
            )),
        };
        let mut record = Record::new(number, puzzle);
        if options.wants_fields || options.wants_solutions {
            let kept = self.ranges.iter().filter(|_| options.wants_fields);
            record.extras = Some(Box::new(Extras {
                fields: kept.map(|range| fields::unquote(&row[range.clone()])).collect(),
                solution: self
                    .solution_column
                    .and_then(field)
                    .filter(|text| !text.is_empty())
                    .map(<[u8]>::to_vec),
            }));
        }
        record
    }

    /// In a row that lacks a field, a full grid in the puzzle's place is probably the solution.
    #[inline]
    fn may_have_shifted(&self, text: &[u8]) -> bool {
        self.ranges.len() < self.columns.len() && !line::has_blank(text)
    }
}

fn row_has_puzzle(row: &[u8], size: usize, options: &ReadOptions) -> bool {
    line::fields(row).any(|field| line::is_grid(field, size, options))
}
