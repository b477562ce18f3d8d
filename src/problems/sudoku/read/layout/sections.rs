//! Lines or grids that belong to the puzzle above them: its solution, its rules, or SadMan's `[State]`.

use std::collections::VecDeque;

use super::lines::NOTES;
use super::{Entry, Layout, Stretch, is_comment};
use crate::problems::sudoku::read::Record;
use crate::problems::sudoku::read::rules::{self, Meaning, Rules};
use crate::problems::sudoku::read::spelling::cells::{self, Notation};
use crate::text::{After, Fault, Scan, fault};

/// A section is looked for in this many lines of the head.
const SAMPLED_LINES: u64 = 256;
const NO_PUZZLE_ABOVE: &str = "a solution or a rule has no puzzle above it; put each below its puzzle, or below a heading such as `variant 9x9`";

/// Another layout, which gets the text between the sections.
pub struct Sections {
    puzzles: Layout,
    notation: Notation,
}

enum Section {
    Solution(String),
    /// A map of regions, or a line such as `cage 7 r1c1 r1c2`, and the name by which it can be left out.
    Rules(&'static str, String),
    /// A player's progress.
    State,
}

/// Whether a line such as `[State]` starts a section of SadMan's that holds no puzzle.
fn starts_state(line: &[u8]) -> bool {
    ["[State]", "[PencilMarks]", "[Colours]"]
        .iter()
        .any(|name| name.as_bytes().eq_ignore_ascii_case(line.trim_ascii()))
}

/// Passes over such a section, if one starts here.
pub fn skip_state(scan: &mut Scan<'_>) -> bool {
    let mut ahead = *scan;
    let is_state = ahead.next().is_some_and(|(_, line)| starts_state(line));
    if is_state {
        *scan = ahead;
        while ahead.next().is_some_and(|(_, line)| !matches!(line.trim_ascii(), [] | [b'[', ..])) {
            *scan = ahead;
        }
    }
    is_state
}

fn words(line: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(&cells::to_ascii(line)).replace('|', " ");
    let words =
        text.split(|letter: char| u8::try_from(letter).is_ok_and(cells::is_separator) || letter == '#');
    words.filter(|word| !word.chars().all(|letter| "-+=".contains(letter))).map(str::to_owned).collect()
}

impl Sections {
    /// The layout of the `puzzles` from `body` on, with sections if the `head` has any beside a puzzle with blanks.
    pub fn around(
        puzzles: Layout,
        notation: Notation,
        head: Scan<'_>,
        body: Scan<'_>,
    ) -> Result<Layout, String> {
        let (sections, mut scan) = (Self { puzzles, notation }, head);
        while scan.line < SAMPLED_LINES && sections.section(&mut { scan }).is_none() && scan.next().is_some()
        {
        }
        let is_open =
            |record: &Record| record.puzzle.as_ref().is_ok_and(|puzzle| puzzle.grid.cells.contains(&0));
        if sections.section(&mut { scan }).is_none()
            || !sections.between(body, body.rest.len()).is_ok_and(|records| records.iter().any(is_open))
        {
            return Ok(sections.puzzles);
        } else if scan.line < body.line {
            return Err(NO_PUZZLE_ABOVE.to_owned());
        }
        let description = format!("{}, in sections", sections.puzzles.description);
        Ok(Layout::new(description, Entry::Top, move |text| sections.parse(text)))
    }

    /// The records in `length` bytes of text that have no section.
    fn between(&self, scan: Scan<'_>, length: usize) -> Result<VecDeque<Record>, Fault> {
        let mut stretch = Stretch::new(&scan.rest[..length], scan.line, After::End);
        (self.puzzles.parse)(&mut stretch).map(|()| stretch.records)
    }

