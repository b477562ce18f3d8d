//! OpenSudoku's XML, which has a `<game data="..."/>` for each puzzle. A file is read whole.

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::{Entry, Failure, Layout, Stretch};
use crate::problems::sudoku::read::Record;
use crate::problems::sudoku::read::cells::Notation;
use crate::text::{After, GARBLED};

pub struct OpenSudoku(pub Notation);

impl Layout for OpenSudoku {
    fn parse(&self, Stretch { scan, after, records, .. }: &mut Stretch<'_>) -> Result<(), Failure> {
        if *after != After::End {
            return Ok(());
        }
        let text = std::str::from_utf8(scan.rest)
            .map_err(|error| (scan.line_of(&scan.rest[error.valid_up_to()..]), GARBLED.to_owned()))?;
        let (first_line, mut depth, mut game) = (scan.line, 0, None);
        for token in Tokenizer::from(text) {
            let token = token.map_err(|error| {
                let line = first_line + u64::from(error.pos().row) - 1;
                (line, "the XML is damaged here; correct it, or export the file again".to_owned())
            })?;
            match (token, &mut game) {
                (Token::ElementStart { local, span, .. }, _) if local == "game" => {
                    scan.advance(scan.rest.len() + span.start() - text.len());
                    game = Some(Err("the game has no `data`; add its cells".to_owned()));
                }
                (Token::Attribute { local, value, .. }, Some(puzzle)) if local == "data" => {
                    *puzzle = self.0.parse(value.as_bytes());
                }
                (Token::ElementEnd { end, .. }, _) => {
                    depth +=
                        i64::from(end == ElementEnd::Open) - i64::from(matches!(end, ElementEnd::Close(..)));
                    records.extend(game.take().map(|puzzle| Record::new(scan.line, puzzle)));
                }
                _ => {}
            }
        }
        scan.advance(scan.rest.len());
        match depth {
            0 => Ok(()),
            _ => Err((scan.line - 1, "the XML ends too soon; check that the file is whole".to_owned())),
        }
    }

    fn entry(&self) -> Entry {
        Entry::Top
    }

    fn has_line_limit(&self) -> bool {
        false
    }

    fn describe(&self) -> String {
        "OpenSudoku XML".to_owned()
    }
}
