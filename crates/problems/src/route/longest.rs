//! The longest route to one goal, by branch and bound.
//!
//! The bound counts the places that the rest of a route could pass. A part of the network that hangs on by a single place
//! cannot be among them, since a route that entered it could not leave. And if the places can be coloured like a
//! chessboard, a route takes the two colours in turns. If edges have weights, [`Gains`] turns those places into a bound
//! on the weight.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use backtrail_engine::bits::{Bitmap, Words};
use backtrail_engine::{Diagram, Goal, Problem};

use super::Journey;
use super::gains::Gains;
use super::network::RouteNetwork;
use super::simple_paths::SimplePaths;
use crate::graph::Graph;

const UNSEEN: usize = usize::MAX;

#[derive(Clone)]
pub(super) struct Longest<'a> {
    paths: SimplePaths<'a, Journey>,
    /// The network, without its directions.
    shadow: &'a Graph,
    goal: usize,
    /// Each place's colour, if no edge joins two of the same.
    colours: Option<Vec<usize>>,
    /// Without these, each step gains 1.
    gains: Option<Arc<Gains>>,
    /// For each place of the route, what it has gained so far, and the most that it can end with.
    bounds: Vec<(i64, i64)>,
    survey: Survey,
    /// Scratch for the places that the rest of the route could pass.
    open: Bitmap,
}

/// Scratch for a depth-first walk from the goal.
#[derive(Clone, Default)]
struct Survey {
    /// Each place's number in `visits`.
    numbers: Vec<usize>,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    place: usize,
    parent: usize,
    neighbours_tried: usize,
    /// The earliest visit that an edge from this one or its descendants leads to.
    reaches_back_to: usize,
    is_on_some_route: bool,
}

impl<'a> Longest<'a> {
    pub(super) fn new(network: &'a Journey, shadow: &'a Graph, goal: usize) -> Self {
        let survey = Survey { numbers: vec![UNSEEN; network.places()], visits: Vec::new() };
        let colours = chessboard(shadow, goal);
        let (paths, open) = (SimplePaths::new(network), Bitmap::new(network.places()));
        Self { paths, shadow, goal, colours, gains: None, bounds: Vec::new(), survey, open }
    }

    /// Takes the weights of `graph`, if it has any, for routes from `start`.
    pub(super) fn weighed_by(mut self, graph: &Graph, start: usize) -> Self {
        if graph.is_weighted() && start != self.goal {
            for place in self.survey.places_between(self.shadow, start, self.goal, &[]) {
                self.open.set(place, true);
            }
            self.gains = Some(Arc::new(Gains::new(graph, &self.open)));
        }
        self
    }

    fn most_left(&mut self) -> i64 {
        let Some((&head, behind)) = self.paths.route().split_last().filter(|&(&head, _)| head != self.goal)
        else {
            return 0;
        };
        let places = self.survey.places_between(self.shadow, head, self.goal, behind);
        let (ends, colours) = ([head, self.goal], self.colours.as_deref());
        let Some(gains) = &self.gains else { return most_steps(ends, places, colours) as i64 };
        let open = self.open.words_mut();
        open.fill(0);
        for place in places {
            open.insert(place);
        }
        gains.most(ends, open, most_steps(ends, open.members(), colours))
    }
}

/// The most steps from `head` to `goal` through these `places`, which include the two.
fn most_steps(
    [head, goal]: [usize; 2],
    places: impl Iterator<Item = usize>,
    colours: Option<&[usize]>,
) -> usize {
    let Some(colours) = colours else { return places.count() - 1 };
    let (mut alike, mut unlike) = (0, 0);
    for place in places {
        if colours[place] == colours[head] { alike += 1 } else { unlike += 1 }
    }
    if colours[goal] == colours[head] {
        2 * usize::min(alike - 1, unlike)
    } else {
        2 * usize::min(alike, unlike) - 1
    }
}

