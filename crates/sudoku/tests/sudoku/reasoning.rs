//! Explanations and ratings, replayed on plain pencil marks.

use backtrail::Search;
use backtrail::problems::sudoku::{
    Answer, Batch, Difficulty, Grid, ReasoningStep, Shape, Status, Symbols, Task, Technique,
};
use backtrail_testing::generated;

/// For each technique, one of our own puzzles whose hardest step it is.
const NEEDING: [(&str, &str); 16] = [
    ("chain", ".2....4..5..68..3.9........39....8.5.....1..3.....97...4..179.....3...4.....6..2."),
    ("hidden-pair", "3.8.5....4...1.8...6..923.....6....2...9..137....7.....4.......13....2..5..4....9"),
    ("hidden-quad", "2..3..8.1865..1.......7......7.3....98...5..2..6.92......2..1.3.5......8.....69.."),
    ("hidden-single", ".....248...5..1...9..5.6...3.4.9.1....1.......8......7...2..71..42..95...7.6....."),
    ("hidden-triple", "5.......4..6...79.....6.1...9.1.26....7.4...12...75..8......3..6....4...7....1.52"),
    ("jellyfish", "..9.6....6.48.1..2..3.2.4..........8...7.2...29...6..3...4..39.8.......1.......5."),
    (
        "locked-candidates",
        "....2..47...7...........6...8.........127..9..2.9..5.8.....685.8..1..3..4...3..16",
    ),
    ("naked-pair", "..7.....9...17...4.5.......1.583..2..........62.5..7..2...5.6....8..4.5...4....3."),
    ("naked-quad", "1...5.294.84.7..6...........1........72..4...6..52.4..........9..63...8..93.48..7"),
    ("naked-single", "7............2..4.......7.95...8.4.3.....382.2..6..........4.6..8.3..297.6.9..3.."),
    ("naked-triple", "...8...1...3271....5........4....93.7...9.....31.......2.....4.4....65.2.9...7..8"),
    ("swordfish", ".2.........5.7...11....29....8.........1..5.3.4..8...6....5...7.9...7.2.41.2..3.."),
    ("trial-and-error", ".1...5.6...3.76.....79..8.......8..97.5..1....48...7..5.....2.....1....63..42...8"),
    ("x-wing", ".5.3...7..8..97..1..3.4.......6.....82..35...9..2..4..3........71.....95....12..."),
    ("xy-wing", ".3..62.4.1.8.....5...3.....2.4...75.......8...9..3..1.96........1..4.97.....2...."),
    ("xyz-wing", ".9.....41...24..67.5.6...2........8....7....98..563....84.7....3.......4..2.8..3."),
];

fn answers(task: Task, puzzles: &[Grid]) -> Vec<Answer> {
    Batch::new(task).run(puzzles, &Search::new()).answer().unwrap()
}

/// For each cell, the digits that it has left.
pub type Marks = Vec<Vec<u8>>;

pub fn fill_in(marks: &mut Marks, shape: Shape, cell: usize, digit: u8) {
    for peer in (0..marks.len()).filter(|&peer| crate::solving::sees(shape, cell, peer)) {
        marks[peer].retain(|&own| own != digit);
    }
    marks[cell] = vec![digit];
}

/// Whether the pattern's cells can be filled, different where they see each other, with `cell` holding `digit`.
fn allows(marks: &Marks, shape: Shape, pattern: &[usize], chosen: &mut Vec<(usize, u8)>) -> bool {
    let Some((&cell, rest)) = pattern.split_first() else { return true };
    marks[cell].iter().any(|&digit| {
        let clashes = |&(other, its): &(usize, u8)| {
            if other == cell {
                its != digit
            } else {
                its == digit && crate::solving::sees(shape, cell, other)
            }
        };
        if chosen.iter().any(clashes) {
            return false;
        }
        chosen.push((cell, digit));
        let is_allowed = allows(marks, shape, rest, chosen);
        chosen.pop();
        is_allowed
    })
}

