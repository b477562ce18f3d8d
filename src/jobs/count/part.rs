//! Counting one small part of a unit, so that the general engine can check a kernel on any board.

use super::plan::{Plan, Source};
use crate::engine::{PieceCounter, Pieces, Run, Tree};
use crate::jobs::Error;

/// Part number `part` of `unit` as a count of its own, and how many parts the unit has.
///
/// The parts of a unit are those of its pieces, in the order in which they are counted.
pub(super) fn find<'a>(
    plan: &'a Plan<'_>,
    unit: u64,
    part: u64,
) -> Result<(Box<dyn Pieces + 'a>, u64), Error> {
    let (mut found, mut len) = (None, 0);
    for step in 0..plan.steps(unit) {
        let (term, piece) = plan.piece(unit, step);
        let parts = match &plan.sources[term] {
            Source::Kernel(pieces) => pieces.parts(piece),
            Source::Tree(..) => None,
        };
        let parts = parts.ok_or_else(|| {
            Error::Invalid(format!(
                "unit {unit} of the plan {} has no parts; count the whole unit",
                plan.name
            ))
        })?;
        let first = len;
        len += parts.len();
        if (first..len).contains(&part) {
            found = Some(OnePiece { pieces: parts, piece: part - first });
        }
    }
    match found {
        Some(part) => Ok((Box::new(part), len)),
        None => Err(Error::Invalid(format!(
            "there is no part {part}; unit {unit} has {len} parts, numbered from 0"
        ))),
    }
}

struct OnePiece<'a> {
    pieces: Box<dyn Pieces + 'a>,
    piece: u64,
}

impl Pieces for OnePiece<'_> {
    fn plan(&self) -> &'static str {
        self.pieces.plan()
    }

    fn len(&self) -> u64 {
        1
    }

    fn counter(&self, run: &Run) -> PieceCounter<'_> {
        let mut count = self.pieces.counter(run);
        Box::new(move |_, report| count(self.piece, report))
    }

    fn piece(&self, _piece: u64) -> Box<dyn Tree + '_> {
        self.whole()
    }

    fn whole(&self) -> Box<dyn Tree + '_> {
        self.pieces.piece(self.piece)
    }
}
