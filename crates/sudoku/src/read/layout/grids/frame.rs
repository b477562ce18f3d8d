//! How the rows of one input's grids are cut into cells, and which of its lines are rows at all.

use std::borrow::Cow;

use backtrail_message::{Message, Remedy, message};

use crate::read::spelling::cells::{self, CellToken, Notation};
use crate::read::spelling::words::Found;

/// A damaged row may have this many things in it that are not cells. A title has more.
const MAX_STRAYS: usize = 2;

/// One way to cut a row into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RowCut {
    /// Each character is a cell: `53. .7. ...`.
    Characters,
    /// Each word is a cell: `12 -1 7`.
    Words,
    /// The characters in these columns, as bits, are the cells, space or not: `| 5 3   |`.
    Columns(u128),
    /// Each field between these delimiters is a cell, empty or not: `5,3,,,7`.
    Fields(u8),
    /// Each word lists a cell's candidates: `367 1 2346`. One such as `u6` is a digit that a player has placed.
    Candidates,
}

/// Old files draw their boxes with `!`.
fn is_separator(byte: &u8) -> bool {
    cells::is_separator(*byte) || *byte == b'!'
}

fn words(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    row.split(is_separator).filter(|word| !word.is_empty())
}

fn between_bars(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    row.trim_ascii().split(|&byte| byte == b'|').filter(|part| !part.is_empty())
}

fn is_date(marks: &[CellToken]) -> bool {
    matches!(marks, [_, _, _, _, b'-', _, _, b'-', _, _])
        && marks.iter().filter(|mark| mark.is_ascii_digit()).count() == 8
}

/// The digits that a word of a candidate grid allows.
fn candidates(word: &[u8]) -> Option<&[u8]> {
    match word {
        [b'u', b'1'..=b'9'] => Some(b"123456789"),
        [b'1'..=b'9', ..] if word.is_sorted_by(|a, b| a < b && *b <= b'9') => Some(word),
        _ => None,
    }
}

impl RowCut {
    /// Those that need no measuring, in order of preference.
    pub(super) const ALL: [Self; 7] = [
        Self::Characters,
        Self::Words,
        Self::Fields(b','),
        Self::Fields(b';'),
        Self::Fields(b'\t'),
        Self::Fields(b'|'),
        Self::Candidates,
    ];

    /// Appends a token for each cell of `row`. An empty field is a space, and a list of candidates its first digit.
    #[inline]
    pub(super) fn read(self, row: &[u8], tokens: &mut Vec<CellToken>) {
        let field =
            |text: &[u8]| if matches!(text.trim_ascii(), b"" | b"\"\"") { b' ' } else { cells::token(text) };
        match self {
            Self::Characters => tokens.extend(row.iter().filter(|byte| !is_separator(byte))),
            Self::Words => tokens.extend(words(row).map(cells::token)),
            Self::Columns(_) if row.trim_ascii().is_empty() => {}
            // Anything between the columns counts as a cell too many.
            Self::Columns(columns) => {
                let padded = row
                    .iter()
                    .chain(std::iter::repeat(&b' '))
                    .take(row.len().max(columns.ilog2() as usize + 1));
                let is_cell =
                    |&(at, byte): &(u32, &u8)| columns.unbounded_shr(at) & 1 == 1 || !is_separator(byte);
                tokens.extend((0..).zip(padded).filter(is_cell).map(|(_, byte)| byte));
            }
            Self::Fields(delimiter) if !row.contains(&delimiter) => {}
            Self::Fields(b'|') => tokens.extend(between_bars(row).map(field)),
            Self::Fields(delimiter) => tokens.extend(row.split(|&byte| byte == delimiter).map(field)),
            Self::Candidates => tokens
                .extend(words(row).map(|word| candidates(word).map_or(cells::UNKNOWN, |digits| digits[0]))),
        }
    }

    pub(super) fn cells(self, row: &[u8]) -> Vec<CellToken> {
        let mut tokens = Vec::new();
        self.read(row, &mut tokens);
        tokens
    }

    /// Whether a blank is written as nothing, so that a row can be empty.
    pub(super) fn has_empty_cells(self) -> bool {
        matches!(self, Self::Columns(_) | Self::Fields(_))
    }
}

/// What a line among grids is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    Gap,
    Rule,
    Title,
    /// Too short to be a row, unless it interrupts a grid: a count or a grid's number.
    Short,
    Row,
    /// A row with nothing in it: a grid's own, or a margin.
    EmptyRow,
    /// Long enough to be a puzzle of its own.
    Long,
}

/// Everything that the rows of one input have in common.
#[derive(Clone, Debug)]
pub(super) struct RowFrame {
    pub notation: Notation,
    pub cut: RowCut,
    /// The number of cells that a row is cut into, margins and label included.
    pub width: usize,
    /// How many of them come before the grid.
    pub left: usize,
    /// Whether the last of those is the row's label.
    pub has_labels: bool,
    /// Whether the labels are words, so that a word alone is an empty row and no title.
    pub labels_are_words: bool,
    /// Whether the grid could also start a column further right, since its first one is empty.
    pub may_be_further_right: bool,
    /// The signs that the rows use as blanks. A line of any other, such as `-`, is a rule.
    pub blanks: Vec<u8>,
}

