//! Running strategies against each other.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use backtrail::graph::Graph;
use backtrail::lab::{Case, Comparison, Measure, Plot, Strategy};
use backtrail::problems::colouring::Colouring;
use backtrail::problems::magic::Magic;
use backtrail::problems::queens::Queens;
use backtrail::problems::sat::{self, Cnf};
use backtrail::problems::sudoku::{Grid, Propagation, Shape, Sudoku};
use backtrail::{Goal, Monitor, Observer, Order, Policy, Restarts, Search, Step, Stop, ValueOrder, View};

use crate::views::tree_of;

fn every_strategy(comparison: Comparison) -> Comparison {
    let pairs =
        Order::ALL.iter().flat_map(|&order| ValueOrder::ALL.iter().map(move |&values| (order, values)));
    pairs.fold(comparison, |all, (order, values)| {
        all.strategy(Strategy::new(
            format!("{order:?}/{values:?}"),
            Search::new().order(order).values(values),
        ))
    })
}

#[test]
fn every_strategy_gives_the_same_counts_and_repeats_its_nodes() {
    let wheel = Graph::from_edges(7, (0..6).flat_map(|spoke| [(spoke, 6), (spoke, (spoke + 1) % 6)]));
    let comparison = Comparison::new(Goal::Count)
        .case(Case::new("queens", Queens::new(7).unwrap()))
        .case(Case::new("magic", Magic::new(3).unwrap()))
        .case(Case::new("sudoku", Sudoku::new(&Grid::empty(Shape::new(4).unwrap()), Propagation::None)))
        .case(Case::new("wheel", Colouring::new(&wheel, 4).unwrap()));
    let report = every_strategy(comparison).seeds([1, 2]).repeats(2).jobs(2).run().unwrap();
    assert!(report.is_complete() && report.disagreements().is_empty());
    let strategies = Order::ALL.len() * ValueOrder::ALL.len();
    let (first, second) = report.rows().split_at(4 * 2 * strategies);
    for row in first {
        assert_eq!(row.answer, Ok([40, 8, 288, 264][row.case].into()));
        let twin = second
            .iter()
            .find(|other| (other.case, other.strategy, other.seed) == (row.case, row.strategy, row.seed))
            .unwrap();
        assert_eq!(
            (twin.repeat, twin.stats.nodes, twin.stats.backtracks),
            (1, row.stats.nodes, row.stats.backtracks)
        );
    }
    assert_ne!(first[0].strategy, first[strategies].strategy, "the order of the strategies does not rotate");
}

#[test]
fn a_wrong_model_is_caught_and_a_limit_is_not_an_answer() {
    let case = Case::new("=1+1<script>", Queens::new(8).unwrap())
        .variant("wrong", Queens::new(5).unwrap())
        .variant("slow", Queens::new(20).unwrap());
    let strategies = [
        Strategy::new("right", Search::new()),
        Strategy::new("a\"b", Search::new()).on_variant("wrong"),
        Strategy::new("slow", Search::new()).on_variant("slow"),
    ];
    let report = strategies
        .into_iter()
        .fold(Comparison::new(Goal::Count).case(case), Comparison::strategy)
        .repeats(1)
        .node_limit(5000)
        .profiles(true)
        .run()
        .unwrap();
    assert_eq!(report.disagreements(), ["on =1+1<script>, right found 92 but a\"b found 10"]);
    assert_eq!(report.rows()[2].answer, Err(Stop::NodeLimit));
    assert!(
        report
            .table()
            .lines()
            .any(|line| line.starts_with("slow") && line.contains("0/1") && line.contains("limit"))
    );
    assert!(report.to_csv().contains("\n'=1+1<script>,,\"a\"\"b\",0,1,solved,true,10,"));
    let rows: Vec<serde_json::Value> =
        report.to_json().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(rows[0]["instance"] == "=1+1<script>" && rows[2]["answer"].is_null());
    let html = report.to_html(&[("Command", "<script>")]);
    assert!(
        html.matches("<svg").count() == 4
            && html.contains("disagree")
            && !html.contains("<script")
            && !html.contains("NaN")
    );
}

#[test]
fn a_cancelled_comparison_says_so() {
    let monitor = Monitor::new();
    monitor.cancel();
    let report =
        every_strategy(Comparison::new(Goal::First).case(Case::new("queens", Queens::new(8).unwrap())))
            .monitor(&monitor)
            .run()
            .unwrap();
    assert!(!report.is_complete() && report.rows().is_empty() && report.to_html(&[]).contains("interrupted"));
}

