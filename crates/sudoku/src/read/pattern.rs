//! Reading a pattern: the cells that are to have clues.

use backtrail_io::text::{Input, InputError};

use super::{ReadOptions, Reader};
use crate::{Grid, Symbols};

/// In a puzzle, most of these are blanks.
const MARKS: &[u8] = b"xX*#";

/// Whether a line is neither a title nor a comment.
fn is_drawing(line: &[u8]) -> bool {
    let is_numbered_comment = line.starts_with(b"# ") && line.iter().any(|byte| (b'1'..=b'9').contains(byte));
    !is_numbered_comment && line.iter().all(|byte| !byte.is_ascii_alphabetic() || MARKS.contains(byte))
}

impl Grid {
    /// The one pattern in `input`, for [`Hunt::pattern`](crate::Hunt::pattern). It is any puzzle, or a grid in any layout
    /// that has `x`, `*` or `#` for each clue.
    ///
    /// # Errors
    ///
    /// If the input is not exactly one of those.
    pub fn read_pattern(mut input: Input, options: &ReadOptions) -> Result<Self, InputError> {
        let (name, mut text) = (input.name().to_owned(), input.read_bytes()?);
        let is_end = |byte: &u8| b"\r\n".contains(byte);
        let rows = Vec::from_iter(text.split(is_end).filter(|line| is_drawing(line)));
        let has = |bytes: &[u8]| rows.iter().any(|row| row.iter().any(|byte| bytes.contains(byte)));
        let (has_marks, has_digits) = (has(MARKS), has(b"123456789"));
        if has_marks && has_digits && has(b".") {
            let cause = "it has digits and dots, so x, * and # could be clues or blanks; mark every clue with x, and remove any numbers around the grid";
            return Err(InputError::new(&name, None, cause));
        }
        for line in text.split_mut(is_end).filter(|line| !has_digits && is_drawing(line)) {
            line.iter_mut().filter(|byte| MARKS.contains(byte)).for_each(|byte| *byte = b'1');
        }
        let options =
            if has_marks || has_digits { &options.clone().symbols(Symbols::DIGITS) } else { options };
        let mut reader = Reader::new(Input::from_bytes(&name, text), options)?;
        match (reader.next().transpose()?, reader.next().transpose()?) {
            (Some(pattern), None) => Ok(pattern),
            _ => Err(InputError::new(&name, reader.line(), "there is more than one pattern; keep only one")),
        }
    }
}
