//! What version 0.1.0 (commit 017a3fd) promised: its checkpoints, flags, JSON keys and exit codes.
//!
//! The checkpoints and `answers.txt` in `tests/fixtures/released` were written by that version, unless a test names another. Never write them
//! again with a later one; where the changelog renames a key, rename it by hand.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Running, run, run_in, run_with};

/// A copy of the fixtures, which a test may change.
fn fixtures() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

/// Each checkpoint has finished units, units not yet begun, and open tasks that stopped in the middle of a piece.
/// The counts come from separate brute-force programs, which share no code with this project.
#[test]
fn unfinished_checkpoints_resume_to_the_exact_count() {
    // A kernel takes the boards up to size 32, so only a wider one is cut as a tree.
    let placed: String = (1..)
        .zip([29, 21, 18, 31, 27, 14, 7, 20, 1, 30, 22, 33, 3, 24, 11, 15, 8, 16])
        .map(|(row, column)| format!(" --place {row},{column}"))
        .collect();
    let cases = [
        ("colour", "color graph.col -k 4 --count", "tree-1", 4_896_480),
        ("colour-static", "color graph.col -k 4 --count --order static", "tree-1 by static", 4_896_480),
        (
            "colour-random",
            "color graph.col -k 4 --count --order random --seed 7",
            "tree-1 by random",
            4_896_480,
        ),
        ("sat", "sat clauses.cnf --count", "tree-1", 597_606),
        ("formula", "formula --count", "tree-1", 109_722),
        ("cover-few", "cover few-options.dlx --count", "tree-1", 51_576),
        ("cover-many", "cover many-options.dlx --count", "tree-1", 74_893),
        ("maze", "maze maze.txt --count", "tree-1", 447_279),
        ("path", "path roads.col --from 1 --to 9 --count", "tree-1", 35_680),
        ("game", "game mnk 3 4 3 X..O/..../.X.. --count", "tree-1", 142_504),
        ("queens-placed", &format!("queens 34{placed}"), "tree-1", 1541),
        ("queens-static", "queens 11 --order static", "search-1", 2680),
    ];
    let folder = fixtures();
    // Only `formula` reads stdin.
    let stdin = fs::read(folder.path().join("formula.txt")).unwrap();
    for (name, line, plan, count) in cases {
        let saved = fs::read(folder.path().join(format!("{name}.checkpoint"))).unwrap();
        assert!(String::from_utf8_lossy(&saved).contains(&format!("\nplan: {plan}\n")), "{name}");
        let merge = format!("merge {name}.checkpoint");
        run_in(&folder, &merge).is(3, "");

        let line = format!("{line} --checkpoint {name}.checkpoint");
        let ran = run_with(folder.path(), &line.split(' ').collect::<Vec<_>>(), &*stdin);
        ran.is(0, &format!("{count}\n")).says("came from the checkpoint");
        run_in(&folder, &merge).is(0, &ran.out);
    }
}

/// Commit ccf50a5 wrote these checkpoints. It counted the triples `x <= helper <= y`, where a new count is of the pairs.
#[test]
fn a_count_that_began_with_the_helpers_goes_on_with_them_and_says_so() {
    let folder = fixtures();
    let (triples, pairs) = (format!("{}\n", 62 * 61 * 60 / 6), format!("{}\n", 61 * 60 / 2));
    run_in(&folder, "merge helpers.checkpoint").is(3, "");
    let resumed = run_in(&folder, "fzn helpers.fzn --count --checkpoint helpers.checkpoint");
    resumed.is(0, &triples).says("the compiler introduced");
    run_in(&folder, "merge helpers.checkpoint").is(0, &triples).says("the compiler introduced");
    run_in(&folder, "merge helpers-0.checkpoint").is(3, "").says("--reuse helpers-0.checkpoint");
    let late = "fzn helpers.fzn --reuse helpers-0.checkpoint --shard 1/2 --checkpoint helpers-1.checkpoint";
    run_in(&folder, late).says("the compiler introduced");
    run_in(&folder, "merge helpers-0.checkpoint helpers-1.checkpoint").is(0, &triples);
    for _ in 0..2 {
        run_in(&folder, "fzn helpers.fzn --count --checkpoint new").is(0, &pairs);
    }
    assert!(!run_in(&folder, "merge new").is(0, &pairs).err.contains("introduced"));
}

/// Commit ccf50a5 wrote these checkpoints, with flags that it ignored but put into their fingerprints.
#[test]
fn a_run_that_has_begun_keeps_its_idle_flags() {
    let folder = fixtures();
    for (name, line, code, out) in [
        ("sat-cached", "sat clauses.cnf --count --cache on --propagate units", 0, "597606\n"),
        ("colour-cached", "color graph.col -k 4 --count --cache on --propagate none", 0, "4896480\n"),
        ("sat-projected", "sat shown.cnf --count --propagate units", 0, "6\n"),
        (
            "queens-idle",
            "queens 11 --engine generic --memory 1M --isa portable --seed 3 --learn off",
            0,
            "2680\n",
        ),
        ("effort", "sudoku verify solved.csv --effort --json -o effort.jsonl", 4, ""),
        ("verified", "sudoku verify solved.csv --propagate none -o verified.txt", 4, ""),
    ] {
        run_in(&folder, &format!("{line} --checkpoint {name}.checkpoint")).is(code, out);
        run_in(&folder, &format!("{line} --checkpoint new")).is(2, "").says("has no effect here");
    }
}

