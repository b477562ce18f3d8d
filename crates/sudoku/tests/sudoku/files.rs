//! Files as spreadsheets, data frames and other programs write them, and files that many threads read at once.

use std::io::{Read, Write};

use backtrail::problems::sudoku::{Batch, Format, Generator, Grid, ReadOptions, Reader, Shape, Task};
use backtrail::{Input, InputError, Search};
use fastrand::Rng;
use serde_json::Value;

use crate::solving::generate;

/// Puzzles with their solutions, as lines with `.` for a blank.
fn pairs(count: u64) -> Vec<(String, String)> {
    let puzzles = generate(&Generator::new(Shape::CLASSIC), count, &Search::new());
    let answers = Batch::new(Task::Solve).run(&puzzles, &Search::new()).answer().unwrap();
    puzzles
        .iter()
        .zip(answers)
        .map(|(puzzle, answer)| (puzzle.to_string(), answer.solution.unwrap().to_string()))
        .collect()
}

/// The cells in rows of nine, each spelled by `cell`.
fn rows(cells: &str, cell: impl Fn(char) -> String, between: &str) -> Vec<String> {
    let cells: Vec<String> = cells.chars().map(cell).collect();
    cells.chunks(9).map(|row| row.join(between)).collect()
}

fn blank_as(blank: &str) -> impl Fn(char) -> String {
    move |cell| if cell == '.' { blank.to_owned() } else { cell.to_string() }
}

fn nested(cells: &str) -> String {
    format!("[[{}]]", rows(cells, blank_as("0"), ", ").join("], ["))
}

fn float(cell: char) -> String {
    format!("{}.000000e+00", blank_as("0")(cell))
}

fn names(prefix: &str) -> String {
    (0..81).map(|cell| format!("{prefix}{cell}")).collect::<Vec<_>>().join(",")
}

/// A way to write a file: its head, each record from its puzzle, solution and number, what goes between records,
/// and its tail.
struct Layout {
    name: &'static str,
    head: String,
    record: fn(&str, &str, usize) -> String,
    between: &'static str,
    tail: &'static str,
}

