//! Inflating a gzipped file on a thread of its own, ahead of its reader.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};

use flate2::read::MultiGzDecoder;

use super::Input;

const PIECE: u64 = 1 << 17;
/// The pieces that may wait to be read: 8 MiB.
const PIECES_AHEAD: usize = 64;

impl Input {
    /// Starts to inflate a gzipped file in the background, and says whether this is one.
    #[doc(hidden)]
    pub fn inflate_ahead(&mut self) -> bool {
        if self.is_live || !self.is_gzipped() {
            return false;
        }
        self.wrap(|bytes| {
            let (sender, pieces) = mpsc::sync_channel(PIECES_AHEAD);
            std::thread::spawn(move || send_pieces(MultiGzDecoder::new(bytes), &sender));
            Box::new(Inflated { pieces, piece: Cursor::default() })
        });
        true
    }
}

/// Sends the text up to its end or its first error, or until no one listens.
fn send_pieces(mut text: impl Read, sender: &SyncSender<io::Result<Vec<u8>>>) {
    loop {
        let mut piece = Vec::with_capacity(PIECE as usize);
        let read = text.by_ref().take(PIECE).read_to_end(&mut piece);
        if !piece.is_empty() && sender.send(Ok(piece)).is_err() {
            return;
        }
        if !matches!(read, Ok(1..)) {
            let _ = sender.send(read.map(|_| Vec::new()));
            return;
        }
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
