//! Reading puzzles in whatever form a file has them. `docs/sudoku.md` states the rules.

mod cells;
mod classify;
mod detect;
mod grids;
mod heading;
mod line;
mod lists;
mod one_a_line;
mod options;
mod row;
mod table;

use std::collections::VecDeque;

pub use self::options::{InputFormat, ReadOptions};
use super::{Grid, Symbols};
use crate::text::{Input, InputError, Lines, MAX_LINE};

/// A puzzle, and how its file spells digits.
#[derive(Clone, Debug)]
pub(super) struct Puzzle {
    pub grid: Grid,
    pub symbols: Symbols,
}

/// One puzzle's worth of input, readable or not.
#[derive(Debug)]
pub(super) struct Record {
    pub line: u64,
    /// The puzzle, or the cause of the fault and its remedy.
    pub puzzle: Result<Puzzle, String>,
    /// Only kept if the [`ReadOptions`] ask.
    pub extras: Option<Box<Extras>>,
}

/// What stands beside a puzzle.
#[derive(Debug)]
pub(super) struct Extras {
    /// A table's whole row, or else one note: the rest of the line, or the grid's title.
    pub fields: Vec<String>,
    /// The text of the file's own solution.
    pub solution: Option<Vec<u8>>,
}

impl Record {
    #[inline]
    fn new(line: u64, puzzle: Result<Puzzle, String>) -> Self {
        Self { line, puzzle, extras: None }
    }

    /// The solution that the file gives for `puzzle`, if it gives one.
    pub(super) fn claimed_solution(&self, puzzle: &Puzzle) -> Option<Result<Grid, String>> {
        let text = self.extras.as_ref()?.solution.as_ref()?;
        let (shape, options) = (puzzle.grid.shape, ReadOptions::default().symbols(puzzle.symbols));
        Some(line::parse(text, shape.size(), &options).map(|solution| Grid { shape, ..solution.grid }))
    }
}

/// Consecutive records. Only one thread can read at a time, so the usual lines are left for another to decode.
#[derive(Default)]
pub(super) struct Records {
    /// The number of the first of `classic`.
    first_line: u64,
    classic: Vec<[u8; 81]>,
    /// These come after those.
    others: Vec<Record>,
}

impl Records {
    pub(super) fn len(&self) -> usize {
        self.classic.len() + self.others.len()
    }

    pub(super) fn decode(self) -> Vec<Record> {
        if self.classic.is_empty() {
            return self.others;
        }
        let record = |(index, text)| {
            let puzzle = Puzzle { grid: cells::classic_grid(text), symbols: Symbols::DIGITS };
            Record::new(self.first_line + index as u64, Ok(puzzle))
        };
        self.classic.iter().enumerate().map(record).chain(self.others).collect()
    }
}

enum Layout {
    Lines(one_a_line::OneALine),
    Table(table::Table),
    Grids(grids::Grids),
    Lists(lists::Lists),
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..] | [b'/', b'/', ..])
}

/// The puzzles of one input, whose layout it detects: one a line, drawn grids, CSV, or nested lists.
///
/// It yields an error for each record that it cannot read, and goes on with the next.
///
/// ```
/// use backtrail::Input;
/// use backtrail::problems::sudoku::{ReadOptions, Reader};
///
/// let input = Input::from_bytes("example", "id,puzzle\n1,1.3..4.22.4..3.1\n2,1.3..4.22.4..3.\n");
/// let records: Vec<_> = Reader::new(input, &ReadOptions::new())?.collect();
/// assert_eq!(records[0].as_ref().map(|puzzle| puzzle.clues()), Ok(8));
/// assert_eq!(records[1].as_ref().map_err(|error| error.line()), Err(Some(3)));
/// # Ok::<(), backtrail::InputError>(())
/// ```
pub struct Reader {
    lines: Lines,
    options: ReadOptions,
    layout: Layout,
    ready: VecDeque<Record>,
    symbols: Symbols,
    has_had_records: bool,
    /// Whether the rest of an overlong line is still to be skipped.
    in_long_line: bool,
    /// A fault that ends the input, held back until the records before it have been given out.
    failure: Option<InputError>,
    is_done: bool,
}

impl Reader {
    /// Reads as much of `input` as it takes to tell the layout.
    ///
    /// # Errors
    ///
    /// If the input cannot be read or is not text, or it is unclear which column holds the puzzles.
    pub fn new(input: Input, options: &ReadOptions) -> Result<Self, InputError> {
        let mut lines = Lines::new(input)?;
        if let Some(conflict) = options.conflict() {
            return Err(lines.error(None, conflict));
        }
        let layout = detect::detect(&mut lines, options)?;
        Ok(Self {
            lines,
            options: options.clone(),
            layout,
            ready: VecDeque::new(),
            symbols: Symbols::DIGITS,
            has_had_records: false,
            in_long_line: false,
            failure: None,
            is_done: false,
        })
    }

