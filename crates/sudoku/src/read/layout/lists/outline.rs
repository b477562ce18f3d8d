//! Where the records are in nested lists.
//!
//! In `{"name": "x", "games": [{"id": 1, "puzzle": "..."}, ...]}` the object and the list are *collections*. The
//! records are two deep, under the key `games`, and the puzzle is each record's field `puzzle`.

use backtrail_io::text::lists::{self, RawValue};

use crate::read::ReadOptions;
use crate::read::columns::{self, Sample};
use crate::read::spelling::cells::{self, Notation};
use crate::read::spelling::list;

/// Grids are looked for this deep, and in this many members of a bracket.
const MAX_DEPTH: usize = 8;
const MAX_MEMBERS: usize = 128;

/// A value in the head of an input.
pub(super) struct ValueNode<'a> {
    pub value: RawValue<'a>,
    /// If it is a grid, whether that has blanks.
    grid: Option<bool>,
    members: Vec<ValueNode<'a>>,
}

impl<'a> ValueNode<'a> {
    pub(super) fn new(value: RawValue<'a>, options: &ReadOptions, depth: usize) -> Self {
        let inner = value.members().into_iter().take(if depth < MAX_DEPTH { MAX_MEMBERS } else { 0 });
        let members: Vec<Self> = inner.map(|member| Self::new(member, options, depth + 1)).collect();
        let grid = if !value.is_bracket() {
            let text = lists::unquote(value.text);
            let notation =
                columns::notation(&[Sample { name: String::new(), texts: vec![text.to_vec()] }], options);
            notation.map(|notation| notation.is_open(&cells::to_ascii(&text)))
        } else if members
            .iter()
            .any(|member| member.value.key.is_some() || member.is_object() && member.holds_grids())
            || members.iter().all(|member| member.grid.is_some() && !member.value.is_bracket())
        {
            None
        } else {
            let puzzle = list::in_any_size(value, options).filter(|puzzle| !puzzle.is_map());
            puzzle.map(|puzzle| puzzle.grid.cells.contains(&0))
        };
        Self { value, grid, members: if grid.is_some() { Vec::new() } else { members } }
    }

    fn holds_grids(&self) -> bool {
        self.grid.is_some() || self.members.iter().any(Self::holds_grids)
    }

    /// Whether it holds a grid with blanks that is not named as a solution.
    pub(super) fn holds_puzzles(&self) -> bool {
        !self.is_solution() && (self.grid == Some(true) || self.members.iter().any(Self::holds_puzzles))
    }

    fn is_solution(&self) -> bool {
        columns::names_a_solution(&self.value.name())
    }

    fn is_map(&self) -> bool {
        let text = lists::unquote(self.value.text);
        let is_map = |notation: Notation| {
            notation.is_map(&text) || notation.list(self.value).is_ok_and(|grid| grid.is_map())
        };
        self.grid.is_none() && Notation::each(&ReadOptions::new()).any(is_map)
    }

    fn is_object(&self) -> bool {
        self.members.iter().any(|member| member.value.key.is_some())
    }

    /// Whether it is a group of records rather than one. It `has_peers` if other values stand beside it.
    fn is_collection(&self, has_peers: bool) -> bool {
        let holders: Vec<&Self> = self.members.iter().filter(|member| member.holds_grids()).collect();
        let Some(first) = holders.first() else { return false };
        let are_alike = holders.iter().all(|holder| holder.holds_puzzles() == first.holds_puzzles());
        let is_a_field = |holder: &&Self| {
            let key = holder.value.name();
            (columns::names_a_puzzle(&key) || holder.is_solution()) && !key.ends_with(char::is_numeric)
        };
        match first.value.key {
            // A row of a table, such as `[1, puzzle, solution]`, is one record.
            None if first.grid.is_none() => true,
            None if has_peers => are_alike && holders.len() > 1,
            None => are_alike && !self.members.iter().any(Self::is_map) || holders.len() > 2,
            Some(_) => {
                let are_records = holders.iter().all(|holder| holder.is_object());
                let is_by_name = !has_peers && holders.len() > 1 && (are_alike || are_records);
                // A list of full grids beside a puzzle is its solutions.
                let mut lists =
                    holders.iter().filter(|holder| holder.holds_puzzles() == self.holds_puzzles());
                is_by_name && !holders.iter().any(is_a_field)
                    || lists.any(|holder| holder.is_collection(has_peers && holder.is_object()))
            }
        }
    }
}

/// The records in the head of an input.
#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The number of brackets around a record.
    pub depth: usize,
    /// The keys of the brackets that lead to them.
    pub keys: Vec<String>,
    pub records: Vec<RawValue<'a>>,
    /// Whether a record is a grid and nothing else.
    pub are_bare: bool,
    /// The names in a key `columns` above them, which is how pandas labels rows that are lists.
    pub labels: Vec<String>,
}

impl<'a> Outline<'a> {
    /// `None` if there is no grid among the `top` values.
    pub(super) fn of(top: &[RawValue<'a>], options: &ReadOptions) -> Option<Self> {
        let top = top.iter().filter(|value| value.is_bracket()).take(MAX_MEMBERS);
        let top: Vec<ValueNode<'a>> = top.map(|&value| ValueNode::new(value, options, 0)).collect();
        let (mut outline, mut level) = (Self::default(), Vec::from_iter(&top));
        let mut has_peers = top.iter().filter(|node| node.holds_grids()).count() > 1;
        let is_wanted = |node: &ValueNode<'_>| options.column == Some(node.value.name());
        loop {
            if level.iter().any(|node| is_wanted(node)) {
                level.retain(|node| is_wanted(node));
            } else if level.iter().any(|node| node.holds_puzzles()) {
                level.retain(|node| !node.is_solution());
            }
            level.retain(|node| node.holds_grids());
            let first = level.first()?;
            if !first.is_collection(has_peers)
                || first.members.iter().any(|own| is_wanted(own) && own.grid.is_some())
            {
                let (records, are_bare) =
                    (level.iter().map(|node| node.value).collect(), first.grid.is_some());
                return Some(Self { records, are_bare, ..outline });
            }
            let members: Vec<&ValueNode<'_>> = level.iter().flat_map(|node| &node.members).collect();
            if let Some(labels) = members.iter().find(|member| member.value.name() == "columns") {
                outline.labels = labels.members.iter().map(|label| label.value.string()).collect();
            }
            has_peers = !first.is_object()
                || members.iter().all(|member| member.is_object() && !member.is_collection(false));
            outline.keys.extend(level.iter().map(|node| node.value.name()));
            (outline.depth, level) = (outline.depth + 1, members);
        }
    }
}