/// Commit ccf50a5 wrote the fixture, by `compare ... --order static,mrv --repeats 1 --count --resume`.
#[test]
fn stored_rows_are_reused_and_are_what_a_new_run_gives() {
    let rows = include_str!("fixtures/rows-1.jsonl");
    let orders = [Order::Static, Order::Mrv];
    let start = || Comparison::new(Goal::Count).repeats(1).timeout(Duration::from_secs(10));
    let mut boards = start()
        .case(Case::new("queens 6", Queens::new(6).unwrap()).size(6))
        .case(Case::new("queens 7", Queens::new(7).unwrap()).size(7))
        .case(Case::new("magic 3", Magic::new(3).unwrap()).size(3));
    let cnf = Cnf::new(4, [vec![1, 2], vec![-1, 3], vec![2, -3, 4]]).unwrap();
    let by_units = cnf.clone().propagation(sat::Propagation::Units);
    let mut clauses = start().case(Case::new("small.cnf", cnf).size(4).variant("units", by_units));
    for order in orders {
        let search = Search::new().order(order);
        boards = boards.strategy(Strategy::new(order.name(), search.clone()));
        clauses =
            clauses.strategy(Strategy::new(format!("{}/units", order.name()), search).on_variant("units"));
    }
    for (comparison, runs) in [(boards, 6), (clauses, 2)] {
        let fresh = comparison.run().unwrap();
        let resumed = comparison.resume(rows).unwrap().run().unwrap();
        assert_eq!((fresh.resumed(), resumed.resumed()), (0, runs));
        assert!(resumed.to_json().lines().all(|line| rows.contains(line)), "{}", resumed.to_json());
        for (new, old) in fresh.rows().iter().zip(resumed.rows()) {
            assert_eq!((&new.answer, new.stats.nodes), (&old.answer, old.stats.nodes));
        }
    }
}

#[test]
fn a_policy_of_ones_own_steers_the_search() {
    struct Backwards;
    impl Policy for Backwards {
        fn aspect_cost(&self, _: &dyn View, aspect: usize) -> u64 {
            u64::MAX - aspect as u64
        }
        fn value_cost(&self, _: &dyn View, _: usize, value: usize) -> Option<u64> {
            Some(value as u64)
        }
    }
    let board = Search::new().policy(Backwards).first(&Queens::new(8).unwrap()).answer().unwrap().unwrap();
    assert_eq!(board.to_string(), "4 2 7 3 6 8 5 1");
}

#[test]
fn every_image_has_its_colours_in_plain_attributes() {
    let cases = (5..8).map(|size| {
        Case::new("a<b", Queens::new(size).unwrap()).size(size as u64).parameter("x", size as f64 / 10.0)
    });
    let strategies = ["static", "a_b|c & 100%"].map(|name| Strategy::new(name, Search::new()));
    let comparison = strategies
        .into_iter()
        .fold(cases.fold(Comparison::new(Goal::Count), Comparison::case), Comparison::strategy);
    let report = comparison.repeats(1).profiles(true).rank_by(Measure::Nodes).run().unwrap();
    let tree = tree_of(Search::new(), &Queens::new(4).unwrap()).to_svg(100);
    let plots = Plot::ALL.iter().filter(|&&plot| plot != Plot::Progress);
    for image in plots.map(|&plot| report.plot(plot).unwrap()).chain([tree]) {
        assert!(
            image.contains("stroke=\"#")
                && !image.contains("var(")
                && !image.contains("<style")
                && !image.contains("NaN"),
            "{image}"
        );
    }
    assert!(report.table().contains("1.00x (1.00 to 1.00)"));
    assert!(
        report.to_markdown().contains(r"| a\_b\|c \& 100% | 3/3 |")
            && report.to_latex().contains(r"a\_b$|$c \& 100\% & 3/3 &")
    );
}

/// Records the values of each path that ends in a solution or a dead end.
#[derive(Default)]
struct Leaves {
    path: Vec<usize>,
    leaves: Vec<Vec<usize>>,
}

impl Observer for Leaves {
    fn step(&mut self, step: Step, _state: &dyn View) {
        match step {
            Step::Assigned { value, .. } => self.path.push(value),
            Step::Undone => drop(self.path.pop()),
            Step::DeadEnd | Step::Solved => self.leaves.push(self.path.clone()),
            _ => {}
        }
    }
}

#[test]
fn limited_discrepancy_search_strays_from_its_first_choices_ever_more() {
    let leaves = Arc::new(Mutex::new(Leaves::default()));
    let search = Search::new().order(Order::Static).restarts(Restarts::Discrepancy).observer(leaves.clone());
    assert!(search.first(&Queens::new(4).unwrap()).answer().unwrap().is_some());
    let with_none = [vec![0, 2]];
    let with_one = [vec![0, 2], vec![0, 3, 1], vec![1, 3, 0, 2]];
    assert_eq!(leaves.lock().unwrap().leaves, [&with_none[..], &with_one].concat());
}

#[test]
fn the_orders_that_remember_escape_a_trap_that_a_static_order_falls_into() {
    // A triangle cannot have two colours, but nothing shows that until one of its vertices is tried.
    let pairs = (0..12).map(|pair| (2 * pair, 2 * pair + 1));
    let cnf = Cnf::new(
        27,
        pairs.chain([(24, 25), (25, 26), (24, 26)]).flat_map(|(a, b)| [[a + 1, b + 1], [-a - 1, -b - 1]]),
    );
    let cnf = cnf.unwrap().propagation(sat::Propagation::Units);
    let nodes = |order| Search::new().order(order).threads(1).first(&cnf).stats().nodes;
    assert!(nodes(Order::Static) > 4000, "{}", nodes(Order::Static));
    assert!(nodes(Order::LastConflict) < 100 && nodes(Order::Activity) < 100);
}
