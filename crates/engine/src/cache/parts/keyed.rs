//! A user's [`Problem`], counted by its keys and its links.

use std::sync::Arc;

use super::{ByParts, Divisible, Finding, urgencies};
use crate::bits::{Bitmap, Values, Words};
use crate::cache::{Links, Shortcut};
use crate::contract::{Key, Problem};
use crate::run::{Run, Standing, Stop, Ticker};

/// Whether a problem that has been prepared has anything to count, and writes keys.
pub fn has_keys(problem: &impl Problem) -> bool {
    let (open, mut key) = (Vec::from_iter(problem.open_aspects()), Key::default());
    !open.is_empty() && {
        problem.cache_key(&open, &mut key);
        !key.is_declined
    }
}

/// The count of a problem that has been prepared, has open aspects and writes keys.
pub fn by_keys<'a, P: Problem + 'a>(problem: P) -> Shortcut<'a> {
    let aspects = problem.open_aspects().count() as u64;
    let start = move |run: &Run, room| {
        let (problem, urgencies) = (problem.clone(), urgencies_by_links(&problem, run)?);
        let copy = move || -> Option<Box<dyn Divisible + 'a>> {
            let (problem, is_alive, steps) = (problem.clone(), true, 0);
            Some(match urgencies.clone() {
                Some(urgencies) => {
                    let mut was_open = Bitmap::new(urgencies.len());
                    let (is_open, is_gathered) = (was_open.clone(), was_open.clone());
                    for aspect in problem.open_aspects() {
                        was_open.insert(aspect);
                    }
                    Box::new(Linked { problem, is_alive, urgencies, was_open, is_open, is_gathered, steps })
                }
                None => Box::new(Unlinked { problem, is_alive, open: Vec::new(), steps }),
            })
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
    urgencies_of_open(&Vec::from_iter(problem.open_aspects()), edges, run)
}

/// The part of [`urgencies_by_links`] that need not be compiled for each problem.
fn urgencies_of_open(
    open: &[usize],
    mut edges: Vec<(usize, usize)>,
    run: &Run,
) -> Result<Option<Arc<[usize]>>, Stop> {
    let highest = open.iter().chain(edges.iter().map(|(_, other)| other)).max().copied().unwrap_or(0);
    if highest >= Links::MAX_VERTICES {
        return Ok(None);
    }
    let mut is_open = vec![false; highest + 1];
    open.iter().for_each(|&aspect| is_open[aspect] = true);
    edges.retain(|&(_, other)| is_open[other]);
    Ok(Some(urgencies(&Links::new(highest + 1, edges), run)?.0.into()))
}

fn standing(is_alive: bool) -> Standing<()> {
    if is_alive { Standing::Solved(()) } else { Standing::Refuted }
}

/// A problem that never comes apart. It is one part, with one member that stands for whatever is open.
struct Unlinked<P> {
    problem: P,
    is_alive: bool,
    /// Room to work in.
    open: Vec<usize>,
    steps: u64,
}

impl<P: Problem> Divisible for Unlinked<P> {
    fn members(&self) -> Vec<usize> {
        vec![0]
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
        Ok(standing(self.is_alive))
    }

    fn undo(&mut self, aspect: usize, value: usize) {
        self.problem.undo(aspect, value);
    }

    fn start_dividing(&mut self, _members: &[usize]) {}

    fn gather(&mut self, member: usize, part: &mut Vec<usize>) {
        part.push(member);
    }

    fn is_gathered(&self, _member: usize) -> bool {
        true
    }

    fn examine(&mut self, _part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding {
        let Some(aspect) = self.problem.most_constrained() else {
            return Finding::Count(self.problem.weight());
        };
        self.open.clear();
        self.open.extend(self.problem.open_aspects());
        self.steps += node_steps(self.open.len());
        key.push_list(&self.open);
        self.problem.cache_key(&self.open, key);
        values.extend(self.problem.values(aspect).members());
        Finding::BranchOn(aspect)
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}

/// A problem with links. Its members are its aspects.
struct Linked<P> {
    problem: P,
    is_alive: bool,
    urgencies: Arc<[usize]>,
    /// At the start.
    was_open: Bitmap,
    is_open: Bitmap,
    is_gathered: Bitmap,
    steps: u64,
}

impl<P: Problem> Divisible for Linked<P> {
    fn members(&self) -> Vec<usize> {
        self.problem.open_aspects().collect()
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
        Ok(standing(self.is_alive))
    }

    fn undo(&mut self, aspect: usize, value: usize) {
        self.problem.undo(aspect, value);
    }

    fn start_dividing(&mut self, _members: &[usize]) {
        let (was_open, is_open, mut open) = (&*self.was_open, &mut *self.is_open, 0);
        is_open.fill(0);
        self.is_gathered.fill(0);
        for aspect in self.problem.open_aspects() {
            assert!(
                was_open.has(aspect),
                "a problem that has `links` must list aspect {aspect} as open from the start"
            );
            open += usize::from(is_open.insert(aspect));
        }
        assert!(open > 0 || self.problem.weight() == 1, "a problem that has `links` cannot have a `weight`");
        self.steps += node_steps(open);
    }

    fn gather(&mut self, member: usize, part: &mut Vec<usize>) {
        let (problem, steps) = (&self.problem, &mut self.steps);
        let (is_open, is_gathered) = (&*self.is_open, &mut *self.is_gathered);
        let mut is_new = |aspect: usize| {
            *steps += 1;
            is_open.has(aspect) && is_gathered.insert(aspect)
        };
        if is_new(member) {
            part.push(member);
        }
        let mut next = 0;
        while let Some(&aspect) = part.get(next) {
            part.extend(problem.links(aspect).into_iter().flatten().filter(|&other| is_new(other)));
            next += 1;
        }
    }

    fn is_gathered(&self, member: usize) -> bool {
        self.is_gathered.has(member)
    }

    fn examine(&mut self, part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding {
        let priority = |&aspect: &usize| (self.problem.values(aspect).size() <= 1, self.urgencies[aspect]);
        let aspect = part.iter().copied().max_by_key(priority).expect("a part has a member");
        self.problem.cache_key(part, key);
        values.extend(self.problem.values(aspect).members());
        Finding::BranchOn(aspect)
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
