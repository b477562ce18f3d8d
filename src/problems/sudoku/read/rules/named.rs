//! Fields whose names say that they hold rules.

use super::groups::{self, coordinates, whole_number};
use super::{
    MAY_BE_RULES, Meaning, Rules, UNKNOWN_RULE, boxes, boxes_of, in_field, is_off, is_prose, simplified,
};
use super::{statements, words};
use crate::problems::sudoku::Grid;
use crate::problems::sudoku::read::spelling::cells::{self, Notation};
use crate::problems::sudoku::read::spelling::list::{CellKey, cell_objects};
use crate::text::escape::excerpt;
use crate::text::lists::Value;

/// More words than these, with no keyword at their start, are sentences and no list of rules.
const MAX_NAMES: usize = 4;

impl Rules<'_> {
    pub(super) fn by_name(&mut self, name: &str, meaning: Meaning, text: &str) -> Result<(), String> {
        let (shape, list, words) = (self.grid.shape, Value::new(text.as_bytes()), words(text));
        let is_true = ["true", "yes"].iter().any(|word| word.eq_ignore_ascii_case(text));
        match meaning {
            Meaning::Unknown => self.by_content(text, &words)?,
            Meaning::Rules | Meaning::Description => self.description(name, meaning, &words)?,
            Meaning::Foreign => return Err(format!("this {UNKNOWN_RULE}")),
            Meaning::Diagonals if name.ends_with(['+', '-']) => match self.lone_diagonal.take() {
                Some(_) => self.statement(meaning, &[])?,
                None => self.lone_diagonal = Some(name.to_owned()),
            },
            Meaning::Diagonals | Meaning::Rule(_) if is_true || whole_number(text) == Some(1) => {
                self.statement(meaning, &[])?;
            }
            Meaning::Regions | Meaning::Cages | Meaning::Thermometers if is_true => {
                self.mention(meaning, name, name)
            }
            Meaning::Regions => self.regions(name, list, &words)?,
            // f-puzzles' `cage` is a drawing, which may stand for any rule.
            Meaning::Cages if name == "cage" && text.contains("outlineC") => {
                return Err(MAY_BE_RULES.to_owned());
            }
            Meaning::Cages if list.members().iter().any(|cage| cage.is_bracket()) => {
                self.add_cages(groups::cages_in_brackets(list, shape)?)?;
            }
            Meaning::Thermometers => self.variant().thermometers.extend(groups::thermometers(text, shape)?),
            _ => self.statement(meaning, &words)?,
        }
        Ok(())
    }

    fn regions(&mut self, name: &str, list: Value<'_>, words: &[&str]) -> Result<(), String> {
        let shape = self.grid.shape;
        // One `region` may be where a puzzle comes from, and `boxes` may be their number.
        let is_something_else = list.text.len() < shape.cells() - shape.size()
            && !name.eq_ignore_ascii_case("regions")
            && boxes(words).is_none_or(|(rows, columns)| rows * columns != shape.size());
        if is_something_else {
            Ok(())
        } else if list.is_bracket() && !self.notation.is_map(&cells::of_words(words, shape.size())) {
            self.set_regions(groups::regions_in_brackets(list, shape)?)
        } else {
            self.statement(Meaning::Regions, words)
        }
    }

    /// A field such as `variant`, `rules` or `type`: statements, the names of rules, or sentences.
    fn description(&mut self, name: &str, meaning: Meaning, words: &[&str]) -> Result<(), String> {
        let is_a_list = words.iter().filter(|word| is_prose(word)).count() <= MAX_NAMES
            || Meaning::of_keyword(words[0]).is_some();
        // Only a list of rules has to be understood word for word, and only there does a name state a rule.
        let is_binding = meaning == Meaning::Rules && is_a_list;
        let mut is_classic = meaning == Meaning::Description;
        for part in statements(words) {
            if let [first, second, ..] = part
                && let Some(keyword) = Meaning::of_keyword(first).filter(|_| !is_prose(second))
            {
                self.statement(keyword, part)?;
                continue;
            }
            for &word in part {
                match Meaning::of(word) {
                    Meaning::Foreign => return Err(format!("{} {UNKNOWN_RULE}", excerpt(word))),
                    rule @ (Meaning::Diagonals | Meaning::Rule(_)) if is_binding => {
                        self.statement(rule, &[])?
                    }
                    // The usual rules speak of boxes and regions too.
                    Meaning::Regions if !matches!(simplified(word).as_str(), "jigsaw" | "irregular") => {}
                    rule if rule.is_rule() => self.mention(rule, name, word),
                    Meaning::Classic => is_classic = true,
                    Meaning::Rules => {}
                    _ if boxes(&[word]).is_some()
                        || ["sudoku", "and"].contains(&simplified(word).as_str()) => {}
                    _ if !is_binding && coordinates(word).is_none() => {}
                    _ => return Err(format!("{} is no rule that backtrail knows", excerpt(word))),
                }
            }
        }
        if is_a_list || is_classic { Ok(()) } else { Err(MAY_BE_RULES.to_owned()) }
    }

    fn mention(&mut self, rule: Meaning, name: &str, word: &str) {
        let cause = "speaks of a rule that neither the record nor `.rule()` gives the puzzle";
        self.mentioned.push((rule, in_field(name, &format!("{} {cause}", excerpt(word)))));
    }

    /// Accounts for the keys of a puzzle's cells, if they are objects.
    pub fn cells(&mut self, list: Value<'_>) -> Result<(), String> {
        let (objects, shape) = (cell_objects(list), self.grid.shape);
        if objects.is_empty() {
            return Ok(());
        }
        let mut names: Vec<String> = boxes_of(shape).map(|region| region.to_string()).collect();
        let mut places = vec![[None; 2]; objects.len()];
        for (cell, object) in objects.iter().enumerate() {
            for member in object.members() {
                match CellKey::of(member) {
                    _ if self.notation.options.ignores(&member.name()) => {}
                    CellKey::Region if objects.len() == names.len() => names[cell] = member.string(),
                    CellKey::Row => places[cell][0] = whole_number(&member.string()),
                    CellKey::Column => places[cell][1] = whole_number(&member.string()),
                    CellKey::Unknown | CellKey::Region if !is_off(member.text) => {
                        return Err(in_field(&member.name(), MAY_BE_RULES));
                    }
                    _ => {}
                }
            }
        }
        if places.iter().all(|place| place[0].is_some()) && !places.is_sorted() {
            return Err("the cells are not in the order of their rows; list them row by row".to_owned());
        }
        self.set_regions(groups::regions(&names, shape).map_err(|fault| in_field("region", &fault))?)
    }
}

/// Refuses a title such as `Sudoku X` or `Windoku 3`, unless the options give its rule to every puzzle.
pub fn check_title(line: &[u8], notation: &Notation) -> Result<(), String> {
    let title = String::from_utf8_lossy(line);
    let rule = Meaning::of(title.trim_matches(|letter: char| !letter.is_alphabetic()));
    let is_missing =
        rule.is_for_any_puzzle() && !Rules::new(&mut Grid::empty(notation.shape()), notation).has(rule);
    // One `x` may be a blank.
    if is_missing && title.matches(char::is_alphabetic).count() > 1 && !notation.options.ignores("titles") {
        let remedy = "give the rule with `.rule()`, or leave it out with `.ignore(titles)`";
        return Err(format!("{} names a rule that the puzzles lack; {remedy}", excerpt(title.trim())));
    }
    Ok(())
}