    /// How the latest puzzle that the iterator gave spells its digits.
    pub fn symbols(&self) -> Symbols {
        self.symbols
    }

    pub(super) fn name(&self) -> &str {
        self.lines.name()
    }

    /// The bytes read, and the bytes in all if that is known.
    pub(super) fn progress(&self) -> (u64, Option<u64>) {
        self.lines.position()
    }

    /// A table's column names, and which of them holds the puzzles.
    pub(super) fn columns(&self) -> Option<(&[String], usize)> {
        match &self.layout {
            Layout::Table(table) => Some((&table.columns, table.puzzle_column)),
            _ => None,
        }
    }

    /// Up to `wanted` records: fewer rather than wait for more, and none only at the end.
    pub(super) fn next_records(&mut self, wanted: usize) -> Result<Records, InputError> {
        let mut records = Records { first_line: self.lines.next_number(), ..Records::default() };
        let is_between_lines =
            self.ready.is_empty() && !self.in_long_line && !self.is_done && self.failure.is_none();
        if is_between_lines && matches!(&self.layout, Layout::Lines(layout) if layout.is_classic) {
            records.classic.reserve(wanted);
            self.failure = self.lines.take_uniform(wanted, cells::is_classic, &mut records.classic).err();
        }

        let wanted = wanted - records.len();
        let is_empty = |ready: &VecDeque<Record>| ready.is_empty() && records.classic.is_empty();
        self.ready.reserve(wanted);
        while self.ready.len() < wanted && !self.is_done {
            if self.in_long_line && !is_empty(&self.ready) {
                break;
            }
            if self.lines.would_wait() {
                if let Layout::Grids(grids) = &mut self.layout {
                    grids.pause(&self.options, &mut self.ready);
                }
                if !is_empty(&self.ready) {
                    break;
                }
            }
            if let Err(error) = self.read_line() {
                if is_empty(&self.ready) {
                    (self.is_done, self.has_had_records) = (true, true);
                    return Err(error);
                }
                self.failure = Some(error);
                break;
            }
        }
        if is_empty(&self.ready) && !std::mem::replace(&mut self.has_had_records, true) {
            return Err(self.lines.error(None, "there is no puzzle in it; write each as a line of 81 cells, or as 9 rows of 9, with `.` or `0` for a blank"));
        }
        self.has_had_records = true;
        records.others = if self.ready.len() <= wanted {
            std::mem::take(&mut self.ready).into()
        } else {
            self.ready.drain(..wanted).collect()
        };
        Ok(records)
    }

    #[inline]
    fn read_line(&mut self) -> Result<(), InputError> {
        let Self { lines, options, layout, ready, .. } = self;
        if let Some(error) = self.failure.take() {
            return Err(error);
        }
        if std::mem::take(&mut self.in_long_line) {
            lines.skip_rest()?;
        }
        let Some(line) = lines.next()? else {
            self.is_done = true;
            match layout {
                Layout::Grids(grids) => grids.finish(options, ready),
                Layout::Lists(lists) => lists.finish(options, ready),
                Layout::Lines(_) | Layout::Table(_) => {}
            }
            return Ok(());
        };
        let (number, is_comment) = (line.number, is_comment(line.bytes));
        match layout {
            Layout::Lists(lists) => {
                lists.read(line, options, ready).map_err(|message| lines.error(number, message))?
            }
            _ if line.is_cut => {
                if let Layout::Grids(grids) = layout {
                    grids.finish(options, ready);
                }
                let message = format!(
                    "the line is longer than {} MiB; give each puzzle a line of its own",
                    MAX_LINE >> 20
                );
                ready.extend((!is_comment).then(|| Record::new(number, Err(message))));
                self.in_long_line = true;
            }
            Layout::Grids(grids) => grids.read(line, is_comment, options, ready),
            Layout::Lines(_) if is_comment => {}
            Layout::Lines(layout) => ready.extend(layout.read(line, options)),
            Layout::Table(table) if table.skips(number, line.bytes) => {}
            Layout::Table(table) => match table.read(number, line.bytes, options) {
                Some(record) if !is_comment || table.is_data() => ready.push_back(record),
                None if !is_comment => {
                    let row = line.bytes.to_vec();
                    ready.push_back(table.read_on(number, row, lines, options)?);
                }
                _ => {}
            },
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Grid, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.next_records(1).map(|records| records.decode().pop()).transpose()?;
        Some(record.and_then(|record| {
            let puzzle = record.puzzle.map_err(|message| self.lines.error(record.line, message))?;
            self.symbols = puzzle.symbols;
            Ok(puzzle.grid)
        }))
    }
}
