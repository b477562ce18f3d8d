//! A flag either acts or is refused, and each subcommand's help lists those that act.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Ran, Running, feed, run, run_in, run_with};

const PUZZLE: &str = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

/// A folder with a small file of each name that the tables and the examples use.
fn inputs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("graph.txt", "a b\nb c\nc d\nd a\n"),
        ("problem.cnf", "p cnf 2 1\n1 2 0\n"),
        ("shown.cnf", "p cnf 2 1\nc p show 1 0\n1 2 0\n"),
        ("problem.dlx", "a b\na\nb\n"),
        ("maze.txt", "S..\n...\n..G\n"),
        ("model.fzn", "var 1..2: x :: output_var;\nsolve satisfy;\n"),
        ("best.fzn", "var 1..2: x :: output_var;\nsolve minimize x;\n"),
        ("puzzles.txt", &format!("{PUZZLE}\n")),
        ("puzzles.csv", &format!("puzzle,solution\n{PUZZLE},{SOLUTION}\n")),
        ("guesses.csv", &format!("puzzle,guess\n{PUZZLE},{SOLUTION}\n")),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// Each row is a command, the flags that it refuses, and some words of the reason.
const REFUSED: &[(&str, &[&str], &str)] = &[
    ("queens 6", &["--learn on", "--learn off"], "does not learn"),
    ("queens 6", &["--cache on", "--cache off"], "has no cache"),
    ("queens 6", &["--seed 1"], "nothing is chosen at random"),
    ("queens 6", &["--memory 1M"], "cached or listed"),
    ("queens 4..6", &["--memory 1M"], "cached or listed"),
    ("queens 17 --method search", &["--memory 1M"], "cached or listed"),
    ("queens 6", &["--restarts luby"], "--first"),
    ("queens 4..6", &["--seed 1"], "nothing is chosen at random"),
    ("queens 6 --first", &["--isa portable"], "no vector kernel"),
    ("queens 6 --first", &["--seed 1"], "nothing is chosen at random"),
    ("queens 6 --first --restarts lds", &["--seed 1"], "nothing is chosen at random"),
    ("queens 6 --engine generic", &["--isa portable"], "general engine"),
    ("queens 6 --order static", &["--isa portable"], "general engine"),
    ("queens 6 --first", &["--engine generic"], "only one engine"),
    ("queens 6", &["--tree-nodes 9"], "it is for --tree"),
    ("sat problem.cnf --proof proof", &["--speed 5", "--tree-nodes 5"], "it is for --"),
    ("maze maze.txt --shortest", &["--checkpoint-every 1s"], "it is for --checkpoint"),
    ("sat problem.cnf --order static --unit 0", &["--cache on"], "a unit"),
    ("sudoku solve puzzles.txt --first", &["--limit 2"], "--all"),
    ("sudoku solve puzzles.txt --all", &["--isa portable"], "this goal"),
    ("sudoku count puzzles.txt", &["--restarts luby"], "one solution; drop it"),
    ("queens 8 --variant super", &["--memory 1M"], "cached or listed"),
    ("queens 37 --variant toroidal --first", &["--order random", "--seed 1"], "formula"),
    ("compare queens 5", &["--density 3", "--instance-seed 3"], "with --random"),
    ("queens 6 --shard 0/2 --checkpoint new", &["--seed 1"], "as an empty file"),
    ("cover problem.dlx", &["--engine generic"], "only one engine"),
    ("sat problem.cnf --learn on", &["--order static"], "drop --order to keep that search"),
    ("sat shown.cnf --count --memory 1M", &["--engine generic"], "projected"),
    ("fzn model.fzn --count", &["--intermediate"], "no solutions"),
    ("fzn model.fzn --all", &["--restarts luby"], "one solution"),
    ("magic 3", &["--learn auto"], "does not learn"),
    ("magic 3", &["--memory 1M"], "nothing is learned"),
    ("magic 3", &["--isa portable"], "no vector kernel"),
    ("magic 3", &["--seed 1"], "nothing is chosen at random"),
    ("magic 3 --count", &["--cache off"], "has no cache"),
    ("color graph.txt -k 2", &["--cache on", "--cache off"], "add --count"),
    ("color graph.txt -k 2 --all", &["--learn off"], "one solution"),
    ("color graph.txt -k 2 --all", &["--memory 1M"], "nothing is learned"),
    ("color graph.txt -k 2 --count --cache off", &["--memory 1M"], "nothing is learned"),
    ("color graph.txt -k 2 --count --tree t.svg", &["--cache on"], "--tree"),
    ("color graph.txt -k 2 --count --cache on", &["--order static", "--propagate none"], "--cache on"),
    ("sat problem.cnf --learn on", &["--order static", "--values random", "--restarts luby"], "--learn on"),
    ("sat problem.cnf --proof proof", &["--order static"], "--proof"),
    ("sat problem.cnf --learn off", &["--seed 1"], "nothing is chosen at random"),
    ("sat shown.cnf --count", &["--order static", "--cache off", "--tree t.svg"], "projected"),
    ("formula a", &["--encoding latin1"], "not read from stdin"),
    ("cover problem.dlx", &["--learn on"], "does not learn"),
    ("cover problem.dlx", &["--memory 1M"], "nothing is learned"),
    ("maze maze.txt --shortest", &["--values random", "--trace t.html", "--engine generic"], "breadth-first"),
    ("path graph.txt --from a --to c --shortest", &["--seed 1", "--watch"], "not by backtracking"),
    ("path graph.txt --from a --to c --longest", &["--restarts luby"], "one solution"),
    ("fzn model.fzn --count", &["--engine generic"], "only one engine"),
    ("game tictactoe", &["--order static", "--tree t.svg", "--seed 1"], "alpha-beta"),
    ("game tictactoe --count", &["--isa portable"], "no vector kernel"),
    ("sudoku solve puzzles.txt", &["--cache on"], "has no cache"),
    ("sudoku solve puzzles.txt --propagate none", &["--isa portable"], "general engine"),
    ("sudoku solve puzzles.txt --all", &["--learn on"], "one solution"),
    ("sudoku count puzzles.txt", &["--learn on", "--restarts luby"], "one solution"),
    ("sudoku explain puzzles.txt --json", &["--effort"], "not measured"),
    ("sudoku verify puzzles.csv --json", &["--effort"], "not measured"),
    ("sudoku verify puzzles.csv", &["--propagate none", "--node-limit 9", "--trace t.html"], "no search"),
    ("sudoku canonical puzzles.txt", &["--puzzle-timeout 1s", "--order static"], "no search"),
    ("sudoku dedupe puzzles.txt", &["--seed 1"], "nothing is chosen at random"),
    ("sudoku score guesses.csv --prediction-column guess", &["--solution-column solution"], "itself"),
    ("compare queens 5", &["--learn off,on"], "does not learn"),
    ("compare magic 3", &["--cache off,on"], "has no cache"),
    ("compare sat problem.cnf --count", &["--learn on"], "one solution"),
    ("compare queens 5", &["--encoding latin1"], "read from files"),
    ("compare color --random 5", &["--no-header"], "graphs"),
    ("compare queens 5", &["-k 3"], "for color"),
];

