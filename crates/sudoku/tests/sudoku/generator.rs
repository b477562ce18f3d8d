//! The generator's puzzles, checked by brute force.

use std::ops::ControlFlow;

use backtrail::Search;
use backtrail::problems::sudoku::{Batch, Difficulty, Generator, Grid, Shape, Status, Symmetry, Task};
use backtrail_testing::each_isa;

use crate::solving::{brute_force_count, generate};

#[test]
fn puzzles_are_unique_and_minimal() {
    let shapes = [
        Shape::new(4).unwrap(),
        Shape::new(6).unwrap(),
        Shape::new(6).unwrap().with_diagonals(true),
        Shape::CLASSIC,
    ];
    for shape in shapes {
        for puzzle in generate(&Generator::new(shape), 4, &Search::new()) {
            assert_eq!(brute_force_count(&puzzle, 2), 1);
            for clue in (0..shape.cells()).filter(|&cell| puzzle.cells()[cell] != 0) {
                let mut cells = puzzle.cells().to_vec();
                cells[clue] = 0;
                assert_eq!(
                    brute_force_count(&Grid::new(shape, &cells).unwrap(), 2),
                    2,
                    "{puzzle} can spare cell {clue}"
                );
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_everywhere() {
    for generator in [
        Generator::new(Shape::CLASSIC),
        Generator::new(Shape::CLASSIC).clues(24..=24).symmetry(Symmetry::Diagonal),
    ] {
        let expected = generate(&generator, 12, &Search::new().seed(9).threads(1));
        for search in each_isa().chain([Search::new().threads(5), Search::new().kernels(false)]) {
            assert_eq!(generate(&generator, 10, &search.seed(9)), expected[..10]);
        }
        assert_ne!(generate(&generator, 1, &Search::new().seed(10))[0], expected[0]);
    }
}

#[test]
fn clues_follow_the_symmetry_and_the_count() {
    type Image = fn(usize, usize) -> (usize, usize);
    let images: [Image; 6] = [
        |r, c| (r, c),
        |r, c| (8 - r, 8 - c),
        |r, c| (c, 8 - r),
        |r, c| (r, 8 - c),
        |r, c| (8 - r, c),
        |r, c| (c, r),
    ];
    for (&symmetry, image) in Symmetry::ALL.iter().zip(images) {
        for puzzle in
            generate(&Generator::new(Shape::CLASSIC).symmetry(symmetry).clues(32..=32), 5, &Search::new())
        {
            assert_eq!((puzzle.clues(), brute_force_count(&puzzle, 2)), (32, 1));
            let is_clue = |(row, column): (usize, usize)| puzzle.cells()[9 * row + column] != 0;
            assert!((0..81).all(|cell| is_clue((cell / 9, cell % 9)) == is_clue(image(cell / 9, cell % 9))));
        }
    }
}

#[test]
fn puzzles_have_the_difficulty_asked_for() {
    for size in [9, 12] {
        for &difficulty in Difficulty::ALL {
            let puzzles = generate(
                &Generator::new(Shape::new(size).unwrap()).difficulty(&[difficulty]),
                2,
                &Search::new(),
            );
            for answer in Batch::new(Task::Rate).run(&puzzles, &Search::new()).answer().unwrap() {
                assert_eq!((answer.status, answer.difficulty), (Status::Unique, Some(difficulty)));
            }
        }
    }
}

#[test]
fn requests_that_cannot_be_met_end() {
    let refusal = |generator: Generator| {
        generator.generate(1, &Search::new(), |_, _| ControlFlow::Continue(())).unwrap_err().to_string()
    };
    assert!(refusal(Generator::new(Shape::CLASSIC).clues(16..=16)).contains("17 to 81"));
    assert!(refusal(Generator::new(Shape::CLASSIC).clues(82..=82)).contains("17 to 81"));
    assert!(
        refusal(Generator::new(Shape::CLASSIC).clues(30..=30).symmetry(Symmetry::Rotate90))
            .contains("symmetry")
    );
    assert!(refusal(Generator::new(Shape::new(25).unwrap())).contains(".clues("));
    assert!(
        refusal(Generator::new(Shape::new(4).unwrap()).clues(15..=15).difficulty(&[Difficulty::Guessing]))
            .contains("gave up")
    );
}
