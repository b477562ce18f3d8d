//! Parting a table's titles and header from its data.

use super::Row;
use crate::text::escape::excerpt;
use crate::text::{Fault, fault};

/// What a row at the top of a table is, for all that its reader can tell from the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Title,
    Header,
    Data,
    /// Either, and the answer depends on which.
    HeaderOrData,
}

pub(crate) struct Heading<'a, 'b> {
    pub header: Option<&'b Row<'a>>,
    pub body: &'b [Row<'a>],
}

/// The first row that is no title is the header or the start of the data. What the user has said in `has_header`
/// decides which, or else the row's `role`, which is judged from the row and those below it.
pub(crate) fn heading<'a, 'b>(
    rows: &'b [Row<'a>],
    has_header: Option<bool>,
    mut role: impl FnMut(&Row<'a>, &[Row<'a>]) -> Role,
) -> Result<Heading<'a, 'b>, Fault> {
    let mut body = rows;
    while let [row, below @ ..] = body {
        match (role(row, below), has_header) {
            (Role::Title, _) => body = below,
            (_, Some(true)) | (Role::Header, None) => return Ok(Heading { header: Some(row), body: below }),
            (_, Some(false)) | (Role::Data, None) => break,
            (Role::HeaderOrData, None) => {
                let cause = format!("{} could be a header or data", excerpt(&row.text()));
                return Err(fault(row.line, cause + "; say which with `.header(true)` or `.header(false)`"));
            }
        }
    }
    Ok(Heading { header: None, body })
}
