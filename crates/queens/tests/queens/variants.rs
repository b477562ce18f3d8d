//! Toroidal queens and superqueens, against published counts and brute force.

use std::collections::BTreeSet;
use std::time::Duration;

use backtrail::jobs::{self, Job, Shard};
use backtrail::problems::queens::{Board, Error, Method, Queens, Variant};
use backtrail::{Count, Search, ValueOrder};
use backtrail_testing::{assert_solutions, each_isa, list};

const VARIANTS: [Variant; 2] = [Variant::Toroidal, Variant::Super];
/// OEIS A051906 and A051223, from N = 1.
const TOROIDAL: [u64; 17] = [1, 0, 0, 0, 10, 0, 28, 0, 0, 0, 88, 0, 4524, 0, 0, 0, 140_692];
const SUPER: [u64; 15] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 4, 44, 156, 1876, 5180, 32_516];

fn empty(size: usize, variant: Variant) -> Queens {
    Queens::new(size).unwrap().variant(variant).unwrap()
}

fn count(search: &Search, queens: &Queens) -> Count {
    search.count(queens).answer().unwrap()
}

fn columns(board: Board) -> Vec<usize> {
    board.queens().map(|(_, column)| column).collect()
}

/// Whether a queen in the next row and this column is safe from those in the rows `above`.
fn is_safe(variant: Variant, size: usize, above: &[usize], column: usize) -> bool {
    above.iter().rev().zip(1..).all(|(&other, rows)| {
        let aside = other.abs_diff(column);
        let is_attacked = match variant {
            Variant::Toroidal => (other + rows) % size == column || (column + rows) % size == other,
            _ => aside == rows || aside * aside + rows * rows == 5,
        };
        aside != 0 && !is_attacked
    })
}

fn brute_force(variant: Variant, size: usize) -> Vec<Vec<usize>> {
    let mut boards = vec![Vec::new()];
    for _ in 0..size {
        let mut longer = Vec::new();
        for above in &boards {
            let safe = (0..size).filter(|&column| is_safe(variant, size, above, column));
            longer.extend(safe.map(|column| [above, &[column][..]].concat()));
        }
        boards = longer;
    }
    boards
}

fn least_image(board: &[usize]) -> Vec<usize> {
    let (mut images, mut board) = (Vec::new(), board.to_vec());
    for _ in 0..4 {
        let mut turned = board.clone();
        for (row, &column) in board.iter().enumerate() {
            turned[column] = board.len() - 1 - row;
        }
        images.push(board.iter().rev().copied().collect());
        images.push(std::mem::replace(&mut board, turned));
    }
    images.into_iter().min().unwrap()
}

#[test]
fn every_instruction_set_gives_the_published_counts() {
    for (variant, counts) in [(Variant::Toroidal, &TOROIDAL[..]), (Variant::Super, &SUPER)] {
        for (size, &expected) in (1..).zip(counts) {
            let queens = empty(size, variant);
            for search in each_isa().chain((size <= 13).then(|| Search::new().kernels(false))) {
                let outcome = search.count(&queens);
                assert!(size < 10 || outcome.stats().nodes > 0, "{variant:?} {size} was not searched");
                assert_eq!(outcome.answer().unwrap(), expected, "{variant:?} {size}, {search:?}");
            }
        }
    }
}

#[test]
fn solutions_and_classes_match_brute_force() {
    for variant in VARIANTS {
        for size in 1..=13 {
            let (all, queens) = (brute_force(variant, size), empty(size, variant));
            let classes: BTreeSet<Vec<usize>> = all.iter().map(|board| least_image(board)).collect();
            let unique = queens.clone().unique().unwrap();
            let in_units = Job::new().count(&unique, &Search::new()).unwrap().answer().unwrap();
            assert_eq!(in_units.total(), Some(&Count::from(classes.len() as u64)), "{variant:?} {size}");
            assert_eq!(count(&Search::new(), &unique), classes.len() as u64, "{variant:?} {size}");
            assert_eq!(BTreeSet::from_iter(list(&Search::new(), &unique).into_iter().map(columns)), classes);
            if size <= 11 {
                assert_solutions(&queens, columns, all, size as u64);
            }
        }
    }
}

