//! One thread's search with learning: episode after episode, each solution better than the last.

use backtrail_engine::{Claim, Comparison, Deduced, Random, Reasoner, Run, Stop, Ticker};

use super::guessing::Guessing;
use super::neighbourhood::Neighbourhoods;
use super::schedule::{Assignment, Schedule, Style, Way};
use super::theory::NetworkTheory;
use crate::relaxation::Relaxation;
use crate::search::{Ambition, Blueprint, Cost, Findings, NO_COST, Record};
use crate::store::{Cell, Domains};
use crate::variables::Var;

/// An episode that finds a solution within this many dead ends was easy. After some such in a row, it is worth asking
/// for a larger improvement, but an obedient pupil waits longer.
const EASY: u64 = 20;
const EASY_IN_A_ROW: [u32; 2] = [2, 32];
const DEAD_ENDS_ON_HINTS: u64 = 100;
/// So much work counts as a node, even if it makes no guess.
const STEPS_A_NODE: u64 = 100_000;
/// The log may take a quarter of the memory, and this many bytes for each cell.
const LOG_BYTES_A_CELL: usize = 4096;

/// A stretch of the search, from no guess to a solution or a restart.
struct Episode {
    way: Way,
    /// The first guesses.
    assumptions: Vec<Claim>,
    /// Whether one that is false is skipped. Else it ends the episode.
    are_wishes: bool,
    /// Whether they ask for more than the least improvement.
    is_leap: bool,
    /// For each level that is an assumption, its place. Then whether the others hold without.
    assumed: Vec<usize>,
    has_assumed_all: bool,
    dead_ends: u64,
    most_dead_ends: u64,
    most_steps: u64,
    is_guided: bool,
    first_step: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Solved,
    /// There is no better solution under its assumptions.
    Exhausted,
    CutOff,
}

pub struct Pupil<'a> {
    theory: NetworkTheory<'a>,
    pub reasoner: Reasoner,
    /// Nogoods from others, which hold for all solutions that beat the record. It takes them in between episodes.
    pub inbox: Vec<Vec<Claim>>,
    /// Whether its log has outgrown the memory, so that it can do no more.
    pub has_given_up: bool,
    most_log_bytes: usize,
    cost: Cost,
    /// Only solutions that cost less than this are left, and no longer those that cost less than that.
    ceiling: i64,
    floor: i64,
    /// The least cost before the relaxation was first solved, and after.
    unrelaxed: Option<i64>,
    relaxed: Option<i64>,
    guessing: Guessing,
    schedule: Schedule,
    neighbourhoods: Neighbourhoods,
    /// The hints, until they have been tried.
    hints: Vec<Claim>,
    episode: Option<Episode>,
    easy_in_a_row: u32,
    /// The steps below the ceiling and above the floor.
    leap: Ambition,
    probe: Ambition,
}

impl<'a> Pupil<'a> {
    /// The one with the `number` 0 leads.
    pub fn new(
        blueprint: &'a Blueprint,
        cost: Cost,
        style: Style,
        hints: &[(Var, i64)],
        run: &Run,
        number: usize,
    ) -> Self {
        let theory = NetworkTheory::new(blueprint, run.checks_explanations());
        let (store, random) = (theory.store(), Random::new(run.heuristics().seed).fork(number as u64));
        let cells =
            blueprint.plan.cells().chain(blueprint.network.outline.orders.iter().map(|&(cell, _)| cell));
        let booleans = cells
            .filter(|&cell| store.domain(cell).span() == 1)
            .map(|cell| cell.claim(Comparison::AtLeast, store.domain(cell).hi()));
        let reasoner = Reasoner::new(run, number, store.cells(), booleans);
        let mut guessing = Guessing::new(&theory, cost);
        guessing.seed = run.heuristics().seed;
        let mut wishes = Vec::new();
        // The latest hint for a cell counts, and is tried first.
        for (view, value) in hints.iter().rev().map(|&(var, value)| (blueprint.views[var.index()], value)) {
            guessing.guide.resize(store.cells(), None);
            if let aim @ None = &mut guessing.guide[view.cell.index()] {
                *aim = Some(value - view.offset);
                wishes.extend(fixing(view.cell, value - view.offset));
            }
        }
        Self {
            reasoner,
            inbox: Vec::new(),
            has_given_up: false,
            most_log_bytes: run.threads.fixed_memory() / 4 + LOG_BYTES_A_CELL * store.cells(),
            cost,
            ceiling: NO_COST,
            floor: i64::MIN,
            unrelaxed: None,
            relaxed: None,
            guessing,
            schedule: Schedule::new(style, blueprint.plan.unnamed > 0),
            neighbourhoods: Neighbourhoods::new(blueprint, cost, random),
            hints: wishes,
            episode: None,
            easy_in_a_row: 0,
            leap: Ambition::new(),
            probe: Ambition::new(),
            theory,
        }
    }

