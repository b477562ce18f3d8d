//! Branching by formulas: working out their features at a node, and putting the candidates in order.

use super::experience::Experience;
use super::position::Position;
use crate::contract::{Feature, Heuristics, Ranking};
use crate::number::Random;

pub(super) struct Ranker {
    aspects: Option<Ranking>,
    values: Option<Ranking>,
    /// The dead ends of each aspect, and its activity, if a formula asks.
    failures: Experience,
    pub activity: Option<Experience>,
    counts_failures: bool,
    candidates: Vec<usize>,
    room: Vec<f64>,
    /// For values: each key's costs, and their places in order.
    costs: Vec<f64>,
    places: Vec<usize>,
    /// And what each would cost by the problem's own measure.
    own_costs: Vec<u64>,
}

/// From 0 up to 1.
fn fraction(draws: &mut Random) -> f64 {
    (draws.next() >> 11) as f64 / (1_u64 << 53) as f64
}

/// Writes a feature of some aspects that needs no memory of the search.
#[inline(always)]
fn fill(
    feature: Feature,
    problem: &dyn Position,
    aspects: &[usize],
    depth: usize,
    draws: &mut Random,
    column: &mut [f64],
) {
    let mut each = |of: &mut dyn FnMut(usize) -> f64| {
        column.iter_mut().zip(aspects).for_each(|(own, &aspect)| *own = of(aspect))
    };
    match feature {
        Feature::Least => each(&mut |aspect| *problem.value_range(aspect).start() as f64),
        Feature::Greatest => each(&mut |aspect| *problem.value_range(aspect).end() as f64),
        Feature::Index => each(&mut |aspect| aspect as f64),
        Feature::Random => each(&mut |_| fraction(draws)),
        Feature::Size => problem.write_sizes(aspects, column),
        Feature::Degree => problem.write_degrees(aspects, column),
        Feature::Depth => column.fill(depth as f64),
        _ => unreachable!("the caller has the others"),
    }
}

/// A cost that is no number is the worst.
#[inline(always)]
fn comparable(cost: f64) -> f64 {
    if cost < f64::INFINITY { cost } else { f64::INFINITY }
}

impl Ranker {
    /// `None` if there is no formula to follow.
    pub fn new(heuristics: &Heuristics, may_rank_values: bool) -> Option<Box<Self>> {
        let aspects = heuristics.own_aspect_ranking().filter(|_| heuristics.policy.is_none()).cloned();
        let values = heuristics.value_ranking.clone().filter(|_| may_rank_values);
        let uses = |feature| aspects.as_ref().is_some_and(|ranking| ranking.uses(feature));
        let ranker = Self {
            failures: Experience::new(),
            activity: uses(Feature::Activity).then(Experience::new),
            counts_failures: uses(Feature::Failures) || uses(Feature::Wdeg),
            aspects,
            values,
            candidates: Vec::new(),
            room: Vec::new(),
            costs: Vec::new(),
            places: Vec::new(),
            own_costs: Vec::new(),
        };
        (ranker.aspects.is_some() || ranker.values.is_some()).then(|| Box::new(ranker))
    }

    pub fn ranks_aspects(&self) -> bool {
        self.aspects.is_some()
    }

    pub fn remembers(&self) -> bool {
        self.counts_failures || self.activity.is_some()
    }

    pub fn blame(&mut self, aspect: usize) {
        self.failures.reward(aspect);
        self.activity.iter_mut().for_each(|activity| activity.reward(aspect));
    }

    /// The open aspect with the least costs; of equals, the first.
    pub fn choose(&mut self, problem: &dyn Position, depth: usize, draws: &mut Random) -> Option<usize> {
        let Self { aspects, candidates, room, failures, activity, .. } = self;
        let keys = &aspects.as_ref()?.keys;
        candidates.clear();
        problem.list_open(candidates);
        for (number, key) in keys.iter().enumerate() {
            if candidates.len() <= 1 {
                break;
            }
            let costs = key.costs(candidates.len(), room, |feature, column| match feature {
                Feature::Wdeg => problem.write_weighted_degrees(candidates, failures, column),
                Feature::Failures => {
                    column
                        .iter_mut()
                        .zip(&*candidates)
                        .for_each(|(own, &aspect)| *own = failures.count(aspect));
                }
                Feature::Activity => {
                    let activity = activity.as_ref().expect("it is kept for this");
                    column
                        .iter_mut()
                        .zip(&*candidates)
                        .for_each(|(own, &aspect)| *own = activity.score(aspect));
                }
                _ => fill(feature, problem, candidates, depth, draws, column),
            });
            let (mut first, mut least) = (0, f64::INFINITY);
            for (place, &cost) in costs.iter().enumerate() {
                // Which one is better is hard to foresee, so there is no branch.
                first = std::hint::select_unpredictable(cost < least, place, first);
                least = if cost < least { cost } else { least };
            }
            if number + 1 == keys.len() {
                return Some(candidates[first]);
            }
            let mut kept = 0;
            for (place, &cost) in costs.iter().enumerate() {
                candidates[kept] = candidates[place];
                kept += usize::from(comparable(cost) == least);
            }
            candidates.truncate(kept);
        }
        candidates.first().copied()
    }

    /// Puts the ascending `values` of an aspect in order, if there is a formula for that. Equals stay as they are.
    pub fn sort(
        &mut self,
        problem: &mut dyn Position,
        aspect: usize,
        values: &mut [usize],
        depth: usize,
        draws: &mut Random,
    ) {
        let Self { values: Some(ranking), candidates, room, costs, places, own_costs, .. } = self else {
            return;
        };
        let count = values.len();
        costs.clear();
        for key in ranking.keys.iter() {
            let own = key.costs(count, room, |feature, column| {
                let places = column.iter_mut().enumerate();
                match feature {
                    Feature::Value => places
                        .for_each(|(place, own)| *own = problem.value_number(aspect, values[place]) as f64),
                    Feature::Place => places.for_each(|(place, own)| *own = place as f64),
                    Feature::Random => column.fill_with(|| fraction(draws)),
                    // The problem's costs are too large for a float, so each is given as its rank.
                    Feature::Cost => {
                        own_costs.clear();
                        own_costs.extend(values.iter().map(|&value| problem.value_cost(aspect, value)));
                        let rank = |place: usize| {
                            own_costs.iter().filter(|&&other| other < own_costs[place]).count()
                        };
                        places.for_each(|(place, own)| *own = rank(place) as f64);
                    }
                    _ => {
                        fill(feature, problem, &[aspect], depth, draws, &mut column[..1]);
                        let shared = column[0];
                        column.fill(shared);
                    }
                }
            });
            costs.extend(own.iter().copied().map(comparable));
        }
        places.clear();
        places.extend(0..count);
        let costs_at = |place: usize| costs[place..].iter().step_by(count);
        places.sort_unstable_by(|&one, &other| {
            costs_at(one).partial_cmp(costs_at(other)).expect("none is NaN").then(one.cmp(&other))
        });
        candidates.clear();
        candidates.extend(places.iter().map(|&place| values[place]));
        values.copy_from_slice(candidates);
    }
}
