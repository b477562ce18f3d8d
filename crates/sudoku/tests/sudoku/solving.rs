//! Sudoku: the kernel against the general engine, and both against brute force and published answers.

use std::time::Duration;

use backtrail::problems::sudoku::{
    Answer, Batch, Difficulty, Generator, Grid, Propagation, Shape, Status, Sudoku, Task,
};
use backtrail::{Input, Search, Stop};
use backtrail_testing::{assert_solutions, assert_undo_restores, each_isa};

/// Whether two cells must differ.
pub fn sees(shape: Shape, a: usize, b: usize) -> bool {
    let (size, (rows, columns)) = (shape.size(), shape.boxes());
    let ((ra, ca), (rb, cb)) = ((a / size, a % size), (b / size, b % size));
    let on_a_diagonal = ra == ca && rb == cb || ra + ca == size - 1 && rb + cb == size - 1;
    a != b
        && (ra == rb
            || ca == cb
            || (ra / rows, ca / columns) == (rb / rows, cb / columns)
            || shape.has_diagonals() && on_a_diagonal)
}

/// Which empty cell the brute force fills next.
#[derive(Clone, Copy)]
enum Next {
    /// This gives the solutions in lexicographic order, but is slow on a puzzle with few clues.
    First,
    FewestDigits,
}

fn fill(peers: &[Vec<usize>], next: Next, cells: &mut [u8], limit: usize, solutions: &mut Vec<Vec<u8>>) {
    let seen_by = |cell: usize| peers[cell].iter().fold(1_u32, |seen, &peer| seen | 1 << cells[peer]);
    let mut empty = (0..cells.len()).filter(|&cell| cells[cell] == 0);
    let cell = match next {
        Next::First => empty.next(),
        Next::FewestDigits => empty.max_by_key(|&cell| seen_by(cell).count_ones()),
    };
    let Some(cell) = cell else { return solutions.push(cells.to_vec()) };
    let seen = seen_by(cell);
    for digit in 1..=cells.len().isqrt() as u8 {
        if solutions.len() < limit && seen >> digit & 1 == 0 {
            cells[cell] = digit;
            fill(peers, next, cells, limit, solutions);
            cells[cell] = 0;
        }
    }
}

fn solutions_by(next: Next, puzzle: &Grid, limit: usize) -> Vec<Vec<u8>> {
    let (shape, mut cells, mut solutions) = (puzzle.shape(), puzzle.cells().to_vec(), Vec::new());
    let peers: Vec<Vec<usize>> =
        (0..cells.len()).map(|a| (0..cells.len()).filter(|&b| sees(shape, a, b)).collect()).collect();
    if (0..cells.len())
        .all(|cell| cells[cell] == 0 || peers[cell].iter().all(|&peer| cells[peer] != cells[cell]))
    {
        fill(&peers, next, &mut cells, limit, &mut solutions);
    }
    solutions
}

/// The number of solutions, up to `limit`.
pub fn brute_force_count(puzzle: &Grid, limit: usize) -> usize {
    solutions_by(Next::FewestDigits, puzzle, limit).len()
}

/// The solutions in lexicographic order, up to `limit`.
pub fn brute_force(puzzle: &Grid, limit: usize) -> Vec<Vec<u8>> {
    let mut solutions = solutions_by(Next::FewestDigits, puzzle, limit);
    if solutions.len() == limit {
        // There may be more, and these need not be the least.
        return solutions_by(Next::First, puzzle, limit);
    }
    solutions.sort();
    solutions
}

