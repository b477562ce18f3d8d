//! The same Sudokus in each layout.

use crate::inputs::scratch;
use crate::timing;

pub const PUZZLES: usize = 500_000;
const DISTINCT: usize = 20_000;

/// A layout's name, its header, and a record from its number, puzzle and solution.
type Layout = (&'static str, &'static str, fn(usize, &str, &str) -> String);

const LAYOUTS: [Layout; 13] = [
    ("bare lines", "", |_, puzzle, _| format!("{puzzle}\n")),
    ("`hash puzzle rating` lines", "", |number, puzzle, _| format!("{:012x} {puzzle}  1.2\n", number * 7919)),
    ("CSV", "quizzes,solutions\n", |_, puzzle, solution| {
        format!("{},{solution}\n", puzzle.replace('.', "0"))
    }),
    ("boxed grids", "", |_, puzzle, _| boxed(puzzle)),
    ("titled grids", "", |number, puzzle, _| format!("Grid {number}\n{}\n", rows(puzzle).join("\n"))),
    ("grids with nothing between", "", |_, puzzle, _| rows(puzzle).join("\n") + "\n"),
    ("JSON Lines", "", |number, puzzle, solution| {
        format!("{{\"id\": {number}, \"puzzle\": \"{puzzle}\", \"solution\": \"{solution}\"}}\n")
    }),
    ("JSON Lines of nested lists", "", |_, puzzle, _| {
        let numbers = |row: &&str| row.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect::<Vec<_>>();
        format!("{{\"puzzle\": {:?}}}\n", rows(puzzle).iter().map(numbers).collect::<Vec<_>>())
    }),
    ("`name puzzle` lines", "", |number, puzzle, _| format!("Monday no. {number}\t{puzzle}\n")),
    ("quoted CSV with other columns", "\"id\",\"puzzle\",\"source\",\"rating\"\n", |number, puzzle, _| {
        format!("{number},\"{puzzle}\",\"puzzles2_17_clue\",1.5\n")
    }),
    ("lines of spaced cells", "", |_, puzzle, _| spaced(puzzle, " ") + "\n"),
    ("spreadsheet grids", "", |_, puzzle, _| {
        rows(puzzle).iter().map(|row| spaced(row, ",").replace('.', "") + "\n").collect::<String>() + "\n"
    }),
    ("JSON objects of two lines", "", |number, puzzle, _| {
        format!("{{\"id\": {number},\n \"puzzle\": \"{puzzle}\"}}\n")
    }),
];

fn spaced(cells: &str, between: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(between)
}

fn rows(puzzle: &str) -> Vec<&str> {
    (0..9).map(|row| &puzzle[9 * row..][..9]).collect()
}

fn boxed(puzzle: &str) -> String {
    const RULE: &str = "+-------+-------+-------+\n";
    let row = |row: &&str| {
        let boxes = [0, 3, 6].map(|start| spaced(&row[start..start + 3], " "));
        format!("| {} |\n", boxes.join(" | "))
    };
    let band = |band: &[&str]| band.iter().map(row).collect::<String>() + RULE;
    format!("{RULE}{}\n", rows(puzzle).chunks(3).map(band).collect::<String>())
}

/// Each layout's name, and a file with the same minimal puzzles in it. Bare lines come first.
pub fn files() -> Vec<(&'static str, String)> {
    let table = timing::run_ours(&format!("sudoku generate {DISTINCT} --format csv")).output;
    let write = |(index, (name, header, record)): (usize, &Layout)| {
        let pairs = table.lines().skip(1).enumerate();
        let records: String = pairs.map(|(number, row)| record(number, &row[..81], &row[82..163])).collect();
        (
            *name,
            scratch(&format!("layout{index}"), &(header.to_string() + &records.repeat(PUZZLES / DISTINCT))),
        )
    };
    LAYOUTS.iter().enumerate().map(write).collect()
}
