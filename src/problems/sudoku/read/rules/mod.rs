//! Accounting for all that stands beside a puzzle: each field is a rule to add, is harmless, or is refused.
//!
//! A field's name decides where it can. Under any other name, text and single numbers are harmless, and so are other
//! grids. What could describe cells, as a map, a list of numbers or names such as `r1c2` could, is never passed over.

mod groups;
mod names;

use std::sync::Arc;

use self::groups::whole_number;
pub use self::groups::{coordinates, regions};
pub use self::names::{Meaning, is_off, simplified};
use super::spelling::cells::{self, MIN_CELLS, Notation};
use super::spelling::list::{CellKey, cell_objects};
use crate::problems::sudoku::variant::{Cage, Variant};
use crate::problems::sudoku::{Grid, Shape};
use crate::text::escape::excerpt;
use crate::text::lists::{self, Value};

/// Text that is shorter than `windoku` states no rule.
const SHORTEST_STATEMENT: usize = 7;
const UNKNOWN_RULE: &str = "this is a rule that backtrail does not have";
const MAY_BE_RULES: &str = "this could hold rules, such as regions or cages, in a form that is not known";

/// The words of a field.
pub fn words(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    text.split(|letter| !is_in_word(letter)).filter(|word| word.contains(char::is_alphanumeric)).collect()
}

/// A puzzle that is being given its rules.
pub struct Rules<'a> {
    grid: &'a mut Grid,
    notation: &'a Notation,
    /// The rules that fields have named without stating them, each with its field and its word.
    mentioned: Vec<(Meaning, String, String)>,
    /// f-puzzles has a field for each diagonal. This is the name of one whose partner has not come.
    lone_diagonal: Option<String>,
}

fn in_field(name: &str, fault: &str) -> String {
    let last = name.rsplit('.').next().unwrap_or(name);
    format!(
        "in {}, {fault}; to leave it out, give `.ignore({})`",
        excerpt(name),
        excerpt(last).trim_matches('`')
    )
}

impl<'a> Rules<'a> {
    #[inline]
    pub fn new(grid: &'a mut Grid, notation: &'a Notation) -> Self {
        Self { grid, notation, mentioned: Vec::new(), lone_diagonal: None }
    }

    fn variant(&mut self) -> &mut Variant {
        Arc::make_mut(self.grid.variant.get_or_insert_default())
    }

    /// Accounts for one field, whose `name` has this `meaning`.
    #[inline]
    pub fn field(&mut self, name: &str, meaning: Meaning, value: &[u8]) -> Result<(), String> {
        let is_number = || value.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
        let is_slight =
            value.len() < SHORTEST_STATEMENT && !lists::opens(value) || value.len() < 12 && is_number();
        if meaning == Meaning::Unknown && is_slight || is_off(value) || self.notation.options.ignores(name) {
            return Ok(());
        }
        self.read(name, meaning, value).map_err(|fault| in_field(name, &fault))
    }

    fn read(&mut self, name: &str, meaning: Meaning, value: &[u8]) -> Result<(), String> {
        let (shape, list, text) = (self.grid.shape, Value::new(value), String::from_utf8_lossy(value));
        let words = words(&text);
        let is_switch = ["true", "yes", "1", "1.0"].iter().any(|word| word.eq_ignore_ascii_case(&text));
        let is_plainly_a_map = name.eq_ignore_ascii_case("regions");
        match meaning {
            Meaning::Harmless | Meaning::Classic => {}
            Meaning::Foreign => return Err(UNKNOWN_RULE.to_owned()),
            Meaning::Diagonals if name.ends_with(['+', '-']) => match self.lone_diagonal.take() {
                Some(_) => self.statement(meaning, &[])?,
                None => self.lone_diagonal = Some(name.to_owned()),
            },
            Meaning::Diagonals if name.len() == 1 => {}
            Meaning::Diagonals | Meaning::Rule(_) if is_switch => self.statement(meaning, &[])?,
            Meaning::Regions | Meaning::Cages | Meaning::Thermometers if is_switch && text != "1" => {
                self.mentioned.push((meaning, name.to_owned(), name.to_owned()));
            }
            // One `region` may be where a puzzle comes from, and `boxes` may be their number.
            Meaning::Regions
                if value.len() < shape.cells() - shape.size()
                    && boxes(&words).is_none()
                    && !is_plainly_a_map => {}
            Meaning::Regions
                if list.is_bracket() && !self.notation.is_map(&cells::of_words(&words, shape.size())) =>
            {
                self.set_regions(groups::regions_in_brackets(list, shape)?)?;
            }
            // f-puzzles' `cage` is a drawing, which may stand for any rule.
            Meaning::Cages if name == "cage" && text.contains("outlineC") => {
                return Err(MAY_BE_RULES.to_owned());
            }
            Meaning::Cages if list.is_bracket() && list.members().iter().any(|cage| cage.is_bracket()) => {
                self.add_cages(groups::cages_in_brackets(list, shape)?)?;
            }
            Meaning::Thermometers if list.is_bracket() => {
                self.variant().thermometers.extend(groups::thermometers(list, shape)?);
            }
            Meaning::Thermometers => {
                text.split([';', '|']).try_for_each(|line| self.statement(meaning, &self::words(line)))?;
            }
            Meaning::Rules | Meaning::Description => self.description(name, meaning, &words)?,
            Meaning::Unknown => self.by_content(value, &words)?,
            _ => self.statement(meaning, &words)?,
        }
        Ok(())
    }

