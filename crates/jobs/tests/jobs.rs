//! Long counts: units, shards, checkpoints, merging and estimates.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use backtrail::graph::Graph;
use backtrail::jobs::{self, Error, Interval, Job, Shard, Tally};
use backtrail::problems::colouring::Colouring;
use backtrail::problems::magic::Magic;
use backtrail::problems::queens::{Method, Queens, Variant};
use backtrail::problems::sat::Cnf;
use backtrail::{Count, Instance, Order, Problem, Search, Stop, Switch};
use backtrail_testing::{each_isa, quick_folder};

/// A handle of `teeth` forks, each with one solution to the side, and then all the words of `letters` in base 3.
#[derive(Clone)]
struct Brush {
    teeth: usize,
    letters: usize,
    chosen: Vec<usize>,
    /// What a word weighs.
    weight: u64,
}

impl Brush {
    fn new(teeth: usize, letters: usize) -> Self {
        Self { teeth, letters, chosen: Vec::new(), weight: 1 }
    }

    fn solutions(&self) -> u64 {
        self.teeth as u64 + self.weight * 3_u64.pow(self.letters as u32)
    }
}

impl Problem for Brush {
    type Values = Range<usize>;
    type Solution = ();

    fn open_aspects(&self) -> impl Iterator<Item = usize> {
        let depth = self.chosen.len();
        let is_tooth = depth <= self.teeth && self.chosen.last() == Some(&1);
        (depth < self.teeth + self.letters && !is_tooth).then_some(depth).into_iter()
    }

    fn values(&self, depth: usize) -> Range<usize> {
        0..if depth < self.teeth { 2 } else { 4 }
    }

    fn assign(&mut self, _depth: usize, value: usize) -> bool {
        self.chosen.push(value);
        value != 2
    }

    fn undo(&mut self, _depth: usize, _value: usize) {
        self.chosen.pop();
    }

    fn solution(&self) {}

    fn weight(&self) -> Count {
        if self.chosen.len() > self.teeth { self.weight.into() } else { Count::ONE }
    }
}

fn finish(job: &Job, instance: &impl Instance, search: &Search) -> Tally {
    job.count(instance, search).unwrap().answer().unwrap()
}

fn shard(index: u64, count: u64) -> Job {
    Job::new().shard(Shard::new(index, count).unwrap())
}

fn queens(size: usize, method: Method) -> Queens {
    Queens::new(size).unwrap().method(method).unwrap()
}

/// Counts shards into files, each run cut off and the next one set up differently, and merges them. A shard's first
/// run gets `nodes`, and each later one half as many again, so that the number of runs stays small.
fn count_in_fits(instance: &impl Instance, nodes: u64) -> (Count, usize) {
    count_in_fits_by(Order::Mrv, instance, nodes)
}

fn count_in_fits_by(order: Order, instance: &impl Instance, nodes: u64) -> (Count, usize) {
    let (folder, mut rng, mut runs) = (quick_folder(), fastrand::Rng::with_seed(nodes), 0);
    let files: Vec<PathBuf> = (0..3).map(|index| folder.path().join(index.to_string())).collect();
    for (index, file) in (0..).zip(&files) {
        let (mut at_least, mut nodes) = (Count::ZERO, nodes);
        loop {
            let search = rng.choice(each_isa().collect::<Vec<_>>()).unwrap().threads(rng.usize(1..5));
            let search = search.kernels(rng.u8(..4) > 0).order(order);
            let outcome =
                shard(index, 3).checkpoint(file).count(instance, &search.node_limit(nodes)).unwrap();
            assert!(outcome.so_far().at_least >= at_least && outcome.so_far().total().is_none());
            (at_least, runs) = (outcome.so_far().at_least.clone(), runs + 1);
            if outcome.is_complete() {
                break;
            }
            nodes += nodes / 2;
        }
    }
    (jobs::merge(&files).unwrap().total().unwrap().clone(), runs)
}

