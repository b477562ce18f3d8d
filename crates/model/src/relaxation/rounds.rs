//! Rows against the short rounds in the values of a circuit's arcs.

use super::linearising::{Arcs, Row};

/// A set of nodes whose arcs in and out add up to less than this is cut. In a circuit they add up to 2 or more.
const LEAST_CROSSING: f64 = 1.99;

/// Grows a set by the node that is most tied to it, until the last is left, which is then merged with the one before it. One
/// of those last nodes is the least cut of all.
pub(super) fn cuts(arcs: &Arcs, values: &[f64]) -> Vec<Row> {
    let nodes = arcs.len();
    let flow = |from: usize, to: usize| arcs[from][to].map_or(0.0, |column| values[column]);
    let mut ties = Vec::from_iter(
        (0..nodes).map(|from| Vec::from_iter((0..nodes).map(|to| flow(from, to) + flow(to, from)))),
    );
    let (mut groups, mut rows) = (Vec::from_iter((0..nodes).map(|node| (node, vec![node]))), Vec::new());
    while groups.len() > 1 {
        let mut pull = vec![0.0_f64; nodes];
        for taken in 0..groups.len() {
            let next = (taken..groups.len())
                .max_by(|&one, &other| pull[groups[one].0].total_cmp(&pull[groups[other].0]));
            groups.swap(taken, next.expect("one is left"));
            groups[taken + 1..].iter().for_each(|&(node, _)| pull[node] += ties[groups[taken].0][node]);
        }
        let (last, members) = groups.pop().expect("there are two");
        if pull[last] < LEAST_CROSSING {
            let others = Vec::from_iter((0..nodes).filter(|node| !members.contains(node)));
            let inside = if members.len() < others.len() { &members } else { &others };
            let terms = inside
                .iter()
                .flat_map(|&from| inside.iter().filter_map(move |&to| Some((arcs[from][to]?, 1))));
            rows.push(Row::new(terms.collect(), inside.len() as i64 - 1));
        }
        let (kept, its_members) = groups.last_mut().expect("there are two");
        its_members.extend(members);
        for (node, tie) in ties[last].clone().into_iter().enumerate() {
            ties[*kept][node] += tie;
            ties[node][*kept] = ties[*kept][node];
        }
    }
    rows
}
