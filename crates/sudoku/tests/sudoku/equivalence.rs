//! Canonical forms and shuffles of the sizes other than 9x9.

use std::collections::BTreeSet;

use backtrail::Search;
use backtrail::problems::sudoku::{Batch, Grid, Shape, Status, Task};
use backtrail_testing::tuples;

/// Each order of the lines that keeps the bands of this `width` together.
fn line_orders(size: usize, width: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for place in 0..size {
        let extend = |order: &Vec<usize>| {
            let fits = |line: &usize| {
                !order.contains(line) && (place % width == 0 || order[place - 1] / width == line / width)
            };
            Vec::from_iter((0..size).filter(fits).map(|line| [&order[..], &[line]].concat()))
        };
        orders = orders.iter().flat_map(extend).collect();
    }
    orders
}

/// Tries every image. For each, naming the digits in their order of appearance is the least relabelling.
pub fn least_image(grid: &Grid) -> Vec<u8> {
    let (size, (box_rows, box_columns)) = (grid.shape().size(), grid.shape().boxes());
    let (row_orders, column_orders) = (line_orders(size, box_rows), line_orders(size, box_columns));
    let mut best = vec![9; size * size];
    for (down, across) in [(size, 1), (1, size)].into_iter().take(1 + usize::from(box_rows == box_columns)) {
        for (rows, columns) in
            row_orders.iter().flat_map(|rows| column_orders.iter().map(move |columns| (rows, columns)))
        {
            let (mut labels, mut named, mut is_less) = ([0; 10], 0, false);
            let cells =
                rows.iter().flat_map(|row| columns.iter().map(move |column| down * row + across * column));
            for (cell, least) in cells.zip(&mut best) {
                let digit = usize::from(grid.cells()[cell]);
                if digit != 0 && labels[digit] == 0 {
                    named += 1;
                    labels[digit] = named;
                }
                if !is_less && labels[digit] > *least {
                    break;
                }
                is_less |= labels[digit] < *least;
                *least = labels[digit];
            }
        }
    }
    best
}

fn canonical(grids: &[Grid]) -> Vec<Grid> {
    let answers = Batch::new(Task::Canonical).run(grids, &Search::new()).answer().unwrap();
    answers.iter().map(|answer| answer.puzzle().unwrap().clone()).collect()
}

/// A full grid with many symmetries.
fn cyclic(shape: Shape) -> Vec<u8> {
    let (size, (rows, columns)) = (shape.size(), shape.boxes());
    (0..size * size)
        .map(|cell| ((cell / size % rows * columns + cell / size / rows + cell % size) % size + 1) as u8)
        .collect()
}

#[test]
fn small_grids_have_one_form_for_each_class() {
    let mut rng = fastrand::Rng::with_seed(1);
    let small = tuples(3, 6).map(|picks| {
        let mut cells = [0; 16];
        [0, 1, 6, 7, 9, 15].into_iter().zip(picks).for_each(|(cell, digit)| cells[cell] = digit as u8);
        Grid::new(Shape::new(4).unwrap(), &cells).unwrap()
    });
    let sparse = (0..200).map(|_| {
        let cells = [(); 36].map(|()| if rng.u8(..12) == 0 { rng.u8(1..=2) } else { 0 });
        Grid::new(Shape::new(6).unwrap(), &cells).unwrap()
    });
    let grids = Vec::from_iter(small.chain(sparse));
    let (forms, least) = (canonical(&grids), Vec::from_iter(grids.iter().map(least_image)));
    assert!(forms.iter().map(least_image).eq(least.iter().cloned()));
    let classes = BTreeSet::from_iter(least).len();
    assert_eq!(BTreeSet::from_iter(forms.iter().map(Grid::cells)).len(), classes);
    let marked = Batch::new(Task::Dedupe).run(&grids, &Search::new()).answer().unwrap();
    assert_eq!(marked.iter().filter(|answer| answer.status == Status::Kept).count(), classes);
}

#[test]
fn shuffling_keeps_the_form_and_the_solution_in_every_shape() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (rows, columns) in [(2, 2), (3, 2), (2, 4), (3, 4), (2, 6), (4, 4), (8, 2), (5, 5)] {
        let shape = Shape::with_boxes(rows, columns).unwrap();
        let solution = Grid::new(shape, &cyclic(shape)).unwrap();
        let puzzles = [0, 3, 20, 50, 95, 100].map(|share| {
            let cells = cyclic(shape).into_iter().map(|digit| if rng.u8(..100) < share { digit } else { 0 });
            Grid::new(shape, &Vec::from_iter(cells)).unwrap()
        });
        let beside = vec![Some(solution); puzzles.len()];
        let shuffled = Batch::new(Task::Shuffle)
            .copies(3)
            .run_beside(&puzzles, &beside, &Search::new())
            .answer()
            .unwrap();
        for (answer, form) in shuffled.iter().zip(canonical(&puzzles)) {
            assert!(answer.copies().iter().all(|(copy, solution)| solution.as_ref().unwrap().solves(copy)));
            let copies = Vec::from_iter(answer.copies().iter().map(|(copy, _)| copy.clone()));
            assert_eq!(canonical(&copies), [(); 3].map(|()| form.clone()));
        }
        assert_ne!(shuffled[3].copies()[0].0, puzzles[3]);
    }
}

/// People store these, and compare them with those of later versions.
#[test]
fn the_forms_do_not_change() {
    let shape = Shape::new(16).unwrap();
    let tied = canonical(&[Grid::new(shape, &cyclic(shape)).unwrap()]);
    assert_eq!(tied[0].cells()[16..32], [7, 5, 8, 6, 14, 13, 15, 16, 3, 4, 1, 2, 11, 10, 9, 12]);
    let grids =
        ["1.....2..3.....4", "12.4.6..6.2.2..5..5..2.1.1..4..4.3.2"].map(|text| text.parse().unwrap());
    assert_eq!(
        Vec::from_iter(canonical(&grids).iter().map(Grid::to_string)),
        ["...12.....3..4..", "1....2.34..14...5..152.4.426...6.4.."]
    );
}

#[test]
fn sparse_grids_with_many_symmetries_have_a_form() {
    for size in [16, 25] {
        let diagonal =
            (0..size * size).map(|cell| if cell % (size + 1) == 0 { (cell / size + 1) as u8 } else { 0 });
        let grid = [Grid::new(Shape::new(size).unwrap(), &Vec::from_iter(diagonal)).unwrap()];
        let shuffled = Batch::new(Task::Shuffle).run(&grid, &Search::new()).answer().unwrap();
        assert_eq!(canonical(&[shuffled[0].copies()[0].0.clone()]), canonical(&grid));
    }
}
