//! The linear relaxation of a model: its inequalities, over real numbers.
//!
//! The simplex method works in floating point, and so is trusted only to suggest multiples of the rows. Those are rounded
//! and added up exactly. The result is an inequality like any other, which bounds the cost and explains itself.

mod linearising;
mod rounds;
mod tableau;

use self::linearising::Row;
pub use self::linearising::{Program, linearise};
use self::tableau::{Pivoted, Tableau};
use crate::network::Sum;
use crate::store::{Author, Cell, CellLiteral, Domains, Narrowed};

use backtrail_engine::{Claim, Comparison};

/// A value this near to an integer or a bound counts as that.
const TOLERANCE: f64 = 1e-5;
/// The most numbers in the tableau, and the most rows that join it at once.
const MOST_ENTRIES: usize = 2_000_000;
const ROWS_AT_ONCE: usize = 40;
/// Rounding errors add up, so the tableau is made anew after this many pivots.
const PIVOTS_A_TABLEAU: u64 = 20_000;
/// A first optimum is given up after this many tries.
const MOST_TRIES: u32 = 15;
/// The sum of the weights in an exact inequality is scaled to about this.
const WEIGHT_IN_ALL: f64 = 1e15;

/// One thread's simplex method on a program. The rows join the tableau as they are violated.
pub struct Relaxation<'a> {
    program: &'a Program,
    /// The rows that rule out short rounds. Their numbers follow those of the program's.
    cuts: Vec<Row>,
    is_active: Vec<bool>,
    tableau: Tableau,
    /// The column that is the cost, and its sign.
    cost: (usize, f64),
    /// The values of the columns at the latest optimum; empty if the latest try did not reach one.
    values: Vec<f64>,
    /// The latest tries in a row that ran out of steps.
    unfinished: u32,
    pub steps: u64,
}

impl<'a> Relaxation<'a> {
    /// For making the objective's cell small, or with the `sign` -1, great.
    pub fn new(program: &'a Program, sign: i64) -> Self {
        let cost = (program.objective, sign as f64);
        let mut relaxation = Self {
            program,
            cuts: Vec::new(),
            is_active: Vec::new(),
            tableau: Tableau::default(),
            cost,
            values: Vec::new(),
            unfinished: 0,
            steps: 0,
        };
        relaxation.start_afresh();
        relaxation
    }

    fn start_afresh(&mut self) {
        let Program { spans, rows, .. } = self.program;
        self.steps += self.tableau.take_steps();
        (self.tableau, self.is_active) = (Tableau::new(spans, self.cost), vec![false; rows.len()]);
        self.cuts.clear();
        for (number, row) in rows.iter().enumerate().filter(|(_, row)| row.is_equation) {
            if self.tableau.entries() < MOST_ENTRIES / 2 {
                self.is_active[number] = true;
                self.tableau.add_row(number, row);
                self.tableau.solve_latest_row_for_a_column();
            }
        }
    }

    /// Whether the latest try ran out of steps, and another is worth while.
    pub fn is_under_way(&self) -> bool {
        (1..MOST_TRIES).contains(&self.unfinished)
    }

    fn row(&self, number: usize) -> &Row {
        self.program.rows.get(number).unwrap_or_else(|| &self.cuts[number - self.program.rows.len()])
    }

    /// Solves it within the store's bounds, in about so many `steps` at most, and narrows those by what that proves.
    pub fn propagate(&mut self, store: &mut Domains, steps: u64) -> Narrowed {
        if self.tableau.pivots > PIVOTS_A_TABLEAU {
            self.start_afresh();
        }
        let (Program { cells, spans, .. }, end) = (self.program, self.steps + steps);
        // The cost is left free, or it would hide which way is better.
        self.tableau.set_bounds(|column| match store.domain(cells[column]) {
            _ if column == self.cost.0 => (0.0, spans[column]),
            domain => (domain.lo() as f64, domain.hi() as f64),
        });
        let most_cost = store.most(cells[self.cost.0].side(self.cost.1 < 0.0)) as f64;
        let multiples = loop {
            self.values.clear();
            let outcome = self.tableau.optimise(most_cost + 0.01, end.saturating_sub(self.steps));
            self.steps += self.tableau.take_steps();
            match outcome {
                Pivoted::Infeasible(row) => break self.tableau.multiples_against(row),
                Pivoted::Optimal => self.tableau.read_values(&mut self.values),
                Pivoted::Unfinished => {}
            }
            if outcome == Pivoted::Unfinished || !self.add_violated_rows() {
                break self.tableau.multiples_for_cost();
            }
        };
        self.unfinished = if self.steps > end { self.unfinished + 1 } else { 0 };
        let Some(sum) = self.add_up(&multiples) else { return Ok(()) };
        let (entries, numbers) = (store.log.entries.len(), store.log.numbers.len());
        store.log.cause.author = Author::Relaxation;
        store.note_all(sum.as_numbers(std::iter::empty()));
        sum.narrow::<false>(store, CellLiteral::TRUE)?;
        if store.log.entries.len() == entries {
            store.log.numbers.truncate(numbers);
        }
        Ok(())
    }

