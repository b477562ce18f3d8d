//! N-Queens, against published counts and brute force.

use std::ops::RangeInclusive;
use std::time::Duration;

use backtrail::problems::queens::{Board, Error, Method, Queens};
use backtrail::{Count, Order, Search, Stop, ValueOrder};
use backtrail_testing::{assert_solutions, each_isa, list};

/// OEIS A000170 and A002562, from N = 1.
const TOTALS: [u64; 15] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596, 2_279_184];
const CLASSES: [u64; 15] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752, 285_053];
const PLACING_METHODS: [Method; 3] = [Method::Search, Method::Colours, Method::ColoursTwin];

fn brute_force(size: usize, columns: &mut Vec<usize>, boards: &mut Vec<Vec<usize>>) {
    boards.extend((columns.len() == size).then(|| columns.clone()));
    for column in 0..size {
        if columns
            .iter()
            .rev()
            .zip(1..)
            .all(|(&other, distance)| other != column && other.abs_diff(column) != distance)
        {
            columns.push(column);
            brute_force(size, columns, boards);
            columns.pop();
        }
    }
}

fn columns(board: Board) -> Vec<usize> {
    board.queens().map(|(_, column)| column).collect()
}

/// Each size costs about six times the one before, so larger boards have a test of their own.
const SMALL_SIZES: RangeInclusive<usize> = 1..=13;

fn by(method: Method, size: usize) -> Queens {
    Queens::new(size).unwrap().method(method).unwrap()
}

/// Checks the count of an empty board, and its count up to symmetry. Returns the nodes of the first.
fn assert_published_counts(queens: Queens, search: &Search) -> u64 {
    let (size, outcome) = (queens.given().size(), search.count(&queens));
    let nodes = outcome.stats().nodes;
    assert_eq!(outcome.answer().unwrap(), TOTALS[size - 1], "{queens:?}, {search:?}");
    let unique = queens.unique().unwrap();
    assert_eq!(search.count(&unique).answer().unwrap(), CLASSES[size - 1], "{unique:?}, {search:?}");
    nodes
}

fn assert_join_counts_in_any_memory(size: usize, search: &Search) {
    let roomy_nodes = assert_published_counts(by(Method::Join, size), search);
    let memory = if size < 14 { 1 << 10 } else { 1 << 12 };
    let cramped = search.clone().memory(memory).count(&by(Method::Join, size));
    // Lists that are split have to be listed more than once.
    assert!(size < 12 || cramped.stats().nodes > roomy_nodes, "{size}");
    assert_eq!(cramped.answer().unwrap(), TOTALS[size - 1], "{size}, {search:?}");
}

#[test]
fn every_instruction_set_gives_the_published_counts() {
    for search in each_isa().chain([Search::new().kernels(false)]) {
        for size in SMALL_SIZES {
            assert_published_counts(Queens::new(size).unwrap(), &search);
        }
    }
}

#[test]
fn the_join_gives_the_published_counts_in_any_memory() {
    for search in each_isa() {
        for size in SMALL_SIZES {
            assert_join_counts_in_any_memory(size, &search);
        }
    }
}

