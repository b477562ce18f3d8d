//! Finding out who made a change, and asking it why.

use backtrail_engine::{Claim, Comparison};

use super::{Because, Network, NetworkState, Reaction, Scratch};
use crate::store::{Author, Cause, Cell, Domains};

impl NetworkState {
    /// As [`Theory::explain`](backtrail_engine::Theory::explain).
    pub fn explain(&mut self, network: &Network, claim: Option<Claim>, causes: &mut Vec<Claim>) {
        let Self { store, scratch, steps, .. } = self;
        let Some(claim) = claim else {
            *steps += ask(network, store, scratch, (store.log.entries.len(), store.log.cause), None, causes);
            return;
        };
        let time = store.first_entry(claim);
        let entry = &store.log.entries[time];
        if claim.comparison != Comparison::Is {
            *steps += ask(network, store, scratch, (time, entry.cause), Some(claim), causes);
            return;
        }
        for side in [false, true].map(|is_negated| entry.cell.side(is_negated)) {
            let least = side.sign() * claim.value;
            if store.log.replaced_by(entry).least(side) < least {
                *steps +=
                    ask(network, store, scratch, (time, entry.cause), Some(side.reaches(least)), causes);
            } else if store.log.root(entry.cell).least(side) < least {
                causes.push(side.reaches(least));
            }
        }
    }
}

/// Returns about the steps that it took.
fn ask(
    network: &Network,
    store: &Domains,
    scratch: &mut Scratch,
    (time, cause): (usize, Cause),
    claim: Option<Claim>,
    causes: &mut Vec<Claim>,
) -> u64 {
    let start = causes.len();
    let because = &mut Because::new(store, time, claim, cause.note, causes);
    match cause.author {
        Author::Claim(told) => {
            let view = Cell(told.subject).plus(0);
            match told.comparison {
                Comparison::AtLeast => because.at_most(view, told.value - 1),
                Comparison::AtMost => because.at_least(view, told.value + 1),
                Comparison::Is => because.is_not(view, told.value),
                Comparison::IsNot => because.is(view, told.value),
            }
            because.claims.push(told);
        }
        Author::Reaction(place, trigger) => match network.reactions[place as usize] {
            Reaction::Apply(rule) => rule.explain(because, trigger, &network.literals),
            Reaction::Notice { reflex, place } => {
                network.reflexes[reflex as usize].explain(because, place as usize, trigger)
            }
            _ => unreachable!("it only wakes a propagator"),
        },
        Author::Propagator(propagator) => {
            let posted = &network.propagators[propagator as usize];
            if posted.propagator.explain(because, scratch).is_none() {
                because.claims.truncate(start);
                posted.scope.iter().for_each(|&cell| because.describe(cell));
            }
            return 2 * u64::from(posted.steps);
        }
        Author::Relaxation => {
            because.exceed_noted(&mut scratch.terms).expect("the sum has made the change");
            return because.numbers().len() as u64;
        }
    }
    4
}
