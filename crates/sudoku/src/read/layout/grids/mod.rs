//! The layout with one row on each line: drawn grids, and spreadsheets with a cell in each cell.

mod frame;
mod gather;
mod measure;
mod rows;
mod stencil;

use backtrail_io::text::{After, Fault, Scan};
use backtrail_message::Message;

use self::frame::{LineKind, RowCut, RowFrame};
use self::gather::Gatherer;
pub use self::measure::GridMeasure;
use super::{InputLayout, ParserStart, Stretch};
use crate::read::Keep;
use crate::read::spelling::cells::CellToken;

pub struct Grids {
    frame: RowFrame,
    keep: Keep,
    /// The cells of the line of column labels.
    header: Option<Vec<CellToken>>,
    /// The number of empty rows above a grid, if the user has said.
    margin: Option<usize>,
}

impl Grids {
    pub fn layout(
        head: Scan<'_>,
        GridMeasure { frame, header, doubt, .. }: GridMeasure,
        keep: Keep,
    ) -> Result<InputLayout, Message> {
        if let Some(doubt) = doubt {
            return Err(doubt);
        }
        let margin = frame.notation.options.first_cell.map(|(row, _)| {
            let above: Vec<LineKind> =
                head.take(row - 1).map(|(_, line)| frame.classify(line, &mut Vec::new())).collect();
            above.iter().rev().take_while(|&&kind| kind == LineKind::EmptyRow).count()
        });
        let kind = match frame.cut {
            RowCut::Candidates => "grids of candidates",
            RowCut::Fields(_) => "a spreadsheet of grids",
            _ => "drawn grids",
        };
        let labels = if frame.has_labels || header.is_some() { " with labels" } else { "" };
        let description = format!("{0}x{0}, {kind}{labels}", frame.notation.size);
        // Enough for two boxed grids with a title each.
        let entry = ParserStart::Within(10 * frame.notation.cells());
        let grids = Self { frame, keep, header, margin };
        Ok(InputLayout::new(description, entry, move |text| grids.parse(text)))
    }

    /// Whether a row is nine characters, with nothing but decoration between and around them.
    fn is_plain(&self) -> bool {
        self.frame.cut == RowCut::Characters
            && self.frame.width == 9
            && self.frame.left == 0
            && self.header.is_none()
    }

    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        let mut gatherer = Gatherer::new(self, *scan, records);
        let mut ahead = *scan;
        loop {
            let at = ahead;
            if gatherer.read_bare_row(&mut ahead) {
                continue;
            }
            let Some((_, line)) = ahead.next() else { break };
            if let Some(next) = gatherer.read(at, line, ahead)? {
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
}
