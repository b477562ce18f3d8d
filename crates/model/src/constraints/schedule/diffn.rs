//! Rectangles that do not overlap.

use super::{orders, timetable};
use crate::constraints::{Constraint, Parts, Shape};
use crate::network::{
    Addend, Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup,
};
use crate::store::{CellView, Conflict, Domains, Narrowed};
use crate::variables::{Solution, Var};

/// Of any two rectangles, one ends along some axis before the other starts, or just where it does.
pub(crate) struct Diffn {
    /// For each axis, each rectangle's start and size.
    axes: [Vec<[Var; 2]>; 2],
}

impl Diffn {
    pub fn new(xs: &[Var], ys: &[Var], widths: &[Var], heights: &[Var]) -> Self {
        let axis = |starts: &[Var], sizes: &[Var]| {
            starts.iter().zip(sizes).map(|(&start, &size)| [start, size]).collect()
        };
        Self { axes: [axis(xs, widths), axis(ys, heights)] }
    }
}

impl Constraint for Diffn {
    fn holds(&self, solution: &Solution) -> bool {
        let is_before = |one: usize, other: usize| {
            self.axes
                .iter()
                .any(|axis| solution[axis[one][0]] + solution[axis[one][1]] <= solution[axis[other][0]])
        };
        (0..self.axes[0].len())
            .all(|one| (0..one).all(|other| is_before(one, other) || is_before(other, one)))
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let [across, up] = self
            .axes
            .each_ref()
            .map(|axis| Vec::from_iter(axis.iter().map(|span| span.map(|var| poster.view(var)))));
        let has_orders = orders::suit(poster, 2 * across.len());
        for one in 0..across.len() {
            for other in 0..one {
                let ways =
                    [(&across, one, other), (&across, other, one), (&up, one, other), (&up, other, one)].map(
                        |(axis, first, second)| Gap {
                            start: axis[first][0],
                            size: axis[first][1],
                            next: axis[second][0],
                        },
                    );
                if has_orders {
                    orders::post_one_of(
                        poster,
                        &ways.map(|gap| ([gap.start, gap.size], gap.next)),
                        Vec::new(),
                    )?;
                    continue;
                }
                let scope = [across[one], across[other], up[one], up[other]].into_iter().flatten();
                poster.add(Apart(ways), Price::Cheap, scope.map(|view| view.cell)).on_each(Wakeup::Ends);
            }
        }
        if across.iter().chain(&up).all(|&[_, size]| poster.store.lo(size) >= 0) {
            post_stacking(poster, &across, &up)?;
            post_stacking(poster, &up, &across)?;
        }
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("diffn").vars(self.axes[0].as_flattened()).vars(self.axes[1].as_flattened())
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }
}

/// The rectangles that a line cuts must fit along it, so they are like tasks that share a resource.
fn post_stacking(poster: &mut Poster<'_>, time: &[[CellView; 2]], line: &[[CellView; 2]]) -> Narrowed {
    let store = &poster.store;
    let lo = line.iter().map(|&[start, _]| store.lo(start)).min().unwrap_or(0);
    let hi = line.iter().map(|&[start, size]| store.hi(start) + store.hi(size)).max().unwrap_or(0);
    let tasks = time.iter().zip(line).map(|(&[start, duration], &[_, demand])| [start, duration, demand]);
    // The timetable lowers a demand one value at a time.
    let tasks = tasks.filter(|&[.., demand]| store.is_narrow(demand));
    timetable::post_shadow(poster, tasks.collect(), CellView::default().plus(hi - lo))
}

/// That `start + size <= next`.
#[derive(Clone, Copy)]
struct Gap {
    start: CellView,
    size: CellView,
    next: CellView,
}

/// The four ways in which two rectangles can be apart.
struct Apart([Gap; 4]);

impl Propagator for Apart {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        if self.0.iter().any(|gap| store.hi(gap.start) + store.hi(gap.size) <= store.lo(gap.next)) {
            return Ok(Sleep::Retired);
        }
        let mut possible =
            self.0.iter().filter(|gap| store.lo(gap.start) + store.lo(gap.size) <= store.hi(gap.next));
        let &Gap { start, size, next } = possible.next().ok_or(Conflict)?;
        if possible.next().is_none() {
            store.at_least(next, store.lo(start) + store.lo(size))?;
            store.at_most(start, store.hi(next) - store.lo(size))?;
            store.at_most(size, store.hi(next) - store.lo(start))?;
        }
        Ok(Sleep::Lightly)
    }

    fn explain(&self, because: &mut Because<'_>, scratch: &mut Scratch) -> Explained {
        for gap in &self.0 {
            let sides = [gap.start.cell.side(false), gap.size.cell.side(false), gap.next.cell.side(true)];
            let bound = gap.next.offset - gap.start.offset - gap.size.offset;
            because.exceed(
                sides.into_iter().map(|side| Addend { side, weight: 1 }),
                bound.into(),
                &mut scratch.terms,
            )?;
        }
        Some(())
    }
}
