//! What stands above puzzles that take a line each: a table's header, or titles.

use super::detect::Sampled;
use super::one_a_line::{self, OneALine, Titles};
use super::table::{self, Table};
use super::{InputFormat, Layout, ReadOptions, line};
use crate::text::fields;

/// The layout of a file whose `sample` has puzzles of this size on single lines.
pub(super) fn layout(sample: Vec<Sampled>, size: usize, options: &ReadOptions) -> Result<Layout, String> {
    let mut sample = join_quoted_lines(sample, size, options);
    sample.retain(|line| line::fields(&line.ascii).next().is_some());
    let is_title = |line: &Sampled| {
        one_a_line::may_be_title(line.ascii.trim_ascii(), size, options)
            && !line::find(&line.ascii, size, options).is_whole()
    };
    let (heading, body) = sample.split_at(sample.iter().take_while(|line| is_title(line)).count());
    if options.format != Some(InputFormat::Lines)
        && let Some(table) = table(heading, body, size, options)
    {
        return table.map(Layout::Table);
    }
    let titled = sample.windows(2).filter(|pair| is_title(&pair[0]) && !is_title(&pair[1])).count();
    let titles = Titles {
        before_line: body.first().map_or(sample.last().map_or(0, |line| line.number + 1), |line| line.number),
        first_word: heading.last().map(|line| one_a_line::first_word(&line.ascii)).unwrap_or_default(),
        everywhere: titled > 1 && titled == body.iter().filter(|line| !is_title(line)).count(),
    };
    Ok(Layout::Lines(OneALine { size, titles, is_classic: size == 9 && options.is_plain() }))
}

/// The table that the lines make, if one line of the heading is a header or the options insist.
fn table(
    heading: &[Sampled],
    body: &[Sampled],
    size: usize,
    options: &ReadOptions,
) -> Option<Result<Table, String>> {
    let rows: Vec<&[u8]> = body.iter().map(|line| &line.raw[..]).collect();
    // If a line fits the rows as their header, whether it also names a puzzle or a solution, which is better.
    let fit = |header: &[u8], delimiter: u8| {
        let names = fields::parse(header, delimiter);
        let is_named = names.iter().any(|name| table::names_a_puzzle(name) || table::names_a_solution(name));
        let has_grid =
            |row: &[String]| row.iter().any(|field| line::parse(field.as_bytes(), size, options).is_ok());
        let fits = |row: Vec<String>| {
            row.len() > 1
                && (is_named && row.len() < 2 * names.len() || row.len() == names.len() && has_grid(&row))
        };
        (names.len() > 1 && rows.iter().map(|row| fields::parse(row, delimiter)).any(fits))
            .then_some(is_named)
    };
    let candidates = heading.iter().flat_map(|line| b"|\t;,".map(|delimiter| (line, delimiter)));
    let fitting =
        candidates.filter_map(|(line, delimiter)| Some((fit(&line.raw, delimiter)?, line, delimiter)));
    let (header, delimiter) = match fitting.max_by_key(|&(is_named, ..)| is_named) {
        Some((_, header, delimiter)) => (Some(header), delimiter),
        None if options.format == Some(InputFormat::Csv) || options.column.is_some() => {
            let first = rows.first()?;
            (heading.last(), *b",;\t|: ".iter().find(|delimiter| first.contains(delimiter)).unwrap_or(&b','))
        }
        None => return None,
    };
    Some(Table::new(header.map(|line| (line.number, &line.raw[..])), &rows, (delimiter, size), options))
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
