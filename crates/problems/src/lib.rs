//! The smaller ready-made solvers, and the graphs that several of them share.
//!
//! Each folder is one problem, with its own reader and verifier, and knows no other. Start at its `mod.rs`, which has
//! an example and leads to two things: a [`Problem`](backtrail_engine::Problem), which is the tree to search, and an
//! [`Instance`](backtrail_engine::Instance), which chooses among the ways to search it. [`magic`] is the shortest to read.
//!
//! A checkpoint holds paths from the root of a tree. So the order of a problem's aspects and values must not change.

#[macro_use]
mod refuse;

pub mod colouring;
pub mod cover;
pub mod game;
pub mod graph;
pub mod magic;
pub mod route;
pub mod sat;
