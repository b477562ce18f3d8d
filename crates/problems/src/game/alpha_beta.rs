//! Alpha-beta search, with remembered positions and killer moves. It runs on one thread.

use backtrail_engine::{Outcome, Run, Search, Stop, Ticker};

use super::{Ending, Game};

/// The deepest that a search looks, in moves by either player.
pub const MAX_PLIES: u32 = 1000;

/// The score of winning at the root. Each ply of delay costs 1, and every estimate is far below.
const WIN: i32 = 1_000_000;
const TABLE_SLOTS: usize = 1 << 18;

/// What a position is worth to the player to move, with best play on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A win after this many moves by either player.
    Win(u32),
    /// A draw.
    Draw,
    /// A loss after this many moves by either player.
    Loss(u32),
    /// Undecided within the depth limit, where [`Game::evaluate`] led to this.
    Estimate(i16),
}

/// The value of a position, and every move that achieves it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameAnalysis<M> {
    /// The value.
    pub value: Value,
    /// The moves that win soonest, draw, or lose latest; none if the game is over.
    pub best_moves: Vec<M>,
}

/// Analyses a position, at most `depth` moves ahead (at least 1). The result is `None` only if the search stopped early.
pub fn analyse<G: Game>(
    game: &G,
    depth: Option<u32>,
    search: &Search,
) -> Outcome<Option<GameAnalysis<G::Move>>> {
    let run = Run::start(search);
    let mut searcher = Searcher {
        game: game.clone(),
        depth: depth.unwrap_or(MAX_PLIES).clamp(1, MAX_PLIES),
        ticker: Ticker::new(&run),
        moves: Vec::new(),
        killers: vec![None; MAX_PLIES as usize + 1],
        table: vec![None; if game.key().is_some() { TABLE_SLOTS } else { 0 }],
        has_estimated: false,
    };
    let analysis = searcher.root();
    drop(searcher);
    run.finish_or_stop(analysis.map(Some))
}

/// Where a position is remembered. The multiplication lets every bit of its key have a say.
fn slot_of(key: u128) -> usize {
    let folded = (key >> 64) as u64 ^ (key as u64).rotate_left(29);
    (folded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % TABLE_SLOTS
}

/// Bounds on the score of a position.
#[derive(Clone, Copy)]
struct ScoreBounds<M> {
    key: u128,
    /// Scores count plies from the root, so they only carry over to the same ply.
    ply: u32,
    at_least: i32,
    at_most: i32,
    best: Option<M>,
}

struct Searcher<'a, G: Game> {
    game: G,
    depth: u32,
    ticker: Ticker<'a>,
    /// The moves of each position on the path, one list after another.
    moves: Vec<G::Move>,
    /// For each ply, the move that last refuted a position there.
    killers: Vec<Option<G::Move>>,
    table: Vec<Option<ScoreBounds<G::Move>>>,
    has_estimated: bool,
}

impl<G: Game> Searcher<'_, G> {
    fn root(&mut self) -> Result<GameAnalysis<G::Move>, Stop> {
        let (mut moves, mut best_moves) = (Vec::new(), Vec::new());
        let mut best = self.final_score(0).unwrap_or_else(|| {
            self.game.moves(&mut moves);
            -WIN - 1
        });
        for played in moves {
            // A window just below the best tells a tie from a worse move.
            let score = self.after(played, 0, best - 1, WIN + 1)?;
            if score > best {
                best = score;
                best_moves.clear();
            }
            if score == best {
                best_moves.push(played);
            }
        }
        let value = match i16::try_from(best) {
            Ok(estimate) if self.has_estimated => Value::Estimate(estimate),
            Ok(_) => Value::Draw,
            Err(_) if best > 0 => Value::Win(best.abs_diff(WIN)),
            Err(_) => Value::Loss(best.abs_diff(-WIN)),
        };
        Ok(GameAnalysis { value, best_moves })
    }

    fn final_score(&self, ply: u32) -> Option<i32> {
        self.game.ending().map(|ending| match ending {
            Ending::Win => WIN - ply as i32,
            Ending::Draw => 0,
            Ending::Loss => ply as i32 - WIN,
        })
    }

    /// The score of a move for the player who makes it.
    fn after(&mut self, played: G::Move, ply: u32, alpha: i32, beta: i32) -> Result<i32, Stop> {
        self.ticker.tick()?;
        self.game.make(played);
        let score = self.score(ply + 1, -beta, -alpha);
        self.game.undo(played);
        Ok(-score?)
    }

    /// The score for the player to move: exact if it is between `alpha` and `beta`, and else a bound beyond them.
    fn score(&mut self, ply: u32, alpha: i32, beta: i32) -> Result<i32, Stop> {
        if let Some(score) = self.final_score(ply) {
            return Ok(score);
        } else if ply == self.depth {
            self.has_estimated = true;
            return Ok(self.game.evaluate().max(-i16::MAX).into());
        }
        let key = self.game.key().filter(|_| !self.table.is_empty());
        let slot = key.map(slot_of);
        let soonest = WIN - ply as i32 - 1;
        let known =
            slot.and_then(|slot| self.table[slot]).filter(|entry| Some(entry.key) == key && entry.ply == ply);
        let mut entry = known.unwrap_or(ScoreBounds {
            key: key.unwrap_or(0),
            ply,
            at_least: -soonest,
            at_most: soonest,
            best: None,
        });
        if entry.at_least >= beta || entry.at_least == entry.at_most {
            return Ok(entry.at_least);
        } else if entry.at_most <= alpha {
            return Ok(entry.at_most);
        }

        let start = self.moves.len();
        self.game.moves(&mut self.moves);
        for favourite in [self.killers[ply as usize], entry.best] {
            if let Some(place) = self.moves[start..].iter().position(|&played| Some(played) == favourite) {
                self.moves[start..=start + place].rotate_right(1);
            }
        }
        let mut best = -soonest;
        for index in start..self.moves.len() {
            let played = self.moves[index];
            let score = self.after(played, ply, alpha.max(best), beta)?;
            if score > best {
                (best, entry.best) = (score, Some(played));
            }
            if best >= beta.min(soonest) {
                self.killers[ply as usize] = Some(played);
                break;
            }
        }
        self.moves.truncate(start);

        if best > alpha {
            entry.at_least = best;
        }
        if best < beta {
            entry.at_most = best;
        }
        if let Some(slot) = slot {
            self.table[slot] = Some(entry);
        }
        Ok(best)
    }
}
