//! Constraint models, against brute force.

use backtrail::jobs::Job;
use backtrail::model::{CompiledModel, Condition, Expr, LIMIT, Model, ModelError, Pick, Split, Var, lists};
use backtrail::{Order, Search, ValueOrder};
use backtrail_testing::{list, quick_folder};

use crate::random::{KINDS, Puzzle};

const PICKS: [Pick; 9] = [
    Pick::InOrder,
    Pick::FewestValues,
    Pick::MostValues,
    Pick::Smallest,
    Pick::Largest,
    Pick::MostConstraints,
    Pick::MostConstrained,
    Pick::GreatestRegret,
    Pick::MostConflicts,
];
const SPLITS: [Split; 11] = [
    Split::Each,
    Split::Least,
    Split::Greatest,
    Split::AllButLeast,
    Split::AllButGreatest,
    Split::LowerHalf,
    Split::UpperHalf,
    Split::FirstRun,
    Split::Middle,
    Split::Median,
    Split::Random,
];

/// `MODEL_SEEDS=100000 cargo test model::` tries more.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MODEL_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

pub fn branch_at_random(puzzle: &mut Puzzle) {
    let Puzzle { model, vars, rng, .. } = puzzle;
    for _ in 0..rng.usize(..3) {
        let some: Vec<Var> = vars.iter().copied().filter(|_| rng.bool()).collect();
        let pick = if rng.bool() { Pick::InOrder } else { PICKS[rng.usize(..PICKS.len())] };
        model.branch(some, pick, SPLITS[rng.usize(..SPLITS.len())]);
    }
}

/// Returns how many solutions there are. A search undoes each of its guesses, so a fault in that shows here too.
fn assert_agrees(puzzle: &Puzzle, search: &Search, context: &str) -> usize {
    let (model, expected) = (puzzle.model.compile().unwrap(), puzzle.solutions());
    let solutions = list(search, &model);
    let mut found: Vec<Vec<i64>> = solutions.iter().map(|solution| solution.values(&puzzle.vars)).collect();
    found.sort();
    assert_eq!(found, expected, "{context}");
    assert!(solutions.iter().all(|solution| model.is_solution(solution)), "{context}");
    expected.len()
}

#[test]
fn each_constraint_agrees_with_brute_force() {
    for (kind, add) in KINDS.iter().enumerate() {
        let mut solvable = 0;
        for seed in seeds(300) {
            let mut puzzle = Puzzle::new(seed);
            add(&mut puzzle);
            branch_at_random(&mut puzzle);
            solvable += usize::from(
                assert_agrees(&puzzle, &Search::new().threads(1), &format!("kind {kind}, seed {seed}")) > 0,
            );
        }
        assert!(solvable > 15, "kind {kind} is hardly ever solvable");
    }
}

pub fn mixed(seed: u64) -> Puzzle {
    let mut puzzle = Puzzle::new(seed);
    for _ in 0..puzzle.rng.usize(1..=3) {
        KINDS[puzzle.rng.usize(..KINDS.len())](&mut puzzle);
    }
    branch_at_random(&mut puzzle);
    puzzle
}

#[test]
fn mixed_constraints_agree_with_brute_force_in_any_order() {
    for seed in seeds(1500) {
        let mut puzzle = mixed(seed);
        let mut search = Search::new().threads(1 + seed as usize % 2).seed(seed);
        if puzzle.rng.bool() {
            search = search
                .order(*puzzle.rng.choice(Order::ALL).unwrap())
                .values(*puzzle.rng.choice(ValueOrder::ALL).unwrap());
        }
        let count = assert_agrees(&puzzle, &search, &format!("seed {seed}"));
        assert_eq!(
            search.count(&puzzle.model.compile().unwrap()).answer().unwrap(),
            count as u64,
            "seed {seed}"
        );
    }
}

