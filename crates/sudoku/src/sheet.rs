//! A page of puzzles to print.

use std::fmt::{self, Write};

use backtrail_io::text::escape::markup;

use super::{Grid, Symbols};

const STYLE: &str = "\
@page { margin: 12mm }
body { font: 10pt sans-serif; color: black; background: white; margin: 0 }
section { display: grid; gap: 5mm 10mm; width: 180mm; margin: 0 auto; grid-template-columns: repeat(var(--across), 1fr) }
section + section { break-before: page }
@media screen { section { margin: 12mm auto } }
h2 { grid-column: 1 / -1; font-size: 12pt; margin: 0 }
figure { margin: 0; break-inside: avoid }
figcaption { margin-bottom: 1.5mm }
svg { display: block; width: 100%; max-width: calc(205mm / var(--down)) }
text { text-anchor: middle; dominant-baseline: central }";

/// Puzzles that display as one HTML page, which prints with their solutions on pages of their own.
#[derive(Clone, Debug)]
pub struct Sheet {
    symbols: Symbols,
    /// Each puzzle, its solution and its caption.
    entries: Vec<(Grid, Grid, String)>,
}

impl Sheet {
    /// A sheet with no puzzles.
    pub fn new(symbols: Symbols) -> Self {
        Self { symbols, entries: Vec::new() }
    }

    /// Adds a puzzle. The `caption` follows its number. A variant's rules are not drawn.
    pub fn add(&mut self, puzzle: &Grid, solution: &Grid, caption: &str) {
        self.entries.push((puzzle.clone(), solution.clone(), caption.to_owned()));
    }

    /// Writes the puzzles, or their solutions, so many across and down on each page.
    fn pages(&self, page: &mut impl Write, are_solved: bool, (across, down): (usize, usize)) -> fmt::Result {
        for (first, entries) in (1..).step_by(across * down).zip(self.entries.chunks(across * down)) {
            let heading = if are_solved { "Solutions" } else { "Sudoku" };
            writeln!(page, "<section style=\"--across: {across}; --down: {down}\"><h2>{heading}</h2>")?;
            for (number, (puzzle, solution, caption)) in (first..).zip(entries) {
                let caption = if are_solved { String::new() } else { markup(caption) };
                write!(page, "<figure><figcaption><b>{number}</b> {caption}</figcaption>")?;
                self.draw(page, if are_solved { solution } else { puzzle }, puzzle)?;
                writeln!(page, "</figure>")?;
            }
            writeln!(page, "</section>")?;
        }
        Ok(())
    }

    /// Each cell is 10 units wide. The givens of the `puzzle` are bold.
    fn draw(&self, page: &mut impl Write, grid: &Grid, puzzle: &Grid) -> fmt::Result {
        let (size, (box_rows, box_columns)) = (grid.shape.size(), grid.shape.boxes());
        let (end, font) = (10 * size, if size > 9 { 5.5 } else { 6.5 });
        write!(page, "<svg viewBox=\"-1 -1 {0} {0}\" font-size=\"{font}\">", end + 2)?;
        if grid.shape.has_diagonals() {
            write!(
                page,
                "<path d=\"M0 0L{end} {end}M0 {end}L{end} 0\" stroke=\"#bbb\" stroke-width=\"0.4\"/>"
            )?;
        }
        for (width, row_step, column_step) in [(0.2, 1, 1), (0.8, box_rows, box_columns)] {
            write!(page, "<path stroke=\"black\" stroke-linecap=\"square\" stroke-width=\"{width}\" d=\"")?;
            (0..=end).step_by(10 * row_step).try_for_each(|y| write!(page, "M0 {y}H{end}"))?;
            (0..=end).step_by(10 * column_step).try_for_each(|x| write!(page, "M{x} 0V{end}"))?;
            write!(page, "\"/>")?;
        }
        for (cell, &digit) in grid.cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            let look =
                if puzzle.cells.get(cell) == Some(&digit) { "font-weight=\"bold\"" } else { "fill=\"#444\"" };
            let (x, y) = (10 * (cell % size) + 5, 10 * (cell / size) + 5);
            write!(page, "<text x=\"{x}\" y=\"{y}\" {look}>{}</text>", markup(&self.symbols.name(digit)))?;
        }
        write!(page, "</svg>")
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Sudoku</title>\n<style>\n{STYLE}\n</style>"
        )?;
        let is_large = self.entries.iter().any(|(puzzle, ..)| puzzle.shape.size() > 9);
        self.pages(page, false, if is_large { (1, 1) } else { (2, 3) })?;
        self.pages(page, true, if is_large { (2, 3) } else { (3, 4) })?;
        write!(page, "</html>")
    }
}
