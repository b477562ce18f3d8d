//! From the text of cells to a grid: the step that every layout shares.
//!
//! A layout first reduces each cell to a one-byte *token*: its ASCII character, `NUMBER + n` for a number
//! from 10 up, or [`UNKNOWN`]. What the tokens mean is decided here, for a whole puzzle at a time.

use std::borrow::Cow;
use std::collections::HashSet;

use backtrail_message::{Message, Remedy, message};

use crate::read::{Puzzle, ReadOptions};
use crate::{Grid, Shape, Symbols};

pub type CellToken = u8;

const NUMBER: CellToken = 128;
const LARGEST: CellToken = NUMBER + 99;
/// Anything that is neither one ASCII character nor a small number.
pub const UNKNOWN: CellToken = 255;

#[inline]
pub fn is_blank(token: CellToken) -> bool {
    matches!(token, b'.' | b'0' | b'_' | b'-' | b'*' | b'x' | b'X' | b'?' | b'+')
}

#[inline]
pub const fn is_separator(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b',' | b';' | b':' | b'|' | b'"' | b'\'' | b'[' | b']' | b'(' | b')' | b'{' | b'}'
    )
}

/// Whether the token could stand for a digit above 9.
pub fn is_large(token: CellToken) -> bool {
    token.is_ascii_alphabetic() && !is_blank(token) || (NUMBER..=LARGEST).contains(&token)
}

/// The token for the whole text of one cell.
#[inline]
pub fn token(text: &[u8]) -> CellToken {
    match *text {
        [single @ b'!'..=b'~'] => single,
        _ => longer_token(text),
    }
}

fn longer_token(text: &[u8]) -> CellToken {
    const NOTHING: [&[u8]; 10] = [b"", b"-1", b"--", b"..", b"__", b"null", b"none", b"nan", b"na", b"<na>"];
    let text = match text.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        plain => plain,
    };
    let number = match *text {
        [single] => return single,
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some(f64::from(10 * (tens - b'0') + (ones - b'0'))),
        // Data frames and NumPy write whole numbers as `5.0`, `5.` or `5.000000000000000000e+00`.
        [b'0'..=b'9' | b'-', ..] if text.iter().any(|byte| b".+".contains(byte)) => {
            String::from_utf8_lossy(text).parse().ok()
        }
        _ => None,
    };
    match number.filter(|number| number.fract() == 0.0) {
        Some(-1.0) => b'.',
        Some(digit @ 0.0..10.0) => b'0' + digit as u8,
        Some(number @ 10.0..100.0) => NUMBER + number as u8,
        _ if NOTHING.iter().any(|word| word.eq_ignore_ascii_case(text)) => b'.',
        _ => UNKNOWN,
    }
}

/// The tokens of some rows. Above 9x9 each word may be a number, and otherwise each character is a cell.
pub fn of_words(words: &[impl AsRef<str>], size: usize) -> Vec<CellToken> {
    let words = words.iter().map(|word| to_ascii(word.as_ref().as_bytes()));
    if size > 9 && words.len().is_multiple_of(size) && words.clone().all(|word| word.len() <= 2) {
        words.map(|word| token(&word)).collect()
    } else {
        words.flat_map(Cow::into_owned).collect()
    }
}

/// The number that a token stands for, if it is one.
pub fn number(token: CellToken) -> Option<usize> {
    match token {
        b'0'..=b'9' => Some(usize::from(token - b'0')),
        NUMBER..=LARGEST => Some(usize::from(token - NUMBER)),
        _ => None,
    }
}

/// The line with one byte for each character: box drawing becomes `|` and `=`, dots `.`, and the rest [`UNKNOWN`].
#[inline]
pub fn to_ascii(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() { line.into() } else { simplified(line).into() }
}

fn simplified(line: &[u8]) -> Vec<u8> {
    let simplify = |character| match character {
        '\0'..='\x7f' => character as u8,
        '│' | '┃' | '║' | '╎' | '╏' | '┆' | '┇' | '┊' | '┋' | '¦' => b'|',
        '─'..='╿' => b'=',
        '·' | '•' | '∙' | '⋅' | '□' => b'.',
        '–' | '—' | '−' => b'-',
        '“' | '”' => b'"',
        '０'..='９' => b'0' + (character as u32 - '０' as u32) as u8,
        _ if character.is_whitespace() => b' ',
        _ => UNKNOWN,
    };
    String::from_utf8_lossy(line)
        .chars()
        .filter(|character| !matches!(character, '\u{200b}' | '\u{feff}'))
        .map(simplify)
        .collect()
}

/// A fault, with the index of the cell that it is in if it is in one.
pub type Misspelling = (Option<usize>, Message);

