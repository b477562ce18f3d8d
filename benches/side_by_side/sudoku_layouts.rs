//! Sudoku batches in each layout: CPU time, threads, writing and memory.

use crate::page::{self, Page, ratio, seconds};
use crate::{Setup, backtrail, job, scratch};

const DISTINCT: usize = 50_000;
const COPIES: usize = 20;

/// A layout's name, its header, and a record from its number, puzzle and solution.
type Layout = (&'static str, &'static str, fn(usize, &str, &str) -> String);

const LAYOUTS: [Layout; 13] = [
    ("bare lines", "", |_, puzzle, _| format!("{puzzle}\n")),
    ("`hash puzzle rating` lines", "", |number, puzzle, _| format!("{:012x} {puzzle}  1.2\n", number * 7919)),
    ("CSV", "quizzes,solutions\n", |_, puzzle, solution| {
        format!("{},{solution}\n", puzzle.replace('.', "0"))
    }),
    ("boxed grids", "", |_, puzzle, _| boxed(puzzle)),
    ("titled grids", "", |number, puzzle, _| format!("Grid {number}\n{}\n", rows(puzzle).join("\n"))),
    ("grids with nothing between", "", |_, puzzle, _| rows(puzzle).join("\n") + "\n"),
    ("JSON Lines", "", |number, puzzle, solution| {
        format!("{{\"id\": {number}, \"puzzle\": \"{puzzle}\", \"solution\": \"{solution}\"}}\n")
    }),
    ("JSON Lines of nested lists", "", |_, puzzle, _| {
        let numbers = |row: &&str| row.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect::<Vec<_>>();
        format!("{{\"puzzle\": {:?}}}\n", rows(puzzle).iter().map(numbers).collect::<Vec<_>>())
    }),
    ("`name puzzle` lines", "", |number, puzzle, _| format!("Monday no. {number}\t{puzzle}\n")),
    ("quoted CSV with other columns", "\"id\",\"puzzle\",\"source\",\"rating\"\n", |number, puzzle, _| {
        format!("{number},\"{puzzle}\",\"puzzles2_17_clue\",1.5\n")
    }),
    ("lines of spaced cells", "", |_, puzzle, _| spaced(puzzle, " ") + "\n"),
    ("spreadsheet grids", "", |_, puzzle, _| {
        rows(puzzle).iter().map(|row| spaced(row, ",").replace('.', "") + "\n").collect::<String>() + "\n"
    }),
    ("JSON objects of two lines", "", |number, puzzle, _| {
        format!("{{\"id\": {number},\n \"puzzle\": \"{puzzle}\"}}\n")
    }),
];

fn spaced(cells: &str, between: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(between)
}

fn rows(puzzle: &str) -> Vec<&str> {
    (0..9).map(|row| &puzzle[9 * row..][..9]).collect()
}

fn boxed(puzzle: &str) -> String {
    let grid = puzzle.parse().expect("the puzzle is whole");
    backtrail::problems::sudoku::Symbols::DIGITS.picture(&grid) + "\n"
}

/// Each layout's name and a file of a million puzzles in it, made with these flags of `sudoku generate`.
pub fn write_files(flags: &str) -> Vec<(&'static str, String)> {
    let generate = backtrail(&format!("sudoku generate {DISTINCT} --format csv {flags}"));
    let (.., table) = page::run(&generate).expect("the job runs");
    let write = |(index, (name, header, record)): (usize, &Layout)| {
        let pairs = table.lines().skip(1).enumerate();
        let records: String = pairs.map(|(number, row)| record(number, &row[..81], &row[82..163])).collect();
        (*name, scratch(&format!("layout{index}"), &(header.to_string() + &records.repeat(COPIES))))
    };
    LAYOUTS.iter().enumerate().map(write).collect()
}

fn solve(files: &str) -> String {
    format!("sudoku solve {files}")
}

pub fn layouts(_: &Setup, page: &mut Page) {
    cpu_time(page, "puzzles of 33 clues", &write_files("--clues 33"));
    let files = write_files("");
    cpu_time(page, "minimal puzzles", &files);

    let (bare, csv) = (&files[0].1, &files[2].1);
    page::run(&job("gzip", &format!("-kf {bare}"))).expect("gzip runs");
    let mut commands: Vec<_> = files.iter().map(|(name, file)| (*name, solve(file))).collect();
    commands.push(("gzipped lines", solve(&format!("{bare}.gz"))));
    page.scaling(&commands);
    writing(bare, page);

    page.table("Ten million records, all cores, one run each", &["Input", "Time", "Peak memory"]);
    let (program, ten_times) = (&backtrail("")[0], |file: &str| format!("{file} ").repeat(10));
    let joined = scratch("ten-million", "");
    page::run(&vec!["sh".into(), "-c".into(), format!("cat {} > {joined}", ten_times(bare))]);
    for (name, pipeline) in [
        ("one file of lines", format!("TIMED {program} {}", solve(&joined))),
        ("CSV through a pipe", format!("cat {} | TIMED {program} {}", ten_times(csv), solve(""))),
        ("ten files of JSON Lines", format!("TIMED {program} {}", solve(&ten_times(&files[6].1)))),
        ("ten gzipped files", format!("TIMED {program} {}", solve(&ten_times(&format!("{bare}.gz"))))),
        (
            "ten gzipped files, 64 threads",
            format!("TIMED {program} {} -j64", solve(&ten_times(&format!("{bare}.gz")))),
        ),
    ] {
        let (time, memory, answers) = page::memory(&format!("{pipeline} | wc -l"));
        assert_eq!(answers, (10 * DISTINCT * COPIES).to_string());
        page.row(&[name.to_owned(), seconds(time), memory]);
    }
}

fn cpu_time(page: &mut Page, kind: &str, files: &[(&str, String)]) {
    page.table(
        &format!("A million {kind}, one thread, CPU time while sharing a core with bare lines"),
        &["Layout", "Time", "Against bare lines"],
    );
    let ours = |file: &String| backtrail(&format!("{} -j1", solve(file)));
    for (name, file) in files {
        let times = page.share_a_core(&[ours(file), ours(&files[0].1)]);
        page.row(&[name.to_string(), seconds(times[0]), ratio(Some(times[0]), Some(times[1]))]);
    }
}

/// The system lets one thread at a time write to a file. `dd` writes as much as the answers take, in like pieces.
fn writing(file: &str, page: &mut Page) {
    let (answers, piece) = (scratch("answers", ""), 82 * 512);
    let pieces = DISTINCT * COPIES / 512;
    let times = page.race(&[
        backtrail(&format!("{} -j1 -o {answers}", solve(file))),
        job("dd", &format!("if=/dev/zero of={answers}.dd bs={piece} count={pieces} conv=notrunc")),
    ]);
    page.table(
        "Writing a million answers to one file",
        &["The whole job, one thread", "Writing alone", "Share"],
    );
    let share = times[0].zip(times[1]).map(|(whole, writing)| format!("{:.1}%", 100.0 * writing / whole));
    page.row(&[seconds(times[0]), seconds(times[1]), share.unwrap_or(page::NOT_MEASURED.to_owned())]);
}
