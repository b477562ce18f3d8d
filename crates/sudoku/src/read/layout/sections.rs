//! Lines or grids that belong to the puzzle above them: its solution, its rules, or SadMan's `[State]`.

use std::collections::VecDeque;

use backtrail_io::text::{After, Fault, Scan, fault};
use backtrail_message::Message;

use super::{InputLayout, ParserStart, Stretch, is_comment};
use crate::read::PuzzleRecord;
use crate::read::rules::{self, Meaning, NOTES, RuleCollector};
use crate::read::spelling::cells::{self, Notation};

/// A section is looked for in this many lines of the head.
const SAMPLED_LINES: usize = 256;
/// No section takes more bytes than this for each cell, however it is drawn.
const BYTES_A_CELL: usize = 16;
/// The words of labels such as `Solution to puzzle 3`.
const SOLUTION_WORDS: [&str; 5] = ["solution", "solutions", "solved", "answer", "output"];
const OTHER_WORDS: [&str; 10] =
    ["regions", "the", "is", "to", "of", "for", "puzzle", "grid", "board", "sudoku"];
const NO_PUZZLE_ABOVE: &str = "a solution or a rule has no puzzle of its own above it; put each below its puzzle, or below a heading such as `variant 9x9`";
const LATE_SOLUTION: &str = "a solution is labelled here, though none is near the top of the file; remove the solutions, or start with a puzzle that has its own below it";

/// Another layout, which gets the text between the sections.
pub struct Sections {
    puzzles: InputLayout,
    notation: Notation,
}

