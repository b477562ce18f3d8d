//! The tasks that need more than the puzzle itself: what stands beside it, where it stands, or the puzzles before it.

use backtrail_engine::{Digest, Random};
use backtrail_message::{Message, Remedy, message};

use super::Batch;
use crate::equivalence::rearrangement::Rearrangement;
use crate::read::{Puzzle, PuzzleRecord};
use crate::solve::answer::TaskFinding;
use crate::{Answer, Grid, PuzzleClasses, Score, Shape, Status, Task};

/// The solution or prediction beside a puzzle, or why it cannot be read.
pub(super) type ClaimedSolution = Option<Result<Grid, Message>>;

impl Batch {
    /// Whether [`complete`](Self::complete) has anything to do.
    pub(super) fn needs_claims(&self) -> bool {
        matches!(self.question.task, Task::Verify | Task::Score | Task::Shuffle)
    }

    /// Finishes the answer for the puzzle on this `line`, and returns any remark on it.
    pub(super) fn complete(
        &self,
        answer: &mut Answer,
        puzzle: &Grid,
        claim: ClaimedSolution,
        line: u64,
        seed: u64,
    ) -> Option<Message> {
        match self.question.task {
            Task::Verify => verify(answer, puzzle, claim),
            Task::Score => {
                let prediction = claim.unwrap_or_else(|| Err("there is no prediction".into()));
                let prediction = prediction.as_ref().map_err(Message::clone);
                let score = Score::of(puzzle, &answer.solution.take()?, prediction);
                answer.status = if score.fault.is_none() { Status::Correct } else { Status::Wrong };
                answer.set(TaskFinding::Score(score));
                None
            }
            Task::Shuffle if answer.status == Status::Done => {
                // The same on any thread and in any shard, and yet unlike that of another file's puzzle on this line.
                let content =
                    Digest::default().with_all(puzzle.cells().iter().map(|&digit| digit.into())).finish();
                let random = Random::new(seed).fork(line).fork(content);
                let solution = claim
                    .as_ref()
                    .and_then(|claim| claim.as_ref().ok())
                    .filter(|grid| grid.shape == puzzle.shape);
                let copy = |number| {
                    let rearrangement = Rearrangement::random(puzzle.shape, random.fork(number));
                    (rearrangement.apply(puzzle), solution.map(|solution| rearrangement.apply(solution)))
                };
                answer.set(TaskFinding::Copies((0..self.copies.into()).map(copy).collect()));
                claim?.err().map(|fault| message!["the solution is left out: ", fault])
            }
            _ => None,
        }
    }

    /// Settles whether a puzzle is the first of its class. Its `answer` has its canonical form.
    pub(super) fn classify(&self, answer: &mut Answer, seen: &mut PuzzleClasses, input: &str, line: u64) {
        let Some(canonical) = answer.puzzle() else { return };
        let known = self
            .against
            .as_ref()
            .and_then(|against| against.find(canonical))
            .map(|place| (Status::Known, place));
        match known.or_else(|| Some((Status::Duplicate, seen.find_or_add(canonical, input, line)?))) {
            Some((status, place)) => {
                answer.status = status;
                answer.set(TaskFinding::SameAs(place));
            }
            None => answer.status = Status::Kept,
        }
    }
}

fn verify(answer: &mut Answer, puzzle: &Grid, claim: ClaimedSolution) -> Option<Message> {
    let fault = match claim {
        None => {
            let cause = "there is no solution beside the puzzle";
            return Some(message![cause, "; add one, or use ", Remedy::word("task", "Task::Solve")]);
        }
        Some(Err(message)) => Some(message),
        Some(Ok(solution)) => solution.fault_as_solution_of(puzzle).map(Message::from),
    };
    answer.status = if fault.is_some() { Status::Wrong } else { Status::Correct };
    fault.map(|fault| message!["the solution is wrong: ", fault])
}

/// What stands beside a puzzle. A prediction that has two grids in it must not get the benefit of the doubt.
pub(super) fn claim(task: Task, record: &PuzzleRecord, puzzle: &Puzzle) -> ClaimedSolution {
    if task == Task::Score && has_two_grids(record.solution_text()?, puzzle.grid.shape) {
        return Some(Err("it has more than one grid".into()));
    }
    record.claimed_solution(puzzle)
}

fn has_two_grids(text: &[u8], shape: Shape) -> bool {
    let cells = text.iter().filter(|byte| byte.is_ascii_digit() || **byte == b'.').count();
    let is_of_floats = || memchr::memmem::find_iter(text, b".0").count() == shape.cells();
    shape.size() <= 9 && cells >= 2 * shape.cells() && !is_of_floats()
}
