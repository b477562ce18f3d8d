//! What an optimiser offers beside the optimum: bounds, gaps, hints, restarts, assumptions and conflicts.

use std::ops::ControlFlow;

use backtrail::model::{CompiledModel, Expr, Model, Var};
use backtrail::{Restarts, Search, Sense, Stop, Switch};
use fastrand::Rng;

use crate::flatzinc::read;
use crate::learning::larger;
use crate::statement::seeds;

fn one_thread() -> Search {
    Search::new().threads(1)
}

/// A random job shop, with its tasks' starts.
fn job_shop(seed: u64, size: usize) -> (Model, Vec<Var>) {
    let (mut rng, mut model, mut machines) = (Rng::with_seed(seed), Model::new(), vec![Vec::new(); size]);
    let end = model.int(0..=10_000);
    for _ in 0..size {
        let (mut order, mut ready) = (Vec::from_iter(0..size), Expr::from(0));
        rng.shuffle(&mut order);
        for machine in order {
            let (start, duration) = (model.int(0..=10_000), rng.i64(5..100));
            model.require(start.ge(ready));
            machines[machine].push((start, duration));
            ready = start + duration;
        }
        model.require(end.ge(ready));
    }
    for tasks in &machines {
        model.disjunctive(tasks.iter().map(|task| task.0), tasks.iter().map(|task| task.1));
    }
    model.objective(end);
    (model, machines.concat().into_iter().map(|task| task.0).collect())
}

#[test]
fn a_job_shop_is_proved_with_no_advice_and_alike_on_any_threads() {
    let (model, starts) = job_shop(1, 9);
    let model = model.compile().unwrap();
    let best = |threads| {
        let best =
            Search::new().threads(threads).node_limit(300_000).minimise(&model).answer().unwrap().unwrap();
        assert!(model.is_solution(&best.solution));
        (best.objective, best.solution.values(&starts))
    };
    assert_eq!([best(2), best(4)], [(); 2].map(|()| best(1)));
}

#[test]
fn each_bound_on_the_way_is_true() {
    for seed in seeds(40) {
        let model = larger(seed).compile().unwrap();
        for search in [one_thread(), one_thread().learn(Switch::Off)] {
            let mut heard = Vec::new();
            let outcome = search.node_limit(20_000).optimise(&model, Sense::Minimise, |better| {
                heard.push((better.bound, better.objective));
                ControlFlow::Continue(())
            });
            if let Some(best) = outcome.so_far() {
                assert!(!outcome.is_complete() || best.gap() == 0.0, "seed {seed}");
                assert!(heard.iter().all(|&(bound, _)| bound <= best.bound), "seed {seed}");
                assert!(heard.is_sorted_by(|one, next| one.1 > next.1), "seed {seed}");
            }
        }
    }
}

#[test]
fn small_improvements_do_not_keep_the_search_from_a_large_one() {
    let (mut rng, mut model) = (Rng::with_seed(1), Model::new());
    let items = Vec::from_iter((0..2000).map(|_| (model.bool(), rng.i64(1..1000))));
    let total =
        |extra: i64| items.iter().map(|&(is_taken, weight)| is_taken * (weight + extra)).sum::<Expr>();
    model.require(total(0).le(500_000));
    model.objective(total(100));
    assert_eq!(
        one_thread().gap(0.01).node_limit(150_000).maximise(&model.compile().unwrap()).stop(),
        Some(Stop::Gap)
    );
}

#[test]
fn the_monitor_has_the_best_at_any_limit() {
    let model = job_shop(2, 6).0.compile().unwrap();
    for nodes in (50..1000).step_by(100) {
        let monitor = backtrail::Monitor::new();
        let best = one_thread().node_limit(nodes).monitor(&monitor).minimise(&model).into_so_far();
        let standing = monitor.best().map(|best| (best.objective, best.bound));
        assert_eq!(standing, best.map(|best| (best.objective, best.bound)));
    }
}

#[test]
fn a_search_that_stops_at_a_gap_is_not_complete() {
    let model = job_shop(2, 12).0.compile().unwrap();
    let outcome = one_thread().gap(0.3).minimise(&model);
    let best = outcome.so_far().as_ref().unwrap();
    assert_eq!(outcome.stop(), Some(Stop::Gap));
    assert!(best.bound < best.objective && best.gap() <= 0.3);
}

#[test]
fn a_hint_that_fits_is_the_first_solution_and_one_that_does_not_is_harmless() {
    let (model, starts) = job_shop(3, 5);
    let best = one_thread().minimise(&model.compile().unwrap()).answer().unwrap().unwrap();
    let hinted = |value: &dyn Fn(Var) -> i64| {
        let mut model = model.clone();
        starts.iter().for_each(|&start| model.hint(start, best.solution[start]));
        starts.iter().for_each(|&start| model.hint(start, value(start)));
        model.compile().unwrap()
    };
    let late = |start| best.solution[start] + 7;
    let first = one_thread().first(&hinted(&late)).answer().unwrap().unwrap();
    assert!(starts.iter().all(|&start| first[start] == late(start)));
    for wrong in [0, -5, 1 << 40] {
        let again = one_thread().minimise(&hinted(&|_| wrong)).answer().unwrap().unwrap();
        assert_eq!(again.objective, best.objective);
    }
}

