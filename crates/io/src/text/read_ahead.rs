//! Inflating a gzipped file on a thread of its own, ahead of its reader.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver};

use flate2::read::MultiGzDecoder;

use super::Input;

const PIECE: u64 = 1 << 17;
/// The pieces that may wait to be read: 8 MiB.
const PIECES_AHEAD: usize = 64;

impl Input {
    /// Starts to inflate a gzipped file in the background, and says whether this is one.
    pub fn inflate_ahead(&mut self) -> bool {
        if self.is_live || !self.is_gzipped() {
            return false;
        }
        self.wrap(|bytes| {
            let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
            // The thread ends with the file, or when its reader is dropped.
            std::thread::spawn(move || {
                let mut text = MultiGzDecoder::new(bytes);
                loop {
                    let mut piece = Vec::with_capacity(PIECE as usize);
                    let read = text.by_ref().take(PIECE).read_to_end(&mut piece);
                    let is_heard = piece.is_empty() || sender.send(Ok(piece)).is_ok();
                    match read {
                        Ok(1..) if is_heard => {}
                        Ok(_) => return drop(sender.send(Ok(Vec::new()))),
                        Err(error) => return drop(sender.send(Err(error))),
                    }
                }
            });
            Box::new(Inflated { pieces, piece: Cursor::default() })
        });
        true
    }
}

struct Inflated {
    /// An empty piece marks the end, so that a thread that died cannot pass for the end of the file.
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
}

impl Read for Inflated {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            self.piece = Cursor::new(self.pieces.recv().map_err(io::Error::other)??);
        }
        self.piece.read(buffer)
    }
}
