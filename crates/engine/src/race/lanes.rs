//! One tree, walked in many places at once, so that it can pause.
//!
//! Work stealing shares a tree by the clock, so it cannot pause at the same nodes on any number of threads. Here
//! the tree is dealt out to *lanes* instead. In each *heat*, every lane goes on for the same number of nodes,
//! on whichever thread is free. Between heats, a lane that has run out gets a branch from the one with the most
//! left. None of that hangs on the threads, and a refutation takes just the nodes that one walk would.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::contract::{Goal, Sense};
use crate::run::{Meter, Run, Standing, Stats, Stop, lock, unlocked};
use crate::tree::{Branch, Event, Explorer, Move};

/// The steps of a lane in one heat, at first.
const HEAT: u64 = 50_000;
/// Later, this many heats are as long as the search so far. A system can take milliseconds to move a thread that
/// it has woken to a free core, so short heats would run on one.
const HEATS: u64 = 8;
/// The most lanes, and the most bytes that their copies of the problem may take.
const MAX_LANES: usize = 256;
const MAX_BYTES: usize = 256 << 20;

/// Roughly what it takes to search a tree.
#[derive(Clone, Copy)]
pub struct TreeCost {
    /// The steps of one node.
    pub node_steps: u64,
    /// The bytes of one copy of the problem.
    pub bytes: usize,
}

/// The explorer of one lane. It hides the type of solutions, so that all of this file is compiled only once.
pub(super) trait Runner: Send {
    fn explorer(&mut self) -> &mut dyn Explorer;

    /// Reads off the solution that it has reached, and leaves it with the tree's contender.
    fn hand_in(&self);
}

/// The lanes of one tree.
pub(super) struct Track<'a> {
    cost: TreeCost,
    lanes: Vec<Lane<'a>>,
    /// Branches that no lane has yet, each with its share of the tree, as if all siblings were equally large.
    waiting: VecDeque<(Branch, f64)>,
    /// The share of the tree that has been searched.
    share_done: f64,
    /// The nodes and that share at two earlier times, each when the nodes had doubled.
    milestones: [(u64, f64); 2],
    nodes: u64,
    /// The nodes of the latest heat.
    last_heat: u64,
    /// In an optimisation, which way is better and the objectives that are wanted. The search goes on after a solution.
    pub demand: Option<(Sense, RangeInclusive<i64>)>,
}

struct Lane<'a> {
    runner: Box<dyn Runner + 'a>,
    /// A branch to enter at the start of the next heat.
    next: Option<Branch>,
    is_busy: bool,
    /// Its branch's share of the tree, and the share of that branch that is done.
    share: f64,
    done: f64,
    /// Its work as of the last heat.
    booked: Stats,
}

impl<'a> Track<'a> {
    pub fn new(cost: TreeCost) -> Self {
        Self {
            cost,
            lanes: Vec::new(),
            waiting: VecDeque::from([(Branch::default(), 1.0)]),
            share_done: 0.0,
            milestones: [(0, 0.0); 2],
            nodes: 1,
            last_heat: 0,
            demand: None,
        }
    }

    /// Searches on for about this many `steps`, with a runner from `start` for each new lane. Only a tree that
    /// `is_favourite` gets several: where it is hopeless, the others would only slow the first.
    pub fn search(
        &mut self,
        run: &Run,
        goal: Goal,
        steps: u64,
        is_favourite: bool,
        start: &dyn Fn() -> Box<dyn Runner + 'a>,
    ) -> Result<Standing<()>, Stop> {
        let end = self.steps() + steps;
        if self.lanes.is_empty() {
            self.lanes.push(Lane::new(start()));
        }
        let most_lanes = (MAX_BYTES / self.cost.bytes.max(1)).min(MAX_LANES) as u64;
        let alone = &run.on_one_thread();
        while self.steps() < end {
            let wanted = if is_favourite { (self.steps() / HEAT).isqrt().min(most_lanes) } else { 0 };
            while (self.lanes.len() as u64) < wanted {
                self.lanes.push(Lane::new(start()));
            }
            let lanes = self.lanes.len() as u64;
            self.deal();
            let heat = HEAT.max(self.steps() / HEATS / lanes).min((end - self.steps()) / lanes);
            let nodes = heat.div_ceil(self.cost.node_steps).max(1);
            let before = self.nodes;
            // Where the branches are tiny, waking the threads would take longer than the heat.
            let is_brief = lanes == 1 || self.last_heat * self.cost.node_steps < HEAT / 8;
            let winner = self.heat(if is_brief { alone } else { run }, goal, nodes)?;
            self.last_heat = self.nodes - before;
            if let Some(winner) = winner {
                if self.demand.is_none() {
                    // How far the other lanes got by then hangs on the threads.
                    self.nodes = before + nodes;
                }
                self.lanes[winner].runner.hand_in();
                return Ok(Standing::Solved(()));
            }
            if self.waiting.is_empty() && !self.lanes.iter().any(|lane| lane.is_busy) {
                return Ok(Standing::Refuted);
            }
        }
        Ok(Standing::Open)
    }

    /// Where the first lane is.
    pub fn path(&mut self) -> Vec<Move> {
        self.lanes.first_mut().map_or(Vec::new(), |lane| lane.runner.explorer().path())
    }

    pub fn steps(&self) -> u64 {
        if self.lanes.is_empty() { 0 } else { self.nodes.saturating_mul(self.cost.node_steps) }
    }

    pub fn shortest_turn(&self) -> u64 {
        // Preparing and the first few nodes are slower than the rest, and tell nothing.
        self.cost.node_steps * if self.lanes.is_empty() { 8 } else { 1 }
    }

