//! Whether a long run should count with a cache.
//!
//! Every shard of a run must come to the same answer. So nothing here hangs on the threads, the memory or the clock.

use super::forecast::{Forecast, HOPELESS};
use super::{Division, Term};
use crate::cache::{Room, Shortcut};
use crate::contract::{Goal, Switch};
use crate::number::Count;
use crate::run::{Run, Stop};
use crate::schedule::PausingCount;
use crate::tree::Root;

/// A tree of this many steps is quick without a cache. Its forecast gets a tenth of them.
const QUICK: u64 = 5_000_000;
/// The steps and the bytes that the cache gets to show that it pays: a few seconds.
const TRIAL_STEPS: u64 = 300_000_000;
const TRIAL_BYTES: usize = 128 << 20;
/// A cached count cannot be shared out, so it must look better than this many threads.
const THREADS_TO_BEAT: f64 = 1000.0;

/// A long run's choice to use a cache.
#[derive(Default)]
pub struct CacheChoice {
    /// A term that the trial has counted already.
    counted: Option<(usize, Count)>,
}

impl Division<'_> {
    /// The choice of a cache, if that would count it far sooner than any number of machines could without one. The
    /// trial's nodes do not count towards the run's limit, or a run with a low one would never get past it.
    pub fn try_a_cache(&self, run: &Run) -> Result<Option<CacheChoice>, Stop> {
        let (caching, run) = (run.caching(), &run.on_one_thread().without_node_limit());
        let mut largest: Option<(f64, usize, &Shortcut<'_>)> = None;
        for (number, term) in self.terms.iter().enumerate() {
            let (tree, shortcut) = match (term, caching) {
                (Term::Cached(_), _) | (Term::Either(..), Switch::On) => {
                    return Ok(Some(CacheChoice::default()));
                }
                (Term::Either(tree, shortcut), Switch::Auto) => (tree, shortcut),
                _ => continue,
            };
            let steps = plain_steps(tree.duplicate(), shortcut.node_steps, run)?;
            if steps > largest.map_or(0.0, |(most, ..)| most) {
                largest = Some((steps, number, shortcut));
            }
        }
        largest.map_or(Ok(None), |(steps, number, shortcut)| try_out(number, shortcut, steps, run))
    }

    /// The same product, without the work that the trial has done.
    pub fn after(mut self, choice: CacheChoice) -> Self {
        if let Some((number, count)) = choice.counted {
            self.terms.remove(number);
            self.recipe.factor *= count;
        }
        self
    }
}

/// About the steps of a plain count; 0 if it is quick.
fn plain_steps(mut tree: Box<dyn Root + '_>, node_steps: u64, run: &Run) -> Result<f64, Stop> {
    let (mut count, nodes) = (PausingCount::new(), QUICK / node_steps + 1);
    // It pauses at whichever node the clock says, so only an end before `nodes` is sure to be seen.
    if !tree.prepare(Goal::Count) || count.advance(run, &*tree, nodes)? && count.nodes < nodes {
        return Ok(0.0);
    }
    let mut forecast = Forecast::new(node_steps);
    forecast.refine(&*tree, QUICK / 10, run)?;
    Ok(forecast.steps().max(QUICK as f64))
}

fn try_out(
    number: usize,
    shortcut: &Shortcut<'_>,
    plain_steps: f64,
    run: &Run,
) -> Result<Option<CacheChoice>, Stop> {
    let Some(mut cache) = (shortcut.start)(run, Room { bytes: TRIAL_BYTES, ..Room::of(run) })? else {
        return Ok(None);
    };
    let is_behind =
        |steps_left: Option<f64>| steps_left.is_some_and(|left| left > plain_steps.max(TRIAL_STEPS as f64));
    while cache.steps() < TRIAL_STEPS
        && !cache.is_full()
        && (cache.steps() < QUICK || !is_behind(cache.steps_left()))
    {
        if let Some(count) = cache.advance(run, QUICK)? {
            return Ok(Some(CacheChoice { counted: Some((number, count)) }));
        }
    }
    let pays = cache.pays(plain_steps / THREADS_TO_BEAT) && (!cache.is_full() || plain_steps >= HOPELESS);
    Ok(pays.then(CacheChoice::default))
}
