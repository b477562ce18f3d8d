//! Counting the solutions of a list of nogoods, such as the clauses of a formula.
//!
//! The members are *atoms*, each of which is true or false. After each assignment an [`Oracle`] makes sure that
//! a solution is left. So no part is hopeless, and that is what lets the oracle learn: a nogood that it has
//! learned may span parts, but can deny nothing in one of them as long as the others have solutions.

use std::sync::Arc;

use super::{ByParts, Divisible, Finding, urgencies};
use crate::cache::{Links, Room, Started};
use crate::contract::{Key, Rules};
use crate::facts::{Facts, Literal, Numbering};
use crate::learn::Oracle;
use crate::number::Count;
use crate::run::{Pulse, Run, Standing, Stop, Ticker};

/// The atoms of a nogood are each linked to this many of the next, for finding an order.
const MAX_LINKS: usize = 64;
/// With more links than this in all, each is linked only to the next.
const MAX_ALL_LINKS: usize = 5_000_000;
/// In choosing an atom, each of its open nogoods counts as one. These scale its recent dead ends and its urgency.
const ACTIVITY_WEIGHT: f32 = 4.0;
const URGENCY_WEIGHT: f64 = 30.0;
/// With this many atoms for each of the order's width, urgency already outweighs all else.
const SURE_NARROWNESS: f64 = 20.0;

/// The count of `rules` that are all nogoods. Solutions that agree on the aspects for which `is_counted` holds count as one.
pub fn by_nogoods<'a>(
    rules: impl Rules + Send + 'a,
    is_counted: impl Fn(usize) -> bool,
    run: &Run,
    room: Room,
) -> Started<'a> {
    start(Arc::new(rules), &is_counted, run, room)
}

fn start<'a>(
    rules: Arc<dyn Rules + Send + 'a>,
    is_counted: &dyn Fn(usize) -> bool,
    run: &Run,
    room: Room,
) -> Started<'a> {
    // The oracles keep what they learn beside the table.
    let (learning_bytes, room) =
        (room.bytes / 8 / run.threads.count(), Room { bytes: room.bytes - room.bytes / 8, ..room });
    let web = Arc::new(Web::new(&*rules, is_counted, run)?);
    let copy = move || -> Option<Box<dyn Divisible + 'a>> {
        let oracle = Oracle::new(Arc::clone(&rules), learning_bytes)?;
        Some(Box::new(Residue {
            web: Arc::clone(&web),
            oracle,
            round: 0,
            atom_rounds: vec![0; web.atoms.len()],
            nogood_rounds: vec![0; web.long.len()],
            shortened: Vec::new(),
            scores: vec![0; web.atoms.len()],
            steps: 0,
        }))
    };
    Ok(Some(ByParts::start(Box::new(copy), room)))
}

/// Which atoms share a nogood.
struct Web {
    atoms: Vec<Atom>,
    /// The nogoods of three members or more.
    long: Vec<Vec<Literal>>,
    /// How much an atom's urgency weighs, beside its open nogoods.
    urgency_weight: f64,
}

#[derive(Clone, Default)]
struct Atom {
    is_counted: bool,
    urgency: usize,
    /// Those with which it is in a nogood of two.
    partners: Vec<u32>,
    /// The long nogoods that it is in.
    long: Vec<u32>,
}

impl Web {
    fn new(rules: &dyn Rules, is_counted: &dyn Fn(usize) -> bool, run: &Run) -> Result<Self, Stop> {
        let numbering = Numbering::new(&rules.sizes());
        let mut nogoods: Vec<Vec<Literal>> = Vec::new();
        rules.nogoods(&mut |nogood| {
            nogoods.push(nogood.iter().map(|&fact| numbering.literal(fact)).collect())
        });
        // An aspect cannot lose all its values, and that keeps them in one part.
        let many_valued = (0..numbering.aspects()).filter(|&aspect| numbering.size(aspect) > 2);
        nogoods.extend(many_valued.map(|aspect| numbering.choices(aspect).map(|choice| !choice).collect()));

        let atom = |atom| Atom {
            is_counted: is_counted(numbering.aspect(Literal::of(atom, true))),
            ..Atom::default()
        };
        let mut web =
            Self { atoms: (0..numbering.atoms()).map(atom).collect(), long: Vec::new(), urgency_weight: 0.0 };
        // What is settled from the start links nothing, so it must not sway the order.
        let settled = Oracle::givens(rules).unwrap_or_else(|| Facts::new(numbering));
        let pulse = &mut Pulse::new(run);
        for mut nogood in nogoods {
            pulse.beat(nogood.len())?;
            nogood.sort_unstable();
            nogood.dedup();
            if !nogood.iter().any(|&member| settled.is_true(!member))
                && !nogood.windows(2).any(|pair| pair[0] == !pair[1])
            {
                nogood.retain(|&member| !settled.is_true(member));
                web.add(nogood);
            }
        }
        let (urgencies, width) = urgencies(&web.links(), run)?;
        web.atoms.iter_mut().zip(urgencies).for_each(|(atom, urgency)| atom.urgency = urgency);
        let linked = web.atoms.iter().filter(|atom| atom.partners.len() + atom.long.len() > 0).count();
        let (linked, width) = (linked.max(1) as f64, width.max(1) as f64);
        // An order that is narrow, above all for the problem's size, is a sure guide. A wide one tells little.
        web.urgency_weight =
            URGENCY_WEIGHT * (linked / width).min(SURE_NARROWNESS).exp() / width.powi(2) / linked;
        Ok(web)
    }

