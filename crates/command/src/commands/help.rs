//! Fitting each subcommand's help to it: only the flags that act on it, and two examples.
//!
//! This takes every flag of every subcommand, so it is done only when help is asked for.

use backtrail_engine::Ability;
use backtrail_model::flatzinc::FlatZinc;
use backtrail_problems::colouring::Colouring;
use backtrail_problems::cover::Cover;
use backtrail_problems::game::{GameTree, Mnk};
use backtrail_problems::magic::Magic;
use backtrail_problems::route::{Journey, Maze, Tour};
use backtrail_problems::sat::{Cnf, Formula};
use backtrail_queens::Queens;
use clap::{Arg, ArgAction, Command};

use super::sudoku;
use crate::exit;
use crate::flags::needs;

/// Fits the help of `command` and of all below it. Unless it `is_whole`, the rarer flags are left out.
pub fn fitted(mut command: Command, is_whole: bool) -> Command {
    command.build();
    fit(command, is_whole)
}

fn fit(mut command: Command, is_whole: bool) -> Command {
    let name = command.get_name().to_owned();
    let Some([one, other]) = examples(&name) else { return command };
    let mut ending = format!("Examples:\n  backtrail {one}\n  backtrail {other}");
    if is_whole && name == "backtrail" {
        ending = format!("{}\n\n{ending}", exit::HELP);
    }
    let idle = idle_flags(&name);
    command = command.mut_args(|flag| match flag.get_long().map(|long| format!("--{long}")).as_deref() {
        // The layout of `-h` takes less than half as many lines as the one that clap has for `--help`.
        Some("--help") => {
            flag.action(ArgAction::HelpShort).long_help(None).help("Print help; --help has more than -h")
        }
        Some("--version") => flag.hide_short_help(!is_whole && name != "backtrail"),
        Some(long) if idle.contains(&long) => flag.hide(true),
        _ if is_whole => with_meanings(flag.hide_short_help(false)),
        _ => flag,
    });
    command.after_help(ending).mut_subcommands(|subcommand| fit(subcommand, is_whole))
}

/// Adds a line to a flag's help for each of its values, if those have a help of their own.
fn with_meanings(flag: Arg) -> Arg {
    let mut meanings = String::new();
    for value in flag.get_possible_values() {
        meanings.extend(value.get_help().map(|help| format!("\n{}: {help}", value.get_name())));
    }
    // The default follows, and would seem to belong to the last value.
    let gap = if flag.get_default_values().is_empty() { "" } else { "\n" };
    match flag.get_help().filter(|_| !meanings.is_empty()).map(|help| format!("{help}{meanings}{gap}")) {
        Some(help) => flag.help(help).hide_possible_values(true),
        None => flag,
    }
}

/// The flags that the subcommand takes only to say why they cannot act.
fn idle_flags(subcommand: &str) -> Vec<&'static str> {
    let abilities: &[Ability] = match subcommand {
        "queens" => Queens::ABILITIES,
        "color" => Colouring::ABILITIES,
        "sat" => Cnf::ABILITIES,
        "formula" => Formula::ABILITIES,
        "magic" => Magic::ABILITIES,
        "maze" => &[Maze::ABILITIES, Tour::ABILITIES].concat(),
        "path" => &[Journey::ABILITIES, Tour::ABILITIES].concat(),
        "cover" => Cover::ABILITIES,
        "fzn" => FlatZinc::ABILITIES,
        "tictactoe" | "mnk" => GameTree::<Mnk>::ABILITIES,
        "compare" => return vec!["--limit"],
        other => return sudoku::idle_flags(other),
    };
    needs::idle_flags(abilities).into_iter().map(|(flag, _)| flag).collect()
}

fn examples(subcommand: &str) -> Option<[&'static str; 2]> {
    Some(match subcommand {
        "backtrail" => ["queens 12", "sudoku solve puzzles.txt"],
        "queens" => ["queens 12", "queens 8 --first --board"],
        "color" => ["color graph.txt", "color graph.txt -k 3 --count"],
        "sat" => ["sat problem.cnf", "sat problem.cnf --count"],
        "formula" => ["formula '(a or b) and not c' --all", "formula 'a -> (b -> a)' --classify"],
        "magic" => ["magic 5", "magic 3 --count --unique"],
        "maze" => ["maze maze.txt --shortest --draw -", "maze maze.txt --count"],
        "path" => ["path graph.txt --from a --to c --shortest", "path graph.txt --hamiltonian --cycle"],
        "cover" => ["cover problem.dlx", "cover problem.dlx --count"],
        "fzn" => ["fzn model.fzn", "fzn model.fzn --all --timeout 30s"],
        "minizinc" | "install" => ["minizinc install", "minizinc install --dir solvers"],
        "game" => ["game tictactoe X.O/.X./...", "game mnk 4 4 3 --depth 4"],
        "tictactoe" => ["game tictactoe X.O/.X./...", "game tictactoe --count"],
        "mnk" => ["game mnk 3 4 3", "game mnk 4 4 3 --depth 4"],
        "compare" => ["compare queens 6..8 --order static,mrv", "compare sat --random 30 --html report.html"],
        "merge" => ["merge shard-0 shard-1", "merge checkpoints --json"],
        "completions" => ["completions bash", "completions zsh"],
        "sudoku" => ["sudoku solve puzzles.txt", "sudoku generate 10 --difficulty hard"],
        "solve" => ["sudoku solve puzzles.txt", "sudoku solve puzzles.csv -o solved.csv"],
        "check" => ["sudoku check puzzles.txt", "sudoku check puzzles.txt --minimal"],
        "count" => ["sudoku count puzzles.txt", "sudoku count puzzles.txt --limit 1000"],
        "rate" => ["sudoku rate puzzles.txt", "sudoku rate puzzles.txt --by technique"],
        "explain" => ["sudoku explain puzzles.txt", "sudoku explain puzzles.txt --hint"],
        "candidates" => ["sudoku candidates puzzles.txt", "sudoku candidates puzzles.txt --json"],
        "minimise" => ["sudoku minimise puzzles.txt", "sudoku minimise puzzles.txt --seed 1"],
        "canonical" => ["sudoku canonical puzzles.txt", "sudoku canonical puzzles.csv -o canonical.csv"],
        "dedupe" => ["sudoku dedupe puzzles.txt", "sudoku dedupe puzzles.txt --against puzzles.csv"],
        "shuffle" => ["sudoku shuffle puzzles.txt", "sudoku shuffle puzzles.csv --copies 10 --seed 1"],
        "score" => [
            "sudoku score guesses.csv --prediction-column guess",
            "sudoku score guesses.csv --prediction-column 2 -o scores.csv",
        ],
        "verify" => ["sudoku verify puzzles.csv", "sudoku verify guesses.csv --solution-column guess"],
        "generate" => ["sudoku generate 10 --difficulty hard", "sudoku generate 6 --size 6 -o sheet.html"],
        _ => return None,
    })
}
