//! Telling titles and a header from the first rows of the graph. A name that comes up again is the surest sign of data.

use backtrail_io::text::table::RowRole::{self, Data, Header, HeaderOrData, Title};
use backtrail_io::text::table::{Heading, Row, SEPARATORS, heading};
use backtrail_message::{Remedy, message};

use super::{columns, has_attributes, is_counting};
use crate::graph::read::headings::{self, MAX_COLUMNS, is_from_and_to, is_suffix, words};
use crate::graph::read::names::{is_missing, is_number};
use crate::graph::read::{Builder, HashSet, Result, excerpt, no_graph};

/// The rows at the top among which a header is looked for.
const HEAD_ROWS: usize = 10;

pub(super) fn is_word(cell: &str) -> bool {
    cell.trim_start_matches(['#', '(', '*', '=', ' ']).starts_with(char::is_alphabetic) && !is_missing(cell)
}

/// Whether the row is `0,1` or `0,1,2`, which pandas writes above columns that have no headings.
pub(super) fn is_numbering(row: &Row<'_>) -> bool {
    row.cell(0) == "0" && row.width() > 1 && is_counting(row.filled())
}

/// How a cell is spelt: as one letter or not, with a capital first, with small letters, with digits.
fn style(cell: &str) -> [bool; 4] {
    let has = |class: fn(char) -> bool| cell.contains(class);
    let is_letter = cell.chars().count() == 1 && has(char::is_alphabetic);
    [is_letter, cell.starts_with(char::is_uppercase), has(char::is_lowercase), has(char::is_numeric)]
}

/// A row at the top, and what it is compared with.
#[derive(Clone, Copy)]
struct Top<'a> {
    row: &'a Row<'a>,
    below: &'a [Row<'a>],
    /// Whether its cells are the words of one line, and so may be a sentence.
    is_spaced: bool,
}

impl<'a> Top<'a> {
    /// The cells below. Files that were joined repeat their header.
    fn others(self) -> impl Iterator<Item = &'a str> {
        self.below.iter().filter(|other| other.cells != self.row.cells).flat_map(Row::filled)
    }

    /// Whether any of the `names` comes up below.
    fn recurs<'b>(self, names: impl IntoIterator<Item = &'b str>) -> bool {
        let names = HashSet::from_iter(names);
        !names.is_empty() && self.others().any(|cell| names.contains(cell))
    }

    /// Whether no word of the row comes up again.
    fn is_stranger(self) -> bool {
        !self.recurs(self.row.filled().filter(|cell| !is_number(cell)))
    }

    fn is_spelt_like_others(self, cell: &str) -> bool {
        let own = style(cell);
        self.others().any(|other| style(other) == own)
    }

    /// Whether the row is mostly words that are no names, and has more of them than a name or a row below.
    fn is_title(self) -> bool {
        let (text, cells) = (self.row.text(), self.row.filled().count());
        let parts = Vec::from_iter(text.split([' ', '\t', ',']).filter(|part| !part.is_empty()));
        let is_phrase = || self.others().all(|name| is_number(name) || name.split(' ').count() < parts.len());
        let is_sentence = || {
            self.below.iter().map(Row::width).max().is_some_and(|widest| (2..cells).contains(&widest))
                && self.row.filled().any(|cell| !self.is_spelt_like_others(cell))
        };
        2 * parts.iter().filter(|part| is_word(part)).count() >= parts.len().max(1)
            && (if cells == 1 { is_phrase() } else { self.is_spaced && is_sentence() })
            && self.is_stranger()
            && !parts.iter().take(2).all(|&part| self.recurs([part]))
            && !self.recurs(text.split(SEPARATORS))
    }

    /// Whether names that never come up again are like those below all the same. Any two words could be a header, so
    /// these must be short codes that are spelt alike, unless the names below stand alone.
    fn is_like_the_rest(self) -> bool {
        let is_code = |cell: &str| cell.is_ascii() && cell.len() <= 2 || cell.contains(char::is_numeric);
        let is_lone = |row: &Row<'_>| row.filled().count() == 1;
        let mut ends = self.row.filled().take(2);
        ends.clone().all(|cell| self.is_spelt_like_others(cell) && !headings::is_kind(cell))
            && (is_lone(self.row) && self.below.iter().any(is_lone)
                || self.below.iter().all(is_lone)
                || ends.all(is_code))
    }

    /// What the row is, whether or not a header follows it.
    fn own_role(self) -> RowRole {
        let Self { row, below, .. } = self;
        let has_names = |row: &Row<'_>| !is_number(row.cell(0)) && !is_number(row.cell(1));
        let is_indexed = |other: &Row<'_>| !other.cell(0).is_empty() && other.cells.len() == row.cells.len();
        let has_index = row.cell(0).is_empty() && row.width() > 2 && below.iter().all(is_indexed);
        if row.width() > MAX_COLUMNS || has_attributes(row) || !row.text().contains(char::is_alphanumeric) {
            return Data;
        } else if below.is_empty() {
            return if headings::is_sure(&row.cells) { Header } else { Data };
        } else if self.is_title() {
            return Title;
        } else if has_index || is_numbering(row) && below.iter().all(has_names) {
            return Header;
        }
        let is_numeric = |&column: &usize| {
            let mut cells = below.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
            cells.clone().any(is_number) && cells.all(|cell| is_number(cell) || is_missing(cell))
        };
        let above_numbers = || (0..row.width()).filter(is_numeric).map(|column| row.cell(column));
        let pair = headings::pairs(&row.cells).first().map(|&(_, ends)| ends.map(|column| row.cell(column)));
        let telling = pair.map_or_else(|| Vec::from_iter(row.filled()), Vec::from);
        if self.recurs(telling[0].split(SEPARATORS).chain(telling.iter().copied())) {
            // A network may have a `source` and a `target`, but `u` and `v` are just letters.
            if is_from_and_to(&telling) && telling[0].len() > 1 { HeaderOrData } else { Data }
        } else if self.others().take(MAX_COLUMNS).any(|cell| are_siblings(telling[0], cell)) {
            Data
        } else if headings::is_sure(&row.cells) {
            Header
        } else if pair.is_none() && above_numbers().any(is_number) {
            Data
        } else {
            match (above_numbers().any(is_word), pair.is_none() && self.is_like_the_rest()) {
                (true, false) => Header,
                (false, true) => Data,
                _ => HeaderOrData,
            }
        }
    }

    /// Whatever shares no word with the rows below is a title if a header of another shape follows.
    fn role(self) -> RowRole {
        let (own, cells) = (self.own_role(), self.row.filled().count());
        let top = |index: usize| Self { row: &self.below[index], below: &self.below[index + 1..], ..self };
        let stands_out = |next: Self| next.row.filled().count() != cells || is_from_and_to(&next.row.cells);
        let is_header = |next: Self| stands_out(next) && next.own_role() == Header;
        let mut following =
            (0..self.below.len().min(HEAD_ROWS)).map(top).take_while(|next| next.is_stranger());
        let may_be_title = own != Header && (cells == 1 || self.row.filled().any(is_word));
        if may_be_title && self.is_stranger() && following.any(is_header) { Title } else { own }
    }
}

