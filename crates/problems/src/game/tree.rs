//! Every way that a game can be played out, as a [`Problem`].

use std::ops::Range;

use backtrail_engine::{Ability, Problem};

use super::Game;

/// The complete games from a position. A solution is the moves of one.
#[derive(Clone)]
pub struct GameTree<G: Game> {
    game: G,
    played: Vec<G::Move>,
    /// The moves of each position on the path, one list after another, and where each list starts.
    moves: Vec<G::Move>,
    starts: Vec<usize>,
}

impl<G: Game> GameTree<G> {
    #[doc(hidden)]
    pub const ABILITIES: &[Ability] = &[Ability::Backtrack];

    /// The tree below a position.
    pub fn new(game: G) -> Self {
        let mut tree = Self { game, played: Vec::new(), moves: Vec::new(), starts: Vec::new() };
        tree.list_moves();
        tree
    }

    fn list_moves(&mut self) {
        self.starts.push(self.moves.len());
        if self.game.ending().is_none() {
            self.game.moves(&mut self.moves);
        }
    }
}

impl<G: Game> Problem for GameTree<G> {
    type Values = Range<usize>;
    type Solution = Vec<G::Move>;

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        Some(self.played.len()).into_iter().filter(|&ply| !self.values(ply).is_empty())
    }

    fn values(&self, ply: usize) -> Range<usize> {
        0..self.moves.len() - self.starts[ply]
    }

    fn assign(&mut self, ply: usize, index: usize) -> bool {
        let played = self.moves[self.starts[ply] + index];
        self.game.make(played);
        self.played.push(played);
        self.list_moves();
        true
    }

    fn undo(&mut self, _ply: usize, _index: usize) {
        if let (Some(played), Some(start)) = (self.played.pop(), self.starts.pop()) {
            self.game.undo(played);
            self.moves.truncate(start);
        }
    }

    fn solution(&self) -> Vec<G::Move> {
        self.played.clone()
    }
}
