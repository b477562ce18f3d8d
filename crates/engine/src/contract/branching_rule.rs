//! What a user can type for `order` or `values`.

use std::fmt;

use super::{Order, Ranked, Ranking, Unsupported, ValueOrder};

/// A built-in order, or a formula.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each holds what it says")]
pub enum BranchingRule {
    Order(Order),
    Values(ValueOrder),
    Ranking(Ranking),
}

impl BranchingRule {
    /// The built-in ones.
    fn named(ranked: Ranked) -> Vec<Self> {
        match ranked {
            Ranked::Aspects => Order::ALL.iter().copied().map(Self::Order).collect(),
            Ranked::Values => ValueOrder::ALL.iter().copied().map(Self::Values).collect(),
        }
    }

    /// Reads a name or a formula.
    pub fn parse(ranked: Ranked, text: &str) -> Result<Self, Unsupported> {
        if text.contains(':') {
            return Ranking::parse(ranked, text).map(Self::Ranking);
        }
        let named = Self::named(ranked);
        named.iter().find(|rule| rule.to_string() == text.trim()).cloned().ok_or_else(|| {
            let names = Vec::from_iter(named.iter().map(Self::to_string)).join(", ");
            let example = if ranked == Ranked::Aspects { "min: size / (1 + wdeg)" } else { "max: value" };
            Unsupported::new(format!("choose one of {names}, or write a formula such as `{example}`"))
        })
    }
}

impl fmt::Display for BranchingRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Order(order) => formatter.write_str(order.name()),
            Self::Values(values) => formatter.write_str(values.name()),
            Self::Ranking(ranking) => ranking.fmt(formatter),
        }
    }
}
