//! One fixed member of a grid's class, for any size.
//!
//! The least image is out of reach on large grids, where millions of first rows tie. So each line and each digit gets a
//! *colour* instead: a hash of what it meets, which does not depend on how the grid is arranged. The lines are put in the
//! order of their colours. Where two have the same, each in turn is *singled out* by a colour of its own, which then
//! spreads to the rest, and the least of the images wins.

use std::collections::HashMap;

use backtrail_engine::bits::Values;
use backtrail_engine::{Run, Stop};
use smallvec::SmallVec;

use crate::{Grid, Shape};

const MAX_SIZE: usize = 25;
/// How often colours spread before ties are looked for. Any number is exact, but another would change the forms.
const SPREADS: usize = 3;

/// A row or a column: 0 or 1 for which, and its number.
type Line = (usize, usize);
/// For each row, or each column, its number in an image.
type Places = [usize; MAX_SIZE];

#[derive(Clone, Copy, Default)]
struct Colours {
    lines: [[u64; MAX_SIZE]; 2],
    digits: [u64; MAX_SIZE + 1],
}

/// Stored canonical forms hang on this, so it must never change.
fn mix(one: u64, other: u64) -> u64 {
    let product = u128::from(one ^ 0x9e37_79b9_7f4a_7c15) * u128::from(other ^ 0xbf58_476d_1ce4_e5b9);
    product as u64 ^ (product >> 64) as u64
}

struct Refiner<'a> {
    grid: &'a Grid,
    /// Each clue's row, column and digit.
    clues: SmallVec<[[u8; 3]; 81]>,
    /// The rows and the columns that have a clue, as bits. The others are alike, and need not be told apart.
    filled: [u32; 2],
    /// The lines that have been singled out.
    path: Vec<Line>,
    least: Option<Grid>,
    /// Each image so far, with the lines in it that were singled out; and the path that led to it.
    seen: HashMap<(Grid, Vec<Line>), Vec<Line>>,
    run: &'a Run,
}

/// The member of its class that all the grids of that class give. Its digits are named in the order in which they appear.
pub(crate) fn representative(grid: &Grid, run: &Run) -> Result<Grid, Stop> {
    let (mut clues, mut filled) = (SmallVec::new(), [0; 2]);
    for (row, digits) in (0..).zip(grid.cells.chunks(grid.shape.size())) {
        for (column, &digit) in (0..).zip(digits).filter(|&(_, &digit)| digit != 0) {
            clues.push([row, column, digit]);
            filled = [filled[0] | 1 << row, filled[1] | 1 << column];
        }
    }
    let mut refiner =
        Refiner { grid, clues, filled, path: Vec::new(), least: None, seen: HashMap::new(), run };
    refiner.descend(Colours::default())?;
    Ok(refiner.least.expect("every descent ends in an image"))
}

/// The number of rows in a band, and of columns in a stack.
fn widths(shape: Shape) -> [usize; 2] {
    shape.boxes().into()
}

