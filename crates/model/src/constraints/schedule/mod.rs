//! The two constraints on tasks, and the propagators that they share.

pub(super) mod cumulative;
pub(super) mod disjunctive;
mod edge_finding;
mod tasks;
mod timetable;
