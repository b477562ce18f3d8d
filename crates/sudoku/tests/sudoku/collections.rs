//! Equivalence, spare clues, candidates and scores, against plain enumeration.

use backtrail::problems::sudoku::{Answer, Batch, Grid, Shape, Status, Task};
use backtrail::{Input, Search};
use backtrail_testing::generated;

use crate::equivalence::least_image;
use crate::solving::brute_force;

fn answers(task: Task, puzzles: &[Grid]) -> Vec<Answer> {
    Batch::new(task).run(puzzles, &Search::new()).answer().unwrap()
}

/// Sparse and full, with clashes too.
fn assorted(count: usize) -> Vec<Grid> {
    let (mut rng, (puzzle, solution)) = (fastrand::Rng::with_seed(1), generated(Shape::CLASSIC, 1).remove(0));
    let mut random = |place: usize| {
        let (share, digits) = ([2, 5, 12, 50, 90][place % 5], [9, 9, 2][place % 3]);
        Grid::new(
            Shape::CLASSIC,
            &[(); 81].map(|()| if rng.u8(..100) < share { rng.u8(1..=digits) } else { 0 }),
        )
        .unwrap()
    };
    [puzzle, solution, Grid::empty(Shape::CLASSIC)].into_iter().chain((0..count).map(&mut random)).collect()
}

#[test]
fn the_canonical_form_is_the_least_of_all_images() {
    let grids = assorted(5);
    for (grid, answer) in grids.iter().zip(answers(Task::Canonical, &grids)) {
        assert_eq!(answer.puzzle().unwrap().cells(), least_image(grid), "{grid}");
    }
}

#[test]
fn shuffling_keeps_the_canonical_form_and_the_solution() {
    let grids = assorted(150);
    let shuffled = Batch::new(Task::Shuffle).copies(3).run(&grids, &Search::new().seed(5)).answer().unwrap();
    for (answer, canonical) in shuffled.iter().zip(answers(Task::Canonical, &grids)) {
        let copies: Vec<Grid> = answer.copies().iter().map(|(copy, _)| copy.clone()).collect();
        assert!(
            copies.len() == 3
                && answers(Task::Canonical, &copies).iter().all(|copy| copy.puzzle() == canonical.puzzle())
        );
    }
    let beside = [Some(grids[1].clone())];
    let copies = |seed| {
        Batch::new(Task::Shuffle)
            .copies(50)
            .run_beside(&grids[..1], &beside, &Search::new().seed(seed))
            .answer()
            .unwrap()
            .remove(0)
    };
    assert!(
        copies(0)
            .copies()
            .iter()
            .all(|(copy, solution)| *copy != grids[0] && solution.as_ref().unwrap().solves(copy))
    );
    assert!(copies(0) == copies(0) && copies(0) != copies(1));
}

#[test]
fn duplicates_and_known_puzzles_point_at_the_first_of_their_class() {
    let originals: Vec<Grid> = generated(Shape::CLASSIC, 300).into_iter().map(|(puzzle, _)| puzzle).collect();
    let copies: Vec<Grid> =
        answers(Task::Shuffle, &originals).iter().map(|answer| answer.copies()[0].0.clone()).collect();
    let lines: String = copies[..100].iter().map(|copy| format!("{copy}\n")).collect();
    let inputs = [Ok(Input::from_bytes("known", lines))];
    let (known, _) = Batch::new(Task::Dedupe).classes(inputs, &Search::new(), |_| ()).answer().unwrap();
    let marked = Batch::new(Task::Dedupe)
        .against(known)
        .run(&[originals, copies].concat(), &Search::new())
        .answer()
        .unwrap();
    for (place, answer) in (0..).zip(&marked) {
        let expected = match (place % 300 < 100, place < 300) {
            (true, _) => (Status::Known, Some(place % 300 + 1)),
            (false, true) => (Status::Kept, None),
            (false, false) => (Status::Duplicate, Some(place - 300)),
        };
        assert_eq!((answer.status, answer.same_as().map(|first| first.line)), expected);
    }
}

pub fn with_cell(grid: &Grid, cell: usize, digit: u8) -> Grid {
    let mut cells = grid.cells().to_vec();
    cells[cell] = digit;
    Grid::new(grid.shape(), &cells).unwrap()
}

#[test]
fn spare_clues_and_candidates_agree_with_brute_force() {
    for shape in [Shape::new(4).unwrap(), Shape::new(6).unwrap(), Shape::CLASSIC] {
        for (puzzle, solution) in generated(shape, 3) {
            let more = (0..shape.cells())
                .step_by(5)
                .fold(puzzle.clone(), |grid, cell| with_cell(&grid, cell, solution.cells()[cell]));
            let clues =
                |grid: &Grid| (0..shape.cells()).filter(|&cell| grid.cells()[cell] != 0).collect::<Vec<_>>();
            let spare = |grid: &Grid| {
                clues(grid)
                    .into_iter()
                    .filter(|&cell| brute_force(&with_cell(grid, cell, 0), 2).len() == 1)
                    .collect::<Vec<_>>()
            };
            let fewer = with_cell(&puzzle, clues(&puzzle)[0], 0);
            let checked = answers(Task::CheckMinimal, &[puzzle, more.clone(), fewer.clone()]);
            assert!(checked.iter().map(|answer| answer.status).eq([
                Status::Minimal,
                Status::Redundant,
                Status::Multiple
            ]));
            assert_eq!(checked[1].spare_clues(), spare(&more));

            let minimal = answers(Task::Minimise, std::slice::from_ref(&more))[0].puzzle().unwrap().clone();
            assert!(more.cells().iter().zip(minimal.cells()).all(|(had, has)| had == has || *has == 0));
            assert!(brute_force(&minimal, 2) == [solution.cells()] && spare(&minimal).is_empty());

            let all = brute_force(&fewer, usize::MAX);
            let expected: Vec<u32> = (0..shape.cells())
                .map(|cell| all.iter().fold(0, |digits, cells| digits | 1 << (cells[cell] - 1)))
                .collect();
            assert_eq!(answers(Task::Candidates, &[fewer])[0].candidates(), Some(&expected[..]));
        }
    }
}

#[test]
fn predictions_are_scored() {
    let grid = |text: &str| text.parse::<Grid>().unwrap();
    let (unique, ambiguous) = (grid("1... ..2. .3.. ...4"), grid("1... .... .... ...."));
    let cases = [
        (&unique, Some("1243 3421 4312 2134"), (Status::Correct, true, 16, 12)),
        (&unique, Some("1243 3421 4312 2.43"), (Status::Wrong, false, 13, 10)),
        (&unique, Some("2143 3412 4321 1234"), (Status::Wrong, true, 8, 6)),
        (&unique, None, (Status::Wrong, false, 0, 0)),
        (&ambiguous, Some("1432 3214 4321 2143"), (Status::Correct, true, 16, 15)),
    ];
    for (puzzle, prediction, expected) in cases {
        let outcome = Batch::new(Task::Score).run_beside(
            std::slice::from_ref(puzzle),
            &[prediction.map(grid)],
            &Search::new(),
        );
        let answer = outcome.answer().unwrap().remove(0);
        let score = answer.score().unwrap();
        assert_eq!(
            (answer.status, score.is_valid, score.cells.right, score.blanks.right),
            expected,
            "{prediction:?}"
        );
    }
}
