//! A 0/1 matrix, with a row for each option and a column for each item. A header may name the columns, and a first
//! column the rows.

use super::Statements;
use crate::problems::cover::{Cover, Error};
use crate::text::InputError;
use crate::text::escape::excerpt;

/// The lines that are looked at for a first row. Those above it are titles, and the last of them may be a header.
const HEAD: usize = 20;
/// A first column under one of these names the rows, even if it starts with a 0 or a 1.
const LABEL_HEADINGS: [&str; 4] = ["id", "index", "row", "option"];

/// The cells of a line, between its commas, semicolons or tabs, or else its spaces. Brackets and quotes are dropped.
fn cells(text: &str) -> Vec<String> {
    let text = text.trim_matches([' ', '[', ']']);
    let text = text.strip_suffix("],").map_or(text, |row| row.trim_end_matches(']'));
    let Some(separator) =
        [b'\t', b';', b','].into_iter().find(|&separator| text.as_bytes().contains(&separator))
    else {
        return text.split_whitespace().map(str::to_owned).collect();
    };
    let mut is_quoted = false;
    let fields = text.split(|letter| {
        is_quoted ^= letter == '"';
        letter == char::from(separator) && !is_quoted
    });
    fields.map(|field| field.trim().trim_matches('"').to_owned()).collect()
}

/// An empty cell is a 0.
fn bit(cell: &str) -> Option<bool> {
    let words = [("", false), ("false", false), ("true", true)];
    let number = || cell.replace(',', ".").parse::<f64>().ok().filter(|value| [0.0, 1.0].contains(value));
    let word = words.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word));
    word.map(|(_, bit)| bit).or_else(|| number().map(|value| value == 1.0))
}

/// [`cells`], where a word of only 0s and 1s has a cell in each digit.
fn row(text: &str) -> Vec<String> {
    match &cells(text)[..] {
        [digits] if digits.bytes().all(|digit| matches!(digit, b'0' | b'1')) => {
            digits.chars().map(String::from).collect()
        }
        cells => cells.to_vec(),
    }
}

fn is_blank(text: &str) -> bool {
    // A spreadsheet's error, such as `#N/A`, is no comment.
    text.starts_with("# ")
        || text.starts_with('#') && !is_row(text)
        || cells(text).iter().all(String::is_empty)
}

/// Whether it has two bits or more, and nothing else but a label.
fn is_row(text: &str) -> bool {
    let cells = row(text);
    let bits = &cells[usize::from(cells.first().is_some_and(|first| bit(first).is_none()))..];
    bits.len() >= 2 && bits.iter().all(|cell| bit(cell).is_some()) && bits.iter().any(|cell| !cell.is_empty())
}

/// Whether the head has a row of bits, and cannot be DLX, in which options have only the words of the first line,
/// each at most once.
pub(super) fn is_one(statements: &mut Statements) -> Result<bool, InputError> {
    if statements.peek(0)?.is_some_and(is_a_list_of_rows) {
        return Ok(true);
    }
    let mut head = Vec::new();
    for index in 0..HEAD {
        head.extend(statements.peek(index)?.filter(|text| !text.starts_with("# ")).map(str::to_owned));
    }
    let Some(first) = head.first() else { return Ok(false) };
    let items: Vec<&str> = first.split([' ', '\t', '|']).collect();
    let is_option = |text: &String| {
        let mut words: Vec<&str> = text.split_whitespace().collect();
        words.sort_unstable();
        words.windows(2).all(|pair| pair[0] != pair[1]) && words.iter().all(|word| items.contains(word))
    };
    // A word such as `1,0` could be an item, but hardly the only one.
    let is_dlx = head[1..].iter().all(is_option)
        && is_option(&items.join(" "))
        && (items.len() > 1 || !first.contains([',', ';']));
    let is_mostly_bits = |text: &&String| {
        let cells = row(text);
        is_row(text) || bits_among(&cells) >= 2 && 2 * bits_among(&cells) > cells.len()
    };
    let rows: Vec<&String> = head.iter().filter(is_mostly_bits).collect();
    let others = head[1..].iter().filter(|text| {
        cells(text).iter().filter(|cell| !cell.is_empty()).count() > 1 && !is_mostly_bits(text)
    });
    Ok(!is_dlx
        && rows.len() >= others.count()
        && rows.iter().any(|text| !is_option(text) || items.len() == 1))
}

