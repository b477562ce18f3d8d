//! Random puzzles, written in every layout by code of the tests' own, read back whole and damaged.

use backtrail::problems::sudoku::{Batch, Format, Grid, ReadOptions, Reader, Shape, Task};
use backtrail::{Input, InputError, Search};

use crate::solving::random_puzzles;

/// A puzzle as the text of each cell of each row.
type Rows = Vec<Vec<String>>;

struct Layout {
    name: &'static str,
    blank: &'static str,
    /// Whether cells are separated, so that they can be numbers above 9.
    has_numbers: bool,
    head: &'static str,
    tail: &'static str,
    write: fn(&Rows, usize) -> String,
}

fn flat(rows: &Rows) -> String {
    rows.concat().concat()
}

fn joined(rows: &Rows, between_cells: &str, between_rows: &str) -> String {
    rows.iter().map(|row| row.join(between_cells)).collect::<Vec<_>>().join(between_rows)
}

/// Something that looks like a solution, for the column that must not be taken for the puzzle.
fn filled(rows: &Rows) -> String {
    let size = rows.len();
    (0..size * size).map(|cell| char::from(b"123456789ABCDEFGHIJKLMNOP"[cell % size])).collect()
}

fn boxed(rows: &Rows, bar: &str, rule: &str) -> String {
    let (box_rows, box_columns) = Shape::new(rows.len()).map_or((3, 3), Shape::boxes);
    let row = |row: &Vec<String>| {
        row.chunks(box_columns).map(|part| format!("{bar} {} ", part.join(" "))).collect::<String>()
            + bar
            + "\n"
    };
    rows.chunks(box_rows)
        .map(|band| rule.to_owned() + &band.iter().map(row).collect::<String>())
        .collect::<String>()
        + rule
}

const fn layout(
    name: &'static str,
    blank: &'static str,
    has_numbers: bool,
    write: fn(&Rows, usize) -> String,
) -> Layout {
    Layout { name, blank, has_numbers, head: "", tail: "", write }
}

