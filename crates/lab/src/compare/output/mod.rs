//! A comparison as tables, plots and a page.

mod chart;
mod page;
mod plots;
mod progress;
mod tables;
mod text_table;

pub use self::plots::Plot;
pub use self::tables::Table;
