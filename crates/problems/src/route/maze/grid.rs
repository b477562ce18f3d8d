//! A maze as its cells, and the ways between them.

/// The most cells, or pixels, in a maze.
pub(super) const MAX_CELLS: usize = 1 << 26;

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
    pub(super) start: usize,
    pub(super) goals: Vec<usize>,
    pub(super) look: Look,
}

impl Maze {
    /// A maze whose open `cells` are joined to the next one east or south, unless that is shut or there `is_wall` between.
    pub(super) fn new(
        width: usize,
        mut cells: Vec<u8>,
        is_wall: impl Fn(usize, usize) -> bool,
        (start, goals): (usize, Vec<usize>),
        look: Look,
    ) -> Self {
        for cell in 0..cells.len() {
            if cells[cell] & OPEN == 0 {
                continue;
            }
            let east = ((cell + 1) % width != 0).then_some((cell + 1, EAST, WEST));
            for (next, there, back) in east.into_iter().chain([(cell + width, SOUTH, NORTH)]) {
                if cells.get(next).is_some_and(|next| next & OPEN != 0) && !is_wall(cell, next) {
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
}
