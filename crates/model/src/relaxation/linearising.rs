//! The rows that a model's constraints give, as far as they hang together with its objective.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::network::{Outline, Poster, Sum};
use crate::store::{Cell, CellLiteral, CellView, Conflict};

/// A larger program would take too long to solve at each node.
const MOST_COLUMNS: usize = 6000;
const MOST_TERMS: usize = 200_000;
/// Floating point would not tell larger numbers apart well enough.
const GREATEST: i64 = 1 << 30;

/// The sum of the `terms`, which are columns with their weights, is at most the bound, or equals it.
pub struct Row {
    pub terms: Vec<(usize, i64)>,
    pub bound: i64,
    pub is_equation: bool,
    /// The greatest size of a weight.
    pub scale: f64,
}

impl Row {
    pub(super) fn new(terms: Vec<(usize, i64)>, bound: i64) -> Self {
        let scale = terms.iter().map(|(_, weight)| weight.abs()).fold(1, i64::max) as f64;
        Self { terms, bound, is_equation: false, scale }
    }
}

/// For each two nodes of a circuit, the column that says whether one follows the other, if it can.
pub type Arcs = Vec<Vec<Option<usize>>>;

pub struct Program {
    /// For each column.
    pub(super) cells: Vec<Cell>,
    pub(super) spans: Vec<f64>,
    pub(super) objective: usize,
    pub(super) rows: Vec<Row>,
    pub(super) circuits: Vec<Arcs>,
}

/// For some cells, a Boolean for each of their values.
type Choices = BTreeMap<Cell, BTreeMap<i64, Cell>>;

/// To be called once all constraints are posted. It adds the Booleans that the rows need.
pub fn linearise(poster: &mut Poster<'_>, objective: Cell) -> Result<Option<Program>, Conflict> {
    let outline = poster.outline().clone();
    let mut sums = Vec::from_iter(
        outline.inequalities.iter().filter(|own| own.guard == CellLiteral::TRUE).map(|own| own.sum.clone()),
    );
    let is_small = |sum: &Sum| {
        sum.bound.abs() < (GREATEST * GREATEST).into()
            && sum
                .weights()
                .all(|(cell, weight)| weight.abs().max(poster.store.initial_span(cell)) < GREATEST)
    };
    sums.retain(|sum| is_small(sum) && sum.terms.len() > 1);
    let reached = reach(objective, &sums, &outline);
    let lookups = outline.lookups.iter().filter(|(_, result, _)| {
        reached.contains(&result.cell) && poster.store.initial_span(result.cell) < GREATEST
    });
    let lookups = Vec::from_iter(lookups);
    let mut chosen = BTreeSet::from_iter(lookups.iter().map(|(index, ..)| index.cell));
    chosen.extend(
        outline
            .equalities
            .iter()
            .filter(|(_, _, literal)| reached.contains(&literal.cell()))
            .map(|&(cell, ..)| cell),
    );
    let size = |cell: Cell| poster.store.size(cell.plus(0));
    chosen.retain(|&cell| cell != Cell::ZERO && poster.store.takes_holes(cell.plus(0)) && size(cell) <= 256);
    sums.retain(|sum| reached.contains(&sum.terms[0].side.cell()));
    let columns = reached.len() + chosen.iter().map(|&cell| size(cell) as usize).sum::<usize>();
    if reached.len() < 2
        || columns > MOST_COLUMNS
        || sums.iter().map(|sum| sum.terms.len()).sum::<usize>() > MOST_TERMS
    {
        return Ok(None);
    }

    let choices = choices(poster, &chosen, &outline, &mut sums)?;
    for (index, result, items) in lookups.into_iter().filter(|(index, ..)| choices.contains_key(&index.cell))
    {
        // An item that the result cannot be is ruled out by propagation.
        let weight = |value: i64| (items[(value + index.offset) as usize] - result.offset).clamp(0, GREATEST);
        equate(
            &mut sums,
            choices[&index.cell]
                .iter()
                .map(|(&value, &boolean)| (boolean, weight(value)))
                .chain([(result.cell, -1)]),
            0,
        );
    }
    outline.all_different.iter().for_each(|views| limit_takers(views, &choices, &mut sums));
    Ok(Some(Program::new(poster, objective, sums, &outline, &choices)))
}

/// The cells that sums, lookups and literals tie to the objective.
fn reach(objective: Cell, sums: &[Sum], outline: &Outline) -> BTreeSet<Cell> {
    let mut groups = Vec::from_iter(sums.iter().map(Sum::cells));
    groups.extend(outline.lookups.iter().map(|(index, result, _)| vec![index.cell, result.cell]));
    groups.extend(outline.equalities.iter().map(|&(cell, _, literal)| vec![cell, literal.cell()]));
    let mut groups_of: HashMap<Cell, Vec<usize>> = HashMap::new();
    for (place, group) in groups.iter().enumerate() {
        group
            .iter()
            .filter(|&&cell| cell != Cell::ZERO)
            .for_each(|&cell| groups_of.entry(cell).or_default().push(place));
    }
    let (mut reached, mut pending) = (BTreeSet::from([objective]), vec![objective]);
    while let Some(cell) = pending.pop().filter(|_| reached.len() <= MOST_COLUMNS) {
        for place in groups_of.remove(&cell).unwrap_or_default() {
            pending.extend(
                std::mem::take(&mut groups[place])
                    .into_iter()
                    .filter(|&cell| cell != Cell::ZERO && reached.insert(cell)),
            );
        }
    }
    reached
}