#[test]
fn optima_agree_with_brute_force() {
    for seed in seeds(800) {
        let mut puzzle = mixed(seed);
        let (objective, value) = puzzle.sum();
        puzzle.model.objective(objective);
        let values: Vec<i64> = puzzle.solutions().iter().filter_map(|solution| value(solution)).collect();
        let (model, search) = (puzzle.model.compile().unwrap(), Search::new().threads(1 + seed as usize % 2));
        for (best, expected) in
            [(search.minimise(&model), values.iter().min()), (search.maximise(&model), values.iter().max())]
        {
            let best = best.answer().unwrap();
            assert_eq!(best.as_ref().map(|best| &best.objective), expected, "seed {seed}");
            assert!(
                best.is_none_or(|best| value(&best.solution.values(&puzzle.vars)) == Some(best.objective)),
                "seed {seed}"
            );
        }
    }
}

fn queens(size: usize) -> (Model, Vec<Var>) {
    let mut model = Model::new();
    let columns = model.ints(size, 0..=size as i64 - 1);
    for slope in -1..=1 {
        model.all_different(columns.iter().zip(0..).map(|(&column, row)| column + slope * row));
    }
    (model, columns)
}

#[test]
fn the_best_solution_is_the_same_on_any_number_of_threads() {
    for (pick, split) in PICKS.into_iter().zip(SPLITS.into_iter().skip(1)) {
        let (mut model, columns) = queens(10);
        model.branch(&columns[..6], pick, split);
        model.objective(columns.iter().step_by(2).map(|&column| column % 3).sum::<Expr>());
        let model = model.compile().unwrap();
        let best = |threads| Search::new().threads(threads).maximise(&model).answer().unwrap().unwrap();
        assert!([2, 3, 7].into_iter().all(|threads| best(threads) == best(1)), "{pick:?}");
    }
}

#[test]
fn the_checker_refuses_what_breaks_a_constraint() {
    for (kind, add) in KINDS.iter().enumerate() {
        let mut puzzle = Puzzle::new(1);
        let loose = puzzle.model.compile().unwrap();
        add(&mut puzzle);
        puzzle.model.require(puzzle.vars[0].eq(puzzle.vars[0] + 1));
        let solution = Search::new().first(&loose).answer().unwrap().unwrap();
        assert!(
            loose.is_solution(&solution) && !puzzle.model.compile().unwrap().is_solution(&solution),
            "kind {kind}"
        );
    }
    // These add no variable, so a solution of the looser model is a candidate for the tighter.
    type Add = fn(&mut Model, &[Var]);
    let constraints: [(Add, usize); 12] = [
        (|model, x| model.all_different_except(x, [0]), 73),
        (|model, x| model.subcircuit(x), 21),
        (|model, x| model.value_precede(0, 1, x), 136),
        (|model, x| model.diffn(&x[..2], &x[2..], [x[0]; 2], [x[0]; 2]), 180),
        (|model, x| model.all_different(x), 24),
        (|model, x| model.circuit(x), 6),
        (|model, x| model.inverse(&x[..2], &x[2..]), 2),
        (|model, x| model.lex_lt(&x[..2], &x[2..]), 120),
        (|model, x| model.table(&x[..2], [[0, 1], [3, 3]]), 32),
        (|model, x| model.regular(x, &[(0, 1, 1), (1, 2, 0)], 0, &[0]), 1),
        (|model, x| model.disjunctive(&x[..2], &x[2..]), 172),
        (|model, x| model.predicate(x, |values| values[0] == 1), 64),
    ];
    for (add, expected) in constraints {
        let mut model = Model::new();
        let vars = model.ints(4, 0..=3);
        let candidates = list(&Search::new(), &model.compile().unwrap());
        add(&mut model, &vars);
        let model = model.compile().unwrap();
        assert_eq!(candidates.iter().filter(|candidate| model.is_solution(candidate)).count(), expected);
    }
}

#[test]
fn overflow_is_an_error_or_is_handled() {
    let compiled = |state: fn(&mut Model, Var, Var)| {
        let mut model = Model::new();
        let [x, y] = [(); 2].map(|()| model.int(-LIMIT..=LIMIT));
        state(&mut model, x, y);
        model.compile()
    };
    let count =
        |model: Result<CompiledModel, ModelError>| Search::new().count(&model.unwrap()).answer().unwrap();
    assert_eq!(compiled(|model, x, y| model.require((x * y).eq(x + y))).unwrap_err(), ModelError::Overflow);
    assert_eq!(
        compiled(|model, x, _| model.require((x * i64::MAX * 2).eq(6))).unwrap_err(),
        ModelError::Overflow
    );
    assert_eq!(compiled(|model, _, _| _ = model.int(0..=i64::MAX)).unwrap_err(), ModelError::Overflow);
    assert_eq!(count(compiled(|model, x, y| model.require((x * y).eq(6)))), 8);
    assert_eq!(count(compiled(|model, x, y| model.require((x + y).ge(2 * LIMIT - 1)))), 3);
    assert_eq!(count(compiled(|model, x, y| model.require((LIMIT * x + 3 * y).eq(0) & x.ge(0)))), 4);
}

