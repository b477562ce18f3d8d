//! JSON, JSON Lines, and nested lists as in Python, NumPy and C.

mod json;
mod outline;

use std::collections::VecDeque;

use self::outline::{Node, Outline, Step};
use super::{Entry, Failure, Layout, Stretch, is_comment};
use crate::problems::sudoku::read::brackets::{self, Member};
use crate::problems::sudoku::read::cells::{self, MIN_CELLS, Notation};
use crate::problems::sudoku::read::{InputFormat, Keep, Puzzle, ReadOptions, Record, columns};
use crate::text::escape::excerpt;
use crate::text::{After, Scan};

/// The collections that are open, outermost first.
pub type Nesting = Vec<Collection>;

pub struct Collection {
    closer: u8,
    holds: Holds,
    /// Its values that were no puzzles. They were damaged records after all, if it proves to hold records.
    passed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holds {
    /// Each value in it, at the records' depth, is a record.
    Records,
    /// The head had no records under its key. It holds records once it has shown a puzzle.
    Other,
    Solutions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    JsonLines,
    Json,
    /// Python, NumPy or C.
    Code,
}

/// A field of the records: the way to it, and its name.
type Field = (Vec<Step>, String);

pub struct Lists {
    notation: Notation,
    keep: Keep,
    syntax: Syntax,
    depth: usize,
    keys: Vec<String>,
    /// A record that is a bare grid has an empty way to its puzzle.
    puzzle: Field,
    solution: Option<Field>,
    has_trailing_solution: bool,
}

impl Lists {
    /// The layout, if the head has brackets with grids in them.
    pub fn sniff(
        head: Scan<'_>,
        options: &ReadOptions,
        keep: Keep,
        is_last_look: bool,
    ) -> Option<Result<Self, String>> {
        // Most inputs have no bracket, and need not be tried as JSON line by line.
        memchr::memchr3(b'[', b'{', b'(', head.rest)?;
        let lines: Vec<&[u8]> =
            head.map(|(_, line)| line.trim_ascii()).filter(|line| is_content(line)).collect();
        let is_json = |text: &[u8]| json::split(text, &mut Vec::new()).is_ok();
        let whole_lines: Vec<Member<'_>> =
            lines.iter().filter(|line| is_json(line)).map(|&line| (None, line)).collect();
        let starts_with_bracket = brackets::opens(brackets::skip_filler(head.rest));
        let all = [b"[", head.rest].concat();
        for by_line in [true, false] {
            let top = if by_line { whole_lines.clone() } else { brackets::members(&all).collect() };
            let top: Vec<Node<'_>> = top
                .into_iter()
                .filter(|(_, value)| brackets::opens(value))
                .map(|member| Node::new(member, options, 0))
                .collect();
            let Some(outline) = Outline::of(&top, options) else { continue };
            // Until a record has ended, it may have more fields.
            if !is_last_look
                && brackets::opens(outline.records[0].text)
                && brackets::value(outline.records[0].text).is_none()
            {
                return None;
            }
            let in_json = outline
                .records
                .iter()
                .filter(|record| is_json(record.text) || record.text.starts_with(b"\""))
                .count();
            let syntax = match by_line {
                true if outline.depth == 0 && 2 * whole_lines.len() > lines.len() => Syntax::JsonLines,
                true => continue,
                false if starts_with_bracket && 2 * in_json > outline.records.len() => Syntax::Json,
                false => Syntax::Code,
            };
            // Without more structure, as in `[53..7....] easy`, brackets only set the fields of a line apart.
            let structure: &[u8] = if starts_with_bracket { b"[{(\"'\n" } else { b"[{(" };
            let has_structure = |node: &Node<'_>| node.text[1..].iter().any(|byte| structure.contains(byte));
            return (options.format == Some(InputFormat::Lists) || top.iter().any(has_structure))
                .then(|| Self::new(&outline, syntax, options, keep))?;
        }
        None
    }

