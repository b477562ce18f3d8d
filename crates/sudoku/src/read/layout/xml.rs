//! OpenSudoku's XML, which has a `<game data="..."/>` for each puzzle. A file is read whole.

use backtrail_io::text::{After, Fault, Scan, fault};
use backtrail_message::Message;
use xmlparser::{ElementEnd, Token, Tokenizer};

use super::{InputLayout, ParserStart, Stretch};
use crate::read::spelling::cells::Notation;
use crate::read::{Puzzle, PuzzleRecord, rules};

pub struct OpenSudoku(Notation);

impl OpenSudoku {
    pub fn layout(notation: Notation) -> InputLayout {
        let xml = Self(notation);
        InputLayout {
            has_line_limit: false,
            ..InputLayout::new("OpenSudoku XML", ParserStart::Top, move |text| xml.parse(text))
        }
    }

    /// The app's own exports start with a version. Each cell is then its digit, some notes, and 1 if it can be edited.
    fn puzzle(&self, data: &str) -> Result<Puzzle, Message> {
        let Some(versioned) = data.strip_prefix("version:") else { return self.0.parse(data.as_bytes()) };
        let versioned = versioned.replace("&#10;", " ").replace("&#xA;", " ");
        let parts: Vec<&str> =
            versioned.split(['|', ' ', '\r', '\n']).filter(|part| !part.is_empty()).collect();
        let (per_cell, parts) = match parts.split_first() {
            Some((&("1" | "2" | "3"), parts)) if parts.len() == 3 * 81 => (3, parts),
            Some((&"4", parts)) if parts.len() == 4 * 81 => (4, parts),
            Some((&"5", parts)) if parts.len() == 5 * 81 => (5, parts),
            _ => return Err("the game is not 81 cells of version 1 to 5; export it as `.sdm`".into()),
        };
        let givens = parts.chunks(per_cell).map(|cell| if cell[per_cell - 1] == "1" { "0" } else { cell[0] });
        self.0.parse(givens.collect::<String>().as_bytes())
    }

    fn parse(&self, Stretch { scan: whole, after, records, .. }: &mut Stretch<'_>) -> Result<(), Fault> {
        if *after != After::End {
            return Ok(());
        }
        let text = String::from_utf8_lossy(std::mem::take(&mut whole.rest));
        let (mut scan, mut depth, mut game) = (Scan::new(text.as_bytes()), 0, None);
        for token in Tokenizer::from(&*text) {
            let cause = "the XML is damaged here; correct it, or export the file again";
            match (token.map_err(|error| fault(u64::from(error.pos().row), cause))?, &mut game) {
                (Token::ElementStart { local, span, .. }, _) if local == "game" => {
                    scan.advance(scan.rest.len() + span.start() - text.len());
                    game = Some(Err("the game has no `data`; add its cells".into()));
                }
                (Token::Attribute { local, value, .. }, Some(puzzle)) if local.ends_with("data") => {
                    *puzzle = self.puzzle(&value)
                }
                (Token::Text { text }, _) => {
                    rules::check_title(text.trim().as_bytes(), &self.0)
                        .map_err(|cause| fault(None, cause))?;
                }
                (Token::ElementEnd { end, .. }, _) => {
                    depth +=
                        i64::from(end == ElementEnd::Open) - i64::from(matches!(end, ElementEnd::Close(..)));
                    records.extend(game.take().map(|puzzle| PuzzleRecord::new(scan.line, puzzle)));
                }
                _ => {}
            }
        }
        scan.advance(scan.rest.len());
        if depth == 0 {
            Ok(())
        } else {
            Err(fault(scan.line - 1, "the XML ends too soon; check that the file is whole"))
        }
    }
}