enum Section {
    Solution(String),
    /// Those of all the puzzles, as at the back of a book.
    Solutions,
    Regions(String),
    /// A line such as `cage 7 r1c1 r1c2`.
    Statement(String),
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

/// How many of the first `words` of a line are a label such as `Solution to puzzle`, and whether that is a solution's.
fn label(words: &[String]) -> (usize, bool) {
    let is_among = |known: &[&str], word: &str| known.iter().any(|own| own.eq_ignore_ascii_case(word));
    let length = words
        .iter()
        .take_while(|word| is_among(&SOLUTION_WORDS, word) || is_among(&OTHER_WORDS, word))
        .count();
    (length, words[..length].iter().any(|word| is_among(&SOLUTION_WORDS, word)))
}

/// Where the label starts, if `text` ends in that of a solution which is still to come.
fn last_label(text: &[u8]) -> Option<usize> {
    let mut end = text.len();
    for line in text.rsplit(|byte| b"\r\n".contains(byte)) {
        // The usual last line starts with a cell. That settles it without a list of its words.
        if matches!(line, [b'0'..=b'9' | b'.', ..]) {
            break;
        }
        let start = end - line.len();
        let words = words(line);
        let (length, is_solution) = label(&words);
        // The puzzle's number may follow.
        if is_solution && words.len() <= length + 1 {
            return Some(start);
        } else if !words.is_empty() && !is_comment(line) {
            break;
        }
        end = start.saturating_sub(1);
    }
    None
}

fn line_starts(text: Scan<'_>) -> impl Iterator<Item = Scan<'_>> {
    std::iter::successors(Some(text), |&(mut scan)| scan.next().map(|_| scan))
}

#[inline]
fn is_full(record: &PuzzleRecord) -> bool {
    // Without a branch, the first cells settle this for nearly every puzzle in one vector comparison.
    let has_no_blank = |cells: &[u8]| cells.iter().fold(true, |all, &cell| all & (cell != 0));
    let cells = record.puzzle.as_ref().map(|puzzle| &puzzle.grid.cells);
    cells.is_ok_and(|cells| {
        cells.first_chunk::<16>().is_none_or(|first| has_no_blank(first)) && has_no_blank(cells)
    })
}

impl Sections {
    /// The layout of the `puzzles` from `body` on, with sections if the `head` has any beside a puzzle with blanks.
    pub fn around(
        puzzles: InputLayout,
        notation: Notation,
        head: Scan<'_>,
        body: Scan<'_>,
    ) -> Result<InputLayout, Message> {
        let sections = Self { puzzles, notation };
        let is_open = |record: &PuzzleRecord| record.puzzle.is_ok() && !is_full(record);
        // A file of solutions has labels too.
        if sections.between(body, body.rest.len()).is_ok_and(|records| !records.iter().any(is_open)) {
            return Ok(sections.puzzles);
        }
        let (description, entry) = (sections.puzzles.description.clone(), sections.puzzles.entry);
        match line_starts(head).take(SAMPLED_LINES).find(|&(mut scan)| sections.section(&mut scan).is_some())
        {
            None => Ok(InputLayout::new(description, entry, move |text| sections.parse_plain(text))),
            Some(first) if first.line < body.line => Err(NO_PUZZLE_ABOVE.into()),
            Some(_) => Ok(InputLayout::new(description + ", in sections", ParserStart::Top, move |text| {
                sections.parse(text)
            })),
        }
    }

    /// Parses text that is split among workers because its head has no section. A labelled solution is then a fault,
    /// since another worker may have its puzzle.
    fn parse_plain(&self, stretch: &mut Stretch<'_>) -> Result<(), Fault> {
        let (text, earlier) = (stretch.scan, stretch.records.len());
        let outcome = (self.puzzles.parse)(stretch);
        let has_full_grid = stretch.records.range(earlier..).any(is_full);
        let is_label = |&(mut scan): &Scan<'_>| {
            scan.rest.iter().find(|byte| byte.is_ascii_alphanumeric()).is_some_and(u8::is_ascii_alphabetic)
                && matches!(self.section(&mut scan), Some(Section::Solution(_) | Section::Solutions))
        };
        let mut lines = line_starts(text).take_while(|scan| scan.line < stretch.scan.line);
        if has_full_grid && let Some(label) = lines.find(is_label) {
            stretch.records.retain(|record| record.line < label.line);
            return Err(fault(label.line, LATE_SOLUTION));
        }
        // A label at the very end is left for the next stretch, which has the grid below it.
        let parsed = &text.rest[..text.rest.len() - stretch.scan.rest.len()];
        if stretch.after != After::End
            && let Some(start) = last_label(parsed)
        {
            stretch.scan = text;
            stretch.scan.advance(start);
            stretch.records.retain(|record| record.line < stretch.scan.line);
        }
        outcome
    }

    /// The records in `length` bytes of text that have no section.
    fn between(&self, scan: Scan<'_>, length: usize) -> Result<VecDeque<PuzzleRecord>, Fault> {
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
        let names = cells.iter().filter_map(|word| rules::coordinates(word)).count();
        let has_keyword = Meaning::of_keyword(cells.first()?).is_some();
        if (has_keyword && names > 0 || names > 1 && !is_comment(line))
            && cells.iter().all(|word| word.len() < notation.cells())
        {
            *scan = ahead;
            return Some(Section::Statement(cells.join(" ")));
        }
        let ((length, is_solution), first) = (label(&cells), cells[0].to_lowercase());
        let is_labelled = is_solution || length == 1 && first == "regions";
        if is_labelled {
            cells.drain(..length);
            // The puzzle's number.
            if cells.len() <= 2 && cells.first().is_some_and(|word| word.len() < notation.size) {
                cells.remove(0);
            }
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
        let is_puzzle = tokens.len() == notation.cells() && notation.is_open(&tokens);
        if !is_map
            && (!is_labelled
                || is_puzzle
                || is_solution && (tokens.len() < notation.size || notation.is_open(&tokens)))
        {
            return None;
        }
        *scan = ahead;
        Some(match first.as_str() {
            "solutions" => Section::Solutions,
            _ if is_solution => Section::Solution(text),
            _ => Section::Regions(text),
        })
    }

    /// Gives a section to the latest record, if that can be the one that it belongs to.
    fn attach(&self, section: Section, record: Option<&mut PuzzleRecord>) -> Option<()> {
        let record = record?;
        let (meaning, text) = match section {
            Section::Solutions => return None,
            Section::Solution(text) => {
                let earlier = record.beside.get_or_insert_default().solution.replace(text.into_bytes());
                return earlier.is_none().then_some(());
            }
            Section::Regions(text) if text.is_empty() => return None,
            Section::Regions(text) => (Meaning::Regions, text),
            Section::Statement(text) => (Meaning::Unknown, text),
            Section::State => return Some(()),
        };
        if let Ok(puzzle) = &mut record.puzzle {
            let mut rules = RuleCollector::new(&mut puzzle.grid, &self.notation);
            if let Err(cause) = rules.field(NOTES, meaning, text.as_bytes()).and_then(|()| rules.finish()) {
                record.puzzle = Err(cause);
            }
        }
        Some(())
    }

    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        // The records since `scan`, once a section has followed them. They wait until no other section can.
        let (mut ahead, mut waiting, longest) =
            (*scan, VecDeque::new(), BYTES_A_CELL * self.notation.cells());
        loop {
            let at = ahead;
            if let Some(section) = self.section(&mut ahead) {
                if waiting.is_empty() {
                    waiting = self.between(*scan, scan.rest.len() - at.rest.len())?;
                }
                self.attach(section, waiting.back_mut()).ok_or_else(|| fault(at.line, NO_PUZZLE_ABOVE))?;
                continue;
            }
            let Some((_, line)) = ahead.next() else { break };
            if *after != After::End && at.rest.len() < longest {
                // Puzzles that have had no section for this long get none.
                let plain = &scan.rest[..(scan.rest.len() - at.rest.len()).saturating_sub(longest)];
                let length =
                    memchr::memrchr(b'\n', plain).filter(|_| waiting.is_empty()).map_or(0, |end| end + 1);
                let mut stretch = Stretch::new(&plain[..length], scan.line, After::More);
                (self.puzzles.parse)(&mut stretch)?;
                records.append(&mut stretch.records);
                scan.advance(length - stretch.scan.rest.len());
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