/// What each column of the file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Label,
    Item,
    /// It has no name, or is that of the `|`, and must be empty.
    Gap,
}

/// The problem, and the line of the first option that can never be chosen.
pub(super) fn read(statements: &mut Statements) -> Result<(Cover, Option<u64>), InputError> {
    if statements.peek(0)?.is_some_and(is_a_list_of_rows)
        && let Some((line, text)) = statements.next()?
    {
        text.rsplit(']').for_each(|row| {
            statements.ahead.push_front((line, row.trim_start_matches([',', ' ']).to_owned()))
        });
    }
    let mut above = Vec::new();
    while above.len() < HEAD && statements.peek(0)?.is_some_and(|text| !is_row(text) || is_blank(text)) {
        above.extend(statements.next()?.filter(|(_, text)| !is_blank(text)));
    }
    let Some(first) = statements.peek(0)?.filter(|text| is_row(text)).map(row) else {
        let fault = format!(
            "none of the first {HEAD} lines is a row of two or more 0s and 1s; write one for each option, with any name in its first column"
        );
        return Err(statements.fault(None, Error(fault)));
    };
    // The header is the first line that has a name for each column. All below it is rows, however it looks.
    let header = above
        .iter()
        .enumerate()
        .find_map(|(place, (line, text))| Some((place, *line, Header::of(text, &first)?)));
    let titles = header.as_ref().map_or(above.len(), |&(place, ..)| place);
    if let Some((line, _)) = above[..titles].iter().find(|(_, text)| is_no_title(text)) {
        return Err(statements.fault(*line, neither_row_nor_header()));
    }
    above.drain(..).skip(titles + 1).rev().for_each(|statement| statements.ahead.push_front(statement));
    let (line, Header { columns, names }) =
        header.map_or((None, Header::numbered(&first)), |(_, line, header)| (Some(line), header));
    let mut cover = items(&names).map_err(|error| statements.fault(line, error))?;

    let mut line_never_chosen = None;
    while let Some((line, text)) = statements.next()? {
        if !is_blank(&text) {
            add_row(&mut cover, &row(&text), &columns).map_err(|error| statements.fault(line, error))?;
            line_never_chosen =
                line_never_chosen.or((!cover.can_be_chosen(cover.options() - 1)).then_some(line));
        }
    }
    Ok((cover, line_never_chosen))
}

/// Whether it is a line such as `[[1, 0], [0, 1]]`.
fn is_a_list_of_rows(text: &str) -> bool {
    text.trim_start().starts_with("[[") && text.split(']').next().is_some_and(is_row)
}

fn bits_among(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty() && bit(cell).is_some()).count()
}

/// Whether it is more likely a damaged row or header.
fn is_no_title(text: &str) -> bool {
    let cells = cells(text);
    text.contains('|') || 2 * bits_among(&cells) > cells.len()
}

fn neither_row_nor_header() -> Error {
    let remedy = "write only 0s and 1s in a row, a name for each column in a header, and `#` before a title";
    Error(format!("this is neither a row nor a header; {remedy}"))
}

struct Header {
    columns: Vec<Column>,
    /// Those of the items, with any `|`.
    names: Vec<String>,
}

