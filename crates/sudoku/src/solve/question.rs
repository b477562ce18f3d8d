//! Carrying a task out on some puzzles.

use std::time::Duration;

use backtrail_engine::{Run, Stop, count_tree, root_of};

use super::answer::TaskFinding;
use super::candidates;
use super::query::Queries;
use super::solver::GridSolver;
use crate::equivalence::canonical::Canoniser;
use crate::equivalence::refinement::representative;
use crate::reasoning::trials::Trier;
use crate::{Answer, Difficulty, Grid, Propagation, Status, Sudoku, Task, reasoning};

/// A task, and how to go about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskSettings {
    pub task: Task,
    pub puzzle_timeout: Option<Duration>,
    pub propagation: Option<Propagation>,
    pub measures_effort: bool,
}

impl TaskSettings {
    /// Why a puzzle cannot be asked about, if it cannot.
    #[inline]
    pub(crate) fn refusal(&self, puzzle: &Grid) -> Option<&'static str> {
        let has_no_effort = self.measures_effort && puzzle.is_variant();
        self.task
            .refusal(puzzle)
            .or(has_no_effort.then_some("effort is not measured for variants; ask without it"))
    }

    /// The answers for `puzzles`; for only the first few of them if the run stops. None may have a refusal.
    pub(crate) fn answer(
        &self,
        solver: &mut GridSolver,
        puzzles: &[&Grid],
        run: &Run,
    ) -> (Vec<Answer>, Option<Stop>) {
        let searches =
            !matches!(self.task, Task::Canonical | Task::Dedupe | Task::MarkDuplicates | Task::Shuffle);
        if let Ok(answers) =
            self.answer_together(solver, puzzles, &run.within(self.puzzle_timeout.filter(|_| searches)))
        {
            return (answers, None);
        }
        let mut answers = Vec::new();
        for &puzzle in puzzles {
            // Puzzles share lanes, so only a second try, one at a time, can tell which of them was slow.
            let alone = if puzzles.len() == 1 {
                None
            } else {
                self.answer_together(solver, &[puzzle], &run.within(self.puzzle_timeout)).ok()
            };
            match (alone, run.check()) {
                (Some(answer), _) => answers.extend(answer),
                (None, Ok(())) => answers.push(Answer::bare(Status::Timeout)),
                (None, Err(stop)) => return (answers, Some(stop)),
            }
        }
        (answers, None)
    }

    fn answer_together(
        &self,
        solver: &mut GridSolver,
        puzzles: &[&Grid],
        run: &Run,
    ) -> Result<Vec<Answer>, Stop> {
        let mut answers = match self.task {
            // What stands beside a puzzle is dealt with later.
            Task::Verify => run.check().map(|()| vec![Answer::bare(Status::Invalid); puzzles.len()])?,
            Task::Shuffle => run.check().map(|()| vec![Answer::bare(Status::Done); puzzles.len()])?,
            Task::Canonical | Task::Dedupe | Task::MarkDuplicates => canonical_forms(puzzles, run)?,
            Task::Solve | Task::Score => {
                let tallies = solver.solve(puzzles, run)?;
                solver.answers(tallies, 2, true)
            }
            Task::SolveAny => tally(solver, puzzles, 1, true, run)?,
            Task::Count => tally(solver, puzzles, run.solution_limit().unwrap_or(u64::MAX), false, run)?,
            Task::Check => tally(solver, puzzles, 2, false, run)?,
            Task::Rate | Task::RateByTechnique | Task::Explain | Task::Hint => {
                self.reason(solver, puzzles, run)?
            }
            Task::Minimise | Task::CheckMinimal => self.weigh_clues(solver, puzzles, run)?,
            Task::Candidates => find_candidates(solver, puzzles, run)?,
        };
        for (answer, puzzle) in
            answers.iter_mut().zip(puzzles).filter(|_| self.measures_effort && self.task != Task::Verify)
        {
            let problem = Sudoku::new(puzzle, self.propagation.unwrap_or_default());
            let outcome = count_tree(&run.on_one_thread().with_solution_limit(Some(2)), root_of(problem));
            answer.effort = Some(outcome.stats.nodes);
            outcome.up_to_limit()?;
        }
        Ok(answers)
    }

    fn reason(&self, solver: &mut GridSolver, puzzles: &[&Grid], run: &Run) -> Result<Vec<Answer>, Stop> {
        let mut answers = tally(solver, puzzles, 2, true, run)?;
        let trier = &mut Trier::new(run);
        for (answer, puzzle) in answers.iter_mut().zip(puzzles) {
            let Some(solution) = answer.solution.take().filter(|_| answer.status == Status::Unique) else {
                continue;
            };
            let most_steps = if self.task == Task::Hint { 1 } else { usize::MAX };
            match self.task {
                Task::Rate => answer.difficulty = Some(Difficulty::of(puzzle)),
                Task::RateByTechnique => {
                    answer.set(TaskFinding::Rating(reasoning::rate(puzzle, &solution, trier)?))
                }
                _ => {
                    answer.set(TaskFinding::Steps(reasoning::explain(puzzle, &solution, most_steps, trier)?))
                }
            }
            run.check()?;
        }
        Ok(answers)
    }

    fn weigh_clues(
        &self,
        solver: &mut GridSolver,
        puzzles: &[&Grid],
        run: &Run,
    ) -> Result<Vec<Answer>, Stop> {
        let mut answers = tally(solver, puzzles, 2, false, run)?;
        let (unique, puzzles): (Vec<&mut Answer>, Vec<&Grid>) =
            answers.iter_mut().zip(puzzles).filter(|(answer, _)| answer.status == Status::Unique).unzip();
        if self.task == Task::Minimise {
            unique
                .into_iter()
                .zip(solver.minimise(&puzzles, run)?)
                .for_each(|(answer, minimal)| answer.set(TaskFinding::Puzzle(minimal)));
        } else {
            for (answer, spare) in unique.into_iter().zip(solver.spare_clues(&puzzles, run)?) {
                answer.status = if spare.is_empty() { Status::Minimal } else { Status::Redundant };
                answer.set(TaskFinding::SpareClues(spare));
            }
        }
        Ok(answers)
    }
}

