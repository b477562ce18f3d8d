//! Mazes as text: a character for each cell with `#` for a wall, or micromouse drawings with walls between cells.

use super::grid::{Look, MAX_CELLS, Maze, OPEN};
use crate::text::{Input, InputError, Scan};

const ROUTE: char = '*';
/// In a micromouse drawing, the characters from one cell to the next, across and down.
const MOUSE_PITCH: (usize, usize) = (4, 2);

fn is_wall(character: char) -> bool {
    matches!(character, '#' | '█')
}

fn is_mark(character: char) -> bool {
    "SGEsge".contains(character)
}

fn is_floor(character: char) -> bool {
    matches!(character, ' ' | '.' | '\u{a0}' | ROUTE)
}

fn is_posts(line: &[char]) -> bool {
    line.len() > 4
        && line.chunks(4).all(|part| {
            "oO+.".contains(part[0]) && (part[1..] == ['-'; 3] || part[1..].iter().all(|&gap| gap == ' '))
        })
}

/// The numbers of a line such as `5`, `5 7` or `5x7`.
fn sizes(text: &str) -> Option<Vec<usize>> {
    let words = text.split([' ', '\t', ',', ';', 'x', 'X', '×']).filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>().filter(|sizes| !sizes.is_empty())
}

/// Whether a size line describes the maze. It may give either side first, and may count rooms instead of
/// characters: a row of 2 rooms and their walls, `# # #`, is 5 wide.
fn has_size(maze: &Maze, sizes: &[usize]) -> bool {
    let (width, height) = (maze.width(), maze.height());
    let rooms = (width % 2 == 1 && height % 2 == 1).then_some((width / 2, height / 2));
    [(width, height)].into_iter().chain(rooms).any(|(width, height)| match *sizes {
        [side] => side == height || side == width,
        [first, second] => (first, second) == (width, height) || (first, second) == (height, width),
        _ => false,
    })
}

/// The lines of a maze, and their numbers in the file.
struct Drawing {
    name: String,
    numbers: Vec<u64>,
    lines: Vec<Vec<char>>,
}

pub(super) fn read(mut input: Input) -> Result<Maze, InputError> {
    let all = input.read_all()?;
    let mut drawing = Drawing { name: input.name().to_owned(), numbers: Vec::new(), lines: Vec::new() };
    let (mut widest, mut size_line, mut stated) = (0, None, Vec::new());
    for (number, text) in Scan::new(&all).texts() {
        if drawing.lines.is_empty()
            && stated.len() < 2
            && let Some(sizes) = sizes(&text).filter(|sizes| sizes.len() <= 2)
        {
            size_line = size_line.or(Some(number));
            stated.extend(sizes);
            continue;
        }
        let line: Vec<char> = text.chars().collect();
        let is_title = drawing.lines.is_empty()
            && line.iter().filter(|&&letter| letter.is_alphabetic() && !is_mark(letter)).count() > 1
            && !is_posts(text.trim_end().chars().collect::<Vec<_>>().as_slice());
        let is_blank = line.is_empty() || drawing.lines.is_empty() && text.trim().is_empty();
        if !is_title && !is_blank {
            widest = widest.max(line.len());
            drawing.numbers.push(number);
            drawing.lines.push(line);
        }
        if widest * drawing.lines.len() > MAX_CELLS {
            return Err(InputError::new(
                input.name(),
                number,
                format!("the maze is too large: the limit is {MAX_CELLS} cells"),
            ));
        }
    }
    // Spaces at the end of a line are padding, unless they are all the floor that a maze has.
    let has_dots = drawing.lines.iter().flatten().any(|&character| character == '.');
    let is_mouse = drawing.lines.first().is_some_and(|first| first.contains(&'-'));
    for line in &mut drawing.lines {
        let is_walled = line.iter().rfind(|&&character| character != ' ').is_some_and(|&last| is_wall(last));
        while (has_dots || is_mouse || is_walled) && line.pop_if(|last| last.is_whitespace()).is_some() {}
    }
    while drawing.lines.pop_if(|last| last.iter().all(|character| character.is_whitespace())).is_some() {}
    let maze = if is_mouse { drawing.into_micromouse() } else { drawing.into_blocks(has_dots) }?;
    if size_line.is_some() && !has_size(&maze, &stated) {
        let cause =
            format!("this is not the size of the maze, which is {} by {}", maze.width(), maze.height());
        return Err(InputError::new(
            input.name(),
            size_line,
            format!("{cause}; check that the file is whole, or remove this line"),
        ));
    }
    Ok(maze)
}

