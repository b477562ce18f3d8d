//! One of several equal shares of a job.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Error, launcher};

/// Share number `index`, from 0, of `count`.
///
/// It parses from `I/K`. It also parses from `auto` and `auto/K`, which ask Slurm, MPI or Kubernetes, through
/// the environment, which process this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`.
    ///
    /// # Errors
    ///
    /// Unless `index` is below `count`.
    pub fn new(index: u64, count: u64) -> Result<Self, Error> {
        if index < count {
            return Ok(Self { index, count });
        }
        Err(Error::Invalid(format!(
            "there is no shard {index} of {count}; K shards are numbered from 0 to K-1"
        )))
    }

    /// Its number, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The number of shards.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Its share of `units`: every `count`-th.
    pub(super) fn units(self, units: u64) -> impl Iterator<Item = u64> {
        (0..self.len(units)).map(move |place| self.unit(place))
    }

    /// How many of `units` it has.
    pub(super) fn len(self, units: u64) -> u64 {
        units.saturating_sub(self.index).div_ceil(self.count)
    }

    /// The unit at `place` in its share.
    pub(super) fn unit(self, place: u64) -> u64 {
        self.index + place * self.count
    }

    /// Where one of its units is in its share.
    pub(super) fn place(self, unit: u64) -> u64 {
        unit / self.count
    }

    pub(super) fn has(self, unit: u64) -> bool {
        unit % self.count == self.index
    }

    /// Its share of `items` that must stay in order.
    #[doc(hidden)]
    pub fn stretch(self, items: u64) -> Range<u64> {
        let edge = |index: u64| (u128::from(items) * u128::from(index)).div_ceil(self.count.into()) as u64;
        edge(self.index)..edge(self.index + 1)
    }

    /// The remedy if this shard is given a file of `owner` because their numbers of shards differ.
    pub(super) fn remedy_for_count(self, owner: Self) -> Option<String> {
        (owner.count != self.count).then(|| {
            format!("to run some shards again, keep their number, as in I/{0} or auto/{0}", owner.count)
        })
    }

    /// Reads `I/K` and nothing else.
    pub(super) fn parse_plain(text: &str) -> Result<Self, Error> {
        let (index, count) = text.split_once('/').ok_or_else(syntax)?;
        Self::new(number(index)?, number(count)?)
    }
}

fn syntax() -> Error {
    Error::Invalid("expected I/K, such as 0/64, or auto, or auto/K".to_owned())
}

fn number(text: &str) -> Result<u64, Error> {
    text.trim().parse().map_err(|_| syntax())
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let variable = |name: &str| std::env::var(name).ok();
        match text.split_once('/') {
            None if text == "auto" => launcher::shard(&variable, None),
            Some(("auto", count)) => launcher::shard(&variable, Some(number(count)?)),
            _ => Self::parse_plain(text),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
