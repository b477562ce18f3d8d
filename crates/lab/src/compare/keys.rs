//! The keys and columns of a run's row.

pub(crate) const COLUMNS: [&str; 13] = [
    "instance",
    "size",
    "strategy",
    "seed",
    "repeat",
    "status",
    "complete",
    "answer",
    "nodes",
    "backtracks",
    "depth",
    "seconds",
    "par2_seconds",
];
pub(crate) const OBJECTIVE_COLUMNS: [&str; 3] = ["objective", "objective_seconds", "objective_nodes"];
const OTHER_KEYS: [&str; 10] = [
    "sense",
    "improvements",
    "fault",
    "goal",
    "time_limit",
    "node_limit",
    "whole_process",
    "machine",
    "content",
    "run",
];

/// Whether a row has this key whatever its case's parameters are.
pub(crate) fn is_reserved(key: &str) -> bool {
    [&COLUMNS[..], &OBJECTIVE_COLUMNS, &OTHER_KEYS].iter().any(|keys| keys.contains(&key))
}
