//! The constraints on tasks and on rectangles, and the propagators that they share.

pub(super) mod cumulative;
pub(super) mod diffn;
pub(super) mod disjunctive;
mod edge_finding;
mod energy;
mod orders;
mod tasks;
mod timetable;
