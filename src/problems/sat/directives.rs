//! The comments with which a DIMACS file asks for a projected or a weighted count.

use std::collections::BTreeSet;

use super::{Cnf, MAX_VARIABLES};
use crate::text::InputError;

const TO_IGNORE_THEM: &str = "delete the `c t`, `c p` and `c ind` lines";

#[derive(Default)]
pub(super) struct Directives {
    /// The first line that says that the count is projected, the first that says on what, and the first about weights.
    projection: Option<u64>,
    list: Option<u64>,
    weights: Option<u64>,
    /// The variables that the count is projected on.
    shown: BTreeSet<usize>,
    /// The highest of those, and its line. What is not a number counts as too high.
    highest: (usize, u64),
}

impl Directives {
    /// Takes note of a comment, given as the words after its `c`.
    pub(super) fn note(&mut self, line: u64, words: &[&str]) {
        match words {
            ["p", "show", variables @ ..] | ["ind", variables @ ..] => {
                let numbers: Option<Vec<usize>> = variables.iter().map(|word| word.parse().ok()).collect();
                // `c ind` could also start a sentence.
                let has_a_number = variables.first().is_some_and(|word| word.parse::<i128>().is_ok());
                if words[0] == "p" || has_a_number {
                    self.list.get_or_insert(line);
                    for variable in
                        numbers.unwrap_or(vec![usize::MAX]).into_iter().filter(|&variable| variable != 0)
                    {
                        self.shown.insert(variable.min(MAX_VARIABLES + 1));
                        self.highest =
                            if variable > self.highest.0 { (variable, line) } else { self.highest };
                    }
                }
            }
            ["t", "pmc"] => self.projection = self.projection.or(Some(line)),
            ["p", "weight", ..] | ["t", "wmc" | "pwmc"] => self.weights = self.weights.or(Some(line)),
            _ => {}
        }
    }

    /// Projects the formula's count, or marks it as one that cannot be given.
    pub(super) fn apply(self, cnf: Cnf, name: &str, warnings: &mut Vec<InputError>) -> Cnf {
        let (line, cause) = match self {
            Self { weights: Some(line), .. } => (line, "a weighted count is not supported"),
            Self { list: None, projection: Some(line), .. } => {
                (line, "this asks for a projected count, but no `c p show` line lists the variables")
            }
            Self { list: None, .. } => return cnf,
            Self { list: Some(line), shown, highest, .. } => match cnf.clone().projected(shown) {
                Ok(cnf) => {
                    let cause = format!(
                        "a projection can be counted but not listed; use a count, or to list all models, {TO_IGNORE_THEM}"
                    );
                    return Cnf {
                        list_refusal: cnf.shown.is_some().then(|| InputError::new(name, line, cause)),
                        ..cnf
                    };
                }
                Err(_) => {
                    (highest.1, "this projection lists something that is not a variable of the formula")
                }
            },
        };
        warnings.push(InputError::new(name, line, format!("{cause}; only the clauses are read")));
        let refusal = Some(InputError::new(
            name,
            line,
            format!("{cause}; to count all models instead, {TO_IGNORE_THEM}"),
        ));
        Cnf { count_refusal: refusal.clone(), list_refusal: refusal, ..cnf }
    }
}
