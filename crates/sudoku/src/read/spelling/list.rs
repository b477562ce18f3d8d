//! A grid in brackets: a list of cells, or of rows. A cell may be an object, such as `{"value": 5, "given": true}`.

use backtrail_io::text::lists::{self, RawValue};
use backtrail_message::Message;

use super::cells::{self, CellToken, Notation};
use crate::read::rules::{is_off, stem};
use crate::read::{Puzzle, ReadOptions};

/// What a key of a cell's object says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellKey {
    Digit,
    IsGiven,
    IsEditable,
    Row,
    Column,
    Region,
    /// A player's notes, the solution, or how the cell looks.
    Harmless,
    /// A rule that backtrail does not have.
    Foreign,
    Unknown,
}

impl CellKey {
    pub fn of(member: RawValue<'_>) -> Self {
        match stem(&member.name()).as_str() {
            "value" | "val" | "v" | "digit" | "number" | "num" => Self::Digit,
            "given" | "fixed" | "locked" | "readonly" | "initial" | "original" | "clue" | "prefilled" => {
                Self::IsGiven
            }
            "editable" => Self::IsEditable,
            "row" | "r" | "y" => Self::Row,
            "column" | "col" | "x" => Self::Column,
            "region" | "box" | "block" => Self::Region,
            "note" | "candidate" | "pencilmark" | "centerpencilmark" | "cornerpencilmark" | "solution"
            | "answer" | "id" | "index" | "c" | "carray" | "highlight" | "selected" | "valid" | "error" => {
                Self::Harmless
            }
            "givenpencilmark" | "cage" | "parity" => Self::Foreign,
            _ => Self::Unknown,
        }
    }
}

pub fn is_list_of_rows(text: &[u8]) -> bool {
    let text = text.trim_ascii_start();
    lists::opens(text) && lists::opens(text[1..].trim_ascii_start())
}

/// Braces may also hold a row, as in C.
pub fn is_object(value: RawValue<'_>) -> bool {
    value.text.starts_with(b"{") && value.members().first().is_none_or(|first| first.key.is_some())
}

/// The token of a cell. If the grid `marks_givens`, any other digit in it is a player's.
fn token(cell: RawValue<'_>, marks_givens: bool) -> CellToken {
    if !is_object(cell) {
        return cells::token(&cells::to_ascii(cell.text));
    }
    let members = cell.members();
    let find = |key| members.iter().find(|&&member| CellKey::of(member) == key).map(|member| member.text);
    let is_given = find(CellKey::IsGiven).map_or(!marks_givens, |given| !is_off(given));
    match find(CellKey::Digit) {
        Some(digit) if is_given && find(CellKey::IsEditable).is_none_or(is_off) => cells::token(digit),
        None if find(CellKey::Unknown).is_some() => cells::UNKNOWN,
        _ => b'.',
    }
}

/// The objects in a list of cells or of rows.
pub fn cell_objects(list: RawValue<'_>) -> Vec<RawValue<'_>> {
    if !list.text[1..].contains(&b'{') {
        return Vec::new();
    }
    let cells =
        list.members().into_iter().flat_map(|part| if is_object(part) { vec![part] } else { part.members() });
    cells.filter(|&cell| is_object(cell)).collect()
}

/// The characters of nine lists of nine, if each cell is one character: `[[5, 3, 0, ...], ...]`.
fn digits_of_rows(list: &[u8]) -> Option<[u8; 81]> {
    const ROW: usize = "[1,2,3,4,5,6,7,8,9],".len();
    let (mut bare, mut length) = ([0; 256], 0);
    for &byte in list {
        bare[length.min(255)] = byte;
        length += usize::from(byte > b' ');
    }
    let (rows, _) = bare[1..=9 * ROW].as_chunks::<ROW>();
    let is_row =
        |row: &[u8; ROW]| row[0] == b'[' && row[18] == b']' && (1..9).all(|cell| row[2 * cell] == b',');
    let are_rows = length == 9 * ROW + 1 && rows.iter().all(is_row);
    are_rows.then(|| std::array::from_fn(|cell| rows[cell / 9][2 * (cell % 9) + 1]))
}

/// The puzzle that a list spells, in whichever size it has.
pub fn in_any_size(list: RawValue<'_>, options: &ReadOptions) -> Option<Puzzle> {
    let length = list.members().len();
    let fits = |notation: &Notation| length == notation.size || length == notation.cells();
    Notation::each(options).filter(fits).find_map(|notation| notation.list(list).ok())
}

impl Notation {
    /// The puzzle in a list of cells, or of rows that are lists or strings. A fault comes with the part at fault.
    pub fn list<'a>(&self, list: RawValue<'a>) -> Result<Puzzle, (&'a [u8], Message)> {
        if let Some(puzzle) = digits_of_rows(list.text).and_then(|digits| self.usual(&digits)) {
            return Ok(puzzle);
        }
        let mut keys = cell_objects(list).into_iter().flat_map(RawValue::members).map(CellKey::of);
        let (parts, marks_givens) = (list.members(), keys.any(|key| key == CellKey::IsGiven));
        let token = |cell: &RawValue<'_>| token(*cell, marks_givens);
        if parts.first().is_none_or(|first| token(first) != cells::UNKNOWN) || parts.len() > self.cells() / 2
        {
            if parts.len() != self.cells() {
                return Err((list.text, self.miscount("the list", parts.len(), "cell", self.cells())));
            }
            let tokens: Vec<CellToken> = parts.iter().map(token).collect();
            return self.decode(&tokens, None).map_err(|(_, message)| (list.text, message));
        }
        let mut tokens = Vec::with_capacity(self.cells());
        for row in &parts {
            let before = tokens.len();
            if row.is_bracket() {
                tokens.extend(row.members().iter().map(token));
            } else {
                let text = lists::unquote(row.text);
                tokens.extend(cells::to_ascii(&text).iter().filter(|&&byte| !cells::is_separator(byte)));
            }
            if tokens.len() - before != self.size {
                return Err((row.text, self.miscount("the row", tokens.len() - before, "cell", self.size)));
            }
        }
        if parts.len() != self.size {
            return Err((list.text, self.miscount("the grid", parts.len(), "row", self.size)));
        }
        self.decode(&tokens, None)
            .map_err(|(cell, message)| (parts[cell.unwrap_or(0) / self.size].text, message))
    }
}
