//! More pigeons than holes, where each hole is a sum of its own.
//!
//! A *demand* is a set of choices of which some must be made, such as the values of a cell. A *supply* is one of which
//! only some may be. Before any guess, a flow must lead from the demands to the supplies.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::network::{Poster, Price, Propagated, Propagator, Scratch, Sleep, Sum};
use crate::store::{Cell, CellLiteral, Conflict, Domains, Side};

/// The search for a flow gives up after looking at each choice this often, on average.
const EFFORT: usize = 64;

/// That a cell has a value.
type Choice = (Cell, i64);

pub(super) fn post(poster: &mut Poster<'_>) {
    let sure = poster.inequalities().iter().filter(|own| own.guard == CellLiteral::TRUE);
    let sums: Vec<Sum> = sure.map(|own| own.sum.clone()).collect();
    let meanings = poster
        .outline()
        .equalities
        .iter()
        .map(|&(cell, value, literal)| (literal.0, (cell, value)))
        .collect();
    poster.add(Flow { sums, meanings }, Price::Dear, []);
}

struct Flow {
    sums: Vec<Sum>,
    /// The literals that stand for a choice of another cell.
    meanings: HashMap<Side, Choice>,
}

struct Tally {
    choices: Vec<Choice>,
    /// How many must be made, or may be.
    number: usize,
}

impl Flow {
    /// The choice that is made when a side of a Boolean rises, if that side says yes.
    fn choice(&self, side: Side) -> Option<Choice> {
        let says_yes = !side.is_negated() && !self.meanings.contains_key(&side.opposite());
        self.meanings.get(&side).copied().or(says_yes.then_some((side.cell(), 1)))
    }

    /// The supply and the demand that a sum makes of its Booleans of weight 1.
    fn tallies(&self, sum: &Sum, store: &Domains) -> [Tally; 2] {
        let slack = sum.bound - sum.terms.iter().map(|term| term.times(store.least(term.side))).sum::<i128>();
        let slack = slack.clamp(0, sum.terms.len() as i128) as usize;
        let open =
            sum.terms.iter().filter(|term| term.weight == 1 && store.initial_span(term.side.cell()) == 1);
        let open = open.map(|term| term.side).filter(|side| !store.domain(side.cell()).is_fixed());
        let supplied = open.clone().filter_map(|side| self.choice(side)).collect();
        let demanded: Vec<Choice> = open.filter_map(|side| self.choice(side.opposite())).collect();
        [
            Tally { choices: supplied, number: slack },
            Tally { number: demanded.len().saturating_sub(slack), choices: demanded },
        ]
    }

    /// The supplies, tightest first, and demands that share no choice.
    fn supplies_and_demands(&self, store: &Domains) -> (Vec<Tally>, Vec<Tally>) {
        let mut cells = Vec::from_iter(self.meanings.values().map(|&(cell, _)| cell));
        cells.sort_unstable();
        let values = |same: &[Cell]| {
            let (view, has_a_literal_each) =
                (same[0].plus(0), store.size(same[0].plus(0)) <= same.len() as u64);
            has_a_literal_each.then(|| Tally {
                choices: store.values(view).map(|value| (view.cell, value)).collect(),
                number: 1,
            })
        };
        let (mut supplies, mut demands) =
            (Vec::new(), Vec::from_iter(cells.chunk_by(Cell::eq).filter_map(values)));
        for [supply, demand] in self.sums.iter().map(|sum| self.tallies(sum, store)) {
            supplies.extend((supply.number < supply.choices.len()).then_some(supply));
            demands.extend((demand.number > 0).then_some(demand));
        }
        let share = |supply: &Tally| (supply.number << 20) / supply.choices.len();
        supplies.sort_by_key(share);
        let mut used = HashSet::new();
        demands.retain(|demand| demand.choices.iter().all(|&choice| used.insert(choice)));
        (supplies, demands)
    }
}

impl Propagator for Flow {
    fn propagate(&self, store: &mut Domains, _: &mut Scratch) -> Propagated {
        let (supplies, demands) = self.supplies_and_demands(store);
        let mut demand_of: HashMap<Choice, usize> = HashMap::new();
        for (place, demand) in demands.iter().enumerate() {
            demand_of.extend(demand.choices.iter().map(|&choice| (choice, place)));
        }
        let mut graph =
            Residual { arcs: vec![Vec::new(); demands.len() + supplies.len()], room: vec![0; demands.len()] };
        for supply in &supplies {
            let node = graph.room.len();
            graph.room.push(supply.number);
            // The other half of an equation would supply just what that demands.
            if !supply.choices.iter().all(|choice| demand_of.get(choice) == demand_of.get(&supply.choices[0]))
            {
                supply
                    .choices
                    .iter()
                    .filter_map(|choice| demand_of.remove(choice))
                    .for_each(|demand| graph.arcs[demand].push(node));
            }
        }
        // A choice that no supply limits is free.
        let needs = |(node, demand): (usize, &Tally)| {
            std::iter::repeat_n(
                node,
                demand.number.saturating_sub(demand.choices.len() - graph.arcs[node].len()),
            )
        };
        let needs: Vec<usize> = demands.iter().enumerate().flat_map(needs).collect();
        if graph.is_short_for(&needs) { Err(Conflict) } else { Ok(Sleep::Retired) }
    }
}

/// The demands and then the supplies. Each choice is an arc to its supply, and back once it is made.
struct Residual {
    arcs: Vec<Vec<usize>>,
    /// How many more choices each node takes.
    room: Vec<usize>,
}

impl Residual {
    /// Whether it is proved that one choice cannot be made for each of these nodes.
    fn is_short_for(&mut self, needs: &[usize]) -> bool {
        let mut effort = EFFORT * self.arcs.iter().map(Vec::len).sum::<usize>();
        // For each node, the latest search that reached it, and from where.
        let mut visits = vec![(usize::MAX, 0); self.arcs.len()];
        for (search, &start) in needs.iter().enumerate() {
            let mut queue = VecDeque::from([start]);
            visits[start] = (search, start);
            let mut end = loop {
                let Some(node) = queue.pop_front() else { return true };
                if self.room[node] > 0 {
                    break node;
                }
                let Some(left) = effort.checked_sub(self.arcs[node].len()) else { return false };
                effort = left;
                for &next in &self.arcs[node] {
                    if visits[next].0 != search {
                        visits[next] = (search, node);
                        if self.room[next] > 0 { queue.push_front(next) } else { queue.push_back(next) }
                    }
                }
            };
            self.room[end] -= 1;
            while end != start {
                let from = visits[end].1;
                let place =
                    self.arcs[from].iter().position(|&to| to == end).expect("the search came this way");
                self.arcs[from].swap_remove(place);
                self.arcs[end].push(from);
                end = from;
            }
        }
        false
    }
}
