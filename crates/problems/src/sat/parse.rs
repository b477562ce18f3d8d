//! The syntax of formulas, parsed with explicit stacks so that no input can overflow the real one.

use std::collections::HashMap;
use std::str::FromStr;

use backtrail_io::text::escape::excerpt;
use backtrail_io::text::{Input, InputError, Scan, check_decoded};

use super::formula::{Operator, Subformula};
use super::{Formula, MAX_VARIABLES};

/// The deepest that brackets may nest.
const MAX_NESTING: usize = 10_000;

/// A fault in the text of a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {message}")]
pub struct SyntaxError {
    column: usize,
    message: String,
}

impl SyntaxError {
    /// Where the fault is, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lexeme<'a> {
    Name(&'a str),
    Constant(bool),
    Not,
    Binary(Operator),
    Open(char),
    Close(char),
}

const SYMBOLS: [(Lexeme<'static>, &[&str]); 8] = [
    (Lexeme::Binary(Operator::Iff), &["<->", "<=>", "==", "=", "↔", "⇔", "≡"]),
    (Lexeme::Binary(Operator::Implies), &["->", "=>", "→", "⇒"]),
    (Lexeme::Binary(Operator::Xor), &["!=", "^", "⊕", "⊻"]),
    (Lexeme::Binary(Operator::And), &["&&", "&", "/\\", "∧", "*", "·"]),
    (Lexeme::Binary(Operator::Or), &["||", "|", "\\/", "∨", "+"]),
    (Lexeme::Not, &["!", "~", "¬", "-"]),
    (Lexeme::Constant(true), &["⊤"]),
    (Lexeme::Constant(false), &["⊥"]),
];

/// The token that `text` starts with, and its length in bytes.
fn token(text: &str) -> Option<(Lexeme<'_>, usize)> {
    // `=>` must not be read as `=`, nor `->` as `-`: the longest spelling wins.
    let spellings = SYMBOLS
        .iter()
        .flat_map(|(token, spellings)| spellings.iter().map(move |spelling| (*token, *spelling)));
    if let Some((token, spelling)) = spellings
        .filter(|(_, spelling)| text.starts_with(spelling))
        .max_by_key(|(_, spelling)| spelling.len())
    {
        return Some((token, spelling.len()));
    }
    let word = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
    let token = match (text.chars().next()?, word.to_lowercase().as_str()) {
        (bracket @ ('(' | '[' | '{'), _) => return Some((Lexeme::Open(bracket), 1)),
        (')', _) => return Some((Lexeme::Close('('), 1)),
        (']', _) => return Some((Lexeme::Close('['), 1)),
        ('}', _) => return Some((Lexeme::Close('{'), 1)),
        (_, "") => return None,
        (_, "true" | "1") => Lexeme::Constant(true),
        (_, "false" | "0") => Lexeme::Constant(false),
        (_, "not") => Lexeme::Not,
        (_, "and") => Lexeme::Binary(Operator::And),
        (_, "or") => Lexeme::Binary(Operator::Or),
        (_, "xor") => Lexeme::Binary(Operator::Xor),
        (_, "implies") => Lexeme::Binary(Operator::Implies),
        (_, "iff" | "equiv") => Lexeme::Binary(Operator::Iff),
        (first, _) if first.is_ascii_digit() => return None,
        _ => Lexeme::Name(word),
    };
    Some((token, word.len()))
}

#[derive(Default)]
struct FormulaParser<'a> {
    names: Vec<String>,
    numbers: HashMap<&'a str, usize>,
    nodes: Vec<Subformula>,
    operands: Vec<usize>,
    /// Operators and open brackets that still wait for their right side, with their offsets.
    pending: Vec<(Lexeme<'a>, usize)>,
    nesting: usize,
    has_operand: bool,
}

impl<'a> FormulaParser<'a> {
    fn push(&mut self, node: Subformula) {
        self.operands.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// Applies the pending operators that bind tighter than `next`, back to the latest open bracket.
    fn reduce(&mut self, next: Option<Operator>) {
        let binds = |(token, _): &mut (Lexeme<'_>, usize)| match *token {
            // Only implication groups to the right.
            Lexeme::Binary(own) => {
                next.is_none_or(|next| own > next || own == next && own != Operator::Implies)
            }
            other => other == Lexeme::Not,
        };
        while let Some((token, _)) = self.pending.pop_if(binds) {
            let mut operand =
                || self.operands.pop().expect("an operator is only applied once it has its operands");
            let right = operand();
            let node = if let Lexeme::Binary(operator) = token {
                Subformula::Binary(operator, operand(), right)
            } else {
                Subformula::Not(right)
            };
            self.push(node);
        }
    }

    fn accept(&mut self, token: Lexeme<'a>, offset: usize) -> Result<(), String> {
        if self.nodes.len() + self.pending.len() >= MAX_VARIABLES {
            return Err(format!("the formula is too long: the limit is {MAX_VARIABLES} symbols"));
        }
        match (token, self.has_operand) {
            (Lexeme::Name(name), false) => {
                let variable = *self.numbers.entry(name).or_insert(self.names.len());
                if variable == self.names.len() {
                    self.names.push(name.to_owned());
                }
                self.push(Subformula::Variable(variable));
            }
            (Lexeme::Constant(value), false) => self.push(Subformula::Constant(value)),
            (Lexeme::Open(_), false) if self.nesting == MAX_NESTING => {
                return Err(format!("brackets nest too deeply: the limit is {MAX_NESTING}"));
            }
            (Lexeme::Open(_) | Lexeme::Not, false) => {
                self.nesting += usize::from(token != Lexeme::Not);
                self.pending.push((token, offset));
            }
            (Lexeme::Binary(operator), true) => {
                self.reduce(Some(operator));
                self.pending.push((token, offset));
            }
            (Lexeme::Close(kind), true) => {
                self.reduce(None);
                self.pending
                    .pop()
                    .filter(|&(open, _)| open == Lexeme::Open(kind))
                    .ok_or(format!("this bracket closes no `{kind}`; remove it or add one"))?;
                self.nesting -= 1;
            }
            (_, true) => return Err("expected an operator such as `and` or `or` here".to_owned()),
            (_, false) => return Err("expected a variable, `not` or an opening bracket here".to_owned()),
        }
        self.has_operand = matches!(token, Lexeme::Name(_) | Lexeme::Constant(_) | Lexeme::Close(_));
        Ok(())
    }
}

impl FromStr for Formula {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let fault = |offset: usize, message: String| SyntaxError {
            column: text[..offset].chars().count() + 1,
            message,
        };
        let (mut parser, mut rest) = (FormulaParser::default(), text.trim_start());
        while !rest.is_empty() {
            let offset = text.len() - rest.len();
            let (token, length) = token(rest).ok_or_else(|| {
                fault(offset, format!("{} is neither a name nor an operator; correct it", excerpt(rest)))
            })?;
            parser.accept(token, offset).map_err(|message| fault(offset, message))?;
            rest = rest[length..].trim_start();
        }
        if !parser.has_operand {
            return Err(fault(text.trim_end().len(), "the formula ends too soon; add a variable".to_owned()));
        }
        parser.reduce(None);
        match parser.pending.pop() {
            Some((_, offset)) => {
                Err(fault(offset, "this bracket is never closed; add the closing one".to_owned()))
            }
            None => Ok(Self { names: parser.names, nodes: parser.nodes }),
        }
    }
}

impl Formula {
    /// Reads a formula that may run over several lines. Lines that start with `#` are comments.
    ///
    /// # Errors
    ///
    /// If the input cannot be read, or at the line and column of a syntax error.
    pub fn read(mut input: Input) -> Result<Self, InputError> {
        let mut text = String::new();
        for (number, line) in Scan::new(&input.read_all()?).texts() {
            if !line.trim_start().starts_with('#') {
                check_decoded(number, &line).map_err(|fault| fault.in_file(input.name()))?;
                text += &line;
            }
            text.push('\n');
        }
        text.parse().map_err(|error: SyntaxError| {
            let before: String = text.chars().take(error.column - 1).collect();
            let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
            let line = before.matches('\n').count() as u64 + 1;
            InputError::new(input.name(), line, SyntaxError { column, ..error }.to_string())
        })
    }
}
