//! Branching by formulas: working out their features at a node, and putting the candidates in order.

use super::experience::Experience;
use super::position::Position;
use crate::contract::{Candidate, Feature, Heuristics, Ranking};
use crate::number::Random;

pub(super) struct Ranker {
    aspects: Option<Ranking>,
    values: Option<Ranking>,
    /// The dead ends of each aspect, and its activity, if a formula asks.
    failures: Experience,
    pub activity: Option<Experience>,
    counts_failures: bool,
    needs_wdeg: bool,
    /// Room for one node: its candidates, a formula's stack, and each key's costs.
    candidates: Vec<Candidate>,
    stack: Vec<f64>,
    costs: Vec<f64>,
    /// For values, their places in order, and what each costs by the problem's own measure.
    places: Vec<usize>,
    own_costs: Vec<u64>,
}

/// A feature of an aspect that needs no memory of the search.
#[inline(always)]
fn measure(feature: Feature, problem: &dyn Position, aspect: usize, depth: usize, draws: &mut Random) -> f64 {
    match feature {
        Feature::Size => problem.size(aspect) as f64,
        Feature::Least => *problem.value_range(aspect).start() as f64,
        Feature::Greatest => *problem.value_range(aspect).end() as f64,
        Feature::Degree => problem.degree(aspect).map_or(f64::NAN, |degree| degree as f64),
        Feature::Index => aspect as f64,
        Feature::Depth => depth as f64,
        Feature::Random => (draws.next() >> 11) as f64 / (1_u64 << 53) as f64,
        _ => unreachable!("the caller has the others"),
    }
}

/// A cost that is no number is the worst.
fn comparable(cost: f64) -> f64 {
    cost.min(f64::INFINITY)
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
            needs_wdeg: uses(Feature::Wdeg),
            aspects,
            values,
            candidates: Vec::new(),
            stack: Vec::new(),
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
        let Self { aspects, candidates, stack, costs, failures, activity, needs_wdeg, .. } = self;
        let count = problem.survey(needs_wdeg.then_some(failures), candidates);
        let (keys, mut left) = (&aspects.as_ref()?.keys, &mut candidates[..count]);
        for (number, key) in keys.iter().enumerate() {
            for &feature in
                key.features.iter().filter(|feature| !matches!(feature, Feature::Size | Feature::Wdeg))
            {
                for candidate in left.iter_mut() {
                    candidate[feature] = match (feature, &activity) {
                        (Feature::Failures, _) => failures.count(candidate.number),
                        (Feature::Activity, Some(activity)) => activity.score(candidate.number),
                        _ => measure(feature, problem, candidate.number, depth, draws),
                    };
                }
            }
            if number + 1 == keys.len() {
                let (mut first, mut least) = (0, f64::INFINITY);
                key.costs(left, stack, |place, cost| {
                    // Which one is better is hard to foresee, so there is no branch.
                    first = std::hint::select_unpredictable(cost < least, place, first);
                    least = if cost < least { cost } else { least };
                });
                return left.get(first).map(|candidate| candidate.number);
            }
            costs.clear();
            key.costs(left, stack, |_, cost| costs.push(comparable(cost)));
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            let mut kept = 0;
            for (place, &cost) in costs.iter().enumerate() {
                left[kept] = left[place];
                kept += usize::from(cost == least);
            }
            left = &mut left[..kept];
            if let [only] = left {
                return Some(only.number);
            }
        }
        unreachable!("a ranking has a last key")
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
        let Self { values: Some(ranking), candidates, stack, costs, places, own_costs, .. } = self else {
            return;
        };
        let count = values.len();
        own_costs.clear();
        if ranking.uses(Feature::Cost) {
            own_costs.extend(values.iter().map(|&value| problem.value_cost(aspect, value)));
        }
        costs.clear();
        for key in ranking.keys.iter() {
            for (place, &value) in values.iter().enumerate() {
                let candidate = Candidate::enter(candidates, place, value);
                for &feature in &key.features {
                    candidate[feature] = match feature {
                        Feature::Value => problem.value_number(aspect, value) as f64,
                        Feature::Place => place as f64,
                        // The problem's costs are too large for a float, so each is given as its rank.
                        Feature::Cost => {
                            own_costs.iter().filter(|&&other| other < own_costs[place]).count() as f64
                        }
                        _ => measure(feature, problem, aspect, depth, draws),
                    };
                }
            }
            key.costs(&candidates[..count], stack, |_, cost| costs.push(comparable(cost)));
        }
        places.clear();
        places.extend(0..count);
        let costs_at = |place: usize| costs[place..].iter().step_by(count);
        places.sort_unstable_by(|&one, &other| {
            costs_at(one).partial_cmp(costs_at(other)).expect("none is NaN").then(one.cmp(&other))
        });
        values.iter_mut().zip(places).for_each(|(value, place)| *value = candidates[*place].number);
    }
}