const ACCEPTED: &[&str] = &[
    "queens 6 --isa portable",
    "queens 10 --method join --memory 1M",
    "queens 9..10 --method colours --memory 1M",
    "queens 20 --estimate=10ms --memory 1M",
    "queens 6 --order random --seed 1",
    "queens 6 --first --restarts luby --seed 1",
    "queens 6 --estimate=10ms --seed 1",
    "queens 40 --first --seed 1",
    "magic 5 --seed 1",
    "magic 3 --count --engine generic",
    "color graph.txt --learn on --memory 1M --seed 1",
    "color graph.txt -k 2 --count --memory 1M",
    "color graph.txt -k 2 --count --cache off --order static",
    "path graph.txt --hamiltonian --seed 1",
    "sudoku solve puzzles.txt --isa portable --memory 1M",
    "sudoku count puzzles.txt --limit 2 --learn on",
    "sudoku minimise puzzles.txt --learn on --seed 1",
    "sudoku generate 1 --size 4 --learn on --seed 1",
    "sudoku shuffle puzzles.txt --seed 1",
    "fzn best.fzn --restarts luby",
    "fzn best.fzn --all --learn on --memory 1M",
    // MiniZinc passes these whatever the model.
    "fzn -a -f -i -n 2 -p 2 -r 7 -s -t 60000 -v model.fzn",
    // `merge` asks for these whatever the problem.
    "magic 3 --count --cache off --shard 0/2 --checkpoint magic",
    "game tictactoe XO.XO.... --cache off --shard 0/2 --checkpoint game",
    "fzn model.fzn --count --cache off --shard 0/2 --checkpoint model",
];