/// Each step must change something, keep the solution, and together they must fill the grid.
pub fn assert_leads_to(puzzle: &Grid, steps: &[ReasoningStep], solution: &Grid) {
    let (shape, mut filled) = (puzzle.shape(), puzzle.cells().to_vec());
    let mut marks: Marks = vec![(1..=shape.size() as u8).collect(); shape.cells()];
    (0..filled.len())
        .filter(|&cell| filled[cell] != 0)
        .for_each(|cell| fill_in(&mut marks, shape, cell, filled[cell]));
    for step in steps {
        assert!(step.placement.is_some() || !step.eliminations.is_empty(), "{puzzle} {step:?}");
        if step.technique == Technique::Trial {
            let (refuted, depth) =
                crate::trials::replay(&step.sentence(shape, &Symbols::DIGITS), &marks, shape);
            assert_eq!(
                (&step.eliminations[..], step.name()),
                (&[refuted][..], &*format!("trial-{}", depth.min(3)))
            );
        }
        // These follow from the marks of the pattern's cells alone.
        let is_local = step.technique.name().starts_with("naked") || step.technique.name().starts_with("xy");
        for &(cell, digit) in &step.eliminations {
            assert!(marks[cell].contains(&digit) && solution.cells()[cell] != digit, "{puzzle} {step:?}");
            assert!(
                !is_local || !allows(&marks, shape, &step.cells, &mut vec![(cell, digit)]),
                "{puzzle} {step:?}"
            );
        }
        step.eliminations.iter().for_each(|&(cell, digit)| marks[cell].retain(|&own| own != digit));
        if let Some((cell, digit)) = step.placement {
            assert!(
                filled[cell] == 0 && (step.technique != Technique::NakedSingle || marks[cell] == [digit]),
                "{puzzle} {step:?}"
            );
            filled[cell] = digit;
            fill_in(&mut marks, shape, cell, digit);
        }
    }
    assert_eq!(filled, solution.cells(), "{puzzle}");
}

#[test]
fn each_technique_is_the_only_way_on_in_some_puzzle() {
    for technique in Technique::ALL {
        let puzzle: [Grid; 1] =
            [NEEDING.iter().find(|(name, _)| *name == technique.name()).unwrap().1.parse().unwrap()];
        let (explained, solved) = (answers(Task::Explain, &puzzle), answers(Task::Solve, &puzzle));
        assert_leads_to(&puzzle[0], explained[0].steps(), solved[0].solution.as_ref().unwrap());
        assert_eq!(explained[0].steps().iter().map(|step| step.technique).max(), Some(*technique));
        assert_eq!(answers(Task::RateByTechnique, &puzzle)[0].rating().unwrap().technique, Some(*technique));
    }
}

#[test]
fn a_rating_says_where_the_explanation_first_needs_its_hardest_step() {
    let shapes = [
        Shape::CLASSIC,
        Shape::CLASSIC.with_diagonals(true),
        Shape::new(4).unwrap(),
        Shape::new(6).unwrap(),
        Shape::new(8).unwrap(),
    ];
    for (shape, count) in shapes.into_iter().zip([400, 10, 20, 60, 20]) {
        let (puzzles, solutions): (Vec<Grid>, Vec<Grid>) = generated(shape, count).into_iter().unzip();
        let [explained, hinted, rated, graded] =
            [Task::Explain, Task::Hint, Task::RateByTechnique, Task::Rate]
                .map(|task| answers(task, &puzzles));
        for (place, puzzle) in puzzles.iter().enumerate() {
            let (steps, rating) = (explained[place].steps(), rated[place].rating().unwrap());
            assert_leads_to(puzzle, steps, &solutions[place]);
            assert_eq!(hinted[place].steps(), &steps[..1]);
            assert_eq!(rating.technique, steps.iter().map(|step| step.technique).max(), "{puzzle}");
            let from_there = steps.iter().skip_while(|step| Some(step.technique) != rating.technique);
            assert_eq!(
                from_there.filter(|step| step.placement.is_some()).count(),
                usize::from(rating.open_cells),
                "{puzzle}"
            );
            assert_eq!(
                graded[place].difficulty == Some(Difficulty::Guessing),
                rating.technique > Some(Technique::LockedCandidates)
            );
        }
    }
}

#[test]
fn equivalent_puzzles_have_the_same_rating() {
    let mut puzzles: Vec<Grid> =
        generated(Shape::CLASSIC, 200).into_iter().map(|(puzzle, _)| puzzle).collect();
    puzzles.extend(NEEDING.map(|(_, puzzle)| puzzle.parse().unwrap()));
    let shuffled = Batch::new(Task::Shuffle).copies(5).run(&puzzles, &Search::new()).answer().unwrap();
    for (answer, rated) in shuffled.iter().zip(answers(Task::RateByTechnique, &puzzles)) {
        let copies: Vec<Grid> = answer.copies().iter().map(|(copy, _)| copy.clone()).collect();
        assert!(
            copies.len() == 5
                && answers(Task::RateByTechnique, &copies).iter().all(|copy| copy.rating() == rated.rating())
        );
    }
}

#[test]
fn only_small_puzzles_with_one_solution_are_explained() {
    let puzzles = [
        Grid::empty(Shape::CLASSIC),
        Grid::empty(Shape::new(16).unwrap()),
        "11.. .... .... ....".parse().unwrap(),
    ];
    let explained = answers(Task::Explain, &puzzles);
    assert!(explained.iter().map(|answer| answer.status).eq([
        Status::Multiple,
        Status::Invalid,
        Status::None
    ]));
    assert!(explained.iter().all(|answer| answer.steps().is_empty()));
}