/// Commit ccf50a5 ran shard 1.
#[test]
fn a_late_shard_can_have_the_idle_flags_of_the_others() {
    let folder = fixtures();
    let line = "sat clauses.cnf --count --cache on --propagate units --shard 0/2 --checkpoint";
    run_in(&folder, &format!("{line} share-{{shard}}.checkpoint")).is(0, "shard 0/2: subtotal 597606\n");
    run_in(&folder, "merge share-0.checkpoint share-1.checkpoint").is(0, "597606\n");

    run_in(&folder, &format!("{line} late")).is(2, "").says("as an empty file");
    fs::write(folder.path().join("late"), "").unwrap();
    run_in(&folder, &format!("{line} late")).is(0, "shard 0/2: subtotal 597606\n");
    run_in(&folder, "merge late share-1.checkpoint").is(0, "597606\n");
}

// Each entry is a flag and perhaps its value. A bar separates the spellings of the one, and the choices for the other.
const GOALS: &[&str] = &["--first", "--any", "--all", "--count", "--limit 2"];
const CHECKPOINTS: &[&str] = &["--checkpoint file", "--checkpoint-every 3s", "--shard 0/2"];
const UNITS: &[&str] = &["--estimate|--estimate=1s", "--unit 0"];
const LIMITS: &[&str] = &["-j|--threads 2", "--timeout 30s|2h", "--node-limit 9"];
const ORDERS: &[&str] = &[
    "--order static|mrv|mrv-degree|max-degree|min-degree|dom-wdeg|random",
    "--values ascending|descending|middle-out|least-constraining|random",
];
const ENGINE: &[&str] = &[
    "--restarts luby|geometric",
    "--seed 1",
    "--engine auto|generic",
    "--isa auto|avx512|avx2|neon|portable",
];
const OUTPUT: &[&str] = &["--json", "-q|--quiet", "-o|--output file"];
const VIEWS: &[&str] = &["--tree a.svg|a.dot", "--tree-nodes 9", "--trace a.html", "--watch", "--speed 9"];
const GRAPH: &[&str] = &["--input-format dimacs|edges|adjacency|groups"];
const GRIDS: &[&str] = &[
    "--size 4|6|8|9|12|16|25",
    "--box 3x2",
    "--symbols digits|hex|letters|numbers|abcd",
    "--variant classic|x|X",
    "--format line|grid|csv|json",
];
const BATCH: &[&str] = &[
    "--input-format line|grid|csv|json",
    "--column 1|puzzle",
    "--puzzle-timeout 1s",
    "--propagate none|naked-singles|hidden-singles|locked-candidates",
    "--effort",
];
const GENERATOR: &[&str] = &[
    "--symmetry none|rotate180|rotate90|mirror|flip|diagonal",
    "--clues 30",
    "--difficulty singles|locked|guessing|easy|medium|hard",
    "--solved",
];
const COMPARE: &[&str] = &[
    "--random 30|20,30",
    "--density 0.5",
    "--instances 2",
    "--instance-seed 1",
    "-k 3",
    "--from a",
    "--to b",
    "--propagate none,forward",
    "--restarts none|luby,geometric",
    "--seeds|--seed 1,2|1..3",
    "--repeats 2",
    "--csv|--csv=file",
    "--json|--json=file",
    "--html a.html",
    "--plot a.svg",
    "-o|--output file",
    "-q|--quiet",
];

/// The parser takes the words in order, so it only gets as far as `--help` if it accepts all before it. Flags that
/// exclude each other are not looked at by then.
fn assert_accepted(command: &str, flags: &[&str]) {
    let rounds = flags.iter().flat_map(|flag| flag.split(' ')).map(|word| word.split('|').count()).max();
    for round in 0..rounds.unwrap_or(1) {
        let mut line = command.to_owned();
        for word in flags.iter().flat_map(|flag| flag.split(' ')) {
            line += " ";
            line += word.split('|').cycle().nth(round).unwrap();
        }
        let ran = run(&format!("{line} --help"));
        assert!(ran.code == 0 && ran.out.contains("Usage:"), "{line}: {}", ran.err);
    }
}

