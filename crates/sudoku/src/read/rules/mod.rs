//! Accounting for all that stands beside a puzzle: each field is a rule to add, is harmless, or is refused.
//!
//! A field's [name](names) decides where it can, in [`named`]. Otherwise its content does, in [`unnamed`]. Both end in
//! the statements here, which are those of a file of variants.

mod cell_objects;
mod groups;
mod named;
mod names;
mod unnamed;

use std::collections::HashSet;
use std::sync::Arc;

use backtrail_io::text::escape::excerpt;
use backtrail_message::{Message, Remedy, message};

use self::groups::whole_number;
pub use self::groups::{coordinates, regions};
pub use self::names::{Meaning, is_off, stem};
pub use self::unnamed::{is_plain, is_slight};
use super::spelling::cells::Notation;
use super::spelling::{self};
use crate::variant::{Cage, VariantRules};
use crate::{Grid, Shape};

const UNKNOWN_RULE: &str = "is a rule that backtrail does not have";
const MAY_BE_RULES: &str = "this could hold rules, such as regions or cages, in a form that is not known";

/// What messages and options call the rest of a puzzle's line or the lines below it, and the lines above it.
pub const NOTES: &str = "notes";
pub const TITLES: &str = "titles";

/// A puzzle that is being given its rules.
pub struct RuleCollector<'a> {
    grid: &'a mut Grid,
    notation: &'a Notation,
    /// The rules that fields have named without stating them, each with the fault if no other field states it.
    mentioned: Vec<(Meaning, Message)>,
    /// f-puzzles has a field for each diagonal. This is the name of one whose partner has not come.
    lone_diagonal: Option<String>,
}

impl<'a> RuleCollector<'a> {
    #[inline]
    pub fn new(grid: &'a mut Grid, notation: &'a Notation) -> Self {
        Self { grid, notation, mentioned: Vec::new(), lone_diagonal: None }
    }

    /// Accounts for one field, whose `name` has this `meaning`.
    #[inline]
    pub fn field(&mut self, name: &str, meaning: Meaning, value: &[u8]) -> Result<(), Message> {
        let is_harmless = match meaning {
            Meaning::Harmless | Meaning::Classic => true,
            Meaning::Unknown => unnamed::is_plain(value, self.grid.shape),
            _ => is_off(value),
        };
        if is_harmless || self.notation.options.ignores(name) {
            return Ok(());
        }
        self.by_name(name, meaning, &String::from_utf8_lossy(value)).map_err(|fault| in_field(name, fault))
    }

    /// Adds the rule that a keyword and the words after it state.
    pub fn statement(&mut self, keyword: Meaning, words: &[&str]) -> Result<(), String> {
        let shape = self.grid.shape;
        let words =
            Vec::from_iter(words.iter().copied().filter(|word| Meaning::of_keyword(word) != Some(keyword)));
        let side = whole_number(&words.concat()).unwrap_or(0).max(1);
        match (keyword, boxes(&words)) {
            (Meaning::Regions, Some((rows, columns))) => self.set_boxes(rows, columns)?,
            (Meaning::Regions, None) => self.set_regions(regions(&words, shape)?)?,
            (Meaning::BoxRows, _) => self.set_boxes(side, shape.size() / side)?,
            (Meaning::BoxColumns, _) => self.set_boxes(shape.size() / side, side)?,
            (Meaning::Cages, _) => self.add_cages(groups::cages_in_words(&words, shape)?)?,
            (Meaning::Thermometers, _) => self.variant().thermometers.push(groups::named(&words, shape)?),
            (Meaning::Diagonals, _) if words.is_empty() => self.grid.shape = shape.with_diagonals(true),
            (Meaning::Rule(rule), _) if words.is_empty() => self.variant().add(rule, shape)?,
            _ => {
                let cause = "follows a rule that takes nothing; give each rule its own line or field";
                return Err(format!("{} {cause}", excerpt(&words.join(" "))));
            }
        }
        Ok(())
    }

    fn variant(&mut self) -> &mut VariantRules {
        Arc::make_mut(self.grid.variant.get_or_insert_default())
    }

    fn set_boxes(&mut self, rows: usize, columns: usize) -> Result<(), String> {
        let own = self.grid.shape;
        let shape = Shape::with_boxes(rows, columns).ok().filter(|shape| shape.size() == own.size());
        self.grid.shape = shape.ok_or("the boxes do not fit the grid")?.with_diagonals(own.has_diagonals());
        Ok(())
    }

    /// Regions that are just the boxes leave the puzzle a classic one.
    fn set_regions(&mut self, regions: Vec<u8>) -> Result<(), String> {
        let known = self.grid.variant.as_ref().and_then(|variant| variant.regions.clone());
        let known = known.unwrap_or_else(|| boxes_of(self.grid.shape).collect());
        let are_new = HashSet::<_>::from_iter(known.iter().zip(&regions)).len() > self.grid.shape.size();
        if are_new && self.variant().regions.replace(regions).is_some() {
            return Err("the puzzle has other regions already".to_owned());
        }
        Ok(())
    }