#[test]
fn a_flag_that_cannot_act_is_refused_with_the_reason() {
    let folder = inputs();
    for (command, flags, reason) in REFUSED {
        for flag in *flags {
            let ran = run_in(&folder, &format!("{command} {flag}"));
            let name = flag.split(' ').next().unwrap();
            ran.is(2, "").says(&format!("error: {name} ")).says("has no effect here, since").says(reason);
        }
    }
}

#[test]
fn an_unknown_flag_is_not_taken_for_a_position() {
    run("game tictactoe --first").is(2, "").says("no flag --first");
    assert_eq!(run("game tictactoe --x/-o-/---").code, 0);
}

#[test]
fn a_flag_that_can_act_is_accepted() {
    let folder = inputs();
    for line in ACCEPTED {
        let ran = run_in(&folder, line);
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
    }
}

/// The help of a subcommand, which is given as its words, as wide as a terminal of so many `columns` or as a pipe.
fn help(subcommand: &[String], flag: &str, columns: Option<&str>) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
    command.args(subcommand).arg(flag).env_clear().envs(columns.map(|columns| ("COLUMNS", columns)));
    let Ran { code: 0, out, .. } = Running::of(&mut command).finish() else { panic!("{subcommand:?}") };
    out
}

/// The words of the command itself and of every subcommand, as their help names them.
fn subcommands() -> Vec<Vec<String>> {
    let (mut found, mut waiting) = (Vec::new(), vec![Vec::new()]);
    while let Some(words) = waiting.pop() {
        let text = help(&words, "-h", Some("1000"));
        let listed = text.lines().skip_while(|&line| line != "Commands:").skip(1);
        for line in listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   ")) {
            match line.split_whitespace().next() {
                Some("help") | None => {}
                Some(name) => waiting.push([&words[..], &[name.to_owned()]].concat()),
            }
        }
        found.push(words);
    }
    assert!(found.len() > 30, "{found:?}");
    found
}

#[test]
fn short_help_fits_a_screen_and_ends_with_two_examples_that_run() {
    let folder = inputs();
    fs::create_dir(folder.path().join("checkpoints")).unwrap();
    for (shard, file) in [(0, "shard-0"), (1, "shard-1"), (0, "checkpoints/0"), (1, "checkpoints/1")] {
        assert_eq!(run_in(&folder, &format!("queens 6 --shard {shard}/2 --checkpoint {file}")).code, 0);
    }
    for words in subcommands() {
        for columns in [Some("80"), None] {
            let text = help(&words, "-h", columns);
            assert!(text.lines().count() <= 45, "{} lines:\n{text}", text.lines().count());
        }
        let text = help(&words, "-h", Some("80"));
        let [.., "Examples:", one, other] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
        for example in [one, other] {
            let arguments = shell_words(example.strip_prefix("  backtrail ").unwrap());
            assert!(arguments.starts_with(&words), "{example}");
            let mut command = Command::new(env!("CARGO_BIN_EXE_backtrail"));
            // `minizinc install` writes into the home folder.
            command.envs(["HOME", "APPDATA"].map(|name| (name, folder.path())));
            let ran = Running::of(command.current_dir(&folder).args(arguments)).finish();
            assert!([0, 10].contains(&ran.code), "{example}: {ran:?}");
        }
    }
}

/// Splits at the spaces that are outside single quotes.
fn shell_words(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (place, stretch) in line.split('\'').enumerate() {
        if place % 2 == 1 {
            words.push(stretch.to_owned());
        } else {
            words.extend(stretch.split_whitespace().map(str::to_owned));
        }
    }
    words
}

/// The long flags that a subcommand's whole help lists.
fn listed_flags(subcommand: &[String]) -> BTreeSet<String> {
    let text = help(subcommand, "--help", None);
    let entries = text.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let flags = entries.filter_map(|line| line.split([' ', '[']).find(|word| word.starts_with("--")));
    flags.map(str::to_owned).collect()
}

