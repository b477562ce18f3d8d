//! Patterns for the clues of generated puzzles.

/// A pattern that the clues follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// No pattern.
    #[default]
    None,
    /// The same after half a turn.
    Rotate180,
    /// The same after a quarter turn.
    Rotate90,
    /// Left and right mirror each other.
    Mirror,
    /// Top and bottom mirror each other.
    Flip,
    /// The same across the main diagonal.
    Diagonal,
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: &[Self] =
        &[Self::None, Self::Rotate180, Self::Rotate90, Self::Mirror, Self::Flip, Self::Diagonal];

    /// The name that `--symmetry` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Rotate180 => "rotate180",
            Self::Rotate90 => "rotate90",
            Self::Mirror => "mirror",
            Self::Flip => "flip",
            Self::Diagonal => "diagonal",
        }
    }

    /// The groups of cells that are kept or removed together.
    pub(super) fn orbits(self, size: usize) -> Vec<Vec<usize>> {
        let last = size - 1;
        let image = |&cell: &usize| {
            let (row, column) = (cell / size, cell % size);
            let (row, column) = match self {
                Self::None => (row, column),
                Self::Rotate180 => (last - row, last - column),
                Self::Rotate90 => (column, last - row),
                Self::Mirror => (row, last - column),
                Self::Flip => (last - row, column),
                Self::Diagonal => (column, row),
            };
            row * size + column
        };
        let orbit = |start| {
            std::iter::successors(Some(start), |cell| Some(image(cell)).filter(|&next| next != start))
                .collect()
        };
        (0..size * size)
            .map(orbit)
            .filter(|orbit: &Vec<usize>| orbit.iter().all(|&cell| cell >= orbit[0]))
            .collect()
    }
}
