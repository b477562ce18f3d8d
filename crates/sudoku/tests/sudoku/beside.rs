//! What stands beside a puzzle is used or refused, and never changes the puzzle into another.

use backtrail::problems::sudoku::{Batch, Format, Grid, ReadOptions, Reader, Task};
use backtrail::{Input, InputError, Search};
use fastrand::Rng;
use serde_json::json;

/// A 6x6 puzzle as plain data.
#[derive(Clone, Default)]
struct Case {
    givens: Vec<u8>,
    solution: Vec<u8>,
    regions: Option<Vec<usize>>,
    cages: Vec<(usize, [usize; 2])>,
}

const SOLUTION: &str = "231564564231315642426315153426642153";
const REGIONS: [&str; 2] = ["aaaabbaabbbbcccdddcccdddeeeeffeeffff", "aabbbbaacbbdaacccdeccdddeeefdfeeffff"];

fn random_case(rng: &mut Rng, has_regions: bool, has_cages: bool) -> Case {
    let solution: Vec<u8> = SOLUTION.bytes().map(|digit| digit - b'0').collect();
    let givens = solution.iter().map(|&digit| if rng.bool() { digit } else { 0 }).collect();
    let regions = rng.choice(REGIONS).unwrap().bytes().map(|name| usize::from(name - b'a')).collect();
    let cages = (0..18).filter(|&pair| has_cages && (pair == 0 || rng.bool()));
    let cage =
        |pair: usize| (usize::from(solution[2 * pair] + solution[2 * pair + 1]), [2 * pair, 2 * pair + 1]);
    Case { givens, regions: has_regions.then_some(regions), cages: cages.map(cage).collect(), solution }
}

fn name(cell: usize) -> String {
    format!("r{}c{}", cell / 6 + 1, cell % 6 + 1)
}

fn digits(cells: &[u8]) -> String {
    cells.iter().map(|&digit| if digit == 0 { '.' } else { char::from(b'0' + digit) }).collect()
}

fn rows(cells: &str) -> String {
    cells.as_bytes().chunks(6).map(|row| format!("{}\n", std::str::from_utf8(row).unwrap())).collect()
}

impl Case {
    fn map(&self, first: u8) -> String {
        self.regions.iter().flatten().map(|&region| char::from(first + region as u8)).collect()
    }

    fn cage_lines(&self, between: &str) -> String {
        let cage =
            |(sum, [one, other]): &(usize, [usize; 2])| format!("cage {sum} {} {}", name(*one), name(*other));
        self.cages.iter().map(cage).collect::<Vec<_>>().join(between)
    }

    fn as_variant(&self) -> String {
        let regions =
            self.regions.as_ref().map(|_| format!("regions {}\n", self.map(b'a'))).unwrap_or_default();
        format!("variant 6x6\ngivens {}\n{regions}{}\n", digits(&self.givens), self.cage_lines("\n"))
    }

    /// The rules in a form that does not depend on how the regions are named.
    fn summary(&self) -> String {
        summary(&Grid::parse(&self.as_variant(), &options()).unwrap())
    }
}

fn summary(grid: &Grid) -> String {
    format!("{grid} {}", grid.rules_text())
}

fn options() -> ReadOptions {
    ReadOptions::new().variants(true)
}

fn read_with(text: impl Into<Vec<u8>>, options: &ReadOptions) -> Vec<Result<String, InputError>> {
    let summaries = |reader: Reader| reader.map(|grid| grid.map(|grid| summary(&grid))).collect();
    Reader::new(Input::from_bytes("test", text), options).map_or_else(|error| vec![Err(error)], summaries)
}

fn read(text: impl Into<Vec<u8>>) -> Vec<Result<String, InputError>> {
    read_with(text, &options())
}

/// The output of a batch on three threads, and then its notices.
fn stream(batch: &Batch, text: impl Into<Vec<u8>>) -> (String, String) {
    let (inputs, mut out, mut notices) = ([Ok(Input::from_bytes("test", text))], Vec::new(), String::new());
    let outcome = batch.stream(inputs, &Search::new().threads(3), &mut out, |notice| {
        notices += &notice.message().to_string()
    });
    assert!(outcome.unwrap().is_complete());
    (String::from_utf8(out).unwrap(), notices)
}

