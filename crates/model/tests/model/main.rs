//! Models and FlatZinc. Each answer is checked against code that shares nothing with the solver.

mod flatzinc;
mod learning;
mod optimising;
mod random;
mod statement;
mod width;
