//! Graphs as people type or export them: names, with arrows, colons or separators between them.

mod links;
mod lists;
mod statement;

use self::statement::Statement;
use super::builder::Builder;
use super::cells::{self, SEPARATORS, divides};
use super::source::Line;
use super::table::{self, Row};
use super::{ReadOptions, Result};

/// The separator that most lines use outside quotes, or a space if there is none.
fn separator(statements: &[Statement]) -> u8 {
    // For each separator, the lines that use it, and whether one does outside a title or a comment.
    let (mut uses, mut is_sure, mut spaced) = ([0; SEPARATORS.len()], [false; SEPARATORS.len()], 0);
    for (index, statement) in statements.iter().enumerate() {
        let outline = statement.outline();
        let before_comment = outline.split(" #").next().unwrap_or_default();
        for (which, &separator) in SEPARATORS.iter().enumerate() {
            uses[which] += usize::from(divides(&outline, separator));
            let could_be_title = index == 0 && outline.contains(&format!("{separator} "));
            is_sure[which] |= !could_be_title && before_comment.trim_end_matches(';').contains(separator);
        }
        spaced += usize::from(outline.contains(' ') && !outline.contains(SEPARATORS));
    }
    let is_candidate = |&which: &usize| uses[which] > 0 && (is_sure[which] || uses[which] >= spaced);
    let best = (0..SEPARATORS.len()).rev().filter(is_candidate).max_by_key(|&which| uses[which]);
    best.map_or(b' ', |which| SEPARATORS[which] as u8)
}

pub(super) fn read(lines: Vec<Line>, options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    if options.is_open() {
        super::foreign::refuse_tgf(&lines)?;
    }
    let mut statements = statement::gather(lines, builder)?;

    if options.columns.is_none() && lists::fits(&statements) {
        statement::drop_tight_comments(&mut statements, None, builder)?;
        return lists::read(&statements, options, builder);
    }
    if options.columns.is_none() && links::fits(&statements) {
        statement::drop_tight_comments(&mut statements, None, builder)?;
        return links::read(&statements, builder);
    }
    let separator = separator(&statements);
    statement::drop_tight_comments(&mut statements, Some(separator), builder)?;
    let end_in_semicolons =
        statements.len() > 1 && statements.iter().all(|statement| statement.text.ends_with(';'));
    let terminators: &[char] =
        if separator == b' ' || separator != b';' && end_in_semicolons { &[';'] } else { &[] };
    let mut rows = Vec::new();
    for Statement { line, text, has_attributes } in statements {
        let cells = cells::cut(line, text.trim_end_matches(terminators), separator)?;
        rows.push(Row { line, cells, is_quoted: text.contains('"'), is_edge: has_attributes });
    }
    table::read(rows, separator, options, builder)
}
