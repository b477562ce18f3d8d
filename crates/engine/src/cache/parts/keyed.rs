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
            let linkage =
                urgencies.clone().map(|urgencies| Linkage::new(urgencies, &mut problem.open_aspects()));
            Some(Box::new(Keyed {
                problem: problem.clone(),
                is_alive: true,
                linkage,
                open: Vec::new(),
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

/// A problem with keys. If it has links, its members are its aspects. Otherwise it never comes apart: it is one
/// part, with one member that stands for whatever is open.
struct Keyed<P> {
    problem: P,
    is_alive: bool,
    linkage: Option<Linkage>,
    /// Room to work in.
    open: Vec<usize>,
    steps: u64,
}

/// What it takes to divide a problem by its links.
struct Linkage {
    urgencies: Arc<[usize]>,
    /// At the start.
    was_open: Bitmap,
    is_open: Bitmap,
    is_gathered: Bitmap,
}

impl Linkage {
    fn new(urgencies: Arc<[usize]>, open: &mut dyn Iterator<Item = usize>) -> Self {
        let mut was_open = Bitmap::new(urgencies.len());
        let (is_open, is_gathered) = (was_open.clone(), was_open.clone());
        for aspect in open {
            was_open.set(aspect, true);
        }
        Self { urgencies, was_open, is_open, is_gathered }
    }
}

impl<P: Problem> Divisible for Keyed<P> {
    fn members(&self) -> Vec<usize> {
        if self.linkage.is_some() { self.problem.open_aspects().collect() } else { vec![0] }
    }

    fn assign(&mut self, aspect: usize, value: usize) {
        self.is_alive = self.problem.assign(aspect, value);
    }

    fn settle(&mut self, _: &[usize], _: u64, _: &mut Ticker<'_>) -> Result<Standing<()>, Stop> {
        Ok(if self.is_alive { Standing::Solved(()) } else { Standing::Refuted })
    }

    fn undo(&mut self, aspect: usize, value: usize) {
        self.problem.undo(aspect, value);
    }

    fn start_dividing(&mut self, _members: &[usize]) {
        let Some(linkage) = &mut self.linkage else { return };
        let (was_open, is_open, mut open) = (linkage.was_open.words(), linkage.is_open.words_mut(), 0);
        is_open.fill(0);
        linkage.is_gathered.words_mut().fill(0);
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
        let Self { problem, linkage: Some(linkage), steps, .. } = self else { return part.push(member) };
        let (is_open, is_gathered) = (linkage.is_open.words(), linkage.is_gathered.words_mut());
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
        self.linkage.as_ref().is_none_or(|linkage| linkage.is_gathered.words().has(member))
    }

    fn examine(&mut self, part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding {
        let Self { problem, linkage, open, steps, .. } = self;
        let (aspect, aspects) = if let Some(Linkage { urgencies, .. }) = linkage {
            let priority = |&aspect: &usize| (problem.values(aspect).size() <= 1, urgencies[aspect]);
            (part.iter().copied().max_by_key(priority).expect("a part has a member"), part)
        } else {
            let Some(aspect) = problem.most_constrained() else { return Finding::Count(problem.weight()) };
            open.clear();
            open.extend(problem.open_aspects());
            *steps += node_steps(open.len());
            key.push_list(open);
            (aspect, &open[..])
        };
        problem.cache_key(aspects, key);
        values.extend(problem.values(aspect).members());
        Finding::BranchOn(aspect)
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
