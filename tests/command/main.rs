//! Tests of the real binary: its output, its exit codes and its files.

mod abilities;
mod collections;
mod contract;
mod events;
mod files;
mod flags;
mod folders;
mod formats;
mod graph_files;
mod jobs;
mod lab;
mod learning;
mod models;
mod problems;
mod queens;
mod released;
mod stopping;
mod studies;
mod sudoku;
mod support;
#[cfg(unix)]
mod watch;
mod way_out;
