//! Counting all of a division, here and now.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::{Contest, Division, Driver, Pieces, Recipe, Term};
use crate::contract::{Goal, Switch};
use crate::number::{Count, Shuffle};
use crate::run::{Outcome, Run, Stop, deal, lock};
use crate::schedule::{count_tree, has_solution};

/// The nodes in which a part that has a cache must show a solution, or else is counted without that.
const GLANCE: u64 = 2000;

/// A count, or a lower bound on it and the reason why that is all.
type Counted = (Count, Option<Stop>);

/// Counts a division on the threads of a run. After a stop, the count is a lower bound.
pub fn evaluate(run: &Run, Division { recipe, terms, .. }: Division<'_>) -> Outcome<Count> {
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
    // One part without a solution makes counting the others pointless, and any lower bound false. So the parts
    // that are in doubt go first, and there is no bound until they are done.
    let (mut doubtful, mut solvable, is_alone) = (Vec::new(), Vec::new(), terms.len() == 1);
    for term in terms {
        match if is_alone { Ok(None) } else { is_solvable(run, &term) } {
            Ok(Some(true)) => solvable.push(term),
            Ok(Some(false)) => return (Count::ZERO, None),
            Ok(None) => doubtful.push(term),
            Err(stop) => return (Count::ZERO, Some(stop)),
        }
    }
    let (mut product, in_doubt, mut limited) = (recipe.factor, doubtful.len(), None);
    for (place, term) in doubtful.into_iter().chain(solvable).enumerate() {
        let (count, stop) = count_term(run, term);
        product *= if place < in_doubt { count } else { count.max(Count::ONE) };
        let is_a_bound = place + 1 >= in_doubt;
        match stop {
            None if product == 0 => return (product, None),
            None => {}
            Some(_) if is_a_bound => return (product, stop),
            Some(Stop::SolutionLimit) => limited = stop,
            Some(_) => return (Count::ZERO, stop),
        }
    }
    (product, limited)
}

/// `None` if plain search cannot tell soon, and a cache may.
fn is_solvable(run: &Run, term: &Term<'_>) -> Result<Option<bool>, Stop> {
    run.budget.check_clock()?;
    let outcome = match term {
        Term::Either(root, _) if run.caching() != Switch::Off => {
            has_solution(&run.with_quota(GLANCE), root.duplicate())
        }
        Term::Tree(root) | Term::Either(root, _) => has_solution(run, root.duplicate()),
        Term::Pieces(pieces) => has_solution(run, pieces.whole()),
        Term::Cached(_) => return Ok(None),
    };
    if outcome.found || outcome.is_complete() { Ok(Some(outcome.found)) } else { run.check().map(|()| None) }
}

fn count_term(run: &Run, term: Term<'_>) -> Counted {
    let hold = |mut contest: Contest<'_, '_>| match contest.finish(run) {
        Ok(count) => (count, None),
        Err(stop) => (contest.at_least(), Some(stop)),
    };
    match term {
        Term::Either(mut root, shortcut) if run.caching() != Switch::Off => {
            if root.prepare(Goal::Count) {
                hold(Contest::new(Some(&*root), &shortcut))
            } else {
                (Count::ZERO, None)
            }
        }
        Term::Tree(root) | Term::Either(root, _) => {
            let Outcome { found, stop, .. } = count_tree(run, root);
            (found, stop)
        }
        Term::Pieces(pieces) => count_pieces(run, &*pieces),
        Term::Cached(shortcut) => hold(Contest::new(None, &shortcut)),
    }
}

fn count_pieces(run: &Run, pieces: &dyn Pieces) -> Counted {
    // In a random order, the share of pieces done is a fair measure of the share of time.
    let order = Shuffle::new(pieces.len());
    run.monitor().plan(pieces.len());
    let total = &Mutex::new((0_u128, None));
    deal(run, pieces.len(), || {
        let mut driver = Driver::new(pieces, run);
        move |place| {
            // Only a count with a limit needs its total in the middle of a piece.
            let mut unbooked = 0;
            let counted = driver.count(order.at(place), &mut |solutions, _| {
                unbooked += u128::from(solutions);
                let Some(limit) = run.solution_limit() else { return Ok(()) };
                let (total, _) = &mut *lock(total);
                *total += std::mem::take(&mut unbooked);
                if *total >= limit.into() { Err(Stop::SolutionLimit) } else { Ok(()) }
            });
            let (total, stop) = &mut *lock(total);
            *total += unbooked;
            *stop = stop.or(counted.err());
            if counted.is_err() {
                return ControlFlow::Break(());
            }
            run.monitor().advance(1);
            ControlFlow::Continue(())
        }
    });
    let (total, stop) = *lock(total);
    (Count::new(total), stop)
}
