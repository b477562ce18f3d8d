//! A page of puzzles to print.

mod drawing;

use std::fmt::{self, Write};

use backtrail_io::text::escape::markup;

use super::{GlobalRule, Grid, Symbols};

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
text { text-anchor: middle; dominant-baseline: central }
.sum, .mark { font-size: 2.6px }
.sum { stroke: white; stroke-width: 1px; paint-order: stroke }";

/// Puzzles that display as one HTML page, which prints with their solutions on pages of their own.
#[derive(Clone, Debug)]
pub struct Sheet {
    symbols: Symbols,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    puzzle: Grid,
    solution: Grid,
    symbols: Symbols,
    caption: String,
}

/// A reader must be told of each rule that a puzzle has beyond the usual ones.
fn rule_names(puzzle: &Grid) -> Vec<&'static str> {
    let mut names = Vec::from_iter(puzzle.shape.has_diagonals().then_some("diagonals"));
    if let Some(variant) = &puzzle.variant {
        names.extend(variant.regions.is_some().then_some("jigsaw"));
        names.extend((!variant.cages.is_empty()).then_some("killer"));
        names.extend((!variant.thermometers.is_empty()).then_some("thermometers"));
        names.extend(variant.rules.iter().copied().map(GlobalRule::name));
    }
    names
}

impl Sheet {
    /// A sheet with no puzzles.
    pub fn new(symbols: Symbols) -> Self {
        Self { symbols, entries: Vec::new() }
    }

    /// Sets how the digits of the puzzles that are added from now on are spelled.
    pub fn spell_with(&mut self, symbols: Symbols) {
        self.symbols = symbols;
    }

    /// Adds a puzzle. The `caption` follows its number, as in "No. 12, hard", and then come the names of any special rules.
    pub fn add(&mut self, puzzle: &Grid, solution: &Grid, caption: &str) {
        let parts = [caption].into_iter().chain(rule_names(puzzle)).filter(|part| !part.is_empty());
        let caption = parts.map(|part| format!(", {}", markup(part))).collect();
        self.entries.push(Entry {
            puzzle: puzzle.clone(),
            solution: solution.clone(),
            symbols: self.symbols,
            caption,
        });
    }

    /// Writes the puzzles, or their solutions, so many across and down on each page.
    fn pages(&self, page: &mut impl Write, are_solved: bool, (across, down): (usize, usize)) -> fmt::Result {
        for (first, entries) in (1..).step_by(across * down).zip(self.entries.chunks(across * down)) {
            let heading = if are_solved { "Solutions" } else { "Sudoku" };
            writeln!(page, "<section style=\"--across: {across}; --down: {down}\"><h2>{heading}</h2>")?;
            for (number, Entry { puzzle, solution, symbols, caption }) in (first..).zip(entries) {
                let (grid, caption) = if are_solved { (solution, "") } else { (puzzle, &caption[..]) };
                write!(page, "<figure><figcaption><b>No. {number}</b>{caption}</figcaption>")?;
                drawing::draw(page, grid, puzzle, symbols)?;
                writeln!(page, "</figure>")?;
            }
            writeln!(page, "</section>")?;
        }
        Ok(())
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            page,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Sudoku</title>\n<style>\n{STYLE}\n</style>"
        )?;
        let (puzzles, solutions) = match self.entries.iter().map(|entry| entry.puzzle.shape.size()).max() {
            Some(17..) => ((1, 1), (1, 2)),
            Some(10..) => ((1, 1), (2, 3)),
            _ => ((2, 3), (3, 4)),
        };
        self.pages(page, false, puzzles)?;
        self.pages(page, true, solutions)?;
        write!(page, "</html>")
    }
}
