//! What the flags of a search need in order to act. One that cannot act is an error.
//!
//! Each problem says what it can do, as a list of [`Ability`]. A flag that needs something else is left out of that
//! subcommand's help, and refused. The other flags may still find nothing to do, given the goal and each other.

use anyhow::Result;
use backtrail_engine::Ability::{self, *};
use backtrail_engine::{Goal, Instance};

use super::GivenFlags;

/// The flags that say how the backtracker is to search.
pub const HEURISTICS: &[&str] = &["--order", "--values", "--restarts", "--propagate"];
/// The flags that show its search.
pub const VIEWS: &[&str] = &["--tree", "--trace", "--watch", "--tree-nodes", "--speed"];

const NO_SEARCH: &str = "this takes no search";
const FOR_ONE_SOLUTION: &str =
    "it is for a search for one solution, as with --first; ask for that, or drop it";

/// Flags, the abilities of which they need one, and what is so if there is none.
const NEEDS: [(&[&str], &[Ability], &str); 9] = [
    (HEURISTICS, &[Backtrack], NO_SEARCH),
    (VIEWS, &[Backtrack], NO_SEARCH),
    (&["--node-limit", "--puzzle-timeout"], &[Backtrack], NO_SEARCH),
    (&["--seed"], &[Backtrack, Random], "nothing is chosen at random"),
    (&["--learn"], &[Learn], "this problem does not learn from its dead ends"),
    (&["--cache"], &[Cache], "this problem has no cache"),
    (&["--memory"], &[Learn, Cache, KeepLists], "nothing is learned, cached or listed"),
    (&["--isa"], &[SolveByKernel, CountByKernel], "no vector kernel runs"),
    (
        &["--engine"],
        &[SolveByKernel, CountByKernel, Reduce, Learn, Cache],
        "there is only one engine for this",
    ),
];

/// The flags that never act on a problem with these `abilities`, each with the reason.
pub fn idle_flags(abilities: &[Ability]) -> Vec<(&'static str, &'static str)> {
    let mut idle = Vec::new();
    for (flags, needed, reason) in NEEDS {
        if !needed.iter().any(|ability| abilities.contains(ability)) {
            idle.extend(flags.iter().map(|&flag| (flag, reason)));
        }
    }
    idle
}

/// Those of the `abilities` of its kind that this very instance has.
pub fn abilities_of(instance: &impl Instance, abilities: &[Ability]) -> Vec<Ability> {
    abilities.iter().copied().filter(|&ability| instance.can(ability)).collect()
}

/// Refuses a flag that cannot act on a problem with these `abilities`, in a search for this `goal`.
pub fn check(given: &GivenFlags, abilities: &[Ability], goal: Goal) -> Result<()> {
    check_techniques(given, abilities, goal)?;
    if !goal.wants_one() {
        given.refuse(&["--restarts"], FOR_ONE_SOLUTION)?;
    }
    SearchRequest { given, abilities, goal }.check()
}

/// The part of [`check`] that also holds where the flags list several searches, as those of `compare` do.
pub fn check_techniques(given: &GivenFlags, abilities: &[Ability], goal: Goal) -> Result<()> {
    // `merge` tells the late shards of any count to do without a cache, since it cannot know whether there is one.
    let is_late_shard = given.value("--cache") == Some("off") && given.has("--shard") && goal == Goal::Count;
    for (flag, reason) in idle_flags(abilities) {
        if flag != "--cache" || !is_late_shard {
            given.refuse(&[flag], &format!("{reason}; drop it"))?;
        }
    }
    if !goal.wants_one() {
        given.refuse(&["--learn"], FOR_ONE_SOLUTION)?;
    }
    if goal != Goal::Count {
        given.refuse(&["--cache"], "only a count uses a cache; add --count, or drop it")?;
    }
    Ok(())
}

/// Refuses the flags of the backtracker, for a question that is answered by this other `method`.
pub fn check_without_backtracker(given: &GivenFlags, method: &str) -> Result<()> {
    let flags = [HEURISTICS, VIEWS, &["--seed", "--engine", "--memory", "--cache"]].concat();
    given.refuse(&flags, &format!("{method}, and not by backtracking; drop it"))
}

/// One run, as its flags describe it.
struct SearchRequest<'a> {
    given: &'a GivenFlags,
    abilities: &'a [Ability],
    goal: Goal,
}

impl SearchRequest<'_> {
    fn check(&self) -> Result<()> {
        let given = self.given;
        if let Some(view) = given.first_of(VIEWS).filter(|_| given.value("--cache") != Some("off")) {
            given.refuse(
                &["--cache"],
                &format!("a count that {view} shows has no cache; drop one of the two"),
            )?;
        }
        if let Some(flag) = self.overriding_flag() {
            given.refuse(HEURISTICS, &format!("{flag} searches in its own way; drop one of the two"))?;
        }
        if !self.uses_kernel() {
            let reason =
                "the other flags leave the search to the general engine, and no vector kernel runs; drop it";
            given.refuse(&["--isa"], reason)?;
        }
        let keeps_lists = self.can(KeepLists) && self.uses_kernel();
        if !self.learns() && !self.caches() && !keeps_lists {
            given.refuse(&["--memory"], "with these flags nothing is learned, cached or listed; drop it")?;
        }
        if !self.is_random() {
            let reason = "nothing is chosen at random; add --order random or --values random, or drop it";
            given.refuse(&["--seed"], reason)?;
        }
        Ok(())
    }

    fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }

    /// The flag that forces a technique, which then follows no heuristics.
    fn overriding_flag(&self) -> Option<&'static str> {
        match (self.given.value("--learn"), self.given.value("--cache")) {
            (Some("on"), _) => Some("--learn on"),
            (_, Some("on")) => Some("--cache on"),
            _ => self.given.first_of(&["--proof"]),
        }
    }

    /// Whether the user leaves it to the problem how to search.
    fn has_free_hand(&self) -> bool {
        self.given.value("--engine") != Some("generic")
            && self.given.first_of(HEURISTICS).is_none()
            && self.given.first_of(VIEWS).is_none()
    }

    fn is_switched_on(&self, flag: &str) -> bool {
        match self.given.value(flag) {
            None | Some("auto") => self.has_free_hand(),
            Some(switch) => switch == "on",
        }
    }

    fn learns(&self) -> bool {
        self.can(Learn)
            && self.goal.wants_one()
            && (self.is_switched_on("--learn") || self.given.has("--proof"))
    }

    fn caches(&self) -> bool {
        self.can(Cache) && self.goal == Goal::Count && self.is_switched_on("--cache")
    }

    fn uses_kernel(&self) -> bool {
        let has_kernel = match self.goal {
            Goal::Count => self.can(CountByKernel),
            goal => goal.wants_one() && self.can(SolveByKernel) && self.given.value("--learn") != Some("on"),
        };
        has_kernel && self.has_free_hand()
    }

    fn is_random(&self) -> bool {
        let given = self.given;
        let is_default_order = matches!(given.value("--order"), None | Some("mrv"))
            && given.first_of(&["--values", "--restarts"]).is_none();
        self.can(Random)
            || self.can(RandomStart) && self.goal.wants_one() && is_default_order
            || self.learns()
            || given.value("--order") == Some("random")
            || given.value("--values") == Some("random")
            || given.value("--restarts").is_some_and(|schedule| schedule != "lds")
            || given.has("--estimate")
    }
}
