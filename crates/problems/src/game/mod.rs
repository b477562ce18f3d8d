//! Two-player games without chance or secrets: the value of a position, and its best moves.
//!
//! ```
//! use backtrail::Search;
//! use backtrail::problems::game::{GameTree, Mnk, Value, analyse};
//!
//! let board = Mnk::tic_tac_toe();
//! let analysis = analyse(&board, None, &Search::new()).answer()?.expect("the search was complete");
//! assert_eq!(analysis.value, Value::Draw);
//! assert_eq!(Search::new().count(&GameTree::new(board)).answer()?, 255_168);
//! # Ok::<(), backtrail::Stop>(())
//! ```

mod alpha_beta;
mod mnk;
mod tree;

pub use alpha_beta::{GameAnalysis, MAX_PLIES, Value, analyse};
pub use mnk::{Mnk, MnkError};
pub use tree::GameTree;

/// How a finished game went for the player whose turn it would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// That player has won.
    Win,
    /// Neither has.
    Draw,
    /// That player has lost.
    Loss,
}

/// A position in a game whose two players take turns.
pub trait Game: Clone + Send + Sync {
    /// One player's turn.
    type Move: Copy + PartialEq + Send + Sync;

    /// How the game ended, or `None` if it goes on.
    fn ending(&self) -> Option<Ending>;

    /// Appends the moves of a game that goes on, most promising first. There must be at least one.
    fn moves(&self, moves: &mut Vec<Self::Move>);

    /// Plays a move.
    fn make(&mut self, played: Self::Move);

    /// Takes back the latest move, which was `played`.
    fn undo(&mut self, played: Self::Move);

    /// How good the position looks for the player to move, where the depth limit ends the search.
    fn evaluate(&self) -> i16 {
        0
    }

    /// A number that no other position has, if there is one. It lets the search remember positions.
    fn key(&self) -> Option<u128> {
        None
    }
}
