//! Puzzles with rules of their own. Each starts with a line such as `variant 9x9`, and then has a line for each rule.

use std::sync::Arc;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{After, Fault, Scan, fault};
use backtrail_message::{Remedy, message};

use super::{InputLayout, ParserStart, Stretch, is_comment};
use crate::read::rules::{self, Meaning, RuleCollector};
use crate::read::spelling::cells::{self, Notation};
use crate::read::{Puzzle, PuzzleRecord, ReadOptions};
use crate::{Grid, Shape, Symbols};

/// A puzzle rarely takes more bytes than this.
const USUAL_LENGTH: usize = 2048;
const HEADING: &str = "start each puzzle with a line such as `variant 9x9`";
/// These are followed by a symbol for each cell, on any number of lines.
const BLOCKS: [&str; 3] = ["givens", "regions", "solution"];

pub struct Variants(ReadOptions);

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;:=\"|".contains(letter)
}

fn words(line: &str) -> Vec<&str> {
    line.split(is_separator).filter(|word| !word.is_empty()).collect()
}

/// What follows the word `variant`, if a line starts with it.
fn heading(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start_matches(is_separator).split_at_checked("variant".len())?;
    (word.eq_ignore_ascii_case("variant") && !rest.starts_with(char::is_alphanumeric))
        .then(|| rest.trim_matches(is_separator))
}

/// The size at the start of a heading's text, such as `9x9`, and the title after it.
fn size_and_title(heading: &str) -> Option<(usize, &str)> {
    let (size, title) = heading.split_once(is_separator).unwrap_or((heading, ""));
    let (rows, _) = size.split_once(['x', 'X', '×']).filter(|(rows, columns)| rows == columns)?;
    Some((rows.parse().ok()?, title.trim()))
}

impl Variants {
    /// The layout and its first line below any title, if the head has a heading.
    pub fn sniff<'a>(head: Scan<'a>, options: &ReadOptions) -> Option<(InputLayout, Scan<'a>)> {
        let (mut scan, mut body) = (head, None);
        loop {
            let (before, (_, line)) = (scan, scan.next()?);
            // Cells above the first heading are no title, and must be reported.
            let cells = line.iter().filter(|byte| byte.is_ascii_digit() || **byte == b'.').count();
            if !is_comment(line) && 2 * cells > line.len().max(6) {
                body.get_or_insert(before);
            }
            // Most files have no word at the start of any line.
            if !line.iter().take(8).any(u8::is_ascii_alphabetic) {
                continue;
            }
            let line = String::from_utf8_lossy(line);
            if heading(&line).is_some() || Meaning::of_keyword(words(&line)[0]).is_some() {
                body.get_or_insert(before);
            }
            if heading(&line).and_then(size_and_title).is_some() {
                let (variants, description) = (Self(options.clone()), "variants with their own rules");
                let layout = InputLayout::new(description, ParserStart::Within(USUAL_LENGTH), move |text| {
                    variants.parse(text)
                });
                return Some((InputLayout { has_rules: true, ..layout }, body?));
            }
        }
    }

    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        let (mut ahead, mut lines) = (*scan, Vec::new());
        loop {
            let before = ahead;
            let next = ahead.next().map(|(line, text)| {
                (line, String::from_utf8_lossy(if is_comment(text) { b"" } else { text }))
            });
            if next.as_ref().map_or(*after == After::End, |(_, text)| heading(text).is_some()) {
                let invalid =
                    |fault: Fault| PuzzleRecord::new(fault.line.unwrap_or(scan.line), Err(fault.message));
                records.extend((!lines.is_empty()).then(|| self.record(&lines).unwrap_or_else(invalid)));
                lines.clear();
                *scan = before;
            }
            let Some((line, text)) = next else { return Ok(()) };
            let content = text.split_once('#').map_or(&*text, |(content, _)| content);
            if !content.chars().all(is_separator) {
                lines.push((line, content.to_owned()));
            }
        }
    }

    /// The record for the lines of one puzzle.
    fn record(&self, lines: &[(u64, String)]) -> Result<PuzzleRecord, Fault> {
        let (first, options) = (lines[0].0, &self.0);
        let heading = heading(&lines[0].1)
            .ok_or_else(|| fault(first, format!("this comes before any heading; {HEADING}")))?;
        let (size, title) = size_and_title(heading)
            .ok_or_else(|| fault(first, format!("the heading lacks a size; {HEADING}")))?;
        Shape::new(size).map_err(|error| fault(first, error.to_string()))?;
        if options.size.is_some_and(|own| own != size) {
            let cause =
                message!["the heading has another size than ", Remedy::setting("size"), "; drop that"];
            return Err(fault(first, cause));
        }
        let (notation, draft) = (Notation::new(size, options), PuzzleParts::of(&lines[1..], size)?);
        let [givens, regions, solution] = &draft.blocks;
        let symbols = options.symbols.unwrap_or(if size > 9 { Symbols::NUMBERS } else { Symbols::DIGITS });
        let mut puzzle = match givens {
            Some((line, words)) => {
                notation.parse(words.join(" ").as_bytes()).map_err(|cause| fault(*line, cause))?
            }
            None => Puzzle { grid: Grid::empty(notation.shape()), symbols },
        };
        if let Some((line, words)) = regions {
            let regions = rules::regions(words, notation.shape()).map_err(|cause| fault(*line, cause))?;
            Arc::make_mut(puzzle.grid.variant.get_or_insert_default()).regions = Some(regions);
        }
        let mut rules = RuleCollector::new(&mut puzzle.grid, &notation);
        for (line, keyword, words) in &draft.statements {
            rules.statement(*keyword, words).map_err(|cause| fault(*line, cause))?;
        }
        let is_missing = |word: &&str| {
            Meaning::of_keyword(word)
                .is_some_and(|rule| matches!(rule, Meaning::Rule(_) | Meaning::Diagonals) && !rules.has(rule))
        };
        if let Some(rule) = words(title).into_iter().find(is_missing) {
            let cause = "is in the title, where it would not count; give it a line of its own";
            return Err(fault(first, format!("{} {cause}", excerpt(rule))));
        }
        let solution = solution.as_ref().map(|(_, words)| words.join(" "));
        Ok(PuzzleRecord::new(first, Ok(puzzle))
            .with(vec![title.to_owned()], solution.as_ref().map(String::as_bytes)))
    }
}

