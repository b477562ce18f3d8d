//! One value appears in an array before another does.

use super::{Constraint, Parts, Shape};
use crate::network::{Because, Explained, Poster, Price, Propagated, Propagator, Scratch, Sleep, Wakeup};
use crate::store::{CellView, Domains, Narrowed};
use crate::variables::{Solution, Var};

/// An item may be `later` only if one before it is `earlier`.
pub(crate) struct Precede {
    pub vars: Vec<Var>,
    pub earlier: i64,
    pub later: i64,
}

impl Constraint for Precede {
    fn holds(&self, solution: &Solution) -> bool {
        let values = solution.values(&self.vars);
        let first_later = values.iter().position(|&value| value == self.later);
        first_later.is_none_or(|place| values[..place].contains(&self.earlier))
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let views = poster.views(&self.vars);
        let opening = Opening { views: views.clone(), earlier: self.earlier, later: self.later };
        poster.add(opening, Price::Cheap, views.iter().map(|view| view.cell)).on_each(Wakeup::Loss);
        Ok(())
    }

    fn parts(&self) -> Parts {
        Parts::of("precede").vars(&self.vars).numbers([self.earlier, self.later])
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }
}

/// Looks at the array up to the second place that may hold the earlier value.
struct Opening {
    views: Vec<CellView>,
    earlier: i64,
    later: i64,
}

impl Propagator for Opening {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let mut is_clear = true;
        for (place, &first) in self.views.iter().enumerate() {
            store.remove(first, self.later)?;
            // A vast range ignores the removal.
            is_clear &= !store.contains(first, self.later);
            if store.value(first) == Some(self.earlier) {
                break;
            }
            if store.contains(first, self.earlier) {
                let mut until_second =
                    self.views[place + 1..].iter().take_while(|&&view| !store.contains(view, self.earlier));
                if until_second.any(|&view| store.value(view) == Some(self.later)) {
                    store.fix(first, self.earlier)?;
                }
                return Ok(Sleep::Lightly);
            }
        }
        Ok(if is_clear { Sleep::Retired } else { Sleep::Lightly })
    }

    fn explain(&self, because: &mut Because<'_>, _: &mut Scratch) -> Explained {
        for &view in &self.views {
            if because.value(view) == Some(self.later) {
                because.is(view, self.later);
                return Some(());
            }
            (!because.contains(view, self.earlier)).then(|| because.is_not(view, self.earlier))?;
        }
        None
    }

    fn steps(&self, cells: usize) -> usize {
        8 + cells / 4
    }
}