    /// Returns whether it has added any.
    fn add_violated_rows(&mut self) -> bool {
        let mut violated = self.violated_rows(0);
        if violated.is_empty() && self.cuts.len() < MOST_ENTRIES / self.values.len() {
            let known = self.is_active.len();
            for arcs in &self.program.circuits {
                self.cuts.extend(rounds::cuts(arcs, &self.values));
                self.steps += arcs.len().pow(3) as u64 / 4;
            }
            self.is_active.resize(self.program.rows.len() + self.cuts.len(), false);
            violated = self.violated_rows(known);
        }
        if !violated.is_empty() {
            self.tableau.drop_idle_rows(|number| self.is_active[number] = false);
        }
        violated.sort_by(|one, other| other.0.total_cmp(&one.0));
        violated.truncate(
            ROWS_AT_ONCE.min(MOST_ENTRIES.saturating_sub(self.tableau.entries()) / self.values.len()),
        );
        for &(_, number) in &violated {
            self.is_active[number] = true;
            let row =
                self.program.rows.get(number).unwrap_or_else(|| &self.cuts[number - self.program.rows.len()]);
            self.tableau.add_row(number, row);
        }
        !violated.is_empty()
    }

    /// Those from the number `first` on, each with by how much.
    fn violated_rows(&mut self, first: usize) -> Vec<(f64, usize)> {
        let (mut violated, mut steps) = (Vec::new(), 0);
        for number in (first..self.is_active.len()).filter(|&number| !self.is_active[number]) {
            let row = self.row(number);
            let excess =
                (row.terms.iter().map(|&(column, weight)| weight as f64 * self.values[column]).sum::<f64>()
                    - row.bound as f64)
                    / row.scale;
            let excess = if row.is_equation { excess.abs() } else { excess };
            violated.extend((excess > TOLERANCE).then_some((excess, number)));
            steps += 1 + row.terms.len() as u64 / 3;
        }
        self.steps += steps;
        violated
    }

    /// The exact sum of about these multiples of the rows, with the lightest terms first.
    fn add_up(&mut self, multiples: &[(usize, f64)]) -> Option<Sum> {
        let size = |&(number, multiple): &(usize, f64)| multiple.abs() * self.row(number).terms.len() as f64;
        let scale = WEIGHT_IN_ALL / multiples.iter().map(size).sum::<f64>();
        scale.is_finite().then_some(())?;
        let (mut weights, mut bound, mut steps) = (vec![0; self.program.cells.len()], 0, 0);
        for &(number, multiple) in multiples {
            let row = self.row(number);
            let multiple = (multiple * scale / row.scale).round() as i64;
            if multiple > 0 || row.is_equation {
                row.terms.iter().for_each(|&(column, weight)| weights[column] += multiple * weight);
                bound += i128::from(multiple) * i128::from(row.bound);
                steps += row.terms.len() as u64 / 2;
            }
        }
        self.steps += steps + 8 * weights.len() as u64;
        let mut sum = Sum::of(self.program.cells.iter().copied().zip(weights).collect(), bound);
        sum.terms.sort_by_key(|term| term.weight);
        Some(sum)
    }

    /// A guess that follows the latest optimum: at the value that is least whole, or else at any that is open.
    pub fn suggest(&self, store: &Domains, dives: bool) -> Option<Claim> {
        let columns = self.program.cells.iter().copied().zip(self.values.iter().copied());
        let open = columns
            .filter(|&(cell, _)| cell != self.program.cells[self.cost.0] && !store.domain(cell).is_fixed());
        let urgency = |&(cell, value): &(Cell, f64)| {
            let (domain, fraction) = (store.domain(cell), value - (value + TOLERANCE).floor());
            match (fraction > TOLERANCE, domain.span() == 1) {
                (true, true) => 3.0 + if dives { fraction } else { fraction.min(1.0 - fraction) },
                (true, false) => 2.0,
                (false, is_boolean) => f64::from(is_boolean) * (value - domain.lo() as f64).min(1.0),
            }
        };
        let (cell, value) = open.max_by(|one, other| urgency(one).total_cmp(&urgency(other)))?;
        let (domain, value) = (store.domain(cell), (value - TOLERANCE).ceil() as i64);
        Some(if value > domain.lo() {
            cell.claim(Comparison::AtLeast, value.min(domain.hi()))
        } else {
            cell.claim(Comparison::AtMost, domain.lo())
        })
    }
}