#[test]
fn the_flags_and_their_values_are_still_accepted() {
    let search = [LIMITS, ORDERS, ENGINE, OUTPUT, VIEWS, &["--stats"]].concat();
    let problem = [&search, GOALS, CHECKPOINTS, UNITS].concat();
    let game = [&search, CHECKPOINTS, UNITS, &["--depth 2", "--count"]].concat();
    let batch = [&search, GRIDS, BATCH, CHECKPOINTS].concat();
    let queens = ["--unique", "--place 1,1", "--board|--draw", "--method search|join", "--memory 64M|2G"];
    let colour =
        ["-k|--colours|--colors 3", "--format lines|json|dot", "--propagate none|forward|singletons"];
    let commands: [(&str, &[&[&str]]); 21] = [
        ("queens 8", &[&problem, &queens]),
        ("color file", &[&problem, GRAPH, &colour]),
        ("colour file", &[]),
        ("sat file", &[&problem, &["--propagate units|look-ahead"]]),
        ("formula a", &[&problem, &["--classify"]]),
        ("magic 3", &[&problem, &["--numbers 1,2,3", "--place|--given 1,1=2", "--unique"]]),
        ("maze file", &[&problem, &["--shortest", "--draw file"]]),
        ("path file", &[&problem, GRAPH, &["--from a", "--to b", "--shortest", "--directed"]]),
        ("cover file", &[&problem]),
        ("game tictactoe X........", &[&game]),
        ("game mnk 3 3 3 X........", &[&game]),
        ("sudoku solve a b", &[&batch, &["--first", "--any", "--all", "--limit 2"]]),
        ("sudoku check a b", &[&batch]),
        ("sudoku count a b", &[&batch, &["--limit 2"]]),
        ("sudoku rate a b", &[&batch]),
        ("sudoku verify a b", &[&batch]),
        ("sudoku generate 1", &[&search, GRIDS, GENERATOR]),
        ("compare queens 8", &[GOALS, LIMITS, ORDERS, COMPARE]),
        ("compare", &[&["queens|sudoku|color|colour|sat|formula|magic|maze|path|cover"]]),
        ("merge a b", &[OUTPUT]),
        ("completions", &[&["bash|elvish|fish|powershell|zsh"]]),
    ];
    for (command, flags) in commands {
        assert_accepted(command, &flags.concat());
        run(&format!("{command} --no-such-flag --help")).is(2, "").says("--no-such-flag");
    }
    run("queens 8 --order no-such-order --help").is(2, "").says("no-such-order");
    // The parser accepts these only under a launcher.
    for shard in ["auto", "auto/2"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
        command
            .args(["queens", "8", "--shard", shard])
            .env_clear()
            .envs([("PMI_RANK", "1"), ("PMI_SIZE", "2")]);
        let ran = Running::of(&mut command).finish();
        assert!(ran.code == 0 && ran.out.starts_with("shard 1/2"), "{ran:?}");
    }
    for flag in ["-V", "--version", "-h", "queens -V", "queens -h"] {
        assert!(run(flag).out.contains("backtrail"), "{flag}");
    }
}

/// Keys whose values a later version, or another run, may change. They keep only their type.
const FREE_KEYS: [&str; 14] = [
    "at_least",
    "backtracks",
    "clues",
    "depth",
    "effort",
    "error",
    "estimate",
    "high",
    "low",
    "nodes",
    "par2_seconds",
    "puzzle",
    "seconds",
    "threads",
];

/// A later version may add keys, and may choose another solution.
fn is_compatible(key: &str, old: &Value, new: &Value, is_free: bool) -> bool {
    let is_free = is_free || key == "solution" || FREE_KEYS.contains(&key);
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| is_compatible(key, old, new, is_free)))
        }
        (Value::Array(old), Value::Array(new)) if is_free => {
            !new.is_empty() && new.iter().all(|new| is_compatible(key, &old[0], new, true))
        }
        _ if is_free => std::mem::discriminant(old) == std::mem::discriminant(new),
        _ => old == new,
    }
}

/// Each record of `answers.txt` is `$ ` and a command line, then `exit ` and its code, then its stdout.
#[test]
fn answers_keep_their_json_keys_and_exit_codes() {
    let folder = fixtures();
    let answers = fs::read_to_string(folder.path().join("answers.txt")).unwrap();
    let records: Vec<&str> = answers.split("$ ").skip(1).collect();
    assert!(records.len() > 50);
    for record in records {
        let lines: Vec<&str> = record.lines().collect();
        let [line, exit, expected @ ..] = &lines[..] else { panic!("{record}") };
        let ran = run_in(&folder, line);
        assert_eq!(format!("exit {}", ran.code), *exit, "{line}: {ran:?}");
        assert_eq!(ran.out.lines().count(), expected.len(), "{line}: {ran:?}");
        for (old, new) in expected.iter().zip(ran.out.lines()) {
            if old.starts_with('{') {
                let [old, new] = [old, new].map(|text| serde_json::from_str(text).unwrap());
                assert!(is_compatible("", &old, &new, false), "{line}:\n{old}\n{new}");
            } else {
                assert_eq!(*old, new, "{line}");
            }
        }
    }
}