    /// The work so far. With the log and the nogoods, less stays in the processor's cache, so each step counts for more.
    pub fn steps(&self) -> u64 {
        (self.theory.state.steps + self.reasoner.steps()) * 3 / 2
    }

    /// Whether it has yet to see where the hints lead.
    pub fn is_on_hints(&self) -> bool {
        !self.hints.is_empty() || self.episode.as_ref().is_some_and(|episode| episode.are_wishes)
    }

    /// The domains where it is.
    pub fn store(&self) -> &Domains {
        self.theory.store()
    }

    /// Searches on from the record in the `findings`, until it has taken `end` steps in all or `is_over` says so.
    pub fn take_turn(
        &mut self,
        run: &Run,
        findings: &mut Findings,
        end: u64,
        is_over: &dyn Fn() -> bool,
    ) -> Result<(), Stop> {
        // Plain search may improve by a little in every round, and a long dive would then never reach its end.
        let is_diving = !self.schedule.is_obedient()
            && self.episode.as_ref().is_some_and(|episode| episode.dead_ends == 0);
        if findings.record.cost < self.ceiling && !is_diving {
            self.end_episode(Ending::CutOff);
        }
        let ending = self.search(&mut Ticker::new(run), findings, end, is_over);
        self.reasoner.book_stats(run);
        ending
    }

    fn search(
        &mut self,
        ticker: &mut Ticker<'_>,
        findings: &mut Findings,
        end: u64,
        is_over: &dyn Fn() -> bool,
    ) -> Result<(), Stop> {
        let mut next_node = self.steps() + STEPS_A_NODE;
        while self.steps() < end && !findings.record.is_closed() && !self.has_given_up && !is_over() {
            let deduced = if self.theory.blueprint.is_refuted {
                Deduced::Refuted
            } else {
                self.reasoner.deduce(&mut self.theory)
            };
            self.note_level();
            match deduced {
                Deduced::Refuted => findings.record.raise_bound(self.ceiling),
                Deduced::Unfinished if self.steps() < next_node => continue,
                Deduced::Unfinished => {}
                Deduced::Learned => {
                    self.guessing.note_dead_end(&self.theory);
                    self.episode.iter_mut().for_each(|episode| episode.dead_ends += 1);
                }
                Deduced::Settled if self.episode.is_none() => {
                    self.prepare(&mut findings.record);
                    continue;
                }
                Deduced::Settled => self.advance(findings),
            }
            self.has_given_up = self.theory.store().log.bytes() > self.most_log_bytes;
            ticker.tick()?;
            next_node = self.steps() + STEPS_A_NODE;
        }
        Ok(())
    }

    /// Forgets what has been taken back.
    fn note_level(&mut self) {
        let level = self.reasoner.level();
        self.guessing.note_level(level);
        if let Some(episode) = self.episode.as_mut().filter(|episode| episode.assumed.len() > level as usize)
        {
            episode.assumed.truncate(level as usize);
            episode.has_assumed_all = false;
        }
    }

