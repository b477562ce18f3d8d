//! DIMACS CNF as it is found in the wild.

mod directives;
mod parser;

use backtrail_io::text::{Input, InputError, Scan};
use backtrail_message::Remedy;

use self::parser::DimacsParser;
use super::Cnf;

/// Something in a DIMACS file that a [`CnfReader`] can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CnfPart {
    /// The header's counts, where they are missing or do not fit the clauses.
    Count,
    /// The weights of a weighted count.
    Weights,
    /// The variables that a count is projected on.
    Projection,
}

impl CnfPart {
    /// Every part.
    pub const ALL: &[Self] = &[Self::Count, Self::Weights, Self::Projection];

    /// The name that `--ignore` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Weights => "weights",
            Self::Projection => "projection",
        }
    }

    /// The remedy of leaving it out.
    fn ignored(self) -> Remedy {
        Remedy::word("ignore", self.name())
    }
}

/// [`Cnf::read`] with settings.
#[derive(Clone, Debug, Default)]
pub struct CnfReader {
    ignored: Vec<CnfPart>,
}

impl CnfReader {
    /// Leaves out this `part` of the file.
    #[must_use]
    pub fn ignore(mut self, part: CnfPart) -> Self {
        self.ignored.push(part);
        self
    }

    /// Reads a formula, and returns it with any warnings.
    ///
    /// # Errors
    ///
    /// As for [`Cnf::read`].
    pub fn read(&self, mut input: Input) -> Result<(Cnf, Vec<InputError>), InputError> {
        let (text, ends_a_line) = input.read_all_and_ending()?;
        DimacsParser::new(input.name(), &self.ignored).parse(Scan::new(&text), ends_a_line)
    }
}

impl Cnf {
    /// Reads DIMACS CNF, and returns the formula with any warnings.
    ///
    /// A file may ask for a [`projected`](Self::projected) count, or for a weighted one, which is not supported. So
    /// call [`check_goal`](Self::check_goal) before counting or listing models.
    ///
    /// # Errors
    ///
    /// If the input is malformed, cut short, or past a million variables or 50 million literals.
    pub fn read(input: Input) -> Result<(Self, Vec<InputError>), InputError> {
        CnfReader::default().read(input)
    }
}