#[test]
fn interrupted_shards_add_up() {
    let check = |(total, runs): (Count, usize), expected: Count| {
        assert!(total == expected && runs > 3, "{total} in {runs}")
    };
    check(count_in_fits(&queens(12, Method::Join), 5_000), 14_200.into());
    check(count_in_fits(&queens(11, Method::Join).unique().unwrap(), 5_000), 341.into());
    check(count_in_fits(&queens(12, Method::Search).unique().unwrap(), 5_000), 1787.into());
    check(count_in_fits(&queens(12, Method::Colours), 5_000), 14_200.into());
    check(count_in_fits(&queens(11, Method::ColoursTwin).unique().unwrap(), 5_000), 341.into());
    check(count_in_fits(&Magic::new(4).unwrap(), 10_000), 7040.into());
    // Two cycles of 12 and a lone vertex: 3^12 + 3 colourings for each cycle.
    let cycles = Graph::from_edges(25, (0..24).map(|vertex| (vertex, vertex / 12 * 12 + (vertex + 1) % 12)));
    check(count_in_fits(&Colouring::new(&cycles, 4).unwrap(), 5_000), Count::from(531_444).pow(2) * 4.into());
    // No two neighbours of 30 both false is a Fibonacci number; 200 more variables are free.
    let chain = Cnf::new(230, (1..30).map(|variable| [variable, variable + 1])).unwrap();
    check(count_in_fits(&chain, 200), Count::from(2_178_309) * Count::from(2).pow(200));
}

