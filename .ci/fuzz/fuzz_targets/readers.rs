//! Gives arbitrary bytes to one reader, which the first byte picks: `cargo +nightly fuzz run --fuzz-dir .ci/fuzz readers`.

#![no_main]

use backtrail::graph::{self, Graph, GraphFormat};
use backtrail::problems::cover::Cover;
use backtrail::problems::flatzinc::FlatZinc;
use backtrail::problems::game::Mnk;
use backtrail::problems::route::Maze;
use backtrail::problems::sat::{Cnf, Formula};
use backtrail::problems::sudoku::{Batch, Format, InputFormat, ReadOptions, Task};
use backtrail::{Input, Search};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    let (input, variant) = (Input::from_bytes("fuzz", bytes), usize::from(choice / 8));
    match choice % 8 {
        0 => match GraphFormat::ALL.get(variant) {
            Some(&format) => drop(Graph::read_with(input, &graph::ReadOptions::new().format(format))),
            None => drop(Graph::read_with(input, &graph::ReadOptions::new())),
        },
        1 => drop(Cnf::read(input)),
        2 if variant % 2 == 0 => drop(Formula::read(input)),
        2 => drop(FlatZinc::read(input)),
        3 => drop(Maze::read(input)),
        4 => drop(Cover::read(input)),
        5 => drop(Mnk::tic_tac_toe().with_position(&String::from_utf8_lossy(bytes))),
        6 => {
            let options = graph::ReadOptions::new().directed(variant % 2 == 1).needs_weights(variant % 4 > 1);
            let options = if variant % 8 > 3 { options.header(variant % 16 > 7) } else { options };
            drop(Graph::read_with(input, &if variant < 16 { options } else { options.columns("1", "3") }));
        }
        _ => read_sudokus(bytes, variant),
    }
});

/// The records must be the same whether one thread reads them or three, in a text long enough for several blocks.
fn read_sudokus(bytes: &[u8], variant: usize) {
    let options = match variant {
        0..4 => ReadOptions::new().format(InputFormat::ALL[variant]),
        4 => ReadOptions::new().column("2"),
        5 => ReadOptions::new().first_cell(2, 2),
        6 => ReadOptions::new().size(4),
        8 => ReadOptions::new().header(false),
        9 => ReadOptions::new().header(true).ignore("cages"),
        _ => ReadOptions::new(),
    };
    let text = bytes.repeat(if variant == 7 { 20_000 / (bytes.len() + 1) + 1 } else { 1 });
    let verify = |threads| {
        let (batch, mut out) =
            (Batch::new(Task::Verify).read_as(options.clone().variants(true)).format(Format::Json), Vec::new());
        let inputs = [Ok(Input::from_bytes("fuzz", &text[..]))];
        let outcome = batch.stream(inputs, &Search::new().threads(threads), &mut out, |_| ());
        assert!(outcome.is_ok_and(|outcome| outcome.is_complete()));
        out
    };
    let alone = verify(1);
    assert!(variant != 7 || verify(3) == alone);
}
