//! The search that learns, and its race with plain search. `assert_solutions` also tries it on every problem.

use backtrail::bits::BitSet;
use backtrail::graph::Graph;
use backtrail::problems::colouring::{Colouring, is_proper};
use backtrail::problems::sat::Cnf;
use backtrail::problems::sudoku::{Grid, Propagation, Shape, Sudoku};
use backtrail::{Causes, Fact, Facts, Instance, Problem, Rules, Search, Stop, Switch};
use backtrail_testing::{assert_solutions, threshold_formula, tuples};

fn learning() -> Search {
    Search::new().learn(Switch::On).check_explanations(true)
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// The last open term of a sum loses the values that do not fit.
    Eager,
    /// A sum is looked at only when the last aspect of all gets its value, which may be long after it went wrong.
    Late,
    /// As `Eager`, but with a cause left out of each explanation.
    Forgetful,
    /// No sum is ever looked at.
    Lax,
}

/// Numbers below their sizes, of which some groups must add up to one more than a multiple of three.
#[derive(Clone)]
struct Sums {
    sizes: Vec<usize>,
    groups: Vec<Vec<usize>>,
    manner: Manner,
    chosen: Vec<usize>,
}

impl Sums {
    fn random(seed: u64, manner: Manner) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sizes: Vec<usize> = (0..7).map(|_| rng.choice([1, 2, 2, 3, 3, 4, 5]).unwrap()).collect();
        let groups = (0..rng.usize(2..7)).map(|_| rng.choose_multiple(0..7, 3)).collect();
        Self { sizes, groups, manner, chosen: Vec::new() }
    }

    fn allows(&self, values: &[usize]) -> bool {
        let sum = |group: &Vec<usize>| group.iter().map(|&term| values.get(term)).sum::<Option<usize>>();
        self.groups.iter().filter_map(sum).all(|sum| sum % 3 == 1)
    }

    fn value(&self, term: usize, holds: impl Fn(Fact) -> bool) -> Option<usize> {
        (0..self.sizes[term]).find(|&value| holds(Fact::Is(term, value)))
    }
}

impl Problem for Sums {
    type Values = u8;
    type Solution = Vec<usize>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        (self.chosen.len()..self.sizes.len()).take(1)
    }
    fn values(&self, term: usize) -> u8 {
        u8::below(self.sizes[term])
    }
    fn assign(&mut self, _term: usize, value: usize) -> bool {
        self.chosen.push(value);
        self.allows(&self.chosen)
    }
    fn undo(&mut self, _term: usize, _value: usize) {
        self.chosen.pop();
    }
    fn solution(&self) -> Vec<usize> {
        self.chosen.clone()
    }
    fn rules(&self) -> Option<Box<dyn Rules + '_>> {
        Some(Box::new(self.clone()))
    }
}

impl Rules for Sums {
    fn sizes(&self) -> Vec<usize> {
        self.sizes.clone()
    }

    fn deduce(&self, _fact: Fact, facts: &mut Facts) {
        let is_full = (0..self.sizes.len()).all(|term| self.value(term, |fact| facts.holds(fact)).is_some());
        if self.manner == Manner::Lax || self.manner == Manner::Late && !is_full {
            return;
        }
        for (note, group) in (0..).zip(&self.groups) {
            for &last in group {
                let others = group.iter().filter(|&&term| term != last);
                let sum: Option<usize> = others.map(|&term| self.value(term, |fact| facts.holds(fact))).sum();
                for value in
                    (0..self.sizes[last]).filter(|value| sum.is_some_and(|sum| (sum + value) % 3 != 1))
                {
                    facts.conclude(Fact::IsNot(last, value), note);
                }
            }
        }
    }

    fn explain(&self, fact: Fact, note: u32, causes: &mut Causes<'_>) {
        let Fact::IsNot(last, _) = fact else { panic!("{fact:?} is not what was concluded") };
        let others = self.groups[note as usize].iter().filter(|&&term| term != last);
        for &term in others.skip(usize::from(self.manner == Manner::Forgetful)) {
            causes.add(Fact::Is(term, self.value(term, |fact| causes.held(fact)).unwrap()));
        }
    }
}

#[test]
fn rules_that_explain_themselves_match_brute_force() {
    for seed in 0..60 {
        let sums = Sums::random(seed, Manner::Eager);
        let fits = |values: &Vec<usize>| values.iter().zip(&sums.sizes).all(|(value, size)| value < size);
        let expected: Vec<_> = tuples(5, 7).filter(|values| fits(values) && sums.allows(values)).collect();
        // Such rules say nothing of a few causes alone, so their explanations cannot be checked.
        let late = Search::new().learn(Switch::On).first(&Sums::random(seed, Manner::Late)).answer().unwrap();
        assert!(late.map_or(expected.is_empty(), |found| expected.contains(&found)), "seed {seed}");
        assert_solutions(&sums, |values| values, expected, seed);
    }
}

#[test]
#[should_panic(expected = "from the causes that they gave")]
fn an_explanation_that_is_not_enough_is_caught() {
    (0..20).for_each(|seed| drop(learning().first(&Sums::random(seed, Manner::Forgetful))));
}

#[test]
#[should_panic(expected = "the problem refuses them")]
fn rules_that_allow_too_much_are_caught() {
    (0..20).for_each(|seed| drop(learning().first(&Sums::random(seed, Manner::Lax))));
}

/// Checks that every way to search gives plain search's verdict, and returns that.
fn assert_agreement<I: Instance>(instance: &I, is_right: impl Fn(&I::Solution) -> bool, seed: u64) -> bool {
    let is_solvable = Search::new().kernels(false).any(instance).answer().unwrap().is_some();
    for search in
        [Search::new(), Search::new().learn(Switch::Off), learning(), learning().memory(1).seed(seed)]
    {
        let found = search.threads(1 + seed as usize % 2).any(instance).answer().unwrap();
        assert!(found.as_ref().map_or(!is_solvable, &is_right), "seed {seed}");
    }
    is_solvable
}

