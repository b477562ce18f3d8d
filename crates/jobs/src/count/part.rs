//! Finding one small part of a unit, so that the general engine can check a kernel on any board.

use backtrail_engine::{Division, Pieces, Run, Stop, Term};

use super::plan::{Plan, Source};

/// How many parts `unit` has, if it has any.
pub(crate) fn count_of(plan: &Plan<'_>, unit: u64) -> Option<u64> {
    let parts = |step| {
        let (term, piece) = plan.piece(unit, step);
        let Source::Kernel(pieces) = &plan.sources[term] else { return None };
        pieces.parts(piece)
    };
    (0..plan.steps(unit)).map(parts).sum()
}

/// Part number `part` of `unit`, as a count of one unit. It must be below the [`count_of`] them.
///
/// The parts of a unit are those of its pieces, in the order in which they are counted.
pub(crate) fn plan_of<'a>(plan: &'a Plan<'_>, unit: u64, part: u64, run: &Run) -> Result<Plan<'a>, Stop> {
    let found = find(plan, unit, part).expect("the unit has that part");
    Plan::new(Division::sum(vec![Term::Pieces(found)], plan.map.recipe.divisor), run)
}

fn find<'a>(plan: &'a Plan<'_>, unit: u64, mut part: u64) -> Option<Box<dyn Pieces + 'a>> {
    for step in 0..plan.steps(unit) {
        let (term, piece) = plan.piece(unit, step);
        let Source::Kernel(pieces) = &plan.sources[term] else { return None };
        match part.checked_sub(pieces.parts(piece)?) {
            Some(later) => part = later,
            None => return pieces.part(piece, part),
        }
    }
    None
}
