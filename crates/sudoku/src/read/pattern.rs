//! Reading a pattern: the cells that are to have clues.

use backtrail_io::text::{Input, InputError};
use backtrail_message::message;

use super::{ReadOptions, Reader};
use crate::{Grid, Symbols};

/// The marks of clues: `#` if the text has more of that than of the others, since it otherwise starts a comment.
fn marks_of(text: &[u8]) -> &'static [u8] {
    let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
    if count(b"#") > count(b"xX*") { b"xX*#" } else { b"xX*" }
}

/// The text with a 1 for each mark that is not in a word or a comment.
fn with_ones(text: &[u8]) -> Vec<u8> {
    let (marks, mut text) = (marks_of(text), text.to_vec());
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !marks.contains(byte);
    for line in text.split_mut(|byte| b"\r\n".contains(byte)) {
        let last_letter = line.iter().rposition(is_letter).unwrap_or(0);
        let comment = line[..last_letter].windows(2).rposition(|pair| pair == b"# ").unwrap_or(line.len());
        let words = line[..comment].split_mut(|byte| !byte.is_ascii_alphabetic() && !marks.contains(byte));
        words.filter(|word| !word.iter().any(is_letter)).for_each(|word| word.fill(b'1'));
    }
    text
}

fn only_grid(name: &str, text: Vec<u8>, options: &ReadOptions) -> Result<Grid, InputError> {
    let mut reader = Reader::new(Input::from_bytes(name, text), options)?;
    match (reader.next().transpose()?, reader.next().transpose()?) {
        (Some(grid), None) => Ok(grid),
        _ => Err(InputError::new(name, reader.line(), "there is more than one pattern; keep only one")),
    }
}

impl Grid {
    /// The one pattern in `input`, for [`Hunt::pattern`](crate::Hunt::pattern). It is any puzzle, or a grid in any layout
    /// that has `x`, `*` or `#` for each clue.
    ///
    /// # Errors
    ///
    /// If the input is not exactly one of those.
    pub fn read_pattern(mut input: Input, options: &ReadOptions) -> Result<Self, InputError> {
        let (name, text) = (input.name().to_owned(), input.read_bytes()?);
        let as_drawing = only_grid(&name, with_ones(&text), &options.clone().symbols(Symbols::DIGITS));
        let as_puzzle = only_grid(&name, text, options).ok().filter(|puzzle| puzzle.clues() > 0);
        match (as_puzzle, as_drawing) {
            (Some(puzzle), Ok(drawing))
                if (puzzle.clues() + 1..drawing.cells.len()).contains(&drawing.clues()) =>
            {
                let cause = "beside digits and other blanks, x and * could be clues or blanks; mark every clue with x";
                Err(InputError::new(&name, None, cause))
            }
            (Some(pattern), _) | (None, Ok(pattern)) => Ok(pattern),
            (None, Err(fault)) => {
                let hint = ". A pattern has x for each clue, and a dot for each blank";
                Err(InputError::new(&name, fault.line(), message![fault.message().clone(), hint]))
            }
        }
    }
}
