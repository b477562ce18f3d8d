//! The flags that say how a file of puzzles is read.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use backtrail_io::text::InputError;
use backtrail_sudoku::{Grid, InputFormat, ReadOptions, Reader, Symbols};

use super::grid_flags::GridFlags;
use crate::flags::{HeaderFlags, InputFlags, values};
use crate::session::Session;

#[derive(clap::Args)]
pub struct ReadFlags {
    /// The layout of the input [default: detected]
    #[arg(long, value_name = "NAME", value_parser = values::named(InputFormat::ALL, InputFormat::name), hide_short_help = true)]
    input_format: Option<InputFormat>,
    /// The CSV column or JSON field that holds the puzzles, by name or by number from 1
    #[arg(long)]
    column: Option<String>,
    /// The CSV column or JSON field that holds the solutions, by name or by number from 1
    #[arg(long, value_name = "COLUMN", hide_short_help = true)]
    solution_column: Option<String>,
    /// The spreadsheet cell, such as B2, in which the first grid starts [default: detected]
    #[arg(long, value_name = "CELL", value_parser = cell, hide_short_help = true)]
    first_cell: Option<(usize, usize)>,
    /// Leave out these columns, fields or rules of the input, though they could change the answer
    #[arg(long, value_name = "NAME", value_delimiter = ',', hide_short_help = true)]
    ignore: Vec<String>,
    #[command(flatten)]
    header: HeaderFlags,
    #[command(flatten)]
    pub input: InputFlags,
}

/// The row and the column, from 1, of a spreadsheet cell such as `B2`.
fn cell(name: &str) -> Result<(usize, usize), &'static str> {
    let name = name.to_ascii_uppercase();
    let (letters, digits) = name.split_at(name.bytes().take(3).take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().fold(0, |column, letter| 26 * column + usize::from(letter - b'A') + 1);
    match digits.parse() {
        Ok(row @ 1..) if column > 0 => Ok((row, column)),
        _ => Err("expected a column's letter and a row's number, such as B2"),
    }
}

/// A puzzle, how it is spelled, and where it stands.
pub struct ReadPuzzle {
    pub grid: Grid,
    pub symbols: Symbols,
    name: Arc<str>,
    line: u64,
}

impl ReadPuzzle {
    pub fn fault(&self, message: &str) -> InputError {
        InputError::new(&self.name, self.line, message.to_owned())
    }
}

impl ReadFlags {
    /// The flags that it has.
    pub const NAMES: &[&str] = &[
        "--input-format",
        "--column",
        "--solution-column",
        "--first-cell",
        "--ignore",
        "--header",
        "--no-header",
        "--encoding",
    ];

    pub fn options(&self, grid: &GridFlags) -> Result<ReadOptions> {
        let mut options = grid
            .rules()
            .fold(ReadOptions::new().variants(true).diagonals(grid.has_diagonals()), ReadOptions::rule);
        if let Some(shape) = grid.shape()? {
            options = options.size(shape.size());
        }
        if let Some(boxes) = grid.boxes {
            options = options.boxes(boxes);
        }
        if let Some(symbols) = grid.symbols {
            options = options.symbols(symbols);
        }
        if let Some(format) = self.input_format {
            options = options.format(format);
        }
        if let Some(column) = &self.column {
            options = options.column(column);
        }
        if let Some(column) = &self.solution_column {
            options = options.solution_column(column);
        }
        if let Some((row, column)) = self.first_cell {
            options = options.first_cell(row, column);
        }
        if let Some(encoding) = self.input.encoding {
            options = options.encoding(encoding);
        }
        if let Some(has_header) = self.header.has_header() {
            options = options.header(has_header);
        }
        Ok(self.ignore.iter().fold(options, ReadOptions::ignore))
    }

    /// Gives `take` each puzzle of the files, and stops at the first fault.
    pub fn for_each_puzzle(
        &self,
        files: &[PathBuf],
        grid: &GridFlags,
        session: &Session<'_>,
        take: &mut dyn FnMut(ReadPuzzle) -> Result<()>,
    ) -> Result<()> {
        let mut layouts = HashSet::new();
        for file in files {
            let input = self.input.open(file)?;
            let name = Arc::<str>::from(input.name());
            let mut reader = Reader::new(input, &self.options(grid)?)?;
            while let Some(grid) = reader.next().transpose()? {
                take(ReadPuzzle {
                    grid,
                    symbols: reader.symbols(),
                    name: name.clone(),
                    line: reader.line(),
                })?;
            }
            if layouts.insert(reader.layout().to_owned()) {
                session.summary(format_args!("read as {}", reader.layout()))?;
            }
        }
        Ok(())
    }
}