pub fn generate(generator: &Generator, count: u64, search: &Search) -> Vec<Grid> {
    let mut puzzles = Vec::new();
    let outcome = generator.generate(count, search, |puzzle, solution| {
        assert!(solution.solves(puzzle));
        puzzles.push(puzzle.clone());
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap().answer(), Ok(count));
    puzzles
}

/// Full grids with about `keep` of their cells left, a third of them with one cell changed.
pub fn random_puzzles(shape: Shape, keep: f32, count: u64, seed: u64) -> Vec<Grid> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut thin_out = |full: Grid| {
        let mut cells: Vec<u8> =
            full.cells().iter().map(|&digit| if rng.f32() < keep { digit } else { 0 }).collect();
        if rng.u8(..3) == 0 {
            cells[rng.usize(..shape.cells())] = rng.u8(1..=shape.size() as u8);
        }
        Grid::new(shape, &cells).unwrap()
    };
    generate(&Generator::new(shape).clues(shape.cells()..=shape.cells()), count, &Search::new().seed(seed))
        .into_iter()
        .map(&mut thin_out)
        .collect()
}

fn answers(task: Task, puzzles: &[Grid], search: &Search) -> Vec<Answer> {
    Batch::new(task).run(puzzles, search).answer().unwrap()
}

/// The most solutions of one puzzle that are compared.
const LIMIT: usize = 40;

fn brute_force_each(puzzles: &[Grid]) -> Vec<Vec<Vec<u8>>> {
    puzzles.iter().map(|puzzle| brute_force(puzzle, LIMIT)).collect()
}

fn assert_answers(puzzles: &[Grid], expected: &[Vec<Vec<u8>>], searches: impl Iterator<Item = Search>) {
    for search in searches {
        let [solved, any, checked, counted] = [Task::Solve, Task::SolveAny, Task::Check, Task::Count]
            .map(|task| answers(task, puzzles, &search.clone().limit(LIMIT as u64)));
        assert_eq!(solved.len(), puzzles.len());
        for (index, (puzzle, solutions)) in puzzles.iter().zip(expected).enumerate() {
            let status = [Status::None, Status::Unique, Status::Multiple][solutions.len().min(2)];
            assert_eq!((solved[index].status, checked[index].status), (status, status), "{puzzle}");
            assert_eq!(
                solved[index].solution.as_ref().map(Grid::cells),
                solutions.first().map(Vec::as_slice),
                "{puzzle}"
            );
            assert_eq!(
                any[index].solution.as_ref().map(|grid| grid.solves(puzzle)),
                solutions.first().map(|_| true),
                "{puzzle}"
            );
            assert_eq!(
                (counted[index].count, counted[index].is_lower_bound),
                (solutions.len() as u64, solutions.len() == LIMIT)
            );
        }
    }
}

fn every_engine() -> impl Iterator<Item = Search> {
    each_isa().chain([Search::new().threads(1), Search::new().threads(5), Search::new().kernels(false)])
}

#[test]
fn every_instruction_set_and_the_engine_match_brute_force() {
    let mut puzzles = random_puzzles(Shape::CLASSIC, 0.45, 301, 1);
    puzzles.extend(generate(&Generator::new(Shape::CLASSIC), 20, &Search::new()));
    let expected = brute_force_each(&puzzles);
    for kind in 0..3 {
        assert!(expected.iter().any(|solutions| solutions.len().min(2) == kind));
    }
    for length in [0, 1, 17, puzzles.len()] {
        assert_answers(&puzzles[..length], &expected[..length], every_engine());
    }
}

#[test]
fn the_kernel_matches_the_engine_on_sparse_puzzles() {
    let puzzles = random_puzzles(Shape::CLASSIC, 0.24, 200, 2);
    for task in [Task::Solve, Task::Count] {
        let expected = answers(task, &puzzles, &Search::new().kernels(false).limit(200));
        each_isa().for_each(|search| assert!(answers(task, &puzzles, &search.limit(200)) == expected));
    }
}

