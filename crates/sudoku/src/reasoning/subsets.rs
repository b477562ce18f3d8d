//! Naked subsets, hidden subsets and fish, which are one idea: some things have only as many options between them as
//! there are of them, so no other thing can have those options.
//!
//! The rest of the things and options then form a subset of the opposite kind. So only the smaller half is looked for.

use backtrail_engine::bits::Values;

use super::board::{CellSet, DigitSet, MarkedGrid, only};
use super::step::Deduction;
use super::technique::Technique;

/// For each of up to nine things, its options as bits.
type OptionSets = [u16; 9];

/// Quicker than counting, on CPUs that are not known to have an instruction for that.
#[inline(always)]
fn has_at_most(options: u16, count: usize) -> bool {
    (0..count).fold(options, |rest, _| rest & rest.wrapping_sub(1)) == 0
}

/// `count` things and the `count` options that they use up, if another thing has one of those.
#[inline]
fn used_up(options: &OptionSets, count: usize) -> Option<(u16, u16)> {
    let fits =
        |(thing, options): (usize, &u16)| u16::from(*options != 0 && has_at_most(*options, count)) << thing;
    let small: u16 = options.iter().enumerate().map(fits).sum();
    if small.size() < count { None } else { grow(options, count, small, 0, 0) }
}

fn grow(options: &OptionSets, count: usize, mut untried: u16, things: u16, union: u16) -> Option<(u16, u16)> {
    if things.size() == count {
        let removes_some = (0..9).any(|other| things >> other & 1 == 0 && options[other] & union != 0);
        return removes_some.then_some((things, union));
    }
    while let Some(thing) = untried.pop_first() {
        if has_at_most(union | options[thing], count)
            && let Some(found) = grow(options, count, untried, things | 1 << thing, union | options[thing])
        {
            return Some(found);
        }
    }
    None
}

/// The units with at least so many open cells, each with those cells and their candidates.
fn roomy_units(board: &MarkedGrid, least: usize) -> impl Iterator<Item = (usize, CellSet, OptionSets)> {
    let open = board.masks.units.iter().map(|&cells| cells & board.open).enumerate();
    open.filter(move |(_, cells)| cells.size() >= least).map(|(unit, cells)| {
        let mut marks = [0; 9];
        marks.iter_mut().zip(cells.members()).for_each(|(marks, cell)| *marks = board.marks[cell]);
        (unit, cells, marks)
    })
}

/// Those of the `cells` whose places among them are `chosen`.
fn picked(cells: CellSet, chosen: u16) -> CellSet {
    cells
        .members()
        .enumerate()
        .filter(|(place, _)| chosen >> place & 1 == 1)
        .map(|(_, cell)| only(cell))
        .sum()
}

#[inline]
fn transposed(options: &OptionSets) -> OptionSets {
    let mut things = [0; 9];
    for (thing, own) in options.iter().enumerate() {
        things.iter_mut().enumerate().for_each(|(option, things)| *things |= (own >> option & 1) << thing);
    }
    things
}

pub(super) fn naked(board: &MarkedGrid, count: usize, technique: Technique) -> Option<Deduction> {
    roomy_units(board, 2 * count).find_map(|(unit, open, marks)| {
        let (chosen, digits) = used_up(&marks, count)?;
        let pattern =
            Deduction { within: 1 << unit, ..Deduction::new(technique, picked(open, chosen), digits) };
        Some(pattern.removing(digits, picked(open, !chosen), board))
    })
}

pub(super) fn hidden(board: &MarkedGrid, count: usize, technique: Technique) -> Option<Deduction> {
    roomy_units(board, 2 * count + 1).find_map(|(unit, open, marks)| {
        let (digits, chosen) = used_up(&transposed(&marks), count)?;
        let (cells, others): (CellSet, DigitSet) = (picked(open, chosen), 0x1ff & !digits);
        Some(
            Deduction { within: 1 << unit, ..Deduction::new(technique, cells, digits) }
                .removing(others, cells, board),
        )
    })
}

pub(super) fn fish(board: &MarkedGrid, count: usize, technique: Technique) -> Option<Deduction> {
    let (size, units) = (board.masks.size, &board.masks.units);
    let line = (1 << size) - 1;
    board.digits().filter(|&digit| (board.lacking[digit] & line).size() >= 2 * count).find_map(|digit| {
        let by_row: OptionSets =
            std::array::from_fn(|row| (board.places[digit] >> (size * row)) as u16 & line as u16);
        let in_rows =
            used_up(&by_row, count).map(|(rows, columns)| (u32::from(rows), u32::from(columns) << size));
        let in_columns = || {
            used_up(&transposed(&by_row), count)
                .map(|(columns, rows)| (u32::from(columns) << size, u32::from(rows)))
        };
        let (within, clears) = in_rows.or_else(in_columns)?;
        let [base, cover] =
            [within, clears].map(|lines| lines.members().map(|line| units[line]).sum::<CellSet>());
        let pattern =
            Deduction { within, clears, ..Deduction::new(technique, base & board.places[digit], 1 << digit) };
        Some(pattern.removing(1 << digit, cover & !base, board))
    })
}
