//! A maze on a grid.

use super::network::{self, Network};
use super::{image, text};
use crate::bits::Values;
use crate::engine::{Count, Digest, Instance, Outcome, Request, Run, Search};
use crate::text::{Input, InputError};

/// The most cells, or pixels, in a maze.
pub const MAX_CELLS: usize = 1 << 26;

/// A cell's bits: the ways out of it, in the order in which they are tried, and whether it is not a wall.
const NORTH: u8 = 1;
const EAST: u8 = 2;
const SOUTH: u8 = 4;
const WEST: u8 = 8;
pub(super) const OPEN: u8 = 16;

/// The form that a maze came in, which its drawing keeps.
#[derive(Clone, Debug)]
pub(super) enum Look {
    Image,
    /// The lines, and the characters from one cell to the next across and down.
    Text {
        lines: Vec<Vec<char>>,
        pitch: (usize, usize),
    },
}

/// A maze with a start and one or more goals. A solution is the cells of a route, numbered row by row.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(super) width: usize,
    pub(super) cells: Vec<u8>,
    start: usize,
    goals: Vec<usize>,
    pub(super) look: Look,
}

impl Maze {
    /// Reads `#` text, micromouse text or a PNG image, whichever the input is.
    ///
    /// # Errors
    ///
    /// If it is none of them, lacks a start or a goal, or has more than [`MAX_CELLS`].
    pub fn read(mut input: Input) -> Result<Self, InputError> {
        if input.decompress()?.starts_with(b"\x89PNG") { image::read(input) } else { text::read(input) }
    }

    /// A maze whose open `cells` are joined to the next one east or south, unless that is shut or there `is_wall` between.
    pub(super) fn new(
        width: usize,
        mut cells: Vec<u8>,
        is_wall: impl Fn(usize, usize) -> bool,
        (start, goals): (usize, Vec<usize>),
        look: Look,
    ) -> Self {
        for cell in 0..cells.len() {
            let east = ((cell + 1) % width != 0).then_some((cell + 1, EAST, WEST));
            for (next, there, back) in east.into_iter().chain([(cell + width, SOUTH, NORTH)]) {
                if cells.get(next).is_some_and(|next| next & cells[cell] & OPEN != 0) && !is_wall(cell, next)
                {
                    cells[cell] |= there;
                    cells[next] |= back;
                }
            }
        }
        Self { width, cells, start, goals, look }
    }

    /// The number of columns of cells.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows of cells.
    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// A route with the fewest steps.
    pub fn shortest(&self, search: &Search) -> Outcome<Option<Vec<usize>>> {
        network::shortest(self, search)
    }

    /// Whether `route` leads from the start to a goal through no wall, and visits no cell twice.
    pub fn is_route(&self, route: &[usize]) -> bool {
        network::is_route(self, route)
    }

    /// A route as the letters `N`, `S`, `E` and `W`.
    pub fn steps(&self, route: &[usize]) -> String {
        let letter = |step: &[usize]| match (step[1] > step[0], step[0].abs_diff(step[1]) == self.width) {
            (false, true) => 'N',
            (true, true) => 'S',
            (true, false) => 'E',
            (false, false) => 'W',
        };
        route.windows(2).map(letter).collect()
    }

    /// A copy of the maze, in the format that it was read from, with one of its routes drawn in.
    pub fn draw(&self, route: &[usize]) -> Vec<u8> {
        self.picture(route).map_or_else(|| image::draw(self, route), String::into_bytes)
    }
}

impl Network for Maze {
    fn places(&self) -> usize {
        self.cells.len()
    }

    fn start(&self) -> usize {
        self.start
    }

    fn goals(&self) -> &[usize] {
        &self.goals
    }

    #[inline]
    fn successors(&self, cell: usize) -> impl Iterator<Item = usize> {
        let around = [cell.wrapping_sub(self.width), cell + 1, cell + self.width, cell.wrapping_sub(1)];
        (self.cells[cell] & !OPEN).members().map(move |way| around[way % 4])
    }

    #[inline]
    fn predecessors(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.successors(cell)
    }

    fn label(&self, from: usize, to: usize) -> String {
        self.steps(&[from, to])
    }

    fn picture(&self, route: &[usize]) -> Option<String> {
        let Look::Text { lines, pitch } = &self.look else { return None };
        Some(text::draw(lines, *pitch, route.iter().map(|cell| (cell % self.width, cell / self.width))))
    }
}

impl Instance for Maze {
    type Solution = Vec<usize>;

    fn serve(&self, run: &Run, request: Request<'_, Vec<usize>>) -> Outcome<Count> {
        network::serve(self, run, request)
    }

    fn identity(&self) -> (String, Digest) {
        ("routes through a maze".to_owned(), network::digest(self))
    }
}
