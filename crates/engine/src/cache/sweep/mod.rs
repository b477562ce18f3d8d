//! Counting level by level. All the ways to decide the levels so far that leave the same *state* are merged.
//!
//! If a level outgrows the memory, the states that have not been expanded yet are put aside, and the others go on
//! to the end without them. Those two groups can then no longer merge, so that is slower, but just as exact.

mod level;
mod slots;
mod stage;

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError, RwLock};

use self::level::SweepLevel;
pub use self::slots::Slots;
pub use self::stage::Heirs;
use self::stage::{Stage, Workbench};
use super::{CachedCount, Room};
use crate::number::Count;
use crate::run::{Run, SetOnDrop, Stats, Stop, lock, unlocked};

/// While the levels still grow, a guess at the work left is too low. So it must be this many times below a rival's.
const MARGIN: f64 = 10.0;
/// A plain search that needs this many times the steps of a sweep so far has no hope of ending.
const NO_HOPE: f64 = 1e6;
/// With fewer states in a level, one thread sweeps alone.
const MIN_SHARED_STATES: usize = 4096;

/// A problem as a series of levels, each of which makes some decisions. A state is a few words that hold all that
/// the later levels need to know of the earlier ones. The first is all zeros, and each that is left after the last
/// level is a solution.
pub trait Frontier: Sync {
    /// Where the things that a state is about are kept, at each level.
    fn slots(&self) -> &Slots;

    /// The length of a state.
    fn words(&self) -> usize;

    /// The most ways, in all, in which one state goes on at one level.
    fn most_ways(&self) -> u64;

    /// Passes what a `state` leads to at this `level` to its `heirs`.
    fn expand(&self, level: usize, state: &[u64], heirs: &mut Heirs<'_>);
}

/// Whether to sweep a problem that has these widths by a narrow order and by elimination. Going part by part is
/// several times slower, but suits a problem that branches like a tree.
pub fn suits_a_sweep(narrow_width: usize, elimination_width: usize) -> bool {
    /// A border of this width has too few states to matter.
    const ALWAYS_NARROW: usize = 8;
    narrow_width <= ALWAYS_NARROW.max(elimination_width + elimination_width / 2)
}

/// The count of a `frontier`, level by level.
pub fn sweep<'a>(frontier: impl Frontier + 'a, room: Room) -> Box<dyn CachedCount + 'a> {
    start(Box::new(frontier), room)
}

fn start<'a>(frontier: Box<dyn Frontier + 'a>, room: Room) -> Box<dyn CachedCount + 'a> {
    let course = Course {
        stage: Some(Stage::new(SweepLevel::first(frontier.words()), &*frontier, room, 1)),
        put_aside: Vec::new(),
        total: Count::ZERO,
        expanded: 0,
        has_overflowed: false,
    };
    Box::new(Sweep { frontier, room, course, steps: 0 })
}

struct Sweep<'a> {
    frontier: Box<dyn Frontier + 'a>,
    room: Room,
    course: Course,
    steps: u64,
}

/// How far a sweep has got.
struct Course {
    /// `None` at the end.
    stage: Option<Stage>,
    put_aside: Vec<SweepLevel>,
    total: Count,
    /// The entries of the finished stages.
    expanded: usize,
    has_overflowed: bool,
}

impl Course {
    /// Makes room in the stage or goes on to the next, once no thread works on it. Returns the bytes that this one took.
    fn turn_over(&mut self, frontier: &dyn Frontier, room: Room, threads: usize) -> usize {
        let Some(mut stage) = self.stage.take() else { return 0 };
        let held = |levels: &[SweepLevel]| levels.iter().map(SweepLevel::bytes).sum::<usize>();
        let bytes = held(&self.put_aside) + stage.bytes();
        if stage.make_room() {
            self.stage = Some(stage);
            return bytes;
        }
        self.expanded += stage.entries;
        let (rest, next, solutions) = stage.finish();
        self.has_overflowed |= rest.is_some();
        self.put_aside.extend(rest);
        self.total += solutions;
        let levels_left = frontier.slots().levels() - next.number;
        if levels_left == 0 {
            self.total += next.total();
        }
        let source =
            Some(next).filter(|next| levels_left > 0 && next.entries() > 0).or_else(|| self.put_aside.pop());
        self.stage = source.map(|source| {
            // A quarter of the room is kept for the case that a level is put aside. Each later one may then have to be.
            let bytes = if self.put_aside.is_empty() {
                (room.bytes / 4 * 3).saturating_sub(source.bytes())
            } else {
                room.bytes.saturating_sub(held(&self.put_aside) + source.bytes())
                    / (1 + frontier.slots().levels() - source.number)
            };
            Stage::new(source, frontier, Room { bytes, ..room }, threads)
        });
        bytes
    }