#[test]
fn every_order_can_be_interrupted_but_not_changed() {
    let magic = Magic::new(4).unwrap().place(0, 0, 1).unwrap().place(1, 1, 16).unwrap();
    let expected = Search::new().count(&magic).answer().unwrap();
    for &order in Order::ALL {
        assert_eq!(count_in_fits_by(order, &magic, 10_000).0, expected, "{order:?}");
        assert_eq!(count_in_fits_by(order, &queens(9, Method::Join), 1_000).0, 352, "{order:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    let job = Job::new().checkpoint(folder.path().join("file"));
    finish(&job, &magic, &Search::new());
    assert!(matches!(job.count(&magic, &Search::new().order(Order::Static)), Err(Error::Mismatch { .. })));
}

#[test]
fn one_long_unit_is_saved_as_its_frontier() {
    let brush = Brush::new(3000, 11);
    let (total, runs) = count_in_fits(&brush, 2_000);
    assert!(total == brush.solutions() && runs > 10, "{total} in {runs}");
    assert_eq!(
        finish(&Job::new(), &brush, &Search::new().threads(4)).total(),
        Some(&brush.solutions().into())
    );
}

#[test]
fn the_general_engine_recounts_each_unit_of_a_kernel() {
    let placed = Queens::new(11).unwrap().place(4, 2).unwrap();
    let methods = (4..=11).flat_map(|size| Method::ALL.iter().map(move |&method| queens(size, method)));
    let placed_by_colours = placed.clone().method(Method::Colours).unwrap();
    for queens in methods.chain([placed, placed_by_colours]) {
        let folder = quick_folder();
        let files = ["kernel", "generic"].map(|name| folder.path().join(name));
        for (file, kernels) in files.iter().zip([true, false]) {
            finish(&Job::new().checkpoint(file), &queens, &Search::new().kernels(kernels));
        }
        let merged = jobs::merge(&files).unwrap();
        assert_eq!(merged.repeated_units, merged.units);
        assert_eq!(merged.total(), Search::new().kernels(false).count(&queens).answer().ok().as_ref());
    }
    for (size, method, unit) in [
        (17, Method::Join, 5),
        (18, Method::Join, 77),
        (19, Method::Search, 9),
        (21, Method::Search, 2),
        (17, Method::Colours, 1),
        (18, Method::ColoursTwin, 2),
    ] {
        let count = |search: Search| finish(&Job::new().unit(unit), &queens(size, method), &search).subtotal;
        let expected = count(Search::new().kernels(false));
        assert!(expected != 0, "{size}");
        for search in each_isa() {
            assert_eq!(
                [count(search.clone()), count(search.memory(100_000))],
                [expected.clone(), expected.clone()],
                "{size}"
            );
        }
    }
}

#[test]
fn the_parts_of_a_unit_add_up_and_the_general_engine_recounts_each() {
    let (queens, search) = (queens(14, Method::Colours), Search::new());
    let part = |part, kernels| finish(&Job::new().part(1, part), &queens, &search.clone().kernels(kernels));
    let (parts, mut sum) = (part(0, true).parts.unwrap(), Count::ZERO);
    for number in 0..parts {
        let tally = part(number, true);
        assert_eq!((&tally.subtotal, tally.total()), (&part(number, false).subtotal, None));
        sum += tally.subtotal;
    }
    assert!(parts > 1 && sum != 0);
    assert_eq!(sum, finish(&Job::new().unit(1), &queens, &search).subtotal);
    assert!(matches!(Job::new().part(1, parts).count(&queens, &search), Err(Error::Invalid(_))));
}

#[test]
fn a_huge_count_has_units_for_a_large_cluster() {
    for &method in Method::ALL {
        let outcome =
            shard(99_999, 100_000).count(&queens(27, method), &Search::new().node_limit(1)).unwrap();
        assert!(!outcome.is_complete() && outcome.so_far().own_units >= 10, "{outcome:?}");
    }
}

#[test]
fn merging_names_what_is_missing_and_counts_nothing_twice() {
    let (folder, queens) = (tempfile::tempdir().unwrap(), Queens::new(11).unwrap());
    let run = |index, count| {
        let file = folder.path().join(format!("{index} of {count}"));
        finish(&shard(index, count).checkpoint(&file), &queens, &Search::new());
        file
    };
    let mut files = vec![run(0, 8), run(2, 8), run(6, 8), run(2, 8)];
    let merged = jobs::merge(&files).unwrap();
    assert_eq!(
        (merged.total(), merged.shards, &merged.missing_shards[..]),
        (None, 8, &[1..=1, 3..=5, 7..=7][..])
    );
    files.extend([run(1, 2), run(0, 4)]);
    assert_eq!(jobs::merge(&files).unwrap().total(), Some(&2680.into()));

    let other = folder.path().join("other");
    finish(&Job::new().checkpoint(&other), &queens.unique().unwrap(), &Search::new());
    assert!(matches!(jobs::merge(&[&files[0], &other]), Err(Error::Mismatch { .. })));
}

/// Changes a checkpoint and puts its checksum right.
fn forge(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    bytes.truncate(bytes.len() - 4);
    change(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(file, bytes).unwrap();
}

#[test]
fn a_recount_exposes_a_wrong_unit() {
    let (folder, queens) = (tempfile::tempdir().unwrap(), Queens::new(10).unwrap());
    let files = ["all", "unit"].map(|name| folder.path().join(name));
    finish(&Job::new().checkpoint(&files[0]), &queens, &Search::new());
    finish(&Job::new().unit(7).checkpoint(&files[1]), &queens, &Search::new().kernels(false));
    assert_eq!(jobs::merge(&files).unwrap().repeated_units, 1);
    forge(&files[1], |bytes| *bytes.last_mut().unwrap() ^= 1);
    assert!(matches!(jobs::merge(&files), Err(Error::Disagreement { unit: 7, .. })));
}

#[test]
fn a_damaged_checkpoint_never_gives_a_wrong_total() {
    let (folder, queens) = (quick_folder(), Queens::new(10).unwrap());
    let (file, search) = (folder.path().join("file"), Search::new().threads(1));
    let job = Job::new().checkpoint(&file);
    assert!(!job.count(&queens, &search.clone().kernels(false).node_limit(1500)).unwrap().is_complete());
    let good = fs::read(&file).unwrap();
    let cut = (1..good.len()).map(|length| good[..length].to_vec());
    let altered = (0..good.len()).flat_map(|at| {
        [1, 2, 0x80, 0xff].map(|bits| [&good[..at], &[good[at] ^ bits], &good[at + 1..]].concat())
    });
    for bad in cut.chain(altered).chain([[&good[..], b"\n"].concat()]) {
        fs::write(&file, &bad).unwrap();
        assert!(matches!(job.count(&queens, &search), Err(Error::Damaged(_) | Error::Newer { .. })));
        assert!(jobs::merge(&[&file]).is_err());
        assert_eq!(fs::read(&file).unwrap(), bad);
    }
    for whole in [Vec::new(), good.clone()] {
        fs::write(&file, whole).unwrap();
        assert_eq!(finish(&job, &queens, &search).total(), Some(&724.into()));
    }
    // Even with a checksum that fits, nonsense is survived, and most of it is noticed.
    let refused = (0..good.len() - 4).filter(|&at| {
        fs::write(&file, &good).unwrap();
        forge(&file, |bytes| bytes[at] ^= 0x41);
        drop(jobs::merge(&[&file]));
        job.count(&queens, &search).is_err()
    });
    assert!(refused.count() > good.len() / 2);
}

#[test]
fn another_jobs_checkpoint_is_refused_and_left_alone() {
    fn refusal(job: Job, instance: &impl Instance, file: &Path) -> String {
        let before = fs::read(file).unwrap();
        let error = job.checkpoint(file).count(instance, &Search::new()).unwrap_err();
        assert_eq!(fs::read(file).unwrap(), before);
        error.to_string()
    }
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    finish(&shard(1, 2).checkpoint(&first), &queens(9, Method::Join), &Search::new());
    assert!(
        refusal(shard(1, 2), &queens(10, Method::Join), &first)
            .contains("belongs to queens 9, not to queens 10")
    );
    assert!(refusal(shard(1, 2), &queens(9, Method::Search), &first).contains("plan join-1, not search-1"));
    assert!(refusal(shard(1, 3), &queens(9, Method::Join), &first).contains("shard 1/2, not 1/3"));
    let sibling = shard(0, 2).checkpoint(&first).count(&queens(9, Method::Join), &Search::new()).unwrap_err();
    assert!(matches!(sibling, Error::SharedFile { .. }));
    assert!(sibling.to_string().ends_with("it holds shard 1/2, not 0/2; give each shard its own file"));

    let holder = fs::File::create(folder.path().join(".first.lock")).unwrap();
    holder.lock().unwrap();
    assert!(refusal(shard(1, 2), &queens(9, Method::Join), &first).contains("another process"));
    holder.unlock().unwrap();
    forge(&first, |bytes| bytes["backtrail checkpoint ".len()] = b'2');
    assert!(refusal(shard(1, 2), &queens(9, Method::Join), &first).contains("version 2"));

    finish(&Job::new().checkpoint(&second), &Brush::new(2, 9), &Search::new());
    for other in [Brush::new(2, 10), Brush { weight: 2, ..Brush::new(2, 9) }] {
        assert!(refusal(Job::new(), &other, &second).contains("other input"));
    }
    assert!(refusal(Job::new().name("brush"), &Brush::new(2, 9), &second).contains("not to brush"));
}

#[test]
fn checkpoints_of_format_1_go_on() {
    fn resume(name: &str, instance: &impl Instance, expected: u64) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(name);
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name), &file).unwrap();
        let tally = finish(&Job::new().checkpoint(&file), instance, &Search::new());
        assert_eq!(tally.total(), Some(&expected.into()), "{name}");
        assert!((1..tally.units).contains(&tally.resumed_units), "{name}");
    }
    resume("v1-join-13.checkpoint", &queens(13, Method::Join), 73_712);
    resume("v1-join-12-unique.checkpoint", &queens(12, Method::Join).unique().unwrap(), 1787);
    resume("v1-search-12.checkpoint", &queens(12, Method::Search), 14_200);
    resume("v1-colours-15.checkpoint", &queens(15, Method::Colours), 2_279_184);
    resume("v1-colours-twin-14.checkpoint", &queens(14, Method::ColoursTwin), 365_596);
    let variant = |size, variant| Queens::new(size).unwrap().variant(variant).unwrap();
    resume("v1-super-14.checkpoint", &variant(14, Variant::Super), 5180);
    resume("v1-toroidal-13.checkpoint", &variant(13, Variant::Toroidal), 4524);
    // With no method named, a file keeps to its own plan, whatever the default is.
    resume("v1-join-13.checkpoint", &Queens::new(13).unwrap(), 73_712);
    resume("v1-colours-twin-14.checkpoint", &Queens::new(14).unwrap(), 365_596);
    resume("v1-magic-4.checkpoint", &Magic::new(4).unwrap(), 7040);
}

