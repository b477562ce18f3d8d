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

use self::count::Counter;
use self::plain::Plain;
use self::plan::{Numbering, Piece};
use crate::engine::{PieceCounter, PieceSampler, Pieces, Random, Run, Tree};
use crate::problems::queens::confined::Confined;
use crate::problems::queens::{Board, Method};

/// `--unique` divides a kernel's count by eight, which is wrong for a board of one square.
pub(super) const MIN_SIZE: usize = 2;
/// With this many queens to place, too few whole pieces fit in the seconds that an estimate takes.
const LONG_PIECES_FROM: usize = 27;

/// The pieces of a count by colours.
pub(super) struct Colours {
    given: Board,
    numbering: Numbering,
    is_twin: bool,
}

impl Colours {
    pub(super) fn new(given: &Board, is_twin: bool) -> Self {
        Self { given: given.clone(), numbering: Numbering::new(given, is_twin), is_twin }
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
        let mut counter = Counter::new(run.settings.isa);
        Box::new(move |piece, report| counter.count(&self.numbering.get(piece), report))
    }

    fn sampler(&self, run: &Run) -> Option<PieceSampler<'_>> {
        if self.given.size() - self.given.queens().count() < LONG_PIECES_FROM {
            return None;
        }
        let mut counter = Counter::new(run.settings.isa);
        Some(Box::new(move |piece, report| {
            counter.sample(&self.numbering.get(piece), &mut Random::new(piece), report)
        }))
    }

    fn piece(&self, piece: u64) -> Box<dyn Tree + '_> {
        Box::new(Plain::new(self.numbering.get(piece)))
    }

    fn parts(&self, piece: u64) -> Option<Box<dyn Pieces + '_>> {
        Some(Box::new(Parts { colours: self, piece: self.numbering.get(piece) }))
    }

    fn whole(&self) -> Box<dyn Tree + '_> {
        Box::new(Confined::completing(&self.given))
    }
}

/// One piece, cut by its sets of far columns.
struct Parts<'a> {
    colours: &'a Colours,
    piece: Piece<'a>,
}

impl Parts<'_> {
    fn get(&self, part: u64) -> Piece<'_> {
        Piece { far_columns: vec![self.piece.far_columns[part as usize]], ..self.piece }
    }
}

impl Pieces for Parts<'_> {
    fn plan(&self) -> &'static str {
        self.colours.plan()
    }

    fn len(&self) -> u64 {
        self.piece.far_columns.len() as u64
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut counter = Counter::new(run.settings.isa);
        Box::new(move |part, report| counter.count(&self.get(part), report))
    }

    fn piece(&self, part: u64) -> Box<dyn Tree + '_> {
        Box::new(Plain::new(self.get(part)))
    }

    fn whole(&self) -> Box<dyn Tree + '_> {
        Box::new(Plain::new(self.piece.clone()))
    }
}
