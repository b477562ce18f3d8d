//! Going through one long document, in bounded memory: collections are opened and closed, and records read whole.

use backtrail_io::text::lists::{self, Parser, RawValue};
use backtrail_io::text::{After, Fault, fault};
use backtrail_message::Message;

use super::outline::ValueNode;
use super::{NestedLists, RecordScratch, Syntax};
use crate::read::layout::Stretch;
use crate::read::spelling::cells::{self, MIN_CELLS};
use crate::read::{PuzzleRecord, columns, rules};

/// The collections that are open, outermost first.
pub type Nesting = Vec<Collection>;

pub struct Collection {
    closer: u8,
    /// The key that its values go by: its own, or that of the collection around it.
    name: String,
    holds: Holds,
    /// Its values that were no puzzles. They were damaged records after all, if it proves to hold records.
    passed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    /// Each value in it, at the records' depth, is a record.
    Records,
    /// The head had no records under its key. It holds records once it has shown a puzzle.
    Other,
    Solutions,
}

impl NestedLists {
    /// Reads as far as the text has whole values.
    pub(super) fn walk(
        &self,
        Stretch { scan, after, nesting, records }: &mut Stretch<'_>,
    ) -> Result<(), Fault> {
        let (mut scratch, is_end) = (RecordScratch::default(), *after == After::End);
        loop {
            let mut parser = Parser::new(scan.rest);
            if let Some(mark) = parser.take(b",]})") {
                nesting.pop_if(|open| open.closer == mark);
                scan.advance(scan.rest.len() - parser.rest.len());
                continue;
            }
            let (key, is_outside) = (parser.key(), nesting.len() < self.depth);
            while is_outside && parser.open_call() {}
            if let Some(closer) = is_outside.then(|| parser.open()).flatten() {
                let value = RawValue { key, text: b"" };
                nesting.push(Collection {
                    closer,
                    name: name(value, nesting),
                    holds: self.holds(value, nesting),
                    passed: 0,
                });
                scan.advance(scan.rest.len() - parser.rest.len());
                continue;
            }
            let value = RawValue { key, text: parser.value(&mut scratch.members) };
            // More text could lengthen a word, or make a key of it.
            let rest = if key.is_some() { parser.rest } else { parser.rest.trim_ascii_start() };
            let may_go_on = !is_end && !value.is_bracket() && rest.is_empty();
            if parser.is_cut || may_go_on {
                let is_cut_short = is_end && (!nesting.is_empty() || value.is_bracket());
                let last_line = scan.line_of(&scan.rest[scan.rest.len()..]) - 1;
                return if is_cut_short { Err(fault(last_line, lists::cut_short("input"))) } else { Ok(()) };
            }
            let (is_record, is_deep_enough) = (self.is_record(value, nesting), nesting.len() == self.depth);
            let is_undecided = |open: &&mut Collection| open.holds == Holds::Other && open.closer == b']';
            match nesting.last_mut().filter(is_undecided).filter(|_| is_deep_enough) {
                Some(list) if is_record => {
                    let cause = "a record before this one in its list is no puzzle; correct it";
                    records.extend((0..list.passed).map(|_| PuzzleRecord::new(scan.line, Err(cause.into()))));
                    list.holds = Holds::Records;
                }
                Some(list) => list.passed += 1,
                None => {}
            }
            self.check_for_rules(value, is_record, nesting)
                .map_err(|cause| fault(scan.line_of(value.text), cause))?;
            match parser.flaw.filter(|_| self.syntax == Syntax::Json) {
                _ if !is_record => {}
                Some(flaw) => {
                    records.push_back(PuzzleRecord::new(scan.line_of(flaw.place), Err(flaw.message().into())))
                }
                None => records.push_back(self.record(*scan, value.text, &mut scratch)),
            }
            scan.advance(scan.rest.len() - parser.rest.len());
        }
    }

    /// What a value holds, going by its key and by the collections around it.
    fn holds(&self, value: RawValue<'_>, nesting: &Nesting) -> Holds {
        let around = nesting.last().map_or(Holds::Records, |open| open.holds);
        around.max(match value.key.map(|_| value.name()) {
            Some(key) if self.keys.contains(&key) => Holds::Records,
            Some(key) if columns::names_a_solution(&key) => Holds::Solutions,
            Some(_) => Holds::Other,
            None => Holds::Records,
        })
    }

    /// Whether a value that is no collection is a record, rather than data about the records or a program's code.
    fn is_record(&self, value: RawValue<'_>, nesting: &Nesting) -> bool {
        let (notation, innermost) = (&self.columns.notation, nesting.last());
        let is_in_place =
            nesting.len() == self.depth && innermost.is_none_or(|open| open.holds == Holds::Records);
        let is_word = value.text[0].is_ascii_alphanumeric() && !value.is_nothing();
        let may_be_code = innermost.is_none_or(|open| {
            let has_quoted_key = matches!(value.key, Some([b'"' | b'\'', ..]));
            self.syntax == Syntax::Code && !has_quoted_key && (open.closer == b'}' || is_word)
        });
        let is_about_the_rest = value.key.is_some()
            && (innermost.is_some_and(|open| open.closer != b'}')
                || !self.is_bare && !value.is_bracket() && !value.is_nothing()
                || columns::meaning(&value.name()).bears_on_rules());
        let is_cell = |&&byte: &&u8| byte.is_ascii_digit() || cells::is_blank(byte);
        match self.holds(value, nesting) {
            Holds::Solutions => false,
            _ if !is_in_place || is_about_the_rest => self.holds_puzzles(value),
            _ if self.syntax == Syntax::Json && value.is_bracket() || !may_be_code => true,
            _ if value.is_bracket() => value.text.iter().filter(is_cell).count() > notation.cells() / 2,
            _ => self.holds_puzzles(value),
        }
    }

    fn holds_puzzles(&self, value: RawValue<'_>) -> bool {
        value.text.len() > MIN_CELLS
            && ValueNode::new(value, &self.columns.notation.options, 0).holds_puzzles()
    }

    /// Refuses rules that stand outside the records, or name a list of them.
    fn check_for_rules(
        &self,
        value: RawValue<'_>,
        is_record: bool,
        nesting: &Nesting,
    ) -> Result<(), Message> {
        let (name, text) = match nesting.last() {
            // Records that are more than a grid may bring their own cages or regions.
            Some(open)
                if is_record
                    && !open.name.is_empty()
                    && (self.is_bare || columns::meaning(&open.name).is_for_any_puzzle()) =>
            {
                (open.name.clone(), b"true"[..].into())
            }
            _ if is_record || self.holds(value, nesting) == Holds::Solutions => return Ok(()),
            _ => (name(value, nesting), lists::unquote(value.text)),
        };
        let is_code = self.syntax == Syntax::Code && name.is_empty();
        if is_code {
            Ok(())
        } else {
            rules::check_outside(&name, columns::meaning(&name), &text, &self.columns.notation)
        }
    }
}

/// The key of a value, or if that is missing or only a number, the name of the collection that it is in.
fn name(value: RawValue<'_>, nesting: &Nesting) -> String {
    match (value.name(), nesting.last()) {
        (key, Some(open)) if !key.contains(char::is_alphabetic) => open.name.clone(),
        (key, _) => key,
    }
}
