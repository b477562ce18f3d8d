//! What saved runs show, against figures that are worked out on paper.

use backtrail::lab::{Case, Comparison, Measure, Plot, Report, Strategy, Table};
use backtrail::model::{Expr, Model};
use backtrail::problems::queens::Queens;
use backtrail::{Goal, Order, Search, Sense};
use serde_json::{Value, json};

/// A run with a limit of 10 seconds, which it hits if it has no time.
fn row(instance: &str, strategy: &str, seconds: Option<f64>) -> Value {
    json!({
        "instance": instance, "size": null, "strategy": strategy, "seed": "0", "repeat": 1,
        "status": if seconds.is_some() { "solved" } else { "timeout" }, "answer": seconds.map(|_| "1"),
        "nodes": "5", "backtracks": "0", "depth": 1, "seconds": seconds.unwrap_or(10.0), "par2_seconds": seconds.unwrap_or(20.0),
        "goal": "first", "time_limit": 10, "machine": "one",
    })
}

fn with(mut row: Value, key: &str, value: Value) -> Value {
    row[key] = value;
    row
}

fn optimiser(strategy: &str, seconds: Option<f64>, improvements: Value) -> Value {
    with(with(row("a", strategy, seconds), "sense", json!("minimise")), "improvements", improvements)
}

fn read(rows: &[Value]) -> (Report, usize) {
    Report::from_json(&String::from_iter(rows.iter().map(|row| format!("{row}\n")))).unwrap()
}

#[track_caller]
fn assert_has(report: &Report, table: Table, rows: &[&str]) {
    let text = report.clone().showing(&[table]).to_markdown();
    assert!(rows.iter().all(|row| text.contains(&format!("| {row} |\n"))), "{text}");
}

fn three_strategies() -> Vec<Value> {
    let times = [
        ("doubled", [Some(2.0), Some(4.0), None]),
        ("odd", [None, Some(1.0), Some(5.0)]),
        ("best", [Some(1.0), Some(2.0), None]),
    ];
    let runs = |(name, times): (_, [_; 3])| {
        ["x/1", "x/2", "y/1"].into_iter().zip(times).map(move |(case, time)| row(case, name, time))
    };
    times.into_iter().flat_map(runs).collect()
}

#[test]
fn each_table_has_the_figures_of_its_runs() {
    let (report, _) = read(&three_strategies());
    assert_has(&report, Table::Summary, &["best | 2/3 | 5 | 0 | 1 | 2.00 s | 1.50 s to 11.0 s | best"]);
    assert_has(
        &report,
        Table::Instances,
        &["instance | best | odd | doubled", "x/1 | 1.00 s | limit | 2.00 s"],
    );
    assert_has(
        &report,
        Table::Families,
        &["x | 2/2, 1.00x | 1/2, 3.16x | 2/2, 2.00x", "y | 0/1, 4.00x | 1/1, 1.00x | 0/1, 4.00x"],
    );
    assert_has(
        &report,
        Table::Portfolio,
        &["best | 2/3 | 1 | 0 | 2.00x | 1.26x", "odd | 2/3 | 2 | 1 | 2.71x | 2.00x"],
    );
    assert_has(&report, Table::Pairs, &["best | doubled | 2 | 0 | 1 | 1.59x | 0.500 | 1.000"]);
    assert!(report.plot(Plot::Profile).is_some() && report.plot(Plot::Progress).is_none());
    assert!(
        report.rank_by(Measure::Integral).unwrap_err().to_string().contains("no instance has an objective")
    );
}

#[test]
fn ratios_are_paired_and_limits_are_penalised() {
    let mut rows = Vec::new();
    for (case, best, stuck) in [("a", 1.0, Some(1.0)), ("b", 2.0, None), ("c", 5.0, None)] {
        rows.extend([
            row(case, "doubled", Some(2.0 * best)),
            row(case, "stuck", stuck),
            row(case, "best", Some(best)),
        ]);
    }
    let (report, _) = read(&rows);
    assert_has(
        &report,
        Table::Summary,
        &[
            "best | 3/3 | 5 | 0 | 1 | 2.00 s | 1.50 s to 3.50 s | best",
            // The times vary fivefold, but pairing sees that their ratio does not vary at all.
            "doubled | 3/3 | 5 | 0 | 1 | 4.00 s | 3.00 s to 7.00 s | 2.00x (2.00 to 2.00)",
        ],
    );
    let text = report.to_markdown();
    let (_, rest) =
        text.split_once("stuck | 1/3 | limit | limit | 1 | 20.0 s | 10.5 s to 20.0 s | 3.42x (").unwrap();
    let (low, high) = rest.split_once(')').unwrap().0.split_once(" to ").unwrap();
    assert!(low.parse::<f64>().unwrap() < 2.0 && high.parse::<f64>().unwrap() > 7.0, "{text}");
}

#[test]
fn times_from_different_machines_are_never_paired() {
    let mut rows = three_strategies();
    rows[0]["machine"] = json!("two");
    let (report, _) = read(&rows);
    let trials =
        |report: &Report| report.pairs().iter().map(|pair| pair.wins + pair.losses + pair.ties).max();
    assert!(trials(&report) == Some(2) && report.table().contains("no one machine ran every strategy: 1."));
    assert_eq!(trials(&report.rank_by(Measure::Nodes).unwrap()), Some(3));

    // The slow machine has more runs of one strategy, which must not count against that.
    let on_slow = |strategy, seconds, seed: &str| {
        with(with(row("a", strategy, Some(seconds)), "machine", json!("slow")), "seed", json!(seed))
    };
    let mut rows = vec![on_slow("p", 4.0, "1"), on_slow("p", 4.0, "2"), on_slow("q", 8.0, "1")];
    rows.extend(
        [("a", "p", 0.1), ("a", "q", 0.2), ("b", "p", 1.0), ("b", "q", 2.0)]
            .map(|(case, own, time)| row(case, own, Some(time))),
    );
    assert_has(&read(&rows).0, Table::Pairs, &["p | q | 2 | 0 | 0 | 2.00x | 0.500 | 0.500"]);
}