fn equate(sums: &mut Vec<Sum>, weights: impl Iterator<Item = (Cell, i64)>, bound: i64) {
    let sum = Sum::of(weights.collect(), bound.into());
    sums.extend([sum.negated(0), sum]);
}

/// Gives each value of the `chosen` cells a Boolean, and adds the rows that say what those mean.
fn choices(
    poster: &mut Poster<'_>,
    chosen: &BTreeSet<Cell>,
    outline: &Outline,
    sums: &mut Vec<Sum>,
) -> Result<Choices, Conflict> {
    let mut choices = Choices::from_iter(chosen.iter().map(|&cell| (cell, BTreeMap::new())));
    let known = outline
        .equalities
        .iter()
        .filter(|(cell, _, literal)| chosen.contains(cell) && literal.cell() != Cell::ZERO);
    let says_yes = HashMap::<_, _>::from_iter(
        known
            .clone()
            .filter(|(.., literal)| !literal.0.is_negated())
            .map(|&(cell, value, literal)| ((cell, value), literal.cell())),
    );
    for (&cell, booleans) in &mut choices {
        for value in Vec::from_iter(poster.store.values(cell.plus(0))) {
            let boolean =
                says_yes.get(&(cell, value)).copied().unwrap_or_else(|| poster.new_literal().cell());
            if !says_yes.contains_key(&(cell, value)) {
                poster.equality(cell, value, CellLiteral(boolean.side(false)))?;
            }
            booleans.insert(value, boolean);
        }
        equate(sums, booleans.values().map(|&boolean| (boolean, 1)), 1);
        equate(sums, booleans.iter().map(|(&value, &boolean)| (boolean, value)).chain([(cell, -1)]), 0);
    }
    for &(cell, value, CellLiteral(side)) in known {
        if let Some(&boolean) = choices[&cell].get(&value).filter(|&&boolean| boolean != side.cell()) {
            equate(sums, [(boolean, 1), (side.cell(), -side.sign())].into_iter(), side.is_negated().into());
        }
    }
    Ok(choices)
}

/// At most one of the `views` takes each value, and just one if they have no values to spare.
fn limit_takers(views: &[CellView], choices: &Choices, sums: &mut Vec<Sum>) {
    let (mut takers, mut listed) = (BTreeMap::<i64, Vec<(Cell, i64)>>::new(), 0);
    for (view, booleans) in views.iter().filter_map(|view| Some((view, choices.get(&view.cell)?))) {
        booleans
            .iter()
            .for_each(|(value, &boolean)| takers.entry(value + view.offset).or_default().push((boolean, 1)));
        listed += 1;
    }
    let is_tight = takers.len() == listed;
    for weights in takers.into_values() {
        if is_tight { equate(sums, weights.into_iter(), 1) } else { sums.push(Sum::of(weights, 1)) }
    }
}

impl Program {
    /// A guess at the work of solving it.
    pub fn steps(&self) -> u64 {
        (self.cells.len() * self.rows.len().min(self.cells.len())) as u64 * 2
    }

    fn new(
        poster: &Poster<'_>,
        objective: Cell,
        sums: Vec<Sum>,
        outline: &Outline,
        choices: &Choices,
    ) -> Self {
        let cells = Vec::from_iter(BTreeSet::from_iter(sums.iter().flat_map(Sum::cells).chain([objective])));
        let column = |cell: Cell| cells.partition_point(|&own| own < cell);
        let (mut rows, mut numbers) = (Vec::<Row>::new(), HashMap::<_, usize>::new());
        for sum in sums.iter().filter(|sum| !sum.terms.is_empty()) {
            let key = |sign: i64| {
                (
                    Vec::from_iter(sum.weights().map(|(cell, weight)| (column(cell), sign * weight))),
                    sign * sum.bound as i64,
                )
            };
            if let Some(&opposite) = numbers.get(&key(-1)) {
                rows[opposite].is_equation = true;
            } else {
                numbers.entry(key(1)).or_insert_with_key(|(terms, bound)| {
                    rows.push(Row::new(terms.clone(), *bound));
                    rows.len() - 1
                });
            }
        }
        let arcs_of = |view: &CellView, nodes: usize| {
            let booleans = choices.get(&view.cell)?;
            Some(Vec::from_iter(
                (0..nodes as i64)
                    .map(|node| booleans.get(&(node - view.offset)).map(|&boolean| column(boolean))),
            ))
        };
        let circuits = outline
            .circuits
            .iter()
            .filter_map(|views| views.iter().map(|view| arcs_of(view, views.len())).collect());
        let spans = cells.iter().map(|&cell| poster.store.initial_span(cell) as f64).collect();
        Self { objective: column(objective), circuits: circuits.collect(), spans, rows, cells }
    }
}
