//! What the top of a matrix says: which row is its header, and what each column holds.

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::table::Row;
use backtrail_io::text::table::RowRole::{self, Data, Header, HeaderOrData, Title};
use backtrail_io::text::table::cells::{column_named, column_numbered, is_counting, sizes};
use backtrail_message::{Message, Remedy, message};

use super::rows::{bit, is_mostly_bits, is_written_bit};

/// A first column under one of these names the rows, even if it starts with a 0 or a 1.
const LABEL_HEADINGS: [&str; 7] = ["", "id", "index", "row", "option", "#", "unnamed: 0"];
/// A column under one of these is neither an item nor the rows' names, whatever it holds.
const COST_HEADINGS: [&str; 4] = ["cost", "costs", "weight", "weights"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ColumnKind {
    Label,
    Primary,
    Secondary,
    Ignored,
    /// It has no name, and must be empty.
    Gap,
}

pub(super) struct Column {
    pub name: String,
    pub kind: ColumnKind,
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|own| name.eq_ignore_ascii_case(own))
}

/// Whether a column names the rows: it has no bits, or it counts up past 1, or its `heading` says so.
fn has_labels(body: &[Row<'_>], place: usize, heading: Option<&str>) -> bool {
    let cells = body.iter().map(|row| row.cell(place));
    let others = cells.clone().filter(|cell| bit(cell).is_none()).count();
    let is_headed = heading.is_some_and(|heading| is_among(heading, &LABEL_HEADINGS));
    others == body.len()
        || body.len() > 2 && is_counting(cells)
        || is_headed && (others > 0 || body.len() <= 2)
}

/// The numbers of a line such as `4`, `4 7` or `4x7`.
pub(super) fn size(row: &Row<'_>) -> Option<Vec<usize>> {
    sizes(&row.text()).filter(|sizes| sizes.iter().any(|&size| size > 1))
}

/// The heading of each column, and the column at which the secondary items start.
fn headings<'a>(header: &'a Row<'_>, body: &[Row<'_>]) -> (Vec<&'a str>, Option<usize>) {
    let mut names = Vec::from_iter(header.cells.iter().map(|name| &**name));
    let bar = names.iter().position(|&name| name == "|");
    // The bar has a column of its own in a spreadsheet, and none in typed text.
    match bar {
        Some(bar) if body.iter().all(|row| row.cells.len() >= names.len() && row.cell(bar).is_empty()) => {
            names[bar] = ""
        }
        Some(bar) => {
            names.remove(bar);
        }
        None => {}
    }
    let has_index = || has_labels(body, 0, None) || is_counting(body.iter().map(|row| row.cell(0)));
    if body.first().is_some_and(|first| names.len() + 1 == first.cells.len()) && has_index() {
        names.insert(0, "");
        return (names, bar.map(|bar| bar + 1));
    }
    (names, bar)
}

/// A header has a name for each column. Too many words between spaces are a title, but too many cells are a fault.
pub(super) fn role(row: &Row<'_>, below: &[Row<'_>], separator: Option<u8>) -> RowRole {
    let body = &below[below.iter().position(is_mostly_bits).unwrap_or(below.len())..];
    let named = headings(row, body).0.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    // A lone row may be cut short, so it cannot show that the words above it are too many.
    let is_like_a_sentence = separator.is_none_or(|own| own == b' ') && body.len() > 1;
    let fits = body.iter().take(2).all(|own| own.width() <= named)
        && body.first().is_some_and(|first| named <= first.cells.len() || !is_like_a_sentence);
    let names = row.filled().skip(usize::from(bit(row.cell(0)).is_none()));
    if fits && separator.is_some() && names.clone().count() > 1 && is_counting(names.clone()) {
        // Only `0,1` could also be a row.
        let is_certain = names.last() != Some("1") || is_among(row.cell(0), &LABEL_HEADINGS);
        if is_certain { Header } else { HeaderOrData }
    } else if is_mostly_bits(row) {
        Data
    } else if size(row).is_some() || row.filled().count() < 2 {
        Title
    } else if fits {
        // pandas prints no heading above its row numbers, which in two rows look like an item's 0 and 1.
        let may_have_index = named > row.cells.len() && !has_labels(body, 0, None);
        if may_have_index || row.filled().any(is_written_bit) { HeaderOrData } else { Header }
    } else if is_written_bit(row.cell(0)) || row.text().contains('|') {
        // A damaged row or header is no title, and reading it shows what is wrong.
        Data
    } else {
        Title
    }
}

/// The columns above `body`, which is not empty. Items with no header are numbered from 1.
pub(super) fn columns(
    header: Option<&Row<'_>>,
    body: &[Row<'_>],
    ignored: &[&str],
) -> Result<Vec<Column>, Message> {
    let (names, bar) = header.map_or((Vec::new(), None), |header| headings(header, body));
    let width = if header.is_some() { names.len() } else { body[0].cells.len() };
    let place_of = |what: &&str| {
        let place = column_numbered(what).filter(|&place| place < width).or(column_named(&names, what));
        place.ok_or(format!(
            "there is no column {} to ignore; give its name, or its number from 1",
            excerpt(what)
        ))
    };
    let ignored: Vec<usize> = ignored.iter().map(place_of).collect::<Result<_, _>>()?;
    let is_empty = |place: usize| body.iter().all(|row| row.cell(place).is_empty());
    let first = (0..width).find(|place| !is_empty(*place) && !ignored.contains(place));
    let writes_zeros = body.iter().flat_map(Row::filled).any(|cell| bit(cell) == Some(false));

    let (mut columns, mut items) = (Vec::new(), 0);
    for place in 0..width {
        let heading = names.get(place).copied();
        let kind = match heading {
            _ if ignored.contains(&place) => ColumnKind::Ignored,
            Some(name) if is_among(name, &COST_HEADINGS) => {
                let cause = format!("the column `{name}` cannot be used, since options have no costs");
                let remedy = message![Remedy::word("ignore", name), ", or rename it if it is an item"];
                return Err(message![cause, "; leave it out with ", remedy]);
            }
            Some(name) if name.contains('|') => {
                return Err(format!("give the bar in {} a cell of its own", excerpt(name)).into());
            }
            _ if first == Some(place) && has_labels(body, place, heading) => ColumnKind::Label,
            Some("") => ColumnKind::Gap,
            None if writes_zeros && is_empty(place) => ColumnKind::Gap,
            _ if bar.is_some_and(|bar| place >= bar) => ColumnKind::Secondary,
            _ => ColumnKind::Primary,
        };
        items += usize::from(kind == ColumnKind::Primary);
        columns.push(Column { name: heading.map_or(items.to_string(), str::to_owned), kind });
    }
    Ok(columns)
}
