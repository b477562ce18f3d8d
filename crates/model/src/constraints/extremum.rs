//! The least or the greatest of some variables.

use super::{Constraint, Parts, Shape};
use crate::network::{
    Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum, Wakeup,
};
use crate::store::{CellLiteral, Conflict, Domains, Narrowed, Side};
use crate::variables::{Ranges, Solution, Var};

pub(crate) struct Extremum {
    pub is_least: bool,
    pub items: Vec<Var>,
    pub result: Var,
}

impl Constraint for Extremum {
    fn holds(&self, solution: &Solution) -> bool {
        let values = self.items.iter().map(|&item| solution[item]);
        Some(solution[self.result]) == if self.is_least { values.min() } else { values.max() }
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let (result, views) = (poster.view(self.result), poster.views(&self.items));
        let sign = if self.is_least { -1 } else { 1 };
        for item in &views {
            let weights = vec![(item.cell, sign), (result.cell, -sign)];
            poster
                .record(&Sum::of(weights, (sign * (result.offset - item.offset)).into()), CellLiteral::TRUE);
        }
        let items =
            views.iter().map(|item| (item.cell.side(self.is_least), sign * (item.offset - result.offset)));
        let greatest = Greatest { items: items.collect(), result: result.cell.side(self.is_least) };
        poster
            .add(greatest, Price::Cheap, views.iter().chain([&result]).map(|view| view.cell))
            .on_each(Wakeup::Ends);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("extremum").vars(&self.items).vars(&[self.result]).numbers([self.is_least.into()])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        ranges.narrow_to_one_of(self.result, &self.items);
        let mut order = |lesser: Var, greater: Var| {
            ranges.narrow(lesser, None, ranges.hi(greater).map(i128::from));
            ranges.narrow(greater, ranges.lo(lesser).map(i128::from), None);
        };
        for &item in &self.items {
            if self.is_least { order(self.result, item) } else { order(item, self.result) }
        }
    }
}

/// The result is the greatest of the items, each of which is a side plus a constant.
struct Greatest {
    items: Vec<(Side, i64)>,
    result: Side,
}

impl Propagator for Greatest {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let (floor, ceiling) = (store.least(self.result), store.most(self.result));
        let (mut least, mut most) = (floor, i64::MIN);
        let (mut able, mut last_able) = (0, None);
        for &(side, offset) in &self.items {
            store.cap(side, ceiling - offset)?;
            least = least.max(store.least(side) + offset);
            most = most.max(store.most(side) + offset);
            if store.most(side) + offset >= floor {
                (able, last_able) = (able + 1, Some((side, offset)));
            }
        }
        let (side, offset) = last_able.ok_or(Conflict)?;
        store.raise(self.result, least)?;
        store.cap(self.result, most)?;
        if able == 1 {
            store.raise(side, least - offset)?;
        }
        let has_landed = (store.least(self.result), store.most(self.result)) == (least, most);
        Ok(Sleep::settled_if(has_landed && (able > 1 || store.least(side) + offset == least)))
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        let beyond = self.result.opposite();
        if self.items.iter().any(|&(side, offset)| because.exceed_together(side, beyond, -offset).is_some()) {
            return Some(());
        }
        let most = self.items.iter().map(|&(side, offset)| because.most(side) + offset).max()?;
        let floor = because.given_least(self.result).max(most + 1);
        (floor <= because.least(self.result)).then(|| because.reaches(self.result, floor))?;
        self.items.iter().for_each(|&(side, offset)| because.reaches(side.opposite(), offset + 1 - floor));
        Some(())
    }
}
