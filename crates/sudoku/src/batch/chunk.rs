//! Answering one chunk of records, and wording the answers.

use std::sync::Arc;

use backtrail_engine::{Run, Stop};
use backtrail_io::text::InputError;
use backtrail_message::{Message, Remedy, message};
use smallvec::SmallVec;

use super::collection::claim;
use super::{Batch, BatchSummary};
use crate::read::{Chunk, InputOrigin, Puzzle};
use crate::shape::Unit;
use crate::solve::chunking::ChunkSize;
use crate::solve::solver::GridSolver;
use crate::{Answer, Grid, PuzzleClasses, Shape, Status};

/// A chunk, and the answers for its records that could be read; for only the first few if the run stopped.
pub(super) struct Answered {
    pub chunk: Chunk,
    pub answers: Vec<Answer>,
    stop: Option<Stop>,
}

/// The text and the totals for a chunk, or for the start of one if the run stopped.
#[derive(Default)]
pub(super) struct Written {
    pub text: Vec<u8>,
    pub origin: Option<Arc<InputOrigin>>,
    /// Whether its first record is the first of all, which a header goes with.
    pub is_first: bool,
    pub notices: Vec<InputError>,
    pub summary: BatchSummary,
    pub stop: Option<Stop>,
}

impl Batch {
    pub(super) fn answer(&self, mut chunk: Chunk, solver: &mut GridSolver, run: &Run) -> Answered {
        let (writer, has_flags) = (self.writer(), self.options.adds_rules());
        for record in &mut chunk.records {
            if let Ok(Puzzle { grid, .. }) = &record.puzzle
                && let Some(refusal) =
                    self.question.refusal(grid).or_else(|| writer.refusal(&chunk.origin, grid, has_flags))
            {
                record.puzzle = Err(refusal.into());
            }
        }
        let (answers, stop) = if run.is_observed() {
            self.answer_one_by_one(&chunk, solver, run)
        } else {
            let puzzles = chunk.records.iter().flat_map(|record| &record.puzzle).map(|puzzle| &puzzle.grid);
            // This list stays off the heap, since the feed cuts any chunk that is twice as long as was asked for.
            self.question.answer(solver, &SmallVec::<[&Grid; 2 * ChunkSize::MAX]>::from_iter(puzzles), run)
        };
        Answered { chunk, answers, stop }
    }

    /// Tells the observer which puzzle each search is for.
    fn answer_one_by_one(
        &self,
        chunk: &Chunk,
        solver: &mut GridSolver,
        run: &Run,
    ) -> (Vec<Answer>, Option<Stop>) {
        let mut answers = Vec::new();
        for record in &chunk.records {
            run.tell(|observer| observer.next_instance(&format!("{}:{}", chunk.origin.name, record.line)));
            let Ok(puzzle) = &record.puzzle else { continue };
            let (answer, stop) = self.question.answer(solver, &[&puzzle.grid], run);
            answers.extend(answer);
            if stop.is_some() {
                return (answers, stop);
            }
        }
        (answers, None)
    }

    /// Marks the repeats in a chunk. The chunks must come in their order.
    pub(super) fn classify_all(
        &self,
        Answered { chunk, answers, .. }: &mut Answered,
        seen: &mut PuzzleClasses,
    ) {
        for (record, answer) in chunk.records.iter().filter(|record| record.puzzle.is_ok()).zip(answers) {
            self.classify(answer, seen, &chunk.origin.name, record.line);
        }
    }

    /// Words the answers in the memory of `text`.
    pub(super) fn word(
        &self,
        Answered { chunk, answers, stop }: &mut Answered,
        mut text: Vec<u8>,
        run: &Run,
    ) -> Written {
        let Chunk { ref origin, ref records, is_first, progress, .. } = *chunk;
        text.clear();
        let mut written = Written { text, is_first, stop: *stop, ..Written::default() };
        let (writer, invalid, mut answers) =
            (self.writer(), Answer::bare(Status::Invalid), answers.iter_mut());
        for record in records {
            let (answer, remark) = match &record.puzzle {
                Err(message) => (&invalid, Some(message.clone())),
                Ok(puzzle) => {
                    let Some(answer) = answers.next() else { break };
                    let remark = if answer.status == Status::None {
                        explain_clash(&puzzle.grid)
                    } else if self.needs_claims() {
                        self.complete(
                            answer,
                            &puzzle.grid,
                            claim(self.question.task, record, puzzle),
                            record.line,
                            run.heuristics().seed,
                        )
                    } else {
                        None
                    };
                    (&*answer, remark)
                }
            };
            writer.write(origin, record, answer, &mut written.text);
            written.summary.add(answer);
            if let Some(remark) = remark {
                written.notices.push(InputError::new(&origin.name, record.line, remark));
            }
        }
        run.monitor().advance(progress);
        Written { origin: Some(Arc::clone(origin)), ..written }
    }
}

/// Names the clash among the givens, if there is one, and points at another box shape that would avoid it.
fn explain_clash(puzzle: &Grid) -> Option<Message> {
    let Some(clash) = puzzle.clash().filter(|_| !puzzle.is_variant()) else {
        return puzzle.broken_rule(puzzle).map(Message::from);
    };
    let (rows, columns) = puzzle.shape.boxes();
    let turned = Shape::with_boxes(columns, rows).ok().map(|shape| Grid { shape, ..puzzle.clone() });
    if matches!(clash.unit, Unit::Box(_)) && turned.is_some_and(|turned| turned.clash().is_none()) {
        let hint = format!("{clash}; if the boxes have {columns} rows and {rows} columns, say ");
        return Some(message![hint, Remedy::word("boxes", format!("{columns}x{rows}"))]);
    }
    Some(clash.to_string().into())
}
