//! The search loop allocates nothing: a search of a million nodes allocates no more than a fifth of it.

use std::alloc::System;

use backtrail::model::{CompiledModel, Model};
use backtrail::problems::queens::Queens;
use backtrail::problems::sudoku::{Grid, Propagation, Shape, Sudoku};
use backtrail::{Instance, Order, Search, ValueOrder};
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
    assert_eq!(allocations(1_000_000), warm_up);
}

fn queens_as_a_model() -> CompiledModel {
    let mut model = Model::new();
    let columns = model.ints(14, 0..=13);
    (-1..=1).for_each(|slope| {
        model.all_different(columns.iter().zip(0..).map(|(&column, row)| column + slope * row))
    });
    model.compile().unwrap()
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
}
