//! The threads of a run, and the memory that each may take.

use std::sync::{Arc, OnceLock};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::machine;

/// The most memory that each thread takes, unless the caller says otherwise.
const DEFAULT_MEMORY: usize = 256 << 20;

#[derive(Clone)]
pub struct Threads {
    count: usize,
    pool: Arc<Pool>,
}

/// What the views of a run share.
struct Pool {
    /// The run's own threads, if the caller's rayon pool is too small.
    own: Option<ThreadPool>,
    threads: usize,
    chosen_memory: Option<usize>,
    share_of_machine: OnceLock<usize>,
}

impl Threads {
    /// The threads that a search gets if it asks for this many, or for the default.
    ///
    /// Idle rayon threads look for work in each other's queues. With hundreds to a core, that alone takes seconds.
    pub(super) fn size_for(wanted: Option<usize>) -> usize {
        const ALWAYS_GRANTED: usize = 64;
        const MOST_TO_A_CORE: usize = 4;
        match wanted {
            None => rayon::current_num_threads(),
            Some(few @ ..=ALWAYS_GRANTED) => few,
            Some(many) => (MOST_TO_A_CORE * machine::cores()).clamp(ALWAYS_GRANTED, many),
        }
    }

    pub(super) fn start(threads: usize, memory: Option<usize>) -> Self {
        let fits = threads == 1 || threads <= rayon::current_num_threads();
        // If the system refuses more threads, the workers take turns in the pool that exists.
        let own = if fits { None } else { ThreadPoolBuilder::new().num_threads(threads).build().ok() };
        let pool = Pool { own, threads, chosen_memory: memory, share_of_machine: OnceLock::new() };
        Self { count: threads, pool: Arc::new(pool) }
    }

    /// Keeps to the calling thread from now on.
    pub(super) fn narrow(&mut self) {
        self.count = 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The bytes that each thread may keep.
    pub fn memory(&self) -> usize {
        self.pool.chosen_memory.unwrap_or_else(|| self.share_of_machine().min(DEFAULT_MEMORY))
    }

    /// The bytes for each thread, if they are to take half of the memory that the process can get.
    pub fn share_of_machine(&self) -> usize {
        let share = |bytes: u64| usize::try_from(bytes / 2 / self.pool.threads as u64).unwrap_or(usize::MAX);
        *self.pool.share_of_machine.get_or_init(|| machine::memory().map_or(DEFAULT_MEMORY, share))
    }

    /// [`memory`](Self::memory) with no regard for the machine or the number of threads.
    pub fn fixed_memory(&self) -> usize {
        self.pool.chosen_memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// Runs `body` on the calling thread, with a scope that spawns into the pool.
    pub fn scope<'scope>(&self, body: impl FnOnce(&Scope<'scope>)) {
        match &self.pool.own {
            Some(pool) => pool.in_place_scope(body),
            None => rayon::in_place_scope(body),
        }
    }

    /// Runs `work` once for each thread, one of which is the calling thread.
    pub fn on_each_thread(&self, work: &(dyn Fn() + Sync)) {
        if self.count == 1 {
            return work();
        }
        self.scope(|scope| {
            for _ in 1..self.count {
                scope.spawn(|_| work());
            }
            work();
        });
    }
}
