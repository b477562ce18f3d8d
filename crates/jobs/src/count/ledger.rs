//! What is known of some units, and how a checkpoint's body holds it.

use std::collections::BTreeMap;
use std::ops::Range;

use backtrail_engine::{Branch, Count, Move, Recipe};

use crate::Shard;
use crate::file::{Decoder, Encoder};

/// No plan has more units than this.
const MAX_UNITS: u64 = 1 << 28;

/// Which units belong to which term, and how the terms make the total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UnitMap {
    pub recipe: Recipe,
    /// For each term, the first unit of the next.
    pub ends: Vec<u64>,
}

impl UnitMap {
    pub(crate) fn units(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The term that has `unit`, and all its units.
    pub(crate) fn term_of(&self, unit: u64) -> (usize, Range<u64>) {
        let term = self.ends.partition_point(|&end| end <= unit);
        (term, term.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[term])
    }

    /// The number of pieces in `unit`, given how many each term has. The earlier units of a term may have one more.
    pub(crate) fn steps(&self, unit: u64, pieces: impl Fn(usize) -> u64) -> u64 {
        let (term, units) = self.term_of(unit);
        (pieces(term) - (unit - units.start)).div_ceil(units.end - units.start)
    }

    /// How many units each term has.
    pub(crate) fn sizes(&self) -> Vec<u64> {
        self.ends.iter().zip([&0].into_iter().chain(&self.ends)).map(|(end, start)| end - start).collect()
    }

    /// Each term's share of these counts of units.
    pub(crate) fn sums(&self, counts: impl Iterator<Item = (u64, Count)>) -> Vec<Count> {
        let mut sums = vec![Count::ZERO; self.ends.len()];
        counts.for_each(|(unit, count)| sums[self.term_of(unit).0] += count);
        sums
    }
}

/// Some or all of one piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UnitTask {
    /// Which piece of its unit.
    pub step: u64,
    /// `None` for the whole piece.
    pub branch: Option<Branch>,
}

/// A unit that has been begun. Its count is `solutions`, plus its `tasks`, plus its pieces from `next_step` on.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct OpenUnit {
    pub solutions: Count,
    pub next_step: u64,
    /// Each with whether a thread is working on it.
    pub tasks: Vec<(UnitTask, bool)>,
}

impl OpenUnit {
    /// Whether nothing has been done, so that it only holds a place.
    pub(crate) fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

/// Some units, each of which is either open or finished.
#[derive(Clone)]
pub(crate) struct Ledger {
    pub map: UnitMap,
    pub open: BTreeMap<u64, OpenUnit>,
    /// Each finished unit and its count, in the order in which they were finished, and as the file has them.
    finished: Encoder,
}

impl Ledger {
    pub(crate) fn new(map: UnitMap) -> Self {
        Self { map, open: BTreeMap::new(), finished: Encoder::default() }
    }

    /// Books the count of a unit that was not finished before.
    pub(crate) fn finish(&mut self, unit: u64, count: &Count) {
        self.open.remove(&unit);
        self.finished.number(unit);
        self.finished.count(count);
    }

    pub(crate) fn finished(&self) -> impl Iterator<Item = (u64, Count)> {
        let mut decoder = Decoder(&self.finished.0);
        std::iter::from_fn(move || decoder.number().zip(decoder.count()))
    }

    /// Each unit, finished or open, with its solutions so far.
    pub(crate) fn so_far(&self) -> impl Iterator<Item = (u64, Count)> {
        self.finished().chain(self.open.iter().map(|(&unit, open)| (unit, open.solutions.clone())))
    }

    /// For each place in `shard`, which must have all the ledger's units, whether the ledger has that one.
    fn places(&self, shard: Shard) -> Vec<bool> {
        let mut is_there = vec![false; shard.len(self.map.units()) as usize];
        self.so_far().for_each(|(unit, _)| is_there[shard.place(unit) as usize] = true);
        is_there
    }

    /// The units of `shard` that it does not have.
    pub(crate) fn lacking(&self, shard: Shard) -> Vec<u64> {
        let places = shard.units(self.map.units()).zip(self.places(shard));
        places.filter(|(_, is_there)| !is_there).map(|(unit, _)| unit).collect()
    }