const LAYOUTS: &[Layout] = &[
    layout("dots", ".", false, |rows, _| flat(rows) + "\n"),
    layout("zeros and CRLF", "0", false, |rows, _| flat(rows) + "\r\n\r\n"),
    layout("underscores", "_", false, |rows, _| flat(rows) + "\r"),
    layout("dashes", "-", false, |rows, _| format!("  {}  \n", flat(rows))),
    layout("stars and comments", "*", false, |rows, _| format!("# a comment\n{} # another\n", flat(rows))),
    layout("x", "x", false, |rows, _| flat(rows) + "\n"),
    layout("question marks", "?", false, |rows, _| flat(rows) + "\n"),
    layout("name and rating", ".", false, |rows, n| format!("Caf\u{e9} {n}\t{} ED=11.9/1.2\n", flat(rows))),
    layout("hash", "0", false, |rows, _| format!("0000183b305c {}  1.2\n", flat(rows))),
    layout("count and solution", ".", false, |rows, _| format!("{}:1:{}\n", flat(rows), filled(rows))),
    layout("titled lines", ".", false, |rows, n| format!("Puzzle {n}\n{}\n", flat(rows))),
    layout("a line of numbers", "0", true, |rows, _| joined(rows, " ", " ") + "\n"),
    layout("a line of fields", "", true, |rows, _| joined(rows, ",", ",") + "\n"),
    Layout { head: "4\n", ..layout("counted lines", "0", false, |rows, _| flat(rows) + "\n") },
    layout("bare rows", "0", false, |rows, _| joined(rows, "", "\n") + "\n"),
    layout("rows and gaps", ".", false, |rows, _| joined(rows, "", "\n") + "\n\n"),
    layout("rows of dashes", "-", false, |rows, _| joined(rows, "", "\n") + "\n\n"),
    layout("double spacing", ".", false, |rows, _| joined(rows, "", "\n\n") + "\n\n\n"),
    layout("titles", "0", false, |rows, n| format!("Grid {n:02}\r\n{}\r\n", joined(rows, "", "\r\n"))),
    Layout { head: "4\n", ..layout("contest", "0", true, |rows, _| joined(rows, " ", "\n") + "\n") },
    layout("ruled", ".", true, |rows, _| boxed(rows, "|", "+-------+-------+-------+\n")),
    layout("box drawing", "\u{b7}", true, |rows, _| {
        boxed(rows, "\u{2551}", "\u{255f}\u{2500}\u{2500}\u{253c}\u{2500}\u{2562}\n") + "\n"
    }),
    layout("spaced bands", "_", true, |rows, _| boxed(rows, " ", "\n")),
    layout("commas", "", true, |rows, _| joined(rows, ",", "\n") + "\n\n"),
    layout("semicolons", "0", true, |rows, _| joined(rows, ";", "\n") + "\n;;;;;;;;\n"),
    layout("tabs", "-1", true, |rows, _| joined(rows, "\t", "\t\n") + "\t\n"),
    layout("markdown", " ", true, |rows, _| format!("| {} |\n\n", joined(rows, " | ", " |\n| "))),
    layout("python", "0", true, |rows, n| {
        format!("board{n} = [\n    [{}],\n]\n", joined(rows, ", ", "],\n    ["))
    }),
    layout("numpy", "0", true, |rows, _| format!("[[{}]]\n", joined(rows, " ", "]\n ["))),
    layout("c", "0", true, |rows, _| format!("int grid[9][9] = {{{{{}}}}};\n", joined(rows, ",", "},\n{"))),
    layout("strings", ".", true, |rows, _| format!("[[\"{}\"]]\n", joined(rows, "\",\"", "\"],[\""))),
    Layout {
        head: "[",
        tail: "]",
        ..layout("json", "null", true, |rows, n| {
            format!("{{\"id\":{n},\"puzzle\":[[{}]]}},", joined(rows, ",", "],["))
        })
    },
    Layout {
        head: "[\n",
        tail: "]\n",
        ..layout("pretty json", "0", true, |rows, _| {
            format!("[\n[\n{}\n]\n],\n", joined(rows, ",\n", "\n],\n[\n"))
        })
    },
    layout("json lines", ".", false, |rows, _| {
        format!("{{\"solution\": \"{}\", \"puzzle\": \"{}\"}}\n", filled(rows), flat(rows))
    }),
    Layout {
        head: "\u{feff}quizzes,solutions\n",
        ..layout("kaggle", "0", false, |rows, _| format!("{},{}\n", flat(rows), filled(rows)))
    },
    Layout {
        head: "My puzzles;;\n;;\nID;Answer;Question\n",
        ..layout("solution first", ".", false, |rows, n| format!("{n};{};{}\n;;\n", filled(rows), flat(rows)))
    },
    Layout {
        head: "\"source\",\"a\",\"b\"\r\n",
        ..layout("quoted", ".", false, |rows, _| {
            format!("\"one, \"\"two\"\"\nthree\",\"{}\",\"{}\"\r\n", filled(rows), flat(rows))
        })
    },
    Layout {
        head: "puzzle_id\tpuzzle\n",
        ..layout("tsv", ".", false, |rows, n| format!("#{n}\t{}\n", flat(rows)))
    },
];

fn write(layout: &Layout, puzzles: &[Grid], damage: impl Fn(usize, &mut Rows)) -> String {
    let cell = |&digit: &u8| match digit {
        0 => layout.blank.to_owned(),
        _ if layout.has_numbers => digit.to_string(),
        _ => char::from_digit(digit.into(), 36).unwrap().to_ascii_uppercase().to_string(),
    };
    let record = |(index, puzzle): (usize, &Grid)| {
        let mut rows =
            puzzle.cells().chunks(puzzle.shape().size()).map(|row| row.iter().map(cell).collect()).collect();
        damage(index, &mut rows);
        (layout.write)(&rows, index + 1)
    };
    [layout.head, &puzzles.iter().enumerate().map(record).collect::<String>(), layout.tail].concat()
}

fn read_with(text: &str, options: &ReadOptions) -> Vec<Result<Grid, InputError>> {
    Reader::new(Input::from_bytes("test", text), options)
        .map_or_else(|error| vec![Err(error)], Iterator::collect)
}

fn read(text: &str) -> Vec<Result<Grid, InputError>> {
    read_with(text, &ReadOptions::new())
}

/// Puzzles without clashes, each with blanks and its largest digit.
fn samples(size: usize, count: usize, seed: u64) -> Vec<Grid> {
    let is_fair = |puzzle: &Grid| {
        puzzle.clash().is_none() && puzzle.cells().contains(&0) && puzzle.cells().contains(&(size as u8))
    };
    // Large grids are slow to make, so more are made only if too few were fair.
    let mut made = count as u64 + 2;
    loop {
        let puzzles = random_puzzles(Shape::new(size).unwrap(), 0.45, made, seed);
        let fair: Vec<Grid> = puzzles.into_iter().filter(is_fair).take(count).collect();
        if fair.len() == count {
            return fair;
        }
        made *= 2;
    }
}

