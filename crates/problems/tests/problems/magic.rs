//! Magic squares, against brute force and published counts.

use backtrail::Search;
use backtrail::problems::magic::Magic;
use backtrail_testing::{assert_solutions, list};

/// Every arrangement of the numbers, cut short only where a finished row has the wrong sum.
fn brute_force(left: &mut Vec<i64>, cells: &mut Vec<i64>, squares: &mut Vec<Vec<i64>>) {
    let total: i64 = cells.iter().chain(left.iter()).sum();
    if cells.chunks_exact(3).any(|row| 3 * row.iter().sum::<i64>() != total) {
        return;
    }
    let sum = |line: [usize; 3]| line.iter().map(|&cell| cells[cell]).sum::<i64>();
    if left.is_empty()
        && [[6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]
            .iter()
            .all(|&line| sum(line) == sum([0, 1, 2]))
    {
        squares.push(cells.clone());
    }
    for index in 0..left.len() {
        if index == 0 || left[index] != left[index - 1] {
            cells.push(left.remove(index));
            brute_force(left, cells, squares);
            left.insert(index, cells.pop().unwrap());
        }
    }
}

#[test]
fn order_three_matches_brute_force_for_any_numbers() {
    for seed in 0..80 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (base, a, b) = (rng.i64(-9..9), rng.i64(0..4), rng.i64(0..10));
        let mut numbers: Vec<i64> = (0..9).map(|cell| base + a * (cell % 3) + b * (cell / 3)).collect();
        numbers[0] += i64::from(seed % 8 == 0) * rng.i64(1..4);
        let magic = Magic::with_numbers(3, &numbers).unwrap();
        let (cell, number) = (rng.usize(..9), numbers[rng.usize(..9)]);
        numbers.sort_unstable();
        let mut all = Vec::new();
        brute_force(&mut numbers, &mut Vec::new(), &mut all);
        assert_solutions(&magic, |square| square.cells().to_vec(), all.clone(), seed);

        let placed = magic.clone().place(cell / 3, cell % 3, number).unwrap();
        assert_solutions(
            &placed,
            |square| square.cells().to_vec(),
            all.iter().filter(|cells| cells[cell] == number).cloned().collect(),
            seed,
        );

        let moved = |cells: &Vec<i64>, from: [usize; 9]| from.map(|cell| cells[cell]).to_vec();
        let turns = |cells: Vec<i64>| {
            std::iter::successors(Some(cells), |cells| Some(moved(cells, [6, 3, 0, 7, 4, 1, 8, 5, 2])))
                .take(4)
        };
        let is_least = |cells: &&Vec<i64>| {
            turns(cells.to_vec())
                .chain(turns(moved(cells, [2, 1, 0, 5, 4, 3, 8, 7, 6])))
                .all(|image| image >= **cells)
        };
        assert_eq!(
            Search::new().count(&magic.unique().unwrap()).answer().unwrap(),
            all.iter().filter(is_least).count() as u64,
            "seed {seed}"
        );
    }
}

#[test]
fn small_orders_have_their_published_counts() {
    for (order, total, classes) in [(1, 1, 1), (2, 0, 0), (3, 8, 1), (4, 7040, 880)] {
        for (magic, count) in
            [(Magic::new(order).unwrap(), total), (Magic::new(order).unwrap().unique().unwrap(), classes)]
        {
            assert_eq!(Search::new().count(&magic).answer().unwrap(), count);
            let squares = list(&Search::new(), &magic);
            assert!(squares.len() as u64 == count && squares.iter().all(|square| magic.is_solved_by(square)));
        }
    }
}

#[test]
fn symmetry_breaking_agrees_with_plain_search_on_uneven_numbers() {
    let magic =
        Magic::with_numbers(4, &(0..16).map(|cell| cell % 4 + 5 * (cell / 4)).collect::<Vec<_>>()).unwrap();
    let plain = Search::new().kernels(false).count(&magic).answer().unwrap();
    assert!(plain != 0 && Search::new().count(&magic).answer().unwrap() == plain);
}

#[test]
fn larger_orders_get_a_first_square() {
    for order in 5..=9 {
        let magic = Magic::new(order).unwrap();
        assert!(
            magic
                .is_solved_by(&Search::new().node_limit(20_000_000).first(&magic).answer().unwrap().unwrap())
        );
    }
}

#[test]
fn impossible_questions_are_refused() {
    let three = || Magic::new(3).unwrap();
    assert!(
        Magic::new(0).is_err()
            && Magic::new(usize::MAX).is_err()
            && Magic::with_numbers(2, &[1, 2, 3]).is_err()
    );
    assert!(
        Magic::with_numbers(1, &[i64::MIN]).is_err()
            && three().place(3, 0, 1).is_err()
            && three().place(0, 0, 10).is_err()
    );
    assert!(
        three().place(0, 0, 1).unwrap().place(1, 1, 1).is_err()
            && three().place(0, 0, 1).unwrap().unique().is_err()
    );
}

#[test]
fn the_first_of_a_class_is_its_least_image() {
    let square = Search::new().first(&Magic::new(3).unwrap().unique().unwrap()).answer().unwrap().unwrap();
    assert_eq!(square.cells(), [2, 7, 6, 9, 5, 1, 4, 3, 8]);
}
