//! Parting a table's titles and header from its data.

use backtrail_message::{Remedy, message};

use super::Row;
use crate::text::escape::excerpt;
use crate::text::{Fault, fault};

/// What a row at the top of a table is, for all that its reader can tell from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowRole {
    /// Words above the table.
    Title,
    /// The names of the columns.
    Header,
    /// The first record.
    Data,
    /// Either, and the answer depends on which.
    HeaderOrData,
}

/// The parts of a table.
pub struct Heading<'a, 'b> {
    /// The rows above the header or the data.
    pub titles: &'b [Row<'a>],
    /// The names of the columns.
    pub header: Option<&'b Row<'a>>,
    /// The data.
    pub body: &'b [Row<'a>],
}

/// The first row that is no title is the header or the start of the data. What the user has said in `has_header`
/// decides which, or else the row's `role`, which is judged from the row and those below it.
pub fn heading<'a, 'b>(
    rows: &'b [Row<'a>],
    has_header: Option<bool>,
    mut role: impl FnMut(&Row<'a>, &[Row<'a>]) -> RowRole,
) -> Result<Heading<'a, 'b>, Fault> {
    for (index, row) in rows.iter().enumerate() {
        let (titles, body) = (&rows[..index], &rows[index..]);
        let header = match (role(row, &body[1..]), has_header) {
            (RowRole::Title, _) => continue,
            (_, Some(true)) | (RowRole::Header, None) => Some(row),
            (_, Some(false)) | (RowRole::Data, None) => None,
            (RowRole::HeaderOrData, None) => {
                let cause = format!("{} could be a header or data", excerpt(&row.text()));
                let [yes, no] = [true, false].map(|is_on| Remedy::switch("header", is_on));
                return Err(fault(row.line, message![cause, "; say which with ", yes, " or ", no]));
            }
        };
        return Ok(Heading { titles, header, body: &body[usize::from(header.is_some())..] });
    }
    Ok(Heading { titles: rows, header: None, body: &[] })
}