#[test]
fn the_kernel_sees_two_equal_givens_in_any_row_column_or_box() {
    let pairs = (0..81).flat_map(|a| (0..a).map(move |b| (a, b)));
    let (puzzles, expected): (Vec<Grid>, Vec<Status>) = pairs
        .map(|(a, b)| {
            let mut cells = [0; 81];
            (cells[a], cells[b]) = ((a % 9 + 1) as u8, (a % 9 + 1) as u8);
            let status = if sees(Shape::CLASSIC, a, b) { Status::None } else { Status::Multiple };
            (Grid::new(Shape::CLASSIC, &cells).unwrap(), status)
        })
        .unzip();
    for search in each_isa() {
        let answers = answers(Task::Check, &puzzles, &search);
        assert!(answers.iter().map(|answer| answer.status).eq(expected.iter().copied()));
    }
}

/// A puzzle with 17 clues and one solution, less the clues in some cells.
fn sparse_grid(dropped: &[usize]) -> Grid {
    let text = "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9";
    let mut cells = text.parse::<Grid>().unwrap().cells().to_vec();
    dropped.iter().for_each(|&cell| cells[cell] = 0);
    Grid::new(Shape::CLASSIC, &cells).unwrap()
}

fn count(puzzle: &Grid, search: &Search) -> (u64, bool) {
    let answer = answers(Task::Count, std::slice::from_ref(puzzle), search).remove(0);
    (answer.count, answer.is_lower_bound)
}

#[test]
fn threads_share_the_count_of_one_grid() {
    for (dropped, at_least) in [(&[][..], 1), (&[17], 20_000), (&[16, 17], 200_000)] {
        let puzzle = sparse_grid(dropped);
        let (total, _) = count(&puzzle, &Search::new().threads(1));
        assert!(total >= at_least, "{total} solutions are too few to share");
        if total < 200_000 {
            assert_eq!(count(&puzzle, &Search::new().kernels(false)), (total, false));
        }
        for (search, threads) in each_isa().zip([2, 3, 16].into_iter().cycle()) {
            let search = search.threads(threads);
            assert_eq!(count(&puzzle, &search), (total, false));
            for limit in [total.div_ceil(2), total, total + 1] {
                assert_eq!(count(&puzzle, &search.clone().limit(limit)), (limit.min(total), limit <= total));
            }
        }
    }
}

#[test]
fn a_shared_count_that_stops_is_not_complete() {
    let (empty, search) = ([Grid::empty(Shape::CLASSIC)], Search::new().threads(4));
    assert_eq!(count(&empty[0], &search.clone().limit(300_000)), (300_000, true));
    for (search, stop) in [
        (search.clone().node_limit(500_000), Stop::NodeLimit),
        (search.timeout(Duration::from_millis(50)), Stop::Timeout),
    ] {
        let outcome = Batch::new(Task::Count).run(&empty, &search);
        assert_eq!((outcome.stop(), outcome.so_far().len()), (Some(stop), 0));
    }
}

#[test]
fn other_shapes_match_brute_force() {
    for (rows, columns, keep) in [(2, 2, 0.25), (2, 3, 0.35), (3, 2, 0.35), (2, 4, 0.45), (3, 3, 0.4)] {
        for diagonals in [false, true] {
            let shape = Shape::with_boxes(rows, columns).unwrap().with_diagonals(diagonals);
            let puzzles = random_puzzles(shape, keep, 25, 3);
            assert_answers(&puzzles, &brute_force_each(&puzzles), [Search::new()].into_iter());
        }
    }
}

#[test]
fn large_grids_match_brute_force() {
    for size in [12, 16, 25] {
        let puzzles = random_puzzles(Shape::new(size).unwrap(), 0.72, 12, 4);
        for (puzzle, answer) in puzzles.iter().zip(answers(Task::Solve, &puzzles, &Search::new())) {
            assert_eq!(answer.count, brute_force_count(puzzle, 2) as u64);
            assert_eq!(answer.solution.is_some_and(|solution| solution.solves(puzzle)), answer.count > 0);
        }
    }
}

