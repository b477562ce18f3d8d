//! Inputs that the benchmark makes for itself. Each function writes a file, and returns its path.

use std::fmt::Write;

use crate::setup::Setup;

#[allow(dead_code, reason = "only the example's generator is used")]
#[path = "../../examples/langford.rs"]
mod langford;
#[allow(dead_code, reason = "only the example's generator is used")]
#[path = "../../examples/pentominoes.rs"]
mod pentominoes;

pub const FOLDER: &str = "target/side_by_side";

pub fn scratch(name: &str, content: &str) -> String {
    let path = format!("{FOLDER}/{name}");
    std::fs::create_dir_all(FOLDER)
        .and_then(|()| std::fs::write(&path, content))
        .expect("target/ is writable");
    path
}

pub fn langford(pairs: usize) -> String {
    scratch(&format!("langford-{pairs}.dlx"), &langford::problem(pairs))
}

pub fn pentominoes(rows: usize, columns: usize) -> String {
    scratch(&format!("pentominoes-{rows}.dlx"), &pentominoes::problem(rows, columns))
}

/// The pentomino tilings of 6x10 under one more item, which is branched on first. One of its options is a solution
/// in itself, and all the rest lies under the other.
pub fn lopsided_cover() -> String {
    let tilings = pentominoes::problem(6, 10);
    let items = tilings.lines().next().unwrap_or_default();
    scratch("lopsided.dlx", &format!("gate {tilings}gate\ngate {items}\n"))
}

/// An empty square maze, to be crossed from corner to corner.
pub fn room(side: usize) -> String {
    let floor = ".".repeat(side - 1);
    scratch(
        &format!("room-{side}.txt"),
        &format!("S{floor}\n{}{floor}G\n", format!(".{floor}\n").repeat(side - 2)),
    )
}

/// The edges of a grid in a random order, with its cells numbered at random from 1, but for the first and the last.
fn shuffled_grid(side: usize) -> Vec<(usize, usize)> {
    let (cells, mut rng) = (side * side, fastrand::Rng::with_seed(1));
    let mut names = Vec::from_iter(1..=cells);
    rng.shuffle(&mut names[1..cells - 1]);
    let across = (0..cells).filter(|cell| (cell + 1) % side != 0).map(|cell| (cell, cell + 1));
    let down = (side..cells).map(|cell| (cell - side, cell));
    let mut edges = Vec::from_iter(across.chain(down).map(|(a, b)| (names[a], names[b])));
    rng.shuffle(&mut edges);
    edges
}

pub fn grid_graph(side: usize) -> String {
    let edges: Vec<String> = shuffled_grid(side).iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    scratch(
        &format!("grid-{side}.col"),
        &format!("p edge {} {}\n{}", side * side, edges.len(), edges.concat()),
    )
}

pub fn dominoes(side: usize) -> String {
    let items: Vec<String> = (1..=side * side).map(|cell| format!("c{cell}")).collect();
    let options: Vec<String> = shuffled_grid(side).iter().map(|(a, b)| format!("c{a} c{b}\n")).collect();
    scratch(&format!("dominoes-{side}.dlx"), &format!("{}\n{}", items.join(" "), options.concat()))
}

/// An exact cover whose secondary items are the cells of a grid. An option is a primary item, and a word that is
/// written from a cell on, so many cells at a step.
fn lettering(name: &str, primary: &[String], cells: i32, options: &[(&String, &str, i32, i32)]) -> String {
    let cells: Vec<String> = (0..cells).map(|cell| format!("c{cell}")).collect();
    let mut text = format!("{} | {}\n", primary.join(" "), cells.join(" "));
    for &(item, word, start, step) in options {
        let letters =
            word.chars().zip(0..).map(|(letter, place)| format!("c{}:{letter}", start + place * step));
        writeln!(text, "{item} {}", Vec::from_iter(letters).join(" ")).expect("a string takes any text");
    }
    scratch(name, &text)
}

/// Grids of 4 by 5 letters in which each row and each column is a word, from every third word of a list.
pub fn word_rectangles(list: &str) -> String {
    let words = |length: usize| {
        let fits =
            move |word: &&str| word.len() == length && word.bytes().all(|letter| letter.is_ascii_lowercase());
        list.lines().filter(fits).step_by(3)
    };
    let lines: Vec<String> = (0..9).map(|line| format!("line{line}")).collect();
    let across =
        lines[..4].iter().zip(0..).flat_map(|(line, row)| words(5).map(move |word| (line, word, 5 * row, 1)));
    let down = lines[4..]
        .iter()
        .zip(0..)
        .flat_map(|(line, column)| words(4).map(move |word| (line, word, column, 5)));
    lettering("word-rectangles.dlx", &lines, 20, &Vec::from_iter(across.chain(down)))
}

