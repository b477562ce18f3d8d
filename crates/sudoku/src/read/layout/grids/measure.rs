//! Finding the [`RowFrame`] of the grids in the head of an input.

use std::collections::HashSet;

use backtrail_message::{Message, Remedy, message};

use super::frame::{LineKind, RowCut, RowFrame};
use super::rows::{MIN_TELLING_SIZE, unclear_place};
use crate::Shape;
use crate::read::spelling::cells::{self, CellToken, Notation};

/// One way to read the head as grids of one size.
pub struct GridMeasure {
    pub(super) frame: RowFrame,
    /// The cells of the line of column labels, if there is one.
    pub(super) header: Option<Vec<CellToken>>,
    /// How many rows it explains.
    pub rows: usize,
    /// Why the reading, if it is the best, must still be refused.
    pub(super) doubt: Option<Message>,
}

impl GridMeasure {
    /// The reading of these ASCII lines that explains the most rows.
    pub fn best(lines: &[Vec<u8>], notation: &Notation) -> Option<Self> {
        let measures = RowCut::ALL
            .into_iter()
            .chain(columns(lines, notation.size))
            .filter_map(|cut| Self::of(lines, notation, cut));
        measures.min_by_key(|measure| std::cmp::Reverse(measure.rows))
    }

    fn of(lines: &[Vec<u8>], notation: &Notation, cut: RowCut) -> Option<Self> {
        let size = notation.size;
        // `-1` is one blank, never two cells.
        let splits_a_cell = |line: &[u8]| {
            cut == RowCut::Characters
                && RowCut::Words.cells(line).len() > size / 2
                && memchr::memmem::find(line, b"-1").is_some()
        };
        let cells: Vec<Vec<CellToken>> =
            lines.iter().map(|line| if splits_a_cell(line) { Vec::new() } else { cut.cells(line) }).collect();
        let has_digits = |row: &&Vec<CellToken>| {
            row.iter().any(|&token| {
                token.is_ascii_alphanumeric() || cells::number(token).is_some() || b".?".contains(&token)
            })
        };
        // A spreadsheet does not save a last column that is empty.
        let has_largest = cells.iter().flatten().any(|&token| cells::number(token) == Some(size));
        let is_sheet = matches!(cut, RowCut::Fields(_));
        let possible = if is_sheet { size - usize::from(has_largest)..=usize::MAX } else { size..=size + 1 };
        let mut widths: Vec<usize> =
            cells.iter().filter(has_digits).map(Vec::len).filter(|width| possible.contains(width)).collect();
        widths.sort_unstable();
        let width = widths.chunk_by(|a, b| a == b).min_by_key(|equal| std::cmp::Reverse(equal.len()))?[0];
        // For now, a first cell that is spare may be a label.
        let mut frame = RowFrame {
            notation: notation.clone(),
            cut,
            width,
            left: usize::from(width > size),
            has_labels: false,
            labels_are_words: false,
            may_be_further_right: false,
            blanks: Vec::new(),
        };
        let signs = cells.iter().filter(has_digits).filter(|row| {
            row.len() == width && !row.iter().any(|&token| size <= 9 && token.is_ascii_alphabetic())
        });
        frame.blanks = signs.flatten().copied().filter(|&token| cells::is_blank(token)).collect();
        frame.blanks.sort_unstable();
        frame.blanks.dedup();

        let kinds: Vec<LineKind> = lines.iter().map(|line| frame.classify(line, &mut Vec::new())).collect();
        let mut rows: Vec<&[CellToken]> = cells
            .iter()
            .zip(&kinds)
            .filter(|&(_, &kind)| kind == LineKind::Row)
            .map(|(row, _)| &row[..])
            .collect();
        let top = kinds.iter().position(|&kind| kind == LineKind::Row)?;
        let in_run = kinds[top..]
            .iter()
            .take_while(|kind| matches!(kind, LineKind::Row | LineKind::EmptyRow | LineKind::Rule));
        let run = in_run.filter(|&&kind| kind != LineKind::Rule).count();

        let has_header = is_header(rows[0], size);
        let labels = label_column(&rows[usize::from(has_header)..], size).filter(|_| width > size);
        let has_blanks =
            rows[1..].iter().copied().flatten().any(|&token| token == b' ' || cells::is_blank(token));
        // `1 2 ... 9` could be a solution's row. It is a header if the rows have labels, or there is a row too many.
        let is_one_too_many = run % size == 1 || run % (size + 1) == 0;
        // A run that goes on past the sample cannot be counted, but `0 1 ... 8` is no likely row of a puzzle.
        let is_endless = top + run + 1 >= lines.len() && run > 2 * size && rows[0].contains(&b'0');
        let is_extra = labels.is_some() || has_blanks && (is_one_too_many || is_endless);
        let header = (has_header && is_extra).then(|| rows.remove(0).to_vec());
        rows.retain(|row| row.len() == width);

        let first_used = rows.iter().filter_map(|row| row.iter().position(|&token| token != b' ')).min()?;
        let last_used = rows.iter().filter_map(|row| row.iter().rposition(|&token| token != b' ')).max()?;
        let (is_named, spare) = (notation.options.first_cell.is_some(), width.saturating_sub(size));
        let lefts = match (notation.options.first_cell, labels) {
            (Some((_, column)), _) => column - 1..=(column - 1).min(if is_sheet { width - 1 } else { spare }),
            (None, Some(label)) => label + 1..=(label + 1).min(spare),
            (None, None) if width > size && !is_sheet => return None,
            (None, None) if last_used - first_used >= size && width < 3 * size => first_used..=first_used,
            (None, None) => (last_used + 1).saturating_sub(size)..=first_used.min(spare),
        };
        frame.left = lefts.clone().next()?;
        frame.has_labels = labels.is_some_and(|label| label + 1 == frame.left);
        frame.labels_are_words = frame.has_labels && rows[0][frame.left - 1] == cells::UNKNOWN;
        frame.may_be_further_right =
            is_sheet && !is_named && first_used > frame.left && size >= MIN_TELLING_SIZE;

        let grids = || rows.iter().map(|row| &row[frame.left..width.min(frame.left + size)]);
        let filled =
            |row: &[CellToken]| row.iter().copied().filter(|&token| token != b' ').collect::<Vec<_>>();
        let mut explained = grids().filter(|row| notation.is_cell_like(&filled(row))).count();
        if cut.has_empty_cells() && grids().any(|row| row.contains(&b' ')) {
            explained += kinds
                .iter()
                .filter(|&&kind| kind == LineKind::EmptyRow)
                .count()
                .min(size - explained.min(size));
        }
        // Without a digit above 9, sixteen cells in a line are a 4x4 puzzle.
        let is_plausible = size <= 9
            || notation.options.size.is_some()
            || grids().flatten().any(|&token| cells::is_large(token));
        let lists_candidates = || {
            lines
                .iter()
                .filter(|line| {
                    cut.cells(line).len() == width && RowCut::Characters.cells(line).len() > width + 1
                })
                .count()
                > 1
        };
        // Rows that spell their blanks out do not also leave a whole column of them empty.
        let spells_blanks = grids().flatten().any(|&token| cells::is_blank(token));
        if !is_plausible
            || spells_blanks && last_used + 1 - first_used < size
            || cut == RowCut::Candidates && (size != 9 || !lists_candidates())
        {
            return None;
        }
        let (span, highest) =
            (last_used + 1 - first_used, grids().flatten().filter_map(|&token| cells::number(token)).max());
        let doubt = if span > size && labels.is_none() && !is_named {
            let remedy = "remove what is beside the grid, and put several grids one below another";
            Some(format!("the sheet uses {span} columns, but a grid has {size}; {remedy}").into())
        } else if lefts.count() > 1 + usize::from(frame.may_be_further_right) || width < size && !is_named {
            Some(unclear_place("column"))
        } else if span < size
            && highest == Some(span)
            && Shape::SIZES.contains(&span)
            && notation.options.size.is_none()
        {
            let cause = format!("the grid could be {span}x{span} with a margin, or {size}x{size}");
            Some(message![cause, "; say which with ", Remedy::setting("size")])
        } else {
            None
        };
        Some(Self { frame, header, rows: explained, doubt })
    }
}

