//! The search of a model that learns from its dead ends.
//!
//! The engine's reasoner keeps the nogoods, and the `theory` is the network as that sees it. A `pupil` makes the guesses,
//! in episodes of several kinds, which its `schedule` deals out.

mod audit;
mod guessing;
mod neighbourhood;
mod pupil;
mod schedule;
mod theory;

pub use self::pupil::Pupil;
pub use self::schedule::Style;

pub fn knob(name: &str, default: i64) -> i64 {
    static KNOBS: std::sync::OnceLock<Vec<(String, i64)>> = std::sync::OnceLock::new();
    let all = KNOBS.get_or_init(|| std::env::var("K").unwrap_or_default().split(',').filter_map(|pair| pair.split_once('=')).map(|(a, b)| (a.to_owned(), b.parse().unwrap())).collect());
    all.iter().find(|(own, _)| own == name).map_or(default, |own| own.1)
}