#[test]
fn optimisers_are_measured_by_their_values() {
    let (report, _) = read(&[
        optimiser("prover", Some(8.0), json!([[200, 4.0, 1], [100, 6.0, 2]])),
        optimiser("quick", None, json!([[100, 1.0, 1]])),
        optimiser("poor", None, json!([[400, 2.0, 1]])),
        optimiser("none", None, json!([])),
    ]);
    let rows = [
        "prover | 1/1 | 0.00% | 5.00 s | 6.00 s | 3.00",
        "quick | 1/1 | 0.00% | 1.00 s | 1.00 s | 2.00",
        "poor | 0/1 | 75.00% | 8.00 s | limit | 1.00",
        "none | 0/1 | 100.00% | 10.0 s | limit | 0.00",
    ];
    assert_has(&report, Table::Summary, &rows);
    for (measure, best) in
        [(Measure::Time, 0), (Measure::Score, 0), (Measure::Integral, 1), (Measure::TimeToBest, 1)]
    {
        assert_eq!(report.clone().rank_by(measure).unwrap().pairs()[0].strategy, best, "{measure:?}");
    }
    assert!(report.disagreements().is_empty() && report.to_csv().contains(",100,6.000000000,2\n"));

    let (report, _) = read(&[
        optimiser("p", Some(1.0), json!([[7, 1.0, 1]])),
        optimiser("q", Some(3.0), json!([[7, 1.0, 1]])),
    ]);
    assert_has(&report, Table::Summary, &["p | 1/1 | 0.00% | 1.00 s | 1.00 s | 0.75"]);
    let (report, _) =
        read(&[optimiser("p", Some(1.0), json!([[7, 1.0, 1]])), optimiser("q", None, json!([[6, 1.0, 1]]))]);
    assert_eq!(report.disagreements(), ["on a, p has the optimum 7 but q has 6"]);
}

#[test]
fn a_run_records_each_improvement_and_its_rows_read_back() {
    let mut model = Model::new();
    let items = model.ints(8, 0..=3);
    model.require(items.iter().zip(3..).map(|(&item, weight)| item * weight).sum::<Expr>().le(40));
    model.objective(items.iter().zip(2..).map(|(&item, worth)| item * (worth * worth % 11)).sum::<Expr>());
    let model = model.compile().unwrap();
    let optimum = Search::new().maximise(&model).answer().unwrap().unwrap().objective;
    let comparison = Comparison::new(Goal::First).case(Case::new("knapsack", model).sense(Sense::Maximise));
    let report = comparison
        .strategy(Strategy::new("static", Search::new().order(Order::Static)))
        .repeats(2)
        .run()
        .unwrap();
    let steps = |run: usize| {
        Vec::from_iter(report.rows()[run].improvements.iter().flatten().map(|own| (own.objective, own.nodes)))
    };
    assert!(steps(0).len() > 3 && steps(0).is_sorted_by(|one, next| one.0 < next.0 && one.1 < next.1));
    assert_eq!((steps(0), report.rows()[0].objective()), (steps(1), Some(optimum)));
    let (again, left_out) = Report::from_json(&report.to_json()).unwrap();
    assert_eq!((again.to_json(), left_out), (report.to_json(), 0));
    let image = again.plot(Plot::Progress).unwrap();
    assert!(image.contains("knapsack") && !image.contains("NaN"));
}

#[test]
fn the_rows_of_a_release_read_back_whole() {
    let rows = include_str!("fixtures/rows-1.jsonl");
    let (report, left_out) = Report::from_json(rows).unwrap();
    assert_eq!((report.to_json().as_str(), left_out), (rows, 0));
    for odd in [rows.replace('\n', "\r"), format!("{}{rows}", &rows[..40])] {
        assert_eq!(Report::from_json(&odd).unwrap().0.to_json(), rows);
    }
    assert!(
        Report::from_json(&rows.replace("\"1-", "\"2-")).unwrap_err().to_string().contains("later version")
    );
}

#[test]
fn runs_with_other_limits_are_left_out_and_counted() {
    let (report, left_out) = read(&[
        with(row("a", "p", None), "time_limit", json!(1)),
        row("b", "p", Some(1.0)),
        row("b", "p", Some(2.0)),
    ]);
    assert!(left_out == 2 && report.rows().len() == 1 && report.rows()[0].stats.elapsed.as_secs() == 2);
}

#[test]
fn the_depth_plot_is_of_the_largest_case_even_without_sizes() {
    let cases = [5, 8, 6].map(|size| Case::new(format!("board {size}"), Queens::new(size).unwrap()));
    let comparison = cases.into_iter().fold(Comparison::new(Goal::Count), Comparison::case);
    let report =
        comparison.strategy(Strategy::new("mrv", Search::new())).repeats(1).profiles(true).run().unwrap();
    assert!(report.plot(Plot::Depth).unwrap().contains("on board 8"));
}
