//! A user's [`Problem`], counted by its keys and its links.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::{ByParts, Divisible, Finding, urgencies};
use crate::bits::Values;
use crate::engine::cache::Shortcut;
use crate::engine::contract::{Key, Problem};
use crate::engine::run::{Run, Standing, Stop, Ticker};
use crate::graph::{Graph, MAX_VERTICES};

/// Whether a problem that has been prepared has anything to count, and writes keys.
pub(crate) fn has_keys(problem: &impl Problem) -> bool {
    let (open, mut key) = (Vec::from_iter(problem.open_aspects()), Key::default());
    !open.is_empty() && {
        problem.cache_key(&open, &mut key);
        !key.is_declined
    }
}

/// The count of a problem that has been prepared, and [`has_keys`].
pub(crate) fn by_keys<'a, P: Problem + 'a>(problem: P) -> Shortcut<'a> {
    let aspects = problem.open_aspects().count() as u64;
    let start = move |run: &Run, room| {
        let (problem, urgencies) = (problem.clone(), urgencies_by_links(&problem, run)?);
        let copy = move || -> Option<Box<dyn Divisible + 'a>> {
            let is_open = FixedBitSet::with_capacity(urgencies.as_ref().map_or(1, |all| all.len()));
            let (problem, urgencies, open) = (problem.clone(), urgencies.clone(), Vec::new());
            Some(Box::new(Keyed {
                problem,
                urgencies,
                is_alive: true,
                is_gathered: is_open.clone(),
                is_open,
                open,
                steps: 0,
            }))
        };
        Ok(Some(ByParts::start(Box::new(copy), room)))
    };
    Shortcut { node_steps: node_steps(aspects as usize), setup_steps: 1000 * aspects, start: Box::new(start) }
}

/// Most problems look at each open aspect to choose the next.
fn node_steps(aspects: usize) -> u64 {
    5 + 2 * aspects as u64
}

/// `None` if the problem has no links, or aspects with too large numbers.
fn urgencies_by_links(problem: &impl Problem, run: &Run) -> Result<Option<Arc<[usize]>>, Stop> {
    let mut edges = Vec::new();
    for aspect in problem.open_aspects() {
        run.budget.check_clock()?;
        let Some(links) = problem.links(aspect) else { return Ok(None) };
        edges.extend(links.map(|other| (aspect, other)));
    }
    let highest = problem.open_aspects().chain(edges.iter().map(|&(_, other)| other)).max().unwrap_or(0);
    if highest >= MAX_VERTICES {
        return Ok(None);
    }
    let mut is_open = vec![false; highest + 1];
    problem.open_aspects().for_each(|aspect| is_open[aspect] = true);
    edges.retain(|&(_, other)| is_open[other]);
    Ok(Some(urgencies(&Graph::from_edges(highest + 1, edges), run)?.0.into()))
}

struct Keyed<P> {
    problem: P,
    /// Without them the problem has no links. It is then one part, whose only member stands for all that is open.
    urgencies: Option<Arc<[usize]>>,
    is_alive: bool,
    /// The open aspects, and those of them that have been gathered.
    is_open: FixedBitSet,
    is_gathered: FixedBitSet,
    /// Room to work in.
    open: Vec<usize>,
    steps: u64,
}

impl<P: Problem> Divisible for Keyed<P> {
    fn members(&self) -> Vec<usize> {
        if self.urgencies.is_some() { self.problem.open_aspects().collect() } else { vec![0] }
    }

    fn assign(&mut self, aspect: usize, value: usize) {
        self.is_alive = self.problem.assign(aspect, value);
    }

    fn settle(
        &mut self,
        _members: &[usize],
        _steps: u64,
        _ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop> {
        Ok(if self.is_alive { Standing::Solved(()) } else { Standing::Refuted })
    }

    fn undo(&mut self, aspect: usize, value: usize) {
        self.problem.undo(aspect, value);
    }

    fn start_dividing(&mut self, _members: &[usize]) {
        self.open.clear();
        self.open.extend(self.problem.open_aspects());
        self.steps += node_steps(self.open.len());
        self.is_open.clear();
        self.is_gathered.clear();
        if self.urgencies.is_none() {
            return self.is_open.insert(0);
        }
        assert!(
            !self.open.is_empty() || self.problem.weight() == 1,
            "a problem that has `links` cannot have a `weight`"
        );
        for &aspect in &self.open {
            let was_open = aspect < self.is_open.len();
            assert!(was_open, "a problem that has `links` must list aspect {aspect} as open from the start");
            self.is_open.insert(aspect);
        }
    }

    fn gather(&mut self, member: usize, part: &mut Vec<usize>) {
        let Self { problem, urgencies, is_open, is_gathered, steps, .. } = self;
        let mut is_new = |aspect: usize| {
            *steps += 1;
            is_open.contains(aspect) && !is_gathered.put(aspect)
        };
        part.extend(is_new(member).then_some(member));
        let mut next = 0;
        while let Some(&aspect) = part.get(next).filter(|_| urgencies.is_some()) {
            part.extend(problem.links(aspect).into_iter().flatten().filter(|&other| is_new(other)));
            next += 1;
        }
    }

    fn is_gathered(&self, member: usize) -> bool {
        self.is_gathered.contains(member)
    }

    fn examine(&mut self, part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding {
        let problem = &self.problem;
        let (aspects, chosen) = match &self.urgencies {
            Some(urgencies) => {
                let priority = |&aspect: &usize| (problem.values(aspect).size() <= 1, urgencies[aspect]);
                (part, part.iter().copied().max_by_key(priority))
            }
            None => {
                key.push_list(&self.open);
                (&self.open[..], problem.most_constrained())
            }
        };
        let Some(aspect) = chosen else { return Finding::Count(problem.weight()) };
        problem.cache_key(aspects, key);
        values.extend(problem.values(aspect).members());
        Finding::BranchOn(aspect)
    }

    fn has_only_solvable_parts(&self) -> bool {
        false
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