    /// The body of a checkpoint. That holds the first so many units of its shard, so any gaps become blank units.
    pub(crate) fn encode(&self, shard: Shard) -> Vec<u8> {
        let is_there = self.places(shard);
        let begun = is_there.iter().rposition(|&is_there| is_there).map_or(0, |last| last + 1);
        let gaps = (0..begun).filter(|&place| !is_there[place]).map(|place| shard.unit(place as u64));
        self.encode_with(begun, &Vec::from_iter(gaps))
    }

    /// Just its own units, for a message between a campaign and a worker.
    pub(crate) fn encode_loose(&self) -> Vec<u8> {
        self.encode_with(0, &[])
    }

    fn encode_with(&self, begun: usize, gaps: &[u64]) -> Vec<u8> {
        let (mut out, UnitMap { recipe, ends }) = (Encoder::default(), &self.map);
        out.number(recipe.is_product);
        out.count(&recipe.factor);
        out.number(recipe.divisor);
        out.size(ends.len());
        ends.iter().for_each(|&end| out.number(end));
        out.size(begun);
        out.size(self.open.len() + gaps.len());
        let blank = OpenUnit::default();
        for (&unit, open) in self.open.iter().chain(gaps.iter().map(|unit| (unit, &blank))) {
            out.number(unit);
            out.count(&open.solutions);
            out.number(open.next_step);
            out.size(open.tasks.len());
            open.tasks.iter().for_each(|(task, _)| task.encode(&mut out));
        }
        out.0.extend(&self.finished.0);
        out.0
    }

    pub(crate) fn decode(body: &[u8], shard: Shard) -> Option<Self> {
        let (ledger, begun, units) = Self::decode_with(body)?;
        let is_start_of_shard =
            units.len() == begun && units.into_iter().eq(shard.units(ledger.map.units()).take(begun));
        is_start_of_shard.then_some(ledger)
    }

    pub(crate) fn decode_loose(body: &[u8], shard: Shard) -> Option<Self> {
        let (ledger, _, units) = Self::decode_with(body)?;
        let is_own = |&unit: &u64| unit < ledger.map.units() && shard.has(unit);
        (units.is_sorted_by(|a, b| a < b) && units.iter().all(is_own)).then_some(ledger)
    }

    /// The ledger, how many units are said to be begun, and the units that it has, in order.
    fn decode_with(body: &[u8]) -> Option<(Self, usize, Vec<u64>)> {
        let input = &mut Decoder(body);
        let recipe = Recipe {
            is_product: input.number::<u8>()? == 1,
            factor: input.count()?,
            divisor: input.number()?,
        };
        let map = UnitMap { recipe, ends: input.list(Decoder::number)? };
        let begun = input.number()?;
        let open = input.list(|input| {
            let (unit, solutions, next_step) = (input.number()?, input.count()?, input.number()?);
            let tasks = input
                .list(|input| Some((UnitTask::decode(input).filter(|task| task.step < next_step)?, false)))?;
            Some((unit, OpenUnit { solutions, next_step, tasks }))
        })?;
        let is_sound = map.recipe.divisor > 0 && map.ends.is_sorted() && map.units() <= MAX_UNITS;
        let ledger = Self { map, open: open.into_iter().collect(), finished: Encoder(input.0.to_vec()) };
        let mut units = Vec::from_iter(ledger.so_far().map(|(unit, _)| unit));
        units.sort_unstable();
        is_sound.then_some((ledger, begun, units))
    }
}

impl UnitTask {
    fn encode(&self, out: &mut Encoder) {
        out.number(self.step);
        out.size(self.branch.as_ref().map_or(0, |branch| branch.fixed + 1));
        if let Some(Branch { path, .. }) = &self.branch {
            out.size(path.len());
            path.iter().flat_map(|step| [step.aspect, step.value]).for_each(|word| out.size(word));
        }
    }

    fn decode(input: &mut Decoder<'_>) -> Option<Self> {
        let step = input.number()?;
        let Some(fixed) = input.number::<usize>()?.checked_sub(1) else {
            return Some(Self { step, branch: None });
        };
        let path = input.list(|input| Some(Move::new(input.number()?, input.number()?)))?;
        (fixed <= path.len()).then_some(Self { step, branch: Some(Branch { path, fixed }) })
    }
}