/// Whether these are the usual 81 characters. With no early exit, the test takes a few vector instructions.
#[inline]
pub fn is_classic(text: &[u8; 81]) -> bool {
    let is_foreign = |character: u8| (character.wrapping_sub(b'0') > 9) & (character != b'.');
    text.iter().fold(0, |any, &character| any | u8::from(is_foreign(character))) == 0
}

/// The puzzle for characters that are known to be [a usual one](Notation::is_usual_puzzle).
#[inline(always)]
pub fn usual_puzzle(mut cells: [u8; 81]) -> Puzzle {
    // A dot comes before the digits.
    cells.iter_mut().for_each(|cell| *cell = cell.saturating_sub(b'0'));
    Puzzle { grid: Grid::classic(cells), symbols: Symbols::DIGITS }
}

/// The cells of the smallest grid, 4x4.
pub const MIN_CELLS: usize = 16;
/// The length of a 9x9 grid as pencil marks: nine characters for each cell, each its digit or a blank.
pub const PENCIL_MARKS: usize = 729;

/// How one input spells its grids.
#[derive(Clone, Debug)]
pub struct Notation {
    pub size: usize,
    pub options: ReadOptions,
    /// What messages call a grid.
    pub subject: &'static str,
    /// Whether 81 digits and dots mean what they usually do.
    is_classic: bool,
}

impl Notation {
    pub fn new(size: usize, options: &ReadOptions) -> Self {
        let has_digits = options.symbols.is_none_or(|symbols| symbols == Symbols::DIGITS);
        let is_classic = has_digits && options.shape(size, None) == Shape::CLASSIC;
        Self { size, options: options.clone(), subject: "the puzzle", is_classic }
    }

    /// One for each size that the options allow, likeliest first. Grids of up to 9x9 may also be in letters.
    pub fn each(options: &ReadOptions) -> impl Iterator<Item = Self> {
        let small = options.sizes().filter(|&size| size <= 9 && options.symbols.is_none());
        let in_letters = small.map(|size| Self::new(size, &options.clone().symbols(Symbols::LETTERS)));
        options.sizes().map(|size| Self::new(size, options)).chain(in_letters)
    }

    pub fn cells(&self) -> usize {
        self.size * self.size
    }

    pub fn shape(&self) -> Shape {
        self.options.shape(self.size, None)
    }

    /// Whether these are the usual 81 characters, with their usual meaning.
    #[inline]
    pub fn is_usual(&self, text: &[u8]) -> bool {
        self.is_classic && text.try_into().is_ok_and(is_classic)
    }

    /// Whether text [`is_usual`](Self::is_usual), with no sign that its digits count from 0.
    #[inline(always)]
    pub fn is_usual_puzzle(&self, text: &[u8]) -> bool {
        let Ok(cells) = <&[u8; 81]>::try_from(text) else { return false };
        // Most puzzles show at once that they count from 1.
        let has_nine = cells.iter().fold(false, |any, &cell| any | (cell == b'9'));
        self.is_usual(text) && (has_nine || memchr::memchr(b'0', text).is_none() || !text.contains(&b'.'))
    }

    /// The puzzle for text that [is a usual one](Self::is_usual_puzzle); `None` for anything else, valid or not.
    #[inline(always)]
    pub fn usual(&self, text: &[u8]) -> Option<Puzzle> {
        text.try_into().ok().filter(|_| self.is_usual_puzzle(text)).map(usual_puzzle)
    }

    /// Whether nine tenths of these tokens could be cells.
    #[inline]
    pub fn is_cell_like(&self, tokens: &[CellToken]) -> bool {
        let is_cell = |&&token: &&CellToken| match &self.options.symbols {
            _ if is_blank(token) => true,
            Some(symbols) if symbols.digit(token, self.size).is_some() => true,
            Some(_) if self.size <= 9 => false,
            _ if self.size <= 9 => (b'1'..=b'0' + self.size as u8).contains(&token),
            _ => token.is_ascii_digit() || is_large(token),
        };
        self.is_usual(tokens) || 10 * tokens.iter().filter(is_cell).count() >= 9 * tokens.len()
    }

    /// Whether these tokens, about one for each cell, draw regions or cages. Neighbours in a grid differ, but in such
    /// a map they are mostly alike.
    pub fn is_map(&self, tokens: &[CellToken]) -> bool {
        let alike = |distance: usize| {
            let pairs = tokens.iter().zip(&tokens[distance..]);
            pairs.filter(|&(&one, &other)| one == other && !is_blank(one)).count()
        };
        if tokens.len().abs_diff(self.cells()) >= self.size {
            return false;
        }
        let (across, down) = (alike(1), alike(self.size));
        2 * (across + down) >= self.cells()
            && 2 * across.min(down) >= self.size
            && tokens.iter().collect::<HashSet<_>>().len() >= self.size
    }

