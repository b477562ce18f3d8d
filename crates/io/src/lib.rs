//! Input and output for every problem. It knows nothing of any format's meaning.
//!
//! - [`text`] decodes input as people really save it. Start at [`text::Input`].
//! - [`files`] writes results so that none is lost or left short. Start at [`files::Draft`].

pub mod files;
pub mod text;
