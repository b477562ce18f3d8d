//! The search loop allocates nothing: a search of a million nodes allocates no more than a fifth of it. Nor does a
//! warm batch of Sudokus, from reading to writing.

use std::alloc::System;
use std::io::{self, Write};

use backtrail::model::{CompiledModel, Model};
use backtrail::problems::queens::Queens;
use backtrail::problems::sudoku::{Batch, Grid, Propagation, Shape, Status, Sudoku, Task};
use backtrail::{Input, Instance, Order, Search, ValueOrder};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn assert_steady(search: &Search, instance: &impl Instance) {
    let allocations = |nodes| {
        let search = search.clone().threads(1).kernels(false).node_limit(nodes);
        let region = Region::new(ALLOCATOR);
        assert_eq!(search.count(instance).stats().nodes, nodes);
        region.change().allocations + region.change().reallocations
    };
    let warm_up = allocations(200_000);
    assert!(warm_up > 0, "the allocator counts nothing");
    // A deeper place may still double a buffer.
    assert!(allocations(1_000_000) <= warm_up + 1);
}

fn queens_as_a_model() -> CompiledModel {
    let mut model = Model::new();
    let columns = model.ints(14, 0..=13);
    (-1..=1).for_each(|slope| {
        model.all_different(columns.iter().zip(0..).map(|(&column, row)| column + slope * row))
    });
    model.compile().unwrap()
}

/// An output that notes how often the program has allocated by the time of each piece.
struct AllocationLog(Vec<usize>);

impl Write for AllocationLog {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        let stats = ALLOCATOR.stats();
        self.0.push(stats.allocations + stats.reallocations);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const PUZZLES: usize = 100_000;

fn assert_steady_batch(input: Input) {
    let mut log = AllocationLog(Vec::with_capacity(PUZZLES));
    let outcome = Batch::new(Task::Solve).stream([Ok(input)], &Search::new().threads(1), &mut log, |_| ());
    assert_eq!(outcome.unwrap().answer().unwrap().count(Status::Unique), PUZZLES as u64);
    // The clock decides the length of a chunk, so a buffer may still grow now and then. A chunk must cost nothing.
    let allocating = log.0.windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!(allocating > 0, "the allocator counts nothing");
    assert!(allocating < log.0.len() / 8, "{allocating} of {} chunks allocate", log.0.len());
}

/// It runs without the test harness, whose own thread would allocate at the same time.
fn main() {
    for search in
        [Search::new(), Search::new().order(Order::Static), Search::new().values(ValueOrder::MiddleOut)]
    {
        assert_steady(&search, &Queens::new(14).unwrap());
        assert_steady(&search, &queens_as_a_model());
        assert_steady(&search, &Sudoku::new(&Grid::empty(Shape::CLASSIC), Propagation::HiddenSingles));
    }

    let lines =
        "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9\n".repeat(PUZZLES);
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(lines.as_bytes()).unwrap();
    assert_steady_batch(Input::open(file.path()).unwrap());
    assert_steady_batch(Input::from_reader("a pipe", io::Cursor::new(lines)));
}
