//! SAT as a [`Problem`]: DPLL with look-ahead. Each variable takes 0 for false or 1 for true.

use std::sync::Arc;

use backtrail_engine::bits::Trail;
use backtrail_engine::{Count, Goal, Problem, ValueOrder};

use super::assignment::{Assignment, ClauseWeights};
use super::index::{Index, SatLiteral};

/// How much the SAT search deduces after each choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Propagation {
    /// A clause with one open literal makes it true.
    Units,
    /// Also, promising variables are tried both ways, and a way that fails by unit propagation is ruled out.
    #[default]
    LookAhead,
}

impl Propagation {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Units, Self::LookAhead];

    /// The name that `--propagate` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Units => "units",
            Self::LookAhead => "look-ahead",
        }
    }
}

/// Look-ahead tries the best of every this many open variables, but at least `MIN_CANDIDATES`.
const CANDIDATE_SHARE: usize = 6;
const MIN_CANDIDATES: usize = 12;

/// What a node's look-ahead concluded.
#[derive(Clone, Copy, Debug, Default)]
struct SearchLevel {
    /// The number of variables that were set before the node's choice.
    set_before: usize,
    /// The literal to try first.
    best: Option<SatLiteral>,
}

#[derive(Clone, Debug)]
pub(super) struct Dpll<'a> {
    index: Arc<Index>,
    /// The variables that a solution reports, if they are not all of them.
    names: Option<&'a [String]>,
    propagation: Propagation,
    goal: Goal,
    assignment: Assignment,
    /// Variables whose clauses are all true. Unless every model is to be listed, they need no branch.
    is_free: Trail<bool>,
    levels: Vec<SearchLevel>,
    culprit: Option<usize>,
    /// Scratch: each unset literal's [`Assignment::demand`], and the open variables with their promise.
    demand: Vec<f32>,
    candidates: Vec<(f32, u32)>,
    weights: ClauseWeights,
}

impl<'a> Dpll<'a> {
    pub(super) fn new(index: Arc<Index>, names: Option<&'a [String]>, propagation: Propagation) -> Self {
        let variables = index.variables;
        Self {
            weights: ClauseWeights::new(&index),
            index,
            names,
            propagation,
            goal: Goal::All,
            assignment: Assignment::new(variables),
            is_free: Trail::new(vec![false; variables]),
            levels: vec![SearchLevel::default()],
            culprit: None,
            demand: vec![0.0; 2 * variables],
            candidates: Vec::new(),
        }
    }

    fn imply(&mut self, literal: SatLiteral) -> Result<f32, usize> {
        self.assignment.imply(&self.index, literal, &self.demand)
    }

    /// What a literal would lead to, without keeping it.
    fn try_out(&mut self, literal: SatLiteral) -> Option<f32> {
        let before = self.assignment.len();
        let tightening = self.imply(literal).ok();
        let implied = self.assignment.len() - before;
        self.assignment.truncate(before);
        tightening.map(|tightening| tightening + 0.01 * implied as f32)
    }

    /// Deduces what it can, and records the literal to branch on. Fails with the variable to blame.
    fn settle(&mut self) -> Result<(), usize> {
        let best = loop {
            let before = self.assignment.len();
            self.survey()?;
            let best = if self.propagation == Propagation::LookAhead {
                self.look_ahead()?
            } else {
                self.most_demanded()
            };
            // New facts may have made the winner set or free.
            if self.assignment.len() == before || best.is_some_and(|best| self.is_still_open(best)) {
                break best;
            }
        };
        let level = self.levels.len() - 1;
        self.levels[level].best = best;
        Ok(())
    }

    fn is_still_open(&mut self, literal: SatLiteral) -> bool {
        self.weights.forget();
        !self.assignment.is_set(literal as usize / 2)
            && self.assignment.demand(&self.index, literal, &mut self.weights) > 0.0
    }

    /// Measures the demand for every open literal, marks free variables, and lists the others as candidates.
    fn survey(&mut self) -> Result<(), usize> {
        self.candidates.clear();
        self.weights.forget();
        for variable in 0..self.index.variables {
            if self.assignment.is_set(variable) || self.is_free[variable] {
                continue;
            }
            let literal = 2 * variable as SatLiteral;
            let [negative, positive] = [literal, literal + 1]
                .map(|literal| self.assignment.demand(&self.index, literal, &mut self.weights));
            self.demand[2 * variable..][..2].copy_from_slice(&[negative, positive]);
            if negative + positive == 0.0 {
                self.is_free.set(variable, true);
            } else if negative * positive == 0.0
                && self.goal.wants_one()
                && self.propagation == Propagation::LookAhead
            {
                // A pure literal loses models, but never the last one.
                self.imply(literal + SatLiteral::from(positive > 0.0))?;
                self.weights.forget();
            } else {
                self.candidates.push((balance(negative, positive), variable as u32));
            }
        }
        Ok(())
    }

    fn most_demanded(&self) -> Option<SatLiteral> {
        let (_, variable) = *self.candidates.iter().min_by(|a, b| more_promising(a, b))?;
        let negative = 2 * variable as usize;
        Some(2 * variable + SatLiteral::from(self.demand[negative + 1] > self.demand[negative]))
    }

