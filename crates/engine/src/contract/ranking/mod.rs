//! Heuristics that are written as formulas.

mod feature;
mod parse;
mod steps;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::feature::Candidate;
pub use self::feature::{Feature, Ranked};
use self::steps::{FormulaStep, Operand};
use super::Unsupported;

/// Takes some features and each candidate's row of them, and gives each one's cost.
type Judge = dyn Fn(&[Feature], Vec<Vec<f64>>) -> Vec<f64> + Send + Sync;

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
    /// Those that it needs, each once.
    pub features: Vec<Feature>,
    source: CostSource,
}

enum CostSource {
    Formula(Operand, Vec<FormulaStep>),
    Function(Box<Judge>),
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
        let key = |steps: Vec<FormulaStep>| {
            let features = ranked
                .features()
                .iter()
                .copied()
                .filter(|&own| steps.iter().any(|step| step.feature() == Some(own)));
            let [FormulaStep::Push(first), rest @ ..] = &steps[..] else {
                unreachable!("a formula starts with an operand")
            };
            SortKey { features: features.collect(), source: CostSource::Formula(*first, rest.to_vec()) }
        };
        Ok(Self { ranked, text: text.into(), keys: keys.into_iter().map(key).collect() })
    }

    /// Leaves the costs to a function that is given every feature. A degree that the problem lacks is NaN.
    #[doc(hidden)]
    pub fn by_function(ranked: Ranked, judge: Box<Judge>) -> Self {
        let key = SortKey { features: ranked.features().to_vec(), source: CostSource::Function(judge) };
        Self { ranked, text: "a function".into(), keys: [key].into() }
    }

    #[doc(hidden)]
    pub fn uses(&self, feature: Feature) -> bool {
        self.keys.iter().any(|key| key.features.contains(&feature))
    }

    /// Whether it is `min: size`, whose ties the problem may break, as it does for [`Order::Mrv`](super::Order::Mrv).
    #[doc(hidden)]
    pub fn is_fewest_values(&self) -> bool {
        self.ranked == Ranked::Aspects && &*self.text == "min: size"
    }

    /// Whether its choice hangs on the nodes that were visited before.
    pub(crate) fn remembers(&self) -> bool {
        self.is_a_function()
            || [Feature::Failures, Feature::Wdeg, Feature::Activity].into_iter().any(|own| self.uses(own))
    }

    fn is_a_function(&self) -> bool {
        matches!(self.keys[0].source, CostSource::Function(_))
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
    /// Passes each candidate's place and cost to `take`.
    #[inline(always)]
    pub fn costs(&self, candidates: &[Candidate], stack: &mut Vec<f64>, mut take: impl FnMut(usize, f64)) {
        match &self.source {
            CostSource::Formula(first, steps) => {
                for (place, candidate) in candidates.iter().enumerate() {
                    take(place, steps::evaluate(*first, steps, candidate, stack));
                }
            }
            CostSource::Function(judge) => {
                let row =
                    |candidate: &Candidate| self.features.iter().map(|&feature| candidate[feature]).collect();
                let costs = judge(&self.features, candidates.iter().map(row).collect());
                (0..candidates.len()).for_each(|place| take(place, costs.get(place).copied().unwrap_or(0.0)));
            }
        }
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
