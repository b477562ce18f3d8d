//! What the finished units of a count suggest about the rest.
//!
//! Pieces are dealt to units in a random order, so those of the finished units are a sample of all. The units themselves
//! are not, since the earlier ones may have one piece more.

use super::Gathering;
use crate::Interval;
use crate::count::MAX_UNITS;
use crate::estimate::Guess;
use crate::file::RunRecord;

/// With fewer finished units than this, their spread says too little about the others.
const MIN_SAMPLES: usize = 16;

/// The finished units of one term.
#[derive(Clone, Default)]
struct TermSample {
    subtotals: Vec<f64>,
    /// How many pieces each has.
    pieces: Vec<f64>,
    /// Those of the whole term.
    all_pieces: f64,
}

impl TermSample {
    fn pieces_done(&self) -> f64 {
        self.pieces.iter().sum()
    }

    fn is_whole(&self) -> bool {
        self.pieces_done() == self.all_pieces
    }

    fn guess(&self) -> Option<Guess> {
        let is_enough =
            self.subtotals.len() >= MIN_SAMPLES && self.subtotals.iter().any(|&subtotal| subtotal > 0.0);
        (is_enough || self.is_whole()).then(|| Guess::sum_of(&self.subtotals, &self.pieces, self.all_pieces))
    }
}

/// The finished units of each term.
pub(super) struct Forecast<'a> {
    count: &'a Gathering,
    terms: Vec<TermSample>,
}

impl<'a> Forecast<'a> {
    /// `None` if units may have several pieces, and no record of a run says how many.
    pub(super) fn new(count: &'a Gathering, run: Option<&RunRecord>) -> Option<Self> {
        let units = count.map.sizes();
        let fits = |pieces: &&Vec<u64>| {
            pieces.len() == units.len() && pieces.iter().zip(&units).all(|(own, units)| own >= units)
        };
        let one_each = Some(&units).filter(|units| units.iter().all(|&units| units < MAX_UNITS));
        let pieces = run.map(|run| &run.pieces).filter(fits).or(one_each)?;
        let mut terms = Vec::from_iter(
            pieces.iter().map(|&all| TermSample { all_pieces: all as f64, ..TermSample::default() }),
        );
        for (unit, subtotal) in count.subtotals() {
            let term = &mut terms[count.map.term_of(unit).0];
            term.subtotals.push(subtotal.to_f64());
            term.pieces.push(count.map.steps(unit, |term| pieces[term]) as f64);
        }
        Some(Self { count, terms })
    }

    /// The work that is left, in units of the size of the finished ones.
    pub(super) fn units_left(&self) -> Option<f64> {
        let done: f64 = self.terms.iter().map(TermSample::pieces_done).sum();
        let all: f64 = self.terms.iter().map(|term| term.all_pieces).sum();
        (done > 0.0).then(|| (all - done) / done * self.count.finished_units() as f64)
    }

    pub(super) fn total(&self) -> Option<Interval> {
        let recipe = &self.count.map.recipe;
        let combined = match &self.terms[..] {
            // The later terms of a sum are small corrections, and a shard comes to them last.
            [first, later @ ..] if !recipe.is_product && !first.is_whole() => {
                later.iter().filter_map(TermSample::guess).fold(first.guess()?, |sum, term| sum + term)
            }
            terms if recipe.is_product => {
                terms.iter().try_fold(Guess::exactly(1.0), |product, term| Some(product * term.guess()?))?
            }
            terms => terms.iter().try_fold(Guess::exactly(0.0), |sum, term| Some(sum + term.guess()?))?,
        };
        Some((combined * Guess::exactly(recipe.factor.to_f64() / recipe.divisor as f64)).interval())
    }
}
