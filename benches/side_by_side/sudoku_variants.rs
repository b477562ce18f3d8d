//! Killers and jigsaws, against Gecode.

use std::fmt::Write;

use fastrand::Rng;

use crate::inputs::scratch;
use crate::page::{Page, ratio, seconds};
use crate::timing::{self, backtrail, job};

const PUZZLES: usize = 30;

pub fn against_gecode(page: &mut Page) {
    page.table(
        &format!("Proving {PUZZLES} variants unique, one thread; Gecode's time is what it reports of its searches alone"),
        &["Kind", "Time", "Gecode's time", "Speed-up", "Its best search"],
    );
    let solutions = timing::run_ours(&format!("sudoku generate {PUZZLES} --solved")).output;
    for (kind, make) in
        [("killer", Variant::killer as fn(&[u8], &mut Rng) -> Variant), ("jigsaw", Variant::jigsaw)]
    {
        let mut rng = Rng::with_seed(1);
        let digits = |line: &str| line.bytes().map(|digit| digit - b'0').collect::<Vec<u8>>();
        let mut puzzles: Vec<Variant> = solutions.lines().map(|line| make(&digits(line), &mut rng)).collect();
        minimise(&mut puzzles, &mut rng);
        let time = page.race(&[backtrail(&check_command(&puzzles))])[0];
        let searches =
            [("first_fail", ""), ("dom_w_deg", ""), ("first_fail", ":: domain"), ("dom_w_deg", ":: domain")];
        let total = |(pick, strength)| {
            Some((
                puzzles.iter().map(|puzzle| puzzle.gecode_seconds(pick, strength)).sum::<Option<f64>>()?,
                format!("{pick} {strength}"),
            ))
        };
        let (theirs, search) =
            searches.into_iter().filter_map(total).min_by(|one, other| one.0.total_cmp(&other.0)).unzip();
        page.row(&[
            kind,
            &seconds(time),
            &seconds(theirs),
            &ratio(theirs, time),
            search.unwrap_or_default().trim(),
        ]);
    }
}

fn check_command(puzzles: &[Variant]) -> String {
    format!(
        "sudoku check {} -j1",
        scratch("variants.txt", &puzzles.iter().map(Variant::text).collect::<String>())
    )
}

/// Takes away every given that a puzzle can spare and still have one solution.
fn minimise(puzzles: &mut [Variant], rng: &mut Rng) {
    let mut cells = Vec::from_iter(0..81);
    rng.shuffle(&mut cells);
    for cell in cells {
        let digits: Vec<u8> =
            puzzles.iter_mut().map(|puzzle| std::mem::take(&mut puzzle.givens[cell])).collect();
        let verdicts = timing::run_ours(&check_command(puzzles)).output;
        for ((puzzle, digit), verdict) in puzzles.iter_mut().zip(digits).zip(verdicts.lines()) {
            if verdict != "unique" {
                puzzle.givens[cell] = digit;
            }
        }
    }
}

struct Variant {
    givens: Vec<u8>,
    regions: Vec<usize>,
    cages: Vec<(u8, Vec<usize>)>,
}

fn neighbours(cell: usize) -> impl Iterator<Item = usize> {
    (0..81).filter(move |other| (cell / 9).abs_diff(other / 9) + (cell % 9).abs_diff(other % 9) == 1)
}

impl Variant {
    fn classic(solution: &[u8]) -> Self {
        Self {
            givens: solution.to_vec(),
            regions: (0..81).map(|cell| cell / 27 * 3 + cell % 9 / 3).collect(),
            cages: Vec::new(),
        }
    }

    /// Cages of up to five cells cover the grid.
    fn killer(solution: &[u8], rng: &mut Rng) -> Self {
        let (mut puzzle, mut is_free) = (Self::classic(solution), [true; 81]);
        while let Some(start) = (0..81).find(|&cell| is_free[cell]) {
            let mut cells = vec![start];
            for _ in 1..rng.usize(2..=5) {
                let fits = |&next: &usize| {
                    is_free[next] && cells.iter().all(|&cell| solution[cell] != solution[next])
                };
                cells.extend(
                    rng.choice(Vec::from_iter(cells.iter().flat_map(|&cell| neighbours(cell)).filter(fits))),
                );
            }
            cells.iter().for_each(|&cell| is_free[cell] = false);
            puzzle.cages.push((cells.iter().map(|&cell| solution[cell]).sum(), cells));
        }
        puzzle
    }

    /// Boxes trade cells that have the same digit and touch each other's region.
    fn jigsaw(solution: &[u8], rng: &mut Rng) -> Self {
        let mut puzzle = Self::classic(solution);
        for (one, other) in (0..3000).map(|_| (rng.usize(..81), rng.usize(..81))) {
            let touches = |cell, of: usize| {
                neighbours(cell).any(|next| next != of && puzzle.regions[next] == puzzle.regions[of])
            };
            if solution[one] == solution[other] && touches(one, other) && touches(other, one) {
                puzzle.regions.swap(one, other);
            }
        }
        puzzle
    }

    fn text(&self) -> String {
        let givens: String = self.givens.iter().map(u8::to_string).collect();
        let regions: String = self.regions.iter().map(usize::to_string).collect();
        let names = |cells: &[usize]| {
            cells.iter().map(|cell| format!(" r{}c{}", cell / 9 + 1, cell % 9 + 1)).collect::<String>()
        };
        let cages: String =
            self.cages.iter().map(|(sum, cells)| format!("cage {sum}{}\n", names(cells))).collect();
        format!("variant 9x9\ngivens {givens}\nregions {regions}\n{cages}")
    }

    fn gecode_seconds(&self, pick: &str, strength: &str) -> Option<f64> {
        let list =
            |cells: &[usize]| cells.iter().map(|cell| format!("x{cell}")).collect::<Vec<_>>().join(",");
        let range = |given: u8| if given == 0 { "1..9".to_owned() } else { format!("{given}..{given}") };
        let mut text: String =
            (0..81).map(|cell| format!("var {}: x{cell};\n", range(self.givens[cell]))).collect();
        let those = |test: &dyn Fn(usize) -> bool| (0..81).filter(|&cell| test(cell)).collect::<Vec<_>>();
        let units = (0..9).flat_map(|at| {
            [
                those(&|cell| cell / 9 == at),
                those(&|cell| cell % 9 == at),
                those(&|cell| self.regions[cell] == at),
            ]
        });
        for group in units.chain(self.cages.iter().map(|(_, cells)| cells.clone())) {
            writeln!(text, "constraint all_different_int([{}]) {strength};", list(&group)).ok()?;
        }
        for (sum, cells) in &self.cages {
            writeln!(text, "constraint int_lin_eq({:?},[{}],{sum});", vec![1; cells.len()], list(cells))
                .ok()?;
        }
        writeln!(
            text,
            "solve :: int_search([{}],{pick},indomain_min,complete) satisfy;",
            list(&those(&|_| true))
        )
        .ok()?;
        let flags = format!("-n 2 -s -t 2000 {}", scratch("variant.fzn", &text));
        let output = timing::run(&job("fzn-gecode", &flags))?.output;
        assert!(output.matches("----------").count() <= 1, "Gecode finds two solutions");
        output.lines().find_map(|line| line.strip_prefix("%%%mzn-stat: solveTime=")?.parse().ok())
    }
}