/// The lines of one puzzle, sorted by what they say. Each part has its first line and its words.
#[derive(Default)]
struct PuzzleParts<'a> {
    blocks: [Option<(u64, Vec<&'a str>)>; BLOCKS.len()],
    statements: Vec<(u64, Meaning, Vec<&'a str>)>,
}

impl<'a> PuzzleParts<'a> {
    fn of(lines: &'a [(u64, String)], size: usize) -> Result<Self, Fault> {
        // The latest block, and how many cells it still lacks.
        let (mut draft, mut open, mut lacking) = (Self::default(), 0, 0);
        for (line, text) in lines {
            let (line, mut words) = (*line, words(text));
            let first = words[0].to_lowercase().replace("jigsaw", "regions");
            let is_bare_start =
                draft.blocks.iter().all(Option::is_none) && !first.starts_with(char::is_alphabetic);
            if let Some(block) = BLOCKS.iter().position(|&name| name == first).or(is_bare_start.then_some(0))
            {
                if draft.blocks[block].replace((line, Vec::new())).is_some() {
                    return Err(fault(line, format!("the puzzle has this twice; {HEADING}")));
                }
                (open, lacking) = (block, size * size);
                words.drain(..usize::from(!is_bare_start));
            } else if let Some(keyword) = Meaning::of_keyword(&first) {
                draft.statements.push((line, keyword, words));
                lacking = 0;
                continue;
            }
            if text.contains("-+") && text.chars().all(|letter| "-+ ".contains(letter)) {
                continue;
            }
            let cells = cells::of_words(&words, size).len();
            let Some((_, block)) = draft.blocks[open].as_mut().filter(|_| lacking > 0) else {
                let known = "givens, regions, cage, thermometer, windoku, anti-knight, anti-king, diagonals, boxes or solution";
                return Err(fault(
                    line,
                    format!("{} is no rule; start the line with {known}", excerpt(text.trim())),
                ));
            };
            if !cells.is_multiple_of(size) || cells > lacking {
                return Err(fault(
                    line,
                    format!("the line has {cells} cells; give {size} rows of {size}, with `.` for a blank"),
                ));
            }
            lacking -= cells;
            block.extend(words);
        }
        Ok(draft)
    }
}
