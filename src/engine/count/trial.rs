//! Whether a long run should count with a cache.
//!
//! Every shard of a run must come to the same answer. So nothing here hangs on the threads, the memory or the clock.

use super::forecast::{Forecast, HOPELESS};
use super::{Division, Term};
use crate::engine::cache::{Room, Shortcut};
use crate::engine::contract::{Goal, Switch};
use crate::engine::run::{Run, Stop};
use crate::engine::schedule::PausingCount;
use crate::engine::tree::Root;

/// A tree of this many steps is quick without a cache. Its forecast gets a tenth of them.
const QUICK: u64 = 5_000_000;
/// The steps and the bytes that the cache gets to show that it pays: a few seconds.
const TRIAL_STEPS: u64 = 300_000_000;
const TRIAL_BYTES: usize = 128 << 20;
/// A cached count cannot be shared out, so it must look better than this many threads.
const THREADS_TO_BEAT: f64 = 1000.0;

impl Division<'_> {
    /// Whether a cache would count it far sooner than any number of machines could without one.
    pub(crate) fn needs_a_cache(&self, run: &Run) -> Result<bool, Stop> {
        let run = &run.on_one_thread();
        let mut largest: Option<(f64, &Shortcut<'_>)> = None;
        for term in &self.terms {
            let (tree, shortcut) = match term {
                Term::Cached(_) => return Ok(true),
                Term::Either(..) if run.caching() == Switch::On => return Ok(true),
                Term::Either(tree, shortcut) if run.caching() == Switch::Auto => (tree, shortcut),
                _ => continue,
            };
            let steps = plain_steps(tree.duplicate(), shortcut.node_steps, run)?;
            if steps > largest.map_or(0.0, |(most, _)| most) {
                largest = Some((steps, shortcut));
            }
        }
        largest.map_or(Ok(false), |(steps, shortcut)| pays(shortcut, steps, run))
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

fn pays(shortcut: &Shortcut<'_>, plain_steps: f64, run: &Run) -> Result<bool, Stop> {
    let Some(mut cache) = (shortcut.start)(run, Room { bytes: TRIAL_BYTES, ..Room::of(run) })? else {
        return Ok(false);
    };
    let is_behind =
        |steps_left: Option<f64>| steps_left.is_some_and(|left| left > plain_steps.max(TRIAL_STEPS as f64));
    while cache.steps() < TRIAL_STEPS
        && !cache.is_full()
        && (cache.steps() < QUICK || !is_behind(cache.steps_left()))
    {
        if cache.advance(run, QUICK)?.is_some() {
            return Ok(true);
        }
    }
    Ok(cache.pays(plain_steps / THREADS_TO_BEAT) && (!cache.is_full() || plain_steps >= HOPELESS))
}