fn assert_no_failures(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(12)].join("\n")
    );
}

#[test]
fn every_layout_reads_back_at_every_size() {
    let mut failures = Vec::new();
    for size in Shape::SIZES {
        for seed in 0..if size <= 9 { 12 } else { 1 } {
            let puzzles = samples(size, 4, seed);
            for layout in LAYOUTS {
                for count in [1, 4] {
                    let text = write(layout, &puzzles[..count], |_, _| ());
                    for text in [&text[..], text.trim_end_matches(['\r', '\n'])] {
                        let read = read(text);
                        if !read
                            .iter()
                            .map(|puzzle| puzzle.as_ref().ok())
                            .eq(puzzles[..count].iter().map(Some))
                        {
                            failures.push(format!(
                                "{} {size} x{count} seed {seed}: {:?}",
                                layout.name,
                                read.iter().find_map(|puzzle| puzzle.as_ref().err())
                            ));
                        }
                    }
                }
            }
        }
    }
    failures.dedup();
    assert_no_failures(&failures);
}

#[test]
fn a_damaged_record_is_invalid_and_moves_no_other() {
    let mut failures = Vec::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..10 {
        let puzzles = samples(9, 4, seed);
        for layout in LAYOUTS {
            for kind in 0..4 + usize::from(layout.name == "semicolons") {
                let (victim, row, column) = (rng.usize(..4), rng.usize(..9), rng.usize(..9));
                let text = write(layout, &puzzles, |index, rows| match kind {
                    _ if index != victim => {}
                    0 => drop(rows[row].remove(column)),
                    1 => rows[row].insert(column, "7".to_owned()),
                    2 => rows[row][column] = "Z".to_owned(),
                    3 => drop(rows.remove(row)),
                    _ => rows[row][column] = "Infinity".to_owned(),
                });
                let read = read(&text);
                // With nothing between grids, a missing row may cast doubt on the neighbours too.
                let may_spread = kind == 3 && ["bare rows", "contest", "tabs"].contains(&layout.name);
                let is_right = |(index, read): (usize, &Result<Grid, InputError>)| match read {
                    Ok(puzzle) => index != victim && *puzzle == puzzles[index],
                    Err(error) => (index == victim || may_spread) && error.line().is_some(),
                };
                if read.len() != 4 || !read.iter().enumerate().all(is_right) {
                    let summary: Vec<_> = read
                        .iter()
                        .map(|read| {
                            read.as_ref().map(|_| ()).map_err(|error| error.to_string()[..32].to_owned())
                        })
                        .collect();
                    failures.push(format!(
                        "{} damage {kind} to {victim} at {row},{column} seed {seed}: {summary:?}",
                        layout.name
                    ));
                }
            }
        }
    }
    assert_no_failures(&failures);
}

#[test]
fn faults_name_their_line() {
    let line = samples(9, 1, 0)[0].to_string();
    let text = format!(
        "A title\n# comment\n{line}\n\n{}\nnot a puzzle\n{}\n{line}1\n{line}\n",
        &line[..80],
        &line[..9]
    );
    let lines: Vec<_> =
        read(&text).iter().map(|read| read.as_ref().err().and_then(InputError::line)).collect();
    assert_eq!(lines, [None, Some(5), Some(6), Some(7), Some(8), None]);
    assert!(read(&line[..80])[0].as_ref().unwrap_err().message().to_string().contains("80 cells"));
}

#[test]
fn input_without_a_puzzle_is_an_error() {
    for text in [
        "",
        "\n\n",
        "# only a comment\n",
        "quizzes,solutions\n",
        "Dear Sir,\nno puzzles today.\n",
        "[[]]",
        "\0\x01\x02\x03\x04",
    ] {
        let read = read(text);
        assert!(!read.is_empty() && read.iter().all(Result::is_err), "{text:?}");
    }
}

