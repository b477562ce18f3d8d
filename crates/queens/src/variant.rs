//! The rules by which queens attack.

/// Which squares a queen attacks.
///
/// Each variant only adds attacks to the standard ones, and looks the same after any rotation or reflection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Its row, its column and its two diagonals.
    #[default]
    Standard,
    /// The diagonals also wrap round the edges of the board.
    ///
    /// Such boards are hard to search. With more than [`MAX_COUNT_SIZE`](super::MAX_COUNT_SIZE) queens to
    /// place, expect an answer only when asking for one solution, with at most one queen placed.
    Toroidal,
    /// A *superqueen* also moves as a knight.
    Super,
}

impl Variant {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Standard, Self::Toroidal, Self::Super];

    /// The name that `--variant` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Toroidal => "toroidal",
            Self::Super => "super",
        }
    }
}
