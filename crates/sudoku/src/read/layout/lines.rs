//! The layout with one puzzle on each line, perhaps among other fields.

use std::borrow::Cow;
use std::collections::VecDeque;

use backtrail_io::text::{Fault, MAX_LINE, Scan, fault, garbled};
use backtrail_message::{Message, Remedy, message};

use super::{InputLayout, ParserStart, Stretch, is_comment, is_qqwing_remark, overlong};
use crate::read::rules::{self, Meaning, NOTES, RuleCollector, is_slight};
use crate::read::spelling::cells::{self, Notation};
use crate::read::spelling::words::{self, Found};
use crate::read::{Keep, Puzzle, PuzzleRecord, columns};

/// In a title, more digits than these are the remains of a puzzle: alone, as a count, or among words.
const MAX_COUNT_DIGITS: usize = 7;
const MAX_ID_DIGITS: usize = 12;

pub struct PuzzleLines {
    notation: Notation,
    keep: Keep,
    titles: Titles,
    /// Whether the lines are HoDoKu's, `:0000:x:GRID:::`, in which `+5` is a digit that a player has placed.
    is_library: bool,
    /// Whether the lines have a solution beside the puzzle, so that a full grid alone is one whose puzzle is lost.
    has_solutions: bool,
}

/// Which lines without a puzzle are titles, below the first puzzle. Any other is a damaged record.
enum Titles {
    None,
    /// Those that start as the line above the first puzzle does, such as `Grid 01`.
    StartingWith(Vec<u8>),
    /// Every puzzle has a name on the line before it.
    Any,
}

impl PuzzleLines {
    /// The layout, and the place of its first record: below the heading.
    pub fn sniff(head: Scan<'_>, notation: Notation, keep: Keep) -> (InputLayout, Scan<'_>) {
        let content = |(_, line): (u64, &[u8])| {
            let text = cells::to_ascii(line).into_owned();
            (!is_comment(line)
                && !is_qqwing_remark(line)
                && (words::words(&text).next().is_some() || is_missing_value(&text)))
            .then_some(text)
        };
        let is_title =
            |text: &[u8]| !matches!(notation.find(text), Found::Grid { .. }) && may_be_title(text, &notation);
        let (mut body, mut ahead, mut last_title) = (head, head, None);
        while let Some(line) = ahead.next() {
            match content(line) {
                Some(text) if !is_title(&text) => break,
                text => (body, last_title) = (ahead, text.or(last_title)),
            }
        }
        let below: Vec<bool> = body.filter_map(content).map(|text| is_title(&text)).collect();
        let puzzles = below.iter().filter(|&&is_title| !is_title).count();
        let titles = match last_title {
            // The header of a single column. Words below it are values that are no puzzles.
            Some(title)
                if first_word(&title) == title.trim_ascii()
                    && columns::names_a_puzzle(&String::from_utf8_lossy(&title)) =>
            {
                Titles::StartingWith(title.trim_ascii().to_vec())
            }
            Some(_) if puzzles > 1 && !below.windows(2).any(|pair| pair == [false; 2]) => Titles::Any,
            Some(title) => Titles::StartingWith(first_word(&title).to_vec()),
            None => Titles::None,
        };
        let is_library = body.into_iter().any(|(_, line)| is_library_line(line));
        let is_pair =
            |text: &Vec<u8>| matches!(notation.find(text), Found::Grid { others: [Some(_), _], .. });
        let has_solutions = 2 * body.filter_map(content).filter(is_pair).count() > puzzles;
        let kind = if is_library { "HoDoKu library lines, givens only" } else { "one a line" };
        let description = format!("{0}x{0}, {kind}", notation.size);
        let lines = Self { notation, keep, titles, is_library, has_solutions };
        (InputLayout::new(description, ParserStart::AnyLine, move |text| lines.parse(text)), body)
    }

    /// The usual 81 characters, if the rest of the line is not wanted, and is at most a solution and a few short words.
    #[inline(always)]
    fn among_short_words(&self, line: &[u8]) -> Option<Puzzle> {
        if self.keep.fields || self.keep.solution || self.is_library || is_comment(line) {
            return None;
        }
        // A map of regions has neighbours that are alike.
        let is_solution = |word: &[u8]| {
            let is_odd = |(&cell, &next): (&u8, &u8)| (cell <= b'0') | (next <= b'0') | (cell == next);
            self.notation.is_usual(word)
                && !word.iter().zip(&word[1..]).fold(false, |any, pair| any | is_odd(pair))
        };
        let (mut puzzle, mut has_solution, mut short_words) = (None, false, 0);
        for word in words::words(line) {
            match (self.notation.is_long(word), puzzle) {
                (true, None) => puzzle = Some(word),
                (true, Some(_)) if !has_solution && is_solution(word) => has_solution = true,
                (false, _) if short_words < self.notation.size - 1 && is_slight(word) => short_words += 1,
                _ => return None,
            }
        }
        self.notation.usual(puzzle.filter(|_| has_solution || !self.has_solutions)?)
    }

