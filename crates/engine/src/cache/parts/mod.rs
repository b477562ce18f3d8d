//! Counting depth first, part by part, with a table of the parts' counts.
//!
//! Every thread walks the whole tree, but each in another order, and they share the table. So each skips what the
//! others have finished, and whichever is done first has the count. No thread ever waits for another.

mod keyed;
mod nogoods;
mod table;
mod walker;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub use self::keyed::{by_keys, has_keys};
pub use self::nogoods::by_nogoods;
use self::table::Table;
use self::walker::Walker;
use super::{CachedCount, Room};
use crate::cache::{Burden, Links};
use crate::contract::Key;
use crate::number::Count;
use crate::run::{Pulse, Run, SetOnDrop, Standing, Stats, Stop, Ticker, lock, unlocked};

/// The steps between two looks at the other threads: about a millisecond.
const STRETCH: u64 = 100_000;
/// The steps that one thread works alone, since most counts are over by then.
const HEAD_START: u64 = 2_000_000;
/// The keys that wait on the threads' paths may take this fraction of the table's memory, beside it.
const KEY_SHARE: usize = 4;
/// The table pays if it saves a subtree for each of this many nodes.
const NODES_A_SAVING: u64 = 8;

/// One thread's copy of a problem that comes apart. A *part* is a set of *members*, which are open aspects.
trait Divisible: Send {
    /// The members of the whole problem.
    fn members(&self) -> Vec<usize>;

    /// Gives a member a value. The state is not to be trusted until it is [`settled`](Self::settle).
    fn assign(&mut self, member: usize, value: usize);

    /// Works for about this many `steps` on whether the latest assignment, or the start, leaves the part with
    /// these `members` any hope.
    fn settle(
        &mut self,
        members: &[usize],
        steps: u64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Standing<()>, Stop>;

    fn undo(&mut self, member: usize, value: usize);

    /// Starts to take apart what is left of the part with these `members`.
    fn start_dividing(&mut self, members: &[usize]);

    /// Fills the empty `part` with all that hangs together with `member`, unless that is closed or in a part already.
    fn gather(&mut self, member: usize, part: &mut Vec<usize>);

    /// Whether a member has been gathered since the dividing started.
    fn is_gathered(&self, member: usize) -> bool;

    /// Looks at the part that has just been gathered, and is now in ascending order. If that needs a search,
    /// it adds to `key` what else tells the part from others, and to `values` those of the member to branch on.
    fn examine(&mut self, part: &[usize], key: &mut Key, values: &mut Vec<usize>) -> Finding;

    /// Whether each part of a settled state is known to have a solution.
    fn has_only_solvable_parts(&self) -> bool {
        false
    }

    /// About the memory of this copy, where that is known to be large.
    fn base_bytes(&self) -> usize {
        0
    }

    /// The work so far.
    fn steps(&self) -> u64;
}

enum Finding {
    Count(Count),
    BranchOn(usize),
}

/// Makes a thread's copy of the problem; `None` if it plainly has no solution.
type Copier<'a> = Box<dyn Fn() -> Option<Box<dyn Divisible + 'a>> + Sync + 'a>;

/// For each vertex of a graph of links, how early to branch on it so that the graph comes apart; and the width of that order.
fn urgencies(links: &Links, run: &Run) -> Result<(Vec<usize>, usize), Stop> {
    let pulse = &mut Pulse::new(run);
    let mut narrow = links.narrow_order(Burden::Vertices, pulse)?;
    narrow.vertices.reverse();
    let eliminated = links.elimination_order(pulse)?;
    let best = if narrow.width < eliminated.width { narrow } else { eliminated };
    Ok((best.places(), best.width))
}

struct ByParts<'a> {
    copy: Copier<'a>,
    table: Table,
    /// A walker is made when its thread first has a turn.
    walkers: Vec<Option<Walker<'a>>>,
}

impl<'a> ByParts<'a> {
    fn start(copy: Copier<'a>, room: Room) -> Box<dyn CachedCount + 'a> {
        Box::new(Self { copy, table: Table::new(room), walkers: vec![None] })
    }

    /// As many as there is memory for, each with its copy of the problem.
    fn threads(&self, run: &Run) -> usize {
        let memory = || run.threads.share_of_machine().saturating_mul(run.threads.count());
        match self.walkers().next() {
            Some(first) if self.steps() >= HEAD_START => {
                (memory() / first.base_bytes().max(1)).clamp(1, run.threads.count())
            }
            _ if self.table.room.is_stressed => run.threads.count(),
            _ => 1,
        }
    }

    fn walkers(&self) -> impl Iterator<Item = &Walker<'a>> {
        self.walkers.iter().flatten()
    }
}

impl CachedCount for ByParts<'_> {
    fn advance(&mut self, run: &Run, steps: u64) -> Result<Option<Count>, Stop> {
        let threads = self.threads(run);
        let run = if threads > 1 { run } else { &run.on_one_thread() };
        self.walkers.resize_with(self.walkers.len().max(threads), || None);
        let Self { copy, table, walkers } = self;
        let (queue, ending) = (Mutex::new(walkers[..threads].iter_mut().enumerate()), Mutex::new(Ok(None)));
        let is_over = AtomicBool::new(false);
        let walk = |number: usize, walker: &mut Option<_>| {
            if walker.is_none() {
                *walker = copy().map(|problem| {
                    Walker::new(problem, number, table.room.bytes / KEY_SHARE / run.threads.count())
                });
            }
            let Some(walker) = walker else { return Ok(Some(Count::ZERO)) };
            let (mut ticker, end) = (Ticker::new(run), walker.steps() + steps.div_ceil(threads as u64));
            let mut walked = Ok(None);
            while walked == Ok(None) && walker.steps() < end && !is_over.load(Relaxed) {
                walked = walker.advance(table, STRETCH.min(end - walker.steps()), &mut ticker);
            }
            run.budget.add_stats(&std::mem::take(&mut walker.stats));
            walked
        };
        run.threads.on_each_thread(&|| {
            let Some((number, walker)) = lock(&queue).next() else {
                return;
            };
            let _guard = SetOnDrop(&is_over);
            let walked = walk(number, walker);
            let ending = &mut *lock(&ending);
            if walked != Ok(None) && !matches!(ending, Ok(Some(_))) {
                *ending = walked;
            }
        });
        run.budget.add_stats(&Stats { cache_bytes: table.bytes(), ..Stats::default() });
        unlocked(ending)
    }

    fn steps(&self) -> u64 {
        self.walkers().map(Walker::steps).sum()
    }

    fn steps_left(&self) -> Option<f64> {
        None
    }

    fn pays(&self, _plain_steps: f64) -> bool {
        self.walkers().next().is_some_and(|first| first.savings * NODES_A_SAVING > first.nodes)
    }

    fn at_least(&self) -> Count {
        self.walkers().map(Walker::at_least).max().unwrap_or_default()
    }

    fn is_full(&self) -> bool {
        self.table.has_forgotten()
    }
}
