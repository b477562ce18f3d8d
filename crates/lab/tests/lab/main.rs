//! Comparing strategies, and drawing searches.

mod analysis;
mod comparing;
mod formulas;
mod views;
