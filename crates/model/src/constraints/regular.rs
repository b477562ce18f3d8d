//! Variables that spell a word which an automaton accepts.
//!
//! Each place between two symbols gets a cell for the automaton's state. The steps form a chain, so that looking at one
//! at a time finds every symbol that no accepted word has.

use std::sync::Arc;

use backtrail_engine::sort_by_number;

use super::{Constraint, Parts};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Domains, Narrowed, WORD, ones};
use crate::variables::{Ranges, Solution, Var};

pub(crate) struct Regular {
    pub word: Vec<Var>,
    /// For each state, its symbols in ascending order, each with the state that it leads to.
    pub moves: Vec<Vec<(i64, usize)>>,
    pub start: usize,
    /// For each state, whether a word may end in it.
    pub accepts: Vec<bool>,
}

impl Constraint for Regular {
    fn holds(&self, solution: &Solution) -> bool {
        let step = |state: usize, &var: &Var| {
            self.moves[state].iter().find(|&&(symbol, _)| symbol == solution[var]).map(|&(_, next)| next)
        };
        self.word.iter().try_fold(self.start, step).is_some_and(|state| self.accepts[state])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        // One more state, which every word that is accepted steps to at its end.
        let done = self.moves.len();
        let to_done =
            self.accepts.iter().map(|&accepts| edges(&[(0, done)][..usize::from(accepts)])).collect();
        let edges: Arc<[Vec<Edge>]> = self.moves.iter().map(|moves| edges(moves)).collect();
        let mut before = CellView::default().plus(self.start as i64);
        for symbol in poster.views(&self.word) {
            let after = poster.store.add_cell(done as i64).plus(0);
            poster.store.at_most(after, done as i64 - 1)?;
            Transition { edges: edges.clone(), before, symbol, after }.post(poster);
            before = after;
        }
        let zero = CellView::default();
        Transition { edges: to_done, before, symbol: zero, after: zero.plus(done as i64) }.post(poster);
        Ok(())
    }

    fn parts(&self) -> Parts {
        let moves = self.moves.iter().enumerate().flat_map(|(state, moves)| {
            moves.iter().flat_map(move |&(symbol, next)| [state as i64, symbol, next as i64])
        });
        let accepts = self.accepts.iter().map(|&accepts| accepts.into());
        Parts::of("regular")
            .vars(&self.word)
            .numbers([self.start as i64, self.moves.len() as i64])
            .numbers(accepts)
            .numbers(moves)
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        let symbols = || self.moves.iter().flatten().map(|&(symbol, _)| symbol);
        let (lo, hi) = (symbols().min().unwrap_or(0), symbols().max().unwrap_or(0));
        self.word.iter().for_each(|&var| ranges.narrow_to(var, lo, hi));
    }
}

/// The symbols `from + bit` lead to the state `next`.
struct Edge {
    from: i64,
    symbols: u64,
    next: i64,
}

fn edges(moves: &[(i64, usize)]) -> Vec<Edge> {
    let mut moves = moves.to_vec();
    sort_by_number(&mut moves, |&(_, next)| next as i64);
    let mut edges: Vec<Edge> = Vec::new();
    for (symbol, next) in moves {
        match edges.last_mut() {
            Some(edge) if edge.next == next as i64 && symbol - edge.from < WORD => {
                edge.symbols |= 1 << (symbol - edge.from)
            }
            _ => edges.push(Edge { from: symbol, symbols: 1, next: next as i64 }),
        }
    }
    edges
}

struct Transition {
    /// By state.
    edges: Arc<[Vec<Edge>]>,
    before: CellView,
    symbol: CellView,
    after: CellView,
}

impl Transition {
    fn post(self, poster: &mut Poster<'_>) {
        let scope = [self.before.cell, self.symbol.cell, self.after.cell];
        poster.add(self, Price::Cheap, scope).on_each(Wakeup::Loss);
    }
}

impl Propagator for Transition {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let [befores, symbols, afters] = &mut scratch.supports;
        befores.begin(store, self.before);
        symbols.begin(store, self.symbol);
        afters.begin(store, self.after);
        for state in store.values(self.before) {
            for edge in &self.edges[state as usize] {
                let possible = edge.symbols & store.window(self.symbol, edge.from);
                if possible != 0 && store.contains(self.after, edge.next) {
                    befores.add(state);
                    symbols.add_window(edge.from, possible);
                    afters.add(edge.next);
                }
            }
        }
        scratch.supports.iter().try_for_each(|support| support.apply(store))?;
        Ok(Sleep::Settled)
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let (first, last) =
            because.value(self.before).map_or(because.given_ends(self.before), |state| (state, state));
        if first == last {
            because.is(self.before, first);
        }
        for state in first..=last {
            for edge in &self.edges[state as usize] {
                let mut symbols = ones(edge.from, edge.symbols);
                if !because.could_have(self.after, edge.next)
                    || !symbols.any(|symbol| because.could_have(self.symbol, symbol))
                {
                    continue;
                }
                if !because.contains(self.before, state) {
                    because.is_not(self.before, state);
                    break;
                }
                if !because.contains(self.after, edge.next) {
                    because.is_not(self.after, edge.next);
                    continue;
                }
                for symbol in ones(edge.from, edge.symbols) {
                    (!because.contains(self.symbol, symbol)).then(|| because.is_not(self.symbol, symbol))?;
                }
            }
        }
        Some(())
    }

    fn steps(&self, _cells: usize) -> usize {
        15 + self.edges.iter().map(Vec::len).take(64).sum::<usize>() / 2
    }
}