/// The columns of a picture that has spaces for its blanks. The cells are evenly spaced within a box, and there must be
/// only one such spacing that has all the digits in cells, and all the bars between boxes.
fn columns(lines: &[Vec<u8>], size: usize) -> Option<RowCut> {
    let is_row = |line: &&Vec<u8>| {
        line.len() < 128 && line.iter().all(|byte| b"123456789 |".contains(byte)) && line.len() > size / 2
    };
    let rows: Vec<&Vec<u8>> = lines.iter().filter(is_row).collect();
    let bits = |test: fn(&u8) -> bool| {
        let places = rows.iter().flat_map(|row| row.iter().enumerate()).filter(|(_, byte)| test(byte));
        places.fold(0_u128, |bits, (at, _)| bits | 1 << at)
    };
    let (digits, bars) = (bits(u8::is_ascii_digit), bits(|&byte| byte == b'|'));
    let has_spaces = |row: &&&Vec<u8>| {
        row.iter().filter(|byte| byte.is_ascii_digit()).count() < digits.count_ones() as usize
    };
    let highest = rows.iter().flat_map(|row| row.iter()).filter_map(|&byte| cells::number(byte)).max()?;
    if size > 9 || highest + 1 < size || rows.iter().filter(has_spaces).count() < size / 2 {
        return None;
    }
    let mut fitting = HashSet::new();
    for width in (2..=size).filter(|&width| size.is_multiple_of(width)) {
        for (left, pitch, gap) in (0..=digits.trailing_zeros() as usize)
            .flat_map(|left| (0..16).map(move |way| (left, way / 4 + 1, way % 4)))
        {
            let cells = (0..size).fold(0, |bits, cell| {
                bits | 1_u128.unbounded_shl((left + pitch * cell + cell / width * gap) as u32)
            });
            let parts_boxes =
                |at: u32| cells >> at & 1 == 0 && (cells >> at).count_ones().is_multiple_of(width as u32);
            if digits & !cells == 0 && (0..128).filter(|at| bars >> at & 1 == 1).all(parts_boxes) {
                fitting.insert(cells);
            }
        }
    }
    fitting.iter().next().filter(|_| fitting.len() == 1).map(|&cells| RowCut::Columns(cells))
}

