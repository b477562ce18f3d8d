//! Vicinities against brute force, and the other searches against the general engine.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use backtrail::problems::sudoku::{
    Aim, Batch, Difficulty, Find, Grid, Hunt, ReadOptions, Shape, Status, Task,
};
use backtrail::{Input, Search, Stop, Switch};
use backtrail_testing::{each_isa, generated};

use crate::collections::with_cell;
use crate::equivalence::least_image;
use crate::solving::{brute_force_count, sees};
use crate::trials::NEEDING;

const HARD: &str = ".1...5.6...3.76.....79..8.......8..97.5..1....48...7..5.....2.....1....63..42...8";

fn finds(hunt: &Hunt, search: &Search) -> Vec<Find> {
    finds_ending_in(&[None, Some(Stop::SolutionLimit)], hunt, search)
}

/// Each is checked for its one solution by the general engine, and no two may be equivalent.
fn finds_ending_in(ends: &[Option<Stop>], hunt: &Hunt, search: &Search) -> Vec<Find> {
    let mut finds = Vec::new();
    let outcome = hunt.run(search, |find| {
        finds.push(find.clone());
        ControlFlow::Continue(())
    });
    let outcome = outcome.unwrap();
    assert_eq!(*outcome.so_far(), finds.len() as u64);
    assert!(ends.contains(&outcome.stop()), "{:?}", outcome.stop());
    let puzzles = puzzles_of(&finds);
    for (find, answer) in
        finds.iter().zip(Batch::new(Task::Solve).run(&puzzles, &Search::new().kernels(false)).so_far())
    {
        assert_eq!(
            (answer.status, answer.solution.as_ref()),
            (Status::Unique, Some(&find.solution)),
            "{}",
            find.puzzle
        );
    }
    assert!(all_have(Task::Dedupe, &puzzles, Status::Kept));
    finds
}

fn puzzles_of(finds: &[Find]) -> Vec<Grid> {
    finds.iter().map(|find| find.puzzle.clone()).collect()
}

fn all_have(task: Task, puzzles: &[Grid], status: Status) -> bool {
    Batch::new(task)
        .run(puzzles, &Search::new())
        .answer()
        .unwrap()
        .iter()
        .all(|answer| answer.status == status)
}

/// Every grid that is `remove` clues and then `add` away, in any order.
fn reachable(puzzle: &Grid, remove: usize, add: usize) -> Vec<Grid> {
    let (shape, mut grids) = (puzzle.shape(), BTreeSet::from([puzzle.cells().to_vec()]));
    for step in 0..remove + add {
        for grid in std::mem::take(&mut grids) {
            for cell in (0..grid.len()).filter(|&cell| (grid[cell] != 0) == (step < remove)) {
                let fits =
                    |&digit: &u8| !(0..grid.len()).any(|peer| grid[peer] == digit && sees(shape, cell, peer));
                let digits =
                    if step < remove { vec![0] } else { (1..=shape.size() as u8).filter(fits).collect() };
                grids.extend(
                    digits.into_iter().map(|digit| [&grid[..cell], &[digit], &grid[cell + 1..]].concat()),
                );
            }
        }
    }
    grids.iter().map(|cells| Grid::new(shape, cells).unwrap()).collect()
}

#[test]
fn vicinities_agree_with_brute_force() {
    let small = [(1, 0), (0, 1), (1, 1), (2, 1), (3, 1), (1, 2), (2, 2), (3, 3)];
    for (size, moves) in [(4, &small[..]), (6, &small[..4])] {
        let (puzzle, solution) = generated(Shape::new(size).unwrap(), 1).remove(0);
        let blank = puzzle.cells().iter().position(|&digit| digit == 0).unwrap();
        let puzzle = with_cell(&puzzle, blank, solution.cells()[blank]);
        let mut total = 0;
        for &(remove, add) in moves {
            let mut unique = reachable(&puzzle, remove, add);
            unique.retain(|grid| brute_force_count(grid, 2) == 1);
            let is_minimal =
                |grid: &&Grid| reachable(grid, 1, 0).iter().all(|less| brute_force_count(less, 2) == 2);
            for minimal in [false, true] {
                let expected = unique.iter().filter(|grid| !minimal || is_minimal(grid));
                let found = finds(
                    &Hunt::vicinity(vec![puzzle.clone()], remove, add).minimal(minimal),
                    &Search::new(),
                );
                assert!(found.iter().all(|find| unique.contains(&find.puzzle)));
                let classes = BTreeSet::from_iter(found.iter().map(|find| least_image(&find.puzzle)));
                assert_eq!(classes, expected.map(least_image).collect(), "{puzzle} -{remove} +{add}");
                assert_eq!(classes.len(), found.len());
                total += found.len();
            }
        }
        assert!(total > 50, "only {total} puzzles were compared");
    }
}

