//! Counting by a search of the whole board, from its border inwards.

mod batch;
mod borders;
mod step;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{PieceCounter, Pieces, Root, Run, root_of};

use self::batch::Batches;
use self::borders::Border;
use self::step::OpenRow;
use crate::confined::Confined;
use crate::{Board, Method, Variant};

/// Below this many open rows, a border leaves too few to batch.
pub(super) const MIN_OPEN_ROWS: usize = 8;
/// A striped row's safe columns are dealt out to this many pieces.
const STRIPES: usize = 4;

/// The pieces of a search: each is a border, and a *stripe* of the columns in each of the first few rows.
pub(super) struct Strips {
    given: Board,
    borders: Vec<Border>,
    /// As many as keep a piece to a few seconds.
    striped_rows: u32,
}

impl Strips {
    pub(super) fn new(given: &Board) -> Self {
        let placed = given.queens().count();
        let rows = given.size() - placed - if placed == 0 { 4 } else { 2 };
        // The more a queen attacks, the smaller the tree, and the more rows a piece can take whole.
        let whole_rows = match given.variant() {
            Variant::Standard => 13,
            Variant::Super => 15,
            Variant::Toroidal => 20,
        };
        Self {
            given: given.clone(),
            borders: borders::of(given),
            striped_rows: rows.saturating_sub(whole_rows) as u32,
        }
    }

    /// The border of a piece, and its open rows in the order of search.
    fn get(&self, piece: u64) -> (&Border, Vec<OpenRow>) {
        let border = &self.borders[(piece % self.borders.len() as u64) as usize];
        let (mut rows, mut stripes) = (border.rows(&self.given), piece / self.borders.len() as u64);
        for row in &mut rows[..self.striped_rows as usize] {
            let stripe = row.safe.members().skip((stripes % STRIPES as u64) as usize).step_by(STRIPES);
            (row.safe, stripes) = (stripe.fold(0, u32::with), stripes / STRIPES as u64);
        }
        (border, rows)
    }
}

impl Pieces for Strips {
    fn plan(&self) -> &'static str {
        match self.given.variant() {
            Variant::Standard => Method::Search.plan(),
            Variant::Toroidal => "search-toroidal-1",
            Variant::Super => "search-super-1",
        }
    }

    fn len(&self) -> u64 {
        self.borders.len() as u64 * (STRIPES as u64).pow(self.striped_rows)
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let (mut batches, isa) = (Batches::new(&self.given), run.isa());
        Box::new(move |piece, check_in| {
            let (border, rows) = self.get(piece);
            batches.count(&rows, isa, &mut |solutions, nodes| check_in(solutions * border.weight, nodes))
        })
    }

    fn piece(&self, piece: u64) -> Box<dyn Root + '_> {
        let ((border, rows), last) = (self.get(piece), self.given.size() - 1);
        let fixed = self.given.queens().chain(border.queens).map(|(row, column)| (row, u32::single(column)));
        let striped =
            rows[..self.striped_rows as usize].iter().map(|row| (last - row.height as usize, row.safe));
        root_of(
            Confined::new(last + 1, fixed.chain(striped), |_| border.weight).variant(self.given.variant()),
        )
    }

    fn whole(&self) -> Box<dyn Root + '_> {
        root_of(Confined::completing(&self.given))
    }
}
