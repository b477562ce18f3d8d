//! Successors that lead through every node in one round.

use super::{Constraint, Parts, Strength, all_different, index_views, item_at, narrow_to_indices};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Conflict, Domains, Narrowed, WORD, ones, up_to};
use crate::variables::{Ranges, Solution, Var};

/// The nodes are numbered from `first`, and none is its own successor.
pub(crate) struct Circuit {
    pub successors: Vec<Var>,
    pub first: i64,
    pub strength: Strength,
}

impl Constraint for Circuit {
    fn holds(&self, solution: &Solution) -> bool {
        let (successors, nodes) = (solution.values(&self.successors), self.successors.len());
        let walk = std::iter::successors(Some(self.first), |&node| item_at(&successors, self.first, node));
        nodes == 0
            || (nodes > 1 && walk.skip(1).take(nodes).position(|node| node == self.first) == Some(nodes - 1))
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let successors = index_views(poster, &self.successors, self.first);
        for (node, &successor) in (0..).zip(&successors) {
            poster.store.within(successor, 0, successors.len() as i64 - 1)?;
            poster.store.remove(successor, node)?;
        }
        let scope = || successors.iter().map(|view| view.cell);
        poster.add(Chains(successors.clone()), Price::Cheap, scope()).on_each(Wakeup::Fix);
        if (1..=WORD as usize).contains(&successors.len()) {
            poster.add(Connected(successors.clone()), Price::Dear, scope()).on_each(Wakeup::Loss);
        }
        poster.outline().circuits.push(successors.clone());
        all_different::post(poster, successors, self.strength)
    }

    fn parts(&self) -> Parts {
        Parts::of("circuit").vars(&self.successors).numbers([self.first, self.strength as i64])
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        narrow_to_indices(ranges, &self.successors, self.first, self.successors.len());
    }
}

/// Two nodes have one successor, or some close a round while another must be visited.
pub(super) fn explain_round(
    successors: &[CellView],
    because: &mut Because<'_>,
    Scratch { numbers: predecessors, .. }: &mut Scratch,
) -> Explained {
    const NONE: i64 = -1;
    predecessors.clear();
    predecessors.resize(successors.len(), NONE);
    for (node, &successor) in (0..).zip(successors) {
        let Some(next) = because.value(successor) else { continue };
        if let Ok(other) = usize::try_from(std::mem::replace(&mut predecessors[next as usize], node)) {
            because.is(successor, next);
            because.is(successors[other], next);
            return Some(());
        }
    }
    let back =
        |node: i64| Some(predecessors[node as usize]).filter(|&before| before != NONE && before != node);
    // Only the least node of a round walks all the way round it.
    let walk =
        |start: i64| std::iter::successors(back(start), move |&node| back(node).filter(|_| node > start));
    let start = (0..successors.len() as i64).find(|&start| walk(start).last() == Some(start))?;
    let is_outside = |node: i64| walk(start).all(|own| own != node);
    let outsider =
        (0..).zip(successors).find(|&(node, &view)| !because.contains(view, node) && is_outside(node))?;
    because.is_not(*outsider.1, outsider.0);
    walk(start).for_each(|node| because.is(successors[predecessors[node as usize] as usize], node));
    Some(())
}

/// Keeps each chain of fixed successors from closing before it has every node.
struct Chains(Vec<CellView>);

impl Propagator for Chains {
    fn propagate(&self, store: &mut Domains, scratch: &mut Scratch) -> Propagated {
        let (nodes, Scratch { numbers: predecessors, pairs: chains, .. }) = (self.0.len(), scratch);
        let next = |node: i64| store.value(self.0[node as usize]);
        predecessors.clear();
        predecessors.resize(nodes, 0);
        (0..nodes as i64).filter_map(next).for_each(|node| predecessors[node as usize] += 1);
        if predecessors.iter().any(|&count| count > 1) {
            return Err(Conflict);
        }
        let walk = |start: i64| {
            std::iter::successors(Some(start), move |&node| next(node).filter(|&next| next != start))
        };
        let mut covered = 0;
        chains.clear();
        for start in (0..nodes as i64).filter(|&node| predecessors[node as usize] == 0) {
            chains.extend(walk(start).inspect(|_| covered += 1).last().map(|end| (start, end)));
        }
        if chains.is_empty() && nodes > 0 {
            covered = walk(0).count();
        }
        // A node on no chain is on a round that is too short.
        if covered < nodes {
            return Err(Conflict);
        }
        if chains.len() > 1 {
            chains.iter().try_for_each(|&(start, end)| store.remove(self.0[end as usize], start))?;
        }
        Ok(Sleep::Lightly)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        explain_round(&self.0, because, scratch)
    }
}

/// The first node must reach all the others, and they it.
struct Connected(Vec<CellView>);

impl Connected {
    /// Some nodes that have no way out, given the `next` nodes of each; none if all is well.
    fn trap(&self, next: impl Fn(i64) -> u64) -> u64 {
        let all = up_to(self.0.len() as i64 - 1);
        let (mut reached, mut new) = (1, 1);
        while new != 0 {
            new = ones(0, new).fold(0, |all, node| all | next(node)) & !reached;
            reached |= new;
        }
        let (mut returning, mut before) = (1, 0);
        while returning != before {
            before = returning;
            for node in ones(0, all & !returning) {
                returning |= u64::from(next(node) & returning != 0) << node;
            }
        }
        if reached == all { all & !returning } else { reached }
    }
}

impl Propagator for Connected {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        if self.trap(|node| store.window(self.0[node as usize], 0)) == 0 {
            Ok(Sleep::Settled)
        } else {
            Err(Conflict)
        }
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let trap =
            self.trap(|node| because.values(self.0[node as usize]).fold(0, |all, next| all | 1 << next));
        for node in ones(0, trap) {
            ones(0, !trap).for_each(|outside| because.is_not(self.0[node as usize], outside));
        }
        (trap != 0).then_some(())
    }
}
