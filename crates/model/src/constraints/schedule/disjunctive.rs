//! Tasks that never run at the same time.

use super::timetable;
use crate::constraints::{Constraint, Parts, Shape};
use crate::network::Poster;
use crate::store::{CellView, Narrowed};
use crate::variables::{Ranges, Solution, Var};

/// No duration is negative, and a task that takes no time may be anywhere.
pub(crate) struct Disjunctive {
    /// Each one's start and duration.
    tasks: Vec<[Var; 2]>,
}

impl Disjunctive {
    pub fn new(starts: &[Var], durations: &[Var]) -> Self {
        Self { tasks: starts.iter().zip(durations).map(|(&start, &duration)| [start, duration]).collect() }
    }
}

impl Constraint for Disjunctive {
    fn holds(&self, solution: &Solution) -> bool {
        let mut tasks: Vec<[i64; 2]> = self.tasks.iter().map(|task| task.map(|var| solution[var])).collect();
        tasks.retain(|&[_, duration]| duration != 0);
        tasks.sort_unstable();
        tasks.iter().all(|&[_, duration]| duration > 0)
            && tasks.windows(2).all(|pair| pair[0][0] + pair[0][1] <= pair[1][0])
    }

    fn post(&self, poster: &mut Poster<'_>) -> Narrowed {
        let one = CellView::default().plus(1);
        let tasks =
            self.tasks.iter().map(|&[start, duration]| [poster.view(start), poster.view(duration), one]);
        timetable::post(poster, tasks.collect(), one)
    }

    fn parts(&self) -> Parts {
        Parts::of("disjunctive").vars(self.tasks.as_flattened())
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Comparisons
    }

    fn close_ranges(&self, ranges: &mut Ranges) {
        self.tasks.iter().for_each(|&[_, duration]| ranges.narrow(duration, Some(0), None));
    }
}
