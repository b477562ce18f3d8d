//! What is known of a shard's units, and how a checkpoint's body holds it.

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

    /// Each term's share of these counts of units.
    pub(crate) fn sums(&self, counts: impl Iterator<Item = (u64, Count)>) -> Vec<Count> {
        let mut sums = vec![Count::ZERO; self.ends.len()];
        counts.for_each(|(unit, count)| sums[self.term_of(unit).0] += count);
        sums
    }
}

/// Some or all of one piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct UnitTask {
    /// Which piece of its unit.
    pub step: u64,
    /// `None` for the whole piece.
    pub branch: Option<Branch>,
}

/// A unit that has been begun. Its count is `solutions`, plus its `tasks`, plus its pieces from `next_step` on.
#[derive(Default)]
pub(super) struct OpenUnit {
    pub solutions: Count,
    pub next_step: u64,
    /// Each with whether a thread is working on it.
    pub tasks: Vec<(UnitTask, bool)>,
}

/// The first `begun` units of the shard are each either open or finished.
pub(crate) struct Ledger {
    pub map: UnitMap,
    pub(super) begun: u64,
    pub(super) open: BTreeMap<u64, OpenUnit>,
    /// Each finished unit and its count, kept as the file has them.
    finished: Encoder,
}

impl Ledger {
    pub(super) fn new(map: UnitMap) -> Self {
        Self { map, begun: 0, open: BTreeMap::new(), finished: Encoder::default() }
    }

    /// Moves an open unit to the finished ones.
    pub(super) fn finish(&mut self, unit: u64) {
        if let Some(open) = self.open.remove(&unit) {
            self.finished.number(unit);
            self.finished.count(&open.solutions);
        }
    }

    pub(crate) fn finished(&self) -> impl Iterator<Item = (u64, Count)> {
        let mut decoder = Decoder(&self.finished.0);
        std::iter::from_fn(move || decoder.number().zip(decoder.count()))
    }

    pub(super) fn finished_len(&self) -> u64 {
        self.begun - self.open.len() as u64
    }

    /// Each term's solutions so far.
    pub(super) fn sums(&self) -> Vec<Count> {
        self.map
            .sums(self.finished().chain(self.open.iter().map(|(&unit, open)| (unit, open.solutions.clone()))))
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let (mut out, UnitMap { recipe, ends }) = (Encoder::default(), &self.map);
        out.number(recipe.is_product);
        out.count(&recipe.factor);
        out.number(recipe.divisor);
        out.size(ends.len());
        ends.iter().for_each(|&end| out.number(end));
        out.number(self.begun);
        out.size(self.open.len());
        for (&unit, open) in &self.open {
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
        let ledger =
            Self { map, begun, open: open.into_iter().collect(), finished: Encoder(input.0.to_vec()) };
        ledger.is_sound(shard).then_some(ledger)
    }

    fn is_sound(&self, shard: Shard) -> bool {
        let Self { map, begun, open, .. } = self;
        let mut units: Vec<u64> = self.finished().map(|(unit, _)| unit).chain(open.keys().copied()).collect();
        units.sort_unstable();
        map.recipe.divisor > 0
            && map.ends.is_sorted()
            && map.units() <= MAX_UNITS
            && units.len() as u64 == *begun
            && units.into_iter().eq(shard.units(map.units()).take(*begun as usize))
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
