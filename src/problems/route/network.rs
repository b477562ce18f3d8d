//! What mazes and graphs have in common, and the two searches that need no backtracking.

use std::collections::VecDeque;

use bitvec::bitvec;

use super::simple_paths::SimplePaths;
use crate::engine::{Count, Digest, Instance, Outcome, Request, Run, Search, Stop, Ticker};

/// Places, the steps between them, a start, and goals. A route ends at the first goal that it reaches.
pub(super) trait Network: Sync {
    fn places(&self) -> usize;
    fn start(&self) -> usize;
    /// In ascending order.
    fn goals(&self) -> &[usize];
    fn successors(&self, place: usize) -> impl Iterator<Item = usize>;
    fn predecessors(&self, place: usize) -> impl Iterator<Item = usize>;
    /// A step in the user's words.
    fn label(&self, from: usize, to: usize) -> String;
    /// A picture of the route so far, if the network has one.
    fn picture(&self, route: &[usize]) -> Option<String>;

    fn is_goal(&self, place: usize) -> bool {
        self.goals().binary_search(&place).is_ok()
    }
}

pub(super) fn serve(network: &impl Network, run: &Run, request: Request<'_, Vec<usize>>) -> Outcome<Count> {
    match request {
        Request::One(_, slot) if run.settings.simplifies() => run.deliver(depth_first(network, run), slot),
        _ => SimplePaths::new(network).serve(run, request),
    }
}

pub(super) fn digest(network: &impl Network) -> Digest {
    let ends = network.goals().iter().copied().chain([network.start()]);
    let add = |digest: Digest, place| digest.with_all(network.successors(place).map(|next| next as u64));
    (0..network.places()).fold(Digest::default().with_all(ends.map(|place| place as u64)), add)
}

/// The route that backtracking would find first. A place that once led nowhere never will, so none is entered twice.
fn depth_first(network: &impl Network, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
    let mut ticker = Ticker::new(run);
    let mut is_seen = bitvec![0; network.places()];
    is_seen.set(network.start(), true);
    // Each place on the route, and how many of its successors have been looked at.
    let mut route = vec![(network.start() as u32, 0_u32)];
    while let Some((place, tried)) = route.last_mut() {
        ticker.tick()?;
        if network.is_goal(*place as usize) {
            return Ok(Some(route.into_iter().map(|(place, _)| place as usize).collect()));
        }
        let untried = network.successors(*place as usize).skip(*tried as usize);
        match untried.enumerate().find(|&(_, next)| !is_seen.replace(next, true)) {
            Some((skipped, next)) => {
                *tried += skipped as u32 + 1;
                route.push((next as u32, 0));
            }
            None => drop(route.pop()),
        }
    }
    Ok(None)
}

pub(super) fn shortest(network: &impl Network, search: &Search) -> Outcome<Option<Vec<usize>>> {
    let run = Run::start(search);
    run.finish_or_stop(breadth_first(network, &run))
}

fn breadth_first(network: &impl Network, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
    const UNSEEN: u32 = u32::MAX;
    let (mut ticker, start) = (Ticker::new(run), network.start());
    let mut came_from = vec![UNSEEN; network.places()];
    came_from[start] = start as u32;
    let mut queue = VecDeque::from([start]);
    while let Some(place) = queue.pop_front() {
        ticker.tick()?;
        if network.is_goal(place) {
            let backwards = std::iter::successors(Some(place), |&place| {
                (place != start).then(|| came_from[place] as usize)
            });
            let mut route: Vec<usize> = backwards.collect();
            route.reverse();
            return Ok(Some(route));
        }
        for next in network.successors(place) {
            if came_from[next] == UNSEEN {
                came_from[next] = place as u32;
                queue.push_back(next);
            }
        }
    }
    Ok(None)
}

/// Whether `route` leads from the start to a goal by real steps, and visits no place twice.
pub(super) fn is_route(network: &impl Network, route: &[usize]) -> bool {
    let mut seen = std::collections::HashSet::new();
    route.first() == Some(&network.start())
        && route.iter().all(|&place| place < network.places() && seen.insert(place))
        && route.windows(2).all(|step| network.successors(step[0]).any(|next| next == step[1]))
        && route.last().is_some_and(|last| network.goals().contains(last))
}
