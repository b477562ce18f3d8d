//! Counting by square colour.
//!
//! A dark queen and a light one never share a diagonal. So once it is chosen which rows and columns hold the dark
//! queens, the two colours are independent, and their counts multiply. No solution is ever built.
//!
//! `plan` numbers those choices in pieces, `count` counts a piece, and `plain` lets the general engine check it.
//! `docs/colours.md` walks through a small board.

mod count;
mod plain;
mod plan;

use backtrail_engine::{PieceCounter, PieceSampler, Pieces, Random, Root, Run, root_of};

use self::count::ColourCounter;
use self::plain::Plain;
use self::plan::{Piece, PieceNumbering};
use crate::confined::Confined;
use crate::{Board, Method};

/// `--unique` divides a kernel's count by eight, which is wrong for a board of one square.
pub(super) const MIN_SIZE: usize = 2;
/// With this many queens to place, too few whole pieces fit in the seconds that an estimate takes.
const LONG_PIECES_FROM: usize = 27;

/// The pieces of a count by colours.
pub(super) struct Colours {
    given: Board,
    numbering: PieceNumbering,
    is_twin: bool,
}

impl Colours {
    pub(super) fn new(given: &Board, is_twin: bool) -> Self {
        Self { given: given.clone(), numbering: PieceNumbering::new(given, is_twin), is_twin }
    }
}

impl Pieces for Colours {
    fn plan(&self) -> &'static str {
        if self.is_twin { Method::ColoursTwin.plan() } else { Method::Colours.plan() }
    }

    fn len(&self) -> u64 {
        self.numbering.len()
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut counter = ColourCounter::new(run.isa(), run.threads.memory());
        Box::new(move |piece, check_in| counter.count(&self.numbering.get(piece), check_in))
    }

    fn sampler(&self, run: &Run) -> Option<PieceSampler<'_>> {
        if self.given.size() - self.given.queens().count() < LONG_PIECES_FROM {
            return None;
        }
        let mut counter = ColourCounter::new(run.isa(), run.threads.memory());
        Some(Box::new(move |piece, check_in| {
            counter.sample(&self.numbering.get(piece), &mut Random::new(piece), check_in)
        }))
    }

    fn piece(&self, piece: u64) -> Box<dyn Root + '_> {
        root_of(Plain::new(self.numbering.get(piece)))
    }

    fn whole(&self) -> Box<dyn Root + '_> {
        root_of(Confined::completing(&self.given))
    }

    /// A piece has a part for each of its sets of far columns.
    fn parts(&self, piece: u64) -> Option<u64> {
        Some(self.numbering.get(piece).far_columns.len() as u64)
    }

    fn part(&self, piece: u64, part: u64) -> Option<Box<dyn Pieces + '_>> {
        let whole = self.numbering.get(piece);
        let piece = Piece { far_columns: vec![*whole.far_columns.get(part as usize)?], ..whole };
        Some(Box::new(PiecePart { plan: self.plan(), piece }))
    }
}

/// A piece that has been narrowed to one part, as a count of its own.
struct PiecePart<'a> {
    plan: &'static str,
    piece: Piece<'a>,
}

impl Pieces for PiecePart<'_> {
    fn plan(&self) -> &'static str {
        self.plan
    }

    fn len(&self) -> u64 {
        1
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut counter = ColourCounter::new(run.isa(), run.threads.memory());
        Box::new(move |_, check_in| counter.count(&self.piece, check_in))
    }

    fn piece(&self, _piece: u64) -> Box<dyn Root + '_> {
        self.whole()
    }

    fn whole(&self) -> Box<dyn Root + '_> {
        root_of(Plain::new(self.piece.clone()))
    }
}
