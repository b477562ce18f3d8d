//! The formats that say how many vertices there are, and know each by its number.

pub(super) mod dimacs;
pub(super) mod graph6;
pub(super) mod matrix_market;
pub(super) mod metis;

use std::num::IntErrorKind;

use super::{Result, excerpt};

/// The words of a line. A spreadsheet that has saved the file leaves commas or semicolons between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || letter == ',' || letter == ';')
        .filter(|word| !word.is_empty())
}

/// A number too large to hold counts as the largest, which is past every limit.
pub(super) fn whole_number(line: u64, word: &str) -> Result<usize> {
    match word.parse::<usize>() {
        Ok(number) => Ok(number),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Ok(usize::MAX),
        Err(_) => refuse!(line, "{} is not a whole number; correct it", excerpt(word)),
    }
}

/// The vertex that a file calls `word`, when it numbers `count` of them from 1.
fn vertex(line: u64, word: &str, count: usize) -> Result<usize> {
    match whole_number(line, word)? {
        number if (1..=count).contains(&number) => Ok(number - 1),
        number => {
            refuse!(line, "there is no vertex {number}: the header has 1 to {count}; correct one of the two")
        }
    }
}
