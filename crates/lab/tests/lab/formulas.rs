//! Heuristics that are written as formulas.

use backtrail::graph::Graph;
use backtrail::model::{CompiledModel, Model, Pick, Split, Var};
use backtrail::problems::colouring::Colouring;
use backtrail::problems::queens::Queens;
use backtrail::problems::sat::Cnf;
use backtrail::problems::sudoku::{Grid, Propagation, Shape, Sudoku};
use backtrail::{AnyInstance, Goal, Order, Ranking, Search, ValueOrder};
use fastrand::Rng;

fn by_aspects(formula: &str) -> Search {
    Search::new().threads(1).rank(Ranking::of_aspects(formula).unwrap())
}

fn by_values(formula: &str) -> Search {
    Search::new().threads(1).rank(Ranking::of_values(formula).unwrap())
}

fn instances() -> Vec<AnyInstance> {
    let mut rng = Rng::with_seed(1);
    let graph =
        Graph::from_edges(14, (0..14).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|_| rng.u8(..10) < 4));
    let clauses =
        Vec::from_iter((0..70).map(|_| [(); 3].map(|()| rng.i32(1..=20) * [1, -1][rng.usize(..2)])));
    let mut model = Model::new();
    let vars = model.ints(6, -3..=3);
    model.all_different(&vars);
    model.require((vars[0] * vars[1]).eq(vars[2] + vars[3]) & vars[4].lt(vars[5] - vars[0]));
    vec![
        AnyInstance::new(Queens::new(8).unwrap()),
        AnyInstance::new(Sudoku::new(&Grid::empty(Shape::new(4).unwrap()), Propagation::None)),
        AnyInstance::new(Colouring::new(&graph, 4).unwrap()),
        AnyInstance::new(Cnf::new(20, clauses).unwrap()),
        AnyInstance::new(model.compile().unwrap()),
    ]
}

fn work(search: &Search, instance: &AnyInstance) -> [(u64, u64); 2] {
    [search.count(instance).stats(), search.first(instance).stats()]
        .map(|stats| (stats.nodes, stats.backtracks))
}

#[test]
fn a_formula_that_restates_an_order_visits_its_nodes() {
    for (number, instance) in instances().iter().enumerate() {
        for (order, formula) in [
            (Order::Mrv, "min: size"),
            (Order::Static, "min: 0"),
            (Order::DomWdeg, "min: size / (1 + wdeg)"),
            (Order::DomWdeg, "MIN:size/(1+degree+failures)"),
            (Order::Activity, "min: size / (1 + activity)"),
            (Order::MrvDegree, "min: size; max: degree"),
            (Order::MinDegree, "max: -degree"),
        ] {
            let named = Search::new().threads(1).order(order);
            assert_eq!(work(&by_aspects(formula), instance), work(&named, instance), "{formula} on {number}");
        }
        for (values, formula) in [
            (ValueOrder::Ascending, "min: depth"),
            (ValueOrder::Descending, "max: value"),
            (ValueOrder::MiddleOut, "min: abs(2 * place + 1 - size)"),
            (ValueOrder::LeastConstraining, "min: cost"),
        ] {
            let named = Search::new().threads(1).values(values);
            assert_eq!(work(&by_values(formula), instance), work(&named, instance), "{formula} on {number}");
        }
    }
}

fn random_expression(rng: &mut Rng, features: &[&str], depth: u32) -> String {
    let (kind, sign) = (if depth == 0 { rng.u8(..3) } else { rng.u8(..9) }, rng.usize(..7));
    let mut part = || random_expression(rng, features, depth - 1);
    match kind {
        0 => sign.to_string(),
        1 | 2 => features[rng.usize(..features.len())].to_owned(),
        3 => format!("{}({})", ["abs", "log", "sqrt", "exp", "-", "-", "-"][sign], part()),
        4 => format!("max({}, {})", part(), part()),
        _ => format!("({} {} {})", part(), ["+", "-", "*", "/", "^", "<", ">"][sign], part()),
    }
}

