//! Reading an exact cover problem: as lists of items, or as a matrix.

mod columns;
mod dlx;
mod matrix;
mod rows;

use backtrail_io::text::{Fault, Input, InputError, MAX_LINE, Scan, fault};
use backtrail_message::{Remedy, message};

use super::{Cover, Error};

/// The name under which options with no primary item are ignored.
const SECONDARY_ONLY: &str = "secondary-only";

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

/// [`Cover::read`] with settings. Where one is `None`, the content decides.
#[derive(Clone, Debug, Default)]
pub struct CoverReader {
    format: Option<CoverFormat>,
    has_header: Option<bool>,
    /// What is left out of a matrix: its columns, and `count`.
    ignored: Vec<String>,
    ignores_secondary_only: bool,
}

impl CoverReader {
    /// Reads this layout.
    #[must_use]
    pub fn format(self, format: impl Into<Option<CoverFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Says whether a matrix's first row, below any title, names its columns.
    #[must_use]
    pub fn header(self, has_header: impl Into<Option<bool>>) -> Self {
        Self { has_header: has_header.into(), ..self }
    }

    /// Leaves out a matrix's column, given by its name or its number from 1; or `count`, the size above a matrix; or
    /// `secondary-only`, the options that have no primary item.
    #[must_use]
    pub fn ignore(mut self, what: &str) -> Self {
        if what == SECONDARY_ONLY {
            self.ignores_secondary_only = true;
        } else {
            self.ignored.push(what.to_owned());
        }
        self
    }

    /// Reads a problem, and returns it with any warnings.
    ///
    /// # Errors
    ///
    /// As for [`Cover::read`], and if a setting does not fit the input.
    pub fn read(&self, mut input: Input) -> Result<(Cover, Vec<InputError>), InputError> {
        let text = input.read_all()?;
        let (mut cover, lines) = self.parse(Scan::new(&text)).map_err(|fault| fault.in_file(input.name()))?;
        let is_left_out = |&option: &usize| !cover.options[option].is_empty() && !cover.can_be_chosen(option);
        if let Some(option) = (0..cover.options()).find(is_left_out).filter(|_| !self.ignores_secondary_only)
        {
            let remedy =
                message!["give it one, or leave it out with ", Remedy::word("ignore", SECONDARY_ONLY)];
            let message = message!["this option has no primary item, so it is never chosen; ", remedy];
            cover.count_refusal = Some(InputError::new(input.name(), lines[option], message));
        }
        let warnings = Vec::from_iter(cover.count_refusal.clone());
        Ok((cover, warnings))
    }

    /// The problem, and the line of each option.
    fn parse(&self, scan: Scan<'_>) -> Result<(Cover, Vec<u64>), Fault> {
        if let Some((line, _)) = scan.clone().find(|(_, text)| text.len() > MAX_LINE) {
            refuse!(line, "the line is too long: the limit is {} MiB", MAX_LINE >> 20);
        }
        let is_set_for_a_matrix = self.has_header.is_some() || !self.ignored.is_empty();
        if self.format.map_or_else(|| !rows::are_mostly_bits(scan), |format| format == CoverFormat::Dlx) {
            if is_set_for_a_matrix {
                let cause =
                    format!("this is DLX, which has no header, and nothing to ignore but `{SECONDARY_ONLY}`");
                return Err(fault(None, cause));
            }
            return dlx::read(scan);
        }
        if self.format.is_none()
            && !is_set_for_a_matrix
            && let Ok((cover, lines)) = dlx::read(scan)
            && cover.items() > 1
            && cover.options() > 0
        {
            // The first line of `1 0` above `0 1` could name two items.
            if cover.items() == 2 && matrix::read(scan, Some(false), &[]).is_ok() {
                let remedy =
                    message![Remedy::word("format", "matrix"), " or ", Remedy::word("format", "dlx")];
                return Err(fault(
                    None,
                    message!["this could be a 0/1 matrix or DLX; say which with ", remedy],
                ));
            }
            return Ok((cover, lines));
        }
        matrix::read(scan, self.has_header, &self.ignored)
    }
}

impl Error {
    fn at(self, line: impl Into<Option<u64>>) -> Fault {
        fault(line, self.0)
    }
}

impl Cover {
    /// Reads the DLX format or a 0/1 matrix, whichever the input is. Returns the problem with any warnings. Call
    /// [`check_goal`](Self::check_goal) before counting or listing its solutions.
    ///
    /// # Errors
    ///
    /// If the input is malformed, could be read in two ways, or is past the limits.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        CoverReader::default().read(input)
    }
}
