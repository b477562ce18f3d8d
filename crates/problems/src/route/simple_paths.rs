//! Routes that visit no place twice, as a [`Problem`]: each step takes one of the places that can come next.

use std::ops::Range;

use backtrail_engine::bits::{Bitmap, Words};
use backtrail_engine::{Diagram, Goal, Problem};

use super::network::RouteNetwork;

/// Only steps after which a goal can still be reached are offered, so the search meets no dead ends.
#[derive(Clone)]
pub(super) struct SimplePaths<'a, N> {
    network: &'a N,
    route: Vec<usize>,
    /// Places on the route, and those that no route can pass.
    is_blocked: Bitmap,
    /// The places that can follow each place of the route, one list after another.
    options: Vec<usize>,
    /// Where each of those lists starts.
    starts: Vec<usize>,
    /// Scratch for the flood from the goals.
    flooded: Vec<usize>,
}

impl<'a, N: RouteNetwork> SimplePaths<'a, N> {
    pub(super) fn new(network: &'a N) -> Self {
        Self {
            network,
            route: Vec::new(),
            is_blocked: Bitmap::new(network.places()),
            options: Vec::new(),
            starts: Vec::new(),
            flooded: Vec::new(),
        }
    }

    pub(super) fn route(&self) -> &[usize] {
        &self.route
    }

    /// Steps onto `place`. If a goal is known to be reachable from it, a lone way on needs no check.
    fn enter(&mut self, place: usize, can_reach_a_goal: bool) {
        let start = self.options.len();
        self.route.push(place);
        self.starts.push(start);
        let is_blocked = self.is_blocked.words_mut();
        is_blocked.insert(place);
        if !self.network.is_goal(place) {
            self.options.extend(self.network.successors(place).filter(|&next| !is_blocked.has(next)));
            if self.options.len() - start > usize::from(can_reach_a_goal) {
                self.drop_hopeless_options(start);
            }
        }
    }

    /// Floods backwards from the goals, blocking as it goes, until every option is reached or nothing more can be.
    fn drop_hopeless_options(&mut self, start: usize) {
        let Self { network, options, flooded, .. } = self;
        let is_blocked = self.is_blocked.words_mut();
        flooded.extend(network.goals().iter().filter(|&&goal| is_blocked.insert(goal)));
        let (mut next, mut reached) = (0, start);
        while let Some(&place) = flooded.get(next) {
            reached += options[reached..].iter().take_while(|&&option| is_blocked.has(option)).count();
            if reached == options.len() {
                break;
            }
            flooded.extend(network.predecessors(place).filter(|&before| is_blocked.insert(before)));
            next += 1;
        }
        let mut kept = start;
        for index in start..options.len() {
            options[kept] = options[index];
            kept += usize::from(is_blocked.has(options[index]));
        }
        options.truncate(kept);
        flooded.drain(..).for_each(|place| is_blocked.remove(place));
    }
}

impl<N: RouteNetwork> Problem for SimplePaths<'_, N> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        let goes_on = self.route.last().is_some_and(|&place| !self.network.is_goal(place));
        goes_on.then(|| self.route.len() - 1).into_iter()
    }

    fn values(&self, step: usize) -> Range<usize> {
        0..self.options.len() - self.starts[step]
    }

    fn assign(&mut self, step: usize, option: usize) -> bool {
        self.enter(self.options[self.starts[step] + option], true);
        true
    }

    fn undo(&mut self, _step: usize, _option: usize) {
        if let (Some(place), Some(start)) = (self.route.pop(), self.starts.pop()) {
            self.is_blocked.words_mut().remove(place);
            self.options.truncate(start);
        }
    }

    fn solution(&self) -> Vec<usize> {
        self.route.clone()
    }

    fn prepare(&mut self, _goal: Goal) -> bool {
        self.is_blocked = self.network.blind_alleys();
        self.enter(self.network.start(), false);
        true
    }

    fn diagram(&self) -> Option<Diagram> {
        self.network.diagram(&self.route)
    }

    fn label(&self, step: usize, _option: usize) -> String {
        format!("{}={}", step + 1, self.network.label(self.route[step], self.route[step + 1]))
    }

    fn picture(&self) -> Option<String> {
        self.network.picture(&self.route)
    }
}
