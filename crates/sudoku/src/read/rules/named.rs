//! Fields whose names say that they hold rules.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::RawValue;
use backtrail_message::{Remedy, message};

use super::groups::{self, coordinates, whole_number};
use super::{
    MAY_BE_RULES, Meaning, NOTES, RuleCollector, UNKNOWN_RULE, boxes, in_field, is_prose, statements, stem,
    words,
};
use crate::read::spelling::cells;

/// More words than these, with no keyword at their start, are sentences and no list of rules.
const MAX_NAMES: usize = 4;

impl RuleCollector<'_> {
    pub(super) fn by_name(&mut self, name: &str, meaning: Meaning, text: &str) -> Result<(), String> {
        let (shape, list, words) = (self.grid.shape, RawValue::new(text.as_bytes()), words(text));
        let is_true = ["true", "yes"].iter().any(|word| word.eq_ignore_ascii_case(text));
        match meaning {
            Meaning::Unknown => self.by_content(name, text, &words)?,
            Meaning::Rules | Meaning::Description => {
                let is_binding = meaning == Meaning::Rules && !text.contains(['.', '!']);
                for sentence in text.split(['.', '!', '\n']) {
                    self.description(name, is_binding, &super::words(sentence))?;
                }
            }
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

    fn regions(&mut self, name: &str, list: RawValue<'_>, words: &[&str]) -> Result<(), String> {
        let shape = self.grid.shape;
        // One `region` may be where a puzzle comes from, and `boxes` may be their number.
        let is_something_else = list.text.len() < shape.cells() - shape.size()
            && !["regions", NOTES].contains(&name.to_lowercase().as_str())
            && boxes(words).is_none_or(|(rows, columns)| rows * columns != shape.size());
        if is_something_else {
            Ok(())
        } else if list.is_bracket()
            && words.len() > 2
            && !self.notation.is_map(&cells::of_words(words, shape.size()))
        {
            self.set_regions(groups::regions_in_brackets(list, shape)?)
        } else {
            self.statement(Meaning::Regions, words)
        }
    }

    /// One sentence of a field such as `variant`, `rules` or `type`. It may also be statements, or the names of rules.
    /// Only a list of rules that `is_binding` has to be understood word for word, and only there does a name state a rule.
    fn description(&mut self, name: &str, is_binding: bool, words: &[&str]) -> Result<(), String> {
        let is_a_list = words.iter().filter(|word| is_prose(word)).count() <= MAX_NAMES
            || Meaning::of_keyword(words[0]).is_some();
        let (is_binding, mut is_known) = (is_binding && is_a_list, false);
        for part in statements(words) {
            if let [first, second, ..] = part
                && let Some(keyword) = Meaning::of_keyword(first).filter(|_| !is_prose(second))
            {
                self.statement(keyword, part)?;
                is_known = true;
                continue;
            }
            for &word in part {
                match Meaning::of(word) {
                    Meaning::Foreign => return Err(format!("{} {UNKNOWN_RULE}", excerpt(word))),
                    rule @ (Meaning::Diagonals | Meaning::Rule(_)) if is_binding => {
                        self.statement(rule, &[])?
                    }
                    // The usual rules speak of boxes and regions too.
                    Meaning::Regions if !matches!(stem(word).as_str(), "jigsaw" | "irregular") => {}
                    rule if rule.is_rule() => {
                        self.mention(rule, name, word);
                        is_known = true;
                    }
                    Meaning::Classic => is_known = true,
                    Meaning::Rules => {}
                    _ if boxes(&[word]).is_some()
                        || ["sudoku", "and", "apply"].contains(&stem(word).as_str()) => {}
                    _ if !is_binding && coordinates(word).is_none() => {}
                    _ => return Err(format!("{} is no rule that backtrail knows", excerpt(word))),
                }
            }
        }
        // `Have fun` says nothing of the grid.
        let is_about_the_grid =
            |word: &&str| ["digit", "number", "cell", "line", "sum"].contains(&stem(word).as_str());
        if is_binding || is_known || !words.iter().any(is_about_the_grid) {
            Ok(())
        } else {
            Err(MAY_BE_RULES.to_owned())
        }
    }

    pub(super) fn mention(&mut self, rule: Meaning, name: &str, word: &str) {
        let cause = format!("{} speaks of a rule that neither the record nor ", excerpt(word));
        let fault = message![cause, Remedy::setting("rule"), " gives the puzzle"];
        self.mentioned.push((rule, in_field(name, fault)));
    }
}
