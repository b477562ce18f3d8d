//! Formulas, covers and mazes, written in every layout and cut anywhere, are read as what they are or refused.

use std::fmt::Debug;

use backtrail::problems::cover::{Cover, CoverReader};
use backtrail::problems::route::Maze;
use backtrail::problems::sat::Cnf;
use backtrail::{Goal, Input, InputError};
use fastrand::Rng;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn join<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

/// The whole file must give what is `expected`. One that is cut may also be refused or, if nothing can show the cut,
/// give the start of it, which `is_whole_too` judges.
fn check<T: PartialEq + Debug>(
    rng: &mut Rng,
    text: &str,
    expected: &T,
    read: impl Fn(Input) -> Result<T, InputError>,
    is_whole_too: impl Fn(&T) -> bool,
) {
    let text =
        pick(rng, &["", "\u{feff}"]).to_owned() + &text.replace('\n', pick(rng, &["\n", "\r\n", "\r"]));
    assert_eq!(read(Input::from_bytes("test", text.clone())).as_ref(), Ok(expected), "{text:?}");
    for _ in 0..8 {
        let cut = &text.as_bytes()[..rng.usize(..text.len())];
        if let Ok(found) = read(Input::from_bytes("test", cut)) {
            let is_right = found == *expected || is_whole_too(&found);
            assert!(is_right, "{:?} of {text:?} gave {found:?}", String::from_utf8_lossy(cut));
        }
    }
}

fn check_a_formula(rng: &mut Rng) {
    let variables = rng.i32(2..15);
    let literal = |rng: &mut Rng| rng.i32(1..=variables) * if rng.bool() { 1 } else { -1 };
    let clauses = Vec::from_iter(
        (0..rng.usize(1..12)).map(|_| Vec::from_iter((0..rng.usize(1..5)).map(|_| literal(rng)))),
    );
    let (third, show) = [("", ""), (" 1", "c p show 2 0\n"), ("", "c ind 2 0\n")][rng.usize(..3)];
    let title = pick(rng, &["", "c 1 2 0\n", "Formula 7\n\n", "% note\n"]);
    let mut text = format!("{title}{show}p cnf {variables} {}{third}\n", clauses.len());
    let separator = pick(rng, &[" ", "\t", ",", "\n"]);
    for clause in &clauses {
        text += &join(clause.iter().chain(&[0]), separator);
        text += pick(rng, &["\n", " ", " c 3 0\n", "\nc Jos\u{e9}\n"]);
    }
    text += pick(rng, &["\n", "\n%\n0\n"]);
    let read = |input| {
        let (cnf, _) = Cnf::read(input)?;
        cnf.check_goal(Goal::Count)?;
        Ok((cnf.variables(), cnf.projection(), Vec::from_iter(cnf.clauses().map(<[i32]>::to_vec))))
    };
    let expected = (variables as usize, (!show.is_empty()).then(|| vec![2]), clauses);
    // The last 0 may be left out, so a last clause that is cut at the end of one of its lines looks whole.
    let is_whole_too = |(.., found): &(_, _, Vec<Vec<i32>>)| {
        separator == "\n"
            && found.len() == expected.2.len()
            && expected.2.concat().starts_with(&found.concat())
    };
    check(rng, &text, &expected, read, is_whole_too);
}

