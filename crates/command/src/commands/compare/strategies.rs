//! The strategies of a comparison.

use std::collections::HashSet;

use backtrail_engine::{BranchingRule, Goal, Ranked, Restarts, Search, Switch, ValueOrder};
use backtrail_lab::Strategy;

use super::instances::Instances;
use super::outside::Against;
use crate::flags::values::{self, RuleList};

#[derive(clap::Args)]
#[command(next_help_heading = "Strategies")]
pub struct Strategies {
    /// Aspect orders or formulas, separated by commas [default: with no lists, static, mrv, dom-wdeg and a few more]
    #[arg(long, value_name = "LIST", value_parser = values::rules(Ranked::Aspects))]
    order: Vec<RuleList>,
    /// Value orders or formulas [default: ascending]
    #[arg(long, value_name = "LIST", value_parser = values::rules(Ranked::Values))]
    values: Vec<RuleList>,
    /// Levels of propagation [default: the strongest]
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_short_help = true)]
    propagate: Vec<String>,
    /// Restart schedules; lds is limited discrepancy search
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = ["none", "luby", "geometric", "lds"], hide_short_help = true)]
    restarts: Vec<String>,
    /// Whether to learn; on and auto each add one strategy, and off is the other lists
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::named(Switch::ALL, Switch::name))]
    learn: Vec<Switch>,
    /// Whether to count with a cache, likewise
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "learn", value_parser = values::named(Switch::ALL, Switch::name))]
    cache: Vec<Switch>,
    /// For sat and fzn, another solver to run on each file, such as 'gecode=fzn-gecode -a'; it may be given several times
    #[arg(long, value_name = "NAME=COMMAND", value_parser = Against::parse, hide_short_help = true)]
    pub against: Vec<Against>,
}

/// Each strategy so far with each of `choices`, whose names are added to its own.
fn cross<T: Clone>(
    strategies: Vec<(Vec<String>, Search)>,
    choices: &[T],
    apply: impl Fn(Search, T) -> (String, Search),
) -> Vec<(Vec<String>, Search)> {
    let extend = |(names, search): &(Vec<String>, Search), choice: &T| {
        let (name, search) = apply(search.clone(), choice.clone());
        ([&names[..], &[name]].concat(), search)
    };
    match choices {
        [] => strategies,
        _ => strategies
            .iter()
            .flat_map(|strategy| choices.iter().map(|choice| extend(strategy, choice)))
            .collect(),
    }
}

impl Strategies {
    /// The goal that the lists call for, if they do.
    pub fn goal(&self) -> Option<Goal> {
        if self.cache.is_empty() {
            (self.restarts.len() + self.learn.len() > 0).then_some(Goal::First)
        } else {
            Some(Goal::Count)
        }
    }

    pub fn all(&self, instances: &Instances) -> Vec<Strategy> {
        let (technique, switches) =
            if self.learn.is_empty() { ("cache", &self.cache) } else { ("learn", &self.learn) };
        let mut all = Vec::new();
        if self.has_plain_lists() {
            let joined = |lists: &[RuleList]| Vec::from_iter(lists.iter().flat_map(|list| list.0.clone()));
            all = self.combinations(&joined(&self.order), &joined(&self.values));
        } else if switches.is_empty() {
            let (orders, values) = instances.default_heuristics();
            let orders = Vec::from_iter(orders.iter().copied().map(BranchingRule::Order));
            all = self
                .combinations(&orders, &Vec::from_iter(values.iter().copied().map(BranchingRule::Values)));
        }
        // Only plain search follows the other lists.
        for &switch in switches.iter().filter(|&&switch| switch != Switch::Off || !self.has_plain_lists()) {
            let strategy = Strategy::new(
                format!("{technique}-{}", switch.name()),
                Search::new().learn(switch).cache(switch),
            );
            all.push(if switch == Switch::Auto { strategy.adaptive() } else { strategy });
        }
        let mut seen = HashSet::new();
        all.retain(|strategy| seen.insert(strategy.name().to_owned()));
        all
    }

    fn has_plain_lists(&self) -> bool {
        self.order.len() + self.values.len() + self.propagate.len() + self.restarts.len() > 0
    }

    /// Every combination of the lists.
    fn combinations(&self, orders: &[BranchingRule], values: &[BranchingRule]) -> Vec<Strategy> {
        let all = vec![(Vec::new(), Search::new().values(ValueOrder::Ascending))];
        let follow = |search: Search, rule: BranchingRule| (rule.to_string(), search.branch_by(rule));
        let all = cross(cross(all, orders, follow), values, follow);
        let all = cross(all, &self.restarts, |search, name| {
            match Restarts::ALL.iter().find(|restarts| restarts.name() == name) {
                Some(&restarts) => (name, search.restarts(restarts)),
                None => ("no-restarts".to_owned(), search),
            }
        });
        let strategy = |(names, search): (Vec<String>, Search)| match names.last() {
            Some(level) if !self.propagate.is_empty() => {
                Strategy::new(names.join("/"), search).on_variant(level)
            }
            _ => Strategy::new(names.join("/"), search),
        };
        cross(all, &self.propagate, |search, level| (level, search)).into_iter().map(strategy).collect()
    }
}