    /// Adds the rule that a keyword and the words after it state.
    pub fn statement(&mut self, keyword: Meaning, words: &[&str]) -> Result<(), String> {
        let shape = self.grid.shape;
        let words: Vec<&str> =
            words.iter().copied().filter(|word| Meaning::of_keyword(word) != Some(keyword)).collect();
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
                let extra = excerpt(&words.join(" "));
                return Err(format!(
                    "{extra} follows a rule that takes nothing; give each rule its own line, or part them with `;`"
                ));
            }
        }
        Ok(())
    }

    /// A field such as `variant`, `rules` or `type`: statements, the names of rules, or prose.
    fn description(&mut self, name: &str, meaning: Meaning, words: &[&str]) -> Result<(), String> {
        let is_prose = words.iter().filter(|word| word.chars().all(char::is_alphabetic)).count()
            > MIN_CELLS / 4
            && words.first().is_some_and(|first| Meaning::of_keyword(first).is_none());
        let mut is_understood = meaning == Meaning::Description;
        for part in words.chunk_by(|_, next| is_prose || Meaning::of_keyword(next).is_none()) {
            if let Some(keyword) =
                Meaning::of_keyword(part[0]).filter(|_| part.len() > 1 && !is_name(part[1]))
            {
                self.statement(keyword, part)?;
                continue;
            }
            for &word in part {
                match Meaning::of(word) {
                    Meaning::Foreign => {
                        return Err(format!("{} is a rule that backtrail does not have", excerpt(word)));
                    }
                    rule @ (Meaning::Diagonals | Meaning::Rule(_)) if !is_prose => {
                        self.statement(rule, &[])?
                    }
                    // The usual rules speak of boxes and regions too.
                    Meaning::Regions if !matches!(simplified(word).as_str(), "jigsaw" | "irregular") => {}
                    rule if rule.is_rule() => self.mentioned.push((rule, name.to_owned(), word.to_owned())),
                    Meaning::Classic => is_understood = true,
                    _ if is_understood && coordinates(word).is_none() || is_prose || is_filler(word) => {}
                    _ => return Err(format!("{} is no rule that backtrail knows", excerpt(word))),
                }
            }
        }
        if is_prose && !is_understood { Err(MAY_BE_RULES.to_owned()) } else { Ok(()) }
    }

    /// A field whose name says nothing.
    fn by_content(&mut self, value: &[u8], words: &[&str]) -> Result<(), String> {
        let (shape, notation) = (self.grid.shape, self.notation);
        let are_of_one_map = |one: &&str, next: &&str| {
            one.len().max(next.len()) <= 2 || one.len() == next.len() && one.len() <= shape.size()
        };
        for run in
            words.chunk_by(are_of_one_map).filter(|run| notation.is_map(&cells::of_words(run, shape.size())))
        {
            self.set_regions(regions(run, shape)?)?;
            if run.len() == words.len() {
                return Ok(());
            }
        }
        // A row of statistics has one separator, but `3:0,1;7:2,3` has a structure.
        let is_nested = b":=+;|,".iter().filter(|mark| value.contains(mark)).count() > 1;
        let telling_numbers = if is_nested { MIN_CELLS / 2 } else { MIN_CELLS.max(shape.cells() / 2) };
        for part in words.chunk_by(|_, next| Meaning::of_keyword(next).is_none()) {
            let count = |test: fn(&str) -> bool| part.iter().filter(|word| test(word)).count();
            let (names, numbers) =
                (count(|word| coordinates(word).is_some()), count(|word| whole_number(word).is_some()));
            let has_data = names > 1 && names > count(is_name)
                || numbers > 0 && lists::opens(value)
                || numbers >= telling_numbers && numbers > count(is_name)
                || part.iter().any(|word| is_part_of_a_map(word, shape));
            if let Some(keyword) = Meaning::of_keyword(part[0]) {
                // Without cells, `cage` is just a word.
                match self.statement(keyword, part) {
                    Err(fault) if has_data || matches!(keyword, Meaning::Rule(_)) => return Err(fault),
                    Err(_) => {}
                    Ok(()) => continue,
                }
            }
            if has_data && (names > 1 || !notation.resembles_a_grid(value)) {
                let fill_the_grid = |cages: &Vec<Cage>| names == shape.cells() && cages.len() < names;
                self.add_cages(
                    groups::cages_in_words(part, shape).ok().filter(fill_the_grid).ok_or(MAY_BE_RULES)?,
                )?;
            }
        }
        Ok(())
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
            for member in
                object.members().into_iter().filter(|member| !self.notation.options.ignores(&member.name()))
            {
                match CellKey::of(member) {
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
            return Err(
                "the cells are not in the order of their rows and columns; list them row by row".to_owned()
            );
        }
        self.set_regions(regions(&names, shape).map_err(|fault| in_field("region", &fault))?)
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
        let own = known.clone().unwrap_or_else(|| boxes_of(self.grid.shape).collect());
        let pairs: std::collections::HashSet<_> = own.iter().zip(&regions).collect();
        if pairs.len() > self.grid.shape.size() && self.variant().regions.replace(regions).is_some() {
            return Err("the puzzle has other regions already".to_owned());
        }
        Ok(())
    }

    fn add_cages(&mut self, cages: Vec<Cage>) -> Result<(), String> {
        let (shape, known) = (self.grid.shape, &mut self.variant().cages);
        for cage in cages {
            match cage.cells.iter().find(|cell| known.iter().any(|other| other.cells.contains(cell))) {
                Some(_) if known.contains(&cage) => {}
                Some(&cell) => {
                    return Err(format!(
                        "{} is in an earlier cage too; take it out of one",
                        shape.cell_name(cell)
                    ));
                }
                None => known.push(cage),
            }
        }
        Ok(())
    }

    /// Whether the puzzle has a rule, or the options give it to all.
    pub fn has(&self, rule: Meaning) -> bool {
        let variant = self.grid.variant.as_deref().cloned().unwrap_or_default();
        match rule {
            Meaning::Regions => variant.regions.is_some(),
            Meaning::Cages => !variant.cages.is_empty(),
            Meaning::Thermometers => !variant.thermometers.is_empty(),
            Meaning::Diagonals => self.grid.shape.has_diagonals(),
            Meaning::Rule(rule) => {
                variant.rules.contains(&rule) || self.notation.options.rules.contains(&rule)
            }
            _ => true,
        }
    }

    /// Refuses a puzzle that lacks a rule which its fields speak of.
    #[inline]
    pub fn finish(self) -> Result<(), String> {
        if let Some(name) = &self.lone_diagonal {
            return Err(in_field(
                name,
                "one diagonal without the other is a rule that backtrail does not have",
            ));
        }
        match self.mentioned.iter().find(|(rule, ..)| !self.has(*rule)) {
            Some((_, name, word)) => Err(in_field(
                name,
                &format!("{} speaks of a rule that the puzzle does not state", excerpt(word)),
            )),
            None => Ok(()),
        }
    }
}

