//! Opening an input, and looking ahead in it.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::{Encoding, InputError};

pub(super) type Bytes = Box<dyn Read + Send>;

/// How much one read asks for: what a pipe holds.
const READ_SIZE: usize = 1 << 16;

/// The most that is held in memory at once: 1 GiB.
const MAX_BYTES: usize = 1 << 30;

/// A named stream of bytes for a problem's reader. It may be gzipped, and its text may be in any [`Encoding`].
pub struct Input {
    pub(super) name: String,
    /// Whether a read may wait for another program, which may in turn be waiting for an answer.
    #[doc(hidden)]
    pub is_live: bool,
    /// The length of the text, if it is known.
    #[doc(hidden)]
    pub length: Option<u64>,
    /// The encoding that was named.
    pub(super) encoding: Option<Encoding>,
    /// The plain file that `rest` reads, as long as nothing inflates or transcodes it.
    pub(super) file: Option<Arc<File>>,
    /// The offset in that file up to which blocks have been set aside, if any have.
    pub(super) set_aside_to: Option<u64>,
    /// Bytes that were read to be looked at. They come before `rest`.
    pub(super) ahead: Cursor<Vec<u8>>,
    rest: Rest,
}

enum Rest {
    Open(Bytes),
    /// Looking ahead met this error. It is held back until the good bytes before it have been read.
    Failed(io::Error),
    Ended,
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
        let file = File::open(path).map_err(|error| refuse(&error).passing())?;
        if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
            return Err(refuse(&"it is a folder"));
        }
        Ok(Self::from_file(name, file))
    }

    /// Reads a file that is open already, such as redirected standard input.
    pub fn from_file(name: impl Into<String>, file: File) -> Self {
        let length = file.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len());
        let file = Arc::new(file);
        let stream = Self::from_reader(name, Arc::clone(&file));
        Self { is_live: length.is_none(), length, file: length.and(Some(file)), ..stream }
    }

    /// Reads a stream, such as a pipe. Messages call it `name`.
    pub fn from_reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Self {
        Self {
            name: name.into(),
            is_live: true,
            length: None,
            encoding: None,
            file: None,
            set_aside_to: None,
            ahead: Cursor::default(),
            rest: Rest::Open(Box::new(reader)),
        }
    }

    /// Reads bytes in memory. Messages call them `name`.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let length = Some(bytes.len() as u64);
        let stream = Self::from_reader(name, io::empty());
        Self { is_live: false, length, ahead: Cursor::new(bytes), rest: Rest::Ended, ..stream }
    }

    /// Says how the text is encoded. Without this it is UTF-8, or UTF-16 if it starts with a byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding: Some(encoding), ..self }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn failure(&self, error: &io::Error) -> InputError {
        InputError::unreadable(&self.name, error)
    }

    /// The bytes that have been looked at but not read.
    #[doc(hidden)]
    pub fn ahead(&self) -> &[u8] {
        &self.ahead.get_ref()[self.ahead.position() as usize..]
    }

    /// Whether [`ahead`](Self::ahead) holds all that can be read.
    #[doc(hidden)]
    pub fn has_no_more(&self) -> bool {
        !matches!(self.rest, Rest::Open(_))
    }

    /// The error that cuts the input short after [`ahead`](Self::ahead), if there is one.
    #[doc(hidden)]
    pub fn coming_failure(&self) -> Option<InputError> {
        match &self.rest {
            Rest::Failed(error) => Some(self.failure(error)),
            _ => None,
        }
    }

    /// Makes [`ahead`](Self::ahead) at least this long, if the input is.
    #[doc(hidden)]
    pub fn look_ahead(&mut self, length: usize) {
        if self.ahead().is_empty() {
            self.ahead.get_mut().clear();
            self.ahead.set_position(0);
        }
        let expected = self.length.unwrap_or(0).min(length as u64) as usize;
        self.ahead.get_mut().reserve(expected);
        while self.ahead().len() < length
            && let Rest::Open(rest) = &mut self.rest
        {
            let buffer = self.ahead.get_mut();
            let filled = buffer.len();
            buffer.resize(filled + READ_SIZE, 0);
            let read = rest.read(&mut buffer[filled..]);
            buffer.truncate(filled + read.as_ref().map_or(0, |&length| length));
            match read {
                // A terminal would wait for a second end of input, so there is no reading on.
                Ok(0) => self.rest = Rest::Ended,
                Err(error) if error.kind() != ErrorKind::Interrupted => self.rest = Rest::Failed(error),
                _ => {}
            }
        }
    }

    /// All that is unread.
    #[doc(hidden)]
    pub fn read_bytes(&mut self) -> Result<Vec<u8>, InputError> {
        let stated = self.length.unwrap_or(0);
        if stated <= MAX_BYTES as u64 {
            self.look_ahead(MAX_BYTES + 1);
        }
        if stated.max(self.ahead().len() as u64) > MAX_BYTES as u64 {
            let cause = format!("it is too long: the limit is {} GiB", MAX_BYTES >> 30);
            return Err(InputError::new(&self.name, None, cause));
        }
        match self.coming_failure() {
            Some(failure) => Err(failure),
            None => Ok(std::mem::take(&mut self.ahead).into_inner()),
        }
    }

    /// Passes over this many of the bytes [`ahead`](Self::ahead).
    #[doc(hidden)]
    pub fn skip(&mut self, length: usize) {
        self.ahead.set_position(self.ahead.position() + length as u64);
    }

    /// Puts all that is unread through another reader, such as a decoder.
    pub(super) fn wrap(&mut self, wrapper: impl FnOnce(Bytes) -> Bytes) {
        let (ahead, rest) = (std::mem::take(&mut self.ahead), std::mem::replace(&mut self.rest, Rest::Ended));
        self.rest = Rest::Open(wrapper(Box::new(ahead.chain(rest))));
        (self.length, self.file) = (None, None);
    }
}

impl Read for Rest {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Open(bytes) => bytes.read(buffer),
            Self::Failed(error) => Err(io::Error::new(error.kind(), error.to_string())),
            Self::Ended => Ok(0),
        }
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}