    fn new(
        outline: &Outline<'_>,
        syntax: Syntax,
        options: &ReadOptions,
        keep: Keep,
    ) -> Option<Result<Self, String>> {
        let (paths, fields) = outline.fields();
        let bare: Vec<_> = outline.records.iter().map(|record| brackets::unquote(record.text)).collect();
        let notation = if fields.is_empty() {
            columns::notation(bare.iter().map(|text| &text[..]), options)
        } else {
            columns::notation(fields.iter().flat_map(|field| &field.samples).map(Vec::as_slice), options)
        };
        let mut lists = Self {
            notation: notation.or(Notation::each(options).next())?,
            keep,
            syntax,
            depth: outline.depth,
            keys: outline.keys.clone(),
            puzzle: Field::default(),
            solution: None,
            has_trailing_solution: false,
        };
        if fields.is_empty() {
            return Some(Ok(lists));
        }
        Some(columns::choose(&fields, &lists.notation, keep.is_judged).map(|choice| {
            let field = |index: usize| (paths[index].clone(), fields[index].name.clone());
            (lists.puzzle, lists.solution) = (field(choice.puzzle), choice.solution.map(field));
            lists.has_trailing_solution = choice
                .solution
                .is_some_and(|index| index > choice.puzzle && columns::names_a_solution(&fields[index].name));
            lists
        }))
    }

    /// Adds the record in `value`, a slice of the text at `scan`. `members` is scratch space.
    #[inline(always)]
    fn read<'a>(
        &self,
        scan: Scan<'a>,
        value: &'a [u8],
        members: &mut Vec<Member<'a>>,
        out: &mut VecDeque<Record>,
    ) {
        let line_of = |part| if self.syntax == Syntax::JsonLines { scan.line } else { scan.line_of(part) };
        let field = self.field(value, &self.puzzle.0, members);
        if let Ok(Some(text @ [b'"', cells @ .., b'"'])) = field
            && let Some(puzzle) = self.notation.usual(cells)
        {
            out.push_back(Record::new(line_of(text), Ok(puzzle)));
        } else {
            let (part, puzzle) = self.puzzle(value, field);
            out.push_back(Record::new(line_of(part), puzzle));
        }
        if self.keep.is_judged
            && self.notation.options.solution_column.is_none()
            && self.grids_in(value) > 1 + usize::from(self.solution.is_some())
            && let Some(record) = out.back_mut()
        {
            record.puzzle = Err(columns::RIVAL.to_owned());
        }
        if let Some(record) = out.back_mut().filter(|_| self.keep.source && self.syntax != Syntax::Code) {
            record.keep_source(value);
        }
        if self.keep.solution
            && let Some((path, _)) = &self.solution
            && let Ok(Some(solution)) = self.field(value, path, members)
            && !is_nothing(solution)
            && let Some(record) = out.back_mut()
        {
            record.beside.get_or_insert_default().solution = Some(brackets::unquote(solution).into_owned());
        }
    }

    /// How many of a record's own fields hold a grid.
    fn grids_in(&self, record: &[u8]) -> usize {
        brackets::members(record)
            .filter(|(key, value)| key.is_some() && self.notation.resembles_a_grid(&brackets::unquote(value)))
            .count()
    }