fn tally(
    solver: &mut GridSolver,
    puzzles: &[&Grid],
    limit: u64,
    keeps_solutions: bool,
    run: &Run,
) -> Result<Vec<Answer>, Stop> {
    let tallies = solver.tally(Queries::GridRefs(puzzles), limit, run)?;
    Ok(solver.answers(tallies, limit, keeps_solutions))
}

fn canonical_forms(puzzles: &[&Grid], run: &Run) -> Result<Vec<Answer>, Stop> {
    let mut canoniser = Canoniser::default();
    let canonical = |puzzle: &&Grid| {
        let mut answer = Answer::bare(Status::Done);
        let form =
            if puzzle.is_classic() { canoniser.least_image(puzzle) } else { representative(puzzle, run)? };
        answer.set(TaskFinding::Puzzle(form));
        run.check().map(|()| answer)
    };
    puzzles.iter().map(canonical).collect()
}

fn find_candidates(solver: &mut GridSolver, puzzles: &[&Grid], run: &Run) -> Result<Vec<Answer>, Stop> {
    let mut answers = tally(solver, puzzles, 2, true, run)?;
    let mut seen: Vec<Vec<u32>> = puzzles.iter().map(|puzzle| vec![0; puzzle.cells.len()]).collect();
    let mut ambiguous = Vec::new();
    for ((answer, &puzzle), seen) in answers.iter_mut().zip(puzzles).zip(&mut seen) {
        if let Some(solution) = answer.solution.take() {
            candidates::note(seen, &solution);
        }
        if answer.status == Status::Multiple {
            ambiguous.push((puzzle, seen));
        }
    }
    solver.complete_candidates(&mut ambiguous, run)?;
    for (answer, seen) in answers.iter_mut().zip(seen).filter(|(answer, _)| answer.status != Status::None) {
        answer.set(TaskFinding::Candidates(seen));
    }
    Ok(answers)
}
