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
pub(super) mod trials;
mod wings;

use backtrail_engine::Stop;
use backtrail_engine::bits::Values;

use self::board::MarkedGrid;
use self::step::{Deduction, ReasoningStep};
use self::technique::{Rating, Technique};
use self::trials::Trier;
use super::Grid;

/// The cells must fit in 128 bits.
pub(super) const MAX_SIZE: usize = 9;

/// The path to the `solution`, which must be the only one, simplest step first.
pub(super) fn explain(
    puzzle: &Grid,
    solution: &Grid,
    most_steps: usize,
    trier: &mut Trier<'_>,
) -> Result<Vec<ReasoningStep>, Stop> {
    let (mut board, mut steps) = (MarkedGrid::new(puzzle), Vec::new());
    while board.open != 0 && steps.len() < most_steps {
        let find = |&technique: &Technique| match technique {
            Technique::Chain => chains::shortest(&board, solution),
            _ => find(&board, technique, solution),
        };
        let deduction = match Technique::ALL.iter().find_map(find) {
            Some(deduction) => deduction,
            None => Deduction::of_trial(trier.simplest_failure(&board, solution)?, &board),
        };
        steps.push(deduction.to_step(&board));
        deduction.apply(&mut board);
    }
    Ok(steps)
}

/// The rating of a puzzle whose only solution is `solution`.
pub(super) fn rate(puzzle: &Grid, solution: &Grid, trier: &mut Trier<'_>) -> Result<Rating, Stop> {
    let mut board = MarkedGrid::new(puzzle);
    let rating = rate_without_trials(&mut board, solution);
    let trials = if board.open == 0 { None } else { Some(trier.measure(&mut board, solution)?) };
    Ok(Rating { trials, ..rating })
}

/// The technique of the puzzle's rating, which is quicker to find than all of it.
pub(super) fn hardest_technique(puzzle: &Grid, solution: &Grid) -> Option<Technique> {
    rate_without_trials(&mut MarkedGrid::new(puzzle), solution).technique
}

/// Leaves the `board` solved, or where only a trial can go on.
fn rate_without_trials(board: &mut MarkedGrid, solution: &Grid) -> Rating {
    let mut rating = Rating { technique: None, trials: None, open_cells: 0 };
    for &hardest in Technique::ALL {
        if board.open == 0 {
            break;
        }
        let open_cells = board.open.size() as u8;
        if hardest == Technique::Trial || go_as_far_as(board, hardest, solution) {
            rating = Rating { technique: Some(hardest), trials: None, open_cells };
        }
    }
    rating
}

/// Takes one step by any technique but a trial, on a `board` that has no singles, and then fills those that it makes.
/// Returns whether there was one.
fn use_patterns(board: &mut MarkedGrid, solution: &Grid) -> bool {
    let mut patterns = Technique::ALL.iter().filter(|&&own| own > Technique::NakedSingle);
    let Some(deduction) = patterns.find_map(|&own| find(board, own, solution)) else { return false };
    deduction.apply(board);
    singles::fill(board, Technique::NakedSingle);
    true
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

/// A use of this technique, given that no simpler one applies. Trials are left to a [`Trier`].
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
        Trial => None,
    }
}
