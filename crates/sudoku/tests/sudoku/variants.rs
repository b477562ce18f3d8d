//! Sudoku variants, against brute force on small grids.

use backtrail::problems::sudoku::{
    Batch, GlobalRule, Grid, Propagation, ReadOptions, Reader, Shape, Status, Task,
};
use backtrail::{Input, Search};
use backtrail_testing::{generated, list};
use fastrand::Rng;

/// A random puzzle, as a file and as plain rules.
struct Puzzle {
    size: usize,
    text: String,
    givens: Vec<u8>,
    /// Cells that must all differ.
    groups: Vec<Vec<usize>>,
    cages: Vec<(Vec<usize>, u8)>,
    thermometers: Vec<Vec<usize>>,
}

impl Puzzle {
    /// Its givens, regions, cages and thermometers fit one solution, which the other rules may not allow.
    fn random(size: usize, solution: &[u8], rng: &mut Rng) -> Self {
        let (cells, (box_rows, box_columns)) = (0..size * size, Shape::new(size).unwrap().boxes());
        let givens: Vec<u8> =
            solution.iter().map(|&digit| if rng.usize(..10) < size - 3 { digit } else { 0 }).collect();
        let digits = |values: &[u8]| values.iter().map(u8::to_string).collect::<String>();
        let mut text = format!("variant {size}x{size}\ngivens {}\n", digits(&givens));
        let mut regions: Vec<u8> = cells
            .clone()
            .map(|cell| (cell / size / box_rows * box_rows + cell % size / box_columns) as u8)
            .collect();
        if rng.bool() {
            for (one, other) in (0..12)
                .map(|_| (rng.usize(cells.clone()), rng.usize(cells.clone())))
                .filter(|&(one, other)| solution[one] == solution[other])
            {
                regions.swap(one, other);
            }
            text +=
                &format!("regions\n{}\n", regions.chunks(size).map(digits).collect::<Vec<_>>().join("\n"));
        }
        let those =
            |test: &dyn Fn(usize) -> bool| cells.clone().filter(|&cell| test(cell)).collect::<Vec<_>>();
        let mut groups = Vec::new();
        for line in 0..size {
            groups.extend([
                those(&|cell| cell / size == line),
                those(&|cell| cell % size == line),
                those(&|cell| usize::from(regions[cell]) == line),
            ]);
        }
        for (rule, steps) in [("anti-knight", [(1, 2), (2, 1)]), ("anti-king", [(1, 1), (0, 1)])] {
            if rng.u8(..8) == 0 {
                text += &format!("{rule}\n");
                let is_a_move = |pair: &Vec<usize>| {
                    steps.contains(&(
                        (pair[0] / size).abs_diff(pair[1] / size),
                        (pair[0] % size).abs_diff(pair[1] % size),
                    ))
                };
                groups.extend(
                    cells
                        .clone()
                        .flat_map(|one| (0..one).map(move |other| vec![one, other]))
                        .filter(is_a_move),
                );
            }
        }
        if size == 4 && rng.u8(..4) == 0 {
            text += "windoku\n";
            groups.push(vec![5, 6, 9, 10]);
        }
        let names = |cells: &[usize]| {
            cells.iter().map(|cell| format!(" r{}c{}", cell / size + 1, cell % size + 1)).collect::<String>()
        };
        let mut rising = |mut some: Vec<usize>| {
            some.sort_by_key(|&cell| solution[cell]);
            some.dedup_by_key(|cell| solution[*cell]);
            (rng.u8(..3) > 0).then_some(some)
        };
        let (mut cages, mut thermometers) = (Vec::new(), Vec::new());
        for (number, run) in
            Vec::from_iter(cells.clone()).chunks(2 + usize::from(solution[0]) % (size - 1)).enumerate()
        {
            let Some(some) = rising(run.to_vec()) else { continue };
            if number % 4 == 3 {
                text += &format!("thermometer{}\n", names(&some));
                thermometers.push(some);
            } else {
                let sum = some.iter().map(|&cell| solution[cell]).sum();
                text += &format!("cage {sum}{}\n", names(&some));
                groups.push(some.clone());
                cages.push((some, sum));
            }
        }
        Self { size, text, givens, groups, cages, thermometers }
    }