#[test]
fn restarts_change_the_nodes_and_not_the_optimum() {
    let mut changed = 0;
    for seed in seeds(20) {
        let (model, plain) =
            (larger(seed).compile().unwrap(), one_thread().learn(Switch::Off).node_limit(20_000));
        let [straight, restarted] =
            [plain.clone(), plain.restarts(Restarts::Luby)].map(|search| search.minimise(&model));
        if straight.is_complete() && restarted.is_complete() {
            changed += usize::from(straight.stats().nodes != restarted.stats().nodes);
            let [straight, restarted] =
                [straight, restarted].map(|outcome| outcome.answer().unwrap().map(|best| best.objective));
            assert_eq!(straight, restarted, "seed {seed}");
        }
    }
    assert!(changed > 0);
}

#[test]
fn flatzinc_restarts_and_starts_warm() {
    let names = Vec::from_iter((0..7).map(|pigeon| format!("p{pigeon}")));
    let declared = String::from_iter(names.iter().map(|name| format!("var 1..9: {name} :: output_var;")));
    let pairs = (0..7).flat_map(|one| (0..one).map(move |other| (one, other)));
    let apart = String::from_iter(pairs.map(|(one, other)| format!("constraint int_ne(p{one}, p{other});")));
    let list = names.join(",");
    let solve = |annotation: &str, goal: &str| {
        let search = format!("int_search([{list}], input_order, indomain_max, complete)");
        let top = format!("var 1..9: top; constraint array_int_maximum(top, [{list}]);");
        let model = read(&format!("{declared} {top} {apart} solve :: {search} :: {annotation} {goal};"));
        let outcome = one_thread().learn(Switch::On).first(&model);
        let (nodes, best) = (outcome.stats().nodes, outcome.answer().unwrap().unwrap());
        (model.objective(&best), model.text(&best), nodes)
    };
    let (_, _, unbroken) = solve("restart_none", "minimize top");
    for rule in ["restart_constant(3)", "restart_linear(2)", "restart_luby(2)", "restart_geometric(1.5, 2)"] {
        let (objective, _, nodes) = solve(rule, "minimize top");
        assert!(objective == Some(7) && nodes != unbroken, "{rule}");
    }
    let (_, text, _) = solve("warm_start_array([warm_start([p0], [4]), warm_start([p1], [2])])", "satisfy");
    assert!(text.starts_with("p0 = 4;\np1 = 2;\n"), "{text}");
}

/// Plain search would try a good part of the 2⁶⁰ choices.
#[test]
fn the_relaxation_proves_a_knapsack() {
    for seed in seeds(10) {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let items = [(); 60].map(|()| (model.bool(), rng.i64(10..60), rng.i64(10..60)));
        model.require(items.iter().map(|&(is_taken, weight, _)| weight * is_taken).sum::<Expr>().le(900));
        model.objective(items.iter().map(|&(is_taken, _, worth)| worth * is_taken).sum::<Expr>());
        let mut most = [0; 901];
        for &(_, weight, worth) in &items {
            for room in (weight as usize..=900).rev() {
                most[room] = most[room].max(most[room - weight as usize] + worth);
            }
        }
        let best = one_thread().node_limit(300_000).maximise(&model.compile().unwrap()).answer();
        assert_eq!(best.unwrap().unwrap().objective, most[900], "seed {seed}");
    }
}

#[test]
fn a_conflict_has_no_solution_and_no_name_to_spare() {
    let mut conflicts = 0;
    for seed in seeds(150) {
        let mut rng = Rng::with_seed(seed);
        // Each says that `x[a] + shift <= x[b]`, or that `x[a] = shift + 1` if the two are one.
        let rules = [(); 7].map(|()| (rng.usize(..4), rng.usize(..4), rng.i64(-1..=2)));
        let has_solution = |kept: &[usize]| {
            backtrail_testing::tuples(4, 4).any(|x| {
                kept.iter().map(|&rule| rules[rule]).all(|(a, b, shift)| {
                    if a == b { x[a] as i64 == shift + 1 } else { x[a] as i64 + shift <= x[b] as i64 }
                })
            })
        };
        let mut model = Model::new();
        let x = model.ints(4, 0..=3);
        for (number, (a, b, shift)) in rules.into_iter().enumerate() {
            model.require_named(
                number.to_string(),
                if a == b { x[a].eq(shift + 1) } else { (x[a] + shift).le(x[b]) },
            );
        }
        let Some(names) = model.compile().unwrap().conflict(&one_thread()).answer().unwrap() else {
            assert!(has_solution(&[0, 1, 2, 3, 4, 5, 6]), "seed {seed}");
            continue;
        };
        let kept = Vec::from_iter(names.iter().map(|name| name.parse::<usize>().unwrap()));
        assert!(!has_solution(&kept), "seed {seed}");
        let without = |place: usize| [&kept[..place], &kept[place + 1..]].concat();
        assert!((0..kept.len()).all(|place| has_solution(&without(place))), "seed {seed}");
        conflicts += 1;
    }
    assert!(conflicts > 30);
}

#[test]
fn assumptions_leave_the_model_as_it_was() {
    let mut model = Model::new();
    let (x, is_large) = (model.int(0..=9), model.bool());
    model.require(is_large.iff(x.ge(5)));
    let count = |model: CompiledModel| one_thread().count(&model).answer().unwrap();
    assert_eq!(count(model.assuming([is_large]).compile().unwrap()), 5);
    let clashing = model.assuming([x.ne(7), is_large.into(), x.le(2)]).compile().unwrap();
    assert_eq!(clashing.conflict(&one_thread()).answer().unwrap().unwrap(), ["assumption 1", "assumption 2"]);
    assert_eq!(count(model.compile().unwrap()), 10);
}