    /// It goes by the latest progress, since a tree may do half of its branches at once and then stick for good.
    pub fn steps_left(&self) -> f64 {
        let (nodes, share) = self.milestones[0];
        let steps = (self.nodes - nodes) as f64 * self.cost.node_steps as f64;
        let progress = self.share_done - share;
        if progress > 0.0 { steps * (1.0 - self.share_done) / progress } else { f64::INFINITY }
    }

    /// Gives each idle lane a branch, as far as there are any to give.
    fn deal(&mut self) {
        for idle in 0..self.lanes.len() {
            if !self.lanes[idle].is_busy {
                let Some((branch, share)) = self.waiting.pop_front().or_else(|| self.split()) else { return };
                let lane = &mut self.lanes[idle];
                (lane.next, lane.is_busy, lane.share, lane.done) = (Some(branch), true, share, 0.0);
            }
        }
    }

    /// Takes branches from the lane that is nearest to the root. One is returned, and the others wait.
    fn split(&mut self) -> Option<(Branch, f64)> {
        let under_way =
            self.lanes.iter_mut().filter(|lane| lane.is_busy && lane.next.is_none() && lane.done < 1.0);
        let lane = under_way.max_by(|a, b| a.share_left().total_cmp(&b.share_left()))?;
        let branches: Vec<Branch> = lane.runner.explorer().split()?.one_by_one().collect();
        let done = lane.runner.explorer().share_done();
        (lane.share, lane.done) = (lane.share_left() / (branches.len() as f64 + 1.0 - done), done);
        self.waiting.extend(branches.into_iter().map(|branch| (branch, lane.share)));
        self.waiting.pop_front()
    }

    /// Runs each busy lane for this many `nodes`. Returns the first lane that has reached a solution, or the best.
    fn heat(&mut self, run: &Run, goal: Goal, nodes: u64) -> Result<Option<usize>, Stop> {
        let queue = Mutex::new(self.lanes.iter_mut().enumerate().filter(|(_, lane)| lane.is_busy));
        let (endings, has_ended) = (Mutex::new(Vec::new()), AtomicBool::new(false));
        run.threads.on_each_thread(&|| {
            // Lanes start in order, so all before one that ends the search have started, and will finish.
            while !has_ended.load(Relaxed) {
                let Some((place, lane)) = lock(&queue).next() else {
                    break;
                };
                if let Some((_, wanted)) = &self.demand {
                    lane.runner.explorer().demand(wanted.clone());
                }
                let ending = lane.advance(run, nodes);
                if ending != Ok(false) {
                    has_ended.fetch_or(self.demand.is_none(), Relaxed);
                    lock(&endings).push((place, ending));
                }
            }
        });
        self.take_stock(run);
        let mut rank = |place: usize, ending: &Result<bool, Stop>| match (&self.demand, ending) {
            (Some((sense, _)), Ok(_)) => {
                let objective = self.lanes[place].runner.explorer().objective();
                (false, if *sense == Sense::Minimise { objective } else { !objective })
            }
            (demand, _) => ((goal == Goal::Any || demand.is_some()) && ending.is_err(), 0),
        };
        let best = unlocked(endings).into_iter().min_by_key(|(place, ending)| (rank(*place, ending), *place));
        best.map(|(place, ending)| ending.map(|_| place)).transpose()
    }

    fn take_stock(&mut self, run: &Run) {
        let mut news = Stats::default();
        for lane in &mut self.lanes {
            let stats = *lane.runner.explorer().stats();
            let before = std::mem::replace(&mut lane.booked, stats);
            news.absorb(&Stats {
                nodes: stats.nodes - before.nodes,
                backtracks: stats.backtracks - before.backtracks,
                ..stats
            });
            let done = if lane.is_busy { lane.runner.explorer().share_done() } else { 1.0 };
            self.share_done += lane.share * (done - std::mem::replace(&mut lane.done, done));
        }
        self.nodes += news.nodes;
        if self.nodes >= 2 * self.milestones[1].0 {
            self.milestones = [self.milestones[1], (self.nodes, self.share_done)];
        }
        run.budget.add_stats(&news);
    }
}

impl<'a> Lane<'a> {
    fn new(runner: Box<dyn Runner + 'a>) -> Self {
        Self { runner, next: None, is_busy: false, share: 0.0, done: 0.0, booked: Stats::default() }
    }

    fn share_left(&self) -> f64 {
        self.share * (1.0 - self.done)
    }

    /// Goes on for this many `nodes`, and says whether it has reached a solution.
    fn advance(&mut self, run: &Run, nodes: u64) -> Result<bool, Stop> {
        let explorer = self.runner.explorer();
        let (mut meter, start) = (Meter::new(run), explorer.stats().nodes);
        let mut visited = 0;
        let ending = loop {
            if visited >= nodes {
                break Ok(false);
            }
            if meter.fuel(visited) == 0
                && let Err(stop) = meter.refuel(visited)
            {
                break Err(stop);
            }
            let event = match self.next.take() {
                Some(branch) => {
                    explorer.enter(&branch);
                    Event::OutOfFuel
                }
                None => explorer.advance(meter.fuel(visited).min(nodes - visited), None),
            };
            visited = explorer.stats().nodes - start;
            match event {
                Event::OutOfFuel => {}
                Event::Solution => break Ok(true),
                Event::Exhausted => {
                    self.is_busy = false;
                    break Ok(false);
                }
            }
        };
        meter.report(visited);
        ending
    }
}
