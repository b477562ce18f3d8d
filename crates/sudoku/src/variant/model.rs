//! A variant puzzle as a constraint model.

use std::ops::Range;

use backtrail_engine::AnyInstance;
use backtrail_engine::bits::Values;
use backtrail_model::{Expr, Model, Pick, Split, Var};

use super::{Cage, GlobalRule, VariantRules};
use crate::Grid;
use crate::geometry::Geometry;

/// A cage of up to this many cells, in a grid of up to 9x9, is a table of all the ways to fill it.
const TABLE_CELLS: usize = 4;

/// The puzzle as something to search, for any solution but an `excluded` one.
pub(crate) fn compile(puzzle: &Grid, variant: &VariantRules, excluded: Option<&Grid>) -> AnyInstance<Grid> {
    let (size, mut model) = (puzzle.shape.size(), Model::new());
    let mut cells = Vec::new();
    for cell in 0..puzzle.cells.len() {
        let var = match (puzzle.cells[cell], &puzzle.marks) {
            (0, None) => model.int(1..=size as i64),
            (given, None) => model.int(given.into()..=given.into()),
            _ => model.int_among(puzzle.allowed(cell).members().map(|digit| digit as i64 + 1)),
        };
        model.name(var, puzzle.shape.cell_name(cell));
        cells.push(var);
    }
    let vars = |group: &[usize]| group.iter().map(|&cell| cells[cell]).collect::<Vec<Var>>();
    let units = units(puzzle, variant);
    units.iter().for_each(|unit| model.all_different_lightly(vars(unit)));
    for (one, other) in moves(variant, size) {
        model.require(cells[one].ne(cells[other]));
    }
    for step in variant.thermometers.iter().flat_map(|cells| cells.windows(2)) {
        model.require(cells[step[0]].lt(cells[step[1]]));
    }
    for cage in &variant.cages {
        add_cage(&mut model, &vars(&cage.cells), cage.sum, size);
    }
    for (group, sum) in leftovers(&variant.cages, &units, size) {
        let is_in_a_unit = units.iter().any(|unit| group.iter().all(|cell| unit.contains(cell)));
        match usize::try_from(sum) {
            Ok(sum) if is_in_a_unit => add_cage(&mut model, &vars(&group), sum, size),
            _ => model.require(vars(&group).iter().sum::<Expr>().eq(sum)),
        }
    }
    if let Some(excluded) = excluded {
        model.any_of(cells.iter().zip(&excluded.cells).map(|(cell, &digit)| cell.ne(i64::from(digit))));
    }
    model.branch(&cells, Pick::MostConflicts, Split::Least);
    let blank = Grid { marks: None, ..puzzle.clone() };
    AnyInstance::mapping(model.compile().expect("its numbers are small"), move |solution| Grid {
        cells: cells.iter().map(|&cell| solution[cell] as u8).collect(),
        ..blank.clone()
    })
}

/// The groups of cells that hold each digit once: rows, columns, boxes or regions, and then any others.
fn units(puzzle: &Grid, variant: &VariantRules) -> Vec<Vec<usize>> {
    let (size, side) = (puzzle.shape.size(), puzzle.shape.boxes().0);
    let mut units: Vec<Vec<usize>> = Geometry::of(puzzle.shape)
        .units
        .iter()
        .map(|unit| unit.iter().map(|&cell| cell.into()).collect())
        .collect();
    if let Some(regions) = &variant.regions {
        units[2 * size..3 * size].fill(Vec::new());
        regions
            .iter()
            .enumerate()
            .for_each(|(cell, &region)| units[2 * size + usize::from(region)].push(cell));
    }
    if variant.rules.contains(&GlobalRule::Windoku) {
        let starts = || (1..size).step_by(side + 1);
        let window =
            |(top, left)| (0..size).map(|place| (top + place / side) * size + left + place % side).collect();
        units.extend(starts().flat_map(|top| starts().map(move |left| (top, left))).map(window));
    }
    units
}

/// The pairs of cells that a chess piece keeps apart.
fn moves(variant: &VariantRules, size: usize) -> Vec<(usize, usize)> {
    let steps = variant.rules.iter().flat_map(|rule| match rule {
        GlobalRule::AntiKnight => &[(1, -2), (1, 2), (2, -1), (2, 1)][..],
        GlobalRule::AntiKing => &[(1, -1), (1, 1)],
        GlobalRule::Windoku => &[],
    });
    let from = |&(down, across): &(usize, isize)| {
        (0..size * (size - down)).filter_map(move |cell| {
            let column = (cell % size).checked_add_signed(across).filter(|&column| column < size)?;
            Some((cell, (cell / size + down) * size + column))
        })
    };
    steps.flat_map(from).collect()
}

fn add_cage(model: &mut Model, cells: &[Var], sum: usize, size: usize) {
    if size <= 9 && cells.len() <= TABLE_CELLS {
        let mut rows = Vec::new();
        fill_cage(&mut Vec::new(), cells.len(), sum as i64, size as i64, &mut rows);
        return model.table(cells, rows);
    }
    model.all_different(cells);
    model.require(cells.iter().sum::<Expr>().eq(sum as i64));
    if size <= 9 {
        let is_fitting = |digits: &u32| {
            digits.size() == cells.len() && digits.members().map(|digit| digit + 1).sum::<usize>() == sum
        };
        let usable = (0..1 << size).filter(is_fitting).fold(0, |all, digits| all | digits);
        for digit in (!usable & ((1 << size) - 1)).members() {
            cells.iter().for_each(|cell| model.require(cell.ne(digit as i64 + 1)));
        }
    }
}

/// Adds each way to go on from `start` with so many more different digits, which add up to `rest`.
fn fill_cage(start: &mut Vec<i64>, more: usize, rest: i64, size: i64, rows: &mut Vec<Vec<i64>>) {
    if more == 0 {
        rows.extend((rest == 0).then(|| start.clone()));
        return;
    }
    for digit in (rest - (more as i64 - 1) * size).max(1)..=rest.min(size) {
        if !start.contains(&digit) {
            start.push(digit);
            fill_cage(start, more - 1, rest - digit, size, rows);
            start.pop();
        }
    }
}

/// Sums that follow from the cages: those of the few cells of some whole units that the cages inside them leave over.
fn leftovers(cages: &[Cage], units: &[Vec<usize>], size: usize) -> Vec<(Vec<usize>, i64)> {
    let runs_of_lines = [0, size].into_iter().flat_map(|first| {
        (first..first + size).flat_map(move |start| (start + 1..=first + size).map(move |end| start..end))
    });
    let leftover = |run: Range<usize>| {
        let mut is_left = vec![false; size * size];
        units[run.clone()].iter().flatten().for_each(|&cell| is_left[cell] = true);
        let mut sum = (run.len() * size * (size + 1) / 2) as i64;
        for cage in cages {
            if cage.cells.iter().all(|&cell| is_left[cell]) {
                cage.cells.iter().for_each(|&cell| is_left[cell] = false);
                sum -= cage.sum as i64;
            }
        }
        let cells: Vec<usize> = (0..size * size).filter(|&cell| is_left[cell]).collect();
        (cells.len() < size).then_some((cells, sum))
    };
    let runs = runs_of_lines.chain((2 * size..units.len()).map(|unit| unit..unit + 1));
    runs.filter(|_| !cages.is_empty()).filter_map(leftover).collect()
}
