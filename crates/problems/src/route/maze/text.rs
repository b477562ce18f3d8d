//! Mazes as text: a character for each cell with `#` for a wall, or micromouse drawings with walls between cells.

use backtrail_io::text::table::cells::{are_sides, sizes};
use backtrail_io::text::{Fault, Scan, check_decoded, fault};

use super::grid::{Look, MAX_CELLS, Maze, OPEN};

const ROUTE: char = '*';
/// In a micromouse drawing, the characters from one cell to the next, across and down.
const MOUSE_PITCH: (usize, usize) = (4, 2);
/// The letters for the start and for a goal, in the order in which they are tried. Only the first may have several
/// goals, since many `T`s or `B`s are more likely traps or boxes.
const MARKS: [(char, &str); 5] = [('S', "GE"), ('A', "B"), ('S', "F"), ('S', "T"), ('B', "E")];

fn is_wall(character: char) -> bool {
    matches!(character, '#' | '█')
}

fn is_mark(character: char) -> bool {
    let letter = character.to_ascii_uppercase();
    letter.is_ascii_uppercase()
        && MARKS.iter().any(|&(start, goals)| letter == start || goals.contains(letter))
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

/// Whether a line above the maze has a word, and is not drawn like the row right `below` it.
fn is_title(text: &str, below: &str) -> bool {
    let are_marks = |a: char, b: char| is_mark(a) && is_mark(b) && a.is_uppercase() == b.is_uppercase();
    let is_word = |(a, b): (char, char)| a.is_alphabetic() && b.is_alphabetic() && a != b && !are_marks(a, b);
    let is_drawn = text.contains(|own| is_wall(own) || own == '.')
        && text.trim_end().chars().count() == below.trim_end().chars().count();
    text.chars().zip(text.chars().skip(1)).any(is_word) && !is_drawn
}

/// Whether a size line describes the maze. It may give either side first, and may count rooms instead of
/// characters: a row of 2 rooms and their walls, `# # #`, is 5 wide.
fn has_size(maze: &Maze, sizes: &[usize]) -> bool {
    let (width, height) = (maze.width(), maze.height());
    let rooms = (width % 2 == 1 && height % 2 == 1).then_some((width / 2, height / 2));
    [(width, height)].into_iter().chain(rooms).any(|sides| are_sides(sizes, sides))
}

/// A line's number, and its characters.
type Strip = (u64, Vec<char>);

pub(super) fn read(scan: Scan<'_>) -> Result<Maze, Fault> {
    let (mut rows, mut widest, mut size_line, mut stated) = (Vec::<Strip>::new(), 0, None, Vec::new());
    let (mut lines, mut is_above) = (scan.texts().peekable(), true);
    while let Some((line, text)) = lines.next() {
        if is_above && let Some(sizes) = sizes(&text).filter(|_| stated.len() < 2) {
            size_line = size_line.or(Some(line));
            stated.extend(sizes);
        } else if is_above && is_title(&text, lines.peek().map_or("", |(_, below)| below)) {
            rows.clear();
        } else if !text.is_empty() {
            check_decoded(line, &text)?;
            widest = widest.max(text.chars().count());
            if widest * (rows.len() + 1) > MAX_CELLS {
                refuse!(line, "the maze is too large: the limit is {MAX_CELLS} cells");
            }
            is_above &= text.trim().is_empty();
            rows.push((line, text.chars().collect()));
        }
    }
    let is_mouse = rows.iter().find(|(_, row)| !is_blank(row)).is_some_and(|(_, first)| first.contains(&'-'));
    let maze = if is_mouse { micromouse(without_padding(rows)) } else { blocks(rows) }?;
    if size_line.is_some() && !has_size(&maze, &stated) {
        let cause =
            format!("this is not the size of the maze, which is {} by {}", maze.width(), maze.height());
        return Err(fault(size_line, cause + "; check that the file is whole, or remove this line"));
    }
    Ok(maze)
}

fn is_blank(row: &[char]) -> bool {
    row.iter().all(|character| character.is_whitespace())
}

/// For drawings in which white space around the maze is no floor.
fn without_padding(mut rows: Vec<Strip>) -> Vec<Strip> {
    rows.retain(|(_, row)| !is_blank(row));
    let indent = rows.iter().filter_map(|(_, row)| row.iter().position(|own| !own.is_whitespace())).min();
    for (_, row) in &mut rows {
        row.drain(..indent.unwrap_or(0));
        while row.pop_if(|last| last.is_whitespace()).is_some() {}
    }
    rows
}

/// Whether a separator stands between all cells, as in `# S . #` or a CSV file.
fn is_spaced_out(rows: &[Strip]) -> bool {
    let is_spaced = |(_, row): &Strip| row.iter().skip(1).step_by(2).all(|&gap| " \t,;".contains(gap));
    rows.len() > 1 && rows.iter().any(|(_, row)| row.len() > 3) && rows.iter().all(is_spaced)
}

/// Where spaces are the floor, an editor may have trimmed them, so a short row is filled up with floor.
fn with_trimmed_floor(mut rows: Vec<Strip>) -> Result<Vec<Strip>, Fault> {
    const REMEDY: &str = "write `.` for floor, with one character for each cell";
    let length = |row: &[char]| match row.iter().rposition(|own| !own.is_whitespace()) {
        Some(last) if !is_wall(row[last]) => row.len(),
        last => last.map_or(0, |last| last + 1),
    };
    // Spaces after the last wall are padding, unless they make a ragged drawing into a rectangle. The last
    // row has no say in that, since it may be cut short.
    let is_filled_up = rows.windows(3).all(|three| three[0].1.len() == three[1].1.len())
        && rows.windows(2).any(|pair| length(&pair[0].1) != length(&pair[1].1));
    let width =
        rows.iter().map(|(_, row)| if is_filled_up { row.len() } else { length(row) }).max().unwrap_or(0);
    rows.retain(|(_, row)| !is_blank(row) || row.len() == width);
    // Only a maze that is open to the left can have a row that is all floor.
    let is_open = rows.iter().any(|(_, row)| !is_wall(row[0]));
    let whole = rows.iter().filter(|(_, row)| row.len() >= width).count();
    if let Some(pair) = rows.windows(2).find(|pair| is_open && pair[0].0 + 1 < pair[1].0) {
        refuse!(pair[0].0 + 1, "this blank line could be floor; remove it, or {REMEDY}");
    } else if let Some((line, _)) =
        rows.last().filter(|(_, last)| last.len() < width && 2 * whole >= rows.len())
    {
        refuse!(*line, "the last row is short; check that the file is whole, and {REMEDY}");
    } else if is_spaced_out(&rows) && !is_open {
        refuse!(rows[0].0, "every other column is empty, and could be floor or spacing; {REMEDY}");
    }
    rows.iter_mut().for_each(|(_, row)| row.resize(width, ' '));
    Ok(rows)
}

/// The start and the goals, among cells that each have a line and a character.
fn ends(cells: impl Iterator<Item = (u64, char)>) -> Result<(usize, Vec<usize>), Fault> {
    let marks = cells.enumerate().filter(|(_, (_, own))| is_mark(*own));
    let marks = Vec::from_iter(marks.map(|(cell, (line, own))| (cell, line, own.to_ascii_uppercase())));
    let has = |letters: &str| marks.iter().any(|&(.., own)| letters.contains(own));
    let is_there = |&(start, goals): &(char, &str)| has(&start.to_string()) && has(goals);
    let (start_letter, goal_letters) = MARKS.into_iter().find(is_there).unwrap_or(MARKS[0]);
    let (mut start, mut goals) = (None, Vec::new());
    for &(cell, line, letter) in &marks {
        if letter == start_letter && start.replace(cell).is_some() {
            refuse!(line, "this is a second start; keep one `{letter}`");
        } else if goal_letters.contains(letter) && (goals.is_empty() || goal_letters == MARKS[0].1) {
            goals.push(cell);
        } else if letter != start_letter {
            let remedy = "use `S` for the start and `G` for each goal";
            refuse!(line, "it is not clear what this `{letter}` marks; {remedy}");
        }
    }
    match start {
        Some(start) if !goals.is_empty() => Ok((start, goals)),
        Some(_) => Err(fault(None, "the maze has no goal; mark one with `G` or `E`")),
        None => Err(fault(None, "the maze has no start; mark one with `S`")),
    }
}

fn blocks(rows: Vec<Strip>) -> Result<Maze, Fault> {
    let has_dots = rows.iter().any(|(_, row)| row.contains(&'.'));
    let mut rows = if has_dots { without_padding(rows) } else { with_trimmed_floor(rows)? };
    if has_dots && is_spaced_out(&rows) {
        rows.iter_mut().for_each(|(_, row)| *row = row.iter().copied().step_by(2).collect());
    }
    let width = rows.iter().map(|(_, row)| row.len()).max().unwrap_or(0);
    for (line, row) in &rows {
        if let Some(column) = row.iter().position(|&own| !is_wall(own) && !is_floor(own) && !is_mark(own)) {
            let remedy =
                "use `#` for a wall, a space or `.` for floor, `S` and `G`, and a blank line below a title";
            refuse!(*line, "column {} holds `{}`; {remedy}", column + 1, row[column].escape_debug());
        } else if row.len() < width {
            refuse!(*line, "the row has {} cells, but the widest has {width}; make them equal", row.len());
        }
    }
    let characters = || rows.iter().flat_map(|(line, row)| row.iter().map(|&character| (*line, character)));
    let cells = characters().map(|(_, character)| if is_wall(character) { 0 } else { OPEN }).collect();
    let ends = ends(characters())?;
    let lines = rows.into_iter().map(|(_, row)| row).collect();
    Ok(Maze::new(width, cells, |_, _| false, ends, Look::Text { lines, pitch: (1, 1) }))
}

fn micromouse(rows: Vec<Strip>) -> Result<Maze, Fault> {
    let (across, down) = MOUSE_PITCH;
    let (numbers, mut lines): (Vec<u64>, Vec<Vec<char>>) = rows.into_iter().unzip();
    let length = lines[0].len();
    let is_cell = |part: &[char]| {
        "| ".contains(part[0])
            && part[1..].iter().all(|&inside| is_floor(inside) || is_mark(inside))
            && part.iter().filter(|&&inside| is_mark(inside)).count() <= 1
    };
    for (row, line) in lines.iter().enumerate() {
        let fits = if row % down == 0 {
            line.len() == length && is_posts(line)
        } else {
            line.len() <= length && line.chunks(across).all(is_cell) && row + 1 < lines.len()
        };
        if !fits || length % across != 1 {
            let form = "alternate like `o---o   o` and `| S     |`, from wall to wall";
            refuse!(numbers[row], "rows of a micromouse maze {form}; correct this one");
        }
    }
    lines.iter_mut().for_each(|line| line.resize(length, ' '));
    let (width, height) = (length / across, lines.len() / down);
    // The row and column of the middle of a cell.
    let middle = |cell: usize| (cell / width * down + 1, cell % width * across + 2);
    let mark = |(row, column): (usize, usize)| {
        let inside = &lines[row][column - 1..=column + 1];
        (numbers[row], inside.iter().copied().find(|&own| is_mark(own)).unwrap_or(' '))
    };
    let ends = ends((0..width * height).map(middle).map(mark))?;
    let is_wall =
        |a: usize, b: usize| lines[(middle(a).0 + middle(b).0) / 2][(middle(a).1 + middle(b).1) / 2] != ' ';
    let look = Look::Text { lines: lines.clone(), pitch: MOUSE_PITCH };
    Ok(Maze::new(width, vec![OPEN; width * height], is_wall, ends, look))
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
