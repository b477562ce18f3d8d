//! JSON, JSON Lines, and nested lists as in Python, NumPy and C.

mod ignored;
mod outline;
mod walk;

use std::borrow::Cow;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::lists::{self, Parser, RawValue};
use backtrail_io::text::{After, Fault, Scan, garbled};
use backtrail_message::Message;

use self::ignored::IgnoredKeys;
use self::outline::Outline;
pub use self::walk::Nesting;
use super::{InputLayout, ParserStart, Stretch, is_comment};
use crate::read::columns::{self, ColumnChoice, Sample};
use crate::read::spelling::cells::Notation;
use crate::read::spelling::list::{self, is_list_of_rows, is_object};
use crate::read::{InputFormat, Keep, Puzzle, PuzzleRecord, ReadOptions};

/// The puzzle and the solution are looked for among this many fields.
const MAX_SAMPLED_FIELDS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    JsonLines,
    Json,
    /// Lists among other things, as in a program.
    Code,
}

/// A record's name for a value, such as `data.puzzle`, and its text.
type NamedText<'a> = (Cow<'a, str>, &'a [u8]);

pub struct NestedLists {
    syntax: Syntax,
    depth: usize,
    keys: Vec<String>,
    labels: Vec<String>,
    /// A record that is a bare grid has one field, with no name.
    columns: ColumnChoice,
    is_bare: bool,
}

/// Space that reading a record needs, kept from one to the next.
#[derive(Default)]
struct RecordScratch<'a> {
    members: Vec<RawValue<'a>>,
    fields: Vec<NamedText<'a>>,
}

impl NestedLists {
    /// The layout, if the head has brackets with grids in them.
    pub fn sniff(
        head: Scan<'_>,
        options: &ReadOptions,
        keep: Keep,
        is_last_look: bool,
    ) -> Option<Result<InputLayout, Message>> {
        // Most inputs have no bracket.
        memchr::memchr3(b'[', b'{', b'(', head.rest)?;
        let lines: Vec<&[u8]> =
            head.map(|(_, line)| line.trim_ascii_end()).filter(|line| is_content(line)).collect();
        let whole: Vec<RawValue<'_>> =
            lines.iter().filter(|line| is_whole(line)).map(|line| RawValue::new(line)).collect();
        let by_line = Outline::of(&whole, options)
            .filter(|outline| outline.depth == 0 && 2 * whole.len() > lines.len());
        let (mut parser, mut top) = (Parser::new(head.rest), Vec::new());
        let starts_with_bracket = parser.next_byte().is_some() && lists::opens(parser.rest);
        while parser.next_byte().is_some() {
            top.push(RawValue { key: parser.key(), text: parser.value(&mut Vec::new()) });
        }
        let (outline, syntax) = match by_line {
            Some(outline) => (outline, Syntax::JsonLines),
            None => {
                (Outline::of(&top, options)?, if starts_with_bracket { Syntax::Json } else { Syntax::Code })
            }
        };
        // Without more structure, as in `[53..7....] easy`, brackets only set the fields of a line apart.
        let structure: &[u8] = if starts_with_bracket { b"[{(\"'\n" } else { b"[{(" };
        let has_structure = |value: &RawValue<'_>| {
            value.is_bracket() && value.text[1..].iter().any(|byte| structure.contains(byte))
        };
        // Until a record has ended, it may have more fields.
        let is_unfinished =
            !is_last_look && outline.records[0].is_bracket() && !is_whole(outline.records[0].text);
        if is_unfinished || options.format != Some(InputFormat::Lists) && !top.iter().any(has_structure) {
            return None;
        }

