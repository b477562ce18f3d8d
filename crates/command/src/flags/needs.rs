//! What the flags of a search need in order to act. One that cannot act is an error.
//!
//! Each problem says what it can do, as a list of [`Ability`]. A flag that needs something else is left out of that
//! subcommand's help, and refused. The other flags may still find nothing to do, given the goal and each other.

use anyhow::Result;
use backtrail_engine::Ability::{self, *};
use backtrail_engine::{Feature, Goal, Instance, Order, Restarts, Run, Switch, ValueOrder};

use super::GivenFlags;

/// The flags that say how the backtracker is to search.
pub const HEURISTICS: &[&str] = &["--order", "--values", "--restarts", "--propagate"];
/// The flags that show its search.
pub const VIEWS: &[&str] = &["--tree", "--trace", "--watch", "--tree-nodes", "--speed"];

/// Flags that only adjust another.
const PARTNERS: [(&str, &str); 3] =
    [("--tree-nodes", "--tree"), ("--speed", "--watch"), ("--checkpoint-every", "--checkpoint")];

const SPECIAL_ENGINES: &[Ability] = &[Reduce, SolveByKernel, CountByKernel, Learn, Cache];

/// Flags, and the abilities of which they need one. The first of those words the refusal.
const NEEDS: [(&[&str], &[Ability]); 9] = [
    (HEURISTICS, &[Backtrack]),
    (VIEWS, &[Backtrack]),
    (&["--node-limit", "--puzzle-timeout"], &[Backtrack]),
    (&["--seed"], &[Random, Backtrack]),
    (&["--learn"], &[Learn]),
    (&["--cache"], &[Cache]),
    (&["--memory"], &[KeepLists, RememberListed, Learn, Cache]),
    (&["--isa"], &[SolveByKernel, CountByKernel]),
    (&["--engine"], SPECIAL_ENGINES),
];

/// The flags that never act on a problem with these `abilities`, each with the reason.
pub fn idle_flags(abilities: &[Ability]) -> Vec<(&'static str, &'static str)> {
    let mut idle = Vec::new();
    for (flags, needed) in NEEDS {
        if !needed.iter().any(|ability| abilities.contains(ability)) {
            idle.extend(flags.iter().map(|&flag| (flag, needed[0].if_lacking())));
        }
    }
    idle
}

/// Those of the `abilities` of its kind that this very instance has.
pub fn abilities_of(instance: &impl Instance, abilities: &[Ability]) -> Vec<Ability> {
    abilities.iter().copied().filter(|&ability| instance.can(ability)).collect()
}

/// The refusals that also hold where the flags list several searches, as those of `compare` do.
pub fn check_techniques(given: &GivenFlags, abilities: &[Ability], goal: Goal) -> Result<()> {
    // `merge` tells the late shards of any count to do without a cache, since it cannot know whether there is one.
    let is_late_shard = given.value("--cache") == Some("off") && given.has("--shard") && goal == Goal::Count;
    for (flag, reason) in idle_flags(abilities) {
        if flag != "--cache" || !is_late_shard {
            given.refuse(&[flag], &format!("{reason}; drop it"))?;
        }
    }
    refuse_unless_for_one(given, "--learn", goal)?;
    if let Some(reason) = Cache.misses(goal) {
        given.refuse(&["--cache"], &format!("{reason}; add --count, or drop it"))?;
    }
    Ok(())
}

/// Refuses a `flag` that, like learning, only suits a search for one solution.
fn refuse_unless_for_one(given: &GivenFlags, flag: &str, goal: Goal) -> Result<()> {
    let Some(reason) = Learn.misses(goal) else { return Ok(()) };
    let remedy = if given.offers_first { "ask for --first, or drop it" } else { "drop it" };
    given.refuse(&[flag], &format!("{reason}; {remedy}"))
}

/// Refuses the flags of the backtracker, for a question that is answered by this other `method`.
pub fn check_without_backtracker(given: &GivenFlags, method: &str) -> Result<()> {
    let flags = [HEURISTICS, VIEWS, &["--seed", "--engine", "--memory", "--cache"]].concat();
    given.refuse(&flags, &format!("{method}, and not by backtracking; drop it"))
}

