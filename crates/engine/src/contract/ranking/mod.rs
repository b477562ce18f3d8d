//! Heuristics that are written as formulas.

mod feature;
mod parse;
mod steps;

use std::fmt;
use std::sync::Arc;

pub use self::feature::{Feature, Ranked};
use self::steps::{FormulaStep, LANES};
use super::Unsupported;

/// Takes some features and a column of each, and gives each candidate's cost.
type Judge = dyn Fn(&[Feature], &[&[f64]]) -> Vec<f64> + Send + Sync;

/// An order of aspects or of values, by a formula over their features. [`Search::rank`](crate::Search::rank) takes it.
///
/// A formula is some keys with `;` between them, each of which breaks the ties of those before it. The manual of the lab
/// lists the features.
///
/// ```
/// use backtrail::problems::queens::Queens;
/// use backtrail::{Ranking, Search};
///
/// let search = Search::new()
///     .rank(Ranking::of_aspects("min: size / (1 + wdeg); min: random")?)
///     .rank(Ranking::of_values("min: abs(value - 3.5)")?);
/// assert_eq!(search.count(&Queens::new(8)?).answer()?, 92);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Ranking {
    pub(crate) ranked: Ranked,
    text: Arc<str>,
    pub(crate) keys: Arc<[SortKey]>,
}

/// A cost for each candidate.
pub(crate) struct SortKey {
    steps: Vec<FormulaStep>,
    /// If there is one, the steps only fill in these features for it.
    judge: Option<(&'static [Feature], Box<Judge>)>,
}

impl Ranking {
    /// Says which open aspect to branch on.
    ///
    /// # Errors
    ///
    /// If the text is no formula, or names an unknown feature.
    pub fn of_aspects(formula: &str) -> Result<Self, Unsupported> {
        Self::parse(Ranked::Aspects, formula)
    }

    /// Says in which order to try an aspect's values.
    ///
    /// # Errors
    ///
    /// As for [`of_aspects`](Self::of_aspects).
    pub fn of_values(formula: &str) -> Result<Self, Unsupported> {
        Self::parse(Ranked::Values, formula)
    }

    pub(super) fn parse(ranked: Ranked, formula: &str) -> Result<Self, Unsupported> {
        let (text, keys) = parse::parse(formula, ranked).map_err(Unsupported::new)?;
        Ok(Self {
            ranked,
            text: text.into(),
            keys: keys.into_iter().map(|steps| SortKey { steps, judge: None }).collect(),
        })
    }

    /// Leaves the costs to a function that is given every feature. A degree that the problem lacks is NaN.
    #[doc(hidden)]
    pub fn by_function(ranked: Ranked, judge: Box<Judge>) -> Self {
        let steps = ranked.features().iter().copied().map(FormulaStep::Feature).collect();
        Self {
            ranked,
            text: "a function".into(),
            keys: [SortKey { steps, judge: Some((ranked.features(), judge)) }].into(),
        }
    }

    #[doc(hidden)]
    pub fn uses(&self, feature: Feature) -> bool {
        self.keys.iter().any(|key| key.steps.contains(&FormulaStep::Feature(feature)))
    }

    /// Whether it is `min: size`, whose ties the problem may break, as it does for [`Order::Mrv`](super::Order::Mrv).
    #[doc(hidden)]
    pub fn is_fewest_values(&self) -> bool {
        self.ranked == Ranked::Aspects
            && matches!(&*self.keys, [key] if key.steps == [FormulaStep::Feature(Feature::Size)])
    }

    /// Whether its choice hangs on the nodes that were visited before.
    pub(crate) fn remembers(&self) -> bool {
        self.is_a_function()
            || [Feature::Failures, Feature::Wdeg, Feature::Activity].into_iter().any(|own| self.uses(own))
    }

    fn is_a_function(&self) -> bool {
        self.keys[0].judge.is_some()
    }

    pub(crate) fn check(&self, has_degrees: &dyn Fn() -> bool) -> Result<(), Unsupported> {
        if self.uses(Feature::Degree) && !self.is_a_function() && !has_degrees() {
            let others = self.ranked.common_features();
            return Err(Unsupported::new(format!("this problem has no feature `degree`; it has {others}")));
        }
        Ok(())
    }
}

impl SortKey {
    /// The costs of so many candidates. `fill` writes a feature of each.
    #[inline(always)]
    pub fn costs<'a>(
        &self,
        count: usize,
        room: &'a mut Vec<f64>,
        fill: impl FnMut(Feature, &mut [f64]),
    ) -> &'a mut [f64] {
        let width = count.next_multiple_of(LANES);
        if room.len() < self.steps.len() * width {
            room.resize(self.steps.len() * width, 0.0);
        }
        steps::evaluate(&self.steps, count, room, fill);
        if let Some((features, judge)) = &self.judge {
            let costs = judge(
                features,
                &Vec::from_iter(room.chunks(width).take(features.len()).map(|column| &column[..count])),
            );
            room.iter_mut().zip(costs).for_each(|(place, cost)| *place = cost);
        }
        &mut room[..count]
    }
}

/// The formula, with standard spacing.
impl fmt::Display for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl fmt::Debug for Ranking {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Ranking({self})")
    }
}