    /// Takes in one piece of news, or if there is none, starts an episode. No guess is in force, and all has settled.
    fn prepare(&mut self, record: &mut Record) {
        let least = self.cost.least(self.theory.store());
        record.raise_bound(least);
        self.floor = least;
        if self.try_out_relaxation() {
            return;
        }
        let nogood = match &record.best {
            Some(best) if record.cost < self.ceiling => {
                let views = &self.theory.blueprint.views;
                let claims = views
                    .iter()
                    .zip(&best.values)
                    .map(|(view, value)| view.cell.claim(Comparison::Is, value - view.offset));
                self.guessing.guide = self.theory.values_under(claims).into_iter().map(Some).collect();
                self.theory.state.steps += views.len() as u64;
                self.ceiling = record.cost;
                vec![self.cost.reaches(record.cost)]
            }
            _ if record.bound > least && !record.is_closed() => vec![!self.cost.reaches(record.bound)],
            _ => match self.inbox.pop() {
                Some(nogood) => nogood,
                None => return self.episode = Some(self.next_episode()),
            },
        };
        if !self.reasoner.forbid(&nogood, &self.theory) {
            record.raise_bound(self.ceiling);
        }
    }

    /// Solves the relaxation once, when the search has taken about as long as that might, and keeps it if it raises the bound.
    /// Returns whether it is about to be solved.
    fn try_out_relaxation(&mut self) -> bool {
        let (steps, theory) = (self.steps(), &mut self.theory);
        let Some(program) = theory.blueprint.program.as_ref().filter(|_| self.cost.side.cell() != Cell::ZERO)
        else {
            return false;
        };
        match (self.unrelaxed, self.relaxed) {
            (None, _) if steps < program.steps() => return false,
            (None, _) => {
                theory.relaxation = Some(Relaxation::new(program, self.cost.side.sign()));
                (self.unrelaxed, theory.always_relaxes) = (Some(self.floor), true);
            }
            (Some(_), None) if theory.relaxation.as_ref().is_some_and(|own| own.is_under_way()) => {}
            (Some(unrelaxed), relaxed) => {
                let gain = (*self.relaxed.get_or_insert(self.floor) - unrelaxed) as f64;
                if relaxed.is_none() && gain == 0.0 {
                    theory.relaxation = None;
                }
                let left = if self.ceiling == NO_COST {
                    gain / 4.0
                } else {
                    (self.ceiling - unrelaxed) as f64 - gain
                };
                self.schedule.tightness = gain / (gain + left).max(1.0);
                return false;
            }
        }
        theory.touch();
        true
    }

    fn next_episode(&mut self) -> Episode {
        let (has_solution, gap) = (self.ceiling != NO_COST, self.ceiling.abs_diff(self.floor));
        let is_leap = self.easy_in_a_row >= EASY_IN_A_ROW[usize::from(self.schedule.is_obedient())];
        let Assignment { way, most_dead_ends, most_steps, is_guided } =
            self.schedule.next(has_solution, self.steps());
        let hints = std::mem::take(&mut self.hints);
        let are_wishes = !has_solution && !hints.is_empty();
        let mut assumptions = match way {
            _ if are_wishes => hints,
            Way::Plan | Way::Activity | Way::Relaxation => Vec::new(),
            Way::Neighbourhood => self.neighbourhoods.next(self.theory.blueprint, &self.guessing.guide),
            Way::Probe => vec![!self.cost.reaches(self.floor + self.probe.step(gap))],
        };
        let is_leap = is_leap && matches!(way, Way::Plan | Way::Activity);
        if is_leap {
            assumptions.push(!self.cost.reaches(self.ceiling + 1 - self.leap.step(gap)));
        }
        self.theory.always_relaxes = way == Way::Relaxation;
        self.theory.touch();
        self.theory.state.steps += assumptions.len() as u64;
        self.guessing.seed = self.guessing.seed.wrapping_add(1);
        let (most_dead_ends, most_steps) = match (are_wishes, is_leap) {
            (true, _) => (DEAD_ENDS_ON_HINTS, u64::MAX),
            (_, true) => (2 * EASY, most_steps),
            _ => (most_dead_ends, most_steps),
        };
        Episode {
            way,
            assumptions,
            are_wishes,
            is_leap,
            assumed: Vec::new(),
            has_assumed_all: false,
            dead_ends: 0,
            most_dead_ends,
            most_steps,
            is_guided: is_guided || is_leap || !has_solution,
            first_step: self.steps(),
        }
    }