#[test]
fn help_lists_only_the_flags_that_can_act() {
    for (subcommand, listed, left_out) in [
        ("queens", "--isa --memory --seed --engine --trace --part", "--learn --cache"),
        ("magic", "--seed --engine --order", "--learn --cache --memory --isa"),
        ("sat", "--learn --cache --memory", "--isa --part"),
        ("maze", "--cache --memory", "--learn --isa"),
        ("fzn", "--seed --order --learn --memory --engine", "--cache --isa"),
        ("game mnk", "--order --tree", "--restarts --learn --cache --memory --isa --engine"),
        ("sudoku solve", "--learn --isa --effort", "--cache"),
        (
            "sudoku shuffle",
            "--seed --shard",
            "--variant --order --watch --speed --effort --propagate --isa --learn",
        ),
        ("sudoku verify", "--solution-column", "--seed --node-limit --puzzle-timeout"),
        ("sudoku score", "--order", "--solution-column --effort"),
        ("compare", "--learn --cache", "--limit"),
    ] {
        let flags = listed_flags(&shell_words(subcommand));
        assert!(listed.split(' ').all(|flag| flags.contains(flag)), "{subcommand}: {flags:?}");
        assert!(!left_out.split(' ').any(|flag| flags.contains(flag)), "{subcommand}: {flags:?}");
    }
    let says = |subcommand, words| help(&shell_words(subcommand), "-h", None).contains(words);
    assert!(says("sudoku generate", "html") && !says("sudoku verify", "html"));
    assert!(says("magic", "The number of rows"));
}

#[test]
fn completions_offer_only_the_flags_that_can_act() {
    let script = run("completions fish").out;
    let offers = |subcommand: &str, flag: &str| {
        script.lines().any(|line| line.contains(&format!("subcommand {subcommand}\" -l {flag} ")))
    };
    assert!(offers("queens", "isa") && offers("sat", "learn") && !offers("queens", "learn"), "{script}");
    for shell in ["bash", "elvish", "powershell", "zsh"] {
        let ran = run(&format!("completions {shell}"));
        assert!(ran.code == 0 && ran.out.contains("--learn"), "{shell}: {}", ran.err);
    }
}

/// Adds the setting of each `Remedy::word("setting", ..)` or the like in the sources under `path`.
fn add_settings(path: &Path, settings: &mut BTreeSet<String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            add_settings(&entry.unwrap().path(), settings);
        }
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        let source = fs::read_to_string(path).unwrap();
        for (end, _) in source.match_indices("].map(Remedy::setting)") {
            let list = source[..end].rsplit('[').next().unwrap();
            settings.extend(list.split('"').skip(1).step_by(2).map(str::to_owned));
        }
        for after in source.split("Remedy::").skip(1) {
            let arguments = after.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
            let quoted = arguments.strip_prefix('(').and_then(|rest| rest.trim_start().strip_prefix('"'));
            settings.extend(quoted.and_then(|rest| rest.split('"').next()).map(str::to_owned));
        }
    }
}

#[test]
fn each_setting_that_the_library_names_is_a_flag() {
    let mut settings = BTreeSet::new();
    add_settings(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"), &mut settings);
    assert!(settings.len() > 15, "{settings:?}");
    let flags: BTreeSet<String> = subcommands().iter().flat_map(|words| listed_flags(words)).collect();
    for setting in settings {
        let worded = backtrail_command::as_flag(&backtrail::Remedy::setting(setting.leak()));
        assert!(flags.contains(&worded) || worded == "`sudoku solve`", "{worded}");
    }
}

#[test]
fn a_remedy_is_a_flag_and_users_text_that_looks_like_one_is_left_alone() {
    let table = "a,b,c\n1,2,3\n";
    let ran = run_with(Path::new("."), &["color", "--columns", ".size(3),b"], table);
    ran.is(2, "").says("`.size(3)`");
    assert!(!ran.err.contains("--size"), "{ran:?}");

    let ran = feed("sudoku solve --column .size(3)", format!("puzzle\n{PUZZLE}\n"));
    ran.is(2, "").says("`.size(3)`");
    assert!(!ran.err.contains("--size"), "{ran:?}");

    let spaced = backtrail::Remedy::word("ignore", "my cost");
    assert_eq!(backtrail_command::as_flag(&spaced), "--ignore 'my cost'");

    run("sudoku generate 1 --size 25").is(2, "").says("ask for --clues 300");
}
