//! `--trace FILE.jsonl`, replayed by code that knows only the manual.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::support::{Ran, run_with};

type Values = BTreeMap<u64, u64>;

/// The values that are set, and the pairs of an aspect and a value that are ruled out.
#[derive(Clone, Default)]
struct Level {
    values: Values,
    excluded: BTreeSet<(u64, u64)>,
}

struct Replay {
    ran: Ran,
    events: Vec<Value>,
    /// Each with its instance.
    solutions: Vec<(u64, Values)>,
}

fn replay(line: &str, input: &str) -> Replay {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_with(folder.path(), &Vec::from_iter(line.split(' ').chain(["--trace", "t.jsonl"])), input);
    let text = fs::read_to_string(folder.path().join("t.jsonl")).unwrap_or_else(|_| panic!("{ran:?}"));
    let events: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (mut levels, mut solutions) = (Vec::<Level>::new(), Vec::new());
    for event in &events {
        let number = |value: &Value| value.as_u64().unwrap();
        let kind = event["event"].as_str().unwrap();
        match kind {
            "start" => {
                let values = event["given"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|pair| (number(&pair[0]), number(&pair[1])));
                levels = vec![Level { values: values.collect(), ..Level::default() }];
            }
            "guess" => levels.push(levels.last().unwrap().clone()),
            "undo" => {
                assert_eq!(levels.pop().unwrap().values[&number(&event["aspect"])], number(&event["value"]))
            }
            _ => {}
        }
        assert_eq!(event["depth"], levels.len() - 1, "{event}");
        let level = levels.last_mut().unwrap();
        match kind {
            "guess" | "force" => drop(level.values.insert(number(&event["aspect"]), number(&event["value"]))),
            "exclude" => {
                level.excluded.extend(
                    event["values"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|value| (number(&event["aspect"]), number(value))),
                );
            }
            "solution" => {
                assert!(
                    level.values.iter().all(|(&aspect, &value)| !level.excluded.contains(&(aspect, value))),
                    "{event}"
                );
                solutions.push((number(&event["instance"]), level.values.clone()));
            }
            _ => {}
        }
    }
    Replay { ran, events, solutions }
}

impl Replay {
    /// Each solution's values from 1, one solution a line.
    fn text(&self, separator: &str) -> String {
        let line = |(_, values): &(u64, Values)| {
            Vec::from_iter(values.values().map(|value| (value + 1).to_string())).join(separator)
        };
        self.solutions.iter().map(|solution| line(solution) + "\n").collect()
    }

    fn count(&self, kind: &str) -> usize {
        self.events.iter().filter(|event| event["event"] == kind).count()
    }
}

#[test]
fn a_trace_of_queens_has_every_solution_and_no_cap() {
    for flags in ["9", "8 --place 1,4 --order activity"] {
        let replay = replay(&format!("queens {flags} --all"), "");
        replay.ran.is(0, &replay.text(" "));
        assert!(replay.count("exclude") > 0 && replay.count("guess") == replay.count("undo"));
    }
}

#[test]
fn a_trace_of_a_sudoku_file_tells_its_puzzles_apart() {
    let puzzles = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/samples/puzzles.txt")).unwrap();
    for flags in ["", " --any --learn on", " --propagate naked-singles"] {
        let replay = replay(&format!("sudoku solve{flags}"), &puzzles);
        replay.ran.is(0, &replay.text(""));
        assert!(replay.solutions.iter().map(|(instance, _)| *instance).eq(1..=12), "{flags}");
        assert!(
            replay.count("force") > 500 && replay.events[0]["source"].as_str().unwrap().starts_with("stdin:")
        );
    }
}

#[test]
fn a_trace_of_learning_shows_its_backjumps_and_ends_on_its_model() {
    let mut jumps = 0;
    for seed in 0..8 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut literal = || rng.i32(1..=60) * if rng.bool() { 1 } else { -1 };
        let clauses: String =
            (0..250).map(|_| format!("{} {} {} 0\n", literal(), literal(), literal())).collect();
        let replay = replay("sat --learn on --json", &format!("p cnf 60 250\n{clauses}"));
        let literals = |(_, values): &(u64, Values)| {
            Value::from_iter(
                values.iter().map(|(&variable, &value)| (variable as i64 + 1) * (2 * value as i64 - 1)),
            )
        };
        assert_eq!(replay.ran.json()[0]["solution"], replay.solutions.first().map_or(Value::Null, literals));
        jumps += replay.events.iter().filter(|event| event["guesses"].as_u64() > Some(1)).count();
    }
    assert!(jumps > 0);
}

#[test]
fn a_problem_that_fails_before_any_guess_has_a_trace_too() {
    let replay = replay("sat", "p cnf 2 3\n1 0\n-1 2 0\n-2 0\n");
    assert_eq!((replay.count("start"), replay.count("dead-end"), replay.count("guess")), (1, 1, 0));
}
