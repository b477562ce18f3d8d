//! The constraints, one a file. Each says plainly when it holds, and posts what enforces it.

mod across;
mod all_different;
mod arithmetic;
mod circuit;
mod clause;
mod element;
mod extremum;
mod inverse;
mod lex;
mod linear;
mod member;
mod parity;
mod precede;
mod predicate;
mod regular;
mod schedule;
mod subcircuit;
mod table;

use std::ops::RangeInclusive;

pub(crate) use self::across::post_across;
pub(crate) use self::all_different::{AllDifferent, AllDifferentExcept};
pub(crate) use self::arithmetic::{Arithmetic, Operation};
pub(crate) use self::circuit::Circuit;
pub(crate) use self::clause::Clause;
pub(crate) use self::element::Element;
pub(crate) use self::extremum::Extremum;
pub(crate) use self::inverse::Inverse;
pub(crate) use self::lex::Lex;
pub(crate) use self::linear::{Linear, Relation};
pub(crate) use self::member::Member;
pub(crate) use self::parity::Parity;
pub(crate) use self::precede::Precede;
pub(crate) use self::predicate::Predicate;
pub(crate) use self::regular::Regular;
pub(crate) use self::schedule::cumulative::Cumulative;
pub(crate) use self::schedule::diffn::Diffn;
pub(crate) use self::schedule::disjunctive::Disjunctive;
pub(crate) use self::subcircuit::Subcircuit;
pub(crate) use self::table::AllowedRows;
use super::network::Poster;
use super::store::{CellView, Narrowed};
use super::variables::{Flag, Ranges, Solution, Var};

pub(crate) trait Constraint: Send + Sync {
    /// The checker: it shares nothing with what [`post`](Self::post) sets up.
    fn holds(&self, solution: &Solution) -> bool;

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed;

    fn parts(&self) -> Parts;

    fn shape(&self) -> Shape<'_> {
        Shape::Other
    }

    /// Narrows ranges by what it can prove of them, so that open ends get closed.
    fn close_ranges(&self, _ranges: &mut Ranges) {}

    /// `(x, y, gap)`, if all that it says is `x = y + gap`. It is then not posted.
    fn alias(&self, _ranges: &Ranges) -> Option<(Var, Var, i128)> {
        None
    }
}

/// What a constraint's solutions look like, as far as that says how large the smallest can be.
pub(crate) enum Shape<'a> {
    /// Whether it holds follows from how these terms compare with this bound.
    Sum(&'a [(i64, Var)], i128),
    /// It follows from comparing its variables, sums of two of them, and its numbers.
    Comparisons,
    Other,
}

/// What a constraint is made of. Checkpoints hold a digest of this, so it must not change.
pub(crate) struct Parts {
    pub name: &'static str,
    pub vars: Vec<Var>,
    pub numbers: Vec<i64>,
}

impl Parts {
    fn of(name: &'static str) -> Self {
        Self { name, vars: Vec::new(), numbers: Vec::new() }
    }

    fn vars(mut self, vars: &[Var]) -> Self {
        self.vars.extend(vars);
        self.numbers([vars.len() as i64])
    }

    fn flags(self, flags: &[Flag]) -> Self {
        let vars: Vec<Var> = flags.iter().map(|flag| flag.var).collect();
        self.vars(&vars).numbers(flags.iter().map(|flag| flag.is_negated.into()))
    }

    fn numbers(mut self, numbers: impl IntoIterator<Item = i64>) -> Self {
        self.numbers.extend(numbers);
        self
    }

    fn ranges(self, ranges: &[RangeInclusive<i64>]) -> Self {
        self.numbers(ranges.iter().flat_map(|range| [*range.start(), *range.end()]))
    }
}

/// How hard a constraint tries to remove values from between the ends of a domain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strength {
    Usual,
    /// Every value that no solution of the constraint has, as far as word operations can.
    Domain,
    /// Less than the usual, where that would cost more than it saves.
    Light,
}

/// The item of `items` that `index` names, if the first is named by `first`.
fn item_at<T: Copy>(items: &[T], first: i64, index: i64) -> Option<T> {
    items.get(usize::try_from(index - first).ok()?).copied()
}

/// Variables that name items from `first` on, as views that name them from 0.
fn index_views(poster: &Poster<'_>, vars: &[Var], first: i64) -> Vec<CellView> {
    vars.iter().map(|&var| poster.view(var).plus(-first)).collect()
}

/// Keeps variables to the indices of so many `items`, of which the first is named by `first`.
fn narrow_to_indices(ranges: &mut Ranges, vars: &[Var], first: i64, items: usize) {
    vars.iter().for_each(|&var| ranges.narrow_to(var, first, first + items as i64 - 1));
}