    fn add(&mut self, nogood: Vec<Literal>) {
        match nogood[..] {
            [] | [_] => {}
            [a, b] => {
                self.atoms[a.atom()].partners.push(b.atom() as u32);
                self.atoms[b.atom()].partners.push(a.atom() as u32);
            }
            _ => {
                nogood.iter().for_each(|member| self.atoms[member.atom()].long.push(self.long.len() as u32));
                self.long.push(nogood);
            }
        }
    }

    fn links(&self) -> Links {
        let all_links: usize =
            self.long.iter().map(|nogood| nogood.len() * nogood.len().min(MAX_LINKS) / 2).sum();
        let reach = if all_links > MAX_ALL_LINKS { 1 } else { MAX_LINKS };
        let mut edges = Vec::new();
        for (number, atom) in self.atoms.iter().enumerate() {
            edges.extend(atom.partners.iter().map(|&other| (number, other as usize)));
        }
        for nogood in &self.long {
            for (place, member) in nogood.iter().enumerate() {
                edges.extend(
                    nogood[place + 1..].iter().take(reach).map(|other| (member.atom(), other.atom())),
                );
            }
        }
        Links::new(self.atoms.len(), edges)
    }
}

/// What is left of the nogoods under one thread's assignments.
struct Residue<'a> {
    web: Arc<Web>,
    oracle: Oracle<'a>,
    /// The dividings so far, and the latest in which each atom and each long nogood was looked at.
    round: u64,
    atom_rounds: Vec<u64>,
    nogood_rounds: Vec<u64>,
    /// The nogoods of the latest part of which some members hold. The part's atoms tell all the others.
    shortened: Vec<usize>,
    /// For each atom of the latest part, its nogoods that are still open.
    scores: Vec<u32>,
    steps: u64,
}

impl Divisible for Residue<'_> {
    fn members(&self) -> Vec<usize> {
        (0..self.web.atoms.len()).collect()
    }

    fn assign(&mut self, atom: usize, value: usize) {
        self.oracle.assume(Literal::of(atom, value == 1));
    }

    fn settle(&mut self, atoms: &[usize], steps: u64, ticker: &mut Ticker<'_>) -> Result<Standing<()>, Stop> {
        self.oracle.decide(atoms, steps, ticker)
    }

    fn undo(&mut self, _atom: usize, _value: usize) {
        self.oracle.retract();
    }

    fn start_dividing(&mut self, atoms: &[usize]) {
        self.round += 1;
        self.steps += 2 * atoms.len() as u64;
    }

    fn gather(&mut self, start: usize, part: &mut Vec<usize>) {
        let is_open = |facts: &Facts, atom: usize| !facts.is_set(Literal::of(atom, true));
        if self.is_gathered(start) || !is_open(self.oracle.facts(), start) {
            return;
        }
        let Self { web, oracle, round, atom_rounds, nogood_rounds, shortened, scores, steps } = self;
        let facts = oracle.facts();
        let mut meet = |atom: usize, part: &mut Vec<usize>| {
            if is_open(facts, atom) {
                if std::mem::replace(&mut atom_rounds[atom], *round) != *round {
                    scores[atom] = 0;
                    part.push(atom);
                }
                scores[atom] += 1;
            }
        };
        shortened.clear();
        meet(start, part);
        let mut next = 0;
        while let Some(Atom { partners, long, .. }) = part.get(next).map(|&atom| &web.atoms[atom]) {
            partners.iter().for_each(|&other| meet(other as usize, part));
            for number in long.iter().map(|&number| number as usize) {
                let nogood = &web.long[number];
                if std::mem::replace(&mut nogood_rounds[number], *round) != *round
                    && !nogood.iter().any(|&member| facts.is_true(!member))
                {
                    nogood.iter().for_each(|member| meet(member.atom(), part));
                    if nogood.iter().any(|&member| facts.is_true(member)) {
                        shortened.push(number);
                    }
                }
            }
            (*steps, next) = (*steps + 2 + partners.len() as u64 / 4 + long.len() as u64, next + 1);
        }
    }

    fn is_gathered(&self, atom: usize) -> bool {
        self.atom_rounds[atom] == self.round
    }

    fn examine(&mut self, part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding {
        let Web { atoms, urgency_weight, .. } = &*self.web;
        let merit = |atom: usize| {
            let activity = ACTIVITY_WEIGHT * self.oracle.activity(atom);
            f64::from(self.scores[atom] as f32 + activity) + urgency_weight * atoms[atom].urgency as f64
        };
        let counted = part.iter().copied().filter(|&atom| atoms[atom].is_counted);
        match counted.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) {
            None => Finding::Count(Count::ONE),
            Some(_) if part.len() == 1 => Finding::Count(Count::from(2)),
            Some(atom) => {
                self.shortened.sort_unstable();
                key.push_list(&self.shortened);
                values.extend([1, 0]);
                Finding::BranchOn(atom)
            }
        }
    }

    fn has_only_solvable_parts(&self) -> bool {
        true
    }

    fn base_bytes(&self) -> usize {
        self.oracle.base_bytes()
    }

    fn steps(&self) -> u64 {
        self.steps + self.oracle.steps()
    }
}
