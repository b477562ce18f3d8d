//! Where the records are in nested lists, and which of their fields hold grids.
//!
//! In `{"name": "x", "games": [{"id": 1, "puzzle": "..."}, ...]}` the object and the list are *collections*. The
//! records are two deep, under the key `games`, and the puzzle is each record's field `puzzle`.

use crate::problems::sudoku::read::ReadOptions;
use crate::problems::sudoku::read::brackets::{self, Member};
use crate::problems::sudoku::read::cells::{self, Notation};
use crate::problems::sudoku::read::columns::{self, Column};

/// Grids are looked for this deep, and in this many members of a bracket.
const MAX_DEPTH: usize = 8;
const MAX_MEMBERS: usize = 128;

/// One step from a record towards a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Key(Vec<u8>),
    Index(usize),
}

/// A value in the head of an input.
pub(super) struct Node<'a> {
    key: Option<String>,
    pub text: &'a [u8],
    /// If it is a grid, whether that has blanks.
    grid: Option<bool>,
    members: Vec<Node<'a>>,
}

/// The puzzle that a list spells, in whichever size it has.
pub(super) fn list_size(list: &[u8], options: &ReadOptions) -> Option<Notation> {
    let length = brackets::members(list).count();
    Notation::each(options).find(|notation| {
        (length == notation.size || length == notation.cells()) && notation.list(list).is_ok()
    })
}

impl<'a> Node<'a> {
    pub(super) fn new((key, text): Member<'a>, options: &ReadOptions, depth: usize) -> Self {
        let key = key.map(brackets::name);
        let inner = brackets::members(text).take(if depth < MAX_DEPTH { MAX_MEMBERS } else { 0 });
        let members: Vec<Self> = inner.map(|member| Self::new(member, options, depth + 1)).collect();
        let grid = if !brackets::opens(text) {
            let text = brackets::unquote(text);
            let notation = columns::notation([&text[..]].into_iter(), options);
            notation.map(|notation| notation.is_open(&cells::to_ascii(&text)))
        } else if members.iter().any(|member| member.key.is_some())
            || members.iter().all(|member| member.grid.is_some() && !brackets::opens(member.text))
        {
            None
        } else {
            let puzzle = list_size(text, options).and_then(|notation| notation.list(text).ok());
            puzzle.map(|puzzle| puzzle.grid.cells.contains(&0))
        };
        Self { key, text, grid, members: if grid.is_some() { Vec::new() } else { members } }
    }

    fn holds_grids(&self) -> bool {
        self.grid.is_some() || self.members.iter().any(Self::holds_grids)
    }

    /// Whether it holds a grid with blanks that is not named as a solution.
    pub(super) fn holds_puzzles(&self) -> bool {
        !self.is_solution() && (self.grid == Some(true) || self.members.iter().any(Self::holds_puzzles))
    }

    fn is_solution(&self) -> bool {
        self.key.as_deref().is_some_and(columns::names_a_solution)
    }

    /// Whether it is a group of records rather than one. It `has_peers` if other values stand beside it.
    fn is_collection(&self, has_peers: bool) -> bool {
        let holders: Vec<&Self> = self.members.iter().filter(|member| member.holds_grids()).collect();
        let Some(first) = holders.first() else { return false };
        let are_alike = holders.iter().all(|holder| holder.holds_puzzles() == first.holds_puzzles());
        let is_field_name = |key: &String| {
            (columns::names_a_puzzle(key) || columns::names_a_solution(key))
                && !key.ends_with(char::is_numeric)
        };
        match &first.key {
            // A row of a table, such as `[1, puzzle, solution]`, is one record.
            None if first.grid.is_none() => true,
            None if has_peers => are_alike && holders.len() > 1,
            None => are_alike || holders.len() > 2,
            Some(_) => {
                let are_records = holders.iter().all(|holder| holder.is_object());
                let is_by_name = !has_peers && holders.len() > 1 && (are_alike || are_records);
                is_by_name && !holders.iter().flat_map(|holder| &holder.key).any(is_field_name)
                    || holders.iter().any(|holder| holder.is_collection(has_peers && holder.is_object()))
            }
        }
    }

