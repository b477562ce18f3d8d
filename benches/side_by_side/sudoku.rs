//! Sudoku: the kernel and the generator.

use backtrail::Isa;

use crate::page::{self, Page, ratio, seconds};
use crate::{Setup, backtrail, job, peer, scratch};

/// The puzzles of a public collection, with nothing around them, as the probes need.
fn puzzles(setup: &Setup, name: &str) -> Vec<String> {
    setup
        .text(&format!("sudoku/{name}.txt"))
        .lines()
        .filter(|line| line.len() == 81 && !line.starts_with('#'))
        .map(str::to_owned)
        .collect()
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

pub fn kernel(setup: &Setup, page: &mut Page) {
    let isas: Vec<Isa> = Isa::available().collect();
    let columns = [
        "Puzzles",
        "Path",
        "Microseconds each",
        "Cycles each",
        "Against the probe",
        "Against tdoku",
        "Against the `sudoku` crate",
    ];
    page.table("`sudoku solve`, uniqueness proved, one thread, whole process", &columns);
    for name in ["17-clue", "top1465", "hardest-11plus", "hardest-1106"] {
        let puzzles = puzzles(setup, name);
        let file = scratch(name, &(puzzles.join("\n") + "\n"));
        let mut jobs = vec![job(&setup.tdoku, &file), peer(&format!("sudoku-solve {file}"))];
        for isa in &isas {
            jobs.extend([
                backtrail(&format!("sudoku solve {file} -j1 --isa {isa}")),
                job(setup.probes.join(format!("sudoku_{isa}")), &file),
            ]);
        }
        let times = page.race(&jobs);
        for (isa, pair) in isas.iter().zip(times[2..].chunks(2)) {
            let each = pair[0].map_or(page::NOT_MEASURED.to_owned(), |time| {
                format!("{:.2}", 1e6 * time / puzzles.len() as f64)
            });
            page.row(&[
                name.to_owned(),
                isa.to_string(),
                each,
                page::cycles(pair[0], puzzles.len() as f64),
                ratio(pair[1], pair[0]),
                ratio(times[0], pair[0]),
                ratio(times[1], pair[0]),
            ]);
        }
    }
    shuffles(setup, page);
    let (hard, easy) = (
        setup.path("sudoku/hardest-11plus.txt"),
        scratch("easy", &(puzzles(setup, "17-clue").join("\n") + "\n").repeat(20)),
    );
    page.scaling(&[
        ("hardest-11plus", format!("sudoku solve {hard}")),
        ("17-clue, 20 times over", format!("sudoku solve {easy}")),
    ]);

    page.table(
        "Each puzzle of `traps.txt`, the slowest of `solve` and `check`, whole process",
        &["Path", "Slowest"],
    );
    for isa in isas {
        let files = puzzles(setup, "traps")
            .into_iter()
            .enumerate()
            .map(|(index, puzzle)| scratch(&format!("trap{index}"), &puzzle));
        let jobs: Vec<_> = files
            .flat_map(|file| {
                ["solve", "check"].map(|task| backtrail(&format!("sudoku {task} {file} -j1 --isa {isa}")))
            })
            .collect();
        let slowest = page.race(&jobs).into_iter().flatten().reduce(f64::max);
        page.row(&[isa.to_string(), seconds(slowest)]);
    }
}

/// The kernel against the released one, and one grid's count on two threads.
pub fn against_release(setup: &Setup, page: &mut Page) {
    page.table(
        "`sudoku solve` on shuffled puzzles, one thread, whole process, CPU time while sharing a core",
        &["Puzzles", "Shuffles", "Microseconds each", "Commit 017a3fd", "Speed-up"],
    );
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, count) in
        [("17-clue", 1_000_000), ("top1465", 300_000), ("hardest-11plus", 100_000), ("hardest-1106", 60_000)]
    {
        let puzzles = puzzles(setup, name);
        let lines: String =
            puzzles.iter().cycle().take(count).map(|puzzle| shuffled(puzzle, &mut rng) + "\n").collect();
        let solve = format!("sudoku solve {} -j1", scratch("shuffled", &lines));
        let times = page.share_a_core(&[backtrail(&solve), job(&setup.released, &solve)]);
        let each = |time: f64| format!("{:.2}", 1e6 * time / count as f64);
        page.row(&[
            name.to_owned(),
            count.to_string(),
            each(times[0]),
            each(times[1]),
            ratio(Some(times[1]), Some(times[0])),
        ]);
    }
    let (.., full) = page::run(&backtrail("sudoku generate 1 --solved")).expect("the job runs");
    let sparse: String =
        full.trim().char_indices().map(|(cell, digit)| if cell % 5 == 0 { digit } else { '.' }).collect();
    page.scaling(&[(
        "counting one grid of 17 clues",
        format!("sudoku count --limit 20000000 {}", scratch("sparse", &sparse)),
    )]);
}

fn shuffles(setup: &Setup, page: &mut Page) {
    page.table("The same, with rows, columns and digits shuffled", &["Puzzles", "Path", "Against tdoku"]);
    let mut rng = fastrand::Rng::with_seed(1);
    for name in ["17-clue", "hardest-11plus", "hardest-1106"] {
        let lines: String =
            puzzles(setup, name).iter().map(|puzzle| shuffled(puzzle, &mut rng) + "\n").collect();
        let file = scratch("shuffled", &lines);
        let ours = Isa::available().map(|isa| backtrail(&format!("sudoku solve {file} -j1 --isa {isa}")));
        let times = page.race(&[job(&setup.tdoku, &file)].into_iter().chain(ours).collect::<Vec<_>>());
        for (isa, &time) in Isa::available().zip(&times[1..]) {
            page.row(&[name.to_owned(), isa.to_string(), ratio(times[0], time)]);
        }
    }
}

pub fn generator(setup: &Setup, page: &mut Page) {
    let generate = |count: usize, flags: &str| backtrail(&format!("sudoku generate {count} {flags}"));
    let (.., lines) = page::run(&generate(1000, "")).expect("the job runs");
    let bare = scratch("generated", &lines);
    let solve = |file: &str| backtrail(&format!("sudoku solve {file} -j1"));
    page.duels(
        "One thread",
        &[
            (
                "generating 500 minimal puzzles",
                generate(500, "-j1"),
                "qqwing",
                job("qqwing", "--generate 500 --one-line"),
            ),
            (
                "generating 10,000 minimal puzzles",
                generate(10_000, "-j1"),
                "the `sudoku` crate",
                peer("sudoku-generate 10000"),
            ),
        ],
    );
    let (.., verdicts) = page::run(
        &job("sh", "-c")
            .into_iter()
            .chain([format!("qqwing --solve --count-solutions --one-line < {bare}")])
            .collect(),
    )
    .unwrap_or_default();
    assert!(
        verdicts.is_empty() || verdicts.matches("is unique").count() == 1000,
        "qqwing finds a puzzle that is not unique"
    );

    let large = std::fs::read_dir(setup.data.join("sudoku/large")).into_iter().flatten().flatten();
    let jobs: Vec<_> = large.map(|file| solve(&file.path().display().to_string())).collect();
    let slowest = page.race(&jobs).into_iter().flatten().reduce(f64::max);
    page.table("16x16 and 25x25 puzzles, one thread", &["Files", "Slowest"]);
    page.row(&[jobs.len().to_string(), seconds(slowest)]);
}
