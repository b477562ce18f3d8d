//! N-Queens. Each answer is checked against code that shares nothing with the solver.

mod classic;
mod variants;
