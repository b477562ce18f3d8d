//! The layout with one row on each line: drawn grids, and spreadsheets with a cell in each cell.

mod frame;
mod gather;
mod measure;
mod rows;
mod stencil;

use self::frame::{Cut, Frame, Kind};
use self::gather::Gatherer;
pub use self::measure::Measure;
use super::{Entry, Failure, Layout, Stretch};
use crate::problems::sudoku::read::Keep;
use crate::problems::sudoku::read::cells::{self, Token};
use crate::text::{After, Scan};

pub struct Grids {
    frame: Frame,
    keep: Keep,
    /// The cells of the line of column labels.
    header: Option<Vec<Token>>,
    /// The number of empty rows above a grid, if the user has said.
    margin: Option<usize>,
    /// Whether it is SadMan's, in which only the sections headed `[Puzzle]` hold puzzles.
    has_sections: bool,
    /// Whether its bars show other boxes than the usual ones.
    has_own_boxes: bool,
}

impl Grids {
    pub fn new(
        head: Scan<'_>,
        Measure { frame, header, doubt, .. }: Measure,
        keep: Keep,
    ) -> Result<Self, String> {
        if let Some(doubt) = doubt {
            return Err(doubt);
        }
        let margin = frame.notation.options.first_cell.map(|(row, _)| {
            let above: Vec<Kind> =
                head.take(row - 1).map(|(_, line)| frame.classify(line, &mut Vec::new())).collect();
            above.iter().rev().take_while(|&&kind| kind == Kind::EmptyRow).count()
        });
        let has_sections =
            head.into_iter().any(|(_, line)| line.trim_ascii().eq_ignore_ascii_case(b"[Puzzle]"));
        let shape = |box_width| frame.notation.options.shape(frame.notation.size, box_width);
        let mut widths = head.take(100).map(|(_, line)| frame.box_width(&cells::to_ascii(line)));
        let has_own_boxes = widths.any(|width| shape(width) != shape(None));
        Ok(Self { frame, keep, header, margin, has_sections, has_own_boxes })
    }

    /// Whether a row is nine characters, with nothing but decoration between and around them.
    fn is_plain(&self) -> bool {
        self.frame.cut == Cut::Characters
            && self.frame.width == 9
            && self.frame.left == 0
            && self.header.is_none()
    }

    fn starts_other_section(&self, line: &[u8]) -> Option<bool> {
        let name = line.trim_ascii().strip_prefix(b"[")?.strip_suffix(b"]")?;
        (self.has_sections && name.iter().all(u8::is_ascii_alphabetic))
            .then(|| !name.eq_ignore_ascii_case(b"Puzzle"))
    }
}

impl Layout for Grids {
    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Failure> {
        let mut gatherer = Gatherer::new(self, *scan, records);
        let mut ahead = *scan;
        loop {
            let at = ahead;
            if gatherer.read_bare_row(&mut ahead) {
                continue;
            }
            let Some((_, line)) = ahead.next() else { break };
            if let Some(next) = gatherer.read(at, line, ahead) {
                ahead = next;
            }
        }
        // Another program may send no more until whole grids are answered.
        match after {
            After::End => {
                gatherer.is_at_end = true;
                gatherer.finish(ahead);
            }
            After::Pause if gatherer.has_only_grids() => gatherer.end_block(ahead),
            _ => {}
        }
        *scan = gatherer.done;
        Ok(())
    }

    fn entry(&self) -> Entry {
        // Enough for two boxed grids with a title each.
        Entry::Within(10 * self.frame.notation.cells())
    }

    fn has_rules(&self) -> bool {
        self.has_own_boxes
    }

    fn describe(&self) -> String {
        let kind = match self.frame.cut {
            Cut::Candidates => "grids of candidates",
            _ if self.has_sections => "SadMan sections",
            Cut::Fields(_) => "a spreadsheet of grids",
            _ => "drawn grids",
        };
        let labels = if self.frame.has_labels || self.header.is_some() { " with labels" } else { "" };
        format!("{0}x{0}, {kind}{labels}", self.frame.notation.size)
    }
}
