//! The work on a model follows its problem, and not the width of its ranges. Work is counted in nodes and in depth.

use std::time::Duration;

use backtrail::model::{CompiledModel, Expr, LIMIT, Model, Pick, Split, Var};
use backtrail::{Search, Stop, Switch};
use backtrail_testing::list;
use fastrand::Rng;

use crate::flatzinc::read;
use crate::statement::{mixed, seeds};

fn within(nodes: u64) -> Search {
    Search::new().threads(1).node_limit(nodes)
}

fn both_ways(nodes: u64) -> [Search; 2] {
    [within(nodes), within(nodes).learn(Switch::Off)]
}

fn compiled(state: impl FnOnce(&mut Model)) -> CompiledModel {
    let mut model = Model::new();
    state(&mut model);
    model.compile().unwrap()
}

#[test]
fn random_holey_models_take_nodes_in_proportion_to_their_assignments() {
    for seed in seeds(800) {
        let mut puzzle = mixed(seed);
        let (objective, _) = puzzle.sum();
        puzzle.model.objective(objective);
        let assignments: usize = puzzle.domains.iter().map(Vec::len).product();
        let (model, search) =
            (puzzle.model.compile().unwrap(), within(3000 + 500 * assignments as u64).learn(Switch::Off));
        for outcome in [search.count(&model).map(drop), search.maximise(&model).map(drop)] {
            assert!(
                outcome.is_complete() && outcome.stats().depth < 1000,
                "seed {seed}: {:?}",
                outcome.stats()
            );
        }
    }
}

#[test]
fn trying_each_value_leaves_no_level_behind() {
    for split in [
        Split::Least,
        Split::Greatest,
        Split::AllButLeast,
        Split::AllButGreatest,
        Split::Median,
        Split::Random,
    ] {
        let model = compiled(|model| {
            let x = model.int(1..=20_000);
            model.branch([x], Pick::InOrder, split);
        });
        let outcome = Search::new().threads(1).count(&model);
        assert!(outcome.stats().depth < 300, "{split:?}");
        assert_eq!(outcome.answer().unwrap(), 20_000);
    }
}

#[test]
fn a_vast_objective_is_not_improved_one_step_at_a_time() {
    for is_branched in [false, true] {
        let model = compiled(|model| {
            let [x, y] = [(); 2].map(|()| model.int(0..=1_000_000_000));
            model.require((2 * x + y).le(2_500_000_000));
            model.branch([x, y].into_iter().filter(|_| is_branched), Pick::InOrder, Split::Least);
            model.objective(x + y);
        });
        for search in both_ways(100_000) {
            assert_eq!(search.maximise(&model).answer().unwrap().unwrap().objective, 1_750_000_000);
        }
    }
}

#[test]
fn a_few_values_far_apart_are_few() {
    let model = compiled(|model| {
        let (x, z) = (model.int_among([-4998, 3, 5]), model.int_among([-499_600, -2, 1, 2]));
        let rest = model.int(0..=4000);
        model.require(rest.eq((x * z).abs() % 4001));
        model.objective((x + 1) * x * z);
    });
    for search in both_ways(100) {
        assert_eq!(search.maximise(&model).answer().unwrap().unwrap().objective, 49_950_012);
    }
}

#[test]
fn a_cycle_of_inequalities_is_added_up() {
    for length in [2, 3, 300] {
        let model = compiled(|model| {
            let (ring, escape) = (model.ints(length, 0..=LIMIT / 4), model.bool());
            ring.windows(2).rev().for_each(|pair| model.require(pair[0].lt(pair[1])));
            model.require(escape | ring[length - 1].lt(ring[0]));
            model.require(escape.implies(ring[length - 1].eq(length as i64)));
            model.branch([escape], Pick::InOrder, Split::Least);
        });
        assert_eq!(within(3000).count(&model).answer().unwrap(), length as u64);
    }
    let shrinking = compiled(|model| {
        let [x, y] = [(); 2].map(|()| model.int(0..=1 << 50));
        model.require((1_000_000 * x).le(999_999 * y) & y.le(x.max(0)) & y.le(x + 1));
    });
    assert_eq!(within(1000).count(&shrinking).answer().unwrap(), 1);
}

