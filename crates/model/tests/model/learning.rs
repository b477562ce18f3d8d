//! The search that learns, against brute force and against plain search.

use backtrail::model::{Expr, Model, Pick, Split};
use backtrail::{Search, Sense, Switch};

use crate::random::{KINDS, Puzzle};
use crate::statement::{branch_at_random, mixed, seeds};

fn learning(seed: u64) -> Search {
    Search::new().threads(1).learn(Switch::On).seed(seed)
}

/// Finds the optima of a random objective, and compares them with those of all the solutions.
fn assert_optima_agree(mut puzzle: Puzzle, search: &Search, context: &str) {
    let (objective, value) = puzzle.sum();
    puzzle.model.objective(objective);
    let values: Vec<i64> = puzzle.solutions().iter().filter_map(|solution| value(solution)).collect();
    let model = puzzle.model.compile().unwrap();
    for (best, expected) in
        [(search.minimise(&model), values.iter().min()), (search.maximise(&model), values.iter().max())]
    {
        let best = best.answer().unwrap();
        assert_eq!(best.as_ref().map(|best| &best.objective), expected, "{context}");
        assert!(
            best.is_none_or(|best| model.is_solution(&best.solution) && best.bound == best.objective),
            "{context}"
        );
    }
    assert_eq!(search.first(&model).answer().unwrap().is_some(), !values.is_empty(), "{context}");
}

/// The check tries each deduction, and not only those that a dead end asks about.
#[test]
fn each_explanation_follows_from_its_constraint() {
    for (kind, add) in KINDS.iter().enumerate() {
        for seed in seeds(25) {
            let mut puzzle = Puzzle::new(seed);
            add(&mut puzzle);
            branch_at_random(&mut puzzle);
            assert_optima_agree(
                puzzle,
                &learning(seed).check_explanations(true),
                &format!("kind {kind}, seed {seed}"),
            );
        }
    }
}

#[test]
fn mixed_constraints_agree_with_brute_force() {
    for seed in seeds(1500) {
        assert_optima_agree(mixed(seed), &learning(seed), &format!("seed {seed}"));
    }
}

/// Too large for brute force, and hard enough for long nogoods, restarts and neighbourhoods.
pub fn larger(seed: u64) -> Model {
    let (mut rng, mut model) = (fastrand::Rng::with_seed(seed), Model::new());
    let (size, scale) = (rng.usize(5..=7), [1, 1, 30, 2000][rng.usize(..4)]);
    let last = size as i64 - 1;
    let (next, starts) = (model.ints(size, 0..=last), model.ints(size, 0..=12 * scale));
    let mut numbers = |least: i64, most: i64| Vec::from_iter((0..size).map(|_| rng.i64(least..=most)));
    let (durations, demands) = (Vec::from_iter(numbers(1, 4).iter().map(|own| own * scale)), numbers(1, 3));
    let end = model.maximum(starts.iter().zip(&durations).map(|(&start, duration)| start + duration));
    let mut cost = Expr::from(end);
    match seed % 6 {
        0 => model.cumulative(&starts, &durations, &demands, 4),
        1 => model.optional_disjunctive(&starts, &durations, next.iter().map(|own| own.ge(3))),
        2 => model.diffn(&starts, &next, &durations, &demands),
        3 => model.disjunctive(&starts[1..], &durations[1..]),
        4 => model.cumulative(&starts, &durations, next.iter().map(|&own| own / 2), 4),
        _ => model.all_different(starts.iter().map(|&start| start / (2 * scale))),
    }
    match seed % 5 {
        0 | 1 => model.circuit(&next),
        2 => model.subcircuit(&next),
        3 => model.all_different(&next),
        _ => model.require(next.iter().zip(&demands).map(|(&own, demand)| own * demand).sum::<Expr>().eq(20)),
    }
    next.iter().for_each(|&own| cost = cost.clone() + scale * model.element(numbers(0, 9), own));
    if seed % 7 < 2 {
        model.branch(&next, Pick::FewestValues, [Split::Median, Split::Greatest][seed as usize % 7]);
    }
    model.objective(cost);
    model
}

#[test]
fn larger_models_agree_with_plain_search() {
    let mut compared = 0;
    for seed in seeds(150) {
        let model = larger(seed).compile().unwrap();
        let optimum = |search: Search| {
            let best =
                search.optimise(&model, Sense::Minimise, |_| std::ops::ControlFlow::Continue(())).answer();
            best.map(|best| {
                best.map(|best| model.is_solution(&best.solution).then_some(best.objective).unwrap())
            })
        };
        let learned =
            optimum(learning(seed).memory([1 << 14, 1 << 24][seed as usize % 2]).node_limit(100_000));
        if let (Ok(learned), Ok(plain)) =
            (learned, optimum(Search::new().threads(1).learn(Switch::Off).node_limit(30_000)))
        {
            assert_eq!(learned, plain, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 30, "only {compared} were compared");
}

#[test]
fn the_explanations_of_larger_models_follow() {
    for seed in seeds(30) {
        // It panics at an explanation that does not follow.
        let model = larger(seed).compile().unwrap();
        let outcome = learning(seed).check_explanations(true).node_limit(40).minimise(&model);
        assert!(outcome.so_far().iter().all(|best| model.is_solution(&best.solution)));
    }
}
