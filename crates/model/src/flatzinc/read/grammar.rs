//! FlatZinc's grammar, with the forms of version 1.
//!
//! The next token always decides, so nothing is parsed twice, and the text stays at the place of a fault. Each parser
//! also takes the blanks that follow it.

use backtrail_engine::Sense;
use winnow::ascii::{digit1, hex_digit1, oct_digit1};
use winnow::combinator::{alt, cut_err, fail, opt, preceded};
use winnow::error::ContextError;
use winnow::token::{literal, none_of, one_of, take_till, take_while};
use winnow::{ModalResult, Parser};

use super::syntax::{Annotations, Declaration, FznExpr, FznType, Statement};

const MOST_NESTING: usize = 64;

/// Its context says what belongs at the place of the fault.
pub(super) type Fault = ContextError<&'static str>;
type Parsed<T> = ModalResult<T, Fault>;

/// Skips spaces and comments.
pub(super) fn blanks(text: &mut &[u8]) -> Parsed<()> {
    *text = text.trim_ascii_start();
    while text.starts_with(b"%") {
        take_till(0.., b'\n').parse_next(text)?;
        *text = text.trim_ascii_start();
    }
    Ok(())
}

fn wanted<T>(text: &mut &[u8], what: &'static str) -> Parsed<T> {
    cut_err(fail.context(what)).parse_next(text)
}

/// Takes a symbol if it comes next.
fn takes(text: &mut &[u8], symbol: &str) -> Parsed<bool> {
    opt((literal(symbol), blanks)).parse_next(text).map(|taken| taken.is_some())
}

/// Takes the symbol that is `quoted` in backticks.
fn needs(text: &mut &[u8], quoted: &'static str) -> Parsed<()> {
    if takes(text, quoted.trim_matches('`'))? { Ok(()) } else { wanted(text, quoted) }
}

fn name<'a>(text: &mut &'a [u8]) -> Parsed<&'a str> {
    if !text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_') {
        return wanted(text, "a name");
    }
    let letters =
        take_while(1.., |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_').parse_next(text)?;
    blanks(text)?;
    Ok(str::from_utf8(letters).expect("they are ASCII"))
}

/// Takes a word if it comes next, and is not just the start of a longer one.
fn takes_word(text: &mut &[u8], word: &str) -> bool {
    let mut rest = *text;
    let is_next = rest.starts_with(word.as_bytes()) && name(&mut rest).is_ok_and(|own| own == word);
    if is_next {
        *text = rest;
    }
    is_next
}

fn needs_word(text: &mut &[u8], quoted: &'static str) -> Parsed<()> {
    if takes_word(text, quoted.trim_matches('`')) { Ok(()) } else { wanted(text, quoted) }
}

/// Expressions with commas between or after them, up to a `closing` bracket.
fn list<'a>(text: &mut &'a [u8], closing: &str, depth: usize) -> Parsed<Vec<FznExpr<'a>>> {
    let mut items = Vec::new();
    while !takes(text, closing)? {
        items.push(expression(text, depth)?);
        if !takes(text, ",")? && !text.starts_with(closing.as_bytes()) {
            return wanted(text, "a comma or the closing bracket");
        }
    }
    Ok(items)
}

fn number<'a>(text: &mut &'a [u8]) -> Parsed<FznExpr<'a>> {
    let start = *text;
    let sign = if takes(text, "-")? { -1 } else { takes(text, "+").map(|_| 1)? };
    let (radix, digits) = alt((
        preceded("0x", hex_digit1).map(|digits| (16, digits)),
        preceded("0o", oct_digit1).map(|digits| (8, digits)),
        digit1.map(|digits| (10, digits)),
    ))
    .context("a number")
    .parse_next(text)?;
    let fraction = opt((b'.', digit1)).parse_next(text)?;
    let exponent = opt((one_of(b"eE"), opt(one_of(b"+-")), digit1)).parse_next(text)?;
    let written = &start[..start.len() - text.len()];
    blanks(text)?;
    if fraction.is_some() || exponent.is_some() {
        return Ok(FznExpr::Float(String::from_utf8_lossy(written).parse().unwrap_or(f64::NAN)));
    }
    let Ok(size) = i128::from_str_radix(str::from_utf8(digits).expect("they are ASCII"), radix) else {
        *text = start;
        return wanted(text, "a smaller number");
    };
    Ok(FznExpr::Int(sign * size))
}