    /// The puzzle in the `field` of the record in `value`, and the part of the record that a message should point at.
    fn puzzle<'a>(
        &self,
        value: &'a [u8],
        field: Result<Option<&'a [u8]>, String>,
    ) -> (&'a [u8], Result<Puzzle, String>) {
        let name = &self.puzzle.1;
        match field {
            Ok(None) => {
                (value, Err(format!("the record has no {}; add it, or remove the record", excerpt(name))))
            }
            Ok(Some(empty)) if is_nothing(empty) => {
                (empty, Err("the puzzle is empty; fill it in, or remove the record".to_owned()))
            }
            Ok(Some(list)) if brackets::opens(list) => {
                // A list of rows shows its own size.
                let in_own_size = |fault| match outline::list_size(list, &self.notation.options) {
                    Some(notation) if brackets::is_list_of_rows(list) => notation.list(list),
                    _ => Err(fault),
                };
                match self.notation.list(list).or_else(in_own_size) {
                    Ok(puzzle) => (list, Ok(puzzle)),
                    Err((part, message)) => (part, Err(message)),
                }
            }
            Ok(Some(text)) => (text, self.notation.parse(&brackets::unquote(text))),
            Err(message) => (value, Err(message)),
        }
    }

    /// The value at the end of `path`, if the record has one there.
    #[inline]
    fn field<'a>(
        &self,
        mut value: &'a [u8],
        path: &[Step],
        members: &mut Vec<Member<'a>>,
    ) -> Result<Option<&'a [u8]>, String> {
        if path.is_empty() && self.syntax != Syntax::Code && brackets::opens(value) {
            json::split(value, members)?;
        }
        for step in path {
            if self.syntax == Syntax::Code {
                *members = brackets::members(value).collect();
            } else {
                json::split(value, members)?;
            }
            let mut matches = members.iter().enumerate().filter(|&(index, &(key, _))| match step {
                Step::Key(wanted) => {
                    key.is_some_and(|key| key.len() >= wanted.len() && *brackets::unquote(key) == **wanted)
                }
                Step::Index(wanted) => index == *wanted,
            });
            value = match (matches.next(), matches.next()) {
                (Some((_, member)), None) => member.1,
                (None, _) => return Ok(None),
                _ => return Err("the record has the same key twice; remove one".to_owned()),
            };
        }
        Ok(Some(value))
    }

    /// What a value with this key holds, inside collections that hold `around`.
    fn holds(&self, key: Option<&[u8]>, around: Holds) -> Holds {
        let key = key.map(brackets::name);
        around.max(match key {
            Some(key) if self.keys.contains(&key) => Holds::Records,
            Some(key) if columns::names_a_solution(&key) => Holds::Solutions,
            Some(_) => Holds::Other,
            None => Holds::Records,
        })
    }

    /// Whether a value that is no collection is a record, rather than data about the records or a program's code.
    fn is_record(&self, (key, value): Member<'_>, nesting: &Nesting) -> bool {
        let around = innermost(nesting);
        let is_in_place = nesting.len() == self.depth && around == Holds::Records;
        let has_quoted_key = matches!(key, Some([b'"' | b'\'', ..]));
        let is_word = value[0].is_ascii_alphanumeric() && !is_nothing(value);
        let may_be_code = nesting.last().is_none_or(|open| {
            self.syntax == Syntax::Code && !has_quoted_key && (open.closer == b'}' || is_word)
        });
        match self.holds(key, around) {
            Holds::Solutions => false,
            // A call such as `array(` and its settings stand beside what it wraps.
            _ if matches!(value, [_, .., b'('])
                || key.is_some() && nesting.last().is_some_and(|open| open.closer == b']') =>
            {
                false
            }
            _ if is_in_place && (self.syntax == Syntax::Json && brackets::opens(value) || !may_be_code) => {
                true
            }
            _ if is_in_place && brackets::opens(value) => {
                let is_cell = |&&byte: &&u8| byte.is_ascii_digit() || cells::is_blank(byte);
                value.iter().filter(is_cell).count() > self.notation.cells() / 2
            }
            _ => {
                value.len() > MIN_CELLS && Node::new((key, value), &self.notation.options, 0).holds_puzzles()
            }
        }
    }

    /// Opens and closes the collections, and reads the records in them, until the text ends inside something.
    fn walk(&self, Stretch { scan, after, nesting, records }: &mut Stretch<'_>) -> Option<()> {
        let mut members = Vec::new();
        loop {
            let next = brackets::skip_filler(scan.rest);
            scan.advance(scan.rest.len() - next.len());
            if brackets::closes(next) {
                nesting.pop_if(|open| open.closer == next[0]);
                scan.advance(1);
                continue;
            }
            let is_in_a_list = nesting.last().is_some_and(|open| open.closer == b']');
            let is_last_item = *after == After::End && is_in_a_list && next.starts_with(b"\"");
            let (key, text) = brackets::split_key(next).or(is_last_item.then_some((None, next)))?;
            let mut length = next.len() - text.len();
            if brackets::opens(text) && nesting.len() < self.depth {
                let closer = match text[0] {
                    b'(' => b')',
                    b'[' => b']',
                    _ => b'}',
                };
                let around = innermost(nesting);
                nesting.push(Collection { closer, holds: self.holds(key, around), passed: 0 });
                length += 1;
            } else if !brackets::closes(text) {
                let value = brackets::value(text)?;
                // A string that the input ends in is no record, but a sign that the file was cut.
                if *after == After::End
                    && !nesting.is_empty()
                    && text[value.len()..] == *b"\n"
                    && !matches!(value, [_, .., b'"' | b']' | b'}'])
                {
                    return None;
                }
                let (is_record, is_deep_enough) =
                    (self.is_record((key, value), nesting), nesting.len() == self.depth);
                match nesting
                    .last_mut()
                    .filter(|open| open.holds == Holds::Other && open.closer == b']' && is_deep_enough)
                {
                    Some(list) if is_record => {
                        let fault = || {
                            Record::new(
                                scan.line,
                                Err("a record before this one in its list is no puzzle; correct it"
                                    .to_owned()),
                            )
                        };
                        records.extend(std::iter::repeat_with(fault).take(list.passed));
                        list.holds = Holds::Records;
                    }
                    Some(list) => list.passed += 1,
                    None => {}
                }
                if is_record {
                    self.read(*scan, value, &mut members, records);
                }
                length += value.len();
            }
            scan.advance(length);
        }
    }
}

