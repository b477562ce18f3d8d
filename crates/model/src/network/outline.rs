//! What the constraints of a model look like, beyond what they rule out.

use super::Inequality;
use crate::store::{Cell, CellLiteral, CellView};

#[derive(Clone, Default)]
pub struct Outline {
    /// The literals that say whether a cell has a value.
    pub equalities: Vec<(Cell, i64, CellLiteral)>,
    /// Inequalities that some constraint enforces.
    pub inequalities: Vec<Inequality>,
    /// The cells that are the starts of tasks.
    pub starts: Vec<Cell>,
    /// The Booleans that say whether one task is before another, each with the starts of both.
    pub orders: Vec<(Cell, [Cell; 2])>,
    /// Each index with its result, and the constants that the result is for the indices from 0 on.
    pub lookups: Vec<(CellView, CellView, Vec<i64>)>,
    /// Lists of views that all differ.
    pub all_different: Vec<Vec<CellView>>,
    /// The successors of each circuit.
    pub circuits: Vec<Vec<CellView>>,
}