#[test]
fn no_formula_changes_a_count_or_lets_the_threads_change_a_solution() {
    let (instances, queens) = (instances(), Queens::new(12).unwrap());
    let counts = Vec::from_iter(instances.iter().map(|instance| Search::new().count(instance).answer()));
    for seed in 0..40 {
        let (rng, shared) =
            (&mut Rng::with_seed(seed), ["size", "least", "greatest", "degree", "index", "depth", "random"]);
        let [aspects, values] = [["wdeg", "activity", "failures"], ["value", "place", "cost"]].map(|own| {
            let mut key = || random_expression(rng, &[&shared[..], &own].concat(), 3);
            format!("min: {}; max: {}", key(), key())
        });
        let search = by_aspects(&aspects).rank(Ranking::of_values(&values).unwrap()).seed(seed);
        let which = seed as usize % instances.len();
        assert_eq!(
            search.clone().threads(3).count(&instances[which]).answer(),
            counts[which],
            "{aspects}, {values}"
        );
        assert_eq!(
            search.clone().threads(3).first(&queens).answer(),
            search.first(&queens).answer(),
            "{aspects}, {values}"
        );
    }
}

fn one_variable() -> (CompiledModel, Var) {
    let mut model = Model::new();
    let x = model.int(-20..=20);
    (model.compile().unwrap(), x)
}

#[test]
fn arithmetic_is_as_at_school() {
    let (model, x) = one_variable();
    for (expression, expected) in [
        ("2 + 3 * 4", 14),
        ("10 - 4 - 3", 3),
        ("24 / 4 / 2", 3),
        ("-2 ^ 2", -4),
        ("2 ^ 2 ^ 2", 16),
        ("8 * 2 ^ -1", 4),
        ("1 + (2 < 3) + (2 > 3) + min(5, 7) * max(1, 2)", 12),
        ("sqrt(49) + log(exp(2)) + 1e1 - 50e-1", 14),
        ("greatest - size - least / 2 + depth", -11),
    ] {
        let first =
            by_values(&format!("min: abs(value - ({expression}))")).first(&model).answer().unwrap().unwrap();
        assert_eq!(first[x], expected, "{expression}");
    }
    // What is no number comes last.
    assert_eq!(by_values("min: sqrt(value - 3)").first(&model).answer().unwrap().unwrap()[x], 3);
}

#[test]
fn a_formula_overrides_a_models_own_order() {
    let mut model = Model::new();
    let (wide, narrow) = (model.int(0..=5), model.int(0..=1));
    model.require(wide.ne(narrow));
    model.branch([wide], Pick::InOrder, Split::Least);
    let model = model.compile().unwrap();
    let first = |search: Search| search.first(&model).answer().unwrap().unwrap().values(&[wide, narrow]);
    assert_eq!([first(Search::new().order(Order::Mrv)), first(by_aspects("min: size"))], [[0, 1], [1, 0]]);
}

#[test]
fn a_bad_formula_says_what_is_wrong() {
    for (formula, cause) in [
        ("size", "`min:` or `max:`"),
        ("min: dom", "no feature `dom` for aspects; there are size, least"),
        ("min: value", "no feature `value` for aspects"),
        ("min: size +", "ends where a number or a feature belongs"),
        ("min: (size", "where `)` belongs"),
        ("min: size, max: degree", "has `,` where an operator or `;` belongs"),
        ("min: sin(size)", "no function `sin`"),
        ("min: 1.2.3", "has `1.2.3`"),
        ("min: size × 2", "has `×`"),
        (&format!("min: {}", "(".repeat(5000)), "1000 characters"),
        (&format!("min: {}", "(".repeat(990)), "ends where"),
    ] {
        let error = Ranking::of_aspects(formula).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(
        Ranking::of_aspects(" Min:-size/(1+wdeg);max:min(1,depth)").unwrap().to_string(),
        "min: -size / (1 + wdeg); max: min(1, depth)"
    );
    assert!(by_aspects("max: degree").check(&one_variable().0, Goal::First).is_ok());
}
