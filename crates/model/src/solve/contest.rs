//! One solution or the best, by plain search and learning in turns.
//!
//! In each round, the walker and the leading pupil start from the same record and work for so many steps, on one thread or
//! on two. So what they find does not hang on the threads. Any other threads have helpers, which hear all the news. The two
//! hear nothing from those but that there is no better solution, unless any solution will do.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use backtrail_engine::{Goal, Listener, Outcome, Run, Scored, Sense, Stop, Switch};

use super::CompiledModel;
use super::walker::Walker;
use crate::learning::{Pupil, Style};
use crate::network::Purpose;
use crate::search::{Cost, Findings, Record};
use crate::variables::Solution;

/// Each round is an eighth as long as all before it, within these bounds. A step takes a few nanoseconds.
const SHORTEST_ROUND: u64 = 50_000;
const LONGEST_ROUND: u64 = 4_000_000;
/// The steps for which plain search is alone, so that an easy model meets no learner: some for each cell and reaction, and
/// at least so many.
const OPENING_STEPS_A_PART: u64 = 20;
const SHORTEST_OPENING: u64 = 200_000;
/// After this many steps, other threads join in.
const HEAD_START: u64 = 2_000_000;
/// After this many, plain search has had its fair chance.
const PATIENCE: u64 = 600_000_000;
/// An inbox that holds this many nogoods takes no more.
const INBOX_SIZE: usize = 10_000;
const PUPIL_BYTES_A_PART: usize = 100;

/// The places of a round's turns.
const WALKER: usize = 0;
const LEADER: usize = 1;
const FIRST_HELPER: usize = 2;

struct Contest<'a, 'l> {
    compiled: &'a CompiledModel,
    run: &'a Run,
    goal: Goal,
    is_optimising: bool,
    cost: Cost,
    style: Style,
    listener: Listener<'l, Scored<Solution>>,
    walker: Walker<'a>,
    /// The leader first. A pupil is made when it first has a turn.
    pupils: Vec<Option<Pupil<'a>>>,
    /// The steps that the walker and the leader have been granted.
    granted: [u64; 2],
    /// The walker's sixteenths of a round while both follow the model's order. They grow while it is ahead.
    lead: u64,
    /// What those two have found, and what all have.
    repeatable: Record,
    known: Record,
}

/// The findings of a turn, and whether a limit has ended it.
type Turn = (Findings, Result<(), Stop>);

impl CompiledModel {
    /// Whether a search for one solution or for the best has a contest.
    pub(super) fn learns(&self, run: &Run) -> bool {
        run.learning() != Switch::Off && !run.is_observed()
    }

    pub(super) fn contest(
        &self,
        run: &Run,
        sense: Option<Sense>,
        goal: Goal,
        listener: Listener<'_, Scored<Solution>>,
    ) -> Outcome<Option<Scored<Solution>>> {
        let (blueprint, steps) = (self.blueprint(Purpose::Backtracking), AtomicU64::new(0));
        let (cost, objective) = (Cost::new(blueprint.objective, sense), sense.zip(self.model().objective));
        let solver = sense.into_iter().fold(self.solver(run), |solver, sense| solver.towards(sense));
        let is_free = self.is_free || blueprint.plan.unnamed == 0;
        let record = Record::new(cost.least(&blueprint.root.store));
        let mut contest = Contest {
            compiled: self,
            run,
            goal,
            is_optimising: sense.is_some(),
            cost,
            style: if is_free { Style::Free } else { Style::Obedient(self.model().restarts) },
            listener,
            walker: Walker::new(solver, &steps, cost, objective),
            pupils: vec![None],
            granted: [0; 2],
            lead: 8,
            repeatable: record.clone(),
            known: record,
        };
        let stop = if blueprint.is_refuted { None } else { contest.finish().err() };
        // An optimum that is proved stays so, even if it is not the one that would repeat.
        let stop = stop.filter(|_| sense.is_none() || !contest.known.is_closed());
        let is_repeatable = contest.repeatable.cost == contest.known.cost;
        let best = contest.scored(if is_repeatable { &contest.repeatable } else { &contest.known });
        run.finish(best, stop)
    }
}