/// Whether two names are numbered alike, as `exam1` and `exam3` are.
fn are_siblings(name: &str, other: &str) -> bool {
    let stem = |name| {
        let mut words = words(name);
        words.pop().filter(|last| is_suffix(last) && !words.is_empty()).map(|_| words)
    };
    stem(name).is_some() && stem(name) == stem(other)
}

/// The number of titles, and whether a header follows them.
fn part(
    rows: &[Row<'_>],
    builder: &mut Builder<'_>,
    role: &dyn Fn(Top<'_>) -> RowRole,
) -> Result<(usize, bool)> {
    let role_at = |index: usize| match rows.get(index..).filter(|_| index < HEAD_ROWS) {
        Some([row, below @ ..]) => role(Top { row, below, is_spaced: false }),
        _ => Data,
    };
    let titles = (0..HEAD_ROWS).take_while(|&index| role_at(index) == Title).count();
    let next = role_at(titles);
    // Words cannot be a row where the vertices are numbers. Anywhere else, only a header below shows a title.
    let are_sure = titles == 0
        || builder.options.ignores("titles")
        || rows[titles..].iter().all(|row| is_number(row.cell(0)));
    let titles = match (builder.options.header, next) {
        _ if are_sure => titles,
        (Some(false), _) => 0,
        (Some(true), Data) => titles - 1,
        (Some(true), _) | (None, Header) => titles,
        (None, _) => {
            let (keep, leave) = (Remedy::switch("header", false), Remedy::word("ignore", "titles"));
            let remedy = message!["keep it with ", keep, ", or leave it out with ", leave];
            let (line, text) = (rows[0].line, excerpt(&rows[0].text()));
            refuse!(line, "{text} could be a title or part of the graph; "; remedy)
        }
    };
    rows[..titles].iter().for_each(|title| builder.skip_title(title.line, &title.text()));
    let Heading { header, body, .. } = heading(&rows[titles..], builder.options.header, |_, _| next)?;
    if body.is_empty() { Err(no_graph()) } else { Ok((titles, header.is_some())) }
}

/// The number of a table's titles, and whether a header follows them. JSON has no `separator`.
pub(super) fn find(
    rows: &[Row<'_>],
    separator: Option<u8>,
    builder: &mut Builder<'_>,
) -> Result<(usize, bool)> {
    let options = builder.options;
    let named = rows.iter().take(HEAD_ROWS).find(|row| columns::by_headings(row, options).is_some());
    part(rows, builder, &|top| match (named, separator) {
        (Some(header), _) if header.line == top.row.line => Header,
        (Some(_), _) => Title,
        (_, Some(separator)) => Top { is_spaced: separator == b' ', ..top }.role(),
        _ if top.own_role() == Header => Header,
        _ => Data,
    })
}

/// The number of rows above lists or links: titles, and a header such as `state: neighbours` or `from -> to`.
pub(crate) fn above_records(rows: &[Row<'_>], builder: &mut Builder<'_>) -> Result<usize> {
    let (titles, has_header) = part(rows, builder, &|top| match Vec::from_iter(top.row.filled()) {
        _ if top.row.cells.len() == 1 && !top.row.is_quoted => top.own_role(),
        cells if cells.len() != 2 || !headings::is_sure(&cells) || !top.is_stranger() => Data,
        cells if is_from_and_to(&cells) || headings::names_neighbours(cells[1]) => Header,
        _ => Data,
    })?;
    Ok(titles + usize::from(has_header))
}
