//! Searching a network. One route, or a shortest one, needs no backtracking.

use std::collections::VecDeque;

use backtrail_engine::bits::{Bitmap, Words};
use backtrail_engine::{
    Division, Goal, Outcome, Pulse, Run, Search, Shortcut, Solvable, Stop, Term, Ticker, by_keys, find,
    root_of,
};

use super::acyclic::AcyclicRoutes;
use super::cached;
use super::network::RouteNetwork;
use super::simple_paths::SimplePaths;
use super::wiring::Wiring;

/// Every route, for the general engine.
pub(super) fn root(network: &impl RouteNetwork) -> Box<dyn Solvable<Vec<usize>> + '_> {
    root_of(SimplePaths::new(network))
}

/// The count of all routes.
pub(super) fn divide(network: &impl RouteNetwork) -> Division<'_> {
    let start = move |run: &Run, room| match Wiring::of_routes(network, &mut Pulse::new(run))? {
        Some(wiring) => match AcyclicRoutes::new(&wiring) {
            Some(routes) => (by_keys(routes).start)(run, room),
            None => cached::start(&wiring, run, room),
        },
        None => Ok(None),
    };
    // Most nodes of a large maze are in a corridor, and need no flood.
    let places = network.places() as u64;
    let shortcut = Shortcut {
        node_steps: 5 + places.min(40_000) / 8,
        setup_steps: 100_000 + 500 * places,
        start: Box::new(start),
    };
    Division::of(Term::Either(root(network), shortcut))
}

pub(super) fn one_route(network: &impl RouteNetwork, run: &Run, goal: Goal) -> Outcome<Option<Vec<usize>>> {
    if run.simplifies() {
        run.finish_or_stop(depth_first(network, run))
    } else {
        find(run, root(network), goal)
    }
}

/// The route that backtracking would find first. A place that once led nowhere never will, so none is entered twice.
fn depth_first(network: &impl RouteNetwork, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
    let mut ticker = Ticker::new(run);
    let mut seen = Bitmap::new(network.places());
    let is_seen = seen.words_mut();
    is_seen.insert(network.start());
    // Each place on the route, and how many of its successors have been looked at.
    let mut route = vec![(network.start() as u32, 0_u32)];
    while let Some((place, tried)) = route.last_mut() {
        ticker.tick()?;
        if network.is_goal(*place as usize) {
            return Ok(Some(route.into_iter().map(|(place, _)| place as usize).collect()));
        }
        let untried = network.successors(*place as usize).skip(*tried as usize);
        match untried.enumerate().find(|&(_, next)| is_seen.insert(next)) {
            Some((skipped, next)) => {
                *tried += skipped as u32 + 1;
                route.push((next as u32, 0));
            }
            None => {
                route.pop();
            }
        }
    }
    Ok(None)
}

pub(super) fn shortest(network: &impl RouteNetwork, search: &Search) -> Outcome<Option<Vec<usize>>> {
    let run = Run::start(search);
    run.finish_or_stop(breadth_first(network, &run))
}

fn breadth_first(network: &impl RouteNetwork, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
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
