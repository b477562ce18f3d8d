//! Cutting an input into blocks of bytes, which other threads then load.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::sync::Arc;

use super::{Input, InputError};

/// What follows a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum After {
    /// More bytes, which a read need not wait for.
    More,
    /// Another program is writing the input, and may send no more until it has had its answers.
    Pause,
    /// Nothing.
    End,
}

/// The next bytes of an input. It may start and end anywhere in a line.
pub struct Block {
    /// The bytes, or if they are still `in_file`, the memory for them.
    bytes: Vec<u8>,
    in_file: Option<Extent>,
    /// What follows it.
    pub after: After,
}

/// Where in a file a block is.
struct Extent {
    file: Arc<File>,
    offset: u64,
    length: usize,
}

impl Input {
    /// Up to `size` bytes. Those of a plain file are only set aside here, so that this takes no time.
    /// The block takes over the memory of `bytes`, whose content does not matter.
    #[doc(hidden)]
    pub fn next_block(&mut self, size: usize, mut bytes: Vec<u8>) -> Result<Block, InputError> {
        if let Some(extent) = self.set_aside(size).map_err(|error| self.failure(&error))? {
            return Ok(Block { bytes, in_file: Some(extent), after: After::More });
        }
        bytes.clear();
        bytes.reserve(size);
        loop {
            self.look_ahead(1);
            let length = self.ahead().len().min(size - bytes.len());
            bytes.extend(&self.ahead()[..length]);
            self.skip(length);
            if length == 0 || bytes.len() == size || self.is_live {
                break;
            }
        }
        let after = match self.coming_failure() {
            _ if !self.ahead().is_empty() => After::More,
            Some(failure) if bytes.is_empty() => return Err(failure),
            Some(_) => After::Pause,
            None if self.has_no_more() => After::End,
            None if self.is_live => After::Pause,
            None => After::More,
        };
        Ok(Block { bytes, in_file: None, after })
    }

    /// The place of the next `size` bytes, if they are all in a plain file and still unread.
    fn set_aside(&mut self, size: usize) -> io::Result<Option<Extent>> {
        let (Some(file), Some(length)) = (&self.file, self.length) else { return Ok(None) };
        if !cfg!(unix) || self.has_no_more() {
            return Ok(None);
        }
        let mut file = Arc::clone(file);
        let offset = match self.set_aside_to {
            Some(offset) => offset,
            None => file.stream_position()? - self.ahead().len() as u64,
        };
        self.skip(self.ahead().len());
        if offset + size as u64 > length {
            // The rest is read as a stream, which also finds whatever has been added to the file.
            self.file = None;
            return file.seek(SeekFrom::Start(offset)).map(|_| None);
        }
        self.set_aside_to = Some(offset + size as u64);
        Ok(Some(Extent { file, offset, length: size }))
    }
}

impl Block {
    /// The bytes. Many threads can load blocks of one file at once.
    pub fn load(self, name: &str) -> Result<Vec<u8>, InputError> {
        let mut bytes = self.bytes;
        let Some(Extent { file, offset, length }) = self.in_file else { return Ok(bytes) };
        bytes.resize(length, 0);
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_exact_at(&*file, &mut bytes, offset);
        #[cfg(not(unix))]
        let read = Err(io::Error::other(format!("no block is set aside here: {file:?}, {offset}")));
        read.map(|()| bytes).map_err(|error| InputError::unreadable(name, &error))
    }
}