    /// Whether the cells so far keep the rules that the last of them is in.
    fn allows(&self, cells: &[u8]) -> bool {
        let last = cells.len() - 1;
        let digits =
            |group: &[usize]| group.iter().map(|&cell| cells.get(cell).copied()).collect::<Option<Vec<u8>>>();
        [0, cells[last]].contains(&self.givens[last])
            && self
                .groups
                .iter()
                .filter(|group| group.contains(&last))
                .flatten()
                .all(|&other| other >= last || cells[other] != cells[last])
            && self
                .cages
                .iter()
                .all(|(cage, sum)| digits(cage).is_none_or(|digits| digits.iter().sum::<u8>() == *sum))
            && self
                .thermometers
                .iter()
                .all(|path| digits(path).is_none_or(|digits| digits.is_sorted_by(|low, high| low < high)))
    }

    fn solutions(&self, start: &[u8]) -> Vec<Vec<u8>> {
        if start.len() == self.givens.len() {
            return vec![start.to_vec()];
        }
        let longer = (1..=self.size as u8).map(|digit| [start, &[digit]].concat());
        longer.filter(|cells| self.allows(cells)).flat_map(|cells| self.solutions(&cells)).collect()
    }
}

#[test]
fn variants_agree_with_brute_force() {
    let (mut rng, mut statuses) = (Rng::with_seed(1), Vec::new());
    for (size, count) in [(4, 200), (6, 60)] {
        for (_, full) in generated(Shape::new(size).unwrap(), count) {
            let puzzle = Puzzle::random(size, full.cells(), &mut rng);
            let (grid, expected): (Grid, _) = (
                Grid::parse(&puzzle.text, &ReadOptions::new().variants(true)).unwrap(),
                puzzle.solutions(&[]),
            );
            let answer = |task| {
                Batch::new(task)
                    .run(std::slice::from_ref(&grid), &Search::new().threads(1))
                    .answer()
                    .unwrap()
                    .remove(0)
            };
            assert_eq!(answer(Task::Count).count, expected.len() as u64, "{}", puzzle.text);
            assert_eq!(
                answer(Task::Solve).solution.map(|solution| solution.cells().to_vec()).as_ref(),
                expected.first(),
                "{}",
                puzzle.text
            );
            assert!(
                list(&Search::new(), &grid.to_instance(Propagation::default()))
                    .iter()
                    .all(|solution| solution.solves(&grid))
            );
            assert_eq!(
                full.solves(&grid),
                expected.iter().any(|cells| cells == full.cells()),
                "{}",
                puzzle.text
            );
            statuses.push(answer(Task::Check).status);
        }
    }
    assert!([Status::Unique, Status::Multiple, Status::None].iter().all(|status| statuses.contains(status)));
}

#[test]
fn the_kernel_is_not_given_a_puzzle_with_other_rules() {
    let (puzzles, solutions): (Vec<Grid>, Vec<Grid>) = generated(Shape::CLASSIC, 3).into_iter().unzip();
    for &rule in GlobalRule::ALL {
        let mixed = [puzzles[0].clone(), puzzles[1].clone().with_rule(rule).unwrap(), puzzles[2].clone()];
        let answers = Batch::new(Task::Solve).run(&mixed, &Search::new()).answer().unwrap();
        assert!(answers.iter().map(|answer| answer.status).eq([
            Status::Unique,
            Status::None,
            Status::Unique
        ]));
        assert!(!solutions[1].solves(&mixed[1]));
        let empty = Grid::empty(Shape::CLASSIC).with_rule(rule).unwrap();
        let filled =
            Batch::new(Task::SolveAny).run(std::slice::from_ref(&empty), &Search::new()).answer().unwrap();
        assert!(filled[0].solution.as_ref().unwrap().solves(&empty));
    }
}

