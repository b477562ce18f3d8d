//! The kernel against a plain count, on boards too large to count whole.

use backtrail_engine::{Isa, Stop};

use super::super::plan::{Piece, PieceNumbering};
use super::ColourCounter;
use crate::{Board, Variant};

/// The ways to give each of `rows` a queen of one colour, in the `columns` and on diagonals that are not used.
fn placements(rows: &[usize], colour: usize, columns: u64, rising: u64, falling: u64) -> u64 {
    let &[row, ref rest @ ..] = rows else { return 1 };
    let squares: u64 = 0x5555_5555 << ((row + colour) % 2);
    let (mut safe, mut count) = (columns & squares & !(rising >> row) & !(falling >> (32 - row)), 0);
    while safe != 0 {
        let queen = safe & safe.wrapping_neg();
        count +=
            placements(rest, colour, columns ^ queen, rising | queen << row, falling | queen << (32 - row));
        safe ^= queen;
    }
    count
}

/// The weighted solutions of a piece of an empty board, choice by choice.
fn plain_count(piece: &Piece<'_>) -> u64 {
    let size = piece.given.size();
    let dark_and_light = |near: u16, far: u16| -> (Vec<usize>, Vec<usize>) {
        let mut lines: Vec<usize> = (0..size).collect();
        lines.sort_by_key(|&line| line.abs_diff(size / 2));
        lines
            .iter()
            .partition(|&line| (if line % 2 == piece.near { near } else { far }) >> (line / 2) & 1 == 1)
    };
    let mut total = 0;
    for far_columns in &piece.far_columns {
        let (dark, light) = dark_and_light(piece.near_columns, far_columns.set);
        let [dark_columns, light_columns] =
            [dark, light].map(|lines| lines.iter().map(|line| 1 << line).sum());
        for &near_rows in piece.near_rows {
            for &far_rows in piece.far_rows {
                let (dark_rows, light_rows) = dark_and_light(near_rows, far_rows);
                let dark = placements(&dark_rows, 0, dark_columns, 0, 0);
                total += far_columns.weight * dark * placements(&light_rows, 1, light_columns, 0, 0);
            }
        }
    }
    total
}

fn kernel_count(counter: &mut ColourCounter, piece: &Piece<'_>) -> u64 {
    let mut total = 0;
    let mut check_in = |solutions, _| {
        total += solutions;
        Ok(())
    };
    counter.count(piece, &mut check_in).unwrap();
    total
}

/// A few neighbouring items.
fn some<'a, T>(items: &'a [T], most: usize, rng: &mut fastrand::Rng) -> &'a [T] {
    let len = most.min(items.len());
    &items[rng.usize(..=items.len() - len)..][..len]
}

/// A random piece that has solutions, cut down to a few choices, and its plain count.
fn sample<'a>(numbering: &'a PieceNumbering, rng: &mut fastrand::Rng) -> (Piece<'a>, u64) {
    loop {
        let piece = numbering.get(rng.u64(..numbering.len()));
        let (near, far) = if piece.given.size() <= 22 { (4, 4) } else { (1, 2) };
        let piece = Piece {
            near_rows: some(piece.near_rows, near, rng),
            far_rows: some(piece.far_rows, far, rng),
            far_columns: some(&piece.far_columns, 2, rng).to_vec(),
            ..piece
        };
        let expected = plain_count(&piece);
        if expected > 0 {
            return (piece, expected);
        }
    }
}

#[test]
fn samples_match_a_plain_count_on_every_board_and_instruction_set() {
    let mut rng = fastrand::Rng::with_seed(11);
    let mut counters: Vec<ColourCounter> = Isa::available().map(ColourCounter::new).collect();
    for size in 4..=32 {
        // The largest boards take seconds, so there the plans take turns.
        let plans: &[bool] = if size <= 26 { &[false, true] } else { &[size % 4 > 1] };
        for &is_twin in plans {
            let numbering = PieceNumbering::new(&Board::empty(size, Variant::Standard), is_twin);
            let (piece, expected) = sample(&numbering, &mut rng);
            for counter in &mut counters {
                assert_eq!(kernel_count(counter, &piece), expected, "{size}, {is_twin}, {}", counter.isa);
            }
        }
    }
}

/// Only from N = 29 on is a real piece that large.
#[test]
fn a_piece_too_large_to_keep_is_counted_in_rounds() {
    let numbering = PieceNumbering::new(&Board::empty(16, Variant::Standard), false);
    let piece = (0..).map(|number| numbering.get(number)).find(|piece| piece.near_rows.len() == 20).unwrap();
    let mut counter = ColourCounter::new(Isa::best());
    let whole = kernel_count(&mut counter, &piece);
    assert!(whole > 0 && whole == plain_count(&piece));
    for most_kept in [5000, 1] {
        counter.most_kept = most_kept;
        assert_eq!(kernel_count(&mut counter, &piece), whole, "{most_kept}");
    }
}

#[test]
fn a_stopped_count_leaves_nothing_behind() {
    let numbering = PieceNumbering::new(&Board::empty(28, Variant::Standard), false);
    let (piece, expected) = sample(&numbering, &mut fastrand::Rng::with_seed(12));
    let mut counter = ColourCounter::new(Isa::best());
    assert_eq!(counter.count(&piece, &mut |_, _| Err(Stop::Cancelled)), Err(Stop::Cancelled));
    assert_eq!(kernel_count(&mut counter, &piece), expected);
}

/// OEIS A000170. Each sample is one set of near rows and one of far rows, with all the far columns of its piece.
#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn samples_scale_up_to_within_one_percent_of_the_known_counts() {
    let known = [
        24_233_937_684_440_u64,
        227_514_171_973_736,
        2_207_893_435_808_352,
        22_317_699_616_364_044,
        234_907_967_154_122_528,
    ];
    const SAMPLES: u64 = 200_000;
    let (mut counter, mut rng) = (ColourCounter::new(Isa::best()), fastrand::Rng::with_seed(13));
    for (size, known) in (23..).zip(known) {
        let (numbering, mut sum) = (PieceNumbering::new(&Board::empty(size, Variant::Standard), false), 0.0);
        for sample in 0..SAMPLES {
            let stretch = |sample: u64| sample * numbering.len() / SAMPLES;
            let piece = numbering.get(rng.u64(stretch(sample)..stretch(sample + 1)));
            let pairs = piece.near_rows.len() * piece.far_rows.len();
            let (near_rows, far_rows) =
                (some(piece.near_rows, 1, &mut rng), some(piece.far_rows, 1, &mut rng));
            let solutions = kernel_count(&mut counter, &Piece { near_rows, far_rows, ..piece });
            sum += solutions as f64 * pairs as f64 * (stretch(sample + 1) - stretch(sample)) as f64;
        }
        let error = sum / known as f64 - 1.0;
        println!("N = {size}: {:+.2}%", 100.0 * error);
        assert!(error.abs() < 0.01);
    }
}