    /// The puzzle that a token for each cell, or [`PENCIL_MARKS`], spell. Its picture may show a `box_width`.
    pub fn decode(&self, tokens: &[CellToken], box_width: Option<usize>) -> Result<Puzzle, Misspelling> {
        let (size, shape) = (self.size, self.options.shape(self.size, box_width));
        if let Some(puzzle) = self.usual(tokens) {
            return Ok(puzzle);
        } else if tokens.len() == PENCIL_MARKS {
            return decode_marks(tokens, shape).map_err(|message| (None, message));
        }
        let symbols = self.options.symbols.map_or_else(|| guess_symbols(tokens, size), Ok);
        let symbols = symbols.map_err(|message| (None, message))?;
        let mut grid = Grid::empty(shape);
        for (index, (cell, &token)) in grid.cells.iter_mut().zip(tokens).enumerate() {
            let large = number(token).filter(|&large| symbols == Symbols::NUMBERS && large <= size);
            let digit = symbols.digit(token, size).or(large.map(|large| large as u8));
            *cell = digit.or(is_blank(token).then_some(0)).ok_or_else(|| {
                let found = match token {
                    b' '..=b'~' => format!("`{}`", char::from(token)),
                    NUMBER..=LARGEST => format!("`{}`", token - NUMBER),
                    _ => "something else".to_owned(),
                };
                let (row, column, known) = (index / size + 1, index % size + 1, symbols.describe(size));
                let cause =
                    format!("r{row}c{column} holds {found}, not one of {known} or a blank (`.` or `0`)");
                let [symbols, size] = ["symbols", "size"].map(Remedy::setting);
                (Some(index), message![cause, "; correct it, or see ", symbols, " and ", size])
            })?;
        }
        Ok(Puzzle { grid, symbols })
    }

    /// How far `subject` is from having `wanted` cells or rows, in words.
    pub fn miscount(&self, subject: &str, found: usize, noun: &str, wanted: usize) -> Message {
        let remedy = if found < wanted { "add what is missing" } else { "remove what is extra" };
        let (plural, size) = (if found == 1 { "" } else { "s" }, self.size);
        format!("{subject} has {found} {noun}{plural}, but a {size}x{size} grid needs {wanted}; {remedy}")
            .into()
    }
}

fn guess_symbols(tokens: &[CellToken], size: usize) -> Result<Symbols, Message> {
    let has = |test: &dyn Fn(CellToken) -> bool| tokens.iter().any(|&token| test(token));
    let zeros = tokens.iter().filter(|&&token| token == b'0').count();
    let has_other_blanks = has(&|token| token != b'0' && is_blank(token));
    if size <= 9 || !has(&|token| token.is_ascii_alphabetic() && !is_blank(token)) {
        if zeros > 0 && has_other_blanks && !has(&|token| number(token) == Some(size)) {
            let cause = "`0` and another blank are both used";
            return Err(message![cause, "; number the digits from 1, or see ", Remedy::setting("symbols")]);
        }
        return Ok(if size <= 9 { Symbols::DIGITS } else { Symbols::NUMBERS });
    }
    if !has(&|token| matches!(token, b'1'..=b'9')) {
        Ok(Symbols::LETTERS)
    } else if zeros > size || has(&|token| Symbols::DIGITS.digit(token, size) == Some(size as u8)) {
        Ok(Symbols::DIGITS)
    } else if zeros > 0 && (has_other_blanks || zeros == size) {
        Ok(Symbols::HEX)
    } else {
        let [digits, hex] = [Symbols::DIGITS, Symbols::HEX].map(|symbols| symbols.describe(size));
        let [one, other] = ["digits", "hex"].map(|name| Remedy::word("symbols", name));
        Err(message![format!("the symbols could be {digits} or {hex}; say which with "), one, " or ", other])
    }
}

fn decode_marks(text: &[u8], shape: Shape) -> Result<Puzzle, Message> {
    let mut marks = vec![0_u32; 81];
    for (index, &character) in text.iter().enumerate() {
        let (cell, digit) = (index / 9, index % 9);
        if usize::from(character) == usize::from(b'1') + digit {
            marks[cell] |= 1 << digit;
        } else if !is_blank(character) {
            return Err(
                format!("pencil mark {} must be `{}` or `.`; correct it", index + 1, digit + 1).into()
            );
        }
    }
    let given = |marks: &u32| if marks.is_power_of_two() { marks.ilog2() as u8 + 1 } else { 0 };
    let grid =
        Grid { cells: marks.iter().map(given).collect(), shape, marks: Some(marks.into()), variant: None };
    Ok(Puzzle { grid, symbols: Symbols::DIGITS })
}
