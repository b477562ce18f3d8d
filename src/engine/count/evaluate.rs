//! Counting all of a division, here and now.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::{Division, Driver, Pieces, Recipe, Term};
use crate::engine::run::{Outcome, Run, Stop, deal};
use crate::engine::schedule::{count_tree, has_solution};
use crate::number::{Count, Shuffle};

/// A count, or a lower bound on it and the reason why that is all.
type Counted = (Count, Option<Stop>);

pub(in crate::engine) fn evaluate(run: &Run, Division { recipe, terms }: Division<'_>) -> Outcome<Count> {
    let (total, stop) =
        if recipe.is_product { multiply(run, recipe, terms) } else { add(run, &recipe, terms) };
    run.capped(run.finish(total, stop))
}

fn add(run: &Run, recipe: &Recipe, terms: Vec<Term<'_>>) -> Counted {
    let run =
        run.with_solution_limit(run.solution_limit().and_then(|limit| limit.checked_mul(recipe.divisor)));
    let mut counts = Vec::new();
    for term in terms {
        let (count, stop) = count_term(&run, term);
        counts.push(count);
        if stop.is_some() {
            return (recipe.apply(&counts), stop);
        }
    }
    (recipe.apply(&counts), None)
}

fn multiply(run: &Run, recipe: Recipe, terms: Vec<Term<'_>>) -> Counted {
    if recipe.factor == 0 {
        return (Count::ZERO, None);
    }
    // One part without a solution makes counting the others pointless, and any lower bound false.
    let mut least = Count::ZERO;
    if terms.len() > 1 {
        match all_have_solutions(run, &terms) {
            Ok(true) => least = Count::ONE,
            Ok(false) => return (Count::ZERO, None),
            Err(stop) => return (Count::ZERO, Some(stop)),
        }
    }
    let mut product = recipe.factor;
    for term in terms {
        let (count, stop) = count_term(run, term);
        product *= count.max(least.clone());
        if stop.is_some() {
            return (product, stop);
        }
    }
    (product, None)
}

fn all_have_solutions(run: &Run, parts: &[Term<'_>]) -> Result<bool, Stop> {
    for part in parts {
        run.budget.check_clock()?;
        let root = match part {
            Term::Tree(root) => root.duplicate(),
            Term::Pieces(pieces) => pieces.whole(),
        };
        let outcome = has_solution(run, root);
        if !outcome.found {
            return outcome.answer();
        }
    }
    Ok(true)
}

fn count_term(run: &Run, term: Term<'_>) -> Counted {
    match term {
        Term::Tree(root) => {
            let Outcome { found, stop, .. } = count_tree(run, root);
            (found, stop)
        }
        Term::Pieces(pieces) => count_pieces(run, &*pieces),
    }
}

fn count_pieces(run: &Run, pieces: &dyn Pieces) -> Counted {
    // In a random order, the share of pieces done is a fair measure of the share of time.
    let order = Shuffle::new(pieces.len());
    run.monitor().plan(pieces.len());
    let total = Mutex::new((0_u128, None));
    let lock = || total.lock().unwrap_or_else(PoisonError::into_inner);
    deal(run, pieces.len(), || {
        let mut driver = Driver::new(pieces, run);
        move |place| {
            // Only a count with a limit needs its total in the middle of a piece.
            let mut unbooked = 0;
            let counted = driver.count(order.at(place), &mut |solutions, _| {
                unbooked += u128::from(solutions);
                let Some(limit) = run.solution_limit() else { return Ok(()) };
                let (total, _) = &mut *lock();
                *total += std::mem::take(&mut unbooked);
                if *total >= limit.into() { Err(Stop::SolutionLimit) } else { Ok(()) }
            });
            let (total, stop) = &mut *lock();
            *total += unbooked;
            *stop = stop.or(counted.err());
            if counted.is_err() {
                return ControlFlow::Break(());
            }
            run.monitor().advance(1);
            ControlFlow::Continue(())
        }
    });
    let (total, stop) = *lock();
    (Count::new(total), stop)
}