impl Header {
    /// `None` if the line does not fit the `first` row.
    fn of(text: &str, first: &[String]) -> Option<Self> {
        let mut names = cells(text);
        // Two numbers above two columns are the size of the matrix.
        if matches!(&names[..], [rows, columns] if columns == "2" && rows.parse::<usize>().is_ok_and(|rows| rows > 1))
        {
            return None;
        }
        let is_numbered = names.len() == first.len()
            && LABEL_HEADINGS.iter().any(|heading| names[0].eq_ignore_ascii_case(heading));
        let has_a_label = is_numbered || bit(&first[0]).is_none();
        // The bar has a column of its own in a spreadsheet, and none in typed text.
        let bar = names.iter().position(|name| name == "|");
        let typed_bar = bar.filter(|&bar| {
            first
                .get(bar + usize::from(has_a_label && names.len() < first.len()))
                .is_none_or(|cell| !cell.is_empty())
        });
        if has_a_label && names.len() - usize::from(typed_bar.is_some()) < first.len() {
            names.insert(0, String::new());
        }
        let headings = names.iter().filter(|name| typed_bar.is_none() || *name != "|");
        // An index column, as pandas writes it, has an empty heading and may look like bits.
        let column = |(place, name): (usize, &String)| match name.as_str() {
            _ if place == 0 && (has_a_label || name.is_empty() && !first[0].is_empty()) => Column::Label,
            "" | "|" => Column::Gap,
            _ => Column::Item,
        };
        let columns: Vec<Column> = headings.enumerate().map(column).collect();
        let fits = columns.len() == first.len()
            && columns.iter().zip(first).all(|(&column, cell)| column != Column::Gap || cell.is_empty());
        let names = names
            .into_iter()
            .skip(usize::from(columns.first() == Some(&Column::Label)))
            .filter(|name| !name.is_empty());
        fits.then(|| Self { columns, names: names.collect() })
    }

    fn numbered(first: &[String]) -> Self {
        let mut columns = vec![Column::Item; first.len()];
        if bit(&first[0]).is_none() {
            columns[0] = Column::Label;
        }
        // Where zeros are written out, an empty last cell comes from a separator at the end of the line.
        if first[first.len() - 1].is_empty()
            && first.iter().any(|cell| !cell.is_empty() && bit(cell) == Some(false))
        {
            columns[first.len() - 1] = Column::Gap;
        }
        let items = columns.iter().filter(|&&column| column == Column::Item).count();
        Self { columns, names: (1..=items).map(|number| number.to_string()).collect() }
    }
}

fn items(names: &[String]) -> Result<Cover, Error> {
    // A header may number its columns, but one that is otherwise mostly bits is a row with a slip in it.
    let is_numbered =
        (0..2).any(|start| names.iter().zip(start..).all(|(name, number)| *name == number.to_string()));
    if !is_numbered && 2 * bits_among(names) > names.len()
        || names.iter().any(|name| name != "|" && name.contains('|'))
    {
        return Err(neither_row_nor_header());
    }
    let mut groups = names.splitn(2, |name| name == "|");
    Cover::new(groups.next().unwrap_or_default(), groups.next().unwrap_or_default())
}

fn add_row(cover: &mut Cover, cells: &[String], columns: &[Column]) -> Result<(), Error> {
    if cells.len() != columns.len() {
        let (own, wanted) = (cells.len(), columns.len());
        return Err(Error(format!(
            "this row has {own} cells, but the matrix has {wanted} columns; give each row a cell for each"
        )));
    }
    let under = |wanted: Column| {
        cells.iter().zip(columns).filter(move |&(_, &column)| column == wanted).map(|(cell, _)| cell)
    };
    if let Some(cell) = under(Column::Gap).find(|cell| !cell.is_empty()) {
        return Err(Error(format!(
            "{} is in a column that has no name; give it one in the header",
            excerpt(cell)
        )));
    }
    let mut items = Vec::new();
    for (cell, name) in under(Column::Item).zip(&cover.names) {
        if bit(cell).ok_or_else(|| Error(format!("{} is not 0 or 1; correct it", excerpt(cell))))? {
            items.push(name.clone());
        }
    }
    if let Some((own, first)) = under(Column::Label).next().zip(cover.row_labels.first())
        && bit(own).is_some()
        && bit(first).is_none()
        && first.parse::<u64>().is_err()
    {
        return Err(Error(format!(
            "this row has no name, but the first starts with {}; correct that, or name every row",
            excerpt(first)
        )));
    }
    cover.add_option(items)?;
    let label = under(Column::Label).next().cloned().unwrap_or_else(|| cover.options().to_string());
    cover.row_labels.push(label);
    Ok(())
}