    fn is_worth_sharing(&self) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage.entries >= MIN_SHARED_STATES)
    }
}

/// One call of [`Sweep::advance`]. Its threads wait for each other awake, since a level can be over sooner than
/// a sleeping thread is back on a core.
struct Gang<'a> {
    frontier: &'a dyn Frontier,
    room: Room,
    run: &'a Run,
    course: RwLock<&'a mut Course>,
    /// How often the course has been turned over.
    stages: AtomicU64,
    steps: AtomicU64,
    most_steps: u64,
    is_over: AtomicBool,
    stop: Mutex<Option<Stop>>,
}

impl Gang<'_> {
    fn work(&self) {
        let _guard = SetOnDrop(&self.is_over);
        let (mut bench, mut stats) = (Workbench::new(self.run), Stats::default());
        while !self.is_over.load(Relaxed) {
            let (course, seen) =
                (self.course.read().unwrap_or_else(PoisonError::into_inner), self.stages.load(Acquire));
            let Some(stage) = &course.stage else { break };
            let goes_on = &|steps| {
                self.steps.fetch_add(steps, Relaxed) < self.most_steps && !self.is_over.load(Relaxed)
            };
            match stage.work(self.frontier, &mut bench, goes_on) {
                Ok(true) => drop(course),
                ending => {
                    let stop = &mut *lock(&self.stop);
                    *stop = stop.or(ending.err());
                    break;
                }
            }
            stats.cache_bytes = stats.cache_bytes.max(self.wait_for_the_stage_after(seen));
        }
        self.run.budget.add_stats(&Stats { cache_hits: bench.merges, ..stats });
    }

    /// The first thread that finds the others done starts the next stage, and gets the bytes of the last.
    fn wait_for_the_stage_after(&self, seen: u64) -> usize {
        while self.stages.load(Acquire) == seen && !self.is_over.load(Relaxed) {
            match self.course.try_write() {
                Ok(mut course) if self.stages.load(Acquire) == seen => {
                    let bytes = course.turn_over(self.frontier, self.room, self.run.threads.count());
                    self.stages.store(seen + 1, Release);
                    return bytes;
                }
                _ => std::thread::yield_now(),
            }
        }
        0
    }
}

impl Sweep<'_> {
    /// A guess for each level that is left. It takes each slot in use to multiply the entries by as much as each does now.
    fn entries_to_come(&self) -> Option<impl Iterator<Item = f64>> {
        let Stage { source, entries, .. } = self.course.stage.as_ref().filter(|_| !self.is_full())?;
        let widths = &self.frontier.slots().widths()[source.number..];
        Some(widths.iter().map(|&width| (*entries as f64).powf(width as f64 / widths[0].max(1) as f64)))
    }
}

impl CachedCount for Sweep<'_> {
    fn advance(&mut self, run: &Run, steps: u64) -> Result<Option<Count>, Stop> {
        let run =
            if self.course.is_worth_sharing() || self.room.is_stressed { run } else { &run.on_one_thread() };
        let gang = Gang {
            frontier: &*self.frontier,
            room: self.room,
            run,
            course: RwLock::new(&mut self.course),
            stages: 0.into(),
            steps: 0.into(),
            most_steps: steps,
            is_over: false.into(),
            stop: Mutex::new(None),
        };
        run.threads.on_each_thread(&|| gang.work());
        self.steps += gang.steps.into_inner();
        let stop = unlocked(gang.stop);
        stop.map_or_else(|| Ok(self.course.stage.is_none().then(|| self.course.total.clone())), Err)
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn steps_left(&self) -> Option<f64> {
        Some(self.entries_to_come()?.sum::<f64>() * self.steps as f64 / self.course.expanded.max(1) as f64)
    }

    fn will_fit(&self) -> bool {
        let most = (self.room.bytes / 8 / (1 + self.frontier.words())) as f64;
        self.entries_to_come().is_some_and(|mut levels| levels.all(|entries| entries <= most))
    }

    fn pays(&self, plain_steps: f64) -> bool {
        // A sweep that has overflowed still merges much. It is the only hope if the other search has none.
        self.steps_left()
            .map_or(plain_steps > NO_HOPE * self.steps as f64, |steps| MARGIN * steps < plain_steps)
    }

    fn at_least(&self) -> Count {
        self.course.total.clone()
    }

    fn is_full(&self) -> bool {
        self.course.has_overflowed
    }
}
