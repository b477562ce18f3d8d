//! Telling a file's layout and grid size from its first lines.

use super::cells::{self, Token};
use super::classify::{Kind, classify};
use super::grids::Grids;
use super::line::{self, Found};
use super::lists::Lists;
use super::row::{self, Reading};
use super::{InputFormat, Layout, ReadOptions, heading, is_comment};
use crate::text::{InputError, Lines};

/// The sample ends after this many lines, or bytes, of content; sooner once it has shown enough.
const MAX_LINES: usize = 1024;
const MAX_BYTES: usize = 1 << 20;
const ENOUGH_LINES: usize = 32;

/// A line that is not a comment.
pub(super) struct Sampled {
    pub number: u64,
    pub raw: Vec<u8>,
    pub ascii: Vec<u8>,
}

impl Sampled {
    pub(super) fn new(number: u64, raw: Vec<u8>) -> Self {
        Self { number, ascii: cells::to_ascii(&raw).into_owned(), raw }
    }
}

#[derive(Clone, Copy)]
enum Guess {
    Lines(usize),
    Grids(usize),
    Lists,
}

/// Looks at the first lines, and leaves them to be read again.
pub(super) fn detect(lines: &mut Lines, options: &ReadOptions) -> Result<Layout, InputError> {
    // Comments at the top are dropped here, so that no number of them has to be kept.
    let (mut sample, mut bytes) = (Vec::<Sampled>::new(), 0);
    let mut commented = Vec::new();
    let mut guess = loop {
        if sample.is_empty() {
            lines.mark();
        }
        let Some(line) = lines.next()? else { break best_guess(&sample, options, true) };
        bytes += if sample.is_empty() { 0 } else { line.bytes.len() + 1 };
        if !is_comment(line.bytes) && !line.bytes.iter().all(|&byte| byte == b' ') {
            let raw = line.bytes[..line.bytes.len().min(1 << 14)].to_vec();
            sample.push(Sampled::new(line.number, raw));
        } else if !sample.is_empty() && line.bytes.iter().any(|byte| b",;\t".contains(byte)) {
            commented.push(Sampled::new(line.number, line.bytes.to_vec()));
        } else if line.is_cut && sample.is_empty() {
            lines.unmark();
            lines.skip_rest()?;
            continue;
        }
        if line.is_cut || sample.len() >= MAX_LINES || bytes >= MAX_BYTES {
            break best_guess(&sample, options, true);
        }
        if (sample.len() >= ENOUGH_LINES && sample.len().is_power_of_two() || lines.would_wait())
            && let Some(guess) = best_guess(&sample, options, false)
        {
            break Some(guess);
        }
    };
    lines.rewind();
    // Below a header, rows whose first field starts with `#` may be all that there is.
    if guess.is_none()
        && let found @ Some(Guess::Lines(_)) = best_guess(&commented, options, true)
    {
        guess = found;
        sample.append(&mut commented);
    }

    let size = options.sizes().next().unwrap_or(9);
    let is_nearly_a_row = |line: &&Sampled| {
        let cells = row::nearest(&line.ascii, size);
        cells.len().abs_diff(size) == 1 && line::is_cell_like(&cells, size, options)
    };
    // Nothing in the sample is whole, so this only decides how its faults are reported.
    let fallback = || match options.format {
        Some(InputFormat::Grids) => Guess::Grids(size),
        None if sample.iter().filter(is_nearly_a_row).count() > 2 => Guess::Grids(size),
        _ => Guess::Lines(size),
    };
    match guess.unwrap_or_else(fallback) {
        Guess::Lists => Ok(Layout::Lists(Lists::default())),
        Guess::Grids(size) => Ok(Layout::Grids(Grids::new(size, blanks_used(&sample, size)))),
        Guess::Lines(size) => {
            heading::layout(sample, size, options).map_err(|message| lines.error(None, message))
        }
    }
}