/// The rest of a string, after its first quote.
fn string<'a>(text: &mut &'a [u8]) -> Parsed<&'a [u8]> {
    let start = *text;
    loop {
        take_till(0.., b"\"\\\n").parse_next(text)?;
        if opt((b'\\', none_of(b'\n'))).parse_next(text)?.is_none() {
            let written = &start[..start.len() - text.len()];
            return needs(text, "`\"`").map(|()| written);
        }
    }
}

/// An expression that is no range, inside so many brackets.
fn atom<'a>(text: &mut &'a [u8], depth: usize) -> Parsed<FznExpr<'a>> {
    Ok(match text.first() {
        _ if depth > MOST_NESTING => return wanted(text, "something that is nested at most 64 deep"),
        Some(b'0'..=b'9' | b'-' | b'+') => number(text)?,
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => match name(text)? {
            "true" => FznExpr::Bool(true),
            "false" => FznExpr::Bool(false),
            name if takes(text, "(")? => FznExpr::Call(name, list(text, ")", depth + 1)?),
            name if takes(text, "[")? => {
                let index = expression(text, depth + 1)?;
                needs(text, "`]`").map(|()| FznExpr::Item(name, Box::new(index)))?
            }
            name => FznExpr::Name(name),
        },
        Some(b'"') => preceded(b'"', string).parse_next(text).map(FznExpr::Text)?,
        _ if takes(text, "[")? => FznExpr::Array(list(text, "]", depth + 1)?),
        _ if takes(text, "{")? => FznExpr::Set(list(text, "}", depth + 1)?),
        _ => return wanted(text, "a value"),
    })
}

fn expression<'a>(text: &mut &'a [u8], depth: usize) -> Parsed<FznExpr<'a>> {
    let first = atom(text, depth)?;
    Ok(if takes(text, "..")? { FznExpr::Range(Box::new([first, atom(text, depth)?])) } else { first })
}

fn value<'a>(text: &mut &'a [u8]) -> Parsed<FznExpr<'a>> {
    expression(text, 0)
}

fn annotations<'a>(text: &mut &'a [u8]) -> Parsed<Annotations<'a>> {
    let mut annotations = Vec::new();
    while takes(text, "::")? {
        annotations.push(value(text)?);
    }
    Ok(Annotations(annotations))
}

/// `type: name`.
fn typed_name<'a>(text: &mut &'a [u8]) -> Parsed<(FznType<'a>, &'a str)> {
    let mut indices = None;
    if takes_word(text, "array") {
        needs(text, "`[`")?;
        indices = Some(list(text, "]", 0)?);
        needs_word(text, "`of`")?;
    }
    let (is_var, is_set) = (takes_word(text, "var"), takes_word(text, "set"));
    if is_set {
        needs_word(text, "`of`")?;
    }
    let domain = value(text)?;
    needs(text, "`:`")?;
    Ok((FznType { indices, is_var, is_set, domain }, name(text)?))
}

/// Skips what follows `predicate`. Its parameters may have any of MiniZinc's types.
fn predicate(text: &mut &[u8]) -> Parsed<()> {
    name(text)?;
    needs(text, "`(`")?;
    while !takes(text, ")")? {
        (none_of(b';').context("`)`"), blanks).parse_next(text)?;
    }
    annotations(text).map(drop)
}

fn objective<'a>(text: &mut &'a [u8]) -> Parsed<Option<(Sense, FznExpr<'a>)>> {
    for (word, sense) in [("minimize", Sense::Minimise), ("maximize", Sense::Maximise)] {
        if takes_word(text, word) {
            return Ok(Some((sense, value(text)?)));
        }
    }
    if takes_word(text, "satisfy") { Ok(None) } else { wanted(text, "`satisfy`, `minimize` or `maximize`") }
}

pub(super) fn statement<'a>(text: &mut &'a [u8]) -> Parsed<Statement<'a>> {
    let statement = if takes_word(text, "constraint") {
        let name = name(text)?;
        needs(text, "`(`")?;
        Statement::Constraint { name, arguments: list(text, ")", 0)?, annotations: annotations(text)? }
    } else if takes_word(text, "predicate") {
        predicate(text).map(|()| Statement::Predicate)?
    } else if takes_word(text, "solve") {
        Statement::Solve { annotations: annotations(text)?, objective: objective(text)? }
    } else {
        let ((kind, name), annotations) = (typed_name(text)?, annotations(text)?);
        let value = if takes(text, "=")? { Some(value(text)?) } else { None };
        Statement::Declaration(Declaration { kind, name, annotations, value })
    };
    needs(text, "`;`").map(|()| statement)
}