#[test]
fn completions_match_brute_force() {
    let mut rng = fastrand::Rng::with_seed(11);
    for (variant, size) in [(Variant::Toroidal, 11), (Variant::Toroidal, 13), (Variant::Super, 12)] {
        let all = brute_force(variant, size);
        for _ in 0..12 {
            let (mut queens, source) = (empty(size, variant), rng.choice(&all).unwrap());
            for _ in 0..rng.usize(1..5) {
                let row = rng.usize(..size);
                queens = queens.place(row, source[row]).unwrap();
            }
            let keeps_givens =
                |board: &&Vec<usize>| queens.given().queens().all(|(row, column)| board[row] == column);
            let expected: Vec<Vec<usize>> = all.iter().filter(keeps_givens).cloned().collect();
            for search in each_isa() {
                assert_eq!(count(&search, &queens), expected.len() as u64, "{queens:?}");
            }
            assert_solutions(&queens, columns, expected, rng.u64(..));
        }
    }
}

#[test]
fn the_kernel_agrees_with_the_engine_up_to_the_widest_board() {
    let mut rng = fastrand::Rng::with_seed(12);
    let tori = [17, 19, 23, 25, 29, 31].map(|size| (Variant::Toroidal, size));
    for (variant, size) in (17..=32).map(|size| (Variant::Super, size)).chain(tori) {
        let random = Search::new().values(ValueOrder::Random).seed(size as u64);
        let mut queens = empty(size, variant);
        let mut given: Vec<_> = random.first(&queens).answer().unwrap().unwrap().queens().collect();
        rng.shuffle(&mut given);
        let open_rows = if variant == Variant::Super { 13 } else { 16 };
        for &(row, column) in &given[open_rows..] {
            queens = queens.place(row, column).unwrap();
        }
        let expected = count(&Search::new().kernels(false), &queens);
        assert!(expected >= Count::ONE);
        each_isa().for_each(|search| assert_eq!(count(&search, &queens), expected, "{variant:?} {size}"));
    }
}

#[test]
fn the_general_engine_recounts_each_unit() {
    for variant in VARIANTS {
        let queens = empty(13, variant);
        let subtotals = |search: Search| -> Vec<Count> {
            let unit = |unit| Job::new().unit(unit).count(&queens, &search).unwrap().answer().unwrap();
            (0..40).map(|number| unit(number).subtotal).collect()
        };
        let by_kernel = subtotals(Search::new());
        assert!(by_kernel.iter().any(|subtotal| *subtotal > Count::ZERO));
        assert_eq!(by_kernel, subtotals(Search::new().kernels(false)));
    }
}

#[test]
fn shards_add_up_and_estimates_are_exact_on_small_boards() {
    for (variant, expected) in [(Variant::Toroidal, 88), (Variant::Super, 44)] {
        let (queens, search) = (empty(11, variant), Search::new());
        let shard = |index| Job::new().shard(Shard::new(index, 3).unwrap()).count(&queens, &search).unwrap();
        let total: Count = (0..3).map(|index| shard(index).answer().unwrap().subtotal).sum();
        assert_eq!(total, expected);
        let estimate = jobs::estimate(&queens, &search, Duration::from_secs(60)).answer().unwrap().unwrap();
        assert_eq!(estimate.solutions.value, expected as f64);
    }
}

#[test]
fn large_boards_get_a_first_solution_or_none_at_once() {
    let search = Search::new().node_limit(20_000_000);
    for size in (17..=70).chain([127, 128, 129, 997]) {
        for variant in VARIANTS {
            let board = search.first(&empty(size, variant)).answer().unwrap();
            let has_solution = variant == Variant::Super || (size % 2 != 0 && size % 3 != 0);
            assert_eq!(board.is_some(), has_solution, "{variant:?} {size}");
            let Some(board) = board else { continue };
            assert!(board.is_solution());
            let board = columns(board);
            assert!((0..size).all(|row| is_safe(variant, size, &board[..row], board[row])));
        }
    }
    let board = search.first(&empty(101, Variant::Toroidal).place(40, 7).unwrap()).answer().unwrap().unwrap();
    assert!(board.is_solution() && board.column(40) == Some(7));
    assert_eq!(count(&search, &empty(30, Variant::Toroidal).unique().unwrap()), 0);
}

#[test]
fn refusals_do_not_depend_on_the_order_of_calls() {
    for (variant, square) in [(Variant::Toroidal, (1, 7)), (Variant::Super, (1, 2))] {
        let place = |queens: Queens| queens.place(0, 0)?.place(square.0, square.1);
        let attack = Error::Attack((0, 0), square);
        assert_eq!(place(empty(8, variant)).unwrap_err(), attack);
        assert_eq!(place(Queens::new(8).unwrap()).unwrap().variant(variant).unwrap_err(), attack);

        for &method in Method::ALL {
            let refusal = (method != Method::Search).then_some(Error::MethodWithVariant { method, variant });
            assert_eq!(empty(8, variant).method(method).err(), refusal);
            assert_eq!(Queens::new(8).unwrap().method(method).unwrap().variant(variant).err(), refusal);
        }
    }
}
