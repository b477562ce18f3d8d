//! The ways in which a kernel can count.

/// How a kernel counts. They differ in their symmetries and their pieces, so each can check the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Searches the whole board, many states at a time.
    Search,
    /// Lists half boards, and counts the pairs that fit together.
    Join,
    /// Counts the queens on dark and on light squares apart, and multiplies. The fastest on large boards.
    Colours,
    /// The same by a second plan, which shares no piece with the first.
    ColoursTwin,
}

impl Method {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Search, Self::Join, Self::Colours, Self::ColoursTwin];

    /// The name that `--method` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Join => "join",
            Self::Colours => "colours",
            Self::ColoursTwin => "colours-twin",
        }
    }

    /// The method that cuts a count of standard queens by the plan of this name, as a checkpoint has it.
    pub fn of_plan(plan: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|method| method.plan() == plan)
    }

    /// The name of its plan for standard queens.
    pub(super) fn plan(self) -> &'static str {
        match self {
            Self::Search => "search-1",
            Self::Join => "join-1",
            Self::Colours => "colours-1",
            Self::ColoursTwin => "colours-twin-1",
        }
    }
}