impl Survey {
    /// The places on the routes from `head` to `goal` that keep off those `behind`. With an edge between the two ends,
    /// they would be the places on a cycle through that edge.
    fn places_between(
        &mut self,
        graph: &Graph,
        head: usize,
        goal: usize,
        behind: &[usize],
    ) -> impl Iterator<Item = usize> {
        const BARRED: usize = UNSEEN - 1;
        let Self { numbers, visits } = self;
        behind.iter().for_each(|&place| numbers[place] = BARRED);
        let visit = |place, parent, number| Visit {
            place,
            parent,
            neighbours_tried: 0,
            reaches_back_to: number,
            is_on_some_route: number < 2,
        };
        visits.clear();
        visits.extend([visit(head, 0, 0), visit(goal, 0, 1)]);
        (numbers[head], numbers[goal]) = (0, 1);
        let mut current = 1;
        while current > 0 {
            let Visit { place, parent, neighbours_tried, reaches_back_to, .. } = visits[current];
            visits[current].neighbours_tried += 1;
            match graph.neighbour(place, neighbours_tried) {
                Some(next) if numbers[next] == UNSEEN => {
                    numbers[next] = visits.len();
                    visits.push(visit(next, current, numbers[next]));
                    current = numbers[next];
                }
                Some(next) => visits[current].reaches_back_to = reaches_back_to.min(numbers[next]),
                None => {
                    visits[parent].reaches_back_to = visits[parent].reaches_back_to.min(reaches_back_to);
                    current = parent;
                }
            }
        }
        for number in 2..visits.len() {
            let Visit { parent, reaches_back_to, .. } = visits[number];
            visits[number].is_on_some_route = visits[parent].is_on_some_route && reaches_back_to < parent;
        }
        behind
            .iter()
            .chain(visits.iter().map(|visit| &visit.place))
            .for_each(|&place| numbers[place] = UNSEEN);
        visits.iter().filter(|visit| visit.is_on_some_route).map(|visit| visit.place)
    }
}

/// A colour, 0 or 1, for each place that is joined to `start`, if neighbours can all differ.
fn chessboard(graph: &Graph, start: usize) -> Option<Vec<usize>> {
    let (mut colours, mut pending) = (vec![UNSEEN; graph.vertices().len()], vec![start]);
    colours[start] = 0;
    while let Some(place) = pending.pop() {
        for next in graph.neighbours(place).filter(|&next| next != place) {
            if colours[next] == colours[place] {
                return None;
            } else if colours[next] == UNSEEN {
                colours[next] = 1 - colours[place];
                pending.push(next);
            }
        }
    }
    Some(colours)
}

impl Problem for Longest<'_> {
    type Values = Range<usize>;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        self.paths.open_aspects()
    }

    fn values(&self, step: usize) -> Range<usize> {
        self.paths.values(step)
    }

    fn assign(&mut self, step: usize, option: usize) -> bool {
        let is_forced = self.paths.values(step).len() == 1;
        let is_alive = self.paths.assign(step, option);
        let (route, (before, bound)) = (self.paths.route(), self.bounds[step]);
        let gained =
            before + self.gains.as_ref().map_or(1, |gains| gains.of_step(route[step], route[step + 1]));
        // A corridor needs no survey at each step.
        let is_in_corridor = is_forced && self.open_aspects().next().is_some();
        let bound = if is_in_corridor { bound } else { gained + self.most_left() };
        self.bounds.push((gained, bound));
        is_alive
    }

    fn undo(&mut self, step: usize, option: usize) {
        self.bounds.pop();
        self.paths.undo(step, option);
    }

    fn solution(&self) -> Vec<usize> {
        self.paths.solution()
    }

    fn prepare(&mut self, goal: Goal) -> bool {
        let is_alive = self.paths.prepare(goal);
        self.bounds = vec![(0, self.most_left())];
        is_alive
    }

    fn objective(&self) -> RangeInclusive<i64> {
        let (gained, bound) = self.bounds[self.bounds.len() - 1];
        gained..=bound
    }

    fn diagram(&self) -> Option<Diagram> {
        self.paths.diagram()
    }

    fn label(&self, step: usize, option: usize) -> String {
        self.paths.label(step, option)
    }
}
