//! N-Queens by square colour.

use backtrail::Isa;

use crate::page::{self, NOT_MEASURED, Page, ratio, seconds};
use crate::{Setup, backtrail, job, long_runs, vector_isas};

/// For each size, so many shards that one takes some seconds.
const SHARDS: [(usize, u32); 6] =
    [(20, 4), (22, 100), (24, 2500), (26, 65_536), (27, 262_144), (28, 1_048_576)];
const ROUNDS: u32 = 4;

/// The seconds of a whole count on one thread, scaled up from one shard.
fn scaled(arguments: &str, shard: u32, shards: u32) -> f64 {
    let (time, ..) =
        page::run(&backtrail(&format!("{arguments} -j1 --shard {shard}/{shards}"))).expect("the job runs");
    time * f64::from(shards)
}

/// The seconds that the probe expects a whole count to take, after sampling for five.
fn probe(setup: &Setup, size: usize) -> Option<f64> {
    let (.., text) = page::run(&job(setup.probes.join("queens_colours"), &format!("{size} 5")))?;
    let hours: f64 = text.split_once(" core hours")?.0.rsplit(' ').next()?.parse().ok()?;
    Some(3600.0 * hours)
}

pub fn speed(setup: &Setup, page: &mut Page) {
    page.table(
        "One thread, scaled up from samples; the mean of four rounds, in which backtrail and the probe take turns",
        &["N", "Path", "Time", "The probe", "Speed-up", "Worst and best round", "Against the join, by `--estimate`"],
    );
    for (size, shards) in SHARDS {
        for isa in vector_isas() {
            let command = format!("queens {size} --isa {isa}");
            let rounds: Vec<_> =
                (0..ROUNDS).map(|round| (scaled(&command, round, shards), probe(setup, size))).collect();
            let ours = rounds.iter().map(|(ours, _)| ours).sum::<f64>() / f64::from(ROUNDS);
            let theirs = rounds
                .iter()
                .map(|&(_, theirs)| theirs)
                .sum::<Option<f64>>()
                .map(|sum| sum / f64::from(ROUNDS));
            let mut gains: Vec<f64> =
                rounds.iter().filter_map(|&(ours, theirs)| Some(theirs? / ours)).collect();
            gains.sort_by(f64::total_cmp);
            let join = long_runs::thread_seconds(&format!("{command} -j1 --method join --estimate=8s"));
            page.row(&[
                size.to_string(),
                isa.to_string(),
                page::long_time(ours),
                theirs.map_or(NOT_MEASURED.to_owned(), page::long_time),
                ratio(theirs, Some(ours)),
                gains
                    .first()
                    .zip(gains.last())
                    .map_or(NOT_MEASURED.to_owned(), |(a, b)| format!("{a:.2}x, {b:.2}x")),
                ratio(Some(join), Some(ours)),
            ]);
        }
    }
    against_the_release(setup, page);
    placed(page);
    page.duels(
        "Superqueens, one thread",
        &[(
            "`queens 16 --variant super`",
            backtrail("queens 16 --variant super -j1"),
            "`queens 16 --method search`",
            backtrail("queens 16 --method search -j1"),
        )],
    );
    memory(page);
    estimates(page);
}

fn against_the_release(setup: &Setup, page: &mut Page) {
    page.table(
        "The default method against that of commit 017a3fd, one thread",
        &["N", "Path", "Time", "Commit 017a3fd", "Speed-up"],
    );
    for size in [8, 12, 14, 15, 16, 17, 18, 19] {
        for isa in Isa::available().filter(|&isa| isa != Isa::Portable || size == 17) {
            let command = format!("queens {size} -j1 --isa {isa}");
            let times = page.race(&[backtrail(&command), job(&setup.released, &command)]);
            page.row(&[
                size.to_string(),
                isa.to_string(),
                seconds(times[0]),
                seconds(times[1]),
                ratio(times[1], times[0]),
            ]);
        }
    }
}

fn placed(page: &mut Page) {
    page.table(
        "`queens 20` with one queen placed, one thread, scaled up from one shard of 20",
        &["Placed at", "Time", "The join on the empty board", "Speed-up"],
    );
    for square in ["1,1", "3,8", "10,10"] {
        let [ours, join] = [format!("--place {square}"), "--method join".to_owned()]
            .map(|flags| Some(scaled(&format!("queens 20 {flags}"), 0, 20)));
        page.row(&[square.to_owned(), seconds(ours), seconds(join), ratio(join, ours)]);
    }
}

fn estimates(page: &mut Page) {
    page.table("`--estimate` against the real run, one thread", &["N", "Estimated", "Real", "Error"]);
    for size in [18, 19] {
        let estimate = long_runs::thread_seconds(&format!("queens {size} -j1 --estimate"));
        let (real, ..) = page::run(&backtrail(&format!("queens {size} -j1"))).expect("the job runs");
        page.row(&[size.to_string(), seconds(estimate), seconds(real), long_runs::error(estimate, real)]);
    }
}

fn memory(page: &mut Page) {
    page.table("The peak memory of the whole process", &["N", "Seconds", "One thread", "Two threads"]);
    for (size, time) in [(20, 2), (28, 5), (30, 10), (32, 30)] {
        let peak = |threads| {
            page::memory(&format!("TIMED {} queens {size} -j{threads} --timeout {time}s", backtrail("")[0])).1
        };
        page.row(&[size.to_string(), time.to_string(), peak(1), peak(2)]);
    }
}

pub fn counts(setup: &Setup, page: &mut Page) {
    page.table("Whole counts, checked against OEIS A000170", &["N", "Method", "Solutions"]);
    for (size, row) in (1..).zip(setup.table("queens/counts.tsv")).take(22).skip(15) {
        for method in ["colours", "colours-twin"].into_iter().take(if size <= 21 { 2 } else { 1 }) {
            page::checked(&backtrail(&format!("queens {size} --method {method}")), &row[1]);
            page.row(&[size.to_string(), method.to_owned(), row[1].clone()]);
        }
    }
    page.table("One part of a unit, one thread", &["Part", "Subtotal", "The kernel", "`--engine generic`"]);
    for part in ["28 --unit 3 --part 1000", "28 --unit 500000 --part 100000"] {
        let (time, _, line) = page::run(&backtrail(&format!("queens {part} -j1"))).expect("the job runs");
        let generic =
            page::checked(&backtrail(&format!("queens {part} -j1 --engine generic")), line.trim_end());
        let subtotal = line.split_whitespace().last().unwrap_or_default();
        page.row(&[format!("`queens {part}`"), subtotal.to_owned(), seconds(time), seconds(generic)]);
    }
}
