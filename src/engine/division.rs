//! A count taken apart, so that its pieces can be counted at different times and in different places.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::{Count, Outcome, Run, Shuffle, Stop, Tree};

/// What an instance's count is made of.
pub struct Division<'a> {
    pub(crate) formula: Formula,
    pub(crate) terms: Vec<Term<'a>>,
}

/// How the counts of the terms make the total: their sum or product, times `factor`, over `divisor`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Formula {
    pub is_product: bool,
    pub factor: Count,
    pub divisor: u64,
}

impl Formula {
    pub(crate) fn sum_over(divisor: u64) -> Self {
        Self { is_product: false, factor: Count::ONE, divisor }
    }

    /// Lower bounds on the terms give a lower bound on the total.
    pub(crate) fn apply(&self, terms: &[Count]) -> Count {
        let terms = terms.iter().cloned();
        let combined: Count = if self.is_product { terms.product() } else { terms.sum() };
        (combined * self.factor.clone()).divided_by(self.divisor)
    }
}

/// Something to count.
pub(crate) enum Term<'a> {
    Tree(Box<dyn Tree + 'a>),
    Pieces(Box<dyn Pieces + 'a>),
}

/// Takes the solutions and nodes since the last report, and says whether to go on.
pub(crate) type Report<'a> = &'a mut dyn FnMut(u64, u64) -> Result<(), Stop>;

/// One thread's kernel: it counts the piece with this number, and passes the count on in parts.
pub(crate) type PieceCounter<'a> = Box<dyn FnMut(u64, Report<'_>) -> Result<(), Stop> + 'a>;

/// Like a [`PieceCounter`], but it only does a random share of the piece's work, and returns the number of shares.
/// It reports nodes, but no solutions.
pub(crate) type PieceSampler<'a> = Box<dyn FnMut(u64, Report<'_>) -> Result<u64, Stop> + 'a>;

/// A count that a kernel cuts into numbered pieces.
pub(crate) trait Pieces: Sync {
    /// The name of this way of cutting. Stored files hold it, so any change to the pieces needs a new one.
    fn plan(&self) -> &'static str;

    fn len(&self) -> u64;

    fn counter(&self, run: &Run) -> PieceCounter<'_>;

    /// For estimates, if whole pieces take too long.
    fn sampler(&self, _run: &Run) -> Option<PieceSampler<'_>> {
        None
    }

    /// One piece, as the general engine would count it.
    fn piece(&self, piece: u64) -> Box<dyn Tree + '_>;

    /// One piece cut finer, if the general engine would take too long over all of it.
    fn parts(&self, _piece: u64) -> Option<Box<dyn Pieces + '_>> {
        None
    }

    /// All the pieces as one tree.
    fn whole(&self) -> Box<dyn Tree + '_>;
}

impl Run {
    /// Counts all the pieces here and now.
    pub(crate) fn count_pieces(&self, pieces: &dyn Pieces) -> Outcome<Count> {
        // In a random order, the share of pieces done is a fair measure of the share of time.
        let (len, order, next) = (pieces.len(), Shuffle::new(pieces.len()), AtomicU64::new(0));
        self.settings.monitor.plan(len);
        let total = Mutex::new((0_u128, None));
        let lock = || total.lock().unwrap_or_else(PoisonError::into_inner);
        self.on_each_thread(|| {
            let (mut count, mut own) = (pieces.counter(self), 0_u128);
            let mut report = |solutions: u64, nodes: u64| {
                self.add_nodes(nodes);
                let Some(limit) = self.settings.limit else {
                    own += u128::from(solutions);
                    return self.check();
                };
                let mut total = lock();
                total.0 += u128::from(solutions);
                if total.0 >= limit.into() { Err(Stop::SolutionLimit) } else { self.check() }
            };
            let mut places =
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&place| place < len);
            let counted = places.try_for_each(|place| {
                count(order.at(place), &mut report).map(|()| self.settings.monitor.advance(1))
            });
            let mut total = lock();
            *total = (total.0 + own, total.1.or(counted.err()));
        });
        let (solutions, stop) = *lock();
        self.capped(self.finish(Count::new(solutions), stop))
    }
}
