//! One grid as SVG, with whatever rules can be drawn. Each cell is 10 units wide.

use std::fmt::{self, Write};

use backtrail_engine::bits::Values;
use backtrail_io::text::escape::markup;

use crate::variant::{Cage, VariantRules};
use crate::{GlobalRule, Grid, Symbols};

/// How far a cage's outline lies inside its cells.
const CAGE_INSET: f32 = 0.9;

struct Canvas<'a> {
    page: &'a mut dyn Write,
    size: usize,
}

/// Draws `grid`, which is the `puzzle` or its solution. The givens are bold.
pub(super) fn draw(page: &mut dyn Write, grid: &Grid, puzzle: &Grid, symbols: &Symbols) -> fmt::Result {
    let (size, no_rules) = (puzzle.shape.size(), VariantRules::default());
    let (end, font) = (10 * size, if size > 9 { 5.5 } else { 6.5 });
    write!(page, "<svg viewBox=\"-1 -1 {0} {0}\" font-size=\"{font}\">", end + 2)?;
    let (mut canvas, rules) = (Canvas { page, size }, puzzle.variant.as_deref().unwrap_or(&no_rules));
    if rules.rules.contains(&GlobalRule::Windoku) {
        canvas.windows(puzzle.shape.boxes().0)?;
    }
    rules.thermometers.iter().try_for_each(|cells| canvas.thermometer(cells))?;
    if puzzle.shape.has_diagonals() {
        write!(
            canvas.page,
            "<path d=\"M0 0L{end} {end}M0 {end}L{end} 0\" stroke=\"#bbb\" stroke-width=\"0.4\"/>"
        )?;
    }
    canvas.lines(0.2, (1, 1))?;
    canvas.lines(0.8, if puzzle.has_boxes() { puzzle.shape.boxes() } else { (size, size) })?;
    rules.regions.iter().try_for_each(|regions| canvas.regions(regions))?;
    rules.cages.iter().try_for_each(|cage| canvas.cage(cage))?;
    (0..grid.cells.len()).try_for_each(|cell| canvas.content(cell, grid, puzzle, symbols))?;
    write!(page, "</svg>")
}

impl Canvas<'_> {
    fn centre(&self, cell: usize) -> (f32, f32) {
        ((10 * (cell % self.size) + 5) as f32, (10 * (cell / self.size) + 5) as f32)
    }

    fn begin_black_path(&mut self, width: f32) -> fmt::Result {
        write!(self.page, "<path stroke=\"black\" stroke-linecap=\"square\" stroke-width=\"{width}\" d=\"")
    }

    fn lines(&mut self, width: f32, (row_step, column_step): (usize, usize)) -> fmt::Result {
        let end = 10 * self.size;
        self.begin_black_path(width)?;
        (0..=end).step_by(10 * row_step).try_for_each(|y| write!(self.page, "M0 {y}H{end}"))?;
        (0..=end).step_by(10 * column_step).try_for_each(|x| write!(self.page, "M{x} 0V{end}"))?;
        write!(self.page, "\"/>")
    }

    fn regions(&mut self, regions: &[u8]) -> fmt::Result {
        self.begin_black_path(0.8)?;
        for (cell, region) in regions.iter().enumerate() {
            let (x, y) = self.centre(cell);
            if cell % self.size > 0 && regions[cell - 1] != *region {
                write!(self.page, "M{} {}v10", x - 5.0, y - 5.0)?;
            }
            if cell >= self.size && regions[cell - self.size] != *region {
                write!(self.page, "M{} {}h10", x - 5.0, y - 5.0)?;
            }
        }
        write!(self.page, "\"/>")
    }

    fn windows(&mut self, side: usize) -> fmt::Result {
        let (starts, width) = ((1..self.size - side).step_by(side + 1), 10 * side);
        for (row, column) in starts.clone().flat_map(|row| starts.clone().map(move |column| (row, column))) {
            let (x, y) = (10 * column, 10 * row);
            write!(
                self.page,
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{width}\" fill=\"#e4e4e4\"/>"
            )?;
        }
        Ok(())
    }

    fn thermometer(&mut self, cells: &[usize]) -> fmt::Result {
        let (x, y) = self.centre(cells[0]);
        write!(self.page, "<circle cx=\"{x}\" cy=\"{y}\" r=\"3.8\" fill=\"#c4c4c4\"/><polyline points=\"")?;
        for &cell in cells {
            let (x, y) = self.centre(cell);
            write!(self.page, "{x},{y} ")?;
        }
        let look =
            "stroke=\"#c4c4c4\" stroke-width=\"2.6\" stroke-linecap=\"round\" stroke-linejoin=\"round\"";
        write!(self.page, "\" fill=\"none\" {look}/>")
    }

    /// A dashed outline, with the sum in its first cell.
    fn cage(&mut self, Cage { sum, cells }: &Cage) -> fmt::Result {
        let centres = Vec::from_iter(cells.iter().map(|&cell| self.centre(cell)));
        write!(self.page, "<path stroke=\"black\" stroke-width=\"0.2\" stroke-dasharray=\"0.7 0.5\" d=\"")?;
        for &(x, y) in &centres {
            let has = |across: f32, down: f32| centres.contains(&(x + 10.0 * across, y + 10.0 * down));
            for (across, down) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
                if has(across, down) {
                    continue;
                }
                // A side stops short at an outer corner, and reaches past the cell at an inner one.
                for (command, way) in [('M', 1.0), ('L', -1.0)] {
                    let (along_x, along_y) = (way * down, way * across);
                    let reach = match (has(along_x, along_y), has(along_x + across, along_y + down)) {
                        (false, _) => 5.0 - CAGE_INSET,
                        (true, false) => 5.0,
                        (true, true) => 5.0 + CAGE_INSET,
                    };
                    let out = 5.0 - CAGE_INSET;
                    let (x, y) = (x + out * across + reach * along_x, y + out * down + reach * along_y);
                    write!(self.page, "{command}{x:.1} {y:.1}")?;
                }
            }
        }
        let (x, y) = self.centre(cells.iter().copied().min().unwrap_or(0));
        write!(self.page, "\"/><text class=\"sum\" x=\"{:.1}\" y=\"{:.1}\">{sum}</text>", x - 2.9, y - 3.2)
    }

    /// The cell's digit, or else any pencil marks.
    fn content(&mut self, cell: usize, grid: &Grid, puzzle: &Grid, symbols: &Symbols) -> fmt::Result {
        let ((x, y), digit) = (self.centre(cell), grid.cells[cell]);
        if digit != 0 {
            let look = if puzzle.cells[cell] == digit { "font-weight=\"bold\"" } else { "fill=\"#444\"" };
            return write!(
                self.page,
                "<text x=\"{x}\" y=\"{y}\" {look}>{}</text>",
                markup(&symbols.name(digit))
            );
        }
        let (marks, across) = (puzzle.allowed(cell), self.size.isqrt());
        for mark in marks.members().filter(|_| marks.size() < self.size) {
            let offset = |place: usize, places: usize| 8.4 * ((place as f32 + 0.5) / places as f32 - 0.5);
            let (x, y) =
                (x + offset(mark % across, across), y + offset(mark / across, self.size.div_ceil(across)));
            let name = markup(&symbols.name(mark as u8 + 1));
            write!(self.page, "<text class=\"mark\" x=\"{x:.1}\" y=\"{y:.1}\">{name}</text>")?;
        }
        Ok(())
    }
}
