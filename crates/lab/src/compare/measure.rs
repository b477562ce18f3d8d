//! What strategies are ranked by.

/// What strategies are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Wall-clock time.
    #[default]
    Time,
    /// Nodes, which repeat exactly on any machine.
    Nodes,
    /// The *primal gap* at the end: how far a run's best objective is from the best of any run, from 0 to 1.
    Value,
    /// The primal gap, summed over the time up to the limit.
    Integral,
    /// The time until a run has the best objective of any run, proved or not.
    TimeToBest,
    /// The score of the MiniZinc Challenge. Ratios are then of times.
    Score,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Self] =
        &[Self::Time, Self::Nodes, Self::Value, Self::Integral, Self::TimeToBest, Self::Score];

    /// The name that `--rank-by` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Nodes => "nodes",
            Self::Value => "value",
            Self::Integral => "integral",
            Self::TimeToBest => "time-to-best",
            Self::Score => "score",
        }
    }

    /// What a run's cost is, in words.
    pub(crate) fn cost_name(self) -> &'static str {
        match self {
            Self::Time | Self::Score => "time",
            Self::Nodes => "node count",
            Self::Value => "1 + primal gap",
            Self::Integral => "primal integral",
            Self::TimeToBest => "time to the best value",
        }
    }

    /// Whether it goes by the objectives of runs, on the cases that have one.
    pub(crate) fn reads_objectives(self) -> bool {
        !matches!(self, Self::Time | Self::Nodes)
    }

    pub(crate) fn needs_an_objective(self) -> bool {
        matches!(self, Self::Value | Self::Integral | Self::TimeToBest)
    }
}
