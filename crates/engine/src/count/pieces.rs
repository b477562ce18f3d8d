//! A count that a kernel cuts into numbered pieces, and driving the kernel through one.

use crate::run::{Run, Stop};
use crate::tree::Root;

/// Takes the solutions and the nodes since a kernel last checked in, and says whether it may go on.
pub type CheckIn<'a> = &'a mut dyn FnMut(u64, u64) -> Result<(), Stop>;

/// One thread's kernel: it counts the piece with this number, and checks in about every millisecond.
pub type PieceCounter<'a> = Box<dyn FnMut(u64, CheckIn<'_>) -> Result<(), Stop> + 'a>;

/// Like a [`PieceCounter`], but it only does a random share of the piece's work, and returns the number of shares.
/// It checks in with nodes, but no solutions.
pub type PieceSampler<'a> = Box<dyn FnMut(u64, CheckIn<'_>) -> Result<u64, Stop> + 'a>;

/// A count that a kernel cuts into pieces, which are numbered from 0.
#[expect(clippy::len_without_is_empty, reason = "nothing asks whether there are no pieces")]
pub trait Pieces: Sync {
    /// The name of this way of cutting. Stored files hold it, so any change to the pieces needs a new one.
    fn plan(&self) -> &'static str;

    /// The number of pieces.
    fn len(&self) -> u64;

    /// A kernel for one thread.
    fn counter(&self, run: &Run) -> PieceCounter<'_>;

    /// For estimates, if whole pieces take too long.
    fn sampler(&self, _run: &Run) -> Option<PieceSampler<'_>> {
        None
    }

    /// One piece, as the general engine would count it. Like [`whole`](Self::whole), it needs no preparing.
    fn piece(&self, piece: u64) -> Box<dyn Root + '_>;

    /// All the pieces as one tree.
    fn whole(&self) -> Box<dyn Root + '_>;

    /// The number of parts of a piece, if the general engine would take too long over all of it.
    fn parts(&self, _piece: u64) -> Option<u64> {
        None
    }

    /// One of those parts, as a count of one piece.
    fn part(&self, _piece: u64, _part: u64) -> Option<Box<dyn Pieces + '_>> {
        None
    }
}

/// One thread's kernel, kept within the limits of a run.
pub struct Driver<'a> {
    kernel: PieceSampler<'a>,
    run: &'a Run,
}

impl<'a> Driver<'a> {
    /// A driver that counts whole pieces.
    pub fn new(pieces: &'a dyn Pieces, run: &'a Run) -> Self {
        let mut counter = pieces.counter(run);
        Self { kernel: Box::new(move |piece, check_in| counter(piece, check_in).map(|()| 1)), run }
    }

    /// A driver that does only a share of each piece, if the kernel has such a way.
    pub fn sampling(pieces: &'a dyn Pieces, run: &'a Run) -> Option<Self> {
        Some(Self { kernel: pieces.sampler(run)?, run })
    }

    /// Counts a piece, and passes its solutions and nodes to `take` as they come. Returns how many such calls
    /// the whole piece is worth, which is 1 unless the driver is [`sampling`](Self::sampling).
    pub fn count(&mut self, piece: u64, take: CheckIn<'_>) -> Result<u64, Stop> {
        (self.kernel)(piece, &mut |solutions, nodes| {
            self.run.budget.add_nodes(nodes);
            take(solutions, nodes)?;
            self.run.check()
        })
    }
}
