//! The one question that everything else is built from: how many solutions has this grid, up to a limit?

use backtrail_engine::bits::Values;

use crate::Grid;

/// A puzzle, perhaps with one more candidate ruled out.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub grid: &'a Grid,
    /// A cell, and the digit from 0 that it must not take.
    pub ban: Option<(usize, usize)>,
}

impl Query<'_> {
    pub(crate) fn to_grid(self) -> Grid {
        let mut grid = self.grid.clone();
        if let Some((cell, digit)) = self.ban {
            grid.ban(cell, digit);
        }
        grid
    }

    /// Calls `strike` with each cell and digit that the ban or the pencil marks of a 9x9 grid rule out.
    #[inline]
    pub(crate) fn for_each_ban(&self, mut strike: impl FnMut(usize, usize)) {
        if let Some((cell, digit)) = self.ban {
            strike(cell, digit);
        }
        for (cell, &marks) in self.grid.marks.as_deref().unwrap_or_default().iter().enumerate() {
            (!marks & 0x1ff).members().for_each(|digit| strike(cell, digit));
        }
    }
}

/// Some queries, in whatever list the caller has, so that it need not build another.
#[derive(Clone, Copy)]
pub(crate) enum Queries<'a> {
    Grids(&'a [Grid]),
    GridRefs(&'a [&'a Grid]),
    WithBans(&'a [Query<'a>]),
}

impl<'a> Queries<'a> {
    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Grids(grids) => grids.len(),
            Self::GridRefs(grids) => grids.len(),
            Self::WithBans(queries) => queries.len(),
        }
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Query<'a> {
        match self {
            Self::Grids(grids) => Query { grid: &grids[index], ban: None },
            Self::GridRefs(grids) => Query { grid: grids[index], ban: None },
            Self::WithBans(queries) => queries[index],
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Query<'a>> {
        (0..self.len()).map(move |index| self.get(index))
    }
}

/// The answer to a [`Query`].
#[derive(Clone, Debug)]
pub(crate) struct SolutionTally {
    pub count: u64,
    /// One of the solutions.
    pub solution: Option<Grid>,
    /// `false` if the search gave up, so that `count` is only a lower bound.
    pub is_settled: bool,
}

impl SolutionTally {
    pub(crate) const NONE: Self = Self { count: 0, solution: None, is_settled: true };

    /// The solution, if a count to at least 2 has found just one.
    pub(crate) fn only_solution(self) -> Option<Grid> {
        self.solution.filter(|_| self.count == 1)
    }

    /// Adds the tally of another part of the same puzzle.
    pub(crate) fn absorb(&mut self, part: Self) {
        self.count += part.count;
        self.solution = self.solution.take().or(part.solution);
    }
}

/// What is known of a query whose solutions have been shown.
pub(crate) struct Glimpse {
    /// Its solution, if it has exactly one.
    pub only_solution: Option<Grid>,
    pub has_shown_all: bool,
}

impl Glimpse {
    pub(super) fn of(tally: SolutionTally, limit: u64) -> Self {
        Self { has_shown_all: tally.count < limit, only_solution: tally.only_solution() }
    }
}