#[test]
fn bounds_that_creep_all_the_same_can_be_stopped() {
    let model = compiled(|model| {
        let x = model.int(0..=LIMIT);
        model.require((x % 4).eq(0) & (x % 6).eq(1));
    });
    let search = Search::new().timeout(Duration::from_millis(50));
    assert_eq!([search.count(&model).stop(), search.first(&model).stop()], [Some(Stop::Timeout); 2]);
}

#[test]
fn a_remainder_does_not_creep_through_its_divisors() {
    let model = compiled(|model| {
        let (x, y) = (model.int(1 << 30..=(1 << 30) + 4), model.int(1_000_000_000..=1 << 40));
        model.require((x % y).eq(73_741_821));
    });
    assert_eq!(within(100).count(&model).answer().unwrap(), 5);
}

/// Random flows without bounds, against the same with bounds that are wide enough.
#[test]
fn unbounded_flows_are_proved() {
    for seed in seeds(200) {
        let (mut rng, mut rest) = (Rng::with_seed(seed), String::new());
        let ends: Vec<[usize; 2]> = (0..5).map(|_| [rng.usize(..3), rng.usize(..3)]).collect();
        let supply = rng.i64(1..6);
        for (node, supply) in [supply, 0, -supply].into_iter().enumerate() {
            let weights = Vec::from_iter(
                ends.iter().map(|&[from, to]| i64::from(from == node) - i64::from(to == node)),
            );
            rest += &format!("constraint int_lin_eq({weights:?}, [a, b, c, d, e], {supply});");
        }
        let costs = Vec::from_iter((0..5).map(|_| rng.i64(0..4)).chain([-1]));
        rest += &format!("constraint int_lin_eq({costs:?}, [a, b, c, d, e, cost], 0);");
        rest.extend("abcde".chars().map(|arc| format!("constraint int_le(0, {arc});")));
        let best = |kind: &str| {
            let arcs = String::from_iter("abcde".chars().map(|arc| format!("var {kind}: {arc};")));
            let model = read(&format!("{arcs} var int: cost :: is_defined_var; {rest} solve minimize cost;"));
            let best =
                within(20_000).first(&model).answer().unwrap_or_else(|stop| panic!("seed {seed}: {stop}"));
            best.map(|best| model.objective(&best))
        };
        assert_eq!(best("int"), best("0..6"), "seed {seed}");
    }
}

#[test]
fn too_many_pigeons_fail_before_any_guess() {
    let statements: [fn(&mut Model, Vec<Var>); 6] = [
        |model, pigeons| {
            let far =
                Vec::from_iter(pigeons.iter().map(|_| model.int_among((0..70).map(|hole| 10_000 * hole))));
            model.all_different(far);
        },
        |model, pigeons| {
            let others = model.ints(5, 0..=200);
            model.all_different([pigeons, others].concat());
        },
        |model, pigeons| {
            let (apart, free) = (
                Vec::from_iter(pigeons.iter().map(|_| model.int_among((0..70).map(|hole| 3 * hole)))),
                model.int(0..=999),
            );
            model.all_different(apart.into_iter().chain([free]));
        },
        |model, pigeons| {
            for hole in 0..70 {
                let count = model.count(&pigeons, hole);
                model.require(count.le(1));
            }
        },
        |model, pigeons| {
            (0..70).for_each(|hole| model.require(pigeons.iter().map(|own| own.eq(hole)).sum::<Expr>().le(1)))
        },
        |model, pigeons| {
            let rows = Vec::from_iter(pigeons.iter().map(|_| model.ints(70, 0..=1)));
            rows.iter().for_each(|row| model.require(row.iter().sum::<Expr>().eq(1)));
            (0..70).for_each(|hole| model.require(rows.iter().map(|row| row[hole]).sum::<Expr>().le(1)));
        },
    ];
    for (number, state) in statements.into_iter().enumerate() {
        let model = compiled(|model| {
            let pigeons = model.ints(71, 0..=69);
            state(model, pigeons);
        });
        assert_eq!(within(1).count(&model).answer(), Ok(0.into()), "{number}");
    }
}

