//! The built-in orders for aspects and values.

use std::fmt;
use std::sync::Arc;

use backtrail_message::Message;

use super::{Ranking, View};

/// How a search is to branch. What is `None` is left to the engine and the problem.
#[derive(Clone, Debug, Default)]
pub struct Heuristics {
    /// Which aspect to branch on.
    pub order: Option<Order>,
    /// Which of its values to try first.
    pub values: Option<ValueOrder>,
    /// Formulas in place of those two. With one for aspects, `order` is [`Order::Mrv`].
    pub aspect_ranking: Option<Ranking>,
    /// With this, `values` is [`ValueOrder::Ascending`].
    pub value_ranking: Option<Ranking>,
    /// When to start again.
    pub restarts: Option<Restarts>,
    /// The user's own heuristic, which goes before `order` and `values`.
    pub policy: Option<Arc<dyn Policy>>,
    /// Whether a search for one solution learns.
    pub learning: Switch,
    /// Whether a count has a cache.
    pub caching: Switch,
    /// Decides every random choice.
    pub seed: u64,
}

impl Heuristics {
    /// The order that was chosen, or else the default.
    pub fn order(&self) -> Order {
        self.order.unwrap_or_default()
    }

    /// The formula for aspects, unless it leaves the choice to the problem.
    pub fn own_aspect_ranking(&self) -> Option<&Ranking> {
        self.aspect_ranking.as_ref().filter(|ranking| !ranking.is_fewest_values())
    }

    /// The formulas.
    pub fn rankings(&self) -> impl Iterator<Item = &Ranking> {
        self.aspect_ranking.iter().chain(&self.value_ranking)
    }

    /// Whether a choice hangs on the nodes that were visited before.
    pub(crate) fn remember(&self) -> bool {
        self.order().remembers() || self.rankings().any(Ranking::remembers)
    }

    /// Whether they leave a ready-made problem free to use its own tricks.
    pub fn are_default(&self) -> bool {
        self.order() == Order::Mrv
            && self.own_aspect_ranking().is_none()
            && self.values.is_none()
            && self.restarts.is_none()
            && self.policy.is_none()
    }
}

/// Whether to use a technique, such as [learning](crate::Search::learn).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Switch {
    /// As far as it seems to pay.
    #[default]
    Auto,
    /// Wherever it can be used.
    On,
    /// Never.
    Off,
}

impl Switch {
    /// Every setting.
    pub const ALL: &[Self] = &[Self::Auto, Self::On, Self::Off];

    /// The name that `--learn` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::On => "on",
            Self::Off => "off",
        }
    }
}

/// Which open aspect to branch on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// The first that the problem lists.
    Static,
    /// The one with the fewest values left; the problem may break ties.
    #[default]
    Mrv,
    /// The one with the fewest values left, and of those the highest [`Problem::degree`](super::Problem::degree).
    MrvDegree,
    /// The one with the highest degree.
    MaxDegree,
    /// The one with the lowest degree.
    MinDegree,
    /// The one with the fewest values for its degree plus the dead ends that it has caused so far.
    /// Since it learns, it looks for a first solution on one thread.
    DomWdeg,
    /// One drawn from the seed and the path.
    Random,
    /// The one whose guess failed last, if that is open, and else the one with the fewest values. It too looks for a first
    /// solution on one thread.
    LastConflict,
    /// The one that has lately lost values most often, for the values that it has left. It too looks for a first
    /// solution on one thread.
    Activity,
}

impl Order {
    /// Every one of them.
    pub const ALL: &[Self] = &[
        Self::Static,
        Self::Mrv,
        Self::MrvDegree,
        Self::MaxDegree,
        Self::MinDegree,
        Self::DomWdeg,
        Self::Random,
        Self::LastConflict,
        Self::Activity,
    ];