impl RowFrame {
    /// What a line is. `tokens` gets its cells.
    #[inline]
    pub(super) fn classify(&self, text: &[u8], tokens: &mut Vec<CellToken>) -> LineKind {
        let Self { notation, width, .. } = self;
        tokens.clear();
        self.cut.read(text, tokens);
        if tokens.len() == *width && tokens.iter().all(|&token| token.is_ascii_digit() || token == b'.') {
            return LineKind::Row;
        }
        let marks: Cow<'_, [CellToken]> = if self.cut == RowCut::Characters {
            tokens[..].into()
        } else {
            RowCut::Characters.cells(text).into()
        };
        let is_near = tokens.len().abs_diff(*width) <= 1;
        let is_own = |mark: &u8| *mark == b'.' || self.blanks.contains(mark);
        if marks.is_empty() {
            if self.cut.has_empty_cells() && is_near { LineKind::EmptyRow } else { LineKind::Gap }
        } else if marks.iter().all(|mark| b"-+=_*~.".contains(mark))
            && !(is_near && marks.iter().all(is_own))
            && !marks.iter().all(|&mark| mark == b'.')
        {
            LineKind::Rule
        } else if tokens.len() == *width && text.trim_ascii().iter().all(|&byte| byte == b'-') {
            LineKind::EmptyRow
        } else if tokens.len() != *width && matches!(notation.find(text), Found::Grid { .. }) {
            LineKind::Long
        } else if self.is_title(text, tokens, &marks) || is_date(&marks) && !self.blanks.contains(&b'-') {
            LineKind::Title
        } else if tokens.len() > 3 * width {
            LineKind::Long
        } else if marks.len() <= notation.size / 2 && !is_near && words(text).count() <= 2 {
            LineKind::Short
        } else {
            LineKind::Row
        }
    }

    /// Whether a line with these cells and these characters reads as words.
    fn is_title(&self, text: &[u8], tokens: &[CellToken], marks: &[CellToken]) -> bool {
        let Notation { size, options, .. } = &self.notation;
        let is_symbol = |letter: u8| match options.symbols {
            Some(symbols) => symbols.digit(letter, *size).is_some(),
            None => *size > 9 && usize::from(letter - b'A') < *size,
        };
        let words = if self.cut == RowCut::Characters { &RowCut::Words.cells(text) } else { tokens };
        let cells = &words[words.len().min(self.left)..];
        let used = cells.iter().filter(|&&token| token != b' ').count();
        let unknown = cells.iter().filter(|&&token| token == cells::UNKNOWN).count();
        // In a row such as `12 -1 null 7`, it is the words that are cells, and not their characters.
        let is_spelled_out =
            words.len().abs_diff(self.width) <= 1 && 2 * unknown < used + usize::from(self.labels_are_words);
        let mut is_seen = [false; 26];
        let is_stray = |token: &CellToken| match token.to_ascii_uppercase() {
            letter @ b'A'..=b'Z' if !cells::is_blank(letter) => {
                std::mem::replace(&mut is_seen[usize::from(letter - b'A')], true) || !is_symbol(letter)
            }
            other => other == cells::UNKNOWN,
        };
        let strays: Vec<CellToken> =
            if is_spelled_out { cells } else { marks }.iter().copied().filter(is_stray).collect();
        // A row that has one wrong sign for every blank is damaged, and no title.
        let has_one_stray = tokens.len() == self.width
            && marks.len() <= self.width
            && strays.iter().all(|&stray| stray == strays[0])
            && marks.iter().any(u8::is_ascii);
        strays.len() > MAX_STRAYS && !has_one_stray
    }

    /// Appends the cells of a row of the grid, or says what is wrong with it.
    #[inline]
    pub(super) fn add_row(
        &self,
        text: &[u8],
        tokens: &[CellToken],
        grid: &mut Vec<CellToken>,
    ) -> Result<(), Message> {
        let size = self.notation.size;
        if tokens.len() != self.width {
            let found = (tokens.len() + size).saturating_sub(self.width);
            return Err(self.notation.miscount("the row", found, "cell", size));
        }
        let mut outside = tokens[..self.left - usize::from(self.has_labels)]
            .iter()
            .chain(tokens.iter().skip(self.left + size));
        if outside.any(|&token| token != b' ') {
            let cause = "the row has something beside the grid's columns";
            return Err(message![cause, "; remove it, or see ", Remedy::setting("first_cell")]);
        }
        if self.cut != RowCut::Candidates {
            let cells = tokens[self.left..].iter().chain(std::iter::repeat(&b' ')).take(size);
            grid.extend(cells.map(|&token| if token == b' ' { b'.' } else { token }));
            return Ok(());
        }
        for word in words(text).skip(self.left) {
            let digits = candidates(word)
                .ok_or("a cell's candidates must be rising digits, such as `238`; correct it")?;
            grid.extend((b'1'..=b'9').map(|digit| if digits.contains(&digit) { digit } else { b'.' }));
        }
        Ok(())
    }

    /// The width of a box, if bars in a row mark the boxes off.
    pub(super) fn box_width(&self, row: &[u8]) -> Option<usize> {
        let (size, boxes) = (self.notation.size, between_bars(row).count().saturating_sub(self.left));
        let has_boxes = !matches!(self.cut, RowCut::Fields(_))
            && (2..size).contains(&boxes)
            && size.is_multiple_of(boxes);
        has_boxes.then(|| size / boxes)
    }
}
