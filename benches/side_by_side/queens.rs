//! N-Queens: against other programs, each method on each instruction set, and what large boards cost.

use crate::long_runs::{estimate, interval};
use crate::page::{Page, excess, long_time, mebibytes, seconds};
use crate::setup::Setup;
use crate::timing::{self, backtrail, gecode, job, peer};

pub fn measure(setup: &Setup, page: &mut Page) {
    // The count of size N is at N - 1.
    let known = Vec::from_iter(setup.table("queens/counts.tsv").into_iter().map(|row| row[1].clone()));
    against_others(setup, page);
    methods(page);
    whole_counts(&known, page);
    costs(&known, page);
    cramped(page);
    let others = [
        "queens 18 --place 3,8",
        "queens 18 --variant super",
        "queens 17 --variant toroidal",
        "queens 1000 --first",
        "queens 28 --timeout 3s",
        "queens 32 --timeout 10s",
        "queens 24 --method join --timeout 3s",
        "queens 24 --method join --timeout 3s --memory 16M",
    ];
    page.single_runs("Other jobs, one thread, one run each", &others.map(|line| (line, line.to_owned())));
}

fn against_others(setup: &Setup, page: &mut Page) {
    page.duels("Against other programs, one thread");
    for (command, name, theirs) in [
        ("queens 15", "Q27's `coronal2`", job(&setup.q27, "-x 15")),
        ("queens 17", "Q27's `coronal2`", job(&setup.q27, "-x 17")),
        ("queens 14 --engine generic --order static", "a plain bitmask loop", peer("queens 14")),
        ("queens 13 --engine generic", "Gecode", gecode("queens", 13)),
    ] {
        page.duel(&format!("`{command}`"), name, &[[backtrail(&format!("{command} -j1")), theirs]]);
    }
}

fn methods(page: &mut Page) {
    const METHODS: [&str; 3] = ["search", "join", "colours"];
    page.table(
        "Each method, one thread; N = 22 is by `--estimate`",
        &["N", "Path", "search", "join", "colours"],
    );
    let isas = timing::isas();
    for isa in &isas {
        let times =
            page.race(&METHODS.map(|name| backtrail(&format!("queens 17 -j1 --isa {isa} --method {name}"))));
        page.row(&["17", isa, &seconds(times[0]), &seconds(times[1]), &seconds(times[2])]);
    }
    let [search, join, colours] = METHODS.map(|name| {
        long_time(interval(&estimate(&format!("queens 22 -j1 --method {name}"), 3)["seconds"])[0])
    });
    page.row(&["22", isas[0], &search, &join, &colours]);
}

fn whole_counts(known: &[String], page: &mut Page) {
    page.table(
        "Whole counts, checked against OEIS A000170; one thread, one run each",
        &["N", "Method", "Solutions", "Time", "Peak memory"],
    );
    for (size, method) in
        [(18, "search"), (18, "join"), (18, "colours"), (19, "colours"), (19, "colours-twin")]
    {
        let (ran, memory) = timing::run_with_memory(&format!("queens {size} --method {method} -j1"));
        assert_eq!(ran.first_line(), known[size - 1]);
        page.row(&[&size.to_string(), method, ran.first_line(), &seconds(ran.seconds), &mebibytes(memory)]);
    }
}

fn costs(known: &[String], page: &mut Page) {
    page.table(
        "What large boards cost, by `--estimate` on one thread",
        &["N", "Sampled for", "Solutions", "Against the known count", "Time", "95% interval"],
    );
    for size in 20..=32 {
        let sampling = if size < 27 { 4 } else { 10 };
        let estimate = estimate(&format!("queens {size} -j1"), sampling);
        let [solutions, ..] = interval(&estimate["solutions"]);
        let [time, low, high] = interval(&estimate["seconds"]).map(long_time);
        let truth = known.get(size - 1).and_then(|count| count.parse().ok());
        page.row(&[
            &size.to_string(),
            &format!("{sampling} s"),
            &format!("{solutions:.3e}"),
            &truth.map_or("unknown".to_owned(), |truth| excess(solutions, truth)),
            &time,
            &format!("{low} to {high}"),
        ]);
    }
}

/// A unit takes a few seconds, and has pieces of every kind.
fn cramped(page: &mut Page) {
    const UNIT: &str = "queens 28 --unit 3 -j1";
    page.table(
        "`queens 28 --unit 3` with less memory, sharing a core",
        &["`--memory`", "Against the default"],
    );
    let memories = ["64M", "32M", "16M", "8M", "4M"];
    let times = timing::together(&memories.map(|memory| backtrail(&format!("{UNIT} --memory {memory}"))));
    for (memory, time) in memories.iter().zip(&times).skip(1) {
        page.row(&[memory, &excess(*time, times[0])]);
    }

    page.table(
        "The same unit with less cache: a neighbour on the other core keeps rewriting a buffer",
        &["Its buffer", "Against a neighbour that touches no memory"],
    );
    // The sizes take turns, so that a change in the machine's speed does not pass for an effect.
    let mut best = [(0, f64::INFINITY), (8, f64::INFINITY), (32, f64::INFINITY), (512, f64::INFINITY)];
    for _ in 0..2 {
        for (size, time) in &mut best {
            *time = time.min(beside_neighbour(UNIT, *size << 20));
        }
    }
    for (size, time) in &best[1..] {
        page.row(&[&mebibytes(*size as f64), &excess(*time, best[0].1)]);
    }
}

/// The seconds that a command takes while this thread goes round and round so many bytes, a cache line at a time.
fn beside_neighbour(command: &str, bytes: usize) -> f64 {
    let mut buffer = vec![0_u8; bytes];
    std::thread::scope(|scope| {
        let running = scope.spawn(|| timing::run_ours(command).seconds);
        while !running.is_finished() {
            std::hint::black_box(&mut buffer).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
        }
        running.join().expect("the command does not fail")
    })
}