#[test]
fn the_kernel_finds_the_neighbours_that_a_plain_loop_does() {
    let classes = |puzzles: &[Grid]| {
        let answers = Batch::new(Task::Canonical).run(puzzles, &Search::new()).answer().unwrap();
        BTreeSet::from_iter(answers.iter().map(|answer| answer.puzzle().unwrap().to_string()))
    };
    let puzzle: Grid = HARD.parse().unwrap();
    for (remove, add) in [(1, 1), (2, 1), (0, 2)] {
        let grids = reachable(&puzzle, remove, add);
        let answers = Batch::new(Task::Check).run(&grids, &Search::new()).answer().unwrap();
        let unique = grids.into_iter().zip(answers).filter(|(_, answer)| answer.status == Status::Unique);
        let found = puzzles_of(&finds(&Hunt::vicinity(vec![puzzle.clone()], remove, add), &Search::new()));
        assert!(!found.is_empty());
        assert_eq!(classes(&found), classes(&Vec::from_iter(unique.map(|(grid, _)| grid))));
    }
}

#[test]
fn a_seed_gives_the_same_finds_everywhere() {
    let puzzle: Grid = HARD.parse().unwrap();
    for hunt in [
        Hunt::vicinity(vec![puzzle.clone()], 1, 1),
        Hunt::pattern(puzzle.clone()),
        Hunt::improve(Aim::FewestClues, Shape::CLASSIC, Vec::new()).pool(32),
        Hunt::improve(Aim::Hardest, Shape::CLASSIC, vec![puzzle]).pool(8),
    ] {
        let expected = puzzles_of(&finds(&hunt, &Search::new().seed(3).threads(1).limit(12)));
        for search in each_isa() {
            assert_eq!(puzzles_of(&finds(&hunt, &search.seed(3).threads(3).limit(10))), expected[..10]);
        }
    }
}

#[test]
fn learning_does_not_change_what_a_seed_gives() {
    let hunt = Hunt::improve(Aim::FewestClues, Shape::new(6).unwrap(), Vec::new()).pool(32).max_clues(36);
    let [on, off] = [Switch::On, Switch::Off]
        .map(|switch| puzzles_of(&finds(&hunt, &Search::new().learn(switch).limit(2))));
    assert_eq!(on, off);
}

#[test]
fn a_pattern_is_filled_exactly() {
    let drawn: String = HARD.chars().map(|cell| if cell == '.' { ". " } else { "X " }).collect();
    let rows = Vec::from_iter((0..9).map(|row| &drawn[18 * row..][..18]));
    let text = format!("Game 12\r\n{}", rows.join("\r\n"));
    let pattern = Grid::read_pattern(Input::from_bytes("pattern", text), &ReadOptions::new()).unwrap();
    let hunt = Hunt::pattern(pattern).minimal(true).only(&[Difficulty::Guessing], &[]);
    let puzzles = puzzles_of(&finds(&hunt, &Search::new().limit(3)));
    for (puzzle, answer) in puzzles.iter().zip(Batch::new(Task::Rate).run(&puzzles, &Search::new()).so_far())
    {
        assert!(puzzle.cells().iter().map(|&digit| digit == 0).eq(HARD.chars().map(|cell| cell == '.')));
        assert_eq!(answer.difficulty, Some(Difficulty::Guessing));
    }
    assert!(puzzles.len() == 3 && all_have(Task::CheckMinimal, &puzzles, Status::Minimal));

    let labelled =
        (1..).zip(&rows).map(|(number, row)| format!("{number},{}\n", row.trim().replace(' ', ",")));
    for text in [
        format!(",A,B,C,D,E,F,G,H,I\n{}", String::from_iter(labelled)),
        drawn.replace(' ', "") + " # a box",
        format!("# 2024\n{}", rows.join("\n")),
        format!("# a box\n{}", rows.join("\n").replace('X', "#")),
    ] {
        let pattern = Grid::read_pattern(Input::from_bytes("pattern", text), &ReadOptions::new()).unwrap();
        assert!(pattern.cells().iter().map(|&digit| digit == 0).eq(HARD.chars().map(|cell| cell == '.')));
    }
    // Beside digits, an x is a blank.
    let puzzle =
        Grid::read_pattern(Input::from_bytes("pattern", HARD.replace('.', "x")), &ReadOptions::new());
    assert_eq!(puzzle.unwrap().to_string(), HARD);
    let mixed = Grid::read_pattern(Input::from_bytes("pattern", HARD.replace('1', "x")), &ReadOptions::new());
    assert!(mixed.unwrap_err().to_string().contains("clues or blanks"));
}

