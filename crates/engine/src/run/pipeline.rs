//! Parallel work on a stream, with results in the stream's order and memory bounded.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex};

use super::{OnPanic, Run, lock};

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
    let worker = || {
        let (source, mut convert) = (&source, converter());
        move || {
            let (number, chunk) = source.lock().ok()?.next()?;
            Some((number, convert(chunk)))
        }
    };
    map_numbered(run, worker, sink);
}

/// [`map_in_order`] for a source that many threads can use at once. Each thread makes its own `worker`, which takes
/// a chunk, converts it, and gives the result with the chunk's number from 0.
pub fn map_numbered<Done: Send, Work: FnMut() -> Option<(usize, Done)>>(
    run: &Run,
    worker: impl Fn() -> Work + Sync,
    sink: impl FnMut(Done) -> ControlFlow<()> + Send,
) {
    let (sink, queue) = (Mutex::new(sink), Queue::new());
    run.threads.on_each_thread(&|| {
        let _guard = OnPanic(&|| queue.move_on(false));
        let mut work = worker();
        while queue.wait_for_room(BACKLOG * run.threads.count()) {
            let Some((number, done)) = work() else { return };
            queue.put(number, done);
            // The queue moves on only after the sink returns, so one thread at a time gets past `take_next`.
            while let Some(done) = queue.take_next() {
                let flow = lock(&sink)(done);
                if flow.is_break() {
                    run.budget.abandon();
                }
                queue.move_on(flow.is_continue());
            }
        }
    });
}

/// The results that wait for their turn at the sink.
struct Queue<Done> {
    state: Mutex<QueueState<Done>>,
    moved: Condvar,
}

struct QueueState<Done> {
    /// A place for each chunk from `next` on, which is empty while a thread has that chunk.
    waiting: VecDeque<Option<Done>>,
    /// The number of the chunk that the sink needs next, or is busy with.
    next: usize,
    is_open: bool,
}

impl<Done> Queue<Done> {
    fn new() -> Self {
        let state = QueueState { waiting: VecDeque::new(), next: 0, is_open: true };
        Self { state: Mutex::new(state), moved: Condvar::new() }
    }

    /// Waits until the latest result is fewer than `backlog` chunks ahead. Returns `false` if no more are wanted.
    fn wait_for_room(&self, backlog: usize) -> bool {
        let state =
            self.moved.wait_while(lock(&self.state), |state| state.is_open && state.waiting.len() >= backlog);
        state.is_ok_and(|state| state.is_open)
    }

    fn put(&self, number: usize, done: Done) {
        let QueueState { waiting, next, is_open: true } = &mut *lock(&self.state) else { return };
        while *next + waiting.len() <= number {
            waiting.push_back(None);
        }
        waiting[number - *next] = Some(done);
    }

    fn take_next(&self) -> Option<Done> {
        let mut state = lock(&self.state);
        if state.is_open { state.waiting.front_mut()?.take() } else { None }
    }

    /// Leaves the next chunk behind, and closes the queue unless it `stays_open`.
    fn move_on(&self, stays_open: bool) {
        let mut state = lock(&self.state);
        state.waiting.pop_front();
        state.next += 1;
        state.is_open &= stays_open;
        self.moved.notify_all();
    }
}
