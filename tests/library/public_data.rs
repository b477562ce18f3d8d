//! Public inputs with published answers. They are not part of the project, and are looked for in `../shared/data`.
//! `.ci/run` runs these tests if that folder is there: `cargo test --test library -- --ignored public_data::`.

use std::fs;
use std::path::{Path, PathBuf};

use backtrail::graph::{Graph, Reading};
use backtrail::problems::colouring::{Colouring, chromatic_number, is_proper};
use backtrail::problems::queens::{Queens, Variant};
use backtrail::problems::route::{Journey, Maze, Tour};
use backtrail::problems::sat::Cnf;
use backtrail::problems::sudoku::{Batch, Grid, ReadOptions, Reader, Status, Task};
use backtrail::{AnyInstance, Input, Search};
use backtrail_testing::{each_isa, matchings, shuffled_grid};
use sha2::{Digest, Sha256};

/// How many of the SAT files one thread decides within the test's node limit. A change may only raise it.
const LEAST_SAT_FILES_DECIDED: usize = 28;

fn locate(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

fn open(name: &str) -> Input {
    Input::open(locate(name)).unwrap()
}

fn text(name: &str) -> String {
    fs::read_to_string(locate(name)).unwrap()
}

/// The rows of a table, without its header.
fn table(name: &str) -> Vec<Vec<String>> {
    let rows: Vec<_> =
        text(name).lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    rows
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_bounds_on_graphs_hold_their_published_optima() {
    for row in table("colouring/expected.tsv") {
        let (Reading { graph, .. }, warnings) =
            Graph::read_with(open(&format!("colouring/{}", row[0])), &Default::default()).unwrap();
        assert_eq!(warnings.len(), usize::from(row[0] == "homer.col"), "{warnings:?}");
        let outcome = chromatic_number(&graph, &Search::new().node_limit(10_000)).unwrap();
        let bounds = outcome.so_far();
        assert!((bounds.at_least..=bounds.at_most).contains(&row[1].parse().unwrap()), "{}", row[0]);
        assert!(is_proper(&graph, &bounds.colouring, bounds.at_most));
        assert_eq!(outcome.is_complete(), bounds.at_least == bounds.at_most);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn queens_have_their_published_counts() {
    let count = |queens: &Queens| Search::new().count(queens).answer().unwrap().to_string();
    for row in table("queens/counts.tsv").iter().take(15) {
        let queens = Queens::new(row[0].parse().unwrap()).unwrap();
        assert_eq!(count(&queens), row[1]);
        assert_eq!(count(&queens.unique().unwrap()), row[2]);
    }
    for row in table("queens/variants.tsv") {
        let variant = *Variant::ALL.iter().find(|variant| variant.name() == row[0]).unwrap();
        assert_eq!(count(&Queens::new(row[1].parse().unwrap()).unwrap().variant(variant).unwrap()), row[2]);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn mazes_have_their_published_lengths() {
    for row in table("mazes/expected.tsv") {
        let (name, length) = (&row[0], &row[1]);
        let maze = Maze::read(open(&format!("mazes/{name}"))).unwrap();
        let shortest = maze.shortest(&Search::new()).answer().unwrap();
        let found = shortest.map_or("none".to_owned(), |route| maze.steps(&route).len().to_string());
        assert_eq!(&found, length, "{name}");
        let first = Search::new().first(&maze).answer().unwrap();
        assert_eq!(first.map(|route| maze.is_route(&route)), (length != "none").then_some(true), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn most_sat_files_are_decided_and_none_wrongly() {
    let mut decided = 0;
    for row in table("sat/expected.tsv") {
        let (name, verdict, models) = (&row[0], &row[1], &row[2]);
        let (cnf, _) = Cnf::read(open(&format!("sat/{name}"))).unwrap();
        // On one thread, the same files fit the node limit in every run.
        if let Ok(model) = Search::new().threads(1).node_limit(2000).first(&cnf).answer() {
            let is_model = model.map(|model| cnf.is_satisfied_by(&model));
            assert_eq!(is_model, (verdict == "SATISFIABLE").then_some(true), "{name}");
            decided += 1;
        }
        if models != "-" && models != "0" {
            let count = Search::new().node_limit(100_000).count(&cnf).answer().unwrap();
            assert_eq!(&count.to_string(), models, "{name}");
        }
    }
    assert!(decided >= LEAST_SAT_FILES_DECIDED, "only {decided} files were decided");
}

fn sudoku_output(task: Task, file: &str, search: &Search) -> String {
    let (input, mut out) = (open(&format!("sudoku/{file}")), Vec::new());
    assert!(Batch::new(task).stream([Ok(input)], search, &mut out, |_| ()).unwrap().is_complete());
    String::from_utf8(out).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn sudoku_collections_have_their_published_solutions() {
    for row in table("sudoku/expected.tsv") {
        let digest = Sha256::digest(sudoku_output(Task::Solve, &row[0], &Search::new()));
        assert_eq!(digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), row[2], "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn sudoku_collections_have_their_published_counts() {
    let (multiple, counted) = (text("sudoku/serg-multiple.counts"), text("sudoku/counted.txt"));
    for search in each_isa() {
        assert!(sudoku_output(Task::Count, "serg-multiple.txt", &search).lines().eq(multiple.lines()));
        let counts = counted.lines().filter_map(|line| line.split(':').nth(1));
        assert!(sudoku_output(Task::Count, "counted.txt", &search).lines().eq(counts));
        let traps = sudoku_output(Task::Check, "traps.txt", &search.node_limit(100_000));
        assert_eq!(traps, "none\nmultiple\nunique\nmultiple\nnone\n");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn large_sudokus_are_solved() {
    let files: Vec<_> = fs::read_dir(locate("sudoku/large")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        let reader = Reader::new(Input::open(file.unwrap().path()).unwrap(), &ReadOptions::new()).unwrap();
        let puzzles: Vec<Grid> = reader.map(Result::unwrap).collect();
        let answers = Batch::new(Task::Solve).run(&puzzles, &Search::new()).answer().unwrap();
        let [answer] = &answers[..] else { panic!("each file has one puzzle") };
        assert!(answer.solution.as_ref().unwrap().solves(&puzzles[0]));
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn inputs_that_plain_search_thrashes_on_are_answered() {
    // A few seconds of search. The hardest file takes 8.2 million nodes.
    let search = Search::new().threads(1).node_limit(20_000_000);
    for row in table("hard/expected.tsv") {
        let (name, input) = (&row[0], open(&format!("hard/{}", row[0])));
        if name.ends_with(".col") {
            let graph = Graph::read_with(input, &Default::default()).unwrap().0.graph;
            let bounds = chromatic_number(&graph, &search).unwrap().answer().expect(name);
            assert_eq!(bounds.at_most.to_string(), row[1], "{name}");
            assert!(is_proper(&graph, &bounds.colouring, bounds.at_most));
        } else if name.ends_with(".cnf") {
            let (cnf, _) = Cnf::read(input).unwrap();
            assert!(cnf.is_satisfied_by(&search.first(&cnf).answer().expect(name).unwrap()));
        } else {
            let puzzles: Vec<Grid> =
                Reader::new(input, &ReadOptions::new()).unwrap().map(Result::unwrap).collect();
            let answers = Batch::new(Task::Solve).run(&puzzles, &search).answer().expect(name);
            assert!(answers[0].solution.as_ref().unwrap().solves(&puzzles[0]));
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn counts_with_a_cache_are_the_published_ones() {
    for row in table("counting/expected.tsv") {
        let side = row[0].split(' ').nth(1).map_or(2, |side| side.parse().unwrap());
        let edges = shuffled_grid(side, side, 7);
        let graph = Graph::from_edges(side * side, edges.iter().copied());
        let instance = match row[1].as_str() {
            "tilings" => AnyInstance::new(matchings(side * side, &edges)),
            "3-colourings" => AnyInstance::new(Colouring::new(&graph, 3).unwrap()),
            "Hamiltonian cycles" => AnyInstance::new(Tour::cycle(&graph)),
            "models" => AnyInstance::new(Cnf::read(open(&format!("counting/{}", row[0]))).unwrap().0),
            _ => AnyInstance::new(Journey::new(&graph, 0, side * side - 1).unwrap()),
        };
        assert_eq!(
            Search::new().node_limit(100_000_000).count(&instance).answer().expect(&row[0]).to_string(),
            row[2]
        );
    }
}

fn sudokus(file: &str) -> Vec<Grid> {
    Reader::new(open(&format!("sudoku/{file}.txt")), &ReadOptions::new())
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_17_clue_puzzles_are_minimal_and_no_two_are_equivalent() {
    let puzzles = sudokus("17-clue");
    for (task, status) in [(Task::Dedupe, Status::Kept), (Task::CheckMinimal, Status::Minimal)] {
        assert!(
            Batch::new(task)
                .run(&puzzles, &Search::new())
                .answer()
                .unwrap()
                .iter()
                .all(|answer| answer.status == status)
        );
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn no_step_removes_a_digit_of_the_solution() {
    // Nested trials are slow to explain, so the hardest files are sampled.
    let strides =
        [("17-clue", 1), ("euler96", 1), ("top1465", 1), ("hardest-1106", 10), ("hardest-11plus", 500)];
    for (file, stride) in strides {
        let sample: Vec<Grid> = sudokus(file).into_iter().step_by(stride).collect();
        for puzzles in sample.chunks(2000) {
            let [explained, solved] = [Task::Explain, Task::Solve]
                .map(|task| Batch::new(task).run(puzzles, &Search::new()).answer().unwrap());
            for ((puzzle, explained), solved) in puzzles.iter().zip(explained).zip(solved) {
                let solution = solved.solution.unwrap();
                let is_right = |&(cell, digit): &(usize, u8)| solution.cells()[cell] == digit;
                assert!(
                    !explained.steps().iter().flat_map(|step| &step.eliminations).any(is_right),
                    "{puzzle}"
                );
                let right =
                    explained.steps().iter().filter_map(|step| step.placement).filter(is_right).count();
                assert_eq!(puzzle.clues() + right, 81, "{puzzle}");
            }
        }
    }
}