/// A way to write a file, and whether a record that is cut short always shows it.
struct Layout {
    name: &'static str,
    head: &'static str,
    record: fn(&Case, &str) -> String,
    tail: &'static str,
    takes_cages: bool,
    shows_cuts: bool,
}

const fn layout(name: &'static str, head: &'static str, record: fn(&Case, &str) -> String) -> Layout {
    Layout { name, head, record, tail: "", takes_cages: true, shows_cuts: true }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn json_record(case: &Case, note: &str) -> String {
    let cages: Vec<_> =
        case.cages.iter().map(|(sum, cells)| json!({ "total": sum, "cells": cells })).collect();
    let regions = case.regions.as_ref().map(|regions| regions.chunks(6).collect::<Vec<_>>());
    let (grid, solutions) = (case.givens.chunks(6).collect::<Vec<_>>(), [digits(&case.solution)]);
    json!({ "by": note, "grid": grid, "solutions": solutions, "extra": { "cages": cages }, "regions": regions }).to_string()
}

const LAYOUTS: &[Layout] = &[
    Layout { shows_cuts: false, ..layout("variants", "", |case, _| case.as_variant()) },
    Layout {
        shows_cuts: false,
        ..layout("lines", "", |case, _| {
            format!("{} {} 1.5 {}\n", digits(&case.givens), case.map(b'A'), case.cage_lines("; "))
        })
    },
    Layout {
        shows_cuts: false,
        takes_cages: false,
        ..layout("lines with digits for regions", "", |case, _| {
            format!("{},{}\n", case.map(b'0'), digits(&case.givens))
        })
    },
    Layout {
        shows_cuts: false,
        takes_cages: false,
        ..layout("sections", "", |case, _| {
            let regions = case.regions.as_ref().map(|_| format!("Regions:\n{}", rows(&case.map(b'1'))));
            let [givens, solution] = [&case.givens, &case.solution].map(|cells| rows(&digits(cells)));
            format!("Puzzle:\n{givens}{}\nSolution:\n{solution}\n", regions.unwrap_or_default())
        })
    },
    layout("CSV", "Set 1,,,\nby,Cages,puzzle,Regions,id\n", |case, note| {
        format!("{},{},{},{},7\n", quoted(note), case.cage_lines(" "), digits(&case.givens), case.map(b'1'))
    }),
    layout("CSV with odd headings", "a;b;rules;c\r\n", |case, note| {
        format!(
            "{};{};{};{}\r\n",
            case.map(b'a'),
            digits(&case.givens),
            quoted(&case.cage_lines("; ")),
            quoted(note)
        )
    }),
    layout("JSON Lines", "", |case, note| json_record(case, note) + "\n"),
    Layout {
        tail: "]}",
        ..layout("JSON", "{\"name\": \"x\", \"games\": [", |case, note| json_record(case, note) + ",\n")
    },
    layout("Python", "", |case, _| {
        let pair = |&cell: &usize| (cell / 6, cell % 6);
        let cages: Vec<_> = case.cages.iter().map(|(sum, cells)| (sum, cells.each_ref().map(pair))).collect();
        format!("{{'board': {:?},\n 'cages': {cages:?}, 'jigsaw': '{}'}}\n", case.givens, case.map(b'a'))
    }),
    layout("f-puzzles", "", |case, note| {
        let cell = |cell: usize| {
            let mut object = json!({ "value": case.solution[cell], "centerPencilMarks": [1, 2] });
            object["given"] = (case.givens[cell] > 0).into();
            case.regions.iter().for_each(|regions| object["region"] = regions[cell].into());
            object
        };
        let grid: Vec<Vec<_>> = (0..6).map(|row| (6 * row..6 * row + 6).map(cell).collect()).collect();
        let cage = |(sum, cells): &(usize, [usize; 2])| json!({ "cells": cells.map(name), "value": sum.to_string() });
        let cages: Vec<_> = case.cages.iter().map(cage).collect();
        let rules = "Normal sudoku rules apply in every row, column and region.";
        json!({ "size": 6, "title": note, "ruleset": rules, "grid": grid, "killercage": cages, "solution": case.solution })
            .to_string()
            + "\n"
    }),
];

const NOTES: [&str; 6] = ["", "#1, \"best\"", "Troms\u{f8}; 2.5", "a cage {of} [gold]", "two\nlines", "NA"];

#[test]
fn every_layout_gives_the_same_puzzles_or_an_error_wherever_it_is_cut() {
    let mut rng = Rng::with_seed(1);
    for round in 0..24 {
        for layout in LAYOUTS {
            let (has_regions, has_cages) = (round % 2 == 1, round % 4 > 1 && layout.takes_cages);
            let cases: Vec<Case> =
                (0..rng.usize(1..4)).map(|_| random_case(&mut rng, has_regions, has_cages)).collect();
            let records = cases.iter().map(|case| (layout.record)(case, rng.choice(NOTES).unwrap()));
            let text = [layout.head, &records.collect::<String>(), layout.tail].concat();
            let expected: Vec<_> = cases.iter().map(|case| Ok(case.summary())).collect();
            assert_eq!(read(text.clone()), expected, "{}:\n{text}", layout.name);

            let cut = &text.as_bytes()[..rng.usize(..text.len())];
            let found = read(cut);
            // Where rules are optional, the last record may be a whole one with fewer of them.
            let whole = found.len() - usize::from(!layout.shows_cuts);
            for (index, found) in found.iter().enumerate().take(whole) {
                let text = String::from_utf8_lossy(cut);
                assert!(found.is_err() || *found == expected[index], "{}: {found:?} in\n{text}", layout.name);
            }
        }
    }
}

#[test]
fn what_is_written_reads_back_with_its_rules() {
    let mut rng = Rng::with_seed(2);
    for layout in LAYOUTS {
        let case = random_case(&mut rng, true, layout.takes_cages);
        let text = [layout.head, &(layout.record)(&case, "=1"), layout.tail].concat();
        for format in [Format::Csv, Format::Json] {
            let (out, _) = stream(&Batch::new(Task::Check).read_as(options()).format(format), text.clone());
            assert_eq!(read(out.clone()), [Ok(case.summary())], "{out}");
        }
    }
}

#[test]
fn variants_of_several_sizes_read_back() {
    let text = std::fs::read_to_string("../../samples/variants.txt").unwrap()
        + "variant 6x6\nboxes 3x2\ndiagonals\n";
    for format in [Format::Csv, Format::Json] {
        let (out, _) = stream(&Batch::new(Task::SolveAny).read_as(options()).format(format), text.clone());
        assert_eq!(read(out.clone()), read(text.clone()), "{out}");
        assert!(read(out).iter().all(Result::is_ok));
    }
}

const PUZZLE: &str = "1.....2..3.....4";

#[test]
fn a_rule_that_is_not_known_is_refused_by_name_until_it_is_left_out() {
    for (text, name) in [
        (format!(r#"{{"grid": "{PUZZLE}", "arrow": [{{"cells": ["R1C1"]}}]}}"#), "arrow"),
        (format!(r#"{{"grid": "{PUZZLE}", "nonconsecutive": true}}"#), "nonconsecutive"),
        (format!(r#"{{"grid": "{PUZZLE}", "diagonal+": true}}"#), "diagonal+"),
        (format!(r#"{{"grid": "{PUZZLE}", "dots": [[0, 1], [4, 5]]}}"#), "dots"),
        (
            format!(
                r#"{{"grid": "{PUZZLE}", "ruleset": "Normal rules. Each diagonal also has every digit."}}"#
            ),
            "ruleset",
        ),
        (format!(r#"{{"grid": "{PUZZLE}", "cages": [{{"sum": 3, "cells": [1, 2]}}]}}"#), "cages"),
        (
            format!(r#"{{"grid": "{PUZZLE}", "cages": [{{"value": 6, "op": "*", "cells": [0, 1]}}]}}"#),
            "cages",
        ),
        (format!(r#"{{"puzzles": ["{PUZZLE}"], "variant": "diagonal"}}"#), "variant"),
        (format!(r#"{{"puzzle": {{"0": "{PUZZLE}"}}, "regions": {{"0": "aaabacbbccbdcddd"}}}}"#), "regions"),
        (
            "board = [[1,0,0,0],[0,0,2,0],[0,3,0,0],[0,0,0,4]]\ncages = [(3, [(0, 0), (0, 1)])]".to_owned(),
            "cages",
        ),
        (format!("puzzle,type\n{PUZZLE},killer"), "type"),
        (format!("puzzle,variant\n{PUZZLE},wordoku-plus"), "variant"),
        (format!("puzzle,more\n{PUZZLE},arrow r1c1 r1c2 r1c3"), "more"),
        (format!("{PUZZLE} aabbacbbccddeeff"), "notes"),
        (format!("{PUZZLE} aaabacbbcc"), "notes"),
        (format!("{PUZZLE} 3:0,1;7:2,3;9:4,5,6"), "notes"),
        (format!("Sudoku X\n{PUZZLE}"), "titles"),
        ("Anti-knight, by Bob\n1...\n..2.\n.3..\n...4".to_owned(), "titles"),
        (format!("Variant: X\nid,puzzle\n1,{PUZZLE}"), "titles"),
        (format!("{PUZZLE} cage 3 r1"), "notes"),
        (format!(r#"{{"grid": "{PUZZLE}", "title": "Killer Sudoku 7"}}"#), "title"),
        (format!(r#"{{"grid": "{PUZZLE}", "even": [{{"cell": "R1C1"}}]}}"#), "even"),
        (
            format!(
                r#"{{"grid": "{PUZZLE}", "ruleset": "Normal rules apply. Digits that touch may not sum to 5."}}"#
            ),
            "ruleset",
        ),
        (format!(r#"{{"windoku": [{{"grid": "{PUZZLE}"}}]}}"#), "windoku"),
    ] {
        let found = read(text.clone());
        let remedy = format!("`.ignore({name})`");
        assert!(
            found[0].as_ref().is_err_and(|error| error.message().to_string().contains(&remedy)),
            "{text}: {found:?}"
        );
        assert_eq!(read_with(text.clone(), &options().ignore(name)), [Ok(format!("{PUZZLE} "))], "{text}");
    }
    assert!(read_with(format!("id,puzzle\n1,{PUZZLE}"), &options().ignore("cages"))[0].is_err());
}

#[test]
fn a_rule_that_is_named_is_used_and_other_fields_are_harmless() {
    for (fields, rules) in [
        (r#""variant": "Sudoku X""#, "diagonals"),
        (r#""diagonal+": true, "diagonal-": true, "antiknight": true"#, "anti-knight; diagonals"),
        (r#""constraints": {"isAntiKing": true, "windoku": false}"#, "anti-king"),
        (r#""thermometer": [{"lines": [["R1C1", "R1C2"]]}]"#, "thermometer r1c1 r1c2"),
        (r#""regions": [[1,2,3,5], [4,7,8,11], [6,9,10,13], [12,14,15,16]]"#, "regions aaabacbbccbdcddd"),
        (r#""regions": "aabbaabbccddccdd", "variant": "classic", "type": "daily""#, ""),
        (
            r#""region": "Europe", "difficulty": "killer", "symmetry": "diagonal", "tags": ["new"], "cages": []"#,
            "",
        ),
        (r#""rules": "Normal sudoku rules apply. Have fun!", "name": "Killer", "box_size": [2, 2]"#, ""),
        (
            r#""rules": "Fill every row, column and box with the digits 1 to 4.", "source": "sudoku-extreme""#,
            "",
        ),
        (r#""steps": [[0, 1, 2]], "why": "Only r1c2 can take a 2, and so then r2c1 must take a 3.""#, ""),
    ] {
        assert_eq!(read(format!(r#"{{"puzzle": "{PUZZLE}", {fields}}}"#)), [Ok(format!("{PUZZLE} {rules}"))]);
    }
}

#[test]
fn a_solution_or_a_state_is_no_second_puzzle() {
    let case = random_case(&mut Rng::with_seed(3), false, false);
    let (puzzle, solution) = (digits(&case.givens), digits(&case.solution));
    for record in [
        format!("Puzzle: {puzzle}\nSolution: {solution}\n"),
        format!("{}\n# Solution to puzzle 1\n{}\n", rows(&puzzle), rows(&solution)),
        format!(
            "[Puzzle]\n{}[State]\n{}[PencilMarks]\n,,12,,\n[Solution]\n{}",
            rows(&puzzle),
            rows(&puzzle),
            rows(&solution)
        ),
        format!(
            "{{\"input\": \"{puzzle}\", \"solutions\": [{:?}]}}\n",
            case.solution.chunks(6).collect::<Vec<_>>()
        ),
    ] {
        // Enough for several blocks.
        assert_eq!(
            stream(&Batch::new(Task::Verify), record.repeat(150)).0,
            "correct\n".repeat(150),
            "{record}"
        );
    }
    let found = read(format!("Solution:\n{}\nPuzzle:\n{}", rows(&solution), rows(&puzzle)));
    assert!(found[0].as_ref().unwrap_err().message().to_string().contains("no puzzle of its own above"));
}

#[test]
fn a_solution_far_down_is_never_a_puzzle() {
    let puzzle = digits(&random_case(&mut Rng::with_seed(3), false, false).givens);
    let (line, grid) = (format!("{puzzle}\n"), rows(&puzzle) + "\n");
    for (above, solution) in [
        (&line, format!("Solution: {SOLUTION}\n")),
        (&line, format!("Solutions\n{SOLUTION}\n")),
        (&grid, format!("Answer 7\n{}\n", rows(SOLUTION))),
        (&grid, format!("Solutions\n\n{}\n", rows(SOLUTION))),
    ] {
        for count in [300, 9000] {
            let found = read(above.repeat(count) + &solution + above);
            assert_eq!(found.len(), count + 1, "{solution}");
            let error = found[count].as_ref().unwrap_err();
            assert!(error.message().to_string().contains("a solution is labelled here"), "{error}");
            assert_eq!(error.line(), Some((count * above.lines().count() + 1) as u64));
        }
    }
    // Without a label, a full grid is a puzzle like any other.
    assert!(read(line.repeat(300) + "last " + SOLUTION).iter().all(Result::is_ok));
}

#[test]
fn a_label_at_the_end_of_a_block_stays_with_its_solution() {
    let (line, grid) = (format!("{PUZZLE}\n"), "1...\n..2.\n.3..\n...4\n\n".to_owned());
    for (above, solution) in [
        (&line, "Solution:\n\n1243342143122134\n"),
        (&line, "# Solution\n1243342143122134\n"),
        (&grid, "# Solution\n1243\n3421\n4312\n2134\n\n"),
    ] {
        // The first block ends after 8 KiB. A comment moves the label past that place, byte by byte.
        let count = 8100 / above.len();
        for padding in 50..110 {
            let found = read(format!("{}#{}\n{solution}{above}", above.repeat(count), " ".repeat(padding)));
            let (last, before) = found.split_last().unwrap();
            let is_refused = last.as_ref().is_err_and(|error| error.to_string().contains("is labelled here"));
            assert!(is_refused && before.len() <= count, "{solution} at {padding}: {last:?}");
        }
    }
}

#[test]
fn a_rule_that_a_line_below_the_puzzle_only_speaks_of_is_refused() {
    let text = format!("{PUZZLE}\nKropki dots: r1c1 r1c2\n");
    let found = read(text.clone());
    assert!(
        found[0].as_ref().is_err_and(|error| error.to_string().contains("`Kropki` speaks of")),
        "{found:?}"
    );
    assert_eq!(read_with(text, &options().ignore("notes")), [Ok(format!("{PUZZLE} "))]);
}

#[test]
fn a_key_to_leave_out_must_be_somewhere_in_the_json() {
    let plain = format!("{{\"grid\": \"{PUZZLE}\"}}\n").repeat(2000);
    let text = format!("{plain}{{\"grid\": \"{PUZZLE}\", \"arrows\": [[0, 1]]}}\n{plain}");
    assert_eq!(read_with(text.clone(), &options().ignore("Arrows")), vec![Ok(format!("{PUZZLE} ")); 4001]);
    let error = read_with(text, &options().ignore("arrow")).pop().unwrap().unwrap_err();
    assert!(error.to_string().contains("there is no key `arrow` to leave out"), "{error}");
}

#[test]
fn the_candidates_of_a_grid_of_letters_read_back() {
    let puzzle = ".I..E...FDEAG..C.......A......A.G..BHG.....IDA..F.D......B.......I..HGDAG...A..E.\n";
    let table = stream(&Batch::new(Task::Candidates).format(Format::Csv), puzzle.to_owned()).0;
    let solve = |text: String| stream(&Batch::new(Task::Solve), text).0;
    assert_eq!(solve(table), solve(puzzle.to_owned()));
}

#[test]
fn a_rule_far_down_is_never_passed_over_and_one_section_holds_no_puzzle_back() {
    let grids = "1...\n..2.\n.3..\n...4\n\n".repeat(100);
    let found = read(grids.clone() + "cage 3 r1c1 r1c2\n");
    assert_eq!(found.last().unwrap().as_ref().unwrap_err().line(), Some(501));
    let found = read(format!("1...\n..2.\n.3..\n...4\ncage 3 r1c1 r1c2\n{}", grids.repeat(10)));
    assert_eq!(found[0], Ok(format!("{PUZZLE} cage 3 r1c1 r1c2")));
    assert_eq!(found[1..], vec![Ok(format!("{PUZZLE} ")); 1000]);
}

#[test]
fn spaces_letters_objects_and_exports_spell_the_same_puzzle() {
    let puzzle = ".9..5...64517..3.......1......1.7..287.....941..6.4......2.......9..87417...1..5.";
    let drawn = |row: &dyn Fn(Vec<String>) -> String, between: &str| -> String {
        let cells: Vec<String> = puzzle.replace('.', " ").chars().map(String::from).collect();
        cells
            .chunks(9)
            .map(|cells| row(cells.chunks(3).map(|part| part.join(between)).collect()) + "\n")
            .collect()
    };
    let each = |cell: &dyn Fn(u32) -> String| -> String {
        puzzle.chars().map(|digit| cell(digit.to_digit(10).unwrap_or(0))).collect()
    };
    for text in [
        drawn(&|boxes| format!("| {} |", boxes.join(" | ")), "   "),
        drawn(&|boxes| format!("|{}|", boxes.join("|")), ""),
        drawn(&|boxes| boxes.join(" | ").trim_end().to_owned(), " "),
        drawn(&|boxes| boxes.concat().trim_end().to_owned(), ""),
        each(&|digit| char::from(b".abcdefghi"[digit as usize]).to_string()),
        format!("[{}]", each(&|digit| format!(r#"{{"value": {}, "fixed": {}}},"#, digit.max(1), digit > 0))),
        format!(
            "<opensudoku><game data=\"version: 4&#10;{}\"/></opensudoku>",
            each(&|digit| format!("{}|5|0|{}|", digit.max(1), u8::from(digit == 0)))
        ),
    ] {
        assert_eq!(read(text.clone()), [Ok(format!("{puzzle} "))], "{text}");
    }
}

#[test]
fn a_byte_that_is_not_valid_matters_only_where_it_is_passed_through() {
    let text = [b"Troms\xf8\nname,puzzle\nTroms\xf8,".as_slice(), PUZZLE.as_bytes()].concat();
    assert_eq!(read(text.clone()), [Ok(format!("{PUZZLE} "))]);
    let table = |options| stream(&Batch::new(Task::Check).format(Format::Csv).read_as(options), text.clone());
    assert!(table(options()).1.contains(".encoding("));
    assert!(table(options().encoding("latin1".parse().unwrap())).0.contains("Troms\u{f8},"));
}
