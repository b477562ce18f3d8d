//! Reading a pattern: the cells that are to have clues.

use backtrail_io::text::{Input, InputError};

use super::{ReadOptions, Reader};
use crate::Grid;

/// In a puzzle, most of these are blanks.
const MARKS: &[u8] = b"xX*#";

impl Grid {
    /// The one pattern in `input`, for [`Hunt::pattern`](crate::Hunt::pattern). It is any puzzle, or a grid in any layout
    /// that has `x`, `*` or `#` for each clue.
    ///
    /// # Errors
    ///
    /// If the input is not exactly one of those.
    pub fn read_pattern(mut input: Input, options: &ReadOptions) -> Result<Self, InputError> {
        let (name, mut text) = (input.name().to_owned(), input.read_bytes()?);
        let is_drawing =
            |line: &[u8]| line.iter().all(|byte| !byte.is_ascii_alphabetic() || MARKS.contains(byte));
        let is_end = |byte: &u8| b"\r\n".contains(byte);
        let is_digit = |byte: &u8| (b'1'..=b'9').contains(byte);
        if !text
            .split(is_end)
            .any(|line| is_drawing(line) && !line.starts_with(b"# ") && line.iter().any(is_digit))
        {
            for line in text.split_mut(is_end).filter(|line| is_drawing(line) && !line.iter().any(is_digit)) {
                line.iter_mut().filter(|byte| MARKS.contains(byte)).for_each(|byte| *byte = b'1');
            }
        }
        let mut reader = Reader::new(Input::from_bytes(&name, text), options)?;
        match (reader.next().transpose()?, reader.next().transpose()?) {
            (Some(pattern), None) => Ok(pattern),
            _ => Err(InputError::new(&name, reader.line(), "there is more than one pattern; keep only one")),
        }
    }
}
