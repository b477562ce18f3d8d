//! The layouts. Each has a `sniff`, which settles all its choices from the head of an input, and a strict parser.

pub(super) mod grids;
pub(super) mod lines;
pub(super) mod lists;
pub(super) mod sections;
pub(super) mod table;
pub(super) mod variants;
pub(super) mod xml;

use std::collections::VecDeque;

use backtrail_io::text::{After, Fault, MAX_LINE, Scan};

use self::lists::Nesting;
use super::PuzzleRecord;

/// A stretch of text on its way through a parser.
pub(super) struct Stretch<'a> {
    /// The parser leaves this before the first record that is not all there.
    pub scan: Scan<'a>,
    pub after: After,
    /// The brackets that are open at `scan`.
    pub nesting: Nesting,
    pub records: VecDeque<PuzzleRecord>,
}

impl<'a> Stretch<'a> {
    pub(super) fn new(text: &'a [u8], line: u64, after: After) -> Self {
        Self { scan: Scan { rest: text, line }, after, nesting: Nesting::new(), records: VecDeque::new() }
    }
}

/// Where a parser can start without knowing the text before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParserStart {
    /// Nearly any line starts a record.
    AnyLine,
    /// It finds the start of a record within this many bytes.
    Within(usize),
    /// Only from the top.
    Top,
}

type Parse = dyn Fn(&mut Stretch<'_>) -> Result<(), Fault> + Send + Sync;

/// One way to read an input, with all its choices made.
pub(crate) struct InputLayout {
    /// Turns all the whole records of a stretch into [`PuzzleRecord`]s. The last stretch of an input ends in a newline.
    /// A fault ends the input.
    pub(super) parse: Box<Parse>,
    pub(super) entry: ParserStart,
    /// Whether a line past [`MAX_LINE`] is a fault, so that the rest of it need not be kept.
    pub(super) has_line_limit: bool,
    /// What the summary calls it.
    pub description: String,
    /// A table's column names.
    pub columns: Option<Vec<String>>,
    /// Whether a CSV of the answers needs a column for rules.
    pub has_rules: bool,
    /// Whether it is JSON or other nested lists.
    pub is_lists: bool,
    /// Whether a field there that is named as a solution follows the puzzle. A checkpoint's fingerprint depends on it.
    pub has_trailing_solution: bool,
}

impl InputLayout {
    fn new(
        description: impl Into<String>,
        entry: ParserStart,
        parse: impl Fn(&mut Stretch<'_>) -> Result<(), Fault> + Send + Sync + 'static,
    ) -> Self {
        Self {
            parse: Box::new(parse),
            entry,
            has_line_limit: true,
            description: description.into(),
            columns: None,
            has_rules: false,
            is_lists: false,
            has_trailing_solution: false,
        }
    }
}

/// A spreadsheet's errors, such as `#N/A` and `#REF!`, stand where a puzzle should, and are no comments.
#[inline]
pub(super) fn is_comment(line: &[u8]) -> bool {
    const ERRORS: [&str; 6] = ["N/A", "REF!", "VALUE!", "NAME?", "NUM!", "DIV/0!"];
    match line.trim_ascii_start() {
        [b'#', rest @ ..] => !ERRORS.iter().any(|error| rest.starts_with(error.as_bytes())),
        start => matches!(start, [b'%', ..] | [b'/', b'/', ..]),
    }
}

/// Whether a line is one of those that qqwing prints around its puzzles: statistics, verdicts and times.
pub(super) fn is_qqwing_remark(line: &[u8]) -> bool {
    const STARTS: [&str; 7] = [
        "Number of ",
        "Difficulty: ",
        "Time: ",
        "The solution to ",
        "There are ",
        "Puzzle has no ",
        "Puzzle is not ",
    ];
    // A longer line has room for a puzzle.
    line.len() < 81
        && (STARTS.iter().any(|start| line.starts_with(start.as_bytes())) || line.ends_with(b" seconds."))
}

/// The record for a line past the limit.
pub(super) fn overlong(line: u64) -> PuzzleRecord {
    let message =
        format!("the line is longer than {} MiB; give each puzzle a line of its own", MAX_LINE >> 20);
    PuzzleRecord::new(line, Err(message.into()))
}