impl<'a> Contest<'a, '_> {
    fn finish(&mut self) -> Result<(), Stop> {
        while self.known.bound < self.repeatable.cost {
            let ending = self.round();
            let has_best = self.is_optimising && self.known.best.is_some();
            ending.and(if has_best {
                self.run.note_best(&self.score(self.known.cost, ()))
            } else {
                Ok(())
            })?;
        }
        Ok(())
    }

    fn score<S>(&self, cost: i64, solution: S) -> Scored<S> {
        Scored::new(self.cost.convert(cost), self.cost.convert(self.known.bound.min(cost)), solution)
    }

    fn scored(&self, record: &Record) -> Option<Scored<Solution>> {
        record.best.as_deref().map(|best| self.score(record.cost, best.clone()))
    }

    fn parts(&self) -> usize {
        self.compiled.blueprint(Purpose::Backtracking).network.parts()
    }

    fn opening(&self) -> u64 {
        SHORTEST_OPENING.max(OPENING_STEPS_A_PART * self.parts() as u64)
    }

    /// The walker's sixteenths of a round, after so many steps.
    fn walker_share(&self, spent: u64) -> u64 {
        let (leader, has_hints) = (self.pupils[0].as_ref(), !self.compiled.model().hints.is_empty());
        match self.style {
            _ if leader.is_some_and(|leader| leader.has_given_up) => 16,
            _ if self.run.learning() == Switch::On || leader.map_or(has_hints, Pupil::is_on_hints) => 0,
            _ if spent < self.opening() && !has_hints => 16,
            Style::Obedient(None) if spent < PATIENCE || self.walker.is_near_its_end() => self.lead,
            _ if self.walker.is_near_its_end() => 12,
            Style::Obedient(_) => 3,
            Style::Free => 2,
        }
    }

    /// The helpers that there are threads and memory for.
    fn helpers(&self, spent: u64) -> usize {
        let threads = &self.run.threads;
        if spent < HEAD_START || threads.count() == 1 || self.known.is_closed() {
            return 0;
        }
        let memory = threads.share_of_machine().saturating_mul(threads.count());
        (memory / (PUPIL_BYTES_A_PART * self.parts()).max(1)).clamp(1, threads.count()) - 1
    }

    fn round(&mut self) -> Result<(), Stop> {
        let spent = self.granted[WALKER] + self.granted[LEADER];
        let (length, share) = ((spent / 8).clamp(SHORTEST_ROUND, LONGEST_ROUND), self.walker_share(spent));
        self.granted[WALKER] += length * share / 16;
        self.granted[LEADER] += length - length * share / 16;
        // Where one solution is wanted in the model's order, a walk in several places might find a later one first.
        let may_spread = self.is_optimising || matches!(self.style, Style::Free);
        let spreads = may_spread && share > 8 && spent >= PATIENCE && self.walker.is_near_its_end();
        let helpers = if spreads { 0 } else { self.helpers(spent) };
        self.pupils.resize_with(self.pupils.len().max(1 + helpers), || None);
        let turns =
            self.take_turns(helpers, spreads, self.run.threads.count() > 1 && spent >= HEAD_START, length);

        let mut ending = self.run.check();
        for (place, (Findings { record, solutions }, stop)) in turns.into_iter().enumerate() {
            let counts = place < FIRST_HELPER || self.goal == Goal::Any;
            for (cost, solution) in solutions {
                if counts {
                    self.repeatable.offer(cost, &solution);
                }
                if self.known.offer(cost, &solution) {
                    let better = self.score(cost, Solution::clone(&solution));
                    (self.listener)(better).continue_value().ok_or(Stop::Cancelled)?;
                }
            }
            self.known.raise_bound(record.bound);
            self.repeatable.raise_bound(if counts { record.bound } else { i64::MIN });
            ending = stop.and(ending);
            // On one thread, the others would not have had their turns.
            if place == WALKER && self.repeatable.is_closed() {
                break;
            }
        }
        self.pass_on_lessons();
        self.compare_places();
        if self.known.bound < self.repeatable.cost { ending } else { Ok(()) }
    }

    /// Those of the walker, the leader and so many `helpers`.
    fn take_turns(&mut self, helpers: usize, spreads: bool, is_parallel: bool, length: u64) -> Vec<Turn> {
        let Self { compiled, run, cost, style, walker, pupils, granted, repeatable, known, .. } = self;
        let (compiled, run): (&'a CompiledModel, &Run) = (compiled, run);
        let mut turns =
            Vec::from_iter((0..FIRST_HELPER + helpers).map(|place| {
                (Findings::after(if place < FIRST_HELPER { repeatable } else { known }), Ok(()))
            }));
        let (is_decided, has_led) = (AtomicBool::new(false), AtomicBool::new(false));
        let study = |number: usize, seat: &mut Option<Pupil<'a>>, (findings, stop): &mut Turn| {
            let is_over = || is_decided.load(Relaxed) || number > 0 && has_led.load(Relaxed);
            if granted[LEADER] > 0 && !is_over() {
                let style = if number == 0 { *style } else { Style::Free };
                let new = || {
                    Pupil::new(
                        compiled.blueprint(Purpose::Learning),
                        *cost,
                        style,
                        &compiled.model().hints,
                        run,
                        number,
                    )
                };
                let pupil = seat.get_or_insert_with(new);
                let end = if number == 0 { granted[LEADER] } else { pupil.steps() + 2 * length };
                *stop = pupil.take_turn(run, findings, end, &is_over);
            }
            has_led.fetch_or(number == 0, Relaxed);
        };
        let ((findings, stop), others) = turns.split_first_mut().expect("the walker has one");
        let mut walk = || {
            *stop = walker.take_turn(run, findings, granted[WALKER], spreads);
            is_decided.store(findings.record.is_closed() || stop.is_err(), Relaxed);
        };
        let mut seats = Vec::from_iter(pupils.iter_mut().zip(others).enumerate());
        // One pupil has what the walker leaves of this thread.
        let own = if helpers > 0 || !is_parallel { seats.pop() } else { None };
        let work = || {
            walk();
            own.into_iter().for_each(|(number, (seat, turn))| study(number, seat, turn));
        };
        if is_parallel {
            run.threads.scope(|scope| {
                let study = &study;
                seats
                    .into_iter()
                    .for_each(|(number, (seat, turn))| scope.spawn(move |_| study(number, seat, turn)));
                work();
            });
        } else {
            work();
        }
        turns
    }

    /// Gives more of the work to whichever is further on, once the leader has had time to catch up.
    fn compare_places(&mut self) {
        let Some(leader) = self.pupils[0].as_ref().filter(|_| self.granted[LEADER] >= self.opening()) else {
            return;
        };
        match self.walker.is_ahead_of(leader.store()) {
            Some(true) => self.lead = (self.lead + 2).min(13),
            Some(false) => self.lead = (self.lead - 2).max(5),
            None => {}
        }
    }

    fn pass_on_lessons(&mut self) {
        let has_helpers = self.pupils.len() > 1;
        for author in (0..self.pupils.len()).filter(|_| has_helpers) {
            let lessons = self.pupils[author]
                .as_mut()
                .and_then(|pupil| pupil.reasoner.lessons.replace(Vec::new()))
                .unwrap_or_default();
            let readers = self.pupils.iter_mut().enumerate().skip(usize::from(self.goal == Goal::First));
            for reader in
                readers.filter(|&(number, _)| number != author).filter_map(|(_, seat)| seat.as_mut())
            {
                reader
                    .inbox
                    .extend(lessons.iter().take(INBOX_SIZE.saturating_sub(reader.inbox.len())).cloned());
            }
        }
    }
}