/// Grids of 5 by 5 letters in which the first eight numbers can be read in any of the eight directions.
pub fn word_search() -> String {
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight"].map(str::to_owned);
    let directions =
        (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))).filter(|&way| way != (0, 0));
    let mut options = Vec::new();
    for (word, cell) in words.iter().flat_map(|word| (0..25).map(move |cell| (word, cell))) {
        let stays = |line: i32, step: i32| (0..5).contains(&(line + step * (word.len() as i32 - 1)));
        let ways =
            directions.clone().filter(|&(down, right)| stays(cell / 5, down) && stays(cell % 5, right));
        options.extend(ways.map(|(down, right)| (word, word.as_str(), cell, 5 * down + right)));
    }
    lettering("word-search.dlx", &words, 25, &options)
}

/// A FlatZinc chain of variables with one constraint for each, of several kinds.
pub fn chain(length: usize) -> String {
    let mut text: String =
        (0..length).map(|var| format!("var 0..{}: x{var};\n", [9, 500][var % 2])).collect();
    for x in 0..length {
        let (y, z) = ((x + 1) % length, (x + 2) % length);
        match x % 4 {
            0 => writeln!(text, "constraint int_ne(x{x},x{y});"),
            1 => writeln!(text, "constraint int_lin_le([2,3,-1],[x{x},x{y},x{z}],400);"),
            2 => writeln!(text, "constraint fzn_all_different_int([x{x},x{y},x{z}]);"),
            _ => writeln!(text, "constraint int_max(x{x},x{y},x{z});"),
        }
        .expect("a string takes any text");
    }
    scratch(&format!("chain-{length}.fzn"), &(text + "solve satisfy;\n"))
}

/// The same puzzle to a solver, but not to a fixed order of search: rows, columns and digits are shuffled.
fn shuffled(puzzle: &str, rng: &mut fastrand::Rng) -> String {
    let mut order = |len: usize| {
        let mut order: Vec<usize> = (0..len).collect();
        rng.shuffle(&mut order);
        order
    };
    let [rows, columns] = [(); 2].map(|()| {
        order(3)
            .into_iter()
            .flat_map(|band| order(3).into_iter().map(move |line| 3 * band + line))
            .collect::<Vec<_>>()
    });
    let (digits, strides) = (order(9), order(2));
    let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| [row, column]));
    cells
        .map(|lines| match puzzle.as_bytes()[9 * lines[strides[0]] + lines[strides[1]]] {
            digit @ b'1'..=b'9' => char::from(b'1' + digits[usize::from(digit - b'1')] as u8),
            _ => '.',
        })
        .collect()
}

/// So many shuffled puzzles from a public collection, one a line.
pub fn sudokus(setup: &Setup, collection: &str, count: usize) -> String {
    let (text, mut rng) = (setup.text(&format!("sudoku/{collection}.txt")), fastrand::Rng::with_seed(1));
    let puzzles = text.lines().filter(|line| line.len() == 81 && !line.starts_with('#'));
    let lines: String = puzzles.cycle().take(count).map(|puzzle| shuffled(puzzle, &mut rng) + "\n").collect();
    scratch(&format!("{collection}-{count}.txt"), &lines)
}

/// FlatZinc for the shortest ruler on which no two pairs of marks are equally far apart.
pub fn golomb(marks: usize) -> String {
    let longest = marks * marks;
    let names = Vec::from_iter((0..marks).map(|mark| format!("m{mark}")));
    let pairs = Vec::from_iter((0..marks).flat_map(|far| (0..far).map(move |near| (near, far))));
    let gaps = Vec::from_iter(pairs.iter().map(|(near, far)| format!("g{near}_{far}")));
    let mut lines =
        Vec::from_iter(names.iter().map(|name| format!("var 0..{longest}: {name} :: output_var;")));
    lines.extend(gaps.iter().map(|gap| format!("var 1..{longest}: {gap};")));
    for ((near, far), gap) in pairs.iter().zip(&gaps) {
        lines.push(format!("constraint int_lin_eq([1,-1,-1],[m{far},m{near},{gap}],0);"));
    }
    lines.push("constraint int_eq(m0,0);".to_owned());
    lines.push(format!("constraint fzn_all_different_int([{}]);", gaps.join(",")));
    let search = format!("int_search([{}],input_order,indomain_min,complete)", names.join(","));
    lines.push(format!("solve :: {search} minimize m{};\n", marks - 1));
    scratch(&format!("golomb-{marks}.fzn"), &lines.join("\n"))
}
