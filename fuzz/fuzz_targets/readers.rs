//! Gives arbitrary bytes to one reader, which the first byte picks: `cargo +nightly fuzz run readers`.

#![no_main]

use backtrail::Input;
use backtrail::graph::{Graph, GraphFormat};
use backtrail::problems::cover::Cover;
use backtrail::problems::game::Mnk;
use backtrail::problems::route::Maze;
use backtrail::problems::sat::{Cnf, Formula};
use backtrail::problems::sudoku::{InputFormat, ReadOptions, Reader};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    let (input, variant) = (Input::from_bytes("fuzz", bytes), usize::from(choice / 8));
    match choice % 8 {
        0 => drop(Graph::read(input, GraphFormat::ALL.get(variant).copied(), false)),
        1 => drop(Cnf::read(input)),
        2 => drop(Formula::read(input)),
        3 => drop(Maze::read(input)),
        4 => drop(Cover::read(input)),
        5 => drop(Mnk::tic_tac_toe().with_position(&String::from_utf8_lossy(bytes))),
        _ => {
            let options = InputFormat::ALL.get(variant).copied().into_iter().fold(ReadOptions::new(), ReadOptions::format);
            Reader::new(input, &options).into_iter().flatten().for_each(drop);
        }
    }
});
