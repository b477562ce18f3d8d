//! Running a search, and letting through only the first puzzle of each class.

use backtrail_engine::{Outcome, Run, Stop};

use super::crew::Sink;
use super::{Hunt, Quest, pattern};
use crate::equivalence::refinement::representative;
use crate::{Grid, PuzzleClasses};

/// A pattern is given up when the tries since its last new puzzle add up to this much.
const PATIENCE: u64 = 20_000;
/// A try that repeats a puzzle counts for so many, since it suggests that there are no more.
const COST_OF_A_REPEAT: u64 = 20;

impl Hunt {
    /// Goes on from a `state` at which the `earlier` puzzles had been reported, and gives the `outlet` the new ones. The
    /// state is the patience that has been spent, and then that of the search.
    pub(super) fn drive(
        &self,
        state: &[u64],
        earlier: Vec<Grid>,
        run: &Run,
        outlet: &mut Sink<'_>,
    ) -> Outcome<u64> {
        let (limit, mut count) = (run.solution_limit().unwrap_or(u64::MAX), earlier.len() as u64);
        let known = if let Quest::Improvement(_) = self.quest { &self.given[..] } else { &[] };
        let mut classes = match classes_of(earlier.iter().chain(known), run) {
            Ok(_) if count >= limit => return run.finish(count, Some(Stop::SolutionLimit)),
            Ok(classes) => classes,
            Err(stop) => return run.finish(count, Some(stop)),
        };
        // A vicinity knows how much work it has. The others can only count their puzzles.
        let counts_progress = !matches!(self.quest, Quest::Vicinity(_)) && limit < u64::MAX;
        if counts_progress {
            run.monitor().plan(limit);
            run.monitor().advance(count);
        }

        let (mut spent, state) = state.split_first().map_or((0, &[][..]), |(&spent, state)| (spent, state));
        let sink: &mut Sink<'_> = &mut |mut finds, state| {
            spent += if finds.is_empty() { 1 } else { COST_OF_A_REPEAT };
            finds.retain(|find| classes.find_or_add(find.class(), "", 0).is_none());
            finds.truncate(usize::try_from(limit - count).unwrap_or(usize::MAX));
            if !finds.is_empty() {
                (spent, count) = (0, count + finds.len() as u64);
                run.monitor().advance(if counts_progress { finds.len() as u64 } else { 0 });
            } else if spent >= PATIENCE && matches!(self.quest, Quest::Pattern) {
                return Err(Stop::GaveUp);
            }
            outlet(finds, &|| [vec![spent], state()].concat())?;
            if count == limit { Err(Stop::SolutionLimit) } else { Ok(()) }
        };
        let each = &run.with_solution_limit(None);
        let end = match &self.quest {
            Quest::Vicinity(vicinity) => vicinity.run(&self.given, &self.sieve, state, each, sink),
            Quest::Pattern => pattern::run(&self.given[0], &self.sieve, state, each, sink),
            Quest::Improvement(improvement) => improvement.run(self.shape, &self.given, state, each, sink),
        };
        run.finish(count, end.err())
    }
}

fn classes_of<'a>(puzzles: impl Iterator<Item = &'a Grid>, run: &Run) -> Result<PuzzleClasses, Stop> {
    let mut classes = PuzzleClasses::default();
    for puzzle in puzzles {
        run.check()?;
        classes.find_or_add(&representative(puzzle, run)?, "", 0);
    }
    Ok(classes)
}
