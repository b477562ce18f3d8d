//! Parallel work on a stream, with results in the stream's order and memory bounded.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::Run;

/// How many chunks for each thread may wait for an earlier, slower one.
const BACKLOG: usize = 16;

/// Deals the numbers below `len` to the run's threads, each to whichever is free. A thread makes its own `taker`,
/// and gets no more numbers once that breaks.
pub fn deal<Take: FnMut(u64) -> ControlFlow<()>>(run: &Run, len: u64, taker: impl Fn() -> Take + Sync) {
    let next = AtomicU64::new(0);
    run.threads.on_each_thread(&|| {
        let mut take = taker();
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= len || take(number).is_break() {
                return;
            }
        }
    });
}

/// Takes chunks from `source` until it ends, converts them on the run's threads, and passes them to `sink`
/// in order until it breaks, which ends the run. Each thread makes its own converter with `converter`.
pub fn map_in_order<Chunk, Done: Send, Convert: FnMut(Chunk) -> Done>(
    run: &Run,
    source: impl FnMut() -> Option<Chunk> + Send,
    converter: impl Fn() -> Convert + Sync,
    sink: impl FnMut(Done) -> ControlFlow<()> + Send,
) {
    let source = Mutex::new(std::iter::from_fn(source).fuse().enumerate());
    map_numbered(run, || source.lock().ok()?.next(), converter, sink);
}

/// [`map_in_order`] for a `source` that many threads can call at once. It numbers its chunks from 0.
pub fn map_numbered<Chunk, Done: Send, Convert: FnMut(Chunk) -> Done>(
    run: &Run,
    source: impl Fn() -> Option<(usize, Chunk)> + Sync,
    converter: impl Fn() -> Convert + Sync,
    sink: impl FnMut(Done) -> ControlFlow<()> + Send,
) {
    let sink = Mutex::new(sink);
    let queue = Queue {
        state: Mutex::new(QueueState { waiting: BTreeMap::new(), next: 0, closed: false }),
        moved: Condvar::new(),
    };
    run.threads.on_each_thread(&|| {
        let _guard = CloseOnPanic(&queue);
        let mut convert = converter();
        while queue.wait_for_room(BACKLOG * run.threads.count()) {
            let Some((number, chunk)) = source() else { return };
            let done = convert(chunk);
            queue.lock().waiting.insert(number, done);
            // `next` moves on only after the sink returns, so one thread at a time gets past `take_next`.
            while let Some(done) = queue.take_next() {
                let flow = sink.lock().unwrap_or_else(PoisonError::into_inner)(done);
                if flow.is_break() {
                    run.budget.abandon();
                }
                let mut state = queue.lock();
                state.next += 1;
                state.closed |= flow.is_break();
                queue.moved.notify_all();
            }
        }
    });
}

struct Queue<Done> {
    state: Mutex<QueueState<Done>>,
    moved: Condvar,
}

struct QueueState<Done> {
    waiting: BTreeMap<usize, Done>,
    /// The number of the chunk that the sink needs next, or is busy with.
    next: usize,
    closed: bool,
}

impl<Done> Queue<Done> {
    fn lock(&self) -> MutexGuard<'_, QueueState<Done>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until fewer than `backlog` results are waiting. Returns `false` if no more are wanted.
    fn wait_for_room(&self, backlog: usize) -> bool {
        let state =
            self.moved.wait_while(self.lock(), |state| !state.closed && state.waiting.len() >= backlog);
        state.is_ok_and(|state| !state.closed)
    }

    fn take_next(&self) -> Option<Done> {
        let state = &mut *self.lock();
        if state.closed { None } else { state.waiting.remove(&state.next) }
    }
}

/// Releases the threads that would otherwise wait for the chunk of one that panicked.
struct CloseOnPanic<'a, Done>(&'a Queue<Done>);

impl<Done> Drop for CloseOnPanic<'_, Done> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().closed = true;
            self.0.moved.notify_all();
        }
    }
}
