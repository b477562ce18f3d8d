//! Opening an input, and undoing gzip, byte-order marks and UTF-16.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::InputError;

type Bytes = Box<dyn Read + Send>;

/// A named stream of bytes for a problem's reader. It may be gzipped, and its text may be UTF-8 or UTF-16.
pub struct Input {
    pub(crate) name: String,
    /// Whether a read may wait for another program, which may in turn be waiting for an answer.
    pub(crate) is_live: bool,
    /// The length of the text, if it is known.
    pub(crate) length: Option<u64>,
    bytes: Bytes,
}

impl Input {
    /// Opens a file.
    ///
    /// # Errors
    ///
    /// If it cannot be opened, or is a folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let name = path.as_ref().display().to_string();
        let refuse = |cause: &dyn std::fmt::Display| {
            InputError::new(&name, None, format!("cannot open it: {cause}; check the path"))
        };
        let file = File::open(path).map_err(|error| refuse(&error))?;
        if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
            return Err(refuse(&"it is a folder"));
        }
        Ok(Self::from_file(name, file))
    }

    /// Reads a file that is open already, such as redirected standard input.
    pub fn from_file(name: impl Into<String>, file: File) -> Self {
        let length = file.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len());
        Self { name: name.into(), is_live: length.is_none(), length, bytes: Box::new(file) }
    }

    /// Reads a stream, such as a pipe. Messages call it `name`.
    pub fn from_reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), is_live: true, length: None, bytes: Box::new(reader) }
    }

    /// Reads bytes in memory. Messages call them `name`.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self {
            name: name.into(),
            is_live: false,
            length: Some(bytes.len() as u64),
            bytes: Box::new(Cursor::new(bytes)),
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn failure(&self, error: &io::Error) -> InputError {
        InputError::new(&self.name, None, format!("cannot read it: {error}; check that the file is whole"))
    }

    /// Removes gzip, and returns the first bytes of what is left without consuming them.
    pub(crate) fn decompress(&mut self) -> Result<Vec<u8>, InputError> {
        let head = self.peek()?;
        if !head.starts_with(&[0x1f, 0x8b]) {
            return Ok(head);
        }
        self.wrap(|bytes| Box::new(MultiGzDecoder::new(bytes)));
        self.length = None;
        self.peek()
    }

    /// From here on, reads give UTF-8 (or whatever 8-bit text the file holds) with no byte-order mark.
    pub(crate) fn decode(&mut self) -> Result<(), InputError> {
        let mut head = self.decompress()?;
        let big_endian = match head[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(false),
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(true),
            _ => None,
        };
        if let Some(big_endian) = big_endian {
            self.wrap(|bytes| {
                Box::new(Utf16 { bytes, big_endian, raw: Vec::new(), text: Cursor::default() })
            });
            self.length = None;
            head = self.peek()?;
        }
        let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
        if controls > head.len() / 50 {
            return Err(InputError::new(
                &self.name,
                None,
                "this is binary data, not text; save or export it as plain text",
            ));
        }
        if head.starts_with("\u{feff}".as_bytes()) {
            self.bytes.read_exact(&mut [0; 3]).map_err(|error| self.failure(&error))?;
        }
        Ok(())
    }

    /// The first bytes: at least four, if there are that many, but no more than are there without waiting.
    fn peek(&mut self) -> Result<Vec<u8>, InputError> {
        let mut head = vec![0; 1024];
        let mut filled = 0;
        while filled < 4 {
            match self.read(&mut head[filled..]).map_err(|error| self.failure(&error))? {
                0 => {
                    // A terminal would wait for a second end of input.
                    self.bytes = Box::new(io::empty());
                    break;
                }
                more => filled += more,
            }
        }
        head.truncate(filled);
        self.wrap(|bytes| Box::new(Cursor::new(head.clone()).chain(bytes)));
        Ok(head)
    }

    fn wrap(&mut self, wrapper: impl FnOnce(Bytes) -> Bytes) {
        self.bytes = wrapper(std::mem::replace(&mut self.bytes, Box::new(io::empty())));
    }

    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.bytes.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Turns UTF-16 into UTF-8 as it arrives.
struct Utf16 {
    bytes: Bytes,
    big_endian: bool,
    /// Half a code unit or half a surrogate pair, left over from the last read.
    raw: Vec<u8>,
    text: Cursor<Vec<u8>>,
}

impl Read for Utf16 {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            let mut block = [0; 8192];
            let length = self.bytes.read(&mut block)?;
            if length == 0 && self.raw.is_empty() {
                return Ok(0);
            } else if length == 0 {
                return Err(io::Error::new(
                    ErrorKind::InvalidData,
                    "its UTF-16 text ends in the middle of a character",
                ));
            }
            self.raw.extend(&block[..length]);
            let unit = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let mut units: Vec<u16> = self.raw.as_chunks().0.iter().copied().map(unit).collect();
            units.pop_if(|last| (0xd800..0xdc00).contains(last));
            self.raw.drain(..2 * units.len());
            self.text = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        }
        self.text.read(buffer)
    }
}
