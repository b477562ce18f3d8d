//! A list of neighbours in one piece of text: `b, c`, `b c.`, `['b', 'c']` or `none`.

use backtrail_io::text::table::{Row, SEPARATORS, mask_quoted, split};

use crate::graph::read::names::{self, inside_brackets, is_number};
use crate::graph::read::{HashSet, Result, json};

pub(crate) struct Members<'a> {
    /// The vertices that have a list.
    heads: &'a HashSet<&'a str>,
    /// All that stands between separators.
    pieces: HashSet<&'a str>,
    separator: u8,
    end_in_stops: bool,
}

impl<'a> Members<'a> {
    /// The separator is the one that most `lists` use, or else the `usual` one.
    pub(crate) fn new(
        heads: &'a HashSet<&'a str>,
        lists: impl Iterator<Item = &'a str> + Clone,
        usual: u8,
    ) -> Self {
        let lists =
            lists.filter(|list| !list.is_empty() && !heads.contains(list) && !names::is_missing(list));
        let divides = |list: &str, mark| mask_quoted(list).replace(",\t", ",").contains(mark);
        let uses =
            |&mark: &char| lists.clone().filter(|list| list.contains(mark) && divides(list, mark)).count();
        let has_two_heads = |list: &str| list.split(' ').filter(|word| heads.contains(word)).count() > 1;
        let separator = match SEPARATORS.into_iter().rev().max_by_key(uses) {
            Some(best) if uses(&best) > 0 => best as u8,
            _ if lists.clone().any(has_two_heads) && !heads.iter().any(|head| head.contains(' ')) => b' ',
            _ => usual,
        };
        let pieces =
            lists.clone().flat_map(|list| list.split(char::from(separator))).map(str::trim).collect();
        let end_in_stops = lists.clone().all(|list| list.ends_with('.'));
        Self { heads, pieces, separator, end_in_stops }
    }

    /// The reader of a table's column, if its cells are lists. Its heading may say that it `has_neighbours`.
    pub(super) fn in_column(
        heads: &'a HashSet<&'a str>,
        body: &'a [Row<'a>],
        column: usize,
        has_neighbours: bool,
    ) -> Option<Self> {
        let cells = body.iter().map(move |row| row.cell(column));
        let is_list = |cell: &str| {
            cell.contains(SEPARATORS)
                && !heads.contains(cell)
                && cell.split(SEPARATORS).all(|part| heads.contains(part.trim()))
                || has_neighbours && inside_brackets(cell).is_some()
        };
        (has_neighbours && heads.len() == body.len() || cells.clone().any(is_list))
            .then(|| Self::new(heads, cells, b','))
    }

    fn is_vertex(&self, word: &str) -> bool {
        self.heads.contains(word)
            || self.pieces.contains(word)
            || is_number(word) && !word.contains([',', '.'])
    }

    /// The list without its full stop, unless that belongs to the last name, as in `Acme Inc.`.
    fn without_stop<'b>(&self, list: &'b str) -> &'b str {
        let last = list.rsplit(char::from(self.separator)).next().unwrap_or(list).trim();
        match last.strip_suffix('.').filter(|_| !self.heads.contains(last)) {
            Some(stem) if self.end_in_stops || stem.is_empty() || self.is_vertex(stem) => {
                list[..list.len() - 1].trim_end()
            }
            _ => list,
        }
    }

    pub(crate) fn of(&self, line: u64, list: &str) -> Result<Vec<String>> {
        if self.heads.contains(list) {
            return Ok(vec![list.to_owned()]);
        }
        let list = self.without_stop(list);
        if list.starts_with(['[', '(', '{']) && list[1..].trim_start().starts_with(['\'', '"']) {
            return json::names_in(line, list);
        }
        let list = inside_brackets(list).unwrap_or(list);
        let mut members = match list {
            _ if self.heads.contains(list) => vec![list.to_owned()],
            _ if names::is_missing(list) && list != "NA" && !self.pieces.contains(list) => Vec::new(),
            // Where some lists have commas and others only spaces, `b c` is two neighbours if both are vertices.
            _ if list.split_whitespace().all(|word| self.is_vertex(word)) => split(line, list, b' ')?,
            _ => split(line, list, self.separator)?,
        };
        members.retain(|member| !member.is_empty());
        Ok(members)
    }
}
