//! What many threads or shards would make of N-Queens, simulated from the times that its pieces take on one thread.

use std::time::{Duration, Instant};

use backtrail::problems::queens::Queens;
use backtrail::{Monitor, Search};

use crate::page::{Page, excess, seconds};

const RECORDING: Duration = Duration::from_secs(20);

/// The seconds of each piece that one thread counts within `RECORDING`, in the order in which threads take them,
/// and the number of pieces in the whole count.
fn record(size: usize) -> (Vec<f64>, usize) {
    let (queens, monitor) = (Queens::new(size).expect("the size is valid"), Monitor::new());
    let search = Search::new().threads(1).timeout(RECORDING).monitor(&monitor);
    // The share that is done, each time that it changes.
    let mut marks: Vec<(f64, Instant)> = Vec::new();
    std::thread::scope(|scope| {
        let counting = scope.spawn(|| search.count(&queens));
        while !counting.is_finished() {
            if let Some(done) =
                monitor.progress().filter(|&done| marks.last().is_none_or(|mark| mark.0 < done))
            {
                marks.push((done, Instant::now()));
            }
            std::hint::spin_loop();
        }
    });
    let steps =
        || marks.windows(2).map(|pair| (pair[1].0 - pair[0].0, (pair[1].1 - pair[0].1).as_secs_f64()));
    let pieces = (1.0 / steps().map(|(share, _)| share).fold(1.0, f64::min)).round();
    let mut times = Vec::new();
    for (share, time) in steps() {
        // If this thread was not running for a moment, it missed some marks.
        let finished = (share * pieces).round();
        times.extend(std::iter::repeat_n(time / finished, finished as usize));
    }
    (times, pieces as usize)
}

/// The share of the time that threads work, if each takes the next piece as soon as it is free.
fn busy_share(times: &[f64], threads: usize) -> f64 {
    let mut ends = vec![0.0_f64; threads];
    for time in times {
        *ends.iter_mut().min_by(|a, b| a.total_cmp(b)).expect("there are threads") += time;
    }
    ends.iter().sum::<f64>() / ends.into_iter().fold(0.0, f64::max) / threads as f64
}

pub fn simulate(page: &mut Page) {
    page.table(
        "Simulated: the share of the time that threads are busy, with no cost for locks or shared caches",
        &["N", "Pieces", "Recorded", "Longest", "64 threads", "256 threads"],
    );
    let (times, pieces) = record(20);
    // If the time was too short for all the pieces, the recorded ones stand in for the rest.
    let replayed = Vec::from_iter(times.iter().copied().cycle().take(pieces));
    let [few, many] = [64, 256].map(|threads| format!("{:.1}%", 100.0 * busy_share(&replayed, threads)));
    let longest = seconds(times.iter().copied().fold(0.0, f64::max));
    page.row(&["20", &pieces.to_string(), &times.len().to_string(), &longest, &few, &many]);

    // A shard's pieces are a random sample of all, so they are drawn at random from the recorded ones.
    const SHARDS: usize = 1000;
    page.table(
        "Simulated: 1,000 shards, each drawing its pieces from the recorded ones",
        &["N", "Pieces", "Recorded", "Slowest, above the mean"],
    );
    let ((times, pieces), mut rng) = (record(28), fastrand::Rng::with_seed(1));
    let shards: Vec<f64> =
        (0..SHARDS).map(|_| (0..pieces / SHARDS).map(|_| times[rng.usize(..times.len())]).sum()).collect();
    let (slowest, mean) =
        (shards.iter().copied().fold(0.0, f64::max), shards.iter().sum::<f64>() / SHARDS as f64);
    page.row(&["28", &pieces.to_string(), &times.len().to_string(), &excess(slowest, mean)]);
}