#[test]
fn mistakes_are_reported() {
    let stranger = Model::new().bool();
    let mistake = |state: &dyn Fn(&mut Model, Var)| {
        let mut model = Model::new();
        let own = model.bool();
        state(&mut model, own);
        model.compile().unwrap_err().to_string()
    };
    assert!(mistake(&|model, own| model.require(own.eq(stranger))).contains("another model"));
    assert!(mistake(&|model, own| model.table([own], [[0, 1]])).contains("row 0 of a table has 2 values"));
    assert!(mistake(&|model, own| model.disjunctive([own], [1, 2])).contains("the lengths [1, 2]"));
    assert!(
        mistake(&|model, own| model.regular([own], &[(0, 1, 0), (0, 1, 1)], 0, &[0])).contains("two moves")
    );
    assert!(
        mistake(&|model, own| model.require(!lists::diffn([own], [1, 2], [1], [1]))).contains("[1, 2, 1, 1]")
    );
    assert!(mistake(&|model, own| model.require(own | lists::table([own], [[0, 1]]))).contains("row 0"));
    assert!(mistake(&|model, own| model.bin_packing([own], [], [own])).contains("the lengths [1, 0]"));
    assert!(mistake(&|model, own| model.global_cardinality([own], [i64::MAX], [own])).contains("outside"));
    assert!(mistake(&|model, _| _ = model.minimum([0; 0])).contains("empty list"));
}

#[test]
fn a_count_goes_on_from_its_checkpoint_and_knows_its_model() {
    let (folder, (mut model, columns)) = (quick_folder(), queens(10));
    let (job, compiled) = (Job::new().checkpoint(folder.path().join("count")), model.compile().unwrap());
    let mut rounds = (0..1000).map(|_| job.count(&compiled, &Search::new().node_limit(3000)).unwrap());
    assert!(!rounds.next().unwrap().is_complete());
    assert_eq!(rounds.find(|outcome| outcome.is_complete()).unwrap().so_far().total(), Some(&724.into()));
    model.predicate(&columns[..1], |first| first[0] > 0);
    assert!(job.count(&model.compile().unwrap(), &Search::new()).is_err());
}

#[test]
fn a_removal_that_a_vast_range_ignored_is_not_forgotten_when_it_turns_narrow() {
    let mut model = Model::new();
    let x = model.int(0..=10_000);
    model.require(x.le(64));
    model.all_different([x.into(), Expr::from(5), Expr::from(64)]);
    assert_eq!(Search::new().count(&model.compile().unwrap()).answer().unwrap(), 63);
}

#[test]
fn too_much_to_fit_fails_before_any_guess() {
    let statements: [fn(&mut Model, Vec<Var>); 2] = [
        |model, holes| {
            let counts = model.ints(30, 0..=1);
            model.global_cardinality(holes, 0..30, counts);
        },
        |model, bins| {
            let loads = model.ints(30, 0..=7);
            model.bin_packing(bins, [7; 31], loads);
        },
    ];
    for state in statements {
        let mut model = Model::new();
        let pigeons = model.ints(31, 0..=29);
        state(&mut model, pigeons);
        assert_eq!(Search::new().node_limit(1).count(&model.compile().unwrap()).answer().unwrap(), 0);
    }
}

#[test]
fn a_constraint_on_lists_is_false_where_an_item_divides_by_zero() {
    let count = |state: fn(Condition) -> Condition| {
        let mut model = Model::new();
        let x = model.int(0..=3);
        model.require(state(lists::all_different([6 / x, 3.into()])));
        Search::new().count(&model.compile().unwrap()).answer().unwrap()
    };
    assert_eq!([count(|different| different), count(|different| !different)], [2, 2]);
}