    /// Takes the section that starts here, if one does. Regions need no label. What has blanks is the next puzzle.
    fn section(&self, scan: &mut Scan<'_>) -> Option<Section> {
        if skip_state(scan) {
            return Some(Section::State);
        }
        let (mut ahead, notation) = (*scan, &self.notation);
        let (_, line) = ahead.next()?;
        let mut cells = words(line);
        let label = cells.first()?.to_lowercase();
        let names_cells = cells.iter().filter(|word| rules::coordinates(word).is_some()).count() > 1;
        let is_statement = match Meaning::of_keyword(&label) {
            Some(Meaning::Cages | Meaning::Thermometers) => {
                cells.iter().any(|word| rules::coordinates(word).is_some())
            }
            _ => names_cells && !is_comment(line),
        };
        if is_statement && cells.iter().all(|word| word.len() < notation.cells()) {
            *scan = ahead;
            return Some(Section::Rules(NOTES, cells.join(" ")));
        }
        let is_solution = ["solution", "solved", "answer"].contains(&label.as_str());
        let is_labelled = is_solution || label == "regions";
        if is_labelled {
            let is_label = |word: &&String| {
                "solution solved answer regions to of for puzzle grid board sudoku"
                    .split(' ')
                    .any(|own| own.eq_ignore_ascii_case(word))
            };
            cells.drain(..cells.iter().take_while(is_label).count());
            // The puzzle's number.
            cells.drain(
                ..usize::from(
                    cells.len() <= 2 && cells.first().is_some_and(|word| word.len() < notation.size),
                ),
            );
        }
        let top = cells::of_words(&cells, notation.size);
        if !is_labelled && !top.windows(2).any(|pair| pair[0] == pair[1] && !cells::is_blank(pair[0])) {
            return None;
        }
        let count = |words: &[String]| cells::of_words(words, notation.size).len();
        while count(&cells) < notation.cells() && count(&cells).is_multiple_of(notation.size) {
            let mut below = ahead;
            match below.next().map(|(_, line)| if is_comment(line) { Vec::new() } else { words(line) }) {
                Some(row) if count(&row).is_multiple_of(notation.size) => cells.extend(row),
                _ => break,
            }
            ahead = below;
        }
        let (tokens, text) = (cells::of_words(&cells, notation.size), cells.join(" "));
        let is_map =
            notation.is_map(&tokens) && (is_labelled || rules::regions(&cells, notation.shape()).is_ok());
        if !is_map && (!is_labelled || tokens.len() < notation.size || notation.is_open(&tokens)) {
            return None;
        }
        *scan = ahead;
        Some(if is_solution { Section::Solution(text) } else { Section::Rules("regions", text) })
    }

    fn attach(&self, section: Section, record: &mut Record) {
        match (section, &mut record.puzzle) {
            (Section::Solution(text), _) => {
                record.beside.get_or_insert_default().solution = Some(text.into_bytes())
            }
            (Section::Rules(name, text), Ok(puzzle)) => {
                let mut rules = Rules::new(&mut puzzle.grid, &self.notation);
                if let Err(cause) = rules.field(name, Meaning::of(name), text.as_bytes()) {
                    record.puzzle = Err(cause);
                }
            }
            _ => {}
        }
    }

    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        // The records since `scan`, once a section has followed them. They wait until no other section can.
        let (mut ahead, mut waiting) = (*scan, VecDeque::new());
        loop {
            let at = ahead;
            if let Some(section) = self.section(&mut ahead) {
                if waiting.is_empty() {
                    waiting = self.between(*scan, scan.rest.len() - at.rest.len())?;
                }
                self.attach(section, waiting.back_mut().ok_or_else(|| fault(at.line, NO_PUZZLE_ABOVE))?);
                continue;
            }
            let Some((_, line)) = ahead.next() else { break };
            let is_all_there = *after == After::End || at.rest.len() > 16 * self.notation.cells();
            if !is_all_there {
                return Ok(());
            } else if !waiting.is_empty() && !words(line).is_empty() {
                records.append(&mut waiting);
                *scan = at;
            }
        }
        if *after == After::End {
            records.extend(if waiting.is_empty() { self.between(*scan, scan.rest.len())? } else { waiting });
            *scan = ahead;
        }
        Ok(())
    }
}
