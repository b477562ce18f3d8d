//! The smaller problems, and graphs. Each answer is checked against code that shares nothing with the solver.

mod colouring;
mod cover;
mod game;
mod graph;
mod graph_formats;
mod layouts;
mod magic;
mod proofs;
mod route;
mod sat;
mod tours;
