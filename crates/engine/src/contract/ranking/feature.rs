//! The numbers that a formula can ask for.

use std::ops::{Index, IndexMut};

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

/// An aspect or a value, with those of its features that have been asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate {
    pub number: usize,
    features: [f64; Feature::Random as usize + 1],
}

impl Candidate {
    /// The one at the `place` of a list, which grows if that is its end. Its features are stale.
    #[inline(always)]
    pub fn enter(list: &mut Vec<Self>, place: usize, number: usize) -> &mut Self {
        if place == list.len() {
            list.push(Self::default());
        }
        list[place].number = number;
        &mut list[place]
    }
}

impl Index<Feature> for Candidate {
    type Output = f64;

    #[inline(always)]
    fn index(&self, feature: Feature) -> &f64 {
        &self.features[feature as usize]
    }
}

impl IndexMut<Feature> for Candidate {
    #[inline(always)]
    fn index_mut(&mut self, feature: Feature) -> &mut f64 {
        &mut self.features[feature as usize]
    }
}
