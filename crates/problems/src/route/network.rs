//! What mazes and graphs have in common.

use backtrail_engine::bits::{Bitmap, Words};
use backtrail_engine::{Diagram, Digest, Spot};

/// Places, the steps between them, a start, and goals. A route ends at the first goal that it reaches.
pub(super) trait RouteNetwork: Clone + Sync {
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

    fn diagram(&self, route: &[usize]) -> Option<Diagram>;

    fn is_goal(&self, place: usize) -> bool {
        self.goals().binary_search(&place).is_ok()
    }

    /// The places that touch at most one other, and then those that only led to them. No route passes them.
    fn blind_alleys(&self) -> Bitmap {
        let mut alleys = Bitmap::new(self.places());
        let is_blind = alleys.words_mut();
        for first in 0..self.places() {
            let mut next = Some(first);
            while let Some(place) =
                next.filter(|&place| !is_blind.has(place) && place != self.start() && !self.is_goal(place))
            {
                let mut touching = self
                    .successors(place)
                    .chain(self.predecessors(place))
                    .filter(|&other| !is_blind.has(other));
                next = touching.next();
                if touching.any(|other| Some(other) != next) {
                    break;
                }
                drop(touching);
                is_blind.insert(place);
            }
        }
        alleys
    }
}

/// A place as the start, a goal or neither, and on the route or not.
pub(super) fn spot(network: &impl RouteNetwork, place: usize, is_on_the_route: bool) -> Spot {
    let text = if place == network.start() {
        "S"
    } else if network.is_goal(place) {
        "G"
    } else {
        ""
    };
    if is_on_the_route { Spot::Route(text.to_owned()) } else { Spot::Floor(text.to_owned()) }
}

pub(super) fn digest(network: &impl RouteNetwork) -> Digest {
    let ends = network.goals().iter().copied().chain([network.start()]);
    let add = |digest: Digest, place| digest.with_all(network.successors(place).map(|next| next as u64));
    (0..network.places()).fold(Digest::default().with_all(ends.map(|place| place as u64)), add)
}

/// Whether `route` leads from the start to a goal by real steps, and visits no place twice.
pub(super) fn is_route(network: &impl RouteNetwork, route: &[usize]) -> bool {
    let mut seen = std::collections::HashSet::new();
    route.first() == Some(&network.start())
        && route.iter().all(|&place| place < network.places() && seen.insert(place))
        && route.windows(2).all(|step| network.successors(step[0]).any(|next| next == step[1]))
        && route.last().is_some_and(|last| network.goals().contains(last))
}