fn check_a_cover(rng: &mut Rng) {
    let mut names = vec!["a", "NA", "#rust", "Troms\u{f8}", "x-1", "7", "a/b", "(2)", "it's"];
    rng.shuffle(&mut names);
    names.truncate(rng.usize(3..6));
    let mut rows =
        Vec::from_iter((0..rng.usize(3..7)).map(|_| Vec::from_iter(names.iter().map(|_| rng.bool()))));
    rows.iter_mut().for_each(|row| row[rng.usize(..names.len())] = true);
    let chosen = |row: &Vec<bool>, names: &[String]| {
        Vec::from_iter(names.iter().zip(row).filter(|(_, has)| **has).map(|(name, _)| name.clone()))
    };
    let mut items = Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let (zero, one) = [("0", "1"), ("0.0", "1.0"), ("False", "True")][rng.usize(..3)];
    let cells = |row: &Vec<bool>| Vec::from_iter(row.iter().map(|&has| if has { one } else { zero }));
    let mut reader = CoverReader::default();
    let layout = rng.u8(..5);
    let text = match layout {
        0 => {
            let options = rows
                .iter()
                .map(|row| join(chosen(row, &items), " ") + pick(rng, &["\n", " // a\n", "\n| a\n"]));
            format!("{}\n{}", join(&names, " "), join(options, ""))
        }
        1 => {
            let rows = join(
                rows.iter().map(|row| format!("[{}]", join(cells(row), ", "))),
                pick(rng, &[", ", ",\n "]),
            );
            let (before, after) = [("", ""), ("m = np.array(", ")"), ("{\"matrix\": ", "}")][rng.usize(..3)];
            format!("{before}[{rows}]{after}\n")
        }
        2 => {
            let separator = if one == "1" { pick(rng, &["", " "]) } else { " " };
            format!(
                "{} {}\n{}\n",
                rows.len(),
                names.len(),
                join(rows.iter().map(|row| join(cells(row), separator)), "\n")
            )
        }
        _ => {
            let (separator, corner, has_costs) =
                (pick(rng, &[",", ";", "\t", " "]), pick(rng, &["", "id", "task"]), rng.bool());
            let line = |label: String, cells: Vec<&str>, cost: &str| {
                let label = Some(label.as_str()).filter(|_| !corner.is_empty());
                join(label.into_iter().chain(cells).chain(has_costs.then_some(cost)), separator) + "\n"
            };
            let prefix = if corner == "task" { "t" } else { "" };
            reader = if has_costs { reader.ignore("cost") } else { reader };
            let body = rows
                .iter()
                .enumerate()
                .map(|(index, row)| line(format!("{prefix}{index}"), cells(row), "12.5"));
            pick(rng, &["", "Chores\n\n"]).to_owned()
                + &line(corner.to_owned(), names.clone(), "cost")
                + &join(body, "")
        }
    };
    if matches!(layout, 1 | 2) {
        items = Vec::from_iter((1..=names.len()).map(|number| number.to_string()));
    }
    let expected = Vec::from_iter(rows.iter().map(|row| chosen(row, &items)));
    let options = |cover: Cover| {
        Vec::from_iter((0..cover.options()).map(|own| Vec::from_iter(cover.option(own).map(str::to_owned))))
    };
    let read = |input| Ok(options(reader.read(input)?.0));
    // A size line shows a cut, unless it stands alone, as a line of two items.
    let is_whole_too = |found: &Vec<Vec<String>>| {
        (layout != 2 || found.is_empty())
            && join(expected.concat(), " ").starts_with(&join(found.concat(), " "))
    };
    let text = pick(rng, &["", "// 1 0\n", "# a note\n"]).to_owned() + &text;
    check(rng, &text, &expected, read, is_whole_too);
}

fn check_a_maze(rng: &mut Rng) {
    let (width, height) = (rng.usize(3..7), rng.usize(3..6));
    let mut cells = Vec::from_iter((0..width * height).map(|_| if rng.u8(..3) == 0 { '#' } else { '.' }));
    cells[..3].copy_from_slice(&['S', 'G', '.']);
    rng.shuffle(&mut cells);
    // Spaces at the end of the first row could be padding.
    let floor = if cells[width - 1] == '.' { "." } else { pick(rng, &[".", " "]) };
    let expected = Vec::from_iter(cells.chunks(width).map(|row| join(row, "")));
    let marks = pick(rng, &["SG", "SE", "AB", "sf", "ST"]);
    let separator = if floor == "." { pick(rng, &["", "", " ", ","]) } else { "" };
    let rows = join(cells.chunks(width).map(|row| join(row, separator) + "\n"), "");
    let size = if rng.bool() { format!("{height} {width}\n") } else { String::new() };
    let rows = rows.replace('S', &marks[..1]).replace('G', &marks[1..]).replace('.', floor);
    let text = format!("{}{size}{rows}", pick(rng, &["", "The maze, #2\n\n"]));
    let read = |input| {
        let drawn = String::from_utf8(Maze::read(input)?.draw(&[])).unwrap();
        let plain = drawn.replace(&marks[1..], "G").replace(&marks[..1], "S").replace(' ', ".");
        Ok(Vec::from_iter(plain.lines().map(str::to_owned)))
    };
    // In a lone row, the spaces between cells are floor.
    let is_whole_too = |found: &Vec<String>| {
        size.is_empty()
            && (expected.concat().starts_with(&found.concat()) || separator == " " && found.len() == 1)
    };
    check(rng, &text, &expected, read, is_whole_too);
}

#[test]
fn the_row_numbers_of_a_short_frame_are_no_item() {
    let frame = || Input::from_bytes("test", "   a  b\n0  1  1\n1  1  1\n");
    assert!(Cover::read(frame()).unwrap_err().message().to_string().contains(".header(true)"));
    assert!(CoverReader::default().header(true).read(frame()).unwrap().0.option(1).eq(["a", "b"]));
}

#[test]
fn every_layout_gives_the_same_problem_or_an_error() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        check_a_formula(rng);
        check_a_cover(rng);
        check_a_maze(rng);
    }
}
