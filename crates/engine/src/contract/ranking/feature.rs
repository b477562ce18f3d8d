//! The numbers that a formula can ask for.

/// What a ranking puts in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranked {
    /// The open aspects.
    Aspects,
    /// The values of the chosen aspect.
    Values,
}

/// A number about an aspect, one of its values, or the node. The manual of the lab says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the manual has them")]
pub enum Feature {
    Value,
    Place,
    Cost,
    Size,
    Least,
    Greatest,
    Degree,
    Failures,
    Wdeg,
    Activity,
    Index,
    Depth,
    Random,
}

impl Feature {
    /// Its name in a formula.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Place => "place",
            Self::Cost => "cost",
            Self::Size => "size",
            Self::Least => "least",
            Self::Greatest => "greatest",
            Self::Degree => "degree",
            Self::Failures => "failures",
            Self::Wdeg => "wdeg",
            Self::Activity => "activity",
            Self::Index => "index",
            Self::Depth => "depth",
            Self::Random => "random",
        }
    }
}

impl Ranked {
    pub(super) fn features(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Aspects => &[Size, Least, Greatest, Degree, Failures, Wdeg, Activity, Index, Depth, Random],
            Self::Values => &[Value, Place, Cost, Size, Least, Greatest, Degree, Index, Depth, Random],
        }
    }

    /// The names of those that every problem has.
    pub(super) fn common_features(self) -> String {
        let common = self.features().iter().filter(|&&feature| feature != Feature::Degree);
        Vec::from_iter(common.map(|feature| feature.name())).join(", ")
    }
}