#[test]
fn regions_that_do_not_fit_together_are_seen_through() {
    let regions = "bbbbbbbbf baaaaaacf dadacaccf dddeccccf deeeeciif deehhhiff deehhhiff dgggghiii ggggghhii";
    let input = Input::from_bytes("test", format!("variant 9x9\nregions {regions}\n"));
    let puzzle = Reader::new(input, &ReadOptions::new().variants(true)).unwrap().next().unwrap().unwrap();
    let answers =
        Batch::new(Task::Solve).run(&[puzzle], &Search::new().node_limit(100_000)).answer().unwrap();
    assert_eq!(answers[0].status, Status::None);
}

#[test]
fn a_bad_line_costs_its_own_puzzle_and_names_its_cause() {
    for (line, cause) in [
        ("cage r1c1 r1c2", "lacks a sum"),
        ("cage 3 r1c1 r5c1", "`r5c1` is no cell"),
        ("cage 3 r1c2 r1c2", "listed twice"),
        ("cage 3 r1c2 r1c1", "r1c1 is in an earlier cage"),
        ("regions aabb aabb ccdd ccdc", "the region `c` has 5 cells"),
        ("givens 123", "3 cells"),
        ("arrow r1c1 r1c2", "is no rule"),
        ("windoku anti-king", "its own line"),
    ] {
        let text = format!(
            "My puzzles\nVariant 4x4\nCage 1: R1C1\n{line}\n\nvariant 4x4 second\nthermo r1c1,r1c2\n"
        );
        let records: Vec<_> =
            Reader::new(Input::from_bytes("test", text), &ReadOptions::new().variants(true))
                .unwrap()
                .collect();
        let [Err(error), Ok(second)] = &records[..] else { panic!("{line}: {records:?}") };
        assert!(
            error.line() == Some(4) && error.message().to_string().contains(cause) && second.is_variant(),
            "{error}"
        );
    }
    assert!(Reader::new(Input::from_bytes("test", "variant 4x4\nwindoku\n"), &ReadOptions::new()).is_err());
    assert!(
        Grid::parse("cage 3 r1c1 r1c2\n1... .... .... ....", &ReadOptions::new().variants(true))
            .unwrap_err()
            .message()
            .to_string()
            .contains("heading")
    );
}

#[test]
fn nothing_in_a_variant_file_is_dropped_without_a_word() {
    let read = |text: String| {
        Reader::new(Input::from_bytes("test", text), &ReadOptions::new().variants(true))
            .unwrap()
            .collect::<Vec<_>>()
    };
    let (small, rows) = ("1.....2..3.....4", "1...\n..2.\n.3..\n...4");
    for (text, cause) in [
        (format!("variant 4x4\ngivens {small}\nanti king\n"), "is no rule"),
        (format!("variant 4x4\ngivens\n{rows}\nx\n"), "is no rule"),
        (format!("variant 4x4\n{rows}\ndiagonal\n"), "is no rule"),
        (format!("variant 4x4\ngivens {small} x\n"), "17 cells"),
        ("variant 4x4\ngivens\n. . . . 1\n. . .\n....\n....\n".to_owned(), "5 cells"),
        (format!("variant 4x4 anti-king\ngivens {small}\n"), "in the title"),
        (format!("{small}\nvariant 4x4\nwindoku\n"), "before any heading"),
    ] {
        assert!(
            read(text.clone())[0].as_ref().is_err_and(|error| error.message().to_string().contains(cause)),
            "{text}"
        );
    }
    // These are classic files, which merely have the words in them.
    for text in [
        format!("variant,puzzle\nclassic,{small}\n"),
        format!("Variant: classic\nGivens: 4\n{rows}\n"),
        format!("Regions\n{rows}\n"),
        format!("Variant 4x4\n{rows}\n"),
        format!("{{\n\"variant\": \"4x4\",\n\"puzzle\": \"{small}\"\n}}\n"),
    ] {
        assert_eq!(read(text.clone()), [small.parse()], "{text}");
    }
}
