//! Fields whose names say nothing, and the rest of a puzzle's line.
//!
//! Text, a few numbers and other grids are harmless. What could describe cells, as a map, a list of numbers or names
//! such as `r1c2` could, is used or refused.

use super::groups::{self, coordinates, whole_number};
use super::{MAY_BE_RULES, Meaning, Rules, is_prose, statements};
use crate::problems::sudoku::Shape;
use crate::problems::sudoku::read::spelling::cells::{self, MIN_CELLS};
use crate::problems::sudoku::read::spelling::words;
use crate::text::lists;

/// Fewer numbers than these may be a date or a rating.
const FEW_NUMBERS: usize = 8;

#[inline(always)]
pub fn may_start_a_rule(word: &[u8]) -> bool {
    match word {
        [b'r' | b'R', b'0'..=b'9', ..] => true,
        [b'A'..=b'z', _, _, _, ..] => std::str::from_utf8(word).ok().and_then(Meaning::of_keyword).is_some(),
        _ => false,
    }
}

/// A quick test for most harmless fields, such as numbers and names.
#[inline]
pub(super) fn is_plain(value: &[u8], shape: Shape) -> bool {
    let is_slight = |(index, word): (usize, &[u8])| {
        index + 1 < FEW_NUMBERS && !may_start_a_rule(word) && !is_part_of_a_map(word, shape)
    };
    value.len() < shape.cells() - shape.size()
        && !lists::opens(value)
        && words::words(value).enumerate().all(is_slight)
}

/// Whether a word is too short for a map, but is made of runs of like symbols, as the start of one is.
#[inline]
fn is_part_of_a_map(word: &[u8], shape: Shape) -> bool {
    let runs = || word.chunk_by(u8::eq).filter(|run| run.len() > 1 && !cells::is_blank(run[0]));
    (2 * shape.size()..=shape.cells() - shape.size()).contains(&word.len())
        && runs().count() > 2
        && 3 * runs().flatten().count() >= 2 * word.len()
}

impl Rules<'_> {
    pub(super) fn by_content(&mut self, text: &str, words: &[&str]) -> Result<(), String> {
        let (shape, notation) = (self.grid.shape, self.notation);
        // A map is one word, or has one for each row or cell.
        let are_alike = |one: &&str, next: &&str| {
            one.len().max(next.len()) <= 2 || one.len() == next.len() && one.len() <= shape.size()
        };
        for map in
            words.chunk_by(are_alike).filter(|run| notation.is_map(&cells::of_words(run, shape.size())))
        {
            self.set_regions(groups::regions(map, shape)?)?;
            if map.len() == words.len() {
                return Ok(());
            }
        }
        // A row of statistics has one separator, but `3:0,1;7:2,3` has a structure.
        let most_numbers = match ":=+;|,".matches(|mark| text.contains(mark)).count() {
            _ if lists::opens(text.as_bytes()) => 0,
            0 | 1 => MIN_CELLS.max(shape.cells() / 2),
            _ => FEW_NUMBERS - 1,
        };
        for part in statements(words) {
            let names = part.iter().filter_map(|word| coordinates(word)).count();
            let numbers = part.iter().filter_map(|word| whole_number(word)).count();
            let prose = part.iter().filter(|word| is_prose(word) && most_numbers > 0).count();
            let is_data = names > prose.max(1)
                || numbers > prose.max(most_numbers) && !notation.resembles_a_grid(text.as_bytes())
                || part.iter().any(|word| is_part_of_a_map(word.as_bytes(), shape));
            match Meaning::of_keyword(part[0]) {
                Some(keyword @ Meaning::Rule(_)) => self.statement(keyword, part)?,
                Some(keyword) if is_data || names > 0 && prose == 1 => self.statement(keyword, part)?,
                // With no cells after it, a keyword that states nothing is just a word.
                Some(keyword) => drop(self.statement(keyword, part)),
                None if is_data => {
                    // Cells and numbers could be hints too, unless they fill the grid.
                    let cages = groups::cages_in_words(part, shape).ok();
                    self.add_cages(
                        cages
                            .filter(|cages| names == shape.cells() && cages.len() < names)
                            .ok_or(MAY_BE_RULES)?,
                    )?;
                }
                None => {}
            }
        }
        Ok(())
    }
}
