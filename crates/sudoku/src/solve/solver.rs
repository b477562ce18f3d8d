//! Answering questions about puzzles: on the kernel for classic grids, and on the general engine for the rest.

use std::cell::Cell;
use std::ops::ControlFlow;

use backtrail_engine::bits::{BitSet, Values};
use backtrail_engine::{
    AnyInstance, Goal, Instance, Run, Stop, Switch, count_tree, evaluate, find, list, root_of, try_to_find,
};

use super::kernel::ClassicKernel;
use super::query::{Glimpse, Queries, Query, SolutionTally};
use crate::geometry::Geometry;
use crate::variant::{VariantRules, model};
use crate::{Answer, Grid, Propagation, Sudoku};

/// Up to this size, the solution that is reported out of several is the lexicographically least.
const MAX_LEAST_SIZE: usize = 9;
/// The nodes that a puzzle gets on one thread, with restarts, before all its threads share one search.
const RESTART_NODES: u64 = 2_000_000;
/// The nodes that a variant gets before the search learns.
const PLAIN_VARIANT_NODES: u64 = 5000;

thread_local! {
    /// Clearing a new kernel's megabyte takes several times as long as an easy puzzle, so each thread keeps its last.
    static SPARE_KERNEL: Cell<Option<ClassicKernel>> = const { Cell::new(None) };
}

/// One thread's solver.
pub(crate) struct GridSolver {
    kernel: Option<ClassicKernel>,
    /// A level that the user chose, which also means no restarts.
    propagation: Option<Propagation>,
    /// Answers that have been written, whose memory the next ones take.
    pub spent_answers: Vec<Answer>,
    /// An empty list, whose memory the next tallies take.
    spent_tallies: Vec<SolutionTally>,
}

impl Drop for GridSolver {
    fn drop(&mut self) {
        if let Some(kernel) = self.kernel.take() {
            // This fails only while the thread is ending.
            _ = SPARE_KERNEL.try_with(|spare| spare.set(Some(kernel)));
        }
    }
}

impl GridSolver {
    pub(crate) fn new(propagation: Option<Propagation>) -> Self {
        Self { kernel: None, propagation, spent_answers: Vec::new(), spent_tallies: Vec::new() }
    }

    /// The answers for `tallies` that were counted up to `limit`.
    pub(super) fn answers(
        &mut self,
        mut tallies: Vec<SolutionTally>,
        limit: u64,
        keeps_solutions: bool,
    ) -> Vec<Answer> {
        let mut answers = std::mem::take(&mut self.spent_answers);
        answers.clear();
        answers.extend(tallies.iter().map(|tally| Answer::of(tally.count, limit)));
        if keeps_solutions {
            // A swap goes from list to list. A move would go through the stack, and take several times as long.
            for (answer, tally) in answers.iter_mut().zip(&mut tallies) {
                std::mem::swap(&mut answer.solution, &mut tally.solution);
            }
        }
        tallies.clear();
        self.spent_tallies = tallies;
        answers
    }

    /// Counts each query's solutions up to `limit`. Up to a limit of 2 it also keeps one.
    pub(crate) fn tally(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
    ) -> Result<Vec<SolutionTally>, Stop> {
        if self.uses_kernel(queries, limit, run) {
            let mut tallies = std::mem::take(&mut self.spent_tallies);
            return self.kernel().tally(queries, limit, run, &mut tallies).map(|()| tallies);
        }
        queries.iter().map(|query| self.tally_on_engine(&query.to_grid(), limit, run)).collect()
    }

    /// Looks for up to `limit` solutions of each query, at least 2, and shows some or all of them with the query's index.
    pub(crate) fn show_solutions(
        &mut self,
        queries: Queries<'_>,
        limit: u64,
        run: &Run,
        show: &mut dyn FnMut(usize, &[u8]),
    ) -> Result<Vec<Glimpse>, Stop> {
        if !self.uses_kernel(queries, limit, run) {
            let tallies = self.tally(queries, 2, run)?;
            for (index, tally) in tallies.iter().enumerate() {
                tally.solution.iter().for_each(|solution| show(index, &solution.cells));
            }
            return Ok(tallies.into_iter().map(|tally| Glimpse::of(tally, 2)).collect());
        }
        let mut tallies = std::mem::take(&mut self.spent_tallies);
        let traps = self.kernel().tally_and_show(queries, limit, run, &mut tallies, show)?;
        let mut glimpses = Vec::from_iter(tallies.drain(..).map(|tally| Glimpse::of(tally, limit)));
        traps.into_iter().for_each(|trap| glimpses[trap].has_shown_all = false);
        self.spent_tallies = tallies;
        Ok(glimpses)
    }

