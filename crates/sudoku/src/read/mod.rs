//! Reading puzzles in whatever form a file has them. `docs/sudoku.md` states the rules.
//!
//! [`sniff`] names one [`InputLayout`](layout::InputLayout) from the head of an input. That layout's parser turns any
//! stretch of the text into [`PuzzleRecord`]s, one for each puzzle or damaged puzzle, and a [`Feed`] lets many threads
//! do so at once. All layouts share [`spelling`], which knows how one grid is written, and [`rules`], which
//! accounts for whatever stands beside it.

mod columns;
mod feed;
mod layout;
mod options;
mod pattern;
mod record;
mod rules;
mod sniff;
mod spelling;

use std::collections::VecDeque;
use std::iter;

use backtrail_engine::Monitor;
use backtrail_io::text::{Input, InputError};

pub(super) use self::feed::{Chunk, Feed, InputOrigin, Inputs, ReadBuffers};
pub use self::options::{InputFormat, ReadOptions};
pub(super) use self::record::{Keep, Puzzle, PuzzleRecord};
use super::{Grid, Symbols};

/// The puzzles of one input, whose layout it detects: one a line, drawn grids, CSV, nested lists or XML.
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
    name: String,
    feed: Feed<'static>,
    buffers: ReadBuffers,
    records: VecDeque<PuzzleRecord>,
    symbols: Symbols,
    line: u64,
    layout: String,
    takes_variants: bool,
}

impl Reader {
    /// Reads as much of `input` as it takes to tell the layout.
    ///
    /// # Errors
    ///
    /// If the input cannot be read or is not text, or it is unclear which column holds the puzzles.
    pub fn new(input: Input, options: &ReadOptions) -> Result<Self, InputError> {
        let name = input.name().to_owned();
        let feed = Feed::new(Box::new(iter::once(Ok(input))), options, Keep::default(), Monitor::new());
        feed.open_first()?;
        let takes_variants = options.takes_variants || !options.rules.is_empty();
        Ok(Self {
            name,
            feed,
            buffers: ReadBuffers::default(),
            records: VecDeque::new(),
            symbols: Symbols::DIGITS,
            line: 0,
            layout: String::new(),
            takes_variants,
        })
    }

    /// How the latest puzzle that the iterator gave spells its digits.
    pub fn symbols(&self) -> Symbols {
        self.symbols
    }

    /// The line, from 1, on which the latest record that the iterator gave begins.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// How the input is understood, in words, once the iterator has given a record.
    pub fn layout(&self) -> &str {
        &self.layout
    }
}

impl Iterator for Reader {
    type Item = Result<Grid, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.records.is_empty() {
            match self.feed.next(usize::MAX, &mut self.buffers, || false)?.1 {
                Ok(mut chunk) => {
                    self.layout.clone_from(&chunk.origin.layout.description);
                    std::mem::swap(&mut self.records, &mut chunk.records);
                    self.buffers.recycle(chunk);
                }
                Err(failure) => return Some(Err(failure)),
            }
        }
        let PuzzleRecord { line, puzzle, .. } = self.records.pop_front()?;
        self.line = line;
        let puzzle = match puzzle.inspect(|puzzle| self.symbols = puzzle.symbols) {
            Ok(puzzle) if puzzle.grid.is_variant() && !self.takes_variants => Err(sniff::NO_VARIANTS.into()),
            puzzle => puzzle,
        };
        Some(puzzle.map(|puzzle| puzzle.grid).map_err(|message| InputError::new(&self.name, line, message)))
    }
}
