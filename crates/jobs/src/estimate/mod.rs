//! What a count would find and cost, from a few seconds of samples.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use backtrail_engine::{
    Contest, Division, Driver, Instance, Outcome, Pieces, Probe, Random, Root, Run, Search, Shortcut,
    Shuffle, Stop, Switch, Tactics, Term, deal, lock, probe, unlocked,
};

pub(crate) use self::guess::Guess;
pub use self::guess::Interval;

mod guess;

/// A probe counts subtrees up to this size exactly.
const EXACT_NODES: u64 = 1024;
/// The most samples of one kind.
const MAX_SAMPLES: u64 = 1 << 20;
/// How much a machine's speed is taken to drift between a sample and the real run.
const DRIFT: f64 = 0.1;

/// A longer time to sample is cut to this, so that no arithmetic on it overflows.
const MAX_DURATION: Duration = Duration::from_secs(365 * 24 * 3600);
/// However short the sampling is, a sample that is under way gets this long to finish.
const MIN_OVERTIME: Duration = Duration::from_millis(500);

/// What a count is expected to find and to cost. It is never the count itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number of solutions.
    pub solutions: Interval,
    /// The nodes that the search visits.
    pub nodes: Interval,
    /// The seconds that it takes on this machine, on the threads of the [`Search`].
    pub seconds: Interval,
    /// The same, times the number of threads.
    pub thread_seconds: Interval,
}

impl Estimate {
    const UNKNOWN: Self = {
        let anything = Interval { value: 0.0, low: 0.0, high: f64::INFINITY };
        Self { solutions: anything, nodes: anything, seconds: anything, thread_seconds: anything }
    };

    /// Whether the time ran out before all of the count was sampled. Every interval then runs from 0 to infinity.
    pub fn is_unknown(&self) -> bool {
        *self == Self::UNKNOWN
    }
}

/// Samples for about `duration`, to estimate what [`Search::count`] would do. It gives up after twice as long,
/// but for a short `duration` no sooner than half a second after it.
///
/// The intervals assume that the samples are typical. On a tree whose size hangs on a few rare branches,
/// they are not, and the estimate is usually too low.
pub fn estimate(
    instance: &(impl Instance + ?Sized),
    search: &Search,
    duration: Duration,
) -> Outcome<Option<Estimate>> {
    estimate_with(&|run| instance.divide_count(run, None), search, duration)
}

fn estimate_with<'a>(
    divide: &dyn Fn(&Run) -> Result<Division<'a>, Stop>,
    search: &Search,
    duration: Duration,
) -> Outcome<Option<Estimate>> {
    let (run, duration) = (Run::start(&search.clone().unlimited()), duration.min(MAX_DURATION));
    let patient = run.within(Some(duration + duration.max(MIN_OVERTIME)));
    let estimate =
        divide(&patient).and_then(|division| estimate_all(&division.prepared(), duration, &patient));
    run.finish_or_stop(run.check().map(|()| Some(estimate.unwrap_or(Estimate::UNKNOWN))))
}

/// The solutions, nodes and thread-seconds of one term.
type Guesses = [Guess; 3];

fn estimate_all(
    Division { recipe, terms, .. }: &Division<'_>,
    duration: Duration,
    run: &Run,
) -> Result<Estimate, Stop> {
    // Trees beside a kernel are only its small change.
    let shares = |term: &Term<'_>| if matches!(term, Term::Pieces(_)) { 16 } else { 1 };
    let share = duration / terms.iter().map(shares).sum::<u32>().max(1);
    let mut solutions = Guess::exactly(if recipe.is_product { 1.0 } else { 0.0 });
    let (mut nodes, mut seconds) = (Guess::exactly(0.0), Guess::exactly(0.0));
    for term in terms {
        let [own_solutions, own_nodes, own_seconds] = match term {
            Term::Either(tree, shortcut) if run.caching() != Switch::Off => {
                estimate_cached(Some(&**tree), shortcut, share, run)?
            }
            Term::Cached(shortcut) => estimate_cached(None, shortcut, share, run)?,
            Term::Tree(tree) | Term::Either(tree, _) => estimate_tree(&**tree, share, run)?,
            Term::Pieces(pieces) => estimate_pieces(&**pieces, share * shares(term), run)?,
        };
        solutions = if recipe.is_product { solutions * own_solutions } else { solutions + own_solutions };
        (nodes, seconds) = (nodes + own_nodes, seconds + own_seconds);
    }
    let seconds = seconds.give_or_take(DRIFT);
    Ok(Estimate {
        solutions: (solutions * Guess::exactly(recipe.factor.to_f64() / recipe.divisor as f64)).interval(),
        nodes: nodes.interval(),
        seconds: (seconds * Guess::exactly(1.0 / run.threads.count() as f64)).interval(),
        thread_seconds: seconds.interval(),
    })
}

/// Takes samples numbered from 0 up to `len` on all threads, until `duration` is over and there is one.
/// Those that the run's deadline cuts short are left out.
fn sample<T: Send, Sampler: FnMut(u64) -> Result<T, Stop>>(
    run: &Run,
    duration: Duration,
    len: u64,
    sampler: impl Fn() -> Sampler + Sync,
) -> Vec<T> {
    let (started, all) = (Instant::now(), Mutex::new(Vec::new()));
    deal(run, len.min(MAX_SAMPLES), || {
        let (mut take_sample, all) = (sampler(), &all);
        move |number| {
            if number > 0 && started.elapsed() >= duration {
                return ControlFlow::Break(());
            }
            let Ok(sample) = take_sample(number) else { return ControlFlow::Break(()) };
            lock(all).push(sample);
            ControlFlow::Continue(())
        }
    });
    unlocked(all)
}

