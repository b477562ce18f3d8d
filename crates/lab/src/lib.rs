//! The heuristics lab: compare strategies fairly, and see a search. It knows no problem.
//!
//! Start reading at `compare/mod.rs` for comparisons, and at `view/scene.rs` for pictures of a search.
//!
//! ```
//! use backtrail::lab::{Case, Comparison, Strategy};
//! use backtrail::problems::queens::Queens;
//! use backtrail::{Goal, Order, Policy, Search, View};
//!
//! /// The row with the most safe squares first: a bad idea, as the comparison shows.
//! struct Roomiest;
//!
//! impl Policy for Roomiest {
//!     fn aspect_cost(&self, state: &dyn View, aspect: usize) -> u64 {
//!         u64::MAX - state.size(aspect) as u64
//!     }
//! }
//!
//! let report = Comparison::new(Goal::Count)
//!     .case(Case::new("8 queens", Queens::new(8)?))
//!     .strategy(Strategy::new("mrv", Search::new().order(Order::Mrv)))
//!     .strategy(Strategy::new("roomiest", Search::new().policy(Roomiest)))
//!     .repeats(1)
//!     .run()?;
//! assert!(report.disagreements().is_empty());
//! assert!(report.rows()[0].stats.nodes < report.rows()[1].stats.nodes);
//! println!("{}", report.table());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod ink;
mod view;

#[doc(hidden)]
pub use compare::{Baseline, Finding, RunFault};
pub use compare::{Case, Comparison, Improvement, Measure, Measurement, Pair, Plot, Report, Strategy, Table};
pub use view::{Events, Scene, SpotRole, Trace, Tree};

/// The colours of the pages, for light and dark.
const THEME: &str = include_str!("theme.css");
