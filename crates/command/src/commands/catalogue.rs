//! The one table of subcommands: the problem behind each, and two examples.

use backtrail_engine::Ability;
use backtrail_model::flatzinc::FlatZinc;
use backtrail_problems::colouring::Colouring;
use backtrail_problems::cover::Cover;
use backtrail_problems::game::{GameTree, Mnk};
use backtrail_problems::magic::Magic;
use backtrail_problems::route::{Journey, Maze, Tour};
use backtrail_problems::sat::{Cnf, Formula};
use backtrail_queens::Queens;
use backtrail_sudoku::Task;

use self::Work::*;
use super::sudoku;
use crate::flags::needs;

/// What a subcommand does, as far as that decides which flags act on it.
#[derive(Clone, Copy)]
pub enum Work {
    /// It searches a problem with these abilities.
    Search(&'static [Ability]),
    /// The same, or with `--hamiltonian`, a [`Tour`].
    Route(&'static [Ability]),
    /// It does this to each Sudoku of a file.
    Batch(Task),
    /// It searches for Sudokus, which takes the abilities of this task.
    Hunt(Task),
    /// It analyses a position, or counts its games.
    Game,
    Comparison,
    Other,
}

/// The work and the examples of a subcommand, by its last word.
pub fn look_up(subcommand: &str) -> Option<(Work, [&'static str; 2])> {
    Some(match subcommand {
        "backtrail" => (Other, ["queens 12", "sudoku solve puzzles.txt"]),
        "queens" => (Search(Queens::ABILITIES), ["queens 12", "queens 8 --first --board"]),
        "color" => (Search(Colouring::ABILITIES), ["color graph.txt", "color graph.txt -k 3 --count"]),
        "sat" => (Search(Cnf::ABILITIES), ["sat problem.cnf", "sat problem.cnf --count"]),
        "formula" => (
            Search(Formula::ABILITIES),
            ["formula '(a or b) and not c' --all", "formula 'a -> (b -> a)' --classify"],
        ),
        "magic" => (Search(Magic::ABILITIES), ["magic 5", "magic 3 --count --unique"]),
        "maze" => (Route(Maze::ABILITIES), ["maze maze.txt --shortest --draw -", "maze maze.txt --count"]),
        "path" => (
            Route(Journey::ABILITIES),
            ["path graph.txt --from a --to c --shortest", "path graph.txt --hamiltonian --cycle"],
        ),
        "cover" => (Search(Cover::ABILITIES), ["cover problem.dlx", "cover problem.dlx --count"]),
        "fzn" => (Search(FlatZinc::ABILITIES), ["fzn model.fzn", "fzn model.fzn --all --timeout 30s"]),
        "minizinc" | "install" => (Other, ["minizinc install", "minizinc install --dir solvers"]),
        "game" => (Other, ["game tictactoe X.O/.X./...", "game mnk 4 4 3 --depth 4"]),
        "tictactoe" => (Game, ["game tictactoe X.O/.X./...", "game tictactoe --count"]),
        "mnk" => (Game, ["game mnk 3 4 3", "game mnk 4 4 3 --depth 4"]),
        "compare" => (
            Comparison,
            ["compare queens 6..8 --order static,mrv", "compare sat --random 30 --html report.html"],
        ),
        "merge" => (Other, ["merge shard-0 shard-1", "merge checkpoints --json"]),
        "status" => (Other, ["status checkpoints", "status checkpoints --json"]),
        "audit" => (Other, ["audit checkpoints --for 1h", "audit checkpoints --for 10s --seed 1"]),
        "report" => (Other, ["report checkpoints", "report checkpoints -o count.html"]),
        "completions" => (Other, ["completions bash", "completions zsh"]),
        "sudoku" => {
            (Batch(Task::Solve), ["sudoku solve puzzles.txt", "sudoku generate 10 --difficulty hard"])
        }
        "solve" => {
            (Batch(Task::Solve), ["sudoku solve puzzles.txt", "sudoku solve puzzles.csv -o solved.csv"])
        }
        "check" => (Batch(Task::Check), ["sudoku check puzzles.txt", "sudoku check puzzles.txt --minimal"]),
        "count" => {
            (Batch(Task::Count), ["sudoku count puzzles.txt", "sudoku count puzzles.txt --limit 1000"])
        }
        "rate" => (Batch(Task::Rate), ["sudoku rate puzzles.txt", "sudoku rate puzzles.txt --by technique"]),
        "explain" => {
            (Batch(Task::Explain), ["sudoku explain puzzles.txt", "sudoku explain puzzles.txt --hint"])
        }
        "candidates" => (
            Batch(Task::Candidates),
            ["sudoku candidates puzzles.txt", "sudoku candidates puzzles.txt --json"],
        ),
        "minimise" => {
            (Batch(Task::Minimise), ["sudoku minimise puzzles.txt", "sudoku minimise puzzles.txt --seed 1"])
        }
        "canonical" => (
            Batch(Task::Canonical),
            ["sudoku canonical puzzles.txt", "sudoku canonical puzzles.csv -o canonical.csv"],
        ),
        "dedupe" => (
            Batch(Task::Dedupe),
            ["sudoku dedupe puzzles.txt", "sudoku dedupe puzzles.txt --against puzzles.csv"],
        ),
        "shuffle" => (
            Batch(Task::Shuffle),
            ["sudoku shuffle puzzles.txt", "sudoku shuffle puzzles.csv --copies 10 --seed 1"],
        ),
        "score" => (
            Batch(Task::Score),
            [
                "sudoku score guesses.csv --prediction-column guess",
                "sudoku score guesses.csv --prediction-column 2 -o scores.csv",
            ],
        ),
        "verify" => (
            Batch(Task::Verify),
            ["sudoku verify puzzles.csv", "sudoku verify guesses.csv --solution-column guess"],
        ),
        "generate" => (
            Search(sudoku::GENERATING.abilities()),
            ["sudoku generate 10 --difficulty hard", "sudoku generate 6 --size 6 -o sheet.html"],
        ),
        "vicinity" => (
            Hunt(Task::Check),
            ["sudoku vicinity puzzles.txt", "sudoku vicinity puzzles.txt --remove 2 --add 1 --minimal"],
        ),
        "search" => (
            Hunt(sudoku::GENERATING),
            [
                "sudoku search --for hardest --min-rating 16.05 --limit 1",
                "sudoku search --for fewest-clues --max-clues 22 --limit 1",
            ],
        ),
        "print" => (
            Search(Task::Solve.abilities()),
            ["sudoku print puzzles.txt -o booklet.html", "sudoku print puzzles.csv --rated -o booklet.html"],
        ),
        _ => return None,
    })
}

impl Work {
    pub fn abilities(self) -> Vec<Ability> {
        match self {
            Search(abilities) => abilities.to_vec(),
            Route(abilities) => [abilities, Tour::ABILITIES].concat(),
            Batch(task) | Hunt(task) => task.abilities().to_vec(),
            Game => GameTree::<Mnk>::ABILITIES.to_vec(),
            Comparison | Other => Vec::new(),
        }
    }

    /// The flags that it takes only to say why they cannot act.
    pub fn hidden_flags(self) -> Vec<&'static str> {
        let mut idle = needs::idle_flags(&self.abilities());
        if let Batch(task) = self {
            idle.extend(sudoku::idle_batch_flags(task));
        }
        let others: &[&str] = match self {
            Comparison => return vec!["--limit"],
            Other => return Vec::new(),
            Game => &["--restarts"],
            // These take no variants.
            Batch(Task::Canonical | Task::Dedupe | Task::Shuffle) => &["--variant"],
            Hunt(_) => &["--variant", "--shard"],
            _ => &[],
        };
        idle.iter().map(|(flag, _)| flag).chain(others).copied().collect()
    }
}