        let mut samples: Vec<Sample> = Vec::new();
        for &record in &outline.records {
            let mut fields = vec![("".into(), record.text)];
            if !outline.are_bare {
                fields.clear();
                flatten(&record.members(), "", &outline.labels, &mut fields);
            }
            for (name, text) in fields {
                let text = lists::unquote(text).into_owned();
                let has_room = samples.len() < MAX_SAMPLED_FIELDS;
                match samples.iter_mut().find(|sample| sample.name == name) {
                    Some(sample) => sample.texts.push(text),
                    None if has_room => samples.push(Sample { name: name.into_owned(), texts: vec![text] }),
                    None => {}
                }
            }
        }
        let notation = columns::notation(&samples, options);
        let mut notation = notation.or(Notation::each(options).next())?;
        // Here a column is the key that leads to the records.
        notation.options.column.take_if(|_| outline.are_bare);
        let Outline { depth, keys, labels, are_bare: is_bare, .. } = outline;
        Some(
            ColumnChoice::choose(&samples, notation, keep)
                .map(|columns| Self { syntax, depth, keys, labels, columns, is_bare }.layout()),
        )
    }

    fn layout(self) -> InputLayout {
        let ColumnChoice { names, puzzle, solution, .. } = &self.columns;
        let has_trailing_solution =
            solution.is_some_and(|index| index > *puzzle && columns::names_a_solution(&names[index]));
        let (name, entry) = match self.syntax {
            Syntax::JsonLines => ("JSON Lines", ParserStart::AnyLine),
            Syntax::Json => ("JSON", ParserStart::Top),
            Syntax::Code => ("nested lists", ParserStart::Top),
        };
        let ignored = IgnoredKeys::new(&self.columns.notation.options, names);
        let layout = InputLayout::new(self.columns.describe(name), entry, move |text| {
            ignored.look_in(text.scan.rest);
            if self.syntax == Syntax::JsonLines { self.parse_lines(text) } else { self.walk(text) }?;
            if text.after == After::End { ignored.check() } else { Ok(()) }
        });
        InputLayout { has_line_limit: false, is_lists: true, has_trailing_solution, ..layout }
    }

    /// The record in `text`, a slice of the text at `scan`, whose members are in the `scratch` space.
    #[inline(always)]
    fn record<'a>(&self, scan: Scan<'a>, text: &'a [u8], scratch: &mut RecordScratch<'a>) -> PuzzleRecord {
        let (RecordScratch { members, fields }, ColumnChoice { keep, names, .. }) = (scratch, &self.columns);
        fields.clear();
        if self.is_bare {
            fields.push(("".into(), text));
        } else {
            flatten(members, "", &self.labels, fields);
        }
        let (part, puzzle) = self.puzzle(text, fields);
        let mut record = PuzzleRecord::new(
            if self.syntax == Syntax::JsonLines { scan.line } else { scan.line_of(part) },
            puzzle,
        );
        if keep.source && self.syntax != Syntax::Code {
            record.keep_source(text);
            if std::str::from_utf8(text).is_err() {
                record.puzzle = Err(garbled());
            }
        }
        let wanted = self.columns.solution.filter(|_| keep.solution);
        if let Some((_, text)) =
            wanted.and_then(|index| fields.iter().find(|(name, _)| *name == names[index]))
        {
            match self.solutions(RawValue::new(text))[..] {
                [] => {}
                [only] => {
                    record.beside.get_or_insert_default().solution =
                        Some(lists::unquote(only.text).into_owned())
                }
                _ if keep.is_judged => {
                    record.puzzle = Err("it lists several solutions; keep the one to judge".into())
                }
                _ => {}
            }
        }
        record
    }

    /// The grids in the field of a solution, which may be a list of them.
    fn solutions<'a>(&self, field: RawValue<'a>) -> Vec<RawValue<'a>> {
        let members = field.members();
        let is_grid =
            |member: &RawValue<'_>| self.columns.notation.resembles_a_grid(&lists::unquote(member.text));
        if field.is_nothing() || field.is_bracket() && members.iter().all(is_grid) {
            members
        } else {
            vec![field]
        }
    }

    /// The puzzle of a record with its rules, and the part of the record that a message should point at.
    #[inline(always)]
    fn puzzle<'a>(&self, record: &'a [u8], fields: &[NamedText<'a>]) -> (&'a [u8], Result<Puzzle, Message>) {
        let ColumnChoice { notation, names, meanings, puzzle: own, solution, .. } = &self.columns;
        let mut found =
            fields.iter().filter(|(name, _)| *name == names[*own]).map(|(_, text)| RawValue::new(text));
        let (text, puzzle) = match (found.next(), found.next()) {
            (None, _) => (
                record,
                Err(format!("the record has no {}; add it, or remove the record", excerpt(&names[*own]))
                    .into()),
            ),
            (_, Some(_)) => (record, Err("the record has the same key twice; remove one".into())),
            (Some(empty), _) if empty.is_nothing() => {
                (empty.text, Err("the puzzle is empty; fill it in, or remove the record".into()))
            }
            (Some(value), _) if value.is_bracket() => match notation.list(value) {
                Ok(puzzle) => (value.text, Ok(puzzle)),
                // A list of rows shows its own size.
                Err((part, fault)) => match list::in_any_size(value, &notation.options) {
                    Some(puzzle) if is_list_of_rows(value.text) => (value.text, Ok(puzzle)),
                    _ => (part, Err(fault)),
                },
            },
            (Some(value), _) => (value.text, self.columns.parse(&lists::unquote(value.text))),
        };
        let others =
            fields.iter().filter_map(|(name, text)| match names.iter().position(|own| own == name) {
                Some(index) if index == *own || Some(index) == *solution => None,
                Some(index) => Some((&**name, meanings[index], lists::unquote(text))),
                None => Some((&**name, columns::meaning(name), lists::unquote(text))),
            });
        (text, puzzle.and_then(|mut puzzle| self.columns.account(&mut puzzle, text, others).map(|()| puzzle)))
    }

    fn parse_lines(&self, Stretch { scan, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        let mut scratch = RecordScratch::default();
        for (line, text) in scan.filter(|(_, text)| is_content(text)) {
            let mut parser = Parser::new(text);
            let text = parser.value(&mut scratch.members);
            let has_more = parser.next_byte().is_some();
            records.push_back(match parser.flaw {
                Some(flaw) => PuzzleRecord::new(line, Err(flaw.message().into())),
                None if parser.is_cut => PuzzleRecord::new(line, Err(lists::cut_short("line").into())),
                None if has_more => {
                    PuzzleRecord::new(line, Err("the line is not one record in brackets; correct it".into()))
                }
                None => self.record(Scan { rest: text, line }, text, &mut scratch),
            });
        }
        Ok(())
    }
}

/// Adds the fields of a record that has these members. Those of an inner object have its name as a `prefix`.
#[inline]
fn flatten<'a>(members: &[RawValue<'a>], prefix: &str, labels: &[String], fields: &mut Vec<NamedText<'a>>) {
    for (index, member) in members.iter().enumerate() {
        let name: Cow<'a, str> = match member.key.map(lists::unquote) {
            Some(Cow::Borrowed(key)) if prefix.is_empty() => String::from_utf8_lossy(key),
            Some(_) => format!("{prefix}{}", member.name()).into(),
            None => {
                labels.get(index).cloned().unwrap_or_else(|| format!("{prefix}column{}", index + 1)).into()
            }
        };
        if is_object(*member) && !columns::meaning(&name).is_rule() {
            flatten(&member.members(), &format!("{name}."), &[], fields);
        } else {
            fields.push((name, member.text));
        }
    }
}

/// Whether a line is one bracket and nothing else. One that is indented is part of something larger.
fn is_whole(line: &[u8]) -> bool {
    let mut parser = Parser::new(line);
    lists::opens(line) && parser.value(&mut Vec::new()) == line && !parser.is_cut
}

fn is_content(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && !is_comment(line)
}
