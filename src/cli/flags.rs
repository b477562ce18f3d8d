//! The flags that subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use backtrail::{Goal, Isa, Order, Restarts, Search, ValueOrder};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use super::job_flags::JobFlags;
use super::views::ViewFlags;

const MAX_THREADS: i64 = 1024;
const MAX_LIST: u64 = 10_000;

/// A parser for one of `all`, each known by its `name`.
pub fn named<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name))
        .try_map(move |chosen| all.iter().copied().find(|&value| name(value) == chosen).ok_or("unknown name"))
}

/// `30s`, `5m`, `1h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse::<f64>().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or(humantime::parse_duration(text).ok())
        .ok_or_else(|| "expected a time such as 500ms, 30s or 2h".to_owned())
}

/// `256MiB`, `2G`, `64k`, or a bare number of MiB, as bytes.
pub fn memory(text: &str) -> Result<usize, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = match unit.strip_suffix("ib").or(unit.strip_suffix('b')) {
        None if unit.is_empty() => Some(2),
        prefix => ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix.unwrap_or(unit)),
    };
    let bytes = amount
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(amount, power)| amount * 1024_f64.powi(power as i32));
    bytes
        .filter(|&bytes| bytes >= 1024.0)
        .map(|bytes| bytes as usize)
        .ok_or("expected a size of at least 1K, such as 64M or 2G")
}

/// Two numbers with one of `separators` between them.
pub fn pair(text: &str, separators: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}

#[derive(Clone)]
pub struct Numbers(pub Vec<u64>);

/// Numbers and inclusive ranges, separated by commas: `4,8..10`.
pub fn numbers(text: &str) -> Result<Numbers, String> {
    let range = |part: &str| {
        let (first, last) = part.split_once("..=").or(part.split_once("..")).unwrap_or((part, part));
        let (first, last) = (first.trim().parse::<u64>().ok()?, last.trim().parse::<u64>().ok()?);
        last.checked_sub(first).is_some_and(|span| span < MAX_LIST).then_some(first..=last)
    };
    let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
    let ranges = ranges.ok_or_else(|| {
        format!("`{text}` is not a list such as 8, 4,6,8 or 8..14, with rising ranges of at most {MAX_LIST} numbers")
    })?;
    Ok(Numbers(ranges.into_iter().flatten().collect()))
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "What to find")]
pub struct GoalFlags {
    /// The solution that one thread would find first
    #[arg(long, group = "goal")]
    first: bool,
    /// Whichever solution turns up first
    #[arg(long, group = "goal")]
    any: bool,
    /// Every solution
    #[arg(long, group = "goal")]
    all: bool,
    /// The number of solutions
    #[arg(long, group = "goal")]
    count: bool,
    /// Stop after K solutions
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    pub limit: Option<u64>,
}

impl GoalFlags {
    /// The goal that was asked for. A bare `--limit` asks for a list.
    pub fn chosen(&self) -> Option<Goal> {
        self.named().or(self.limit.map(|_| Goal::All))
    }

    pub fn or_first(&self) -> Goal {
        self.chosen().unwrap_or(Goal::First)
    }

    pub fn named(&self) -> Option<Goal> {
        let flags = [
            (self.first, Goal::First),
            (self.any, Goal::Any),
            (self.all, Goal::All),
            (self.count, Goal::Count),
        ];
        flags.into_iter().find(|&(is_set, _)| is_set).map(|(_, goal)| goal)
    }
}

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

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Threads to use [default: the cores that the process may use]
    #[arg(short = 'j', long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
    /// Stop after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Stop after this many nodes
    #[arg(long, value_name = "N")]
    pub node_limit: Option<u64>,
    /// Which aspect to branch on [default: mrv]; implies --engine generic
    #[arg(long, value_name = "NAME", value_parser = named(Order::ALL, Order::name))]
    order: Option<Order>,
    /// The order of values [default: the problem's own]; implies --engine generic
    #[arg(long, value_name = "NAME", value_parser = named(ValueOrder::ALL, ValueOrder::name))]
    values: Option<ValueOrder>,
    /// Start over on this schedule when looking for one solution; uses one thread
    #[arg(long, value_name = "NAME", value_parser = named(Restarts::ALL, Restarts::name))]
    restarts: Option<Restarts>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Whether to use the vector kernels
    #[arg(long, value_enum, default_value = "auto")]
    engine: Engine,
    /// The kernels' instruction set
    #[arg(long, value_enum, default_value = "auto")]
    isa: IsaChoice,
    /// Filled in by the subcommands whose kernels keep lists.
    #[arg(skip)]
    pub memory: Option<usize>,
}

impl SearchFlags {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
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

    pub fn uses_kernels(&self) -> bool {
        let has_heuristics = self.order.is_some() || self.values.is_some() || self.restarts.is_some();
        self.engine == Engine::Auto && !has_heuristics
    }

    /// The search that these flags describe, but for its timeout.
    pub fn to_search(&self) -> Result<Search> {
        let search = Search::new().threads(self.threads()).seed(self.seed).isa(self.isa())?;
        let search = search.kernels(self.uses_kernels());
        let search = self.node_limit.into_iter().fold(search, Search::node_limit);
        let search = self.memory.into_iter().fold(search, Search::memory);
        let search = self.order.into_iter().fold(search, Search::order);
        let search = self.values.into_iter().fold(search, Search::values);
        Ok(self.restarts.into_iter().fold(search, Search::restarts))
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Write JSON: one object, or one a line for a stream
    #[arg(long)]
    pub json: bool,
    /// Print statistics on stderr
    #[arg(long)]
    pub stats: bool,
    /// No progress or summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Write to FILE instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

// What every searching subcommand takes. A doc comment here would replace each subcommand's own help.
#[derive(Args, Clone)]
pub struct CommonFlags {
    #[command(flatten)]
    pub search: SearchFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub views: ViewFlags,
    /// Filled in by the subcommands that count.
    #[arg(skip)]
    pub job: JobFlags,
}
