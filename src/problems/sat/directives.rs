//! The comments with which a DIMACS file asks for a projected or a weighted count.

use std::collections::HashSet;

#[derive(Default)]
pub(super) struct Directives {
    /// The first line that asks for each kind of count.
    projection: Option<u64>,
    weights: Option<u64>,
    /// The variables that the count is projected on.
    shown: HashSet<usize>,
}

impl Directives {
    /// Takes note of a comment, given as the words after its `c`.
    pub(super) fn note(&mut self, line: u64, words: &[&str]) {
        match words {
            ["p", "show", variables @ ..] | ["ind", variables @ ..] => {
                // `c ind` could also start a sentence.
                let numbers: Option<Vec<usize>> = variables.iter().map(|word| word.parse().ok()).collect();
                if words[0] == "p" || numbers.as_ref().is_some_and(|numbers| !numbers.is_empty()) {
                    self.projection.get_or_insert(line);
                    self.shown.extend(numbers.into_iter().flatten());
                }
            }
            ["t", "pmc"] => self.projection = self.projection.or(Some(line)),
            ["p", "weight", ..] | ["t", "wmc" | "pwmc"] => self.weights = self.weights.or(Some(line)),
            _ => {}
        }
    }

    /// The line that asks for another count than that of all models, and what it asks for.
    pub(super) fn special_count(&self, variables: usize) -> Option<(u64, &'static str)> {
        let hides_some = |_: &u64| (1..=variables).any(|variable| !self.shown.contains(&variable));
        match (self.projection.filter(hides_some), self.weights) {
            (Some(line), Some(_)) => Some((line, "a projected and weighted count")),
            (Some(line), None) => Some((line, "a projected count")),
            (None, Some(line)) => Some((line, "a weighted count")),
            (None, None) => None,
        }
    }
}
