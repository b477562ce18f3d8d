//! The counts of a range of sizes, a row at a time.

use std::io::{self, Write};

use anyhow::Result;
use backtrail_engine::{Count, Goal, Outcome};
use backtrail_queens::Queens;
use serde_json::json;

use crate::exit::Exit;
use crate::session::Session;

/// How rows are written, unless they are JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableLayout {
    /// Aligned, under a heading.
    Columns,
    /// `n a(n)` and nothing else, as the OEIS takes it.
    BFile,
    Csv,
}

/// Counts each question in turn, until one is cut short. The time and node limits are for all of them together.
pub fn print(
    session: &Session<'_>,
    questions: &[Queens],
    layout: TableLayout,
    node_limit: Option<u64>,
) -> Result<Exit> {
    for queens in questions {
        session.check(queens, Goal::Count)?;
    }
    match layout {
        TableLayout::Columns if !session.is_json() => session.heading(" N  count")?,
        TableLayout::Csv => session.heading("n,count")?,
        _ => {}
    }
    let mut nodes = 0;
    for queens in questions {
        let mut search = session.search_settings();
        if let Some(limit) = node_limit {
            search = search.node_limit(limit.saturating_sub(nodes));
        }
        let (size, outcome) = (queens.given().size(), search.count(queens));
        nodes += outcome.stats().nodes;
        if !outcome.is_complete() {
            session.stop_searching();
        }
        write_row(session, size, &outcome, layout)?;
        let detail = format!(", at N = {size}; it has at least {} solutions", outcome.so_far());
        if session.conclude(&outcome, &detail, Exit::Answered)? == Exit::Stopped {
            return Ok(Exit::Stopped);
        }
    }
    Ok(Exit::Answered)
}

/// A count that was cut short only gets a row in JSON, which can say so.
fn write_row(
    session: &Session<'_>,
    size: usize,
    outcome: &Outcome<Count>,
    layout: TableLayout,
) -> io::Result<()> {
    let count = outcome.so_far();
    if session.is_json() {
        let key = if outcome.is_complete() { "count" } else { "at_least" };
        session.json("counted", outcome, json!({ "n": size, key: count.to_string() }))?;
    } else if outcome.is_complete() {
        match layout {
            TableLayout::Columns => session.line(format_args!("{size:>2}  {count}"))?,
            TableLayout::BFile => session.line(format_args!("{size} {count}"))?,
            TableLayout::Csv => session.line(format_args!("{size},{count}"))?,
        }
    }
    (&session.output).flush()
}
