//! The kernel against a plain count, on boards too large to count whole.

use backtrail_engine::bits::Values;
use backtrail_engine::{Isa, Stop};

use super::super::plan::{Piece, PieceNumbering};
use super::colour::Colour;
use super::counts::Counts;
use super::inner::InnerCounter;
use super::lister::Lister;
use super::lists::{CAPACITY, PlacementList};
use super::pairs::Pairs;
use super::row_tree::KnownTrees;
use super::singles::Singles;
use super::walk::Way;
use super::{ColourCounter, MAX_MEMORY};
use crate::{Board, Variant};

/// A counter for each instruction set and each way that it has.
fn each_way(memory: usize) -> Vec<ColourCounter> {
    let mut counters = Vec::new();
    for isa in Isa::available() {
        for way in [Way::Singles].into_iter().chain(Pairs::new(isa, 0).map(|_| Way::Pairs)) {
            let mut counter = ColourCounter::new(isa, memory);
            counter.walker.forced = Some(way);
            counters.push(counter);
        }
    }
    counters
}

fn name(counter: &ColourCounter) -> String {
    format!("{}, {:?}", counter.isa, counter.walker.forced)
}

fn empty_board(size: usize, is_twin: bool) -> PieceNumbering {
    PieceNumbering::new(&Board::empty(size, Variant::Standard), is_twin)
}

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

/// OEIS A000170, from N = 4.
#[test]
fn each_way_gives_the_known_counts() {
    let known = [2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596, 2_279_184];
    for counter in &mut each_way(MAX_MEMORY) {
        for (size, known) in (4..).zip(known) {
            let numbering = empty_board(size, false);
            let total: u64 =
                (0..numbering.len()).map(|piece| kernel_count(counter, &numbering.get(piece))).sum();
            assert_eq!(total, known, "{size}, {}", name(counter));
        }
    }
}

#[test]
fn samples_match_a_plain_count_on_every_board_and_instruction_set() {
    let (mut counters, mut rng) = (each_way(MAX_MEMORY), fastrand::Rng::with_seed(11));
    for size in 4..=32 {
        // The largest boards take seconds, so there the plans take turns.
        let plans: &[bool] = if size <= 26 { &[false, true] } else { &[size % 4 > 1] };
        for &is_twin in plans {
            let numbering = empty_board(size, is_twin);
            let (piece, expected) = sample(&numbering, &mut rng);
            for counter in &mut counters {
                assert_eq!(kernel_count(counter, &piece), expected, "{size}, {is_twin}, {}", name(counter));
            }
        }
    }
}

#[test]
fn a_piece_too_large_to_keep_is_counted_in_rounds() {
    let numbering = empty_board(16, false);
    let piece = (0..).map(|number| numbering.get(number)).find(|piece| piece.near_rows.len() == 20).unwrap();
    let expected = plain_count(&piece);
    assert!(expected > 0);
    for memory in [0, 128 << 10] {
        for counter in &mut each_way(memory) {
            assert!(counter.rounds(&piece).len() > 2);
            assert_eq!(kernel_count(counter, &piece), expected, "{memory}, {}", name(counter));
        }
    }
}

#[test]
fn a_level_too_large_for_its_buffer_is_listed_in_batches() {
    let (numbering, mut rng) = (empty_board(26, false), fastrand::Rng::with_seed(14));
    let piece = numbering.get(numbering.len() / 2);
    let (near_rows, far_rows) = (some(piece.near_rows, 1, &mut rng), some(piece.far_rows, 1, &mut rng));
    let piece = Piece { near_rows, far_rows, ..piece };
    let counts = Vec::from_iter(each_way(0).iter_mut().map(|counter| kernel_count(counter, &piece)));
    assert!(counts[0] > 0 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

/// What `inner` counts for `colour` from so many `copies` of an outer placement that attacks nothing.
fn count_copies(inner: &mut dyn InnerCounter, isa: Isa, colour: &Colour, copies: usize) -> Vec<u32> {
    let (mut counts, mut spare, mut check_in) = (Counts::new(), Vec::new(), |_, _| Ok(()));
    let mut lister = Lister::new(isa, &mut spare, &mut check_in);
    let order = inner.reset(colour, &mut KnownTrees::default());
    counts.reset(colour);
    // A list of odd length shifts the moments at which counters fill up.
    for copies in vec![u32::MAX; copies].chunks(CAPACITY - 5) {
        let mut outer = PlacementList::new();
        outer.len = copies.len();
        outer.rising[..outer.len].copy_from_slice(copies);
        outer.falling[..outer.len].copy_from_slice(copies);
        inner.add(&mut outer, colour, &order, &mut lister, &mut counts).unwrap();
    }
    inner.gather(&mut counts);
    counts.all().to_vec()
}

/// Copies of one placement all add to the same counters, and set every bit of a bitmap, so nothing fills them faster.
#[test]
fn no_counter_overflows_at_its_bound() {
    const COPIES: usize = 3 << u16::BITS;
    let numbering = empty_board(12, false);
    let mut pieces = (0..).map(|number| numbering.get(number));
    let piece = pieces.find(|piece| piece.far_rows[0].size() == 3 && piece.far_rows.len() > 1).unwrap();
    let lines = |set: u16| set.members().map(|line| 2 * line + 1 - piece.near);
    let mut expected = Vec::new();
    for &rows in piece.far_rows {
        for columns in &piece.far_columns {
            let columns = lines(columns.set).map(|line| 1 << line).sum();
            expected.push(COPIES as u32 * placements(&Vec::from_iter(lines(rows)), 0, columns, 0, 0) as u32);
        }
    }
    assert!(expected.iter().any(|&count| count > 0));

    let (dark, _) = Colour::both(&piece);
    for isa in Isa::available() {
        assert_eq!(count_copies(&mut Singles::new(isa), isa, &dark, COPIES), expected, "{isa}");
        if let Some(mut pairs) = Pairs::new(isa, 0) {
            assert_eq!(count_copies(&mut pairs, isa, &dark, COPIES), expected, "{isa}");
        }
    }
}

#[test]
fn a_stopped_count_leaves_nothing_behind() {
    let numbering = empty_board(28, false);
    let (piece, expected) = sample(&numbering, &mut fastrand::Rng::with_seed(12));
    let large = numbering.get(numbering.len() / 2);
    for counter in &mut each_way(MAX_MEMORY) {
        let mut check_ins = 0;
        let mut stop_midway = |_, _| {
            check_ins += 1;
            if check_ins < 3 { Ok(()) } else { Err(Stop::Cancelled) }
        };
        assert_eq!(counter.count(&large, &mut stop_midway), Err(Stop::Cancelled));
        assert_eq!(kernel_count(counter, &piece), expected, "{}", name(counter));
    }
}

/// OEIS A000170. Each sample is one set of near rows and one of far rows, with all the far columns of its piece.
#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn samples_scale_up_to_within_two_percent_of_the_known_counts() {
    let known = [
        24_233_937_684_440_u64,
        227_514_171_973_736,
        2_207_893_435_808_352,
        22_317_699_616_364_044,
        234_907_967_154_122_528,
    ];
    const SAMPLES: u64 = 50_000;
    let (mut counter, mut rng) = (ColourCounter::new(Isa::best(), MAX_MEMORY), fastrand::Rng::with_seed(13));
    for (size, known) in (23..).zip(known) {
        let (numbering, mut sum) = (empty_board(size, false), 0.0);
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
        assert!(error.abs() < 0.02);
    }
}