#[test]
fn every_propagation_level_finds_the_same_solutions_and_undoes_exactly() {
    for (seed, puzzle) in (0..).zip(random_puzzles(Shape::new(6).unwrap(), 0.4, 24, 5)) {
        let expected = brute_force(&puzzle, usize::MAX);
        for &level in Propagation::ALL {
            assert_solutions(
                &Sudoku::new(&puzzle, level),
                |grid| grid.cells().to_vec(),
                expected.clone(),
                seed,
            );
            assert_undo_restores(Sudoku::new(&Grid::empty(puzzle.shape()), level), seed);
        }
    }
}

/// In the last box, 1, 2 and 3 have only two cells between them.
#[test]
fn a_hidden_contradiction_does_not_trap_the_search() {
    let mut cells = [0; 81];
    for (row, column, digit) in
        [(0, 6, 1), (1, 6, 2), (2, 6, 3), (3, 8, 1), (4, 8, 2), (5, 8, 3), (8, 0, 1), (8, 1, 2), (8, 3, 3)]
    {
        cells[9 * row + column] = digit;
    }
    let puzzles = [Grid::new(Shape::CLASSIC, &cells).unwrap()];
    assert_eq!(puzzles[0].clash(), None);
    for search in every_engine() {
        let search = search.node_limit(100_000);
        assert_eq!(answers(Task::Solve, &puzzles, &search)[0].status, Status::None);
        assert_eq!(count(&puzzles[0], &search), (0, false));
    }
}

#[test]
fn a_slow_puzzle_times_out_alone() {
    let mut puzzles = generate(&Generator::new(Shape::CLASSIC), 9, &Search::new());
    puzzles[4] = Grid::empty(Shape::CLASSIC);
    let batch = Batch::new(Task::Count).puzzle_timeout(Duration::from_secs(1));
    let statuses: Vec<Status> =
        batch.run(&puzzles, &Search::new()).answer().unwrap().iter().map(|answer| answer.status).collect();
    assert_eq!(
        statuses,
        (0..9).map(|index| if index == 4 { Status::Timeout } else { Status::Unique }).collect::<Vec<_>>()
    );

    let outcome = Batch::new(Task::Count).run(&puzzles, &Search::new().node_limit(200_000));
    assert_eq!(outcome.stop(), Some(Stop::NodeLimit));
    assert!(outcome.so_far().len() <= 4);
}

#[test]
fn a_failed_write_ends_the_puzzles_under_way() {
    struct FullAfter(usize);
    impl std::io::Write for FullAfter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            std::thread::sleep(Duration::from_millis(20));
            self.0 = self.0.checked_sub(1).ok_or(std::io::ErrorKind::StorageFull)?;
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    // The empty grids at the end would take for ever.
    let input = Input::from_bytes(
        "test",
        format!("{}\n", "1".repeat(81)).repeat(9) + &format!("{}\n", ".".repeat(81)).repeat(99),
    );
    assert!(
        Batch::new(Task::Count)
            .stream([Ok(input)], &Search::new().threads(3), &mut FullAfter(1), |_| ())
            .is_err()
    );
}

#[test]
fn ratings_match_the_guesses_that_each_level_needs() {
    let puzzles = generate(&Generator::new(Shape::CLASSIC), 100, &Search::new());
    let ratings = answers(Task::Rate, &puzzles, &Search::new());
    for (puzzle, answer) in puzzles.iter().zip(&ratings) {
        let guesses = |level| Search::new().count(&Sudoku::new(puzzle, level)).stats().nodes;
        let needed = [Propagation::HiddenSingles, Propagation::LockedCandidates]
            .iter()
            .filter(|&&level| guesses(level) > 0)
            .count();
        assert_eq!(answer.difficulty, Some(Difficulty::ALL[needed]));
    }
    assert!(
        Difficulty::ALL
            .iter()
            .all(|&difficulty| ratings.iter().any(|answer| answer.difficulty == Some(difficulty)))
    );
}
