//! Tests of the library through its public API. Each answer is checked against code that shares nothing with it.

mod cache;
mod colouring;
mod cover;
mod engine;
mod game;
mod graph;
mod graph_formats;
mod jobs;
mod lab;
mod learning;
mod magic;
mod model;
mod mutation;
mod optimise;
mod proofs;
mod public_data;
mod queens;
mod queens_variants;
mod route;
mod sat;
mod sudoku;
mod sudoku_files;
mod sudoku_formats;
mod sudoku_generator;
mod support;
mod tours;
