//! What a problem can do beyond being searched, so that a front end can refuse a setting that would not act.

/// A technique that only some problems have. Ask an instance with [`Instance::can`](super::Instance::can).
///
/// Each ready-made problem also lists them in a constant, `ABILITIES`, for those who have no instance yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    /// The backtracker searches it, so it follows heuristics, and its search can be drawn or watched.
    Backtrack,
    /// Its aspects have the [`degree`](crate::Problem::degree) that some orders need.
    Degrees,
    /// A search for one solution can learn from its dead ends.
    Learn,
    /// A count can use a cache.
    Cache,
    /// It is reduced, or has its symmetry broken, unless the user asks for the general engine.
    Reduce,
    /// A vector kernel can find its solutions.
    SolveByKernel,
    /// A vector kernel can count its solutions.
    CountByKernel,
    /// One of its kernels keeps lists, whose memory can be bounded.
    KeepLists,
    /// A search for one solution makes random choices, unless the user names heuristics.
    RandomStart,
    /// It may make random choices whatever the goal and the heuristics.
    Random,
}
