//! Telling a file's layout and grid size from its first lines.

use super::classify::{Kind, classify};
use super::grids::Grids;
use super::line::{self, Found};
use super::lists::Lists;
use super::one_a_line::{self, OneALine, Titles};
use super::row::{self, Reading};
use super::table::{self, Table};
use super::{InputFormat, Layout, ReadOptions, cells, is_comment};
use crate::text::{InputError, Lines, fields};

/// The sample ends after this many lines, or bytes, of content; sooner once it has shown enough.
const MAX_LINES: usize = 1024;
const MAX_BYTES: usize = 1 << 20;
const ENOUGH_LINES: usize = 32;

/// A line that is not a comment.
struct Sampled {
    number: u64,
    raw: Vec<u8>,
    ascii: Vec<u8>,
}

impl Sampled {
    fn new(number: u64, raw: Vec<u8>) -> Self {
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
    let guess = guess.unwrap_or_else(|| match options.format {
        Some(InputFormat::Grids) => Guess::Grids(size),
        None if sample
            .iter()
            .filter(|line| {
                row::nearest(&line.ascii, size).len().abs_diff(size) == 1
                    && line::is_cell_like(&row::nearest(&line.ascii, size), size, options)
            })
            .count()
            > 2 =>
        {
            Guess::Grids(size)
        }
        _ => Guess::Lines(size),
    });
    match guess {
        Guess::Lists => Ok(Layout::Lists(Lists::default())),
        Guess::Grids(size) => Ok(Layout::Grids(Grids::new(size, blanks_used(&sample, size)))),
        Guess::Lines(size) => lines_or_table(&join_quoted_lines(sample, size, options), size, options)
            .map_err(|message| lines.error(None, message)),
    }
}

/// The reading that explains the most cells. Ties go to the earlier size, and to lines before grids.
fn best_guess(sample: &[Sampled], options: &ReadOptions, is_all: bool) -> Option<Guess> {
    let allows = |formats: &[InputFormat]| options.format.is_none_or(|format| formats.contains(&format));
    let symbols = || sample.iter().flat_map(|line| &line.ascii).filter(|byte| !byte.is_ascii_whitespace());
    let opens = |byte: &u8| b"[{".contains(byte);
    let is_nested = symbols().zip(symbols().skip(1)).any(|(first, second)| opens(first) && opens(second));
    let starts_with_bracket = symbols().next().is_some_and(opens);
    if options.format == Some(InputFormat::Lists) {
        return Some(Guess::Lists);
    }

    // The commonest file of all needs no weighing up.
    let is_classic = !sample.is_empty() && sample.iter().all(|line| cells::classic(&line.raw).is_some());
    if is_classic && options.format.is_none() && options.sizes().any(|size| size == 9) {
        return Some(Guess::Lines(9));
    }

    let (mut best, mut most) = (None, 0);
    for size in options.sizes() {
        let needs_large = size > 9 && options.size.is_none();
        let is_plausible = |tokens: &[u8]| !needs_large || tokens.iter().any(|&token| cells::is_large(token));
        let is_puzzle = |line: &&Sampled| match line::find(&line.ascii, size, options) {
            Found::Field { puzzle, .. } => {
                size == 9
                    || line::parse(puzzle, size, options).is_ok()
                    || needs_large && line::has_blank(puzzle)
            }
            Found::Spread(tokens) => size != 4 || tokens.iter().all(|&token| !cells::is_large(token)),
            _ => false,
        };
        let puzzles = sample.iter().filter(is_puzzle).count();
        if allows(&[InputFormat::Lines, InputFormat::Csv]) && puzzles * size * size > most {
            (best, most) = (Some(Guess::Lines(size)), puzzles * size * size);
        }
        let cells = |line: &Sampled| {
            let is_exact =
                |tokens: &Vec<u8>| tokens.len() == size && line::is_cell_like(tokens, size, options);
            // `-1` is one blank, never two cells.
            let is_spelled_out = line::fields(&line.ascii).all(|field| field.len() == 1 || field == b"-1");
            let tokens = Reading::ALL[usize::from(is_spelled_out)..]
                .iter()
                .map(|reading| reading.cells(&line.ascii))
                .find(is_exact)?;
            matches!(classify(&line.ascii, size, b"_*? ", options), Kind::Row).then_some(tokens)
        };
        let rows: Vec<Vec<u8>> =
            sample.iter().filter(|line| line.ascii.len() < 8 * size).filter_map(cells).collect();
        let is_enough = rows.len() >= if is_all { 2 } else { size };
        if allows(&[InputFormat::Grids])
            && is_enough
            && is_plausible(&rows.concat())
            && rows.len() * size > most
        {
            (best, most) = (Some(Guess::Grids(size)), rows.len() * size);
        }
    }
    let has_quotes_or_breaks = || {
        symbols().nth(1).is_some_and(|byte| b"\"'".contains(byte)) || sample[0].ascii.trim_ascii().len() == 1
    };
    let is_damaged_line = |line: &Sampled| {
        !starts_with_bracket && matches!(line::find(&line.ascii, 9, options), Found::Miscounted(70..=90))
    };
    let is_one_record_a_line = matches!(best, Some(Guess::Lines(_)))
        && !starts_with_bracket
        && sample.len() > 1
        && most >= 81 * (sample.len() - 1);
    match best {
        _ if options.format.is_some() || options.column.is_some() => best,
        _ if is_nested && !is_one_record_a_line => Some(Guess::Lists),
        Some(Guess::Lines(_)) if starts_with_bracket && has_quotes_or_breaks() => Some(Guess::Lists),
        // A program that sends one damaged puzzle and waits must get its `invalid`.
        None if options.size.is_none_or(|size| size == 9) && sample.iter().any(is_damaged_line) => {
            Some(Guess::Lines(9))
        }
        None if is_all && symbols().any(opens) => Some(Guess::Lists),
        _ => best,
    }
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

/// Puts a table row back together whose quoted field has line breaks in it.
fn join_quoted_lines(mut sample: Vec<Sampled>, size: usize, options: &ReadOptions) -> Vec<Sampled> {
    let has_odd_quotes = |line: &Sampled| memchr::memchr_iter(b'"', &line.raw).count() % 2 == 1;
    let mut start = 0;
    while start < sample.len() {
        if has_odd_quotes(&sample[start])
            && let Some(length) = sample[start + 1..].iter().position(has_odd_quotes)
        {
            let parts = start..=start + 1 + length;
            let puzzles =
                sample[parts.clone()].iter().filter(|line| line::find(&line.ascii, size, options).is_whole());
            if puzzles.count() <= 1 {
                let number = sample[start].number;
                let raw = sample.drain(parts).map(|line| line.raw).collect::<Vec<_>>().join(&b' ');
                sample.insert(start, Sampled::new(number, raw));
            }
        }
        start += 1;
    }
    sample
}

fn lines_or_table(sample: &[Sampled], size: usize, options: &ReadOptions) -> Result<Layout, String> {
    let sample: Vec<&Sampled> =
        sample.iter().filter(|line| line::fields(&line.ascii).next().is_some()).collect();
    let is_title = |line: &Sampled| {
        !line::find(&line.ascii, size, options).is_whole()
            && one_a_line::may_be_title(line.ascii.trim_ascii(), size, options)
    };
    let (heading, body) = sample.split_at(sample.iter().take_while(|line| is_title(line)).count());
    let rows: Vec<&[u8]> = body.iter().map(|line| &line.raw[..]).collect();
    let is_forced = options.format == Some(InputFormat::Csv) || options.column.is_some();

    if options.format != Some(InputFormat::Lines) {
        // Of the lines of the heading that fit the rows, one that names a puzzle or a solution is the header.
        let fits = |header: &[u8], delimiter: u8| {
            let names = fields::parse(header, delimiter);
            let is_named =
                names.iter().any(|name| table::names_a_puzzle(name) || table::names_a_solution(name));
            let fitting = rows.iter().map(|row| fields::parse(row, delimiter)).filter(|row| {
                let has_grid = row.iter().any(|field| line::parse(field.as_bytes(), size, options).is_ok());
                row.len() > 1
                    && (row.len() == names.len() && has_grid || is_named && row.len() < 2 * names.len())
            });
            (names.len() > 1 && fitting.count() > 0).then_some(is_named)
        };
        let candidates = heading.iter().flat_map(|line| b"|\t;,".map(|delimiter| (line, delimiter)));
        let header = candidates
            .filter_map(|(line, delimiter)| Some((fits(&line.raw, delimiter)?, line, delimiter)))
            .max_by_key(|found| found.0);
        if let Some((_, line, delimiter)) = header {
            return Table::new(Some((line.number, &line.raw)), &rows, (delimiter, size), options)
                .map(Layout::Table);
        }
        if is_forced && let Some(first) = rows.first() {
            let delimiter = b",;\t|: ".iter().find(|delimiter| first.contains(delimiter)).unwrap_or(&b',');
            let header = heading.last().map(|line| (line.number, &line.raw[..]));
            return Table::new(header, &rows, (*delimiter, size), options).map(Layout::Table);
        }
    }
    let titled = sample.windows(2).filter(|pair| is_title(pair[0]) && !is_title(pair[1])).count();
    let titles = Titles {
        before_line: body.first().map_or(sample.last().map_or(0, |line| line.number + 1), |line| line.number),
        first_word: heading.last().map(|line| one_a_line::first_word(&line.ascii)).unwrap_or_default(),
        everywhere: titled > 1 && titled == body.iter().filter(|line| !is_title(line)).count(),
    };
    Ok(Layout::Lines(OneALine { size, titles, is_classic: size == 9 && options.is_plain() }))
}
