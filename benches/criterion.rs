//! Micro-benchmarks on one thread, for telling whether a change helps: `cargo bench --features criterion --bench criterion`.

use std::ops::ControlFlow;

use backtrail::problems::magic::Magic;
use backtrail::problems::queens::Queens;
use backtrail::problems::sudoku::{Batch, Generator, Shape, Task};
use backtrail::{Isa, Order, Search, ValueOrder};
use criterion::{Criterion, criterion_group, criterion_main};

fn engine(criterion: &mut Criterion) {
    let (search, queens) = (Search::new().threads(1).kernels(false), Queens::new(11).unwrap());
    let searches = [
        ("static", search.clone().order(Order::Static)),
        ("mrv", search.clone()),
        ("middle-out", search.values(ValueOrder::MiddleOut)),
    ];
    for (name, search) in searches {
        criterion.bench_function(&format!("engine/queens 11/{name}"), |bencher| {
            bencher.iter(|| search.count(&queens))
        });
    }
    let magic = Magic::new(4).unwrap();
    criterion
        .bench_function("engine/magic 4", |bencher| bencher.iter(|| Search::new().threads(1).count(&magic)));
}

fn kernels(criterion: &mut Criterion) {
    let (queens, mut puzzles) = (Queens::new(14).unwrap(), Vec::new());
    let made = Generator::new(Shape::CLASSIC).generate(2000, &Search::new(), |puzzle, _| {
        puzzles.push(puzzle.clone());
        ControlFlow::Continue(())
    });
    assert!(made.unwrap().is_complete());
    for isa in Isa::available() {
        let search = Search::new().threads(1).isa(isa).unwrap();
        criterion.bench_function(&format!("kernel/queens 14/{isa}"), |bencher| {
            bencher.iter(|| search.count(&queens))
        });
        criterion.bench_function(&format!("kernel/2000 sudokus/{isa}"), |bencher| {
            bencher.iter(|| Batch::new(Task::Solve).run(&puzzles, &search))
        });
    }
}

criterion_group!(benches, engine, kernels);
criterion_main!(benches);
