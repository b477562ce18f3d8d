//! Cutting a typed line into cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

use super::statement::{Statement, outline};

/// On a tie the first wins, because names and numbers hold commas more often than they hold the others.
pub(crate) const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];

/// Whether `separator` stands between two things on the line. A tab after a comma is only padding.
pub(super) fn divides(outline: &str, separator: char) -> bool {
    outline.trim().trim_matches(separator).contains(separator)
        && !(separator == '\t' && outline.contains(",\t"))
}

/// The separator that most lines use outside quotes, or a space if there is none.
pub(super) fn separator(statements: &[Statement]) -> u8 {
    // For each separator, the lines that use it, and whether one does outside a title or a comment.
    let (mut uses, mut is_sure, mut spaced) = ([0; SEPARATORS.len()], [false; SEPARATORS.len()], 0);
    for (index, statement) in statements.iter().enumerate() {
        let outline = statement.outline();
        let before_comment = outline.split(" #").next().unwrap_or_default();
        for (which, &separator) in SEPARATORS.iter().enumerate() {
            uses[which] += usize::from(divides(&outline, separator));
            let could_be_title = index == 0 && outline.contains(&format!("{separator} "));
            is_sure[which] |= !could_be_title && before_comment.trim_end_matches(';').contains(separator);
        }
        spaced += usize::from(outline.contains(' ') && !outline.contains(SEPARATORS));
    }
    let is_candidate = |&which: &usize| uses[which] > 0 && (is_sure[which] || uses[which] >= spaced);
    let best = (0..SEPARATORS.len()).rev().filter(is_candidate).max_by_key(|&which| uses[which]);
    best.map_or(b' ', |which| SEPARATORS[which] as u8)
}

/// The inside of `(a, b)`, `[a, b]` or `{a, b}`. Brackets that are part of a name, as in `Paris (TX)`, are none.
pub(crate) fn inside_brackets(text: &str) -> Option<&str> {
    let text = text.trim().trim_end_matches(',');
    let inside = |[open, close]: [char; 2]| {
        text.strip_prefix(open)?.strip_suffix(close).filter(|inner| !outline(inner).contains([open, close]))
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find_map(inside)
}

pub(crate) struct Cutter {
    separator: u8,
    csv: Reader,
}

impl Cutter {
    pub(crate) fn new(separator: u8) -> Self {
        // The text is one record, so its terminator is a byte that UTF-8 never has.
        Self {
            separator,
            csv: ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(0xff)).build(),
        }
    }

    /// The cells, without their quotes and padding, and without brackets around them all.
    pub(crate) fn cut(&mut self, text: &str) -> Vec<String> {
        let inside = inside_brackets(text);
        let mut cells = self.fields(&self.without_padding(inside.unwrap_or(text)));
        if self.separator == b' ' {
            cells.retain(|cell| !cell.is_empty());
        }
        for cell in cells.iter_mut().filter(|_| inside.is_some()) {
            if let Some(name) = cell.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
                *cell = name.to_owned();
            }
        }
        cells
    }

    /// CSV sees a quote only right after the separator, but people type a space there.
    fn without_padding(&self, text: &str) -> Vec<u8> {
        let (mut bytes, mut is_at_start) = (Vec::with_capacity(text.len()), true);
        for (byte, shape) in text.bytes().zip(outline(text).bytes()) {
            let is_padding = is_at_start && shape.is_ascii_whitespace() && shape != self.separator;
            if !is_padding {
                bytes.push(byte);
                is_at_start = shape == self.separator;
            }
        }
        bytes
    }

    fn fields(&mut self, record: &[u8]) -> Vec<String> {
        let mut output = vec![0; record.len() + 1];
        let mut ends = vec![0; record.iter().filter(|&&byte| byte == self.separator).count() + 2];
        self.csv.reset();
        let (result, _, written, mut count) = self.csv.read_record(record, &mut output, &mut ends);
        if result == ReadRecordResult::InputEmpty {
            count += self.csv.read_record(&[], &mut output[written..], &mut ends[count..]).3;
        }
        let starts = [0].into_iter().chain(ends.iter().copied());
        let field =
            |(start, &end): (usize, &usize)| String::from_utf8_lossy(&output[start..end]).trim().to_owned();
        starts.zip(&ends[..count]).map(field).collect()
    }
}