    fn read(&self, number: u64, line: &[u8]) -> Option<PuzzleRecord> {
        if is_comment(line) {
            return None;
        } else if line.len() > MAX_LINE {
            return Some(overlong(number));
        }
        let text = if self.is_library { givens_only(line) } else { cells::to_ascii(line) };
        let found = self.notation.find(&text);
        if let Found::Grid { cells, others: [None, _] } = &found
            && self.has_solutions
            && !self.notation.is_open(cells)
        {
            return Some(PuzzleRecord::new(
                number,
                Err("the line has a solution but no puzzle; add it, or remove the line".into()),
            ));
        }
        let is_record = matches!(found, Found::Grid { .. }) || !self.is_title(text.trim_ascii());
        is_record.then(|| record(&self.notation, self.keep, (number, line), &text, found))
    }

    fn is_title(&self, text: &[u8]) -> bool {
        let is_rule = text.len() < self.notation.cells() - self.notation.size
            && text.iter().all(|byte| b"=-+".contains(byte));
        let is_expected = match &self.titles {
            Titles::None => false,
            Titles::StartingWith(word) => first_word(text) == word,
            Titles::Any => true,
        };

        words::words(text).next().is_none() && !is_missing_value(text)
            || (is_rule || is_expected || is_qqwing_remark(text)) && may_be_title(text, &self.notation)
    }

    /// Takes the run of lines that are the usual 81 characters and this `ending`. They need no search for their ends,
    /// and once their number is known, each record can be made in its place in the list. Returns whether it took any.
    #[inline(always)]
    fn take_bare_lines<const LENGTH: usize>(
        &self,
        ending: &[u8],
        scan: &mut Scan<'_>,
        records: &mut VecDeque<PuzzleRecord>,
    ) -> bool {
        let (lines, _) = scan.rest.as_chunks::<LENGTH>();
        let is_bare =
            |line: &&[u8; LENGTH]| line.ends_with(ending) && self.notation.is_usual_puzzle(&line[..81]);
        let count = lines.iter().take_while(is_bare).count();
        records.extend(lines[..count].iter().enumerate().map(|(index, line)| {
            let cells = *line.first_chunk().expect("the cells are shorter than their line");
            PuzzleRecord::new(scan.line + index as u64, Ok(cells::usual_puzzle(cells)))
        }));
        *scan = Scan { rest: &scan.rest[count * LENGTH..], line: scan.line + count as u64 };
        count > 0
    }