    /// For some of the queries, the index and a grid with the same solutions but fewer candidates.
    pub(crate) fn narrow(&mut self, queries: Queries<'_>, run: &Run) -> Result<Vec<(usize, Grid)>, Stop> {
        if self.uses_kernel(queries, 2, run) { self.kernel().narrow(queries, run) } else { Ok(Vec::new()) }
    }

    fn kernel(&mut self) -> &mut ClassicKernel {
        self.kernel.get_or_insert_with(|| SPARE_KERNEL.take().unwrap_or_else(ClassicKernel::new))
    }

    fn uses_kernel(&self, queries: Queries<'_>, limit: u64, run: &Run) -> bool {
        run.uses_kernels()
            && (limit > 2 || run.learning() != Switch::On)
            && run.heuristics().restarts.is_none()
            && self.propagation.is_none()
            && queries.iter().all(|query| query.grid.is_classic())
    }

    /// Whether each query has a solution; `None` where the general engine ran out of the run's quota.
    pub(crate) fn has_solutions(
        &mut self,
        queries: Queries<'_>,
        run: &Run,
    ) -> Result<Vec<Option<bool>>, Stop> {
        if self.uses_kernel(queries, 1, run) {
            return Ok(self.tally(queries, 1, run)?.iter().map(|tally| Some(tally.count > 0)).collect());
        }
        let decide = |query: Query<'_>| {
            let outcome =
                Sudoku::new(&query.to_grid(), Propagation::LockedCandidates).find_solution(run, Goal::First);
            run.check().map(|()| outcome.answer().ok().map(|solution| solution.is_some()))
        };
        queries.iter().map(decide).collect()
    }

    fn tally_on_engine(&self, puzzle: &Grid, limit: u64, run: &Run) -> Result<SolutionTally, Stop> {
        if let Some(variant) = &puzzle.variant {
            return tally_variant(puzzle, variant, limit, run);
        }
        let problem = Sudoku::new(puzzle, self.propagation.unwrap_or_default());
        if limit > 2 {
            let count = count_tree(&run.with_solution_limit(Some(limit)), root_of(problem)).up_to_limit()?;
            return Ok(SolutionTally { count: count.saturating_u64(), ..SolutionTally::NONE });
        }
        let is_plain = run.learning() != Switch::On && run.heuristics().restarts.is_none();
        if puzzle.shape.size() <= MAX_LEAST_SIZE && is_plain {
            let mut solution = None;
            let outcome = list(&run.with_solution_limit(Some(limit)), root_of(problem), &mut |found| {
                solution.get_or_insert(found);
                ControlFlow::Continue(())
            });
            return Ok(SolutionTally {
                count: outcome.up_to_limit()?.saturating_u64(),
                solution,
                ..SolutionTally::NONE
            });
        }
        let Some(solution) =
            self.find_one(&problem, if limit == 1 { Goal::Any } else { Goal::First }, run)?
        else {
            return Ok(SolutionTally::NONE);
        };
        let has_other =
            limit > 1 && self.find_one(&problem.other_than(solution.clone()), Goal::Any, run)?.is_some();
        Ok(SolutionTally { count: 1 + u64::from(has_other), solution: Some(solution), ..SolutionTally::NONE })
    }

    /// On a large grid one bad early guess can cost hours, which learning cures. Without it restarts help; but they
    /// slow down a proof that there is no solution, and use one thread. So they get a fixed number of nodes.
    fn find_one(&self, problem: &Sudoku, goal: Goal, run: &Run) -> Result<Option<Grid>, Stop> {
        if run.may_learn(self.propagation.is_some()) {
            return problem.find_solution(run, goal).answer();
        }
        if self.propagation.is_none() && run.heuristics().are_default() {
            let attempt = try_to_find(run, root_of(problem.clone()), goal, RESTART_NODES);
            if attempt.is_complete() {
                return Ok(attempt.found);
            }
        }
        find(run, root_of(problem.clone()), goal).answer()
    }

    /// Proves which puzzles are unique, and reports the least solution of each small one that is not.
    pub(crate) fn solve(&mut self, puzzles: &[&Grid], run: &Run) -> Result<Vec<SolutionTally>, Stop> {
        let mut tallies = self.tally(Queries::GridRefs(puzzles), 2, run)?;
        let ambiguous = puzzles
            .iter()
            .zip(&mut tallies)
            .filter(|(puzzle, tally)| tally.count > 1 && puzzle.shape.size() <= MAX_LEAST_SIZE);
        let mut descents: Vec<LeastDescent<'_>> = ambiguous
            .filter_map(|(&puzzle, tally)| {
                Some(LeastDescent {
                    fixed: puzzle.clone(),
                    best: tally.solution.as_mut()?,
                    cell: 0,
                    tried: 0,
                })
            })
            .collect();
        loop {
            let mut trials = Vec::new();
            descents.retain_mut(|descent| descent.next_trial().map(|trial| trials.push(trial)).is_some());
            if trials.is_empty() {
                return Ok(tallies);
            }
            for (descent, tally) in descents.iter_mut().zip(self.tally(Queries::Grids(&trials), 1, run)?) {
                if let Some(smaller) = tally.solution {
                    *descent.best = smaller;
                }
            }
        }
    }
}

