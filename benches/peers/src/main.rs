//! Runs one peer on one job and prints a count: `peers JOB ARGUMENT`.

use std::error::Error;
use std::ops::ControlFlow;

use exact_covers::Solver;

/// The textbook bitmask search, which the general engine is measured against.
fn queens(all: u32, columns: u32, left: u32, right: u32) -> usize {
    if columns == all {
        return 1;
    }
    let (mut untried, mut count) = (all & !(columns | left | right), 0);
    while untried != 0 {
        let queen = untried & untried.wrapping_neg();
        untried ^= queen;
        count += queens(all, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    count
}

/// Counts the solutions of a DLX file that has only primary items.
fn cover(peer: &str, text: &str) -> usize {
    let mut lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let names = lines.next().unwrap_or_default();
    let options: Vec<Vec<usize>> = lines.map(|line| line.iter().flat_map(|item| names.iter().position(|name| name == item)).collect()).collect();
    match peer {
        "dlx" => {
            use dlx::choose::{mrv_chooser, no_tiebreak, prefer_any};
            let options: Vec<Vec<u32>> = options.iter().map(|option| option.iter().map(|&item| item as u32).collect()).collect();
            let mut problem = dlx::x::make_problem(names.len() as u32, 0, &options, dlx::OptOrder::Seq);
            let (mut solver, mut chooser) = (dlx::Solver::new(&mut problem), mrv_chooser(prefer_any(), no_tiebreak()));
            (0..).take_while(|_| solver.next_solution(&mut chooser)).count()
        }
        "dlx-rs" => {
            let mut solver = dlx_rs::Solver::new(names.len());
            for (index, option) in options.iter().enumerate() {
                solver.add_option(index, &option.iter().map(|item| item + 1).collect::<Vec<_>>());
            }
            solver.count()
        }
        _ => {
            let (items, mut count) = (Vec::from_iter(0..names.len()), 0);
            let mut solver = exact_covers::DlSolver::<usize, ()>::new(&items, &[]);
            options.into_iter().for_each(|option| solver.add_option(option, []));
            solver.solve(|_| {
                count += 1;
                ControlFlow::Continue(())
            });
            count
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, job, argument] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("usage: peers JOB ARGUMENT".into()) };
    let count = match job.as_str() {
        "queens" => queens((1 << argument.parse::<u32>()?) - 1, 0, 0, 0),
        "sudoku-solve" => std::fs::read_to_string(argument)?.lines().filter_map(|line| sudoku::Sudoku::from_str_line(line).ok()?.solution()).count(),
        "sudoku-canonical" => std::fs::read_to_string(argument)?.lines().filter_map(|line| sudoku::Sudoku::from_str_line(line).ok()?.canonicalized()).count(),
        "sudoku-generate" => (0..argument.parse()?).map(|_: usize| sudoku::Sudoku::generate_with_symmetry(sudoku::Symmetry::None)).filter(|puzzle| puzzle.n_clues() > 0).count(),
        "dlx" | "dlx-rs" | "exact-covers" => cover(job, &std::fs::read_to_string(argument)?),
        _ => return Err(format!("unknown job {job}").into()),
    };
    println!("{count}");
    Ok(())
}
