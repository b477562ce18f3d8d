//! Naming a file's layout from its head.

use super::numbered::{dimacs, graph6, matrix_market, metis};
use super::source::{Line, Source};
use super::{GraphFormat, ReadOptions, Result, foreign, json};

/// The lines of content that are looked at: a DIMACS header may follow a title of two.
const HEAD_LINES: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Dimacs,
    MatrixMarket,
    Graph6,
    Metis,
    Json,
    /// Names and separators, with nothing to announce them.
    Typed,
}

pub(super) fn layout(source: &mut Source, options: &ReadOptions) -> Result<Layout> {
    if options.is_open() {
        foreign::refuse_extension(source.name())?;
    }
    let head = source.head(HEAD_LINES, |line| !line.is_blank_or_comment() && !dimacs::is_comment(line))?;
    let content: Vec<&Line> = head.iter().filter(|line| !line.is_blank_or_comment()).collect();
    foreign::refuse_content(&content)?;
    Ok(match options.format {
        Some(GraphFormat::Dimacs) => Layout::Dimacs,
        Some(GraphFormat::Metis) => Layout::Metis,
        _ if matrix_market::is_announced(head) => Layout::MatrixMarket,
        None if graph6::fits(&content) => Layout::Graph6,
        None if dimacs::is_announced(&content) => Layout::Dimacs,
        _ if content.first().is_some_and(|first| json::opens(&first.text)) => Layout::Json,
        // A METIS header is only a few numbers, so it takes the lines below to bear it out.
        _ if options.is_open() && metis::has_header(head) && metis::fits(source.whole()?) => Layout::Metis,
        _ => Layout::Typed,
    })
}