    fn add_cages(&mut self, cages: Vec<Cage>) -> Result<(), String> {
        let (shape, known) = (self.grid.shape, &mut self.variant().cages);
        for cage in cages {
            let shared = cage.cells.iter().find(|cell| known.iter().any(|other| other.cells.contains(cell)));
            match shared.map(|&cell| shape.cell_name(cell)) {
                None => known.push(cage),
                Some(_) if known.contains(&cage) => {}
                Some(cell) => return Err(format!("{cell} is in an earlier cage too; take it out of one")),
            }
        }
        Ok(())
    }

    /// Whether the puzzle has a rule, or the options give it to all.
    pub fn has(&self, rule: Meaning) -> bool {
        let classic = VariantRules::default();
        let variant = self.grid.variant.as_deref().unwrap_or(&classic);
        match rule {
            Meaning::Regions => variant.regions.is_some(),
            Meaning::Cages => !variant.cages.is_empty(),
            Meaning::Thermometers => !variant.thermometers.is_empty(),
            Meaning::Diagonals => self.grid.shape.has_diagonals(),
            Meaning::Rule(rule) => {
                variant.rules.iter().chain(&self.notation.options.rules).any(|&own| own == rule)
            }
            rule => rule != Meaning::Foreign,
        }
    }

    /// Refuses a puzzle that lacks a rule which its fields speak of.
    #[inline]
    pub fn finish(self) -> Result<(), Message> {
        if let Some(name) = &self.lone_diagonal {
            return Err(in_field(name, format!("one diagonal without the other {UNKNOWN_RULE}")));
        }
        self.mentioned
            .iter()
            .find(|(rule, _)| !self.has(*rule))
            .map_or(Ok(()), |(_, fault)| Err(fault.clone()))
    }
}

/// Refuses text outside any record if it has a rule that the options do not give. Which puzzles that is for is a guess.
pub fn check_outside(name: &str, meaning: Meaning, text: &[u8], notation: &Notation) -> Result<(), Message> {
    let plain = Grid::empty(notation.shape());
    let mut grid = plain.clone();
    let mut rules = RuleCollector::new(&mut grid, notation);
    rules.field(name, meaning, text).and_then(|()| rules.finish())?;
    let given = |grid: Grid| grid.with_rules(&notation.options.rules);
    if grid == plain || given(grid) == given(plain) {
        return Ok(());
    }
    let cause = "a rule such as regions or cages belongs to no puzzle";
    Err(in_field(
        name,
        message![cause, "; put it beside its puzzle, or give it with ", Remedy::setting("rule")],
    ))
}

/// The same for a title.
pub fn check_title(line: &[u8], notation: &Notation) -> Result<(), Message> {
    // A heading may name every cell.
    if spelling::words::words(line).all(is_slight) || spelling::words::words(line).count() >= notation.cells()
    {
        return Ok(());
    }
    check_outside(TITLES, Meaning::Unknown, line, notation)
}

fn in_field(name: &str, fault: impl Into<Message>) -> Message {
    let last = excerpt(name.rsplit('.').next().unwrap_or(name));
    let ignore = Remedy::word("ignore", last.trim_matches('`'));
    message![format!("in {}, ", excerpt(name)), fault.into(), "; to leave it out, give ", ignore]
}

fn words(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    text.split(|letter| !is_in_word(letter)).filter(|word| word.contains(char::is_alphanumeric)).collect()
}

/// The runs of words that each start with a keyword, but for the first.
fn statements<'a, 'b>(words: &'b [&'a str]) -> impl Iterator<Item = &'b [&'a str]> {
    words.chunk_by(|_, next| Meaning::of_keyword(next).is_none())
}

/// Whether a word is of the kind that prose is made of.
fn is_prose(word: &str) -> bool {
    const LONGEST: usize = 15;
    word.len() <= LONGEST && word.chars().all(|letter| letter.is_alphabetic() || "-.".contains(letter))
}

/// The rows and the columns in `2x3` or `[2, 3]`.
fn boxes(words: &[&str]) -> Option<(usize, usize)> {
    let (rows, columns) = match *words {
        [word] => word.split_once(['x', 'X'])?,
        [rows, columns] => (rows, columns),
        _ => return None,
    };
    whole_number(rows).zip(whole_number(columns))
}

/// The box of each cell.
fn boxes_of(shape: Shape) -> impl Iterator<Item = u8> {
    let (size, (rows, columns)) = (shape.size(), shape.boxes());
    (0..shape.cells()).map(move |cell| (cell / size / rows * rows + cell % size / columns) as u8)
}