/// Small boards have neither stripes nor units of several pieces, so these pin the numbering of large ones.
#[test]
fn units_of_format_1_keep_their_counts() {
    for (name, size, method) in [
        ("v1-join-23-unit.checkpoint", 23, Method::Join),
        ("v1-search-23-unit.checkpoint", 23, Method::Search),
        ("v1-colours-25-unit.checkpoint", 25, Method::Colours),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            folder.path().join(name),
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name),
        ];
        assert!(
            finish(&Job::new().unit(3).checkpoint(&files[0]), &queens(size, method), &Search::new()).subtotal
                != 0
        );
        assert_eq!(jobs::merge(&files).unwrap().repeated_units, 1);
    }
}

#[test]
#[should_panic(expected = "a fault in the problem")]
fn a_panic_reaches_the_caller() {
    #[derive(Clone)]
    struct Faulty(u64);
    impl backtrail::State for Faulty {
        fn successors(&self) -> impl IntoIterator<Item = Self> {
            assert!(self.0 != (1 << 20) + 12_345, "a fault in the problem");
            [0, 1].map(|bit| Self(2 * self.0 + bit))
        }
        fn is_solution(&self) -> bool {
            self.0 >> 21 > 0
        }
    }
    let _ = Job::new().count(&backtrail::StateSpace::new(Faulty(1)), &Search::new().threads(3));
}