    /// The name that `--order` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Mrv => "mrv",
            Self::MrvDegree => "mrv-degree",
            Self::MaxDegree => "max-degree",
            Self::MinDegree => "min-degree",
            Self::DomWdeg => "dom-wdeg",
            Self::LastConflict => "last-conflict",
            Self::Activity => "activity",
            Self::Random => "random",
        }
    }

    /// Whether its choice hangs on the nodes that were visited before.
    fn remembers(self) -> bool {
        matches!(self, Self::DomWdeg | Self::LastConflict | Self::Activity)
    }

    pub(crate) fn needs_degrees(self) -> bool {
        matches!(self, Self::MrvDegree | Self::MaxDegree | Self::MinDegree)
    }
}

/// A heuristic of your own, for [`Search::policy`](crate::Search::policy). It works on any problem.
///
/// Costs must depend only on the state, or answers may vary with the number of threads.
pub trait Policy: Send + Sync {
    /// The open aspect with the least cost is branched on; of equals, the first that the problem lists.
    fn aspect_cost(&self, state: &dyn View, aspect: usize) -> u64;

    /// Values with lower costs are tried first. `None`, for every value, leaves them to the [`ValueOrder`].
    fn value_cost(&self, _state: &dyn View, _aspect: usize, _value: usize) -> Option<u64> {
        None
    }
}

impl fmt::Debug for dyn Policy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Policy")
    }
}

/// A heuristic that does not suit a problem or a goal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(Message);

impl Unsupported {
    /// A refusal with this cause and remedy.
    pub fn new(message: impl Into<Message>) -> Self {
        Self(message.into())
    }

    /// What it displays, with the remedies as data.
    pub fn to_message(&self) -> Message {
        self.0.clone()
    }
}

/// The order in which an aspect's values are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueOrder {
    /// Least first.
    Ascending,
    /// Greatest first.
    Descending,
    /// The median of the values left, then outwards on alternate sides.
    MiddleOut,
    /// By [`Problem::value_cost`](super::Problem::value_cost), lowest first.
    LeastConstraining,
    /// Shuffled by the seed and the path.
    Random,
}

impl ValueOrder {
    /// Every order.
    pub const ALL: &[Self] =
        &[Self::Ascending, Self::Descending, Self::MiddleOut, Self::LeastConstraining, Self::Random];

    /// The name that `--values` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::MiddleOut => "middle-out",
            Self::LeastConstraining => "least-constraining",
            Self::Random => "random",
        }
    }
}

/// When a search for one solution gives up on its path and starts again from the root.
///
/// Attempts after the first try a random value first at the root and at a few other nodes. Their length
/// grows without bound, so the search stays complete. It runs on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restarts {
    /// After 1, 1, 2, 1, 1, 2, 4, ... times 100 dead ends.
    Luby,
    /// After 100 dead ends, and half as many again each time.
    Geometric,
    /// Limited discrepancy search. The first attempt tries only the first value of each node. Each later one may take
    /// another value at one more node of a path. It makes no random choices.
    Discrepancy,
}

impl Restarts {
    /// Every schedule.
    pub const ALL: &[Self] = &[Self::Luby, Self::Geometric, Self::Discrepancy];

    /// The name that `--restarts` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Luby => "luby",
            Self::Geometric => "geometric",
            Self::Discrepancy => "lds",
        }
    }

    /// The dead ends allowed to each attempt.
    pub(crate) fn cutoffs(self) -> impl Iterator<Item = u64> {
        const FIRST: u64 = 100;
        let (mut round, mut cutoff) = (1_u64, FIRST);
        std::iter::repeat_with(move || {
            let next = match self {
                Self::Discrepancy => return u64::MAX,
                Self::Geometric => cutoff.saturating_add(cutoff / 2),
                // Round r doubles its way up to the largest power of two that divides r.
                Self::Luby if cutoff < FIRST << round.trailing_zeros() => 2 * cutoff,
                Self::Luby => {
                    round += 1;
                    FIRST
                }
            };
            std::mem::replace(&mut cutoff, next)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restart_schedules_follow_their_definitions() {
        let luby: Vec<u64> = Restarts::Luby.cutoffs().take(15).map(|cutoff| cutoff / 100).collect();
        assert_eq!(luby, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
        assert_eq!(Restarts::Geometric.cutoffs().take(4).collect::<Vec<_>>(), [100, 150, 225, 337]);
    }
}
