//! The dual simplex method, on a dense tableau.
//!
//! Its *unknowns* are the columns, and the left side of each row. The *basic* ones are sums of the others, which sit at the
//! bound that their reduced cost favours. Each pivot puts a basic one that is out of its bounds at one of them.

use super::linearising::Row;

/// A smaller number is taken to be rounding error, and one less than a hundred times that is no pivot.
const NOISE: f64 = 1e-9;
/// Each column costs up to this for its whole range, so that few pivots are ties.
const TIE_BREAK: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
enum Name {
    Column(usize),
    Row(usize),
}

#[derive(Clone, Copy)]
struct Unknown {
    name: Name,
    lo: f64,
    hi: f64,
    value: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pivoted {
    Optimal,
    /// The basic unknown at this place cannot reach its bounds.
    Infeasible(usize),
    /// It is out of steps, or has passed the most that the cost may be.
    Unfinished,
}

#[derive(Default)]
pub(super) struct Tableau {
    basics: Vec<Unknown>,
    others: Vec<Unknown>,
    /// For each basic unknown, the weight of each other one in it.
    weights: Vec<Vec<f64>>,
    reduced_costs: Vec<f64>,
    /// The column that is the cost, and its sign.
    cost: (usize, f64),
    pub pivots: u64,
    steps: u64,
}

fn add_multiple(sum: &mut [f64], factor: f64, row: &[f64]) {
    sum.iter_mut().zip(row).for_each(|(own, weight)| *own += factor * weight);
}

impl Tableau {
    /// With no rows, and columns that go from 0 to their `spans`.
    pub fn new(spans: &[f64], cost: (usize, f64)) -> Self {
        let others = spans.iter().enumerate().map(|(column, &hi)| Unknown {
            name: Name::Column(column),
            lo: 0.0,
            hi,
            value: 0.0,
        });
        let tie_break = |(column, span): (usize, &f64)| {
            TIE_BREAK * (0.5 + (column as f64 * 0.618).fract()) / (1.0 + span)
        };
        let mut reduced_costs = Vec::from_iter(spans.iter().enumerate().map(tie_break));
        reduced_costs[cost.0] = cost.1;
        Self { others: others.collect(), reduced_costs, cost, ..Self::default() }
    }

    pub fn entries(&self) -> usize {
        self.basics.len() * self.others.len()
    }

    /// The work since this was last asked.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    pub fn add_row(&mut self, number: usize, row: &Row) {
        let mut by_column = vec![0.0; self.others.len()];
        row.terms.iter().for_each(|&(column, weight)| by_column[column] += weight as f64 / row.scale);
        let weight =
            |unknown: &Unknown| if let Name::Column(column) = unknown.name { by_column[column] } else { 0.0 };
        let mut weights = Vec::from_iter(self.others.iter().map(weight));
        for (basic, own) in self.basics.iter().zip(&self.weights).filter(|(basic, _)| weight(basic) != 0.0) {
            add_multiple(&mut weights, weight(basic), own);
            self.steps += own.len() as u64 / 8;
        }
        let (value, hi) = (
            self.basics.iter().chain(&self.others).map(|own| weight(own) * own.value).sum(),
            row.bound as f64 / row.scale,
        );
        self.basics.push(Unknown {
            name: Name::Row(number),
            lo: if row.is_equation { hi } else { f64::NEG_INFINITY },
            hi,
            value,
        });
        self.weights.push(weights);
        self.steps += self.others.len() as u64;
    }

    /// Makes the widest column of the latest row basic, if that is wider than a Boolean. The row must be an equation.
    pub fn solve_latest_row_for_a_column(&mut self) {
        let last = self.basics.len() - 1;
        let reach =
            |place: usize| self.weights[last][place].abs() * (self.others[place].hi - self.others[place].lo);
        let wide = (0..self.others.len()).filter(|&place| {
            self.others[place].hi - self.others[place].lo > 1.0 && self.weights[last][place].abs() > 1e-4
        });
        if let Some(place) = wide.max_by(|&one, &other| reach(one).total_cmp(&reach(other))) {
            self.pivot(last, place, self.basics[last].hi);
        }
    }

    /// Once there are many, drops the inequalities that are far from their bounds, and tells of each.
    pub fn drop_idle_rows(&mut self, mut tell: impl FnMut(usize)) {
        let idle = |own: &Unknown| {
            if let Name::Row(number) = own.name {
                (own.lo < own.hi && own.value < own.hi - 0.01).then_some(number)
            } else {
                None
            }
        };
        if 3 * self.basics.iter().filter_map(idle).count() > self.basics.len() {
            for place in (0..self.basics.len()).rev() {
                if let Some(number) = idle(&self.basics[place]) {
                    tell(number);
                    self.basics.swap_remove(place);
                    self.weights.swap_remove(place);
                }
            }
        }
    }

    pub fn set_bounds(&mut self, bounds: impl Fn(usize) -> (f64, f64)) {
        for unknown in self.basics.iter_mut().chain(&mut self.others) {
            if let Name::Column(column) = unknown.name {
                (unknown.lo, unknown.hi) = bounds(column);
            }
        }
        for place in 0..self.others.len() {
            let (Unknown { lo, hi, value, .. }, cost) = (self.others[place], self.reduced_costs[place]);
            let is_high = cost < -NOISE || lo.is_infinite() || cost <= NOISE && value >= hi;
            self.shift(place, if is_high { hi } else { lo });
        }
        self.steps += 2 * self.others.len() as u64;
    }

