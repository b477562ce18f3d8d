//! Graphs in JSON or in Python's syntax: a list of edges, nodes with their links, or each vertex's neighbours.

mod arrays;
mod objects;

use backtrail_io::text::Scan;
use backtrail_io::text::lists::{RawValue, document};

use super::names::{inside_brackets, is_number, normalised};
use super::{Builder, Result, content, excerpt, no_graph};

/// Whether the first line opens a nested value. One like `[a, b]` is just a row in brackets.
pub(super) fn fits(text: &str) -> bool {
    let Some((_, first)) = content(text).next() else { return false };
    let is_name = |name: &str| name.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let text =
        first.split_once('=').filter(|(name, _)| is_name(name)).map_or(first, |(_, value)| value).trim();
    match text.strip_prefix(['[', '{', '(']).map(str::trim_start) {
        Some(rest) if text.starts_with('{') => rest.is_empty() || rest == "}" || rest.contains(':'),
        Some(rest) if rest.starts_with('"') => inside_brackets(text).is_none(),
        Some(rest) => rest.is_empty() || rest.starts_with([']', '[', '(', '{', '\'']),
        None => false,
    }
}

/// Tells the line of any value.
struct Document<'a> {
    scan: Scan<'a>,
    /// The address of each line ending.
    endings: Vec<usize>,
}

impl Document<'_> {
    fn line(&self, value: RawValue<'_>) -> u64 {
        self.scan.line + self.endings.partition_point(|&at| at < value.text.as_ptr().addr()) as u64
    }

    fn expected<T>(&self, what: &str, value: RawValue<'_>) -> Result<T> {
        refuse!(self.line(value), "expected {what}, but found {}; correct it", excerpt(&cell(value)))
    }

    /// The name of a vertex. networkx writes a tuple as an array.
    fn name(&self, value: RawValue<'_>) -> Result<String> {
        let name = cell(value);
        let is_word =
            name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') || is_number(&name);
        match value.text.first() {
            Some(b'[' | b'(') => {
                Ok(format!("[{}]", Vec::from_iter(value.members().into_iter().map(cell)).join(",")))
            }
            Some(first) if !name.is_empty() && (is_word || b"\"'".contains(first)) => Ok(name),
            _ => self.expected("the name of a vertex", value),
        }
    }
}

/// The value as the cell of a table, which is empty for `null`.
fn cell(value: RawValue<'_>) -> String {
    if value.is_nothing() { String::new() } else { normalised(value.string().trim()).into_owned() }
}

fn is_object(value: RawValue<'_>) -> bool {
    value.text.starts_with(b"{")
}

/// The first of these keys that the object has.
fn member<'a>(members: &[RawValue<'a>], keys: &[&str]) -> Option<RawValue<'a>> {
    keys.iter().find_map(|key| members.iter().find(|member| member.name().eq_ignore_ascii_case(key))).copied()
}

/// The names in a table's cell such as `['a', 'b']`.
pub(super) fn names_in(line: u64, list: &str) -> Result<Vec<String>> {
    let text = format!("{list}\n");
    match document(Scan { rest: text.as_bytes(), line })?[..] {
        [list] if list.members().iter().all(|name| name.key.is_none() && !name.is_bracket()) => {
            Ok(list.members().into_iter().map(cell).collect())
        }
        _ => refuse!(line, "{} is not a list of names; write it as `['a', 'b']`", excerpt(list)),
    }
}

pub(super) fn read(builder: &mut Builder<'_>) -> Result<String> {
    let mut scan = Scan::new(builder.text.as_bytes());
    let (first, _) = content(builder.text).next().ok_or_else(no_graph)?;
    for _ in 1..first {
        scan.next();
    }
    if builder.options.header.is_some()
        && scan.rest.iter().filter(|byte| b"[{(".contains(byte)).take(2).any(|&byte| byte == b'{')
    {
        refuse!(first, "JSON objects have keys, and no header; drop the setting for one");
    }
    let mut lines = scan;
    let endings = std::iter::from_fn(|| lines.next().map(|_| lines.rest.as_ptr().addr() - 1)).collect();
    let json = Document { scan, endings };
    let layout = match document(scan)?[..] {
        [only] if is_object(only) => objects::read(&json, only, builder)?,
        [only] => match only.members() {
            items if items.first().is_none_or(|first| first.is_bracket()) => {
                arrays::read(&json, &items, builder)?
            }
            _ => arrays::read(&json, &[only], builder)?,
        },
        ref records => arrays::read(&json, records, builder)?,
    };
    Ok(format!("JSON with {layout}"))
}
