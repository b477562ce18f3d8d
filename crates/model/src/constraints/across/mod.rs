//! What follows from several inequalities together, but from none alone.

mod creep;
mod flow;

use crate::network::Poster;

/// To be called once all constraints are posted.
pub(crate) fn post_across(poster: &mut Poster<'_>) {
    if !poster.inequalities().is_empty() {
        creep::post(poster);
        if !poster.learns() {
            flow::post(poster);
        }
    }
}