fn estimate_tree(tree: &dyn Root, duration: Duration, run: &Run) -> Result<Guesses, Stop> {
    let sampler = || {
        let mut explorer = tree.explorer(&Tactics::ascending(run));
        move |number| {
            let probe =
                probe(&mut *explorer, Random::new(run.heuristics().seed).fork(number), EXACT_NODES, run)?;
            Ok(Probe { path: Vec::new(), ..probe })
        }
    };
    let first = sampler()(u64::MAX)?;
    let is_exact = first.is_exact;
    let mut probes = if is_exact { Vec::new() } else { sample(run, duration, u64::MAX, sampler) };
    probes.push(first);
    let mean = |value: fn(&Probe) -> f64| match probes.iter().map(value).collect::<Vec<f64>>() {
        values if is_exact => Guess::exactly(values[0]),
        // The probes that were cut short were the long ones.
        values if run.check().is_err() => Guess::mean_of(&values).or_more(),
        values => Guess::mean_of(&values),
    };
    let searched: u64 = probes.iter().map(|probe| probe.searched).sum();
    let time: Duration = probes.iter().map(|probe| probe.search_time).sum();
    let (solutions, nodes) = (mean(|probe| probe.solutions), mean(|probe| probe.nodes));
    Ok([solutions, nodes, nodes * Guess::exactly(time.as_secs_f64() / searched.max(1) as f64)])
}

/// What a cache saves cannot be sampled, so the count is really begun.
fn estimate_cached(
    tree: Option<&dyn Root>,
    shortcut: &Shortcut<'_>,
    duration: Duration,
    run: &Run,
) -> Result<Guesses, Stop> {
    let (before, mut contest) = (run.finish((), None).stats(), Contest::new(tree, shortcut));
    let counted = contest.finish(&run.within(Some(duration * 3 / 4)));
    let after = run.finish((), None).stats();
    let nodes = (after.nodes - before.nodes) as f64;
    let seconds = (after.elapsed - before.elapsed).as_secs_f64() * run.threads.count() as f64;
    if let Ok(count) = counted {
        return Ok([count.to_f64(), nodes, seconds].map(Guess::exactly));
    }
    let at_least = Guess::at_least(contest.at_least().to_f64(), 1.0);
    let plain = tree.map_or(Ok([at_least; 3]), |tree| estimate_tree(tree, duration / 4, run))?;
    let times = match contest.likely_winner(run) {
        Some(cache) => cache
            .steps_left()
            .filter(|_| cache.will_fit())
            .map_or(1.0, |left| 1.0 + left / cache.steps().max(1) as f64),
        // A cache that has not had its turn may still win.
        None if contest.is_undecided() => 1.0,
        None => return Ok(plain),
    };
    // Where many paths merge, probes miss nearly all the solutions.
    Ok([plain[0].or_more(), Guess::at_least(nodes, times), Guess::at_least(seconds, times)])
}

/// Probes tell the solutions best. Only the kernel itself can tell its nodes and time.
fn estimate_pieces(pieces: &dyn Pieces, duration: Duration, run: &Run) -> Result<Guesses, Stop> {
    let (order, patient) = (Shuffle::new(pieces.len()), &run.within(Some(duration * 3 / 2)));
    let samples = sample(run, duration * 3 / 4, pieces.len(), || {
        let mut driver = Driver::sampling(pieces, run).unwrap_or_else(|| Driver::new(pieces, run));
        move |place| {
            let (started, mut solutions, mut nodes) = (Instant::now(), 0.0, 0.0);
            let counted = driver.count(order.at(place), &mut |more_solutions, more_nodes| {
                (solutions, nodes) = (solutions + more_solutions as f64, nodes + more_nodes as f64);
                patient.check()
            });
            let (sample, shares) =
                ([solutions, nodes, started.elapsed().as_secs_f64()], counted.unwrap_or(1));
            run.check().map(|()| (sample.map(|value| value * shares as f64), counted.is_ok()))
        }
    });
    run.check()?;
    let column = |index: usize| samples.iter().map(|(values, _)| values[index]).collect::<Vec<f64>>();
    let are_whole = samples.iter().all(|&(_, is_whole)| is_whole);
    if are_whole && samples.len() as u64 == pieces.len() && pieces.sampler(run).is_none() {
        return Ok([0, 1, 2].map(|index| Guess::exactly(column(index).iter().sum())));
    }

    let [solutions, ..] = estimate_tree(&*pieces.whole(), duration / 4, run)?;
    let [nodes, seconds] = [1, 2].map(|index| {
        let by_pieces = Guess::mean_of(&column(index)) * Guess::exactly(pieces.len() as f64);
        // Work goes with solutions, so their ratio needs fewer samples, and can use pieces that were cut short.
        match Guess::ratio_of(&column(index), &column(0)).map(|each| each * solutions) {
            Some(by_solutions) if !are_whole || by_solutions.is_surer_than(by_pieces) => by_solutions,
            None if !are_whole => by_pieces.or_more(),
            _ => by_pieces,
        }
    });
    Ok([solutions, nodes, seconds])
}
