//! A cache compares keys in full, so its counts stay right if every key has the same hash. Here the threads also
//! share counts that they would otherwise leave to one.

use backtrail::graph::Graph;
use backtrail::problems::colouring::Colouring;
use backtrail::problems::cover::Cover;
use backtrail::problems::route::{Journey, Tour};
use backtrail::problems::sat::Cnf;
use backtrail_engine::{AnyInstance, Key, Problem, Search, Switch};

/// Five dice that add up to a number.
#[derive(Clone)]
struct Dice {
    throws: Vec<usize>,
    wanted: usize,
}

impl Problem for Dice {
    type Values = std::ops::Range<usize>;
    type Solution = ();

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.throws.len()..5).take(1)
    }
    fn values(&self, _die: usize) -> Self::Values {
        1..7
    }
    fn assign(&mut self, die: usize, pips: usize) -> bool {
        self.throws.push(pips);
        die < 4 || self.throws.iter().sum::<usize>() == self.wanted
    }
    fn undo(&mut self, _die: usize, _pips: usize) {
        self.throws.pop();
    }
    fn solution(&self) {}
    fn cache_key(&self, _dice: &[usize], key: &mut Key) {
        key.push(self.throws.iter().sum::<usize>() as u64);
    }
}

#[test]
fn keys_that_all_hash_alike_are_told_apart() {
    let mut hits = [0; 6];
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let edges =
            Vec::from_iter((0..30).map(|_| (rng.usize(..12), rng.usize(..12))).filter(|(a, b)| a != b));
        let graph = Graph::from_edges(12, edges.iter().copied());
        let mut cover = Cover::new((0..12).map(|item| item.to_string()), [""; 0]).unwrap();
        edges.iter().for_each(|(a, b)| cover.add_option([a.to_string(), b.to_string()]).unwrap());
        let instances = [
            AnyInstance::new(Colouring::new(&graph, 4).unwrap()),
            AnyInstance::new(Journey::new(&graph, 0, 1).unwrap()),
            AnyInstance::new(Tour::path(&graph, None, None).unwrap()),
            AnyInstance::new(Cnf::new(12, edges.iter().map(|&(a, b)| [1 + a as i32, 1 + b as i32])).unwrap()),
            AnyInstance::new(cover),
            AnyInstance::new(Dice { throws: Vec::new(), wanted: 15 + seed as usize % 5 }),
        ];
        for (instance, hits) in instances.iter().zip(&mut hits) {
            let search = Search::new().threads([1, 2, 7][seed as usize % 3]);
            let colliding = search.clone().cache(Switch::On).stress_caches().count(instance);
            *hits += colliding.stats().cache_hits;
            assert_eq!(colliding.answer(), search.cache(Switch::Off).count(instance).answer(), "seed {seed}");
        }
    }
    assert!(!hits.contains(&0), "{hits:?}");
}
