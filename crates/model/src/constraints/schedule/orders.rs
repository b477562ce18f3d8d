//! Booleans that say which of two tasks comes first. A nogood about those holds wherever in time the tasks lie.

use crate::constraints::clause::post_clause;
use crate::constraints::linear::{post_at_most, post_whether_at_most};
use crate::network::{Poster, Sum};
use crate::store::{CellLiteral, CellView, Conflict, Narrowed};

/// Each pair takes a Boolean or more, so no more pairs than this get them in one constraint, nor any in a network of
/// so many cells.
const MOST_PAIRS: usize = 20_000;
const MOST_CELLS: usize = 500_000;

/// Whether the pairs of so many tasks are to have Booleans.
pub(super) fn suit(poster: &Poster<'_>, tasks: usize) -> bool {
    poster.learns() && tasks * tasks / 2 <= MOST_PAIRS && poster.store.cells() < MOST_CELLS
}

/// That `start + size <= next`.
fn gap([start, size]: [CellView; 2], next: CellView) -> Sum {
    Sum::of(
        vec![(start.cell, 1), (size.cell, 1), (next.cell, -1)],
        (next.offset - start.offset - size.offset).into(),
    )
}

/// A new Boolean for the order of two starts.
fn new_order(poster: &mut Poster<'_>, one: CellView, other: CellView) -> CellLiteral {
    let literal = poster.new_literal();
    poster.outline().orders.push((literal.cell(), [one.cell, other.cell]));
    literal
}

/// One of the `spans`, which are each a start and a size, is over when the start beside it comes, or there is an `excuse`.
pub(super) fn post_one_of(
    poster: &mut Poster<'_>,
    spans: &[([CellView; 2], CellView)],
    mut excuses: Vec<CellLiteral>,
) -> Narrowed {
    for &(span, next) in spans {
        let is_before = new_order(poster, span[0], next);
        post_whether_at_most(poster, gap(span, next), is_before)?;
        excuses.push(is_before);
    }
    post_clause(poster, excuses)
}

/// Whether a view is at most a value.
fn whether_at_most(poster: &mut Poster<'_>, view: CellView, most: i64) -> Result<CellLiteral, Conflict> {
    if poster.store.lo(view) > most {
        return Ok(CellLiteral::FALSE);
    }
    if poster.store.initial_span(view.cell) == 1 && view.offset == most {
        return Ok(CellLiteral(view.cell.side(true)));
    }
    let truth = poster.new_literal();
    post_whether_at_most(poster, Sum::of(vec![(view.cell, 1)], (most - view.offset).into()), truth)
        .map(|()| truth)
}

/// No two of the `tasks` overlap while both demand more than `half`.
pub(super) fn post(poster: &mut Poster<'_>, tasks: &[[CellView; 3]], half: i64) -> Narrowed {
    let mut excuses = Vec::new();
    for &[_, duration, demand] in tasks {
        excuses.push([whether_at_most(poster, duration, 0)?, whether_at_most(poster, demand, half)?]);
    }
    for (place, &[start, duration, _]) in tasks.iter().enumerate() {
        for (other_place, &[other, its_duration, _]) in tasks[..place].iter().enumerate() {
            let (ways, excuses) = (
                [([start, duration], other), ([other, its_duration], start)],
                [excuses[place], excuses[other_place]].concat(),
            );
            if excuses.iter().any(|&excuse| excuse != CellLiteral::FALSE) {
                post_one_of(poster, &ways, excuses)?;
                continue;
            }
            let is_first = new_order(poster, start, other);
            for ((span, next), guard) in ways.into_iter().zip([is_first, !is_first]) {
                poster.record(&gap(span, next), guard);
                post_at_most(poster, gap(span, next), guard)?;
            }
        }
    }
    Ok(())
}