#[test]
fn symbols_are_guessed_only_where_that_is_safe() {
    let puzzle = &samples(16, 1, 0)[0];
    let spell = |glyphs: &str, puzzle: &[u8]| {
        puzzle.iter().map(|&digit| char::from(glyphs.as_bytes()[usize::from(digit)])).collect::<String>()
    };
    for glyphs in [".0123456789abcdef", "0123456789ABCDEFG", "-ABCDEFGHIJKLMNOP"] {
        assert_eq!(read(&spell(glyphs, puzzle.cells())), [Ok(puzzle.clone())], "{glyphs}");
    }
    let doubtful = spell(".123456789ABCDEF.", puzzle.cells());
    assert!(read(&doubtful)[0].as_ref().unwrap_err().message().to_string().contains(".symbols("));
    assert!(read_with(&doubtful, &ReadOptions::new().symbols("hex".parse().unwrap()))[0].is_ok());

    let puzzle = &samples(9, 1, 0)[0];
    let options = ReadOptions::new().symbols("WORDPLAYX".parse().unwrap());
    assert_eq!(read_with(&spell(".wordplayx", puzzle.cells()), &options), [Ok(puzzle.clone())]);
}

#[test]
fn bars_or_a_flag_set_the_box_shape() {
    let tall = Shape::with_boxes(3, 2).unwrap();
    assert_eq!(read(&"1.|..|..\n".repeat(6))[0].as_ref().unwrap().shape(), tall);
    assert_eq!(
        read_with(&".".repeat(36), &ReadOptions::new().boxes(tall))[0].as_ref().unwrap().shape(),
        tall
    );
}

#[test]
fn the_puzzle_column_is_never_guessed_between_two() {
    let [a, b] = &samples(9, 2, 0)[..] else { unreachable!() };
    let text = format!("left,right\n{a},{b}\n");
    assert!(read(&text)[0].as_ref().unwrap_err().message().to_string().contains(".column("));
    for column in ["RIGHT", "2"] {
        assert_eq!(read_with(&text, &ReadOptions::new().column(column)), [Ok(b.clone())]);
    }
}

#[test]
fn a_stray_quote_costs_one_row() {
    let puzzle = &samples(9, 1, 0)[0];
    let read = read(&format!("name,puzzle\na,{puzzle}\n\"b,{puzzle}\nc,{puzzle}\n\"d\",{puzzle}\n"));
    assert_eq!(read.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true, true]);
}

fn stream(batch: &Batch, text: &str, search: &Search) -> String {
    let mut out = Vec::new();
    assert!(
        batch.stream([Ok(Input::from_bytes("test", text))], search, &mut out, |_| ()).unwrap().is_complete()
    );
    String::from_utf8(out).unwrap()
}

#[test]
fn pencil_marks_restrict_the_solutions() {
    let answers =
        Batch::new(Task::Solve).run(&[Grid::empty(Shape::CLASSIC)], &Search::new()).answer().unwrap();
    let least = answers[0].solution.as_ref().unwrap();
    // Each cell may keep its digit or move up by one, so the whole grid does one or the other.
    let marks = |&digit: &u8| {
        (1..=9).map(
            move |mark| if mark == digit || mark == digit % 9 + 1 { char::from(b'0' + mark) } else { '.' },
        )
    };
    let text: String = least.cells().iter().flat_map(marks).collect();
    for search in [Search::new(), Search::new().kernels(false)] {
        assert_eq!(stream(&Batch::new(Task::Count), &text, &search), "2\n");
        assert_eq!(stream(&Batch::new(Task::Solve), &text, &search), format!("{least}\n"));
    }
}

#[test]
fn every_output_format_reads_back() {
    for size in [6, 9, 16] {
        let puzzles: Vec<Grid> = random_puzzles(Shape::new(size).unwrap(), 0.8, 12, 1);
        let answers = Batch::new(Task::Solve).run(&puzzles, &Search::new()).answer().unwrap();
        let (puzzles, solutions): (Vec<_>, Vec<_>) = puzzles
            .into_iter()
            .zip(answers)
            .filter_map(|(puzzle, answer)| Some((puzzle, answer.solution?)))
            .unzip();
        for layout in [&LAYOUTS[0], &LAYOUTS[11]] {
            for &format in Format::ALL {
                let output = stream(
                    &Batch::new(Task::Solve).format(format),
                    &write(layout, &puzzles, |_, _| ()),
                    &Search::new(),
                );
                let has_puzzles = matches!(format, Format::Csv | Format::Json);
                let read: Result<Vec<Grid>, _> = read(&output).into_iter().collect();
                assert_eq!(
                    read.as_ref(),
                    Ok(if has_puzzles { &puzzles } else { &solutions }),
                    "{size} {format:?} {}",
                    layout.name
                );
                if has_puzzles {
                    assert_eq!(
                        stream(&Batch::new(Task::Verify), &output, &Search::new()),
                        "correct\n".repeat(puzzles.len())
                    );
                }
            }
        }
    }
}