    fn parse(&self, Stretch { scan, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        loop {
            let has_taken = match scan.rest.get(81..) {
                Some([b'\n', ..]) => self.take_bare_lines::<82>(b"\n", scan, records),
                Some([b'\r', b'\n', ..]) => self.take_bare_lines::<83>(b"\r\n", scan, records),
                _ => false,
            };
            // The next line may be a bare one too, with the other ending.
            if has_taken {
                continue;
            }
            let Some((number, line)) = scan.next() else { return Ok(()) };
            if let Some(puzzle) = self.among_short_words(line) {
                records.push_back(PuzzleRecord::new(number, Ok(puzzle)));
            } else if let Some(record) = self.read(number, line) {
                records.push_back(record);
            } else if !is_comment(line) && !is_qqwing_remark(line) {
                rules::check_title(line, &self.notation).map_err(|cause| fault(number, cause))?;
            }
        }
    }
}

/// The record for what was `found` in `text`, the ASCII form of a line.
#[inline]
pub(super) fn record(
    notation: &Notation,
    keep: Keep,
    (number, line): (u64, &[u8]),
    text: &[u8],
    found: Found<'_>,
) -> PuzzleRecord {
    let puzzle = match &found {
        Found::Grid { others: [_, Some(_)], .. } if keep.is_judged => {
            let cause = "two grids could be the solution to verify";
            Err(message![cause, "; give its field's number to ", Remedy::setting("solution_column")])
        }
        // A solution with blanks in it is wrong, and no second puzzle.
        Found::Grid { cells, .. } if keep.is_judged => notation.decode(cells, None).map_err(|fault| fault.1),
        _ => notation.puzzle(&found, text),
    };
    let puzzle = puzzle.and_then(|puzzle| {
        if is_library_line(line) { Ok(puzzle) } else { with_notes(puzzle, notation, text, &found) }
    });
    if !keep.fields && !keep.solution {
        return PuzzleRecord::new(number, puzzle);
    } else if keep.fields && std::str::from_utf8(line).is_err() {
        return PuzzleRecord::new(number, Err(garbled()));
    }
    let whole = String::from_utf8_lossy(line);
    let (note, solution) = match found {
        Found::Grid { cells: Cow::Borrowed(word), others: [solution, _] } => {
            (whole.replacen(&*String::from_utf8_lossy(word), "", 1), solution)
        }
        Found::Grid { .. } => (String::new(), None),
        _ => (whole.into_owned(), None),
    };
    let note = note.trim_matches([' ', '\t', ',', ';', ':', '|', '"']).to_owned();
    let mut record = PuzzleRecord::new(number, puzzle).with(vec![note], solution);
    if keep.source {
        record.keep_source(line);
    }
    record
}

/// Gives a puzzle the rules in the rest of its line, or refuses it.
fn with_notes(
    mut puzzle: Puzzle,
    notation: &Notation,
    text: &[u8],
    found: &Found<'_>,
) -> Result<Puzzle, Message> {
    let notes: Vec<&[u8]> = match found {
        Found::Grid { cells: Cow::Borrowed(word), .. } => {
            let (before, rest) = text.split_at(word.as_ptr().addr() - text.as_ptr().addr());
            vec![before, &rest[word.len()..]]
        }
        // Cells that are spread over the line pass for a harmless grid.
        _ if text.len() > 2 * notation.cells()
            && words::words(text)
                .enumerate()
                .any(|(index, word)| index == notation.cells() || word.len() > notation.size) =>
        {
            text.split(|byte| b",;\t".contains(byte)).chain([text]).collect()
        }
        _ => Vec::new(),
    };
    let mut rules = RuleCollector::new(&mut puzzle.grid, notation);
    notes.into_iter().try_for_each(|note| rules.field(NOTES, Meaning::Unknown, note))?;
    rules.finish().map(|()| puzzle)
}

/// Whether a line without a puzzle reads as words, a count, a rule or a name for each cell, rather than as the
/// remains of a puzzle.
fn may_be_title(text: &[u8], notation: &Notation) -> bool {
    let text = text.trim_ascii();
    if is_missing_value(text) {
        return false;
    }
    let is_count = text.len() < notation.size.max(MAX_COUNT_DIGITS + 1)
        && text.iter().all(u8::is_ascii_digit)
        && !text.starts_with(b"0");
    let is_rule = text.iter().all(|byte| b"=-+ ".contains(byte));
    let has_words = text.iter().any(|&byte| cells::is_large(byte) || byte == cells::UNKNOWN);
    let is_remains = |word: &[u8]| {
        let is_long = word.len() > (notation.cells() / 4).max(MAX_ID_DIGITS) && notation.is_cell_like(word);
        words::has_blank(word) && (is_long || word.len() == notation.cells()) || words::is_rounded(word)
    };
    let has_cells = words::words(text).count() > notation.size
        && notation.size <= 9
        && matches!(notation.find(text), Found::Miscounted(cells) if cells > notation.cells() / 2);
    let names: std::collections::HashSet<&[u8]> = words::words(text).collect();
    is_count
        || is_rule
        || names.len() >= notation.cells()
        || has_words && !has_cells && !words::words(text).any(is_remains)
}

/// How data frames and spreadsheets write a cell that has no puzzle.
fn is_missing_value(text: &[u8]) -> bool {
    ["\"\"", "na", "n/a", "#n/a", "nan", "null", "none"]
        .iter()
        .any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}

fn first_word(line: &[u8]) -> &[u8] {
    let line = &line[line.iter().take_while(|byte| !byte.is_ascii_alphanumeric()).count()..];
    let letters = line.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    if letters > 0 { &line[..letters] } else { line }
}

pub fn is_library_line(line: &[u8]) -> bool {
    line.starts_with(b":") && line.get(1..5).is_some_and(|technique| technique.iter().all(u8::is_ascii_digit))
}

/// A library line with a blank for each digit that a player has placed.
pub fn givens_only(line: &[u8]) -> Cow<'_, [u8]> {
    let mut text = Vec::with_capacity(line.len());
    for &byte in cells::to_ascii(line).iter() {
        let is_placed = byte.is_ascii_digit() && text.pop_if(|last| *last == b'+').is_some();
        text.push(if is_placed { b'.' } else { byte });
    }
    text.into()
}