    /// Gives an unknown that is not basic another value.
    fn shift(&mut self, place: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.others[place].value, value);
        if change != 0.0 {
            self.basics
                .iter_mut()
                .zip(&self.weights)
                .for_each(|(basic, weights)| basic.value += change * weights[place]);
            self.steps += self.basics.len() as u64;
        }
    }

    /// Swaps a basic unknown, which gets a `value`, for another one.
    fn pivot(&mut self, leaving: usize, entering: usize, value: f64) {
        let weight = self.weights[leaving][entering];
        self.shift(entering, self.others[entering].value + (value - self.basics[leaving].value) / weight);
        self.basics[leaving].value = value;
        std::mem::swap(&mut self.basics[leaving], &mut self.others[entering]);
        let mut solved = std::mem::take(&mut self.weights[leaving]);
        solved.iter_mut().for_each(|own| *own = if own.abs() < NOISE * NOISE { 0.0 } else { *own / -weight });
        solved[entering] = 1.0 / weight;
        for weights in
            self.weights.iter_mut().chain([&mut self.reduced_costs]).filter(|weights| !weights.is_empty())
        {
            let factor = std::mem::take(&mut weights[entering]);
            if factor.abs() > NOISE / 1000.0 {
                add_multiple(weights, factor, &solved);
                self.steps += solved.len() as u64 / 8;
            }
        }
        (self.weights[leaving], self.pivots) = (solved, self.pivots + 1);
        self.steps += 2 * (self.others.len() + self.basics.len()) as u64;
    }

    /// Pivots for at most so many `steps`, and only while the cost is at most `most_cost`.
    pub fn optimise(&mut self, most_cost: f64, steps: u64) -> Pivoted {
        loop {
            let excess = |place: usize| {
                (self.basics[place].lo - self.basics[place].value)
                    .max(self.basics[place].value - self.basics[place].hi)
            };
            let urgency = |place: usize| {
                excess(place)
                    / (self.basics[place].hi - self.basics[place].lo)
                        .clamp(1.0, 1e9)
                        .powi(i32::from(self.basics[place].lo.is_finite()))
            };
            let violated = (0..self.basics.len()).filter(|&place| excess(place) > 1000.0 * NOISE);
            let Some(leaving) = violated.max_by(|&one, &other| urgency(one).total_cmp(&urgency(other)))
            else {
                return Pivoted::Optimal;
            };
            let cost = self.basics.iter().find(|basic| basic.name == Name::Column(self.cost.0));
            if self.steps > steps || cost.is_some_and(|cost| self.cost.1 * cost.value > most_cost) {
                return Pivoted::Unfinished;
            }
            let Unknown { lo, hi, value, .. } = self.basics[leaving];
            let Some(entering) = self.entering(leaving, if value < lo { 1.0 } else { -1.0 }) else {
                return Pivoted::Infeasible(leaving);
            };
            self.pivot(leaving, entering, value.clamp(lo, hi));
        }
    }

    /// Of the unknowns that can move a basic one in a `direction`, one that costs about the least for that and moves it most.
    fn entering(&self, leaving: usize, direction: f64) -> Option<usize> {
        let weights = &self.weights[leaving];
        let able = (0..weights.len()).filter(|&place| {
            let (Unknown { lo, hi, value, .. }, pull) = (self.others[place], direction * weights[place]);
            pull > 100.0 * NOISE && value < hi || pull < -100.0 * NOISE && value > lo
        });
        let price = |place: usize, allowance: f64| {
            (self.reduced_costs[place].abs() + allowance) / weights[place].abs()
        };
        let most = able.clone().map(|place| price(place, NOISE)).fold(f64::INFINITY, f64::min);
        able.filter(|&place| price(place, 0.0) <= most)
            .max_by(|&one, &other| weights[one].abs().total_cmp(&weights[other].abs()))
    }

    pub fn read_values(&self, values: &mut Vec<f64>) {
        values.resize(self.others.len(), 0.0);
        for unknown in self.basics.iter().chain(&self.others) {
            if let Name::Column(column) = unknown.name {
                values[column] = unknown.value;
            }
        }
    }

    /// The rows that are not basic, each with its number among the `weights` times a `sign`.
    fn multiples(&self, weights: &[f64], sign: f64) -> Vec<(usize, f64)> {
        let of_row = |(other, &weight): (&Unknown, &f64)| {
            if let Name::Row(number) = other.name { Some((number, sign * weight)) } else { None }
        };
        self.others.iter().zip(weights).filter_map(of_row).collect()
    }

    /// The multiples of the rows whose sum bounds the cost.
    pub fn multiples_for_cost(&self) -> Vec<(usize, f64)> {
        self.multiples(&self.reduced_costs, -1.0)
    }

    /// The multiples of the rows whose sum shows that a basic unknown cannot reach its bounds.
    pub fn multiples_against(&self, place: usize) -> Vec<(usize, f64)> {
        let Unknown { name, lo, value, .. } = self.basics[place];
        let direction = if value < lo { 1.0 } else { -1.0 };
        let mut multiples = self.multiples(&self.weights[place], direction);
        multiples.extend(if let Name::Row(number) = name { Some((number, -direction)) } else { None });
        multiples
    }
}
