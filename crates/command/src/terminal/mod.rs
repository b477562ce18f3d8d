//! Where text leaves the process: answers, messages, the progress bar and the full screen.

pub mod amounts;
pub mod format;
pub mod messages;
pub mod output;
pub mod progress;
pub mod remedies;
pub mod screen;
pub mod text;
