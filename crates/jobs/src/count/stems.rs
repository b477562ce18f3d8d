//! Cutting a tree into pieces: its top is opened level by level, and each loose end is one.

use backtrail_engine::{Branch, Children, Digest, Explorer, Move, Random, Run, Stop, children, probe};

/// The size that a piece should have: a millisecond or more.
const NODES_EACH: f64 = 16_384.0;
const PROBES: u64 = 32;
/// The steps after which probing stops, on a deep tree.
const PROBE_EFFORT: usize = 10_000;
const EXACT_NODES: u64 = 64;

/// The paths from the root to the pieces, which share their beginnings.
pub(crate) struct Stems {
    /// Each node's parent and the move from there. Node 0 is the root.
    nodes: Vec<(usize, Move)>,
    ends: Vec<usize>,
    /// Tells this tree from others, by its top and by some paths to the bottom.
    pub digest: Digest,
}

impl Stems {
    /// Cuts about `least` to `most` pieces, by the tree's size. Nothing but the tree decides which.
    pub(super) fn new(
        explorer: &mut dyn Explorer,
        least: usize,
        most: usize,
        run: &Run,
    ) -> Result<Self, Stop> {
        let (mut digest, mut sizes, mut effort) = (Digest::default(), Vec::new(), 0);
        for number in 0..PROBES {
            let probe = probe(explorer, Random::new(number), EXACT_NODES, run)?;
            digest = digest.with_all(probe.path.iter().flat_map(words)).with(probe.solutions.to_bits());
            sizes.push(probe.nodes);
            effort += probe.path.len();
            if effort > PROBE_EFFORT {
                break;
            }
        }
        let wanted = sizes.iter().sum::<f64>() / sizes.len() as f64 / NODES_EACH;
        let mut stems = Self { nodes: vec![(0, Move::default())], ends: vec![0], digest };
        stems.grow(explorer, (wanted as usize).clamp(least, most), run)?;
        let nodes =
            stems.nodes.iter().flat_map(|(parent, step)| words(step).into_iter().chain([*parent as u64]));
        stems.digest = digest.with_all(nodes).with_all(stems.ends.iter().map(|&end| end as u64));
        Ok(stems)
    }

    fn grow(&mut self, explorer: &mut dyn Explorer, wanted: usize, run: &Run) -> Result<(), Stop> {
        // Without a bound, a deep and narrow tree would be walked over and over.
        let mut steps_left = 256 * wanted + (1 << 20);
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            let ends = std::mem::take(&mut self.ends);
            for (index, &end) in ends.iter().enumerate() {
                if self.ends.len() + ends.len() - index >= wanted || steps_left == 0 {
                    self.ends.push(end);
                    continue;
                }
                let (path, before) = (self.path_to(end), self.nodes.len());
                let depth = path.len();
                explorer.enter(&Branch::under(path));
                has_changed |= self.open(explorer, end, run)?;
                steps_left = steps_left.saturating_sub(1 + depth + self.nodes.len() - before);
            }
        }
        Ok(())
    }

    /// Adds the ends that replace `node`, where the explorer is. Returns `false` if it only leads to one solution.
    fn open(&mut self, explorer: &mut dyn Explorer, mut node: usize, run: &Run) -> Result<bool, Stop> {
        loop {
            let Children::Live(live, _) = children(explorer, run)? else {
                self.ends.push(node);
                return Ok(false);
            };
            let first = self.nodes.len();
            self.nodes.extend(live.iter().map(|&step| (node, step)));
            let [forced] = live[..] else {
                self.ends.extend(first..self.nodes.len());
                return Ok(true);
            };
            explorer.push(forced);
            node = first;
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.ends.len() as u64
    }

    pub(super) fn path(&self, piece: u64) -> Vec<Move> {
        self.path_to(self.ends[piece as usize])
    }

    fn path_to(&self, end: usize) -> Vec<Move> {
        let nodes = std::iter::successors(Some(end), |&node| Some(self.nodes[node].0));
        let mut path: Vec<Move> =
            nodes.take_while(|&node| node != 0).map(|node| self.nodes[node].1).collect();
        path.reverse();
        path
    }
}

fn words(step: &Move) -> [u64; 2] {
    [step.aspect as u64, step.value as u64]
}