#[test]
fn searches_reach_what_chance_does_not() {
    let hunt = Hunt::improve(Aim::FewestClues, Shape::CLASSIC, Vec::new()).pool(64).max_clues(19);
    let few = puzzles_of(&finds(&hunt, &Search::new().limit(2)));
    assert!(few.len() == 2 && few.iter().all(|puzzle| puzzle.clues() <= 19));

    let hard = finds(
        &Hunt::improve(Aim::Hardest, Shape::CLASSIC, Vec::new()).pool(32).min_rating(17.0),
        &Search::new().limit(2),
    );
    let puzzles = puzzles_of(&hard);
    let rated = Batch::new(Task::RateByTechnique).run(&puzzles, &Search::new()).answer().unwrap();
    assert!(hard.iter().map(|find| find.rating).eq(rated.iter().map(|answer| answer.rating())));
    assert!(hard.len() == 2 && hard.iter().all(|find| find.rating.unwrap().name() == "trial-2"));
    assert!(all_have(Task::CheckMinimal, &[few, puzzles].concat(), Status::Minimal));
}

#[test]
fn a_deep_puzzle_gets_into_a_pool_that_is_full_of_more_open_ones() {
    let open = ".....9..76...2..4..3.............7.5....4....9..8.2.6.89...3....64.8..9.2.....5..";
    // The given puzzles come in 256 at a time.
    let mut given: Vec<Grid> = vec![open.parse().unwrap(); 256];
    given.push(NEEDING[2].1.parse().unwrap());
    let hunt = Hunt::improve(Aim::Hardest, Shape::CLASSIC, given).pool(1).min_rating(17.0);
    assert_eq!(finds(&hunt, &Search::new().limit(1))[0].rating.unwrap().name(), "trial-3");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn only_a_search_from_nothing_begins_again() {
    // A neighbour has at most two clues that its parent lacks.
    let is_near = |parent: &Grid, puzzle: &Grid| {
        parent.cells().iter().zip(puzzle.cells()).filter(|&(old, new)| *new != 0 && old != new).count() <= 2
    };
    let fresh_starts = |given: Vec<Grid>| {
        let hunt = Hunt::improve(Aim::Hardest, Shape::CLASSIC, given.clone()).pool(16).min_rating(1.0);
        let all = [given, puzzles_of(&finds(&hunt, &Search::new().limit(3000)))].concat();
        (1..all.len())
            .filter(|&place| !all[..place].iter().rev().any(|parent| is_near(parent, &all[place])))
            .count()
    };
    assert_eq!(fresh_starts(Vec::new()), 1);
    assert_eq!(fresh_starts(vec![HARD.parse().unwrap()]), 0);
}

#[test]
fn a_search_reports_no_given_puzzle_and_gives_up_when_there_is_nothing_new() {
    let search = |given| {
        let found = finds_ending_in(
            &[Some(Stop::GaveUp)],
            &Hunt::improve(Aim::FewestClues, Shape::new(4).unwrap(), given).pool(32).max_clues(4),
            &Search::new(),
        );
        puzzles_of(&found)
    };
    // There are 13 classes of 4x4 puzzles with four clues.
    let all = search(Vec::new());
    assert_eq!((all.len(), search(all[..5].to_vec()).len()), (13, 8));
    let barren = Hunt::pattern("11.. 11.. ..1. ....".parse().unwrap());
    assert!(finds_ending_in(&[Some(Stop::GaveUp)], &barren, &Search::new()).is_empty());
}

#[test]
fn requests_that_cannot_be_met_are_refused() {
    let refusal =
        |hunt: Hunt| hunt.run(&Search::new(), |_| ControlFlow::Continue(())).unwrap_err().to_string();
    let (grid, improve) =
        (|text: &str| text.parse::<Grid>().unwrap(), |aim| Hunt::improve(aim, Shape::CLASSIC, Vec::new()));
    for (hunt, words) in [
        (Hunt::vicinity(vec![grid(HARD)], 5, 1), "at most 4"),
        (Hunt::vicinity(vec![grid(HARD), Grid::empty(Shape::new(4).unwrap())], 1, 1), "differ in size"),
        (Hunt::vicinity(vec![Grid::empty(Shape::CLASSIC.with_diagonals(true))], 1, 1), "diagonals"),
        (Hunt::pattern(grid("1... .... .... ....")), "at least 4 clues"),
        (Hunt::pattern(grid("1111 1111 .... ....")), "rows 3 and 4"),
        (Hunt::vicinity(vec![Grid::empty(Shape::new(16).unwrap())], 1, 1).rated(true), "up to 9x9"),
        (improve(Aim::FewestClues).rated(true), "a vicinity or a pattern only"),
        (improve(Aim::FewestClues).max_clues(16), "fewer than 17"),
        (improve(Aim::FewestClues).min_rating(17.0), "`hardest`"),
        (improve(Aim::Hardest).pool(0), "from 1 to"),
        (Hunt::improve(Aim::Hardest, Shape::new(16).unwrap(), Vec::new()), "up to 9x9"),
    ] {
        let refusal = refusal(hunt);
        assert!(refusal.contains(words), "{refusal}");
    }
}
