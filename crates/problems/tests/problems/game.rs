//! Alpha-beta, against plain minimax on a board of the test's own.

use backtrail::problems::game::{Game, GameTree, Mnk, Value, analyse};
use backtrail::{Search, Stop};

fn has_line(cells: &[u8], columns: usize, k: usize, mark: u8) -> bool {
    let at = |row: isize, column: isize| {
        (0..columns as isize).contains(&column)
            && cells.get(row as usize * columns + column as usize) == Some(&mark)
    };
    let starts = (0..cells.len()).map(|cell| ((cell / columns) as isize, (cell % columns) as isize));
    starts.into_iter().any(|(row, column)| {
        [(0, 1), (1, 0), (1, 1), (1, -1)]
            .iter()
            .any(|(down, across)| (0..k as isize).all(|step| at(row + step * down, column + step * across)))
    })
}

/// The score for the player to move (100 less the plies to a win), the moves that reach it, and the number of games.
fn minimax(
    cells: &mut [u8],
    (columns, k): (usize, usize),
    [own, other]: [u8; 2],
    ply: i32,
) -> (i32, Vec<usize>, u64) {
    if has_line(cells, columns, k, other) {
        return (ply - 100, Vec::new(), 1);
    }
    let (mut scores, mut games) = (Vec::new(), 0);
    for cell in 0..cells.len() {
        if cells[cell] == b'.' {
            cells[cell] = own;
            let (score, _, count) = minimax(cells, (columns, k), [other, own], ply + 1);
            cells[cell] = b'.';
            scores.push((-score, cell));
            games += count;
        }
    }
    let best = scores.iter().map(|&(score, _)| score).max().unwrap_or(0);
    (best, scores.iter().filter(|&&(score, _)| score == best).map(|&(_, cell)| cell).collect(), games.max(1))
}

#[test]
fn random_positions_match_minimax() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rows, columns, k) = (rng.usize(1..5), rng.usize(2..5), rng.usize(2..5));
        let (mut cells, mut players) = (vec![b'.'; rows * columns], *b"XO");
        let mut order = Vec::from_iter(0..cells.len());
        rng.shuffle(&mut order);
        for &cell in &order[rng.usize(..8).min(order.len())..] {
            if !has_line(&cells, columns, k, players[1]) {
                cells[cell] = players[0];
                players.reverse();
            }
        }
        let position =
            Mnk::new(rows, columns, k).unwrap().with_position(std::str::from_utf8(&cells).unwrap()).unwrap();
        let (score, best_moves, games) = minimax(&mut cells, (columns, k), players, 0);
        let value = [Value::Loss(score.abs_diff(-100)), Value::Draw, Value::Win(score.abs_diff(100))]
            [(score.signum() + 1) as usize];
        let mut analysis = analyse(&position, None, &Search::new()).answer().unwrap().unwrap();
        analysis.best_moves.sort_unstable();
        assert_eq!((analysis.value, analysis.best_moves), (value, best_moves), "seed {seed}");
        assert_eq!(
            Search::new().threads(1 + seed as usize % 3).count(&GameTree::new(position)).answer().unwrap(),
            games
        );
    }
}

#[test]
fn known_games_have_their_published_values() {
    for ((m, n, k), is_win) in [((3, 3, 3), false), ((3, 4, 3), true), ((4, 4, 3), true), ((4, 4, 4), false)]
    {
        let value =
            analyse(&Mnk::new(m, n, k).unwrap(), None, &Search::new()).answer().unwrap().unwrap().value;
        assert!(
            if is_win { matches!(value, Value::Win(_)) } else { value == Value::Draw },
            "{m},{n},{k}: {value:?}"
        );
    }
}

#[test]
fn a_shallow_or_stopped_search_claims_no_draw() {
    let mut board = Mnk::tic_tac_toe();
    let analysis = analyse(&board, Some(1), &Search::new()).answer().unwrap().unwrap();
    assert_eq!(analyse(&board, None, &Search::new().node_limit(10)).answer(), Err(Stop::NodeLimit));
    board.make(4);
    assert_eq!((analysis.value, analysis.best_moves), (Value::Estimate(-board.evaluate()), vec![4]));
}

#[test]
fn unreachable_positions_are_refused() {
    for text in ["XX.......", "O........", "XXXOOO...", "XXXOO.O..", "X..", "X..?....."] {
        assert!(Mnk::tic_tac_toe().with_position(text).is_err(), "{text}");
    }
}