/// The layout that the sample shows, if it shows one. It `is_all` if no more lines will be sampled.
fn best_guess(sample: &[Sampled], options: &ReadOptions, is_all: bool) -> Option<Guess> {
    let may_be_classic = options.format.is_none() && options.sizes().any(|size| size == 9);
    if options.format == Some(InputFormat::Lists) {
        return Some(Guess::Lists);
    } else if may_be_classic
        && !sample.is_empty()
        && sample.iter().all(|line| cells::classic(&line.raw).is_some())
    {
        return Some(Guess::Lines(9));
    }
    let (best, explained) = most_explaining(sample, options, is_all);
    if options.format.is_some() || options.column.is_some() {
        return best;
    }

    let symbols = || sample.iter().flat_map(|line| &line.ascii).filter(|byte| !byte.is_ascii_whitespace());
    let opens = |byte: &u8| b"[{".contains(byte);
    let starts_with_bracket = symbols().next().is_some_and(opens);
    let is_nested = symbols().zip(symbols().skip(1)).any(|(first, second)| opens(first) && opens(second));
    let is_list_of_strings = starts_with_bracket
        && (symbols().nth(1).is_some_and(|byte| b"\"'".contains(byte))
            || sample[0].ascii.trim_ascii().len() == 1);
    let brackets_are_only_notes =
        !starts_with_bracket && sample.len() > 1 && explained >= 81 * (sample.len() - 1);
    let is_damaged =
        |line: &Sampled| matches!(line::find(&line.ascii, 9, options), Found::Miscounted(70..=90));
    match best {
        Some(Guess::Lines(_)) if brackets_are_only_notes => best,
        _ if is_nested => Some(Guess::Lists),
        Some(Guess::Lines(_)) if is_list_of_strings => Some(Guess::Lists),
        // A program that sends one damaged puzzle and waits must get its `invalid`.
        None if may_be_classic && !starts_with_bracket && sample.iter().any(is_damaged) => {
            Some(Guess::Lines(9))
        }
        None if is_all && symbols().any(opens) => Some(Guess::Lists),
        _ => best,
    }
}

/// The reading that explains the most cells, and how many. Ties go to the earlier size, and to lines before grids.
fn most_explaining(sample: &[Sampled], options: &ReadOptions, is_all: bool) -> (Option<Guess>, usize) {
    let allows = |formats: &[InputFormat]| options.format.is_none_or(|format| formats.contains(&format));
    let (mut best, mut most) = (None, 0);
    for size in options.sizes() {
        let in_lines =
            size * size * sample.iter().filter(|line| has_puzzle(&line.ascii, size, options)).count();
        if allows(&[InputFormat::Lines, InputFormat::Csv]) && in_lines > most {
            (best, most) = (Some(Guess::Lines(size)), in_lines);
        }
        let in_rows: Vec<Token> =
            sample.iter().filter_map(|line| whole_row(&line.ascii, size, options)).flatten().collect();
        let is_enough = in_rows.len() >= size * if is_all { 2 } else { size };
        // Without a digit above 9, sixteen cells in a line are a 4x4 puzzle.
        let is_plausible =
            size <= 9 || options.size.is_some() || in_rows.iter().any(|&token| cells::is_large(token));
        if allows(&[InputFormat::Grids]) && is_enough && is_plausible && in_rows.len() > most {
            (best, most) = (Some(Guess::Grids(size)), in_rows.len());
        }
    }
    (best, most)
}

/// Whether a line holds a whole puzzle of this size, rather than something else that is as long, such as a hash.
fn has_puzzle(text: &[u8], size: usize, options: &ReadOptions) -> bool {
    match line::find(text, size, options) {
        Found::Field { puzzle, .. } => {
            size == 9 || size > 9 && line::has_blank(puzzle) || line::parse(puzzle, size, options).is_ok()
        }
        Found::Spread(tokens) => size != 4 || tokens.iter().all(|&token| !cells::is_large(token)),
        _ => false,
    }
}

/// The cells of a line that is exactly one row of a grid of this size.
fn whole_row(text: &[u8], size: usize, options: &ReadOptions) -> Option<Vec<Token>> {
    // `-1` is one blank, never two cells.
    let has_a_word_a_cell = line::fields(text).all(|field| field.len() == 1 || field == b"-1");
    let readings = Reading::ALL
        .into_iter()
        .filter(|&reading| text.len() < 8 * size && !(has_a_word_a_cell && reading == Reading::Characters));
    let is_exact = |tokens: &Vec<Token>| tokens.len() == size && line::is_cell_like(tokens, size, options);
    let tokens = readings.map(|reading| reading.cells(text)).find(is_exact)?;
    matches!(classify(text, size, b"_*? ", options), Kind::Row).then_some(tokens)
}

/// The blanks that rows with digits in them use; a space stands for an empty field.
fn blanks_used(sample: &[Sampled], size: usize) -> Vec<u8> {
    let mut blanks = Vec::new();
    for line in sample.iter().filter(|line| line.ascii.iter().any(u8::is_ascii_alphanumeric)) {
        let tokens = row::nearest(&line.ascii, size);
        if tokens.len().abs_diff(size) <= size / 2
            && !tokens.contains(&cells::UNKNOWN)
            && (size > 9 || !tokens.iter().any(|&token| cells::is_large(token)))
        {
            blanks.extend(tokens.into_iter().filter(|&token| cells::is_blank(token)));
            let [words, fields] =
                [Reading::Words, Reading::Fields].map(|reading| reading.cells(&line.ascii).len());
            blanks.extend((words < size && fields >= size).then_some(b' '));
        }
    }
    blanks.sort_unstable();
    blanks.dedup();
    blanks
}