/// One search, as its flags describe it.
pub(super) struct SearchRequest<'a> {
    pub given: &'a GivenFlags,
    pub abilities: &'a [Ability],
    pub goal: Goal,
    /// What the engine makes of the flags. Only `--propagate` and `--proof` go to the problem instead.
    pub run: Run,
}

impl SearchRequest<'_> {
    pub fn check(&self) -> Result<()> {
        let given = self.given;
        check_techniques(given, self.abilities, self.goal)?;
        for (flag, partner) in PARTNERS {
            if !given.has(partner) {
                given.refuse(&[flag], &format!("it is for {partner}; add that, or drop it"))?;
            }
        }
        if given.has("--unit") && given.value("--cache") != Some("off") {
            given.refuse(&["--cache"], "a unit is counted without a cache; drop it")?;
        }
        refuse_unless_for_one(given, "--restarts", self.goal)?;
        if let Some(view) = given.first_of(VIEWS).filter(|_| given.value("--cache") != Some("off")) {
            let reason =
                format!("a count that {view} shows has no cache; drop it, or drop {view} to use one");
            given.refuse(&["--cache"], &reason)?;
        }
        if let Some((forcing, heuristic)) = self.forcing_flag().zip(given.first_of(HEURISTICS)) {
            let remedy =
                format!("drop {heuristic} to keep that search, or drop {forcing} to follow {heuristic}");
            given.refuse(
                &[heuristic],
                &format!("{forcing} overrides it with a search of its own; {remedy}"),
            )?;
        }
        if !SPECIAL_ENGINES.iter().any(|&ability| self.can_use(ability)) {
            given.refuse(&["--engine"], "there is only one engine for this goal; drop it")?;
        }
        if !self.can_use(SolveByKernel) && !self.can_use(CountByKernel) {
            given.refuse(&["--isa"], "no vector kernel serves this goal; drop it")?;
        }
        if !self.uses_kernel() {
            let reason =
                "the other flags leave the search to the general engine, and no vector kernel runs; drop it";
            given.refuse(&["--isa"], reason)?;
        }
        let keeps_lists = self.can_use(KeepLists) && self.uses_kernel() || self.can_use(RememberListed);
        if !self.learns() && !self.caches() && !keeps_lists {
            given.refuse(&["--memory"], "with these flags nothing is learned, cached or listed; drop it")?;
        }
        if !self.is_random() {
            let reason = "nothing is chosen at random; add --order random or --values random, or drop it";
            given.refuse(&["--seed"], reason)?;
        }
        Ok(())
    }

    /// Whether the problem has this ability, and it is of use for the goal.
    fn can_use(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability) && ability.misses(self.goal).is_none()
    }

    /// The flag that forces a technique, which then follows no heuristics.
    fn forcing_flag(&self) -> Option<&'static str> {
        match (self.run.learning(), self.run.caching()) {
            (Switch::On, _) => Some("--learn on"),
            (_, Switch::On) => Some("--cache on"),
            _ => self.given.first_of(&["--proof"]),
        }
    }

    fn sets_propagation(&self) -> bool {
        self.given.has("--propagate")
    }

    fn learns(&self) -> bool {
        self.can_use(Learn) && (self.run.may_learn(self.sets_propagation()) || self.given.has("--proof"))
    }

    fn caches(&self) -> bool {
        self.can_use(Cache) && self.run.caching() != Switch::Off && !self.sets_propagation()
    }

    fn uses_kernel(&self) -> bool {
        let has_kernel =
            self.can_use(CountByKernel) || self.can_use(SolveByKernel) && self.run.learning() != Switch::On;
        has_kernel && self.run.simplifies() && !self.sets_propagation()
    }

    fn is_random(&self) -> bool {
        let heuristics = self.run.heuristics();
        self.can_use(Random)
            || self.can_use(RandomStart) && heuristics.are_default()
            || self.learns()
            || heuristics.order == Some(Order::Random)
            || heuristics.values == Some(ValueOrder::Random)
            || heuristics.rankings().any(|ranking| ranking.uses(Feature::Random))
            || heuristics.restarts.is_some_and(|schedule| schedule != Restarts::Discrepancy)
            || self.given.has("--estimate")
    }
}
