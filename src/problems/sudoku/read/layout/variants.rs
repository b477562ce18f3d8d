//! Puzzles with rules of their own. Each starts with a line such as `variant 9x9`, and then has a line for each rule.

use std::sync::Arc;

use super::{Entry, Failure, Layout, Stretch, is_comment};
use crate::problems::sudoku::read::cells::Notation;
use crate::problems::sudoku::read::{Puzzle, ReadOptions, Record};
use crate::problems::sudoku::variant::{Cage, Variant};
use crate::problems::sudoku::{Grid, Rule, Shape, Symbols};
use crate::text::escape::excerpt;
use crate::text::{After, Scan};

/// A puzzle rarely takes more bytes than this.
const USUAL_LENGTH: usize = 2048;

pub struct Variants(ReadOptions);

/// What a line says.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Variant,
    /// These three are followed by a symbol for each cell, on any number of lines.
    Givens,
    Regions,
    Solution,
    Cage,
    Thermometer,
    Diagonals,
    Rule(Rule),
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;:=\"".contains(letter)
}

/// A line's keyword, if it starts with one, and the rest of it.
fn keyword(line: &str) -> Option<(Keyword, &str)> {
    let line = line.trim_start_matches(is_separator);
    let (word, rest) = line.split_once(is_separator).unwrap_or((line, ""));
    let keyword = match word.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "variant" => Keyword::Variant,
        "givens" => Keyword::Givens,
        "regions" | "jigsaw" => Keyword::Regions,
        "solution" => Keyword::Solution,
        "cage" => Keyword::Cage,
        "thermometer" | "thermo" => Keyword::Thermometer,
        "diagonals" => Keyword::Diagonals,
        word => Keyword::Rule(*Rule::ALL.iter().find(|rule| rule.name().replace('-', "") == word)?),
    };
    Some((keyword, rest.trim_matches(is_separator)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The row and the column of a name such as `r1c2`.
fn coordinates(word: &str) -> Option<(usize, usize)> {
    let (row, column) = word.strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    row.parse().ok().zip(column.parse().ok())
}

/// The size in a heading such as `variant 9x9`, and the title after it.
fn heading(rest: &str) -> Option<(usize, &str)> {
    let (size, title) = rest.split_once(is_separator).unwrap_or((rest, ""));
    let (rows, _) = size.split_once(['x', 'X', '×']).filter(|(rows, columns)| rows == columns)?;
    Some((rows.parse().ok()?, title.trim()))
}

/// How many cells a line of a block has.
fn cells_in(line: &str, size: usize) -> usize {
    let are_numbers = size > 9 && words(line).count().is_multiple_of(size);
    if are_numbers { words(line).count() } else { words(line).map(|word| word.chars().count()).sum() }
}

impl Variants {
    /// The layout and its first line below any title, if the head has a heading or a cage or a thermometer.
    pub fn sniff<'a>(head: Scan<'a>, options: &ReadOptions) -> Option<(Self, Scan<'a>)> {
        let (mut scan, mut body) = (head, None);
        loop {
            let (before, (_, line)) = (scan, scan.next()?);
            // Cells above the first heading are no title, and must be reported.
            if !is_comment(line)
                && 2 * line.iter().filter(|byte| byte.is_ascii_digit() || **byte == b'.').count()
                    > line.len().max(6)
            {
                body.get_or_insert(before);
            }
            // Most files have no word at the start of any line.
            if !line.iter().take(8).any(u8::is_ascii_alphabetic) {
                continue;
            }
            let is_telling = match keyword(&String::from_utf8_lossy(line)) {
                None => continue,
                Some((Keyword::Variant, rest)) => heading(rest).is_some(),
                Some((Keyword::Cage | Keyword::Thermometer, rest)) => {
                    words(rest).any(|word| coordinates(word).is_some())
                }
                Some(_) => false,
            };
            let body = *body.get_or_insert(before);
            if is_telling {
                return Some((Self(options.clone()), body));
            }
        }
    }

    /// The record for the lines of one puzzle. A fault is reported at its own line.
    fn record(&self, lines: &[(u64, String)]) -> Record {
        let mut draft = Draft::default();
        let read = lines.iter().try_for_each(|(number, line)| {
            draft.read(*number, line, &self.0).map_err(|fault| (*number, fault))
        });
        match read.and_then(|()| draft.puzzle(&self.0)) {
            Ok(puzzle) => Record::new(lines[0].0, Ok(puzzle)).with(
                vec![draft.title.clone()],
                draft.block(Keyword::Solution).map(|(_, text)| text.as_bytes()),
            ),
            Err((line, fault)) => Record::new(line, Err(fault)),
        }
    }
}

/// What has been read of one puzzle.
#[derive(Default)]
struct Draft {
    shape: Option<Shape>,
    title: String,
    variant: Variant,
    /// Each block of cells, with its first line.
    blocks: Vec<(Keyword, u64, String)>,
    /// How many cells the last of those still lacks.
    lacking: usize,
    /// The line of the heading.
    first_line: u64,
}

impl Draft {
    fn read(&mut self, number: u64, line: &str, options: &ReadOptions) -> Result<(), String> {
        let (keyword, shape) = match (keyword(line), self.shape) {
            (Some((Keyword::Variant, rest)), _) => return self.start(number, rest, options),
            (keyword, Some(shape)) => (keyword, shape),
            (_, None) => {
                return Err(
                    "this comes before any heading; start each puzzle with a line such as `variant 9x9`"
                        .to_owned(),
                );
            }
        };
        let Some((keyword, rest)) = keyword else {
            if self.blocks.is_empty() && !line.trim_start().starts_with(char::is_alphabetic) {
                self.open_block(Keyword::Givens, number, shape);
            }
            return self.go_on(line, shape);
        };
        self.lacking = 0;
        match keyword {
            Keyword::Cage => self.add_cage(rest, shape)?,
            Keyword::Thermometer => self.variant.thermometers.push(cells(words(rest), shape)?),
            Keyword::Diagonals | Keyword::Rule(_) if !rest.is_empty() => {
                return Err(format!(
                    "{} follows a rule that takes nothing; give each rule its own line",
                    excerpt(rest)
                ));
            }
            Keyword::Diagonals => self.shape = Some(shape.with_diagonals(true)),
            Keyword::Rule(rule) => self.variant.add(rule, shape)?,
            _ if self.block(keyword).is_some() => {
                return Err("the puzzle has this twice; start each puzzle with a line such as `variant 9x9`"
                    .to_owned());
            }
            _ => {
                self.open_block(keyword, number, shape);
                self.go_on(rest, shape)?;
            }
        }
        Ok(())
    }

    fn open_block(&mut self, keyword: Keyword, number: u64, shape: Shape) {
        self.blocks.push((keyword, number, String::new()));
        self.lacking = shape.cells();
    }

    fn start(&mut self, number: u64, rest: &str, options: &ReadOptions) -> Result<(), String> {
        let (side, title) = heading(rest).ok_or("the heading lacks a size; write it as in `variant 9x9`")?;
        Shape::new(side).map_err(|error| error.to_string())?;
        if options.size.is_some_and(|size| size != side) {
            return Err("the heading has another size than `.size()`; drop that".to_owned());
        }
        (self.shape, self.title, self.first_line) =
            (Some(options.shape(side, None)), title.to_owned(), number);
        Ok(())
    }

    /// Adds whole rows to the block that is open.
    fn go_on(&mut self, line: &str, shape: Shape) -> Result<(), String> {
        if line.contains("-+") && line.chars().all(|letter| "-+ ".contains(letter)) {
            return Ok(());
        }
        let Some((.., text)) = self.blocks.last_mut().filter(|_| self.lacking > 0) else {
            let known =
                "givens, regions, cage, thermometer, windoku, anti-knight, anti-king, diagonals or solution";
            return Err(format!("{} is no rule; start the line with {known}", excerpt(line.trim())));
        };
        let row = line.replace('|', " ");
        let (cells, size) = (cells_in(&row, shape.size()), shape.size());
        if !cells.is_multiple_of(size) || cells > self.lacking {
            return Err(format!(
                "the line has {cells} cells; give {size} rows of {size}, with `.` for a blank"
            ));
        }
        self.lacking -= cells;
        *text += &format!(" {}", words(&row).collect::<Vec<_>>().join(" "));
        Ok(())
    }

    fn add_cage(&mut self, text: &str, shape: Shape) -> Result<(), String> {
        let mut words = words(text);
        let sum = words
            .next()
            .and_then(|sum| sum.parse::<u16>().ok())
            .ok_or("the cage lacks a sum; write it as in `cage 10 r1c1 r1c2`")?;
        let cells = cells(words, shape)?;
        if let Some(&cell) =
            cells.iter().find(|cell| self.variant.cages.iter().any(|cage| cage.cells.contains(cell)))
        {
            return Err(format!("{} is in an earlier cage too; take it out of one", shape.cell_name(cell)));
        }
        self.variant.cages.push(Cage { sum: sum.into(), cells });
        Ok(())
    }

    fn block(&self, wanted: Keyword) -> Option<(u64, &str)> {
        self.blocks
            .iter()
            .find(|(keyword, ..)| *keyword == wanted)
            .map(|(_, line, text)| (*line, text.trim()))
    }

    fn puzzle(&mut self, options: &ReadOptions) -> Result<Puzzle, Failure> {
        let shape = self.shape.expect("a puzzle that has been read has a heading");
        let is_missing = |word: &&str| match keyword(word) {
            Some((Keyword::Rule(rule), _)) => {
                !self.variant.rules.contains(&rule) && !options.rules.contains(&rule)
            }
            Some((Keyword::Diagonals, _)) => !shape.has_diagonals(),
            _ => false,
        };
        if let Some(rule) = words(&self.title).find(is_missing) {
            return Err((
                self.first_line,
                format!(
                    "{} is in the title, where it would not count; give it a line of its own",
                    excerpt(rule)
                ),
            ));
        }
        let Puzzle { grid, symbols } = match self.block(Keyword::Givens) {
            Some((line, text)) => {
                Notation::new(shape.size(), options).parse(text.as_bytes()).map_err(|fault| (line, fault))?
            }
            None => Puzzle {
                grid: Grid::empty(shape),
                symbols: options.symbols.unwrap_or(if shape.size() > 9 {
                    Symbols::NUMBERS
                } else {
                    Symbols::DIGITS
                }),
            },
        };
        if let Some((line, text)) = self.block(Keyword::Regions) {
            self.variant.regions = Some(regions(text, shape).map_err(|fault| (line, fault))?);
        }
        let variant =
            (self.variant != Variant::default()).then(|| Arc::new(std::mem::take(&mut self.variant)));
        Ok(Puzzle { grid: Grid { shape, variant, ..grid }, symbols })
    }
}

fn cells<'a>(names: impl Iterator<Item = &'a str>, shape: Shape) -> Result<Vec<usize>, String> {
    let (size, mut cells) = (shape.size(), Vec::new());
    for name in names {
        let within =
            |&(row, column): &(usize, usize)| (1..=size).contains(&row) && (1..=size).contains(&column);
        let (row, column) = coordinates(name)
            .filter(within)
            .ok_or_else(|| format!("{} is no cell; name them from r1c1 to r{size}c{size}", excerpt(name)))?;
        if cells.contains(&((row - 1) * size + column - 1)) {
            return Err(format!("{} is listed twice; remove one", excerpt(name)));
        }
        cells.push((row - 1) * size + column - 1);
    }
    if (1..=size).contains(&cells.len()) {
        Ok(cells)
    } else {
        Err(format!("the line lists {} cells; give 1 to {size}, such as r1c1 r1c2", cells.len()))
    }
}