#[test]
fn both_plans_by_colours_give_the_published_counts() {
    for search in each_isa() {
        for size in SMALL_SIZES {
            assert_published_counts(by(Method::Colours, size), &search);
            assert_published_counts(by(Method::ColoursTwin, size), &search);
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn larger_boards_have_their_published_counts() {
    for size in SMALL_SIZES.end() + 1..=TOTALS.len() {
        let generic = Search::new().kernels(false).count(&Queens::new(size).unwrap());
        assert_eq!(generic.answer().unwrap(), TOTALS[size - 1]);
        for search in each_isa() {
            assert_eq!(search.count(&Queens::new(size).unwrap()).answer().unwrap(), TOTALS[size - 1]);
            assert_join_counts_in_any_memory(size, &search);
            assert_published_counts(by(Method::Colours, size), &search);
            assert_published_counts(by(Method::ColoursTwin, size), &search);
        }
    }
}

#[test]
fn six_queens_lists_its_four_boards() {
    let boards = list(&Search::new().threads(1).order(Order::Static), &Queens::new(6).unwrap());
    assert_eq!(
        boards.iter().map(Board::to_string).collect::<Vec<_>>(),
        ["2 4 6 1 3 5", "3 6 2 5 1 4", "4 1 5 2 6 3", "5 3 1 6 4 2"]
    );
}

#[test]
fn completions_match_brute_force() {
    let mut rng = fastrand::Rng::with_seed(7);
    for size in 1..=11 {
        let mut all = Vec::new();
        brute_force(size, &mut Vec::new(), &mut all);
        for _ in 0..8 {
            let mut queens = Queens::new(size).unwrap();
            for _ in 0..rng.usize(usize::from(size > 9)..4) {
                queens = queens.clone().place(rng.usize(..size), rng.usize(..size)).unwrap_or(queens);
            }
            let keeps_givens =
                |board: &&Vec<usize>| queens.given().queens().all(|(row, column)| board[row] == column);
            let expected: Vec<Vec<usize>> = all.iter().filter(keeps_givens).cloned().collect();
            // Each thread sets up tables of its own, which takes longer than these counts do.
            for search in each_isa().map(|search| search.threads(1)) {
                for method in PLACING_METHODS {
                    let queens = queens.clone().method(method).unwrap();
                    assert_eq!(search.count(&queens).answer().unwrap(), expected.len() as u64, "{queens:?}");
                }
            }
            assert_solutions(&queens, columns, expected, rng.u64(..));
        }
    }
}

#[test]
fn the_kernel_agrees_with_the_engine_up_to_the_widest_board() {
    let mut rng = fastrand::Rng::with_seed(8);
    for size in 16..=32 {
        let random = Search::new().values(ValueOrder::Random).seed(size as u64);
        let mut given: Vec<_> =
            random.first(&Queens::new(size).unwrap()).answer().unwrap().unwrap().queens().collect();
        rng.shuffle(&mut given);
        // With few queens given, each open row multiplies the work.
        let rows_for_search = if size < 24 { 12 } else { 15 };
        for (method, open_rows) in PLACING_METHODS.into_iter().zip([rows_for_search, 11, 10]) {
            let mut queens = Queens::new(size).unwrap().method(method).unwrap();
            for &(row, column) in &given[open_rows..] {
                queens = queens.place(row, column).unwrap();
            }
            let expected = Search::new().kernels(false).count(&queens).answer().unwrap();
            assert!(expected >= Count::ONE);
            for search in each_isa() {
                assert_eq!(search.count(&queens).answer().unwrap(), expected, "{size}, {method:?}");
            }
        }
    }
}

#[test]
fn large_boards_get_a_first_solution() {
    for size in (4..=140).chain([288, 365, 603, 676, 999, 1000]) {
        let board = Search::new().node_limit(1_000_000).first(&Queens::new(size).unwrap()).answer().unwrap();
        assert!(board.is_some_and(|board| board.size() == size && board.is_solution()), "{size}");
    }
}

#[test]
fn the_kernel_obeys_limits() {
    let queens = Queens::new(32).unwrap();
    assert_eq!(Search::new().timeout(Duration::from_millis(30)).count(&queens).answer(), Err(Stop::Timeout));
    assert_eq!(Search::new().node_limit(1).count(&queens.unique().unwrap()).answer(), Err(Stop::NodeLimit));
    for queens in [Queens::new(16).unwrap(), Queens::new(16).unwrap().unique().unwrap()] {
        let outcome = Search::new().limit(200_000).count(&queens);
        assert_eq!((outcome.stop(), outcome.so_far()), (Some(Stop::SolutionLimit), &Count::from(200_000)));
    }
    // A count by colours would spend far more nodes before its first solutions.
    let outcome =
        Search::new().limit(200_000).node_limit(100_000_000).threads(2).count(&Queens::new(32).unwrap());
    assert_eq!(outcome.stop(), Some(Stop::SolutionLimit));
    assert_eq!(Search::new().limit(365_597).count(&Queens::new(14).unwrap()).answer().unwrap(), 365_596);
}

#[test]
fn impossible_questions_are_refused() {
    assert_eq!(Queens::new(0).unwrap_err(), Error::Size(0));
    assert_eq!(Queens::new(1001).unwrap_err(), Error::Size(1001));
    let corner = || Queens::new(8).unwrap().place(0, 0).unwrap();
    for square in [(0, 5), (5, 0), (3, 3)] {
        assert_eq!(corner().place(square.0, square.1).unwrap_err(), Error::Attack((0, 0), square));
    }
    assert!(matches!(corner().place(8, 1), Err(Error::OffBoard { .. })));
    assert_eq!(corner().unique().unwrap_err(), Error::UniqueWithPlaced);
    assert_eq!(corner().method(Method::Join).unwrap_err(), Error::JoinWithPlaced);
    assert_eq!(
        Queens::new(8).unwrap().method(Method::Join).unwrap().place(0, 0).unwrap_err(),
        Error::JoinWithPlaced
    );
    assert!(corner().place(0, 0).is_ok());
}

#[test]
fn the_first_of_a_class_is_its_least_image() {
    for size in [1, 4, 5, 6, 7, 8] {
        let (question, mut least) = (Queens::new(size).unwrap().unique().unwrap(), Vec::new());
        let listed = Search::new().all(&question, |board| {
            least.push(board);
            std::ops::ControlFlow::Continue(())
        });
        assert!(listed.is_complete());
        for found in [Search::new().first(&question), Search::new().any(&question)] {
            assert!(least.contains(&found.answer().unwrap().unwrap()), "{size}");
        }
    }
}

#[test]
fn a_chosen_order_is_followed_and_not_left_to_a_kernel() {
    use backtrail::{Order, ValueOrder};
    let nodes = |search: Search| search.threads(1).count(&Queens::new(9).unwrap()).stats().nodes;
    let plain = Search::new();
    for search in [
        plain.clone().order(Order::Static),
        plain.clone().order(Order::Mrv),
        plain.clone().values(ValueOrder::Random),
    ] {
        assert_eq!(nodes(search.clone()), nodes(search.kernels(false)));
    }
    assert_ne!(nodes(plain.clone()), nodes(plain.kernels(false)));
}