fn layouts() -> Vec<Layout> {
    let layout = |name, head: &str, record, between, tail| Layout {
        name,
        head: head.to_owned(),
        record,
        between,
        tail,
    };
    vec![
        layout("lines", "", |p, _, _| p.to_owned(), "\n", "\n"),
        layout("lines with fields", "# rated\r\n", |p, s, n| format!("{n:012x} {p} {s} 1.{n}"), "\r\n", ""),
        layout("old Mac lines", "", |p, _, _| p.to_owned(), "\r", "\r"),
        layout(
            "qqwing",
            "",
            |p, _, n| format!("{p}\nNumber of Givens: {n}\nTime: 0.1 milliseconds"),
            "\n",
            "\n3 puzzles generated in 0.1 seconds.\n",
        ),
        layout(
            "HoDoKu",
            "",
            |p, s, _| format!(":0000:x:{}:::", p.replacen('.', &format!("+{}", &s[..1]), 1)),
            "\n",
            "\n",
        ),
        layout(
            "OpenSudoku",
            "<?xml version=\"1.0\"?>\n<opensudoku>\n<name>a</name>\n",
            |p, _, _| format!("<game data=\"{}\"/>", p.replace('.', "0")),
            "\n",
            "</opensudoku>",
        ),
        layout(
            "CSV",
            "Set 1\n,answer,guess,question\n",
            |p, s, n| format!("{n},{s},{s},{p}"),
            "\n",
            "\n,,,\n",
        ),
        // Each line of the note would pass for a row of its own.
        layout(
            "CSV with line breaks",
            "note;puzzle\r\n",
            |p, s, n| format!("\"{}\"\"x\"\"\";{p}", format!("{n};{s}\r\n").repeat(n % 4)),
            "\r\n",
            "\r\n",
        ),
        layout(
            "CSV of lists",
            "solution,puzzle\n",
            |p, s, _| format!("\"{}\",\"{}\"", nested(s), nested(p)),
            "\n",
            "\n",
        ),
        layout(
            "81 columns",
            &format!("{}\n", names("")),
            |p, _, _| rows(p, blank_as("0"), ",").join(","),
            "\n",
            "\n",
        ),
        layout(
            "81 columns and more",
            &format!("A title{}\nid,{},solution\n", ",".repeat(81), names("c")),
            |p, s, n| format!("{n},{},{s}", rows(p, blank_as(""), ",").join(",")),
            "\n",
            "\n",
        ),
        layout(
            "JSON Lines",
            "",
            |p, s, n| format!(r#"{{"id":{n},"x":NaN,"guess":"{s}","data":{{"puzzle":"{p}"}}}}"#),
            "\n",
            "\n",
        ),
        layout(
            "JSON",
            "{\"tags\": [\"a\"], \"games\": [\n",
            |p, s, _| format!("{{\"grid\": {},\n\"task\": {}}}", nested(s), nested(p)),
            ",\n",
            "], \"n\": 1}",
        ),
        layout(
            "JSON rows",
            "{\"columns\":[\"a\",\"b\"],\"data\":[",
            |p, s, _| format!("[\"{p}\",\"{s}\"]"),
            ",",
            "]}",
        ),
        layout(
            "JSON columns",
            "{\"quizzes\":{",
            |p, _, n| format!("\"{n}\":\"{p}\""),
            ",",
            "},\"id\":{\"0\":1}}",
        ),
        layout(
            "Python",
            "import numpy as np\nboards = np.array([ # it's a list\n",
            |p, _, _| nested(p),
            ",\n",
            "])\nprint(boards[0])\n",
        ),
        layout(
            "boxes",
            "",
            |p, _, _| format!("+---+\n| {} |\n+---+\n", rows(p, blank_as("."), " ").join(" |\n| ")),
            "\n",
            "",
        ),
        layout(
            "titled grids",
            "",
            |p, _, n| format!("Grid {n}\n{}", rows(p, blank_as("0"), "").join("\n")),
            "\n",
            "",
        ),
        layout("bare grids", "", |p, _, _| rows(p, blank_as("0"), "").join("\r\n"), "\r\n", "\r\n"),
        layout("NumPy floats", "", |p, _, _| rows(p, float, " ").join("\n"), "\n", "\n"),
        layout("plus signs", "", |p, _, _| rows(p, blank_as("+"), ",").join("\n"), "\n\n", "\n"),
        layout(
            "spaces",
            "",
            |p, _, _| format!("+---+\n| {} |\n+---+\n", rows(p, blank_as(" "), " ").join(" |\n| ")),
            "\n",
            "",
        ),
        layout(
            "SadMan",
            "#A name\n",
            |p, s, _| {
                format!(
                    "[Puzzle]\n{}\n[State]\n{}",
                    rows(p, blank_as("."), "").join("\n"),
                    rows(s, blank_as("."), "").join("\n")
                )
            },
            "\n",
            "\n",
        ),
        layout(
            "sheet with spacers",
            "",
            |p, _, _| rows(p, blank_as(""), ",").join("\n"),
            "\n,,,,,,,,\n",
            "\n",
        ),
        layout(
            "titled sheet",
            "",
            |p, _, n| format!(";Puzzle {n};;;;;;;;;\n;{};", rows(p, blank_as(""), ";").join(";\n;")),
            "\n",
            "\n",
        ),
        layout(
            "labelled sheet",
            "",
            |p, _, _| {
                let rows = rows(p, blank_as(""), ",")
                    .into_iter()
                    .zip('A'..)
                    .map(|(row, label)| format!("\n{label},{row}"));
                format!("A title,,,,,,,,,\n,1,2,3,4,5,6,7,8,9{}\n,,,,,,,,,", rows.collect::<String>())
            },
            "\n",
            "\n",
        ),
    ]
}

/// A pipe that delivers its bytes in pieces of any length.
struct Pipe(std::io::Cursor<Vec<u8>>, Rng);

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = self.1.usize(1..3000).min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

/// The line and the puzzle, or `None` if it is invalid, of each record, and the notices.
fn records(input: Input, threads: usize) -> (Vec<(u64, Option<String>)>, Vec<String>) {
    let (mut out, mut notices) = (Vec::new(), Vec::new());
    let batch = Batch::new(Task::Check).format(Format::Json);
    let notice = |notice: &InputError| notices.push(notice.to_string());
    assert!(
        batch.stream([Ok(input)], &Search::new().threads(threads), &mut out, notice).unwrap().is_complete()
    );
    let record = |line: &str| {
        let object: Value = serde_json::from_str(line).unwrap();
        (object["line"].as_u64().unwrap(), object["puzzle"].as_str().map(str::to_owned))
    };
    (String::from_utf8(out).unwrap().lines().map(record).collect(), notices)
}

fn line_breaks(text: &str) -> u64 {
    text.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64
}

#[test]
fn every_layout_gives_its_puzzles_however_it_is_cut_and_names_the_damaged_one() {
    let (pairs, mut rng) = (pairs(40), Rng::with_seed(1));
    let folder = tempfile::tempdir().unwrap();
    for layout in layouts() {
        let chosen: Vec<&(String, String)> = (0..300).map(|_| &pairs[rng.usize(..pairs.len())]).collect();
        let victim = rng.usize(..chosen.len());
        let (mut text, mut lines, mut line) =
            (layout.head.clone(), Vec::new(), 1 + line_breaks(&layout.head));
        for (index, (puzzle, solution)) in chosen.iter().enumerate() {
            let mut puzzle = puzzle.clone();
            if index == victim {
                let cell = rng.usize(9..81);
                // The loss of a cell that is written as nothing could not be told.
                let may_lose_a_cell = layout.between == "\n"
                    && !layout.name.contains("sheet")
                    && !layout.name.starts_with("81");
                let is_one_line = line_breaks(&(layout.record)(&puzzle, solution, 0)) == 0;
                puzzle.replace_range(
                    cell..=cell,
                    if may_lose_a_cell && is_one_line && rng.bool() { "" } else { "Z" },
                );
            }
            let record = (layout.record)(&puzzle, solution, index);
            lines.push(line..=line + line_breaks(&record));
            line += line_breaks(&(record.clone() + layout.between));
            text += &(record + if index + 1 < chosen.len() { layout.between } else { layout.tail });
        }
        // A bare `Z` is not JSON.
        let text = if layout.name == "JSON" { text.replace('Z', "77") } else { text };

        let path = folder.path().join("puzzles");
        std::fs::write(&path, &text).unwrap();
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        let inputs = [
            (Input::open(&path).unwrap(), 4),
            (Input::from_bytes("gzip", gzip.finish().unwrap()), 3),
            (Input::from_reader("pipe", Pipe(std::io::Cursor::new(text.into_bytes()), rng.fork())), 1),
        ];
        for (input, threads) in inputs {
            let case = format!("{} from {}", layout.name, input.name());
            let (records, notices) = records(input, threads);
            assert_eq!((records.len(), notices.len()), (chosen.len(), 1), "{case}: {:?}", notices.first());
            for (index, (line, puzzle)) in records.iter().enumerate() {
                assert_eq!(
                    puzzle.as_ref(),
                    (index != victim).then_some(&chosen[index].0),
                    "{case}, record {index}"
                );
                assert!(lines[index].contains(line), "{case}: record {index} is not at line {line}");
            }
        }
    }
}

#[test]
fn threads_read_their_own_ranges_of_a_long_file_with_quoted_line_breaks() {
    // The first MiB is read in one piece, and the rest by ranges.
    let solutions: Vec<String> = pairs(7).into_iter().map(|(_, solution)| solution).collect();
    let row = |index: usize| {
        format!("\"{}\",{}\n", format!("x,{}\n", solutions[0]).repeat(index % 9), solutions[index % 7])
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "note,puzzle\n".to_owned() + &(0..6000).map(row).collect::<String>()).unwrap();
    let (records, notices) = records(Input::open(&file).unwrap(), 5);
    assert_eq!((records.len(), notices), (6000, Vec::new()));
    let mut line = 2;
    for (index, record) in records.into_iter().enumerate() {
        assert_eq!(record, (line, Some(solutions[index % 7].clone())));
        line += 1 + index as u64 % 9;
    }
}

#[test]
fn runs_of_bare_lines_keep_their_numbers_across_other_lines_endings_and_blocks() {
    let (pairs, mut rng) = (pairs(7), Rng::with_seed(2));
    let (mut text, mut expected, mut ending) = (String::new(), Vec::new(), "\n");
    // Enough lines to pass the first MiB, after which threads read ranges into buffers that they have used before.
    for line in 1..=16_000 {
        let puzzle = &pairs[rng.usize(..pairs.len())].0;
        let (written, is_valid) = match rng.u32(..200) {
            0 => (format!("{puzzle} a name"), true),
            1 => (puzzle.replace('.', "0"), true),
            2 => (puzzle.replacen('.', "Z", 1), false),
            3 => (puzzle[1..].to_owned(), false),
            _ => (puzzle.clone(), true),
        };
        if rng.u32(..100) == 0 {
            ending = if ending == "\n" { "\r\n" } else { "\n" };
        }
        text += &(written + ending);
        expected.push((line, is_valid.then(|| puzzle.clone())));
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    for threads in [1, 3] {
        assert!(records(Input::open(&file).unwrap(), threads).0 == expected, "on {threads} threads");
    }
}

fn read(text: &str, options: &ReadOptions) -> Vec<Result<String, InputError>> {
    let line = |grid: Result<Grid, _>| grid.map(|grid| grid.to_string());
    Reader::new(Input::from_bytes("test", text), options)
        .map_or_else(|error| vec![Err(error)], |reader| reader.map(line).collect())
}

#[test]
fn a_sheet_with_margins_gives_its_puzzles_or_asks_for_the_first_cell() {
    let (pairs, mut rng, mut refusals) = (pairs(40), Rng::with_seed(2), 0);
    for case in 0..400 {
        let [left, top, right, bottom, spacer] = [(); 5].map(|()| rng.usize(..3));
        let (delimiter, title) = (rng.choice([",", ";", "\t"]).unwrap(), rng.bool());
        let puzzles: Vec<String> =
            (0..rng.usize(1..4)).map(|_| pairs[rng.usize(..pairs.len())].0.clone()).collect();
        let empty = delimiter.repeat(8 + left + right) + "\n";
        let grid = |puzzle: &String| -> String {
            let row = |row: String| delimiter.repeat(left) + &row + &delimiter.repeat(right) + "\n";
            rows(puzzle, blank_as(""), delimiter).into_iter().map(row).collect()
        };
        let heading = if title { format!("Monday's puzzles{empty}") } else { String::new() };
        let grids = puzzles.iter().map(grid).collect::<Vec<_>>().join(&empty.repeat(spacer));
        let text = heading + &empty.repeat(top) + &grids + &empty.repeat(bottom);
        let expected: Vec<_> = puzzles.into_iter().map(Ok).collect();
        let found = read(&text, &ReadOptions::new());
        if found != expected {
            let asks = |found: &Result<_, InputError>| {
                found.as_ref().is_err_and(|error| error.message().to_string().contains(".first_cell("))
            };
            assert!(found.iter().all(asks), "case {case}:\n{text}{found:?}");
            let found = read(&text, &ReadOptions::new().first_cell(1 + top + usize::from(title), 1 + left));
            assert!(
                found == expected || expected.len() > 1 && found.iter().all(asks),
                "case {case}:\n{text}{found:?}"
            );
            refusals += 1;
        }
    }
    assert!((1..30).contains(&refusals), "{refusals}");
}

#[test]
fn a_row_that_is_missing_from_a_long_run_of_grids_moves_no_answer() {
    let pairs = pairs(40);
    let puzzles: Vec<&String> = pairs.iter().cycle().take(700).map(|(puzzle, _)| puzzle).collect();
    for victim in [3, 245, 251, 255, 400] {
        let mut lines: Vec<String> =
            puzzles.iter().flat_map(|puzzle| rows(puzzle, blank_as("."), "")).collect();
        lines.remove(9 * victim + 4);
        let found = read(&lines.join("\n"), &ReadOptions::new());
        assert_eq!(found.len(), puzzles.len());
        assert!(
            found[victim].is_err() && found.iter().filter(|found| found.is_err()).count() < 4,
            "{victim}"
        );
        assert!(
            found
                .iter()
                .zip(&puzzles)
                .all(|(found, puzzle)| found.as_ref().map_or(true, |found| found == *puzzle))
        );
    }
}

#[test]
fn candidates_become_pencil_marks() {
    let (_, solution) = &pairs(1)[0];
    // Each cell may keep its digit or move up by one, so the whole grid does one or the other.
    let both = |cell: char| {
        if cell == '9' { "19".to_owned() } else { format!("{cell}{}", char::from(cell as u8 + 1)) }
    };
    let text = format!(".----.\n| {} |\n'----'\n", rows(solution, both, "  ").join(" |\n| "));
    let puzzle: Grid = text.parse().unwrap();
    assert_eq!(Batch::new(Task::Count).run(&[puzzle], &Search::new()).answer().unwrap()[0].count, 2);
}

#[test]
fn a_json_record_without_a_puzzle_is_invalid_and_a_cut_file_is_an_error() {
    let (puzzle, _) = &pairs(1)[0];
    let lines = format!(
        "{{\"puzzle\":\"{puzzle}\"}}\n{{\"puzzle\":null}}\n{{}}\n{{\"puzzle\":\"{puzzle}\n{{\"puzzle\":\"{puzzle}\"}}\n{{\"puzzle\":\"{puzzle}\"}}\n"
    );
    let shape = |text: &str| read(text, &ReadOptions::new()).iter().map(Result::is_ok).collect::<Vec<_>>();
    assert_eq!(shape(&lines), [true, false, false, false, true, true]);
    assert_eq!(shape(&format!("[\"{puzzle}\", null, \"\", \"{puzzle}\"]")), [true, false, false, true]);
    for cut in ["", ",", ", \"1..", ", {\"a\": ["] {
        let found = read(&format!("[\"{puzzle}\", \"{puzzle}\"{cut}"), &ReadOptions::new());
        assert_eq!(found[..2], [Ok(puzzle.clone()), Ok(puzzle.clone())]);
        assert!(found[2].as_ref().unwrap_err().message().to_string().contains("is whole"), "{cut}");
    }
}

#[test]
fn gzip_that_is_cut_short_gives_its_whole_records_and_then_an_error() {
    let pairs = pairs(3);
    for layout in layouts() {
        let records =
            pairs.iter().enumerate().map(|(index, (p, s))| (layout.record)(p, s, index) + layout.between);
        let text = layout.head.clone() + &records.collect::<String>();
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        gzip.write_all(text.as_bytes()).unwrap();
        let mut bytes = gzip.finish().unwrap();
        bytes.truncate(bytes.len() - 40);
        let found: Vec<_> = Reader::new(Input::from_bytes("test", bytes), &ReadOptions::new())
            .map_or_else(|error| vec![Err(error)], Iterator::collect);
        assert!(found.last().unwrap().is_err(), "{}", layout.name);
        for (found, (puzzle, _)) in found.iter().zip(&pairs) {
            assert!(found.as_ref().map_or(true, |grid| grid.to_string() == *puzzle), "{}", layout.name);
        }
    }
}

#[test]
fn no_record_vanishes() {
    let (puzzle, solution) = &pairs(1)[0];
    let easy = format!("\"{puzzle}\",").repeat(120);
    let grid = rows(puzzle, blank_as("."), "").join("\n");
    let cases = [
        (format!("\u{c}\n{puzzle}\n"), vec![true]),
        (format!("puzzle\n{puzzle}\n\"\"\n{puzzle}\nN/A\n{puzzle}\n"), vec![true, false, true, false, true]),
        (format!("puzzle,solution\n#N/A,{solution}\n{puzzle},{solution}\n"), vec![false, true]),
        (format!("{grid}\n\n1...\n..2.\n.3..\n...4\n\n{grid}\n"), vec![true, false, true]),
        (format!("puzzle\nN/A\n{puzzle}\n"), vec![false, true]),
        (format!("{puzzle},{solution}\n,{solution}\n{puzzle},{solution}\n"), vec![true, false, true]),
        (
            format!("{{\"puzzle\":{{\"0\":\"{puzzle}\",\"1\":null,\"2\":\"{puzzle}\"}}}}"),
            vec![true, false, true],
        ),
        (format!("[1,\"{puzzle}\",\"{solution}\"]"), vec![true]),
        (
            format!(
                "{{\"a\":\"{0}\",\"puzzle\":\"{puzzle}\"}}\n{{\"a\":\"{1}\",\"puzzle\":\"{puzzle}\",\"b\":\"{1}\"}}\n",
                "z",
                "z".repeat(3 << 19)
            ),
            vec![true; 2],
        ),
        (
            format!("{{\"easy\":[{easy}\"{puzzle}\"],\"hard\":[null,\"{puzzle}\",\"\"]}}"),
            [vec![true; 121], vec![false, true, false]].concat(),
        ),
    ];
    for (text, expected) in cases {
        let found: Vec<bool> = read(&text, &ReadOptions::new()).iter().map(Result::is_ok).collect();
        assert_eq!(found, expected, "{}", &text[..text.len().min(100)]);
    }
}

#[test]
fn a_sheet_saved_without_its_empty_last_row_or_column_needs_the_first_cell() {
    let (_, solution) = &pairs(1)[0];
    let blanked = |is_blank: fn(usize) -> bool| -> String {
        solution.char_indices().map(|(cell, digit)| if is_blank(cell) { '.' } else { digit }).collect()
    };
    let (no_row, no_column) = (blanked(|cell| cell >= 72 || cell == 40), blanked(|cell| cell % 9 == 8));
    let below_margin = format!(",,,,,,,,\n{}\n", rows(&no_row, blank_as(""), ",")[..8].join("\n"));
    let beside_margin =
        rows(&no_column, blank_as(""), ",").iter().map(|row| format!(",{}\n", &row[..15])).collect();
    for (text, puzzle, (row, column)) in [(below_margin, no_row, (2, 1)), (beside_margin, no_column, (1, 2))]
    {
        let error = read(&text, &ReadOptions::new()).remove(0).unwrap_err();
        assert!(error.message().to_string().contains(".first_cell("), "{error}");
        assert_eq!(read(&text, &ReadOptions::new().first_cell(row, column)), [Ok(puzzle)]);
    }
}