/// Whether the interval is within a fifth of its value, so that three margins still rule out a wrong one.
fn is_narrow(guess: Interval) -> bool {
    guess.high.is_finite() && guess.high <= 1.2 * guess.value
}

/// The truth must lie within three margins, which a sound estimate all but never misses.
fn is_near(guess: Interval, truth: f64) -> bool {
    is_narrow(guess)
        && guess.low <= guess.value
        && (guess.value - truth).abs() <= 3.0 * (guess.high - guess.value) + 1e-9 * truth
}

/// How many samples a second gives depends on the machine, so this samples for longer until there are enough.
fn estimate(instance: &impl Instance, search: &Search) -> jobs::Estimate {
    for doublings in 0..10 {
        let duration = Duration::from_millis(100 << doublings);
        let estimate = jobs::estimate(instance, search, duration).answer().unwrap().unwrap();
        if is_narrow(estimate.solutions) && estimate.nodes.high <= 2.0 * estimate.nodes.value {
            return estimate;
        }
    }
    panic!("the intervals never became narrow");
}

#[test]
fn an_estimate_takes_any_duration() {
    let search = Search::new().timeout(Duration::from_millis(50));
    let exact = jobs::estimate(&Brush::new(0, 3), &Search::new(), Duration::MAX).answer().unwrap().unwrap();
    assert_eq!([exact.solutions.low, exact.solutions.high], [27.0, 27.0]);
    // A kernel and a cache each split the time in a way of their own.
    assert_eq!(
        jobs::estimate(&queens(24, Method::Search), &search, Duration::MAX).stop(),
        Some(Stop::Timeout)
    );
    let cached =
        jobs::estimate(&Cnf::new(2, [[1, 2]]).unwrap(), &Search::new().cache(Switch::On), Duration::MAX);
    assert_eq!(cached.answer().unwrap().unwrap().solutions.value, 3.0);
}

#[test]
fn estimates_are_near_the_truth() {
    let generic = Search::new().kernels(false);
    let nodes = |size| generic.count(&Queens::new(size).unwrap()).stats().nodes as f64;
    let small = estimate(&Queens::new(7).unwrap(), &generic);
    assert_eq!([small.solutions.low, small.solutions.high, small.nodes.value], [40.0, 40.0, nodes(7)]);

    let medium = estimate(&Queens::new(12).unwrap(), &generic);
    assert!(is_near(medium.solutions, 14_200.0) && is_near(medium.nodes, nodes(12)), "{medium:?}");
    let large = estimate(&Queens::new(20).unwrap().unique().unwrap(), &Search::new());
    assert!(is_near(large.solutions, 4_878_666_808.0), "{large:?}");
    // Here only shares of pieces are timed.
    let huge = estimate(&Queens::new(27).unwrap(), &Search::new());
    assert!(is_near(huge.solutions, 2.349e17) && (1e14..1e16).contains(&huge.nodes.value), "{huge:?}");
    let words = estimate(&Brush::new(0, 30), &Search::new());
    assert!(is_near(words.solutions, 3_f64.powi(30)), "{words:?}");

    // Each board has at least 10,000 times the nodes of the one before, which shows on a machine of any speed.
    let seconds = [medium, large, huge].map(|estimate| estimate.thread_seconds.value);
    assert!(seconds[0] > 0.0 && seconds.is_sorted_by(|less, more| 10.0 * less < *more), "{seconds:?}");
}

#[test]
fn a_batch_never_takes_its_input_for_its_partial_file() {
    use backtrail::problems::sudoku::{Batch, Task};
    let folder = tempfile::tempdir().unwrap();
    let [input, output, checkpoint] = ["in.partial", "in", "saved"].map(|name| folder.path().join(name));
    std::fs::write(&input, "1.....2..3.....4\n").unwrap();
    let job = Job::new().checkpoint(checkpoint);
    let refused = Batch::new(Task::Solve).stream_resumably(
        std::slice::from_ref(&input),
        &job,
        &Search::new(),
        &output,
        |_| {},
    );
    assert!(refused.unwrap_err().to_string().contains("also an input"));
    assert_eq!(std::fs::read_to_string(&input).unwrap(), "1.....2..3.....4\n");
}