#[test]
fn formulas_near_the_threshold_agree_with_plain_search() {
    let is_solvable = |&seed: &u64| {
        let cnf = Cnf::new(80, threshold_formula(80, seed)).unwrap();
        assert_agreement(&cnf, |model| cnf.is_satisfied_by(model), seed)
    };
    assert!((10..50).contains(&(0..60).filter(is_solvable).count()));
}

#[test]
fn graphs_near_the_threshold_agree_with_plain_search() {
    let is_solvable = |&seed: &u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (k, edges) = [(3, 125), (4, 235), (5, 360), (6, 490)][seed as usize % 4];
        let graph =
            Graph::from_edges(55, Vec::from_iter((0..edges).map(|_| (rng.usize(..55), rng.usize(..55)))));
        assert_agreement(&Colouring::new(&graph, k).unwrap(), |colours| is_proper(&graph, colours, k), seed)
    };
    let solvable = (0..30).filter(is_solvable).count();
    assert!((5..25).contains(&solvable), "{solvable}");
}

/// A shuffled full grid with boxes of this `side`, of which about this `percentage` is kept.
fn puzzle(side: usize, percentage: u8, seed: u64) -> Vec<u8> {
    let (size, mut rng) = (side * side, fastrand::Rng::with_seed(seed));
    let mut digits: Vec<u8> = (1..=size as u8).collect();
    rng.shuffle(&mut digits);
    let digit = |cell: usize| digits[(cell / size % side * side + cell / size / side + cell) % size];
    (0..size * size).map(|cell| if rng.u8(..100) < percentage { digit(cell) } else { 0 }).collect()
}

fn completes(puzzle: &[u8], grid: &Grid, side: usize) -> bool {
    let (size, cells) = (side * side, grid.cells());
    let units = |cell: usize| [cell / size, cell % size, cell / size / side * side + cell % size / side];
    let are_peers = |a: usize, b: usize| units(a).iter().zip(units(b)).any(|(&own, other)| own == other);
    (0..cells.len()).all(|a| {
        cells[a] != 0
            && [0, cells[a]].contains(&puzzle[a])
            && (0..a).all(|b| cells[a] != cells[b] || !are_peers(a, b))
    })
}

#[test]
fn sudokus_with_a_wrong_clue_agree_with_plain_search() {
    let is_solvable = |&seed: &u64| {
        let mut cells = puzzle(4, 42, seed);
        let shape = Shape::new(16).unwrap();
        // A guess that no simple deduction refutes.
        let mut root = Sudoku::new(&Grid::new(shape, &cells).unwrap(), Propagation::default());
        assert!(root.prepare(backtrail::Goal::Any));
        for cell in root.open_aspects().step_by(40) {
            cells[cell] = root.values(cell).least().unwrap() as u8 + 1;
        }
        let problem = Sudoku::new(&Grid::new(shape, &cells).unwrap(), Propagation::default());
        assert_agreement(&problem, |grid| completes(&cells, grid, 4), seed)
    };
    assert!((3..37).contains(&(0..40).filter(is_solvable).count()));
}

#[test]
fn large_sudokus_that_plain_search_thrashes_on_take_few_nodes() {
    let mut thrashed = 0;
    for seed in 0..4 {
        let cells = puzzle(5, 42, seed);
        let problem =
            Sudoku::new(&Grid::new(Shape::new(25).unwrap(), &cells).unwrap(), Propagation::default());
        let outcome = Search::new().threads(1).first(&problem);
        let plain =
            Search::new().threads(1).learn(Switch::Off).node_limit(outcome.stats().nodes).first(&problem);
        thrashed += usize::from(!plain.is_complete());
        assert!(completes(&cells, &outcome.answer().unwrap().unwrap(), 5));
    }
    assert!(thrashed > 0);
}

#[test]
fn the_first_model_of_a_long_search_does_not_hang_on_the_threads() {
    let mut helped = 0;
    for seed in 0..6 {
        let cnf = Cnf::new(200, &threshold_formula(200, seed)[..840]).unwrap();
        for learning in [Switch::Auto, Switch::On] {
            let [alone, shared] =
                [1, 3].map(|threads| Search::new().learn(learning).threads(threads).first(&cnf));
            let has_helpers = learning == Switch::On && shared.stats().nodes > alone.stats().nodes;
            helped += usize::from(alone.so_far().is_some() && has_helpers);
            assert_eq!(shared.answer(), alone.answer(), "seed {seed}");
        }
    }
    assert!(helped > 0);
}

#[test]
fn a_race_stops_at_exactly_its_node_limit() {
    let cnf = Cnf::new(400, threshold_formula(400, 0)).unwrap();
    for (nodes, learning) in
        [0, 1, 7, 100, 3001].into_iter().flat_map(|nodes| [(nodes, Switch::Auto), (nodes, Switch::On)])
    {
        let outcome = Search::new().threads(1).learn(learning).node_limit(nodes).first(&cnf);
        assert_eq!((outcome.stop(), outcome.stats().nodes), (Some(Stop::NodeLimit), nodes));
    }
}

#[test]
fn many_independent_clauses_take_a_node_each() {
    let cnf =
        Cnf::new(40_000, (1..=20_000).flat_map(|pair| [[2 * pair, 2 * pair - 1], [-2 * pair, 1 - 2 * pair]]))
            .unwrap();
    let model = Search::new().node_limit(21_000).first(&cnf).answer().unwrap().unwrap();
    assert!(cnf.is_satisfied_by(&model));
}
