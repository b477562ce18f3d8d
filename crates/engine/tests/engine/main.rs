//! The engine, on problems of the tests' own and on the ready-made ones.

mod cache;
mod collisions;
mod learning;
mod optimise;
mod search;
mod undo;
