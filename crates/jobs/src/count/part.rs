//! Finding one small part of a unit, so that the general engine can check a kernel on any board.

use backtrail_engine::Pieces;

use super::plan::{Plan, Source};
use crate::Error;

/// Part number `part` of `unit` as a count of its own, and how many parts the unit has.
///
/// The parts of a unit are those of its pieces, in the order in which they are counted.
pub(super) fn find<'a>(
    plan: &'a Plan<'_>,
    unit: u64,
    part: u64,
) -> Result<(Box<dyn Pieces + 'a>, u64), Error> {
    let has_none = || {
        Error::Invalid(format!("unit {unit} of the plan {} has no parts; count the whole unit", plan.name))
    };
    let (mut found, mut len) = (None, 0);
    for step in 0..plan.steps(unit) {
        let (term, piece) = plan.piece(unit, step);
        let Source::Kernel(pieces) = &plan.sources[term] else { return Err(has_none()) };
        let first = len;
        len += pieces.parts(piece).ok_or_else(has_none)?;
        if (first..len).contains(&part) {
            found = pieces.part(piece, part - first);
        }
    }
    match found {
        Some(part) => Ok((part, len)),
        None => Err(Error::Invalid(format!(
            "there is no part {part}; unit {unit} has {len} parts, numbered from 0"
        ))),
    }
}
