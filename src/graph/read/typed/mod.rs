//! Graphs as people type or export them: names, with arrows, colons or separators between them.

pub(super) mod cells;
mod links;
mod lists;
pub(super) mod names;
mod statement;

use self::cells::Cutter;
use self::statement::Statement;
use super::builder::Builder;
use super::source::Line;
use super::table::{self, Row};
use super::{ReadOptions, Result};

/// The statements below a title of one word, which stands out if all the names are numbers.
fn without_title<'a>(statements: &'a [Statement], builder: &mut Builder) -> &'a [Statement] {
    match statements {
        [title, rest @ ..]
            if title.text.chars().all(char::is_alphabetic)
                && rest.iter().all(|other| !other.text.contains(char::is_alphabetic)) =>
        {
            builder.skip_title(title.line, &title.text);
            rest
        }
        _ => statements,
    }
}

pub(super) fn read(lines: Vec<Line>, options: &ReadOptions, builder: &mut Builder) -> Result<String> {
    let mut statements = statement::gather(lines, builder)?;

    if options.columns.is_none() && lists::fits(&statements) {
        statement::drop_tight_comments(&mut statements, None, builder)?;
        return lists::read(without_title(&statements, builder), options, builder);
    }
    if options.columns.is_none() && links::fits(&statements) {
        statement::drop_tight_comments(&mut statements, None, builder)?;
        return links::read(without_title(&statements, builder), builder);
    }
    let separator = cells::separator(&statements);
    statement::drop_tight_comments(&mut statements, Some(separator), builder)?;
    let end_in_semicolons =
        statements.len() > 1 && statements.iter().all(|statement| statement.text.ends_with(';'));
    let terminators: &[char] =
        if separator == b' ' || separator != b';' && end_in_semicolons { &[';'] } else { &[] };
    let mut cutter = Cutter::new(separator);
    let row = |statement: Statement| Row {
        line: statement.line,
        cells: cutter.cut(statement.text.trim_end_matches(terminators)),
        is_quoted: statement.text.contains('"'),
        is_edge: statement.has_attributes,
    };
    table::read(statements.into_iter().map(row).collect(), separator, options, builder)
}