impl Drawing {
    fn error(&self, row: impl Into<Option<usize>>, message: String) -> InputError {
        InputError::new(&self.name, row.into().map(|row| self.numbers[row]), message)
    }

    /// The start and the goals, among cells that each have a row of the drawing and a character.
    fn ends(&self, cells: impl Iterator<Item = (usize, char)>) -> Result<(usize, Vec<usize>), InputError> {
        let (mut start, mut goals) = (None, Vec::new());
        for (cell, (row, character)) in cells.enumerate() {
            match character.to_ascii_uppercase() {
                'S' if start.replace(cell).is_some() => {
                    return Err(self.error(row, "this is a second start; keep one `S`".to_owned()));
                }
                'G' | 'E' => goals.push(cell),
                _ => {}
            }
        }
        match start {
            Some(start) if !goals.is_empty() => Ok((start, goals)),
            Some(_) => Err(self.error(None, "the maze has no goal; mark one with `G` or `E`".to_owned())),
            None => Err(self.error(None, "the maze has no start; mark one with `S`".to_owned())),
        }
    }

    fn into_blocks(mut self, has_dots: bool) -> Result<Maze, InputError> {
        let width = self.lines.iter().map(Vec::len).max().unwrap_or(0);
        for (row, line) in self.lines.iter().enumerate() {
            if let Some(column) = line
                .iter()
                .position(|&character| !is_wall(character) && !is_floor(character) && !is_mark(character))
            {
                let found = line[column].escape_debug();
                return Err(self.error(row, format!("column {} holds `{found}`; use `#` for a wall, a space or `.` for floor, `S` and `G`", column + 1)));
            } else if has_dots && line.len() < width {
                return Err(self.error(
                    row,
                    format!("the row has {} cells, but the widest has {width}; make them equal", line.len()),
                ));
            }
        }
        self.lines.iter_mut().for_each(|line| line.resize(width, ' '));
        let characters = || {
            self.lines
                .iter()
                .enumerate()
                .flat_map(|(row, line)| line.iter().map(move |&character| (row, character)))
        };
        let cells = characters().map(|(_, character)| if is_wall(character) { 0 } else { OPEN }).collect();
        let ends = self.ends(characters())?;
        Ok(Maze::new(width, cells, |_, _| false, ends, Look::Text { lines: self.lines, pitch: (1, 1) }))
    }

    fn into_micromouse(mut self) -> Result<Maze, InputError> {
        let (across, down) = MOUSE_PITCH;
        let length = self.lines[0].len();
        for (row, line) in self.lines.iter().enumerate() {
            let is_cell = |part: &[char]| {
                "| ".contains(part[0]) && part[1..].iter().all(|&inside| is_floor(inside) || is_mark(inside))
            };
            let fits = if row % down == 0 {
                line.len() == length && is_posts(line)
            } else {
                line.len() <= length && line.chunks(across).all(is_cell)
            };
            if !fits || length % across != 1 || row + 1 == self.lines.len() && row % down != 0 {
                return Err(self.error(row, "rows of a micromouse maze alternate like `o---o   o` and `| S     |`, from wall to wall; correct this one".to_owned()));
            }
        }
        self.lines.iter_mut().for_each(|line| line.resize(length, ' '));
        let (width, height) = (length / across, self.lines.len() / down);
        // The row and column of the middle of a cell.
        let middle = |cell: usize| (cell / width * down + 1, cell % width * across + 2);
        let mark = |(row, column): (usize, usize)| {
            (
                row,
                self.lines[row][column - 1..=column + 1]
                    .iter()
                    .copied()
                    .find(|&inside| is_mark(inside))
                    .unwrap_or(' '),
            )
        };
        let ends = self.ends((0..width * height).map(middle).map(mark))?;
        let is_wall = |a: usize, b: usize| {
            self.lines[(middle(a).0 + middle(b).0) / 2][(middle(a).1 + middle(b).1) / 2] != ' '
        };
        Ok(Maze::new(
            width,
            vec![OPEN; width * height],
            is_wall,
            ends,
            Look::Text { lines: self.lines.clone(), pitch: MOUSE_PITCH },
        ))
    }
}

/// The text with a star in each cell of the route, given as columns and rows.
pub(super) fn draw(
    lines: &[Vec<char>],
    (across, down): (usize, usize),
    route: impl Iterator<Item = (usize, usize)>,
) -> String {
    let mut lines = lines.to_vec();
    for (column, row) in route {
        let character = &mut lines[row * down + down / 2][column * across + across / 2];
        if !is_mark(*character) {
            *character = ROUTE;
        }
    }
    lines.iter().flat_map(|line| line.iter().chain(&['\n'])).collect()
}
