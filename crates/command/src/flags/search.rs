//! The flags that say how to search.

use std::time::Duration;

use anyhow::Result;
use backtrail_engine::{BranchingRule, Isa, Ranked, Restarts, Search, Switch};
use clap::{Args, ValueEnum, value_parser};

use super::values::{duration, memory, named, rule};

pub const MAX_THREADS: i64 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Engine {
    /// A vector kernel where there is one
    Auto,
    /// Always the general engine
    Generic,
}

#[derive(Clone, Copy, ValueEnum)]
enum IsaChoice {
    Auto,
    Avx512,
    Avx2,
    Neon,
    Portable,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Threads to use [default: the cores that the process may use]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Stop after this many nodes
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub node_limit: Option<u64>,
    /// Which aspect to branch on: a name, or a formula such as 'min: size / (1 + wdeg)' [default: mrv]; implies --engine generic
    #[arg(long, value_name = "RULE", value_parser = rule(Ranked::Aspects), hide_short_help = true)]
    order: Option<BranchingRule>,
    /// The order of values: a name, or a formula such as 'max: value' [default: the problem's own]; implies --engine generic
    #[arg(long, value_name = "RULE", value_parser = rule(Ranked::Values), hide_short_help = true)]
    values: Option<BranchingRule>,
    /// Start over on this schedule when looking for one solution; uses one thread
    #[arg(long, value_name = "NAME", value_parser = named(Restarts::ALL, Restarts::name), hide_short_help = true)]
    restarts: Option<Restarts>,
    /// Whether a search for one solution learns from its dead ends; auto takes turns with plain search
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = named(Switch::ALL, Switch::name), hide_short_help = true)]
    learn: Switch,
    /// Whether a count remembers the counts of subproblems; auto takes turns with a plain count
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = named(Switch::ALL, Switch::name), hide_short_help = true)]
    cache: Switch,
    /// The most that each thread keeps of what it has learned, cached or listed, such as 64M or 2G; a bare number is MiB [default: 256M, or less if memory is short]
    #[arg(long, value_name = "SIZE", value_parser = memory, hide_short_help = true)]
    memory: Option<usize>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0, hide_short_help = true)]
    seed: u64,
    /// Whether to use the vector kernels, reductions, and the `auto` of --learn and --cache
    #[arg(long, value_enum, default_value = "auto", hide_short_help = true)]
    engine: Engine,
    /// The kernels' instruction set
    #[arg(long, value_enum, default_value = "auto", hide_short_help = true)]
    isa: IsaChoice,
}

impl SearchFlags {
    pub fn threads(&self) -> usize {
        match self.threads {
            // Only `fzn` takes 0.
            None | Some(0) => std::thread::available_parallelism().map_or(1, usize::from),
            Some(threads) => threads.into(),
        }
    }

    /// Whether the search will end even if its tree does not.
    pub fn is_bounded(&self) -> bool {
        self.timeout.is_some() || self.node_limit.is_some()
    }

    pub fn isa(&self) -> Isa {
        match self.isa {
            IsaChoice::Auto => Isa::best(),
            IsaChoice::Avx512 => Isa::Avx512,
            IsaChoice::Avx2 => Isa::Avx2,
            IsaChoice::Neon => Isa::Neon,
            IsaChoice::Portable => Isa::Portable,
        }
    }

    /// The search that these flags describe, but for its timeout.
    pub fn to_search(&self) -> Result<Search> {
        let mut search = Search::new()
            .threads(self.threads())
            .seed(self.seed)
            .learn(self.learn)
            .cache(self.cache)
            .kernels(self.engine == Engine::Auto)
            .isa(self.isa())?;
        if let Some(nodes) = self.node_limit {
            search = search.node_limit(nodes);
        }
        if let Some(bytes) = self.memory {
            search = search.memory(bytes);
        }
        search = self.order.iter().chain(&self.values).cloned().fold(search, Search::branch_by);
        if let Some(restarts) = self.restarts {
            search = search.restarts(restarts);
        }
        Ok(search)
    }
}