#[test]
fn random_tallies_keep_all_their_solutions() {
    for seed in seeds(300) {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let items = model.ints(4, 0..=2);
        let limits = [(); 3].map(|()| (rng.i64(0..=1), rng.i64(1..=2)));
        for (value, (least, most)) in (0..).zip(limits) {
            let count = || items.iter().map(|item| item.eq(value)).sum::<Expr>();
            model.require(count().ge(least) & count().le(most));
        }
        let fits = |values: &Vec<usize>| {
            (0..3).all(|value| {
                (limits[value].0..=limits[value].1)
                    .contains(&(values.iter().filter(|&&own| own == value).count() as i64))
            })
        };
        let expected = backtrail_testing::tuples(3, 4).filter(fits).count() as u64;
        assert_eq!(
            Search::new().threads(1).count(&model.compile().unwrap()).answer().unwrap(),
            expected,
            "seed {seed}"
        );
    }
}

/// With full matching, a search over this one constraint meets no dead end.
#[test]
fn matching_works_on_values_that_are_far_apart() {
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        let domains = [(); 6].map(|()| {
            Vec::from_iter((0..7).filter(|&value| value == 3 || rng.u8(..5) < 2).map(|value| 100 * value))
        });
        let declared = domains
            .iter()
            .zip('a'..)
            .map(|(values, name)| format!("var {values:?}: {name};").replace('[', "{").replace(']', "}"));
        let text = String::from_iter(declared)
            + "constraint fzn_all_different_int([a, b, c, d, e, f]) :: domain; solve satisfy;";
        let outcome = Search::new().threads(1).count(&read(&text));
        let grow = |starts: Vec<Vec<i64>>, values: &Vec<i64>| {
            let longer = starts.iter().flat_map(|start| {
                values
                    .iter()
                    .filter(|value| !start.contains(value))
                    .map(|&value| [&start[..], &[value]].concat())
            });
            longer.collect()
        };
        assert_eq!(outcome.stats().backtracks, 0, "seed {seed}");
        assert_eq!(
            outcome.answer().unwrap(),
            domains.iter().fold(vec![Vec::new()], grow).len() as u64,
            "seed {seed}"
        );
    }
}

#[test]
fn a_crowd_of_different_variables_takes_few_nodes_for_each() {
    for (size, most) in [(1500, 1500), (1100, 5000), (1100, LIMIT)] {
        let model = compiled(|model| {
            let crowd = model.ints(size, 1..=most);
            model.all_different(crowd.iter().map(Expr::from).chain([0.into()]));
        });
        let solution = within(100 * size as u64).first(&model).answer().unwrap().unwrap();
        assert!(model.is_solution(&solution));
    }
    let nearly_fixed = compiled(|model| {
        let crowd = Vec::from_iter((0..1100).map(|place| model.int(place..=place + i64::from(place < 1090))));
        let free = model.ints(3, 1088..=1102);
        model.all_different(crowd.into_iter().chain(free));
    });
    assert_eq!(Search::new().count(&nearly_fixed).answer().unwrap(), 6);
}

#[test]
fn more_energy_than_a_resource_has_fails_before_any_guess() {
    let model = compiled(|model| {
        let starts = model.ints(21, 0..=18);
        model.cumulative(starts, [2; 21], [2; 21], 4);
    });
    assert_eq!(within(1).count(&model).answer().unwrap(), 0);
}

#[test]
fn optional_tasks_clash_only_when_present() {
    let count = |state: fn(&mut Model, &[Var], &[Var])| {
        let model = compiled(|model| {
            let (starts, present) = (model.ints(2, 0..=2), model.ints(2, 0..=1));
            state(model, &starts, &present);
        });
        Search::new().count(&model).answer().unwrap()
    };
    assert_eq!(
        count(|model, starts, present| model.optional_disjunctive(starts, [2, 2], present.to_vec())),
        3 * 9 + 2
    );
    assert_eq!(
        count(|model, starts, present| model.optional_cumulative(
            starts,
            [1, 1],
            [2, 3],
            4,
            present.to_vec()
        )),
        3 * 9 + 6
    );
}

#[test]
fn a_list_with_little_memory_still_has_each_solution_once() {
    let text =
        "var 1..40: x :: output_var; var 1..40: y :: output_var; var 1..3: hidden :: var_is_introduced;
        solve :: int_search([hidden], input_order, indomain_min, complete) satisfy;";
    let model = read(text);
    for memory in [1, 20_000, 1 << 20] {
        let mut texts = Vec::from_iter(
            list(&Search::new().memory(memory), &model).iter().map(|solution| model.text(solution)),
        );
        assert_eq!(texts.len(), 1600);
        texts.sort();
        texts.dedup();
        assert_eq!(texts.len(), 1600);
    }
}