    fn is_object(&self) -> bool {
        self.members.iter().any(|member| member.key.is_some())
    }

    /// Adds the record's fields to those of the records before it.
    fn add_fields(&self, path: &mut Vec<Step>, fields: &mut Vec<(Vec<Step>, Vec<Vec<u8>>)>) {
        for (index, member) in self.members.iter().enumerate() {
            path.push(
                member.key.as_ref().map_or(Step::Index(index), |key| Step::Key(key.clone().into_bytes())),
            );
            if member.is_object() {
                member.add_fields(path, fields);
            } else if let Some((_, samples)) = fields.iter_mut().find(|(own, _)| own == path) {
                samples.push(brackets::unquote(member.text).into_owned());
            } else {
                fields.push((path.clone(), vec![brackets::unquote(member.text).into_owned()]));
            }
            path.pop();
        }
    }
}

/// The records in the head of an input.
pub(super) struct Outline<'a> {
    /// The number of brackets around a record.
    pub depth: usize,
    /// The keys of the brackets that lead to them.
    pub keys: Vec<String>,
    pub records: Vec<&'a Node<'a>>,
    /// The names in a key `columns` above them, which is how pandas labels rows that are lists.
    labels: Vec<String>,
}

impl<'a> Outline<'a> {
    /// `None` if there is no grid among the `top` values.
    pub(super) fn of(top: &'a [Node<'a>], options: &ReadOptions) -> Option<Self> {
        let mut outline =
            Self { depth: 0, keys: Vec::new(), records: top.iter().collect(), labels: Vec::new() };
        let mut has_peers = top.iter().filter(|node| node.holds_grids()).count() > 1;
        loop {
            let is_wanted = |node: &Node<'_>| node.key.is_some() && node.key == options.column;
            let level = &mut outline.records;
            if level.iter().any(|node| is_wanted(node)) {
                level.retain(|node| is_wanted(node));
            } else if level.iter().any(|node| node.holds_puzzles()) {
                level.retain(|node| !node.is_solution());
            }
            level.retain(|node| node.holds_grids());
            let is_collection = |node: &Node<'_>| {
                node.is_collection(has_peers)
                    && !node.members.iter().any(|member| is_wanted(member) && member.grid.is_some())
            };
            if !is_collection(level.first()?) {
                return Some(outline);
            }
            let members: Vec<&Node<'_>> = level.iter().flat_map(|node| &node.members).collect();
            if let Some(labels) = members.iter().find(|member| member.key.as_deref() == Some("columns")) {
                outline.labels = labels.members.iter().map(|label| brackets::name(label.text)).collect();
            }
            has_peers = !level[0].is_object()
                || members.iter().all(|member| member.is_object() && !member.is_collection(false));
            outline.keys.extend(level.iter().flat_map(|node| node.key.clone()));
            (outline.depth, outline.records) = (outline.depth + 1, members);
        }
    }

    /// The path of each field of a record, and its name and samples. A record that is a bare grid has none.
    pub(super) fn fields(&self) -> (Vec<Vec<Step>>, Vec<Column>) {
        let mut fields = Vec::new();
        self.records.iter().for_each(|record| record.add_fields(&mut Vec::new(), &mut fields));
        let name = |step: &Step| match step {
            Step::Key(key) => String::from_utf8_lossy(key).into_owned(),
            Step::Index(index) => self.labels.get(*index).cloned().unwrap_or(format!("column{}", index + 1)),
        };
        let column = |(path, samples): (Vec<Step>, _)| {
            let name = path.iter().map(name).collect::<Vec<_>>().join(".");
            (path, Column { name, samples })
        };
        fields.into_iter().map(column).unzip()
    }
}
