//! Fields whose names say nothing, titles, and the rest of a puzzle's line.
//!
//! Text, a few numbers and other grids are harmless. What could describe cells, as a map, a list of numbers or names
//! such as `r1c2` could, is used or refused. So is a title that names a rule.

use backtrail_io::text::lists;

use super::groups::{self, coordinates, whole_number};
use super::{MAY_BE_RULES, Meaning, RuleCollector, is_prose, statements};
use crate::Shape;
use crate::read::spelling::cells::{self, MIN_CELLS};
use crate::read::spelling::words;
use crate::variant::Cage;

/// A title, a date or a rating has fewer words than these.
const FEW_WORDS: usize = 8;
/// A shorter number may be an id that just happens to repeat its digits.
const LONGEST_ID: usize = 32;

/// A quick test for a word that is most likely harmless: it starts no statement, and names no cell and no rule.
#[inline(always)]
pub fn is_slight(word: &[u8]) -> bool {
    const STARTS: [[u8; 4]; 14] = [
        *b"anti", *b"boxe", *b"cage", *b"diag", *b"jigs", *b"krop", *b"regi", *b"rule", *b"sudo", *b"ther",
        *b"type", *b"vari", *b"wind", *b"x-su",
    ];
    let start = word.first_chunk::<4>().map(|start| start.map(|letter| letter | 0x20));
    start.is_none_or(|start| !matches!(start, [b'r', b'0'..=b'9', ..]) && !STARTS.contains(&start))
}

/// The same for a whole field.
#[inline(always)]
pub fn is_plain(value: &[u8], shape: Shape) -> bool {
    let is_plain = |(index, word): (usize, &[u8])| {
        index + 1 < FEW_WORDS && is_slight(word) && !is_part_of_a_map(word, shape)
    };
    value.len() < shape.cells() - shape.size()
        && !lists::opens(value)
        && (value.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.') && value.len() < LONGEST_ID
            || words::words(value).enumerate().all(is_plain))
}

/// Whether a word is too short for a map, but most of it is in runs of like symbols, as at the start of one.
#[inline]
fn is_part_of_a_map(word: &[u8], shape: Shape) -> bool {
    let runs = || word.chunk_by(u8::eq).filter(|run| run.len() > 1 && !cells::is_blank(run[0]));
    (shape.size() + 1..=shape.cells() - shape.size()).contains(&word.len())
        && (word.len() > LONGEST_ID || word.iter().all(u8::is_ascii_alphabetic))
        && runs().count() > 2
        && 3 * runs().flatten().count() >= 2 * word.len()
}

/// The rule that a few words name, as `Windoku 3` and `Variant: X` do. `Killer` alone may be a difficulty.
fn named_rule<'a>(words: &[&'a str]) -> Option<(Meaning, &'a str)> {
    let lower = Vec::from_iter(words.iter().map(|word| word.to_lowercase()));
    let has = |index: usize, parts: &[&str]| {
        lower.get(index).is_some_and(|word| parts.iter().any(|part| word.contains(part)))
    };
    let is_telling = |&index: &usize| {
        has(index, &["oku", "anti", "jigsaw", "diagonal", "kropki"]) && !has(index + 1, &["symmetr"])
            || has(index + 1, &["sudoku"])
            || index > 0 && has(index - 1, &["sudoku", "variant", "rule", "type"])
    };
    let telling = (0..words.len()).filter(is_telling).map(|index| (Meaning::of(words[index]), words[index]));
    telling.filter(|_| words.len() < FEW_WORDS).find(|(rule, _)| rule.is_rule())
}

impl RuleCollector<'_> {
    pub(super) fn by_content(&mut self, name: &str, text: &str, words: &[&str]) -> Result<(), String> {
        let (shape, notation) = (self.grid.shape, self.notation);
        if let Some((rule, word)) = named_rule(words) {
            self.mention(rule, name, word);
        }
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
        for part in statements(words) {
            let is_data = self.is_data(text, part);
            match (Meaning::of_keyword(part[0]), &part[1..]) {
                (Some(keyword), _) if is_data => self.statement(keyword, part)?,
                (Some(keyword @ (Meaning::Rule(_) | Meaning::Diagonals)), []) => {
                    self.statement(keyword, part)?
                }
                // With other words after it, a keyword is just a word.
                (Some(keyword), rest @ [_, ..]) if !rest.iter().any(|word| is_prose(word)) => {
                    self.statement(keyword, part)?;
                }
                (None, _) if is_data => {
                    // Cells and numbers could be hints too, unless they fill the grid.
                    let fill_the_grid = |cages: &Vec<Cage>| {
                        cages.len() < shape.cells()
                            && cages.iter().flat_map(|cage| &cage.cells).count() == shape.cells()
                    };
                    let cages = groups::cages_in_words(part, shape).ok().filter(fill_the_grid);
                    self.add_cages(cages.ok_or(MAY_BE_RULES)?)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a `part` of the words of a field's `text` could describe cells.
    fn is_data(&self, text: &str, part: &[&str]) -> bool {
        let (shape, notation) = (self.grid.shape, self.notation);
        let count = |test: fn(&str) -> bool| part.iter().filter(|word| test(word)).count();
        let (names, prose) = (count(|word| coordinates(word).is_some()), count(is_prose));
        let numbers = count(|word| {
            whole_number(word).is_some() || matches!(word.as_bytes(), [b'A'..=b'Z', b'1'..=b'9'])
        });
        // A row of statistics has one separator, but `3:0,1;7:2,3` has a structure.
        let has_structure = ":=+;|,".matches(|mark| text.contains(mark)).count() > 1;
        let is_list = match lists::opens(text.as_bytes()) && text.ends_with([']', '}', ')']) {
            true => names > 0 || numbers > 1 || part.len() >= shape.cells(),
            false => {
                numbers > prose
                    && numbers >= if has_structure { FEW_WORDS } else { MIN_CELLS.max(shape.cells() / 2) }
            }
        };
        let is_a_grid = || {
            notation.parse(text.as_bytes()).is_ok()
                || numbers + shape.size() > shape.cells() && notation.resembles_a_grid(text.as_bytes())
        };
        names > prose.max(1)
            || is_list && !is_a_grid()
            || part.iter().any(|word| is_part_of_a_map(word.as_bytes(), shape))
    }
}
