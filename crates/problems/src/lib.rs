//! Ready-made solvers. Each has its own model, reader, writer and verifier, and knows no other.

pub mod colouring;
pub mod cover;
pub mod game;
pub mod graph;
pub mod magic;
pub mod route;
pub mod sat;