/// Whether these tokens count up from 0, 1 or A.
fn is_count(tokens: impl Iterator<Item = CellToken>) -> bool {
    let place = |token: CellToken| {
        cells::number(token).or(token.is_ascii_alphabetic().then(|| usize::from(token & 0x1f)))
    };
    let places: Option<Vec<usize>> = tokens.map(place).collect();
    places.is_some_and(|places| places[0] <= 1 && places.windows(2).all(|pair| pair[1] == pair[0] + 1))
}

/// Whether a row could be the labels of a grid's columns.
fn is_header(row: &[CellToken], size: usize) -> bool {
    let used: Vec<CellToken> = row.iter().copied().filter(|&token| token != b' ').collect();
    (size..=size + 1).contains(&used.len()) && is_count(used[used.len() - size..].iter().copied())
}

/// The column that counts the first grid's rows, or names each with a word.
fn label_column(rows: &[&[CellToken]], size: usize) -> Option<usize> {
    let rows = rows.get(..size)?;
    let column = rows[0].iter().position(|&token| token != b' ')?;
    let labels = || rows.iter().map(|row| row.get(column).copied().unwrap_or(b' '));
    let has_room = column + size < rows[0].len();
    (has_room && (is_count(labels()) || labels().all(|label| label == cells::UNKNOWN))).then_some(column)
}
