//! Reading an exact cover problem: as lists of items, or as a matrix.

mod dlx;
mod matrix;

use std::collections::VecDeque;

use super::{Cover, Error};
use crate::text::{Input, InputError, Scan, check_decoded};

/// The layout of an exact cover file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CoverFormat {
    /// Knuth's DLX format: a line of items, then one option a line.
    Dlx,
    /// A row of 0s and 1s for each option, with a column for each item.
    Matrix,
}

impl CoverFormat {
    /// Every layout.
    pub const ALL: &[Self] = &[Self::Dlx, Self::Matrix];

    /// The name that `--input-format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dlx => "dlx",
            Self::Matrix => "matrix",
        }
    }
}

/// A line's number and text.
type Statement = (u64, String);

/// The lines that are not blank or `|` comments. A reader can look ahead in them.
struct Statements {
    name: String,
    ahead: VecDeque<Statement>,
}

impl Statements {
    /// The statement that comes this many after the next.
    fn peek(&mut self, index: usize) -> Result<Option<&str>, InputError> {
        Ok(self.ahead.get(index).map(|(_, text)| text.as_str()))
    }

    fn next(&mut self) -> Result<Option<Statement>, InputError> {
        self.peek(0)?;
        Ok(self.ahead.pop_front())
    }

    fn fault(&self, line: impl Into<Option<u64>>, Error(message): Error) -> InputError {
        InputError::new(&self.name, line, message)
    }
}

impl Cover {
    /// Reads the DLX format or a 0/1 matrix, whichever the input is. Returns the problem with any warnings.
    ///
    /// # Errors
    ///
    /// If the input is malformed, or is past the limits.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        Self::read_as(input, None)
    }

    /// [`read`](Self::read), in this `format` if there is one.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_as(
        mut input: Input,
        format: Option<CoverFormat>,
    ) -> Result<(Self, Vec<InputError>), InputError> {
        let statements = &mut Statements { name: input.name.clone(), ahead: VecDeque::new() };
        for (line, text) in Scan::new(&input.read_all()?).texts() {
            if !text.trim().is_empty() && !text.trim_start().starts_with('|') {
                check_decoded(line, &text).map_err(|fault| fault.in_file(input.name()))?;
                statements.ahead.push_back((line, text.into_owned()));
            }
        }
        let is_matrix = match format {
            Some(format) => format == CoverFormat::Matrix,
            None => matrix::is_one(statements)?,
        };
        let (cover, line_never_chosen) =
            if is_matrix { matrix::read(statements)? } else { dlx::read(statements)? };
        let warn = |line| {
            InputError::new(&statements.name, line, "this option has no primary item, so it is never chosen")
        };
        Ok((cover, line_never_chosen.map(warn).into_iter().collect()))
    }
}