impl Layout for Lists {
    fn parse(&self, stretch: &mut Stretch<'_>) -> Result<(), Failure> {
        if self.syntax == Syntax::JsonLines {
            let mut members = Vec::new();
            for (line, text) in stretch.scan.by_ref().filter(|(_, text)| is_content(text)) {
                self.read(Scan { rest: text, line }, text.trim_ascii(), &mut members, &mut stretch.records);
            }
            return Ok(());
        }
        self.walk(stretch);
        let Stretch { scan, after, nesting, .. } = stretch;
        if *after == After::End && (!nesting.is_empty() || scan.rest.iter().any(|byte| b"[{(".contains(byte)))
        {
            let line = scan.line - u64::from(scan.rest.is_empty());
            return Err((line, "the input ends inside a bracket; check that the file is whole".to_owned()));
        }
        Ok(())
    }

    fn entry(&self) -> Entry {
        if self.syntax == Syntax::JsonLines { Entry::AnyLine } else { Entry::Top }
    }

    fn has_line_limit(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        let kind = match self.syntax {
            Syntax::JsonLines => "JSON Lines",
            Syntax::Json => "JSON",
            Syntax::Code => "nested lists",
        };
        let judged = self.solution.as_ref().filter(|_| self.keep.is_judged).map(|(_, name)| &name[..]);
        match &self.puzzle {
            (path, _) if path.is_empty() => format!("{0}x{0}, {kind}", self.notation.size),
            (_, name) => {
                format!("{0}x{0}, {kind} with {1}", self.notation.size, columns::describe(name, judged))
            }
        }
    }

    fn has_trailing_solution(&self) -> Option<bool> {
        Some(self.has_trailing_solution)
    }
}

/// What the innermost collection holds. Outside all of them, a value is in a record's place.
fn innermost(nesting: &Nesting) -> Holds {
    nesting.last().map_or(Holds::Records, |open| open.holds)
}

fn is_nothing(value: &[u8]) -> bool {
    matches!(value, b"null" | b"None" | b"NaN" | b"nan" | b"\"\"" | b"''")
}

fn is_content(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && !is_comment(line)
}