    fn end_episode(&mut self, ending: Ending) {
        self.reasoner.go_back_to(0, &mut self.theory);
        self.guessing.note_level(0);
        let Some(episode) = self.episode.take() else { return };
        self.schedule.note_ending(episode.way, self.steps() - episode.first_step, ending == Ending::Solved);
        match (episode.way, ending) {
            (Way::Neighbourhood, Ending::Solved) => {}
            (Way::Neighbourhood, _) => self.neighbourhoods.note_ending(ending == Ending::Exhausted),
            (Way::Probe, Ending::CutOff) => self.probe.note_failure(),
            (Way::Probe, _) => self.probe.note_success(),
            (_, Ending::Solved) => {
                self.easy_in_a_row = if episode.dead_ends <= EASY { self.easy_in_a_row + 1 } else { 0 };
                if episode.is_leap {
                    self.leap.note_success();
                }
            }
            (_, Ending::Exhausted) => self.leap.note_failure(),
            (_, Ending::CutOff) => {
                self.leap.note_failure();
                self.easy_in_a_row = self.easy_in_a_row.min(EASY_IN_A_ROW[1] - 1) / 2;
            }
        }
    }

    /// Makes the next guess of the episode, or ends it. All has settled.
    fn advance(&mut self, findings: &mut Findings) {
        if self.reasoner.level() == 0 {
            findings.record.raise_bound(self.cost.least(self.theory.store()));
        }
        match self.next_guess() {
            Ok(claim) => self.reasoner.guess(claim, &mut self.theory),
            Err(ending) => {
                if ending == Ending::Solved {
                    let store = self.theory.store();
                    findings.add(self.cost.least(store), self.theory.blueprint.solution(store));
                }
                self.end_episode(ending);
            }
        }
    }

    fn next_guess(&mut self) -> Result<Claim, Ending> {
        let (steps, episode) = (self.steps(), self.episode.as_mut().expect("one is under way"));
        let awaits_relaxation = self.unrelaxed.is_none()
            && !episode.are_wishes
            && self
                .theory
                .blueprint
                .program
                .as_ref()
                .is_some_and(|program| (episode.first_step + 1..=steps).contains(&program.steps()));
        if episode.dead_ends >= episode.most_dead_ends
            || steps - episode.first_step > episode.most_steps
            || awaits_relaxation
        {
            return Err(Ending::CutOff);
        }
        if !episode.has_assumed_all {
            for place in episode.assumed.last().map_or(0, |&last| last + 1)..episode.assumptions.len() {
                match self.theory.store().verdict(episode.assumptions[place]) {
                    Some(false) if !episode.are_wishes => return Err(Ending::Exhausted),
                    Some(_) => {}
                    None => {
                        episode.assumed.push(place);
                        return Ok(episode.assumptions[place]);
                    }
                }
            }
            episode.has_assumed_all = true;
        }
        let (way, is_guided) = (episode.way, episode.is_guided);
        let Self { theory, reasoner, guessing, .. } = self;
        let level = reasoner.level();
        let planned = match (way, &theory.relaxation) {
            (Way::Plan, _) => guessing.by_plan(theory, level).or_else(|| guessing.by_time(theory)),
            (Way::Relaxation, Some(relaxation)) => {
                relaxation.suggest(theory.store(), guessing.seed.is_multiple_of(2) || self.ceiling == NO_COST)
            }
            _ => None,
        };
        let suggested =
            || reasoner.suggest().map(|claim| if is_guided { guessing.guided(claim) } else { claim });
        planned.or_else(suggested).or_else(|| guessing.by_default(theory, level)).ok_or(Ending::Solved)
    }
}

/// That a cell has a value, as two bounds.
fn fixing(cell: Cell, value: i64) -> [Claim; 2] {
    [Comparison::AtLeast, Comparison::AtMost].map(|comparison| cell.claim(comparison, value))
}
