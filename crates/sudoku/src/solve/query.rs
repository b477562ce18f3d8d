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

impl<'a> Query<'a> {
    pub(crate) fn each(grids: impl IntoIterator<Item = &'a Grid>) -> Vec<Self> {
        grids.into_iter().map(|grid| Self { grid, ban: None }).collect()
    }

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

    /// Adds the tally of another part of the same puzzle.
    pub(crate) fn absorb(&mut self, part: Self) {
        self.count += part.count;
        self.solution = self.solution.take().or(part.solution);
    }
}