/// Regions are named by one character each, or by words if there is one for each cell.
fn regions(text: &str, shape: Shape) -> Result<Vec<u8>, String> {
    let mut names: Vec<String> = words(text).map(str::to_lowercase).collect();
    if names.len() != shape.cells() {
        names = names.concat().chars().map(String::from).collect();
    }
    if names.len() != shape.cells() {
        return Err(format!(
            "the regions have {} cells, not {}; give a letter or digit for each",
            names.len(),
            shape.cells()
        ));
    }
    let mut known: Vec<&String> = names.iter().collect();
    known.sort_unstable();
    if let Some(same) = known.chunk_by(|one, other| one == other).find(|same| same.len() != shape.size()) {
        return Err(format!(
            "the region {} has {} cells; give each {}",
            excerpt(same[0]),
            same.len(),
            shape.size()
        ));
    }
    Ok(names.iter().map(|name| (known.partition_point(|&known| known < name) / shape.size()) as u8).collect())
}

impl Layout for Variants {
    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Failure> {
        let (mut ahead, mut lines) = (*scan, Vec::new());
        loop {
            let (before, next) = (
                ahead,
                ahead.next().map(|(number, line)| (number, is_comment(line), String::from_utf8_lossy(line))),
            );
            let is_boundary = next.as_ref().map_or(*after == After::End, |(.., line)| {
                matches!(keyword(line), Some((Keyword::Variant, _)))
            });
            if is_boundary {
                records.extend((!lines.is_empty()).then(|| self.record(&lines)));
                lines.clear();
                *scan = before;
            }
            let Some((number, is_comment, line)) = next else { return Ok(()) };
            let content = line.split_once('#').map_or(&*line, |(content, _)| content);
            if !is_comment && words(content).next().is_some() {
                lines.push((number, content.to_owned()));
            }
        }
    }

    fn entry(&self) -> Entry {
        Entry::Within(USUAL_LENGTH)
    }

    fn has_rules(&self) -> bool {
        true
    }

    fn describe(&self) -> String {
        "variants with their own rules".to_owned()
    }
}