/// Plain search is quickest on most, but can take hours to see that regions do not fit together.
fn tally_variant(
    puzzle: &Grid,
    variant: &VariantRules,
    limit: u64,
    run: &Run,
) -> Result<SolutionTally, Stop> {
    let model = model::compile(puzzle, variant, None);
    if !run.may_learn(false) {
        return tally_plainly(&model, limit, run);
    }
    match tally_plainly(&model, limit.min(2), &run.with_quota(PLAIN_VARIANT_NODES)) {
        Ok(tally) if tally.count == 2 && limit > 2 => return tally_plainly(&model, limit, run),
        Err(Stop::NodeLimit) => run.check()?,
        tally => return tally,
    }
    let Some(solution) = model.find_solution(run, Goal::First).answer()? else {
        return Ok(SolutionTally::NONE);
    };
    let has_other = limit > 1
        && model::compile(puzzle, variant, Some(&solution)).find_solution(run, Goal::Any).answer()?.is_some();
    if has_other && limit > 2 {
        return tally_plainly(&model, limit, run);
    }
    Ok(SolutionTally { count: 1 + u64::from(has_other), solution: Some(solution), ..SolutionTally::NONE })
}

fn tally_plainly(model: &AnyInstance<Grid>, limit: u64, run: &Run) -> Result<SolutionTally, Stop> {
    let run = run.with_solution_limit(Some(limit));
    let mut solution = None;
    let outcome = if limit > 2 {
        evaluate(&run, model.divide_count(&run, None)?)
    } else {
        // On one thread, the solution that is kept does not depend on chance.
        model.list_solutions(&run.on_one_thread(), &mut |found| {
            solution.get_or_insert(found);
            ControlFlow::Continue(())
        })
    };
    Ok(SolutionTally { count: outcome.up_to_limit()?.saturating_u64(), solution, ..SolutionTally::NONE })
}

impl Grid {
    /// The puzzle as something to search: a [`Sudoku`] with this much `propagation`, or if it is a variant, a constraint
    /// model.
    pub fn to_instance(&self, propagation: Propagation) -> AnyInstance<Self> {
        match &self.variant {
            Some(variant) => model::compile(self, variant, None),
            None => AnyInstance::mapping(Sudoku::new(self, propagation), |solution| solution),
        }
    }

    /// The digits, as bits from 0, that a glance at the cell and its peers does not rule out.
    pub(crate) fn plausible(&self, cell: usize) -> u32 {
        let by_peers =
            if self.has_boxes() { Geometry::of(self.shape).free_digits(&self.cells, cell) } else { u32::MAX };
        self.allowed(cell) & by_peers
    }
}

/// The walk from any solution to the least: cell by cell, ask whether a smaller digit than the best
/// solution's can be completed. Each question is an ordinary search, free to guess wherever it likes.
struct LeastDescent<'a> {
    /// The puzzle, with the cells before `cell` filled as in the least solution.
    fixed: Grid,
    best: &'a mut Grid,
    cell: usize,
    /// The digits of `cell`, as bits from 0, that have been tried.
    tried: u32,
}

impl LeastDescent<'_> {
    fn next_trial(&mut self) -> Option<Grid> {
        while let Some(&best) = self.best.cells.get(self.cell) {
            let smaller = u32::below(usize::from(best) - 1) & self.fixed.allowed(self.cell) & !self.tried;
            if smaller != 0
                && let Some(digit) = (smaller & self.fixed.plausible(self.cell)).pop_first()
            {
                self.tried |= 1 << digit;
                return Some(self.fixed.with(self.cell, digit));
            }
            self.fixed.cells[self.cell] = best;
            (self.cell, self.tried) = (self.cell + 1, 0);
        }
        None
    }
}