/// Refuses a title such as `Sudoku X` or `Windoku 3`, unless the options give its rule to every puzzle.
pub fn check_title(line: &[u8], notation: &Notation) -> Result<(), String> {
    let title = String::from_utf8_lossy(line);
    let name = title.trim_matches(|letter: char| !letter.is_alphabetic());
    let rule = Meaning::of(name);
    let is_missing = match rule {
        Meaning::Diagonals | Meaning::Rule(_) => {
            !Rules::new(&mut Grid::empty(notation.shape()), notation).has(rule)
        }
        _ => rule == Meaning::Foreign,
    };
    // One `x` may be a blank.
    if is_missing && name.len() > 1 && !notation.options.ignores("titles") {
        let remedy = "give the rule with `.rule()`, or leave it out with `.ignore(titles)`";
        return Err(format!(
            "{} names a rule that the puzzles would not get; {remedy}",
            excerpt(title.trim())
        ));
    }
    Ok(())
}

/// The rows and the columns in `2x3`.
fn boxes(words: &[&str]) -> Option<(usize, usize)> {
    let [word] = words else { return None };
    let (rows, columns) = word.split_once(['x', 'X'])?;
    rows.parse().ok().zip(columns.parse().ok())
}

fn boxes_of(shape: Shape) -> impl Iterator<Item = u8> {
    let (size, (rows, columns)) = (shape.size(), shape.boxes());
    (0..shape.cells()).map(move |cell| (cell / size / rows * rows + cell % size / columns) as u8)
}

/// Whether a word is of the kind that prose is made of.
fn is_name(word: &str) -> bool {
    word.len() < MIN_CELLS && word.chars().all(|letter| letter.is_alphabetic() || letter == '-')
}

/// Whether a word is too short for a map, but is made of runs of like symbols, as the start of one is.
fn is_part_of_a_map(word: &str, shape: Shape) -> bool {
    let runs = word
        .as_bytes()
        .chunk_by(|one, next| one == next)
        .filter(|run| run.len() > 1 && !cells::is_blank(run[0]));
    (2 * shape.size()..=shape.cells() - shape.size()).contains(&word.len())
        && runs.clone().count() > 2
        && 3 * runs.map(<[u8]>::len).sum::<usize>() >= 2 * word.len()
}

fn is_filler(word: &str) -> bool {
    boxes(&[word]).is_some() || matches!(simplified(word).as_str(), "sudoku" | "and" | "rule")
}
