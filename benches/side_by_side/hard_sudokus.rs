//! Rating the hardest Sudokus, and searching for rare ones, against skfr and tdoku.

use std::collections::BTreeSet;

use crate::inputs::scratch;
use crate::page::{NOT_MEASURED, Page, ratio, seconds};
use crate::setup::Setup;
use crate::timing::{self, backtrail, job, shell};

const SEARCH_SECONDS: u32 = 300;
const SEARCH_SEEDS: [u32; 4] = [11, 12, 13, 14];
/// skfr is too slow to rate all that a search finds.
const SAMPLE: usize = 150;
/// The settings that tdoku's README gives for hard puzzles.
const TDOKU_SETTINGS: &str = "-p0 -c0 -g1 -d1 -n100 -e50";

pub fn measure(setup: &Setup, page: &mut Page) {
    agreement(setup, page);
    speed(setup, page);
    vicinities(setup, page);
    patterns(setup, page);
    fewest_clues(page);
    hardest(setup, page);
}

fn puzzles_in(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.get(..81)).filter(|line| !line.contains(['#', ' ', '\t'])).collect()
}

fn file_of(name: &str, puzzles: &[&str]) -> String {
    scratch(&format!("{name}.txt"), &(puzzles.join("\n") + "\n"))
}

fn sample(mut puzzles: Vec<&str>, count: usize) -> Vec<&str> {
    fastrand::Rng::with_seed(1).shuffle(&mut puzzles);
    puzzles.truncate(count);
    puzzles
}

fn public_sample(setup: &Setup, set: &str, count: usize) -> String {
    file_of(&format!("{set}-sample"), &sample(puzzles_in(&setup.text(&format!("sudoku/{set}.txt"))), count))
}

fn skfr(setup: &Setup, file: &str) -> timing::Job {
    job(&setup.skfr, &format!("--input={}", file.trim_end_matches(".txt")))
}

fn skfr_ratings(setup: &Setup, file: &str) -> Option<Vec<f64>> {
    timing::run(&skfr(setup, file))?;
    let rated = std::fs::read_to_string(file.replace(".txt", "_rat.txt")).ok()?;
    rated.lines().map(|line| line.split(['=', '/']).nth(1)?.parse().ok()).collect()
}

