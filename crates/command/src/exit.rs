//! Exit codes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    NoSolution = 1,
    BadInput = 2,
    Stopped = 3,
    Disagreement = 4,
    Satisfiable = 10,
    Unsatisfiable = 20,
}

pub const HELP: &str = "\
Exit codes:
  0  answered
  1  proved that there is no solution (in a batch, for at least one puzzle)
  2  bad usage, bad input or an I/O error
  3  stopped early by a limit or a signal; for `merge` and `report`, shards are missing
  4  results disagree
  10, 20  `sat` deciding a file: satisfiable, unsatisfiable
`fzn` gives 0 for 1 and 3 when it prints FlatZinc's own markers, as MiniZinc requires.";
