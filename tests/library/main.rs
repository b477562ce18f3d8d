//! Tests that span the crates: every reader on damaged files, and public data with known answers.

mod mutation;
mod public_data;