fn our_ratings(file: &str) -> Vec<f64> {
    let rated = timing::run_ours(&format!("sudoku rate --by technique {file}")).output;
    rated.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Spearman's correlation, where equal values share the mean of their ranks.
fn rank_correlation(pairs: &[[f64; 2]]) -> f64 {
    let centred_rank = |pair: &[f64; 2], side: usize| {
        pairs.iter().map(|other| pair[side].total_cmp(&other[side]) as i8 as f64).sum::<f64>()
    };
    let product = |one, other| {
        pairs.iter().map(|pair| centred_rank(pair, one) * centred_rank(pair, other)).sum::<f64>()
    };
    product(0, 1) / (product(0, 0) * product(1, 1)).sqrt()
}

fn agreement(setup: &Setup, page: &mut Page) {
    page.table(
        "Rank correlation of our ratings with skfr's",
        &["Puzzles", "That skfr rates", "How many", "Spearman"],
    );
    let table = setup.table("sudoku/rated.tsv");
    let mixed = file_of("mixed", &Vec::from_iter(table.iter().map(|row| &*row[0])));
    let hardest = public_sample(setup, "hardest-1106", 100);
    let sets = [
        (
            "a mixed sample",
            &mixed,
            table.iter().map(|row| row[1].parse().ok()).collect(),
            &[0.0, 8.0, 10.0][..],
        ),
        ("a sample of hardest-1106", &hardest, skfr_ratings(setup, &hardest), &[0.0]),
    ];
    let mut all = Vec::new();
    for (name, file, theirs, floors) in sets {
        let Some::<Vec<f64>>(theirs) = theirs else { return page.row(&[name, "", "", NOT_MEASURED]) };
        let pairs = Vec::from_iter(theirs.into_iter().zip(our_ratings(file)).map(<[f64; 2]>::from));
        for floor in floors {
            let pairs = Vec::from_iter(pairs.iter().copied().filter(|[theirs, _]| theirs >= floor));
            let least = pairs.iter().map(|[theirs, _]| *theirs).fold(f64::INFINITY, f64::min);
            page.row(&[
                name,
                &format!("{least} or more"),
                &pairs.len().to_string(),
                &format!("{:.2}", rank_correlation(&pairs)),
            ]);
        }
        all.extend(pairs);
    }
    bands(&all, page);
}

/// Each of the `pairs` is skfr's rating and ours.
fn bands(pairs: &[[f64; 2]], page: &mut Page) {
    page.table(
        "What skfr gives the same puzzles, by our rating",
        &["Our rating", "How many", "Least", "Median", "Most"],
    );
    for (from, to) in [(16.0, 16.99), (17.0, 17.19), (17.2, 17.39), (17.4, 18.99)] {
        let in_band = pairs.iter().filter(|[_, ours]| (from..=to).contains(ours));
        let mut theirs = Vec::from_iter(in_band.map(|[theirs, _]| *theirs));
        theirs.sort_by(f64::total_cmp);
        let Some(last) = theirs.len().checked_sub(1) else { continue };
        let [least, median, most] = [0, last / 2, last].map(|place| format!("{:.1}", theirs[place]));
        page.row(&[&format!("{from:.2} to {to:.2}"), &theirs.len().to_string(), &least, &median, &most]);
    }
}

fn speed(setup: &Setup, page: &mut Page) {
    page.duels("Rating, one thread");
    let file = public_sample(setup, "hardest-11plus", 60);
    let ours = backtrail(&format!("sudoku rate --by technique {file} -j1"));
    page.duel("60 puzzles of hardest-11plus", "skfr", &[[ours, skfr(setup, &file)]]);
}

/// The canonical forms of the puzzles that a job prints.
fn classes(job: &timing::Job) -> Option<BTreeSet<String>> {
    let printed = timing::run(job)?.output;
    if printed.is_empty() {
        return Some(BTreeSet::new());
    }
    let forms = timing::run_ours(&format!("sudoku canonical {}", scratch("neighbours.txt", &printed))).output;
    Some(forms.lines().map(str::to_owned).collect())
}

fn vicinities(setup: &Setup, page: &mut Page) {
    page.table(
        "`vicinity` against a plain loop over tdoku, one thread; both find the same classes",
        &["Puzzles", "Removed, added", "Found", "Time", "The loop's time", "Speed-up"],
    );
    let random = timing::run_ours("sudoku generate 100").output;
    for (remove, count) in [(1, 100), (2, 20)] {
        for set in ["hardest-11plus", "top1465", "17-clue", "random minimal"] {
            let file = match set {
                "random minimal" => file_of("random", &puzzles_in(&random)[..count]),
                _ => public_sample(setup, set, count),
            };
            let ours = backtrail(&format!("sudoku vicinity {file} --remove {remove} --add 1 -j1"));
            let theirs = job(&setup.tdoku_vicinity, &format!("{file} {remove}"));
            let found = classes(&ours).expect("it runs");
            assert!(classes(&theirs).is_none_or(|theirs| theirs == found), "the vicinities of {set} differ");
            let times = timing::race(&[ours, theirs], 4.0 * setup.seconds);
            let (name, moves) = (format!("{count} of {set}"), format!("{remove}, 1"));
            page.row(&[
                &name,
                &moves,
                &found.len().to_string(),
                &seconds(times[0]),
                &seconds(times[1]),
                &ratio(times[1], times[0]),
            ]);
        }
    }
}

fn patterns(setup: &Setup, page: &mut Page) {
    page.table(
        "Filling the patterns of known puzzles, one thread, 5 s for each",
        &["Cells", "Puzzles found for five patterns"],
    );
    let known = setup.text("sudoku/top1465.txt") + &timing::run_ours("sudoku generate 2000").output;
    for clues in [26, 24, 22, 20, 18] {
        let patterns =
            puzzles_in(&known).into_iter().filter(|puzzle| puzzle.matches('.').count() == 81 - clues);
        let found = sample(patterns.collect(), 5).into_iter().map(|pattern| {
            let request = format!(
                "sudoku generate 1000000 --pattern {} --timeout 5s -j1",
                file_of("pattern", &[pattern])
            );
            timing::run_ours(&request).output.lines().count().to_string()
        });
        page.row(&[&clues.to_string(), &Vec::from_iter(found).join(", ")]);
    }
}

fn fewest_clues(page: &mut Page) {
    page.table(
        "From nothing to a puzzle of 18 clues or fewer, one thread",
        &["Seeds", "Reached in 5 min", "Median", "Slowest"],
    );
    let search = |seed| {
        let request = format!("--max-clues 18 --limit 1 --seed {seed} --timeout {SEARCH_SECONDS}s -j1");
        timing::run_ours(&format!("sudoku search --for fewest-clues {request}"))
    };
    let mut runs = Vec::from_iter((100..110).map(search));
    runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    let reached = runs.iter().filter(|ran| !ran.hit_a_limit()).count();
    let median = f64::midpoint(runs[4].seconds, runs[5].seconds);
    page.row(&["10", &reached.to_string(), &seconds(median), &seconds(runs[9].seconds)]);
}

fn hardest(setup: &Setup, page: &mut Page) {
    page.table(
        &format!(
            "Five minutes from nothing, one thread each, at the same time; skfr rates a sample of {SAMPLE}"
        ),
        &[
            "Program",
            "Different puzzles",
            "Of the sample, rated 10 or more",
            "So in all, about",
            "The sample's best",
        ],
    );
    let generate = setup.tdoku_generate.display();
    let theirs =
        shell(&format!("timeout {SEARCH_SECONDS} stdbuf -oL {generate} {TDOKU_SETTINGS}; test $? = 124"));
    for seed in SEARCH_SEEDS {
        let ours =
            backtrail(&format!("sudoku search --for hardest --seed {seed} --timeout {SEARCH_SECONDS}s -j1"));
        let [ours, theirs] = std::thread::scope(|scope| {
            [&ours, &theirs]
                .map(|job| scope.spawn(move || timing::run(job)))
                .map(|thread| thread.join().expect("it ends").map(|ran| ran.output))
        });
        finds(&format!("`search --for hardest --seed {seed}`"), ours, setup, page);
        finds("tdoku's `generate`", theirs, setup, page);
    }
}

/// The row for what one search has `printed`.
fn finds(name: &str, printed: Option<String>, setup: &Setup, page: &mut Page) {
    let rated = printed.filter(|printed| !printed.is_empty()).and_then(|printed| {
        let distinct =
            timing::run_ours(&format!("sudoku dedupe {}", file_of("found", &puzzles_in(&printed)))).output;
        let file = file_of("found", &sample(puzzles_in(&distinct), SAMPLE));
        Some((distinct.lines().count(), skfr_ratings(setup, &file)?))
    });
    let Some((count, ratings)) = rated else { return page.row(&[name, NOT_MEASURED, "", "", ""]) };
    let hard = ratings.iter().filter(|&&rating| rating >= 10.0).count();
    let best = ratings.iter().copied().fold(0.0, f64::max);
    page.row(&[
        name,
        &count.to_string(),
        &hard.to_string(),
        &(count * hard / ratings.len()).to_string(),
        &best.to_string(),
    ]);
}