    /// Tries the most promising variables both ways. Returns the gentler literal of the one that tightens most.
    fn look_ahead(&mut self) -> Result<Option<SatLiteral>, usize> {
        let wanted = (self.candidates.len() / CANDIDATE_SHARE).max(MIN_CANDIDATES);
        if wanted < self.candidates.len() {
            self.candidates.select_nth_unstable_by(wanted, more_promising);
            self.candidates.truncate(wanted);
        }
        self.candidates.sort_unstable_by(more_promising);
        // Go round until every candidate has been tried since the last failure.
        let (mut best, mut since_failure) = (None::<(f32, SatLiteral)>, 0);
        for place in (0..self.candidates.len()).cycle() {
            if since_failure == self.candidates.len() {
                break;
            }
            since_failure += 1;
            let variable = self.candidates[place].1;
            if self.assignment.is_set(variable as usize) {
                continue;
            }
            let negative = self.try_out(2 * variable);
            let positive = negative.and_then(|_| self.try_out(2 * variable + 1));
            if let (Some(negative), Some(positive)) = (negative, positive) {
                let score = balance(negative, positive);
                if best.is_none_or(|(best, _)| score > best) {
                    best = Some((score, 2 * variable + SatLiteral::from(positive < negative)));
                }
            } else {
                self.imply(2 * variable + SatLiteral::from(negative.is_none()))?;
                (best, since_failure) = (None, 1);
            }
        }
        Ok(best.map(|(_, literal)| literal))
    }

    fn is_true(&self, variable: usize) -> bool {
        self.assignment.is_true(2 * variable as SatLiteral + 1)
    }

    fn best(&self) -> Option<SatLiteral> {
        self.levels[self.levels.len() - 1].best
    }
}

/// A score that is high when both of a variable's sides are.
fn balance(negative: f32, positive: f32) -> f32 {
    negative * positive + 0.01 * (negative + positive)
}

fn more_promising(a: &(f32, u32), b: &(f32, u32)) -> std::cmp::Ordering {
    b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
}

impl Problem for Dpll<'_> {
    type Values = u8;
    type Solution = Vec<bool>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (0..self.index.variables).filter(|&variable| {
            !self.assignment.is_set(variable) && (self.goal == Goal::All || !self.is_free[variable])
        })
    }

    fn values(&self, _variable: usize) -> u8 {
        0b11
    }

    fn assign(&mut self, variable: usize, value: usize) -> bool {
        self.levels.push(SearchLevel { set_before: self.assignment.len(), best: None });
        self.is_free.save();
        self.culprit = self.imply((2 * variable + value) as SatLiteral).and_then(|_| self.settle()).err();
        self.culprit.is_none()
    }

    fn undo(&mut self, _variable: usize, _value: usize) {
        self.is_free.restore();
        self.assignment.truncate(self.levels.pop().unwrap_or_default().set_before);
    }

    /// Free variables come out false.
    fn solution(&self) -> Vec<bool> {
        let reported = self.names.map_or(self.index.variables, <[_]>::len);
        (0..reported).map(|variable| self.is_true(variable)).collect()
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        self.goal = goal;
        let index = Arc::clone(&self.index);
        !index.has_empty_clause
            && index.units.iter().all(|&unit| self.imply(unit).is_ok())
            && self.settle().is_ok()
    }

    fn most_constrained(&self) -> Option<usize> {
        self.best().map(|literal| literal as usize / 2).or_else(|| self.open_aspects().next())
    }

    fn value_order(&self) -> ValueOrder {
        if self.goal.wants_one() { ValueOrder::LeastConstraining } else { ValueOrder::Ascending }
    }

    fn value_cost(&mut self, variable: usize, value: usize) -> u64 {
        let literal = (2 * variable + value) as SatLiteral;
        match self.best() {
            Some(best) if best / 2 == literal / 2 => u64::from(best != literal),
            _ => {
                self.weights.forget();
                (1000.0 * self.assignment.demand(&self.index, literal ^ 1, &mut self.weights)) as u64
            }
        }
    }

    fn weight(&self) -> Count {
        Count::from(2).pow((self.index.variables - self.assignment.len()) as u32)
    }

    /// The number of clauses that the variable is in.
    fn degree(&self, variable: usize) -> Option<usize> {
        let both_ways = &self.index.occurrences[2 * variable..][..2];
        Some(both_ways.iter().map(|own| own.binary.len() + own.ternary.len() + own.long.len()).sum())
    }

    fn culprit(&self) -> Option<usize> {
        self.culprit
    }

    fn settled(&self) -> Option<Vec<(usize, usize)>> {
        let set = (0..self.index.variables).filter(|&variable| self.assignment.is_set(variable));
        Some(set.map(|variable| (variable, usize::from(self.is_true(variable)))).collect())
    }

    fn label(&self, variable: usize, value: usize) -> String {
        match self.names.and_then(|names| names.get(variable)) {
            Some(name) => format!("{name}={}", value == 1),
            None => format!("x{}={}", variable + 1, value == 1),
        }
    }
}