impl Refiner<'_> {
    /// Offers every image that these colours lead to. It returns the length of path at which the search goes on.
    fn descend(&mut self, mut colours: Colours) -> Result<usize, Stop> {
        for _ in 0..SPREADS {
            colours = self.spread(&colours);
        }
        let depth = self.path.len();
        let tied = self.tied_lines(&colours);
        if tied.is_empty() {
            return Ok(self.offer(&colours));
        }
        self.run.check()?;
        for line @ (side, number) in tied {
            let mut colours = colours;
            colours.lines[side][number] = mix(colours.lines[side][number], 1);
            self.path.push(line);
            let goes_on_at = self.descend(colours)?;
            self.path.pop();
            if goes_on_at < depth {
                return Ok(goes_on_at);
            }
        }
        Ok(depth)
    }

    /// Rows and columns are treated alike, so that a transposed grid gets the same colours.
    fn spread(&self, old: &Colours) -> Colours {
        let (mut new, size) = (*old, self.grid.shape.size());
        for &clue in &self.clues {
            let [row, column, digit] = clue.map(usize::from);
            let (of_row, of_column, of_digit) = (old.lines[0][row], old.lines[1][column], old.digits[digit]);
            new.lines[0][row] = new.lines[0][row].wrapping_add(mix(of_column, of_digit));
            new.lines[1][column] = new.lines[1][column].wrapping_add(mix(of_row, of_digit));
            new.digits[digit] =
                new.digits[digit].wrapping_add(mix(of_row.min(of_column), of_row.max(of_column)));
        }
        for (lines, width) in new.lines.iter_mut().zip(widths(self.grid.shape)) {
            for band in lines[..size].chunks_mut(width) {
                let of_band = band.iter().fold(0, |sum: u64, &line| sum.wrapping_add(mix(line, 2)));
                band.iter_mut().for_each(|line| *line = mix(*line, of_band));
            }
        }
        new
    }

    /// The lines of one colour that two rows, or two columns, share: the one that the fewest do. Rows and columns take
    /// turns, since a full grid gives nothing away until one of each has been singled out.
    fn tied_lines(&self, colours: &Colours) -> Vec<Line> {
        let size = self.grid.shape.size();
        let (mut least, mut tied) = ((usize::MAX, 0, 0), Vec::new());
        for (side, lines) in colours.lines.iter().enumerate() {
            let singled = self.path.iter().filter(|line| line.0 == side).count();
            for number in self.filled[side].members() {
                let alike = lines[..size].iter().filter(|&&own| own == lines[number]).count();
                let key = (singled, alike, lines[number]);
                if alike > 1 && key < least {
                    (least, tied) = (key, Vec::new());
                }
                if key == least {
                    tied.push((side, number));
                }
            }
        }
        tied
    }

    /// Keeps the image if it is the least. If it is an earlier one over again, with the singled lines in the same places,
    /// then the grid has a symmetry, and all that lies beyond the fork of the two paths has been seen.
    fn offer(&mut self, colours: &Colours) -> usize {
        let (shape, widths) = (self.grid.shape, widths(self.grid.shape));
        let places = [0, 1].map(|side| places_by_colour(&colours.lines[side][..shape.size()], widths[side]));
        // With square boxes, the side that has the greatest colour gives the rows. If both have it, each is tried.
        let greatest = colours.lines.map(|lines| lines.into_iter().max());
        let may_give_rows = |side: usize| {
            if widths[0] == widths[1] { greatest[side] >= greatest[1 - side] } else { side == 0 }
        };
        for is_transposed in
            [false, true].into_iter().filter(|&is_transposed| may_give_rows(is_transposed.into()))
        {
            let image = self.image(&places, is_transposed);
            if !self.path.is_empty() {
                let moved =
                    |&(side, number): &Line| (side ^ usize::from(is_transposed), places[side][number]);
                let key = (image.clone(), self.path.iter().map(moved).collect());
                if let Some(earlier) = self.seen.insert(key, self.path.clone()) {
                    return earlier.iter().zip(&self.path).take_while(|(one, other)| one == other).count();
                }
            }
            if self.least.as_ref().is_none_or(|least| image.cells < least.cells) {
                self.least = Some(image);
            }
        }
        self.path.len()
    }

    fn image(&self, places: &[Places; 2], is_transposed: bool) -> Grid {
        let (size, mut image) = (self.grid.shape.size(), Grid::empty(self.grid.shape));
        let (down, across) = if is_transposed { (1, size) } else { (size, 1) };
        let cell = |row: u8, column: u8| {
            down * places[0][usize::from(row)] + across * places[1][usize::from(column)]
        };
        let mut first_cells = [u16::MAX; MAX_SIZE + 1];
        for &[row, column, digit] in &self.clues {
            let first = &mut first_cells[usize::from(digit)];
            *first = (cell(row, column) as u16).min(*first);
        }
        let cells = &mut image.cells[..];
        for &[row, column, digit] in &self.clues {
            let own = first_cells[usize::from(digit)];
            cells[cell(row, column)] =
                first_cells.iter().map(|&first| u16::from(first <= own)).sum::<u16>() as u8;
        }
        image
    }
}

/// Where each line goes: within its band by its colour, and the bands by their least colours.
fn places_by_colour(colours: &[u64], width: usize) -> Places {
    // Counting those that come before is quicker than a sort of so few.
    let rank = |all: &[u64], own: usize| {
        let (before, after) = all.split_at(own);
        before.iter().filter(|&&colour| colour <= all[own]).count()
            + after.iter().filter(|&&colour| colour < all[own]).count()
    };
    let (mut least, mut places) = ([u64::MAX; MAX_SIZE], [0; MAX_SIZE]);
    let bands = colours.chunks(width);
    least
        .iter_mut()
        .zip(bands.clone())
        .for_each(|(least, band)| *least = band.iter().copied().fold(u64::MAX, u64::min));
    for (number, band) in bands.clone().enumerate() {
        let start = width * rank(&least[..bands.len()], number);
        (0..width).for_each(|line| places[width * number + line] = start + rank(band, line));
    }
    places
}
