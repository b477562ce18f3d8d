//! Solving as a person does, one technique at a time, on grids up to 9x9.
//!
//! What a technique can remove, it or a simpler one can still remove after any other step. So the state at which the
//! techniques up to some level get stuck does not depend on the order of the steps, nor on how the grid is arranged. A
//! rating is made of that state alone.

mod board;
mod chains;
mod locked;
mod singles;
pub(super) mod step;
mod subsets;
pub(super) mod technique;
mod wings;

use backtrail_engine::bits::Values;

use self::board::{CellSet, DigitSet, MarkedGrid, only};
use self::step::{Deduction, ReasoningStep};
use self::technique::{Rating, Technique};
use super::Grid;

/// The cells must fit in 128 bits.
pub(super) const MAX_SIZE: usize = 9;

/// The path to the `solution`, which must be the only one, simplest step first.
pub(super) fn explain(puzzle: &Grid, solution: &Grid, most_steps: usize) -> Vec<ReasoningStep> {
    let (mut board, mut steps) = (MarkedGrid::new(puzzle), Vec::new());
    while board.open != 0 && steps.len() < most_steps {
        let find = |&technique: &Technique| match technique {
            Technique::Chain => chains::shortest(&board, solution),
            _ => find(&board, technique, solution),
        };
        let deduction = Technique::ALL.iter().find_map(find).expect("trial and error always applies");
        steps.push(deduction.to_step(&board));
        deduction.apply(&mut board);
    }
    steps
}

/// The rating of a puzzle whose only solution is `solution`.
pub(super) fn rate(puzzle: &Grid, solution: &Grid) -> Rating {
    let mut board = MarkedGrid::new(puzzle);
    let mut rating = Rating { technique: None, open_cells: 0 };
    for &hardest in Technique::ALL {
        let before = Rating { technique: Some(hardest), open_cells: board.open.size() as u8 };
        if board.open == 0 {
            break;
        } else if hardest == Technique::Trial {
            return before;
        } else if go_as_far_as(&mut board, hardest, solution) {
            rating = before;
        }
    }
    rating
}

/// Uses the techniques up to the `hardest` until they are stuck, which the simpler ones are at the start. Returns whether
/// that changed anything.
fn go_as_far_as(board: &mut MarkedGrid, hardest: Technique, solution: &Grid) -> bool {
    if hardest <= Technique::NakedSingle {
        return singles::fill(board, hardest);
    }
    let mut next = find(board, hardest, solution);
    let has_moved = next.is_some();
    while let Some(deduction) = next {
        deduction.apply(board);
        singles::fill(board, Technique::NakedSingle);
        if board.open == 0 {
            break;
        }
        // Chains do most of what the simpler techniques do, and looking for those in vain takes longer.
        let between =
            Technique::ALL.iter().copied().filter(|&own| Technique::NakedSingle < own && own <= hardest);
        next = (hardest == Technique::Chain)
            .then_some(hardest)
            .into_iter()
            .chain(between)
            .find_map(|own| find(board, own, solution));
    }
    has_moved
}

/// A use of this technique, given that no simpler one applies.
fn find(board: &MarkedGrid, technique: Technique, solution: &Grid) -> Option<Deduction> {
    use Technique::*;
    match technique {
        HiddenSingle => singles::hidden(board),
        NakedSingle => singles::naked(board),
        LockedCandidates => locked::find(board),
        NakedPair => subsets::naked(board, 2, technique),
        HiddenPair => subsets::hidden(board, 2, technique),
        NakedTriple => subsets::naked(board, 3, technique),
        HiddenTriple => subsets::hidden(board, 3, technique),
        NakedQuad => subsets::naked(board, 4, technique),
        HiddenQuad => subsets::hidden(board, 4, technique),
        XWing => subsets::fish(board, 2, technique),
        Swordfish => subsets::fish(board, 3, technique),
        Jellyfish => subsets::fish(board, 4, technique),
        XyWing => wings::find(board, 2, technique),
        XyzWing => wings::find(board, 3, technique),
        Chain => chains::any(board, solution),
        Trial => trial(board, solution),
    }
}

/// Fills in the cell with the fewest candidates. All but one of them fail, since there is only one solution.
fn trial(board: &MarkedGrid, solution: &Grid) -> Option<Deduction> {
    let cell = board.open.members().min_by_key(|&cell| board.marks[cell].size())?;
    let digit = usize::from(solution.cells[cell]) - 1;
    let wrong: DigitSet = board.marks[cell] & !(1 << digit);
    let cells: CellSet = only(cell);
    Some(Deduction {
        fills: Some((cell, digit)),
        ..Deduction::new(Technique::Trial, cells, wrong).removing(wrong, cells, board)
    })
}
