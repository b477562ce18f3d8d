//! Writes the exact cover problem of tiling a rectangle with the twelve pentominoes.
//!
//!     cargo run --release --example pentominoes 6 10 | backtrail cover --count

use std::collections::BTreeSet;

/// Each piece's rows, separated by slashes.
const PIECES: [(char, &str); 12] = [
    ('F', ".##/##./.#."),
    ('I', "#####"),
    ('L', "####/#..."),
    ('N', "###./..##"),
    ('P', "###/##."),
    ('T', "###/.#./.#."),
    ('U', "###/#.#"),
    ('V', "###/#../#.."),
    ('W', "#../##./.##"),
    ('X', ".#./###/.#."),
    ('Y', "####/.#.."),
    ('Z', "##./.#./.##"),
];

/// The distinct rotations and reflections of a piece, each touching row 0 and column 0.
fn orientations(picture: &str) -> BTreeSet<BTreeSet<(usize, usize)>> {
    let rows = picture.split('/').enumerate();
    let mut cells: BTreeSet<_> =
        rows.flat_map(|(row, line)| line.match_indices('#').map(move |(column, _)| (row, column))).collect();
    // Transposing and flipping in turn goes through all eight.
    let next = |step: usize| {
        let last = cells.iter().map(|&(row, _)| row).max().unwrap_or(0);
        cells = cells
            .iter()
            .map(|&(row, column)| if step.is_multiple_of(2) { (column, row) } else { (last - row, column) })
            .collect();
        cells.clone()
    };
    (0..8).map(next).collect()
}

/// The problem in DLX format.
pub fn problem(rows: usize, columns: usize) -> String {
    let squares = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let name = |(row, column): (usize, usize)| format!(" r{}c{}", row + 1, column + 1);
    let mut text = PIECES.map(|(piece, _)| piece.to_string()).join(" ")
        + &squares().map(name).collect::<String>()
        + "\n";
    for (piece, picture) in PIECES {
        for shape in orientations(picture) {
            for (top, left) in squares() {
                let cells = || shape.iter().map(|(row, column)| (top + row, left + column));
                if cells().all(|(row, column)| row < rows && column < columns) {
                    text += &format!("{piece}{}\n", cells().map(name).collect::<String>());
                }
            }
        }
    }
    text
}

fn main() -> Result<(), std::num::ParseIntError> {
    let argument = |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    print!("{}", problem(argument(1, 6)?, argument(2, 10)?));
    Ok(())
}

#[test]
fn finds_the_published_counts() {
    for (rows, columns, tilings) in [(3, 20, 8), (6, 10, 9356)] {
        let (cover, _) = backtrail::problems::cover::Cover::read(backtrail::Input::from_bytes(
            "example",
            problem(rows, columns),
        ))
        .unwrap();
        assert_eq!(backtrail::Search::new().count(&cover).answer().unwrap(), tilings);
    }
}
