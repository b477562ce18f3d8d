//! Bounds that push each other round a cycle, as in `x < y < x`, move a step at a time through ranges that may be vast.
//! The sum of the cycle's inequalities goes all the way at once.

use std::collections::VecDeque;

use crate::network::{Because, Explained, Inequality, Poster, Propagated, Propagator, Scratch, Sleep, Sum};
use crate::store::{Cell, CellLiteral, Domains, Side};

/// How often each inequality is tried, on average, before the bounds that still move are taken to creep.
const TRIES: usize = 8;
/// No sum of a cycle has greater weights, or a bound beyond this to the third, so none overflows.
const MOST_WEIGHT: i64 = 1 << 30;

pub(super) fn post(poster: &mut Poster<'_>) {
    let is_tie =
        |own: &&Inequality| own.sum.weights().filter(|&(cell, _)| poster.store.is_vast(cell)).count() > 1;
    let ties: Vec<Inequality> = poster.inequalities().iter().filter(is_tie).cloned().collect();
    if ties.len() > 1 {
        let mut users = vec![Vec::new(); 2 * poster.store.cells()];
        for (place, tie) in ties.iter().enumerate() {
            tie.sum.terms.iter().for_each(|term| users[term.side.index()].push(place));
        }
        let scope =
            ties.iter().flat_map(|tie| tie.sum.cells().into_iter().chain([tie.guard.cell()])).collect();
        poster.add_creep_breaker(CreepBreaker { ties, users }, scope);
    }
}

struct CreepBreaker {
    ties: Vec<Inequality>,
    /// For each side, the ties that have it as a term.
    users: Vec<Vec<usize>>,
}

/// The latest rise of a side in a trial.
#[derive(Clone, Copy)]
struct Push {
    least: i64,
    time: usize,
    tie: usize,
}

/// The pushes that the ties make, tried out beside the store.
struct Rehearsal<'a> {
    store: &'a Domains,
    /// For each side.
    pushes: Vec<Option<Push>>,
}

impl Rehearsal<'_> {
    fn least(&self, side: Side) -> i64 {
        self.pushes[side.index()].map_or(self.store.least(side), |push| push.least)
    }

    /// The term of a sum that rose last, other than the `excepted` one.
    fn latest(&self, sum: &Sum, excepted: Side) -> Option<Side> {
        let pushed =
            sum.terms.iter().filter_map(|term| Some((self.pushes[term.side.index()]?.time, term.side)));
        pushed.filter(|&(_, side)| side != excepted).max().map(|(_, side)| side)
    }
}

impl CreepBreaker {
    /// A side that is still rising after a while, if there is one.
    fn try_out(&self, trial: &mut Rehearsal<'_>) -> Option<Side> {
        let (mut queue, mut is_queued) =
            (VecDeque::from_iter(0..self.ties.len()), vec![true; self.ties.len()]);
        let mut rising = None;
        for time in 0..TRIES * self.ties.len() {
            let tie = queue.pop_front()?;
            is_queued[tie] = false;
            let Inequality { sum, guard } = &self.ties[tie];
            let slack =
                sum.bound - sum.terms.iter().map(|term| term.times(trial.least(term.side))).sum::<i128>();
            for term in sum.terms.iter().filter(|_| trial.store.is_true(*guard) && slack >= 0) {
                let (side, most) = (
                    term.side.opposite(),
                    i128::from(trial.least(term.side)) + slack / i128::from(term.weight),
                );
                if -most > trial.least(side).into() {
                    (trial.pushes[side.index()], rising) =
                        (Some(Push { least: -most as i64, time, tie }), Some(side));
                    let users = self.users[side.index()].iter();
                    queue.extend(users.filter(|&&user| !std::mem::replace(&mut is_queued[user], true)));
                }
            }
        }
        rising
    }

    /// The sides of a cycle, each with the tie through which the next one has pushed it.
    fn find_cycle(&self, store: &Domains) -> Option<Vec<(Side, usize)>> {
        let mut trial = Rehearsal { store, pushes: vec![None; self.users.len()] };
        let (mut side, mut path) = (self.try_out(&mut trial)?, Vec::new());
        let mut places = vec![None; self.users.len()];
        loop {
            if let Some(start) = places[side.index()].replace(path.len()) {
                return Some(path.split_off(start));
            }
            let tie = trial.pushes[side.index()]?.tie;
            path.push((side, tie));
            side = trial.latest(&self.ties[tie].sum, side.opposite())?;
        }
    }
}

/// A sum of multiples of both, in which a cell cancels out; `None` if it cannot, or the numbers grow too large.
fn cancelled(one: &Sum, other: &Sum, cell: Cell) -> Option<Sum> {
    let is_small = |sum: &Sum| {
        sum.terms.iter().map(|term| term.weight).sum::<i64>() <= MOST_WEIGHT
            && sum.bound.abs() <= i128::from(MOST_WEIGHT).pow(3)
    };
    let weight = |sum: &Sum| sum.weights().find(|&(own, _)| own == cell).map(|(_, weight)| weight);
    let (other_factor, factor) = (weight(one)?, weight(other)?);
    if !is_small(one) || !is_small(other) || factor.signum() == other_factor.signum() {
        return None;
    }
    let (mut weights, mut bound) = (Vec::new(), 0);
    for (sum, factor) in [(one, factor.abs()), (other, other_factor.abs())] {
        weights.extend(sum.weights().map(|(cell, weight)| (cell, factor * weight)));
        bound += i128::from(factor) * sum.bound;
    }
    let mut sum = Sum::of(weights, bound);
    sum.reduce();
    Some(sum)
}

impl Propagator for CreepBreaker {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let Some(cycle) = self.find_cycle(store) else { return Ok(Sleep::Lightly) };
        let add = |sum: Sum, &(side, tie): &(Side, usize)| cancelled(&sum, &self.ties[tie].sum, side.cell());
        if let Some(sum) = cycle[1..].iter().try_fold(self.ties[cycle[0].1].sum.clone(), add) {
            store.note_all(sum.as_numbers(cycle.iter().map(|&(_, tie)| self.ties[tie].guard)));
            sum.narrow::<false>(store, CellLiteral::TRUE)?;
        }
        Ok(Sleep::Lightly)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        because.exceed_noted(&mut scratch.terms)
    }
}
