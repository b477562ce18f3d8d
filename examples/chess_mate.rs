//! Finds a forced mate in a chess position, on the cozy-chess move generator.
//!
//!     cargo run --release --example chess_mate 'kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1' 2

use std::error::Error;

use backtrail::Search;
use backtrail::problems::game::{Ending, Game, Value, analyse};
use cozy_chess::{Board, GameStatus, Move};

/// Paul Morphy's mate in two.
const DEFAULT: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

/// Boards are small, so undo is a stack of them.
#[derive(Clone)]
struct Chess {
    board: Board,
    history: Vec<Board>,
}

impl Game for Chess {
    type Move = Move;

    fn ending(&self) -> Option<Ending> {
        match self.board.status() {
            GameStatus::Won => Some(Ending::Loss),
            GameStatus::Drawn => Some(Ending::Draw),
            GameStatus::Ongoing => None,
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        self.board.generate_moves(|of_one_piece| {
            moves.extend(of_one_piece);
            false
        });
    }

    fn make(&mut self, played: Move) {
        self.history.push(self.board.clone());
        self.board.play_unchecked(played);
    }

    fn undo(&mut self, _played: Move) {
        self.board = self.history.pop().expect("every undo follows a move");
    }
}

fn report(fen: &str, moves: u32) -> Result<String, Box<dyn Error>> {
    let chess = Chess {
        board: fen.parse().map_err(|error| format!("the position is not valid FEN: {error:?}"))?,
        history: Vec::new(),
    };
    let analysis = analyse(&chess, Some(moves.saturating_mul(2).saturating_sub(1)), &Search::new())
        .answer()?
        .ok_or("no analysis")?;
    let keys: Vec<String> = analysis.best_moves.iter().map(Move::to_string).collect();
    Ok(match analysis.value {
        Value::Win(plies) => format!("mate in {}: {}", plies.div_ceil(2), keys.join(" ")),
        _ => format!("no mate in {moves}"),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let fen = arguments.next().unwrap_or_else(|| DEFAULT.to_owned());
    println!("{}", report(&fen, arguments.next().map_or(Ok(2), |text| text.parse())?)?);
    Ok(())
}

#[test]
fn finds_morphys_key_move() {
    assert_eq!(report(DEFAULT, 2).unwrap(), "mate in 2: a1a6");
    assert_eq!(report(DEFAULT, 1).unwrap(), "no mate in 1");
}
